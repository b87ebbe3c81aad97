// Traversals of the statement tree, and the simple questions that they answer.
#ifndef ACC2CUDA_IR_WALK_H
#define ACC2CUDA_IR_WALK_H

#include "IR/Stmt.h"
#include "IR/Trees.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"

namespace acc2cuda::ir {

using VariableSet = llvm::SetVector<Variable *>;

llvm::SmallVector<Body *, 2> bodiesOf(Stmt &Node);
/// The statement's own expressions, without those of the statements inside it.
llvm::SmallVector<ExprRef *, 3> expressionsOf(Stmt &Node);

/// Visits parents before their children.
void walk(const Body &Statements, llvm::function_ref<void(Stmt &)> Visit);
/// Also visits the trees that only spell the header of a loop.
void forEachTree(const Body &Statements, llvm::function_ref<void(ExprRef &)> Visit);
void forEachAccess(const Body &Statements, llvm::function_ref<void(const Access &)> Visit);

template <typename Kind> std::vector<Kind *> collect(const Body &Statements) {
  std::vector<Kind *> Found;
  walk(Statements, [&](Stmt &Node) {
    if (auto *Match = llvm::dyn_cast<Kind>(&Node))
      Found.push_back(Match);
  });
  return Found;
}

/// Replaces each statement with what \p Replace makes of it, children first.
void rewrite(Body &Statements, llvm::function_ref<Body(const StmtRef &)> Replace);

/// A body that holds \p Node and does not own it, for the functions that take one.
Body only(Stmt &Node);

VariableSet declaredVariables(const Body &Statements);
/// Those used and not declared, in order of first use.
VariableSet freeVariables(const Body &Statements);
/// The free variables that are changed themselves, as opposed to what they point to.
VariableSet writtenVariables(const Body &Statements);
/// Those, and the declared ones: all whose value before the statements does not hold in them.
VariableSet changedOrDeclared(const Body &Statements);
/// Whether one of the statements itself is a declaration.
bool declaresAny(const Body &Statements);
/// The statements, in braces if one of them declares a name of \p Visible again.
Body scopedIfHiding(Body Statements, const VariableSet &Visible);
/// Whether the statements store to the array or struct \p Var, or through it if it is a pointer.
bool changesData(const Body &Statements, const Variable *Var);
bool uses(const ExprRef &Code, const Variable *Var);
bool hasEffects(const Body &Statements, bool Expr::*Kind = &Expr::HasEffects);

/// The expression reads tracked variables and does nothing else.
bool isPureScalar(const ExprRef &Code);
bool isPureScalar(const LoopHeader &Header);
/// The expression is such a one, and reads none of \p Changed.
bool isSteady(const ExprRef &Code, const VariableSet &Changed);
/// The header reads none of \p Changed.
bool isInvariant(const LoopHeader &Header, const VariableSet &Changed);

/// Jumps that leave the statements for an enclosing loop.
struct Exits {
  bool Breaks = false, Continues = false;

  bool any() const { return Breaks || Continues; }
};
Exits exitsOf(const Body &Statements);

/// The loop that is the whole body of \p Outer, or null.
Loop *onlyChild(const Stmt &Outer);
/// \p Outer and the loops that join it, outermost first.
std::vector<Loop *> chainOf(Loop &Outer);
/// \p First and the loops that are fused with it.
std::vector<Loop *> collapsedWith(Loop &First);
/// The iterations of all of these together.
ExprRef tripsOf(llvm::ArrayRef<Loop *> Loops);
/// The loops for which \p Wanted holds and that are in no other such loop.
std::vector<Loop *> outermostLoops(const Body &Statements,
                                   llvm::function_ref<bool(const Loop &)> Wanted);
bool hasPartitionedLoop(const Body &Statements);
bool hasBarrier(const Body &Statements);
bool callsGangs(const Body &Statements);
/// Turns the loop's private variables into declarations at the start of its body.
void declarePrivates(Loop &Node);
/// That body, with the loop left as it is.
Body withPrivates(const Loop &Node);
/// Whether no variable hides another, so that statements can move between scopes.
bool hasDistinctNames(const Body &Statements);
/// Roughly how many arithmetic instructions their text has.
unsigned costOf(const Body &Statements);
/// Likewise for all iterations of the loops among them. It is huge if those are not known.
double unrolledCostOf(const Body &Statements);
const Reduction *findReduction(const std::vector<Reduction> &List, const Variable *Var);

Body clone(const Body &Statements);
/// Whether the statements can be made to name \p New wherever they name \p Old.
bool canRebind(const Body &Statements, const Variable *Old, Variable *New);
/// That always holds if the two have the same name.
void rebind(const Body &Statements, const Variable *Old, Variable *New);

} // namespace acc2cuda::ir

#endif
