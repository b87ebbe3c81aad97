// Queued work, which runs only when something waits for it.
#ifndef ACC2CUDA_SIMULATOR_STREAMS_H
#define ACC2CUDA_SIMULATOR_STREAMS_H

#include <deque>
#include <functional>
#include <map>
#include <memory>

namespace acc2cuda::simulator {

/// Not thread-safe. The null stream is ordered with all others.
class Streams {
public:
  void push(void *On, std::function<void()> Work);
  /// Makes \p Later wait for the work that \p Earlier has now.
  void order(void *Earlier, void *Later);
  /// Keeps \p Resource until the work that any stream has now is done.
  void keepForAll(const std::shared_ptr<void> &Resource);
  /// Returns false if the stream has nothing to run.
  bool runOne(void *On);
  void run(void *On);
  void runAll();

private:
  struct Line {
    std::deque<std::function<void()>> Waiting;
    std::size_t Started = 0;
  };

  std::map<void *, Line> Lines;
};

} // namespace acc2cuda::simulator

#endif
