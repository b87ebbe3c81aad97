// Catches the host at memory that a queue has yet to fill, by taking away its access to the pages
// that lie wholly inside.
#ifndef ACC2CUDA_RUNTIME_CHECKS_PAGEGUARDS_H
#define ACC2CUDA_RUNTIME_CHECKS_PAGEGUARDS_H

#include "Runtime/PresentTable.h"

namespace acc2cuda::runtime {

/// \p Message comes out, once, when the host touches \p Host.
void guardPages(Range Host, std::string Message);
void unguardPages(Range Host);

/// While one lives, the runtime may touch any of that memory.
class GuardsLifted {
public:
  GuardsLifted();
  GuardsLifted(const GuardsLifted &) = delete;
  GuardsLifted &operator=(const GuardsLifted &) = delete;
  ~GuardsLifted();
};

} // namespace acc2cuda::runtime

#endif
