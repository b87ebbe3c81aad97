// ACC2CUDA_NOTIFY, and the ranges that Nsight shows.
#ifndef ACC2CUDA_RUNTIME_PROFILE_TRACE_H
#define ACC2CUDA_RUNTIME_PROFILE_TRACE_H

#include "Runtime/Profile/Wording.h"
#include "Runtime/Settings.h"

namespace acc2cuda::runtime {

inline bool traces(Topic Which) { return (settings().Traced & Which) != 0; }
/// Prints \p Text with the current site and its queue.
void trace(const std::string &Text);

/// The life of a construct.
class TracedRegion {
public:
  explicit TracedRegion(const Site &Where);
  TracedRegion(const TracedRegion &) = delete;
  TracedRegion &operator=(const TracedRegion &) = delete;
  ~TracedRegion();

private:
  void say(const char *Verb) const;

  Site Where;
};

} // namespace acc2cuda::runtime

#endif
