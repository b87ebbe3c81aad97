// The launches of a region, and the queue that they go to.
#include "Runtime/DeviceSelection.h"
#include "Runtime/Profile/Recording.h"
#include "Runtime/Regions/RegionState.h"

#include <algorithm>

namespace acc2cuda {

using namespace runtime;

Region &Region::async(long long Queue) {
  const SiteScope Scope(Self->Where);
  Self->Where.Queue = queueOf(Queue);
  return *this;
}

Region &Region::waitFor(std::initializer_list<long long> Queues) {
  const SiteScope Scope(Self->Where);
  for (const long long Queue : Queues)
    if (Self->Data)
      Self->Data->queues().wait(queueOf(Queue), Self->Where.Queue);
  return *this;
}

Region &Region::waitForAll() {
  const SiteScope Scope(Self->Where);
  if (Self->Data)
    Self->Data->queues().waitForAll(Self->Where.Queue);
  return *this;
}

Region &Region::waitForDevice(long long Number, std::initializer_list<long long> Queues) {
  const SiteScope Scope(Self->Where);
  if (!Self->Data || Number == currentSelection().Number)
    return waitFor(Queues);
  // The other device's work may end with a copy to the host, which this device is about to read.
  for (const long long Queue : Queues)
    environmentOf(static_cast<int>(Number)).queues().wait(queueOf(Queue), acc_async_sync);
  return *this;
}

bool Region::onDeviceIf(bool Condition) {
  if (!Condition && Self->Data && Self->isAsync())
    wait();
  return Condition;
}

void Region::noteSerialVersion(int LoopLine) {
  noticeOnce(Site{Self->Where.File, LoopLine}.text() +
             ": remark: the loop runs serially, because the data it uses may overlap");
}

/// Equal shares: every block strides over the same number of pieces, give or take one.
static Grid thinned(const Grid &Wanted, long long Most) {
  const auto Share = [](long long Pieces, long long Blocks) {
    return blocksFor(Pieces, blocksFor(Pieces, std::max(Blocks, 1LL)));
  };
  const long long X = Share(Wanted.x, Most);
  const long long Y = Share(Wanted.y, Most / X);
  return Grid(X, Y, Share(Wanted.z, Most / X / Y));
}

bool Region::fillsDevice(long long Threads) {
  return Threads >= std::max(Self->Data->device().properties().ResidentThreads / 8, 2LL);
}

bool Region::strainsCache(long long Count, int ElementBytes) {
  return Count >= Self->Data->device().properties().CacheBytes / 4 / ElementBytes;
}

long long Region::evenThreads(long long Threads) {
  constexpr long long WarpLanes = 32, MostWarps = 32;
  const long long Warps =
      blocksFor(Threads, WarpLanes * Self->Data->device().properties().Multiprocessors);
  return Warps > MostWarps ? DefaultThreads : std::max(Warps, 2LL) * WarpLanes;
}

bool Region::suitsTiles(long long Side, long long Rows, long long Columns, long long Batches,
                        long long Steps) {
  if (std::min({Rows, Columns, Batches, Steps}) < 1 ||
      std::max({Rows, Columns, Batches, Steps}) > 1 << 30)
    return false;
  const long long PerBatch = blocksFor(Rows, Side) * blocksFor(Columns, Side);
  // A tile that is three quarters empty, or a fifth of the multiprocessors, only equals plain
  // threads.
  return PerBatch <= (1 << 27) / Batches && 4 * Rows * Columns >= PerBatch * Side * Side &&
         PerBatch * Batches >= Self->Data->device().properties().ResidentThreads / (5 * 2048LL);
}

Grid Region::waves(long long Count, const Grid &Wanted, const Block &Threads) {
  constexpr long long SmallestBlock = 64;
  return thinned(Wanted, Count * Self->Data->device().properties().ResidentThreads /
                             std::max(Threads.size(), SmallestBlock));
}

Grid Region::withRoomFor(const Grid &Wanted, long long Bytes) {
  constexpr long long Room = 512 << 20;
  return thinned(Wanted, Room / std::max(Bytes, 1LL));
}

long long Region::positive(const char *Clause, long long Value) {
  const SiteScope Scope(Self->Where);
  // Programs compute these by a division that rounds down.
  if (Value == 0)
    noticeOnce(Self->Where.text() + ": warning: the value of '" + Clause +
               "' is 0, and counts as 1");
  if (Value < 0)
    fail(acc_error_invalid_argument, "the value of '" + std::string(Clause) + "' is " +
                                         std::to_string(Value) + "; it must be positive");
  return std::max(Value, 1LL);
}

Block Region::allowed(const Block &Wanted) {
  const Block Cut = withinLimits(Wanted);
  if (Cut.x != Wanted.x || Cut.y != Wanted.y || Cut.z != Wanted.z)
    noticeOnce(Self->Where.text() + ": remark: a gang has " + std::to_string(Cut.size()) +
               " threads, since CUDA does not allow the size that was asked for");
  return Cut;
}

void Region::requireThreads(long long Trips, long long Threads, int LoopLine) {
  const SiteScope Scope({Self->Where.File, LoopLine});
  if (Trips > Threads)
    fail("a loop with a barrier needs a thread for each iteration, and has " +
         std::to_string(Threads) + " for " + std::to_string(Trips));
}

void Region::checkSums(std::initializer_list<long double> Values) {
  const SiteScope Scope(Self->Where);
  if (std::min(Values) < -0x1p63L || std::max(Values) >= 0x1p63L)
    fail("a 64-bit sum that this region tests may pass 2^63, which is not supported");
}

void Region::checkCounting(long double Low, long double High) {
  const SiteScope Scope(Self->Where);
  if (Low > 0x1p62L && High < -0x1p62L)
    fail("a 64-bit index of this region passes 2^63, which is not supported; count from zero");
}

void Region::useSharedMemory(std::size_t Bytes) {
  // The helpers for reductions declare some of their own.
  const std::size_t Most = Self->Data->device().properties().SharedMemory - 1024;
  const SiteScope Scope(Self->Where);
  if (Bytes > Most)
    fail("a gang needs " + std::to_string(Bytes) +
         " bytes of shared memory and this device allows " + std::to_string(Most) +
         "; make its arrays smaller, or name some in '#pragma openarc cuda global'");
  Self->SharedBytes = Bytes;
}

void Region::useSharedMemory(std::size_t Bytes, std::size_t OnOldGpus) {
  const std::size_t Most = Self->Data->device().properties().SharedMemory;
  if (Most >= SharedBytesOfNewGpus && Bytes <= Most)
    Self->SharedBytes = Bytes;
  else
    useSharedMemory(Most < SharedBytesOfNewGpus ? OnOldGpus : Bytes);
}

void *Region::scratchBytes(const char *Name, long long Count, std::size_t Size) {
  const State::Access Locked(*Self);
  if (Count < 0)
    fail(acc_error_invalid_data_section,
         "the private copy of '" + std::string(Name) + "' has a negative length");
  return Self->Scratch.emplace_back(Self->Data->allocate(
      std::max(Count, 1LL) * Size, "the private copies of '" + std::string(Name) + "'"));
}

void *Region::workspaceBytes(std::size_t Size, bool IsCleared) {
  const State::Access Locked(*Self);
  if (Size > Self->WorkspaceBytes) {
    if (Self->Workspace)
      Self->Data->release(Self->Workspace);
    Self->Workspace = Self->Data->allocate(Size, "what kernels leave for each other");
    Self->WorkspaceBytes = Size;
  }
  if (IsCleared)
    Self->Data->device().clear(Self->Workspace, Size, Self->Data->stream());
  return Self->Workspace;
}

Bounds Region::bounds(const volatile void *Host) {
  const State::Access Locked(*Self);
  const Mapping *Entry = Host ? Self->targetOf(addressOf(Host)) : nullptr;
  return Entry ? Bounds{Entry->DeviceBegin, Entry->DeviceBegin + Entry->Host.size()} : Bounds{0, 0};
}

long long Region::mappedBytes(const volatile void *Host) {
  const Bounds Whole = bounds(Host);
  return Whole.Begin == Whole.End ? 1LL << 40
                                  : static_cast<long long>(Whole.End - Whole.Begin + 15) / 16 * 16;
}

void Region::checkPointer(const volatile void *Argument) {
  const Address Value = addressOf(Argument);
  const std::vector<Address> &Known = Self->Translated;
  if (!Self->Data->device().properties().IsSimulated || Value == 0 ||
      std::find(Known.begin(), Known.end(), Value) != Known.end() ||
      Self->Data->device().owns(pointerTo(Value)))
    return;
  const SiteScope Scope(Self->Where);
  fail("a host pointer was passed to a kernel where a device pointer belongs");
}

void Region::leaveWaitToNextRegion() { Self->LeavesWait = !IsChecked; }

void Region::leaveWaitIfDeferred() {
  // The wait would also have ended a queued download, whose target the host may go on to read.
  Self->LeavesWait = !IsChecked && State::Deferrals > 0 && Self->Data->queues().areAllIdle();
}

DeferredWaits::DeferredWaits(bool Condition) : IsActive(Condition) {
  Region::State::Deferrals += IsActive ? 1 : 0;
}

DeferredWaits::~DeferredWaits() {
  if (IsActive && --Region::State::Deferrals == 0)
    waitForRegions();
}

void waitForRegions() {
  if (const std::unique_ptr<Region::State> Last{std::exchange(Region::State::Unfinished, nullptr)})
    Last->wait();
}

void checkSpanForOpenMp(const char *File, int Line, long long Trips, long long Step,
                        long long Most) {
  if (Trips <= 0 || Trips < Most / Step)
    return;
  const SiteScope Scope({File, Line});
  fail("the bounds of this loop are too far apart for -acc=multicore; give it a 'long' index");
}

void Region::wait() {
  Self->HasRunningKernels = true;
  Self->wait();
}

static void startKernel(DataEnvironment &Data, const KernelCall &Call, const Grid &Blocks,
                        const Block &Threads, std::size_t SharedBytes) {
  Device &Target = Data.device();
  Stream On = Data.stream();
  const auto Start = [&] { Target.launch(Call, Blocks, Threads, SharedBytes, On); };
  const std::string Name =
      settings().Profiles || traces(OfLaunches) ? kernelName(Target, Call) : "";
  if (traces(OfLaunches))
    trace("launch " + Name + ", grid " + sizeText(Blocks.x, Blocks.y, Blocks.z) + ", block " +
          sizeText(Threads.x, Threads.y, Threads.z));
  if (settings().Profiles)
    recordLaunch(Name, Blocks, Threads,
                 Target.properties().IsSimulated ? 0 : Target.properties().ResidentThreads,
                 Target.time(On, Start));
  else
    Start();
}

void Region::launchCall(const KernelCall &Call, const Grid &Blocks, const Block &Threads) {
  const SiteScope Scope(Self->Where);
  Device &Target = Self->Data->device();
  std::size_t Gangs[] = {static_cast<std::size_t>(Blocks.x), static_cast<std::size_t>(Blocks.rows),
                         static_cast<std::size_t>(Blocks.z)};
  acc_event_info Shape;
  Shape.launch_event = {acc_ev_none,
                        0,
                        acc_construct_parallel,
                        0,
                        nullptr,
                        HasCallbacks ? Target.nameOf(Call) : nullptr,
                        Gangs[0] * Gangs[1] * Gangs[2],
                        static_cast<std::size_t>(Threads.y * Threads.z),
                        static_cast<std::size_t>(Threads.x),
                        Gangs};
  if (Self->Check)
    Self->Check->beforeLaunch();
  for (long long First = 0; First < Blocks.rows; First += Blocks.y) {
    if (First > 0)
      *static_cast<unsigned *>(Call.Arguments[0]) = First;
    const EventSpan Launching(acc_ev_enqueue_launch_start, Shape);
    startKernel(*Self->Data, Call, Grid(Blocks.x, Blocks.rows - First, Blocks.z), Threads,
                Self->SharedBytes);
  }
  Self->SharedBytes = 0;
  Self->ConstantMemory = {};
  for (void *Memory : std::exchange(Self->Scratch, {}))
    Self->Data->release(Memory);
  Self->Translated.clear();
  Self->HasRunningKernels = true;
  if (Self->KeepsTotals ? Self->Scalars.hasCells() : !Self->LeavesWait)
    Self->collect();
}

} // namespace acc2cuda
