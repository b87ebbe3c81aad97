// Finds work that meets the data of earlier work on another queue, with no wait between the two.
// It goes by the order that the program has asked for, and not by what happened to end first.
#ifndef ACC2CUDA_RUNTIME_CHECKS_MISSINGWAITS_H
#define ACC2CUDA_RUNTIME_CHECKS_MISSINGWAITS_H

#include "Runtime/PresentTable.h"

#include <list>
#include <mutex>
#include <set>

namespace acc2cuda::runtime {

/// For one device. Thread-safe.
class MissingWaits {
public:
  struct Work {
    std::string Name;
    /// The device's copy of this memory.
    Range Host;
    bool Writes;
    /// Otherwise it may use only some of that.
    bool UsesAll;
    bool FillsHost = false;
  };

  MissingWaits() = default;
  MissingWaits(const MissingWaits &) = delete;
  MissingWaits &operator=(const MissingWaits &) = delete;
  ~MissingWaits() { warnOfTheRest(); }

  /// The work belongs to the current site.
  void add(const Work &New);
  void noteWait(int Queue, int Waiter);
  void noteWaitForAll(int Waiter);
  /// The program has the queue's stream, so it may wait in ways that do not show here.
  void exempt(int Queue);
  /// For the end of the program.
  void warnOfTheRest();

private:
  struct Queued : Work {
    Site Where;
    long long Tick;
  };

  void forgetWhatTheHostKnows();

  std::recursive_mutex Lock;
  /// All that the host has not waited for.
  std::list<Queued> Pending;
  /// For a queue or the host, the tick up to which it has waited for each other queue.
  std::map<int, std::map<int, long long>> Awaited;
  std::set<int> Exempt;
  long long Now = 0;
};

} // namespace acc2cuda::runtime

#endif
