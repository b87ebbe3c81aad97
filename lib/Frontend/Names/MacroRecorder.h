// Records what the user's files define and test, so that later stages can be made to agree.
#ifndef ACC2CUDA_FRONTEND_NAMES_MACRORECORDER_H
#define ACC2CUDA_FRONTEND_NAMES_MACRORECORDER_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Fills the unit's Conditionals, MacroChanges and MacroMentions.
std::unique_ptr<clang::PPCallbacks> recordMacros(clang::Preprocessor &PP, Unit &Found);

} // namespace acc2cuda::frontend

#endif
