// Moves bytes between the host and their device copies.
#include "Runtime/Checks/PageGuards.h"
#include "Runtime/Checks/StaleData.h"
#include "Runtime/DataEnvironment.h"
#include "Runtime/Profile/Recording.h"
#include "Runtime/Profile/Trace.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace acc2cuda::runtime {

void DataEnvironment::copy(const char *Name, Address Host, Address OnDevice, const Rows &Shape,
                           Direction Way) {
  const bool IsUpload = Way == Direction::ToDevice;
  const EventSpan Moving(
      IsUpload ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start,
      dataEvent(Name, Shape.Bytes * Shape.Count, pointerTo(Host), pointerTo(OnDevice)));
  const GuardsLifted Allowed;
  // A device may hold its lock while it calls Start, which must then take no other.
  Stream On = stream();
  const auto Start = [&] {
    Target->copy(pointerTo(IsUpload ? OnDevice : Host), pointerTo(IsUpload ? Host : OnDevice),
                 Shape, Way, On);
  };
  const char *Shown = Name ? Name : "bytes";
  if (traces(OfTransfers))
    trace((IsUpload ? "upload '" : "download '") + std::string(Shown) + "', " +
          std::to_string(Shape.Bytes * Shape.Count) + " bytes");
  if (settings().Profiles)
    recordTransfer(Shown, pointerTo(Host), Shape, Way, IsUpload || !On, Target->time(On, Start));
  else
    Start();
  // Programs that lack a `wait` rely on the next synchronous operation to end a download.
  Activity.note(IsUpload ? Touch{{Host, Host + Shape.reach()}, true} : Touch::everything());
  // An upload may still be under way, which a kernel would wait for but MPI or a timer would not.
  if (IsUpload && !On && !currentSite().isCompute())
    Target->synchronize(nullptr);
  if (settings().ChecksData)
    checkCopy(Shown, Host, OnDevice, Shape, Way);
}

void DataEnvironment::checkCopy(const char *Name, Address Host, Address OnDevice, const Rows &Shape,
                                Direction Way) {
  const Range Hull{Host, Host + Shape.reach()};
  Mapping *Entry = Table.containing(Hull);
  if (!Entry || Entry->toDevice(Host) != OnDevice)
    return;
  Target->synchronize(stream());
  for (Address Row = 0; Row < Shape.Count; ++Row)
    noteFresh(*Entry, {Host + Row * Shape.Pitch, Host + Row * Shape.Pitch + Shape.Bytes});
  Entry->LastCopied = currentSite();
  Activity.missingWaits().add(
      {Name, Hull, Way == Direction::ToDevice, Shape.Count == 1, Way == Direction::ToHost});
}

/// Adds zero to the word at \p Host through the system, which answers where a store would fault.
static bool isReadOnly(Address Host) {
  int Unused = 0;
  return syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, Host / sizeof(int) * sizeof(int),
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1)) < 0 &&
         errno == EFAULT;
}

/// Each side keeps its own value of an attached pointer.
void DataEnvironment::move(const char *Name, Mapping &Entry, Address Host, const Rows &Shape,
                           Direction Way) {
  // No valid program has changed such data, whatever its clause or its pointer's type allows.
  if (const GuardsLifted Allowed; Way == Direction::ToHost && isReadOnly(Host))
    return;
  if (Entry.Attached.empty()) {
    copy(Name, Host, Entry.toDevice(Host), Shape, Way);
    return;
  }
  for (std::size_t Row = 0; Row < Shape.Count; ++Row)
    settleMoves(Entry, {Host + Row * Shape.Pitch, Host + Row * Shape.Pitch + Shape.Bytes}, Way);
  const auto Part = [&](Address Begin, Address End) {
    if (Begin < End)
      copy(Name, Begin, Entry.toDevice(Begin), {End - Begin}, Way);
  };
  for (std::size_t Row = 0; Row < Shape.Count; ++Row) {
    Address Begin = Host + Row * Shape.Pitch;
    const Address End = Begin + Shape.Bytes;
    for (auto Link = Entry.Attached.lower_bound(Begin);
         Link != Entry.Attached.end() && Link->first < End; ++Link)
      Part(std::exchange(Begin, Link->first + sizeof(void *)), Link->first);
    Part(Begin, End);
  }
}

void DataEnvironment::transfer(const Clause &Item, Direction Way) {
  Mapping &Entry = *Item.Entry;
  const Range Hull = hullOf(Item.Data);
  if (Entry.Guess)
    return;
  if (Entry.IsUnified) {
    const Range Part = Item.hasExtent() && Entry.Host.contains(Hull) ? Hull : Entry.Host;
    Target->prefetch(pointerTo(Part.Begin), Part.size(), Way, stream());
    Entry.IsPrefetched = Way == Direction::ToDevice;
    return;
  }
  const auto Move = [&](Address Host, const Rows &Shape) {
    move(Item.Name, Entry, Host, Shape, Way);
    if (Way == Direction::ToHost)
      return;
    void *OnHost = pointerTo(Host);
    Entry.KnownValue.clear();
    if (Shape.Bytes == Entry.Host.size() && Shape.Bytes <= MaxScalarBytes)
      Entry.KnownValue.assign(static_cast<char *>(OnHost),
                              static_cast<char *>(OnHost) + Shape.Bytes);
  };
  if (Item.hasExtent() && Entry.Host.contains(Hull))
    forEachPiece(Item.Data, Move);
  else
    Move(Entry.Host.Begin, {Entry.Host.size()});
}

void DataEnvironment::readScalar(Mapping &Entry, Range Scalar, void *Value) {
  if (!Entry.IsExposed && Entry.KnownValue.size() == Scalar.size()) {
    std::memcpy(Value, Entry.KnownValue.data(), Scalar.size());
    return;
  }
  Target->copy(Value, pointerTo(Entry.toDevice(Scalar.Begin)), {Scalar.size()}, Direction::ToHost,
               nullptr);
  if (Scalar.size() == Entry.Host.size())
    Entry.KnownValue.assign(static_cast<char *>(Value), static_cast<char *>(Value) + Scalar.size());
}

void DataEnvironment::writeScalar(Mapping &Entry, Range Scalar, const void *Value) {
  Target->copy(pointerTo(Entry.toDevice(Scalar.Begin)), Value, {Scalar.size()}, Direction::ToDevice,
               stream());
  Activity.note({Scalar, true});
  Entry.KnownValue.clear();
}

} // namespace acc2cuda::runtime
