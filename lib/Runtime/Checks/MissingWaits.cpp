#include "Runtime/Checks/MissingWaits.h"

#include "Runtime/Checks/PageGuards.h"

namespace acc2cuda::runtime {

static bool conflict(const MissingWaits::Work &Old, const MissingWaits::Work &New,
                     bool IsSynchronous) {
  const auto Covers = [](const MissingWaits::Work &Outer, const MissingWaits::Work &Inner) {
    return Outer.UsesAll && (Inner.UsesAll || Outer.Host.contains(Inner.Host));
  };
  // Queues often share an array, each with its own part.
  return (Old.Writes || New.Writes) && Old.Host.overlaps(New.Host) &&
         (IsSynchronous || Covers(Old, New) || Covers(New, Old));
}

void MissingWaits::add(const Work &New) {
  constexpr std::size_t MostPending = 1024;
  const std::scoped_lock Guard(Lock);
  const Site Where = currentSite();
  if (Exempt.count(Where.Queue) != 0)
    return;
  for (const Queued &Old : Pending)
    if (Old.Where.Queue != Where.Queue && Old.Tick > Awaited[Where.Queue][Old.Where.Queue] &&
        conflict(Old, New, Where.Queue == acc_async_sync))
      noticeOnce(Where.text() + ": warning: a 'wait' is missing: " + Old.Where.text() +
                 " may still be " + (Old.Writes ? "writing '" : "reading '") + Old.Name +
                 "' on another queue");
  if (Where.Queue == acc_async_sync)
    return;
  Pending.remove_if([&](const Queued &Old) {
    return Old.Where.Queue == Where.Queue && New.Host.contains(Old.Host) &&
           Old.Where.Line == Where.Line && Old.Writes == New.Writes &&
           Old.FillsHost == New.FillsHost;
  });
  Pending.push_back({New, Where, ++Now});
  if (New.FillsHost && New.UsesAll)
    guardPages(New.Host, Where.text() + ": warning: a 'wait' is missing: the host uses '" +
                             New.Name + "' before it has waited for this copy");
  if (Pending.size() > MostPending) {
    unguardPages(Pending.front().Host);
    Pending.pop_front();
  }
}

void MissingWaits::noteWait(int Queue, int Waiter) {
  const std::scoped_lock Guard(Lock);
  if (Queue == acc_async_sync)
    return;
  std::map<int, long long> &Known = Awaited[Waiter];
  for (const auto &[Other, Tick] : Awaited[Queue])
    Known[Other] = std::max(Known[Other], Tick);
  Known[Queue] = Now;
  forgetWhatTheHostKnows();
}

void MissingWaits::noteWaitForAll(int Waiter) {
  const std::scoped_lock Guard(Lock);
  for (const Queued &Item : Pending)
    Awaited[Waiter][Item.Where.Queue] = Now;
  forgetWhatTheHostKnows();
}

void MissingWaits::exempt(int Queue) {
  const std::scoped_lock Guard(Lock);
  if (Queue != acc_async_sync)
    Exempt.insert(Queue);
  noteWait(Queue, acc_async_sync);
}

void MissingWaits::forgetWhatTheHostKnows() {
  Pending.remove_if([&](const Queued &Item) {
    const bool IsDone = Item.Tick <= Awaited[acc_async_sync][Item.Where.Queue];
    if (IsDone && Item.FillsHost)
      unguardPages(Item.Host);
    return IsDone;
  });
}

void MissingWaits::warnOfTheRest() {
  const std::scoped_lock Guard(Lock);
  for (const Queued &Item : Pending)
    if (Item.FillsHost)
      noticeOnce(Item.Where.text() +
                 ": warning: a 'wait' is missing: nothing waited for this copy of '" + Item.Name +
                 "' to the host");
  noteWaitForAll(acc_async_sync);
}

} // namespace acc2cuda::runtime
