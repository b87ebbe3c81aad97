// The CUDA language: nvcc's own, or the simulator's.
#ifndef ACC2CUDA_CUDA_H
#define ACC2CUDA_CUDA_H

#ifdef __CUDACC__
#define ACC2CUDA_UNROLL _Pragma("unroll")
#define ACC2CUDA_UNROLL_BY_16 _Pragma("unroll 16")
#define ACC2CUDA_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#include "acc2cuda/Simulator.h"
#define ACC2CUDA_UNROLL
#define ACC2CUDA_UNROLL_BY_16
#define ACC2CUDA_DO_NOT_UNROLL
#endif

#endif
