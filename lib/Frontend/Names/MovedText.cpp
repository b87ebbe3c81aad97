#include "Frontend/Names/MovedText.h"
#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Readers/Types.h"
#include "IR/Expr.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool isIn(const FileRange &Range, SourceLocation Where, const Unit &Source) {
  const auto [File, Offset] = Source.Text.sources().getDecomposedExpansionLoc(Where);
  return File == Range.File && Offset >= Range.Begin && Offset < Range.End;
}

/// Whether a macro of the user has made the token with `#`. A change to the layout or the names of
/// the macro's argument would change the string.
static bool isQuotedArgument(const Token &Seen, const SourceManager &Sources) {
  SourceLocation Where = Seen.getLocation();
  if (!Seen.is(tok::string_literal) || Where.isFileID() ||
      !Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Where)))
    return false;
  while (Sources.isMacroArgExpansion(Where))
    Where = Sources.getImmediateSpellingLoc(Where);
  return !Sources.isInSystemMacro(Sources.getImmediateExpansionRange(Where).getBegin());
}

static void expandMacros(Unit &Source, const Directive &Construct, const FileRange &Range) {
  SourceText &Text = Source.Text;
  const SourceManager &Sources = Text.sources();
  const SourceLocation Kernels = Source.placeOfKernels(Construct);
  std::set<SourceLocation> Uses;
  for (const auto &[Use, Definition] : Source.MacroUses) {
    if (!isIn(Range, Use, Source))
      continue;
    const IdentifierInfo &Name = Text.wordAt(Use);
    // The host computes bounds and sizes at the directive.
    const bool IsSame = llvm::all_of(std::array{Kernels, Construct.Where},
                                     [&, Own = Definition](SourceLocation Where) {
                                       const MacroInfo *There = Text.macroAt(Name, Where);
                                       return There && There->getDefinitionLoc() == Own;
                                     });
    if (Definition.isInvalid() || !IsSame || Source.PassingMacros.count(&Name) != 0)
      Uses.insert(Sources.getExpansionLoc(Use));
  }
  // Once one use has gone, the others would count differently.
  if (llvm::any_of(Source.Counters, [&](SourceLocation Use) { return isIn(Range, Use, Source); }))
    for (const SourceLocation Use : Source.Counters)
      Uses.insert(Sources.getExpansionLoc(Use));

  for (const Token &Seen : Text.tokens()) {
    const SourceLocation Where = Seen.getLocation();
    if (Seen.is(tok::identifier) && Source.PassingMacros.count(Seen.getIdentifierInfo()) != 0 &&
        isIn(Range, Where, Source) && Text.macroAt(*Seen.getIdentifierInfo(), Kernels))
      Source.HiddenMacros[&Construct].insert(Seen.getIdentifierInfo()->getName().str());
    if (isQuotedArgument(Seen, Sources) && isIn(Range, Where, Source))
      Text.expand(Where);
  }
  Text.expandAll(Uses);
}

static void keepPacking(Unit &Source, const Directive &Construct, const DeclStmt &Node) {
  const auto Record = llvm::find_if(Node.decls(), [](const Decl *Item) {
    return isa<RecordDecl>(Item) && cast<RecordDecl>(Item)->isThisDeclarationADefinition();
  });
  if (Record == Node.decl_end())
    return;
  const SourceLocation Kernels = Source.placeOfKernels(Construct);
  const bool MayDiffer = llvm::any_of(Source.OtherPragmas, [&](SourceLocation Where) {
    return Source.isBefore(Where, Kernels) != Source.isBefore(Where, Node.getBeginLoc());
  });
  if (!MayDiffer || !Source.Packed.insert(Node.getBeginLoc()).second)
    return;
  const auto *Packing = (*Record)->getAttr<MaxFieldAlignmentAttr>();
  Source.Text.wrap(Node.getSourceRange(),
                   "_Pragma(\"pack(push)\") _Pragma(\"pack(" +
                       (Packing ? std::to_string(Packing->getAlignment() / 8) : "") + ")\") ",
                   " _Pragma(\"pack(pop)\")");
}

static std::string functionName(const PredefinedExpr &Name) {
  std::string Text = Name.getFunctionName()->getBytes().str();
  if (Name.getIdentKind() != PredefinedIdentKind::PrettyFunction)
    return ir::quoted(Text);
  // The host's compiler puts `*` and `&` next to the type.
  for (std::size_t At = 0; (At = Text.find_first_of("*&", At + 1)) != std::string::npos;) {
    const std::size_t End = Text.find_first_not_of("*&", At);
    if (Text[At - 1] != ' ' || End == std::string::npos)
      continue;
    if (llvm::isAlpha(Text[End]) || Text[End] == '_')
      Text.insert(End, " ");
    Text.erase(At - 1, 1);
  }
  return ir::quoted(Text);
}

/// The value of `__builtin_LINE()` or one of its kin. Empty if it has no literal.
static std::string valueOf(const SourceLocExpr &Place, const ASTContext &Ast) {
  const APValue Value = Place.EvaluateInContext(Ast, nullptr);
  if (Value.isInt())
    return literal(Value);
  const auto *Text =
      dyn_cast_if_present<StringLiteral>(Value.getLValueBase().dyn_cast<const Expr *>());
  return Text ? "(+" + ir::quoted(Text->getBytes().str()) + ")" : "";
}

namespace {

/// A kernel may hold a variable as a reference, a pointer or a constant, so it cannot ask its type.
class TypeSpeller final : public ConstDynamicRecursiveASTVisitor {
public:
  TypeSpeller(Unit &Source, const Directive &Construct) : Source(Source), Construct(Construct) {}

  /// The class round the region is a template parameter, which takes no qualifier and no arguments.
  bool TraverseTypeLoc(TypeLoc Use, bool TraverseQualifier) override {
    const bool NamesClass =
        Use && (Use.getAs<TagTypeLoc>() || Use.getAs<TemplateSpecializationTypeLoc>());
    const TagDecl *Tag = NamesClass ? Use.getType()->getAsTagDecl() : nullptr;
    if (!Tag || !Tag->Encloses(Construct.Function) ||
        !llvm::is_contained(Source.LateTags, Tag->getFirstDecl()))
      return ConstDynamicRecursiveASTVisitor::TraverseTypeLoc(Use, TraverseQualifier);
    if (Use.getBeginLoc() != Use.getEndLoc())
      Source.Text.replaceInKernel(Use.getSourceRange(), lateSpelling(Use.getType()));
    return true;
  }

  bool VisitTypeOfExprTypeLoc(TypeOfExprTypeLoc Use) override {
    spell(Use);
    return true;
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Use) override {
    const auto *Name = dyn_cast<DeclRefExpr>(Use.getUnderlyingExpr());
    if (!spell(Use) && Name && !Use.getType()->isReferenceType())
      Source.Text.replaceInKernel(Use.getSourceRange(),
                                  "std::remove_reference_t<decltype(" +
                                      Source.Text.tokensOf(Name->getSourceRange()) + ")>");
    return true;
  }

private:
  bool spell(TypeLoc Use) {
    const QualType Ty = Use.getType().getCanonicalType();
    const QualType Value = Ty.getNonReferenceType();
    if (Ty->isDependentType() || Ty->isVariablyModifiedType() || typeProblem(Value, *Source.Ast) ||
        Source.Text.sources().isInSystemMacro(Use.getBeginLoc()))
      return false;
    const ir::Type Plain = readType(Ty, *Source.Ast);
    // A template's arguments may be declared after its kernels.
    if (Construct.Pattern && !Value->getPointeeOrArrayElementType()->isBuiltinType())
      return false;
    Source.Text.replaceInKernel(Use.getSourceRange(),
                                "std::enable_if_t<true, " + Plain.declare("") + ">");
    return true;
  }

  Unit &Source;
  const Directive &Construct;
};

} // namespace

void prepareToMove(Unit &Source, const Directive &Construct, const Stmt &Code) {
  expandMacros(Source, Construct, Source.Text.bytesOf(Code.getSourceRange()));
  TypeSpeller(Source, Construct).TraverseStmt(&Code);
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Code))
    keepPacking(Source, Construct, *Declarations);
  forEachNode(&Code, [&](const Stmt &Node) {
    if (const auto *Block = dyn_cast<CompoundStmt>(&Node))
      for (const Stmt *Child : llvm::make_filter_range(Block->body(), llvm::IsaPred<DeclStmt>))
        keepPacking(Source, Construct, cast<DeclStmt>(*Child));
    if (!isa<PredefinedExpr, SourceLocExpr>(Node) ||
        Source.Text.sources().isInSystemMacro(Node.getBeginLoc()))
      return;
    const auto *Name = dyn_cast<PredefinedExpr>(&Node);
    // In C, lowerC has seen to these.
    if (Name && !Source.Ast->getLangOpts().CPlusPlus)
      return;
    const std::string Value =
        Name ? functionName(*Name) : valueOf(cast<SourceLocExpr>(Node), *Source.Ast);
    if (!Value.empty())
      Source.Text.replaceInKernel(Node.getSourceRange(), Value);
  });
}

std::string withoutHiddenMacros(const Unit &Source, const Directive &Construct,
                                const std::string &Text) {
  const auto Found = Source.HiddenMacros.find(&Construct);
  if (Found == Source.HiddenMacros.end())
    return Text;
  std::string Before = "\n";
  std::string After;
  for (const std::string &Name : Found->second) {
    Before += "#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n";
    After += "#pragma pop_macro(\"" + Name + "\")\n";
  }
  return Before + Text + After;
}

} // namespace acc2cuda::frontend
