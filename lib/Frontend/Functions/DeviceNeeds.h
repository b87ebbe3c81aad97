// Finds what device code needs from the runtime: output, a heap or a deep stack. It sends `new`
// and the library's functions there to their substitutes, and has recursive functions check their
// stack.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_DEVICENEEDS_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_DEVICENEEDS_H

#include "Frontend/Functions/Routines.h"
#include "IR/Region.h"
#include "acc2cuda/Resources.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda::frontend {

class DeviceNeeds {
public:
  DeviceNeeds(Unit &Source, const Routines &Declared) : Source(Source), Declared(Declared) {}

  /// It must come before the region's text is read.
  void readRegion(const Directive &Written, ir::Region &Code);
  /// Reads the routines that other files may call, and makes the file known to the runtime.
  void finish();

private:
  using FunctionSet = llvm::SmallSetVector<const clang::FunctionDecl *, 4>;

  /// Of some statements, without the functions that they call.
  struct Facts {
    Needs Own;
    FunctionSet Callees;
    bool CallsIndirectly = false;
  };

  void scan(const clang::Stmt *Root, Facts &Into);
  void noteCall(const clang::FunctionDecl *Function, Facts &Into);
  void noteOverriders(const clang::FunctionDecl *Function, Facts &Into);
  void noteObject(clang::QualType Ty, Facts &Into);
  void redirect(const clang::CallExpr &Call, Facts &Into);
  void moveToHeap(const clang::DeclStmt &Node, Facts &Into);
  const Facts &factsOf(const clang::FunctionDecl &Definition);
  FunctionSet reachedFrom(FunctionSet Functions);
  Needs total(const Facts &Root, bool IsExported);
  void checkStackIn(const clang::FunctionDecl &Definition);

  Unit &Source;
  const Routines &Declared;
  std::map<const clang::FunctionDecl *, Facts> Known;
  std::set<clang::SourceLocation> Edited;
};

} // namespace acc2cuda::frontend

#endif
