#include "Frontend/Updates.h"

#include "Frontend/Members.h"
#include "Frontend/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ReductionOp;

static std::optional<ReductionOp> operatorOf(BinaryOperatorKind Kind) {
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

namespace {

/// The larger or the smaller of two values.
struct Extreme {
  ReductionOp Op;
  const Expr *First, *Second;
};

class Matcher {
public:
  Matcher(const Expr *Target, const ASTContext &Ast)
      : Target(Target), Var(variableIn(Target)), Ast(Ast) {}

  /// The operator with which \p Code combines the variable and values that do not depend on it.
  std::optional<ReductionOp> fold(const Expr *Code) const {
    Code = withoutWrapping(Code);
    if (const std::optional<Extreme> Choice = extreme(Code))
      return combine(Choice->Op, Choice->First, Choice->Second, Code->getType());
    const auto *Binary = dyn_cast<BinaryOperator>(Code);
    const std::optional<ReductionOp> Op = Binary ? operatorOf(Binary->getOpcode()) : std::nullopt;
    if (!Op || (Binary->getOpcode() == BO_Sub && hasTarget(Binary->getRHS())))
      return std::nullopt;
    // In a partial result the right side would run when the serial loop skips it.
    if (Binary->isLogicalOp() && Binary->getRHS()->HasSideEffects(Ast))
      return std::nullopt;
    return combine(*Op, Binary->getLHS(), Binary->getRHS(), Code->getType());
  }

  std::optional<ReductionOp> combine(ReductionOp Op, const Expr *Left, const Expr *Right,
                                     QualType Computed) const {
    if (hasTarget(Right))
      std::swap(Left, Right);
    const bool Folds = !hasTarget(Right) && (isTarget(Left) || fold(Left) == Op);
    return Folds && keepsMeaning(Op, Computed) ? std::optional(Op) : std::nullopt;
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
    if (same(Chosen, Larger) && same(Other, Smaller))
      return Extreme{ReductionOp::Maximum, Chosen, Other};
    if (same(Chosen, Smaller) && same(Other, Larger))
      return Extreme{ReductionOp::Minimum, Chosen, Other};
    return std::nullopt;
  }

private:
  bool isTarget(const Expr *Code) const {
    return Var ? variableIn(Code) == Var : same(Code, Target);
  }

  bool hasTarget(const Expr *Code) const {
    bool Found = false;
    forEachNode(Code, [&](const Stmt &Node) {
      Found |= isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CXXOperatorCallExpr>(Node) &&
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
      return Ast.hasSameUnqualifiedType(Own, Computed);
    if (Own->isBooleanType())
      return Op >= ReductionOp::BitAnd && Op != ReductionOp::BitXor;
    return Own->isIntegerType() && !Own->isEnumeralType() && Computed->isIntegerType();
  }

  bool same(const Expr *First, const Expr *Second) const { return areSame(First, Second, Ast); }

  std::optional<Extreme> extreme(const Expr *Code) const {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Code))
      return choice(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
    const auto *Call = dyn_cast<CallExpr>(Code);
    const FunctionDecl *Callee =
        Call && Call->getNumArgs() == 2 ? Call->getDirectCallee() : nullptr;
    const std::optional<ReductionOp> Op = Callee ? extremeFunction(*Callee) : std::nullopt;
    return Op ? std::optional(Extreme{*Op, Call->getArg(0), Call->getArg(1)}) : std::nullopt;
  }

  std::optional<ReductionOp> extremeFunction(const FunctionDecl &Callee) const {
    const FunctionDecl *Definition = Callee.getDefinition();
    if (!Definition || Ast.getSourceManager().isInSystemHeader(Definition->getLocation())) {
      const std::string Name = Callee.getNameAsString();
      if (Name == "fmax" || Name == "fmaxf" || Name == "max")
        return ReductionOp::Maximum;
      return Name == "fmin" || Name == "fminf" || Name == "min"
                 ? std::optional(ReductionOp::Minimum)
                 : std::nullopt;
    }
    const auto *Return = dyn_cast_if_present<ReturnStmt>(unbraced(Definition->getBody()));
    const auto *Choice = Return && Return->getRetValue()
                             ? dyn_cast<ConditionalOperator>(withoutWrapping(Return->getRetValue()))
                             : nullptr;
    const std::optional<Extreme> Found = Choice ? extreme(Choice) : std::nullopt;
    const auto IsParameter = [&](const Expr *Code) {
      return isa_and_present<ParmVarDecl>(variableIn(Code)) &&
             Ast.hasSameUnqualifiedType(withoutWrapping(Code)->getType(),
                                        Definition->getReturnType().getNonReferenceType());
    };
    return Found && IsParameter(Found->First) && IsParameter(Found->Second)
               ? std::optional(Found->Op)
               : std::nullopt;
  }

  const Expr *Target;
  /// Null if the target is an element.
  const VarDecl *Var;
  const ASTContext &Ast;
};

} // namespace

static std::optional<ReductionOp> matchAssignment(const BinaryOperator &Store, const IfStmt *Guard,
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
    return Match.combine(Choice->Op, Choice->First, Choice->Second, Compared);
  }
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Store);
  if (!Compound)
    return Match.fold(Store.getRHS());
  const std::optional<ReductionOp> Op =
      operatorOf(BinaryOperator::getOpForCompoundAssignment(Store.getOpcode()));
  return Op ? Match.combine(*Op, Store.getLHS(), Store.getRHS(),
                            Compound->getComputationResultType())
            : std::nullopt;
}

std::optional<FoldedUpdate> matchUpdate(const Stmt &Node, const ASTContext &Ast) {
  const auto *Guard = dyn_cast<IfStmt>(&Node);
  if (Guard && (Guard->getElse() || Guard->getInit()))
    return std::nullopt;
  const auto *Code = dyn_cast<Expr>(Guard ? unbraced(Guard->getThen()) : &Node);
  if (!Code)
    return std::nullopt;
  if (const auto *Step = dyn_cast<UnaryOperator>(withoutWrapping(Code)); Step && !Guard) {
    const VarDecl *Var = variableIn(Step->getSubExpr());
    if (Step->isIncrementDecrementOp() && Step->getType()->isArithmeticType() &&
        !Step->getType()->isBooleanType())
      return FoldedUpdate{Var, ReductionOp::Sum};
  }
  const auto *Store = dyn_cast<BinaryOperator>(withoutWrapping(Code));
  const bool Stores = Store && Store->isAssignmentOp();
  const VarDecl *Var = Stores ? variableIn(Store->getLHS()) : nullptr;
  const std::optional<ReductionOp> Op =
      Var || (Stores && !Guard) ? matchAssignment(*Store, Guard, Matcher(Store->getLHS(), Ast))
                                : std::nullopt;
  return Op ? std::optional(FoldedUpdate{Var, *Op}) : std::nullopt;
}

} // namespace acc2cuda::frontend
