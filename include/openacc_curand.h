/* cuRAND's device functions, which regions may call. Build with -cudalib=curand. */
#ifndef OPENACC_CURAND_H
#define OPENACC_CURAND_H

#ifdef __cplusplus

#include <curand_kernel.h>

static_assert(sizeof(curandState_t) == 6 * sizeof(double), "C gives a state this size");

#else

#include <stdio.h>
#include <stdlib.h>

/* cuRAND's header is C++. Device code gets that, and C needs only to make room for a state. */
typedef struct curandStateXORWOW {
  double opaque[6];
} curandStateXORWOW_t, curandState_t, curandState;

/* A routine also has a version for the host, which must link. */
__attribute__((noreturn)) static __inline__ void acc2cuda_curand_on_host(void) {
  fputs("error: in C, only a compute region can call cuRAND's device functions\n", stderr);
  exit(1);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static __inline__ void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, curandState_t *state) {
  acc2cuda_curand_on_host();
}
static __inline__ void skipahead(unsigned long long count, curandState_t *state) {
  acc2cuda_curand_on_host();
}
static __inline__ void skipahead_sequence(unsigned long long count, curandState_t *state) {
  acc2cuda_curand_on_host();
}
static __inline__ unsigned curand(curandState_t *state) { acc2cuda_curand_on_host(); }
static __inline__ float curand_uniform(curandState_t *state) { acc2cuda_curand_on_host(); }
static __inline__ double curand_uniform_double(curandState_t *state) { acc2cuda_curand_on_host(); }
static __inline__ float curand_normal(curandState_t *state) { acc2cuda_curand_on_host(); }
static __inline__ double curand_normal_double(curandState_t *state) { acc2cuda_curand_on_host(); }
static __inline__ float curand_log_normal(curandState_t *state, float mean, float deviation) {
  acc2cuda_curand_on_host();
}
static __inline__ double curand_log_normal_double(curandState_t *state, double mean,
                                                  double deviation) {
  acc2cuda_curand_on_host();
}
static __inline__ unsigned curand_poisson(curandState_t *state, double mean) {
  acc2cuda_curand_on_host();
}
#pragma GCC diagnostic pop

#endif

#endif
