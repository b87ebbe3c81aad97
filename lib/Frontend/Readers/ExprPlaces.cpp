// The memory that expressions name.
#include "Frontend/Readers/ExprReader.h"

#include "Frontend/Cxx/Members.h"
#include "Source/Syntax.h"
#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

bool isDirectMember(const Expr &Code) {
  const auto *Member = dyn_cast<MemberExpr>(Code.IgnoreParens());
  const Expr *Base = Member ? Member->getBase()->IgnoreParenImpCasts() : nullptr;
  return Base && !memberVariable(*Member) &&
         (isa<DeclRefExpr>(Base) || memberVariable(*Base) ||
          (!Member->isArrow() && isDirectMember(*Base)));
}

ir::Access *ExprReader::touch(const Located &What, const Expr &Code, bool Reads, bool Writes,
                              ir::Expr &Into) {
  if (!What)
    return nullptr;
  if (Reads && Code.getType()->isPointerType() && !What->isWholeVariable()) {
    if (!Callee && What->Var && What->Var->IsOuter && isDirectMember(Code))
      MemberPointers.push_back({What->Var, Source.Text.of(Code.getSourceRange())});
    else if (PointerLoad.isInvalid())
      PointerLoad = Code.getExprLoc();
  }
  ir::Access &New = Into.Accesses.emplace_back();
  New.What = *What;
  New.Where = Source.Report.locate(Code.getExprLoc());
  New.Spelled = Source.Text.sources().getSpellingLoc(Code.getBeginLoc()).getRawEncoding();
  New.IsHidden = !Source.Text.isShown(Code.getBeginLoc());
  New.Reads = Reads;
  New.Writes = Writes;
  return &New;
}

/// The address of \p What is kept, and may be used at any later time.
void ExprReader::leak(const Located &What, const Expr &Code, ir::Expr &Into) {
  if (!What || !What->Var)
    return;
  touch(What, Code, false, false, Into)->TakesAddress = true;
  if (What->IsTarget)
    return;
  What->Var->Escapes = true;
  // No later access names the scalar, so this one stands for them.
  if (What->Var->Ty.isScalar())
    touch(What, Code, true, !Code.getType().isConstQualified() && !What->Var->Ty.IsConst, Into)
        ->IsConditional = true;
}

static ir::Place targetOf(ir::Variable *Pointer) {
  return {Pointer, true, {ir::constant(0)}, "", false, false};
}

static std::optional<ir::Place> anywhereIn(std::optional<ir::Place> What) {
  if (What)
    What->IsAnywhere = true;
  return What;
}

static std::optional<ir::Place> moved(std::optional<ir::Place> What, const ir::ExprRef &Offset,
                                      bool IsBackwards = false) {
  if (What && What->IsInsideElement)
    What->HasHiddenSubscript |= !Offset->constant();
  else if (What && !What->Subscripts.empty())
    What->Subscripts.back() =
        (IsBackwards ? ir::subtract : ir::add)(What->Subscripts.back(), Offset);
  return What;
}

/// A binding is a member or an element of a variable that has no name, and gets one in a kernel.
ExprReader::Located ExprReader::locateBinding(const DeclRefExpr &Code, ir::Expr &Into) {
  const auto &Binding = cast<BindingDecl>(*Code.getDecl());
  const Expr *Part = Binding.getBinding()->IgnoreParenImpCasts();
  const Located What = locate(Part, Into);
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
  return What;
}

ExprReader::Located ExprReader::locateVariable(const DeclRefExpr &Code, ir::Expr &Into) {
  const auto *Declaration = dyn_cast<VarDecl>(Code.getDecl());
  const auto *Binding = dyn_cast<BindingDecl>(Code.getDecl());
  if (Binding && Names.isLocal(*cast<VarDecl>(Binding->getDecomposedDecl()))) {
    if (isa<MemberExpr, ArraySubscriptExpr>(Binding->getBinding()->IgnoreParenImpCasts()))
      return locateBinding(Code, Into);
  } else if (Binding && !Callee) {
    Declaration = variableOf(*Binding);
  }
  if (isa<FunctionDecl>(Code.getDecl()) || (Binding && !Declaration))
    Source.Report.unsupported(Code.getLocation(), "this use of '" +
                                                      Code.getDecl()->getNameAsString() +
                                                      "' on the device");
  ir::Variable *Var =
      Declaration ? Names.use(*Declaration, Code.getLocation(), Code.hasQualifier()) : nullptr;
  if (!Var)
    return std::nullopt;
  if (Code.hasQualifier() && Callee)
    Source.Report.unsupported(Code.getBeginLoc(),
                              "a variable with a qualified name in a function that a region calls");
  Names.respell(*Declaration, Code.getSourceRange());
  const ir::Place Whole = ir::Place::whole(Var);
  if (Var->Ty.Kind != ir::Type::Reference)
    return Whole;
  touch(Whole, Code, true, false, Into);
  return targetOf(Var);
}

/// A kernel has no `this`, so `f()` and `Base::f()` become `self->f()` and `self->Base::f()`.
void ExprReader::spellImplicitObject(const MemberExpr &Code) {
  const auto *Object = dyn_cast<CXXThisExpr>(Code.getBase()->IgnoreImpCasts());
  if (Callee || !Object || !Object->isImplicit())
    return;
  const SourceLocation Start =
      Code.hasQualifier() ? Code.getQualifierLoc().getBeginLoc() : Object->getBeginLoc();
  const SourceLocation Written = Source.Text.sources().getSpellingLoc(Start);
  Source.Text.replaceInKernel(Start, Names.use(*memberVariable(*Object), Start)->Name + "->" +
                                         Source.Text.original(Source.Text.bytesOf(Written)).str());
}

ExprReader::Located ExprReader::locateMember(const MemberExpr &Code, ir::Expr &Into) {
  if (const VarDecl *Own = Callee ? nullptr : memberVariable(Code)) {
    ir::Variable *Var = Names.use(*Own, Code.getExprLoc());
    Names.respell(*Own, Code.getSourceRange());
    return ir::Place::whole(Var);
  }
  const auto *Field = dyn_cast<FieldDecl>(Code.getMemberDecl());
  if (!Field && !isa<EnumConstantDecl>(Code.getMemberDecl()))
    Source.Report.unsupported(Code.getMemberLoc(), "a static member on the device");
  spellImplicitObject(Code);
  Located What = Code.isArrow() ? pointee(Code.getBase(), Into) : locate(Code.getBase(), Into);
  if (!What || !Field)
    return std::nullopt;
  if (!What->IsInsideElement && !Field->getParent()->isUnion() && !Field->isBitField())
    What->Member = Field->getQualifiedNameAsString();
  What->IsInsideElement = true;
  if (!Field->getType()->isReferenceType())
    return What;
  touch(What, Code, true, false, Into);
  PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getMemberLoc();
  return ir::Place();
}

ExprReader::Located ExprReader::locate(const Expr *Code, ir::Expr &Into) {
  Code = Code->IgnoreParens();
  if (ir::Variable *Var = Names.standInFor(Code)) {
    Source.Text.replaceInKernel(Code->getSourceRange(), Var->Name);
    return ir::Place::whole(Var);
  }
  if (takesContainerCall(*Code))
    return locateInContainer(*Code, Into);
  if (const auto *Use = dyn_cast<DeclRefExpr>(Code))
    return locateVariable(*Use, Into);
  if (const auto *Member = dyn_cast<MemberExpr>(Code))
    return locateMember(*Member, Into);
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Code))
    return locateLiteral(*Literal, Into);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Code)) {
    if (!Element->getBase()->getType()->isPointerType()) {
      Source.Report.unsupported(Code->getExprLoc(), "a vector type on the device");
      return std::nullopt;
    }
    const Located Start = pointee(Element->getBase(), Into);
    return moved(Start, include(Element->getIdx(), Into));
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Code); Unary && Unary->getOpcode() == UO_Deref)
    return pointee(Unary->getSubExpr(), Into);
  if (const auto *Whole = dyn_cast<FullExpr>(Code))
    return locate(Whole->getSubExpr(), Into);
  if (const auto *Conversion = dyn_cast<CastExpr>(Code); Conversion && Code->isGLValue()) {
    if (Conversion->getCastKind() == CK_Dynamic)
      Source.Report.unsupported(Code->getExprLoc(), "'dynamic_cast' on the device");
    const Located What = locate(Conversion->getSubExpr(), Into);
    return Conversion->getCastKind() == CK_NoOp ? What : anywhereIn(What);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Code); Choice && Code->isGLValue()) {
    include(Choice->getCond(), Into);
    for (const Expr *Branch : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      leak(locate(Branch, Into), *Branch, Into);
    return ir::Place();
  }
  if (const auto *Pair = dyn_cast<BinaryOperator>(Code); Pair && Pair->isCommaOp()) {
    include(Pair->getLHS(), Into);
    return locate(Pair->getRHS(), Into);
  }
  ir::Expr Part;
  const auto *Call = dyn_cast<CallExpr>(Code);
  if (Call)
    evaluateCall(*Call, Part);
  else
    evaluate(Code, Part);
  append(Into, Part);
  const auto *Store = dyn_cast<BinaryOperator>(Code);
  const auto *Step = dyn_cast<UnaryOperator>(Code);
  if (((Store && Store->isAssignmentOp()) || (Step && Step->isIncrementDecrementOp())) &&
      Code->isGLValue())
    return Part.Accesses.empty() ? std::nullopt : Located(Part.Accesses.back().What);
  const bool IsTemporary = !Code->isGLValue() || (Call && isStandardExtreme(*Call)) ||
                           isa<MaterializeTemporaryExpr, StringLiteral, PredefinedExpr>(Code);
  return IsTemporary ? std::nullopt : Located(ir::Place());
}

ExprReader::Located ExprReader::pointeeOfCast(const CastExpr &Code, ir::Expr &Into) {
  const Expr *From = Code.getSubExpr();
  switch (Code.getCastKind()) {
  case CK_ArrayToPointerDecay: {
    Located What = locate(From, Into);
    // An array of unknown length stands for a pointer to its elements.
    if (What && What->isWholeVariable() && What->Var->Ty.Kind == ir::Type::Pointer) {
      touch(What, *From, true, false, Into);
      return targetOf(What->Var);
    }
    if (What && !What->IsInsideElement)
      What->Subscripts.push_back(ir::constant(0));
    return What;
  }
  case CK_LValueToRValue:
  case CK_NoOp:
    return pointee(From, Into);
  case CK_Dynamic:
    Source.Report.unsupported(Code.getExprLoc(), "'dynamic_cast' on the device");
    return std::nullopt;
  case CK_NullToPointer:
    return std::nullopt;
  default:
    if (From->getType()->isPointerType())
      return anywhereIn(pointee(From, Into));
    include(From, Into);
    return ir::Place();
  }
}

ExprReader::Located ExprReader::pointee(const Expr *Code, ir::Expr &Into) {
  Code = Code->IgnoreParens();
  if (ir::Variable *Var = Names.standInFor(Code); Var && Var->Ty.Kind == ir::Type::Pointer) {
    touch(locate(Code, Into), *Code, true, false, Into);
    return targetOf(Var);
  }
  if (const auto *Conversion = dyn_cast<CastExpr>(Code)) {
    const Located What = pointeeOfCast(*Conversion, Into);
    // These casts could not take away the `const` that a kernel gives to what it only reads.
    if (isa<CXXReinterpretCastExpr, CXXStaticCastExpr>(Code) && What && What->Var &&
        !Code->getType()->getPointeeType().isConstQualified())
      touch(What, *Code, false, false, Into)->TakesAddress = true;
    return What;
  }
  if (isa<CXXThisExpr>(Code) && Callee)
    return targetOf(Names.self(Code->getType()));
  if (const auto *Object = dyn_cast<CXXThisExpr>(Code)) {
    ir::Variable *Var = Names.use(*memberVariable(*Code), Code->getExprLoc());
    append(Into, *ir::name(Var));
    if (!Object->isImplicit())
      Source.Text.replaceInKernel(Code->getBeginLoc(), Var->Name);
    return targetOf(Var);
  }
  if (const auto *Sum = dyn_cast<BinaryOperator>(Code); Sum && Sum->isAdditiveOp()) {
    const bool IsOnLeft = Sum->getLHS()->getType()->isPointerType();
    const Located Start = pointee(IsOnLeft ? Sum->getLHS() : Sum->getRHS(), Into);
    return moved(Start, include(IsOnLeft ? Sum->getRHS() : Sum->getLHS(), Into),
                 Sum->getOpcode() == BO_Sub);
  }
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  if (Unary && Unary->getOpcode() == UO_AddrOf) {
    const Located What = locate(Unary->getSubExpr(), Into);
    // Programs walk all of a matrix from the address of one element.
    return What && What->Subscripts.size() > 1 && !What->IsInsideElement ? anywhereIn(What) : What;
  }
  ir::Expr Part;
  evaluate(Code, Part);
  append(Into, Part);
  const bool IsVariable = isa<DeclRefExpr>(Code) || takesContainerCall(*Code) ||
                          (!Callee && memberVariable(*Code)) ||
                          (Unary && Unary->isIncrementDecrementOp());
  if (!IsVariable || Part.Accesses.empty() || !Part.Accesses.back().What.isWholeVariable())
    return ir::Place();
  ir::Place Target = targetOf(Part.Accesses.back().What.Var);
  // The private copy of a pointer's section is an array.
  if (Target.Var->Ty.Kind == ir::Type::Array) {
    Target.IsTarget = false;
    Into.Accesses.back().Reads = false;
  }
  return Unary && Unary->isPostfix() ? moved(Target, ir::constant(1), Unary->isIncrementOp())
                                     : Target;
}

} // namespace acc2cuda::frontend
