#include "Frontend/Cxx/LocalDeclarations.h"
#include "Frontend/Cxx/Access.h"
#include "Frontend/Cxx/Closures.h"

#include "Frontend/Readers/Types.h"

#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Cxx/LocalTypes.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class Finder final : public ConstDynamicRecursiveASTVisitor {
public:
  Finder(Unit &Source, const Directive &Construct) : Source(Source), Construct(Construct) {}

  bool TraverseStmt(const Stmt *Node) override {
    const Directive *Inner = Source.directiveAt(Node);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(Inner ? &Inner->statement() : Node);
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    const ValueDecl *Named = Use->getDecl();
    const auto *Var = dyn_cast<VarDecl>(Named);
    const APValue *Value =
        Var && (isOutside(*Var) || isOfClass(*Var)) ? constantValue(*Var) : nullptr;
    // nvcc lets device code read a global constant, but not take its address.
    if (Value && !Use->hasQualifier() &&
        (isLocal(*Var) || isOfClass(*Var) || Use->isNonOdrUse() == NOUR_None))
      addConstant(*Var, readType(Var->getType(), *Source.Ast).Name, *Value);
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named);
        Enumerator && !Use->hasQualifier() &&
        (isLocal(*Named) ? isOutside(*Named)
                         : isOfClass(*Named) && Source.Ast->getLangOpts().CPlusPlus))
      addConstant(
          *Named,
          readType(cast<EnumDecl>(Named->getDeclContext())->getPromotionType(), *Source.Ast).Name,
          APValue(Enumerator->getInitVal()));
    if (!Use->hasQualifier() && (!Var || constantValue(*Var)))
      keepUnhidden(*Use->getFoundDecl());
    return true;
  }

  /// The body of a lambda from outside takes the place of its call.
  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) override {
    const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Call->getDirectCallee());
    if (!Method || !Method->getParent()->isLambda() || !Entered.insert(Method).second)
      return true;
    if (passedLambda(Call->getArg(0)->getType(), Construct))
      useNamespacesOf(*Method);
    makeNamesPublic(*Method->getBody(), Source);
    TraverseStmt(Method->getBody());
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    const TypedefNameDecl &Alias = *Use.getDecl();
    if (!Use.getQualifierLoc())
      keepUnhidden(Alias);
    if (Use.getQualifierLoc() || (isLocal(Alias) ? !isOutside(Alias) : !isOfClass(Alias)))
      return true;
    if (const char *Problem = typeProblem(Alias.getUnderlyingType(), *Source.Ast))
      Source.Report.unsupported(Use.getBeginLoc(), Twine(Problem) + " in a compute region");
    add(Alias,
        "typedef " +
            readType(Alias.getUnderlyingType(), *Source.Ast).declare(Source.Text.nameOf(Alias)) +
            attributesOf(Alias));
    return true;
  }

  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    if (const std::string Name = movedName(*Use.getDecl()); !Name.empty())
      add(*Use.getDecl(), "using " + Name, /*MayBeUnused=*/false);
    else if (isLocal(*Use.getDecl()) && isOutside(*Use.getDecl()))
      Source.Report.unsupported(Use.getBeginLoc(),
                                "a type that has no name outside its function in a compute region");
    else if (!Use.getQualifierLoc() && isNested(*Use.getDecl()))
      add(*Use.getDecl(),
          "typedef " + readType(Source.Ast->getCanonicalTagType(Use.getDecl()), *Source.Ast)
                           .declare(Source.Text.nameOf(*Use.getDecl())));
    else if (!Use.getQualifierLoc())
      keepUnhidden(*Use.getDecl());
    return true;
  }

  void useNamespacesOf(const FunctionDecl &Function) {
    for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
      if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
          Space && !Space->isAnonymousNamespace() &&
          !Space->Encloses(Construct.Outermost->getLexicalDeclContext())) {
        Found.push_back({"", "using namespace ::" + fullName(*Space) + ";"});
        Opened.push_back(Space);
      }
  }

  void addUsingDeclarations() {
    // A function may be defined outside its namespace.
    useNamespacesOf(*Construct.Function);
    for (const CompoundStmt *Block : Construct.Blocks)
      for (const Stmt *Node : Block->body())
        if (const auto *Declarations = dyn_cast<DeclStmt>(Node))
          if (const Decl *First = *Declarations->decl_begin();
              isa<UsingDecl, UsingDirectiveDecl, NamespaceAliasDecl>(First) && isOutside(*First) &&
              !namesData(*First))
            Found.push_back({"", Source.Text.of(Node->getSourceRange())});
  }

  std::vector<ir::LocalDeclaration> Found;

private:
  static bool isLocal(const Decl &Named) { return Named.getParentFunctionOrMethod() != nullptr; }

  /// A kernel has a parameter of that name.
  static bool namesData(const Decl &Item) {
    const auto *Using = dyn_cast<UsingDecl>(&Item);
    return Using && llvm::any_of(Using->shadows(), [](const UsingShadowDecl *Name) {
             const auto *Var = dyn_cast<VarDecl>(Name->getTargetDecl());
             return Var && !constantValue(*Var);
           });
  }

  static bool isOfClass(const Decl &Named) {
    return Named.getDeclContext()->getRedeclContext()->isRecord();
  }

  /// A class that holds the region has its plain name in the kernel already.
  bool isNested(const TagDecl &Tag) const {
    return Source.Ast->getLangOpts().CPlusPlus && isOfClass(Tag) && !isLocal(Tag) &&
           Tag.getIdentifier() &&
           lateSpelling(Source.Ast->getCanonicalTagType(&Tag)) != Tag.getName();
  }

  bool isOutside(const Decl &Named) const {
    if (Entered.count(dyn_cast_if_present<FunctionDecl>(Named.getParentFunctionOrMethod())) != 0)
      return false;
    // What a passed lambda names may come after the region.
    return Source.isBefore(Named.getLocation(), Construct.Where) ||
           Source.isBefore(Construct.statement().getEndLoc(), Named.getLocation());
  }

  /// `using namespace` hides nothing, so a name that two namespaces declare must be singled out.
  void keepUnhidden(const NamedDecl &Named) {
    const DeclContext *Owner = Named.getDeclContext()->getRedeclContext();
    if (Opened.empty() || !Owner->isFileContext() || !Named.getIdentifier() ||
        !Source.Text.isUserCode(Named.getLocation()))
      return;
    std::vector<const DeclContext *> Visible = Opened;
    for (const DeclContext *Scope = Construct.Outermost->getLexicalDeclContext(); Scope;
         Scope = Scope->getParent())
      Visible.push_back(Scope);
    if (llvm::any_of(Visible, [&](const DeclContext *Scope) {
          return Scope->isFileContext() && !Scope->Equals(Owner) &&
                 !Scope->lookup(Named.getDeclName()).empty();
        }))
      add(Named, "using ::" + fullName(Named), /*MayBeUnused=*/false);
  }

  void addConstant(const NamedDecl &Named, const std::string &Type, const APValue &Value) {
    const bool IsEnum = isa<VarDecl>(Named) && cast<VarDecl>(Named).getType()->isEnumeralType();
    add(Named, "constexpr " + Type + " " + Source.Text.nameOf(Named) + " = " +
                   (IsEnum ? "(" + Type + ")" : "") + literal(Value));
  }

  /// Each kernel of the region gets the declaration, and some may not need it.
  void add(const NamedDecl &Named, const std::string &Text, bool MayBeUnused = true) {
    if (Added.insert(&Named).second)
      Found.push_back(
          {Source.Text.nameOf(Named), (MayBeUnused ? "[[maybe_unused]] " : "") + Text + ";"});
  }

  Unit &Source;
  const Directive &Construct;
  std::set<const NamedDecl *> Added;
  std::set<const FunctionDecl *> Entered;
  /// The namespaces that the kernel's code comes from, but that the kernel does not stand in.
  std::vector<const DeclContext *> Opened;
};

} // namespace

std::vector<ir::LocalDeclaration> findLocalDeclarations(Unit &Source, const Directive &Construct) {
  Finder Search(Source, Construct);
  makeNamesPublic(Construct.statement(), Source);
  Search.addUsingDeclarations();
  Search.TraverseStmt(&Construct.statement());
  return Search.Found;
}

} // namespace acc2cuda::frontend
