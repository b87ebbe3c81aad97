#include "Runtime/Queues.h"

#include "Runtime/Error.h"
#include "Runtime/Events.h"
#include "Runtime/Profile/Trace.h"

#include <algorithm>
#include <climits>
#include <iterator>

namespace acc2cuda::runtime {

static thread_local int DefaultQueue = 0;

int queueOf(long long Argument) {
  if (Argument == acc_async_noval)
    return DefaultQueue;
  if (Argument == acc_async_default)
    return 0;
  if (Argument != acc_async_sync && (Argument < 0 || Argument > INT_MAX))
    fail(acc_error_invalid_async, std::to_string(Argument) + " is not the number of a queue");
  return static_cast<int>(Argument);
}

void setDefaultQueue(long long Argument) { DefaultQueue = queueOf(Argument); }

Stream Queues::streamOf(int Queue) {
  if (Queue == acc_async_sync)
    return nullptr;
  const std::scoped_lock Guard(Lock);
  if (const auto Found = Adopted.find(Queue); Found != Adopted.end())
    return Found->second;
  Stream &Slot = Own[Queue % Own.size()];
  return Slot = Slot ? Slot : Target.createStream();
}

void Queues::adopt(int Queue, Stream Given) {
  Target.order(streamOf(Queue), Given);
  Target.adoptStream(Given);
  Order.exempt(Queue);
  const std::scoped_lock Guard(Lock);
  Adopted[Queue] = Given;
}

std::vector<Stream> Queues::inUse() {
  const std::scoped_lock Guard(Lock);
  std::vector<Stream> Found;
  std::copy_if(Own.begin(), Own.end(), std::back_inserter(Found),
               [](Stream Item) { return Item != nullptr; });
  for (const auto &[Queue, Given] : Adopted)
    Found.push_back(Given);
  return Found;
}

void Queues::waitForStream(Stream Earlier, int Waiter) {
  if (Waiter == acc_async_sync)
    Target.synchronize(Earlier);
  else if (Stream Later = streamOf(Waiter); Earlier && Earlier != Later)
    Target.order(Earlier, Later);
}

void Queues::wait(int Queue, int Waiter) {
  const EventSpan Waiting(acc_ev_wait_start);
  waitForStream(streamOf(Queue), Waiter);
  if (traces(OfWaits))
    trace(Queue == acc_async_sync ? "wait for the kernels"
                                  : "wait for queue " + std::to_string(Queue));
  if (settings().ChecksData)
    Order.noteWait(Queue, Waiter);
}

void Queues::waitForAll(int Waiter) {
  const EventSpan Waiting(acc_ev_wait_start);
  for (Stream Item : inUse())
    waitForStream(Item, Waiter);
  // The program may have called a CUDA library, which works on the default stream.
  waitForStream(nullptr, Waiter);
  if (traces(OfWaits))
    trace("wait for all queues");
  if (settings().ChecksData)
    Order.noteWaitForAll(Waiter);
}

bool Queues::isIdle(int Queue) { return Queue == acc_async_sync || Target.isIdle(streamOf(Queue)); }

bool Queues::areAllIdle() {
  const std::vector<Stream> All = inUse();
  return std::all_of(All.begin(), All.end(), [&](Stream Item) { return Target.isIdle(Item); });
}

} // namespace acc2cuda::runtime
