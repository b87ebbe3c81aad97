#include "LowerC/ComplexClasses.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Types.h"
#include "Support/Words.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr StringRef FunctionNames =
    "creal cimag conj cabs carg cexp clog csqrt cpow csin ccos ctan csinh ccosh ctanh";

static std::string partOf(QualType Ty) {
  return Ty->castAs<ComplexType>()->getElementType().getCanonicalType().getAsString();
}

static std::string classOf(QualType Ty) { return "acc2cuda::Complex<" + partOf(Ty) + ">"; }

static StringRef stemOf(const FunctionDecl &Function) {
  StringRef Name = Function.getName();
  Name.consume_front("__builtin_");
  Name.consume_back("f");
  return Name;
}

bool hasComplexClasses(const ASTContext &Ast) {
  return Ast.getTranslationUnitDecl()->hasAttr<AnnotateAttr>();
}

bool isComplexFunction(const FunctionDecl &Function, const Unit &Source) {
  return hasComplexClasses(*Source.Ast) && !userDefinition(Function, Source) &&
         ((support::isOneOf(stemOf(Function), FunctionNames) && Function.getNumParams() != 0 &&
           Function.getParamDecl(0)->getType()->isComplexType()) ||
          Function.getBuiltinID() == Builtin::BI__builtin_complex);
}

QualType withComplexClasses(QualType Ty, const ASTContext &Ast) {
  if (!hasComplexClasses(Ast))
    return Ty;
  const auto Inner = [&](QualType Part) { return withComplexClasses(Part, Ast); };
  if (const auto *Array = Ast.getAsConstantArrayType(Ty))
    return Ast.getConstantArrayType(Inner(Array->getElementType()), Array->getSize(), nullptr,
                                    ArraySizeModifier::Normal, 0);
  if (const auto *Array = Ast.getAsIncompleteArrayType(Ty))
    return Ast.getIncompleteArrayType(Inner(Array->getElementType()), ArraySizeModifier::Normal, 0);
  if (const auto *Function = Ty->getAs<FunctionProtoType>())
    return Ast.getFunctionType(Inner(Function->getReturnType()),
                               llvm::map_to_vector(Function->param_types(), Inner),
                               Function->getExtProtoInfo());
  if (Ty->isPointerType())
    return Ast.getQualifiedType(Ast.getPointerType(Inner(Ty->getPointeeType())),
                                Ty.getQualifiers());
  if (!Ty->isComplexType())
    return Ty;
  const TypedefDecl *Alias = Ast.buildImplicitTypedef(Ty.getUnqualifiedType(), classOf(Ty));
  return Ast.getQualifiedType(Ast.getTypeDeclType(static_cast<const TypeDecl *>(Alias)),
                              Ty.getQualifiers());
}

namespace {

class Editor final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Editor(Unit &Source) : Source(Source), Text(Source.Text) {}

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitImaginaryLiteral(const ImaginaryLiteral *Literal) override {
    if (const auto *Part = dyn_cast<FloatingLiteral>(Literal->getSubExpr()))
      Text.rename(Literal->getBeginLoc(),
                  classOf(Literal->getType()) + "(0, " + literal(APValue(Part->getValue())) + ")");
    return true;
  }

  bool VisitCastExpr(const CastExpr *Conversion) override {
    if (Conversion->getCastKind() == CK_FloatingComplexToReal)
      Text.wrap(Conversion->getSubExpr()->getSourceRange(), "acc2cuda::realPart(", ")");
    return true;
  }

  /// Each class converts to the other, so C++ could not choose.
  bool VisitConditionalOperator(const ConditionalOperator *Choice) override {
    for (const Expr *Branch : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      if (Choice->getType()->isComplexType() &&
          !Source.Ast->hasSameUnqualifiedType(Choice->getType(),
                                              Branch->IgnoreImpCasts()->getType()))
        Text.wrap(Branch->getSourceRange(), classOf(Choice->getType()) + "(", ")");
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Code) override {
    if (!llvm::is_contained({UO_Real, UO_Imag}, Code->getOpcode()) ||
        !Code->getSubExpr()->getType()->isComplexType())
      return true;
    Text.rename(Code->getOperatorLoc(), "");
    Text.wrap(Code->getSourceRange(), "(", Code->getOpcode() == UO_Real ? ").Re" : ").Im");
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Function = Call->getDirectCallee();
    if (Function && isComplexFunction(*Function, Source))
      Text.rename(Call->getCallee()->IgnoreParenImpCasts()->getBeginLoc(),
                  Function->getBuiltinID() == Builtin::BI__builtin_complex
                      ? classOf(Call->getType())
                      : "acc2cuda::ComplexMath<" + partOf(Call->getArg(0)->getType()) +
                            ">::" + stemOf(*Function).str());
    return true;
  }

private:
  Unit &Source;
  SourceText &Text;
};

} // namespace

/// The `float` or `double` among the specifiers round \p Keyword, unless there is a `long` too.
static const Token *partBeside(const Token &Keyword, ArrayRef<Token> Tokens) {
  const auto IsSpecifier = [](const Token &Seen) {
    using namespace tok;
    return Seen.isOneOf(kw_float, kw_double, kw_long, kw_const, kw_volatile, kw_static, kw_extern,
                        kw_inline, kw_register, kw_typedef, kw__Complex);
  };
  const Token *First = &Keyword;
  while (First != Tokens.begin() && IsSpecifier(First[-1]))
    --First;
  const Token *Part = nullptr;
  for (const Token *Seen = First; Seen != Tokens.end() && IsSpecifier(*Seen); ++Seen) {
    if (Seen->is(tok::kw_long))
      return nullptr;
    Part = Seen->isOneOf(tok::kw_float, tok::kw_double) ? Seen : Part;
  }
  return Part;
}

void useComplexClasses(Unit &Source) {
  std::vector<std::pair<const Token *, const Token *>> Types;
  for (const Token &Seen : Source.Text.tokens())
    if (Seen.is(tok::kw__Complex) &&
        !Types.emplace_back(&Seen, partBeside(Seen, Source.Text.tokens())).second)
      return;
  if (Types.empty())
    return;
  TranslationUnitDecl *Whole = Source.Ast->getTranslationUnitDecl();
  Whole->addAttr(AnnotateAttr::CreateImplicit(*Source.Ast, "acc2cuda_complex", nullptr, 0));
  for (const auto &[Keyword, Part] : Types) {
    Source.Text.rename(Keyword->getLocation(), "");
    Source.Text.rename(Part->getLocation(), std::string("acc2cuda::Complex<") +
                                                tok::getKeywordSpelling(Part->getKind()) + ">");
  }
  Editor(Source).TraverseDecl(Whole);
}

} // namespace acc2cuda::frontend
