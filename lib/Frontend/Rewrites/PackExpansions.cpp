// In an instance of a template, the text of a pack's expansion stands for several expressions, so
// a kernel could not keep it.
//
//   s = (xs + ...);     if constexpr (sizeof...(xs) == 2) {
//                         auto &xs_0 = std::get<0>(std::tie(xs...)); auto &xs_1 = ...;
//                         s = ((xs_0) + (xs_1));
//                       } else { s = (xs + ...); }
#include "Frontend/Rewrites/Edits.h"
#include "Frontend/Rewrites/Rewrites.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Nothing if the pack is not one of \p Instance or of the templates round it.
static std::optional<unsigned> lengthOfPack(const NamedDecl &Pack, const FunctionDecl &Instance) {
  std::vector<ArrayRef<TemplateArgument>> Levels;
  for (const DeclContext *Scope = &Instance; Scope; Scope = Scope->getParent()) {
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    if (const FunctionDecl *Pattern =
            Function ? Function->getTemplateInstantiationPattern() : nullptr;
        Pattern && llvm::is_contained(Pattern->parameters(), &Pack))
      return llvm::count_if(Function->parameters(), [&](const ParmVarDecl *Parameter) {
        return Parameter->getDeclName() == Pack.getDeclName();
      });
    if (Function && Function->getTemplateSpecializationArgs())
      Levels.insert(Levels.begin(), Function->getTemplateSpecializationArgs()->asArray());
    else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
             Class && !Class->isExplicitSpecialization())
      Levels.insert(Levels.begin(), Class->getTemplateInstantiationArgs().asArray());
  }
  const auto LengthAt = [&](const auto *Parameter) -> std::optional<unsigned> {
    if (!Parameter || Parameter->getDepth() >= Levels.size())
      return std::nullopt;
    return Levels[Parameter->getDepth()][Parameter->getIndex()].pack_size();
  };
  return isa<TemplateTypeParmDecl>(Pack) ? LengthAt(cast<TemplateTypeParmDecl>(&Pack))
                                         : LengthAt(dyn_cast<NonTypeTemplateParmDecl>(&Pack));
}

namespace {

class PackExpander final : public ConstDynamicRecursiveASTVisitor {
public:
  PackExpander(const Directive &Construct, Unit &Source) : Construct(Construct), Source(Source) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return noteUse(Use->getDecl(), Use->getLocation());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Use) override {
    return noteUse(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitSizeOfPackExpr(const SizeOfPackExpr *Size) override {
    Expansions.push_back({Size->getSourceRange(), {}, nullptr});
    return noteUse(Size->getPack(), Size->getPackLoc());
  }
  bool VisitPackExpansionExpr(const PackExpansionExpr *List) override {
    Expansions.push_back({List->getSourceRange(), List->getPattern()->getSourceRange(), nullptr});
    return true;
  }
  bool VisitPackExpansionTypeLoc(PackExpansionTypeLoc List) override {
    Expansions.push_back({List.getSourceRange(), List.getPatternLoc().getSourceRange(), nullptr});
    return true;
  }
  bool VisitCXXFoldExpr(const CXXFoldExpr *Fold) override {
    Expansions.push_back({Fold->getSourceRange(), Fold->getPattern()->getSourceRange(), Fold});
    return true;
  }

  bool run() {
    const Directive &Written = *Construct.Pattern;
    TraverseStmt(&Written.statement());
    Expansions = llvm::filter_to_vector(
        Expansions, [&](const Expansion &Item) { return lengthOf(Item).has_value(); });
    const SourceLocation End = Source.Text.extentOf(Written.statement()).getEnd();
    std::vector<SourceLocation> Places{End};
    llvm::append_range(Places, llvm::make_first_range(Uses));
    for (const Expansion &Item : Expansions)
      Places.insert(Places.end(), {Item.Whole.getBegin(), Item.Whole.getEnd()});
    if (Expansions.empty())
      return false;
    if (Source.Again.expandMacrosAt(Places))
      return true;
    const FileRange Whole{Written.Bytes.File, Written.Bytes.Begin, Source.Text.bytesOf(End).End};
    const std::string Line = Source.Again.resumeAt(Written.Where);
    Source.Again.change(
        Source.Again.keepingLines(Whole, "{ " + head() + Line + expanded(Whole, 0) + " } else {" +
                                             Line + Source.Text.original(Whole).str() + " } }"));
    Source.Again.addFlag("--include=tuple");
    return true;
  }

private:
  struct Expansion {
    /// `sizeof...` has no pattern.
    SourceRange Whole, Pattern;
    const CXXFoldExpr *Fold;
  };

  bool noteUse(const NamedDecl *Pack, SourceLocation Where) {
    const std::optional<unsigned> Length =
        Pack && Pack->isParameterPack() ? lengthOfPack(*Pack, *Construct.Function) : std::nullopt;
    if (!Length)
      return true;
    Uses.emplace_back(Where, Pack);
    std::vector<std::string> &Names = Elements[Pack];
    while (Names.size() < *Length)
      Names.push_back(
          unusedName(Pack->getNameAsString() + "_" + std::to_string(Names.size()), Source));
    return true;
  }

  bool holds(FileRange Outer, SourceRange Inner) const {
    const FileRange Bytes = Source.Text.bytesOf(Inner);
    return Outer.Begin <= Bytes.Begin && Bytes.End <= Outer.End;
  }

  /// A pack in an inner expansion belongs to that one.
  std::optional<unsigned> lengthOf(const Expansion &Item) const {
    const FileRange Whole = Source.Text.bytesOf(Item.Whole);
    for (const auto &[Where, Pack] : Uses)
      if (holds(Whole, Where) &&
          llvm::none_of(Expansions, [&, Where = Where](const Expansion &Inner) {
            return Inner.Whole != Item.Whole && holds(Whole, Inner.Whole) &&
                   holds(Source.Text.bytesOf(Inner.Whole), Where);
          }))
        return Elements.lookup(Pack).size();
    return std::nullopt;
  }

  std::string head() const {
    std::vector<std::string> Tests;
    std::string Declarations;
    for (const auto &[Pack, Names] : Elements) {
      const char *Form = isa<ParmVarDecl>(Pack) ? "auto &{0} = std::get<{1}>(std::tie({2}...)); "
                         : isa<TypeDecl>(Pack)
                             ? "using {0} = std::tuple_element_t<{1}, std::tuple<{2}...>>; "
                             : "constexpr auto {0} = std::get<{1}>(std::make_tuple({2}...)); ";
      Tests.push_back(llvm::formatv("sizeof...({0}) == {1}", Pack->getName(), Names.size()));
      for (const auto &[Position, Name] : llvm::enumerate(Names))
        Declarations += llvm::formatv(Form, Name, Position, Pack->getName());
    }
    return "if constexpr (" + llvm::join(Tests, " && ") + ") { " + Declarations;
  }

  std::string folded(const CXXFoldExpr &Fold, std::vector<std::string> Terms, unsigned Position) {
    if (Fold.getInit())
      Terms.insert(Fold.isRightFold() ? Terms.end() : Terms.begin(),
                   expanded(Source.Text.bytesOf(Fold.getInit()->getSourceRange()), Position));
    if (Terms.empty())
      return Fold.getOperator() == BO_Comma ? "void()"
                                            : (Fold.getOperator() == BO_LAnd ? "true" : "false");
    const std::string Sign = " " + BinaryOperator::getOpcodeStr(Fold.getOperator()).str() + " ";
    if (Fold.isLeftFold())
      return std::string(Terms.size(), '(') + llvm::join(Terms, ")" + Sign) + ")";
    return "(" + llvm::join(Terms, Sign + "(") + std::string(Terms.size(), ')');
  }

  /// The text of \p Range, in which each pack outside an expansion is its element \p Position.
  std::string expanded(FileRange Range, unsigned Position) {
    const SourceText &Text = Source.Text;
    std::vector<TextChange> Changes;
    std::set<SourceLocation> Commas;
    for (const Expansion &Item : Expansions) {
      if (!holds(Range, Item.Whole))
        continue;
      std::vector<std::string> Terms(*lengthOf(Item));
      for (unsigned Next = 0; Next < Terms.size() && Item.Pattern.isValid(); ++Next)
        Terms[Next] = expanded(Text.bytesOf(Item.Pattern), Next);
      const std::string New = Item.Fold                ? folded(*Item.Fold, Terms, Position)
                              : Item.Pattern.isValid() ? llvm::join(Terms, ", ")
                                                       : std::to_string(Terms.size()) + "UL";
      Changes.push_back(Source.Again.keepingLines(Text.bytesOf(Item.Whole), New));
      // An empty list takes one of its commas along.
      for (const SourceLocation Beside :
           {Text.tokenBefore(Item.Whole.getBegin()), Text.tokenAfter(Item.Whole.getEnd())})
        if (New.empty() && Text.original(Text.bytesOf(Beside)) == "," &&
            Commas.insert(Beside).second) {
          Changes.push_back({Text.bytesOf(Beside), ""});
          break;
        }
    }
    for (const auto &[Where, Pack] : Uses)
      if (holds(Range, Where) && Position < Elements[Pack].size())
        Changes.push_back({Text.bytesOf(Where), Elements[Pack][Position]});
    // Of changes that start together, the longest covers the others.
    llvm::erase_if(Changes, [All = Changes](const TextChange &Item) {
      return llvm::any_of(All, [&](const TextChange &Other) {
        return Other.Bytes.Begin == Item.Bytes.Begin && Other.Bytes.End > Item.Bytes.End;
      });
    });
    return withChanges(Range, Changes, Text);
  }

  const Directive &Construct;
  Unit &Source;
  SmallVector<Expansion> Expansions;
  std::vector<std::pair<SourceLocation, const NamedDecl *>> Uses;
  llvm::MapVector<const NamedDecl *, std::vector<std::string>> Elements;
};

} // namespace

bool expandPacks(const Directive &Construct, Unit &Source) {
  return PackExpander(Construct, Source).run();
}

} // namespace acc2cuda::frontend
