// Takes a compute region from the user's statements to host code and kernels.
#ifndef ACC2CUDA_TRANSFORMS_PIPELINE_H
#define ACC2CUDA_TRANSFORMS_PIPELINE_H

#include "Transforms/Passes.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace acc2cuda::transforms {

struct Pass {
  const char *Name;
  PassFunction *Run;
  /// The program is right without it.
  bool IsOptional;
  const char *Purpose;
};

llvm::ArrayRef<Pass> passes();

struct PipelineOptions {
  bool Optimises = true;
  std::set<std::string> Disabled, PrintAfter;
};

/// Stops at the first error. What PrintAfter asks for goes to \p Dumps.
void runPipeline(ir::Region &Code, const PipelineOptions &Options, ir::Diagnostics &Report,
                 llvm::raw_ostream &Dumps);

} // namespace acc2cuda::transforms

#endif
