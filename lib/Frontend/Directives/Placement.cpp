#include "Frontend/Directives/Placement.h"

#include "Source/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

static const Stmt *findReturn(const Stmt *Root) {
  if (!Root || isa<ReturnStmt, IndirectGotoStmt>(Root))
    return Root;
  if (!isa<LambdaExpr>(Root))
    for (const Stmt *Child : Root->children())
      if (const Stmt *Found = findReturn(Child))
        return Found;
  return nullptr;
}

static const std::vector<const Stmt *> &jumpsIn(const FunctionDecl &Function, const Unit &Source) {
  const auto [Entry, IsNew] = Source.JumpsIn.try_emplace(Function.getBody());
  forEachNode(IsNew ? Function.getBody() : nullptr, [&Found = Entry->second](const Stmt &Node) {
    if (isa<GotoStmt, SwitchStmt>(Node))
      Found.push_back(&Node);
  });
  return Entry->second;
}

static void checkJumps(const Directive &Source, ArrayRef<const Stmt *> Jumps, Reporter &Report) {
  const Stmt *Region = &Source.statement();
  const std::string Name = ("a '" + Source.Info->Name + "' region").str();
  for (const auto &[Word, Exit] :
       {std::pair("return", findReturn(Region)),
        std::pair("break", findExit(Region, Stmt::BreakStmtClass)),
        std::pair("continue", findExit(Region, Stmt::ContinueStmtClass))})
    if (Exit)
      Report.error(Exit->getBeginLoc(), Twine("'") + Word + "' cannot leave " + Name);

  llvm::SmallPtrSet<const Stmt *, 32> Inside;
  forEachNode(Region, [&](const Stmt &Node) { Inside.insert(&Node); });
  for (const Stmt *Node : Jumps) {
    const auto *Jump = dyn_cast<GotoStmt>(Node);
    if (Jump && Inside.contains(Jump) != Inside.contains(Jump->getLabel()->getStmt()))
      Report.error(Jump->getBeginLoc(),
                   Twine("'goto' cannot ") + (Inside.contains(Jump) ? "leave " : "enter ") + Name);
    const auto *Choice = dyn_cast<SwitchStmt>(Node);
    for (const SwitchCase *Label = Choice ? Choice->getSwitchCaseList() : nullptr; Label;
         Label = Label->getNextSwitchCase())
      if (Inside.contains(Label) && !Inside.contains(Choice))
        Report.error(Label->getBeginLoc(), "'switch' cannot enter " + Name);
  }
}

/// NVIDIA's compilers take `firstprivate` on a loop. For a scalar that the loop only reads, a copy
/// would make no difference.
static void checkFirstPrivates(const Directive &Loop, Reporter &Report) {
  for (const DataItem *Item : Loop.items(ClauseKind::FirstPrivate)) {
    const VarDecl *Var = Item->variable();
    if (Var && Var->getType()->isScalarType() && Item->Dimensions.empty() &&
        !assignsTo(Loop.statement(), *Var) && !isAddressed(&Loop.statement(), Var))
      Report.nonStandard(Item->where(), "'firstprivate' on a loop");
    else
      Report.error(Item->where(),
                   "'firstprivate' on a loop can name only scalars that the loop does not change");
  }
}

static void resolveOperands(Directive &Source) {
  const Expr *Rest = Source.Carrier->getCond()->IgnoreImpCasts();
  for (Operand &Item : llvm::reverse(Source.Operands)) {
    Rest = cast<BinaryOperator>(Rest)->getLHS()->IgnoreImplicit();
    const auto *Sequence = dyn_cast<BinaryOperator>(Rest);
    const Expr *Value =
        cast<CastExpr>(Sequence ? Sequence->getRHS()->IgnoreImplicit() : Rest)->getSubExpr();
    if (!Item.IsVariable) {
      Item.Resolved = cast<ParenExpr>(Value->IgnoreImplicit())->getSubExpr();
      continue;
    }
    const Expr *Pair = cast<UnaryExprOrTypeTraitExpr>(Value)->getArgumentExpr()->IgnoreParens();
    Item.Resolved = cast<BinaryOperator>(Pair)->getLHS()->IgnoreParenImpCasts();
  }
}

static const Decl *outermostRound(const Directive &Written, const Unit &Source) {
  const DeclContext *Scope = Written.Function;
  while (!Scope->getRedeclContext()->isFileContext())
    Scope = Scope->getLexicalParent();
  const Decl *Found = nullptr;
  for (const Decl *Item : Scope->decls())
    if (Source.Text.isUserCode(Item->getLocation()) && Item->getEndLoc().isValid() &&
        !Item->isImplicit() && Source.isBefore(Item->getBeginLoc(), Written.Where) &&
        Source.isBefore(Written.Where, Item->getEndLoc()) &&
        (!Found || Source.isBefore(Item->getBeginLoc(), Found->getBeginLoc())))
      Found = Item;
  const auto *Linkage = dyn_cast<LinkageSpecDecl>(Scope);
  if (Linkage && !Linkage->hasBraces())
    return Linkage;
  return Found ? Found : Written.Function;
}

namespace {

class Placer final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Placer(Unit &Source) : Source(Source) {
    for (Directive &Item : Source.Directives)
      Unplaced[Item.Where] = &Item;
  }

  bool TraverseDecl(const Decl *Node) override {
    if (!Source.isOfUser(Node))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(Node);
    if (Function && Function->doesThisDeclarationHaveABody())
      enter(*Function);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitLambdaExpr(const LambdaExpr *Node) override {
    enter(*Node->getCallOperator());
    if (const FunctionTemplateDecl *Generic = Node->getDependentCallOperator();
        Generic && ShouldVisitTemplateInstantiations)
      for (const FunctionDecl *Instance : Generic->specializations())
        TraverseDecl(Instance);
    return true;
  }

private:
  void enter(const FunctionDecl &Next) {
    Function = &Next;
    visit(Next.getBody(), nullptr);
  }

  void visit(const Stmt *Node, const Stmt *Parent) {
    if (!Node || isa<LambdaExpr>(Node))
      return;
    const auto Found = isa<IfStmt>(Node) ? Unplaced.find(Node->getBeginLoc()) : Unplaced.end();
    if (Found != Unplaced.end() && Source.directiveAt(Node))
      return;
    if (Found != Unplaced.end()) {
      Directive *Item = Found->second;
      if (Item->Carrier) {
        Item = &Source.Directives.emplace_back();
        Item->becomeInstanceOf(*Found->second);
      }
      place(*Item, *cast<IfStmt>(Node), Parent);
      return;
    }
    const llvm::SaveAndRestore Restored(Blocks);
    if (const auto *Block = dyn_cast<CompoundStmt>(Node))
      Blocks.push_back(Block);
    const llvm::SaveAndRestore Outside(Loops);
    if (isa<ForStmt, WhileStmt, DoStmt>(Node))
      Loops.push_back(Node);
    for (const Stmt *Child : Node->children())
      visit(Child, Node);
  }

  void place(Directive &Item, const IfStmt &Carrier, const Stmt *Parent) {
    Item.Carrier = &Carrier;
    Item.Function = Function;
    Item.Parent = Enclosing;
    Item.Blocks = Blocks;
    Item.Loops = Loops;
    Source.Carried[&Carrier] = &Item;
    if (!Item.isTemplated())
      resolveOperands(Item);
    if (!Item.isTemplated() && !Item.is(Parallel | Serial))
      checkFirstPrivates(Item, Source.Report);
    if (!Item.Pattern) {
      Item.Outermost = Item.is(Compute) ? outermostRound(Item, Source) : nullptr;
      check(Item, Parent);
    }
    const llvm::SaveAndRestore Inside(Enclosing, static_cast<const Directive *>(&Item));
    visit(&Item.statement(), &Carrier);
  }

  void check(const Directive &Item, const Stmt *Parent) {
    Reporter &Report = Source.Report;
    const std::string Name = ("'" + Item.Info->Name + "'").str();
    const bool RunsOnDevice = Item.is(LoopKind | Atomic | Cache | BarrierKind) && !Item.is(Compute);

    if (!Item.TakesStatement && !isa<CompoundStmt, SwitchCase, LabelStmt>(Parent))
      Report.error(Item.Where, Name + " is not a statement, so it needs braces here");
    else if (Item.is(BarrierKind) && !Item.enclosing(Compute))
      Report.error(Item.Where, "'barrier' must be inside a compute construct");
    else if (!RunsOnDevice && !Item.is(Compute) && Item.enclosing(Compute))
      Report.error(Item.Where, Name + " cannot be inside a compute region");
    else if (Item.is(Construct) && isa<DeclStmt>(Item.statement()))
      Report.error(Item.Where, Name + " must be followed by a statement");
    else if (Item.is(Compute | Data | HostData) && !Report.hasErrors())
      checkJumps(Item, jumpsIn(*Item.Function, Source), Report);
  }

  Unit &Source;
  std::map<SourceLocation, Directive *> Unplaced;
  const FunctionDecl *Function = nullptr;
  const Directive *Enclosing = nullptr;
  std::vector<const CompoundStmt *> Blocks;
  std::vector<const Stmt *> Loops;
};

} // namespace

void placeDirectives(Unit &Source) {
  Placer Search(Source);
  for (const bool Instances : {false, true}) {
    Search.ShouldVisitTemplateInstantiations = Instances;
    Search.TraverseDecl(Source.Ast->getTranslationUnitDecl());
  }
  for (const Directive &Item : Source.Directives)
    if (!Item.Carrier && !Item.is(Routine))
      Source.Report.error(Item.Where,
                          "a '" + Item.Info->Name + "' directive must be inside a function");
}

} // namespace acc2cuda::frontend
