#include "LowerC/LowerC.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Types.h"

#include "Frontend/Names/Clashes.h"
#include "LowerC/CDifferences.h"
#include "LowerC/LowerArrays.h"
#include "LowerC/LowerFunctions.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

static void respellWords(Unit &Source) {
  ASTContext &Ast = *Source.Ast;
  static constexpr std::pair<const char *, const char *> Keywords[] = {
      {"restrict", "__restrict__"},
      {"register", ""},
      {"_Bool", "bool"},
      {"_Alignas", "alignas"},
      {"_Alignof", "alignof"},
      {"_Static_assert", "static_assert"},
      {"_Thread_local", "thread_local"},
      {"_Noreturn", "__attribute__((noreturn))"},
      {"__auto_type", "auto"},
      {"typeof", "__typeof__"}};
  for (const auto &[Word, Spelling] : Keywords)
    if (const IdentifierInfo &Info = Ast.Idents.get(Word); Info.getTokenID() != tok::identifier)
      Source.Text.respell(&Info, Spelling);
}

/// Whether C++ refuses a conversion that C makes by itself.
static bool needsCast(const ImplicitCastExpr &Code, const ASTContext &Ast) {
  const QualType To = Code.getType();
  const Expr *From = Code.getSubExpr();
  switch (Code.getCastKind()) {
  case CK_NullToPointer:
    return From->getType()->isPointerType();
  case CK_BitCast:
  case CK_NoOp:
    return To->isPointerType() && From->getType()->isPointerType() &&
           ((!To->isVoidPointerType() &&
             !Ast.hasSameUnqualifiedType(To->getPointeeType(),
                                         From->getType()->getPointeeType())) ||
            From->getType()->isFunctionPointerType() != To->isFunctionPointerType() ||
            (To->isVoidPointerType() && !To->getPointeeType().isConstQualified() &&
             isa<StringLiteral>(From->IgnoreParenImpCasts())) ||
            (From->getType()->getPointeeType().isConstant(Ast) &&
             !To->getPointeeType().isConstant(Ast)));
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    return true;
  case CK_IntegralCast:
  case CK_FloatingToIntegral: {
    const auto *Enumerator =
        dyn_cast_if_present<EnumConstantDecl>(From->getReferencedDeclOfCallee());
    return To->isEnumeralType() &&
           !(Enumerator && Enumerator->getDeclContext() == To->getAsTagDecl());
  }
  default:
    return false;
  }
}

namespace {

class Lowerer final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Lowerer(Unit &Source) : Source(Source), Ast(*Source.Ast) {}

  bool TraverseDecl(const Decl *Node) override {
    if (!Source.isOfUser(Node) || !Visited.insert(Node).second)
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool TraverseStmt(const Stmt *Node) override {
    const Directive *Written = Source.directiveAt(Node);
    // Only the form of a list that Clang has checked shows the conversions.
    if (const auto *List = dyn_cast_if_present<InitListExpr>(Node);
        List && List->isSemanticForm()) {
      for (const Expr *Item : List->inits()) {
        if (const auto *Conversion = dyn_cast_if_present<ImplicitCastExpr>(Item);
            Conversion && mayNarrow(*Conversion))
          cast(*Conversion);
        TraverseStmt(Item);
      }
      if (hasDesignators(*List))
        Source.Text.replaceKeepingLines(List->getSyntacticForm()->getSourceRange(),
                                        positional(*List));
      return true;
    }
    for (const Operand &Item : Written ? Written->Operands : std::deque<Operand>())
      TraverseStmt(Item.Resolved);
    if (const auto *Choice = dyn_cast_if_present<GenericSelectionExpr>(Node))
      return TraverseStmt(keepChosen(*Choice));
    if (const auto *Loop = dyn_cast_if_present<ForStmt>(Node))
      LoopBodies.insert(Loop->getBody());
    const llvm::SaveAndRestore InLoop(LoopBody,
                                      !Written && LoopBodies.count(Node) != 0 ? Node : LoopBody);
    const llvm::SaveAndRestore Inside(IsInRegion, IsInRegion || (Written && Written->is(Compute)));
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(Written ? &Written->statement() : Node);
  }

  /// For a directive that moves without its function.
  void traverseEntry(const Directive &Written) {
    Caller = Written.Function;
    for (const Operand &Item : Written.Operands)
      TraverseStmt(Item.Resolved);
    const llvm::SaveAndRestore InStatement(LoopBody, &Written.statement());
    const llvm::SaveAndRestore Inside(IsInRegion, Written.is(Compute));
    if (takesItsStatement(Written))
      TraverseStmt(&Written.statement());
  }

  const Expr *keepChosen(const GenericSelectionExpr &Choice) {
    const Expr *Chosen = Choice.getResultExpr();
    if (!Source.Text.sources().isInSystemMacro(Choice.getBeginLoc()) &&
        Converted.insert(&Choice).second) {
      Source.Text.replace({Choice.getBeginLoc(), Source.Text.tokenBefore(Chosen->getBeginLoc())},
                          "(");
      Source.Text.replace({Source.Text.tokenAfter(Chosen->getEndLoc()), Choice.getEndLoc()}, ")");
    }
    return Chosen;
  }

  /// C computes with an enumeration's own type, which is unsigned unless a value is negative.
  void keepUnsigned(const Expr *Operand) {
    const auto *Conversion = dyn_cast<ImplicitCastExpr>(Operand);
    if (Conversion && Conversion->getSubExpr()->getType()->isEnumeralType() &&
        Conversion->getType()->isSpecificBuiltinType(BuiltinType::UInt))
      cast(*Conversion);
  }

  void noteUpdate(const Expr &Target) {
    constexpr StringRef Line = "using namespace acc2cuda::c_enumerations;\n";
    if (Target.getType()->isEnumeralType() && !StringRef(Source.Preamble).contains(Line))
      Source.Preamble += Line;
  }

  bool VisitBinaryOperator(const BinaryOperator *Code) override {
    if (Code->isCompoundAssignmentOp())
      noteUpdate(*Code->getLHS());
    if (!Code->isAssignmentOp() && !Code->isEqualityOp() && !Code->isLogicalOp()) {
      keepUnsigned(Code->getLHS());
      keepUnsigned(Code->getRHS());
    }
    return true;
  }

  /// In C such a literal lives to the end of its block, and has an address.
  void keepLiteral(const Expr *Code) {
    const auto *Literal = dyn_cast<CompoundLiteralExpr>(Code->IgnoreParens());
    if (!Literal || Literal->isFileScope() || !Caller ||
        (!IsInRegion && typeProblem(Literal->getType(), Ast)) ||
        Source.LiteralStorage.count(Literal) != 0)
      return;
    const std::string Name = "acc2cuda_literal" + std::to_string(Source.LiteralStorage.size() + 1);
    Source.LiteralStorage[Literal] = Name;
    // A kernel declares its own. Threads may share a loop, so each iteration has one.
    Source.LateEdits.emplace_back([&Source = Source, Literal, Name,
                                   Block = LoopBody ? LoopBody : Caller->getBody()] {
      const std::string Storage =
          " " + readType(Literal->getType(), *Source.Ast).onHost().withConst(false).declare(Name) +
          ";";
      if (isa<CompoundStmt>(Block))
        Source.Text.wrap(Block->getBeginLoc(), "", Storage);
      else
        Source.Text.wrap(Source.Text.extentOf(*Block), "{" + Storage + " ", " }");
    });
    Source.Text.replace({Literal->getLParenLoc(),
                         Source.Text.tokenBefore(Literal->getInitializer()->getBeginLoc())},
                        "");
    Source.Text.wrap(Literal->getSourceRange(), "acc2cuda::stored(" + Name + ", ", ")");
  }

  /// The code may move to a kernel, its function may be renamed, and C++ would give a signature.
  bool VisitPredefinedExpr(const PredefinedExpr *Name) override {
    if (Caller && !Source.Text.sources().isInSystemMacro(Name->getLocation()))
      Source.Text.replace(Name->getSourceRange(), ir::quoted(originalName(*Caller)));
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Code) override {
    if (Code->getOpcode() == UO_AddrOf)
      keepLiteral(Code->getSubExpr());
    else if (Code->isIncrementDecrementOp())
      noteUpdate(*Code->getSubExpr());
    else if (Code->getOpcode() == UO_Minus || Code->getOpcode() == UO_Not)
      keepUnsigned(Code->getSubExpr());
    return true;
  }

  /// C promotes these operands or takes an array's address, and C++ does neither without a `+`.
  void keepType(const Expr *Written, SourceLocation Operator) {
    const Expr *Operand = Written->IgnoreParens();
    if (Operand->isPRValue() && !isa<IntegerLiteral>(Operand) &&
        !Source.Text.sources().isInSystemMacro(Operator) &&
        (Ast.hasSameType(Operand->getType(), Ast.IntTy) || Operand->getType()->isPointerType()))
      Source.Text.wrap(Written->getSourceRange(), "(+", ")");
  }

  bool VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *Size) override {
    if (!Size->isArgumentType())
      keepType(Size->getArgumentExpr(), Size->getBeginLoc());
    return true;
  }

  bool VisitTypeOfExprTypeLoc(TypeOfExprTypeLoc Use) override {
    if (Converted.insert(Use.getUnderlyingExpr()).second)
      keepType(Use.getUnderlyingExpr(), Use.getBeginLoc());
    return true;
  }

  bool VisitReturnStmt(const ReturnStmt *Exit) override {
    if (!Exit->getRetValue() && Caller && !Caller->getReturnType()->isVoidType())
      Source.Text.wrap(Exit->getReturnLoc(), "", " {}");
    return true;
  }

  bool VisitDecl(const Decl *Item) override { return checkMeaningInCxx(*Item, Source), true; }
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return checkMeaningInCxx(*Use, Source), true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Code) override {
    if (Code->getCastKind() == CK_ArrayToPointerDecay)
      keepLiteral(Code->getSubExpr());
    if (!Code->isPartOfExplicitCast() && needsCast(*Code, Ast))
      cast(*Code);
    return true;
  }

  /// C++ would pick the overload for the type of the argument.
  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    // Such a parameter has become a pointer to `void`.
    for (const Expr *Argument : Call->arguments())
      if (Callee && Argument->getType().getCanonicalType()->isVariablyModifiedType())
        Converted.insert(Argument);
    if (Callee && Callee->isImplicit() && Caller && !Source.HostText)
      declareImplicit(*Call, *Caller, Source);
    if (!Callee || !isMathFunction(*Callee, Source) || Callee->getName().starts_with("__"))
      return true;
    for (const auto &[Position, Argument] : llvm::enumerate(Call->arguments())) {
      const auto *Conversion = dyn_cast<ImplicitCastExpr>(Argument);
      if (!Conversion || !changesNumber(*Conversion) ||
          Conversion->getType()->isSpecificBuiltinType(BuiltinType::Float))
        continue;
      if (Callee->getName() != "pow" || Position == 0 ||
          Conversion->getCastKind() != CK_IntegralToFloating)
        cast(*Conversion);
    }
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    lowerArrayParameters(*Function, Source);
    if (!Source.HostText)
      keepLinkage(Function);
    addPrototype(*Function, Source);
    addFinalReturn(*Function, Source);
    if (Function->doesThisDeclarationHaveABody())
      Caller = Function;
    return true;
  }

  void keepLinkage(const FunctionDecl *Function) {
    const FileID File = Source.Text.bytesOf(Function->getBeginLoc()).File;
    // C++ emits an inline function only where it is used.
    if (Function->doesThisDeclarationHaveABody() && Function->isInlined() &&
        Function->isExternallyVisible() && Function->isInlineDefinitionExternallyVisible())
      Source.Text.wrap(Function->getLocation(), "__attribute__((used)) ", "");
    if (!Function->isExternallyVisible() || Function->isMain() || Function->isImplicit() ||
        Function->isLocalExternDecl() || !isFirstWritten(*Function) ||
        File != Source.Text.sources().getMainFileID() ||
        !Linked.insert(Function->getBeginLoc()).second)
      return;
    const bool SaysExtern = Function->getStorageClass() == SC_Extern;
    if (SaysExtern && Source.Text.of(Function->getBeginLoc()) == "extern")
      Source.Text.replace(Function->getBeginLoc(), "");
    Source.Text.wrap({Function->getBeginLoc(), Function->getLocation()}, "extern \"C\" ", "");
  }

  /// In C++ a constant would be private to its file.
  bool VisitVarDecl(const VarDecl *Var) override {
    if (Var->isFileVarDecl() && Var->getStorageClass() == SC_None && Var->hasInit() &&
        Var->getType().isConstant(Ast) && Linked.insert(Var->getBeginLoc()).second)
      Source.Text.wrap(Var->getBeginLoc(), "extern ", "");
    // No template can deduce a pointer to a variable-length array.
    const auto *Conversion = dyn_cast_if_present<ImplicitCastExpr>(Var->getInit());
    if (Conversion && Var->getType()->isVariablyModifiedType() &&
        Converted.insert(Conversion).second)
      Source.Text.wrap(Conversion->getSourceRange(),
                       "(__typeof__(" + Source.Text.nameOf(*Var) + "))(", ")");
    return true;
  }

  bool VisitParmVarDecl(const ParmVarDecl *Parameter) override {
    if (Parameter->getType().getCanonicalType()->isVariablyModifiedType())
      return true;
    const TypeSourceInfo *Written = Parameter->getTypeSourceInfo();
    const auto Array =
        Written ? Written->getTypeLoc().IgnoreParens().getAs<ArrayTypeLoc>() : ArrayTypeLoc();
    if (Array && (Array.getTypePtr()->isVariableArrayType() ||
                  Array.getTypePtr()->getIndexTypeCVRQualifiers() != 0 ||
                  Array.getTypePtr()->getSizeModifier() != ArraySizeModifier::Normal))
      Source.Text.replace(Array.getBracketsRange(), "[]");
    return true;
  }

private:
  static bool hasDesignators(const InitListExpr &List) {
    const InitListExpr *Written = List.getSyntacticForm();
    return Written && llvm::any_of(Written->inits(), llvm::IsaPred<DesignatedInitExpr>);
  }

  /// C++ takes initialisers only in order.
  std::string positional(const InitListExpr &List) const {
    std::vector<std::string> Items;
    for (const Expr *Item : List.inits()) {
      if (const auto *Inner = dyn_cast_if_present<InitListExpr>(Item))
        Items.push_back(positional(*Inner));
      else
        Items.push_back(!Item || isa<ImplicitValueInitExpr>(Item)
                            ? "{}"
                            : Source.Text.of(Item->getSourceRange()));
    }
    const FieldDecl *Chosen = List.getInitializedFieldInUnion();
    const bool IsNamed = Chosen && Chosen->getIdentifier() && !Items.empty();
    return "{" + (IsNamed ? "." + Source.Text.nameOf(*Chosen) + " = " : "") +
           llvm::join(Items, ", ") + "}";
  }

  static bool isFirstWritten(const FunctionDecl &Function) {
    return !Function.getPreviousDecl() || Function.getPreviousDecl()->isImplicit();
  }

  static bool changesNumber(const ImplicitCastExpr &Code) {
    return llvm::is_contained(
        {CK_FloatingCast, CK_FloatingToIntegral, CK_IntegralToFloating, CK_IntegralCast},
        Code.getCastKind());
  }

  /// C++ refuses these inside braces.
  bool mayNarrow(const ImplicitCastExpr &Code) const {
    Expr::EvalResult Before;
    Expr::EvalResult After;
    if (!changesNumber(Code) || needsCast(Code, Ast))
      return false;
    if (Code.getCastKind() == CK_FloatingToIntegral ||
        !Code.getSubExpr()->EvaluateAsRValue(Before, Ast) || !Code.EvaluateAsRValue(After, Ast))
      return true;
    return Code.getCastKind() == CK_IntegralCast &&
           !llvm::APSInt::isSameValue(Before.Val.getInt(), After.Val.getInt());
  }

  void cast(const ImplicitCastExpr &Code) {
    const Expr *From = Code.getSubExpr()->IgnoreImpCasts();
    const SourceRange Range = From->getSourceRange();
    if (Range.isInvalid() || !Converted.insert(&Code).second)
      return;
    const QualType To = Code.getType().getUnqualifiedType();
    const bool HasName = !typeProblem(To, Ast) && !To->isVariablyModifiedType();
    const bool NeedsParentheses =
        !HasName || isa<BinaryOperator, AbstractConditionalOperator>(From);
    const std::string Before =
        (HasName ? "(" + readType(To, Ast).onHost().declare("") + ")" : "acc2cuda::converted") +
        (NeedsParentheses ? "(" : "");
    // The C++ version of a system macro, such as NULL, is right already.
    const SourceManager &Sources = Source.Text.sources();
    const bool IsInSystemMacro =
        Sources.isInSystemMacro(Range.getBegin()) &&
        (From->isNullPointerConstant(*Source.Ast, Expr::NPC_NeverValueDependent) !=
             Expr::NPCK_NotNull ||
         Source.Text.endsInsideMacro(Range.getEnd()));
    if (IsInSystemMacro)
      Source.Text.wrapIfExpanded(Range, Before, NeedsParentheses ? ")" : "");
    else
      Source.Text.wrap(Range, Before, NeedsParentheses ? ")" : "");
  }

  Unit &Source;
  const ASTContext &Ast;
  std::set<const Decl *> Visited;
  std::set<SourceLocation> Linked;
  std::set<const Expr *> Converted;
  /// The definition being visited.
  const FunctionDecl *Caller = nullptr;
  bool IsInRegion = false;
  /// That of the innermost `for` loop.
  const Stmt *LoopBody = nullptr;
  std::set<const Stmt *> LoopBodies;
};

} // namespace

void lowerC(Unit &Source) {
  if (Source.Ast->getLangOpts().CPlusPlus)
    return;
  respellWords(Source);
  // Read as C++, <mpi.h> would add bindings that `mpicc` does not link.
  if (Source.Ast->Idents.get("MPI_VERSION").hadMacroDefinition())
    Source.Preamble += "#define OMPI_SKIP_MPICXX 1\n#define MPICH_SKIP_MPICXX 1\n";
  Lowerer(Source).TraverseDecl(Source.Ast->getTranslationUnitDecl());
}

void lowerC(Unit &Source, const DeviceParts &Parts) {
  respellWords(Source);
  Lowerer Editor(Source);
  for (const NamedDecl *Item : Parts.Copied)
    if (isa<FunctionDecl, TagDecl>(Item))
      Editor.TraverseDecl(Item);
  for (const EntryPoint &Entry : Parts.Entries)
    if (!Parts.Copied.contains(Entry.Written->Function))
      Editor.traverseEntry(*Entry.Written);
}

} // namespace acc2cuda::frontend
