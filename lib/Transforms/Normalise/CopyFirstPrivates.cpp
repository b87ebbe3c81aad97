// A firstprivate variable that the region still changes becomes a local copy, so that neither the
// host nor another gang sees the change.
//
//   x += 1;    becomes    double x = x_initial; x += 1;
#include "Analysis/Liveness.h"
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// The name of a pointer, as the start of its data.
static ExprRef asAddress(const ExprRef &Pointer) {
  Use Kept;
  Kept.TakesAddress = true;
  return touch(Pointer, Kept);
}

static Body localCopy(Region &Code, Variable *Var) {
  Variable *Copy = Code.addPrivateCopy(*Var);
  const bool NeedsValue = Var->Escapes || analysis::readsOldValue(Code.Statements, Var);
  rebind(Code.Statements, Var, Copy);
  if (!NeedsValue)
    return {makeDeclare(Copy, nullptr)};
  const ExprRef Initial = name(Code.addAlias(Var, "_initial"));
  if (Var->Ty.Kind != Type::Array)
    return {makeDeclare(Copy, Var->Ty.Kind == Type::Pointer ? asAddress(Initial) : Initial)};
  const ExprRef Fill = code("memcpy({}, {}, sizeof {})", {name(Copy), Initial, name(Copy)});
  return {makeDeclare(Copy, nullptr), makeLeaf(alsoWriting(Fill, Copy))};
}

static Body localSection(Region &Code, Variable *Var) {
  const auto [First, Count] = Code.SectionCopies.lookup(Var);
  Variable *Copy = Code.addPrivateSection(*Var, First, Count);
  rebind(Code.Statements, Var, Copy);
  Variable *Initial = Code.addAlias(Var, "_initial");
  const ExprRef Start = Code.addHostValue(Var->Name + "_first", First);
  const ExprRef Fill = code("memcpy(&{}[{}], &{}[{}], {} * sizeof *{})",
                            {mention(Copy), Start, name(Initial), Start,
                             Code.addHostValue(Var->Name + "_count", Count), mention(Copy)});
  return {makeDeclare(Copy, nullptr),
          makeLeaf(alsoChangingData(also(Fill, touchData(Initial, {/*Reads=*/true})), Copy))};
}

void copyFirstPrivates(Region &Code, PassContext &Context) {
  const VariableSet Written = writtenVariables(Code.Statements);
  Body Copies;
  for (Variable *Var : Code.FirstPrivates) {
    const auto Changes = [&](const analysis::Reference &Item) {
      return Item.Writes && Item.Base == analysis::Object{Var, true};
    };
    if (Code.SectionCopies.count(Var) == 0 ||
        llvm::none_of(analysis::summarise(Code.Statements).References, Changes))
      Code.SectionCopies.erase(Var);
    else if (Written.contains(Var) || Var->Ty.varyingRank() != 0)
      Context.Report.error(
          Code.Where,
          "changing the firstprivate section of '" + Var->Name +
              "' is not supported yet, since the pointer moves or its rows have a variable length");
    else
      llvm::append_range(Copies, localSection(Code, Var));
  }
  for (Variable *Var : Written)
    if (!Var->IsCopiedBack)
      llvm::append_range(Copies, localCopy(Code, Var));
  if (Copies.empty())
    return;
  // The region's own declarations may reuse these names.
  llvm::append_range(Copies, declaresAny(Code.Statements) ? Body{makeScope(Code.Statements)}
                                                          : Code.Statements);
  Code.Statements = std::move(Copies);
}

} // namespace acc2cuda::transforms
