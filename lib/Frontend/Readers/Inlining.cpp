#include "Frontend/Readers/Inlining.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Operators.h"
#include "Frontend/Readers/Types.h"
#include "IR/Operators.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

/// Each use of a parameter repeats its argument, so calls within calls could grow without end.
static constexpr std::size_t LongestText = 1000, DeepestCall = 4;

/// Whether evaluating \p Whole is sure to evaluate \p Part, or with \p UnderTest whether some use
/// of it depends on a condition.
static bool evaluates(const ExprRef &Whole, const ExprRef &Part, bool UnderTest) {
  const bool Chooses =
      llvm::is_contained({ir::Expr::Select, ir::Expr::And, ir::Expr::Or}, Whole->Kind);
  for (const auto &[Position, Operand] : llvm::enumerate(Whole->Operands)) {
    const bool IsGuarded = Chooses && Position > 0;
    if ((UnderTest || !IsGuarded) && evaluates(Operand, Part, UnderTest))
      return true;
    if (UnderTest && IsGuarded && evaluates(Operand, Part, /*UnderTest=*/false))
      return true;
  }
  return Whole == Part && !UnderTest;
}

namespace {

/// Each function returns null for what it does not take, and for any null operand.
class Inliner {
public:
  Inliner(const Unit &Source, const Routines &Declared, MemberMaker MakeMember)
      : Source(Source), Ast(*Source.Ast), Declared(Declared), MakeMember(MakeMember) {}

  ExprRef call(const CallExpr &Call, const ExprRef &OfObject, ArrayRef<ExprRef> Arguments) {
    const FunctionDecl *Function = definitionOf(Call);
    if (!Function || Frames.size() == DeepestCall || Arguments.size() != Function->getNumParams() ||
        llvm::is_contained(Arguments, nullptr))
      return nullptr;
    Frames.emplace_back().Object = OfObject;
    for (const auto &[Parameter, Argument] : llvm::zip(Function->parameters(), Arguments))
      bind(*Parameter, Argument);
    const ExprRef Result = body(*cast<CompoundStmt>(Function->getBody()));
    Frames.pop_back();
    return Result;
  }

  /// The arguments and the initial values of variables, in all the functions.
  std::vector<ExprRef> Bound;

private:
  const FunctionDecl *definitionOf(const CallExpr &Call) const {
    const FunctionDecl *Named = Call.getDirectCallee();
    const FunctionDecl *Found = Named ? userDefinition(*Named, Source) : nullptr;
    const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Found);
    if (!Found || !isa_and_present<CompoundStmt>(Found->getBody()) || Found->isVariadic() ||
        &Declared.onDevice(*Named) != Named ||
        (Method && (Method->isVirtual() || Method->getParent()->isLambda())))
      return nullptr;
    return llvm::any_of(Call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>) ? nullptr : Found;
  }

  void bind(const VarDecl &Var, const ExprRef &Value) {
    Frames.back().Values[&Var] = Bound.emplace_back(Value);
  }

  /// Declarations, and then a `return`.
  ExprRef body(const CompoundStmt &Block) {
    for (const Stmt *Node : Block.body()) {
      if (const auto *Return = dyn_cast<ReturnStmt>(Node))
        return Return->getRetValue() ? operand(Return->getRetValue()) : nullptr;
      if (!isa<DeclStmt>(Node))
        return nullptr;
      for (const Decl *Item : cast<DeclStmt>(Node)->decls()) {
        const auto *Var = dyn_cast<VarDecl>(Item);
        const bool IsPlain = Var && Var->hasLocalStorage() && Var->hasInit() && !Var->hasAttrs();
        const ExprRef Value = IsPlain ? operand(Var->getInit()) : nullptr;
        if (!Value)
          return nullptr;
        bind(*Var, Value);
      }
    }
    return nullptr;
  }

  ExprRef build(ir::Operation Node) const {
    if (llvm::is_contained(Node.Operands, nullptr))
      return nullptr;
    const ExprRef Result = ir::make(std::move(Node));
    return Result->Text.size() <= LongestText ? Result : nullptr;
  }

  ExprRef build(ir::Expr::Operator Kind, const Expr &Code, std::vector<ExprRef> Operands) const {
    return Kind == ir::Expr::Opaque
               ? nullptr
               : build(ir::definition(Kind, valueTypeOf(Code.getType(), Ast), std::move(Operands)));
  }

  /// \p Node, with the spelling of a conversion of \p Value to its type.
  ExprRef spelledAsCast(ir::Operation Node, const ExprRef &Value) const {
    Node.Pattern = ir::usualPattern(ir::definition(ir::Expr::Convert, Node.Ty, {Value}));
    Node.Operands = {Value};
    Node.Binds = ir::Expr::Factor;
    return build(std::move(Node));
  }

  ExprRef operand(const Expr *Code) { return Code->isGLValue() ? place(Code) : value(Code); }

  ExprRef place(const Expr *Code) {
    Code = Code->IgnoreParens();
    const auto *Unary = dyn_cast<UnaryOperator>(Code);
    const auto *Conversion = dyn_cast<ImplicitCastExpr>(Code);
    if (Code->getType().isVolatileQualified())
      return nullptr;
    if (const auto *Use = dyn_cast<DeclRefExpr>(Code))
      return Frames.back().Values.lookup(Use->getDecl());
    if (isa<FullExpr, MaterializeTemporaryExpr>(Code) ||
        (Conversion && Conversion->getCastKind() == CK_NoOp))
      return operand(cast<Expr>(*Code->child_begin()));
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Code))
      return build(ir::Expr::Element, *Code, {value(Element->getBase()), value(Element->getIdx())});
    if (Unary && Unary->getOpcode() == UO_Deref)
      return build(ir::Expr::Element, *Code, {value(Unary->getSubExpr())});
    if (const auto *Member = dyn_cast<MemberExpr>(Code)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      const ExprRef Object = object(Member->getBase());
      return Field && Object ? MakeMember(Object, *Field) : nullptr;
    }
    return isa<CallExpr>(Code) ? innerCall(*cast<CallExpr>(Code)) : nullptr;
  }

  /// A struct as a place, or a pointer to one.
  ExprRef object(const Expr *Code) {
    const auto *Conversion = dyn_cast<ImplicitCastExpr>(Code->IgnoreParens());
    if (Conversion && Conversion->getCastKind() == CK_NoOp)
      return object(Conversion->getSubExpr());
    const ExprRef Found =
        isa<CXXThisExpr>(Code->IgnoreParens()) ? Frames.back().Object : operand(Code);
    return Found && Found->Target ? Found : nullptr;
  }

  /// A variable of the function stands for its value, and so has no place of its own.
  ExprRef loaded(const Expr *Code) {
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Code->IgnoreParens()))
      return build(ir::Expr::Select, *Code,
                   {value(Choice->getCond()), loaded(Choice->getTrueExpr()),
                    loaded(Choice->getFalseExpr())});
    const ExprRef Found = place(Code);
    return Found && Found->IsPlace ? build(ir::Expr::Load, *Code, {Found}) : Found;
  }

  ExprRef conversion(const CastExpr &Code) {
    const Expr *From = Code.getSubExpr();
    if (Code.getCastKind() == CK_LValueToRValue)
      return loaded(From);
    if (Code.getCastKind() == CK_ArrayToPointerDecay) {
      const ExprRef Array = place(From);
      return Array && Array->IsPlace ? build(ir::Expr::Decay, Code, {Array}) : nullptr;
    }
    const ExprRef Value = value(From);
    if (!Value || (Code.getCastKind() == CK_NoOp && isa<ImplicitCastExpr>(Code)))
      return Value;
    if (Code.getType()->isPointerType())
      return nullptr;
    const ir::Expr::Operator Kind = operatorOf(Code, Ast);
    return Kind == ir::Expr::Same
               ? spelledAsCast(ir::definition(Kind, valueTypeOf(Code.getType(), Ast)), Value)
               : build(Kind, Code, {Value});
  }

  ExprRef binary(const BinaryOperator &Code) {
    ir::Operation Node = operationOf(Code, Ast);
    if (Node.Kind == ir::Expr::Opaque || Node.Kind == ir::Expr::Sequence)
      return nullptr;
    Node.Operands = {value(Code.getLHS()), value(Code.getRHS())};
    if (Node.Kind == ir::Expr::Add && Code.getRHS()->getType()->isPointerType())
      std::swap(Node.Operands.front(), Node.Operands.back());
    return build(std::move(Node));
  }

  ExprRef constant(std::int64_t Value, const Expr &Code) const {
    ir::Operation Node = ir::definition(ir::Expr::Constant, valueTypeOf(Code.getType(), Ast));
    Node.Value = Value;
    const bool IsInt = Ast.hasSameUnqualifiedType(Code.getType(), Ast.IntTy) && Value > INT_MIN;
    return IsInt ? ir::constant(Value) : spelledAsCast(std::move(Node), ir::constant(Value));
  }

  ExprRef value(const Expr *Code) {
    Code = Code->IgnoreParens();
    const ir::ValueType Ty = valueTypeOf(Code->getType(), Ast);
    if (Ty.Kind == ir::ValueType::Object || Code->isGLValue())
      return nullptr;
    if (const std::optional<std::int64_t> Value = foldedValue(*Code, Ast))
      return constant(*Value, *Code);
    if (const auto *Number = dyn_cast<FloatingLiteral>(Code)) {
      ir::Operation Node = ir::definition(ir::Expr::Literal, Ty);
      Node.Name = literal(APValue(Number->getValue()));
      return Ty.Bits == 64 ? build(Node) : build(ir::Expr::Convert, *Code, {build(Node)});
    }
    if (isa<FullExpr>(Code))
      return value(cast<FullExpr>(Code)->getSubExpr());
    if (const auto *Conversion = dyn_cast<CastExpr>(Code))
      return conversion(*Conversion);
    if (const auto *Binary = dyn_cast<BinaryOperator>(Code))
      return binary(*Binary);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Code))
      return build(
          ir::Expr::Select, *Code,
          {value(Choice->getCond()), value(Choice->getTrueExpr()), value(Choice->getFalseExpr())});
    const auto *Unary = dyn_cast<UnaryOperator>(Code);
    if (Unary && Unary->getOpcode() == UO_AddrOf) {
      const ExprRef Target = place(Unary->getSubExpr());
      const bool IsElement = Target && Target->Kind == ir::Expr::Element;
      return IsElement ? build(ir::Expr::AddressOf, *Code, {Target}) : nullptr;
    }
    if (Unary)
      return build(operatorOf(*Unary), *Code, {value(Unary->getSubExpr())});
    return isa<CallExpr>(Code) ? innerCall(*cast<CallExpr>(Code)) : nullptr;
  }

  ExprRef innerCall(const CallExpr &Call) {
    ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
    const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Call.getDirectCallee());
    ExprRef Object;
    if (Method && Method->isImplicitObjectMemberFunction()) {
      const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
      Object = object(Member ? Member->getImplicitObjectArgument() : Written.consume_front());
    }
    std::vector<ExprRef> Arguments;
    for (const Expr *Argument : Written)
      Arguments.push_back(operand(Argument));
    return Method && !Object ? nullptr : call(Call, Object, Arguments);
  }

  struct Frame {
    ExprRef Object;
    llvm::DenseMap<const ValueDecl *, ExprRef> Values;
  };

  const Unit &Source;
  const ASTContext &Ast;
  const Routines &Declared;
  MemberMaker MakeMember;
  std::vector<Frame> Frames;
};

} // namespace

InlinedCall inlineCall(const CallExpr &Call, const ExprRef &Object, ArrayRef<ExprRef> Arguments,
                       const Unit &Source, const Routines &Declared, MemberMaker MakeMember) {
  Inliner Reader(Source, Declared, MakeMember);
  InlinedCall Found{Reader.call(Call, Object, Arguments), {}};
  const QualType Ty = Call.getType();
  if (!Found.Result || Found.Result->IsPlace != Call.isGLValue() || Ty->isEnumeralType())
    return {};
  if (Object)
    Reader.Bound.push_back(Object);
  for (const ExprRef &Value : Reader.Bound) {
    // The call loads such a value whatever the condition, which the tree would not show.
    if (!ir::isPureScalar(Value) && evaluates(Found.Result, Value, /*UnderTest=*/true))
      return {};
    const ExprRef Named = Value->IsPlace || Value->Accesses.empty() ? ir::touch(Value, {}) : Value;
    if (!evaluates(Found.Result, Value, /*UnderTest=*/false) && !Named->Accesses.empty())
      Found.Skipped.push_back(Named);
  }
  // The IR does not tell `long` from `long long`, as an overload round the call may.
  if (const ir::ValueType Own = valueTypeOf(Ty, *Source.Ast);
      !Call.isGLValue() && Own.isInteger() && Own.Bits != 32)
    Found.Result = ir::withCast(Found.Result, readType(Ty.getCanonicalType(), *Source.Ast));
  return Found;
}

} // namespace acc2cuda::frontend
