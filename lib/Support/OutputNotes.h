#ifndef ACC2CUDA_SUPPORT_OUTPUTNOTES_H
#define ACC2CUDA_SUPPORT_OUTPUTNOTES_H

#include "llvm/ADT/StringRef.h"

namespace acc2cuda::support {

/// The second line of a generated file that needs it, for people and for the drivers.
constexpr llvm::StringLiteral NeedsDeviceLink =
    "// It shares device code with other files, so nvcc needs -rdc=true.";
/// Likewise, if the file needs no such link.
constexpr llvm::StringLiteral CopiesAsynchronously =
    "// Its tiles are loaded faster if nvcc builds for sm_80 or later.";
/// Likewise for the CUDA file of a C program that only moves data.
constexpr llvm::StringLiteral HasNoDeviceCode =
    "// It has no device code, so any C++ compiler can build it.";

} // namespace acc2cuda::support

#endif
