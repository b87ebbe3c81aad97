// Finds the places where the host cannot tell whether a compute region has finished.
#ifndef ACC2CUDA_FRONTEND_HOST_WAITING_H
#define ACC2CUDA_FRONTEND_HOST_WAITING_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Whether the node itself, without its children, touches no memory but scalar variables.
bool isPlainStep(const clang::Stmt &Node);
/// Whether the directive is a compute construct that surely runs on the device, and that the host
/// starts from its own scalars.
bool startsQuietly(const Unit &Source, const Directive &Construct);
/// Whether the loop can be put into braces, with other statements.
bool canWrap(const Unit &Source, const clang::Stmt &Loop);

/// The compute construct that is the next statement, if it surely runs on the same device and the
/// host reads nothing but its own scalars to start it. Otherwise null.
const Directive *adjacentRegion(const Unit &Source, const Directive &Construct);

/// The outermost loop round the construct in which the host does nothing but start such regions and
/// compute with its own scalars. Null if there is none.
const clang::Stmt *quietLoopRound(const Unit &Source, const Directive &Construct);

} // namespace acc2cuda::frontend

#endif
