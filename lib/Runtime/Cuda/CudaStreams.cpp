#include "Runtime/Cuda/CudaStreams.h"

#include "Runtime/Error.h"

#include <algorithm>
#include <chrono>

namespace acc2cuda::runtime {

/// Calls a function of the driver, which programs do not link. Its errors are those of the runtime.
template <typename... Types> static cudaError_t callDriver(const char *Name, Types... Arguments) {
  void *Function = nullptr;
  const cudaError_t Status =
      cudaGetDriverEntryPointByVersion(Name, &Function, CUDART_VERSION, cudaEnableDefault);
  if (Status != cudaSuccess)
    return Status;
  return Function ? reinterpret_cast<cudaError_t (*)(Types...)>(Function)(Arguments...)
                  : cudaErrorCallRequiresNewerDriver;
}

void *currentContext() {
  int Number = 0;
  void *Context = nullptr;
  // A thread has no context until it sets its device.
  checkCudaUnlessGone(cudaGetDevice(&Number), "finding the context");
  checkCudaUnlessGone(cudaSetDevice(Number), "finding the context");
  checkCudaUnlessGone(callDriver("cuCtxGetCurrent", &Context), "finding the context");
  return Context;
}

static bool hasEnded(cudaError_t Status) {
  checkCudaUnlessGone(Status == cudaErrorNotReady ? cudaSuccess : Status, "the work on the GPU");
  return Status != cudaErrorNotReady;
}

GpuStreams::~GpuStreams() {
  for (Stream Item : Own)
    checkCudaUnlessGone(cudaStreamDestroy(native(Item)), "freeing a stream");
  for (cudaEvent_t Event : SpareEvents)
    checkCudaUnlessGone(cudaEventDestroy(Event), "freeing an event");
}

Stream GpuStreams::create() {
  cudaStream_t New = nullptr;
  checkCuda(cudaStreamCreateWithFlags(&New, cudaStreamDefault), "creating a stream");
  const std::scoped_lock Guard(Lock);
  return Own.emplace_back(New);
}

void GpuStreams::adopt(Stream Given) {
  if (standInFor(Given) == Given)
    return;
  unsigned Flags = 0;
  checkCuda(cudaStreamGetFlags(native(Given), &Flags), "asking about a stream");
  if ((Flags & cudaStreamNonBlocking) != 0)
    HasUnordered = true;
  const std::scoped_lock Guard(Lock);
  HasLent = true;
}

bool GpuStreams::isOwn(Stream Given) {
  const std::scoped_lock Guard(Lock);
  return std::find(Own.begin(), Own.end(), Given) != Own.end();
}

StreamMark GpuStreams::mark(Stream On) {
  const std::scoped_lock Guard(Lock);
  cudaEvent_t Event = nullptr;
  if (SpareEvents.empty()) {
    checkCudaUnlessGone(cudaEventCreateWithFlags(&Event, cudaEventDisableTiming),
                        "creating an event");
  } else {
    Event = SpareEvents.back();
    SpareEvents.pop_back();
  }
  checkCudaUnlessGone(On == everyStream() ? callDriver("cuCtxRecordEvent", currentContext(), Event)
                                          : cudaEventRecord(Event, native(On)),
                      "recording an event");
  return {On, Event};
}

void GpuStreams::order(Stream Earlier, Stream Later) {
  const std::scoped_lock Guard(Lock);
  cudaEvent_t Reached = mark(Earlier).Reached;
  checkCudaUnlessGone(cudaStreamWaitEvent(native(Later), Reached), "ordering two queues");
  SpareEvents.push_back(Reached);
}

bool GpuStreams::isIdle(Stream On) {
  if (On != everyStream())
    return hasEnded(cudaStreamQuery(native(On)));
  const std::scoped_lock Guard(Lock);
  cudaEvent_t Reached = SpareEvents.emplace_back(mark(On).Reached);
  // Even an idle GPU may take a moment to reach a new event.
  const auto Deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!hasEnded(cudaEventQuery(Reached)))
    if (std::chrono::steady_clock::now() > Deadline)
      return false;
  return true;
}

void GpuStreams::synchronize(Stream On) {
  const bool IsAll = On == everyStream();
  checkCudaUnlessGone(IsAll ? cudaDeviceSynchronize() : cudaStreamSynchronize(native(On)),
                      "the work on the GPU");
  noteFinished(IsAll ? nullptr : native(On));
}

bool GpuStreams::areAllIdle() {
  const std::scoped_lock Guard(Lock);
  return isIdle(HasLent ? everyStream() : nullptr) &&
         std::all_of(Own.begin(), Own.end(), [&](Stream Item) { return isIdle(Item); });
}

std::vector<StreamMark> GpuStreams::markAll(Stream On) {
  const std::scoped_lock Guard(Lock);
  if (HasLent)
    return {mark(everyStream())};
  // Work in the null stream needs no mark, since whatever a queue does later waits for it.
  std::vector<StreamMark> Marks;
  for (Stream Item : Own)
    if (Item == On || !isIdle(Item))
      Marks.push_back(mark(Item));
  return Marks;
}

void GpuStreams::dropReached(std::vector<StreamMark> &Marks) {
  const std::scoped_lock Guard(Lock);
  for (auto Item = Marks.begin(); Item != Marks.end();) {
    if (hasEnded(cudaEventQuery(Item->Reached))) {
      SpareEvents.push_back(Item->Reached);
      Item = Marks.erase(Item);
    } else {
      ++Item;
    }
  }
}

void GpuStreams::drop(std::vector<StreamMark> &Marks) {
  const std::scoped_lock Guard(Lock);
  for (; !Marks.empty(); Marks.pop_back())
    SpareEvents.push_back(Marks.back().Reached);
}

} // namespace acc2cuda::runtime
