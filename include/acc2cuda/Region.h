// The host side of one directive: its data clauses, its launches and their end.
#ifndef ACC2CUDA_REGION_H
#define ACC2CUDA_REGION_H

#include "acc2cuda/Announce.h"
#include "acc2cuda/Launch.h"
#include "acc2cuda/Section.h"
#include "acc2cuda/Storage.h"

#include <initializer_list>
#include <type_traits>
#include <utility>

namespace acc2cuda {

enum class Use : unsigned char { Reads, Writes, Updates, Changes, Spoils };
enum class Construct : unsigned char { Parallel, Kernels, Serial, Data, Declare };

template <typename T> class Late;

struct Announced {
  const void *Pointer = nullptr;
  long Integer = 0;
  double Real = 0;
};

/// The host's addresses of an array, of the first cell that a nest stores in it, and of that cell
/// in the next row and in the next plane.
struct GridCells {
  const volatile void *Array, *First, *InNextRow, *InNextPlane;
};

struct GridShape {
  long long RowBytes, Rows, Planes;
};

/// Clauses are collected first and act together in enter(), enterData(), exitData() or update(),
/// so that two names for the same memory share one device copy.
class Region {
public:
  Region(const char *File, int Line, const char *Function = __builtin_FUNCTION());
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;
  /// Waits for the kernels, then performs the exit actions of the clauses.
  ~Region();

  /// Sends all that follows to a queue.
  Region &async(long long Queue);
  /// Makes that queue, or else the host, wait for others.
  Region &waitFor(std::initializer_list<long long> Queues);
  Region &waitForAll();
  Region &waitForDevice(long long Number, std::initializer_list<long long> Queues);
  /// Returns \p Condition. If it is false, the host takes its turn in the queue.
  bool onDeviceIf(bool Condition);

  Region &copy(const char *Name, const Section &Data);
  Region &copyin(const char *Name, const Section &Data);
  Region &copyout(const char *Name, const Section &Data);
  Region &create(const char *Name, const Section &Data);
  Region &present(const char *Name, const Section &Data);
  /// The `delete` clause.
  Region &discard(const char *Name, const Section &Data);
  Region &noCreate(const char *Name, const Section &Data);
  template <typename T> Region &attach(const char *Name, T &Pointer) {
    return attachPointer(Name, &Pointer);
  }
  template <typename T> Region &detach(const char *Name, T &Pointer) {
    return attach(Name, Pointer);
  }
  /// The kernels follow this member. It is attached if its device copy is still the host's pointer.
  template <typename T> Region &follow(const char *Name, T &Pointer) {
    return followPointer(Name, &Pointer);
  }
  /// A copy of the host's data for this region alone, whatever is present.
  Region &firstprivate(const char *Name, const Section &Data);

  /// If the scalar is present, the host variable holds the device's value until the region ends.
  template <typename T> Region &borrow(const char *Name, T &Scalar) {
    return borrowBytes(Name, whole(Scalar));
  }

  /// Modifiers of the last clause.
  Region &zero();
  /// After `follow`: leaves the pointer alone if its object was already present.
  Region &inNewCopy();
  /// After `follow`: the pointer is an iterator's, and may mark the end of its vector.
  Region &orEnd();
  /// After `follow`: the kernels may store to the pointer.
  Region &mayMove();
  Region &alwaysIn();
  Region &alwaysOut();
  Region &capture();
  /// Kernels get the object from value(), so it needs no device copy.
  Region &byValue();
  /// Inside a KeptData, the data may stay on the device when the region ends.
  Region &keep();
  /// The clause also takes in what its objects own. They have \p Size bytes each, and lie behind
  /// \p Tables arrays of pointers.
  Region &owning(std::size_t Size, std::initializer_list<OwnedPart> Parts, int Tables = 0);

  /// Starts a structured region. False means that it runs on the host.
  bool enter(Construct Kind = Construct::Parallel);
  /// After the launches, if there were any: whether the host is to run the compute construct now.
  /// It runs it as well as the device for ACC2CUDA_CHECK=compare.
  bool needsHost();
  void enterData();
  /// Likewise for static data, which no `exit data` can remove.
  void declareData();
  void exitData(bool Finalize = false);
  /// Copies the `copyin` sections to the device and the `copyout` sections to the host.
  void update(bool IfPresent = false);

  /// These say what a compute construct does, for ACC2CUDA_CHECK and for updates that overtake its
  /// queue. \p Data is a Section, an array or a pointer.
  template <typename T> Region &reads(const char *Name, const T &Data) {
    return uses(Use::Reads, Name, Data);
  }
  template <typename T> Region &writes(const char *Name, const T &Data) {
    return uses(Use::Writes, Name, Data);
  }
  template <typename T> Region &updates(const char *Name, const T &Data) {
    return uses(Use::Updates, Name, Data);
  }
  /// The numbers in an element of the last of those, as in `"x:f8@0 k:i4@8*3"`: each with its name,
  /// kind, size and offset, and its length if it is an array.
  Region &members(const char *Layout);
  template <typename T> Region &changes(const char *Name, T &Scalar) {
    return IsChecked ? uses(Use::Changes, Name, whole(Scalar)) : *this;
  }
  /// Likewise for a scalar whose last value does not matter.
  template <typename T> Region &spoils(const char *Name, T &Scalar) {
    return IsChecked ? uses(Use::Spoils, Name, whole(Scalar)) : *this;
  }

  /// The next kernel follows pointers that it finds in memory.
  void mayUseAnyData();

  /// The `use_device` clause.
  void *useDevice(const char *Name, const volatile void *Host, bool IfPresent = false);

  template <typename T> T *device(const char *Name, T *Host) {
    return static_cast<T *>(deviceAddress(Name, Host));
  }

  /// The bytes that the object's device copy would have, with its pointers attached.
  template <typename T> Value<T> value(const T &Object) {
    Value<T> Result;
    fillValue(whole(Object), Result.Bytes);
    return Result;
  }

  /// The pointer at \p Offset in those bytes.
  template <typename Pointer, typename T>
  Pointer pointerInValue(const T &Object, std::size_t Offset) {
    return static_cast<Pointer>(storedPointer(value(Object).Bytes + Offset));
  }

  /// For `this`, whose members the kernel may have by value as well.
  template <typename T> T *deviceObject(const char *Name, T *Host) {
    return static_cast<T *>(deviceAddress(Name, Host, /*IsObject=*/true));
  }

  /// For a pointer that the region has made from \p Origin, to whose data it still belongs.
  template <typename T> T *device(const char *Name, T *Host, const volatile void *Origin) {
    return static_cast<T *>(derivedAddress(Name, Host, Origin));
  }

  /// For a pointer that the kernel compares but never follows, so that it need not be present.
  template <typename T> T *deviceIfPresent(T *Host) { return device(nullptr, Host); }

  /// Device storage for a scalar that the next kernel writes. With \p IsAddressed, the kernel may
  /// leave its address for others.
  template <typename T> T *shared(T &Scalar, bool IsAddressed = false) {
    return static_cast<T *>(sharedCell(whole(Scalar), IsAddressed));
  }

  /// Likewise for a pointer, which the host gets back as an address of its own.
  template <typename T> T *sharedPointer(T &Pointer, const volatile void *OnDevice) {
    return static_cast<T *>(pointerCell(whole(Pointer), OnDevice));
  }

  template <typename T> Reduction<T> reduction(T &Scalar, const Grid &Blocks) {
    const ReductionSpace Space = reductionSpace(whole(Scalar), Blocks.size());
    return {
        static_cast<T *>(Space.OnDevice),    Space.ForHost,        Space.OnDevice ? T() : Scalar,
        static_cast<T *>(Space.BlockTotals), Space.FinishedBlocks, static_cast<T *>(Space.Kept)};
  }
  /// Room for \p Bytes of totals from each block.
  ArrayReduction arrayReduction(long long Bytes, const Grid &Blocks);
  /// Tells the functions that kernels call where a global variable is. \p Symbol is a `__device__`
  /// pointer.
  void bindGlobal(const void *Symbol, const volatile void *OnDevice);
  /// Likewise for each ExportedGlobal, for a kernel that calls a routine in another file.
  void bindExportedGlobals();
  /// The device copy of a scalar that is present, for functions to read.
  const void *presentScalar(const char *Name, const Section &Scalar);

  /// Whether the written sections overlap neither each other nor those that are read.
  bool disjoint(std::initializer_list<Section> Written, std::initializer_list<Section> Read);
  /// Says, once for this directive, that a launch-time test sent a loop to its serial version.
  void noteSerialVersion(int LoopLine);

  /// The largest part of \p Wanted that the device runs in \p Count full waves.
  Grid waves(long long Count, const Grid &Wanted, const Block &Threads);
  /// Whether that many threads give each multiprocessor some work.
  bool fillsDevice(long long Threads);
  /// Whether two arrays of that many elements take at least half of the device's cache.
  bool strainsCache(long long Count, int ElementBytes);
  /// The size of a block for that many threads. If it can, it gives each multiprocessor one block,
  /// whose barriers then keep all warps busy to the end.
  long long evenThreads(long long Threads);
  /// Whether a nest is large enough for square tiles of \p Side, and small enough for their 32-bit
  /// counters.
  bool suitsTiles(long long Side, long long Rows, long long Columns, long long Batches,
                  long long Steps = 1);
  /// Few enough of \p Wanted that each can have \p Bytes of global memory to itself.
  static Grid withRoomFor(const Grid &Wanted, long long Bytes);
  /// Enough blocks to occupy the device, for loops whose trips the host does not know.
  long long busyBlocks(const Block &Threads) { return waves(4, Grid(1 << 30), Threads).x; }
  /// Checks the value of `num_gangs` or its like.
  long long positive(const char *Clause, long long Value);
  /// Cuts a block of run-time size to what CUDA allows, and says so once.
  Block allowed(const Block &Wanted);

  /// Checks that a loop with a barrier has a thread for each iteration.
  void requireThreads(long long Trips, long long Threads, int LoopLine);
  /// Checks that these values of 64-bit sums, whose parts count as signed, have not overflowed.
  void checkSums(std::initializer_list<long double> Values);
  /// Checks that an unsigned index does not pass 2^63 between these two.
  void checkCounting(long double Low, long double High);

  /// Asks for more shared memory than the next kernel could declare.
  void useSharedMemory(std::size_t Bytes);
  /// Likewise for a kernel that declares none, and that needs less on a GPU older than
  /// SharedBytesOfNewGpus says.
  void useSharedMemory(std::size_t Bytes, std::size_t OnOldGpus);
  /// Global memory for the private data of the next kernel.
  template <typename T> T *scratch(const char *Name, long long Count) {
    return static_cast<T *>(scratchBytes(Name, Count, sizeof(T)));
  }
  /// Global memory in which a kernel leaves values for the next, which must ask for as many.
  template <typename T> T *workspace(long long Count) {
    return static_cast<T *>(workspaceBytes(Count * sizeof(T)));
  }
  /// Likewise for one kernel, which finds zeros there.
  template <typename T> T *clearedWorkspace(long long Count) {
    return static_cast<T *>(workspaceBytes(Count * sizeof(T), /*IsCleared=*/true));
  }
  /// The device memory that holds the data to which \p Host refers.
  Bounds bounds(const volatile void *Host);
  /// The size of that, rounded up to 16 bytes. It is huge for a pointer that is the device's own.
  long long mappedBytes(const volatile void *Host);
  /// Fills a `__constant__` variable of the next kernel from the device's copy of \p Data.
  void copyToConstant(const void *Symbol, const char *Name, const Section &Data);

  template <typename... Parameters>
  void launch(void (*Kernel)(Parameters...), const Grid &Blocks, const Block &Threads,
              std::common_type_t<Parameters>... Arguments) {
    (checkArgument(Arguments), ...);
    void *Addresses[] = {const_cast<void *>(static_cast<const void *>(&Arguments))..., nullptr};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some parameters are pointers.
    const std::size_t Sizes[] = {sizeof(Parameters)..., 0};
    KernelCall Call{reinterpret_cast<KernelCall::Function>(Kernel), Addresses, Sizes,
                    sizeof...(Parameters), nullptr};
#ifndef __CUDACC__
    Call.Simulate = [](KernelCall::Function Erased, void **Values) {
      unpack(reinterpret_cast<void (*)(Parameters...)>(Erased), Values,
             std::index_sequence_for<Parameters...>());
    };
#endif
    launchCall(Call, Blocks, Threads);
  }

  /// Whether the next region will find the copies of \p Data that this one's kernels get.
  bool sharesWithNext(std::initializer_list<Section> Data);
  /// Whether none of \p Scalars is present.
  bool lacks(std::initializer_list<Section> Scalars);
  /// Whether the next launch may do the work of the \p Regions that follow. If so, it must.
  bool runsAhead(int Regions);
  /// Whether an earlier region has done this one's work.
  static bool wasRunAhead();
  /// Whether the next launches may do the work of the host loop that this region is the first of.
  bool mayRunLoop();
  /// They have, and so this thread's next \p Regions do nothing at all.
  static void skipRegions(long long Regions);
  /// Whether the caller of this function has called acc2cuda_announce.
  bool isAnnounced() const;
  /// One of the values that it gave, or else zero.
  template <typename T> T announced(std::size_t Position) const {
    const Announced Value = announcedAt(Position);
    if constexpr (std::is_pointer_v<T>)
      return static_cast<T>(const_cast<void *>(Value.Pointer));
    else if constexpr (std::is_integral_v<T>)
      return static_cast<T>(Value.Integer);
    else
      return static_cast<T>(Value.Real);
  }

  /// The next kernel reads \p Old and stores the cells of \p New, which a later one copies back.
  /// If that repeats, the kernel alternates between the old grid and a twin of it instead. Only
  /// \p IsAllowed rules out overlaps. With \p HasOwnLoop, the region will call settleGrids.
  void swapGrids(bool IsAllowed, const GridCells &Old, const GridCells &New, const GridShape &Shape,
                 bool HasOwnLoop = false);
  /// Whether the copy back has been done in that way.
  bool hasSwappedGrids();
  /// Makes both grids what the copies would have made them.
  static void settleGrids();

  /// Asks that launches leave their totals on the device, and that the host gets them at the end.
  void keepTotals();
  /// Whether they do, so that the next region's kernel can be launched from here.
  bool mayStartNext();
  template <typename T> Late<T> keptTotal(T &Scalar) {
    const void *OnDevice = keptTotalAt(whole(Scalar));
    return OnDevice ? Late<T>(static_cast<const T *>(OnDevice)) : Late<T>(Scalar);
  }
  /// The last launch was that of the next region, and these stand for its results.
  void handOver(std::initializer_list<Section> Results);
  /// Whether the region before has handed over. If so, this one gets the \p Results.
  bool wasStartedEarly(std::initializer_list<Section> Results);

  /// The next launch is the last, and this thread's next region waits for it and stores its totals.
  void leaveWaitToNextRegion();
  /// Likewise, if this thread has a DeferredWaits.
  void leaveWaitIfDeferred();
  /// Waits until the kernels have ended, and what they printed is out.
  void wait();

private:
  struct ReductionSpace {
    void *OnDevice;
    Mailbox *ForHost;
    void *BlockTotals;
    unsigned *FinishedBlocks;
    void *Kept;
  };

  template <typename... Parameters, std::size_t... Positions>
  static void unpack(void (*Kernel)(Parameters...), [[maybe_unused]] void **Values,
                     std::index_sequence<Positions...> /*unused*/) {
    Kernel(*static_cast<Parameters *>(Values[Positions])...);
  }

  template <typename T> void checkArgument([[maybe_unused]] const T &Argument) {
    if constexpr (std::is_convertible_v<T, const volatile void *> && std::is_pointer_v<T>)
      checkPointer(Argument);
  }

  template <typename T> Region &uses(Use Kind, const char *Name, const T &Data) {
    if (!IsChecked && !IsQueued)
      return *this;
    if constexpr (std::extent_v<T> != 0)
      return uses(Kind, Name, atMost(section(Data, 0, std::extent_v<T>)));
    else
      return uses(Kind, Name, targetOf(Data).template of<std::remove_pointer_t<decltype(+Data)>>());
  }

  Region &uses(Use Kind, const char *Name, const Section &Data);
  Region &attachPointer(const char *Name, const volatile void *Holder);
  Region &followPointer(const char *Name, const volatile void *Holder);
  Region &borrowBytes(const char *Name, const Section &Scalar);
  void *deviceAddress(const char *Name, const volatile void *Host, bool IsObject = false);
  void *derivedAddress(const char *Name, const volatile void *Host, const volatile void *Origin);
  void fillValue(const Section &Object, char *Bytes);
  void *storedPointer(const char *Bytes);
  void *sharedCell(const Section &Scalar, bool IsAddressed);
  void *pointerCell(const Section &Pointer, const volatile void *OnDevice);
  ReductionSpace reductionSpace(const Section &Scalar, long long Blocks);
  void *scratchBytes(const char *Name, long long Count, std::size_t Size);
  void *workspaceBytes(std::size_t Size, bool IsCleared = false);
  Announced announcedAt(std::size_t Position) const;
  const void *keptTotalAt(const Section &Scalar);
  void checkPointer(const volatile void *Argument);
  void launchCall(const KernelCall &Call, const Grid &Blocks, const Block &Threads);

  friend class DeferredWaits;
  friend void waitForRegions();

  struct State;
  State *Self;
  bool IsChecked = false, IsQueued = false;
};

/// Waits for this thread's last region, if that has left its wait to the next.
void waitForRegions();

/// Stands round host code that cannot tell whether a kernel has ended, and waits once at its end.
class DeferredWaits {
public:
  explicit DeferredWaits(bool Condition = true);
  DeferredWaits(const DeferredWaits &) = delete;
  DeferredWaits &operator=(const DeferredWaits &) = delete;
  ~DeferredWaits();

private:
  bool IsActive;
};

/// Stands round a host loop that touches no data between its regions, and ends their `keep`.
class KeptData {
public:
  KeptData(const char *File, int Line);
  KeptData(const KeptData &) = delete;
  KeptData &operator=(const KeptData &) = delete;
  ~KeptData();

private:
  const char *File;
  int Line;
};

/// Ends the program if OpenMP would miscount a loop, whose index holds at most \p Most.
void checkSpanForOpenMp(const char *File, int Line, long long Trips, long long Step,
                        long long Most);

/// A `declare` directive for static data, which acts on each device when that is first used.
struct Declared {
  Declared(const char *File, int Line, void (*Clauses)(Region &));
};

/// A global variable that a routine uses, which kernels of other files may call.
struct ExportedGlobal {
  template <typename T> ExportedGlobal(const void *Symbol, T &Variable) {
    add(Symbol, static_cast<const volatile void *>(&Variable), std::is_pointer_v<T>);
  }

private:
  static void add(const void *Symbol, const volatile void *Host, bool IsPointer);
};

/// Keeps an address of the host in the `__device__` pointer \p Symbol, for kernels to compare with.
struct HostAddress {
  HostAddress(const void *Symbol, const void *Value);
};

/// While it lives, errors in runtime routines are those of a directive.
class AtDirective {
public:
  AtDirective(const char *File, int Line);
  AtDirective(const AtDirective &) = delete;
  AtDirective &operator=(const AtDirective &) = delete;
  ~AtDirective();

private:
  struct State;
  State *Self;
};

} // namespace acc2cuda

#endif
