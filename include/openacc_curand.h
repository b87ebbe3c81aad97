// cuRAND's device functions, which C++ regions may call. Build with -cudalib=curand.
#ifndef __cplusplus
#error "cuRAND's device functions need C++"
#endif
#include <curand_kernel.h>
