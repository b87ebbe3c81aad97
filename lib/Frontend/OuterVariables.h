// Decides how a compute region treats each variable from outside, given the clauses that it can
// see.
#ifndef ACC2CUDA_FRONTEND_OUTERVARIABLES_H
#define ACC2CUDA_FRONTEND_OUTERVARIABLES_H

#include "Frontend/Clauses.h"
#include "Frontend/ExprReader.h"
#include "Frontend/HostFacts.h"

namespace acc2cuda::frontend {

/// The statements of \p Code have been read. \p Indices need no clause.
void describeOuterVariables(const Directive &Written, Unit &Source, ir::Region &Code,
                            const Variables &Names, const ClauseReader &Clauses,
                            const ExprReader &Expressions, const HostFacts &Host,
                            const std::set<const ir::Variable *> &Indices);

} // namespace acc2cuda::frontend

#endif
