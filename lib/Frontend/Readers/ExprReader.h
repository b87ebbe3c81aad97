// Reads Clang's expressions into the IR: their text, the memory that they touch and, for integer
// arithmetic, their structure. It refuses what cannot run on a device.
#ifndef ACC2CUDA_FRONTEND_READERS_EXPRREADER_H
#define ACC2CUDA_FRONTEND_READERS_EXPRREADER_H

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Atomics.h"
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
  ir::ExprRef readAtomic(const Directive &Written);
  /// The standard container from outside the region that \p Object names, or null.
  const clang::VarDecl *outerContainer(const clang::Expr &Object) const;
  /// Adds all that a statement may do to \p Into, without its structure, and what it declares to
  /// \p Locals.
  void scan(const clang::Stmt *Node, ir::Expr &Into, std::vector<ir::Variable *> &Locals);
  /// All that the callee does.
  ir::Expr readFunction();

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
  };
  const std::vector<MemberPointer> &memberPointers() const { return MemberPointers; }
  /// The first place that takes any other pointer out of memory. Invalid if there is none.
  clang::SourceLocation pointerLoad() const { return PointerLoad; }
  const std::vector<const clang::FunctionDecl *> &callees() const { return Callees; }
  bool leavesFile() const {
    return llvm::any_of(
        Callees, [&](const clang::FunctionDecl *Item) { return Functions.leavesFile(*Item); });
  }
  const Routines &routines() const { return Functions.routines(); }

private:
  /// Empty for a temporary or a literal, which no other code can see.
  using Located = std::optional<ir::Place>;

  // In ExprReader.cpp.
  void evaluate(const clang::Expr *Code, ir::Expr &Into);
  void evaluateOther(const clang::Expr &Code, ir::Expr &Into);
  void evaluateUnevaluated(const clang::Expr &Code, ir::Expr &Into);
  ir::ExprRef include(const clang::Expr *Code, ir::Expr &Into);
  void scanDirective(const Directive &Written, ir::Expr &Into, std::vector<ir::Variable *> &Locals);

  // In ExprOperators.cpp.
  void evaluateCast(const clang::CastExpr &Code, ir::Expr &Into);
  void evaluateUnary(const clang::UnaryOperator &Code, ir::Expr &Into);
  void evaluateBinary(const clang::BinaryOperator &Code, ir::Expr &Into);
  void evaluateAssignment(const clang::BinaryOperator &Code, ir::Expr &Into);
  void evaluateChoice(const clang::ConditionalOperator &Code, ir::Expr &Into);
  ir::ExprRef storedValue(const ir::Variable *Var, const clang::Expr *Code,
                          const ir::ExprRef &Value) const;

  // In ExprPlaces.cpp.
  Located locate(const clang::Expr *Code, ir::Expr &Into);
  Located locateVariable(const clang::DeclRefExpr &Code, ir::Expr &Into);
  Located locateBinding(const clang::DeclRefExpr &Code, ir::Expr &Into);
  void spellImplicitObject(const clang::MemberExpr &Code);
  Located locateMember(const clang::MemberExpr &Code, ir::Expr &Into);
  Located pointee(const clang::Expr *Code, ir::Expr &Into);
  Located pointeeOfCast(const clang::CastExpr &Code, ir::Expr &Into);
  ir::Access *touch(const Located &What, const clang::Expr &Code, bool Reads, bool Writes,
                    ir::Expr &Into);
  void leak(const Located &What, const clang::Expr &Code, ir::Expr &Into);

  // In ExprCalls.cpp.
  void evaluateCall(const clang::CallExpr &Code, ir::Expr &Into);
  void evaluateExtreme(const clang::CallExpr &Code, ir::Expr &Into);
  void evaluateArguments(const clang::FunctionDecl &Function, const clang::Expr &Call,
                         const clang::Expr *Object, llvm::ArrayRef<const clang::Expr *> Arguments,
                         ir::Expr &Into);
  void pass(const clang::Expr &Argument, const Located &What, const ArgumentUse &Use,
            ir::Expr &Into);
  const FunctionFacts &require(const clang::FunctionDecl &Function, clang::SourceLocation Where,
                               ir::Expr &Into);
  const clang::FunctionDecl &boundCallee(const clang::CallExpr &Code);
  void openMethod(const clang::CallExpr &Code, const clang::CXXMethodDecl &Method);

  // In ExprObjects.cpp.
  bool evaluateObject(const clang::Expr &Code, ir::Expr &Into);
  void evaluateDefault(const clang::Expr &Value, const clang::Expr &Use, ir::Expr &Into);
  void inheritConstructor(const clang::CXXInheritedCtorInitExpr &Code, ir::Expr &Into);
  void initialisePart(const clang::Expr *Init, ir::Expr &Into);
  Located bindReference(const clang::Expr *Code, ir::Expr &Into);
  Located locateLiteral(const clang::CompoundLiteralExpr &Code, ir::Expr &Into);
  void destroy(clang::QualType Ty, const clang::Expr &Code, ir::Expr &Into);
  void followPointers(const clang::Expr &Code, ir::Expr &Into);

  // In ExprContainers.cpp.
  bool takesContainerCall(const clang::Expr &Code) const;
  Located locateInContainer(const clang::Expr &Code, ir::Expr &Into);

  // In ExprNumbers.cpp.
  void checkNumber(const clang::Expr &Code);
  void respellNumber(const clang::Expr &Code);
  bool evaluateNumberCall(const clang::CallExpr &Code, ir::Expr &Into);

  Unit &Source;
  Variables &Names;
  DeviceFunctions &Functions;
  const clang::FunctionDecl *Callee;
  std::vector<ir::Variable *> NestedLocals;
  unsigned ActingDestructors = 0;
  clang::SourceLocation PointerLoad;
  std::vector<MemberPointer> MemberPointers;
  std::vector<const clang::FunctionDecl *> Callees;
};

/// Such as `s.inner.p` or `q->p`, whose address follows from the variable alone.
bool isDirectMember(const clang::Expr &Code);

/// Adds what \p Part does to \p Into.
void append(ir::Expr &Into, const ir::Expr &Part);

} // namespace acc2cuda::frontend

#endif
