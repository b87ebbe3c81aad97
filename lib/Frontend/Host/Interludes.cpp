#include "Frontend/Host/Interludes.h"

#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

namespace acc2cuda::frontend {

using namespace clang;

bool isPlainNumber(QualType Ty) {
  const auto *Builtin = Ty->getAs<BuiltinType>();
  using B = BuiltinType;
  return Builtin && !Ty.isVolatileQualified() &&
         llvm::is_contained(
             {B::Int, B::UInt, B::Long, B::ULong, B::LongLong, B::ULongLong, B::Float, B::Double},
             Builtin->getKind());
}

namespace {

class InterludeReader {
public:
  InterludeReader(const Directive &Before, const Unit &Source, ir::Region &Code)
      : Before(Before), Source(Source), Code(Code) {}

  bool read(const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      return llvm::all_of(Declarations->decls(), [&](const Decl *Item) {
        const auto *Var = dyn_cast<VarDecl>(Item);
        return Var && Var->hasInit() && !mentions(Var->getInit(), Var) &&
               store(Var, value(*Var->getInit()));
      });
    const auto *Assignment = dyn_cast<BinaryOperator>(&Node);
    if (!Assignment || !Assignment->isAssignmentOp() ||
        !isa<DeclRefExpr>(Assignment->getLHS()->IgnoreParens()))
      return isa<NullStmt>(Node);
    const VarDecl *Var = variableIn(Assignment->getLHS());
    const auto *Compound = dyn_cast<CompoundAssignOperator>(Assignment);
    if (!Compound)
      return store(Var, value(*Assignment->getRHS()));
    return ASTContext::hasSameUnqualifiedType(Compound->getComputationResultType(),
                                              Compound->getType()) &&
           store(Var, arithmetic(BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode()),
                                 *Compound));
  }

  /// Compilers differ in which products they fuse with a sum.
  bool isExact() const { return !AddsReals || !MultipliesReals; }

  ir::Body Steps;
  llvm::MapVector<const VarDecl *, ir::Variable *> Variables;

private:
  ir::Variable *variable(const VarDecl *Var) {
    if (!Var || !isPlainNumber(Var->getType()) || Var->hasAttrs() || Var->isCXXClassMember() ||
        (Var->isFileVarDecl() && !Var->getDeclContext()->getRedeclContext()->isTranslationUnit()))
      return nullptr;
    ir::Variable *&Known = Variables[Var];
    if (!Known) {
      Known = Code.addVariable({});
      Known->Name = Source.Text.nameOf(*Var);
      Known->Ty = readType(Var->getType().getCanonicalType().getUnqualifiedType(), *Source.Ast);
      Known->IsOuter = true;
    }
    return Known;
  }

  bool store(const VarDecl *Var, const ir::ExprRef &Value) {
    ir::Variable *Target = Value ? variable(Var) : nullptr;
    if (!Target || !Var->hasLocalStorage() || Var->getDeclContext() != Before.Function ||
        isAddressed(Before.Function->getBody(), Var))
      return false;
    Steps.push_back(ir::makeLeaf(ir::assign(Target, Value)));
    return true;
  }

  static ir::ExprRef as(QualType Ty, const ir::ExprRef &Value) {
    const std::string Name = Ty.getCanonicalType().getUnqualifiedType().getAsString();
    return Value ? ir::code("(" + Name + "){p}", {Value}, ir::Expr::Factor) : nullptr;
  }

  ir::ExprRef arithmetic(BinaryOperatorKind Operator, const BinaryOperator &Node) {
    const bool IsReal = Node.getType()->isFloatingType();
    const bool Adds = Operator == BO_Add || Operator == BO_Sub;
    // The division of integers can trap.
    if (!Adds && Operator != BO_Mul && (Operator != BO_Div || !IsReal))
      return nullptr;
    AddsReals |= IsReal && Adds;
    MultipliesReals |= IsReal && Operator == BO_Mul;
    const ir::ExprRef Left = value(*Node.getLHS());
    const ir::ExprRef Right = value(*Node.getRHS());
    return Left && Right ? ir::code("{p} " + BinaryOperator::getOpcodeStr(Operator).str() + " {p}",
                                    {Left, Right}, ir::Expr::Loose)
                         : nullptr;
  }

  ir::ExprRef exactFunction(const CallExpr &Call) {
    const bool IsRoot =
        llvm::is_contained<unsigned>({Builtin::BIsqrt, Builtin::BIsqrtf}, Call.getBuiltinCallee());
    const bool IsMagnitude =
        llvm::is_contained<unsigned>({Builtin::BIfabs, Builtin::BIfabsf}, Call.getBuiltinCallee());
    const ir::ExprRef Argument =
        (IsRoot || IsMagnitude) && !Call.getDirectCallee()->hasBody() && Call.getNumArgs() == 1
            ? value(*Call.getArg(0))
            : nullptr;
    return Argument ? ir::call(IsRoot ? "::sqrt" : "::fabs", {Argument}) : nullptr;
  }

  ir::ExprRef value(const Expr &Written) {
    const Expr &Node = *Written.IgnoreParens();
    const QualType Ty = Node.getType();
    if (!isPlainNumber(Ty))
      return nullptr;
    if (Expr::EvalResult Folded; Node.EvaluateAsRValue(Folded, *Source.Ast)) {
      const bool IsNumber =
          Folded.Val.isInt() || (Folded.Val.isFloat() && Folded.Val.getFloat().isFinite());
      if (!IsNumber || Folded.HasSideEffects)
        return nullptr;
      const ir::ExprRef Number = ir::code(literal(Folded.Val), {}, ir::Expr::Factor);
      return Ty->isSpecificBuiltinType(BuiltinType::Double) ? Number : as(Ty, Number);
    }
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Node)) {
      // Without its qualifier, the name could be another variable's.
      ir::Variable *Var = Use->hasQualifier() ? nullptr : variable(variableIn(Use));
      return Var ? ir::name(Var) : nullptr;
    }
    if (const auto *Cast = dyn_cast<CastExpr>(&Node)) {
      const ir::ExprRef Operand = value(*Cast->getSubExpr());
      if (ASTContext::hasSameUnqualifiedType(Ty, Cast->getSubExpr()->getType()))
        return Operand;
      return llvm::is_contained({CK_IntegralCast, CK_IntegralToFloating, CK_FloatingCast},
                                Cast->getCastKind())
                 ? as(Ty, Operand)
                 : nullptr;
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
      return arithmetic(Binary->getOpcode(), *Binary);
    if (const auto *Call = dyn_cast<CallExpr>(&Node))
      return exactFunction(*Call);
    const auto *Unary = dyn_cast<UnaryOperator>(&Node);
    const ir::ExprRef Operand =
        Unary && Unary->getOpcode() == UO_Minus ? value(*Unary->getSubExpr()) : nullptr;
    return Operand ? ir::code("-{p}", {Operand}, ir::Expr::Factor) : nullptr;
  }

  const Directive &Before;
  const Unit &Source;
  ir::Region &Code;
  bool AddsReals = false, MultipliesReals = false;
};

} // namespace

bool readInterlude(ArrayRef<const Stmt *> Statements, const Directive &Before, const Unit &Source,
                   Program &Result) {
  constexpr std::size_t MostStatements = 16;
  const auto Found = Result.Regions.find(&Before);
  if (Found == Result.Regions.end() || Statements.size() > MostStatements)
    return false;
  InterludeReader Reader(Before, Source, Found->second);
  if (!llvm::all_of(Statements, [&](const Stmt *Node) { return Reader.read(*Node); }) ||
      !Reader.isExact())
    return false;
  Found->second.Interlude = Reader.Steps;
  llvm::append_range(Result.InterludeVariables[&Before], llvm::make_first_range(Reader.Variables));
  return true;
}

} // namespace acc2cuda::frontend
