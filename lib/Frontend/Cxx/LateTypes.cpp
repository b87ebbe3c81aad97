#include "Frontend/Cxx/LateTypes.h"

#include "Frontend/Readers/Types.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr StringRef LateMark = "acc2cuda_late:";

static StringRef lateNameIn(const Attr *Note) {
  StringRef Text = isa<AnnotateAttr>(Note) ? cast<AnnotateAttr>(Note)->getAnnotation() : "";
  return Text.consume_front(LateMark) ? Text : "";
}

QualType innermostOf(QualType Ty) {
  while (!Ty->getPointeeType().isNull() || Ty->isArrayType())
    Ty = Ty->isArrayType() ? Ty->getAsArrayTypeUnsafe()->getElementType() : Ty->getPointeeType();
  return Ty;
}

void addLateType(QualType Ty, const std::string &Name, Unit &Source, ir::Region &Code) {
  Code.TypeParameters.push_back(Name);
  TagDecl *Tag = innermostOf(Ty)->getAsTagDecl();
  if (!Tag || llvm::is_contained(Source.LateTags, Tag->getFirstDecl()))
    return;
  const bool IsPlain = Ty.getCanonicalType() == Source.Ast->getCanonicalTagType(Tag);
  const std::string Note = LateMark.str() + (IsPlain ? Name : "acc2cuda::Innermost<" + Name + ">");
  Source.LateTags.emplace_back(Tag->getFirstDecl())
      ->addAttr(AnnotateAttr::CreateImplicit(*Source.Ast, Note, nullptr, 0));
}

void forgetLateTypes(Unit &Source) {
  for (TagDecl *Tag : std::exchange(Source.LateTags, {})) {
    llvm::erase_if(Tag->getAttrs(), [](const Attr *Note) { return !lateNameIn(Note).empty(); });
    if (Tag->getAttrs().empty())
      Tag->dropAttrs();
  }
}

/// Returns whether any of them is late.
static bool spellArguments(ArrayRef<TemplateArgument> Arguments, const ASTContext &Ast,
                           std::vector<std::string> &Into) {
  bool IsLate = false;
  for (const TemplateArgument &Item : Arguments) {
    if (Item.getKind() == TemplateArgument::Pack) {
      IsLate |= spellArguments(Item.pack_elements(), Ast, Into);
    } else if (Item.getKind() == TemplateArgument::Type) {
      IsLate |= !lateSpelling(innermostOf(Item.getAsType())).empty();
      Into.push_back(readType(Item.getAsType(), Ast).onHost().declare(""));
    } else {
      llvm::raw_string_ostream Out(Into.emplace_back());
      Item.print(Ast.getPrintingPolicy(), Out, /*IncludeType=*/false);
    }
  }
  return IsLate;
}

std::string lateSpelling(QualType Ty) {
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (!Tag)
    return "";
  for (const Attr *Note : Tag->getFirstDecl()->attrs())
    if (!lateNameIn(Note).empty())
      return lateNameIn(Note).str();
  const ASTContext &Ast = Tag->getASTContext();
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  std::vector<std::string> Arguments;
  const bool HasLateArgument =
      Instance && spellArguments(Instance->getTemplateArgs().asArray(), Ast, Arguments);
  const std::string List = Instance ? "<" + llvm::join(Arguments, ", ") + ">" : "";
  const auto *Outer = dyn_cast<TagDecl>(Tag->getDeclContext());
  const std::string Scope =
      Outer && Tag->getIdentifier() ? lateSpelling(Ast.getCanonicalTagType(Outer)) : "";
  // This form also serves before a `::`.
  if (!Scope.empty())
    return "std::enable_if_t<true, typename " + Scope + (Instance ? "::template " : "::") +
           Tag->getNameAsString() + List + ">";
  return HasLateArgument ? fullName(*Instance->getSpecializedTemplate()) + List : "";
}

} // namespace acc2cuda::frontend
