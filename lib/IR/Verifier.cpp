#include "IR/Verifier.h"

#include "IR/Walk.h"

namespace acc2cuda::ir {

static std::string verifyLoop(const Loop &Node) {
  if (!Node.isPartitioned())
    return Node.Map.Blocks == Axis::None && Node.Map.Threads == Axis::None
               ? ""
               : "a loop has an axis and no level";
  if (!Node.isIndependent())
    return "a partitioned loop is not independent";
  if (!Node.Header.DeclaresIndex)
    return "a partitioned loop shares its index";
  return exitsOf(Node.Inner).Breaks ? "a partitioned loop has a break" : "";
}

static std::string verifyLaunch(const Launch &Node) {
  if (!collect<Launch>(Node.Inner).empty())
    return "a launch is inside another";
  return exitsOf(Node.Inner).any() ? "a jump leaves a kernel" : "";
}

std::string verify(const Region &Code) {
  for (const Variable *Var : freeVariables(Code.Statements))
    if (!Var->IsOuter)
      return "'" + Var->Name + "' is used and not declared";
  std::string Problem;
  walk(Code.Statements, [&](Stmt &Node) {
    if (const auto *Counted = llvm::dyn_cast<Loop>(&Node); Counted && Problem.empty())
      Problem = verifyLoop(*Counted);
    if (const auto *Kernel = llvm::dyn_cast<Launch>(&Node); Kernel && Problem.empty())
      Problem = verifyLaunch(*Kernel);
  });
  return Problem;
}

} // namespace acc2cuda::ir
