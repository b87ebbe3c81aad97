// Host threads that share a copy, since one thread moves memory several times slower than the bus.
#ifndef ACC2CUDA_RUNTIME_COPYCREW_H
#define ACC2CUDA_RUNTIME_COPYCREW_H

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace acc2cuda::runtime {

class CopyCrew {
public:
  CopyCrew() = default;
  CopyCrew(const CopyCrew &) = delete;
  CopyCrew &operator=(const CopyCrew &) = delete;
  ~CopyCrew() { stop(); }

  /// With the caller. It is at most the number of cores that the process may use.
  static std::size_t size();

  /// Calls \p Work with each number below \p Parts, and returns when all calls have. Several
  /// threads may do this at once.
  void share(std::size_t Parts, const std::function<void(std::size_t)> &Work);
  void copy(char *To, const char *From, std::size_t Bytes);
  /// From then on, callers do all of their work themselves.
  void stop();

private:
  struct Task {
    const std::function<void(std::size_t)> &Work;
    std::size_t Parts, Taken = 0;
    std::atomic<std::size_t> Done{0};
  };

  void doPart(Task &Shared, std::unique_lock<std::mutex> &Guard);
  void help();

  std::mutex Lock;
  std::condition_variable Changed;
  /// Those with parts left to take.
  std::deque<Task *> Open;
  std::atomic<bool> HasOpen{false};
  bool IsStopped = false;
  std::vector<std::thread> Helpers;
};

} // namespace acc2cuda::runtime

#endif
