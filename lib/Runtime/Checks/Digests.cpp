#include "Runtime/Checks/Digests.h"

#include "Runtime/Profile/Recording.h"

#include <cmath>
#include <future>

namespace acc2cuda::runtime {

/// Values that have changed places give another sum.
static double weightOf(std::size_t Offset) {
  return 1 + static_cast<double>(Offset * 2654435761U % 1024) / 1024;
}

static Digest digestOf(const Reached &Item, const std::vector<char> &Bytes, std::size_t Begin,
                       std::size_t End) {
  Digest Result;
  std::pair<double, double> Sum;
  const bool IsPlain = Item.Shapes.size() == 1 && Item.Shapes.front().isPlain();
  Number Which{};
  for (std::size_t At = Begin; At < End; At = Which.At + Which.Size - Item.Host.Begin) {
    const Address Byte = Item.Host.Begin + At;
    if (IsPlain && At > Begin && At + Which.Size <= Bytes.size() &&
        Which.Kind != ElementType::Other)
      Which.At = Byte;
    else
      Which = Item.shapeAt(Byte).numberAt(Byte);
    const char *Value = &Bytes[Which.At - Item.Host.Begin];
    if (Which.Kind == ElementType::Floating && std::isfinite(Which.valueOf(Value))) {
      const double Term = Which.valueOf(Value) * weightOf(At / sizeof(float));
      Sum = {Sum.first + Term, Sum.second + std::fabs(Term)};
      Result.Precision = std::min(Result.Precision, Which.Size);
    } else if (Which.Kind != ElementType::Pointer &&
               (!Item.Entry || Item.Entry->Attached.count(Which.At) == 0)) {
      std::uint64_t Word = 0;
      std::memcpy(&Word, Value, std::min(Which.Size, sizeof Word));
      Result.Hash = (Result.Hash ^ Result.Hash >> 29 ^ Word) * 0x9e3779b97f4a7c15 + At;
    }
  }
  Result.Sums = {Sum};
  return Result;
}

void recordDigests(Reach &Used) {
  constexpr std::size_t MostStretches = 256, ShortestStretch = 256, BytesForAThread = 1 << 18;
  // Reading an item may add others.
  for (std::size_t Position = 0; Position < Used.Items.size();
       ++Position) { // NOLINT(modernize-loop-convert)
    const Reached &Item = Used.Items[Position];
    if (!Item.MayBeChanged && Item.Shapes.front().isPlain())
      continue;
    const std::vector<char> Bytes = Used.read(Item);
    if (!Item.MayBeChanged)
      continue;
    const std::size_t Length =
        (Bytes.size() / MostStretches / ShortestStretch + 1) * ShortestStretch;
    std::vector<std::future<Digest>> Parts;
    for (std::size_t Begin = 0; Begin < Bytes.size(); Begin += Length)
      Parts.push_back(
          std::async(Length < BytesForAThread ? std::launch::deferred
                                              : std::launch::async | std::launch::deferred,
                     [&, Begin] {
                       return digestOf(Item, Bytes, Begin, std::min(Begin + Length, Bytes.size()));
                     }));
    Digest Whole;
    Whole.Name = Item.Shapes.front().Name;
    for (std::future<Digest> &Pending : Parts) {
      const Digest Part = Pending.get();
      Whole.Hash = Whole.Hash * 31 + Part.Hash;
      Whole.Precision = std::min(Whole.Precision, Part.Precision);
      Whole.Sums.push_back(Part.Sums.front());
    }
    recordDigest(std::move(Whole));
  }
}

} // namespace acc2cuda::runtime
