// The `for` loops of a compute region, and the directives on them.
#include "Frontend/Clauses/ReductionClauses.h"
#include "Frontend/Cxx/IteratorLoops.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Readers/LoopForms.h"
#include "Frontend/Readers/LoopTests.h"
#include "Frontend/Readers/StmtReader.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;
using Order = ir::Loop::Order;

void StmtReader::readGangArguments(const Clause &Given, ir::Level &Into) {
  if (const auto Dimension = Given.Labelled.find("dim"); Dimension != Given.Labelled.end()) {
    const std::int64_t Value = Clauses.integer(*Dimension->second)->constant().value_or(0);
    if (Value < 1 || Value > 3 || Construct.is(Kernels))
      Source.Report.error(Given.Where, Construct.is(Kernels)
                                           ? "'dim' is not allowed in a 'kernels' region"
                                           : "'dim' must be the constant 1, 2 or 3");
    Into.Dimension = static_cast<int>(Value);
  }
  if (const auto Chunk = Given.Labelled.find("static"); Chunk != Given.Labelled.end())
    Into.Chunk = Chunk->second ? Clauses.size(*Chunk->second, "static") : ir::constant(0);
}

/// Whether a loop round \p Written has taken the level already, or a finer one.
static bool isTaken(const Directive &Written, ClauseKind Kind) {
  for (const Directive *Outer = Written.enclosing(LoopKind); Outer;
       Outer = Outer->enclosing(LoopKind)) {
    const Clause *Same = Outer->find(Kind);
    if (Outer->find(ClauseKind::Vector) ||
        (Kind != ClauseKind::Vector && Outer->find(ClauseKind::Worker)) ||
        (Same && Same->Labelled.count("dim") == 0))
      return true;
  }
  return false;
}

ir::Levels StmtReader::askedLevels(const Directive &Written) {
  ir::Levels Asked;
  const auto Read = [&](ClauseKind Kind, ir::Level &Into) {
    const Clause *Given = Written.find(Kind);
    Into = {Given != nullptr, Clauses.size(Given)};
    if (!Given)
      return;
    readGangArguments(*Given, Into);
    if (Into.Size && !Construct.is(Kernels))
      Source.Report.nonStandard(Given->Where,
                                "a size on '" + Given->Info->Name + "' outside 'kernels'");
    const std::string Form =
        "'" + Given->Info->Name.str() + "' inside a loop of the same or a finer level";
    if (isTaken(Written, Kind) && Into.Size && Construct.is(Kernels) && !Source.Settings.IsOpenArc)
      Source.Report.nonStandard(Given->Where, Form);
    else if (isTaken(Written, Kind))
      Source.Report.extension(Given->Where, Form);
  };
  Read(ClauseKind::Gang, Asked.Gang);
  Read(ClauseKind::Worker, Asked.Worker);
  Read(ClauseKind::Vector, Asked.Vector);
  // Only a gang routine may share a loop among gangs.
  const Directive *Owner =
      Inlining.empty() ? nullptr : Expressions.routines().directiveOf(*Inlining.back());
  if (!Inlining.empty() && !Asked.any() && !Written.find(ClauseKind::Seq) &&
      !Written.find(ClauseKind::Auto) && !(Owner && Owner->find(ClauseKind::Gang)))
    Asked.Vector.IsOn = true;
  return Asked;
}

/// A tile is a block, so its sizes are cut to what CUDA allows.
std::vector<ir::ExprRef> StmtReader::tileSizes(const Clause &Given) {
  std::vector<ir::ExprRef> Sizes;
  std::int64_t Room = 1024;
  for (const Operand *Written : Given.Arguments) {
    ir::ExprRef &Size = Sizes.emplace_back(Written ? Clauses.size(*Written, "tile") : nullptr);
    if (Size && !Size->constant())
      Source.Report.nonStandard(Written->Resolved->getBeginLoc(),
                                "a tile size that is not constant");
    if (!Size || Size->constant().value_or(0) < 1)
      continue;
    if (const std::int64_t Most = Sizes.size() > 2 ? std::min<std::int64_t>(Room, 64) : Room;
        Size->Value > Most) {
      Source.Report.remark(Source.Report.locate(Given.Where),
                           "a tile size of " + Size->Text + " is cut to " + std::to_string(Most) +
                               ", to fit in a gang");
      Size = ir::constant(Most);
    }
    Room /= Size->Value;
  }
  return Sizes;
}

ir::Body StmtReader::directedLoop(const Directive &Written) {
  const ReductionClauses Reduced(Written, Source, Code, Names, Expressions, Clauses);
  Schedule Plan;
  Plan.Written = &Written;
  Plan.Asked = askedLevels(Written);
  Plan.Reductions = Reduced.list();
  const bool IsTrusted = Construct.is(Parallel) || !Inlining.empty() ||
                         (Source.Settings.IsOpenArc && Plan.Asked.any());
  const Directive *Owner =
      Inlining.empty() ? nullptr : Expressions.routines().directiveOf(*Inlining.back());
  if (Written.find(ClauseKind::Seq) || (Owner && Owner->find(ClauseKind::Seq)))
    Plan.Mode = Order::Sequential;
  else if (Written.find(ClauseKind::Independent) || (IsTrusted && !Written.find(ClauseKind::Auto)))
    Plan.Mode = Construct.is(Serial) ? Order::Sequential : Order::Independent;
  if (const Clause *Given = Written.find(ClauseKind::Collapse)) {
    Plan.Loops = Clauses.size(Given)->constant().value_or(0);
    Plan.IsForced = Given->has("force");
    if (Plan.Loops < 1 && !Source.Report.hasErrors())
      Source.Report.error(Given->Where, "the argument of 'collapse' must be a constant");
  }
  if (const Clause *Given = Written.find(ClauseKind::Tile)) {
    Plan.TileSizes = tileSizes(*Given);
    // The loops that `collapse` adds lie inside the tiled ones, and are not cut into tiles.
    if (const std::int64_t More = Plan.Loops - static_cast<std::int64_t>(Plan.TileSizes.size());
        More > 0)
      Plan.TileSizes.insert(Plan.TileSizes.begin(), More, ir::constant(1));
    Plan.Loops = static_cast<std::int64_t>(Plan.TileSizes.size());
  }
  return Reduced.around(statement(Written.statement(), &Plan));
}

/// The loop that is all of \p Node, or null.
static const ForStmt *onlyLoop(const Stmt *Node) {
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  return Block && Block->size() == 1 ? onlyLoop(Block->body_front()) : dyn_cast<ForStmt>(Node);
}

/// The one loop among the statements of \p Node, or null.
static const ForStmt *loopAmong(const Stmt *Node) {
  const auto *Block = dyn_cast<CompoundStmt>(Node);
  return Block && llvm::count_if(Block->body(), onlyLoop) == 1
             ? onlyLoop(*llvm::find_if(Block->body(), onlyLoop))
             : nullptr;
}

/// Asks for a reading in which a range-based loop among the statements of \p Node has an index.
static bool countInnerRange(const Stmt *Node, const Directive &Written, Unit &Source) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Node))
    return llvm::any_of(Block->body(),
                        [&](const Stmt *Part) { return countInnerRange(Part, Written, Source); });
  return isa<CXXForRangeStmt>(Node) && countWithIndex(*Node, Written, Source);
}

/// Private copies belong to the innermost of the tightly nested loops that the directive covers.
ir::Body StmtReader::loopBody(const Stmt *Inner, const Schedule *Plan,
                              std::vector<ir::Variable *> &Copies) {
  if (!Plan)
    return body(Inner);
  if (Plan->Loops > 1) {
    Schedule Rest = *Plan;
    --Rest.Loops;
    Rest.IsOutermost = false;
    Rest.Asked.Gang.Chunk = nullptr;
    if (const ForStmt *Next = onlyLoop(Inner))
      return statement(*Next, &Rest);
    // The code between runs once for each outer iteration, which therefore takes the gangs.
    Rest.IsOutermost = true;
    Rest.Asked = Plan->Asked.Gang.IsOn ? ir::Levels{{}, Plan->Asked.Worker, Plan->Asked.Vector}
                                       : ir::Levels();
    if (const ForStmt *Next = Plan->IsForced ? loopAmong(Inner) : nullptr)
      Forced[Next] = Rest;
    else if (!countInnerRange(Inner, *Plan->Written, Source))
      Source.Report.error(Inner->getBeginLoc(),
                          Twine("'") + (Plan->TileSizes.empty() ? "collapse" : "tile") +
                              "' needs another 'for' loop here" +
                              (Plan->IsForced ? ", and only one" : ", and nothing beside it"));
  }
  std::vector<std::pair<const VarDecl *, ir::Variable *>> Hidden;
  const bool HasCopies = llvm::any_of(Forced, [&](const auto &Item) {
    return Item.second.Written == Plan->Written && Item.second.Loops >= Plan->Loops;
  });
  for (const DataItem *Item :
       HasCopies ? std::vector<const DataItem *>() : Plan->Written->items(ClauseKind::Private)) {
    const VarDecl *Var = Clauses.variable(*Item);
    // An index is private already.
    if (!Var || Indices.count(Names.isLocal(*Var) ? Names.use(*Var, {}) : Names.outer(*Var)) != 0 ||
        llvm::is_contained(llvm::make_first_range(Hidden), Var))
      continue;
    if (ir::Variable *Copy = Clauses.privateCopy(*Item)) {
      Expressions.constructPrivate(Var->getType(), Item->where());
      Hidden.emplace_back(Var, Names.bind(*Var, Copies.emplace_back(Copy)));
    }
  }
  ir::Body Result = body(Inner);
  for (const auto &[Var, Before] : Hidden)
    Names.bind(*Var, Before);
  if (!HasCopies && Inlining.empty())
    Privates[Plan->Written] = Copies;
  Forced.erase(loopAmong(Inner));
  return Result;
}

/// As in `gang(n)` on `for (i = 0; i < n; i++)`, which is what a gang loop with no size gets.
static bool hasGangPerIteration(const Directive &Written, const ir::LoopHeader &Header,
                                const LoopForm &Form) {
  const Clause *Gangs = Written.find(ClauseKind::Gang);
  return Gangs && Gangs->argument() && Form.Index && !Written.find(ClauseKind::Collapse) &&
         !Written.find(ClauseKind::Worker) && !Written.find(ClauseKind::Vector) &&
         Header.First->constant() == 0 && Header.Step->constant() == 1 &&
         Form.Comparison == BO_LT &&
         areSame(Gangs->argument()->Resolved, Form.Limit, Form.Index->getASTContext());
}

void StmtReader::applySchedule(const Schedule &Plan, const LoopForm &Form, bool IsTight,
                               ir::Loop &Node) {
  Node.HasDirective = true;
  Node.Mode = Plan.Mode;
  Node.Reductions = Plan.Reductions;
  Node.JoinsParent = !Plan.IsOutermost;
  ir::Levels &Asked = Node.Asked = Plan.Asked;
  if (hasGangPerIteration(*Plan.Written, Node.Header, Form))
    Asked.Gang.Size = nullptr;
  if (!IsTight && Asked.Gang.IsOn)
    Asked.Worker = Asked.Vector = {};
  if (Plan.TileSizes.empty())
    return;
  // The threads of a gang take the elements of one tile.
  if (Asked.Vector.IsOn)
    Asked.Worker = {};
  (Asked.Worker.IsOn ? Asked.Worker : Asked.Vector).Size = Plan.TileSizes[Plan.Loops - 1];
}

/// Null if the range is not an array or a standard container from outside the region.
ir::StmtRef StmtReader::rangeLoop(const CXXForRangeStmt &Node, const Schedule *Plan) {
  const Expr *Range = Node.getRangeInit()->IgnoreParenImpCasts();
  const VarDecl *Container = Expressions.outerContainer(*Range);
  const VarDecl *Array = Range->getType()->isConstantArrayType() ? variableIn(Range) : nullptr;
  if ((!Container && !Array) || Node.getInit() || isa<DecompositionDecl>(Node.getLoopVariable())) {
    const bool IsPlain = Plan && Plan->Mode == Order::Sequential && Plan->Loops == 1 &&
                         !Plan->Written->find(ClauseKind::Private);
    if (Plan && !IsPlain && !countWithIndex(Node, *Plan->Written, Source))
      Source.Report.error(Range->getBeginLoc(),
                          "a loop with a directive must have a range with random access");
    return nullptr;
  }
  const SourceLocation Where = Range->getBeginLoc();
  ir::Variable *Data = Names.use(Container ? elementsOf(*Container) : *Array, Where);
  const ir::ExprRef Count =
      Container ? ir::name(Names.use(sizeOfContainer(*Container), Where))
                : ir::constant(Source.Ast->getAsConstantArrayType(Range->getType())->getSExtSize());
  ir::Variable *Item = Names.declare(*Node.getLoopVariable());
  ir::Variable *Index = Code.addTemporary(Item->Name + "_index", ir::Type::longLong());
  const std::shared_ptr<ir::Loop> New = ir::makeLoop(Index, ir::constant(0), Count);
  New->Mode = Order::Unknown;
  New->Header.Test = ir::code("{} < (long long){}", {ir::name(Index), Count});

  const bool IsPointer = Data->Ty.Kind == ir::Type::Pointer;
  const bool IsReference = Item->Ty.Kind == ir::Type::Reference;
  ir::Use Binding;
  Binding.TakesAddress = true;
  const ir::ExprRef Element = ir::element(Data, {ir::name(Index)});
  Data->Escapes |= IsReference && !IsPointer;
  New->Inner = {
      ir::makeDeclare(Item, IsReference ? ir::touch(Element, Binding) : ir::load(Element))};
  if (Plan && Plan->Loops > 1 && !countWithIndex(Node, *Plan->Written, Source))
    Source.Report.unsupported(Where, "joining a range-based 'for' with the loops inside it");
  llvm::append_range(New->Inner, loopBody(Node.getBody(), Plan, New->Privates));
  if (const Stmt *Exit = Plan && Plan->Mode == Order::Independent
                             ? findExit(Node.getBody(), Stmt::BreakStmtClass)
                             : nullptr)
    Source.Report.error(Exit->getBeginLoc(), "'break' cannot leave a parallel loop");
  if (Plan)
    applySchedule(*Plan, {}, /*IsTight=*/true, *New);
  return New;
}

ir::StmtRef StmtReader::loop(const ForStmt &Node, const Schedule *Plan) {
  const LoopForm Form = matchLoop(Node, *Source.Ast);
  const bool MustCount = Plan && Plan->Mode == Order::Independent;
  if (Form.Problem && Plan && Plan->Mode != Order::Sequential)
    countWithIndex(Node, *Plan->Written, Source);
  if (Form.Problem && (!Plan || Plan->Mode != Order::Sequential))
    restateTest(Node, Form,
                Construct.Pattern ||
                    llvm::any_of(Inlining, std::mem_fn(&FunctionDecl::isTemplateInstantiation)),
                Source);
  auto New = std::make_shared<ir::Loop>();
  for (Annotation &Item : Source.Annotations) {
    if (Item.Target != Node.getBeginLoc() || (!Item.needsLoop() && Item.Custom.empty()) ||
        (Form.Problem && Item.UnrollHint.empty()))
      continue;
    Item.IsUsed = true;
    llvm::append_range(New->Custom, Item.Custom);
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
  New->Inner = loopBody(Node.getBody(), Plan, New->Privates);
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
  if (Plan)
    applySchedule(*Plan, Form, Plan->Loops <= 1 || onlyLoop(Node.getBody()), *New);
  return New;
}

} // namespace acc2cuda::frontend
