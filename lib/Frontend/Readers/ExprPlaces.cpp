// The memory that expressions name, and where pointers point.
#include "Frontend/Cxx/Access.h"
#include "Frontend/Cxx/MemberSpellings.h"
#include "Frontend/Readers/ExprReader.h"

#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/Packs.h"
#include "Frontend/Readers/Operators.h"
#include "Source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

bool isDirectMember(const Expr &Code) {
  const auto *Member = dyn_cast<MemberExpr>(Code.IgnoreParens());
  const Expr *Base = Member ? Member->getBase()->IgnoreParenImpCasts() : nullptr;
  return Base && !memberVariable(*Member) &&
         (isa<DeclRefExpr>(Base) || memberVariable(*Base) ||
          (!Member->isArrow() && isDirectMember(*Base)));
}

/// \p Code reads \p Place.
void ExprReader::notePointerLoad(const ExprRef &Place, const Expr &Code) {
  const std::optional<ir::Place> &What = Place->Target;
  if (!What || !Code.getType()->isPointerType() || Code.getType()->isFunctionPointerType() ||
      What->isWholeVariable())
    return;
  if (!Callee && What->Var && What->Var->IsOuter && isDirectMember(Code))
    MemberPointers.push_back({What->Var, Source.Text.of(Code.getSourceRange())});
  else if (PointerLoad.isInvalid())
    PointerLoad = Code.getExprLoc();
}

Draft ExprReader::loadFrom(const ExprRef &Place, const Expr &Code) {
  notePointerLoad(Place, *Code.IgnoreParens());
  Draft Load = draft(ir::Expr::Load, Code).add(Place, &Code);
  Load.Node.Where = Source.Report.locate(Code.getExprLoc());
  return Load;
}

ExprRef ExprReader::touch(const ExprRef &Operand, const Expr &Code, ir::Use Uses) {
  if (Uses.Reads && Operand->IsPlace && !Uses.TakesAddress)
    notePointerLoad(Operand, Code);
  return ir::touch(Operand, Uses, Source.Report.locate(Code.getExprLoc()));
}

ExprRef ExprReader::takeAddress(const ExprRef &Operand, const Expr &Code) {
  ir::Use Uses;
  Uses.TakesAddress = true;
  return Operand->Target && Operand->Target->Var ? touch(Operand, Code, Uses) : Operand;
}

/// The address of what \p Operand is or points to is kept, and may be used at any later time.
ExprRef ExprReader::leak(const ExprRef &Operand, const Expr &Code) {
  const ExprRef Kept = takeAddress(Operand, Code);
  if (Kept == Operand || Operand->Target->IsTarget)
    return Kept;
  ir::Variable &Var = *Operand->Target->Var;
  Var.Escapes = true;
  // No later access names the scalar, so this one stands for them.
  ir::Use Later;
  Later.Reads = Later.IsConditional = true;
  Later.Writes = !Code.getType().isConstQualified() && !Var.Ty.IsConst;
  return Var.Ty.isScalar() ? touch(Kept, Code, Later) : Kept;
}

static Draft naming(ir::Variable *Var) {
  Draft Named;
  Named.Node = *ir::variable(Var);
  return Named;
}

/// What the reference in \p Holder names.
Draft ExprReader::referredBy(const ExprRef &Holder, const Expr &Code) {
  ir::Operation Address = ir::definition(ir::Expr::Load, {ir::ValueType::Pointer}, {Holder});
  Address.Where = Source.Report.locate(Code.getExprLoc());
  return draft(ir::Expr::Element, Code).add(ir::make(std::move(Address)), &Code);
}

/// A binding is a member or an element of a variable that has no name, and gets one in a kernel.
Draft ExprReader::locateBinding(const DeclRefExpr &Code) {
  const auto &Binding = cast<BindingDecl>(*Code.getDecl());
  const Expr *Part = Binding.getBinding()->IgnoreParenImpCasts();
  if (const VarDecl *Holder = Binding.getHoldingVar()) {
    const auto &Whole = *cast<DecompositionDecl>(Binding.getDecomposedDecl());
    const std::string Getter =
        "std::get<" +
        std::to_string(llvm::find(Whole.bindings(), &Binding) - Whole.bindings().begin()) + ">";
    if (const auto *Call = dyn_cast<CallExpr>(Holder->getInit()->IgnoreImplicit()))
      Functions.require(*Call->getDirectCallee(), Code.getLocation());
    ir::Variable *Var = Names.use(Whole, Code.getLocation());
    if (!Callee)
      Source.Text.replaceInKernel(Code.getSourceRange(), Getter + "(" + Var->Name + ")");
    Draft Member = draft(ir::Expr::Member, Code);
    Member.Node.Name = Getter;
    return Member.add(Var->Ty.Kind == ir::Type::Reference
                          ? spell(referredBy(ir::variable(Var), Code), {}, Source.Text)
                          : ir::variable(Var));
  }
  const ExprRef What = locate(Part);
  const auto *Member = dyn_cast<MemberExpr>(Part);
  const std::string Selector =
      Member
          ? "." + Member->getMemberDecl()->getNameAsString()
          : "[" +
                std::to_string(foldedValue(*cast<ArraySubscriptExpr>(Part)->getIdx(), *Source.Ast)
                                   .value_or(0)) +
                "]";
  if (!Callee)
    Source.Text.replaceInKernel(Code.getSourceRange(),
                                Names.nameOf(*cast<VarDecl>(Binding.getDecomposedDecl())) +
                                    Selector);
  return draft(ir::Expr::Same, Code).add(What);
}

/// Null for a constant from outside.
ir::Variable *ExprReader::variableFor(const DeclRefExpr &Code) {
  const auto *Declaration = dyn_cast<VarDecl>(Code.getDecl());
  const auto *Binding = dyn_cast<BindingDecl>(Code.getDecl());
  if (Binding && !Callee && !Names.isLocal(*cast<VarDecl>(Binding->getDecomposedDecl())))
    Declaration = variableOf(*Binding);
  if (Binding && !Declaration)
    Source.Report.unsupported(Code.getLocation(), "this use of '" +
                                                      Code.getDecl()->getNameAsString() +
                                                      "' on the device");
  ir::Variable *Var =
      Declaration ? Names.use(*Declaration, Code.getLocation(), Code.hasQualifier()) : nullptr;
  if (Var)
    Names.respell(*Declaration, Code.getSourceRange());
  return Var;
}

Draft ExprReader::locateVariable(const DeclRefExpr &Code) {
  const auto *Binding = dyn_cast<BindingDecl>(Code.getDecl());
  if (Binding && Names.isLocal(*cast<VarDecl>(Binding->getDecomposedDecl())) &&
      (isa<MemberExpr, ArraySubscriptExpr>(Binding->getBinding()->IgnoreParenImpCasts()) ||
       Binding->getHoldingVar()))
    return locateBinding(Code);
  if (isa<FunctionDecl>(Code.getDecl()))
    return nameFunction(Code);
  if (isInLambda() && Code.refersToEnclosingVariableOrCapture())
    return locateCapture(Code.getDecl(), Code);
  ir::Variable *Var = Callee && Functions.copyConstant(Code) ? nullptr : variableFor(Code);
  if (!Var)
    return draft(ir::Expr::Literal, Code);
  if (Var->Ty.Kind == ir::Type::Reference)
    return referredBy(finish(naming(Var), Code), Code);
  Draft Named = naming(Var);
  Named.Node.Ty = valueTypeOf(Code.getType(), *Source.Ast);
  return Named;
}

/// A kernel has no `this`, so `f()` and `Base::f()` become `self->f()` and `self->Base::f()`.
void ExprReader::spellImplicitObject(const MemberExpr &Code) {
  const auto *Object = dyn_cast<CXXThisExpr>(Code.getBase()->IgnoreImpCasts());
  if (Callee || !Object || !Object->isImplicit())
    return;
  const SourceLocation Start =
      Code.hasQualifier() ? Code.getQualifierLoc().getBeginLoc() : Object->getBeginLoc();
  const SourceLocation Written = Source.Text.sources().getSpellingLoc(Start);
  const bool NeedsKeyword = Code.hasExplicitTemplateArgs() && !Code.hasQualifier();
  Source.Text.replaceInKernel(Start, Names.use(*memberVariable(*Object), Start)->Name +
                                         (NeedsKeyword ? "->template " : "->") +
                                         Source.Text.original(Source.Text.bytesOf(Written)).str());
}

ir::Operation memberOperation(const FieldDecl &Field) {
  ir::Operation Node = ir::definition(
      ir::Expr::Member, valueTypeOf(Field.getType().getNonReferenceType(), Field.getASTContext()));
  Node.Name = Field.getQualifiedNameAsString();
  Node.Overlaps = Field.getParent()->isUnion() || Field.isBitField();
  return Node;
}

/// \p Code may change a pointer that \p Object holds or refers to.
void ExprReader::noteMovedPointer(const MemberExpr &Code, const ExprRef &Object) {
  Source.MovedPointers.insert(cast<FieldDecl>(Code.getMemberDecl()));
  ir::Variable *Root = Object->Target ? Object->Target->Var : nullptr;
  if (Callee || !Root || !Root->IsOuter)
    return;
  const auto *Star = dyn_cast<UnaryOperator>(Code.getBase()->IgnoreParenImpCasts());
  if (isDirectMember(Code) || (Star && isa<CXXThisExpr>(Star->getSubExpr())))
    MemberPointers.push_back({Root, Source.Text.of(Code.getSourceRange()), /*IsMoved=*/true});
}

/// Such as `object.*member`, which may be any member of its type.
Draft ExprReader::locateThroughPointer(const BinaryOperator &Code) {
  const Expr *Object = Code.getLHS();
  const CXXRecordDecl *Class =
      Code.getRHS()->getType()->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl();
  anyRecord(Source.Ast->getCanonicalTagType(Class), [&](const RecordDecl &Record) {
    for (const FieldDecl *Field : Record.fields())
      if (Source.Ast->hasSameUnqualifiedType(Field->getType(), Code.getType()))
        Source.ReachedFields.insert(Field);
    return false;
  });
  Draft Member = draft(ir::Expr::Member, Code);
  Member.Node.Overlaps = true;
  Member.add(Code.getOpcode() == BO_PtrMemI ? pointee(Object) : locate(Object), Object);
  return Member.add(read(Code.getRHS()), Code.getRHS());
}

Draft ExprReader::locateMember(const MemberExpr &Code) {
  if (const VarDecl *Own = Callee ? nullptr : memberVariable(Code)) {
    ir::Variable *Var = Names.use(*Own, Code.getExprLoc());
    Names.respell(*Own, Code.getSourceRange());
    return naming(Var);
  }
  const auto *Field = dyn_cast<FieldDecl>(Code.getMemberDecl());
  if (const auto *Static = dyn_cast<VarDecl>(Code.getMemberDecl());
      Static && !nameStatically(Code, *Static, Source))
    Source.Report.unsupported(Code.getMemberLoc(), "this use of a static member on the device");
  if (!Callee)
    makePublic(*Code.getMemberDecl(), Source);
  Source.ReachedFields.insert(Field);
  spellImplicitObject(Code);
  const ExprRef Object = Code.isArrow() ? pointee(Code.getBase()) : locate(Code.getBase());
  if (Field && Code.getType()->isObjectPointerType() && !Code.getType().isConstQualified() &&
      Loaded.count(&Code) == 0)
    noteMovedPointer(Code, Object);
  Draft Member(ir::Expr::Opaque, {ir::ValueType::Object});
  if (Field)
    Member.Node = memberOperation(*Field);
  Member.add(Object, Code.getBase());
  if (!Field || !Object->Target || !Field->getType()->isReferenceType())
    return Member;
  const ExprRef Holder = finish(Member, Code);
  notePointerLoad(Holder, Code);
  PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getMemberLoc();
  return referredBy(Holder, Code);
}

/// What is computed in some other way may be anywhere, unless it is a temporary.
Draft ExprReader::locateResult(const Expr &Code) {
  const auto *Call = dyn_cast<CallExpr>(&Code);
  Draft Result = Call ? evaluateCall(*Call) : evaluate(Code);
  const bool IsTemporary = !Code.isGLValue() || (Call && isStandardExtreme(*Call)) ||
                           (!Result.IsInlined && choosesArgument(Code)) ||
                           isa<MaterializeTemporaryExpr, StringLiteral, PredefinedExpr>(Code);
  if (!IsTemporary && Result.IsInlined)
    return Result;
  const bool HasOwnTarget = Result.Node.isTransparent() || Result.Node.Kind == ir::Expr::Load ||
                            (IsTemporary && Code.getType()->isPointerType());
  if (HasOwnTarget) {
    const ExprRef Value = finish(Result, Code);
    Result = IsTemporary && !Value->Target ? draft(ir::Expr::Same, Code)
                                           : Draft(ir::Expr::Opaque, {ir::ValueType::Object});
    Result.add(Value, &Code);
  }
  Result.Node.IsPlace = !IsTemporary;
  return Result;
}

Draft ExprReader::placeOf(const Expr &Code) {
  if (ir::Variable *Var = Names.standInFor(&Code)) {
    Source.Text.replaceInKernel(Code.getSourceRange(), Var->Name);
    return naming(Var);
  }
  if (takesContainerCall(Code))
    return locateInContainer(Code);
  if (const auto *Use = dyn_cast<DeclRefExpr>(&Code))
    return locateVariable(*Use);
  if (const auto *Member = dyn_cast<MemberExpr>(&Code))
    return locateMember(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(&Code);
      Call && llvm::is_contained({Builtin::BImove, Builtin::BIforward, Builtin::BIas_const},
                                 Call->getBuiltinCallee())) {
    if (Call->getBuiltinCallee() == Builtin::BIas_const)
      Functions.require(*Call->getDirectCallee(), Call->getExprLoc());
    const ExprRef Passed = locate(Call->getArg(0));
    // A kernel has no name for a type of a pack.
    if (const VarDecl *Var = Callee ? nullptr : variableIn(Call->getArg(0));
        Var && positionInPack(*Var))
      Source.Text.replaceInKernel(Code.getSourceRange(), Code.isXValue()
                                                             ? "std::move(" + Passed->Text + ")"
                                                             : Passed->Text);
    return draft(ir::Expr::Same, Code).add(Passed, Call->getArg(0));
  }
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Code))
    return locateLiteral(*Literal);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Code)) {
    if (!Element->getBase()->getType()->isPointerType()) {
      Source.Report.unsupported(Code.getExprLoc(), "a vector type on the device");
      return Draft();
    }
    Draft Result = draft(ir::Expr::Element, Code);
    Result.add(pointee(Element->getBase()), Element->getBase());
    return Result.add(read(Element->getIdx()), Element->getIdx());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Code); Unary && Unary->getOpcode() == UO_Deref)
    return draft(ir::Expr::Element, Code).add(pointee(Unary->getSubExpr()), Unary->getSubExpr());
  if (const auto *Pair = dyn_cast<BinaryOperator>(&Code); Pair && Pair->isPtrMemOp())
    return locateThroughPointer(*Pair);
  if (const auto *Whole = dyn_cast<FullExpr>(&Code))
    return draft(ir::Expr::Same, Code).add(locate(Whole->getSubExpr()), Whole->getSubExpr());
  if (!Code.isGLValue())
    return locateResult(Code);
  Draft Result = draft(ir::Expr::Opaque, Code);
  Result.Node.IsPlace = true;
  if (const auto *Conversion = dyn_cast<CastExpr>(&Code)) {
    if (Conversion->getCastKind() == CK_Dynamic)
      Source.Report.unsupported(Code.getExprLoc(), "'dynamic_cast' on the device");
    Result.Node.Kind =
        Conversion->getCastKind() == CK_NoOp ? ir::Expr::Same : ir::Expr::Reinterpret;
    return Result.add(locate(Conversion->getSubExpr()), Conversion->getSubExpr());
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Code)) {
    Result.add(read(Choice->getCond()), Choice->getCond());
    for (const Expr *Branch : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      Result.add(leak(locate(Branch), *Branch), Branch);
    return Result;
  }
  if (const auto *Pair = dyn_cast<BinaryOperator>(&Code); Pair && Pair->isCommaOp()) {
    Result.Node.Kind = ir::Expr::Sequence;
    Result.add(read(Pair->getLHS()), Pair->getLHS());
    return Result.add(locate(Pair->getRHS()), Pair->getRHS());
  }
  return locateResult(Code);
}

ExprRef ExprReader::locate(const Expr *Code) {
  return finish(placeOf(*Code->IgnoreParens()), *Code);
}

Draft ExprReader::pointeeOfCast(const CastExpr &Code) {
  const Expr *From = Code.getSubExpr();
  switch (Code.getCastKind()) {
  case CK_ArrayToPointerDecay: {
    const ExprRef Array = locate(From);
    // An array of unknown length stands for a pointer to its elements.
    if (Array->Target && Array->Target->isWholeVariable() &&
        Array->Target->Var->Ty.Kind == ir::Type::Pointer)
      return loadFrom(Array, Code);
    return draft(ir::Expr::Decay, Code).add(Array, From);
  }
  case CK_LValueToRValue:
  case CK_NoOp:
    return draft(ir::Expr::Same, Code).add(pointee(From), From);
  case CK_Dynamic:
    Source.Report.unsupported(Code.getExprLoc(), "'dynamic_cast' on the device");
    [[fallthrough]];
  case CK_NullToPointer:
    return draft(ir::Expr::Literal, Code);
  default:
    return From->getType()->isPointerType()
               ? draft(ir::Expr::Reinterpret, Code).add(pointee(From), From)
               : draft(ir::Expr::Opaque, Code).add(read(From), From);
  }
}

Draft ExprReader::pointerOf(const Expr &Code) {
  if (Names.standInFor(&Code))
    return evaluate(Code);
  if (const auto *Conversion = dyn_cast<CastExpr>(&Code))
    return pointeeOfCast(*Conversion);
  if (isa<CXXThisExpr>(Code) && isInLambda()) {
    PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getExprLoc();
    const ExprRef Held = finish(locateCapture(nullptr, Code), Code);
    // The closure holds the object itself after `[*this]`.
    return Held->Ty.Kind == ir::ValueType::Pointer ? loadFrom(Held, Code)
                                                   : draft(ir::Expr::AddressOf, Code).add(Held);
  }
  if (const auto *Object = dyn_cast<CXXThisExpr>(&Code)) {
    ir::Variable *Var =
        Callee ? Names.self(Code.getType()) : Names.use(*memberVariable(Code), Code.getExprLoc());
    if (!Callee && !Object->isImplicit())
      Source.Text.replaceInKernel(Code.getBeginLoc(), Var->Name);
    return loadFrom(finish(naming(Var), Code), Code);
  }
  if (const auto *Sum = dyn_cast<BinaryOperator>(&Code); Sum && Sum->isAdditiveOp()) {
    const bool IsOnLeft = Sum->getLHS()->getType()->isPointerType();
    const Expr *Start = IsOnLeft ? Sum->getLHS() : Sum->getRHS();
    const Expr *Offset = IsOnLeft ? Sum->getRHS() : Sum->getLHS();
    Draft Result = draft(operatorOf(Sum->getOpcode()), Code).add(pointee(Start), Start);
    return Result.add(read(Offset), Offset);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Code); Unary && Unary->getOpcode() == UO_AddrOf)
    return draft(ir::Expr::AddressOf, Code).add(locate(Unary->getSubExpr()), Unary->getSubExpr());
  return evaluate(Code);
}

ExprRef ExprReader::pointee(const Expr *Code) {
  const Expr &Bare = *Code->IgnoreParens();
  const ExprRef Pointer = finish(pointerOf(Bare), *Code);
  // These casts could not take away the `const` that a kernel gives to what it only reads.
  const bool NeedsOwnType = isa<CXXReinterpretCastExpr, CXXStaticCastExpr>(Bare) &&
                            !Bare.getType()->getPointeeType().isConstQualified();
  return NeedsOwnType ? takeAddress(Pointer, Bare) : Pointer;
}

} // namespace acc2cuda::frontend
