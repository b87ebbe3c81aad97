#include "Transforms/Pipeline.h"

#include "Analysis/IntegerSets.h"
#include "IR/Verifier.h"
#include "Transforms/Passes.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using ir::Phase;

void Pipeline::required(const char *Name, PassFunction *Run, const char *Purpose) {
  const Phase Current = Passes.empty() ? Phase::Source : Passes.back().Leaves;
  Passes.push_back({Name, Run, Purpose, Current, Current, /*IsOptional=*/false});
}

void Pipeline::optional(const char *Name, PassFunction *Run, const char *Purpose) {
  required(Name, Run, Purpose);
  Passes.back().IsOptional = true;
}

Pipeline::Pipeline() {
  addRestructuring();
  addMappingAndLowering();
}

void Pipeline::addRestructuring() {
  optional("separate-members", separateMembers,
           "treat the members of a struct that is only read as variables");
  required("find-barriers", findBarriers, "find the loops whose iterations meet at barriers");
  required("find-reductions", findReductions, "find reductions that have no clause");
  required("privatise", privatise, "give each iteration its own indices and temporaries");
  required("privatise-scratch", privatiseScratch, "likewise for small arrays and structs");
  required("check-accesses", checkAccesses, "warn of sure races, and of overrun sections");
  required("permute", permute, "reorder nests as 'transform permute' says");
  required("host-version", writeHostVersion, "cut loops at their barriers, for the host");
  required("infer-data", inferData, "add data clauses, with extents from the accesses");
  required("describe-uses", describeUses, "tell ACC2CUDA_CHECK what is read and written");
  optional("drop-copies", dropCopies, "do not copy in what the region overwrites");
  optional("hoist-transfers", hoistTransfers, "keep data on the device during a host loop");
  required("copy-firstprivates", copyFirstPrivates, "copy the firstprivates that change");
  required("split", split, "cut a region into kernels and the host code between them");
  reaches(Phase::Kernels);

  optional("block-factorisations", blockFactorisations,
           "take the steps of an elimination 32 at a time");
  Passes.back().SpansRegions = true;
  optional("tile-diagonals", tileDiagonals,
           "run a loop over anti-diagonals as a wavefront of tiles");
  Passes.back().SpansRegions = true;
  optional("join-time-steps", joinTimeSteps, "run several steps of a stencil in one kernel");
  Passes.back().SpansRegions = true;
  optional("swap-grids", swapGrids, "alternate between two grids in place of copying one back");
  Passes.back().SpansRegions = true;
  optional("pass-by-value", passByValue, "make a kernel's argument of a struct that is only read");
  optional("join-regions", joinRegions, "let a light region do the work of those after it");
  Passes.back().SpansRegions = true;
  optional("sink-sweeps", sinkSweeps, "make a loop that updates the same elements innermost");
  optional("fuse", fuse, "join adjacent nests that share an array");
  optional("promote-elements", promoteElements, "keep an element that a loop updates in a scalar");
  required("parallelise", parallelise, "decide which 'auto' loops are independent");
  required("plan-cores", planCores, "choose the loops for OpenMP, under --multicore");
  optional("find-wavefronts", findWavefronts, "run a nest that needs its neighbours in waves");
  optional("find-scans", findScans, "run a loop with a running total in parallel");
  optional("distribute", distribute, "give each part of a short outer loop a kernel");
  optional("sink-scalars", sinkScalars, "move scalar code inwards to make nests tight");
  optional("spread-nests", spreadNests, "give all loops of a tight nest the levels of each");
  required("order-reductions", orderReductions, "keep the order where a result depends on it");
  required("deal-chunks", dealChunks, "cut 'gang(static:)' loops into their chunks");
  optional("privatise-sums", privatiseSums, "give each block its own copy of a histogram");
  optional("tile-contractions", tileContractions, "tile nests like a matrix product");
  optional("tile-all-pairs", tileAllPairs, "stage what every iteration sweeps over");
  optional("stage-transposes", stageTransposes,
           "turn data that is read across the order of the stores");
  optional("stage-sweeps", stageSweeps, "move the rows of a line solver through shared memory");
  optional("widen-accesses", widenAccesses, "load and store 16 bytes at a time");
  optional("widen-stencils", widenStencils, "likewise in stencils, with neighbours in registers");
  optional("share-rows", shareRows, "fit the threads of an inner reduction to its size");
  optional("keep-in-thread", keepLoopsInThread, "let one thread run short inner loops");
  required("choose-levels", chooseLevels, "share gangs and threads among the loops");
  reaches(Phase::Levels);
}

void Pipeline::addMappingAndLowering() {
  optional("drop-stores", dropStores, "leave out the stores that a test at launch has ruled out");
  optional("interchange", interchange, "make the unit-stride loop the innermost");
  optional("carry-elements", carryElements, "keep what a recurrence reuses in registers");
  required("map-loops", mapLoops, "give loops their CUDA axes, and blocks their shape");
  reaches(Phase::Mapped);

  required("apply-hints", applyHints, "keep data where 'openarc cuda' clauses say");
  optional("coarsen", coarsen, "give a thread several iterations of a light loop");
  optional("split-interiors", splitInteriors,
           "leave out a stencil's tests for its edges inside them");
  optional("narrow-counters", narrowCounters, "count in 32 bits where that cannot overflow");
  optional("align-warps", alignWarps, "start warps at the start of a row");
  optional("alternate-order", alternateOrder, "start a kernel where the one before it ended");
  optional("spread-blocks", spreadBlocks, "give a small launch smaller blocks, and more of them");
  required("fit-gang-calls", fitGangCalls, "let all threads of a kernel call its gang routine");
  required("size-launches", sizeLaunches, "compute each grid and block on the host");
  reaches(Phase::Sized);

  required("explain", explain, "report each loop's schedule, and likely races");
  required("check-sums", checkSums, "test at launch that no 64-bit sum passes 2^63");
  required("place-storage", placeStorage, "put shared variables where all threads see them");
  optional("skip-waits", skipWaits, "start a region without waiting for the one before it");
  Passes.back().RunOnHostCode = skipWaitsAcrossFiles;
  required("lower-reductions", lowerReductions, "add partial results and combine them");
  required("guard-barriers", guardBarriers, "bring threads with no iteration to each barrier");
  required("predicate", predicate, "let one thread run a team's stores, and add barriers");
  optional("restrict", restrictPointers, "tell nvcc which pointers do not overlap");
  optional("prefetch-sweeps", prefetchSweeps, "fetch what a thread's later iterations will read");
  required("allocate-storage", allocateStorage, "lay out private data in shared or global memory");
  required("lower-loops", lowerLoops, "turn partitioned loops into a thread's share");
  reaches(Phase::Lowered);

  required("lower-sums", lowerSums, "set up the copies of privatise-sums, and add them up");
  required("shield-subscripts", shieldSubscripts, "keep nvcc from misreading narrow subscripts");
  required("outline", outline, "find each kernel's parameters");
  reaches(Phase::Outlined);

  optional("keep-totals", keepTotals, "start the next kernel while a total is still on the device");
  Passes.back().SpansRegions = true;
  optional("name-extents", nameExtents, "compute each trip count and extent once on the host");
}

llvm::Expected<const Pass &> Pipeline::find(llvm::StringRef Name) const {
  const auto Found = llvm::find_if(Passes, [&](const Pass &Step) { return Step.Name == Name; });
  if (Found == Passes.end())
    return llvm::createStringError("there is no pass '" + Name + "'; see --list-passes");
  return *Found;
}

llvm::Error Pipeline::addPassAfter(llvm::StringRef Earlier, std::string Name, PassFunction *Run,
                                   std::string Purpose) {
  llvm::Expected<const Pass &> Before = find(Earlier);
  if (!Before)
    return Before.takeError();
  if (!llvm::errorToBool(find(Name).takeError()))
    return llvm::createStringError("there is a pass '" + Name + "' already");
  Passes.insert(
      Passes.begin() + (&*Before - Passes.data()) + 1,
      {std::move(Name), Run, std::move(Purpose), Before->Leaves, Before->Leaves, true, true});
  return llvm::Error::success();
}

llvm::Error Pipeline::loadPlugin(const std::string &Path) {
  // With no directory, the system would search for the name.
  llvm::SmallString<256> Whole(Path);
  if (const std::error_code Failure = llvm::sys::fs::make_absolute(Whole))
    return llvm::createFileError(Path, Failure);
  std::string Reason;
  auto Library = llvm::sys::DynamicLibrary::getPermanentLibrary(Whole.c_str(), &Reason);
  if (!Library.isValid())
    return llvm::createStringError("cannot load a plug-in: " + Reason);
  void *Entry = Library.getAddressOfSymbol("acc2cudaRegisterPasses");
  if (!Entry)
    return llvm::createStringError("'" + Path + "' does not define acc2cudaRegisterPasses");
  if (llvm::Error Failure = reinterpret_cast<decltype(&acc2cudaRegisterPasses)>(Entry)(*this))
    return llvm::createFileError(Path, std::move(Failure));
  return llvm::Error::success();
}

void Pipeline::list(llvm::raw_ostream &Out) const {
  for (const Pass &Step : Passes)
    Out << llvm::formatv("{0,-19} {1,-10}{2}\n", Step.Name,
                         Step.IsOptional ? "optional" : "required", Step.Purpose);
}

/// Returns false after an error.
static bool runPass(const Pass &Step, ir::Region &Code, PassContext &Context) {
  if (Code.Reached != Step.Needs) {
    Context.Report.error(Code.Where, "the pass '" + Step.Name + "' needs the phase '" +
                                         spelling(Step.Needs) + "', and this region is in '" +
                                         spelling(Code.Reached) + "'");
    return false;
  }
  Step.Run(Code, Context);
  Code.Reached = Step.Leaves;
  if (Context.Report.hasErrors())
    return false;
  const std::string Problem = ir::verify(Code);
  if (!Problem.empty())
    Context.Report.error(Code.Where, "internal error after " + Step.Name + ": " + Problem);
  return Problem.empty();
}

void runPasses(llvm::ArrayRef<const Pass *> Passes, ir::Module &Program, ir::Schedule &Tuning,
               ir::Diagnostics &Report,
               llvm::function_ref<void(const Pass &, ir::Region &)> AfterEach) {
  analysis::HostFlow Host(Program);
  PassContext Context{Program, Report, Tuning, Host};
  for (const Pass *Step : Passes)
    if (Step->RunOnHostCode)
      Step->RunOnHostCode(Context);
  std::set<const ir::Region *> TooComplex;
  while (!Passes.empty()) {
    const llvm::ArrayRef<const Pass *> Stage =
        Passes.front()->SpansRegions ? Passes.take_front()
                                     : Passes.take_until(std::mem_fn(&Pass::SpansRegions));
    Passes = Passes.drop_front(Stage.size());
    for (ir::Region &Code :
         llvm::make_filter_range(Program.Regions, std::mem_fn(&ir::Region::isCompute))) {
      for (const Pass *Step : Stage) {
        if (!runPass(*Step, Code, Context))
          return;
        if (analysis::renewBudget() && TooComplex.insert(&Code).second)
          Report.remark(Code.Where,
                        "some subscripts of this region are too complex to analyse, so it "
                        "gets the cautious translation");
        if (AfterEach)
          AfterEach(*Step, Code);
      }
    }
  }
}

} // namespace acc2cuda::transforms
