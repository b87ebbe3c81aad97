// The `for` loops of a compute region, and the directives on them.
#include "Frontend/LoopForms.h"
#include "Frontend/Placement.h"
#include "Frontend/StmtReader.h"
#include "Frontend/Updates.h"
#include "IR/Walk.h"

namespace acc2cuda::frontend {

using namespace clang;
using Order = ir::Loop::Order;

ir::Levels StmtReader::askedLevels(const Directive &Written) {
  ir::Levels Asked;
  const auto Read = [&](ClauseKind Kind, ir::Level &Into) {
    const Clause *Given = Written.find(Kind);
    Into = {Given != nullptr, Clauses.size(Given)};
    if (!Given)
      return;
    if (Into.Size && !Construct.is(Kernels))
      Source.Report.nonStandard(Given->Where,
                                "a size on '" + Given->Info->Name + "' outside 'kernels'");
    forEachNode(Into.Size ? Given->Argument->Resolved : nullptr, [&](const Stmt &Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(&Part);
      if (const auto *Var = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
          Var && Names.isLocal(*Var) && !Into.Size->constant())
        Source.Report.error(Use->getLocation(),
                            "the size of a level must be known before the region starts");
    });
    for (const Directive *Outer = &Written; Outer != &Construct && (Outer = Outer->Parent);)
      if (Outer->find(ClauseKind::Vector) ||
          (Kind != ClauseKind::Vector && Outer->find(ClauseKind::Worker)) || Outer->find(Kind))
        Source.Report.extension(Given->Where, "'" + Given->Info->Name +
                                                  "' inside a loop of the same or a finer level");
  };
  Read(ClauseKind::Gang, Asked.Gang);
  Read(ClauseKind::Worker, Asked.Worker);
  Read(ClauseKind::Vector, Asked.Vector);
  return Asked;
}

ir::Body StmtReader::directedLoop(const Directive &Written) {
  if (!isa<ForStmt>(Written.statement())) {
    Source.Report.unsupported(Written.Where, "a directive on a range-based 'for'");
    return {ir::makeScope({})};
  }
  Schedule Plan;
  Plan.Written = &Written;
  Plan.Asked = askedLevels(Written);
  Plan.Reductions = Clauses.reductions(Written);
  const bool IsTrusted = Construct.is(Parallel) || (Source.Settings.IsOpenArc && Plan.Asked.any());
  if (Written.find(ClauseKind::Seq))
    Plan.Mode = Order::Sequential;
  else if (Written.find(ClauseKind::Independent) || (IsTrusted && !Written.find(ClauseKind::Auto)))
    Plan.Mode = Construct.is(Serial) ? Order::Sequential : Order::Independent;
  if (const Clause *Given = Written.find(ClauseKind::Collapse)) {
    Plan.Loops = Clauses.size(Given)->constant().value_or(0);
    if (Plan.Loops < 1 && !Source.Report.hasErrors())
      Source.Report.error(Given->Where, "the argument of 'collapse' must be a constant");
  }
  return statement(Written.statement(), &Plan);
}

/// The loop that is all of \p Node, or null.
static const ForStmt *onlyLoop(const Stmt *Node) {
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  return Block && Block->size() == 1 ? onlyLoop(Block->body_front()) : dyn_cast<ForStmt>(Node);
}

/// Private copies belong to the innermost loop that the directive covers.
ir::Body StmtReader::loopBody(const ForStmt &Node, const Schedule *Plan,
                              std::vector<ir::Variable *> &Copies) {
  if (!Plan)
    return body(Node.getBody());
  if (Plan->Loops > 1) {
    Schedule Rest = *Plan;
    --Rest.Loops;
    Rest.IsOutermost = false;
    if (const ForStmt *Next = onlyLoop(Node.getBody()))
      return statement(*Next, &Rest);
    Source.Report.error(Node.getBody()->getBeginLoc(),
                        "'collapse' needs another 'for' loop here, and nothing beside it");
  }
  std::vector<std::pair<const VarDecl *, ir::Variable *>> Hidden;
  for (const Clause &Given : Plan->Written->Clauses) {
    for (const DataItem &Item :
         Given.kind() == ClauseKind::Private ? Given.Items : std::vector<DataItem>()) {
      const VarDecl *Var = Clauses.variable(Item);
      // An index is private already.
      if (!Var ||
          Indices.count(Names.isLocal(*Var) ? Names.use(*Var, {}) : Names.outer(*Var)) != 0 ||
          llvm::is_contained(llvm::make_first_range(Hidden), Var))
        continue;
      if (ir::Variable *Copy = Clauses.privateCopy(Item))
        Hidden.emplace_back(Var, Names.bind(*Var, Copies.emplace_back(Copy)));
    }
  }
  ir::Body Result = body(Node.getBody());
  for (const auto &[Var, Before] : Hidden)
    Names.bind(*Var, Before);
  Privates[Plan->Written] = Copies;
  return Result;
}

/// As in `gang(n)` on `for (i = 0; i < n; i++)`, which is what a gang loop with no size gets.
static bool hasGangPerIteration(const Directive &Written, const ir::LoopHeader &Header,
                                const LoopForm &Form) {
  const Clause *Gangs = Written.find(ClauseKind::Gang);
  return Gangs && Gangs->Argument && !Written.find(ClauseKind::Collapse) &&
         !Written.find(ClauseKind::Worker) && !Written.find(ClauseKind::Vector) &&
         Header.First->constant() == 0 && Header.Step->constant() == 1 &&
         Form.Comparison == BO_LT &&
         areSame(Gangs->Argument->Resolved, Form.Limit, Form.Index->getASTContext());
}

ir::StmtRef StmtReader::loop(const ForStmt &Node, const Schedule *Plan) {
  const LoopForm Form = matchLoop(Node, *Source.Ast);
  const bool MustCount = Plan && Plan->Mode == Order::Independent;
  auto New = std::make_shared<ir::Loop>();
  for (Annotation &Item : Source.Annotations) {
    if (Item.Target != Node.getBeginLoc() || !Item.needsLoop() ||
        (Form.Problem && Item.UnrollHint.empty()))
      continue;
    Item.IsUsed = true;
    llvm::append_range(New->Permutation, Item.Permutation);
    PendingUnrollHint = Item.UnrollHint.empty() ? PendingUnrollHint : Item.UnrollHint;
  }
  New->UnrollHint = Form.Problem ? "" : std::exchange(PendingUnrollHint, "");
  ir::StmtRef Uncounted;
  if (Form.Problem)
    Uncounted = repeatHead(Node, *Node.getBody());
  else
    New->Header = readHeader(Node, Form, Source, Names, Expressions);
  const bool IsNewIndex = Plan && Indices.insert(New->Header.Index).second;
  New->Inner = loopBody(Node, Plan, New->Privates);
  if (IsNewIndex)
    Indices.erase(New->Header.Index);
  if (Plan)
    DirectedIndices.insert(New->Header.Index);

  const char *Problem = Form.Problem ? Form.Problem : bodyProblem(*New);
  if (Problem && MustCount)
    Source.Report.error(Form.Problem ? Form.ProblemAt : Node.getBeginLoc(),
                        Twine("a parallel loop must ") + Problem);
  else if (Problem && Plan && Plan->Asked.any())
    Source.Report.warning(Node.getBeginLoc(),
                          Twine("loop is sequential: a parallel loop must ") + Problem);
  else if (const Stmt *Exit = MustCount ? findExit(Node.getBody(), Stmt::BreakStmtClass) : nullptr)
    Source.Report.error(Exit->getBeginLoc(), "'break' cannot leave a parallel loop");
  if (Problem) {
    if (!Uncounted) {
      Uncounted = repeatHead(Node, *Node.getBody());
      if (Form.DeclaresIndex)
        ir::rebind(New->Inner, New->Header.Index, cast<ir::Repeat>(*Uncounted).Locals.front());
    }
    for (ir::Variable *Var : New->Privates)
      Uncounted->Inner.push_back(ir::makeDeclare(Var, nullptr));
    llvm::append_range(Uncounted->Inner, New->Inner);
    return Uncounted;
  }
  if (Plan) {
    New->HasDirective = true;
    New->Mode = Plan->Mode;
    New->Asked = Plan->Asked;
    if (hasGangPerIteration(*Plan->Written, New->Header, Form))
      New->Asked.Gang.Size = nullptr;
    New->Reductions = Plan->Reductions;
    New->JoinsParent = !Plan->IsOutermost;
  }
  return New;
}

} // namespace acc2cuda::frontend
