#include "Frontend/Cxx/Access.h"

#include "Frontend/Cxx/LateTypes.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

/// The member's declaration as the class has it written.
static const Decl &writtenInClass(const NamedDecl &Member) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Member)) {
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    const FunctionDecl *First = (Pattern ? Pattern : Function)->getFirstDecl();
    return First->getDescribedFunctionTemplate()
               ? static_cast<const Decl &>(*First->getDescribedFunctionTemplate())
               : *First;
  }
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Member))
    return *Instance->getSpecializedTemplate()->getCanonicalDecl();
  return *Member.getCanonicalDecl();
}

/// With its attributes, the other names that it declares, and its semicolon or its body.
static SourceRange wholeDeclaration(const Decl &Member, const SourceText &Text) {
  const ArrayRef<Token> Tokens = Text.tokens();
  const auto At = [&](SourceLocation Where) {
    return llvm::find_if(Tokens, [&](const Token &Seen) { return Seen.getLocation() == Where; });
  };
  const Token *First = At(Member.getBeginLoc());
  const Token *Last = At(Member.getEndLoc());
  if (First == Tokens.end() || Last == Tokens.end())
    return {};
  while (!First[-1].isOneOf(tok::semi, tok::colon, tok::l_brace, tok::r_brace))
    --First;
  const bool HasBody = Member.getAsFunction() && Last->is(tok::r_brace);
  for (int Depth = 0; !HasBody && (Depth != 0 || !Last->is(tok::semi));) {
    ++Last;
    Depth += Last->is(tok::l_brace) - Last->is(tok::r_brace);
  }
  return {First->getLocation(), Last->getLocation()};
}

/// A derived class may use the padding of a class that has private data, and of no plain struct.
static void keepLayout(const CXXRecordDecl &Class, Unit &Source) {
  if (!Class.isUnion() && Class.getNumBases() == 0 && !Class.isPolymorphic() &&
      llvm::none_of(Class.ctors(), std::mem_fn(&CXXConstructorDecl::isUserProvided)) &&
      Source.MadePublic.insert(Class.getBraceRange().getEnd()).second)
    // At the end, it would make the class too long for nvcc.
    Source.Text.wrap(
        Class.getBraceRange().getBegin(), "",
        std::string(" private: [[no_unique_address]] struct {} acc2cuda_same_layout;") +
            (Class.isClass() ? "" : " public:"));
}

void makePublic(const NamedDecl &Member, Unit &Source) {
  const Decl &Written = writtenInClass(Member);
  const AccessSpecifier Access = Written.getAccess();
  if (!isa<CXXRecordDecl>(Member.getDeclContext()) || Access == AS_public || Access == AS_none ||
      !Source.Text.isUserCode(Written.getLocation()))
    return;
  if (const SourceRange Range = wholeDeclaration(Written, Source.Text);
      Range.isValid() && Source.MadePublic.insert(Range.getBegin()).second)
    Source.LateEdits.emplace_back([&Text = Source.Text, Range, Access] {
      Text.wrap(Range, "public: ", Access == AS_private ? " private:" : " protected:");
    });
  if (isa<FieldDecl>(Member))
    keepLayout(*cast<CXXRecordDecl>(Member.getDeclContext()), Source);
}

void makePublic(QualType Ty, Unit &Source) {
  if (const auto *Alias = Ty->getAs<TypedefType>())
    makePublic(*Alias->getDecl(), Source);
  for (const TagDecl *Tag = innermostOf(Ty)->getAsTagDecl(); Tag;
       Tag = dyn_cast<TagDecl>(Tag->getDeclContext())) {
    makePublic(*Tag, Source);
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag))
      for (const TemplateArgument &Item : Instance->getTemplateArgs().asArray())
        if (Item.getKind() == TemplateArgument::Type)
          makePublic(Item.getAsType(), Source);
  }
}

namespace {

struct NamedMembers final : ConstDynamicRecursiveASTVisitor {
  explicit NamedMembers(Unit &Source) : Source(Source) {}

  bool VisitVarDecl(const VarDecl *Var) override {
    return makePublic(Var->getType(), Source), true;
  }
  bool VisitTypeLoc(TypeLoc Use) override { return makePublic(Use.getType(), Source), true; }
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    makePublic(Use->getType(), Source);
    const auto *Enumeration = dyn_cast<EnumDecl>(Use->getDecl()->getDeclContext());
    makePublic(Enumeration ? static_cast<const NamedDecl &>(*Enumeration) : *Use->getDecl(),
               Source);
    return true;
  }

  Unit &Source;
};

} // namespace

void makeNamesPublic(const Stmt &Code, Unit &Source) { NamedMembers(Source).TraverseStmt(&Code); }

} // namespace acc2cuda::frontend
