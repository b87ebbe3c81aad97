// A directive needs a loop that counts. One over iterators or a range is written again with an
// index.
//
//   for (auto it = v.begin(); it != v.end(); ++it) ...
//   for (long it_index = 0; it_index < (long)v.size(); ++it_index) { auto it = v.data() + it_index;
//   ... }
#ifndef ACC2CUDA_FRONTEND_CXX_ITERATORLOOPS_H
#define ACC2CUDA_FRONTEND_CXX_ITERATORLOOPS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Asks for that reading of \p Loop, which \p Written covers. Returns false if it has no such form.
bool countWithIndex(const clang::Stmt &Loop, const Directive &Written, Unit &Source);

} // namespace acc2cuda::frontend

#endif
