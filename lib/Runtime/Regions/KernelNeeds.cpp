#include "Runtime/Regions/KernelNeeds.h"

#include <algorithm>
#include <mutex>

namespace acc2cuda {
namespace {

struct DeviceFiles {
  static DeviceFiles &get() {
    static auto &Instance = *new DeviceFiles;
    return Instance;
  }

  std::mutex Lock;
  std::vector<const DeviceCode *> List;
};

thread_local Needs StatedNeeds;

} // namespace

KernelNeeds::KernelNeeds(Needs Wanted) : Outer(StatedNeeds) {
  StatedNeeds = {Outer.Flags | Wanted.Flags, Outer.FrameBytes + Wanted.FrameBytes};
}

KernelNeeds::~KernelNeeds() { StatedNeeds = Outer; }

DeviceCode::DeviceCode(const void *Symbol, Needs OfExportedRoutines)
    : Symbol(Symbol), OfExportedRoutines(OfExportedRoutines) {
  const std::scoped_lock Guard(DeviceFiles::get().Lock);
  DeviceFiles::get().List.push_back(this);
}

DeviceCode::~DeviceCode() {
  const std::scoped_lock Guard(DeviceFiles::get().Lock);
  std::vector<const DeviceCode *> &List = DeviceFiles::get().List;
  List.erase(std::find(List.begin(), List.end(), this));
}

Needs runtime::needsOfLaunch() {
  Needs Result = StatedNeeds;
  if ((Result.Flags & CallsOtherFiles) == 0)
    return Result;
  const std::scoped_lock Guard(DeviceFiles::get().Lock);
  int Callers = 0;
  for (const DeviceCode *File : DeviceFiles::get().List) {
    Result.Flags |= File->OfExportedRoutines.Flags;
    Result.FrameBytes = std::max(Result.FrameBytes, File->OfExportedRoutines.FrameBytes);
    Callers += (File->OfExportedRoutines.Flags & CallsOtherFiles) != 0 ? 1 : 0;
  }
  // The routines of two files may call each other.
  Result.Flags = (Result.Flags & ~CallsOtherFiles) | (Callers > 1 ? Recurses : 0);
  return Result;
}

std::vector<const void *> runtime::resourceSymbols() {
  const std::scoped_lock Guard(DeviceFiles::get().Lock);
  std::vector<const void *> Symbols;
  for (const DeviceCode *File : DeviceFiles::get().List)
    Symbols.push_back(File->Symbol);
  return Symbols;
}

} // namespace acc2cuda
