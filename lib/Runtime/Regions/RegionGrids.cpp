// A time loop that computes a new grid and copies it back. Here the old grid gets a twin, which has
// the same edges, and the steps alternate between the two. The program's own grids are settled
// before anything else can look at them.
#include "Runtime/Regions/RegionState.h"

#include <map>
#include <tuple>

namespace acc2cuda {

using namespace runtime;

namespace {

/// What a step stores, in device memory.
struct Box {
  Address Old = 0, New = 0;
  Rows Plane{0};
  std::size_t Planes = 0, PlanePitch = 0;

  auto parts() const {
    return std::tie(Old, New, Plane.Bytes, Plane.Count, Plane.Pitch, Planes, PlanePitch);
  }
  std::size_t reach() const { return (Planes - 1) * PlanePitch + Plane.reach(); }
};

struct GridSwap {
  DataEnvironment *Data = nullptr;
  Site Where;
  Box Cells;
  /// The steps in a row that have had these cells.
  unsigned Steps = 0;
  /// For each region, how often in a row its twin has not paid.
  std::map<std::pair<const char *, int>, unsigned> Losses;
  bool AwaitsCopy = false;
  void *Twin = nullptr;
  /// From the old grid to its twin.
  Address Distance = 0;
  bool IsInTwin = false;
  /// The grids that only a KeptData holds.
  std::vector<Mapping *> Kept;

  unsigned &losses() { return Losses[{Where.File, Where.Line}]; }
  /// The steps that it takes to start.
  unsigned patience() { return 3U << 2 * std::min(losses(), 9U); }
};

thread_local GridSwap Swap;

} // namespace

static void copyBox(Address To, Address From) {
  for (std::size_t Plane = 0; Plane < Swap.Cells.Planes; ++Plane)
    Swap.Data->device().copy(pointerTo(To + Plane * Swap.Cells.PlanePitch),
                             pointerTo(From + Plane * Swap.Cells.PlanePitch), Swap.Cells.Plane,
                             Direction::WithinDevice, nullptr);
}

void Region::settleGrids() {
  if (Swap.Twin) {
    const SiteScope Scope(Swap.Where);
    const auto Locked = Swap.Data->lock();
    const Address InTwin = Swap.Cells.Old + Swap.Distance;
    // Between a step and its copy, the new cells are on the other side from the old ones.
    copyBox(Swap.Cells.New, Swap.IsInTwin != Swap.AwaitsCopy ? InTwin : Swap.Cells.Old);
    if (Swap.IsInTwin)
      copyBox(Swap.Cells.Old, InTwin);
    for (Mapping *Entry : std::exchange(Swap.Kept, {}))
      Entry->IsSwapped = false;
    Swap.Data->device().synchronize(nullptr);
    Swap.Data->release(Swap.Twin);
    // A twin costs about as much as the copies of some steps.
    Swap.losses() = Swap.Steps < Swap.patience() + 8 ? Swap.losses() + 1 : 0;
  }
  Swap.Twin = nullptr;
  Swap.Steps = 0;
  Swap.AwaitsCopy = Swap.IsInTwin = false;
}

void Region::State::noteForGrids() const {
  if (Swap.Steps > 0 && !Swap.AwaitsCopy &&
      (Where.Line != Swap.Where.Line || Where.File != Swap.Where.File))
    settleGrids();
}

/// Gives the grid its twin, at the same alignment, unless memory is short.
static void makeTwin(const Mapping &Old) {
  constexpr std::size_t Alignment = 256;
  Device &Target = Swap.Data->device();
  const std::size_t Bytes = Old.Host.size() + Alignment;
  Swap.Twin = Bytes < Target.freeMemory() / 2 ? Target.allocate(Bytes, nullptr) : nullptr;
  if (!Swap.Twin)
    return;
  const Address Start = addressOf(Swap.Twin) + (Old.DeviceBegin - addressOf(Swap.Twin)) % Alignment;
  Swap.Distance = Start - Old.DeviceBegin;
  Target.copy(pointerTo(Start), pointerTo(Old.DeviceBegin), {Old.Host.size()},
              Direction::WithinDevice, nullptr);
}

static std::pair<long long, long long> pitchesOf(const GridCells &Grid) {
  return {addressOf(Grid.InNextRow) - addressOf(Grid.First),
          addressOf(Grid.InNextPlane) - addressOf(Grid.First)};
}

/// Nothing unless both grids have one shape, and the cells are much of their own mapping.
static std::optional<Box> boxOf(const GridCells &Old, const Mapping *OfOld, const GridCells &New,
                                const Mapping *OfNew, const GridShape &Shape) {
  const auto [RowPitch, PlanePitch] = pitchesOf(Old);
  if (!OfOld || !OfNew || OfOld == OfNew || pitchesOf(Old) != pitchesOf(New) ||
      std::min({Shape.RowBytes, Shape.Rows, Shape.Planes}) < 1 ||
      (Shape.Rows > 1 && RowPitch < Shape.RowBytes) ||
      (Shape.Planes > 1 && PlanePitch < Shape.Rows * std::max(RowPitch, Shape.RowBytes)))
    return std::nullopt;
  Box Cells{OfOld->toDevice(addressOf(Old.First)), OfNew->toDevice(addressOf(New.First))};
  Cells.Plane.Bytes = Shape.RowBytes;
  Cells.Plane.Count = Shape.Rows;
  Cells.Plane.Pitch = Shape.Rows > 1 ? RowPitch : Shape.RowBytes;
  Cells.Planes = Shape.Planes;
  Cells.PlanePitch = PlanePitch;
  const auto Holds = [&](const Mapping &Entry, const GridCells &Grid) {
    return !Entry.Guess && !Entry.IsUnified && Entry.Attached.empty() &&
           Entry.Host.contains({addressOf(Grid.First), addressOf(Grid.First) + Cells.reach()});
  };
  if (!Holds(*OfOld, Old) || !Holds(*OfNew, New) || Cells.reach() < OfOld->Host.size() / 4)
    return std::nullopt;
  return Cells;
}

void Region::swapGrids(bool IsAllowed, const GridCells &Old, const GridCells &New,
                       const GridShape &Shape, bool HasOwnLoop) {
  const State::Access Locked(*Self);
  Mapping *OfOld = Self->targetOf(addressOf(Old.Array));
  Mapping *OfNew = Self->targetOf(addressOf(New.Array));
  const auto Stays = [&](const GridCells &Grid, const Mapping *Entry) {
    return Entry &&
           (Self->Data->isKept(*Entry) || sharesWithNext({acc2cuda::targetOf(Grid.Array)}));
  };
  const bool Lasts = HasOwnLoop || (isInKeepingLoop() && Stays(Old, OfOld) && Stays(New, OfNew));
  const std::optional<Box> Cells = IsAllowed && Lasts && !IsChecked && !Self->isAsync()
                                       ? boxOf(Old, OfOld, New, OfNew, Shape)
                                       : std::nullopt;
  if (!Cells || Cells->parts() != Swap.Cells.parts() || Swap.Data != Self->Data)
    settleGrids();
  if (!Cells)
    return;
  std::tie(Swap.Data, Swap.Where, Swap.Cells, Swap.AwaitsCopy) =
      std::tuple(Self->Data, Self->Where, *Cells, true);
  if (++Swap.Steps == Swap.patience())
    makeTwin(*OfOld);
  if (!Swap.Twin)
    return;
  for (Mapping *Entry : {OfOld, OfNew})
    if (Self->Data->isKept(*Entry) && !std::exchange(Entry->IsSwapped, true))
      Swap.Kept.push_back(Entry);
  const auto Redirect = [&](const GridCells &Grid, const Mapping &Entry, bool ToTwin) {
    Mapping &Other = Self->Swapped.emplace_back(addressOf(Grid.Array), Mapping()).second;
    Other.Host = Entry.Host;
    Other.DeviceBegin =
        Cells->Old + (ToTwin ? Swap.Distance : 0) - (addressOf(Grid.First) - Entry.Host.Begin);
  };
  Redirect(Old, *OfOld, Swap.IsInTwin);
  Redirect(New, *OfNew, !Swap.IsInTwin);
}

bool Region::hasSwappedGrids() {
  Self->Swapped.clear();
  if (!std::exchange(Swap.AwaitsCopy, false) || !Swap.Twin)
    return false;
  Swap.IsInTwin = !Swap.IsInTwin;
  return true;
}

} // namespace acc2cuda
