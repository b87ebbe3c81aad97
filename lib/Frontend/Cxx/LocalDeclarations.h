// A kernel stands before the function that its region is in, and so does not see what that function
// declares or defines. This finds what the region needs of it, other than variables.
#ifndef ACC2CUDA_FRONTEND_CXX_LOCALDECLARATIONS_H
#define ACC2CUDA_FRONTEND_CXX_LOCALDECLARATIONS_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// Constants, typedefs and `using` declarations, for the kernels to repeat.
std::vector<ir::LocalDeclaration> findLocalDeclarations(Unit &Source, const Directive &Construct);

} // namespace acc2cuda::frontend

#endif
