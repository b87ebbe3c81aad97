// Reads the functions that start regions into the host level of the IR.
#ifndef ACC2CUDA_FRONTEND_HOST_HOSTREADER_H
#define ACC2CUDA_FRONTEND_HOST_HOSTREADER_H

#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::frontend {

/// The regions of \p Result have been read.
void readHostCode(const Unit &Source, Program &Result);

} // namespace acc2cuda::frontend

#endif
