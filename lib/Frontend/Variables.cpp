#include "Frontend/Variables.h"

#include "Frontend/LocalTypes.h"
#include "Frontend/LowerArrays.h"
#include "Frontend/Members.h"
#include "Frontend/Placement.h"
#include "Frontend/Updates.h"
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
  if (const TagDecl *Tag = Ty->getAsTagDecl(); Tag && !movedName(*Tag).empty())
    return movedName(*Tag);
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
    Result.Name = spell(Ty, Ast);
    if (const std::string Class = classFor(Ty); !Class.empty())
      Result.HostName = std::exchange(Result.Name, Class);
    Result.IsSigned = Ty->isSignedIntegerType();
    if (Ty->isIntegralOrEnumerationType())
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

static bool anyPart(QualType Ty, llvm::function_ref<bool(QualType)> Test) {
  const QualType Element(Ty->getBaseElementTypeUnsafe(), 0);
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Record || !Record->getDefinition() || isStandardComplex(Element))
    return Test(Element);
  const auto *Class = dyn_cast<CXXRecordDecl>(Record->getDefinition());
  return llvm::any_of(Record->fields(),
                      [&](const FieldDecl *Field) { return anyPart(Field->getType(), Test); }) ||
         (Class && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
            return anyPart(Base.getType(), Test);
          }));
}

bool involvesStandardComplex(QualType Ty) {
  while (!Ty->getPointeeType().isNull())
    Ty = Ty->getPointeeType();
  return anyPart(Ty, isStandardComplex);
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
  if (Ty->isComplexIntegerType())
    return "a complex integer";
  // nvcc drops arithmetic on the first, and takes the second for a double.
  if (Ty->isRecordType() && anyPart(Ty, [](QualType Part) { return !classFor(Part).empty(); }))
    return "a struct that holds '_Complex' or 'long double' data";
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (Tag && movedName(*Tag).empty() &&
      (Tag->getParentFunctionOrMethod() || !Tag->hasNameForLinkage()))
    return "a type that has no name outside its function";
  return nullptr;
}

std::string fullName(const NamedDecl &Named) {
  PrintingPolicy Policy = Named.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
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

Variables::Variables(Unit &Source, ir::Region &Code, const FunctionDecl *Home)
    : Source(Source), Code(Code), Home(Home) {
  if (!Home)
    return;
  // A lambda sees the variables of the functions round it.
  const FunctionDecl *Outermost = Home;
  for (const DeclContext *Scope = Home; Scope; Scope = Scope->getParent()) {
    if (!isa<FunctionDecl>(Scope))
      continue;
    Outermost = cast<FunctionDecl>(Scope);
    for (const ParmVarDecl *Parameter : Outermost->parameters())
      LocalNames.insert(Source.Text.nameOf(*Parameter));
  }
  const auto [Entry, IsNew] = Source.NamesDeclaredIn.try_emplace(Outermost->getBody());
  std::set<std::string> &InBody = Entry->second;
  forEachNode(IsNew ? Outermost->getBody() : nullptr, [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Item : Declarations->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(Item))
          InBody.insert(Source.Text.nameOf(*Named));
  });
  LocalNames.insert(InBody.begin(), InBody.end());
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
  if (!IsInlining)
    return New;
  const auto Declares = [&](const DeclContext *Scope) {
    return !Scope->getRedeclContext()->lookup(Var.getDeclName()).empty();
  };
  if (isLocalName(New->Name) || !InlinedNames.insert(New->Name).second ||
      Declares(Home->getDeclContext()) || Declares(Source.Ast->getTranslationUnitDecl()) ||
      llvm::any_of(Outers, [&](const auto &Item) { return Item.second.Var->Name == New->Name; }))
    New->Name = Code.freshName(New->Name);
  if (!isa<ParmVarDecl>(Var))
    respell(Var, Var.getLocation());
  return New;
}

std::string Variables::nameOf(const VarDecl &Var) const {
  const ir::Variable *Known = Bound.lookup(Var.getCanonicalDecl());
  Known = Known ? Known : Outers.lookup(Var.getCanonicalDecl()).Var;
  return Known ? Known->Name : Source.Text.nameOf(Var);
}

void Variables::respell(const VarDecl &Var, SourceRange Use) {
  if (Home && (nameOf(Var) != Source.Text.nameOf(Var) || Use.getBegin() != Use.getEnd()))
    Source.Text.replaceInKernel(Use, nameOf(Var));
}

bool Variables::isBoundName(const std::string &Name) const {
  return llvm::any_of(Bound, [&](const auto &Item) {
    return Item.second && !Item.second->IsOuter && Item.second->Name == Name;
  });
}

ir::Variable *Variables::standInFor(const Expr *Code) const {
  for (const StandIn &Item : llvm::reverse(StandIns))
    if (Item.Code == Code ||
        (Item.MatchesAlike && Item.Code->getStmtClass() == Code->getStmtClass() &&
         areSame(Item.Code, Code, *Source.Ast)))
      return Item.Var;
  return nullptr;
}

ir::Variable *Variables::bind(const VarDecl &Var, ir::Variable *Copy) {
  return std::exchange(Bound[Var.getCanonicalDecl()], Copy);
}

/// Gives \p New another name if the host has no plain one for \p Var at the directive.
void Variables::nameOnHost(const VarDecl &Var, bool IsInScope, ir::Variable &New) {
  const auto Declare = [&](const std::string &Hint, const std::string &Type,
                           const std::string &Value) {
    New.Name = Code.freshName(Hint);
    Code.HostNames += Type + New.Name + " = " + Value + ";\n";
  };
  if (const auto Found = Captures.find(&Var); Found != Captures.end()) {
    Declare(Found->second.Object + "_" + New.Name, "auto &", Found->second.Value);
    New.IsAlias = true;
  } else if (standsForThis(Var)) {
    Declare(New.Name, "auto *", "this");
    New.DeclaredLength = "1";
  } else if (const VarDecl *Container = containerOf(Var)) {
    const std::string Whole = outer(*Container, IsInScope)->Name;
    const bool IsData = Var.getType()->isPointerType();
    Declare(New.Name, IsData ? "auto *" : "const auto ", Whole + (IsData ? ".data()" : ".size()"));
    New.DeclaredLength = IsData ? Whole + ".size()" : "";
  } else if (const FieldDecl *Field = fieldOf(Var)) {
    // A template finds the members of its bases only through `this`.
    if (isLocalName(New.Name) || !Field->getParent()->Encloses(Home))
      Declare(New.Name + "_member", "auto &", "this->" + Field->getNameAsString());
  } else if (Home && !IsInScope && !Var.isLocalVarDeclOrParm() &&
             (isLocalName(New.Name) || !Var.getDeclContext()->getRedeclContext()->Encloses(Home))) {
    Declare(New.Name + "_global", "auto &",
            "::" + (Var.getDeclContext()->getRedeclContext()->isTranslationUnit() ? New.Name
                                                                                  : fullName(Var)));
  }
}

ir::Variable *Variables::outer(const VarDecl &Var, bool IsInScope) {
  if (ir::Variable *Known = Outers.lookup(Var.getCanonicalDecl()).Var)
    return Known;
  ir::Variable New = describe(Var);
  New.IsOuter = true;
  nameOnHost(Var, IsInScope, New);
  if (New.Ty.Kind == ir::Type::Reference) {
    New.Ty = ir::Type(*New.Ty.Element);
    New.IsAlias = true;
  }
  if (New.Ty.Kind == ir::Type::Array && (!New.Ty.Length || New.Ty.varyingRank() != 0)) {
    if (Var.getType()->isVariablyModifiedType())
      New.DeclaredLength = "sizeof " + New.Name + " / sizeof *" + New.Name;
    New.Ty.Kind = ir::Type::Pointer;
    New.Ty.IsRestrict = true;
  }
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Var))
    if (const ArrayType *Array = Source.Ast->getAsArrayType(Parameter->getOriginalType())) {
      const std::optional<std::int64_t> Length = lengthOf(*Array, *Source.Ast);
      New.DeclaredLength = Length ? std::to_string(*Length) : lengthOfParameter(*Parameter, Source);
    }
  return Outers[Var.getCanonicalDecl()].Var = Code.addVariable(std::move(New));
}

ir::Variable *Variables::use(const VarDecl &Var, SourceLocation Where, bool IsQualified) {
  if (ir::Variable *Local = Bound.lookup(Var.getCanonicalDecl()))
    return Local;
  if (constantValue(Var))
    return nullptr;
  if (IsInlining && !Var.hasLocalStorage() && !Var.isImplicit())
    return useInRoutine(Var, Where);
  ir::Variable *Result = outer(Var, !IsQualified);
  if (SourceLocation &First = Outers[Var.getCanonicalDecl()].Use; First.isInvalid())
    First = Where;
  return Result;
}

ir::Variable *Variables::useInRoutine(const VarDecl &Var, SourceLocation Where) {
  outer(Var, /*IsInScope=*/false);
  Outer &Entry = Outers[Var.getCanonicalDecl()];
  Entry.Use = Entry.Use.isValid() ? Entry.Use : Where;
  Entry.IsInRoutine = true;
  return Entry.Var;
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
