// Finds each directive's carrier in the tree, and checks where the directive stands.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_PLACEMENT_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_PLACEMENT_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Fills in the members of each directive that refer to the tree, and Unit::Carried.
void placeDirectives(Unit &Source);

} // namespace acc2cuda::frontend

#endif
