// A type that is not complete where a region's kernels stand becomes a template parameter of
// theirs. While that region is read, the type goes by that name.
#ifndef ACC2CUDA_FRONTEND_CXX_LATETYPES_H
#define ACC2CUDA_FRONTEND_CXX_LATETYPES_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// \p Name must stand for \p Ty at the directive.
void addLateType(clang::QualType Ty, const std::string &Name, Unit &Source, ir::Region &Code);
/// The type without its pointers, references and dimensions.
clang::QualType innermostOf(clang::QualType Ty);
/// Ends those names.
void forgetLateTypes(Unit &Source);
/// How a kernel spells a class or an enumeration that is late, or has a late part. Otherwise
/// nothing.
std::string lateSpelling(clang::QualType Ty);

} // namespace acc2cuda::frontend

#endif
