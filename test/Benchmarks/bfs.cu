#include "Harness.h"

extern "C" void search(int Count, const int *Starts, const int *Edges, int *Levels);

constexpr unsigned Count = 1 << 22, Threads = 256;

/// \p Grew is in the host's memory, so that no copy has to fetch it.
static __global__ void expand(int Level, const int *__restrict__ Starts,
                              const int *__restrict__ Edges, int *Levels, int *Grew) {
  const unsigned Node = blockIdx.x * Threads + threadIdx.x;
  bool HasGrown = false;
  if (Levels[Node] == Level) {
    for (int Edge = Starts[Node], End = Starts[Node + 1]; Edge < End; ++Edge) {
      if (const int Next = Edges[Edge]; Levels[Next] < 0) {
        Levels[Next] = Level + 1;
        HasGrown = true;
      }
    }
  }
  // Only the first block to grow reaches across the bus.
  static __device__ int Told;
  if (__syncthreads_or(HasGrown) && threadIdx.x == 0 && atomicExch(&Told, Level + 1) != Level + 1)
    *Grew = 1;
}

int main() {
  std::vector<int> Offsets{0};
  std::vector<int> Targets;
  for (unsigned Node = 0; Node < Count; ++Node) {
    for (unsigned Left = 2 + bench::draw() % 13; Left > 0; --Left)
      Targets.push_back(static_cast<int>(bench::draw() % Count));
    Offsets.push_back(static_cast<int>(Targets.size()));
  }
  const bench::Array<int> Starts(Offsets);
  const bench::Array<int> Edges(Targets);
  bench::Array<int> Levels(std::vector<int>(Count, -1));
  std::vector<int> Queue{Levels.Host[0] = 0};
  for (std::size_t Head = 0; Head < Queue.size(); ++Head)
    for (int Edge = Offsets[Queue[Head]]; Edge < Offsets[Queue[Head] + 1]; ++Edge)
      if (Levels.Host[Targets[Edge]] < 0)
        Levels.Host[Queue.emplace_back(Targets[Edge])] = Levels.Host[Queue[Head]] + 1;
  int *Grew = nullptr;
  bench::check(cudaMallocHost(&Grew, sizeof *Grew));
  const bench::Step Ours = [&] {
    search(Count, Starts.argument(), Edges.argument(), Levels.argument());
  };
  const bench::Step Reference = [&] {
    bench::check(cudaMemsetAsync(Levels.Device, 0xff, Levels.bytes()));
    bench::check(cudaMemsetAsync(Levels.Device, 0, sizeof(int)));
    for (int Level = 0; Level == 0 || *Grew != 0; ++Level) {
      *Grew = 0;
      expand<<<Count / Threads, Threads>>>(Level, Starts.Device, Edges.Device, Levels.Device, Grew);
      bench::finish();
    }
  };
  bench::verify(
      "bfs", Ours, Reference, [&] { Levels.poison(); },
      [&] { return Levels.download() == Levels.Host; });
  bench::compare("BFS, 2^22 nodes", Ours, Reference);
  bench::check(cudaFreeHost(Grew));
}
