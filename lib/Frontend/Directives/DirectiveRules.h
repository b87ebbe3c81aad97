// The rules for the clauses of one directive taken together. Each returns false after an error.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVERULES_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVERULES_H

#include "Frontend/Directives/Directive.h"
#include "Source/Reporter.h"

namespace acc2cuda::frontend {

/// Leaves the clauses that apply to an NVIDIA device, and no `device_type` that selects any.
bool selectDeviceClauses(Directive &Written, Reporter &Report);
bool checkCombination(const Directive &Written, Reporter &Report);

} // namespace acc2cuda::frontend

#endif
