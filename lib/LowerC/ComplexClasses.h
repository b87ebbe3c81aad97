// nvcc has no `_Complex` arithmetic on the device. The CUDA file of a C program has its own copies
// of the types and functions that it needs, so there acc2cuda::Complex takes its place everywhere.
#ifndef ACC2CUDA_LOWERC_COMPLEXCLASSES_H
#define ACC2CUDA_LOWERC_COMPLEXCLASSES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// In one file the classes reach host code too, so it gets them only if a reading asks by this
/// flag.
inline constexpr const char *NeedsComplexClasses = "-DACC2CUDA_COMPLEX_CLASSES";

/// Makes those edits, unless the program has complex numbers of other types than `float` and
/// `double`.
void useComplexClasses(Unit &Source);
bool hasComplexClasses(const clang::ASTContext &Ast);
/// A type that prints as the CUDA file spells \p Ty, which is canonical.
clang::QualType withComplexClasses(clang::QualType Ty, const clang::ASTContext &Ast);
/// Whether the CUDA file has a version of this function of `<complex.h>`.
bool isComplexFunction(const clang::FunctionDecl &Function, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
