#include "Frontend/Host/Waiting.h"

#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

/// A reference or a structured binding may lead into memory that a kernel changes.
static bool readsThroughReference(const Stmt &Node) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&Node); Use && isa<BindingDecl>(Use->getDecl()))
    return true;
  const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
  return isa<CXXThisExpr>(Node) ||
         (Var && (Var->getType().isVolatileQualified() || Var->hasAttr<AliasAttr>() ||
                  (Var->getType()->isReferenceType() &&
                   Var->getType()->getPointeeType()->isScalarType())));
}

/// Such as the copy of a struct in C, or a variable whose end calls a function.
static bool actsUnseen(const Stmt &Node) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
    return llvm::any_of(Declarations->decls(), [](const Decl *Item) {
      return Item->hasAttr<CleanupAttr>() || isa<DecompositionDecl>(Item);
    });
  const auto *Code = dyn_cast<Expr>(&Node);
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  return (Binary && Binary->isPtrMemOp()) ||
         (Code && (Code->isPRValue() || Binary) &&
          (Code->getType()->isRecordType() || Code->getType()->isVectorType()));
}

bool isPlainStep(const Stmt &Node) {
  const auto *Unary = dyn_cast<UnaryOperator>(&Node);
  const bool IsPlain =
      isa<CompoundStmt, ForStmt, WhileStmt, DoStmt, IfStmt, DeclStmt, NullStmt, BreakStmt,
          ContinueStmt, BinaryOperator, ConditionalOperator, CastExpr, ParenExpr, DeclRefExpr,
          IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(&Node) ||
      (Unary && Unary->getOpcode() != UO_Deref);
  return IsPlain && !readsThroughReference(Node) && !actsUnseen(Node);
}

static bool isQuiet(const Unit &Source, const Stmt *Node);

bool startsQuietly(const Unit &Source, const Directive &Construct) {
  bool IsQuiet = Construct.is(Compute) && !Construct.find(ClauseKind::If) &&
                 !Construct.find(ClauseKind::Self) && !Construct.find(ClauseKind::Async) &&
                 !Construct.find(ClauseKind::Wait);
  forEachNode(Construct.Carrier, [&](const Stmt &Node) {
    const Directive *Written = Source.directiveAt(&Node);
    IsQuiet &=
        !readsThroughReference(Node) && (!Written || isQuiet(Source, Written->Carrier->getCond()));
  });
  return IsQuiet;
}

static bool isQuiet(const Unit &Source, const Stmt *Node) {
  if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
    return true;
  if (const Directive *Written = Source.directiveAt(Node))
    return startsQuietly(Source, *Written);
  return isPlainStep(*Node) &&
         llvm::all_of(Node->children(), [&](const Stmt *Child) { return isQuiet(Source, Child); });
}

const Directive *adjacentRegion(const Unit &Source, const Directive &Construct) {
  const CompoundStmt::body_const_range Block = Construct.Blocks.back()->body();
  const auto *Position = llvm::find(Block, Construct.Carrier);
  const Directive *Next = Block.end() - Position > 1 ? Source.directiveAt(Position[1]) : nullptr;
  return Next && !Construct.find(ClauseKind::Async) && startsQuietly(Source, *Next) ? Next
                                                                                    : nullptr;
}

bool canWrap(const Unit &Source, const Stmt &Loop) {
  if (Loop.getBeginLoc().isMacroID() ||
      Source.Text.endsInsideMacro(Source.Text.extentOf(Loop).getEnd()))
    return false;
  // Another pragma, such as OpenMP's, may need the loop to follow it.
  return Source.LoopsAfterPragmas.count(Loop.getBeginLoc()) == 0;
}

const Stmt *quietLoopRound(const Unit &Source, const Directive &Construct) {
  // The instances of a template share the loop's text, and may not agree.
  if (Construct.Pattern)
    return nullptr;
  for (const Stmt *Loop : Construct.Loops) {
    const auto [Entry, IsNew] = Source.IsQuietLoop.try_emplace(Loop);
    if (IsNew)
      Entry->second = canWrap(Source, *Loop) && isQuiet(Source, Loop);
    if (Entry->second)
      return Loop;
  }
  return nullptr;
}

} // namespace acc2cuda::frontend
