// Reads Clang's expressions into the IR's trees. It refuses what cannot run on a device.
#ifndef ACC2CUDA_FRONTEND_READERS_EXPRREADER_H
#define ACC2CUDA_FRONTEND_READERS_EXPRREADER_H

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Atomics.h"
#include "Frontend/Readers/Spelling.h"
#include "Frontend/Readers/Updates.h"
#include "Frontend/Readers/Variables.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

class ExprReader {
public:
  /// \p Callee is the function being read, or null in a region.
  ExprReader(Unit &Source, Variables &Names, DeviceFunctions &Functions,
             const clang::FunctionDecl *Callee = nullptr)
      : Source(Source), Names(Names), Functions(Functions), Callee(Callee) {}

  ir::ExprRef read(const clang::Expr *Code);
  /// An expression whose value is not used, which may be the update of a reduction.
  ir::ExprRef readStatement(const clang::Expr *Code);
  /// Makes the variable, and returns its initialiser with the store, or null.
  ir::ExprRef readDeclaration(const clang::VarDecl &Var, ir::Variable *&Declared);
  /// \p Init as the initialiser of \p Var, with the store.
  ir::ExprRef readInitialiser(ir::Variable *Var, const clang::Expr *Init);
  /// Stores \p Var in \p Place.
  ir::ExprRef readStore(const clang::Expr *Place, ir::Variable *Var);
  /// Lets device code make a private copy of \p Ty by its default constructor.
  void constructPrivate(clang::QualType Ty, clang::SourceLocation Where);
  ir::ExprRef readAtomic(const Directive &Written);
  /// The standard container from outside the region that \p Object names, or null.
  const clang::VarDecl *outerContainer(const clang::Expr &Object) const;
  /// Before \p Node is read: lets device code go through its range, if that is a vector.
  void openRange(const clang::Stmt &Node);
  /// All that a statement may do, without its structure. What it declares is added to \p Locals.
  ir::ExprRef readOpaque(const clang::Stmt &Node, clang::SourceRange Range,
                         std::vector<ir::Variable *> &Locals);
  /// All that the callee does.
  ir::ExprRef readFunction();
  /// Whether \p Node, which has been read, only folds a value into a variable or an element.
  std::optional<FoldedUpdate> updateIn(const clang::Stmt &Node) const;

  /// The variables that statement expressions have declared since the last call.
  std::vector<ir::Variable *> takeLocals() { return std::exchange(NestedLocals, {}); }
  /// The variables in which compound literals live. Their statement must declare them.
  std::vector<ir::Variable *> Literals;
  /// How often code has made an object whose destructor acts on more than the object.
  unsigned actingDestructors() const { return ActingDestructors; }
  /// A pointer member that the host can name too, such as `grid->cells`.
  struct MemberPointer {
    ir::Variable *Root;
    std::string Text;
    /// The region may store to it.
    bool IsMoved = false;
  };
  const std::vector<MemberPointer> &memberPointers() const { return MemberPointers; }
  /// The first place that takes any other pointer out of memory. Invalid if there is none.
  clang::SourceLocation pointerLoad() const { return PointerLoad; }
  const std::vector<const clang::FunctionDecl *> &callees() const { return Callees; }
  const std::vector<IndirectCall> &ownIndirectCalls() const { return IndirectCalls; }
  /// With those of the functions that are called.
  std::vector<IndirectCall> indirectCalls() const;
  bool leavesFile() const {
    return llvm::any_of(
        Callees, [&](const clang::FunctionDecl *Item) { return Functions.leavesFile(*Item); });
  }
  const Routines &routines() const { return Functions.routines(); }
  GangRoutines &gangRoutines() { return Functions.gangRoutines(); }

private:
  // In ExprReader.cpp.
  Draft draft(ir::Expr::Operator Kind, const clang::Expr &Code) const;
  clang::SourceRange rangeOf(const clang::Expr &Code) const;
  ir::ExprRef finish(Draft Unspelled, const clang::Expr &Code);
  Draft evaluate(const clang::Expr &Code);
  Draft evaluateOther(const clang::Expr &Code);
  void evaluateUnevaluated(const clang::Expr &Code, Draft &Into);
  ir::ExprRef locateBits(const BitField &Bits);

  // In ExprStatements.cpp.
  void scan(const clang::Stmt *Node, Draft &Into, std::vector<ir::Variable *> &Locals);
  void scanDeclarations(const clang::DeclStmt &Node, Draft &Into,
                        std::vector<ir::Variable *> &Locals);
  void scanDirective(const Directive &Written, Draft &Into, std::vector<ir::Variable *> &Locals);

  // In ExprOperators.cpp.
  Draft evaluateCast(const clang::CastExpr &Code);
  Draft evaluateUnary(const clang::UnaryOperator &Code);
  Draft evaluateBinary(const clang::BinaryOperator &Code);
  Draft evaluateAssignment(const clang::BinaryOperator &Code);
  Draft evaluateChoice(const clang::ConditionalOperator &Code);
  Draft storeTo(ir::Expr::Operator Kind, const clang::Expr *Place, const clang::Expr &Code);

  // In ExprPlaces.cpp. `locate` reads a place and `pointee` a pointer, and neither adds an access.
  ir::ExprRef locate(const clang::Expr *Code);
  ir::ExprRef pointee(const clang::Expr *Code);
  Draft placeOf(const clang::Expr &Code);
  Draft pointerOf(const clang::Expr &Code);
  Draft pointeeOfCast(const clang::CastExpr &Code);
  ir::Variable *variableFor(const clang::DeclRefExpr &Code);
  Draft locateVariable(const clang::DeclRefExpr &Code);
  Draft locateBinding(const clang::DeclRefExpr &Code);
  Draft locateMember(const clang::MemberExpr &Code);
  void noteMovedPointer(const clang::MemberExpr &Code, const ir::ExprRef &Object);
  Draft locateThroughPointer(const clang::BinaryOperator &Code);
  Draft locateResult(const clang::Expr &Code);
  Draft referredBy(const ir::ExprRef &Holder, const clang::Expr &Code);
  void spellImplicitObject(const clang::MemberExpr &Code);
  void notePointerLoad(const ir::ExprRef &Place, const clang::Expr &Code);
  Draft loadFrom(const ir::ExprRef &Place, const clang::Expr &Code);
  ir::ExprRef touch(const ir::ExprRef &Operand, const clang::Expr &Code, ir::Use Uses);
  ir::ExprRef takeAddress(const ir::ExprRef &Operand, const clang::Expr &Code);
  ir::ExprRef leak(const ir::ExprRef &Operand, const clang::Expr &Code);

  // In ExprCalls.cpp.
  struct Argument {
    const clang::Expr *Code;
    ir::ExprRef Value;
    /// What the callee does through it, if it is a pointer or a reference.
    std::optional<ArgumentUse> Use;
    bool IsDivisor = false;
  };
  Draft evaluateCall(const clang::CallExpr &Code);
  Draft evaluateCudaAtomic(const clang::CallExpr &Code);
  /// Whether the call, such as one of `std::clamp`, only serves to load one of its arguments.
  bool choosesArgument(const clang::Expr &Call);
  Draft evaluateExtreme(const clang::CallExpr &Code);
  Draft evaluateArguments(const clang::FunctionDecl &Function, const clang::Expr &Call,
                          const clang::Expr *Object, llvm::ArrayRef<const clang::Expr *> Written);
  std::optional<Draft> tryInlining(const clang::CallExpr &Call, bool HasObject,
                                   llvm::ArrayRef<Argument> Arguments);
  ir::ExprRef pass(const ir::ExprRef &Operand, const clang::Expr &Code, const ArgumentUse &Use);
  const FunctionFacts &require(const clang::FunctionDecl &Function, clang::SourceLocation Where,
                               Draft &Into);
  void useGlobal(const GlobalUse &Use, clang::SourceLocation Where, Draft &Into);
  const clang::FunctionDecl &boundCallee(const clang::CallExpr &Code);
  void openMethod(const clang::CallExpr &Code, const clang::CXXMethodDecl &Method);

  // In ExprIndirectCalls.cpp.
  void passArguments(const FunctionFacts &Facts, const clang::CallExpr &Code, Draft &Into,
                     const clang::Expr *Skipped = nullptr);
  Draft evaluatePointerCall(const clang::CallExpr &Code);
  void prepareComparison(const clang::BinaryOperator &Code, Draft &Into);
  Draft evaluateVirtualCall(const clang::CallExpr &Code, const clang::CXXMethodDecl &Method);
  void requireOverriders(const clang::CXXMethodDecl &Method, const clang::Expr &Code, Draft &Into);
  void requireTarget(const clang::FunctionDecl &Target, const clang::Expr &Code, Draft &Into);
  Draft nameMember(const clang::UnaryOperator &Code);
  Draft nameFunction(const clang::DeclRefExpr &Code);

  // In ExprLambdas.cpp.
  Draft evaluateLambda(const clang::LambdaExpr &Code);
  void noteLambdas(llvm::ArrayRef<const clang::Expr *> Arguments);
  void moveLambda(const clang::LambdaExpr &Code, Draft &Into);
  void captureInKernel(const clang::LambdaExpr &Code, const clang::LambdaCapture &Capture,
                       const clang::Expr &Init, Draft &Into);
  bool isInLambda() const;
  Draft locateCapture(const clang::ValueDecl *Var, const clang::Expr &Code);

  // In ExprObjects.cpp.
  bool evaluateObject(const clang::Expr &Code, Draft &Into);
  void evaluateDefault(const clang::Expr &Value, const clang::Expr &Use, Draft &Into);
  void inheritConstructor(const clang::CXXInheritedCtorInitExpr &Code, Draft &Into);
  void initialisePart(const clang::Expr *Init, Draft &Into);
  ir::ExprRef bindReference(const clang::Expr *Code);
  Draft locateLiteral(const clang::CompoundLiteralExpr &Code);
  void destroy(clang::QualType Ty, const clang::Expr &Code, Draft &Into);
  void followPointers(const clang::Expr &Code, Draft &Into);

  // In ExprContainers.cpp.
  bool takesContainerCall(const clang::Expr &Code) const;
  Draft locateInContainer(const clang::Expr &Code);
  Draft evaluateThroughView(const clang::CallExpr &Code, const clang::Expr &Object);

  // In ExprNumbers.cpp.
  void checkNumber(const clang::Expr &Code);
  void respellNumber(const clang::Expr &Code);
  bool evaluateNumberCall(const clang::CallExpr &Code, Draft &Into);

  Unit &Source;
  Variables &Names;
  DeviceFunctions &Functions;
  const clang::FunctionDecl *Callee;
  /// The variable whose initialiser is being read, or null.
  const clang::VarDecl *Initialised = nullptr;
  /// The latest tree of each expression in a region.
  llvm::DenseMap<const clang::Expr *, ir::ExprRef> Trees;
  /// The members, and the calls that give a reference, which are only loaded from.
  std::set<const clang::Expr *> Loaded;
  std::vector<ir::Variable *> NestedLocals;
  unsigned ActingDestructors = 0;
  clang::SourceLocation PointerLoad;
  std::vector<MemberPointer> MemberPointers;
  std::vector<const clang::FunctionDecl *> Callees;
  std::vector<IndirectCall> IndirectCalls;
};

/// Such as `s.inner.p` or `q->p`, whose address follows from the variable alone.
bool isDirectMember(const clang::Expr &Code);

/// It has no operand yet.
ir::Operation memberOperation(const clang::FieldDecl &Field);
/// Whether the host runs the text of kernels, which must then keep their handlers.
bool mustCatch(const Unit &Source);
/// What to call \p Node in an error, if no device can run it. Otherwise null.
const char *hostOnlyFeature(const clang::Stmt &Node);
/// Where the initialiser's text is. That of a constructor call is its brackets alone, unless it
/// follows `=`.
clang::SourceRange initialiserOf(const clang::VarDecl &Var);
bool isDirectlyConstructed(const clang::VarDecl &Var);

} // namespace acc2cuda::frontend

#endif
