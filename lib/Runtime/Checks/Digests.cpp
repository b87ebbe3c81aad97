#include "Runtime/Checks/Digests.h"

#include "Runtime/Profile/Recording.h"

#include <atomic>
#include <cmath>
#include <future>

namespace acc2cuda::runtime {

namespace {
/// Finite floating-point numbers are summed, so that they may differ a little. The rest is hashed.
struct Stretch {
  template <typename T> void add(T Value, std::size_t Offset) {
    if (!std::isfinite(Value))
      return hash(reinterpret_cast<const char *>(&Value), sizeof Value, Offset);
    // Values that have changed places give another sum.
    const double Weight =
        1 + static_cast<int>(Offset / sizeof(float) * 2654435761U % 1024) / 1024.0;
    Sum += Value * Weight;
    Magnitude += std::fabs(Value * Weight);
  }

  void hash(const char *Bytes, std::size_t Size, std::size_t Offset) {
    std::uint64_t Word = 0;
    std::memcpy(&Word, Bytes, std::min(Size, sizeof Word));
    Hash = (Hash ^ Hash >> 29 ^ Word) * 0x9e3779b97f4a7c15 + Offset;
  }

  double Sum = 0, Magnitude = 0;
  std::uint64_t Hash = 0;
  std::size_t Precision = sizeof(double);
};
} // namespace

/// Large results are nearly always plain arrays, which need no look-up for each element.
template <typename T>
static Stretch digestOfArray(const char *Bytes, std::size_t Begin, std::size_t End) {
  Stretch Result;
  for (std::size_t At = Begin; At < End; At += sizeof(T)) {
    if constexpr (std::is_floating_point_v<T>)
      Result.add(loadAs<T>(Bytes + At), At);
    else
      Result.hash(Bytes + At, sizeof(T), At);
  }
  Result.Precision = sizeof(T);
  return Result;
}

static Stretch digestOf(const Reached &Item, const char *Bytes, std::size_t Begin,
                        std::size_t End) {
  const Number First = Item.Shapes.front().numberAt(Item.Host.Begin + Begin);
  const bool IsArray = Item.Shapes.size() == 1 && Item.Shapes.front().isPlain() &&
                       First.At == Item.Host.Begin + Begin && (End - Begin) % sizeof(double) == 0;
  if (IsArray && (First.Kind == ElementType::Signed || First.Kind == ElementType::Unsigned))
    return digestOfArray<std::uint64_t>(Bytes, Begin, End);
  if (IsArray && First.Kind == ElementType::Floating && First.Size == sizeof(float))
    return digestOfArray<float>(Bytes, Begin, End);
  if (IsArray && First.Kind == ElementType::Floating && First.Size == sizeof(double))
    return digestOfArray<double>(Bytes, Begin, End);

  Stretch Result;
  for (std::size_t At = Begin; At < End;) {
    const Number Which = Item.shapeAt(Item.Host.Begin + At).numberAt(Item.Host.Begin + At);
    const char *Value = Bytes + (Which.At - Item.Host.Begin);
    if (Which.Kind == ElementType::Floating) {
      Result.add(Which.valueOf(Value), At);
      Result.Precision = std::min(Result.Precision, Which.Size);
    } else if (Which.Kind != ElementType::Pointer &&
               (!Item.Entry || Item.Entry->Attached.count(Which.At) == 0)) {
      Result.hash(Value, Which.Size, At);
    }
    At = Which.At + Which.Size - Item.Host.Begin;
  }
  return Result;
}

static Digest digestOf(const Reached &Item, const char *Bytes) {
  constexpr std::size_t MostStretches = 256, ShortestStretch = 256, BytesForAThread = 1 << 22;
  const std::size_t Size = Item.Host.size();
  const std::size_t Length = (Size / MostStretches / ShortestStretch + 1) * ShortestStretch;
  std::vector<Stretch> Parts((Size + Length - 1) / Length);
  std::atomic<std::size_t> Next = 0;
  const auto Work = [&] {
    for (std::size_t Part = Next++; Part < Parts.size(); Part = Next++)
      Parts[Part] = digestOf(Item, Bytes, Part * Length, std::min((Part + 1) * Length, Size));
  };
  std::vector<std::future<void>> Helpers(
      std::min<std::size_t>(Size / BytesForAThread, std::thread::hardware_concurrency()));
  for (std::future<void> &Helper : Helpers)
    Helper = std::async(Work);
  Work();
  for (const std::future<void> &Helper : Helpers)
    Helper.wait();

  Digest Whole;
  Whole.Name = Item.Shapes.front().Name;
  for (const Stretch &Part : Parts) {
    Whole.Hash = Whole.Hash * 31 + Part.Hash;
    Whole.Precision = std::min(Whole.Precision, Part.Precision);
    Whole.Sums.emplace_back(Part.Sum, Part.Magnitude);
  }
  return Whole;
}

void recordDigests(Reach &Used) {
  // It is kept, since touching new pages takes much longer than the copy. A region may run in a
  // static object's destructor.
  static std::mutex Lock;
  static auto &Buffer = *new std::vector<char>;
  const std::scoped_lock Guard(Lock);
  // Reading an item may add others.
  for (std::size_t Position = 0; Position != Used.Items.size();) {
    const Reached &Item = Used.Items[Position++];
    if (!Item.MayBeChanged && Item.Shapes.front().isPlain())
      continue;
    if (Buffer.size() < Item.Host.size())
      Buffer.assign(Item.Host.size(), 0);
    Used.readInto(Buffer.data(), Item);
    if (Item.MayBeChanged)
      recordDigest(digestOf(Item, Buffer.data()));
  }
}

} // namespace acc2cuda::runtime
