// The `init`, `set` and `shutdown` directives, as calls to the runtime's routines.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_SETTINGS_H
#define ACC2CUDA_FRONTEND_CLAUSES_SETTINGS_H

#include "Frontend/Clauses/Clauses.h"

namespace acc2cuda::frontend {

ir::Body readSetting(const Directive &Written, ClauseReader &Clauses, Reporter &Report);

} // namespace acc2cuda::frontend

#endif
