/* How a caller tells a function's region about the calls that follow. This header is also C89. */
#ifndef ACC2CUDA_ANNOUNCE_H
#define ACC2CUDA_ANNOUNCE_H

#ifdef __cplusplus
extern "C" {
#endif

/* The values are for this thread's next region. Kinds has a letter for each: `p` for a pointer, `l`
   for a long and `d` for a double. */
void acc2cuda_announce(const char *Kinds, ...);

#ifdef __cplusplus
}
#endif

#endif
