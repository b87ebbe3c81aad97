// Bounds on nesting and size. Clang and the translator both recurse, and some of their work grows
// faster than the input.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_LIMITS_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_LIMITS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Ends the process with an error if the parser, now at \p Where, is far beyond the limits.
void checkParserDepth(clang::SourceLocation Where, Reporter &Report);
/// For the parsed file, before anything walks its tree.
void checkNesting(Unit &Source);
/// For the compute constructs, once they are placed.
void checkRegionSizes(Unit &Source);

} // namespace acc2cuda::frontend

#endif
