// The routines of openacc.h that manage data. On the host, host and device memory are one.
#include "Runtime/DeviceSelection.h"
#include "openacc.h"

#include <cstdlib>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

/// Names the routine in errors and locks the current device's data, if there is a device.
class RoutineCall {
public:
  explicit RoutineCall(const char *Name) : Scope({Name}), Data(currentEnvironment()) {
    if (Data)
      Guard = Data->lock();
  }

  bool onHost() const { return !Data; }
  DataEnvironment *operator->() const { return Data; }

private:
  SiteScope Scope;
  DataEnvironment *Data;
  std::unique_lock<std::mutex> Guard;
};

std::vector<Clause> bytesClause(Clause::Action Kind, const void *Host, std::size_t Bytes) {
  return {{Kind, "bytes", section(Host, 0, static_cast<long long>(Bytes), 1)}};
}

void *expose(Mapping *Entry, const void *Host) {
  if (!Entry)
    return nullptr;
  Entry->IsExposed = true;
  return pointerTo(Entry->toDevice(addressOf(Host)));
}

void *enterBytes(const char *Routine, Clause::Action Kind, const void *Host, std::size_t Bytes) {
  const RoutineCall Call(Routine);
  if (Call.onHost())
    return const_cast<void *>(Host);
  std::vector<Clause> Clauses = bytesClause(Kind, Host, Bytes);
  Call->enter(Clauses, Lifetime::Dynamic);
  return expose(Clauses.front().Entry, Host);
}

void exitBytes(const char *Routine, std::vector<Clause> Clauses, bool Finalize) {
  const RoutineCall Call(Routine);
  if (!Call.onHost())
    Call->exitDynamic(Clauses, Finalize);
}

void updateBytes(const char *Routine, std::vector<Clause> Clauses) {
  const RoutineCall Call(Routine);
  if (!Call.onHost())
    Call->update(Clauses.front(), /*IfPresent=*/false);
}

void copyBytes(const char *Routine, void *To, const void *From, std::size_t Bytes, Direction Way) {
  const RoutineCall Call(Routine);
  if (Bytes == 0)
    return;
  if (!To || !From)
    fail("a pointer is null");
  if (Call.onHost())
    std::memmove(To, From, Bytes);
  else
    Call->device().copy(To, From, {Bytes}, Way);
}

} // namespace

extern "C" {

void *acc_malloc(size_t Bytes) {
  const RoutineCall Call(__func__);
  if (Bytes == 0)
    return nullptr;
  return Call.onHost() ? std::malloc(Bytes) : Call->device().allocate(Bytes);
}

void acc_free(void *Device) {
  const RoutineCall Call(__func__);
  if (Call.onHost()) {
    std::free(Device);
    return;
  }
  if (const Mapping *Entry = Call->table().withDeviceAddress(addressOf(Device)))
    fail("the memory is still the device copy of " + Entry->Description + ", mapped at " +
         Entry->Origin.text());
  if (Device)
    Call->device().release(Device);
}

void *acc_copyin(const void *Host, size_t Bytes) {
  return enterBytes(__func__, Clause::CopyIn, Host, Bytes);
}
void *acc_pcopyin(const void *Host, size_t Bytes) { return acc_copyin(Host, Bytes); }
void *acc_present_or_copyin(const void *Host, size_t Bytes) { return acc_copyin(Host, Bytes); }

void *acc_create(const void *Host, size_t Bytes) {
  return enterBytes(__func__, Clause::Create, Host, Bytes);
}
void *acc_pcreate(const void *Host, size_t Bytes) { return acc_create(Host, Bytes); }
void *acc_present_or_create(const void *Host, size_t Bytes) { return acc_create(Host, Bytes); }

void acc_copyout(void *Host, size_t Bytes) {
  exitBytes(__func__, bytesClause(Clause::CopyOut, Host, Bytes), /*Finalize=*/false);
}
void acc_copyout_finalize(void *Host, size_t Bytes) {
  exitBytes(__func__, bytesClause(Clause::CopyOut, Host, Bytes), /*Finalize=*/true);
}
void acc_delete(const void *Host, size_t Bytes) {
  exitBytes(__func__, bytesClause(Clause::Delete, Host, Bytes), /*Finalize=*/false);
}
void acc_delete_finalize(const void *Host, size_t Bytes) {
  exitBytes(__func__, bytesClause(Clause::Delete, Host, Bytes), /*Finalize=*/true);
}

void acc_update_device(const void *Host, size_t Bytes) {
  updateBytes(__func__, bytesClause(Clause::CopyIn, Host, Bytes));
}
void acc_update_self(void *Host, size_t Bytes) {
  updateBytes(__func__, bytesClause(Clause::CopyOut, Host, Bytes));
}

void acc_map_data(void *Host, void *Device, size_t Bytes) {
  const RoutineCall Call(__func__);
  if (Call.onHost())
    return;
  if (!Host || !Device || Bytes == 0)
    fail("a pointer is null, or the size is zero");
  Mapping Entry;
  Entry.Host = {addressOf(Host), addressOf(Host) + Bytes};
  if (const Mapping *Old = Call->table().firstOverlap(Entry.Host))
    fail("the data overlaps " + Old->Description + ", mapped at " + Old->Origin.text());
  Entry.DeviceBegin = addressOf(Device);
  Entry.Description = bytesClause(Clause::Create, Host, Bytes).front().describe();
  Entry.Origin = currentSite();
  Entry.Bases = {Entry.Host.Begin};
  Entry.DynamicCount = 1;
  Entry.IsUserMemory = Entry.IsExposed = true;
  Call->table().insert(std::move(Entry));
}

void acc_unmap_data(void *Host) {
  const RoutineCall Call(__func__);
  if (Call.onHost())
    return;
  const Mapping *Entry = Call->table().containing({addressOf(Host), addressOf(Host) + 1});
  if (!Entry || !Entry->IsUserMemory || Entry->IsUnified || Entry->Host.Begin != addressOf(Host))
    fail("the address was not given to acc_map_data");
  if (Entry->StructuredCount != 0)
    fail("a data or compute region still uses the data");
  Call->table().erase(*Entry);
}

void *acc_deviceptr(const void *Host) {
  const RoutineCall Call(__func__);
  if (Call.onHost())
    return const_cast<void *>(Host);
  return expose(Call->table().containing({addressOf(Host), addressOf(Host) + 1}), Host);
}

void *acc_hostptr(const void *Device) {
  const RoutineCall Call(__func__);
  if (Call.onHost())
    return const_cast<void *>(Device);
  const Mapping *Entry = Call->table().withDeviceAddress(addressOf(Device));
  return Entry ? pointerTo(Entry->Host.Begin + (addressOf(Device) - Entry->DeviceBegin)) : nullptr;
}

int acc_is_present(const void *Host, size_t Bytes) {
  const RoutineCall Call(__func__);
  const Range Wanted{addressOf(Host), addressOf(Host) + (Bytes == 0 ? 1 : Bytes)};
  return Call.onHost() || Call->table().containing(Wanted) ? 1 : 0;
}

void acc_memcpy_to_device(void *To, const void *From, size_t Bytes) {
  copyBytes(__func__, To, From, Bytes, Direction::ToDevice);
}
void acc_memcpy_from_device(void *To, const void *From, size_t Bytes) {
  copyBytes(__func__, To, From, Bytes, Direction::ToHost);
}
void acc_memcpy_device(void *To, const void *From, size_t Bytes) {
  copyBytes(__func__, To, From, Bytes, Direction::WithinDevice);
}

} // extern "C"
} // namespace acc2cuda::runtime
