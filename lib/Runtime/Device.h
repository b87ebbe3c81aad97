// What the runtime needs from a device. A program links one backend: CUDA, the simulator or none.
#ifndef ACC2CUDA_RUNTIME_DEVICE_H
#define ACC2CUDA_RUNTIME_DEVICE_H

#include "acc2cuda/Launch.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace acc2cuda::runtime {

/// \p Count runs of \p Bytes, \p Pitch apart in both source and destination.
struct Rows {
  std::size_t Bytes;
  std::size_t Count = 1;
  std::size_t Pitch = 0;

  /// From the first byte to the end of the last run.
  std::size_t reach() const { return (Count - 1) * Pitch + Bytes; }
};

enum class Direction : unsigned char { ToDevice, ToHost, WithinDevice };

struct DeviceProperties {
  std::string Name, Vendor, Driver;
  std::size_t Memory = 0;
  /// How many threads the whole device runs at once.
  long long ResidentThreads = 0;
  long long Multiprocessors = 0, CacheBytes = 0;
  /// The most that one block can have.
  std::size_t SharedMemory = 0;
  /// Host and device can use the same memory at the same time.
  bool HasUnifiedMemory = false;
  /// Its kernels could follow a host pointer, so arguments have to be checked.
  bool IsSimulated = false;
};

/// Work on one stream runs in order. The null stream is the synchronous one: its work starts when
/// that of all other streams has ended, and theirs waits for it.
using Stream = void *;

/// Waits for some work, and gives the seconds that it took. It must be called exactly once.
using Timing = std::function<double()>;

/// Any failure ends the program through fail().
class Device {
public:
  Device() = default;
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  virtual const DeviceProperties &properties() const = 0;
  virtual std::size_t freeMemory() = 0;
  /// CUDA's own handles, or null.
  virtual void *nativeDevice() = 0;
  virtual void *nativeContext() = 0;

  virtual Stream createStream() = 0;
  /// Takes note of a stream that the program has made.
  virtual void adoptStream(Stream Given) = 0;
  /// Something that has at least the work of a stream, which the program may have destroyed if it
  /// made it. It can be waited for and asked about, and takes no work.
  virtual Stream standInFor(Stream Given) { return Given; }
  /// Makes \p Later wait for the work that \p Earlier has now.
  virtual void order(Stream Earlier, Stream Later) = 0;
  virtual bool isIdle(Stream On) = 0;
  virtual void synchronize(Stream On) = 0;
  /// Of the work that \p Start gives to the stream.
  virtual Timing time(Stream On, const std::function<void()> &Start) = 0;

  /// Every stream may use the memory at once. Returns null when the device has none left.
  virtual void *allocate(std::size_t Bytes, Stream On) = 0;
  /// The memory is not used again until all streams have done the work that they have now.
  virtual void release(void *Memory, Stream On) = 0;
  /// Host memory that kernels can write. It lasts as long as the device.
  virtual void *allocateHostVisible(std::size_t Bytes) = 0;
  /// Memory that moves between host and device by itself. Null if there is none left.
  virtual void *allocateUnified(std::size_t Bytes) = 0;
  virtual void releaseUnified(void *Memory) = 0;
  /// Moves unified memory ahead of its use.
  virtual void prefetch(const void *Memory, std::size_t Bytes, Direction Way, Stream On) = 0;
  /// Whether kernels can use \p Address as it is.
  virtual bool owns(const void *Address) = 0;

  /// A source in ordinary host memory has been read when this returns. A destination there has been
  /// written only if the stream is null.
  virtual void copy(void *To, const void *From, const Rows &Shape, Direction Way, Stream On) = 0;
  /// Waits for the queued copies that write to this host memory.
  virtual void finishDownloads(const void *Host, std::size_t Bytes) = 0;
  virtual void clear(void *Memory, std::size_t Bytes, Stream On) = 0;
  /// Copies device memory into a `__constant__` variable.
  virtual void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                              std::size_t Bytes) = 0;
  /// Sets a `__device__` pointer for the kernels that are launched from now on.
  virtual void setPointer(const void *Symbol, const void *Value) = 0;

  /// May return before the kernel has run.
  virtual void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
                      std::size_t SharedBytes, Stream On) = 0;
  /// Null if it is not known.
  virtual const char *nameOf(const KernelCall &Call) = 0;
  /// Returns once a kernel has filled \p Box.
  virtual void await(const Mailbox &Box, Stream On) = 0;
};

struct DeviceCensus {
  int Count = 0;
  /// Why there is no device. Empty if the program was built for the host alone.
  std::string Reason;
};

// Defined by the backend.
DeviceCensus countDevices();
std::unique_ptr<Device> openDevice(int Number);
/// Has the libraries that this thread calls work on the same device as its directives.
void chooseDevice(int Number);
bool isInsideKernel();
/// Unified memory for a program's heap, which outlives any Device. Null if the GPU has too little
/// free.
void *allocateManagedChunk(std::size_t Bytes);
void releaseManagedChunk(void *Memory);

} // namespace acc2cuda::runtime

#endif
