// What kernels need beyond their data: room for output, a heap and a deep stack. The compiler says
// which of them a region needs, and the runtime provides those.
#ifndef ACC2CUDA_RESOURCES_H
#define ACC2CUDA_RESOURCES_H

#include <cstddef>

/// For a static object that a region in the constructor of another file's object may rely on.
#define ACC2CUDA_EARLY __attribute__((init_priority(102)))

/// Stands for the executable or the shared library that names it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((visibility("hidden"))) void *__dso_handle;

namespace acc2cuda {

/// Has the static objects of a module destroyed while the GPU can still be used.
void noteModule(void *Handle);

enum Need : unsigned char { Prints = 1, Allocates = 2, Recurses = 4, CallsOtherFiles = 8 };

/// A kernel's threads keep less than this in local memory, which CUDA takes for all the threads
/// that the GPU can hold.
constexpr std::size_t LargeFrameBytes = 3 << 10;

struct Needs {
  /// A sum of Need.
  unsigned Flags = 0;
  /// The variables of the functions that are called.
  std::size_t FrameBytes = 0;
};

/// While it lives, the kernels that this thread launches have these needs too.
class KernelNeeds {
public:
  explicit KernelNeeds(Needs Wanted);
  KernelNeeds(const KernelNeeds &) = delete;
  KernelNeeds &operator=(const KernelNeeds &) = delete;
  ~KernelNeeds();

private:
  Needs Outer;
};

/// Host memory through which kernels talk to the runtime while they run.
struct Channel {
  /// The Need that a thread could not get, or zero.
  volatile unsigned Exhausted;
  volatile bool IsListening;
  /// The words of output that the host has taken so far.
  volatile unsigned long long Taken;
};

/// In device memory.
struct Resources {
  static constexpr unsigned long long OutputWords = 1 << 20;
  /// Added to the length of a record that is for the standard error.
  static constexpr unsigned long long ToErrors = 1ULL << 32;

  Channel *ToHost;
  /// A ring in host memory. Each record is its length, the format and what the format converts.
  /// A text ends with a null and fills whole words. The length is stored last.
  volatile unsigned long long *Output;
  /// The words of it that threads have claimed so far.
  unsigned long long Claimed;
  /// How much of its stack a thread may use before a further call, or zero.
  unsigned long long StackBytes;
};

/// A file whose device code uses Resources, which it finds through the pointer \p Symbol.
class DeviceCode {
public:
  DeviceCode(const void *Symbol, Needs OfExportedRoutines);
  DeviceCode(const DeviceCode &) = delete;
  DeviceCode &operator=(const DeviceCode &) = delete;
  ~DeviceCode();

  const void *const Symbol;
  const Needs OfExportedRoutines;
};

/// The steps of a factorisation that run as one block, and the tiles of the cells outside its
/// cross.
inline constexpr int BlockedSteps = 32, RestSide = 64, RestThreads = 128;
/// The warps of a gang that takes several steps of a stencil.
inline constexpr int TimeWarps = 4;

} // namespace acc2cuda

#endif
