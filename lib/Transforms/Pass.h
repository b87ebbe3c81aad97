// What a pass is, and what it has beside its region.
#ifndef ACC2CUDA_TRANSFORMS_PASS_H
#define ACC2CUDA_TRANSFORMS_PASS_H

#include "Analysis/HostFlow.h"
#include "IR/Module.h"
#include "IR/Walk.h"
#include "Tuning/Schedule.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::transforms {

struct PassContext {
  ir::Module &Program;
  ir::Diagnostics &Report;
  /// Gives the sizes that the tuner may set.
  ir::Schedule &Tuning;
  analysis::HostFlow &Host;
};

/// It is called for each compute region.
using PassFunction = void(ir::Region &Code, PassContext &Context);

struct Pass {
  std::string Name;
  PassFunction *Run;
  std::string Purpose;
  /// The phase that a region must be in, and the one that the pass leaves it in.
  ir::Phase Needs, Leaves;
  /// The program is right without it.
  bool IsOptional;
  /// A plug-in has added it, so it runs under -O0 too.
  bool IsAdded = false;
  /// It changes other regions too, so all of them wait for each other before and after it.
  bool SpansRegions = false;
  /// What it does to the file as a whole, before any pass runs on a region.
  void (*RunOnHostCode)(PassContext &) = nullptr;
};

} // namespace acc2cuda::transforms

#endif
