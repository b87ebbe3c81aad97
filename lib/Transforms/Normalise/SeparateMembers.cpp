// Lets the analysis see through a struct that the region only reads, such as a view of an array.
// Its integers and pointers become variables of their own, whose values the host knows.
//
//   for (i = 0; i < v.n; i++) v.data[i] = 0;    has the variables `v.n` and `v.data`
//
// The kernel's text stays the same, and still gets the whole struct.
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static ExprRef withPart(const ExprRef &Code, Variable *Part) {
  return mutate(Code, [&](const ExprRef &Node) -> ExprRef {
    const bool Matches = Node->Kind == Expr::Member && Node->Name == Part->Member &&
                         Node->Operands.front()->meaning().Kind == Expr::Named &&
                         Node->Operands.front()->meaning().Var == Part->Whole;
    if (!Matches)
      return nullptr;
    Operation Named = *variable(Part);
    Named.Written = Node->Text == Part->Name ? "" : Node->Text;
    return also(make(std::move(Named)), mention(Part->Whole));
  });
}

/// The host has its own address in a pointer, and so must not pass on anything made from that.
static bool isOnlyFollowedOrRead(const Body &Statements, const Variable *Part) {
  bool Fits = true;
  forEachAccess(Statements, [&](const Access &Item) {
    Fits &= Item.What.Var != Part || (!Item.TakesAddress && (Item.What.IsTarget || !Item.Writes));
  });
  return Fits;
}

void separateMembers(Region &Code, PassContext &Context) {
  // OpenMP's clauses would have to name the parts.
  if (Context.Program.IsForCores)
    return;
  const VariableSet Written = writtenVariables(Code.Statements);
  for (Variable *Part : Code.Parts) {
    if (Written.contains(Part->Whole) || Part->Whole->Escapes)
      continue;
    const Body Trial = clone(Code.Statements);
    bool IsShown = true;
    forEachTree(Trial, [&](ExprRef &Tree) {
      const ExprRef New = withPart(Tree, Part);
      IsShown &= New != nullptr;
      Tree = New ? New : Tree;
    });
    if (IsShown && isOnlyFollowedOrRead(Trial, Part))
      Code.Statements = Trial;
  }
}

} // namespace acc2cuda::transforms
