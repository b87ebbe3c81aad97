#include "Frontend/Names/Clashes.h"

#include "Frontend/Cxx/OlderCxx.h"
#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Names/TakenNames.h"
#include "Support/Words.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr StringRef KeywordsOfCxx =
    "alignas alignof and and_eq bitand bitor bool catch char16_t char32_t class compl concept "
    "const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export false "
    "friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public reinterpret_cast requires static_assert static_cast std template this thread_local "
    "throw true try typeid typename using virtual xor xor_eq";

static constexpr StringRef NamesOfKernels = "threadIdx blockIdx blockDim gridDim warpSize";
static constexpr StringRef OldNameMark = "acc2cuda_was_";

namespace {

class UserVisitor : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UserVisitor(Unit &Source) : Source(Source) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }
  void run() { TraverseDecl(Source.Ast->getTranslationUnitDecl()); }

protected:
  Unit &Source;
};

class DeclarationLister final : public UserVisitor {
public:
  using UserVisitor::UserVisitor;

  bool VisitNamedDecl(const NamedDecl *Named) override {
    Found.push_back(Named);
    return true;
  }

  std::vector<const NamedDecl *> Found;
};

class Renamer final : public UserVisitor {
public:
  Renamer(Unit &Source, const NewNames &Names) : UserVisitor(Source), Names(Names) {}

  bool VisitNamedDecl(const NamedDecl *Named) override {
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Named);
        Destructor || !Named->getDeclName())
      return true;
    if (isa<CXXConstructorDecl>(Named))
      return Named->isImplicit() ||
             rename(cast<Decl>(Named->getDeclContext()), Named->getLocation());
    if (const auto *Using = dyn_cast<UsingDecl>(Named); Using && Using->shadow_size() != 0)
      return rename((*Using->shadow_begin())->getTargetDecl(), Named->getLocation());
    if (Names.count(keyOf(Named)) != 0)
      Renamed.push_back(const_cast<NamedDecl *>(Named));
    return Named->isImplicit() || rename(Named, Named->getLocation());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return rename(Use->getDecl(), Use->getLocation());
  }
  bool VisitOverloadExpr(const OverloadExpr *Use) override {
    const auto IsRenamed = [&](const NamedDecl *Item) { return Names.count(keyOf(Item)) != 0; };
    return Use->getNumDecls() == 0 || !llvm::all_of(Use->decls(), IsRenamed) ||
           rename(*Use->decls_begin(), Use->getNameLoc());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override { return rename(Use.getDecl(), Use.getNameLoc()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return rename(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc Use) override {
    return rename(Use.getDecl()->getTargetDecl(), Use.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Use) override {
    return rename(Use.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                  Use.getTemplateNameLoc());
  }

  /// A template, its pattern and its instances have one name.
  static const Decl *keyOf(const Decl *Item) {
    if (const auto *Shadow = dyn_cast<UsingShadowDecl>(Item))
      Item = Shadow->getTargetDecl();
    if (const auto *Function = dyn_cast<FunctionDecl>(Item);
        Function && Function->getPrimaryTemplate())
      Item = Function->getPrimaryTemplate();
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Item))
      Item = Class->getSpecializedTemplate();
    if (const auto *Template = dyn_cast<TemplateDecl>(Item);
        Template && Template->getTemplatedDecl())
      Item = Template->getTemplatedDecl();
    return Item->getCanonicalDecl();
  }

  std::vector<NamedDecl *> Renamed;

private:
  bool rename(const Decl *Target, SourceLocation Where) {
    const auto Found = Target ? Names.find(keyOf(Target)) : Names.end();
    const auto *Named = dyn_cast_if_present<NamedDecl>(Target);
    // A type with no name has the place of its keyword.
    if (Found != Names.end() && Source.Text.isUserCode(Where) && Named->getIdentifier() &&
        Source.Text.wordAt(Where).getName() == originalName(*Named))
      Source.Text.rename(Where, Found->second);
    return true;
  }

  const NewNames &Names;
};

/// With `using namespace std`, CUDA's own `max(double, double)` would take these calls.
class ExtremeQualifier final : public UserVisitor {
public:
  using UserVisitor::UserVisitor;

  bool VisitCallExpr(const CallExpr *Call) override {
    const auto *Name = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (Name && !Name->hasQualifier() && isStandardExtreme(*Call))
      Source.Text.rename(Name->getLocation(), "std::" + Name->getDecl()->getNameAsString());
    return true;
  }
};

} // namespace

static void setName(NamedDecl &Named, const std::string &Name) {
  ASTContext &Ast = Named.getASTContext();
  if (Named.getName() == Name)
    return;
  Named.addAttr(
      AnnotateAttr::CreateImplicit(Ast, (OldNameMark + Named.getName()).str(), nullptr, 0));
  Named.setDeclName(&Ast.Idents.get(Name));
}

std::string originalName(const NamedDecl &Named) {
  for (const Decl *Other : Named.redecls())
    for (const auto *Note : Other->specific_attrs<AnnotateAttr>())
      if (StringRef Name = Note->getAnnotation(); Name.consume_front(OldNameMark))
        return Name.str();
  return Named.getNameAsString();
}

void renameDeclarations(Unit &Source, const NewNames &Names) {
  if (Names.empty())
    return;
  Renamer Search(Source, Names);
  Search.run();
  for (NamedDecl *Named : Search.Renamed) {
    const std::string &Name = Names.at(Renamer::keyOf(Named));
    for (Decl *Other : Named->redecls())
      setName(*cast<NamedDecl>(Other), Name);
  }
}

static std::string unusedName(std::string Name, const Unit &Source) {
  do
    Name += "_c";
  while (Source.Ast->Idents.find(Name) != Source.Ast->Idents.end());
  return Name;
}

/// Whether code in the global scope finds the name with no qualifier.
static bool isGloballyVisible(const NamedDecl &Named, const Unit &Source) {
  const DeclContext *Scope = Named.getDeclContext()->getRedeclContext();
  const TranslationUnitDecl *Global = Source.Ast->getTranslationUnitDecl();
  return Scope->isTranslationUnit() || Named.isLocalExternDecl() ||
         llvm::any_of(Global->using_directives(), [&](const UsingDirectiveDecl *Using) {
           return Scope->Equals(Using->getNominatedNamespace());
         });
}

static bool clashes(const NamedDecl &Named, const Unit &Source) {
  if (!Named.getIdentifier() || Named.isImplicit() ||
      !isa<VarDecl, FunctionDecl, TagDecl, TypedefNameDecl, EnumConstantDecl>(Named) ||
      Named.isCXXClassMember())
    return false;
  const DeclContextLookupResult Namesakes =
      Source.Ast->getTranslationUnitDecl()->lookup(Named.getDeclName());
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  if (support::isOneOf(Named.getName(), NamesOfKernels))
    return true;
  // C++ has one name space for tags and for other names.
  if (const auto *Tag = dyn_cast<TagDecl>(&Named); Tag && !Source.Ast->getLangOpts().CPlusPlus)
    for (const NamedDecl *Other : Namesakes)
      if (const auto *Alias = dyn_cast<TypedefNameDecl>(Other);
          Alias ? Alias->getUnderlyingType().hasQualifiers() ||
                      !declaresSameEntity(Alias->getUnderlyingType()->getAsTagDecl(), Tag)
                : !isa<TagDecl>(Other) && Tag->getParentFunctionOrMethod())
        return Source.Text.isUserCode(Tag->getFirstDecl()->getLocation());
  const bool IsTaken = isTakenByCuda(Named.getName()) ||
                       (isOlderCxx(Source) && isNewInStandardLibrary(Named.getName()));
  if (!IsTaken || !isGloballyVisible(Named, Source) ||
      (Function && !Function->isDefined() &&
       (Function->getBuiltinID() != 0 || isMathName(Named.getName()))))
    return false;
  // If the program has included the header, the two declarations have been found to agree.
  return llvm::none_of(Namesakes, [&](const NamedDecl *Other) {
    return llvm::any_of(Other->redecls(), [&](const Decl *Item) {
      return !Item->isImplicit() && !Source.Text.isUserCode(Item->getLocation());
    });
  });
}

/// The symbols that the file defines or uses, other than those that each file has a copy of.
static std::vector<std::pair<std::string, bool>> symbolsOf(ArrayRef<const NamedDecl *> All,
                                                           const Unit &Source) {
  std::vector<std::pair<std::string, bool>> Symbols;
  ASTNameGenerator Mangler(*Source.Ast);
  for (const NamedDecl *Named : All) {
    const auto *Function = dyn_cast<FunctionDecl>(Named);
    const auto *Var = dyn_cast<VarDecl>(Named);
    if ((!Function && !Var) || Named->isTemplated() || Named != Named->getMostRecentDecl() ||
        !Named->isExternallyVisible() || Named->isInvalidDecl() || Named->hasAttr<AsmLabelAttr>())
      continue;
    const bool IsDefined =
        Function ? Function->isDefined() : Var->hasDefinition() != VarDecl::DeclarationOnly;
    const GVALinkage Linkage =
        Function
            ? Source.Ast->GetGVALinkageForFunction(IsDefined ? Function->getDefinition() : Function)
            : Source.Ast->GetGVALinkageForVariable(Var);
    if (IsDefined ? Linkage != GVA_StrongExternal : !Named->isReferenced())
      continue;
    for (const std::string &Name : isa<CXXMethodDecl>(Named) ? Mangler.getAllManglings(Named)
                                                             : std::vector{Mangler.getName(Named)})
      Symbols.emplace_back(Name, IsDefined);
  }
  return Symbols;
}

static void keepSymbols(ArrayRef<std::pair<std::string, bool>> Before,
                        ArrayRef<std::pair<std::string, bool>> After, Unit &Source) {
  std::string Lines;
  for (const auto &[Old, New] : llvm::zip(Before, After))
    if (Old != New)
      Lines += Old.second ? "__asm__(\".globl " + Old.first + "\\n.set " + Old.first + ", " +
                                New.first + "\");\n"
                          : "__asm__(\".set " + New.first + ", " + Old.first + "\");\n";
  if (!Lines.empty())
    Source.Epilogue += "\n// Other files know these by the names that they have in the source.\n"
                       "#ifndef __CUDA_ARCH__\n" +
                       Lines + "#endif\n";
}

static void renameMacros(Unit &Source, const llvm::StringSet<> &Vocabulary) {
  const SourceManager &Sources = Source.Text.sources();
  for (const MacroChange &Change : Source.MacroChanges) {
    const std::string Name = Change.Name->getName().str();
    const std::set<SourceLocation> &Mentions = Source.MacroMentions[Change.Name];
    // A system header that asks for the macro must still find it.
    if (!Change.Definition || llvm::none_of(Name, isLowercase) || !Vocabulary.contains(Name) ||
        llvm::any_of(Mentions,
                     [&](SourceLocation Where) { return Sources.isInSystemHeader(Where); }) ||
        !Source.RenamedMacros.emplace(Name, Name + "_macro").second)
      continue;
    for (const SourceLocation Where : Mentions)
      Source.Text.renameInFile(Where, Name + "_macro");
  }
}

/// nvcc has other values for these, or none.
static void expandCompilerMacros(Unit &Source) {
  const SourceManager &Sources = Source.Text.sources();
  std::set<SourceLocation> Uses;
  for (const auto &[Use, Definition] : Source.MacroUses)
    if (Definition.isValid() && Sources.isWrittenInBuiltinFile(Definition) &&
        !Sources.isInSystemMacro(Use) &&
        support::startsWithOneOf(Source.Text.wordAt(Use).getName(),
                                 "__STDC __cplusplus __GNUC __clang __VERSION _OPENMP"))
      Uses.insert(Sources.getExpansionLoc(Use));
  Source.Text.expandAll(Uses);
}

void avoidClashes(Unit &Source, const llvm::StringSet<> &Vocabulary) {
  expandCompilerMacros(Source);
  renameMacros(Source, Vocabulary);
  const bool IsC = !Source.Ast->getLangOpts().CPlusPlus;
  DeclarationLister Declarations(Source);
  Declarations.run();
  NewNames Names;
  std::map<std::string, std::string> Chosen;
  std::vector<const NamedDecl *> Keywords;
  for (const NamedDecl *Named : Declarations.Found) {
    if (IsC && Named->getIdentifier() && support::isOneOf(Named->getName(), KeywordsOfCxx))
      Keywords.push_back(Named);
    else if (clashes(*Named, Source))
      Names[Renamer::keyOf(Named)] =
          Chosen.try_emplace(Named->getName().str(), unusedName(Named->getName().str(), Source))
              .first->second;
  }
  if (!IsC)
    ExtremeQualifier(Source).run();
  if (Names.empty() && Keywords.empty())
    return;
  const auto Before = symbolsOf(Declarations.Found, Source);
  renameDeclarations(Source, Names);
  for (const NamedDecl *Named : Keywords) {
    const auto [Entry, IsNew] =
        Chosen.try_emplace(Named->getName().str(), unusedName(Named->getName().str(), Source));
    if (IsNew)
      Source.Text.respell(Named->getIdentifier(), Entry->second);
    setName(*const_cast<NamedDecl *>(Named), Entry->second);
  }
  if (!Source.HostText)
    keepSymbols(Before, symbolsOf(Declarations.Found, Source), Source);
}

} // namespace acc2cuda::frontend
