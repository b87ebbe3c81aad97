// The values of expressions.
#include "Frontend/Readers/ExprReader.h"
#include "Frontend/Rewrites/Rewrites.h"

#include "Frontend/Readers/Operators.h"
#include "IR/Operators.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

Draft ExprReader::draft(ir::Expr::Operator Kind, const Expr &Code) const {
  return Draft(Kind, valueTypeOf(Code.getType(), *Source.Ast));
}

bool isDirectlyConstructed(const VarDecl &Var) {
  return Var.hasInit() && isa<CXXConstructExpr>(Var.getInit()->IgnoreImplicit()) &&
         Var.getInitStyle() != VarDecl::CInit;
}

SourceRange initialiserOf(const VarDecl &Var) {
  return isDirectlyConstructed(Var)
             ? cast<CXXConstructExpr>(Var.getInit()->IgnoreImplicit())->getParenOrBraceRange()
             : Var.getInit()->getSourceRange();
}

SourceRange ExprReader::rangeOf(const Expr &Code) const {
  const bool IsInitialiser =
      Initialised && Code.IgnoreImplicit() == Initialised->getInit()->IgnoreImplicit();
  return IsInitialiser ? initialiserOf(*Initialised) : Code.getSourceRange();
}

/// Gives the node the spelling of \p Code. A function that is read for its effects needs none.
ExprRef ExprReader::finish(Draft Unspelled, const Expr &Code) {
  if (Callee)
    return spell(std::move(Unspelled), {}, Source.Text);
  ir::Operation &Node = Unspelled.Node;
  Node.Binds = bindingOf(Code);
  // Subscripts and bounds are repeated in generated code and in messages.
  Unspelled.DropsComments = Code.getType()->isIntegralOrEnumerationType() &&
                            !llvm::is_contained({ir::Expr::Assign, ir::Expr::Modify}, Node.Kind);
  return Trees[Code.IgnoreParens()] = spell(std::move(Unspelled), rangeOf(Code), Source.Text);
}

/// \p Computed stays inside only if it names a variable.
static ExprRef asConstant(std::int64_t Value, const ExprRef &Computed, ir::ValueType Ty) {
  if (Computed->constant() && Computed->Ty == Ty)
    return Computed;
  ir::Operation Node = ir::definition(ir::Expr::Constant, Ty);
  Node.Value = Value;
  Node.Binds = Computed->Strength;
  if (!Computed->Accesses.empty())
    Node.Operands = {Computed};
  Node.Pattern = Node.Operands.empty() ? ir::literalPattern(Computed->Text) : "{0}";
  return ir::make(std::move(Node));
}

ExprRef ExprReader::read(const Expr *Code) {
  checkNumber(*Code);
  if (Code->getType()->isPointerType())
    return leak(pointee(Code), *Code);
  const ExprRef Result = finish(evaluate(*Code->IgnoreParens()), *Code);
  const std::optional<std::int64_t> Value = foldedValue(*Code, *Source.Ast);
  return Value ? asConstant(*Value, Result, valueTypeOf(Code->getType(), *Source.Ast)) : Result;
}

Draft ExprReader::evaluate(const Expr &Code) {
  const auto *Unary = dyn_cast<UnaryOperator>(&Code);
  const auto *Call = dyn_cast<CallExpr>(&Code);
  if ((Call && Call->isGLValue()) || isa<MemberExpr>(Code))
    Loaded.insert(&Code);
  Draft Result;
  if (isa<DeclRefExpr, ArraySubscriptExpr, MemberExpr, CompoundLiteralExpr>(Code) ||
      Names.standInFor(&Code) || takesContainerCall(Code) ||
      (Unary && Unary->getOpcode() == UO_Deref) ||
      (Call && Call->isGLValue() && !isStandardExtreme(*Call) && !isa<CXXOperatorCallExpr>(Call)))
    Result = loadFrom(locate(&Code), Code);
  else if (Unary)
    Result = evaluateUnary(*Unary);
  else if (const auto *Conversion = dyn_cast<CastExpr>(&Code))
    Result = evaluateCast(*Conversion);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(&Code))
    Result = evaluateBinary(*Binary);
  else if (const auto *Choice = dyn_cast<ConditionalOperator>(&Code))
    Result = evaluateChoice(*Choice);
  else if (Call)
    Result = evaluateCall(*Call);
  else
    Result = evaluateOther(Code);
  // An operator that is an accessor gives a place.
  if (Call && Call->isGLValue() && Result.IsInlined)
    Result = loadFrom(finish(Result, Code), Code);
  respellNumber(Code);
  return Result;
}

static bool isInPlace(const CXXNewExpr &New) {
  return New.getOperatorNew()->isReservedGlobalPlacementOperator();
}

const char *hostOnlyFeature(const Stmt &Node) {
  const auto *New = dyn_cast<CXXNewExpr>(&Node);
  const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node);
  if ((New && !isInPlace(*New) &&
       (New->getNumPlacementArgs() != 0 || isa<CXXMethodDecl>(New->getOperatorNew()))) ||
      (Delete && isa<CXXMethodDecl>(Delete->getOperatorDelete())))
    return "a 'new' or 'delete' that does not use the heap";
  if (isa<CXXTryStmt>(Node))
    return "this 'try'";
  if (isa<CXXTypeidExpr, VAArgExpr, AtomicExpr, AsmStmt, AddrLabelExpr, BinaryConditionalOperator,
          IndirectGotoStmt, BlockExpr, CoroutineBodyStmt, CoroutineSuspendExpr, CoreturnStmt,
          ExtVectorElementExpr, MatrixSubscriptExpr>(Node))
    return "this construct";
  return nullptr;
}

/// The kernel needs the names in the operand, with the types that they have on the host.
void ExprReader::evaluateUnevaluated(const Expr &Code, Draft &Into) {
  forEachNode(&Code, [&](const Stmt &Node) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Node);
    if (!Use || !isa<VarDecl, BindingDecl>(Use->getDecl()))
      return;
    const ExprRef Named = finish(locateVariable(*Use), *Use);
    ir::Use Uses;
    Uses.TakesAddress =
        Named->Target && Named->Target->Var && Named->Target->Var->Ty.Kind == ir::Type::Array;
    Into.add(touch(Named, Code, Uses));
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

Draft ExprReader::evaluateOther(const Expr &Code) {
  Draft Result = draft(ir::Expr::Opaque, Code);
  if (const char *Feature = hostOnlyFeature(Code)) {
    Source.Report.unsupported(Code.getBeginLoc(), Twine(Feature) + " on the device");
  } else if (isa<CXXThrowExpr>(Code)) {
    Functions.stopAt(Code, /*InKernel=*/!Callee);
    Result.Node.AddsStop = true;
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Code)) {
    Result = evaluateLambda(*Lambda);
  } else if (isa<FloatingLiteral, StringLiteral>(Code)) {
    Result.Node.Kind = ir::Expr::Literal;
  } else if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Code)) {
    evaluateUnevaluated(Code, Result);
  } else if (const auto *Block = dyn_cast<StmtExpr>(&Code)) {
    Result.Node.Kind = ir::Expr::Statements;
    scan(Block->getSubStmt(), Result, NestedLocals);
  } else if (const auto *Shared = dyn_cast<OpaqueValueExpr>(&Code)) {
    if (Shared->getSourceExpr())
      Result.add(read(Shared->getSourceExpr()));
  } else if (!evaluateObject(Code, Result)) {
    if (isa<FullExpr, MaterializeTemporaryExpr>(Code))
      Result.Node.Kind = ir::Expr::Same;
    const bool StoresInPlace = isa<CXXNewExpr>(Code) && isInPlace(cast<CXXNewExpr>(Code));
    Result.Node.AddsEffects = isa<CXXNewExpr, CXXDeleteExpr>(Code) && !StoresInPlace;
    if (StoresInPlace)
      followPointers(Code, Result);
    if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Code)) {
      destroy(Delete->getDestroyedType(), Code, Result);
      if (const CXXRecordDecl *Class = Delete->getDestroyedType()->getAsCXXRecordDecl();
          Class && Class->hasDefinition() && Class->getDestructor() &&
          Class->getDestructor()->isVirtual()) {
        requireOverriders(*Class->getDestructor(), Code, Result);
        if (!Functions.dispatcher().takeDeletion(*Delete))
          IndirectCalls.push_back({Code.getExprLoc(), Class});
      }
    }
    for (const Stmt *Child : Code.children())
      if (const auto *Part = dyn_cast_if_present<Expr>(Child))
        Result.add(read(Part), rangeOf(*Part));
  }
  return Result;
}

std::optional<FoldedUpdate> ExprReader::updateIn(const Stmt &Node) const {
  return matchUpdate(Node, *Source.Ast, [&](const Expr *Code) { return Trees.lookup(Code); });
}

ExprRef ExprReader::readStatement(const Expr *Code) {
  const ExprRef Result = read(Code);
  const std::optional<FoldedUpdate> Fold = Callee ? std::nullopt : updateIn(*Code);
  if (Fold && Fold->Var)
    return ir::asUpdate(Result, Names.use(*Fold->Var, Code->getExprLoc()), Fold->Op, Fold->Rule);
  const bool StoresElement = Fold && !Result->Accesses.empty() && Result->Accesses.back().Writes &&
                             !Result->Accesses.back().What.Subscripts.empty();
  return StoresElement ? ir::asUpdate(Result, nullptr, Fold->Op, Fold->Rule) : Result;
}

/// Whether `std::get` gives parts of the object itself.
static bool isPlainTuple(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && !holdsPointers(Ty) &&
         llvm::is_contained({"pair", "tuple", "array"}, Class->getName());
}

ExprRef ExprReader::readDeclaration(const VarDecl &Var, ir::Variable *&Declared) {
  Declared = Names.declare(Var);
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var))
    for (const BindingDecl *Binding : Whole->bindings())
      if (const VarDecl *Part = variableOf(*Binding))
        Names.bind(*Part, Declared);
  const auto RefuseUnless = [&](bool IsRewritten, const char *Feature) {
    if (!IsRewritten)
      Source.Report.unsupported(Var.getLocation(), Twine(Feature) + " on the device");
  };
  if (!Var.hasLocalStorage() && (!Declared->Ty.isReadOnly() || !Var.hasInit()))
    RefuseUnless(hoistVariable(Var, /*IsInRegion=*/!Callee, Source),
                 "this 'static' or 'extern' variable");
  else if (Declared->Ty.varyingRank() != 0 && Declared->Ty.Kind == ir::Type::Array)
    RefuseUnless(flattenRows(Var, Source), "this array with rows of variable length");
  else if (const VariableArrayType *Array = Source.Ast->getAsVariableArrayType(Var.getType());
           Array && !Declared->Ty.Length)
    std::tie(Declared->First, Declared->Count) =
        std::pair(ir::constant(0), read(Array->getSizeExpr()));
  else if (const auto *Whole = dyn_cast<DecompositionDecl>(&Var);
           Whole && ((!Callee && Var.getType()->isArrayType()) ||
                     Var.getType().getNonReferenceType()->isAnyComplexType() ||
                     (llvm::any_of(Whole->bindings(), std::mem_fn(&BindingDecl::getHoldingVar)) &&
                      !isPlainTuple(Var.getType().getNonReferenceType()))))
    RefuseUnless(splitBinding(*Whole, Source), "this structured binding");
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
  const llvm::SaveAndRestore Current(Initialised, &Var);
  return readInitialiser(Declared, Init);
}

ExprRef ExprReader::readInitialiser(ir::Variable *Var, const Expr *Init) {
  ExprRef Value = Var->Ty.Kind == ir::Type::Reference ? bindReference(Init) : read(Init);
  // As in `Counter count;`.
  if (Initialised && Initialised->getInit() == Init && initialiserOf(*Initialised).isInvalid())
    Value = ir::code("", {Value});
  ir::Operation Store = ir::definition(ir::Expr::Assign, {}, {ir::variable(Var), Value});
  Store.Where = Source.Report.locate(Init->getExprLoc());
  return ir::make(std::move(Store));
}

ExprRef ExprReader::readStore(const Expr *Place, ir::Variable *Var) {
  ir::Operation Store = ir::definition(ir::Expr::Assign, {}, {locate(Place), ir::name(Var)});
  Store.Where = Source.Report.locate(Place->getExprLoc());
  return ir::make(std::move(Store));
}

ExprRef ExprReader::locateBits(const BitField &Bits) {
  ir::Operation Member = memberOperation(*Bits.Field);
  if (!Callee && Bits.Object->isImplicitCXXThis())
    Member.Operands = {ir::name(
        Names.use(*memberVariable(*Bits.Object->IgnoreImpCasts()), Bits.Object->getExprLoc()))};
  else
    Member.Operands = {Bits.Object->getType()->isPointerType() ? pointee(Bits.Object)
                                                               : locate(Bits.Object)};
  Member.Pattern = Bits.textFor("{0}");
  return ir::make(std::move(Member));
}

ExprRef ExprReader::readAtomic(const Directive &Written) {
  constexpr unsigned Cost = 16;
  const AtomicForm Form = *matchAtomic(Written, Source);
  ir::Operation Node;
  std::map<const Expr *, std::string> Slots;
  const auto Add = [&](const Expr *Code, const ExprRef &Operand) {
    Slots[Code] = ir::slot(Node.Operands.size());
    Node.Operands.push_back(Operand);
  };
  for (const auto &[Sign, Term] : Form.Operand)
    Add(Term, read(Term));
  const ExprRef Place = Form.Bits ? locateBits(*Form.Bits) : locate(Form.Target);
  ExprRef Step = touch(ir::operation(ir::Expr::Atomic, Place->Ty, {Place}), *Form.Target,
                       {Form.Kind != AtomicForm::Write, Form.Kind != AtomicForm::Read});
  if (Place->Target && Form.Fold && !Form.Captured)
    Step = ir::asUpdate(Step, nullptr, *Form.Fold, {});
  Add(Form.Target, Step);
  if (Place->Target && Place->Target->isWholeVariable()) {
    Place->Target->Var->Escapes = true;
    Place->Target->Var->IsResident = Place->Target->Var->IsOuter;
  }
  if (Form.Captured)
    Add(Form.Captured,
        touch(locate(Form.Captured), *Form.Captured, {/*Reads=*/false, /*Writes=*/true}));
  Node.AddedCost = Cost;
  Node.Pattern = atomicText(Form, [&](const Expr *Code) { return Slots.at(Code); });
  return ir::make(std::move(Node));
}

} // namespace acc2cuda::frontend
