// Runs a region on the host as well. The host's memory is lent the data that the device started
// from, and gets its own back afterwards, so the program goes on with the device's results.
#ifndef ACC2CUDA_RUNTIME_CHECKS_COMPARISON_H
#define ACC2CUDA_RUNTIME_CHECKS_COMPARISON_H

#include "Runtime/Checks/Reach.h"

namespace acc2cuda::runtime {

class Comparison {
public:
  explicit Comparison(Reach &Used) : Used(Used) {}

  /// Saves what has been reached since the last call, before a kernel changes it.
  void noteStart();
  /// For after the device's run. Returns false, with a remark, if the host cannot repeat that.
  bool prepareHost();
  /// For after the host's run. A difference ends the program.
  void finish();

private:
  struct Copies {
    std::vector<char> Start, OfDevice, Lent;
  };

  Reach &Used;
  /// For each of its items.
  std::deque<Copies> Saved;
};

} // namespace acc2cuda::runtime

#endif
