// Tells the runtime what the region reads and writes. Only ACC2CUDA_CHECK makes use of that.
//
//   for (i...) s += b[i] = a[i];    gains    .reads("a", a).writes("b", b).changes("s", s)
#include "Analysis/Extents.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static ExprRef pointerTo(Variable *Var) {
  if (!Var->Ty.Element)
    return code("&{}", {name(Var)});
  // A template cannot take a type with a variable length. Such an array has become a `restrict`
  // pointer with a length.
  const bool IsVarying =
      Var->Ty.varyingRank() != 0 || (Var->Ty.IsRestrict && !Var->DeclaredLength.empty());
  return code((IsVarying ? "+" : "") + std::string(Var->Ty.varyingRank(), '*') + Var->Name);
}

/// Queues often work on parts of one array. A part with wide gaps, such as a column, is only a
/// bound.
static ExprRef partFor(const Object &Base, const std::vector<const Reference *> &References,
                       const Summary &Facts) {
  const Extent Part = Base.Var->Ty.Element && Base.Var->Ty.varyingRank() == 0
                          ? accessedPart(Base, References, Facts)
                          : Extent();
  if (Part.Reach != Fit::Exact)
    return Part.Section;
  const bool IsDense = llvm::all_of(References, [&](const Reference *Item) {
    return llvm::any_of(Item->Loops, [&](const Stmt *Node) {
      return llvm::isa<Loop>(Node) && isContiguousIn(*Item, *llvm::cast<Loop>(Node), Facts);
    });
  });
  return IsDense ? Part.Section : call("acc2cuda::atMost", {Part.Section});
}

static std::string describeData(const Region &Code, Variable *Var, const Summary &Facts) {
  const Object Base{Var, Var->Ty.Kind == Type::Pointer};
  std::vector<const Reference *> Own;
  bool MayBeReached = !Base.IsTarget;
  for (const Reference &Item : Facts.References) {
    MayBeReached |= !Item.Base.Var || Item.Base == Base;
    if (Item.Base == Base)
      Own.push_back(&Item);
  }
  if (!MayBeReached || (Base.IsTarget && Var->Ty.Element->Kind == Type::Other && Own.empty()))
    return "";
  const bool Writes = llvm::any_of(Own, std::mem_fn(&Reference::Writes));
  // What an iteration reads back from its own store is none of the old data.
  const bool Reads = llvm::any_of(Own, [&](const Reference *Item) {
    return Item->Reads && (Own.front()->Reads || !Own.front()->IsCertain || Item->IsAnywhere ||
                           Item->Subscripts != Own.front()->Subscripts);
  });
  const char *Change = Reads ? "updates" : "writes";
  const ExprRef Part = Code.Queue && !Own.empty() ? partFor(Base, Own, Facts) : nullptr;
  return std::string(".") + (Writes ? Change : "reads") + "(" + quoted(Var->shownName()) + ", " +
         (Part ? Part : pointerTo(Var))->Text + ")" +
         (Writes && !Var->Members.empty() ? ".members(" + quoted(Var->Members) + ")" : "");
}

void describeUses(Region &Code, PassContext & /*Context*/) {
  const Summary Facts = summarise(Code.Statements);
  const VariableSet Written = writtenVariables(Code.Statements);
  std::string Scalars;
  for (Variable *Var : freeVariables(Code.Statements)) {
    if (!Var->IsOuter)
      continue;
    const bool IsNumber = Var->Ty.isScalar() && Var->Ty.Kind != Type::Pointer;
    if (Var->Ty.isScalar() && Var->IsCopiedBack && Written.contains(Var))
      Scalars += (Var->IsLiveAfter ? ".changes(" : ".spoils(") + quoted(Var->Name) + ", " +
                 Var->Name + ")";
    else if (IsNumber && (Var->IsResident || !Var->Symbol.empty()))
      Code.Uses += describeData(Code, Var, Facts);
    if (!IsNumber)
      Code.Uses += describeData(Code, Var, Facts);
  }
  Code.Uses += Scalars;
}

} // namespace acc2cuda::transforms
