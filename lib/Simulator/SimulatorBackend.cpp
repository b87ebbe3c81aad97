// A device in host memory. Its allocations are apart from the program's and start as garbage, and
// its kernels run only when something waits for them.
#include "Runtime/Device.h"
#include "Runtime/Error.h"
#include "Simulator/Scheduler.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace acc2cuda::runtime {
namespace {

/// As a floating-point number these bytes are a NaN.
constexpr int PoisonByte = 0xff;

simulator::Order requestedOrder() {
  const char *Value = std::getenv("ACC2CUDA_SIM_ORDER");
  const std::string Name = Value ? Value : "";
  if (Name == "reverse")
    return simulator::Order::Reverse;
  if (!Name.empty() && Name != "forward")
    fail("ACC2CUDA_SIM_ORDER is '" + Name + "'; use forward or reverse");
  return simulator::Order::Forward;
}

struct QueuedKernel {
  KernelCall Call;
  Grid Blocks;
  Block Threads;
  Site Origin;
  std::vector<std::vector<char>> Arguments;
};

class SimulatedDevice final : public Device {
public:
  ~SimulatedDevice() override {
    synchronize();
    for (const auto &[Memory, Bytes] : Allocations)
      if (Unified.count(Memory) == 0)
        std::free(Memory);
  }

  const DeviceProperties &properties() const override { return Properties; }

  std::size_t freeMemory() override {
    const std::scoped_lock Guard(Lock);
    return Properties.Memory - Used;
  }

  void *allocate(std::size_t Bytes) override {
    const std::scoped_lock Guard(Lock);
    void *Memory = nullptr;
    if (Bytes > Properties.Memory - Used || posix_memalign(&Memory, 256, Bytes) != 0)
      return nullptr;
    std::memset(Memory, PoisonByte, Bytes);
    Allocations[static_cast<char *>(Memory)] = Bytes;
    Used += Bytes;
    return Memory;
  }

  void release(void *Memory) override {
    const std::scoped_lock Guard(Lock);
    runQueue();
    const auto Found = Allocations.find(static_cast<char *>(Memory));
    if (Found == Allocations.end())
      fail("the address is not one that the device allocated");
    Used -= Found->second;
    Allocations.erase(Found);
    std::free(Memory);
  }

  void *allocateHostVisible(std::size_t Bytes) override { return allocate(Bytes); }

  void *allocateUnified(std::size_t Bytes) override {
    void *Memory = allocate(Bytes);
    const std::scoped_lock Guard(Lock);
    Unified.insert(Memory);
    return Memory;
  }

  void releaseUnified(void *Memory) override {
    std::unique_lock Guard(Lock);
    const bool IsOurs = Unified.erase(Memory) != 0;
    Guard.unlock();
    if (IsOurs)
      release(Memory);
    else
      std::free(Memory);
  }

  void prefetch(const void * /*Memory*/, std::size_t /*Bytes*/, Direction Way) override {
    if (Way == Direction::ToHost)
      synchronize();
  }

  void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                      std::size_t Bytes) override {
    copy(static_cast<char *>(const_cast<void *>(Symbol)) + Offset, From, {Bytes},
         Direction::ToHost);
  }

  bool mayOwn(const void *Address) override {
    const std::scoped_lock Guard(Lock);
    return owns(Address, 0);
  }

  void copy(void *To, const void *From, const Rows &Shape, Direction Way) override {
    const std::scoped_lock Guard(Lock);
    runQueue();
    const std::size_t Reach = (Shape.Count - 1) * Shape.Pitch + Shape.Bytes;
    if ((Way != Direction::ToHost && !owns(To, Reach)) ||
        (Way != Direction::ToDevice && !owns(From, Reach)))
      fail("the device's side of a copy is not in device memory");
    for (std::size_t Row = 0; Row < Shape.Count; ++Row)
      std::memmove(static_cast<char *>(To) + Row * Shape.Pitch,
                   static_cast<const char *>(From) + Row * Shape.Pitch, Shape.Bytes);
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t /*SharedBytes*/) override {
    if (!Call.Simulate)
      fail("the simulator cannot run a kernel that nvcc built");
    QueuedKernel Work{Call, Blocks, Threads, currentSite(), {}};
    for (std::size_t Position = 0; Position < Call.ArgumentCount; ++Position) {
      const auto *Value = static_cast<const char *>(Call.Arguments[Position]);
      Work.Arguments.emplace_back(Value, Value + Call.ArgumentSizes[Position]);
    }
    const std::scoped_lock Guard(Lock);
    Queue.push_back(std::move(Work));
  }

  void synchronize() override {
    const std::scoped_lock Guard(Lock);
    runQueue();
  }

  void await(const Mailbox & /*Box*/) override { synchronize(); }

private:
  bool owns(const void *Address, std::size_t Bytes) const {
    char *Start = static_cast<char *>(const_cast<void *>(Address));
    auto Found = Allocations.upper_bound(Start);
    if (Found == Allocations.begin())
      return false;
    --Found;
    return Start + Bytes <= Found->first + Found->second;
  }

  void runQueue() {
    for (QueuedKernel &Work : Queue) {
      std::vector<void *> Arguments;
      Arguments.reserve(Work.Arguments.size());
      for (std::vector<char> &Value : Work.Arguments)
        Arguments.push_back(Value.data());
      const SiteScope Scope(Work.Origin);
      simulator::runGrid(Work.Blocks, Work.Threads, Sequence,
                         [&] { Work.Call.Simulate(Work.Call.Kernel, Arguments.data()); });
    }
    Queue.clear();
  }

  /// Few resident threads keep grids small, and make kernels stride.
  const DeviceProperties Properties{
      "acc2cuda simulator",         "acc2cuda", "none", std::size_t{16} << 30, 1024,
      simulator::SharedMemoryBytes, true};
  const simulator::Order Sequence = requestedOrder();
  std::mutex Lock;
  std::map<char *, std::size_t> Allocations;
  /// These outlive the device, as they outlive acc_shutdown.
  std::set<void *> Unified;
  std::size_t Used = 0;
  std::vector<QueuedKernel> Queue;
};

} // namespace

DeviceCensus countDevices() { return {1, ""}; }
std::unique_ptr<Device> openDevice(int /*Number*/) { return std::make_unique<SimulatedDevice>(); }
bool isInsideKernel() { return simulator::isRunningGrid(); }

} // namespace acc2cuda::runtime
