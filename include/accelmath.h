/* Programs for NVIDIA's compilers include this for math functions in regions. */
#ifndef ACC2CUDA_ACCELMATH_H
#define ACC2CUDA_ACCELMATH_H

#include <math.h>

#endif
