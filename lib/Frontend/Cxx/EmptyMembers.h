// In device code, nvcc 13 misplaces the data of many classes with `[[no_unique_address]]` members,
// although `sizeof` and `offsetof` are right there. Marks that only its device pass sees cure
// the usual cases.
#ifndef ACC2CUDA_FRONTEND_CXX_EMPTYMEMBERS_H
#define ACC2CUDA_FRONTEND_CXX_EMPTYMEMBERS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Adds the marks, and reports each region whose data would still be misplaced.
void markEndsOfClasses(Unit &Source);

} // namespace acc2cuda::frontend

#endif
