// Gives a kernel its name. Kernels are static functions, which dladdr does not know.
#ifndef ACC2CUDA_SIMULATOR_SYMBOLS_H
#define ACC2CUDA_SIMULATOR_SYMBOLS_H

namespace acc2cuda::simulator {

/// The mangled name of the function, or null if its file has been stripped.
const char *symbolAt(const void *Function);

} // namespace acc2cuda::simulator

#endif
