// How the trace, the profile and the checks spell things.
#ifndef ACC2CUDA_RUNTIME_PROFILE_WORDING_H
#define ACC2CUDA_RUNTIME_PROFILE_WORDING_H

#include "Runtime/Device.h"
#include "Runtime/Error.h"

namespace acc2cuda::runtime {

/// Such as `2.5 MiB`.
std::string bytesText(double Bytes);
/// With a full stop, whatever the program's locale.
std::string numberText(double Value, int Digits, bool IsFixed = false);
/// Such as `64 x 4`.
std::string sizeText(long long X, long long Y, long long Z);
/// Such as ` on queue 1`. Empty for synchronous work.
std::string queueText(int Queue);
const char *constructText(acc_construct_t Kind);
const char *directionText(Direction Way);
/// As the generated code has it.
std::string kernelName(Device &Target, const KernelCall &Call);

} // namespace acc2cuda::runtime

#endif
