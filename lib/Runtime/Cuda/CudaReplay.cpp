#include "Runtime/Cuda/CudaReplay.h"

#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Events.h"
#include "Runtime/Settings.h"

#include <cstring>
#include <link.h>
#include <utility>

namespace acc2cuda::runtime {

/// The GPU may be idle while a run is held back, so a long one is cut into several.
constexpr std::size_t ShortestRun = 4, LongestRun = 32;
/// Making a graph takes about as long as this many replays save.
constexpr int RunsBeforeGraph = 4;
constexpr std::size_t MostSteps = 1 << 15;

namespace {

struct LaunchHead {
  KernelCall::Function Kernel;
  dim3 Blocks, Threads;
};

} // namespace

/// How many shared libraries have left. Another may now have kernels at the same addresses.
static unsigned long long countUnloads() {
  unsigned long long Count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Module, std::size_t, void *Result) {
        *static_cast<unsigned long long *>(Result) = Module->dlpi_subs;
        return 1;
      },
      &Count);
  return Count;
}

Replay::~Replay() { forgetAll(); }

bool Replay::isWanted() {
  static const bool IsAllowed = readSetting("ACC2CUDA_GRAPHS") != "0" &&
                                readSetting("CUDA_LAUNCH_BLOCKING") != "1" &&
                                !settings().Profiles && !settings().HasProfiler;
  return IsAllowed && !HasCallbacks;
}

void Replay::launch(const KernelCall &Call, dim3 Blocks, dim3 Threads) {
  const std::scoped_lock Guard(Lock);
  if (Run.empty() && !Graphs.empty() && std::exchange(Unloads, countUnloads()) != Unloads)
    forgetAll();
  const LaunchHead Head{Call.Kernel, Blocks, Threads};
  Packed.assign(reinterpret_cast<const char *>(&Head), sizeof Head);
  for (std::size_t Index = 0; Index < Call.ArgumentCount; ++Index)
    Packed.append(static_cast<const char *>(Call.Arguments[Index]), Call.ArgumentSizes[Index]);
  Step &Last = Run.empty() ? Root : *Run.back();
  const auto [Entry, IsNew] = Last.Next.try_emplace(Packed);
  Step &Launch = Entry->second;
  if (IsNew) {
    ++Steps;
    Launch.Bytes = &Entry->first;
    Launch.ArgumentSizes.assign(Call.ArgumentSizes, Call.ArgumentSizes + Call.ArgumentCount);
    Launch.Where = currentSite();
  }
  Run.push_back(&Launch);
  if (!Launch.LeadsToGraph)
    startHeld();
  if (Run.size() == LongestRun)
    flush();
}

void Replay::flush() {
  const std::scoped_lock Guard(Lock);
  if (Run.empty())
    return;
  Step &Last = *Run.back();
  if (!Last.Graph) {
    startHeld();
    if (Run.size() >= ShortestRun && ++Last.Ends == RunsBeforeGraph)
      makeGraph();
  }
  const bool IsHeld = std::exchange(Started, 0) == 0;
  Run.clear();
  if (IsHeld)
    checkCuda(cudaGraphLaunch(Last.Graph, nullptr), "launching the kernels");
  if (Steps > MostSteps)
    forgetAll();
}

/// The result points into \p Arguments.
cudaKernelNodeParams Replay::unpack(const Step &Launch, std::vector<void *> &Arguments) {
  LaunchHead Head{};
  std::memcpy(&Head, Launch.Bytes->data(), sizeof Head);
  char *Next = const_cast<char *>(Launch.Bytes->data()) + sizeof Head;
  Arguments.clear();
  for (const std::size_t Size : Launch.ArgumentSizes)
    Arguments.push_back(std::exchange(Next, Next + Size));
  return {reinterpret_cast<void *>(Head.Kernel),
          Head.Blocks,
          Head.Threads,
          0,
          Arguments.data(),
          nullptr};
}

void Replay::startHeld() {
  while (Started < Run.size()) {
    const Step &Launch = *Run[Started++];
    const SiteScope Scope(Launch.Where);
    const cudaKernelNodeParams Call = unpack(Launch, Arguments);
    checkLaunch(
        cudaLaunchKernel(Call.func, Call.gridDim, Call.blockDim, Call.kernelParams, 0, nullptr),
        Call.func);
  }
}

void Replay::makeGraph() {
  if (Graphs.empty())
    Unloads = countUnloads();
  constexpr const char *Action = "making a graph of kernels";
  cudaGraph_t Graph = nullptr;
  checkCuda(cudaGraphCreate(&Graph, 0), Action);
  cudaGraphNode_t Before = nullptr;
  for (Step *Launch : Run) {
    const cudaKernelNodeParams Call = unpack(*Launch, Arguments);
    cudaGraphNode_t Node = nullptr;
    checkCuda(cudaGraphAddKernelNode(&Node, Graph, &Before, Before ? 1 : 0, &Call), Action);
    Before = Node;
  }
  // A program that fills the GPU's memory goes on with single launches.
  if (hasAllocated(cudaGraphInstantiate(&Graphs.emplace_back(), Graph, 0))) {
    Run.back()->Graph = Graphs.back();
    for (Step *Launch : Run)
      Launch->LeadsToGraph = true;
  } else {
    Graphs.pop_back();
  }
  checkCuda(cudaGraphDestroy(Graph), Action);
}

void Replay::forgetAll() {
  // CUDA keeps a graph that is still running until it ends.
  for (cudaGraphExec_t Graph : std::exchange(Graphs, {}))
    checkCudaUnlessGone(cudaGraphExecDestroy(Graph), "freeing a graph of kernels");
  Root = Step();
  Steps = 0;
}

} // namespace acc2cuda::runtime
