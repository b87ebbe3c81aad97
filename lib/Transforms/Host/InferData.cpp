// Gives a data clause to each array, struct and pointer that has none. A pointer's section is the
// part that the region reaches, and what the region only reads is not copied back.
//
//   for (i = 1; i < n; i++) b[i] = a[i - 1];    gains    copy(b[1:n-1]) copyin(a[0:n-1])
#include "Analysis/Extents.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static void addClause(Region &Code, Variable *Var, const std::vector<const Reference *> &References,
                      const Summary &Facts, Diagnostics &Report) {
  const Object Base{Var, Var->Ty.Kind == Type::Pointer};
  bool IsReached = !Base.IsTarget;
  bool IsWritten = false;
  for (const Reference *Item : References) {
    IsReached |= Item->Base == Base;
    IsWritten |= Item->Base == Base && Item->Writes;
  }
  // A store to what it owns goes through a pointer of no known origin.
  for (const Reference &Item : Facts.References)
    IsWritten |= !Var->Owned.empty() && !Item.Base.Var && Item.Writes;
  if (!IsReached)
    return;
  // A plain copy would hold the host's pointers.
  const bool MustBePresent =
      (Code.DefaultsToPresent && (Base.IsTarget || !Var->Ty.isScalar())) || Var->LeadsFurther;
  Extent Part = (MustBePresent && Base.IsTarget) || Var->IsReachedUnseen
                    ? Extent{call("acc2cuda::targetOf", {name(Var)}), Fit::Unknown}
                    : extentOf(Base, References, Facts);
  // The program may have mapped only the part of an array that it uses.
  if (Var->Ty.Kind == Type::Array) {
    const Extent Used = Var->MayBePresent ? accessedPart(Base, References, Facts) : Extent();
    Part.Section = Used.Reach == Fit::Exact ? call("acc2cuda::atMost", {name(Var), Used.Rows})
                                            : call("acc2cuda::atMost", {Part.Section});
  }
  DataClause Clause{IsWritten ? DataClause::Action::Copy : DataClause::Action::CopyIn,
                    Var,
                    Part.Section,
                    Code.Where,
                    true,
                    {},
                    Part.Reach};
  if (MustBePresent)
    Clause.Kind = DataClause::Action::Present;
  Code.Clauses.push_back(Clause);

  if (Part.Reach != Fit::Unknown || MustBePresent)
    Report.remark(Code.Where, std::string("implicit ") + spelling(Clause.Kind) + "(" + Var->Name +
                                  ")" + (MustBePresent ? "" : ", unless it is present"));
  else
    Report.remark(Code.Where, "'" + Var->Name + "' must already be present, since the accesses " +
                                  "do not show its extent");
}

/// A pointer that a clause names without a section stands for the part that the region reaches.
static void completeClause(DataClause &Clause, const std::vector<const Reference *> &References,
                           const Summary &Facts, Diagnostics &Report) {
  const Extent Part = extentOf({Clause.Var, true}, References, Facts);
  const std::string &Name = Clause.Var->Name;
  Clause.Section = Part.Section;
  Clause.IsImplicit = true;
  Clause.Reach = Part.Reach;
  if (!Clause.Var->DeclaredLength.empty())
    return;
  Report.warning(Clause.Where,
                 "'" + Name + "' is a pointer and has no section, so " +
                     (Part.Reach != Fit::Unknown ? "the elements that the region uses are mapped"
                                                 : "its data must already be present") +
                     "; write '" + Name + "[0:n]'");
}

void inferData(Region &Code, PassContext &Context) {
  const Summary Facts = summarise(Code.Statements);
  const std::vector<const Reference *> References = Facts.outside(Code.Statements);
  for (DataClause &Clause : Code.Clauses)
    if (!Clause.Section)
      completeClause(Clause, References, Facts, Context.Report);
  for (Variable *Var : freeVariables(Code.Statements)) {
    const bool IsPointer = Var->Ty.Kind == Type::Pointer;
    if (IsPointer && Var->Escapes)
      Context.Report.error(Code.Where, "taking the address of the pointer '" + Var->Name +
                                           "' in a compute region is not supported yet");
    // A reference may name a part of other data, whose clause would not bring it back.
    else if (!Var->HasClause && (IsPointer || !Var->Ty.isScalar() || !Var->Symbol.empty() ||
                                 (Var->IsResident && Var->IsAlias)))
      addClause(Code, Var, References, Facts, Context.Report);
  }
}

} // namespace acc2cuda::transforms
