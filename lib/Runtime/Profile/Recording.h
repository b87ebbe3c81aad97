// Collects the profile, which comes out when the program ends. All goes to the current site.
#ifndef ACC2CUDA_RUNTIME_PROFILE_RECORDING_H
#define ACC2CUDA_RUNTIME_PROFILE_RECORDING_H

#include "Runtime/Profile/Records.h"

namespace acc2cuda::runtime {

/// For when a device has been opened. It does nothing unless a profile is wanted.
void startProfile(const std::string &DeviceName);
/// For before a device is closed.
void finishTimings();

void recordEntry();
void recordHostRun(double Seconds);
/// \p Capacity is that of KernelRecord.
void recordLaunch(const std::string &Name, const Grid &Blocks, const Block &Threads,
                  long long Capacity, Timing Took);
/// \p HasArrived says that \p Host now holds what was moved.
void recordTransfer(const std::string &Name, const void *Host, const Rows &Shape, Direction Way,
                    bool HasArrived, Timing Took);
void recordDigest(Digest Result);

} // namespace acc2cuda::runtime

#endif
