// Declarations that a kernel cannot have as they are.
#include "Frontend/Readers/Types.h"
#include "Frontend/Rewrites/Edits.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "Source/Syntax.h"

#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Whether the variable means the same in front of \p Outermost, and is set before the program
/// runs.
static bool canStandBefore(const VarDecl &Var, const Decl &Outermost, const Unit &Source) {
  bool NamesOnlyGlobals = true;
  forEachNode(Var.getInit(), [&](const Stmt &Node) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Node))
      NamesOnlyGlobals &= Use->getDecl()->getDeclContext()->getRedeclContext()->isFileContext();
  });
  const SourceLocation Place = Source.Text.sources().getExpansionLoc(Outermost.getBeginLoc());
  return NamesOnlyGlobals && !Var.hasAttrs() && Var.getTLSKind() == VarDecl::TLS_None &&
         canName(Var.getType(), Place, *Source.Ast->getTranslationUnitDecl()) &&
         (!Var.hasInit() || Var.getInit()->isConstantInitializer(*Source.Ast, /*ForRef=*/false));
}

static std::string initialiserText(const VarDecl &Var, bool IsBoxed, const Unit &Source) {
  const Expr *Init = Var.getInit();
  if (!Init || !Source.isBefore(Var.getLocation(), Init->getEndLoc()))
    return "";
  const std::string Value = Source.Text.spellingsOf(Init->getSourceRange());
  if (IsBoxed)
    return isa<InitListExpr>(Init) ? " = " + Value : " = {" + Value + "}";
  return Var.getInitStyle() == VarDecl::CInit || !isa<CXXConstructExpr>(Init->IgnoreImplicit())
             ? " = " + Value
             : Source.Text.spellingsOf(
                   {Source.Text.tokenAfter(Var.getLocation()), Var.getEndLoc()});
}

bool hoistVariable(const VarDecl &Var, bool IsInRegion, Unit &Source) {
  const DeclStmt *Holder = statementOf(Var);
  const Decl *Outermost = outermostAt(Var.getLocation(), Source);
  if (!Holder || !Outermost)
    return false;
  const auto &Function = cast<FunctionDecl>(*Var.getLexicalDeclContext());
  const SourceManager &Sources = Source.Text.sources();
  const bool IsExtern = Var.hasExternalStorage();
  // Other files would go on sharing the variable of their own copy of the function.
  if (Function.getTemplateInstantiationPattern() || (IsExtern && Function.isOutOfLine()) ||
      (!IsExtern && Function.isInlined() && Function.isExternallyVisible() &&
       !Sources.isInMainFile(Function.getLocation())))
    return false;
  Edits Changes(Source);
  for (const Decl *Item : Holder->decls()) {
    const auto *Moved = dyn_cast<VarDecl>(Item);
    if (!Moved || !canStandBefore(*Moved, *Outermost, Source))
      return false;
    const std::string Name =
        IsExtern ? Moved->getNameAsString()
                 : unusedName(Moved->getNameAsString() + "_in_" +
                                  (Function.getIdentifier() ? Function.getName().str() : "member"),
                              Source);
    // A region would get a private copy of a scalar, but shares an array.
    const bool IsBoxed = IsInRegion && !IsExtern && Moved->getType()->isScalarType();
    const std::string Use = IsBoxed ? Name + "[0]" : Name;
    Changes.hoist(*Outermost, Moved->getLocation(),
                  (IsExtern ? "extern " : "static ") +
                      declareFully(Moved->getType(), IsBoxed ? Name + "[1]" : Name, *Source.Ast) +
                      initialiserText(*Moved, IsBoxed, Source) + ";");
    const auto IsNamesake = [&](const Decl *Other) {
      const auto *Local = dyn_cast<VarDecl>(Other);
      return Local && !Local->hasExternalStorage() && Local->getName() == Name;
    };
    if (llvm::any_of(Function.decls(), IsNamesake) ||
        llvm::any_of(Function.parameters(), IsNamesake))
      return false;
    forEachNode(IsExtern ? nullptr : Function.getBody(), [&](const Stmt &Node) {
      if (const auto *Old = dyn_cast<DeclRefExpr>(&Node); Old && Old->getDecl() == Moved)
        Changes.replace(Old->getLocation(), Use);
    });
  }
  Changes.replace(Holder->getSourceRange(), ";");
  return Changes.submit();
}

namespace {

/// Turns `t[i][j]` into `t[(i) * t_length + (j)]`.
struct RowFlattener {
  /// \p Subscripts are those round \p Node, outermost first.
  void visit(const Stmt *Node, std::vector<const ArraySubscriptExpr *> Subscripts = {},
             bool Decays = false) {
    if (const auto *Use = dyn_cast_if_present<DeclRefExpr>(Node); Use && Use->getDecl() == &Var) {
      std::reverse(Subscripts.begin(), Subscripts.end());
      Fits &= Decays || Subscripts.size() > Lengths.size();
      rewrite(*Use, ArrayRef(Subscripts).take_front(Lengths.size() + 1));
    } else if (const auto *Element = dyn_cast_if_present<ArraySubscriptExpr>(Node)) {
      visit(Element->getIdx());
      Subscripts.push_back(Element);
      visit(Element->getBase()->IgnoreImpCasts(), Subscripts, Decays);
    } else if (Node) {
      for (const Stmt *Child : Node->children())
        visit(Child, {}, isa<ImplicitCastExpr>(Node));
    }
  }

  void rewrite(const DeclRefExpr &Use, ArrayRef<const ArraySubscriptExpr *> Subscripts) {
    // Only a row of the last level is a plain pointer.
    Fits &= Subscripts.size() >= Lengths.size();
    if (!Fits)
      return;
    const bool IsRow = Subscripts.size() == Lengths.size();
    Changes.replace({Use.getLocation(), Text.tokenAfter(Use.getLocation())},
                    (IsRow ? "(&" : "") + Var.getNameAsString() + "[" +
                        std::string(Lengths.size(), '('));
    for (const auto &[Position, Element] : llvm::enumerate(Subscripts)) {
      const SourceLocation Bracket = Element->getRBracketLoc();
      const std::string Scale =
          Position == Lengths.size() ? ")" : (Position == 0 ? ") * " : ")) * ") + Lengths[Position];
      if (Position + 1 < Subscripts.size())
        Changes.replace({Bracket, Text.tokenAfter(Bracket)}, Scale + " + (");
      else
        Changes.replace(Bracket, Scale + (IsRow ? "])" : "]"));
    }
  }

  const VarDecl &Var;
  const SourceText &Text;
  Edits &Changes;
  /// The variables that hold the lengths of all dimensions but the first.
  std::vector<std::string> Lengths{}; // NOLINT(readability-redundant-member-init): lists omit it.
  bool Fits = true;
};

} // namespace

bool flattenRows(const VarDecl &Var, Unit &Source) {
  const DeclStmt *Holder = statementOf(Var);
  if (!Holder)
    return false;
  Edits Changes(Source);
  RowFlattener Uses{Var, Source.Text, Changes};
  std::string Lengths;
  auto Array = Var.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAs<ArrayTypeLoc>();
  if (!Array)
    return false;
  Changes.after(Array.getLBracketLoc(), "(");
  while (Array.getElementLoc().getType()->isVariablyModifiedType()) {
    const auto Row = Array.getElementLoc().getAs<ArrayTypeLoc>();
    if (!Row || Row.getSizeExpr()->HasSideEffects(*Source.Ast))
      return false;
    Changes.replace({Array.getRBracketLoc(), Row.getLBracketLoc()}, ") * (");
    Lengths += "const long " +
               Uses.Lengths.emplace_back(unusedName(Var.getNameAsString() + "_length", Source)) +
               " = " + Source.Text.spellingsOf(Row.getSizeExpr()->getSourceRange()) + "; ";
    Array = Row;
  }
  Changes.before(Array.getRBracketLoc(), ")");
  Changes.before(Holder->getBeginLoc(), Lengths);
  Uses.visit(cast<FunctionDecl>(Var.getDeclContext())->getBody());
  return Uses.Fits && Changes.submit();
}

bool splitBinding(const DecompositionDecl &Whole, Unit &Source) {
  const auto *Copy = dyn_cast<ArrayInitLoopExpr>(Whole.getInit()->IgnoreImplicit());
  const Expr *Array = Copy ? Copy->getCommonExpr()->getSourceExpr() : nullptr;
  if (!Array || Array->HasSideEffects(*Source.Ast) || Whole.isCXXForRangeDecl() ||
      Copy->getSubExpr()->getType()->isArrayType())
    return false;
  std::vector<std::string> Parts;
  for (const BindingDecl *Binding : Whole.bindings())
    Parts.push_back(Binding->getNameAsString() + " = (" +
                    Source.Text.spellingsOf(Array->getSourceRange()) + ")[" +
                    std::to_string(Parts.size()) + "]");
  Edits Changes(Source);
  Changes.replace({Whole.getLocation(), Whole.getEndLoc()}, " " + llvm::join(Parts, ", "));
  return Changes.submit();
}

bool nameType(QualType Ty, Unit &Source) {
  while (Ty->isPointerType() || Ty->isReferenceType() || Ty->isArrayType())
    Ty =
        Ty->isArrayType() ? QualType(Ty->getArrayElementTypeNoTypeQual(), 0) : Ty->getPointeeType();
  const RecordDecl *Record = Ty->getAsRecordDecl();
  if (!Record || Record->isLambda() || Record->isFreeStanding() ||
      Record->isAnonymousStructOrUnion() ||
      (Record->getDeclContext()->isRecord() && !Source.Ast->getLangOpts().CPlusPlus))
    return false;
  const DeclStmt *Holder = statementOf(*Record);
  if (Record->hasNameForLinkage() && (!Holder || !Record->getIdentifier()))
    return false;
  Edits Changes(Source);
  const std::string Name =
      Record->getIdentifier()
          ? Record->getNameAsString()
          : unusedName("type_of_line" +
                           std::to_string(Source.Report.locate(Record->getLocation()).Line),
                       Source);
  if (!Record->getIdentifier())
    Changes.before(Record->getBraceRange().getBegin(), " " + Name + " ");
  if (!Holder)
    return Changes.submit();
  // The words before the type, such as `static`, belong to the variables.
  const SourceRange Words(Holder->getBeginLoc(), Source.Text.tokenBefore(Record->getBeginLoc()));
  const bool HasWords = Holder->getBeginLoc() != Record->getBeginLoc();
  if (HasWords)
    Changes.replace(Words, "");
  Changes.after(Source.Text.endOfAttributes(Record->getEndLoc()),
                "; " + (HasWords ? Source.Text.spellingsOf(Words) : "") +
                    Record->getKindName().str() + " " + Name + " ");
  return Changes.submit();
}

} // namespace acc2cuda::frontend
