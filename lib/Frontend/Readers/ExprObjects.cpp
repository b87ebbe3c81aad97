// What making and ending an object does: constructors, destructors, lists of initialisers, and the
// references that these bind.
#include "Frontend/Cxx/Access.h"
#include "Frontend/Readers/ExprReader.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Code may follow a pointer inside an object to any object whose address was kept.
void ExprReader::followPointers(const Expr &Code, Draft &Into) {
  PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getExprLoc();
  ir::Operation Anywhere;
  Anywhere.IsPlace = true;
  ir::Use Uses;
  Uses.Reads = Uses.Writes = Uses.IsConditional = true;
  Into.After.push_back(touch(ir::make(Anywhere), Code, Uses));
}

/// The effects come when the object's life ends. They count from \p Code, which makes it: all that
/// they can reach has had its address kept, and so is not tracked.
void ExprReader::destroy(QualType Ty, const Expr &Code, Draft &Into) {
  llvm::SetVector<const CXXRecordDecl *> Classes;
  const auto Add = [&](QualType Part) {
    const CXXRecordDecl *Class = Part->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
      Classes.insert(Class->getDefinition());
  };
  Add(Ty);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t Next = 0; Next < Classes.size(); ++Next) {
    const CXXRecordDecl &Class = *Classes[Next];
    for (const CXXBaseSpecifier &Base : Class.bases())
      Add(Base.getType());
    if (!Class.isUnion())
      for (const FieldDecl *Field : Class.fields())
        Add(Field->getType());
    const CXXDestructorDecl *Destructor = Class.getDestructor();
    if (!Destructor || (!Destructor->isUserProvided() && !Destructor->isVirtual()))
      continue;
    const std::size_t Known = Into.Node.Operands.size();
    const FunctionFacts &Facts = require(*Destructor, Code.getBeginLoc(), Into);
    if (Facts.LoadsPointers)
      followPointers(Code, Into);
    ActingDestructors +=
        Facts.HasEffects || Facts.LoadsPointers || Into.Node.Operands.size() > Known ? 1 : 0;
  }
}

void ExprReader::constructPrivate(QualType Ty, SourceLocation Where) {
  const CXXRecordDecl *Class =
      Ty.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || Class->hasTrivialDefaultConstructor() || Class->isInStdNamespace())
    return;
  const auto Found =
      llvm::find_if(Class->ctors(), std::mem_fn(&CXXConstructorDecl::isDefaultConstructor));
  const CXXConstructorDecl *Made = Found == Class->ctor_end() ? nullptr : *Found;
  if (Made && Made->isDefined() && !Made->isDeleted()) {
    makePublic(*Made, Source);
    const FunctionFacts &Facts = Functions.require(*Made, Where);
    if (!Facts.HasEffects && Functions.globalsOf(*Made).empty())
      return;
  }
  Source.Report.unsupported(Where, "a private object whose default constructor has effects, or "
                                   "is not defined and used in this file,");
}

ir::ExprRef ExprReader::bindReference(const Expr *Code) {
  const auto *Call = dyn_cast<CallExpr>(withoutWrapping(Code));
  if (!Call || !isStandardExtreme(*Call))
    return leak(locate(Code), *Code);
  Functions.redirect(*Call);
  Draft Chosen = draft(ir::Expr::Opaque, *Code);
  Chosen.Node.IsPlace = true;
  for (const Expr *Argument : Call->arguments())
    Chosen.add(bindReference(Argument), Argument);
  return finish(std::move(Chosen), *Code);
}

/// A member or an element, which is a reference if \p Init names a place.
void ExprReader::initialisePart(const Expr *Init, Draft &Into) {
  if (Init && Init->isGLValue() && !isa<CXXDefaultInitExpr>(Init))
    Into.add(bindReference(Init), Init);
  else if (Init)
    Into.add(read(Init), Init);
}

/// A default argument or a member's own initialiser, whose text stays where it is.
void ExprReader::evaluateDefault(const Expr &Value, const Expr &Use, Draft &Into) {
  const SourceLocation Where = Use.getExprLoc().isValid() ? Use.getExprLoc() : Value.getExprLoc();
  bool NamesObject = false;
  bool NamesGlobal = false;
  forEachNode(&Value, [&](const Stmt &Node) {
    NamesObject |= isa<CXXThisExpr>(Node);
    const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
    if (!Var || constantValue(*Var) || cast<DeclRefExpr>(Node).isNonOdrUse() != NOUR_None)
      return;
    NamesGlobal = true;
    if (!Var->isFileVarDecl() || Var->getTLSKind() != VarDecl::TLS_None ||
        !Source.Text.isUserCode(Node.getBeginLoc()) || Value.isGLValue()) {
      Source.Report.unsupported(Where,
                                "a default value that uses '" + Var->getName() + "' on the device");
      return;
    }
    GlobalUse Global = Functions.redirectDefault(cast<DeclRefExpr>(Node));
    Global.Writes &=
        !Var->getType()->isArithmeticType() || assignsTo(Value, *Var) || isAddressed(&Value, Var);
    useGlobal(Global, Where, Into);
    if (Value.getType()->isPointerType())
      followPointers(Value, Into);
  });
  if (!NamesGlobal && (!NamesObject || isa_and_present<CXXConstructorDecl>(Callee))) {
    if (isa<CXXDefaultInitExpr>(Use))
      initialisePart(&Value, Into);
    else
      Into.add(read(&Value));
    return;
  }
  // The text is not the reader's to change, and `this` may be an aggregate that has no name yet.
  forEachNode(&Value, [&](const Stmt &Node) {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    const auto *Construction = dyn_cast<CXXConstructExpr>(&Node);
    const FunctionDecl *Function = Construction ? Construction->getConstructor() : nullptr;
    if (Call && isStandardExtreme(*Call))
      Functions.redirect(*Call);
    else if (Call && !Call->getDirectCallee())
      Source.Report.unsupported(Where, "a call through a pointer on the device");
    else if (Call)
      Function = Call->getDirectCallee();
    if (Function && !Function->isTrivial())
      require(*Function, Where, Into);
  });
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Use);
      Member && holdsPointers(Source.Ast->getCanonicalTagType(Member->getField()->getParent())))
    followPointers(Value, Into);
}

/// The callee is a constructor that passes all its parameters on to one of a base.
void ExprReader::inheritConstructor(const CXXInheritedCtorInitExpr &Code, Draft &Into) {
  const FunctionFacts &Facts = require(*Code.getConstructor(), Code.getLocation(), Into);
  for (const auto &[Position, Use] : Facts.Arguments) {
    const ParmVarDecl &Parameter = *Callee->getParamDecl(Position);
    if (!Parameter.getType()->getPointeeType().isNull())
      Into.add(pass(ir::operation(ir::Expr::Reinterpret, {ir::ValueType::Pointer},
                                  {ir::name(Names.use(Parameter, {}))}),
                    Code, Use));
  }
  if (Facts.LoadsPointers)
    followPointers(Code, Into);
}

/// Returns false if \p Code is none of these.
bool ExprReader::evaluateObject(const Expr &Code, Draft &Into) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Code)) {
    Into = evaluateArguments(*Construction->getConstructor(), Code, nullptr,
                             {Construction->getArgs(), Construction->getNumArgs()});
    Functions.dispatcher().noteConstruction(*Construction->getConstructor()->getParent());
    // As in `Grid g = {n, m};`.
    if (Construction->isListInitialization() && !isa<CXXTemporaryObjectExpr>(Code)) {
      const ir::ExprRef Call = finish(Into, Code);
      Into = draft(ir::Expr::List, Code).add(Call, rangeOf(Code));
    }
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&Code)) {
    inheritConstructor(*Inherited, Into);
  } else if (const auto *List = dyn_cast<InitListExpr>(&Code)) {
    Into.Node.Kind = ir::Expr::List;
    for (const Expr *Part : List->inits())
      initialisePart(Part, Into);
    initialisePart(List->getArrayFiller(), Into);
  } else if (const auto *Parts = dyn_cast<CXXParenListInitExpr>(&Code)) {
    for (const Expr *Part : Parts->getInitExprs())
      initialisePart(Part, Into);
    initialisePart(Parts->getArrayFiller(), Into);
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&Code)) {
    Into.add(read(Temporary->getSubExpr()), rangeOf(*Temporary->getSubExpr()));
    Into.Node.Kind = ir::Expr::Same;
  } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Code)) {
    evaluateDefault(*Member->getExpr(), Code, Into);
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Code)) {
    evaluateDefault(*Argument->getExpr(), Code, Into);
  } else {
    return false;
  }
  if (Code.isPRValue())
    destroy(Code.getType(), Code, Into);
  return true;
}

Draft ExprReader::locateLiteral(const CompoundLiteralExpr &Code) {
  const Expr *Init = Code.getInitializer();
  const ir::ExprRef Value = read(Init);
  const auto Storage = Source.LiteralStorage.find(&Code);
  if (Callee || Storage == Source.LiteralStorage.end())
    return Draft(ir::Expr::Opaque, {ir::ValueType::Object}).add(Value, Init);
  if (const char *Problem = typeProblem(Code.getType(), *Source.Ast))
    Source.Report.unsupported(Code.getBeginLoc(), Twine(Problem) + " in a compute region");
  const auto Known = llvm::find_if(
      Literals, [&](const ir::Variable *Var) { return Var->Name == Storage->second; });
  ir::Variable *Var =
      Known != Literals.end()
          ? *Known
          : Literals.emplace_back(Names.temporary(
                Storage->second, readType(Code.getType(), *Source.Ast).withConst(false)));
  Var->Escapes = true;
  ir::Use Store;
  Store.Writes = Store.TakesAddress = true;
  return draft(ir::Expr::Same, Code)
      .add(ir::variable(Var))
      .add(Value, Init)
      .add(touch(ir::variable(Var), Code, Store));
}

} // namespace acc2cuda::frontend
