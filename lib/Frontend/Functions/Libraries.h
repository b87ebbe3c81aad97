// Libraries that device code reaches. Their functions need the same edits as the user's own.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_LIBRARIES_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_LIBRARIES_H

#include "Frontend/Unit.h"

#include "clang/Sema/ExternalSemaSource.h"

namespace acc2cuda::frontend {

/// Asks that the library of this system header be read as the user's code. Returns false if it is
/// the compiler's or CUDA's.
bool adoptLibraryAt(clang::SourceLocation Where, Unit &Source);
/// Likewise for the library that defines \p Function, unless that is the standard's.
bool adoptLibraryOf(const clang::FunctionDecl &Function, Unit &Source);
/// Asks for the macros under which the library of \p Function has no code for the host alone.
void configureLibraryOf(const clang::FunctionDecl &Function, Unit &Source);

bool isFromCurand(const clang::FunctionDecl &Function, const Unit &Source);
/// Declares `atomicAdd` and its like for a C++ program that calls them and has none of its own.
llvm::IntrusiveRefCntPtr<clang::ExternalSemaSource> cudaAtomics();
bool isCudaAtomic(const clang::FunctionDecl &Function);

} // namespace acc2cuda::frontend

#endif
