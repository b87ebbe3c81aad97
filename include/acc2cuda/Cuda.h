// The CUDA language: nvcc's own, or the simulator's.
#ifndef ACC2CUDA_CUDA_H
#define ACC2CUDA_CUDA_H

#ifndef __CUDACC__
#include "acc2cuda/Simulator.h"
#endif

#endif
