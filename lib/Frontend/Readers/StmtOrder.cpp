// The statements of an inlined call go before the statement that holds it. This keeps the order
// that the language gives to the rest of that statement.
//
//   a[next()] = k;    becomes    int value = k; ...; next_result = ...; a[next_result] = value;
#include "Frontend/Readers/StmtReader.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

/// The operands of \p Node in the order in which C++ evaluates them. Empty if it does not say.
static std::vector<const Expr *> operandsInOrder(const Stmt &Node) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    if (Binary->isAssignmentOp())
      return {Binary->getRHS(), Binary->getLHS()};
    if (Binary->isShiftOp())
      return {Binary->getLHS(), Binary->getRHS()};
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node)) {
    return {Element->getLHS(), Element->getRHS()};
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node);
             Call && Call->getNumArgs() == 2) {
    if (Call->isAssignmentOp())
      return {Call->getArg(1), Call->getArg(0)};
    if (llvm::is_contained(
            {OO_LessLess, OO_GreaterGreater, OO_Subscript, OO_AmpAmp, OO_PipePipe, OO_Comma},
            Call->getOperator()))
      return {Call->getArg(0), Call->getArg(1)};
  } else if (const auto *List = dyn_cast<InitListExpr>(&Node)) {
    if (llvm::all_of(List->inits(), [](const Expr *Part) {
          return Part && Part->isPRValue() && Part->getType()->isScalarType() &&
                 !isa<CXXDefaultInitExpr>(Part);
        }))
      return {List->inits().begin(), List->inits().end()};
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node);
             Construction && Construction->isListInitialization()) {
    return {Construction->getArgs(), Construction->getArgs() + Construction->getNumArgs()};
  }
  return {};
}

/// Evaluates \p Operand now, since calls in the \p Later operands may change what it reads.
void StmtReader::keepValue(const Expr &Operand, ArrayRef<const Expr *> Later, ir::Body &Into) {
  const Expr *Value = Operand.IgnoreParenImpCasts();
  const QualType Ty = Value->getType().getUnqualifiedType();
  const VarDecl *Var = variableIn(Value);
  if (Names.standInFor(Value) || Value->isEvaluatable(*Source.Ast) ||
      (Var && (!Ty->isScalarType() ||
               llvm::all_of(Later, [&](const Expr *Other) { return keepsValue(*Var, *Other); }))))
    return;
  // Of a row or an object, only the place is taken now.
  if (!Operand.isPRValue() || Ty->isArrayType()) {
    for (const Stmt *Part : Value->children())
      if (isa<ArraySubscriptExpr, MemberExpr>(Value))
        keepValue(*cast<Expr>(Part), Later, Into);
    return;
  }
  if (!Ty.isTrivialType(*Source.Ast) || typeProblem(Ty, *Source.Ast) || isa<CXXThisExpr>(Value))
    return;
  auto Copy = std::make_shared<ir::Declare>();
  Copy->Var = Code.addTemporary("value", readType(Ty, *Source.Ast));
  Copy->Init = Expressions.readInitialiser(Copy->Var, Value);
  Into.push_back(Copy);
  Names.StandIns.push_back({Value, Copy->Var, /*MatchesAlike=*/false});
}

/// Whether \p Node does anything with \p Lambda but make calls that inlineCalls takes.
bool StmtReader::needsObject(const Stmt *Node, const VarDecl &Lambda, bool TakesCalls) const {
  if (!Node)
    return false;
  if (const Directive *Written = Source.directiveAt(Node))
    return needsObject(&Written->statement(), Lambda, TakesCalls && !Written->is(Atomic));
  if (const auto *Use = dyn_cast<DeclRefExpr>(Node))
    return Use->getDecl() == &Lambda;
  // Its captures name the variable again, and it may itself be inlined.
  if (const auto *Other = dyn_cast<LambdaExpr>(Node))
    return needsObject(Other->getBody(), Lambda, TakesCalls);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Node);
  const bool IsInlined =
      TakesCalls && Call && variableIn(Call->getArg(0)) == &Lambda && inlinedCallee(*Call);
  const auto *Binary = dyn_cast<BinaryOperator>(Node);
  const bool Chooses = isa<AbstractConditionalOperator>(Node) ||
                       (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()));
  const auto *Branch = dyn_cast<IfStmt>(Node);
  const auto *Counted = dyn_cast<ForStmt>(Node);
  const auto *While = dyn_cast<WhileStmt>(Node);
  const auto *Group = dyn_cast<DeclStmt>(Node);
  TakesCalls &= !isa<SwitchStmt, DoStmt, StmtExpr>(Node) && (!Group || Group->isSingleDecl());
  return llvm::any_of(Node->children(), [&](const Stmt *Child) {
    const bool IsControl =
        (Chooses && Child != *Node->child_begin()) || (Branch && Child == Branch->getCond()) ||
        (Counted && Child != Counted->getBody()) || (While && Child != While->getBody());
    return !(IsInlined && Child == Call->getArg(0)) &&
           needsObject(Child, Lambda, TakesCalls && !IsControl);
  });
}

/// Takes the calls that are sure to be made.
void StmtReader::inlineCalls(const Stmt *Node, ir::Body &Into) {
  const auto *Binary = dyn_cast_if_present<BinaryOperator>(Node);
  const auto *Choice = dyn_cast_if_present<ConditionalOperator>(Node);
  if (Choice || (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()))) {
    if (!cast<Expr>(*Node->child_begin())->getType()->isVoidType())
      inlineCalls(*Node->child_begin(), Into);
    return;
  }
  if (!Node ||
      isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr, StmtExpr, LambdaExpr,
          CXXParenListInitExpr, BinaryConditionalOperator, GenericSelectionExpr, ChooseExpr>(
          Node) ||
      (isa<DeclStmt>(Node) && !cast<DeclStmt>(Node)->isSingleDecl()))
    return;
  const std::vector<const Expr *> Ordered =
      Source.Ast->getLangOpts().CPlusPlus ? operandsInOrder(*Node) : std::vector<const Expr *>();
  for (ArrayRef<const Expr *> Rest = Ordered; !Rest.empty(); Rest = Rest.drop_front()) {
    inlineCalls(Rest.front(), Into);
    bool IsCallLater = false;
    for (const Expr *Later : Rest.drop_front())
      forEachNode(Later, [&](const Stmt &Part) { IsCallLater |= inlinedCallee(Part) != nullptr; });
    if (IsCallLater)
      keepValue(*Rest.front(), Rest.drop_front(), Into);
  }
  if (Ordered.empty() && !isa<InitListExpr>(Node))
    for (const Stmt *Child : Node->children())
      inlineCalls(Child, Into);
  if (const FunctionDecl *Definition = inlinedCallee(*Node))
    inlineCall(cast<CallExpr>(*Node), *Definition, Into);
}

} // namespace acc2cuda::frontend
