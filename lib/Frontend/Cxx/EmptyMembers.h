// nvcc 13 makes a class too long in device code if it ends with an empty `[[no_unique_address]]`
// member, although `sizeof` is right there. A last member of no size cures that.
#ifndef ACC2CUDA_FRONTEND_CXX_EMPTYMEMBERS_H
#define ACC2CUDA_FRONTEND_CXX_EMPTYMEMBERS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Adds such members, and reports each region whose data has a class that cannot get one.
void markEndsOfClasses(Unit &Source);

} // namespace acc2cuda::frontend

#endif
