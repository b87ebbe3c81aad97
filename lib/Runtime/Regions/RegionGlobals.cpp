// The global and constant variables through which kernels find data.
#include "Runtime/DeviceSelection.h"
#include "Runtime/Regions/RegionState.h"

#include <algorithm>

namespace acc2cuda {

using namespace runtime;

void Region::bindGlobal(const void *Symbol, const volatile void *OnDevice) {
  const SiteScope Scope(Self->Where);
  Self->Data->device().setPointer(Symbol, pointerTo(addressOf(OnDevice)));
}

HostAddress::HostAddress(const void *Symbol, const void *Value) {
  onEveryDevice([=] { currentEnvironment()->device().setPointer(Symbol, Value); });
}

namespace {

struct Export {
  const void *Symbol;
  Address Host;
  bool IsPointer;
};

struct Exports {
  static Exports &get() {
    static auto &Instance = *new Exports;
    return Instance;
  }

  std::mutex Lock;
  std::vector<Export> List;
};

} // namespace

void ExportedGlobal::add(const void *Symbol, const volatile void *Host, bool IsPointer) {
  const std::scoped_lock Guard(Exports::get().Lock);
  Exports::get().List.push_back({Symbol, addressOf(Host), IsPointer});
}

void Region::bindExportedGlobals() {
  const State::Access Locked(*Self);
  const std::scoped_lock Guard(Exports::get().Lock);
  for (const Export &Item : Exports::get().List) {
    const Address Host = Item.IsPointer ? pointerAt(Item.Host) : Item.Host;
    Mapping *Entry = Host == 0 ? nullptr : Self->targetOf(Host);
    if (Entry)
      Entry->KnownValue.clear();
    if (Entry && Self->Check)
      Self->Check->add(Use::Reads, "a global variable", targetOf(pointerTo(Host)), Entry);
    // A pointer may be the device's already. Absent data gives a fault, and no stale value.
    const Address Otherwise =
        Item.IsPointer && Host != 0 && Self->Data->device().owns(pointerTo(Host)) ? Host : 0;
    bindGlobal(Item.Symbol, pointerTo(Entry ? Entry->toDevice(Host) : Otherwise));
  }
}

void Region::copyToConstant(const void *Symbol, const char *Name, const Section &Data) {
  static std::mutex Lock;
  if (!Self->ConstantMemory)
    Self->ConstantMemory = std::unique_lock(Lock);
  // This reports data that is not present.
  deviceAddress(Name, Data.Base);
  const State::Access Locked(*Self);
  const Mapping *Entry = Data.Base ? Self->targetOf(addressOf(Data.Base)) : nullptr;
  const Range Wanted = hullOf(Data);
  if (!Entry || !Entry->Host.overlaps(Wanted))
    return;
  const Range Part = Wanted.within(Entry->Host);
  Self->Data->device().copyToConstant(Symbol, Part.Begin - Wanted.Begin,
                                      pointerTo(Entry->toDevice(Part.Begin)), Part.size());
}

} // namespace acc2cuda
