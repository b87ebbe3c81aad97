#include "Frontend/Variables.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/QualTypeNames.h"

namespace acc2cuda::frontend {

using namespace clang;

/// In C, an array whose length is a `const int` has a variable length.
static std::optional<std::int64_t> lengthOf(const ArrayType &Array, const ASTContext &Ast) {
  if (const auto *Fixed = dyn_cast<ConstantArrayType>(&Array))
    return Fixed->getSExtSize();
  const auto *Varying = dyn_cast<VariableArrayType>(&Array);
  Expr::EvalResult Length;
  if (Varying && Varying->getSizeExpr() && Varying->getSizeExpr()->EvaluateAsInt(Length, Ast))
    return Length.Val.getInt().getExtValue();
  return std::nullopt;
}

/// Keeps a typedef that is visible where the kernel stands.
static std::string spell(QualType Ty, const ASTContext &Ast) {
  const auto *Alias = Ty->getAs<TypedefType>();
  while (Alias && (!Alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext() ||
                   Alias->desugar().hasQualifiers()))
    Alias = Alias->desugar()->getAs<TypedefType>();
  PrintingPolicy Policy = Ast.getPrintingPolicy();
  Policy.Bool = true;
  Policy.SuppressUnwrittenScope = true;
  const QualType Named = Alias ? QualType(Alias, 0) : Ty.getCanonicalType().getUnqualifiedType();
  return Ast.getLangOpts().CPlusPlus ? TypeName::getFullyQualifiedName(Named, Ast, Policy)
                                     : Named.getAsString(Policy);
}

ir::Type readType(QualType Ty, const ASTContext &Ast) {
  if (const ArrayType *Array = Ast.getAsArrayType(Ty)) {
    const ir::Type Element = readType(Array->getElementType(), Ast);
    const std::optional<std::int64_t> Length = lengthOf(*Array, Ast);
    return Length ? ir::Type::arrayOf(Element, *Length)
                  : ir::Type::derived(ir::Type::Array, Element);
  }
  ir::Type Result;
  if (Ty->isReferenceType() || (Ty->isPointerType() && !Ty->isFunctionPointerType())) {
    Result = ir::Type::derived(Ty->isPointerType() ? ir::Type::Pointer : ir::Type::Reference,
                               readType(Ty->getPointeeType(), Ast));
  } else {
    Result.Name = spell(Ty, Ast);
    Result.IsSigned = Ty->isSignedIntegerType();
    if (Ty->isIntegralOrEnumerationType())
      Result.Kind = ir::Type::Integer;
    else if (Ty->isRealFloatingType())
      Result.Kind = ir::Type::Floating;
    else if (Ty->isRecordType())
      Result.Kind = ir::Type::Record;
    if (!Ty->isIncompleteType() && !Ty->isFunctionType()) {
      Result.Size = Ast.getTypeSizeInChars(Ty).getQuantity();
      Result.IsTrivial = Ty.isTrivialType(Ast);
    }
  }
  Result.IsConst = Ty.isConstQualified();
  Result.IsVolatile = Ty.isVolatileQualified();
  Result.IsRestrict = Ty.isRestrictQualified();
  return Result;
}

static bool anyPart(QualType Ty, llvm::function_ref<bool(QualType)> Test) {
  const QualType Element(Ty->getBaseElementTypeUnsafe(), 0);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record || !Record->getDefinition())
    return Test(Element);
  const auto *Class = dyn_cast<CXXRecordDecl>(Record->getDefinition());
  return llvm::any_of(Record->fields(),
                      [&](const FieldDecl *Field) { return anyPart(Field->getType(), Test); }) ||
         (Class && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
            return anyPart(Base.getType(), Test);
          }));
}

bool holdsPointers(QualType Ty) {
  return anyPart(Ty,
                 [](QualType Part) { return Part->isPointerType() || Part->isReferenceType(); });
}

const char *typeProblem(QualType Ty, const ASTContext &Ast) {
  if (Ty->isFunctionPointerType() || Ty->isMemberPointerType())
    return "a pointer to a function or a member";
  if (const ArrayType *Array = Ast.getAsArrayType(Ty))
    return lengthOf(*Array, Ast) ? typeProblem(Array->getElementType(), Ast)
                                 : "a variable-length array of this shape";
  if (Ty->isPointerType() || Ty->isReferenceType())
    return typeProblem(Ty->getPointeeType(), Ast);
  if (anyPart(Ty, [](QualType Part) { return Part->isAnyComplexType(); }))
    return "'_Complex' data";
  // nvcc makes it a double in device code, which would misread the host's bytes.
  if (anyPart(Ty,
              [](QualType Part) { return Part->isSpecificBuiltinType(BuiltinType::LongDouble); }))
    return "'long double' data";
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (Tag && (Tag->getParentFunctionOrMethod() || !Tag->hasNameForLinkage()))
    return "a type that has no name outside its function";
  return nullptr;
}

const APValue *constantValue(const VarDecl &Var) {
  const QualType Ty = Var.getType();
  const VarDecl *Definition = nullptr;
  if (!Ty.isConstQualified() || Ty.isVolatileQualified() || isa<ParmVarDecl>(Var) ||
      !Var.getAnyInitializer(Definition) || Definition->getInit()->isValueDependent())
    return nullptr;
  const APValue *Value = Definition->evaluateValue();
  if (!Value || Ty->isSpecificBuiltinType(BuiltinType::LongDouble))
    return nullptr;
  return Value->isInt() || (Value->isFloat() && Value->getFloat().isFinite()) ? Value : nullptr;
}

std::string literal(const APValue &Value) {
  SmallString<40> Text;
  if (Value.isInt()) {
    const llvm::APSInt &Number = Value.getInt();
    // The most negative number has no literal.
    if (Number.isSigned() && Number.getBitWidth() == 64 && Number.isMinSignedValue())
      return "-9223372036854775807 - 1";
    Number.toString(Text);
    return Text.str().str() + (Number.isRepresentableByInt64() ? "" : "ULL");
  }
  const llvm::APFloat &Number = Value.getFloat();
  if (!Number.isFinite())
    return std::string(Number.isNegative() ? "-" : "") + (Number.isNaN() ? "NAN" : "INFINITY");
  Number.toString(Text);
  return Text.str().str() + (Text.find_first_of(".E") == StringRef::npos ? ".0" : "");
}

ir::Variable Variables::describe(const VarDecl &Var) const {
  ir::Variable Result;
  Result.Name = Source.Text.nameOf(Var);
  Result.Ty = readType(Var.getMostRecentDecl()->getType(), *Source.Ast);
  Result.Where = Source.Report.locate(Var.getLocation());
  return Result;
}

ir::Variable *Variables::declare(const VarDecl &Var) {
  ir::Variable *New = Code.addVariable(describe(Var));
  bind(Var, New);
  return New;
}

ir::Variable *Variables::bind(const VarDecl &Var, ir::Variable *Copy) {
  return std::exchange(Bound[Var.getCanonicalDecl()], Copy);
}

ir::Variable *Variables::outer(const VarDecl &Var) {
  Outer &Entry = Outers[Var.getCanonicalDecl()];
  if (Entry.Var)
    return Entry.Var;
  ir::Variable New = describe(Var);
  New.IsOuter = true;
  if (New.Ty.Kind == ir::Type::Reference) {
    New.Ty = ir::Type(*New.Ty.Element);
    New.IsAlias = true;
  }
  if (New.Ty.Kind == ir::Type::Array && !New.Ty.Length) {
    if (Var.getType()->isVariableArrayType())
      New.DeclaredLength = "sizeof " + New.Name + " / sizeof *" + New.Name;
    New.Ty.Kind = ir::Type::Pointer;
    New.Ty.IsRestrict = true;
  }
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Var))
    if (const ArrayType *Array = Source.Ast->getAsArrayType(Parameter->getOriginalType()))
      if (const std::optional<std::int64_t> Length = lengthOf(*Array, *Source.Ast))
        New.DeclaredLength = std::to_string(*Length);
  return Entry.Var = Code.addVariable(std::move(New));
}

ir::Variable *Variables::use(const VarDecl &Var, SourceLocation Where) {
  if (ir::Variable *Local = Bound.lookup(Var.getCanonicalDecl()))
    return Local;
  if (constantValue(Var))
    return nullptr;
  ir::Variable *Result = outer(Var);
  if (SourceLocation &First = Outers[Var.getCanonicalDecl()].Use; First.isInvalid())
    First = Where;
  return Result;
}

ir::Variable *Variables::self(QualType Ty) {
  if (!Self) {
    ir::Variable New;
    New.Name = "this";
    New.Ty = readType(Ty, *Source.Ast);
    Self = Code.addVariable(std::move(New));
  }
  return Self;
}

} // namespace acc2cuda::frontend
