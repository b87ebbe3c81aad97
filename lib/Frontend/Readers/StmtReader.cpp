#include "Frontend/Readers/StmtReader.h"

#include "Frontend/Clauses/Aliases.h"
#include "Frontend/Functions/Sides.h"
#include "Frontend/Readers/Updates.h"
#include "IR/Walk.h"

#include "Frontend/Clauses/ReductionClauses.h"
#include "Source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/TypeSwitch.h"

namespace acc2cuda::frontend {

using namespace clang;

StmtReader::StmtReader(Unit &Source, const Directive &Construct, ir::Region &Code, Variables &Names,
                       ExprReader &Expressions, ClauseReader &Clauses, PrivateCopies &Privates)
    : Source(Source), Construct(Construct), Code(Code), Names(Names), Expressions(Expressions),
      Clauses(Clauses), Privates(Privates), NotesFile(Construct.Bytes.File),
      NotesTaken(Construct.Bytes.End) {}

ir::Body StmtReader::read() {
  ir::Body Statements;
  if (Construct.is(LoopKind)) {
    Statements = directedLoop(Construct);
  } else {
    const ReductionClauses Reduced(Construct, Source, Code, Names, Expressions, Clauses);
    Code.Reductions = Reduced.list();
    Statements = Reduced.around(body(&Construct.statement()));
  }
  keepAliasesTogether(Source, Construct, Names, Statements, Code);
  return Statements;
}

/// Whether a `goto` may jump to a statement of this block.
static bool hasLabel(const Stmt *Node) {
  return Node && llvm::any_of(Node->children(),
                              [](const Stmt *Child) { return isa_and_present<LabelStmt>(Child); });
}

/// The statements of a block, without its braces.
ir::Body StmtReader::body(const Stmt *Node) {
  if (!Node)
    return {};
  if (!isa<CompoundStmt>(Node) || hasLabel(Node))
    return statement(*Node);
  ir::Body Result;
  for (const Stmt *Child : Node->children())
    llvm::append_range(Result, statement(*Child));
  confineObjects(Result);
  return Result;
}

/// Each thread of a gang would end the life of its own copy of an object. So one thread runs all
/// that follows an object whose destructor acts on other data.
void StmtReader::confineObjects(ir::Body &Statements) {
  const auto First = llvm::find_if(Statements, [&](const ir::StmtRef &Node) {
    return isa<ir::Declare>(*Node) && Acting.count(cast<ir::Declare>(*Node).Var) != 0;
  });
  if (First == Statements.end())
    return;
  const ir::Body Life(First, Statements.end());
  for (ir::Loop *Node : ir::collect<ir::Loop>(Life)) {
    if (!std::exchange(Node->TakesNoThreads, true) && Node->Mode != ir::Loop::Order::Sequential)
      Source.Report.remark(Node->Where, "loop takes no threads, since the destructor of '" +
                                            cast<ir::Declare>(**First).Var->Name +
                                            "' must run once");
    Node->Asked.Worker = Node->Asked.Vector = {};
  }
  Statements.erase(First, Statements.end());
  Statements.push_back(ir::makeScope(Life));
}

/// A final backslash would take the next line into the comment.
static std::string commentText(StringRef Comment) { return Comment.rtrim(" \t\r\n\\").str(); }

std::string StmtReader::takeNotes(unsigned End, std::string &UnrollHint) {
  std::string Comments;

  if (NotesTaken >= End)
    return Comments;
  for (const auto &[Start, Item] :
       llvm::make_range(Source.Notes.lower_bound({NotesFile, NotesTaken}),
                        Source.Notes.lower_bound({NotesFile, End}))) {
    if (Item.UnrollHint.empty())
      Comments += commentText(Source.Text.original(Item.Bytes)) + "\n";
    else
      UnrollHint = Item.UnrollHint;
  }
  NotesTaken = End;
  return Comments;
}

/// The directive asks for the data to be in shared memory, which a gang's scalars need not be.
void StmtReader::cache(const Directive &Written) {
  for (const DataItem *Item : Written.items(ClauseKind::Cached)) {
    if (Item->Dimensions.empty())
      Source.Report.nonStandard(Item->where(), "a whole array in 'cache'");
    ir::Hint New;
    New.Kind = ir::Hint::SharedRW;
    New.IsAdvice = true;
    New.Where = Source.Report.locate(Item->where());
    New.FirstLine = Source.Report.locate(Written.Blocks.back()->getBeginLoc()).Line;
    New.LastLine = Source.Report.locate(Written.Blocks.back()->getEndLoc()).Line;
    const VarDecl *Declared = Item->variable();
    const ir::Variable *Var = Declared ? Names.use(*Declared, Item->where()) : nullptr;
    New.Name = Var ? Var->Name : "";
    if (Var && Var->IsOuter && Var->Ty.Element)
      Code.Hints.push_back(New);
    else
      Source.Report.remark(New.Where,
                           "'cache' is not followed: it takes only arrays from outside the region");
  }
}

ir::Body StmtReader::directive(const Directive &Written) {
  if (Written.is(LoopKind))
    return directedLoop(Written);
  if (Written.is(Cache)) {
    cache(Written);
    return body(&Written.statement());
  }
  const ir::StmtRef Node = Written.is(Atomic) ? ir::makeLeaf(Expressions.readAtomic(Written))
                                              : ir::makeBarrier(ir::Team::Gang);
  Node->Where =
      Source.Report.locate(Written.is(Atomic) ? Written.statement().getBeginLoc() : Written.Where);
  return {Node};
}

ir::Body StmtReader::statement(const Stmt &Node, const Schedule *Plan) {
  if (const Directive *Written = Source.directiveAt(&Node)) {
    std::string Comments;
    if (Written->Bytes.File == NotesFile) {
      Comments = takeNotes(Written->Bytes.Begin, PendingUnrollHint);
      NotesTaken = std::max(NotesTaken, Written->Bytes.End);
    }
    ir::Body Result = directive(*Written);
    if (!Result.empty())
      Result.front()->Comments.insert(
          0, Comments + (Written->is(BarrierKind) ? "" : "// " + Written->Text + "\n"));
    return Result;
  }
  const FileRange Bytes = Source.Text.bytesOf(Source.Text.extentOf(Node));
  const bool IsHere = Bytes.File == NotesFile;
  const std::string Comments = IsHere ? takeNotes(Bytes.Begin, PendingUnrollHint) : "";
  ir::Body Result;
  const std::size_t Known = Names.StandIns.size();
  std::vector<ir::Variable *> OuterLiterals = std::exchange(Expressions.Literals, {});
  if (isa<Expr, DeclStmt>(Node))
    inlineCalls(&Node, Result);
  const auto *Value = dyn_cast<Expr>(&Node);
  const bool IsDone =
      Value &&
      llvm::any_of(llvm::drop_begin(Names.StandIns, Known), [&](const Variables::StandIn &Item) {
        return Item.Code == Value->IgnoreImplicit()->IgnoreParenCasts();
      });
  if (!IsDone)
    llvm::append_range(Result, dispatch(Node, Forced.count(&Node) != 0 ? &Forced.at(&Node) : Plan));
  Names.StandIns.resize(Known);
  // Those of an initialiser or a loop's header need a statement to belong to.
  if (std::vector<ir::Variable *> Locals = Expressions.takeLocals(); !Locals.empty())
    cast<ir::Leaf>(**Result.insert(Result.begin(), ir::makeLeaf(ir::code("")))).Locals =
        std::move(Locals);
  for (ir::Variable *Var : std::exchange(Expressions.Literals, std::move(OuterLiterals)))
    Result.insert(Result.begin(), ir::makeDeclare(Var, nullptr));
  PendingUnrollHint.clear();
  for (const ir::StmtRef &Part : Result)
    if (Part->Where.Line == 0)
      Part->Where = Source.Report.locate(Node.getBeginLoc());
  if (Result.empty() && IsHere)
    NotesTaken = std::max(NotesTaken, Bytes.End);
  if (Result.empty() || !IsHere)
    return Result;
  Result.front()->Comments.insert(0, Comments);
  if (isa<ir::Leaf, ir::Declare, ir::Jump>(*Result.back())) {
    const FileRange Comment = Source.commentAfter(Bytes);
    if (Comment.End > NotesTaken)
      Result.back()->TrailingComment = commentText(Source.Text.original(Comment));
    NotesTaken = std::max({NotesTaken, Bytes.End, Comment.End});
  }
  return Result;
}

/// Whether an expression in \p Node holds statements, which may loop, declare and jump.
static bool holdsStatements(const Stmt *Node) {
  // The statements of a lambda are read where it is called.
  if (!Node || isa<LambdaExpr>(Node))
    return false;
  return isa<StmtExpr>(Node) || llvm::any_of(Node->children(), holdsStatements);
}

static bool loopsOrJumps(const Stmt *Node) {
  return Node && !isa<LambdaExpr>(Node) &&
         (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, GotoStmt, BreakStmt, ContinueStmt>(
              Node) ||
          llvm::any_of(Node->children(), loopsOrJumps));
}

/// The statement that evaluates \p Value, which has been read from \p Code.
ir::StmtRef StmtReader::evaluation(const Expr &Code, const ir::ExprRef &Value) {
  auto Simple = std::make_shared<ir::Leaf>();
  Simple->Locals = Expressions.takeLocals();
  Simple->Breaks = findExit(&Code, Stmt::BreakStmtClass) != nullptr;
  Simple->Continues = findExit(&Code, Stmt::ContinueStmtClass) != nullptr;
  Simple->IsWhole = loopsOrJumps(&Code);
  Simple->Code = Simple->IsWhole ? ir::code("{};", {Value}) : Value;
  return Simple;
}

ir::Body StmtReader::dispatch(const Stmt &Node, const Schedule *Plan) {
  if (isa<NullStmt>(Node))
    return {};
  if (const auto *Value = dyn_cast<Expr>(&Node)) {
    const bool CallsGangs = Expressions.gangRoutines().allowCall(*Value);
    const ir::StmtRef Result = evaluation(*Value, Expressions.readStatement(Value));
    cast<ir::Leaf>(*Result).CallsGangs = CallsGangs;
    return {Result};
  }
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
    return declarations(*Declarations);
  if (isa<CompoundStmt>(Node) && !hasLabel(&Node))
    return {ir::makeScope(body(&Node))};
  if (const auto *Choice = dyn_cast<IfStmt>(&Node);
      Choice && Choice->getCond() && !Choice->getInit() && !Choice->getConditionVariable() &&
      !Choice->isConstexpr())
    return branch(*Choice);
  // The branch that an instance discards need not be valid in it.
  if (const auto *Choice = dyn_cast<IfStmt>(&Node);
      Choice && Choice->isConstexpr() && !Choice->getInit() && !Choice->getConditionVariable())
    return {ir::makeScope(body(*Choice->getNondiscardedCase(*Source.Ast)))};
  if (const auto *Try = dyn_cast<CXXTryStmt>(&Node); Try && !mustCatch(Source))
    return {ir::makeScope(body(Try->getTryBlock()))};
  if (const auto *Counted = dyn_cast<ForStmt>(&Node))
    return {loop(*Counted, Plan)};
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Node))
    if (const ir::StmtRef Counted = rangeLoop(*Range, Plan))
      return {Counted};
  if (const auto *Choice = dyn_cast<SwitchStmt>(&Node))
    if (std::optional<ir::Body> Branches = branches(*Choice))
      return std::move(*Branches);
  if (isa<BreakStmt, ContinueStmt>(Node)) {
    auto Exit = std::make_shared<ir::Jump>();
    Exit->IsBreak = isa<BreakStmt>(Node);
    return {Exit};
  }
  const Stmt *Inner = nullptr;
  if (const auto *While = dyn_cast<WhileStmt>(&Node))
    Inner = While->getBody();
  else if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Node))
    Inner = Range->getBody();
  else if (const auto *Do = dyn_cast<DoStmt>(&Node); Do && Do->getBeginLoc().isFileID())
    Inner = Do->getBody();
  if (!Inner)
    return {opaque(Node)};
  const ir::StmtRef Other = repeatHead(Node, *Inner);
  Other->Inner = body(Inner);
  return {Other};
}

static void keepSpelling(ir::Declare &Node, const VarDecl &Var, SourceRange Whole,
                         const SourceText &Text) {
  if (!Node.Init) {
    Node.Text = Text.of(Whole);
    return;
  }
  Draft Store;
  Store.Node = *Node.Init;
  Store.Ranges = {SourceRange(), initialiserOf(Var)};
  Node.Init = spell(std::move(Store), Whole, Text);
}

ir::Body StmtReader::declarations(const DeclStmt &Node) {
  if (!llvm::all_of(Node.decls(), llvm::IsaPred<VarDecl>))
    return {opaque(Node)};
  ir::Body Result;
  for (const Decl *Item : Node.decls()) {
    const auto &Var = *cast<VarDecl>(Item);
    const bool IsLambda =
        Var.hasInit() && isa<LambdaExpr>(Var.getInit()->IgnoreUnlessSpelledInSource());
    if (IsLambda &&
        !needsObject(Inlining.empty() ? &Construct.statement() : Inlining.back()->getBody(), Var,
                     /*TakesCalls=*/true))
      continue;
    const CXXRecordDecl *Class = Var.getType().getNonReferenceType()->getAsCXXRecordDecl();
    const bool IsClosure = Class && Class->isLambda();
    if (IsClosure)
      Objects.insert(Class);
    if (IsClosure && !Node.isSingleDecl())
      Source.Report.unsupported(Var.getLocation(), "declaring several closures together");
    auto New = std::make_shared<ir::Declare>();
    const unsigned Destructors = Expressions.actingDestructors();
    New->Init = Expressions.readDeclaration(Var, New->Var);
    if (Expressions.actingDestructors() > Destructors && !New->Var->Ty.isScalar())
      Acting.insert(New->Var);
    // Its type has no name, so that no pass may declare it anew.
    New->Var->Ty.IsTrivial &= !IsClosure;
    New->IsDirect = New->Init && isDirectlyConstructed(Var);
    if (isa<DecompositionDecl>(Var))
      New->Var->Name = Code.freshName("bound");
    else if (Node.isSingleDecl() && !New->Var->Ty.differsOnHost())
      keepSpelling(*New, Var, Node.getSourceRange(), Source.Text);
    if (const unsigned Bits = Var.getMaxAlignment(); Bits != 0 && !New->isSpelled())
      New->spell("alignas(" + std::to_string(Bits / 8) + ") " + New->usualStart(), ";");
    Result.push_back(New);
    if (!holdsStatements(Var.getInit()) || constantValue(Var))
      continue;
    if (New->Var->Ty.isScalar())
      Result.push_back(
          evaluation(*Var.getInit(), cast<ir::Leaf>(*ir::splitInitialiser(*New)).Code));
    else if (loopsOrJumps(Var.getInit()))
      Source.Report.unsupported(Var.getLocation(), "a loop or a jump in this initialiser");
  }
  return Result;
}

/// The condition's value. What it takes statements to compute goes into \p Before.
ir::ExprRef StmtReader::condition(const Expr &Test, ir::Body &Before) {
  const ir::ExprRef Value = Expressions.read(&Test);
  if (!holdsStatements(&Test))
    return Value;
  ir::Variable *Holds = Code.addTemporary("holds", ir::Type::boolean());
  Before.push_back(ir::makeDeclare(Holds, nullptr));
  Before.push_back(evaluation(Test, ir::assign(Holds, ir::code("static_cast<bool>({})", {Value}))));
  return ir::name(Holds);
}

ir::Body StmtReader::branch(const IfStmt &Node) {
  ir::Body Result;
  auto New = std::make_shared<ir::If>();
  New->Condition = condition(*Node.getCond(), Result);
  const Stmt *OfHost =
      hasBarriers(Source) || Source.Settings.IsForCores ? nullptr : hostBranchOf(Node);
  New->Inner = body(OfHost == Node.getThen() ? nullptr : Node.getThen());
  New->Else = body(OfHost == Node.getElse() ? nullptr : Node.getElse());
  if (const std::optional<FoldedUpdate> Fold = Expressions.updateIn(Node))
    ir::walk({New}, [&](ir::Stmt &Part) {
      for (ir::ExprRef *Code : ir::expressionsOf(Part))
        if (!isa<ir::Declare>(Part))
          *Code =
              ir::asUpdate(*Code, Names.use(*Fold->Var, Node.getBeginLoc()), Fold->Op, Fold->Rule);
    });
  Result.push_back(New);
  return Result;
}

ir::StmtRef StmtReader::opaque(const Stmt &Node) {
  auto New = std::make_shared<ir::Leaf>();
  New->Code = Expressions.readOpaque(Node, Source.Text.extentOf(Node), New->Locals);
  llvm::append_range(New->Locals, Expressions.takeLocals());
  New->IsWhole = true;
  New->OpensScope = isa<DeclStmt>(Node);
  New->Breaks = findExit(&Node, Stmt::BreakStmtClass) != nullptr;
  New->Continues = findExit(&Node, Stmt::ContinueStmtClass) != nullptr;

  std::set<const Stmt *> Labels;
  forEachNode(&Node, [&](const Stmt &Part) {
    if (isa<LabelStmt>(Part))
      Labels.insert(&Part);
  });
  forEachNode(&Node, [&](const Stmt &Part) {
    if (const auto *Jump = dyn_cast<GotoStmt>(&Part);
        Jump && Labels.count(Jump->getLabel()->getStmt()) == 0)
      Source.Report.unsupported(Jump->getBeginLoc(), "a 'goto' into a block of a compute region");
  });
  return New;
}

/// A loop that is not counted, without the statements \p Inner that it repeats.
ir::StmtRef StmtReader::repeatHead(const Stmt &Node, const Stmt &Inner) {
  auto New = std::make_shared<ir::Repeat>();
  Draft Control;
  Expressions.openRange(Node);
  for (const Stmt *Part : Node.children()) {
    const auto *Code = dyn_cast_if_present<Expr>(Part);
    if (Code && isa<ForStmt>(Node) && Part == cast<ForStmt>(Node).getInit())
      Control.add(Expressions.read(Code), Code);
    else if (Part && Part != &Inner)
      Control.add(Expressions.readOpaque(*Part, Part->getSourceRange(), New->Locals),
                  Part->getSourceRange());
  }
  llvm::append_range(New->Locals, Expressions.takeLocals());
  if (const auto *Do = dyn_cast<DoStmt>(&Node)) {
    New->Head = ir::code("do");
    New->Tail =
        ir::code(" {};", {spell(Control, {Do->getWhileLoc(), Do->getRParenLoc()}, Source.Text)});
  } else {
    const SourceLocation End = llvm::TypeSwitch<const Stmt *, SourceLocation>(&Node)
                                   .Case<WhileStmt, CXXForRangeStmt, ForStmt>(
                                       [](const auto *Typed) { return Typed->getRParenLoc(); });
    New->Head = spell(Control, {Node.getBeginLoc(), End}, Source.Text);
  }
  if (!PendingUnrollHint.empty())
    New->Comments = std::exchange(PendingUnrollHint, "") + "\n";
  return New;
}

} // namespace acc2cuda::frontend
