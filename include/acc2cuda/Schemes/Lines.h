// Line solvers whose lines lie along the rows of their arrays. A thread has a line, so neighbouring
// threads are a row apart. A block is one warp, which moves a strip of all its lines through
// shared memory, a row at a time.
#ifndef ACC2CUDA_SCHEMES_LINES_H
#define ACC2CUDA_SCHEMES_LINES_H

#include "acc2cuda/AsyncCopy.h"
#include "acc2cuda/Loops.h"
#include "acc2cuda/Storage.h"
#include "acc2cuda/Threads.h"

namespace acc2cuda {

/// Whether strips pay, and can be counted in 32 bits.
constexpr bool suitsStrips(long long Lines, long long Steps) {
  return Lines >= 8 && Lines <= 1 << 30 && Steps >= 16;
}

/// \p Steps elements of a row, with \p Before more before them and \p After more after them. Later
/// steps are at higher addresses if \p Direction is 1, and at lower ones if it is -1.
template <typename T, int Steps, int Before, int After, int Direction> class LineStrip {
  using Value = std::remove_const_t<T>;
  /// An odd length spreads the lines over the banks.
  static constexpr int Pitch = (Before + Steps + After) | 1;

  struct Shared {
    T *Starts[WarpLanes];
    Value Values[WarpLanes][Pitch];
  };

public:
  /// \p Start is the thread's element for the first step. The warp has \p Lines lines.
  __device__ LineStrip(std::size_t Offset, int Lines, T *Start)
      : Room(inSharedMemory<Shared>(Offset)), Lines(Lines) {
    Room.Starts[threadIdx.x] = Start;
  }

  __device__ Value &operator[](int Step) const { return Room.Values[threadIdx.x][Before + Step]; }

  /// Starts to copy the elements of the steps from \p First up to \p End. The threads must have met
  /// since they made the strip.
  __device__ __forceinline__ void fetch(int First, int End) const {
    forEach(First, End, [](Value &Copy, T &Element) {
      detail::startCopy<sizeof(T)>(detail::sharedAddress(&Copy), &Element);
    });
  }

  __device__ __forceinline__ void store(int First, int End) const {
    forEach(First, End, [](Value &Copy, T &Element) { Element = Copy; });
  }

private:
  template <typename Function>
  __device__ __forceinline__ void forEach(int First, int End, Function Move) const {
    constexpr int Across = Steps < WarpLanes ? Steps : WarpLanes;
    const int Lane = static_cast<int>(threadIdx.x);
    for (int Step = First + Lane % Across; Step < End; Step += Across) {
      ACC2CUDA_UNROLL_BY_16
      for (int Line = Lane / Across; Line < Lines; Line += WarpLanes / Across)
        Move(Room.Values[Line][Before + Step], Room.Starts[Line][Direction * Step]);
    }
  }

  Shared &Room;
  int Lines;
};

} // namespace acc2cuda

#endif
