// What the CUDA file needs of a C program whose host code stays apart: the directives, and the
// types, functions and variables that they reach.
#ifndef ACC2CUDA_LOWERC_DEVICEPARTS_H
#define ACC2CUDA_LOWERC_DEVICEPARTS_H

#include "Frontend/Unit.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda::frontend {

/// A directive that becomes a function of the CUDA file, which the host code calls.
struct EntryPoint {
  const Directive *Written;
  /// It takes their addresses.
  llvm::SetVector<const clang::VarDecl *> Arguments;
};

struct DeviceParts {
  std::vector<EntryPoint> Entries;
  /// Types, constants and function definitions, of which the CUDA file has a copy.
  llvm::SetVector<const clang::NamedDecl *> Copied;
  /// Global variables and functions that it takes from the linker.
  llvm::SetVector<const clang::DeclaratorDecl *> Linked;
  /// Those of the linked functions that device code calls.
  std::set<const clang::Decl *> Imported;
  /// The routines that other files may call.
  std::vector<const clang::FunctionDecl *> Exported;
  /// The declarations in system headers that all these use.
  std::set<const clang::Decl *> OfSystem;
};

/// Whether the directive's statement moves to the CUDA file too.
bool takesItsStatement(const Directive &Written);

/// It also lifts the reached types out of their functions, and names those that have no name.
DeviceParts findDeviceParts(Unit &Source);

} // namespace acc2cuda::frontend

#endif
