// An object that its function only reads and writes may still be known elsewhere, and so be put on
// the device, if its constructor has told other code where it is.
#ifndef ACC2CUDA_FRONTEND_CXX_CONSTRUCTORS_H
#define ACC2CUDA_FRONTEND_CXX_CONSTRUCTORS_H

#include "clang/AST/DeclCXX.h"

namespace acc2cuda::frontend {

/// Whether a constructor of the type, or of a part, may store or pass on an address in its object.
bool mayGiveOutAddress(clang::QualType Ty);

} // namespace acc2cuda::frontend

#endif
