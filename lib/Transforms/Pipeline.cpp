#include "Transforms/Pipeline.h"

#include "Analysis/IntegerSets.h"
#include "IR/Printer.h"
#include "IR/Verifier.h"

namespace acc2cuda::transforms {

llvm::ArrayRef<Pass> passes() {
  constexpr bool Required = false;
  constexpr bool Optional = true;
  static constexpr Pass List[] = {
      {"find-barriers", findBarriers, Required, "find the loops whose iterations meet at barriers"},
      {"find-reductions", findReductions, Required, "find reductions that have no clause"},
      {"privatise", privatise, Required, "give each iteration its own indices and temporaries"},
      {"privatise-scratch", privatiseScratch, Required, "likewise for small arrays and structs"},
      {"check-accesses", checkAccesses, Required, "warn of sure races, and of overrun sections"},
      {"permute", permute, Required, "reorder nests as 'transform permute' says"},
      {"host-version", writeHostVersion, Required, "cut loops at their barriers, for the host"},
      {"infer-data", inferData, Required, "add data clauses, with extents from the accesses"},
      {"describe-uses", describeUses, Required, "tell ACC2CUDA_CHECK what is read and written"},
      {"drop-copies", dropCopies, Optional, "do not copy in what the region overwrites"},
      {"hoist-transfers", hoistTransfers, Optional, "keep data on the device during a host loop"},
      {"copy-firstprivates", copyFirstPrivates, Required, "copy the firstprivates that change"},
      {"split", split, Required, "cut a region into kernels and the host code between them"},
      {"sink-sweeps", sinkSweeps, Optional, "make a loop that updates the same elements innermost"},
      {"fuse", fuse, Optional, "join adjacent nests that share an array"},
      {"promote-elements", promoteElements, Optional,
       "keep an element that a loop updates in a scalar"},
      {"parallelise", parallelise, Required, "decide which 'auto' loops are independent"},
      {"plan-cores", planCores, Required, "choose the loops for OpenMP, under --multicore"},
      {"sink-scalars", sinkScalars, Optional, "move scalar code inwards to make nests tight"},
      {"order-reductions", orderReductions, Required,
       "keep the order where a result depends on it"},
      {"deal-chunks", dealChunks, Required, "cut 'gang(static:)' loops into their chunks"},
      {"privatise-sums", privatiseSums, Optional, "give each block its own copy of a histogram"},
      {"tile-contractions", tileContractions, Optional, "tile nests like a matrix product"},
      {"tile-all-pairs", tileAllPairs, Optional, "stage what every iteration sweeps over"},
      {"stage-transposes", stageTransposes, Optional,
       "turn data that is read across the order of the stores"},
      {"widen-accesses", widenAccesses, Optional, "load and store 16 bytes at a time"},
      {"share-rows", shareRows, Optional, "fit the threads of an inner reduction to its size"},
      {"choose-levels", chooseLevels, Required, "share gangs and threads among the loops"},
      {"interchange", interchange, Optional, "make the unit-stride loop the innermost"},
      {"map-loops", mapLoops, Required, "give loops their CUDA axes, and blocks their shape"},
      {"apply-hints", applyHints, Required, "keep data where 'openarc cuda' clauses say"},
      {"coarsen", coarsen, Optional, "give a thread several iterations of a light loop"},
      {"narrow-counters", narrowCounters, Optional, "count in 32 bits where that cannot overflow"},
      {"align-warps", alignWarps, Optional, "start warps at the start of a row"},
      {"alternate-order", alternateOrder, Optional, "start a kernel where the one before it ended"},
      {"size-launches", sizeLaunches, Required, "compute each grid and block on the host"},
      {"explain", explain, Required, "report each loop's schedule, and likely races"},
      {"check-sums", checkSums, Required, "test at launch that no 64-bit sum passes 2^63"},
      {"place-storage", placeStorage, Required, "put shared variables where all threads see them"},
      {"skip-waits", skipWaits, Optional, "start a region without waiting for the one before it"},
      {"lower-reductions", lowerReductions, Required, "add partial results and combine them"},
      {"guard-barriers", guardBarriers, Required,
       "bring threads with no iteration to each barrier"},
      {"predicate", predicate, Required, "let one thread run a team's stores, and add barriers"},
      {"restrict", restrictPointers, Optional, "tell nvcc which pointers do not overlap"},
      {"allocate-storage", allocateStorage, Required,
       "lay out private data in shared or global memory"},
      {"lower-loops", lowerLoops, Required, "turn partitioned loops into a thread's share"},
      {"lower-sums", lowerSums, Required, "set up the copies of privatise-sums, and add them up"},
      {"outline", outline, Required, "find each kernel's parameters"},
  };
  return List;
}

void runPipeline(ir::Region &Code, const PipelineOptions &Options, ir::Diagnostics &Report,
                 llvm::raw_ostream &Dumps) {
  bool HasSaidSo = false;
  for (const Pass &Step : passes()) {
    const bool IsWanted = Options.Optimises && Options.Disabled.count(Step.Name) == 0;
    if (IsWanted || !Step.IsOptional)
      Step.Run(Code, Report);
    if (analysis::renewBudget() && !std::exchange(HasSaidSo, true))
      Report.remark(Code.Where, "some subscripts of this region are too complex to analyse, so it "
                                "gets the cautious translation");
    if (Options.PrintAfter.count(Step.Name) != 0)
      Dumps << "after " << Step.Name << ": " << ir::dump(Code);
    if (Report.hasErrors())
      return;
    if (const std::string Problem = ir::verify(Code); !Problem.empty()) {
      Report.error(Code.Where, std::string("internal error after ") + Step.Name + ": " + Problem);
      return;
    }
  }
}

} // namespace acc2cuda::transforms
