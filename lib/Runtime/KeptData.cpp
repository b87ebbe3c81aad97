// Data that stays on the device between the regions of a host loop. The device's copy then stands
// for the host's, and what a region would have copied out is owed until the loop ends. A clause
// that cannot use such a copy settles the debt first, and so sees what it would have seen.
#include "Runtime/DeviceSelection.h"
#include "acc2cuda/Region.h"

#include <algorithm>
#include <utility>

namespace acc2cuda {
namespace runtime {

static thread_local int KeepingLoops = 0;

bool isInKeepingLoop() { return KeepingLoops > 0; }

/// A scalar, which the host may use in such a loop, is always smaller.
static constexpr std::size_t LeastKeptBytes = 64;
/// A loop that walks through its data would otherwise keep all of it.
static constexpr std::size_t MostKept = 64;

static bool canKeep(const Clause &Item) {
  return KeepingLoops > 0 && Item.MayBeKept && Item.hasExtent() && Item.Data.Rank == 1 &&
         !Item.Data.Holder && !Item.Data.Parent && hullOf(Item.Data).size() >= LeastKeptBytes;
}

void DataEnvironment::giveBack(Mapping &Entry) {
  if (Entry.IsSwapped)
    Region::settleGrids();
  // Then it belongs to the loop of another thread.
  if (Entry.IsSwapped)
    return;
  Kept.erase(std::find(Kept.begin(), Kept.end(), &Entry));
  if (Entry.Guess)
    copyOutChanges(Entry);
  else if (!Entry.Owed.empty())
    move(Entry.Name, Entry, Entry.Owed.Begin, {Entry.Owed.size()}, Direction::ToHost);
  Entry.Owed = {};
  if (--Entry.StructuredCount == 0 && Entry.isUnused())
    remove(Entry);
}

void DataEnvironment::giveBackWhere(const std::function<bool(const Mapping &)> &IsInTheWay) {
  for (Mapping *Entry : std::vector(Kept))
    if (IsInTheWay(*Entry))
      giveBack(*Entry);
}

bool DataEnvironment::isKept(const Mapping &Entry) const {
  return std::find(Kept.begin(), Kept.end(), &Entry) != Kept.end();
}

void DataEnvironment::giveBackFor(const std::vector<Clause> &Clauses) {
  const auto Objects = [&](const Mapping &Entry, const Clause &Item) {
    if (!Item.namesData())
      return false;
    if (!Item.hasExtent())
      return Table.targetOf(addressOf(Item.Data.Base)) == &Entry;
    const Range Wanted = reachOf(Item, Clauses);
    // An estimate shares its memory with the sections that it overlapped when it was made.
    const auto Serves = [&](const Mapping *Other) {
      return Other->Room == Entry.Room &&
             (Other->Guess ? serves(*Other, Item) : Other->Host.contains(Wanted));
    };
    return Entry.Host.overlaps(Wanted) &&
           !(canKeep(Item) && std::any_of(Kept.begin(), Kept.end(), Serves));
  };
  for (std::size_t Before = 0; std::exchange(Before, Kept.size()) != Kept.size();)
    giveBackWhere([&](const Mapping &Entry) {
      return std::any_of(Clauses.begin(), Clauses.end(),
                         [&](const Clause &Item) { return Objects(Entry, Item); });
    });
}

void DataEnvironment::keep(const std::vector<Clause> &Clauses) {
  for (const Clause &Item : Clauses) {
    if (!canKeep(Item) || !Item.Entry)
      continue;
    Mapping &Entry = *Item.Entry;
    const auto Objects = [&](const Clause &Other) {
      return Other.Entry == &Entry && !canKeep(Other);
    };
    if (Item.HasCreated && Entry.isUnused() && !(Entry.Guess && Entry.Guess->Borrows) &&
        std::none_of(Clauses.begin(), Clauses.end(), Objects)) {
      ++Entry.StructuredCount;
      Kept.push_back(&Entry);
    }
    if (Item.copiesOut() && isKept(Entry))
      Entry.Owed = Entry.Owed.joinedWith(hullOf(Item.Data));
  }
}

/// A program may work through more data than the device holds.
void DataEnvironment::makeRoom(const std::vector<Clause> &Clauses,
                               const std::vector<Clause *> &Absent) {
  std::size_t Wanted = 0;
  for (const Clause *Item : Absent)
    Wanted += hullOf(Item->Data).size();
  if (Wanted < 16 << 20 || Target->freeMemory() / 2 > Wanted)
    return;
  giveBackWhere([&](const Mapping &Entry) {
    return std::none_of(Clauses.begin(), Clauses.end(),
                        [&](const Clause &Item) { return find(Item) == &Entry; });
  });
}

void DataEnvironment::limitKept() {
  if (Kept.size() > MostKept)
    giveBackWhere([&](const Mapping &) { return Kept.size() > MostKept; });
}

} // namespace runtime

KeptData::KeptData(const char *File, int Line) : File(File), Line(Line) { ++runtime::KeepingLoops; }

KeptData::~KeptData() {
  Region::settleGrids();
  if (--runtime::KeepingLoops > 0)
    return;
  waitForRegions();
  const runtime::SiteScope Scope({File, Line, nullptr, acc_construct_loop});
  if (runtime::DataEnvironment *Data = runtime::openEnvironment()) {
    const auto Locked = Data->lock();
    Data->giveBackWhere([](const runtime::Mapping &) { return true; });
  }
}

} // namespace acc2cuda
