// Sums up a region's results for the profile, so that acc2cuda-tune can compare two runs.
#ifndef ACC2CUDA_RUNTIME_CHECKS_DIGESTS_H
#define ACC2CUDA_RUNTIME_CHECKS_DIGESTS_H

#include "Runtime/Checks/Reach.h"

namespace acc2cuda::runtime {

void recordDigests(Reach &Used);

} // namespace acc2cuda::runtime

#endif
