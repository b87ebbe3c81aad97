// A firstprivate variable that the region still changes becomes a local copy, so that neither the
// host nor another gang sees the change.
//
//   x += 1;    becomes    double x = x_initial; x += 1;
#include "Analysis/Liveness.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static Body localCopy(Region &Code, Variable *Var) {
  Variable *Copy = Code.addPrivateCopy(*Var);
  const bool NeedsValue = Var->Escapes || analysis::readsOldValue(Code.Statements, Var);
  rebind(Code.Statements, Var, Copy);
  if (!NeedsValue)
    return {makeDeclare(Copy, nullptr)};
  const ExprRef Initial = name(Code.addAlias(Var, "_initial"));
  if (Var->Ty.Kind != Type::Array)
    return {makeDeclare(Copy, Initial)};
  const ExprRef Fill = code("memcpy({}, {}, sizeof {})", {name(Copy), Initial, name(Copy)});
  return {makeDeclare(Copy, nullptr), makeLeaf(alsoWriting(Fill, Copy))};
}

void copyFirstPrivates(Region &Code, Diagnostics &Report) {
  Body Copies;
  for (Variable *Var : writtenVariables(Code.Statements))
    if (!Var->IsCopiedBack)
      llvm::append_range(Copies, localCopy(Code, Var));

  forEachAccess(Code.Statements, [&](const Access &Item) {
    const auto IsPrivate = [&](const DataClause &Clause) {
      return Clause.Kind == DataClause::Action::FirstPrivate && Clause.Var == Item.What.Var;
    };
    if (Item.Writes && Item.What.IsTarget && llvm::any_of(Code.Clauses, IsPrivate))
      Report.error(Item.Where, "changing a firstprivate section is not supported yet");
  });
  if (Copies.empty())
    return;
  // The region's own declarations may reuse these names.
  const bool Declares =
      llvm::any_of(Code.Statements, [](const StmtRef &Node) { return llvm::isa<Declare>(*Node); });
  llvm::append_range(Copies, Declares ? Body{makeScope(Code.Statements)} : Code.Statements);
  Code.Statements = std::move(Copies);
}

} // namespace acc2cuda::transforms
