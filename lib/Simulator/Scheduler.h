// Runs the threads of a kernel on one host thread.
#ifndef ACC2CUDA_SIMULATOR_SCHEDULER_H
#define ACC2CUDA_SIMULATOR_SCHEDULER_H

#include "acc2cuda/Launch.h"

#include <functional>

namespace acc2cuda::simulator {

/// As on an H100.
constexpr std::size_t SharedMemoryBytes = std::size_t{227} << 10;

enum class Order : unsigned char { Forward, Reverse };

/// Calls \p Thread once for each thread of the grid. One grid runs at a time in a process.
void runGrid(const Grid &Blocks, const Block &Threads, Order Sequence,
             const std::function<void()> &Thread);

/// Whether the calling host thread is inside runGrid.
bool isRunningGrid();

} // namespace acc2cuda::simulator

#endif
