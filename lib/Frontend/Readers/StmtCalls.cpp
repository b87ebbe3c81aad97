// A function with parallel loops is read in place of its call, so that the passes schedule those
// loops with the region's own. Any other call stays a call.
//
//   b[i] = norm(a[i], n);   becomes   double norm_result; ...; norm_result = s; b[i] = norm_result;
#include "Frontend/Cxx/Closures.h"
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Instances.h"
#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Names/MovedText.h"
#include "Frontend/Readers/StmtReader.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool hasReturn(const Stmt *Node) {
  bool Found = false;
  forEachNode(Node, [&](const Stmt &Part) { Found |= isa<ReturnStmt>(Part); });
  return Found;
}

static std::vector<const Stmt *> statementsOf(const Stmt *Node) {
  if (const auto *Block = dyn_cast_if_present<CompoundStmt>(Node))
    return {Block->body_begin(), Block->body_end()};
  return Node ? std::vector{Node} : std::vector<const Stmt *>();
}

/// Whether each `return` is the last step of a path, or ends an `if` that has no `else`.
static bool returnsPlainly(ArrayRef<const Stmt *> Nodes, const Unit &Source) {
  const auto *First = llvm::find_if(Nodes, hasReturn);
  if (First == Nodes.end() || isa<ReturnStmt>(*First))
    return true;
  const auto *Branch = dyn_cast<IfStmt>(*First);
  if (!Branch || Source.directiveAt(Branch) || Branch->getInit() ||
      Branch->getConditionVariable() || !Branch->getCond() || hasReturn(Branch->getCond()))
    return false;
  const std::vector<const Stmt *> Then = statementsOf(Branch->getThen());
  const ArrayRef<const Stmt *> Rest(First + 1, Nodes.end());
  if (!Rest.empty() && (Branch->getElse() || Then.empty() || !isa<ReturnStmt>(Then.back())))
    return false;
  return returnsPlainly(Then, Source) && returnsPlainly(Rest, Source) &&
         returnsPlainly(statementsOf(Branch->getElse()), Source);
}

static bool mayChange(const Stmt *Node, const VarDecl *Var,
                      std::set<const FunctionDecl *> &Entered) {
  const auto *Load = dyn_cast_if_present<ImplicitCastExpr>(Node);
  if (!Node || (Load && Load->getCastKind() == CK_LValueToRValue && variableIn(Load)))
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(Node)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Use->getDecl());
    return Use->getDecl() == Var ||
           (Method && Method->getParent()->isLambda() && Entered.insert(Method).second &&
            mayChange(Method->getBody(), Var, Entered));
  }
  return llvm::any_of(Node->children(),
                      [&](const Stmt *Child) { return mayChange(Child, Var, Entered); });
}

/// Whether \p Node, or a lambda that it calls, does anything with the variable but take the value.
static bool mayChange(const Stmt *Node, const VarDecl *Var) {
  std::set<const FunctionDecl *> Entered;
  return mayChange(Node, Var, Entered);
}

/// Whether the variable has the same value before and after \p During, which is in the region.
bool StmtReader::keepsValue(const VarDecl &Var, const Stmt &During) const {
  const auto Addresses = [&](const FunctionDecl *Function) {
    return isAddressed(Function->getBody(), &Var);
  };
  return !Var.getType().isVolatileQualified() && !mayChange(&During, &Var) &&
         !isAddressed(&Construct.statement(), &Var) && llvm::none_of(Inlining, Addresses);
}

/// Whether \p Node itself keeps a way to change the variable.
static bool keepsAddress(const Stmt &Node, const VarDecl *Var) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return Unary->getOpcode() == UO_AddrOf && variableIn(Unary->getSubExpr()) == Var;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
    return mayChange(Lambda->getBody(), Var);
  return isa<InitListExpr, CXXConstructExpr>(Node) && holdsPointers(cast<Expr>(Node).getType()) &&
         isAddressed(&Node, Var);
}

/// Whether the captured variables themselves can take the place of the closure's members.
bool StmtReader::hasPlainCaptures(const CXXRecordDecl &Closure) const {
  const Stmt *Whole = cast<FunctionDecl>(Closure.getDeclContext())->getBody();
  const SourceLocation Start = Closure.getLocation();
  return llvm::all_of(Closure.captures(), [&](const LambdaCapture &Capture) {
    const auto *Var =
        Capture.capturesVariable() ? dyn_cast<VarDecl>(Capture.getCapturedVar()) : nullptr;
    if (!Var || Var->isInitCapture())
      return Capture.getCaptureKind() == LCK_This;
    bool IsHidden = false;
    bool IsAddressed = false;
    bool IsStatic = false;
    const Stmt *Block = Whole;
    forEachNode(Whole, [&](const Stmt &Node) {
      if (isa<CompoundStmt>(Node) && Source.isBefore(Node.getBeginLoc(), Start) &&
          Source.isBefore(Start, Node.getEndLoc()))
        Block = &Node;
      IsAddressed |= keepsAddress(Node, Var);
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
        for (const auto *Other :
             llvm::make_filter_range(Declarations->decls(), llvm::IsaPred<VarDecl>)) {
          const auto &Named = cast<VarDecl>(*Other);
          IsHidden |= Named.getDeclName() == Var->getDeclName() &&
                      Source.isBefore(Start, Named.getLocation()) &&
                      Source.isBefore(Named.getLocation(), Construct.statement().getEndLoc());
          IsAddressed |= Named.getType()->isReferenceType() && Named.hasInit() &&
                         mayChange(Named.getInit(), Var);
          IsStatic |= Named.isStaticLocal() && Named.getType()->getAsCXXRecordDecl() == &Closure;
        }
    });
    // A copy is as good as the original while that keeps its value.
    return !IsHidden && (!IsStatic || constantValue(*Var)) &&
           (Capture.getCaptureKind() == LCK_ByRef || Var->getType().isConstQualified() ||
            (!Var->getType()->isReferenceType() && !IsAddressed && !mayChange(Block, Var)));
  });
}

/// Whether the plain name of something outside the function means the same in a kernel.
bool StmtReader::isVisible(const NamedDecl &Named) const {
  if (Named.getParentFunctionOrMethod() || !Named.getIdentifier() || Named.isImplicit())
    return true;
  const std::string Name = Source.Text.nameOf(Named);
  const bool IsData = isa<VarDecl>(Named) && !constantValue(cast<VarDecl>(Named));
  const auto *First = Named.getCanonicalDecl();
  // The template's namespaces may hide what a passed lambda means.
  for (const DeclContext *Scope = Construct.Function; Scope; Scope = Scope->getParent())
    if (Scope->isNamespace() && !Scope->isInlineNamespace() &&
        Source.DefinedLast.count(&Construct) != 0 && !Scope->Encloses(Named.getDeclContext()) &&
        !Scope->lookup(Named.getDeclName()).empty())
      return false;
  return !Names.isBoundName(Name) && (IsData || !Names.isLocalName(Name)) &&
         (First->isImplicit() ||
          Source.isBefore(First->getLocation(), Source.placeOfKernels(Construct)));
}

/// Whether a part of the argument has a destructor, which would run before the inlined statements.
static bool hasInnerTemporary(const Expr *Argument) {
  bool Found = false;
  forEachNode(Argument, [&](const Stmt &Node) {
    const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&Node);
    Found |= Temporary && Temporary->getSubExpr() !=
                              Argument->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  });
  return Found;
}

bool StmtReader::canInline(const FunctionDecl &Definition, ArrayRef<const Expr *> Arguments) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
  const DeclContext *Scope =
      Method ? Method->getParent()->getDeclContext() : Definition.getDeclContext();
  const QualType Result = Definition.getReturnType();
  const bool IsPassed = Method && Source.Closures.count(Method->getParent()) != 0 &&
                        passedLambda(Method->getFunctionObjectParameterType(), Construct);
  const bool IsInScope =
      (!Method || Method->getParent()->isLambda()) &&
      Scope->getRedeclContext()->Encloses(Construct.Function) &&
      !Definition.isTemplateInstantiation() &&
      (Method && Scope->isFunctionOrMethod() ? hasPlainCaptures(*Method->getParent())
                                             : Scope->getRedeclContext()->isFileContext());
  if ((!IsPassed && !IsInScope) || Definition.isVariadic() ||
      Arguments.size() != Definition.getNumParams() || llvm::is_contained(Inlining, &Definition) ||
      llvm::any_of(Arguments, llvm::IsaPred<CXXDefaultArgExpr>) ||
      llvm::any_of(Arguments, hasInnerTemporary) || !isa<CompoundStmt>(Definition.getBody()) ||
      (!Result->isVoidType() &&
       (!Result.isTrivialType(*Source.Ast) || typeProblem(Result, *Source.Ast))) ||
      !returnsPlainly(statementsOf(Definition.getBody()), Source))
    return false;
  const auto HasVisibleType = [&](QualType Ty) {
    while (Ty->isAnyPointerType() || Ty->isReferenceType() || Ty->isArrayType())
      Ty = Ty->isArrayType() ? Source.Ast->getBaseElementType(Ty) : Ty->getPointeeType();
    const auto *Alias = Ty->getAs<TypedefType>();
    const NamedDecl *Named =
        Alias ? static_cast<const NamedDecl *>(Alias->getDecl()) : Ty->getAsTagDecl();
    return !Named || isVisible(*Named);
  };
  bool Fits =
      HasVisibleType(Result) &&
      llvm::all_of(Definition.parameters(), [&](const ParmVarDecl *Parameter) {
        const QualType Ty = Parameter->getType();
        return HasVisibleType(Ty) && (Ty->isReferenceType() || Ty.isTrivialType(*Source.Ast));
      });
  forEachNode(Definition.getBody(), [&](const Stmt &Node) {
    const Directive *Written = Source.directiveAt(&Node);
    const auto *Use = dyn_cast<DeclRefExpr>(&Node);
    const auto *Var = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    // A callee that is itself inlined need not be declared before the kernel.
    const auto *Function = Use ? dyn_cast<FunctionDecl>(Use->getDecl()) : nullptr;
    Fits &= !isa<LabelStmt>(Node) &&
            !(IsPassed && isa<CXXThisExpr>(Node) && isa<CXXMethodDecl>(Construct.Function)) &&
            !(Var && Var->isStaticLocal()) &&
            (!Written || Written->Info->Kinds == LoopKind || Written->is(Atomic | Cache)) &&
            (!Use || isVisible(*Use->getDecl()) ||
             (Function && Expressions.routines().parallelLoopIn(*Function))) &&
            (!Var || HasVisibleType(Var->getType()));
  });
  return Fits;
}

/// The caller's variable, if it can simply take the place of \p Parameter.
static const VarDecl *passedAsItIs(const ParmVarDecl &Parameter, const Expr *Argument,
                                   const FunctionDecl &Definition) {
  const VarDecl *Var = variableIn(Argument);
  const ASTContext &Ast = Parameter.getASTContext();
  if (!Var || !Var->hasLocalStorage() || constantValue(*Var) || Var->getType()->isReferenceType())
    return nullptr;
  if (Parameter.getType()->isReferenceType())
    return Ast.hasSameUnqualifiedType(Var->getType(), Parameter.getType()->getPointeeType())
               ? Var
               : nullptr;
  // In C++ the qualifiers of the target could choose another overload.
  const bool IsAlike = Ast.hasSameUnqualifiedType(Var->getType(), Parameter.getType()) ||
                       (!Ast.getLangOpts().CPlusPlus && Var->getType()->isPointerType() &&
                        Ast.hasSimilarType(Var->getType(), Parameter.getType()));
  return IsAlike && Var->getType()->isScalarType() && !mayChange(Definition.getBody(), &Parameter)
             ? Var
             : nullptr;
}

ir::Body StmtReader::returning(ArrayRef<const Stmt *> Nodes, ir::Variable *Result) {
  ir::Body Statements;
  for (; !Nodes.empty() && !hasReturn(Nodes.front()); Nodes = Nodes.drop_front())
    llvm::append_range(Statements, statement(*Nodes.front()));
  if (Nodes.empty())
    return Statements;
  const ir::Location Where = Source.Report.locate(Nodes.front()->getBeginLoc());
  if (const auto *Branch = dyn_cast<IfStmt>(Nodes.front())) {
    const ir::ExprRef Test = condition(*Branch->getCond(), Statements);
    ir::Body Then = returning(statementsOf(Branch->getThen()), Result);
    ir::Body Else = Branch->getElse() ? returning(statementsOf(Branch->getElse()), Result)
                                      : returning(Nodes.drop_front(), Result);
    confineObjects(Then);
    confineObjects(Else);
    Statements.emplace_back(ir::makeIf(Test, std::move(Then), std::move(Else)))->Where = Where;
  } else if (const Expr *Value = cast<ReturnStmt>(Nodes.front())->getRetValue(); Value && !Result) {
    llvm::append_range(Statements, statement(*Value));
  } else if (Value) {
    inlineCalls(Value, Statements);
    ir::Declare Store;
    Store.Var = Result;
    Store.Where = Where;
    Store.Init = Expressions.readInitialiser(Result, Value);
    Statements.push_back(evaluation(*Value, cast<ir::Leaf>(*ir::splitInitialiser(Store)).Code));
    Statements.back()->Where = Where;
  }
  return Statements;
}

ir::Body StmtReader::inlined(const FunctionDecl &Definition, ArrayRef<const Expr *> Arguments,
                             ir::Variable *Result) {
  ir::Body Statements;
  std::vector<std::pair<const ParmVarDecl *, ir::Variable *>> Bindings;
  for (const auto &[Parameter, Argument] : llvm::zip(Definition.parameters(), Arguments)) {
    const VarDecl *Passed = passedAsItIs(*Parameter, Argument, Definition);
    const bool IsLent = Passed && llvm::any_of(Arguments, [&, Own = Argument](const Expr *Other) {
                          return Other != Own && mayChange(Other, Passed);
                        });
    const bool Stays = Passed && (Parameter->getType()->isReferenceType() ||
                                  keepsValue(*Passed, *Definition.getBody()));
    ir::Variable *Var = Stays && !IsLent ? Names.use(*Passed, Argument->getBeginLoc()) : nullptr;
    if (!Var || (Var->Escapes && !Parameter->getType()->isReferenceType())) {
      const bool WasInlining = std::exchange(Names.IsInlining, true);
      Var = Names.declare(*Parameter);
      Names.IsInlining = WasInlining;
      Statements.push_back(ir::makeDeclare(Var, nullptr));
      const unsigned Destructors = Expressions.actingDestructors();
      cast<ir::Declare>(*Statements.back()).Init = Expressions.readInitialiser(Var, Argument);
      if (Expressions.actingDestructors() > Destructors)
        Acting.insert(Var);
    }
    Bindings.emplace_back(Parameter, Var);
  }
  for (const auto &[Parameter, Var] : Bindings)
    Names.bind(*Parameter, Var);

  const Stmt &Body = *Definition.getBody();
  const FileRange Bytes = Source.Text.bytesOf(Body.getSourceRange());
  const llvm::SaveAndRestore InFunction(Names.IsInlining, true);
  const llvm::SaveAndRestore File(NotesFile, Bytes.File);
  const llvm::SaveAndRestore Taken(NotesTaken, Bytes.Begin);
  const llvm::SaveAndRestore OwnStandIns(Names.StandIns, {});
  prepareToMove(Source, Construct, Body);
  std::vector<ir::Variable *> OuterLiterals = std::exchange(Expressions.Literals, {});
  Inlining.push_back(&Definition);
  llvm::append_range(Statements, returning(statementsOf(&Body), Result));
  Inlining.pop_back();
  Source.Text.dropKernelEdits(Body.getSourceRange());
  for (ir::Variable *Var : std::exchange(Expressions.Literals, std::move(OuterLiterals)))
    Statements.insert(Statements.begin(), ir::makeDeclare(Var, nullptr));
  confineObjects(Statements);
  // Its variables have names of their own, so it needs braces only to end their lives.
  bool NeedsBraces = llvm::any_of(Statements, [](const ir::StmtRef &Node) {
    return (isa<ir::Leaf>(*Node) && cast<ir::Leaf>(*Node).OpensScope) ||
           (isa<ir::Declare>(*Node) && !cast<ir::Declare>(*Node).Var->Ty.IsTrivial);
  });
  forEachNode(&Body, [&](const Stmt &Node) { NeedsBraces |= isa<CompoundLiteralExpr>(Node); });
  return NeedsBraces ? ir::Body{ir::makeScope(Statements)} : Statements;
}

/// Says where the host finds what the lambda has captured, if it was passed to the template.
bool StmtReader::openClosure(const Expr &Object) {
  const CXXRecordDecl *Lambda = passedLambda(Object.getType(), Construct);
  const VarDecl *Var = variableIn(&Object);
  if (!Lambda)
    return true;
  if (!Var || Names.isLocal(*Var))
    return false;
  const std::string Name = Names.outer(*Var)->Name;
  for (const auto &[Position, Captured] : llvm::enumerate(capturesOf(*Lambda))) {
    const std::string Value = "acc2cuda::captured<" + std::to_string(Position) + ">(" + Name + ")";
    // Two closures may have captured different values of one variable.
    const Variables::Capture Own{Name, Value, isCopiedInto(*Lambda, *Captured)};
    if (Names.Captures.try_emplace(Captured, Own).first->second.Value != Value)
      return false;
    const bool IsContainer = !elementOfContainer(Captured->getType()).isNull();
    const QualType Ty = IsContainer ? elementOfContainer(Captured->getType()) : Captured->getType();
    const QualType Part = innermostOf(Ty).getUnqualifiedType();
    if (isEarly(Ty, Construct, Source) || typeProblem(Ty, *Source.Ast) ||
        !lateSpelling(Part).empty())
      continue;
    const std::string Alias = Code.freshName("Captured");
    Code.HostNames += "using " + Alias + " = acc2cuda::Innermost<decltype(" + Value +
                      (IsContainer ? ".data()" : "") + ")>;\n";
    addLateType(Part, Alias, Source, Code);
  }
  return true;
}

static bool hasObject(const CallExpr &Call) {
  return isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Call.getDirectCallee());
}

static ArrayRef<const Expr *> argumentsOf(const CallExpr &Call) {
  return ArrayRef(Call.getArgs(), Call.getNumArgs()).drop_front(hasObject(Call) ? 1 : 0);
}

/// The function, if \p Node is a call that can and should be inlined.
const FunctionDecl *StmtReader::inlinedCallee(const Stmt &Node) const {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const Routines &Known = Expressions.routines();
  const FunctionDecl *Definition = Call && Call->getDirectCallee()
                                       ? Known.onDevice(*Call->getDirectCallee()).getDefinition()
                                       : nullptr;
  if (!Definition || !Definition->getBody() || !Source.Text.isUserCode(Definition->getLocation()))
    return nullptr;
  // The object is not evaluated.
  if (hasObject(*Call) &&
      !isa<LambdaExpr>(Call->getArg(0)->IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts()) &&
      Call->getArg(0)->HasSideEffects(*Source.Ast))
    return nullptr;
  const bool IsLambda =
      isa<CXXMethodDecl>(Definition) && cast<CXXMethodDecl>(Definition)->getParent()->isLambda();
  if (IsLambda && Objects.count(cast<CXXMethodDecl>(Definition)->getParent()) != 0)
    return nullptr;
  return (IsLambda || Known.parallelLoopIn(*Definition)) &&
                 canInline(*Definition, argumentsOf(*Call))
             ? Definition
             : nullptr;
}

void StmtReader::inlineCall(const CallExpr &Call, const FunctionDecl &Definition, ir::Body &Into) {
  const bool HasObject = hasObject(Call);
  if (HasObject && !openClosure(*Call.getArg(0)))
    return;
  const std::string Name =
      HasObject && variableIn(Call.getArg(0))
          ? variableIn(Call.getArg(0))->getNameAsString()
          : std::string(Definition.getIdentifier() ? Definition.getName() : "call");
  const QualType Ty = Definition.getReturnType().getUnqualifiedType();
  ir::Variable *Result =
      Ty->isVoidType() ? nullptr : Code.addTemporary(Name + "_result", readType(Ty, *Source.Ast));
  if (Result)
    Into.push_back(ir::makeDeclare(Result, nullptr));
  const ir::Body Statements = inlined(Definition, argumentsOf(Call), Result);
  if (!Statements.empty())
    Statements.front()->Comments.insert(0, "// The body of " + Name + ".\n");
  llvm::append_range(Into, Statements);
  Names.StandIns.push_back({&Call, Result, /*MatchesAlike=*/false});
}

} // namespace acc2cuda::frontend
