// nvcc cannot pass a lambda from the host to a kernel. One that is not inlined therefore becomes a
// struct in front of its function, with the captures as members, and the program is read again.
//
//   forall(n, [=](int i) { a[i] = k; });    becomes    forall(n, fill_lambda{a, k});
#ifndef ACC2CUDA_FRONTEND_CXX_FUNCTORS_H
#define ACC2CUDA_FRONTEND_CXX_FUNCTORS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Reports an error at \p Call if the lambda would mean something else there.
void makeFunctor(const clang::CXXRecordDecl &Closure, clang::SourceLocation Call, Unit &Source);

} // namespace acc2cuda::frontend

#endif
