// Decides how a compute region treats each variable from outside, given the clauses that it can
// see.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_OUTERVARIABLES_H
#define ACC2CUDA_FRONTEND_CLAUSES_OUTERVARIABLES_H

#include "Frontend/Clauses/Clauses.h"
#include "Frontend/Host/HostFacts.h"
#include "Frontend/Readers/ExprReader.h"

namespace acc2cuda::frontend {

/// The statements of \p Code have been read. \p Indices need no clause.
void describeOuterVariables(const Directive &Written, Unit &Source, ir::Region &Code,
                            const Variables &Names, const ClauseReader &Clauses,
                            const ExprReader &Expressions, const HostFacts &Host,
                            const std::set<const ir::Variable *> &Indices);

} // namespace acc2cuda::frontend

#endif
