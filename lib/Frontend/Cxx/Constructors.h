// An object that its function only reads and writes may still be known elsewhere, and so be put on
// the device, if its constructor has told other code where it is.
#ifndef ACC2CUDA_FRONTEND_CXX_CONSTRUCTORS_H
#define ACC2CUDA_FRONTEND_CXX_CONSTRUCTORS_H

#include "clang/AST/DeclCXX.h"

namespace acc2cuda::frontend {

/// Whether a constructor may store or pass on the address of its object, or of a member.
bool mayGiveOutAddress(const clang::CXXRecordDecl &Class);

} // namespace acc2cuda::frontend

#endif
