#include "Frontend/Readers/Updates.h"

#include "Frontend/Cxx/Members.h"
#include "IR/Trees.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::FoldRule;
using ir::ReductionOp;

static std::optional<ReductionOp> foldOf(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
  case BO_Sub:
    return ReductionOp::Sum;
  case BO_Mul:
    return ReductionOp::Product;
  case BO_And:
    return ReductionOp::BitAnd;
  case BO_Or:
    return ReductionOp::BitOr;
  case BO_Xor:
    return ReductionOp::BitXor;
  case BO_LAnd:
    return ReductionOp::LogicalAnd;
  case BO_LOr:
    return ReductionOp::LogicalOr;
  default:
    return std::nullopt;
  }
}

/// The only statement of a block, or the statement itself.
static const Stmt *unbraced(const Stmt *Node) {
  const auto *Block = dyn_cast_if_present<CompoundStmt>(Node);
  return Block && Block->size() == 1 ? unbraced(Block->body_front()) : Node;
}

/// The name of the library function that \p Code calls, or nothing.
static StringRef libraryCall(const Expr *Code) {
  const auto *Call = dyn_cast<CallExpr>(Code);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || isa<CXXMethodDecl>(Callee))
    return "";
  const FunctionDecl *Definition = Callee->getDefinition();
  const bool IsOfLibrary =
      Definition
          ? Callee->getASTContext().getSourceManager().isInSystemHeader(Definition->getLocation())
          : Callee->getBuiltinID() != 0;
  StringRef Name = IsOfLibrary ? Callee->getName() : "";
  Name.consume_front("__builtin_");
  return Name;
}

/// Whether \p Code is never below +0.0, and so never -0.0.
static bool hasNoSign(const Expr *Code, const ASTContext &Ast) {
  Code = withoutWrapping(Code)->IgnoreParenCasts();
  const StringRef Name = libraryCall(Code);
  if (isa<FloatingLiteral, IntegerLiteral>(Code) ||
      llvm::is_contained<StringRef>({"fabs", "fabsf", "abs", "hypot", "hypotf", "exp", "expf"},
                                    Name))
    return true;
  if (Name == "sqrt" || Name == "sqrtf")
    return hasNoSign(cast<CallExpr>(Code)->getArg(0), Ast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(Code)) {
    if (Binary->getOpcode() == BO_Mul && areSame(Binary->getLHS(), Binary->getRHS(), Ast))
      return true;
    return llvm::is_contained({BO_Add, BO_Mul, BO_Div}, Binary->getOpcode()) &&
           hasNoSign(Binary->getLHS(), Ast) && hasNoSign(Binary->getRHS(), Ast);
  }
  return false;
}

/// Whether \p Code is 0 or 1.
static bool isTruthValue(const Expr *Code, const ASTContext &Ast) {
  const std::int64_t Value = foldedValue(*Code, Ast).value_or(-1);
  return Value == 0 || Value == 1 || Code->isKnownToHaveBooleanValue();
}

/// Whether \p Holds is true of every value that the local \p Var is given.
static bool alwaysHas(const VarDecl *Var, llvm::function_ref<bool(const Expr *)> Holds) {
  const auto *Home = Var ? dyn_cast<FunctionDecl>(Var->getDeclContext()) : nullptr;
  if (!Home || !Var->hasLocalStorage() || isa<ParmVarDecl>(Var) ||
      Var->getType()->isReferenceType() || isAddressed(Home->getBody(), Var))
    return false;
  bool IsSure = !Var->hasInit() || Holds(Var->getInit());
  forEachNode(Home->getBody(), [&](const Stmt &Node) {
    const auto *Store = dyn_cast<BinaryOperator>(&Node);
    if (const Expr *Target = storedBy(Node); Target && variableIn(Target) == Var)
      IsSure &= Store && Store->getOpcode() == BO_Assign && Holds(Store->getRHS());
  });
  return IsSure;
}

static bool mayBeNegativeZero(const Expr *Code, const ASTContext &Ast) {
  const auto IsSafe = [&](const Expr *Value) {
    return withoutWrapping(Value)->getType()->isIntegerType() || hasNoSign(Value, Ast);
  };
  return !IsSafe(Code) && !alwaysHas(variableIn(Code), IsSafe);
}

namespace {

struct Fold {
  ReductionOp Op;
  FoldRule Rule;
};

/// The larger or the smaller of two values. Unless it skips NaNs, a comparison chooses the first if
/// it holds, and the second if not.
struct Extreme {
  ReductionOp Op;
  const Expr *First, *Second;
  bool SkipsNan = false, OrEqual = false;
};

class Matcher {
public:
  Matcher(const Expr *Target, const ASTContext &Ast, TreeFinder TreeOf)
      : Target(Target), Var(variableIn(Target)), Ast(Ast), TreeOf(TreeOf) {}

  /// How \p Code combines the variable and values that do not depend on it.
  std::optional<Fold> fold(const Expr *Code) const {
    Code = withoutWrapping(Code);
    if (const std::optional<Extreme> Choice = extreme(Code))
      return choose(*Choice, Code->getType());
    const auto *Binary = dyn_cast<BinaryOperator>(Code);
    const std::optional<ReductionOp> Op = Binary ? foldOf(Binary->getOpcode()) : std::nullopt;
    if (!Op || (Binary->getOpcode() == BO_Sub && hasTarget(Binary->getRHS())))
      return std::nullopt;
    // In a partial result the right side would run when the serial loop skips it.
    if (Binary->isLogicalOp() && Binary->getRHS()->HasSideEffects(Ast))
      return std::nullopt;
    const bool MayBeOther =
        Binary->isLogicalOp() && !Target->getType()->isBooleanType() && hasTarget(Code) &&
        !alwaysHas(Var, [&](const Expr *Value) { return isTruthValue(Value, Ast); });
    return combine({*Op, {MayBeOther ? FoldRule::Truth : FoldRule::Plain}}, Binary->getLHS(),
                   Binary->getRHS(), Code->getType());
  }

  std::optional<Fold> combine(Fold Step, const Expr *Left, const Expr *Right,
                              QualType Computed) const {
    if (hasTarget(Right))
      std::swap(Left, Right);
    const bool IsExact = keepsMeaning(Step.Op, Computed);
    if (hasTarget(Right) || (!IsExact && (!Var || !Target->getType()->isArithmeticType())))
      return std::nullopt;
    Step.Rule = IsExact ? Step.Rule : FoldRule{FoldRule::Irregular};
    if (isTarget(Left))
      return Step;
    const std::optional<Fold> Earlier = fold(Left);
    if (!Earlier || Earlier->Op != Step.Op)
      return std::nullopt;
    // Nothing could see a NaN that the first step leaves and the second replaces.
    Step.Rule = Step.Rule.Kind == FoldRule::OldIf ? FoldRule{FoldRule::Irregular}
                                                  : Step.Rule.with(Earlier->Rule);
    return Step;
  }

  std::optional<Fold> choose(const Extreme &Choice, QualType Computed) const {
    FoldRule Rule;
    if (const bool KeepsOld = hasTarget(Choice.First); Target->getType()->isRealFloatingType())
      Rule = Choice.SkipsNan
                 ? FoldRule{FoldRule::SkipsNan}
                 : FoldRule{KeepsOld ? FoldRule::OldIf : FoldRule::NewIf, Choice.OrEqual,
                            mayBeNegativeZero(KeepsOld ? Choice.Second : Choice.First, Ast)};
    // Narrow integers are compared as `int`, which changes neither.
    const QualType Own = withoutWrapping(Choice.First)->getType();
    if (Ast.hasSameType(Computed, Ast.IntTy) && Ast.isPromotableIntegerType(Own) &&
        Ast.hasSameUnqualifiedType(Own, withoutWrapping(Choice.Second)->getType()))
      Computed = Own;
    return combine({Choice.Op, Rule}, Choice.First, Choice.Second, Computed);
  }

  /// `Test ? Chosen : Other`, if that is the larger or the smaller of the two.
  std::optional<Extreme> choice(const Expr *Test, const Expr *Chosen, const Expr *Other) const {
    const auto *Comparison = dyn_cast<BinaryOperator>(withoutWrapping(Test));
    if (!Comparison || !Comparison->isRelationalOp())
      return std::nullopt;
    const Expr *Larger = Comparison->getLHS();
    const Expr *Smaller = Comparison->getRHS();
    if (Comparison->getOpcode() == BO_LT || Comparison->getOpcode() == BO_LE)
      std::swap(Larger, Smaller);
    const bool OrEqual = Comparison->getOpcode() == BO_LE || Comparison->getOpcode() == BO_GE;
    if (same(Chosen, Larger) && same(Other, Smaller))
      return Extreme{ReductionOp::Maximum, Chosen, Other, false, OrEqual};
    if (same(Chosen, Smaller) && same(Other, Larger))
      return Extreme{ReductionOp::Minimum, Chosen, Other, false, OrEqual};
    return std::nullopt;
  }

private:
  bool isTarget(const Expr *Code) const {
    return Var ? variableIn(Code) == Var : same(Code, Target);
  }

  bool hasTarget(const Expr *Code) const {
    const ir::ExprRef Stored = Var ? nullptr : treeOf(Target);
    const ir::ExprRef Value = Stored && Stored->Target ? TreeOf(withoutWrapping(Code)) : nullptr;
    // An inlined function may read the element too.
    bool Found = Value && llvm::any_of(Value->Accesses, [&](const ir::Access &Item) {
                   return ir::areSameElement(Item.What, *Stored->Target);
                 });
    forEachNode(Code, [&](const Stmt &Node) {
      Found |= isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator, CallExpr>(Node) &&
               isTarget(cast<Expr>(&Node));
    });
    return Found;
  }

  /// Storing each step in the variable must not change what the steps add up to.
  bool keepsMeaning(ReductionOp Op, QualType Computed) const {
    const QualType Own = Target->getType();
    if (Own->isRealFloatingType())
      return Computed->isRealFloatingType();
    if (Op == ReductionOp::Maximum || Op == ReductionOp::Minimum)
      return Ast.hasSameUnqualifiedType(Own, Computed) && Own->isBuiltinType();
    if (Own->isBooleanType())
      return Op >= ReductionOp::BitAnd && Op != ReductionOp::BitXor;
    return Own->isIntegerType() && !Own->isEnumeralType() && Computed->isIntegerType();
  }

  /// The place that \p Code loads, or else its own tree. Null if it may change or be changed.
  ir::ExprRef treeOf(const Expr *Code) const {
    const ir::ExprRef Tree = TreeOf(withoutWrapping(Code));
    if (!Tree || Tree->HasEffects || llvm::any_of(Tree->Accesses, [](const ir::Access &Item) {
          return Item.Writes || !Item.What.Var || Item.What.Var->Ty.innermost().IsVolatile;
        }))
      return nullptr;
    return Tree->meaning().Kind == ir::Expr::Load ? Tree->meaning().Operands.front() : Tree;
  }

  bool same(const Expr *First, const Expr *Second) const {
    if (areSame(First, Second, Ast))
      return true;
    const ir::ExprRef One = treeOf(First);
    const ir::ExprRef Other = treeOf(Second);
    return One && Other && ir::areSame(One, Other);
  }

  std::optional<Extreme> extreme(const Expr *Code) const {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Code))
      return choice(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
    const auto *Call = dyn_cast<CallExpr>(Code);
    if (!Call || Call->getNumArgs() != 2 || !Call->getDirectCallee())
      return std::nullopt;
    const StringRef Name = libraryCall(Call);
    const ReductionOp Op = Name.contains("max") ? ReductionOp::Maximum : ReductionOp::Minimum;
    if (llvm::is_contained<StringRef>({"fmax", "fmaxf", "fmin", "fminf"}, Name))
      return Extreme{Op, Call->getArg(0), Call->getArg(1), true};
    // These give their first argument unless the comparison holds.
    if (Name == "max" || Name == "min")
      return Extreme{Op, Call->getArg(1), Call->getArg(0)};
    return extremeOfUser(*Call);
  }

  std::optional<Extreme> extremeOfUser(const CallExpr &Call) const {
    const FunctionDecl *Definition = Call.getDirectCallee()->getDefinition();
    const auto *Return = Definition && Definition->getNumParams() == 2
                             ? dyn_cast_if_present<ReturnStmt>(unbraced(Definition->getBody()))
                             : nullptr;
    const auto *Choice = Return && Return->getRetValue()
                             ? dyn_cast<ConditionalOperator>(withoutWrapping(Return->getRetValue()))
                             : nullptr;
    std::optional<Extreme> Found = Choice ? extreme(Choice) : std::nullopt;
    if (!Found || variableIn(Found->First) == variableIn(Found->Second))
      return std::nullopt;
    for (const Expr **Operand : {&Found->First, &Found->Second}) {
      const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(variableIn(*Operand));
      if (!Parameter || Parameter->getDeclContext() != Definition ||
          !Ast.hasSameUnqualifiedType(Parameter->getType().getNonReferenceType(),
                                      Definition->getReturnType().getNonReferenceType()))
        return std::nullopt;
      *Operand = Call.getArg(Parameter->getFunctionScopeIndex());
    }
    return Found;
  }

  const Expr *Target;
  /// Null if the target is an element.
  const VarDecl *Var;
  const ASTContext &Ast;
  TreeFinder TreeOf;
};

} // namespace

static std::optional<Fold> matchAssignment(const BinaryOperator &Store, const IfStmt *Guard,
                                           const Matcher &Match) {
  if (Guard) {
    const std::optional<Extreme> Choice =
        Store.getOpcode() == BO_Assign
            ? Match.choice(Guard->getCond(), Store.getRHS(), Store.getLHS())
            : std::nullopt;
    if (!Choice)
      return std::nullopt;
    const QualType Compared =
        cast<BinaryOperator>(withoutWrapping(Guard->getCond()))->getLHS()->getType();
    return Match.choose(*Choice, Compared);
  }
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Store);
  if (!Compound)
    return Match.fold(Store.getRHS());
  const std::optional<ReductionOp> Op =
      foldOf(BinaryOperator::getOpForCompoundAssignment(Store.getOpcode()));
  return Op ? Match.combine({*Op, {}}, Store.getLHS(), Store.getRHS(),
                            Compound->getComputationResultType())
            : std::nullopt;
}

std::optional<FoldedUpdate> matchUpdate(const Stmt &Node, const ASTContext &Ast,
                                        TreeFinder TreeOf) {
  const auto *Guard = dyn_cast<IfStmt>(&Node);
  if (Guard && (Guard->getElse() || Guard->getInit() || !Guard->getCond()))
    return std::nullopt;
  const auto *Code = dyn_cast<Expr>(Guard ? unbraced(Guard->getThen()) : &Node);
  if (!Code)
    return std::nullopt;
  if (const auto *Step = dyn_cast<UnaryOperator>(withoutWrapping(Code)); Step && !Guard) {
    const VarDecl *Var = variableIn(Step->getSubExpr());
    if (Step->isIncrementDecrementOp() && Step->getType()->isArithmeticType() &&
        !Step->getType()->isBooleanType())
      return FoldedUpdate{Var, ReductionOp::Sum, {}};
  }
  const auto *Store = dyn_cast<BinaryOperator>(withoutWrapping(Code));
  const bool Stores = Store && Store->isAssignmentOp();
  const VarDecl *Var = Stores ? variableIn(Store->getLHS()) : nullptr;
  const std::optional<Fold> Found =
      Var || (Stores && !Guard)
          ? matchAssignment(*Store, Guard, Matcher(Store->getLHS(), Ast, TreeOf))
          : std::nullopt;
  return Found ? std::optional(FoldedUpdate{Var, Found->Op, Found->Rule}) : std::nullopt;
}

} // namespace acc2cuda::frontend
