// Starts runs of small kernels as CUDA graphs, once the same run with the same arguments has come
// several times. A graph costs the host one launch, and leaves shorter gaps between its kernels.
//
// A launch is held back only while the run so far is the start of one that has a graph. So nothing
// else may use the GPU, or wait for it, before flush().
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDAREPLAY_H
#define ACC2CUDA_RUNTIME_CUDA_CUDAREPLAY_H

#include "Runtime/Error.h"
#include "acc2cuda/Launch.h"

#include <cuda_runtime_api.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace acc2cuda::runtime {

/// For the null stream of one GPU, which must be current in each call.
class Replay {
public:
  Replay() = default;
  Replay(const Replay &) = delete;
  Replay &operator=(const Replay &) = delete;
  ~Replay();

  /// False if the user has turned graphs off, or watches single launches.
  static bool isWanted();

  void launch(const KernelCall &Call, dim3 Blocks, dim3 Threads);
  /// Ends the run, and starts what is held back.
  void flush();

private:
  /// The runs that have come form a tree, with a launch on each edge.
  struct Step {
    /// The kernel, its shape and its arguments, which are its key in the step before.
    const std::string *Bytes = nullptr;
    std::vector<std::size_t> ArgumentSizes;
    Site Where;
    std::map<std::string, Step> Next;
    /// How often a run has ended here.
    int Ends = 0;
    cudaGraphExec_t Graph = nullptr;
    bool LeadsToGraph = false;
  };

  static cudaKernelNodeParams unpack(const Step &Launch, std::vector<void *> &Arguments);
  void startHeld();
  void makeGraph();
  void forgetAll();

  std::recursive_mutex Lock;
  Step Root;
  /// The current run, of which the first Started have gone to the GPU.
  std::vector<Step *> Run;
  std::size_t Started = 0, Steps = 0;
  unsigned long long Unloads = 0;
  std::vector<cudaGraphExec_t> Graphs;
  /// Kept only so that a launch allocates nothing.
  std::string Packed;
  std::vector<void *> Arguments;
};

} // namespace acc2cuda::runtime

#endif
