/* A function is quiet if it only starts regions, and cannot tell whether a kernel has ended. Its
   file says so with a weak symbol, which loops in other files test. This header is also C89. */
#ifndef ACC2CUDA_QUIETFUNCTIONS_H
#define ACC2CUDA_QUIETFUNCTIONS_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */
#ifdef __cplusplus
#define ACC2CUDA_ADDRESS_OF(Name) reinterpret_cast<void (*)()>(::Name)
#else
#define ACC2CUDA_ADDRESS_OF(Name) (void (*)(void)) Name
#endif

#define ACC2CUDA_MAY_BE_QUIET(Name) extern void (*acc2cuda_quiet_##Name)(void) __attribute__((weak))
#define ACC2CUDA_QUIET(Name)                                                                       \
  ACC2CUDA_MAY_BE_QUIET(Name);                                                                     \
  void (*acc2cuda_quiet_##Name)(void) = ACC2CUDA_ADDRESS_OF(Name)
/* The symbol may be that of another function of this name. */
#define ACC2CUDA_IS_QUIET(Name)                                                                    \
  (&acc2cuda_quiet_##Name && acc2cuda_quiet_##Name == ACC2CUDA_ADDRESS_OF(Name))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
