// The values of expressions.
#include "Frontend/Readers/ExprReader.h"
#include "IR/Elements.h"
#include "IR/Tokens.h"

#include "Frontend/Readers/Updates.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

void append(ir::Expr &Into, const ir::Expr &Part) {
  llvm::append_range(Into.Accesses, Part.Accesses);
  llvm::append_range(Into.Divisors, Part.Divisors);
  Into.HasEffects |= Part.HasEffects;
  Into.MayChoose |= Part.MayChoose;
  Into.Cost += Part.Cost;
}

static ir::Expr::Binding bindingOf(const Expr *Code) {
  Code = Code->IgnoreImplicit();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Code)) {
    if (Binary->isMultiplicativeOp())
      return ir::Expr::Factor;
    return Binary->isAdditiveOp() ? ir::Expr::Term : ir::Expr::Loose;
  }
  if (isa<UnaryOperator, CStyleCastExpr, UnaryExprOrTypeTraitExpr>(Code))
    return ir::Expr::Factor;
  return isa<AbstractConditionalOperator, CXXOperatorCallExpr>(Code) ? ir::Expr::Loose
                                                                     : ir::Expr::Primary;
}

ExprRef ExprReader::read(const Expr *Code) {
  ir::Expr Node;
  checkNumber(*Code);
  if (Code->getType()->isPointerType()) {
    const Located What = pointee(Code, Node);
    leak(What, *Code, Node);
    Node.Kind = ir::Expr::Address;
    Node.Target = What.value_or(ir::Place());
  } else {
    evaluate(Code, Node);
  }
  if (const std::optional<std::int64_t> Value = foldedValue(*Code, *Source.Ast)) {
    Node.Kind = ir::Expr::Constant;
    Node.Value = *Value;
    Node.Operands.clear();
    Node.Cost = 0;
  }
  Node.Text = Source.Text.of(Code->getSourceRange());
  // Subscripts and bounds are told apart by their text.
  if (Code->getType()->isIntegralOrEnumerationType() &&
      llvm::none_of(Node.Accesses, std::mem_fn(&ir::Access::Writes)))
    Node.Text = ir::withoutComments(Node.Text);
  Node.Strength = bindingOf(Code);
  return ir::share(std::move(Node));
}

ExprRef ExprReader::include(const Expr *Code, ir::Expr &Into) {
  ExprRef Part = read(Code);
  append(Into, *Part);
  return Part;
}

/// \p Into is empty at first, and gets the structure of \p Code.
void ExprReader::evaluate(const Expr *Code, ir::Expr &Into) {
  Code = Code->IgnoreParens();
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  if (isa<DeclRefExpr, ArraySubscriptExpr, MemberExpr, CompoundLiteralExpr>(Code) ||
      Names.standInFor(Code) || takesContainerCall(*Code) ||
      (Unary && Unary->getOpcode() == UO_Deref)) {
    const Located What = locate(Code, Into);
    touch(What, *Code, true, false, Into);
    if (What && What->isWholeVariable() && Code->getType()->isIntegralOrEnumerationType()) {
      Into.Kind = ir::Expr::Name;
      Into.Target = *What;
    }
  } else if (Unary) {
    evaluateUnary(*Unary, Into);
  } else if (const auto *Conversion = dyn_cast<CastExpr>(Code)) {
    evaluateCast(*Conversion, Into);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(Code)) {
    evaluateBinary(*Binary, Into);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(Code)) {
    evaluateChoice(*Choice, Into);
  } else if (const auto *Call = dyn_cast<CallExpr>(Code)) {
    evaluateCall(*Call, Into);
    if (Call->isGLValue() && !isStandardExtreme(*Call) && !isa<CXXOperatorCallExpr>(Call))
      touch(ir::Place(), *Code, true, false, Into);
  } else if (isa<FullExpr, MaterializeTemporaryExpr>(Code)) {
    evaluate(cast<Expr>(*Code->child_begin()), Into);
  } else {
    evaluateOther(*Code, Into);
  }
  respellNumber(*Code);
}

static const char *hostOnlyFeature(const Stmt &Node) {
  if (isa<LambdaExpr>(Node))
    return "a lambda";
  const auto *New = dyn_cast<CXXNewExpr>(&Node);
  const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node);
  if ((New && (New->getNumPlacementArgs() != 0 || isa<CXXMethodDecl>(New->getOperatorNew()))) ||
      (Delete && isa<CXXMethodDecl>(Delete->getOperatorDelete())))
    return "a 'new' or 'delete' that does not use the heap";
  if (isa<CXXThrowExpr>(Node) || Node.getStmtClass() == Stmt::CXXTryStmtClass)
    return "an exception";
  if (isa<CXXTypeidExpr, VAArgExpr, AtomicExpr, AsmStmt, AddrLabelExpr, BinaryConditionalOperator,
          CXXStdInitializerListExpr, IndirectGotoStmt, BlockExpr, CoroutineBodyStmt,
          CoroutineSuspendExpr, CoreturnStmt, ExtVectorElementExpr, MatrixSubscriptExpr>(Node))
    return "this construct";
  return nullptr;
}

/// The kernel needs the names in the operand, with the types that they have on the host.
void ExprReader::evaluateUnevaluated(const Expr &Code, ir::Expr &Into) {
  forEachNode(&Code, [&](const Stmt &Node) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Node);
    if (!Use || !isa<VarDecl, BindingDecl>(Use->getDecl()))
      return;
    ir::Expr Ignored;
    if (ir::Access *Item = touch(locateVariable(*Use, Ignored), Code, false, false, Into)) {
      Item->TakesAddress = Item->What.Var && Item->What.Var->Ty.Kind == ir::Type::Array;
      Item->IsHidden = true;
    }
  });
  const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&Code);
  bool NamesObject = false;
  if (Size && !Size->isArgumentType() && !Callee)
    forEachNode(Size->getArgumentExpr(),
                [&](const Stmt &Node) { NamesObject |= isa<CXXThisExpr>(Node); });
  if (Expr::EvalResult Bytes; NamesObject && Code.EvaluateAsInt(Bytes, *Source.Ast))
    Source.Text.replaceInKernel(Code.getSourceRange(), "std::size_t(" + literal(Bytes.Val) + ")");
  if (Size && readType(Size->getTypeOfArgument(), *Source.Ast).Size == 0)
    Source.Report.unsupported(Code.getBeginLoc(),
                              Size->getTypeOfArgument()->isVariablyModifiedType()
                                  ? "the size of a variable-length array on the device"
                                  : "the size of a type that has no bytes on the device");
}

void ExprReader::evaluateOther(const Expr &Code, ir::Expr &Into) {
  if (const char *Feature = hostOnlyFeature(Code)) {
    Source.Report.unsupported(Code.getBeginLoc(), Twine(Feature) + " on the device");
  } else if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Code)) {
    evaluateUnevaluated(Code, Into);
  } else if (const auto *Block = dyn_cast<StmtExpr>(&Code)) {
    scan(Block->getSubStmt(), Into, NestedLocals);
  } else if (const auto *Shared = dyn_cast<OpaqueValueExpr>(&Code)) {
    if (Shared->getSourceExpr())
      include(Shared->getSourceExpr(), Into);
  } else if (!isa<CXXThisExpr>(Code) && !evaluateObject(Code, Into)) {
    Into.HasEffects |= isa<CXXNewExpr, CXXDeleteExpr>(Code);
    if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Code))
      destroy(Delete->getDestroyedType(), Code, Into);
    for (const Stmt *Child : Code.children())
      if (const auto *Part = dyn_cast_if_present<Expr>(Child))
        include(Part, Into);
  }
}

ExprRef ExprReader::readStatement(const Expr *Code) {
  const ExprRef Result = read(Code);
  const std::optional<FoldedUpdate> Fold = matchUpdate(*Code, *Source.Ast);
  if (Fold && !Fold->Var)
    return ir::asElementUpdate(Result, Fold->Op, Fold->Rule);
  return Fold && !(Callee && Fold->Var->isImplicit())
             ? ir::asUpdate(Result, Names.use(*Fold->Var, Code->getExprLoc()), Fold->Op, Fold->Rule)
             : Result;
}

ExprRef ExprReader::readDeclaration(const VarDecl &Var, ir::Variable *&Declared) {
  Declared = Names.declare(Var);
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var))
    for (const BindingDecl *Binding : Whole->bindings())
      if (const VarDecl *Part = variableOf(*Binding))
        Names.bind(*Part, Declared);
  if (!Var.hasLocalStorage() && (!Declared->Ty.isReadOnly() || !Var.hasInit()))
    Source.Report.unsupported(Var.getLocation(), "a 'static' or 'extern' variable on the device");
  else if (Declared->Ty.varyingRank() != 0 && Declared->Ty.Kind == ir::Type::Array)
    Source.Report.unsupported(Var.getLocation(),
                              "declaring an array with rows of variable length on the device");
  else if (const VariableArrayType *Array = Source.Ast->getAsVariableArrayType(Var.getType());
           Array && !Declared->Ty.Length)
    std::tie(Declared->First, Declared->Count) =
        std::pair(ir::constant(0), read(Array->getSizeExpr()));
  else if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var);
           Whole && ((!Callee && Var.getType()->isArrayType()) ||
                     Var.getType().getNonReferenceType()->isAnyComplexType() ||
                     llvm::any_of(Whole->bindings(), std::mem_fn(&BindingDecl::getHoldingVar))))
    Source.Report.unsupported(Var.getLocation(), "this structured binding on the device");
  else if (Var.hasAttr<CleanupAttr>())
    Source.Report.unsupported(Var.getLocation(), "the attribute 'cleanup' on the device");
  else if (const char *Problem = numberProblem(Var.getType()))
    Source.Report.unsupported(Var.getLocation(), Twine(Problem) + " on the device");
  else if (Var.isStaticLocal() && Callee && Declared->Ty.Kind == ir::Type::Array)
    Source.Report.nonStandard(Var.getLocation(), "a 'static const' table in a routine");
  const Expr *Init = Var.getInit();
  const auto *Construction = dyn_cast_if_present<CXXConstructExpr>(Init);
  if (!Init || (Construction && Construction->getConstructor()->isTrivial() &&
                !Var.getType().isDestructedType() && Construction->getNumArgs() == 0 &&
                Construction->getParenOrBraceRange().isInvalid()))
    return nullptr;

  return readInitialiser(Declared, Init);
}

ExprRef ExprReader::readInitialiser(ir::Variable *Var, const Expr *Init) {
  ir::Expr Node;
  ExprRef Value;
  if (Var->Ty.Kind == ir::Type::Reference) {
    const Located What = bindReference(Init, Node);
    Node.Kind = ir::Expr::Address;
    Node.Target = What.value_or(ir::Place());
    Node.Text = Source.Text.of(Init->getSourceRange());
    Value = ir::share(Node);
  } else {
    Value = read(Init);
    Node = *Value;
    Value = storedValue(Var, Init, Value);
  }
  touch(ir::Place::whole(Var), *Init, false, true, Node)->Value = Value;
  return ir::share(std::move(Node));
}

ExprRef ExprReader::readStore(const Expr *Place, ir::Variable *Var) {
  ir::Expr Node = *ir::code("{}", {ir::name(Var)}, ir::Expr::Loose);
  touch(locate(Place, Node), *Place, false, true, Node);
  Node.Text = Source.Text.of(Place->getSourceRange()) + " = " + Var->Name;
  return ir::share(std::move(Node));
}

ExprRef ExprReader::readAtomic(const Directive &Written) {
  constexpr unsigned Cost = 16;
  const AtomicForm Form = *matchAtomic(Written, Source);
  ir::Expr Node;
  Node.Cost = Cost;
  for (const auto &[Sign, Term] : Form.Operand)
    include(Term, Node);
  const Located What = locate(Form.Target, Node);
  if (ir::Access *Item = touch(What, *Form.Target, Form.Kind != AtomicForm::Write,
                               Form.Kind != AtomicForm::Read, Node)) {
    Item->IsAtomic = Item->TakesAddress = Item->IsConditional = true;
    Item->Update = Form.Captured ? std::nullopt : Form.Fold;
    if (What->isWholeVariable()) {
      What->Var->Escapes = true;
      What->Var->IsResident = What->Var->IsOuter;
    }
  }
  if (Form.Captured)
    touch(locate(Form.Captured, Node), *Form.Captured, false, true, Node);
  Node.Text = atomicText(Form, Source.Text);
  return ir::share(std::move(Node));
}

/// A directive in code that keeps its text, so that its loops run in order.
void ExprReader::scanDirective(const Directive &Written, ir::Expr &Into,
                               std::vector<ir::Variable *> &Locals) {
  if (Written.is(Atomic)) {
    ir::Expr Part = *readAtomic(Written);
    for (ir::Access &Item : Part.Accesses) {
      Item.IsConditional = true;
      Item.Guards.clear();
    }
    append(Into, Part);
    if (!Callee)
      Source.Text.replaceInKernel(Source.Text.extentOf(Written.statement()), Part.Text + ";");
    return;
  }
  const bool IsLoop = Written.Info->Kinds == LoopKind;
  const bool IsPlainLoop =
      IsLoop && Written.find(ClauseKind::Seq) && !Written.find(ClauseKind::Private);
  if (Callee && !Written.is(Cache) && (!IsLoop || Written.enclosing(Compute)))
    Source.Report.error(Written.Where,
                        "'" + Written.Info->Name + "' cannot be in a function that a region calls");
  else if (!Callee && !Written.is(Cache) && !IsPlainLoop)
    Source.Report.unsupported(Written.Where, "this directive inside a 'switch' or beside a label");
  else if (Written.is(Cache))
    Source.Report.remark(Source.Report.locate(Written.Where),
                         "'cache' is not followed: one thread runs this code");
  scan(&Written.statement(), Into, Locals);
}

void ExprReader::scan(const Stmt *Node, ir::Expr &Into, std::vector<ir::Variable *> &Locals) {
  if (!Node)
    return;
  if (const Directive *Inner = Source.directiveAt(Node)) {
    scanDirective(*Inner, Into, Locals);
    return;
  }
  const std::size_t Known = Into.Accesses.size();
  const auto *Return = dyn_cast<ReturnStmt>(Node);
  if (const auto *Code = dyn_cast<Expr>(Node)) {
    include(Code, Into);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    const std::size_t Declared = Locals.size();
    if (!Callee && isa<DecompositionDecl>(*Declarations->decl_begin()))
      Source.Report.unsupported(Node->getBeginLoc(), "a structured binding in this place");
    for (const Decl *Item : Declarations->decls())
      if (const auto *Var = dyn_cast<VarDecl>(Item))
        if (const ExprRef Init = readDeclaration(*Var, Locals.emplace_back()))
          append(Into, *Init);
    for (const ir::Variable *Var : llvm::drop_begin(Locals, Declared))
      if (Var->Count || (!Callee && Var->Ty.differsOnHost()))
        Source.Report.unsupported(
            Node->getBeginLoc(),
            Twine("declaring ") +
                (Var->Count ? "a variable-length array" : "'_Complex' or 'long double' data") +
                " in this place");
  } else if (Return && Return->getRetValue() && Return->getRetValue()->isGLValue()) {
    bindReference(Return->getRetValue(), Into);
  } else if (const char *Feature = hostOnlyFeature(*Node)) {
    Source.Report.unsupported(Node->getBeginLoc(), Twine(Feature) + " on the device");
  } else {
    constexpr unsigned LoopCost = 100;
    Into.Cost += isa<ForStmt, WhileStmt, DoStmt>(Node) ? LoopCost : 0;
    for (const Stmt *Child : Node->children()) {
      const auto *Code = dyn_cast_if_present<Expr>(Child);
      if (Code && isa<CompoundStmt, SwitchCase, LabelStmt>(Node))
        append(Into, *readStatement(Code));
      else
        scan(Child, Into, Locals);
    }
  }
  for (ir::Access &Item : llvm::drop_begin(Into.Accesses, Known)) {
    Item.IsConditional = true;
    Item.Guards.clear();
  }
}

ir::Expr ExprReader::readFunction() {
  ir::Expr Body;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      initialisePart(Member->getInit(), Body);
  if (!Callee->getBody())
    return Body;
  if (const char *Feature = hostOnlyFeature(*Callee->getBody())) {
    Source.Report.unsupported(Callee->getLocation(), Twine(Feature) + " on the device");
    return Body;
  }
  // The expressions at the start of the body always run.
  bool IsCertain = true;
  for (const Stmt *Node : Callee->getBody()->children()) {
    forEachNode(Node, [&](const Stmt &Part) { IsCertain &= !isa<ReturnStmt, GotoStmt>(Part); });
    if (const auto *Code = dyn_cast<Expr>(Node); Code && IsCertain)
      include(Code, Body);
    else
      scan(Node, Body, NestedLocals);
  }
  return Body;
}

} // namespace acc2cuda::frontend
