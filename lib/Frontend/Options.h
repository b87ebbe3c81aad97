#ifndef ACC2CUDA_FRONTEND_OPTIONS_H
#define ACC2CUDA_FRONTEND_OPTIONS_H

#include <set>
#include <string>

namespace acc2cuda::frontend {

struct Options {
  bool IsStrict = false;
  /// OpenARC's readings win where they conflict with the standard.
  bool IsOpenArc = false;
  /// The host's heap is shared with the device, and so needs no copies.
  bool HasManagedHeap = false;
  /// `p[n]` in a clause means `p[0:n]`, as it did to PGI's compilers.
  bool HasLegacySections = false;
  bool IgnoresAsync = false;
  /// Files tell each other at run time which of their functions only start regions.
  bool SharesSummaries = false;
  /// The host's cores share the loops, so the analysis must see what the host runs.
  bool IsForCores = false;
  /// The output may hold absolute paths.
  bool KeepsFullPaths = false;
  /// The clauses that plug-ins add to `#pragma openarc`.
  std::set<std::string> CustomClauses;
};

} // namespace acc2cuda::frontend

#endif
