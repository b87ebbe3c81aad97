// Some loops can be counted once their test compares the index alone with one limit.
//
//   i + 1 < n          becomes   i < (n > 1 ? n - 1 : 0)
//   i < end && i < n   becomes   i < (end < n ? end : n)
#ifndef ACC2CUDA_FRONTEND_READERS_LOOPTESTS_H
#define ACC2CUDA_FRONTEND_READERS_LOOPTESTS_H

#include "Frontend/Readers/LoopForms.h"

namespace acc2cuda::frontend {

/// Asks for that reading of \p Loop, if it has such a test. \p Form is what matchLoop has found.
void restateTest(const clang::ForStmt &Loop, const LoopForm &Form, bool IsInTemplate, Unit &Source);

} // namespace acc2cuda::frontend

#endif
