// A plug-in that adds `#pragma openarc flatten`, which replaces a loop of a constant number of
// iterations with that many copies of its body.
#include "Transforms/Pipeline.h"

using namespace acc2cuda;

static bool isMarked(const ir::Loop &Loop) {
  return llvm::any_of(Loop.Custom,
                      [](const ir::CustomClause &Item) { return Item.Name == "flatten"; });
}

/// Why the copies would not do the same, or null.
static const char *obstacleIn(ir::Loop &Loop) {
  const std::optional<std::int64_t> Trips = ir::tripCount(Loop.Header)->constant();
  if (!Trips || *Trips > 64)
    return "it must have a constant number of iterations, and at most 64";
  if (Loop.HasDirective)
    return "it has a directive of its own";
  if (!Loop.Header.DeclaresIndex || ir::writtenVariables(Loop.Inner).contains(Loop.Header.Index))
    return "its index is used after it, or is changed in it";
  return ir::exitsOf(Loop.Inner).any() ? "it has a 'break' or a 'continue'" : nullptr;
}

/// `{ int k = 0; body } { int k = 1; body } ...`
static ir::Body copiesOf(const ir::Loop &Loop, ir::Region &Code) {
  ir::Body Copies;
  for (std::int64_t Step = 0; Step < ir::tripCount(Loop.Header)->Value; ++Step) {
    ir::Body Copy{
        ir::makeDeclare(Loop.Header.Index, ir::indexAfter(Loop.Header, ir::constant(Step)))};
    llvm::append_range(Copy, ir::clone(ir::withPrivates(Loop)));
    // A variable has one declaration, so each copy needs its own.
    for (const ir::Variable *Var : ir::declaredVariables(Copy))
      ir::rebind(Copy, Var, Code.addVariable(*Var));
    Copies.push_back(ir::makeScope(Copy));
  }
  return Copies;
}

static void flatten(ir::Region &Code, transforms::PassContext &Context) {
  ir::rewrite(Code.Statements, [&](const ir::StmtRef &Node) -> ir::Body {
    auto *Loop = llvm::dyn_cast<ir::Loop>(Node.get());
    if (!Loop || !isMarked(*Loop))
      return {Node};
    if (const char *Obstacle = obstacleIn(*Loop)) {
      Context.Report.error(Loop->Where, std::string("cannot flatten this loop: ") + Obstacle);
      return {Node};
    }
    Context.Report.remark(Loop->Where, "loop flattened");
    return copiesOf(*Loop, Code);
  });
}

llvm::Error acc2cudaRegisterPasses(transforms::Pipeline &Passes) {
  Passes.addClause("flatten");
  return Passes.addPassAfter("separate-members", "flatten", flatten,
                             "replace a short loop with copies of its body");
}
