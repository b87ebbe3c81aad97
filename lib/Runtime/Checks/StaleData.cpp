#include "Runtime/Checks/StaleData.h"

#include "Runtime/Checks/PageGuards.h"

namespace acc2cuda::runtime {

void noteFresh(Mapping &Entry, Range Part) {
  const GuardsLifted Allowed;
  if (!Entry.Shadow.empty())
    std::memcpy(&Entry.Shadow[Part.Begin - Entry.Host.Begin], pointerTo(Part.Begin), Part.size());
}

void checkFresh(Device &Target, const Mapping &Entry, Range Part, const Contents &Shape) {
  if (Entry.Shadow.empty())
    return;
  const GuardsLifted Allowed;
  const char *Host = static_cast<char *>(pointerTo(Part.Begin));
  const char *Then = &Entry.Shadow[Part.Begin - Entry.Host.Begin];
  std::vector<char> OnDevice;
  for (std::size_t At = 0; (At = nextDifference(Host, Then, At, Part.size())) < Part.size(); ++At) {
    // The program may have brought the device up to date by other means.
    if (OnDevice.empty()) {
      OnDevice.resize(Part.size());
      Target.copy(OnDevice.data(), pointerTo(Entry.toDevice(Part.Begin)), {Part.size()},
                  Direction::ToHost, nullptr);
    }
    const Address Byte = Part.Begin + At;
    if (OnDevice[At] == Host[At] ||
        Entry.Attached.count(Byte / sizeof(void *) * sizeof(void *)) != 0)
      continue;
    const std::string Place = currentSite().text();
    noticeOnce(Place + ": warning: the region uses stale data: the host has changed '" +
                   Shape.nameAt(Shape.numberAt(Byte).At) + "' since " + Entry.LastCopied.text() +
                   "; add 'update device' before the region",
               Place + " stale " + Shape.Name);
    return;
  }
}

} // namespace acc2cuda::runtime
