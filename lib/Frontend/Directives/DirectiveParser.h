#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVEPARSER_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVEPARSER_H

#include "Frontend/Directives/Directive.h"
#include "Source/Reporter.h"

namespace acc2cuda::frontend {

/// Fills in \p Result from the tokens after `acc`, which end with the end of the line. Returns
/// false after reporting the first error.
bool parseDirective(llvm::ArrayRef<clang::Token> Tokens, Directive &Result, Reporter &Report);

} // namespace acc2cuda::frontend

#endif
