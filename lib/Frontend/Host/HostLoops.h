// Finds the host loops between whose regions the host provably leaves all data alone.
#ifndef ACC2CUDA_FRONTEND_HOST_HOSTLOOPS_H
#define ACC2CUDA_FRONTEND_HOST_HOSTLOOPS_H

#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::frontend {

/// Fills in the idle loops of \p Regions, and tells each region what loop is round it.
void findHostLoops(const Unit &Source, Program &Regions);

} // namespace acc2cuda::frontend

#endif
