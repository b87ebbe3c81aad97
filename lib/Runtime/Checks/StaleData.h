// Finds device data that the host has changed since the last copy. Each mapping keeps the host's
// bytes as they were then.
#ifndef ACC2CUDA_RUNTIME_CHECKS_STALEDATA_H
#define ACC2CUDA_RUNTIME_CHECKS_STALEDATA_H

#include "Runtime/Checks/Contents.h"
#include "Runtime/Device.h"

namespace acc2cuda::runtime {

/// The host's bytes in \p Part are no news to the device, for now.
void noteFresh(Mapping &Entry, Range Part);
/// Warns, once for the current site and variable, if some of \p Part is stale.
void checkFresh(Device &Target, const Mapping &Entry, Range Part, const Contents &Shape);

} // namespace acc2cuda::runtime

#endif
