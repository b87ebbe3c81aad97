// How a region does the work of those after it, or launches it for them.
#include "Runtime/Regions/RegionState.h"
#include "Runtime/Settings.h"

#include <algorithm>
#include <cstdarg>

namespace acc2cuda {

using namespace runtime;

namespace {

/// What a region leaves to the next, whose kernel it has launched.
struct Handover {
  std::vector<RegionScalars::Result> Results;
  bool LeavesWait;
};

thread_local std::optional<Handover> Handed;
thread_local std::optional<std::vector<Announced>> Announcement;
/// How many of this thread's next regions have had their work done.
thread_local int DoneAhead = 0;

} // namespace

/// Whether a clause for \p Part would, in the next region, find the copy that this one's kernels
/// get.
bool Region::State::sharesWithNext(const Section &Part) {
  const Clause Later{Clause::Present, "", Part};
  const Address Pointer = addressOf(Part.Base);
  const Mapping *Own = Pointer == 0 ? nullptr : targetOf(Pointer);
  const auto EndsHere = [&](const Clause &Item) { return Item.Entry == Own && Item.HasCreated; };
  if (!Own || Own->Guess || Data->isKept(*Own) ||
      std::any_of(Clauses.begin(), Clauses.end(), EndsHere))
    return false;
  if (!Later.hasExtent()) {
    const Clause *Named = Outer && Outer->Data == Data ? Outer->clauseFor(Pointer) : nullptr;
    return Own == (Named ? Named->Entry : Data->table().targetOf(Pointer));
  }
  const auto *End = Part.Dimensions + Part.Rank;
  return std::all_of(Part.Dimensions, End, [](const auto &Side) { return Side.Count > 0; }) &&
         Own == (Later.isEstimate() ? Data->find(Later) : Data->table().containing(hullOf(Part)));
}

/// What it copies out at its end could be a scalar that the next region reads.
bool Region::State::endsUnseen() const {
  return !Scalars.hasLoans() &&
         std::none_of(Clauses.begin(), Clauses.end(), [](const Clause &Item) {
           return Item.copiesOut() && (Item.HasCreated || Item.AlwaysCopiesOut);
         });
}

bool Region::sharesWithNext(std::initializer_list<Section> Data) {
  const State::Access Locked(*Self);
  return !IsChecked && std::all_of(Data.begin(), Data.end(),
                                   [&](const Section &Part) { return Self->sharesWithNext(Part); });
}

bool Region::lacks(std::initializer_list<Section> Scalars) {
  const State::Access Locked(*Self);
  return std::none_of(Scalars.begin(), Scalars.end(), [&](const Section &Part) {
    return Self->Data->table().containing(hullOf(Part));
  });
}

bool Region::runsAhead(int Regions) {
  if (!Self->endsUnseen())
    return false;
  DoneAhead = Regions;
  return true;
}

bool Region::wasRunAhead() { return std::exchange(DoneAhead, std::max(DoneAhead - 1, 0)) > 0; }

bool Region::mayRunLoop() { return !HasCallbacks && Self->endsUnseen(); }

void Region::skipRegions(long long Regions) { State::ToSkip = Regions; }

void Region::State::takeAnnouncement() { Arguments = std::exchange(Announcement, std::nullopt); }

bool Region::isAnnounced() const { return Self->Arguments.has_value(); }

Announced Region::announcedAt(std::size_t Position) const {
  return Self->Arguments ? Self->Arguments->at(Position) : Announced();
}

void Region::keepTotals() {
  // Those who watch expect each launch in its own region.
  Self->KeepsTotals = !IsChecked && !settings().Profiles && !HasCallbacks && Self->endsUnseen();
}

bool Region::mayStartNext() {
  if (!Self->KeepsTotals)
    return false;
  if (Self->Previous)
    Self->Previous->collect();
  Self->LeavesWait = false;
  return true;
}

const void *Region::keptTotalAt(const Section &Scalar) {
  return Self->Scalars.keptTotal(hullOf(Scalar));
}

void Region::handOver(std::initializer_list<Section> Results) {
  Handed = Handover{{}, std::exchange(Self->LeavesWait, true)};
  Self->HasStartedNext = true;
  for (const Section &Scalar : Results)
    Handed->Results.push_back(Self->Scalars.giveUp(hullOf(Scalar)));
}

bool Region::wasStartedEarly(std::initializer_list<Section> Results) {
  if (!Handed)
    return false;
  const Handover Work = *std::exchange(Handed, std::nullopt);
  Self->LeavesWait = Work.LeavesWait;
  for (std::size_t Position = 0; Position < Results.size(); ++Position)
    Self->Scalars.takeOver(hullOf(Results.begin()[Position]), Work.Results[Position]);
  return true;
}

} // namespace acc2cuda

void acc2cuda_announce(const char *Kinds, ...) {
  std::vector<acc2cuda::Announced> &Values = acc2cuda::Announcement.emplace();
  va_list Rest;
  va_start(Rest, Kinds);
  for (const char Kind : std::string_view(Kinds)) {
    acc2cuda::Announced &Value = Values.emplace_back();
    if (Kind == 'p')
      Value.Pointer = va_arg(Rest, const void *);
    else if (Kind == 'l')
      Value.Integer = va_arg(Rest, long);
    else
      Value.Real = va_arg(Rest, double);
  }
  va_end(Rest);
}
