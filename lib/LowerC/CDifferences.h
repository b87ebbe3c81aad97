// The forms of C to which C++ silently gives another meaning, and which no edit can keep.
#ifndef ACC2CUDA_LOWERC_CDIFFERENCES_H
#define ACC2CUDA_LOWERC_CDIFFERENCES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// The end of an error about C that cannot stand in a .cu file.
constexpr const char *AdviceToKeepHostApart =
    "; keep the host code in C with --host-file=FILE, or build with acc2cuda-cc";

/// These report an error for text that goes into the CUDA file.
void checkMeaningInCxx(const clang::Decl &Item, Unit &Source);
void checkMeaningInCxx(const clang::DeclRefExpr &Use, Unit &Source);

/// Reports the calls to OpenACC's routines whose result C would cut to an `int`.
void checkUndeclaredRoutines(Unit &Source);

} // namespace acc2cuda::frontend

#endif
