// The arrays in `reduction` and `private` that are more than a section of a variable.
#include "Frontend/Readers/Types.h"
#include "Frontend/Rewrites/Edits.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "Source/Syntax.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool isInFile(const Operand &Written) {
  return !Written.IsQuoted && llvm::all_of(Written.Tokens, [](const Token &Word) {
    return Word.getLocation().isFileID();
  });
}

bool nameReducedArray(const Directive &Written, const DataItem &Item, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  const Expr *Path = Item.Name->Resolved;
  const ConstantArrayType *Array = Ast.getAsConstantArrayType(Path->getType());
  bool IsFixed = Item.root() && (Array || !Item.Dimensions.empty());
  forEachNode(Path, [&](const Stmt &Node) {
    const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
    IsFixed &= !Var || !assignsTo(Written.statement(), *Var);
  });
  const auto *Member = dyn_cast<MemberExpr>(Path);
  const std::string Name =
      IsFixed ? unusedName(Item.root()->getNameAsString() + "_" +
                               (Member ? Member->getMemberDecl()->getNameAsString() : "row"),
                           Source)
              : "";
  Edits Changes(Source);
  const auto IsPath = [&](const Expr *Code) {
    return Code->getStmtClass() == Path->getStmtClass() && areSame(Code, Path, Ast);
  };
  std::set<const Stmt *> InClauses;
  forEachNode(Written.Carrier, [&](const Stmt &Node) {
    if (const Directive *Inner = Source.directiveAt(&Node))
      for (const Clause &Given : Inner->Clauses)
        for (const DataItem &Other : Given.Items) {
          if (!IsPath(Other.Name->Resolved))
            continue;
          // A data clause goes on naming the member, which it may attach.
          InClauses.insert(Other.Name->Resolved);
          IsFixed &=
              isInFile(*Other.Name) && (Array || !Other.Dimensions.empty() || Given.isData());
          if (IsFixed && !Given.isData())
            Changes.replace(Other.Name->Resolved->getSourceRange(),
                            Other.Dimensions.empty()
                                ? Name + "[0:" + std::to_string(Array->getZExtSize()) + "]"
                                : Name);
        }
    const auto *Decay = dyn_cast<ImplicitCastExpr>(&Node);
    if (const Expr *Use = Decay ? Decay->getSubExpr()->IgnoreParens() : nullptr;
        Use && IsPath(Use) && InClauses.insert(Use).second)
      Changes.replace(Use->getSourceRange(), Name);
    // Any other use needs the array's own type.
    if (const auto *Use = dyn_cast<Expr>(&Node); Use && IsPath(Use))
      IsFixed &= InClauses.count(Use) != 0;
  });
  if (!IsFixed)
    return false;
  const QualType Pointer =
      Path->getType()->isArrayType() ? Ast.getArrayDecayedType(Path->getType()) : Path->getType();
  Changes.before(
      Written,
      "{ " + (Ast.getLangOpts().CPlusPlus ? "auto *" + Name : declareFully(Pointer, Name, Ast)) +
          " = " + wordsOf(*Item.Name, Source) + ";");
  Changes.after(Source.Text.extentOf(Written.statement()).getEnd(), " }");
  return Changes.submit();
}

/// Whether \p Node is a statement such as `p[i][j] += e` or `p[i][j] = p[i][j] + e`.
static bool foldsInto(const Stmt &Node, const VarDecl *Var, ir::ReductionOp Op,
                      const ASTContext &Ast) {
  using R = ir::ReductionOp;
  static const std::map<BinaryOperatorKind, R> Folds = {{BO_Add, R::Sum},     {BO_Sub, R::Sum},
                                                        {BO_Mul, R::Product}, {BO_And, R::BitAnd},
                                                        {BO_Or, R::BitOr},    {BO_Xor, R::BitXor}};
  const Expr *Target = storedBy(Node);
  if (!Target || rootOf(Target) != Var || !Target->getType()->isArithmeticType())
    return false;
  const auto *Store = dyn_cast<BinaryOperator>(&Node);
  if (!Store)
    return Op == R::Sum;
  const auto *Step = dyn_cast<BinaryOperator>(Store->getRHS()->IgnoreParenImpCasts());
  const bool IsShort = Store->isCompoundAssignmentOp();
  if (!IsShort && (!Step || !areSame(Target, Step->getLHS(), Ast)))
    return false;
  const auto Row = Folds.find(
      IsShort ? BinaryOperator::getOpForCompoundAssignment(Store->getOpcode()) : Step->getOpcode());
  return Row != Folds.end() && Row->second == Op &&
         !mentions(IsShort ? Store->getRHS() : Step->getRHS(), Var);
}

bool reduceAtomically(const Directive &Written, const DataItem &Item, ir::ReductionOp Op,
                      Unit &Source) {
  Edits Changes(Source);
  bool IsOnlyFolded = true;
  const std::function<void(const Stmt *)> Visit = [&](const Stmt *Node) {
    const Directive *Inner = Source.directiveAt(Node);
    if (!Node || (Inner && Inner->is(Atomic)))
      return;
    if (Inner)
      Visit(&Inner->statement());
    else if (foldsInto(*Node, Item.variable(), Op, *Source.Ast))
      Changes.before(Node->getBeginLoc(), "_Pragma(\"acc atomic\") ");
    else if (isa<Expr, DeclStmt>(Node))
      IsOnlyFolded &= !mentions(Node, Item.variable());
    else
      llvm::for_each(Node->children(), Visit);
  };
  Visit(&Written.statement());
  if (IsOnlyFolded)
    Changes.submit();
  return IsOnlyFolded;
}

/// The code that has one copy of the directive's private data.
static const Stmt *ownerOfPrivates(const Directive &Written, const Unit &Source) {
  const Clause *Collapse = Written.find(ClauseKind::Collapse);
  const Clause *Tile = Written.find(ClauseKind::Tile);
  std::int64_t Depth = Written.is(LoopKind) ? 1 : 0;
  if (Collapse)
    Depth = foldedValue(*Collapse->argument()->Resolved, *Source.Ast).value_or(1);
  if (Tile)
    Depth = std::max<std::int64_t>(Depth, Tile->Arguments.size());
  const Stmt *Owner = &Written.statement();
  for (; Owner && Depth > 0; --Depth) {
    const auto *Loop = dyn_cast<ForStmt>(Owner->IgnoreContainers());
    Owner = Loop ? Loop->getBody() : nullptr;
  }
  return Owner;
}

bool declarePrivateRows(const Directive &Written, const DataItem &Item, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  const Stmt *Owner = ownerOfPrivates(Written, Source);
  const DataItem::Dimension &Rows = Item.Dimensions.front(), &Columns = Item.Dimensions.back();
  if (!Owner || Written.Pattern || Item.Dimensions.size() != 2 || !Rows.Count || !Columns.Count ||
      Item.Name->Tokens.size() != 1 || !isInFile(*Item.Name) || Columns.Count->IsQuoted)
    return false;
  const SourceManager &Sources = Source.Text.sources();
  const std::optional<Token> Bracket = Lexer::findNextToken(
      Sources.getExpansionRange(Columns.Count->Tokens.back().getLocation()).getEnd(), Sources,
      Ast.getLangOpts());
  if (!Bracket || !Bracket->is(tok::r_square))
    return false;
  const auto Bound = [&](const Operand *Given) {
    return Given ? "(" + wordsOf(*Given, Source) + ")" : "0";
  };
  const std::string Name = wordsOf(*Item.Name, Source);
  const std::string Cells = unusedName(Name + "_cells", Source);
  const std::string Table = unusedName(Name + "_rows", Source);
  const QualType Row(Item.Name->Resolved->getType()->getPointeeOrArrayElementType(), 0);
  const std::string Start = llvm::formatv(
      "{{ {0}; {1}; for (long {2} = 0; {2} < {3}; {2}++) {4}[{2}] = {5} + {2} * {6} - {7}; "
      "{8} = {4} - {9};",
      declareFully(Row->getPointeeType(),
                   Cells + "[" + Bound(Rows.Count) + " * " + Bound(Columns.Count) + "]", Ast),
      declareFully(Row, Table + "[" + Bound(Rows.Count) + "]", Ast),
      unusedName(Name + "_row", Source), Bound(Rows.Count), Table, Cells, Bound(Columns.Count),
      Bound(Columns.First), declareFully(Ast.getPointerType(Row), Name, Ast), Bound(Rows.First));
  Edits Changes(Source);
  Changes.replace({Item.where(), Bracket->getLocation()}, Name);
  if (const Directive *Inner = Source.directiveAt(Owner))
    Changes.before(*Inner, Start);
  else
    Changes.before(Owner->getBeginLoc(), Start + " ");
  Changes.after(Source.Text.extentOf(*Owner).getEnd(), " }");
  return Changes.submit();
}

} // namespace acc2cuda::frontend
