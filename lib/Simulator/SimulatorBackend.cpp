// A device in host memory. Its allocations are apart from the program's and start as garbage, and
// its kernels and queued copies run only when something waits for them.
#include "Runtime/Device.h"
#include "Runtime/Error.h"
#include "Runtime/ManagedHeap.h"
#include "Simulator/AccessChecks.h"
#include "Simulator/DeviceMemory.h"
#include "Simulator/Scheduler.h"
#include "Simulator/Streams.h"
#include "Simulator/Symbols.h"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <utility>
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

void copyRows(void *To, const void *From, const Rows &Shape) {
  for (std::size_t Row = 0; Row < Shape.Count; ++Row)
    std::memmove(static_cast<char *>(To) + Row * Shape.Pitch,
                 static_cast<const char *>(From) + Row * Shape.Pitch, Shape.Bytes);
}

template <typename T> Range rangeOf(const std::vector<T> &Items) {
  const Address Begin = addressOf(static_cast<const void *>(Items.data()));
  return {Begin, Begin + Items.size() * sizeof(T)};
}

class SimulatedDevice final : public Device {
public:
  ~SimulatedDevice() override {
    Work.runAll();
    for (const auto &[Memory, Bytes] : Allocations)
      if (Unified.count(Memory) == 0)
        simulator::freeDeviceMemory(Memory);
  }

  const DeviceProperties &properties() const override { return Properties; }

  std::size_t freeMemory() override {
    const std::scoped_lock Guard(Lock);
    return Properties.Memory - Used;
  }

  void *nativeDevice() override { return nullptr; }
  void *nativeContext() override { return nullptr; }

  Stream createStream() override {
    const std::scoped_lock Guard(Lock);
    return &StreamNames.emplace_back();
  }

  void adoptStream(Stream /*Given*/) override {}

  void order(Stream Earlier, Stream Later) override {
    const std::scoped_lock Guard(Lock);
    Work.order(Earlier, Later);
  }

  /// Each question lets the stream take one step, so that a program that polls gets its answer.
  bool isIdle(Stream On) override {
    const std::scoped_lock Guard(Lock);
    return !Work.runOne(On);
  }

  void synchronize(Stream On) override {
    const std::scoped_lock Guard(Lock);
    Work.run(On);
  }

  Timing time(Stream On, const std::function<void()> &Start) override {
    const std::scoped_lock Guard(Lock);
    const auto Marks = std::make_shared<std::vector<std::chrono::steady_clock::time_point>>();
    const auto Mark = [Marks] { Marks->push_back(std::chrono::steady_clock::now()); };
    Work.push(On, Mark);
    // A synchronous copy happens at once, so all before it must be done.
    if (!On)
      Work.runAll();
    Start();
    Work.push(On, Mark);
    if (!On)
      Work.runAll();
    return [this, On, Marks] {
      const std::scoped_lock Again(Lock);
      while (Marks->size() < 2)
        Work.runOne(On);
      return std::chrono::duration<double>(Marks->back() - Marks->front()).count();
    };
  }

  void *allocate(std::size_t Bytes, Stream /*On*/) override {
    const std::scoped_lock Guard(Lock);
    void *Memory =
        Bytes > Properties.Memory - Used ? nullptr : simulator::allocateDeviceMemory(Bytes);
    if (!Memory)
      return nullptr;
    std::memset(Memory, PoisonByte, Bytes);
    Allocations[static_cast<char *>(Memory)] = Bytes;
    Used += Bytes;
    return Memory;
  }

  void release(void *Memory, Stream On) override {
    const std::scoped_lock Guard(Lock);
    if (!On)
      Work.runAll();
    const auto Found = Allocations.find(static_cast<char *>(Memory));
    if (Found == Allocations.end())
      fail(acc_error_invalid_argument, "the address is not one that the device allocated");
    Used -= Found->second;
    Work.keepForAll(std::shared_ptr<void>(Memory, simulator::freeDeviceMemory));
    Allocations.erase(Found);
  }

  void *allocateHostVisible(std::size_t Bytes) override { return allocate(Bytes, nullptr); }

  void *allocateUnified(std::size_t Bytes) override {
    void *Memory = allocate(Bytes, nullptr);
    const std::scoped_lock Guard(Lock);
    Unified.insert(Memory);
    return Memory;
  }

  void releaseUnified(void *Memory) override {
    std::unique_lock Guard(Lock);
    const bool IsOurs = Unified.erase(Memory) != 0;
    Guard.unlock();
    if (IsOurs)
      release(Memory, nullptr);
    else
      simulator::freeDeviceMemory(Memory);
  }

  void prefetch(const void * /*Memory*/, std::size_t /*Bytes*/, Direction Way, Stream On) override {
    const std::scoped_lock Guard(Lock);
    if (Way == Direction::ToHost && !On)
      Work.runAll();
  }

  void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                      std::size_t Bytes) override {
    simulator::admitVariable(Symbol);
    copy(static_cast<char *>(const_cast<void *>(Symbol)) + Offset, From, {Bytes}, Direction::ToHost,
         nullptr);
  }

  void setPointer(const void *Symbol, const void *Value) override {
    const std::scoped_lock Guard(Lock);
    simulator::admitVariable(Symbol);
    Pointers[const_cast<void *>(Symbol)] = Value;
  }

  bool owns(const void *Address) override {
    const std::scoped_lock Guard(Lock);
    return holds(Address, 0);
  }

  void copy(void *To, const void *From, const Rows &Shape, Direction Way, Stream On) override {
    const std::scoped_lock Guard(Lock);
    const std::size_t Reach = Shape.reach();
    if ((Way != Direction::ToHost && !holds(To, Reach)) ||
        (Way != Direction::ToDevice && !holds(From, Reach)))
      fail(acc_error_invalid_argument, "the device's side of a copy is not in device memory");
    const auto *Source = static_cast<const char *>(From);
    if (!On) {
      Work.runAll();
      copyRows(To, From, Shape);
    } else if (Way == Direction::ToDevice) {
      finishDownloads(From, Reach);
      Work.push(On, [=, Staged = std::vector<char>(Source, Source + Reach)] {
        copyRows(To, Staged.data(), Shape);
      });
    } else {
      const auto Entry = Downloads.insert(Downloads.end(), {static_cast<char *>(To), Reach, On});
      Work.push(On, [this, To, From, Shape, Entry] {
        copyRows(To, From, Shape);
        Downloads.erase(Entry);
      });
    }
  }

  void finishDownloads(const void *Host, std::size_t Bytes) override {
    const std::scoped_lock Guard(Lock);
    const auto *Begin = static_cast<const char *>(Host);
    for (const Download &Item : std::list(Downloads))
      if (Item.Target < Begin + Bytes && Begin < Item.Target + Item.Bytes)
        Work.run(Item.On);
  }

  void clear(void *Memory, std::size_t Bytes, Stream On) override {
    const std::scoped_lock Guard(Lock);
    Work.push(On, [=] { std::memset(Memory, 0, Bytes); });
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t /*SharedBytes*/, Stream On) override {
    if (!Call.Simulate)
      fail("the simulator cannot run a kernel that nvcc built");
    std::vector<std::vector<char>> Values;
    for (std::size_t Position = 0; Position < Call.ArgumentCount; ++Position) {
      const auto *Value = static_cast<const char *>(Call.Arguments[Position]);
      Values.emplace_back(Value, Value + Call.ArgumentSizes[Position]);
    }
    const std::scoped_lock Guard(Lock);
    Work.push(On, [=, Origin = currentSite(), Globals = Pointers, Sequence = Sequence]() mutable {
      std::vector<void *> Arguments;
      simulator::LaunchChecks Checks;
      for (std::vector<char> &Value : Values) {
        Arguments.push_back(Value.data());
        Checks.Arguments.push_back(rangeOf(Value));
      }
      Checks.Arguments.push_back(rangeOf(Arguments));
      const SiteScope Scope(Origin);
      simulator::runGrid(Blocks, Threads, Sequence, [&] {
        // All simulated devices have the same variable, and take turns with it.
        for (const auto &[Symbol, Value] : std::exchange(Globals, {}))
          *static_cast<const void **>(Symbol) = Value;
        void **Addresses = Arguments.data();
        const simulator::ChecksScope DeviceCode(&Checks);
        Call.Simulate(Call.Kernel, Addresses);
      });
    });
  }

  const char *nameOf(const KernelCall &Call) override {
    return simulator::symbolAt(reinterpret_cast<void *>(Call.Kernel));
  }

  void await(const Mailbox & /*Box*/, Stream On) override { synchronize(On); }

private:
  struct Download {
    char *Target;
    std::size_t Bytes;
    Stream On;
  };

  bool holds(const void *Address, std::size_t Bytes) const {
    char *Start = static_cast<char *>(const_cast<void *>(Address));
    auto Found = Allocations.upper_bound(Start);
    if (Found != Allocations.begin() &&
        Start + Bytes <= std::prev(Found)->first + std::prev(Found)->second)
      return true;
    const Range Managed = managedAllocationAt(addressOf(Address));
    return !Managed.empty() && addressOf(Address) + Bytes <= Managed.End;
  }

  /// Few resident threads keep grids small, and make kernels stride.
  const DeviceProperties Properties{
      "acc2cuda simulator",         "acc2cuda", "none", std::size_t{16} << 30, 1024, 2, 0,
      simulator::SharedMemoryBytes, true,       true};
  const simulator::Order Sequence = requestedOrder();
  std::recursive_mutex Lock;
  std::map<char *, std::size_t> Allocations;
  /// These outlive the device, as they outlive acc_shutdown.
  std::set<void *> Unified;
  std::size_t Used = 0;
  std::list<char> StreamNames;
  std::list<Download> Downloads;
  std::map<void *, const void *> Pointers;
  simulator::Streams Work;
};

} // namespace

DeviceCensus countDevices() {
  const char *Value = std::getenv("ACC2CUDA_SIM_DEVICES");
  const std::string Count = Value ? Value : "1";
  if (Count.size() != 1 || Count < "1" || Count > "9")
    fail("ACC2CUDA_SIM_DEVICES is '" + Count + "'; use a number from 1 to 9");
  return {std::stoi(Count), ""};
}
std::unique_ptr<Device> openDevice(int /*Number*/) { return std::make_unique<SimulatedDevice>(); }
void chooseDevice(int /*Number*/) {}
bool isInsideKernel() { return simulator::isRunningGrid(); }
void *allocateManagedChunk(std::size_t Bytes) { return std::malloc(Bytes); }
void releaseManagedChunk(void *Memory) { std::free(Memory); }

} // namespace acc2cuda::runtime
