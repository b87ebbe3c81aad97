// A `switch` keeps its text, unless it holds a loop with a directive. It then becomes a row of `if`
// statements, so that the passes see that loop.
//
//   switch (k) { case 0: A; case 1: B; break; default: C; }
// becomes
//   if (choice == 0) A; if (choice == 0 || choice == 1) B; if (!(choice == 0 || choice == 1)) C;
#include "Frontend/Readers/StmtReader.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

/// The statements from one group of labels to the next.
struct Arm {
  std::vector<const SwitchCase *> Labels;
  std::vector<const Stmt *> Statements;
  bool FallsThrough = true;
};

} // namespace

/// Takes a final `break` off the arm, also out of a block that is all of it.
static void dropBreak(Arm &Item) {
  std::vector<const Stmt *> &Nodes = Item.Statements;
  if (const auto *Block = Nodes.size() == 1 ? dyn_cast<CompoundStmt>(Nodes.front()) : nullptr)
    Nodes.assign(Block->body_begin(), Block->body_end());
  Item.FallsThrough = Nodes.empty() || !isa<BreakStmt>(Nodes.back());
  if (!Item.FallsThrough)
    Nodes.pop_back();
}

/// Empty unless each label stands in the `switch` itself, and each `break` at the end of an arm.
static std::vector<Arm> armsOf(const SwitchStmt &Node) {
  std::vector<Arm> Arms;
  std::size_t Labels = 0;
  for (const Stmt *Part : Node.getBody()->children()) {
    if (isa<SwitchCase>(Part))
      Arms.emplace_back();
    for (; isa<SwitchCase>(Part); Part = cast<SwitchCase>(Part)->getSubStmt(), ++Labels)
      Arms.back().Labels.push_back(cast<SwitchCase>(Part));
    // Later arms could use the variable.
    if (Arms.empty() || isa<DeclStmt, LabelStmt>(Part))
      return {};
    if (const auto *Marked = dyn_cast<AttributedStmt>(Part);
        !Marked || !isa<NullStmt>(Marked->getSubStmt()))
      Arms.back().Statements.push_back(Part);
  }
  for (const SwitchCase *Label = Node.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    if (Labels-- == 0 || (isa<CaseStmt>(Label) && cast<CaseStmt>(Label)->caseStmtIsGNURange()))
      return {};
  llvm::for_each(Arms, dropBreak);
  const bool IsPlain = llvm::all_of(Arms, [](const Arm &Item) {
    return llvm::none_of(Item.Statements, [](const Stmt *Part) {
      return findExit(Part, Stmt::BreakStmtClass) || isa<LabelStmt>(Part);
    });
  });
  return IsPlain ? Arms : std::vector<Arm>();
}

static ir::ExprRef either(const ir::ExprRef &First, const ir::ExprRef &Second) {
  return First ? ir::operation(ir::Expr::Or, ir::ValueType::boolean(), {First, Second}) : Second;
}

std::optional<ir::Body> StmtReader::branches(const SwitchStmt &Node) {
  bool HasLoops = false;
  forEachNode(Node.getBody(), [&](const Stmt &Part) {
    const Directive *Written = Source.directiveAt(&Part);
    HasLoops |= Written && Written->is(LoopKind);
  });
  const std::vector<Arm> Arms =
      HasLoops && isa<CompoundStmt>(Node.getBody()) ? armsOf(Node) : std::vector<Arm>();
  if (Arms.empty() || Node.getInit() || Node.getConditionVariable() ||
      Source.Ast->getTypeSize(Node.getCond()->getType()) > 64)
    return std::nullopt;
  ir::Variable *Choice = Code.addTemporary("choice", ir::Type::longLong());
  ir::Body Result{
      ir::makeDeclare(Choice, ir::converted(Expressions.read(Node.getCond()), Choice->Ty))};
  std::map<const SwitchCase *, ir::ExprRef> Tests;
  ir::ExprRef AnyCase;
  for (const Arm &Item : Arms) {
    for (const auto *Label : llvm::make_filter_range(Item.Labels, llvm::IsaPred<CaseStmt>)) {
      const llvm::APSInt Value =
          cast<CaseStmt>(Label)->getLHS()->EvaluateKnownConstInt(*Source.Ast);
      Tests[Label] = ir::operation(
          ir::Expr::Equal, ir::ValueType::of(Choice->Ty),
          {ir::name(Choice), ir::constant(Value.extend(65).trunc(64).getSExtValue())});
      AnyCase = either(AnyCase, Tests[Label]);
    }
  }
  ir::ExprRef Reached;
  for (const Arm &Item : Arms) {
    const ir::ExprRef Otherwise = AnyCase ? ir::negation(AnyCase) : ir::constant(1);
    for (const SwitchCase *Label : Item.Labels)
      Reached = either(Reached, isa<CaseStmt>(Label) ? Tests.at(Label) : Otherwise);
    ir::Body Statements;
    for (const Stmt *Part : Item.Statements)
      llvm::append_range(Statements, statement(*Part));
    confineObjects(Statements);
    if (!Statements.empty())
      Result.push_back(ir::makeIf(Reached, std::move(Statements)));
    Reached = Item.FallsThrough ? Reached : nullptr;
  }
  return Result;
}

} // namespace acc2cuda::frontend
