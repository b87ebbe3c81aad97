#include "Frontend/Host/HostLoops.h"

#include "Frontend/Host/HostEffects.h"
#include "Frontend/Readers/Operators.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool isSwap(const Stmt &Node) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->isInStdNamespace() && Callee->getIdentifier() &&
         Callee->getName() == "swap" && Call->getNumArgs() == 2;
}

/// The variables that \p Root declares or stores to. Null stands for any other place.
static std::set<const VarDecl *> setBy(const Stmt &Root) {
  std::set<const VarDecl *> Found;
  forEachNode(&Root, [&](const Stmt &Node) {
    if (const Expr *Target = storedBy(Node))
      Found.insert(variableIn(Target));
    if (isSwap(Node))
      for (const Expr *Argument : cast<CallExpr>(Node).arguments())
        Found.insert(variableIn(Argument));
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Item : Declarations->decls())
        Found.insert(dyn_cast<VarDecl>(Item));
  });
  return Found;
}

/// Whether the host always goes on after it, and cannot tell from it what the device has done.
static bool ignoresDevice(const Stmt &Root, const Unit &Source) {
  bool Ignores = true;
  forEachNode(&Root, [&](const Stmt &Node) {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    Ignores &= !usesData(Node, Source) && !Source.directiveAt(&Node) &&
               !isa<BreakStmt, ContinueStmt, ReturnStmt>(Node) &&
               !(Call && userDefinition(*Call->getDirectCallee(), Source) && !isSwap(Node));
  });
  return Ignores && setBy(Root).count(nullptr) == 0;
}

namespace {

/// Builds trees with their usual spelling, which means the same wherever it stands.
class ScalarReader {
public:
  ScalarReader(const Unit &Source, ir::Region &Code)
      : Source(Source), Ast(*Source.Ast), Code(Code) {}

  ir::Variable *variable(const VarDecl *Var, bool IsDeclared = false) {
    const QualType Ty = Var ? Var->getType() : QualType();
    if (!Var || (!Ty->isIntegerType() && !Ty->isPointerType()) || Ty->isEnumeralType() ||
        Ty.isVolatileQualified() || Var->hasAttrs() ||
        (IsDeclared && (!Var->hasLocalStorage() || constantValue(*Var))) ||
        (!Var->isLocalVarDeclOrParm() &&
         !Var->getDeclContext()->getRedeclContext()->isTranslationUnit()))
      return nullptr;
    ir::Variable *&Known = Variables[Var];
    if (!Known) {
      Known = Code.addVariable({});
      Known->Name = Source.Text.nameOf(*Var);
      Known->Ty = readType(Ty.getCanonicalType(), Ast);
      Known->IsOuter = !IsDeclared;
    }
    return Known;
  }

  ir::ExprRef value(const Expr *Written) {
    const Expr &Node = *Written->IgnoreParens();
    if (const std::optional<std::int64_t> Number = foldedValue(Node, Ast))
      return ir::constant(*Number);
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Node)) {
      ir::Variable *Var = Use->hasQualifier() ? nullptr : variable(variableIn(Use));
      return Var ? ir::name(Var) : nullptr;
    }
    const auto *Call = dyn_cast<CallExpr>(&Node);
    if (Call && !isStandardExtreme(*Call))
      return nullptr;
    std::vector<ir::ExprRef> Parts;
    for (const Stmt *Child : llvm::drop_begin(Node.children(), Call ? 1 : 0))
      if (!Parts.emplace_back(isa<Expr>(Child) ? value(cast<Expr>(Child)) : nullptr))
        return nullptr;
    const auto *Cast = dyn_cast<CastExpr>(&Node);
    if (isa<FullExpr, MaterializeTemporaryExpr>(Node) ||
        (Cast && llvm::is_contained({CK_LValueToRValue, CK_NoOp}, Cast->getCastKind())))
      return Parts.front();
    return Node.getType()->isIntegerType() ? computed(Node, std::move(Parts)) : nullptr;
  }

  bool statement(const Stmt *Node, ir::Body &Into) {
    if (!Node || isa<NullStmt>(Node))
      return true;
    if (isa<CompoundStmt>(Node))
      return llvm::all_of(Node->children(),
                          [&](const Stmt *Part) { return statement(Part, Into); });
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
      return llvm::all_of(Declarations->decls(),
                          [&](const Decl *Item) { return declare(cast<VarDecl>(*Item), Into); });
    if (const auto *Choice = dyn_cast<IfStmt>(Node)) {
      const auto New = std::make_shared<ir::If>();
      Into.push_back(New);
      return !Choice->getInit() && !Choice->getConditionVariable() &&
             (New->Condition = value(Choice->getCond())) &&
             statement(Choice->getThen(), New->Inner) && statement(Choice->getElse(), New->Else);
    }
    if (isSwap(*Node))
      return swap(cast<CallExpr>(*Node), Into);
    const auto *Store =
        dyn_cast<BinaryOperator>(isa<FullExpr>(Node) ? cast<FullExpr>(Node)->getSubExpr() : Node);
    ir::Variable *Var =
        Store && Store->getOpcode() == BO_Assign ? variable(variableIn(Store->getLHS())) : nullptr;
    const ir::ExprRef Value = Var ? value(Store->getRHS()) : nullptr;
    if (Value)
      Into.push_back(ir::makeLeaf(ir::assign(Var, Value)));
    return Value != nullptr;
  }

  llvm::MapVector<const VarDecl *, ir::Variable *> Variables;

private:
  ir::ExprRef computed(const Expr &Node, std::vector<ir::ExprRef> Parts) const {
    ir::Operation Step = ir::definition(ir::Expr::Opaque, valueTypeOf(Node.getType(), Ast));
    if (const auto *Cast = dyn_cast<CastExpr>(&Node);
        Cast && Cast->getCastKind() == CK_IntegralCast)
      return (operatorOf(*Cast, Ast) == ir::Expr::Convert ? ir::converted : ir::withCast)(
          Parts.front(), readType(Node.getType().getCanonicalType().getUnqualifiedType(), Ast));
    if (const auto *Cast = dyn_cast<CastExpr>(&Node);
        Cast && Cast->getCastKind() == CK_IntegralToBoolean)
      return Parts.front();
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Node); Binary && !Binary->isAssignmentOp())
      Step = operationOf(*Binary, Ast);
    else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
      Step.Kind = operatorOf(*Unary);
    else if (const auto *Call = dyn_cast<CallExpr>(&Node))
      Step.Kind =
          Call->getDirectCallee()->getName() == "min" ? ir::Expr::Minimum : ir::Expr::Maximum;
    else if (isa<ConditionalOperator>(Node))
      Step.Kind = ir::Expr::Select;
    Step.Operands = std::move(Parts);
    return Step.Kind == ir::Expr::Opaque || ir::problemWith(Step) ? nullptr
                                                                  : ir::make(std::move(Step));
  }

  bool declare(const VarDecl &Declared, ir::Body &Into) {
    const ir::ExprRef Value = Declared.hasInit() ? value(Declared.getInit()) : nullptr;
    ir::Variable *Var =
        Declared.hasInit() && !Value ? nullptr : variable(&Declared, /*IsDeclared=*/true);
    if (Var)
      Into.push_back(ir::makeDeclare(Var, Value));
    return Var != nullptr;
  }

  bool swap(const CallExpr &Call, ir::Body &Into) {
    ir::Variable *First = variable(variableIn(Call.getArg(0)));
    ir::Variable *Second = variable(variableIn(Call.getArg(1)));
    if (!First || !Second)
      return false;
    ir::Variable *Saved = Code.addTemporary(First->Name + "_saved", First->Ty);
    llvm::append_range(Into, ir::Body{ir::makeDeclare(Saved, ir::name(First)),
                                      ir::makeLeaf(ir::assign(First, ir::name(Second))),
                                      ir::makeLeaf(ir::assign(Second, ir::name(Saved)))});
    return true;
  }

  const Unit &Source;
  const ASTContext &Ast;
  ir::Region &Code;
};

} // namespace

/// Null unless its trips are plain arithmetic, which wraps nowhere.
static std::shared_ptr<ir::Loop> readCounting(const ForStmt &Node, ScalarReader &Scalars,
                                              const ASTContext &Ast) {
  const LoopForm Form = matchLoop(Node, Ast);
  if (Form.Problem || Form.Comparison == BO_NE)
    return nullptr;
  const QualType Ty = Form.Index->getType();
  const std::int64_t Step = Form.Step ? foldedValue(*Form.Step, Ast).value_or(0) : 1;
  const bool CountsDown = Form.Comparison == BO_GT || Form.Comparison == BO_GE;
  ir::Variable *Index = Scalars.variable(Form.Index, /*IsDeclared=*/true);
  const ir::ExprRef First = Scalars.value(Form.First), Limit = Scalars.value(Form.Limit);
  if (!Index || !First || !Limit || Step < 1 || Form.Subtracts != CountsDown ||
      !Ty->isIntegerType() || !Ast.hasSameUnqualifiedType(Ty, Form.Limit->getType()) ||
      (Ty->isUnsignedIntegerType() && (Form.Comparison != BO_LT || Step != 1)) ||
      setBy(*Node.getBody()).count(Form.Index) != 0)
    return nullptr;
  const std::shared_ptr<ir::Loop> New = ir::makeLoop(Index, First, Limit, Step);
  ir::LoopHeader &Header = New->Header;
  Header.CountsDown = CountsDown;
  Header.IncludesLimit = Form.Comparison == BO_LE || Form.Comparison == BO_GE;
  Header.Test =
      ir::operation(operatorOf(Form.Comparison), valueTypeOf(Ty, Ast), {ir::name(Index), Limit});
  Header.Advance = ir::code(CountsDown ? "{} -= {}" : "{} += {}", {ir::name(Index), Header.Step});
  New->Mode = ir::Loop::Order::Sequential;
  return New;
}

/// Those that it names and does not declare.
static void addFreeVariables(const Stmt *Root, std::set<const VarDecl *> &Found) {
  std::set<const Decl *> Declared;
  forEachNode(Root, [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      Declared.insert(Declarations->decl_begin(), Declarations->decl_end());
    if (const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
        Var && Declared.count(Var) == 0)
      Found.insert(Var);
  });
}

/// The statements that give the regions or the loop's header a value. \p Needed gets their
/// variables.
static std::set<const Stmt *> neededAmong(ArrayRef<const Stmt *> Statements, const ForStmt &Node,
                                          const Unit &Source, std::set<const VarDecl *> &Needed) {
  std::set<const Stmt *> Found;
  for (const Stmt *Part : {Node.getInit(), static_cast<const Stmt *>(Node.getCond())})
    addFreeVariables(Part, Needed);
  for (bool HasGrown = true; std::exchange(HasGrown, false);)
    for (const Stmt *Part : Statements)
      if ((Source.directiveAt(Part) ||
           llvm::any_of(setBy(*Part),
                        [&](const VarDecl *Var) { return Needed.count(Var) != 0; })) &&
          Found.insert(Part).second) {
        addFreeVariables(Part, Needed);
        HasGrown = true;
      }
  return Found;
}

/// Whether it always runs on the device, in the same queue as \p First.
static bool runsInTurn(const Directive &Written, const Directive &First, const Unit &Source) {
  const auto QueueOf = [&](const Directive &Own) -> std::optional<std::int64_t> {
    const Clause *Given = Own.find(ClauseKind::Async);
    if (!Given || !Given->argument())
      return Given ? -1 : -2;
    return foldedValue(*Given->argument()->Resolved, *Source.Ast);
  };
  return Written.is(Compute) && !Written.Pattern && QueueOf(Written) &&
         QueueOf(Written) == QueueOf(First) && hasPlainOperands(Source, Written) &&
         !Written.find(ClauseKind::If) && !Written.find(ClauseKind::Self) &&
         !Written.find(ClauseKind::Wait);
}

void readHostLoop(const ForStmt &Node, const Unit &Source, Program &Result,
                  llvm::function_ref<bool(const Directive &, const Directive &)> CanMove) {
  std::vector<const Stmt *> Statements{Node.getBody()};
  if (const auto *Block = dyn_cast<CompoundStmt>(Node.getBody()))
    Statements.assign(Block->body_begin(), Block->body_end());
  const Directive *First = nullptr;
  for (const Stmt *Part : Statements) {
    const Directive *Written = Source.directiveAt(Part);
    First = First ? First : Written;
    if (Written ? !runsInTurn(*Written, *First, Source) || !CanMove(*Written, *First) ||
                      Result.Regions.count(Written) == 0
                : !ignoresDevice(*Part, Source))
      return;
  }
  if (!First)
    return;
  ir::Region &Code = Result.Regions.at(First);
  ScalarReader Scalars(Source, Code);
  const std::shared_ptr<ir::Loop> Steps = readCounting(Node, Scalars, *Source.Ast);
  if (!Steps)
    return;
  std::set<const VarDecl *> Needed;
  const std::set<const Stmt *> Kept = neededAmong(Statements, Node, Source, Needed);
  std::vector<ir::Region *> Regions;
  for (const Stmt *Part : Statements) {
    if (const Directive *Written = Source.directiveAt(Part)) {
      Regions.push_back(&Result.Regions.at(Written));
      Steps->Inner.push_back(std::make_shared<ir::Launch>());
    } else if (Kept.count(Part) != 0 && !Scalars.statement(Part, Steps->Inner)) {
      return;
    }
  }
  // Names must lead to the same variables everywhere in the loop.
  Needed.merge(setBy(*Node.getInit()));
  for (const Stmt *Part : Statements)
    if (!Source.directiveAt(Part))
      Needed.merge(setBy(*Part));
  std::set<std::string> Names;
  if (!llvm::all_of(Needed, [&](const VarDecl *Var) {
        return Var && Names.insert(Source.Text.nameOf(*Var)).second;
      }))
    return;
  Steps->Where = Steps->Header.Where = Source.Report.locate(Node.getBeginLoc());
  Code.HostLoop = {Steps};
  Code.LoopRegions = Regions;
  llvm::append_range(Result.LoopVariables[First], llvm::make_first_range(Scalars.Variables));
}

} // namespace acc2cuda::frontend
