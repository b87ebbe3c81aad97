// The sizes that passes are free to choose for a kernel, and the values that tuning has fixed.
#ifndef ACC2CUDA_TUNING_SCHEDULE_H
#define ACC2CUDA_TUNING_SCHEDULE_H

#include "IR/Region.h"

namespace acc2cuda::ir {

struct Knob {
  std::int64_t Value = 0;
  /// The values that keep the kernel right. Empty in a schedule that was read.
  std::vector<std::int64_t> Options;
};

struct KernelSchedule {
  /// The file is named without its directory.
  std::string File, Kernel;
  /// A hash of the kernel's source, which stays the same when that moves to other lines.
  std::string Source;
  std::map<std::string, Knob> Knobs;
  Location Where;
  /// The hashes of the kernels that it replaces, whose entries apply to it. The closest is first.
  std::vector<std::string> Replaces{}; // NOLINT(readability-redundant-member-init): lists omit it.
};

class Schedule {
public:
  explicit Schedule(std::vector<KernelSchedule> Fixed = {}) : Fixed(std::move(Fixed)) {}

  /// The fixed value of a knob if it is one of \p Options, and else \p Default.
  std::int64_t choose(const Region &Code, const Launch &Kernel, const std::string &Name,
                      std::int64_t Default, std::vector<std::int64_t> Options);
  /// All that passes have asked for.
  const std::vector<KernelSchedule> &offered() const { return Offered; }
  /// Says which fixed values were used, and warns of those for \p MainFile that were not.
  void account(const std::string &MainFile, Location Start, Diagnostics &Report) const;

private:
  const KernelSchedule *fixedFor(const KernelSchedule &Own) const;

  std::vector<KernelSchedule> Fixed, Offered;
};

} // namespace acc2cuda::ir

#endif
