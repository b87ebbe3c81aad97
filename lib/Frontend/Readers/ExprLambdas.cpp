// Lambdas that device code makes, as objects.
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Readers/ExprReader.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ParentMapContext.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

bool ExprReader::isInLambda() const { return Callee && isLambdaCallOperator(Callee); }

/// The member of the closure that holds \p Var, or `this` if that is null.
Draft ExprReader::locateCapture(const ValueDecl *Var, const Expr &Code) {
  const auto &Call = cast<CXXMethodDecl>(*Callee);
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *Object = nullptr;
  Call.getParent()->getCaptureFields(Fields, Object);
  const FieldDecl *Field = Var ? Fields.lookup(Var) : Object;
  // A constant needs no capture.
  if (!Field)
    return draft(ir::Expr::Literal, Code);
  Draft Member;
  Member.Node = memberOperation(*Field);
  Member.add(ir::name(Names.self(Call.getThisType())));
  if (!Field->getType()->isReferenceType())
    return Member;
  PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getExprLoc();
  return referredBy(finish(Member, Code), Code);
}

/// The function, or all its instances if it is generic.
static std::vector<const FunctionDecl *> bodiesOf(const LambdaExpr &Code) {
  const FunctionTemplateDecl *Generic = Code.getDependentCallOperator();
  if (!Generic)
    return {Code.getCallOperator()};
  std::vector<const FunctionDecl *> Found;
  llvm::copy_if(Generic->specializations(), std::back_inserter(Found),
                [](const FunctionDecl *Instance) { return Instance->hasBody(); });
  return Found;
}

/// The statement or the block at whose end the closure's life ends.
static const Stmt *lifeOf(const LambdaExpr &Code, ASTContext &Ast) {
  const Stmt *Life = &Code;
  for (DynTypedNode Node = DynTypedNode::create(Code); !Ast.getParents(Node).empty();) {
    Node = Ast.getParents(Node)[0];
    const auto *Around = Node.get<Stmt>();
    if (Around && !isa<Expr, DeclStmt>(Around))
      return isa<DeclStmt>(Life) ? Around : Life;
    Life = Around ? Around : Life;
  }
  return Life;
}

static bool onlyReads(const Stmt *Node, const VarDecl &Var) {
  const auto *Load = dyn_cast_if_present<ImplicitCastExpr>(Node);
  if (!Node || (Load && isa<DeclRefExpr>(Load->getSubExpr()->IgnoreParens()) &&
                (Load->getCastKind() == CK_LValueToRValue || Load->getType().isConstQualified())))
    return true;
  const auto *Lambda = dyn_cast<LambdaExpr>(Node);
  const auto IsRead = [&](const Stmt *Part) {
    return onlyReads(Part, Var) || (Lambda &&
                                    llvm::none_of(Lambda->captures(),
                                                  [&](const LambdaCapture &Capture) {
                                                    return Lambda->isInitCapture(&Capture);
                                                  }) &&
                                    isa<DeclRefExpr>(Part));
  };
  const auto *Use = dyn_cast<DeclRefExpr>(Node);
  return Use ? Use->getDecl() != &Var || Use->getType().isConstQualified()
             : llvm::all_of(Node->children(), IsRead);
}

void ExprReader::captureInKernel(const LambdaExpr &Code, const LambdaCapture &Capture,
                                 const Expr &Init, Draft &Into) {
  const auto *Var =
      Capture.capturesVariable() ? dyn_cast<VarDecl>(Capture.getCapturedVar()) : nullptr;
  const bool IsCopied = Capture.getCaptureKind() == LCK_ByCopy;
  // A kernel has variables in place of members and of a container, which moveLambda adds.
  const bool IsStandIn =
      Capture.getCaptureKind() == LCK_This ||
      (Var && !Names.isLocal(*Var) && !elementOfContainer(Var->getType()).isNull());
  if (IsStandIn && Capture.isImplicit() && !IsCopied)
    return;
  if (!Var || IsStandIn ||
      (IsCopied && !Names.isLocal(*Var) && Var->getType().getNonReferenceType()->isArrayType())) {
    Source.Report.unsupported(Capture.getLocation(), "this capture in a compute region");
    return;
  }
  if (Code.isInitCapture(&Capture)) {
    ir::Variable *Own = nullptr;
    Into.add(ir::respelled(readDeclaration(*Var, Own), "{1}"), &Init);
    NestedLocals.push_back(Own);
    return;
  }
  ir::Variable *Own = Names.use(*Var, Code.getBeginLoc());
  if (!Own)
    return;
  if (Capture.isExplicit())
    Names.respell(*Var, Capture.getLocation());
  const ir::ExprRef Place = Own->Ty.Kind == ir::Type::Reference
                                ? spell(referredBy(ir::variable(Own), Init), {}, Source.Text)
                                : ir::variable(Own);
  // A reference to a scalar that keeps its value is as good as a copy.
  if (!IsCopied && !(Own->Ty.isScalar() && onlyReads(lifeOf(Code, *Source.Ast), *Var)))
    Into.add(leak(Place, Init));
  else if (Own->Ty.Kind == ir::Type::Pointer)
    Into.add(leak(ir::name(Own), Init));
  else if (Var->getType().getNonReferenceType().isTriviallyCopyableType(*Source.Ast))
    Into.add(touch(Place, Init, {/*Reads=*/true}));
  else
    Source.Report.unsupported(Capture.getLocation(),
                              "capturing a copy of this object in a compute region");
}

/// In a region the lambda moves into a kernel, so its body is read with the region's own names.
void ExprReader::moveLambda(const LambdaExpr &Code, Draft &Into) {
  const llvm::SaveAndRestore<const VarDecl *> NoVariable(Initialised, nullptr);
  for (const auto &[Capture, Init] : llvm::zip(Code.captures(), Code.capture_inits()))
    captureInKernel(Code, Capture, *Init, Into);
  ir::VariableSet Captured;
  for (const LambdaCapture &Capture : Code.captures())
    if (const auto *Var =
            Capture.capturesVariable() ? dyn_cast<VarDecl>(Capture.getCapturedVar()) : nullptr;
        Var && elementOfContainer(Var->getType()).isNull())
      Captured.insert(Names.use(*Var, Code.getBeginLoc()));

  Draft Body(ir::Expr::Statements);
  for (const FunctionDecl *Function : bodiesOf(Code)) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      NestedLocals.push_back(Names.declare(*Parameter));
    std::vector<ir::Variable *> Locals;
    scan(Function->getBody(), Body, Locals);
    llvm::append_range(NestedLocals, Locals);
  }
  const ir::ExprRef Statements =
      spell(std::move(Body), Code.getBody()->getSourceRange(), Source.Text);
  Into.add(Statements, Code.getBody()->getSourceRange());

  // Globals and members are variables of the kernel, and must be reached and not copied.
  std::string Added;
  for (const ir::Access &Item : Statements->Accesses) {
    ir::Variable *Var = Item.What.Var;
    if (!Var || llvm::is_contained(NestedLocals, Var) || !Captured.insert(Var))
      continue;
    // The accesses in the body say what it may do to a number.
    if (Var->Ty.Kind == ir::Type::Pointer || !Var->Ty.isScalar())
      Into.add(leak(Var->Ty.isScalar() ? ir::name(Var) : ir::variable(Var), Code));
    else
      Var->Escapes = true;
    if (Code.getCaptureDefault() != LCD_ByRef)
      Added += (Added.empty() && Code.getCaptureDefault() == LCD_None && Code.capture_size() == 0
                    ? "&"
                    : ", &") +
               Var->Name;
  }
  if (!Added.empty())
    Source.Text.replaceInKernel(Code.getIntroducerRange().getEnd(), Added + "]");
}

static void noteLambda(const LambdaExpr &Code, bool IsInRegion, DeviceFunctions &Functions) {
  // In a region, the statement that makes the closure stands for all that its calls do.
  FunctionFacts Facts;
  Facts.LoadsPointers = Facts.Object.Keeps = true;
  Functions.noteLambda(*Code.getLambdaClass(), IsInRegion ? &Facts : nullptr);
}

/// A function is read before its arguments are, and may call the closures among those.
void ExprReader::noteLambdas(ArrayRef<const Expr *> Arguments) {
  for (const Expr *Argument : Arguments) {
    const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
    forEachNode(Class ? Argument : nullptr, [&](const Stmt &Node) {
      const auto *Call = dyn_cast<CallExpr>(&Node);
      const CXXRecordDecl *Made = Call ? Call->getType()->getAsCXXRecordDecl() : nullptr;
      if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
        noteLambda(*Lambda, !Callee, Functions);
      else if (Made && Made->isLambda() && Call->getDirectCallee())
        Functions.require(*Call->getDirectCallee(), Call->getExprLoc());
    });
  }
}

Draft ExprReader::evaluateLambda(const LambdaExpr &Code) {
  Draft Result = draft(ir::Expr::Opaque, Code);
  noteLambda(Code, !Callee, Functions);
  if (!Callee) {
    moveLambda(Code, Result);
    return Result;
  }
  for (const Expr *Init : Code.capture_inits())
    initialisePart(Init, Result);
  destroy(Code.getType(), Code, Result);
  return Result;
}

} // namespace acc2cuda::frontend
