#include "Frontend/Readers/LoopForms.h"

#include "IR/Walk.h"
#include "Source/Syntax.h"

#include <cmath>

namespace acc2cuda::frontend {

using namespace clang;

static const BinaryOperator *asBinary(const Stmt *Node) {
  const auto *Code = dyn_cast_if_present<Expr>(Node);
  return Code ? dyn_cast<BinaryOperator>(Code->IgnoreImplicit()->IgnoreParens()) : nullptr;
}

static bool matchStart(const Stmt *Init, LoopForm &Form) {
  if (const auto *Declaration = dyn_cast_if_present<DeclStmt>(Init);
      Declaration && Declaration->isSingleDecl()) {
    Form.Index = dyn_cast<VarDecl>(Declaration->getSingleDecl());
    Form.DeclaresIndex = true;
    Form.First = Form.Index ? Form.Index->getInit() : nullptr;
    if (const auto *Braces = dyn_cast_if_present<InitListExpr>(Form.First))
      Form.First = Braces->getNumInits() == 1 ? Braces->getInit(0) : nullptr;
  } else if (const BinaryOperator *Store = asBinary(Init);
             Store && Store->getOpcode() == BO_Assign) {
    Form.Index = variableIn(Store->getLHS());
    Form.First = Store->getRHS();
  }
  if (!Form.Index || !Form.First)
    return false;
  const QualType Ty = Form.Index->getType();
  return Ty->isPointerType() || (Ty->isIntegerType() && !Ty->isBooleanType());
}

static bool matchTest(const Expr *Test, LoopForm &Form) {
  const BinaryOperator *Comparison = asBinary(Test);
  if (!Comparison || (!Comparison->isRelationalOp() && Comparison->getOpcode() != BO_NE))
    return false;
  const bool IsOnLeft = variableIn(Comparison->getLHS()) == Form.Index;
  Form.Limit = IsOnLeft ? Comparison->getRHS() : Comparison->getLHS();
  Form.Comparison = IsOnLeft ? Comparison->getOpcode()
                             : BinaryOperator::reverseComparisonOp(Comparison->getOpcode());
  return (IsOnLeft || variableIn(Comparison->getRHS()) == Form.Index) &&
         !mentions(Form.Limit, Form.Index);
}

static bool matchStep(const Expr *Advance, LoopForm &Form) {
  if (const auto *Unary =
          dyn_cast_if_present<UnaryOperator>(Advance ? Advance->IgnoreParens() : nullptr)) {
    Form.Subtracts = Unary->isDecrementOp();
    return Unary->isIncrementDecrementOp() && variableIn(Unary->getSubExpr()) == Form.Index;
  }
  const BinaryOperator *Store = asBinary(Advance);
  if (!Store || variableIn(Store->getLHS()) != Form.Index)
    return false;
  const BinaryOperator *Sum = Store->getOpcode() == BO_Assign ? asBinary(Store->getRHS()) : Store;
  if (!Sum || !llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, Sum->getOpcode()))
    return false;
  Form.Subtracts = Sum->getOpcode() == BO_Sub || Sum->getOpcode() == BO_SubAssign;
  const bool IsOnLeft = variableIn(Sum->getLHS()) == Form.Index;
  Form.Step = (IsOnLeft ? Sum->getRHS() : Sum->getLHS())->IgnoreImpCasts();
  return (IsOnLeft || (!Form.Subtracts && variableIn(Sum->getRHS()) == Form.Index)) &&
         Form.Step->getType()->isIntegralOrEnumerationType() && !mentions(Form.Step, Form.Index);
}

/// What the index gains in an iteration, if that is constant.
static std::optional<std::int64_t> constantGain(const LoopForm &Form, const ASTContext &Ast) {
  Expr::EvalResult Folded;
  if (Form.Step && !Form.Step->EvaluateAsInt(Folded, Ast))
    return std::nullopt;
  return (Form.Step ? Folded.Val.getInt().getExtValue() : 1) * (Form.Subtracts ? -1 : 1);
}

static bool countsDown(const LoopForm &Form, const ASTContext &Ast) {
  return Form.Comparison == BO_NE ? constantGain(Form, Ast) < 0
                                  : Form.Comparison == BO_GT || Form.Comparison == BO_GE;
}

LoopForm matchLoop(const ForStmt &Node, const ASTContext &Ast) {
  LoopForm Form;
  const auto Reject = [&](const Stmt *Part, const char *Problem) {
    Form.Problem = Problem;
    Form.ProblemAt = (Part ? Part : &Node)->getBeginLoc();
    return Form;
  };
  if (!matchStart(Node.getInit(), Form))
    return Reject(Node.getInit(), "start by setting one integer or pointer index");
  if (!matchTest(Node.getCond(), Form) || Node.getConditionVariable())
    return Reject(Node.getCond(), "compare its index with a limit");
  if (!matchStep(Node.getInc(), Form))
    return Reject(Node.getInc(), "add a fixed step to its index");
  const std::optional<std::int64_t> Gain = constantGain(Form, Ast);
  if (Form.Comparison == BO_NE &&
      (std::abs(Gain.value_or(0)) != 1 || Form.Limit->getType()->isFloatingType()))
    return Reject(Node.getInc(), "step by one if it compares with '!='");
  if (Gain && (*Gain == 0 || (*Gain < 0) != countsDown(Form, Ast)))
    return Reject(Node.getInc(), "step towards its limit");
  return Form;
}

/// Whether an index of at most 32 bits may pass an end of its type in a loop that ends.
static bool mayWrap(const ir::LoopHeader &Header, const ir::Type &LimitType, bool Breaks) {
  const ir::Type &Ty = Header.Index->Ty;
  if (Ty.Size > 4 || (Ty.Size == 4 && Ty.IsSigned))
    return false;
  const auto FarEnd = [&](const ir::Type &Of) {
    const double Size = std::ldexp(1, static_cast<int>(8 * Of.Size) - (Of.IsSigned ? 1 : 0));
    return Header.CountsDown ? (Of.IsSigned ? Size : 0) : Size - 1;
  };
  // These three grow in the direction of the loop.
  const double Sign = Header.CountsDown ? -1 : 1;
  const auto Along = [&](const ir::ExprRef &Bound, const ir::Type &Of) {
    const bool IsHuge = Header.UnsignedBits == 64 && Bound->constant() < 0;
    return Bound->constant() && !IsHuge ? Sign * static_cast<double>(Bound->Value) : FarEnd(Of);
  };
  const double First = Along(Header.First, Ty);
  const double Limit = Along(Header.Limit, LimitType);
  const double NearEnd = FarEnd(Ty) + 1 - std::ldexp(1, static_cast<int>(8 * Ty.Size));
  const bool IsKnown = Header.Limit->constant() && Header.First->constant();
  if (Header.MustMeetLimit) {
    const bool IsAhead = First == NearEnd || (Header.Limit->constant() && Limit == FarEnd(Ty)) ||
                         (IsKnown && First <= Limit);
    return !IsAhead || (Breaks && Limit > FarEnd(Ty));
  }
  const std::optional<std::int64_t> Step = Header.Step->constant();
  // An unsigned test takes the far side of a signed index as huge, and may fail there.
  if (Ty.IsSigned && Header.UnsignedBits != 0 && (Header.CountsDown || Limit >= FarEnd(Ty)))
    return true;
  // With a step that divides its range, a loop that has wrapped round goes on for ever.
  return !Step ||
         ((Breaks || !llvm::isPowerOf2_64(*Step)) &&
          Limit - (Header.IncludesLimit ? 0 : 1) + static_cast<double>(*Step) > FarEnd(Ty));
}

/// Gives the bounds the types in which they count as the loop's test does.
static void compareAsTest(ir::LoopHeader &Header, QualType Written, QualType Compared, bool Breaks,
                          const ASTContext &Ast) {
  const ir::Type &Ty = Header.Index->Ty;
  if (Written->isRealFloatingType()) {
    Header.Limit = ir::code(std::string("acc2cuda::wholeLimit(") +
                                (Header.CountsDown == Header.IncludesLimit ? "ceil" : "floor") +
                                "((double){p}), " + (Header.CountsDown ? "true)" : "false)"),
                            {Header.Limit});
    if (!Ty.IsSigned && Ty.Size == 8)
      Header.First = ir::withCast(Header.First, ir::Type::longLong());
    Header.MayWrap = mayWrap(Header, ir::Type::longLong(), Breaks);
    return;
  }
  ir::Type LimitType = readType(Written, Ast);
  Header.UnsignedBits = Compared->isUnsignedIntegerType() ? Ast.getIntWidth(Compared) : 0;
  // Counting up to a negative number in 64 bits would never end.
  const bool IsHarmless = Header.UnsignedBits == 64 && !Header.CountsDown && !Header.MustMeetLimit;
  if (Header.UnsignedBits != 0 && LimitType.IsSigned && !IsHarmless &&
      Header.Limit->constant().value_or(-1) < 0) {
    LimitType = readType(Compared, Ast);
    Header.Limit = ir::converted(Header.Limit, LimitType);
  }
  Header.HasIntLimit = LimitType.IsSigned && LimitType.Size <= 4;
  Header.MayWrap = mayWrap(Header, LimitType, Breaks);
  // An index that has to meet its limit may cross zero on the way.
  const ir::ExprRef &Low = Header.CountsDown ? Header.Limit : Header.First;
  if (!Header.MustMeetLimit || Header.MayWrap || Header.UnsignedBits == 0 || Low->constant() == 0)
    return;
  const ir::Type Signed = Ty.Size == 8 || !Ty.IsSigned ? ir::Type::longLong() : Ty;
  Header.First = Ty.IsSigned ? Header.First : ir::withCast(Header.First, Signed);
  Header.Limit = ir::converted(Header.Limit, Signed);
  Header.UnsignedBits = 0;
}

ir::LoopHeader readHeader(const ForStmt &Node, const LoopForm &Form, Unit &Source, Variables &Names,
                          ExprReader &Reader) {
  const ASTContext &Ast = *Source.Ast;
  ir::LoopHeader Header;
  Header.Where = Source.Report.locate(Node.getBeginLoc());
  // The host counts the trips of a loop before it knows whether that is reached.
  Header.First = ir::speculated(Reader.read(Form.First));
  Header.Index =
      Form.DeclaresIndex ? Names.declare(*Form.Index) : Names.use(*Form.Index, Node.getBeginLoc());
  Header.DeclaresIndex = Form.DeclaresIndex;
  Header.CountsDown = countsDown(Form, Ast);
  Header.IncludesLimit = Form.Comparison == BO_LE || Form.Comparison == BO_GE;
  Header.MustMeetLimit = Form.Comparison == BO_NE;

  const QualType Written = Form.First->IgnoreImpCasts()->getType();
  const bool IsSmall =
      Header.First->constant() >= 0 && Header.First->constant() < 128 && Written->isIntegerType();
  if (!Form.Index->getType()->isPointerType() && !IsSmall &&
      !Ast.hasSameUnqualifiedType(Written, Form.Index->getType()))
    Header.First = ir::withCast(Header.First, Header.Index->Ty);

  const Expr *Limit =
      Form.Limit->getType()->isPointerType() ? Form.Limit : Form.Limit->IgnoreImpCasts();
  Header.Limit = ir::speculated(Reader.read(Limit));
  Header.Step = Form.Step ? ir::speculated(Reader.read(Form.Step)) : ir::constant(1);
  if (Form.Subtracts != Header.CountsDown)
    Header.Step = ir::subtract(ir::constant(0), Header.Step);
  if (!Form.Index->getType()->isPointerType())
    compareAsTest(Header, Limit->getType(), Form.Limit->getType(),
                  findExit(Node.getBody(), Stmt::BreakStmtClass) != nullptr, Ast);
  Header.Test = Reader.read(Node.getCond());
  Header.Advance = Reader.read(Node.getInc());
  return Header;
}

const char *bodyProblem(const ir::Loop &Node) {
  const ir::LoopHeader &Header = Node.Header;
  const ir::VariableSet Changed = ir::writtenVariables(Node.Inner);
  if (Changed.contains(Header.Index) || Header.Index->Escapes)
    return "leave its index alone in its body";
  if (Header.First->HasLastingEffects ||
      llvm::any_of(Header.First->Accesses, std::mem_fn(&ir::Access::Writes)))
    return "change nothing but its index when it starts";
  for (const ir::ExprRef &Part : {Header.Limit, Header.Step})
    for (const ir::Access &Item : Part->Accesses)
      if (Item.Writes || Part->HasLastingEffects ||
          (Item.What.isWholeVariable() && Changed.contains(Item.What.Var)))
        return "keep its limit and its step the same";
  return nullptr;
}

} // namespace acc2cuda::frontend
