// The data of a region.
#include "Runtime/DeviceSelection.h"
#include "Runtime/Regions/RegionState.h"

#include <algorithm>

namespace acc2cuda {

using namespace runtime;

thread_local Region::State *Region::State::Innermost = nullptr;
thread_local Region::State *Region::State::Unfinished = nullptr;
thread_local int Region::State::Deferrals = 0;
thread_local long long Region::State::ToSkip = 0;

/// The nearest clause that names this pointer.
const Clause *Region::State::clauseFor(Address Pointer) const {
  const Clause *Found = nullptr;
  for (const Clause &Item : Clauses) {
    if (addressOf(Item.Data.Base) != Pointer || !Item.namesData())
      continue;
    if (Found && Found->Entry && Item.Entry && !Found->Entry->isLaidOutLike(*Item.Entry))
      fail(Found->describe() + " and " + Item.describe() + " are separate copies on the device, " +
           "which a kernel cannot reach through one pointer; map one section that holds both");
    if (!Found || !Found->Entry)
      Found = &Item;
  }
  if (Found && Found->Entry)
    return Found;
  const Clause *Enclosing = Outer && Outer->Data == Data ? Outer->clauseFor(Pointer) : nullptr;
  return Enclosing ? Enclosing : Found;
}

/// The nearest clause that names the target of the pointer at \p Holder.
const Clause *Region::State::clauseThrough(Address Holder) const {
  for (const Clause &Item : Clauses)
    if (Item.namesData() && addressOf(Item.Data.Holder) == Holder)
      return &Item;
  return Outer ? Outer->clauseThrough(Holder) : nullptr;
}

Mapping *Region::State::targetOf(Address Pointer) {
  for (auto *Copies : {&PrivateCopies, &Swapped})
    for (auto &[Base, Copy] : *Copies)
      if (Base == Pointer)
        return &Copy;
  const Clause *Named = clauseFor(Pointer);
  Mapping *Found = Named && Named->Entry ? Named->Entry : Data->table().targetOf(Pointer);
  for (const Clause &Item : Clauses)
    if (!Found && Item.Entry && Item.Entry->Host.contains({Pointer, Pointer + 1}))
      Found = Item.Entry;
  return Found;
}

Region::Region(const char *File, int Line, const char *Function) : Self(new State) {
  Self->Where = {File, Line, Function, acc_construct_wait};
  if (State::ToSkip > 0) {
    --State::ToSkip;
    Self->IsSkipped = true;
    if (State::Deferrals == 0)
      waitForRegions();
    return;
  }
  // Growing these one by one would be much of what a small region costs.
  Self->Clauses.reserve(3);
  Self->Translated.reserve(8);
  Self->noteForGrids();
  const SiteScope Scope(Self->Where);
  Self->Data = currentEnvironment();
  Self->takeAnnouncement();
  Self->Previous.reset(std::exchange(State::Unfinished, nullptr));
  Self->HasRunningKernels = Self->Previous != nullptr;
}

Region::~Region() {
  if (Self->Check || Self->HostStart)
    Self->stopWatching();
  if (Self->Previous)
    std::exchange(Self->Previous, nullptr)->collect();
  if (Self->IsEntered) {
    if (!Self->LeavesWait || Self->HasStartedNext)
      Self->collect();
    Self->HasRunningKernels |= Self->HasStartedNext;
    if (!Self->LeavesWait && !Self->isAsync())
      Self->wait();
    const State::Access Locked(*Self);
    for (const Touch &Work : Self->Touches)
      Self->Data->queues().note(Work);
    Self->Scalars.endLoans(*Self->Data, Self->Clauses);
    Self->Data->exitStructured(Self->Clauses);
    for (const auto &[Base, Copy] : Self->PrivateCopies)
      Self->Data->release(pointerTo(Copy.DeviceBegin));
    if (Self->Workspace)
      Self->Data->release(Self->Workspace);
    Self->Computing.reset();
    State::Innermost = Self->Outer;
  }
  Self->Traced.reset();
  if (Self->LeavesWait)
    State::Unfinished = Self;
  else
    delete Self;
}

Region &Region::copy(const char *Name, const Section &Data) {
  Self->add(Clause::Copy, Name, Data);
  return *this;
}

Region &Region::copyin(const char *Name, const Section &Data) {
  Self->add(Clause::CopyIn, Name, Data);
  return *this;
}

Region &Region::copyout(const char *Name, const Section &Data) {
  Self->add(Clause::CopyOut, Name, Data);
  return *this;
}

Region &Region::create(const char *Name, const Section &Data) {
  Self->add(Clause::Create, Name, Data);
  return *this;
}

Region &Region::present(const char *Name, const Section &Data) {
  Self->add(Clause::Present, Name, Data);
  return *this;
}

Region &Region::discard(const char *Name, const Section &Data) {
  Self->add(Clause::Delete, Name, Data);
  return *this;
}

Region &Region::noCreate(const char *Name, const Section &Data) {
  Self->add(Clause::NoCreate, Name, Data);
  return *this;
}

static Section pointerAlone(const volatile void *Holder) {
  Section Result = targetOf(nullptr);
  Result.Holder = Holder;
  return Result;
}

Region &Region::attachPointer(const char *Name, const volatile void *Holder) {
  Self->add(Clause::Attach, Name, pointerAlone(Holder));
  return *this;
}

Region &Region::followPointer(const char *Name, const volatile void *Holder) {
  Self->add(Clause::Follow, Name, pointerAlone(Holder));
  return *this;
}

Region &Region::inNewCopy() {
  Self->modify(&Clause::NeedsNewCopy);
  return *this;
}

Region &Region::orEnd() {
  Self->modify(&Clause::MayBeEnd);
  return *this;
}

Region &Region::mayMove() {
  Self->modify(&Clause::MayMove);
  return *this;
}

Region &Region::zero() {
  Self->modify(&Clause::Zeroes);
  return *this;
}

Region &Region::keep() {
  Self->modify(&Clause::MayBeKept);
  return *this;
}

Region &Region::byValue() {
  Self->modify(&Clause::IsByValue);
  return *this;
}

Region &Region::alwaysIn() {
  Self->modify(&Clause::AlwaysCopiesIn);
  return *this;
}

Region &Region::alwaysOut() {
  Self->modify(&Clause::AlwaysCopiesOut);
  return *this;
}

Region &Region::capture() {
  const SiteScope Scope(Self->Where);
  if (!Self->Data)
    fail("'capture' needs a device with memory of its own, and regions run on the host");
  Self->modify(&Clause::Captures);
  return *this;
}

Region &Region::firstprivate(const char *Name, const Section &Data) {
  Mapping Copy;
  Copy.Host = hullOf(Data);
  if (!Self->Data || Copy.Host.empty())
    return *this;
  const State::Access Locked(*Self);
  Self->Data->giveBackWhere([&](const Mapping &Entry) { return Entry.Host.overlaps(Copy.Host); });
  void *Memory = Self->Data->allocate(Copy.Host.size(), "'" + std::string(Name) + "'");
  Self->Data->copy(Name, Copy.Host.Begin, addressOf(Memory), {Copy.Host.size()},
                   Direction::ToDevice);
  Copy.DeviceBegin = addressOf(Memory);
  Self->PrivateCopies.emplace_back(addressOf(Data.Base), std::move(Copy));
  return *this;
}

Region &Region::borrowBytes(const char *Name, const Section &Scalar) {
  if (Self->Data) {
    const State::Access Locked(*Self);
    Self->Scalars.borrow(*Self->Data, Name, hullOf(Scalar));
  }
  return *this;
}

/// An object that goes by value still needs a device copy if a pointer leads into it.
static void dropValues(std::vector<Clause> &Clauses, PresentTable &Table) {
  const auto TargetOf = [&](const Clause &Item) {
    const Address Holder = addressOf(Item.Data.Holder);
    const auto Holds = [&](const Clause &Other) {
      return hullOf(Other.Data).contains({Holder, Holder + 1});
    };
    // Any other holder may lie behind a null pointer.
    return Item.Kind == Clause::Follow && Holder != 0 &&
                   (std::any_of(Clauses.begin(), Clauses.end(), Holds) || Table.at(Holder))
               ? pointerAt(Holder)
               : addressOf(Item.Data.Base);
  };
  const auto IsNeedless = [&](const Clause &Item) {
    const Range Bytes = hullOf(Item.Data);
    return std::none_of(Clauses.begin(), Clauses.end(), [&](const Clause &Other) {
      const Address Target = Other.IsByValue ? 0 : TargetOf(Other);
      return Bytes.contains({Target, Target + 1});
    });
  };
  for (Clause &Item : Clauses)
    Item.IsByValue = Item.IsByValue && IsNeedless(Item);
  Clauses.erase(std::remove_if(Clauses.begin(), Clauses.end(), std::mem_fn(&Clause::IsByValue)),
                Clauses.end());
}

bool Region::enter(Construct Kind) {
  static constexpr acc_construct_t Kinds[] = {acc_construct_parallel, acc_construct_kernels,
                                              acc_construct_serial, acc_construct_data,
                                              acc_construct_declare};
  Self->Where.Kind = Kinds[static_cast<int>(Kind)];
  Self->startWatching();
  if (!Self->Data)
    return false;
  const State::Access Locked(*Self);
  if (Kind <= Construct::Serial)
    Self->Computing.emplace(acc_ev_compute_construct_start);
  for (Clause &Item : Self->Clauses) {
    // A pointer to an empty section has nothing to be attached to.
    if (const Address Holder = addressOf(Item.Data.Holder);
        Item.Kind == Clause::Follow && State::Innermost) {
      const Clause *Named = State::Innermost->clauseThrough(Holder);
      Named = Named ? Named : State::Innermost->clauseFor(pointerAt(Holder));
      Item.Data.Holder = Named && !Named->Entry ? nullptr : Item.Data.Holder;
    }
    // A bare pointer means the section that an enclosing construct gave it, which may be empty.
    const Clause *Enclosing = !Item.hasExtent() && Item.namesData() && State::Innermost
                                  ? State::Innermost->clauseFor(addressOf(Item.Data.Base))
                                  : nullptr;
    if (Enclosing && !Enclosing->Entry && !Self->Data->find(Item))
      Item.Data = Enclosing->Data;
  }
  // The checks look at device copies.
  if (!settings().checks())
    dropValues(Self->Clauses, Self->Data->table());
  Self->Data->enter(Self->Clauses, Lifetime::Structured, /*HostWasIdle=*/Self->Previous != nullptr);
  // Waiting for the region before is left to those inside, and to the DeferredWaits.
  if (Kind == Construct::Data && State::Deferrals > 0) {
    State::Unfinished = Self->Previous.release();
    Self->HasRunningKernels = false;
  }
  Self->Scalars.startLoans(*Self->Data, Self->Clauses);
  Self->IsEntered = true;
  Self->Outer = std::exchange(State::Innermost, Self);
  IsChecked = settings().checks() && Kind <= Construct::Serial;
  IsQueued = Self->isAsync();
  if (IsChecked)
    Self->startChecking();
  return true;
}

void Region::State::enterLasting(acc_construct_t Kind, Lifetime Length) {
  if (!Data)
    return;
  Where.Kind = Kind;
  startWatching();
  const Access Locked(*this);
  Data->enter(Clauses, Length);
}

void Region::enterData() { Self->enterLasting(acc_construct_enter_data, Lifetime::Dynamic); }

void Region::declareData() { Self->enterLasting(acc_construct_declare, Lifetime::Structured); }

void Region::exitData(bool Finalize) {
  if (!Self->Data)
    return;
  Self->Where.Kind = acc_construct_exit_data;
  Self->startWatching();
  const State::Access Locked(*Self);
  Self->Data->exitDynamic(Self->Clauses, Finalize);
}

void Region::update(bool IfPresent) {
  if (!Self->Data)
    return;
  Self->Where.Kind = acc_construct_update;
  Self->startWatching();
  const State::Access Locked(*Self);
  Self->Data->update(Self->Clauses, IfPresent);
}

void *Region::useDevice(const char *Name, const volatile void *Host, bool IfPresent) {
  const Address Pointer = addressOf(Host);
  if (!Self->Data || Pointer == 0)
    return pointerTo(Pointer);
  Self->Where.Kind = acc_construct_host_data;
  const State::Access Locked(*Self);
  Self->Outer = State::Innermost;
  Mapping *Entry = Self->targetOf(Pointer);
  if (!Entry && !IfPresent && !Self->clauseFor(Pointer))
    fail(acc_error_not_present,
         "the data that '" + std::string(Name) + "' refers to is not present on the device");
  if (Entry)
    Entry->IsExposed = true;
  return pointerTo(Entry ? Entry->toDevice(Pointer) : Pointer);
}

void *Region::deviceAddress(const char *Name, const volatile void *Host, bool IsObject) {
  const Address Pointer = addressOf(Host);
  if (Pointer == 0)
    return nullptr;
  const State::Access Locked(*Self);
  Mapping *Entry = Self->targetOf(Pointer);
  // Of a struct, only some members may be present.
  for (const Clause &Item : Self->Clauses) {
    if (addressOf(Item.Data.Parent) != Pointer || !Item.Entry)
      continue;
    if (Entry && !Entry->isLaidOutLike(*Item.Entry))
      fail(acc_error_partly_present,
           "members of '" + std::string(Name ? Name : Item.Name) +
               "' are separate copies on the device; map them with one directive");
    Entry = Item.Entry;
  }
  // A pointer that is only compared marks the end of this region's data, whatever lies beyond.
  for (const Clause &Item : Self->Clauses)
    if (!Name && Item.Entry && Item.Entry->Host.End == Pointer && !Self->clauseFor(Pointer))
      Entry = Item.Entry;
  // A kernel may compare with the end of an array, and may be given an empty one.
  const Clause *Named = Entry ? nullptr : Self->clauseFor(Pointer);
  if (!Entry && (!Named || Named->Kind != Clause::NoCreate))
    Entry = Self->Data->table().at(Pointer - 1);
  if (!Entry && (!Name || Named)) {
    Self->Translated.push_back(Pointer);
    return pointerTo(Pointer);
  }
  if (!Entry)
    fail(acc_error_not_present,
         "the data that '" + std::string(Name) + "' refers to is not present on the device");
  if (Name && !IsObject && Pointer != Entry->Host.End)
    Self->Scalars.notePointer(Name, *Entry);
  Self->touch(*Entry);
  Entry->KnownValue.clear();
  Self->Translated.push_back(Entry->toDevice(Pointer));
  return pointerTo(Self->Translated.back());
}

void *Region::derivedAddress(const char *Name, const volatile void *Host,
                             const volatile void *Origin) {
  if (!Host || !Origin)
    return deviceAddress(Name, Host);
  const Address Start = addressOf(deviceAddress(Name, Origin));
  return pointerTo(Self->Translated.emplace_back(Start + (addressOf(Host) - addressOf(Origin))));
}

void Region::fillValue(const Section &Object, char *Bytes) {
  const State::Access Locked(*Self);
  Self->Data->readAttached(hullOf(Object), Self->Clauses, Bytes);
}

void *Region::storedPointer(const char *Bytes) {
  return pointerTo(Self->Translated.emplace_back(pointerAt(addressOf(Bytes))));
}

const void *Region::presentScalar(const char *Name, const Section &Scalar) {
  const State::Access Locked(*Self);
  const Range Bytes = hullOf(Scalar);
  const Mapping *Entry = Self->Data->table().containing(Bytes);
  if (!Entry)
    fail(acc_error_not_present, "'" + std::string(Name) + "' is not present on the device");
  Self->touch(*Entry);
  return pointerTo(Entry->toDevice(Bytes.Begin));
}

void *Region::sharedCell(const Section &Scalar, bool IsAddressed) {
  const State::Access Locked(*Self);
  if (Mapping *Entry = IsAddressed ? Self->Data->table().containing(hullOf(Scalar)) : nullptr)
    Entry->IsExposed = true;
  if (IsQueued)
    Self->Touches.push_back({hullOf(Scalar), true});
  return Self->Scalars.sharedCell(*Self->Data, hullOf(Scalar));
}

void *Region::pointerCell(const Section &Pointer, const volatile void *OnDevice) {
  const State::Access Locked(*Self);
  return Self->Scalars.pointerCell(*Self->Data, hullOf(Pointer), addressOf(OnDevice));
}

Region::ReductionSpace Region::reductionSpace(const Section &Scalar, long long Blocks) {
  const State::Access Locked(*Self);
  if (IsQueued)
    Self->Touches.push_back({hullOf(Scalar), true});
  Self->Scalars.borrowIfGuest(*Self->Data, hullOf(Scalar), Self->Clauses);
  void *DeviceCopy = nullptr;
  const ReductionScratch Scratch =
      Self->Scalars.reduction(*Self->Data, hullOf(Scalar), Blocks, DeviceCopy);
  void *Kept =
      Self->KeepsTotals && !DeviceCopy ? Self->Scalars.keepLastTotal(*Self->Data) : nullptr;
  return {DeviceCopy, Scratch.ForHost, Scratch.BlockTotals, Scratch.FinishedBlocks, Kept};
}

void Region::mayUseAnyData() {
  if (IsQueued)
    Self->Touches = {Touch::everything()};
}

ArrayReduction Region::arrayReduction(long long Bytes, const Grid &Blocks) {
  // It stores all of a section, of which the statements may show only a part.
  mayUseAnyData();
  const State::Access Locked(*Self);
  const ReductionScratch Scratch =
      Self->Scalars.arrayReduction(*Self->Data, std::max(Bytes, 1LL) * Blocks.size());
  return {Scratch.BlockTotals, Scratch.FinishedBlocks};
}

bool Region::disjoint(std::initializer_list<Section> Written, std::initializer_list<Section> Read) {
  const State::Access Locked(*Self);
  std::vector<Range> Ranges;
  for (const std::initializer_list<Section> &List : {Written, Read}) {
    for (const Section &Part : List) {
      if (Part.Kind < Section::Extent::Estimated || !Part.Base) {
        Ranges.push_back(hullOf(Part));
        continue;
      }
      // A kernel stays inside the mapping. Without one, it is a device pointer to anywhere.
      const Mapping *Entry = Self->targetOf(addressOf(Part.Base));
      const Range Limits = !Entry ? Range{0, ~Address{0}} : Entry->Host;
      Ranges.push_back(Part.Kind == Section::Extent::Unknown ? Limits
                                                             : hullOf(Part).within(Limits));
    }
  }
  for (std::size_t First = 0; First < Written.size(); ++First)
    for (std::size_t Second = First + 1; Second < Ranges.size(); ++Second)
      if (Ranges[First].overlaps(Ranges[Second]))
        return false;
  return true;
}

Declared::Declared(const char *File, int Line, void (*Clauses)(Region &)) {
  onEveryDevice([=] {
    Region Directive(File, Line, nullptr);
    Clauses(Directive);
    Directive.declareData();
  });
}

struct AtDirective::State {
  SiteScope Scope;
};

AtDirective::AtDirective(const char *File, int Line) : Self(new State{SiteScope({File, Line})}) {}

AtDirective::~AtDirective() { delete Self; }

} // namespace acc2cuda
