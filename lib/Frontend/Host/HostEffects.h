// What one node of host code may do, apart from its children. Each answer errs towards yes.
#ifndef ACC2CUDA_FRONTEND_HOST_HOSTEFFECTS_H
#define ACC2CUDA_FRONTEND_HOST_HOSTEFFECTS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Whether files can tell each other about the function, since its name alone says which it is.
bool isKnownByName(const clang::FunctionDecl &Function, const Unit &Source);
/// Whether it may be able to tell that a kernel has finished. For a call to a function that the
/// file defines or knows by name, that function says more.
bool seesKernels(const clang::Stmt &Node, const Unit &Source);
/// Whether it may use memory other than scalar variables. For a call to a function of the user's,
/// that function says more.
bool usesData(const clang::Stmt &Node, const Unit &Source);
/// Whether the host starts the compute construct from its own scalars.
bool hasPlainOperands(const Unit &Source, const Directive &Construct);
/// Whether the directive is such a construct, which surely runs on the device and in no queue.
bool startsQuietly(const Unit &Source, const Directive &Construct);
/// Likewise for the clauses of a `data` construct.
bool entersQuietly(const Unit &Source, const Directive &Construct);

} // namespace acc2cuda::frontend

#endif
