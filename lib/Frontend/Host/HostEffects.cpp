#include "Frontend/Host/HostEffects.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Names/Clashes.h"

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

/// Whether it touches no memory but scalar variables.
static bool isPlainStep(const Stmt &Node) {
  const auto *Unary = dyn_cast<UnaryOperator>(&Node);
  const bool IsPlain =
      isa<CompoundStmt, ForStmt, WhileStmt, DoStmt, IfStmt, DeclStmt, NullStmt, BreakStmt,
          ContinueStmt, BinaryOperator, ConditionalOperator, CastExpr, ParenExpr, DeclRefExpr,
          IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(&Node) ||
      (Unary && Unary->getOpcode() != UO_Deref);
  return IsPlain && !readsThroughReference(Node) && !actsUnseen(Node);
}

static bool isQuiet(const Unit &Source, const Stmt *Node);

bool hasPlainOperands(const Unit &Source, const Directive &Construct) {
  bool IsQuiet = true;
  forEachNode(Construct.Carrier, [&](const Stmt &Node) {
    const Directive *Written = Source.directiveAt(&Node);
    IsQuiet &=
        !readsThroughReference(Node) && (!Written || isQuiet(Source, Written->Carrier->getCond()));
  });
  return IsQuiet;
}

bool startsQuietly(const Unit &Source, const Directive &Construct) {
  return Construct.is(Compute) && !Construct.find(ClauseKind::If) &&
         !Construct.find(ClauseKind::Self) && !Construct.find(ClauseKind::Async) &&
         !Construct.find(ClauseKind::Wait) && hasPlainOperands(Source, Construct);
}

static bool isQuiet(const Unit &Source, const Stmt *Node) {
  if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
    return true;
  if (const Directive *Written = Source.directiveAt(Node))
    return startsQuietly(Source, *Written);
  return isPlainStep(*Node) &&
         llvm::all_of(Node->children(), [&](const Stmt *Child) { return isQuiet(Source, Child); });
}

bool entersQuietly(const Unit &Source, const Directive &Construct) {
  return Construct.is(Data) && !Construct.find(ClauseKind::If) &&
         !Construct.find(ClauseKind::Async) && !Construct.find(ClauseKind::Wait) &&
         isQuiet(Source, Construct.Carrier->getCond());
}

bool isKnownByName(const FunctionDecl &Function, const Unit &Source) {
  const IdentifierInfo *Name = Function.getIdentifier();
  return Source.Settings.SharesSummaries && Name && !Name->hadMacroDefinition() &&
         originalName(Function) == Name->getName() && Function.isExternallyVisible() &&
         !Function.isInlined() && !Function.isWeak() && !Function.isMain() &&
         !Function.isImplicit() && !Function.isLocalExternDecl() && !Function.isDeprecated() &&
         Function.getFriendObjectKind() == Decl::FOK_None &&
         Function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         Source.Text.isUserCode(Function.getCanonicalDecl()->getLocation()) &&
         Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Source.Ast->getTranslationUnitDecl()->lookup(Name).isSingleResult();
}

/// No kernel can reach a variable of the host, though it may share what a pointer leads to.
static bool isElementOfVariable(const Stmt &Node) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node);
  if (!Element || Element->getType().isVolatileQualified())
    return false;
  const Expr *Array = Element->getBase()->IgnoreParenImpCasts();
  const VarDecl *Var = isa<DeclRefExpr>(Array) ? variableIn(Array) : nullptr;
  return Array->getType()->isArrayType() &&
         (Var ? Var->getType()->isArrayType() : isElementOfVariable(*Array));
}

bool seesKernels(const Stmt &Node, const Unit &Source) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || isa<CXXMethodDecl>(Callee))
    return !isPlainStep(Node) && !isa<ReturnStmt>(Node) && !isElementOfVariable(Node);
  if (userDefinition(*Callee, Source) || (!Callee->hasBody() && isKnownByName(*Callee, Source)))
    return Callee->isWeak() || actsUnseen(Node);
  return !isMathFunction(*Callee, Source) || !llvm::all_of(Call->arguments(), [](const Expr *Item) {
    return Item->getType()->isArithmeticType();
  });
}

/// An array or a struct that is declared here ends before a loop round it does.
static bool declaresData(const Stmt &Node) {
  const auto *Declarations = dyn_cast<DeclStmt>(&Node);
  return Declarations && llvm::any_of(Declarations->decls(), [](const Decl *Item) {
           return isa<VarDecl>(Item) && !cast<VarDecl>(Item)->getType()->isScalarType();
         });
}

static bool leavesDataAlone(const CallExpr &Call, const Unit &Source) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || isa<CXXMethodDecl>(Callee) || !Callee->getIdentifier())
    return false;
  if (userDefinition(*Callee, Source))
    return true;
  const auto AllArguments = [&](auto Test) { return llvm::all_of(Call.arguments(), Test); };
  if (Callee->isInStdNamespace() && Callee->getName() == "swap")
    return AllArguments([](const Expr *Item) { return Item->getType()->isScalarType(); });
  const bool Prints = llvm::is_contained<StringRef>(
      {"printf", "fprintf", "puts", "putchar", "fflush"}, Callee->getName());
  return (Prints || isMathFunction(*Callee, Source) || isStandardExtreme(Call)) &&
         AllArguments([](const Expr *Item) {
           const RecordDecl *Target = Item->getType()->isPointerType()
                                          ? Item->getType()->getPointeeType()->getAsRecordDecl()
                                          : nullptr;
           return Item->getType()->isArithmeticType() ||
                  isa<StringLiteral>(Item->IgnoreParenImpCasts()) ||
                  (Target && Target->getName() == "_IO_FILE");
         });
}

bool usesData(const Stmt &Node, const Unit &Source) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return !leavesDataAlone(*Call, Source);
  return !(isPlainStep(Node) || isa<ReturnStmt, StringLiteral, CharacterLiteral>(Node)) ||
         declaresData(Node);
}

} // namespace acc2cuda::frontend
