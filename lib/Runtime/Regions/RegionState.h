// What a Region holds.
#ifndef ACC2CUDA_RUNTIME_REGIONS_REGIONSTATE_H
#define ACC2CUDA_RUNTIME_REGIONS_REGIONSTATE_H

#include "Runtime/Checks/RegionCheck.h"
#include "Runtime/Profile/Trace.h"
#include "Runtime/Regions/RegionScalars.h"
#include "acc2cuda/Region.h"
#include <chrono>
#include <optional>

namespace acc2cuda {

struct Region::State {
  /// The regions that this thread is inside, as a list through Outer.
  static thread_local State *Innermost;
  /// The region that has just ended, if it left its wait to the next.
  static thread_local State *Unfinished;
  /// How many DeferredWaits this thread is inside.
  static thread_local int Deferrals;

  /// How many of this thread's next regions have had all their work done.
  static thread_local long long ToSkip;

  runtime::Site Where;
  /// Null when the region runs on the host.
  runtime::DataEnvironment *Data = nullptr;
  State *Outer = nullptr;
  bool IsEntered = false, IsSkipped = false;
  bool HasRunningKernels = false;
  bool LeavesWait = false;
  /// Its launches do not wait for their totals, and one of them was that of the next region.
  bool KeepsTotals = false, HasStartedNext = false;
  /// What its function's caller has announced.
  std::optional<std::vector<Announced>> Arguments;
  std::unique_ptr<State> Previous;
  std::optional<runtime::EventSpan> Computing;
  std::vector<runtime::Clause> Clauses;
  /// Firstprivate data, which the present table does not know.
  std::vector<std::pair<runtime::Address, runtime::Mapping>> PrivateCopies;
  /// The pointers that stand for other memory while grids are swapped.
  std::vector<std::pair<runtime::Address, runtime::Mapping>> Swapped;
  runtime::RegionScalars Scalars;
  /// The device addresses handed out for the next launch.
  std::vector<runtime::Address> Translated;
  /// What its kernels may do if they are queued, and the mappings for which uses() has said that.
  std::vector<runtime::Touch> Touches;
  std::vector<const runtime::Mapping *> Described;
  /// What the next launch alone needs.
  std::size_t SharedBytes = 0;
  std::vector<void *> Scratch;
  /// This lasts until the region ends.
  void *Workspace = nullptr;
  std::size_t WorkspaceBytes = 0;
  /// A kernel has one copy of its constant memory, so its host threads take turns.
  std::unique_lock<std::mutex> ConstantMemory;
  std::optional<runtime::TracedRegion> Traced;
  std::unique_ptr<runtime::RegionCheck> Check;
  /// Of the host's run, for the profile.
  std::optional<std::chrono::steady_clock::time_point> HostStart;

  /// Locks the device's data, and blames errors on this directive.
  struct Access {
    explicit Access(State &Self) : Scope(Self.Where), Guard(Self.Data->lock()) {}
    runtime::SiteScope Scope;
    std::unique_lock<std::recursive_mutex> Guard;
  };

  void add(runtime::Clause::Action Kind, const char *Name, const Section &Part) {
    if (Data)
      Clauses.push_back({Kind, Name, Part});
  }

  void modify(bool runtime::Clause::*Modifier) {
    if (Data)
      Clauses.back().*Modifier = true;
  }

  bool isAsync() const { return Where.Queue != acc_async_sync; }

  void wait() {
    const runtime::SiteScope Scope(Where);
    if (HasRunningKernels)
      Data->queues().wait(Where.Queue, acc_async_sync);
    HasRunningKernels = false;
  }

  /// A kernel gets \p Entry, and may do anything to it unless uses() has said more.
  void touch(const runtime::Mapping &Entry) {
    if (isAsync() && std::find(Described.begin(), Described.end(), &Entry) == Described.end())
      Touches.push_back(Entry.touch(Entry.Host, true));
  }

  /// Moves the results of the last launch into the host's variables.
  void collect() {
    if (!Scalars.awaitsResults())
      return;
    const runtime::SiteScope Scope(Where);
    if (!isAsync() || Scalars.needsHost()) {
      // The last block posts a total when all the others have done their work.
      HasRunningKernels = !Scalars.receiveTotals(*Data);
      wait();
    }
    const Access Locked(*this);
    Scalars.collectResults(*Data);
  }

  // In RegionWatching.cpp.
  void startWatching();
  void startChecking();
  void stopWatching();

  /// Maps data that outlives the directive.
  void enterLasting(acc_construct_t Kind, runtime::Lifetime Length);
  const runtime::Clause *clauseFor(runtime::Address Pointer) const;
  const runtime::Clause *clauseThrough(runtime::Address Holder) const;
  runtime::Mapping *targetOf(runtime::Address Pointer);

  // In RegionRunAhead.cpp.
  bool sharesWithNext(const Section &Part);
  bool endsUnseen() const;
  void takeAnnouncement();

  // In RegionGrids.cpp.
  /// Settles swapped grids, unless this is a region that swaps them.
  void noteForGrids() const;
};

} // namespace acc2cuda

#endif
