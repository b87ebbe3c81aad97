// The functions that regions reach: makes each one callable on the device, and says what it does.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_DEVICEFUNCTIONS_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_DEVICEFUNCTIONS_H

#include "Frontend/Functions/Dispatch.h"
#include "Frontend/Functions/GangRoutines.h"
#include "Frontend/Functions/IndirectCalls.h"
#include "Frontend/Functions/Routines.h"
#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// What a function does with the object behind a pointer or a reference.
struct ArgumentUse {
  bool Reads = true, Writes = true;
  /// It sets the whole object on every path.
  bool AlwaysWrites = false;
  /// It touches only the element that the pointer points to.
  bool StaysInElement = false;
  /// The address may outlive the call.
  bool Keeps = false;
};

/// What a function does with a global variable, or with its target if it is a pointer.
struct GlobalUse {
  const clang::VarDecl *Var;
  bool Writes;
  /// The `__device__` pointer through which it gets there.
  std::string Symbol;
};

struct FunctionFacts {
  /// By position, for the parameters that are pointers or references.
  std::map<unsigned, ArgumentUse> Arguments;
  ArgumentUse Object;
  /// The positions of the parameters that it always divides by.
  std::set<unsigned> Divisors;
  /// Those that it names itself, and the functions that it calls.
  std::vector<GlobalUse> Globals;
  std::vector<const clang::FunctionDecl *> Callees;
  std::vector<IndirectCall> IndirectCalls;
  /// Those that last, and whether it may end the program with an error.
  bool HasEffects = false, MayStop = false;
  bool LoadsPointers = false;
  /// It is defined in another file.
  bool IsExternal = false;
  unsigned Cost = 1;
};

/// Null if the user's files have none.
const clang::FunctionDecl *userDefinition(const clang::FunctionDecl &Function, const Unit &Source);
/// Whether CUDA's math library has a function of this name.
bool isMathName(llvm::StringRef Name);
/// Whether CUDA's math library has the function, which the user has not defined.
bool isMathFunction(const clang::FunctionDecl &Function, const Unit &Source);
/// Whether the call is to `std::min` or `std::max` of two values.
bool isStandardExtreme(const clang::CallExpr &Call);

class DeviceFunctions {
public:
  explicit DeviceFunctions(Unit &Source) : Source(Source), Declared(Source), Targets(Source) {}

  const Routines &routines() const { return Declared; }
  GangRoutines &gangRoutines() { return Gangs; }
  Dispatcher &dispatcher() { return Targets; }
  /// Those of a function that has been required, and of all that it calls.
  std::vector<GlobalUse> globalsOf(const clang::FunctionDecl &Function) const;
  /// Whether the function, or any that it calls, is defined in another file.
  bool leavesFile(const clang::FunctionDecl &Function) const;
  /// Likewise the calls whose targets are not known.
  std::vector<IndirectCall> indirectCallsOf(const clang::FunctionDecl &Function) const;
  /// Makes device code of the routines that other files may call.
  void exportRoutines();

  /// Reports an error at \p Call if the function cannot run on a device.
  const FunctionFacts &require(const clang::FunctionDecl &Function, clang::SourceLocation Call);
  /// Device code makes the closure, so it may call it. \p Facts are those of all its calls, or null
  /// if its body is to be read like any function's.
  void noteLambda(const clang::CXXRecordDecl &Closure, const FunctionFacts *Facts);
  /// Makes \p Use, in a function, name the device's copy of a `constexpr` variable. Returns false
  /// if it names no such variable.
  bool copyConstant(const clang::DeclRefExpr &Use);
  /// Sends a call to `std::min` or `std::max` to the version that works on both sides.
  void redirect(const clang::CallExpr &Call);
  /// If the call is to a member of `std::numeric_limits`, or for the size of a `std::array`, puts
  /// its value in its place.
  bool foldLimit(const clang::CallExpr &Call, bool InKernel);
  /// Subscripts \p Array, a `std::array`, with no call into its header.
  void openArray(const clang::Expr &Array);
  /// Passes \p Object through that function of acc2cuda/Owners.h.
  void openOwner(const clang::Expr &Object, llvm::StringRef Function);
  /// Hides a branch from the device's compiler.
  void keepOnHost(const clang::Stmt &Branch, bool InKernel);
  /// Likewise all of a `try` but its block, since nothing is ever caught on the device.
  void keepHandlersOnHost(const clang::CXXTryStmt &Try, bool InKernel);
  /// Makes \p Use, in a default argument or a member's initialiser, name the device's copy of a
  /// global variable there.
  GlobalUse redirectDefault(const clang::DeclRefExpr &Use);
  /// Makes a `throw` stop the kernel.
  void stopAt(const clang::Expr &Throw, bool InKernel);
  /// Qualifies the name in a virtual call whose target is known.
  void bindStatically(const clang::CXXMemberCallExpr &Call, bool InKernel);

private:
  void readLibraryFunction(const clang::FunctionDecl &Function, clang::SourceLocation Call,
                           FunctionFacts &Facts);
  void readDefinition(const clang::FunctionDecl &Definition, FunctionFacts &Facts);
  void readCalled(const clang::FunctionDecl &Definition, clang::SourceLocation Call,
                  FunctionFacts &Facts);
  void relaxConstexpr();
  void annotate(const clang::FunctionDecl &Definition);
  void requireRelatives(const clang::CXXMethodDecl &Method, clang::SourceLocation Call);
  bool putValue(const clang::CallExpr &Call, const clang::APValue &Number, bool InKernel);
  void importRoutine(const clang::FunctionDecl &Function, clang::SourceLocation Call,
                     FunctionFacts &Facts);
  std::vector<const FunctionFacts *> reachedFrom(const clang::FunctionDecl &Function) const;
  /// Makes the names of \p Var mean its device copy while \p Definition runs there. Returns the
  /// symbol.
  std::string shadow(const clang::FunctionDecl &Definition, const clang::VarDecl &Var,
                     bool IsPointer);
  std::string symbolFor(const clang::VarDecl &Var);
  void redirectUse(const clang::DeclRefExpr &Use, const std::string &Own, bool IsPointer);

  Unit &Source;
  Routines Declared;
  GangRoutines Gangs{Source, Declared};
  Dispatcher Targets;
  std::map<const clang::FunctionDecl *, FunctionFacts> Known;
  std::set<std::pair<clang::SourceLocation, std::string>> Shadows;
  std::map<const clang::CXXRecordDecl *, std::optional<FunctionFacts>> Lambdas;
  bool NeedsRelaxedConstexpr = false, UsesCurand = false;
  std::set<std::string> Marks;
  std::set<clang::SourceLocation> Edited;
  /// The qualifier of each virtual call in a function, and the symbol of each qualified variable.
  std::map<clang::SourceLocation, std::string> Qualifiers;
  std::set<std::pair<clang::SourceLocation, clang::SourceLocation>> Opened, Viewed;
};

} // namespace acc2cuda::frontend

#endif
