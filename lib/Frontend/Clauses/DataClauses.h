// Reads the clauses that say where data is.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_DATACLAUSES_H
#define ACC2CUDA_FRONTEND_CLAUSES_DATACLAUSES_H

#include "Frontend/Clauses/Clauses.h"

namespace acc2cuda::frontend {

void readDataClauses(const Directive &Written, Unit &Source, ClauseReader &Clauses,
                     ir::Region &Code);

/// Whether a `declare` directive is for data that lives as long as the program.
bool declaresStaticData(const Directive &Written);

/// \p Written, and then the `data`, `host_data` and `declare` directives that apply there, nearest
/// first.
std::vector<const Directive *> visibleDirectives(const Directive &Written, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
