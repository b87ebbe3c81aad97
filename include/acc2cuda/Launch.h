// The shape and the arguments of a kernel launch.
#ifndef ACC2CUDA_LAUNCH_H
#define ACC2CUDA_LAUNCH_H

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace acc2cuda {

/// The size of a block, in threads.
struct Block {
  explicit constexpr Block(long long X, long long Y = 1, long long Z = 1) : x(X), y(Y), z(Z) {}
  constexpr long long size() const { return x * y * z; }

  long long x, y, z;
};

inline constexpr std::int64_t DefaultThreads = 256;
/// Up to this size a block fits, whatever number of registers its threads use.
inline constexpr long long AlwaysFittingThreads = 256;

/// Cuts a block to CUDA's limits, outer dimensions first.
constexpr Block withinLimits(const Block &Wanted, long long Threads = 1024) {
  const auto AtMost = [](long long Size, long long Most) { return Size < Most ? Size : Most; };
  const long long X = AtMost(Wanted.x, Threads);
  const long long Y = AtMost(Wanted.y, Threads / X);
  return Block(X, Y, AtMost(AtMost(Wanted.z, 64), Threads / X / Y));
}

/// The size of a grid, in blocks, cut to what CUDA allows. Kernels stride over what is left.
struct Grid {
  explicit constexpr Grid(long long X, long long Y = 1, long long Z = 1)
      : x(clamp(X, 0x7fffffff)), y(clamp(Y, 0xffff)), z(clamp(Z, 0xffff)), rows(y) {}
  constexpr long long size() const { return x * y * z; }

  long long x, y, z;
  /// Of all launches together.
  long long rows;

private:
  static constexpr long long clamp(long long Value, long long Most) {
    if (Value < 1)
      return 1;
    return Value < Most ? Value : Most;
  }
};

constexpr long long blocksFor(long long Trips, long long PerBlock) {
  return PerBlock < 1 ? 1 : Trips / PerBlock + (Trips % PerBlock != 0 ? 1 : 0);
}

/// For a nest whose loops stride. If one is empty, the others need no blocks, however long they
/// are.
constexpr Grid nestGrid(long long X, long long Y = 1, long long Z = 1) {
  return X < 1 || Y < 1 || Z < 1 ? Grid(1) : Grid(X, Y, Z);
}

/// A grid with no spare block: if it is empty, nothing is launched. More rows than CUDA allows take
/// several launches, and the kernel's first parameter is then the row at which each one starts.
constexpr Grid exactGrid(long long X, long long Y = 1, long long Z = 1) {
  Grid Result(X, Y, Z);
  Result.rows = X < 1 || Z < 1 ? 0 : Y;
  return Result;
}

/// Likewise, with a thread for each iteration of a nest.
constexpr Grid gridFor(const Block &Threads, long long TripsX, long long TripsY = 1,
                       long long TripsZ = 1) {
  return exactGrid(blocksFor(TripsX, Threads.x), blocksFor(TripsY, Threads.y),
                   blocksFor(TripsZ, Threads.z));
}

/// Shares \p Threads among two or three loops, innermost first, so that a short loop idles few
/// of them. Each size is a power of two.
constexpr Block fitBlock(long long Threads, long long TripsX, long long TripsY,
                         long long TripsZ = 1) {
  const auto Cover = [](long long Trips, long long Most) {
    long long Size = 1;
    while (Size < Trips && Size * 2 <= Most)
      Size *= 2;
    return Size;
  };
  long long X = Cover(TripsX, Threads < 64 ? Threads : 64);
  while (X > 32 && blocksFor(TripsX, X) * X - TripsX > TripsX / 8)
    X /= 2;
  const long long Y = Cover(TripsY, Threads / X);
  const long long Z = Cover(TripsZ, Threads / X / Y < 64 ? Threads / X / Y : 64);
  return Block(Cover(TripsX, Threads / Y / Z), Y, Z);
}

/// Likewise, with fewer threads if the multiprocessors of a large GPU would otherwise get no block,
/// or very unequal numbers of them.
constexpr Block spreadBlock(long long TripsX, long long TripsY = 1, long long TripsZ = 1) {
  const double Trips =
      static_cast<double>(TripsX) * static_cast<double>(TripsY) * static_cast<double>(TripsZ);
  int Threads = DefaultThreads;
  while (Threads > 32 && Trips < Threads * (Threads > 64 ? 512 : 256))
    Threads /= 2;
  return fitBlock(Threads, TripsX, TripsY, TripsZ);
}

/// The largest power of two up to \p Most that is not above \p Wanted.
constexpr long long lanesUpTo(long long Wanted, long long Most) {
  long long Lanes = 1;
  while (Lanes < Most && Lanes * 2 <= Wanted)
    Lanes *= 2;
  return Lanes;
}

/// Workers that each walk a row of \p Length neighbouring elements.
constexpr Block workersForRows(long long Threads, long long Length, long long EachLane) {
  const long long Lanes = lanesUpTo(Length / EachLane, 32);
  return Block(Lanes, Threads / Lanes);
}

/// Workers that each walk a column. Their lanes lie far apart, so they get only as many as the
/// device needs.
constexpr Block workersForColumns(long long Threads, long long Columns) {
  const long long Lanes = lanesUpTo((1 << 17) / (Columns < 1 ? 1 : Columns), 16);
  return Block(Lanes, Threads / Lanes);
}

/// A block for each of a few \p Rows.
constexpr Block blockForRows(long long Rows, long long Length) {
  const long long Threads =
      lanesUpTo(Length / 8, lanesUpTo((1 << 18) / (Rows < 1 ? 1 : Rows), 1024));
  return Block(Threads < 32 ? 32 : Threads);
}

/// Whether \p Outer iterations run faster with one thread each, than with a team each for their
/// \p Inner ones. Single threads fill a GPU from about 2^17 on. A team spends as long on starting
/// and meeting as on some 256 iterations, but it reads a long row in fewer transactions.
constexpr bool suitsOneThread(long long Outer, long long Inner, bool WalksRows) {
  const auto Length = static_cast<double>(Inner);
  return (!WalksRows || Inner <= 64) &&
         static_cast<double>(Outer) * (Length + 256) >= (1 << 17) * Length;
}

/// Whether \p Outer iterations, with a thread or a team each, are too few to fill a GPU, while with
/// their \p Inner ones they are worth several launches.
constexpr bool suitsParts(long long Outer, long long Inner, bool HasTeams) {
  return Outer < (HasTeams ? 1 << 11 : 1 << 16) &&
         static_cast<double>(Outer) * static_cast<double>(Inner) >= 1 << 16;
}

/// Panels for tensor cores may fill the shared memory that each GPU has from compute capability 8.0
/// on. Code for older ones, which have less, takes fewer steps at a time.
inline constexpr std::size_t SharedBytesOfNewGpus = 99 << 10;
constexpr int depthOnOldGpus(int Depth) { return Depth > 8 ? Depth / 2 : Depth; }
template <int Depth> inline constexpr int DepthOnOldGpus = depthOnOldGpus(Depth);

/// Host memory in which a kernel leaves a scalar. Each word has 32 bits of it and a mark, so the
/// host can see it arrive without a fence, and sooner than it could learn of the kernel's end.
struct Mailbox {
  static constexpr unsigned long long Mark = 1ULL << 32;

  volatile unsigned long long Words[2];
};

/// Where a kernel puts the result of a reduction, and its working space.
template <typename T> struct Reduction {
  /// The variable's copy on the device. If it is null, the result goes from Initial to ForHost.
  T *OnDevice;
  Mailbox *ForHost;
  T Initial;
  T *BlockTotals;
  unsigned *FinishedBlocks;
  /// Where a result for the host also stays for the next kernels, or null.
  T *Kept;
};

/// The working space for the reduction of an array or a struct.
struct ArrayReduction {
  void *BlockTotals;
  unsigned *FinishedBlocks;
};

/// Tells apart the instances of a template whose argument has no name there.
template <typename T, typename Plain = std::remove_reference_t<T>>
constexpr std::size_t ShapeOf =
    std::is_class_v<Plain> || std::is_union_v<Plain>
        ? sizeof(std::conditional_t<std::is_function_v<Plain>, char, Plain>)
        : 0;

/// Likewise where shapes are alike. The end of the file gives each such list of types its number.
template <int Number> using Numbered = std::integral_constant<int, Number>;
template <typename... Types> struct Instance : Numbered<0> {};

/// A kernel and its arguments, with the types erased.
struct KernelCall {
  using Function = void (*)();

  Function Kernel;
  void **Arguments;
  const std::size_t *ArgumentSizes;
  std::size_t ArgumentCount;
  /// Calls the kernel as a host function. Null in code that nvcc built.
  void (*Simulate)(Function Kernel, void **Arguments);
};

} // namespace acc2cuda

#endif
