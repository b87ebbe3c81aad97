#include "Frontend/Readers/Types.h"

#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Cxx/LocalTypes.h"
#include "LowerC/ComplexClasses.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/QualTypeNames.h"

namespace acc2cuda::frontend {

using namespace clang;

std::optional<std::int64_t> lengthOf(const ArrayType &Array, const ASTContext &Ast) {
  if (const auto *Fixed = dyn_cast<ConstantArrayType>(&Array))
    return Fixed->getSExtSize();
  const auto *Varying = dyn_cast<VariableArrayType>(&Array);
  Expr::EvalResult Length;
  if (Varying && Varying->getSizeExpr() && Varying->getSizeExpr()->EvaluateAsInt(Length, Ast))
    return Length.Val.getInt().getExtValue();
  return std::nullopt;
}

static bool namesMovedType(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::any_of(Argument.pack_elements(), namesMovedType);
  const TagDecl *Tag = Argument.getKind() == TemplateArgument::Type
                           ? innermostOf(Argument.getAsType())->getAsTagDecl()
                           : nullptr;
  const auto *Instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(Tag);
  return Instance ? llvm::any_of(Instance->getTemplateArgs().asArray(), namesMovedType)
                  : Tag && !movedName(*Tag).empty();
}

/// Clang would print a type that has left its function by the name that it had there.
static void spellArguments(ArrayRef<TemplateArgument> Arguments, const ASTContext &Ast,
                           std::vector<std::string> &Texts) {
  for (const TemplateArgument &Item : Arguments) {
    if (Item.getKind() == TemplateArgument::Pack) {
      spellArguments(Item.pack_elements(), Ast, Texts);
    } else if (Item.getKind() == TemplateArgument::Type) {
      Texts.push_back(readType(Item.getAsType(), Ast).declare(""));
    } else {
      llvm::raw_string_ostream Out(Texts.emplace_back());
      Item.print(Ast.getPrintingPolicy(), Out, /*IncludeType=*/true);
    }
  }
}

/// Keeps a typedef that is visible where the kernel stands.
static std::string spell(QualType Ty, const ASTContext &Ast) {
  if (std::string Late = lateSpelling(Ty); !Late.empty())
    return Late;
  if (const TagDecl *Tag = Ty->getAsTagDecl(); Tag && !movedName(*Tag).empty())
    return movedName(*Tag);
  if (const auto *Instance =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(Ty->getAsTagDecl());
      Instance && namesMovedType(TemplateArgument(Ty))) {
    std::vector<std::string> Arguments;
    spellArguments(Instance->getTemplateArgs().asArray(), Ast, Arguments);
    return fullName(*Instance->getSpecializedTemplate()) + "<" + llvm::join(Arguments, ", ") + ">";
  }
  const auto *Alias = Ty->getAs<TypedefType>();
  while (Alias && (!Alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext() ||
                   Alias->desugar().hasQualifiers()))
    Alias = Alias->desugar()->getAs<TypedefType>();
  PrintingPolicy Policy = Ast.getPrintingPolicy();
  Policy.Bool = true;
  Policy.SuppressUnwrittenScope = true;
  const QualType Named = Alias
                             ? QualType(Alias, 0)
                             : withComplexClasses(Ty.getCanonicalType().getUnqualifiedType(), Ast);
  return Ast.getLangOpts().CPlusPlus ? TypeName::getFullyQualifiedName(Named, Ast, Policy)
                                     : Named.getAsString(Policy);
}

/// The class that device code has in place of the number \p Ty, or nothing.
static std::string classFor(QualType Ty) {
  if (Ty->isSpecificBuiltinType(BuiltinType::LongDouble))
    return "acc2cuda::LongDouble";
  if (!Ty->isComplexType())
    return "";
  const QualType Part = Ty->castAs<ComplexType>()->getElementType().getCanonicalType();
  const std::string Wide = classFor(Part);
  return "acc2cuda::Complex<" + (Wide.empty() ? Part.getAsString() : Wide) + ">";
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
    // A name cannot simply follow the usual spelling of such a pointer.
    const bool IsHandle = Ty->isFunctionPointerType() || Ty->isMemberPointerType();
    Result.Name = IsHandle ? "acc2cuda::Plain<" + spell(Ty, Ast) + ">" : spell(Ty, Ast);
    if (const std::string Class = classFor(Ty); !Class.empty())
      Result.HostName = std::exchange(Result.Name, Class);
    if (Ty->isComplexType() && hasComplexClasses(Ast))
      Result.HostName = Result.Name;
    Result.IsSigned = Ty->isSignedIntegerOrEnumerationType();
    Result.IsMemberPointer = Ty->isMemberPointerType();
    Result.IsEnum = Ty->isEnumeralType();
    // It is only a number to the passes, since no data lies behind it.
    if (Ty->isIntegralOrEnumerationType() || IsHandle)
      Result.Kind = ir::Type::Integer;
    else if (Ty->isFloatingType())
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

bool isStandardComplex(QualType Ty) {
  const RecordDecl *Record = Ty->getAsRecordDecl();
  return Record && Record->isInStdNamespace() && Record->getName() == "complex";
}

bool anyRecord(QualType Ty, llvm::function_ref<bool(const RecordDecl &)> Test) {
  const RecordDecl *Record = Ty->getBaseElementTypeUnsafe()->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  const auto Holds = [&](const auto &Part) { return anyRecord(Part.getType(), Test); };
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return Test(*Record) || llvm::any_of(llvm::make_pointee_range(Record->fields()), Holds) ||
         (Class && llvm::any_of(Class->bases(), Holds));
}

static bool anyPart(QualType Ty, llvm::function_ref<bool(QualType)> Test) {
  llvm::SmallSetVector<const Type *, 8> Parts;
  const auto Add = [&](QualType Part) { Parts.insert(Part->getBaseElementTypeUnsafe()); };
  Add(Ty);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t Next = 0; Next < Parts.size(); ++Next) {
    const QualType Element(Parts[Next], 0);
    const RecordDecl *Record = Element->getAsRecordDecl();
    if (!Record || !Record->getDefinition() || isStandardComplex(Element)) {
      if (Test(Element))
        return true;
      continue;
    }
    for (const FieldDecl *Field : Record->fields())
      Add(Field->getType());
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record->getDefinition()))
      for (const CXXBaseSpecifier &Base : Class->bases())
        Add(Base.getType());
  }
  return false;
}

const char *numberProblem(QualType Ty) {
  Ty = QualType(Ty.getNonReferenceType()->getBaseElementTypeUnsafe(), 0);
  if (Ty->isVectorType() || Ty->isMatrixType())
    return "a vector type";
  if (Ty->isAtomicType())
    return "an '_Atomic' type";
  if (Ty->isBitIntType() || Ty->isFixedPointType() || Ty->isFloat128Type() || Ty->isHalfType())
    return "this type of number";
  return nullptr;
}

bool involvesStandardComplex(QualType Ty) {
  while (!Ty->getPointeeType().isNull())
    Ty = Ty->getPointeeType();
  return anyPart(Ty, isStandardComplex);
}

bool holdsPointers(QualType Ty) {
  return anyPart(Ty, [](QualType Part) {
    return (Part->isPointerType() || Part->isReferenceType()) &&
           !Part->getPointeeType()->isFunctionType();
  });
}

bool holdsComplex(QualType Ty) {
  return Ty->isRecordType() && anyPart(Ty, [](QualType Part) { return Part->isComplexType(); });
}

bool holdsReferences(QualType Ty) {
  return anyPart(Ty, [](QualType Part) { return Part->isReferenceType(); });
}

const char *typeProblem(QualType Ty, const ASTContext &Ast) {
  if (const auto *Member = Ty->getAs<MemberPointerType>())
    return Member->getMostRecentCXXRecordDecl()->getParentFunctionOrMethod()
               ? "a pointer to a member of a local class"
               : nullptr;
  if (const ArrayType *Array = Ast.getAsArrayType(Ty))
    return lengthOf(*Array, Ast) ? typeProblem(Array->getElementType(), Ast)
                                 : "a variable-length array of this shape";
  if (Ty->isPointerType() || Ty->isReferenceType())
    return typeProblem(Ty->getPointeeType(), Ast);
  if (Ty->isComplexIntegerType())
    return "a complex integer";
  if (const char *Problem = numberProblem(Ty))
    return Problem;
  // nvcc drops arithmetic on the first, and takes the second for a double.
  if (Ty->isRecordType() && anyPart(Ty, [&](QualType Part) {
        return !classFor(Part).empty() && !(Part->isComplexType() && hasComplexClasses(Ast));
      }))
    return "a struct that holds '_Complex' or 'long double' data";
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (localTypeIn(Ty) || (Tag && movedName(*Tag).empty() && !Tag->hasNameForLinkage()))
    return "a type that has no name outside its function";
  return nullptr;
}

std::string attributesOf(const TypedefNameDecl &Alias) {
  std::string Text = Alias.hasAttr<MayAliasAttr>() ? " __attribute__((may_alias))" : "";
  if (const unsigned Bits = Alias.getMaxAlignment())
    Text += " __attribute__((aligned(" + std::to_string(Bits / 8) + ")))";
  return Text;
}

static bool canName(const TemplateArgument &Item, SourceLocation Place, const DeclContext &Scope) {
  if (Item.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Item.pack_elements(),
                        [&](const TemplateArgument &Part) { return canName(Part, Place, Scope); });
  return Item.getKind() != TemplateArgument::Type || canName(Item.getAsType(), Place, Scope);
}

bool canName(QualType Ty, SourceLocation Place, const DeclContext &Scope) {
  if (Ty->isInstantiationDependentType() || Ty->isUndeducedType() || Ty->isVariablyModifiedType())
    return false;
  Ty = innermostOf(Ty.getCanonicalType());
  if (const auto *Function = Ty->getAs<FunctionProtoType>())
    return canName(Function->getReturnType(), Place, Scope) &&
           llvm::all_of(Function->param_types(),
                        [&](QualType Part) { return canName(Part, Place, Scope); });
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (!Tag)
    return true;
  const ASTContext &Ast = Tag->getASTContext();
  const SourceManager &Sources = Ast.getSourceManager();
  const auto *Outer = dyn_cast<TagDecl>(Tag->getDeclContext());
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  const Decl *Text = Class && Class->getTemplateInstantiationPattern()
                         ? Class->getTemplateInstantiationPattern()
                         : Tag;
  const bool IsInScope = Outer && Outer->Encloses(&Scope);
  return !Tag->getParentFunctionOrMethod() && Tag->hasNameForLinkage() &&
         (Text->getEndLoc().isInvalid() ||
          Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(Text->getEndLoc()), Place)) &&
         (!Outer || IsInScope ||
          ((Class ? Class->getSpecializedTemplate()->getAccess() : Tag->getAccess()) == AS_public &&
           canName(Ast.getCanonicalTagType(Outer), Place, Scope))) &&
         (!Class || llvm::all_of(Class->getTemplateArgs().asArray(),
                                 [&](const auto &Item) { return canName(Item, Place, Scope); }));
}

bool canNameLast(QualType Ty, const ASTContext &Ast) {
  const SourceManager &Sources = Ast.getSourceManager();
  return canName(Ty, Sources.getLocForEndOfFile(Sources.getMainFileID()),
                 *Ast.getTranslationUnitDecl());
}

std::string declareFully(QualType Ty, const std::string &Name, const ASTContext &Ast) {
  PrintingPolicy Policy = Ast.getPrintingPolicy();
  Policy.Bool = Policy.SuppressUnwrittenScope = true;
  Policy.Restrict = false;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  withComplexClasses(Ty.getCanonicalType(), Ast).print(Out, Policy, Name);
  return Text;
}

std::optional<std::string> memberPattern(const FieldDecl &Field, bool IsOfObject) {
  const QualType Ty = Field.getType().getCanonicalType();
  if (!Field.getIdentifier() || Ty->isReferenceType())
    return std::nullopt;
  if (Field.getAccess() != AS_private && Field.getAccess() != AS_protected)
    return "";
  const ASTContext &Ast = Field.getASTContext();
  // Any scope can spell these types.
  const QualType Number = Ty->isPointerType() ? Ty->getPointeeType() : Ty;
  if (!Number->isBuiltinType() || !Number->isArithmeticType() ||
      readType(Number, Ast).differsOnHost() || numberProblem(Number) || Field.isBitField() ||
      Field.isMutable() || Field.hasAttrs() || Field.getParent()->hasAttr<PackedAttr>() ||
      Field.getParent()->hasAttr<MaxFieldAlignmentAttr>())
    return std::nullopt;
  return "acc2cuda::memberAt<" + readType(Ty, Ast).declare("") + ">(" +
         (IsOfObject ? "{0}, " : "*({0}), ") + std::to_string(Ast.getFieldOffset(&Field) / 8) + ")";
}

std::string fullName(const NamedDecl &Named) {
  PrintingPolicy Policy = Named.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  if (isa<VarTemplateSpecializationDecl>(Named))
    Named.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  else
    Named.printQualifiedName(Out, Policy);
  return Text;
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

} // namespace acc2cuda::frontend
