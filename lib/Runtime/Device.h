// What the runtime needs from a device. A program links one backend: CUDA, the simulator or none.
#ifndef ACC2CUDA_RUNTIME_DEVICE_H
#define ACC2CUDA_RUNTIME_DEVICE_H

#include "acc2cuda/Launch.h"

#include <cstddef>
#include <memory>
#include <string>

namespace acc2cuda::runtime {

/// \p Count runs of \p Bytes, \p Pitch apart in both source and destination.
struct Rows {
  std::size_t Bytes;
  std::size_t Count = 1;
  std::size_t Pitch = 0;
};

enum class Direction : unsigned char { ToDevice, ToHost, WithinDevice };

struct DeviceProperties {
  std::string Name, Vendor, Driver;
  std::size_t Memory = 0;
  /// How many threads the whole device runs at once.
  long long ResidentThreads = 0;
  /// The most that one block can have.
  std::size_t SharedMemory = 0;
  /// Host and device can use the same memory at the same time.
  bool HasUnifiedMemory = false;
};

/// Work runs in the order of the calls. Any failure ends the program through fail().
class Device {
public:
  Device() = default;
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  virtual const DeviceProperties &properties() const = 0;
  virtual std::size_t freeMemory() = 0;

  /// Returns null when the device is out of memory.
  virtual void *allocate(std::size_t Bytes) = 0;
  virtual void release(void *Memory) = 0;
  /// Host memory that kernels can write. It lasts as long as the device.
  virtual void *allocateHostVisible(std::size_t Bytes) = 0;
  /// Memory that moves between host and device by itself. Null if there is none left.
  virtual void *allocateUnified(std::size_t Bytes) = 0;
  virtual void releaseUnified(void *Memory) = 0;
  /// Moves unified memory ahead of its use.
  virtual void prefetch(const void *Memory, std::size_t Bytes, Direction Way) = 0;
  /// False if \p Address is known not to be device memory.
  virtual bool mayOwn(const void *Address) = 0;

  /// Has finished with the host's side of the copy when it returns.
  virtual void copy(void *To, const void *From, const Rows &Shape, Direction Way) = 0;
  /// Copies device memory into a `__constant__` variable.
  virtual void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                              std::size_t Bytes) = 0;
  /// May return before the kernel has run.
  virtual void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
                      std::size_t SharedBytes) = 0;
  virtual void synchronize() = 0;
  /// Returns once a kernel has filled \p Box.
  virtual void await(const Mailbox &Box) = 0;
};

struct DeviceCensus {
  int Count = 0;
  /// Why there is no device. Empty if the program was built for the host alone.
  std::string Reason;
};

// Defined by the backend.
DeviceCensus countDevices();
std::unique_ptr<Device> openDevice(int Number);
bool isInsideKernel();

} // namespace acc2cuda::runtime

#endif
