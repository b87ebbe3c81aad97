// The bounds of a clause's section, in terms of the variables of a region that it applies to.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_MAPPEDROWS_H
#define ACC2CUDA_FRONTEND_CLAUSES_MAPPEDROWS_H

#include "Frontend/Readers/Variables.h"

namespace acc2cuda::frontend {

/// Sets the MappedFirst and MappedCount of \p Var from \p Item, a clause of \p Scope, if they can
/// be known. \p Region is the compute construct.
void noteMappedRows(ir::Variable &Var, const DataItem &Item, const Directive &Scope,
                    const Directive &Region, const Unit &Source, const Variables &Names);

} // namespace acc2cuda::frontend

#endif
