#include "Frontend/Cxx/LocalTypes.h"
#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Names/MovedText.h"
#include "Source/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr StringRef Mark = "acc2cuda_local";

std::string movedName(const TagDecl &Tag) {
  const TagDecl *Definition = Tag.getDefinition();
  for (const auto *Note : (Definition ? Definition : &Tag)->specific_attrs<AnnotateAttr>())
    if (Note->getAnnotation().starts_with(Mark))
      return Note->getAnnotation().str();
  return "";
}

namespace {

/// Finds whether a definition names anything else of its function.
class Dependencies final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Dependencies(const TagDecl &Tag) : Tag(Tag) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override { return isReachable(*Use->getDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return !movedName(*Use.getDecl()).empty() || isReachable(*Use.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    const TagDecl *Named = Use.getDecl()->getAnonDeclWithTypedefName();
    return (Named && !movedName(*Named).empty()) || isReachable(*Use.getDecl());
  }

private:
  bool isReachable(const Decl &Named) const {
    return !Named.getParentFunctionOrMethod() ||
           Named.getCanonicalDecl() == Tag.getCanonicalDecl() ||
           Tag.Encloses(Named.getDeclContext());
  }

  const TagDecl &Tag;
};

} // namespace

/// The type, if all that the statement does is to define it and give it one name.
static TagDecl *onlyType(const DeclStmt &Node) {
  auto *Tag = dyn_cast<TagDecl>(*Node.decl_begin());
  if (!Tag || !Tag->isThisDeclarationADefinition() || !Tag->hasNameForLinkage() ||
      Node.getBeginLoc().isMacroID() || isa<EnumDecl>(Tag))
    return nullptr;
  const auto Count = std::distance(Node.decl_begin(), Node.decl_end());
  return Count == (Tag->getIdentifier() ? 1 : 2) ? Tag : nullptr;
}

void moveLocalTypes(Unit &Source) {
  std::set<const FunctionDecl *> Done;
  unsigned Count = 0;
  for (const Directive &Written : Source.Directives) {
    if (!Written.is(Compute) || Written.Pattern || Written.isTemplated() ||
        !Done.insert(Written.Function).second)
      continue;
    std::string Earlier;
    forEachNode(Written.Function->getBody(), [&](const Stmt &Node) {
      TagDecl *Tag = isa<DeclStmt>(Node) ? onlyType(cast<DeclStmt>(Node)) : nullptr;
      const auto Holds = [&](const Directive &Other) {
        return Other.is(Compute) && Source.isBefore(Other.Where, Node.getBeginLoc()) &&
               Source.isBefore(Node.getBeginLoc(), Other.statement().getEndLoc());
      };
      // It may apply to what follows the type, too.
      const auto IsInside = [&](SourceLocation Pragma) {
        return Source.isBefore(Node.getBeginLoc(), Pragma) &&
               Source.isBefore(Pragma, Node.getEndLoc());
      };
      if (!Tag || !movedName(*Tag).empty() || llvm::any_of(Source.OtherPragmas, IsInside) ||
          llvm::any_of(Source.Directives, Holds) || isa<CXXMethodDecl>(Written.Function) ||
          !Dependencies(*Tag).TraverseDecl(Tag))
        return;
      const std::string Space = Mark.str() + std::to_string(++Count);
      const std::string Name =
          Space + "::" +
          Source.Text.nameOf(Tag->getIdentifier() ? static_cast<const NamedDecl &>(*Tag)
                                                  : *Tag->getTypedefNameForAnonDecl());
      Tag->addAttr(AnnotateAttr::CreateImplicit(*Source.Ast, Name, nullptr, 0));
      prepareToMove(Source, Written, Node);
      Source.LateEdits.emplace_back(
          [&Source, &Written, Range = Node.getSourceRange(), Space, Name, Earlier] {
            const std::string Definition = Source.Text.of(Range);
            Source.MovedTypes[Written.Outermost] += withoutHiddenMacros(
                Source, Written, "namespace " + Space + " {\n" + Earlier + Definition + "\n}\n\n");
            Source.Text.replaceKeepingLines(Range, "using " + Name + ";");
          });
      Earlier += "using " + Name + ";\n";
    });
  }
}

static const TagDecl *localTypeIn(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Item : Arguments) {
    const TagDecl *Found =
        Item.getKind() == TemplateArgument::Type ? localTypeIn(Item.getAsType()) : nullptr;
    Found = Item.getKind() == TemplateArgument::Pack ? localTypeIn(Item.pack_elements()) : Found;
    if (Found)
      return Found;
  }
  return nullptr;
}

const TagDecl *localTypeIn(QualType Ty) {
  const TagDecl *Tag = innermostOf(Ty)->getAsTagDecl();
  if (Tag && Tag->getParentFunctionOrMethod())
    return movedName(*Tag).empty() ? Tag : nullptr;
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(Tag);
  return Class ? localTypeIn(Class->getTemplateArgs().asArray()) : nullptr;
}

bool hoistLocalType(const TagDecl &Tag, SourceLocation Place, Unit &Source) {
  const auto *Function = dyn_cast<FunctionDecl>(Tag.getDeclContext());
  const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
  const Stmt *Holder = nullptr;
  forEachNode(Function ? Function->getBody() : nullptr, [&](const Stmt &Node) {
    Holder = isa<DeclStmt>(Node) && *cast<DeclStmt>(Node).decl_begin() == &Tag ? &Node : Holder;
  });
  if (!Holder || !Class || !Class->getIdentifier() || Function->isTemplated() ||
      Function->isTemplateInstantiation() || isa<CXXMethodDecl>(Function) ||
      Function->isOutOfLine() || Tag.hasAttrs() || !Dependencies(Tag).TraverseDecl(&Tag))
    return false;
  if (Source.Again.expandMacrosAt({Holder->getBeginLoc(), Tag.getBeginLoc(), Tag.getEndLoc()}))
    return true;
  const auto Before = [&](SourceLocation Where) {
    const FileRange Bytes = Source.Text.bytesOf(Where);
    return FileRange{Bytes.File, Bytes.Begin, Bytes.Begin};
  };
  const std::string Space =
      "acc2cuda_of_line" + std::to_string(Source.Report.locate(Tag.getLocation()).Line);
  const std::string Name = Tag.getNameAsString();
  const FileRange Bytes =
      Source.Text.bytesOf({Tag.getBeginLoc(), Source.Text.endOfAttributes(Tag.getEndLoc())});
  Source.Again.change(
      {{Before(Place),
        "namespace { namespace " + Space + " {" + Source.Again.resumeAt(Tag.getBeginLoc()) +
            Source.Text.original(Bytes).str() + "; } }" + Source.Again.resumeAt(Place)},
       {Before(Holder->getBeginLoc()), "using " + Space + "::" + Name + "; "},
       Source.Again.keepingLines(Bytes, Tag.isFreeStanding() ? "" : Name)});
  return true;
}

} // namespace acc2cuda::frontend
