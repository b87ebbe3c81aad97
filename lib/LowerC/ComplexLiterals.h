// nvcc knows neither the literal behind C's `I` nor the macro `complex`, even in host code.
#ifndef ACC2CUDA_LOWERC_COMPLEXLITERALS_H
#define ACC2CUDA_LOWERC_COMPLEXLITERALS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

void editComplexLiterals(Unit &Source);

} // namespace acc2cuda::frontend

#endif
