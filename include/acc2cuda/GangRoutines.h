// For a gang routine that is not inlined. Every thread of its kernel calls it, and acts as a gang.
#ifndef ACC2CUDA_GANGROUTINES_H
#define ACC2CUDA_GANGROUTINES_H

#include "acc2cuda/Routines.h"

namespace acc2cuda {

/// Zero on the host.
__host__ __device__ inline unsigned long long gangNumber() {
  return ACC2CUDA_BY_SIDE(1ULL * blockIdx.x * blockDim.x + threadIdx.x, 0ULL);
}

/// Deals out the iterations of one loop, whose header stays as it is.
class GangShare {
public:
  /// Moves \p Index, which has passed the loop's test, past the iterations of the other gangs.
  /// Returns false if none is left for this one.
  template <typename T, typename Bound>
  __host__ __device__ bool advance(T &Index, Bound Limit, long long Step, bool IncludesLimit) {
    using Unsigned = std::make_unsigned_t<decltype(Index + Limit)>;
    const unsigned long long Skipped = Others;
    Others = ACC2CUDA_BY_SIDE(1ULL * gridDim.x * blockDim.x - 1, 0ULL);
    if (Skipped == 0)
      return true;
    const auto Here = static_cast<Unsigned>(Index), End = static_cast<Unsigned>(Limit);
    const unsigned long long Room = (Step > 0 ? End - Here : Here - End) - (IncludesLimit ? 0 : 1);
    if (Room / (Step > 0 ? Step : -Step) < Skipped)
      return false;
    Index = static_cast<T>(Here + Skipped * Step);
    return true;
  }

private:
  unsigned long long Others = gangNumber();
};

} // namespace acc2cuda

// A routine that shares out loops is wrong for a caller that does not know, and the other way
// round. Files that disagree define this symbol in two groups, and so do not link.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_ROUTINE_LEVEL(Level, Symbol)
#else
#define ACC2CUDA_ROUTINE_LEVEL(Level, Symbol)                                                      \
  ACC2CUDA_DEFINE_IN_GROUP("acc_routine_gang_in_only_some_files." Symbol,                          \
                           "acc2cuda." Level "." Symbol)
#define ACC2CUDA_DEFINE_IN_GROUP(Name, Group)                                                      \
  __asm__(".ifndef " Name "\n.pushsection .rodata." Group ",\"aG\",%progbits," Group ",comdat\n"   \
          ".globl " Name "\n.hidden " Name "\n" Name ": .byte 0\n.popsection\n.endif");
#endif

#endif
