// The host's end of a kernel's `printf`.
#ifndef ACC2CUDA_RUNTIME_REGIONS_KERNELOUTPUT_H
#define ACC2CUDA_RUNTIME_REGIONS_KERNELOUTPUT_H

#include "acc2cuda/Resources.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace acc2cuda::runtime {

/// What `printf` writes for a record of Resources::Output, without its length.
std::string formatRecord(const std::vector<unsigned long long> &Words);

/// While it lives, it prints the records that arrive. It has a thread of its own, since the call
/// that launches a kernel may not return before the kernel ends.
class OutputListener {
public:
  OutputListener(Channel &ToHost, volatile unsigned long long *Ring);
  OutputListener(const OutputListener &) = delete;
  OutputListener &operator=(const OutputListener &) = delete;
  /// The kernel must have ended.
  ~OutputListener();

private:
  /// Returns false if no record is ready.
  bool printNext();

  Channel &ToHost;
  volatile unsigned long long *Ring;
  std::atomic<bool> HasEnded{false};
  std::thread Worker;
};

} // namespace acc2cuda::runtime

#endif
