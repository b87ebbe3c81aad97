/* What the host file of a C program needs. It is C89, and includes no system header. */
#ifndef ACC2CUDA_HOSTCALLS_H
#define ACC2CUDA_HOSTCALLS_H

#include "acc2cuda/Announce.h"
#include "acc2cuda/QuietFunctions.h"

#ifdef __cplusplus
extern "C" {
#endif

void acc2cuda_end_region(void **Region);
void *acc2cuda_keep_data(const char *File, int Line);
void acc2cuda_end_keeping(void **Keeper);
void *acc2cuda_defer_waits(int Condition);
void acc2cuda_end_deferring(void **Waits);
int acc2cuda_is_in_kernel(void);

#ifdef __cplusplus
}
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names. */

/* These three last to the end of their block. */
#define ACC2CUDA_REGION(Name) void *Name __attribute__((cleanup(acc2cuda_end_region), unused))
#define ACC2CUDA_KEEP_DATA(Name, File, Line)                                                       \
  void *Name __attribute__((cleanup(acc2cuda_end_keeping), unused)) = acc2cuda_keep_data(File, Line)
#define ACC2CUDA_DEFER_WAITS(Name, Condition)                                                      \
  void *Name __attribute__((cleanup(acc2cuda_end_deferring), unused)) =                            \
      acc2cuda_defer_waits(Condition)

#define ACC2CUDA_LIKE(Model, Name) __typeof__(Model) Name __attribute__((unused))
#define ACC2CUDA_LENGTH(Array) (sizeof(*(Array)) == 0 ? 0 : sizeof(Array) / sizeof(*(Array)))
#define ACC2CUDA_ALIAS(Name, Other)                                                                \
  __typeof__(Name) Other __attribute__((alias(#Name), visibility("hidden")))

/* On the simulator, a kernel of another file calls a routine by this name, and must get to the
   CUDA file's version of it. */
#ifdef ACC2CUDA_SIMULATOR
#define ACC2CUDA_FUNCTION(Name, Arguments)                                                         \
  if (acc2cuda_is_in_kernel()) {                                                                   \
    extern __typeof__(Name) acc2cuda_device_##Name;                                                \
    return acc2cuda_device_##Name Arguments;                                                       \
  }
#define ACC2CUDA_PROCEDURE(Name, Arguments)                                                        \
  if (acc2cuda_is_in_kernel()) {                                                                   \
    extern __typeof__(Name) acc2cuda_device_##Name;                                                \
    acc2cuda_device_##Name Arguments;                                                              \
    return;                                                                                        \
  }
#else
#define ACC2CUDA_FUNCTION(Name, Arguments)
#define ACC2CUDA_PROCEDURE(Name, Arguments)
#endif

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
