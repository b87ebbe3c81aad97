#include "Frontend/Readers/Variables.h"

#include "Frontend/Cxx/Access.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/Packs.h"
#include "LowerC/LowerArrays.h"
#include "Source/Syntax.h"
#include "clang/AST/DeclTemplate.h"

namespace acc2cuda::frontend {

using namespace clang;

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

/// nvcc may take a restricted pointer's word for memory that it does not point to (see
/// Restrict.cpp), so device code has only the qualifiers that the `restrict` pass has checked.
static void dropRestrict(const NamedDecl &Named, QualType Ty, SourceText &Text) {
  if (!Ty.isRestrictQualified())
    return;
  if (const auto *Alias = Ty->getAs<TypedefType>())
    dropRestrict(*Alias->getDecl(), Alias->getDecl()->getUnderlyingType(), Text);
  if (!Ty.isLocalRestrictQualified() || !Text.isUserCode(Named.getLocation()))
    return;
  const auto *Alias = dyn_cast<TypeAliasDecl>(&Named);
  Text.dropQualifier(Alias ? Alias->getEndLoc() : Named.getLocation(), tok::kw_restrict);
}

ir::Variable *Variables::declare(const VarDecl &Var) {
  ir::Variable *New = Code.addVariable(describe(Var));
  New->Ty.IsRestrict = false;
  dropRestrict(Var, Var.getType(), Source.Text);
  bind(Var, New);
  if (!IsInlining) {
    if (Hiding.count(&Var) != 0) {
      New->Name = Code.freshName(New->Name);
      respell(Var, Var.getLocation());
    }
    return New;
  }
  const auto Declares = [&](const DeclContext *Scope) {
    return !Scope->getRedeclContext()->lookup(Var.getDeclName()).empty();
  };
  if (isLocalName(New->Name) || Source.PassingMacros.count(Var.getIdentifier()) != 0 ||
      !InlinedNames.insert(New->Name).second || Declares(Home->getDeclContext()) ||
      Declares(Source.Ast->getTranslationUnitDecl()) ||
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

static bool isLateGlobal(const VarDecl &Var, const FunctionDecl &Home, const Unit &Source) {
  const SourceLocation Start = Source.Text.sources().getExpansionLoc(Home.getBody()->getBeginLoc());
  return !Source.HostText && Var.isFileVarDecl() && !Var.isImplicit() &&
         !Var.isStaticDataMember() && !isa<VarTemplateSpecializationDecl>(Var) &&
         !Var.getType()->isReferenceType() &&
         Source.isBefore(Home.getEndLoc(), Var.getCanonicalDecl()->getLocation()) &&
         canName(Var.getType(), Start, *Source.Ast->getTranslationUnitDecl());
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
  } else if (Home && Var.getType()->isFunctionReferenceType()) {
    Declare(New.Name + "_pointer", "auto *", Source.Text.nameOf(Var));
    New.Ty = readType(Source.Ast->getPointerType(Var.getType()->getPointeeType()), *Source.Ast);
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
      Declare(New.Name + "_member", "auto &", throughThis(Var, Source.Text));
  } else if (const std::optional<unsigned> Position = Home ? positionInPack(Var) : std::nullopt) {
    Declare(New.Name + "_" + std::to_string(*Position), "auto &",
            "acc2cuda::partOfPack<" + std::to_string(*Position) + ">(" + New.Name + "...)");
  } else if (Home && isLateGlobal(Var, *Home, Source)) {
    const std::string Getter =
        "acc2cuda_" + llvm::join(llvm::split(fullName(Var), "::"), "_") + "_address";
    if (Source.LateGlobals.insert(Getter).second) {
      Source.Preamble += "static void *" + Getter + "();\n";
      Source.Epilogue +=
          "static void *" + Getter + "() { return (void *)&::" + fullName(Var) + "; }\n";
    }
    Outers[Var.getCanonicalDecl()].IsLate = true;
    Declare(New.Name + "_global", "auto &",
            "*static_cast<" +
                declareFully(Source.Ast->getPointerType(Var.getMostRecentDecl()->getType()), "",
                             *Source.Ast) +
                ">(" + Getter + "())");
  } else if (Home && isa<VarTemplateSpecializationDecl>(Var)) {
    Declare(New.Name + "_instance", "auto &", "::" + fullName(Var));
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
  New.IsThis = standsForThis(Var);
  New.IsMember = fieldOf(Var) != nullptr;
  nameOnHost(Var, IsInScope, New);
  if (New.Ty.Kind == ir::Type::Reference) {
    New.Ty = ir::Type(*New.Ty.Element);
    New.IsAlias = true;
  }
  if (New.Ty.Kind == ir::Type::Array &&
      (!New.Ty.Length || New.Ty.varyingRank() != 0 || isFlexible(fieldOf(Var)))) {
    if (Var.getType()->isVariablyModifiedType())
      New.DeclaredLength = "sizeof " + New.Name + " / sizeof *" + New.Name;
    New.Ty.Kind = ir::Type::Pointer;
    New.Ty.IsRestrict = true;
  }
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Var))
    if (const ArrayType *Array = Source.Ast->getAsArrayType(Parameter->getOriginalType())) {
      const std::optional<std::int64_t> Length = lengthOf(*Array, *Source.Ast);
      New.DeclaredLength = Length ? std::to_string(*Length) : lengthOfParameter(*Parameter, Source);
      New.IsArrayParameter = true;
    }
  ir::Variable *Added = Outers[Var.getCanonicalDecl()].Var = Code.addVariable(std::move(New));
  if (Home) {
    Source.DataTypes[&Code].emplace_back(Added, Var.getType());
    makePublic(Var.getType().getNonReferenceType(), Source);
    makePublic(Var, Source);
  }
  return Added;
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
