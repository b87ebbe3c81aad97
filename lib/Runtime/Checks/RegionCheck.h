// What ACC2CUDA_CHECK does for one run of a compute construct.
#ifndef ACC2CUDA_RUNTIME_CHECKS_REGIONCHECK_H
#define ACC2CUDA_RUNTIME_CHECKS_REGIONCHECK_H

#include "Runtime/Checks/Comparison.h"
#include "Runtime/Checks/PageGuards.h"
#include "acc2cuda/Region.h"

namespace acc2cuda::runtime {

/// It keeps other threads from the device's data for as long as it lives.
class RegionCheck {
public:
  /// For the current site.
  explicit RegionCheck(DataEnvironment &Data);

  /// \p Entry is the mapping that holds the data, or null. A scalar that the host holds has none.
  void add(Use Kind, const char *Name, const Section &Part, Mapping *Entry);
  /// Of the data that was added last.
  void setMembers(const char *Text);
  void beforeLaunch();
  /// Returns whether the host is to run the region too.
  bool afterDevice();
  void afterRegion();

private:
  struct Described {
    Use Kind;
    Mapping *Entry;
    Range Part;
    bool UsesAll;
    Contents Shape;
  };

  void checkData(const Described &Item);

  DataEnvironment &Data;
  std::unique_lock<std::recursive_mutex> Locked;
  GuardsLifted Allowed;
  /// The checks that take time are for the first runs alone, if the user says so.
  bool IsThorough;
  bool HasEndedOnDevice = false, RunsOnHost = false;
  /// Since the last launch.
  std::vector<Described> Added;
  bool WasLastAdded = false;
  Reach Used{Data};
  Comparison WithHost{Used};
};

} // namespace acc2cuda::runtime

#endif
