#include "acc2cuda/acc2cuda.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace {

using acc2cuda::Block;
using acc2cuda::Grid;
using Values = std::array<int, 128>;

Values run(void (*Kernel)(int *), const Grid &Blocks, const Block &Threads) {
  Values Result{};
  {
    acc2cuda::Region Compute("test.c", 7);
    Compute.copy("result", acc2cuda::whole(Result)).enter();
    Compute.launch(Kernel, Blocks, Threads, Compute.device("result", Result.data()));
  }
  return Result;
}

TEST(Simulator, ABarrierOrdersSharedMemory) {
  const auto Reverse = [](int *Out) {
    __shared__ int Staged[64];
    Staged[threadIdx.x] = static_cast<int>(threadIdx.x + 100 * blockIdx.x);
    __syncthreads();
    Out[blockIdx.x * 64 + threadIdx.x] = Staged[63 - threadIdx.x];
  };
  const Values Result = run(Reverse, Grid(2), Block(64));
  EXPECT_EQ(Result[0], 63);
  EXPECT_EQ(Result[127], 100);
}

TEST(Simulator, EveryThreadGetsTheTotalOfAnyBlock) {
  const auto Count = [](int *Out) {
    Out[acc2cuda::threadInBlock()] = acc2cuda::reduceBlock<acc2cuda::Sum>(1);
  };
  for (const Block &Threads : {Block(1), Block(7), Block(32), Block(33), Block(5, 5, 5)}) {
    const Values Result = run(Count, Grid(1), Threads);
    EXPECT_EQ(Result[0], Threads.size());
    EXPECT_EQ(Result[Threads.size() - 1], Threads.size());
  }
}

TEST(Simulator, ABarrierThatSomeThreadsMissIsReported) {
  const auto Diverge = [](int * /*Out*/) {
    if (threadIdx.x < 3)
      __syncthreads();
  };
  EXPECT_EXIT(run(Diverge, Grid(1), Block(8)), testing::ExitedWithCode(1),
              "test.c:7: error: only 3 of 8 threads reached the barrier");
}

TEST(Simulator, NewMemoryIsPoisoned) {
  auto *Memory = static_cast<double *>(acc_malloc(sizeof(double)));
  EXPECT_TRUE(std::isnan(*Memory));
  acc_free(Memory);
}

TEST(Simulator, AKernelRunsOnlyWhenSomethingWaits) {
  auto *Memory = static_cast<int *>(acc_malloc(sizeof(int)));
  *Memory = 0;
  acc2cuda::Region Compute("test.c", 1);
  Compute.enter();
  Compute.launch(+[](int *Out) { *Out = 1; }, Grid(1), Block(1), Memory);
  EXPECT_EQ(*Memory, 0);
  Compute.wait();
  EXPECT_EQ(*Memory, 1);
  acc_free(Memory);
}

} // namespace
