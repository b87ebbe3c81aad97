// The routines of openacc.h that deal with queues. On the host all work is done at once.
#include "Runtime/DeviceSelection.h"

#include <optional>
#include <thread>
#include <utility>

using namespace acc2cuda::runtime;

/// The queues of a device of the current type, or null on the host.
static Queues *queuesOf(std::optional<int> Number) {
  DataEnvironment *Data = currentEnvironment();
  if (!Data)
    return nullptr;
  return Number ? &environmentOf(*Number).queues() : &Data->queues();
}

/// With no \p Queue, all are meant, here and below.
static int testQueues(const char *Routine, std::optional<int> Queue,
                      std::optional<int> Number = {}) {
  const SiteScope Scope(routineSite(Routine));
  Queues *All = queuesOf(Number);
  if (All && !(Queue ? All->isIdle(queueOf(*Queue)) : All->areAllIdle()))
    return 0;
  if (All && Queue)
    All->missingWaits().noteWait(queueOf(*Queue), acc_async_sync);
  else if (All)
    All->missingWaits().noteWaitForAll(acc_async_sync);
  return 1;
}

static void waitForQueues(const char *Routine, std::optional<int> Queue, int Waiter,
                          std::optional<int> Number = {}) {
  const SiteScope Scope(routineSite(Routine));
  Queues *All = queuesOf(Number);
  if (All && Queue)
    All->wait(queueOf(*Queue), queueOf(Waiter));
  else if (All)
    All->waitForAll(queueOf(Waiter));
}

static int waitForAny(const char *Routine, int Count, const int *List,
                      std::optional<int> Number = {}) {
  for (bool HasQueue = true; std::exchange(HasQueue, false); std::this_thread::yield()) {
    for (int Position = 0; Position < Count; ++Position) {
      if (List[Position] == acc_async_sync)
        continue;
      if (testQueues(Routine, List[Position], Number) != 0)
        return Position;
      HasQueue = true;
    }
  }
  return -1;
}

extern "C" {

int acc_async_test(int Queue) { return testQueues(__func__, Queue); }
int acc_async_test_device(int Queue, int Number) { return testQueues(__func__, Queue, Number); }
int acc_async_test_all(void) { return testQueues(__func__, {}); }
int acc_async_test_all_device(int Number) { return testQueues(__func__, {}, Number); }

void acc_wait(int Queue) { waitForQueues(__func__, Queue, acc_async_sync); }
void acc_wait_device(int Queue, int Number) {
  waitForQueues(__func__, Queue, acc_async_sync, Number);
}
void acc_wait_async(int Queue, int Waiter) { waitForQueues(__func__, Queue, Waiter); }
void acc_wait_device_async(int Queue, int Waiter, int Number) {
  waitForQueues(__func__, Queue, Waiter, Number);
}
void acc_wait_all(void) { waitForQueues(__func__, {}, acc_async_sync); }
void acc_wait_all_device(int Number) { waitForQueues(__func__, {}, acc_async_sync, Number); }
void acc_wait_all_async(int Waiter) { waitForQueues(__func__, {}, Waiter); }
void acc_wait_all_device_async(int Waiter, int Number) {
  waitForQueues(__func__, {}, Waiter, Number);
}
void acc_async_wait(int Queue) { acc_wait(Queue); }
void acc_async_wait_all(void) { acc_wait_all(); }

int acc_wait_any(int Count, int List[]) { return waitForAny(__func__, Count, List); }
int acc_wait_any_device(int Count, int List[], int Number) {
  return waitForAny(__func__, Count, List, Number);
}

int acc_get_default_async(void) { return queueOf(acc_async_noval); }

void acc_set_default_async(int Queue) {
  const SiteScope Scope(routineSite(__func__));
  setDefaultQueue(Queue);
}

void *acc_get_cuda_stream(int Queue) {
  const SiteScope Scope(routineSite(__func__));
  Queues *All = queuesOf({});
  if (All)
    All->missingWaits().exempt(queueOf(Queue));
  return All ? All->streamOf(queueOf(Queue)) : nullptr;
}

int acc_set_cuda_stream(int Queue, void *Given) {
  const SiteScope Scope(routineSite(__func__));
  if (queueOf(Queue) == acc_async_sync)
    fail(acc_error_invalid_async, "synchronous work always uses CUDA's default stream");
  Queues *All = queuesOf({});
  if (All)
    All->adopt(queueOf(Queue), Given);
  return All ? 1 : 0;
}

} // extern "C"
