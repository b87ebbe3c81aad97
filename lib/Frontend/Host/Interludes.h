// The scalar arithmetic that the host does between two regions.
#ifndef ACC2CUDA_FRONTEND_HOST_INTERLUDES_H
#define ACC2CUDA_FRONTEND_HOST_INTERLUDES_H

#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::frontend {

/// Whether it is `float`, `double` or an integer that needs no promotion, and is not volatile.
bool isPlainNumber(clang::QualType Ty);

/// Makes \p Statements the interlude of the region \p Before. Returns false unless they only assign
/// local numbers, and would give the same bits on the device.
bool readInterlude(llvm::ArrayRef<const clang::Stmt *> Statements, const Directive &Before,
                   const Unit &Source, Program &Result);

} // namespace acc2cuda::frontend

#endif
