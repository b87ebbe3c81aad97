// A scheme says how threads share a kernel's whole nest, in place of a mapping for each loop. The
// nest keeps its loops until lower-loops carries the scheme out.
#ifndef ACC2CUDA_IR_SCHEMES_H
#define ACC2CUDA_IR_SCHEMES_H

#include "IR/Expr.h"

#include <variant>

namespace acc2cuda::ir {

/// Each warp takes a run of iterations, so that a reduction can keep their order.
struct OrderedRuns {};

/// Two loops of the nest are cut into squares, and the others make a batch.
struct Squares {
  /// By their depth in the nest.
  unsigned Rows = 0, Columns = 0;
  int Side = 0;
};

/// Like a matrix product: an inner loop sweeps over panels in shared memory.
struct Contraction {
  struct Panel {
    ExprRef Element;
    bool IsOfRows = false, IsAlongSweep = false;
  };

  Squares Tile;
  /// The neighbouring cells that a thread takes, the steps in a panel, and the panels in flight.
  int Run = 0, Depth = 0, Stages = 0;
  std::vector<Panel> Panels;
  /// The scalars that each cell keeps in registers.
  std::vector<Variable *> Carried;
  /// A step only adds the product of two panels of `double` to the one carried scalar.
  bool UsesTensorCores = false;
  /// A cell exists only if Sign times its column less its row is at most Offset.
  int Sign = 0, Offset = 0;
};

/// Elements are read down the columns of a square, and used along its rows.
struct Transpose {
  Squares Tile;
  std::vector<ExprRef> Elements;
};

/// Every iteration sweeps over the same data, which a block stages a strip at a time.
struct AllPairs {
  /// Step `j` of the sweep reads the rows of Array from `Pitch * j + Low` to `Pitch * j + High`.
  struct Strip {
    Variable *Array = nullptr;
    std::int64_t Pitch = 0, Low = 0, High = 0;
    std::vector<ExprRef> Elements;
  };

  std::int64_t Steps = 0;
  std::vector<Strip> Strips;
};

/// A thread takes neighbouring iterations, and moves their elements together.
struct Packets {
  struct Stream {
    ExprRef Element;
    bool IsLoaded = false, IsStored = false;
  };

  int Lanes = 0;
  std::vector<Stream> Streams;
};

/// A thread takes some rows of neighbouring iterations, whose elements start at aligned addresses.
struct Patches {
  /// The element lies Offset after the thread's first in a row, plus the lane.
  struct Neighbour {
    ExprRef Element;
    /// The last subscript, without the offset and the innermost index.
    ExprRef Row, Offset;
    /// A stored one has no offset, and is the only element of its array that an iteration uses.
    bool IsLoaded = true, IsStored = false;
  };

  int Rows = 0, Lanes = 0;
  /// The offset of the stores, which counts as zero.
  int Phase = 0;
  std::vector<Neighbour> Elements;
};

/// A kernel of a loop whose iterations see a running value.
struct Scan {
  /// The loop's body declares it as `so_far(initial, index)`: its value before the loop, with the
  /// shares of the earlier iterations. The kernel that only adds up gives it no value.
  Variable *Running = nullptr;
  ReductionOp Op = ReductionOp::Sum;
  /// The body ends by storing the running value in a reduction, which only the last iteration does.
  bool HasResult = false;
  /// It is the only kernel, and its blocks pass the value on to each other.
  bool IsChained = false;
};

/// One anti-diagonal of tiles, of two loops whose iterations need their neighbours.
struct Wavefront {
  /// It is the window's first element of the cell that far away in the skewed tile.
  struct Neighbour {
    ExprRef Element;
    int Down = 0, Across = 0;
  };
  /// A part of an array in shared memory.
  struct Window {
    Variable *Array = nullptr;
    std::vector<Neighbour> Elements;
    bool IsStored = false;
  };

  /// The host's counter of the anti-diagonals.
  Variable *Wave = nullptr;
  /// How far each row lags behind the one above it.
  int Skew = 0;
  /// If set, only the iterations exist whose two numbers add up to between these.
  ExprRef LeastSum, MostSum;
  std::vector<Window> Windows;
};

/// A thread has a line, and the rows that its loops walk pass through shared memory in strips.
struct Lines {
  /// It is the window's first element of that many steps later.
  struct Neighbour {
    ExprRef Element;
    int Offset = 0;
  };
  /// The part of a row that one step uses.
  struct Window {
    /// Which of the line's own loops moves it, from zero.
    unsigned Sweep = 0;
    std::vector<Neighbour> Elements;
    /// How far a step moves it in memory: 1 or -1.
    int Direction = 1;
    /// The offsets at which each step stores, upwards.
    std::vector<int> Stored;
    /// Otherwise a step reads only what lies behind its stores.
    bool IsFetchedWhole = true;
  };

  int Steps = 0;
  std::vector<Window> Windows;
};

/// A gang takes an iteration of the one loop, and each of its threads runs the statements.
struct WholeGangs {};

struct Scheme {
  std::variant<OrderedRuns, Contraction, Transpose, AllPairs, Packets, Scan, Wavefront, Lines,
               Patches, WholeGangs>
      Plan;
  /// How many tightly nested loops it covers.
  unsigned Loops = 1;
  std::string Description;
  /// The grid, which has one dimension, as the block has.
  ExprRef Blocks;
  unsigned Threads = 256;
  /// If set, how many of those a block has in one launch.
  ExprRef FittedThreads;
  /// The blocks that a multiprocessor must hold, which limits their registers. Zero leaves it to
  /// nvcc.
  unsigned LeastBlocks = 0;
  std::int64_t SharedBytes = 0;
};

} // namespace acc2cuda::ir

#endif
