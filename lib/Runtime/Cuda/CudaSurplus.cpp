#include "Runtime/Cuda/CudaSurplus.h"

#include "Runtime/Cuda/CudaErrors.h"

#include <utility>

namespace acc2cuda::runtime {

void Demand::noteRequest() {
  if (Returned != Clock::time_point())
    Rounds = Clock::now() - std::exchange(Returned, {}) < Patience ? Rounds + 1 : 0;
}

void Sweeper::wake() {
  const std::scoped_lock Guard(Lock);
  if (IsStopped || std::exchange(HasWork, true))
    return;
  if (!Worker.joinable())
    Worker = std::thread(&Sweeper::run, this);
  Changed.notify_one();
}

void Sweeper::stop() {
  std::unique_lock Guard(Lock);
  IsStopped = true;
  Changed.notify_one();
  Guard.unlock();
  if (Worker.joinable())
    Worker.join();
}

void Sweeper::run() {
  leaveErrorsToOtherThreads();
  for (std::unique_lock Guard(Lock);;) {
    Changed.wait(Guard, [&] { return HasWork || IsStopped; });
    if (Changed.wait_for(Guard, Demand::Patience / 2, [&] { return IsStopped; }))
      return;
    HasWork = false;
    Guard.unlock();
    const bool IsLeft = Sweep();
    Guard.lock();
    HasWork |= IsLeft;
  }
}

} // namespace acc2cuda::runtime
