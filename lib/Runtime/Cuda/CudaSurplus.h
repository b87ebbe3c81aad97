// Device memory that the program is not using goes back to CUDA, for other processes. That waits
// for the whole GPU and takes up to milliseconds, so it is put off while queues are busy, and while
// a loop keeps asking for the same memory.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDASURPLUS_H
#define ACC2CUDA_RUNTIME_CUDA_CUDASURPLUS_H

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace acc2cuda::runtime {

/// Whether something is asked for again each time, soon after it has gone back.
class Demand {
public:
  using Clock = std::chrono::steady_clock;
  /// What has been idle for this long is no longer in demand.
  static constexpr std::chrono::milliseconds Patience{250};

  void noteReturn() { Returned = Clock::now(); }
  /// It had to be got from CUDA.
  void noteRequest();
  bool isSteady() const { return Rounds >= 8; }

private:
  Clock::time_point Returned;
  unsigned Rounds = 0;
};

/// A thread that gives back what has been put off, if the program makes no further call.
class Sweeper {
public:
  /// \p Sweep returns whether it has left some for later.
  explicit Sweeper(std::function<bool()> Sweep) : Sweep(std::move(Sweep)) {}
  Sweeper(const Sweeper &) = delete;
  Sweeper &operator=(const Sweeper &) = delete;
  ~Sweeper() { stop(); }

  /// Has it sweep from time to time, until nothing is left.
  void wake();
  /// For good.
  void stop();

private:
  void run();

  std::function<bool()> Sweep;
  std::mutex Lock;
  std::condition_variable Changed;
  bool HasWork = false, IsStopped = false;
  std::thread Worker;
};

} // namespace acc2cuda::runtime

#endif
