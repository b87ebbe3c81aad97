// The stored form of a schedule, which docs/tuning.md describes.
#ifndef ACC2CUDA_TUNING_SCHEDULEFILE_H
#define ACC2CUDA_TUNING_SCHEDULEFILE_H

#include "Tuning/Schedule.h"

#include "llvm/Support/Error.h"

namespace acc2cuda::frontend {

llvm::Expected<std::vector<ir::KernelSchedule>> parseSchedule(llvm::StringRef Text);
/// A line of JSON for each kernel, with the value and the options of each knob.
void printKnobs(const ir::Schedule &Tuning, llvm::raw_ostream &Out);

} // namespace acc2cuda::frontend

#endif
