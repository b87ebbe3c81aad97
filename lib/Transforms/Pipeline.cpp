#include "Transforms/Pipeline.h"

#include "Analysis/IntegerSets.h"
#include "IR/Verifier.h"
#include "Transforms/Passes.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using ir::Phase;

Pipeline::Pipeline() {
  const auto Adder = [&](bool IsOptional) {
    return [this, IsOptional](const char *Name, PassFunction *Run, const char *Purpose) {
      const Phase Current = Passes.empty() ? Phase::Source : Passes.back().Leaves;
      Passes.push_back({Name, Run, Purpose, Current, Current, IsOptional});
    };
  };
  const auto Required = Adder(false);
  const auto Optional = Adder(true);
  const auto Reaches = [&](Phase Next) { Passes.back().Leaves = Next; };

  Optional("separate-members", separateMembers,
           "treat the members of a struct that is only read as variables");
  Required("find-barriers", findBarriers, "find the loops whose iterations meet at barriers");
  Required("find-reductions", findReductions, "find reductions that have no clause");
  Required("privatise", privatise, "give each iteration its own indices and temporaries");
  Required("privatise-scratch", privatiseScratch, "likewise for small arrays and structs");
  Required("check-accesses", checkAccesses, "warn of sure races, and of overrun sections");
  Required("permute", permute, "reorder nests as 'transform permute' says");
  Required("host-version", writeHostVersion, "cut loops at their barriers, for the host");
  Required("infer-data", inferData, "add data clauses, with extents from the accesses");
  Required("describe-uses", describeUses, "tell ACC2CUDA_CHECK what is read and written");
  Optional("drop-copies", dropCopies, "do not copy in what the region overwrites");
  Optional("hoist-transfers", hoistTransfers, "keep data on the device during a host loop");
  Required("copy-firstprivates", copyFirstPrivates, "copy the firstprivates that change");
  Required("split", split, "cut a region into kernels and the host code between them");
  Reaches(Phase::Kernels);

  Optional("join-regions", joinRegions, "let a light region do the work of those after it");
  Passes.back().SpansRegions = true;
  Optional("sink-sweeps", sinkSweeps, "make a loop that updates the same elements innermost");
  Optional("fuse", fuse, "join adjacent nests that share an array");
  Optional("promote-elements", promoteElements, "keep an element that a loop updates in a scalar");
  Required("parallelise", parallelise, "decide which 'auto' loops are independent");
  Required("plan-cores", planCores, "choose the loops for OpenMP, under --multicore");
  Optional("find-wavefronts", findWavefronts, "run a nest that needs its neighbours in waves");
  Optional("find-scans", findScans, "run a loop with a running total in parallel");
  Optional("distribute", distribute, "give each part of a short outer loop a kernel");
  Optional("sink-scalars", sinkScalars, "move scalar code inwards to make nests tight");
  Optional("spread-nests", spreadNests, "give all loops of a tight nest the levels of each");
  Required("order-reductions", orderReductions, "keep the order where a result depends on it");
  Required("deal-chunks", dealChunks, "cut 'gang(static:)' loops into their chunks");
  Optional("privatise-sums", privatiseSums, "give each block its own copy of a histogram");
  Optional("tile-contractions", tileContractions, "tile nests like a matrix product");
  Optional("tile-all-pairs", tileAllPairs, "stage what every iteration sweeps over");
  Optional("stage-transposes", stageTransposes,
           "turn data that is read across the order of the stores");
  Optional("widen-accesses", widenAccesses, "load and store 16 bytes at a time");
  Optional("share-rows", shareRows, "fit the threads of an inner reduction to its size");
  Optional("keep-in-thread", keepLoopsInThread, "let one thread run short inner loops");
  Required("choose-levels", chooseLevels, "share gangs and threads among the loops");
  Reaches(Phase::Levels);

  Optional("interchange", interchange, "make the unit-stride loop the innermost");
  Optional("carry-elements", carryElements, "keep what a recurrence reuses in registers");
  Required("map-loops", mapLoops, "give loops their CUDA axes, and blocks their shape");
  Reaches(Phase::Mapped);

  Required("apply-hints", applyHints, "keep data where 'openarc cuda' clauses say");
  Optional("coarsen", coarsen, "give a thread several iterations of a light loop");
  Optional("narrow-counters", narrowCounters, "count in 32 bits where that cannot overflow");
  Optional("align-warps", alignWarps, "start warps at the start of a row");
  Optional("alternate-order", alternateOrder, "start a kernel where the one before it ended");
  Required("fit-gang-calls", fitGangCalls, "let all threads of a kernel call its gang routine");
  Required("size-launches", sizeLaunches, "compute each grid and block on the host");
  Reaches(Phase::Sized);

  Required("explain", explain, "report each loop's schedule, and likely races");
  Required("check-sums", checkSums, "test at launch that no 64-bit sum passes 2^63");
  Required("place-storage", placeStorage, "put shared variables where all threads see them");
  Optional("skip-waits", skipWaits, "start a region without waiting for the one before it");
  Required("lower-reductions", lowerReductions, "add partial results and combine them");
  Required("guard-barriers", guardBarriers, "bring threads with no iteration to each barrier");
  Required("predicate", predicate, "let one thread run a team's stores, and add barriers");
  Optional("restrict", restrictPointers, "tell nvcc which pointers do not overlap");
  Required("allocate-storage", allocateStorage, "lay out private data in shared or global memory");
  Required("lower-loops", lowerLoops, "turn partitioned loops into a thread's share");
  Reaches(Phase::Lowered);

  Required("lower-sums", lowerSums, "set up the copies of privatise-sums, and add them up");
  Required("outline", outline, "find each kernel's parameters");
  Reaches(Phase::Outlined);

  Optional("name-extents", nameExtents, "compute each trip count and extent once on the host");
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
