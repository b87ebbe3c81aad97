// A .cu file is C++. These edits keep the meaning and the linkage of a C program in it.
#ifndef ACC2CUDA_LOWERC_LOWERC_H
#define ACC2CUDA_LOWERC_LOWERC_H

#include "LowerC/DeviceParts.h"

namespace acc2cuda::frontend {

/// Leaves C++ alone.
void lowerC(Unit &Source);
/// Likewise for these parts alone.
void lowerC(Unit &Source, const DeviceParts &Parts);

} // namespace acc2cuda::frontend

#endif
