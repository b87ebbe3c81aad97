// A loop whose step `k` updates each cell of a matrix from row `k` and column `k`, as in an LU
// decomposition. Its steps run in blocks. First the cross, which is the block's rows and columns,
// takes them one by one and saves what the other cells need. Then each of those takes them all at
// once. Every cell gets the same values in the same order as in the loop.
#ifndef ACC2CUDA_SCHEMES_FACTORISATION_H
#define ACC2CUDA_SCHEMES_FACTORISATION_H

#include "acc2cuda/Resources.h"
#include "acc2cuda/Schemes/Cells.h"
#include "acc2cuda/Section.h"
#include "acc2cuda/Threads.h"

namespace acc2cuda {

/// Whether a flattened matrix has all these columns in one row.
constexpr bool fitsInRow(Span Columns, long long Pitch) {
  return Columns.Last - Columns.First < (Pitch < 0 ? -Pitch : Pitch);
}

/// The steps from First up to End, and the tiles of the cells that they use.
struct StepBlock {
  /// \p Used holds all rows and columns. The others are those of the update that has both.
  constexpr StepBlock(long long First, long long End, Span Used, Span Rows, Span Columns)
      : First(static_cast<int>(First)), End(static_cast<int>(End)),
        Far(tilesOf(Used, BlockedSteps)), Rows(tilesOf(Rows, RestSide)),
        Columns(tilesOf(Columns, RestSide)) {}

  /// Whether blocks pay, and all of \p Used can be counted in 32 bits.
  static constexpr bool suits(long long Steps, Span Used) {
    return Steps >= BlockedSteps / 2 && Used.First > -(1 << 28) && Used.Last < 1 << 28;
  }

  __host__ __device__ constexpr long long crossTiles() const { return Far.Count; }
  __host__ __device__ constexpr long long restTiles() const {
    return 1LL * Rows.Count * Columns.Count;
  }

  /// What the cross saves for each step: its column, its row, and the cell where they meet.
  __host__ __device__ constexpr int savedLength() const { return Far.Count * BlockedSteps; }
  constexpr long long savedCells() const { return BlockedSteps * (2LL * savedLength() + 1); }
  /// Where a row or a column is in those, or -1.
  __device__ int savedAt(int Index) const {
    const int Position = Index - startOf(Far.First, BlockedSteps) -
                         (Index > First && Far.First < 0 ? BlockedSteps : 0);
    return Position >= 0 && Position < savedLength() ? Position : -1;
  }

  /// Tile 0 follows the block's own rows, and tile -1 precedes them.
  __device__ int startOf(int Tile, int Side) const {
    return First + Tile * Side + (Tile >= 0 ? BlockedSteps : 0);
  }

  struct Tiles {
    int First, Count;
  };

  int First, End;
  Tiles Far, Rows, Columns;

private:
  constexpr Tiles tilesOf(Span Indices, int Side) const {
    const long long Low = Indices.First - First, High = Indices.Last - First;
    const long long Least =
        Low < 0 ? (Low + 1) / Side - 1 : maximum(Low - BlockedSteps, 0LL) / Side;
    const long long Most =
        High >= BlockedSteps ? (High - BlockedSteps) / Side : minimum(High + 1, 0LL) / Side - 1;
    return {static_cast<int>(Least), static_cast<int>(Indices.empty() ? 0 : Most - Least + 1)};
  }
};

/// How far a cell lies inside each bound of a nest. All are affine in the step and the cell.
struct Reach {
  __device__ bool holds() const {
    return Inside[0] >= 0 && Inside[1] >= 0 && Inside[2] >= 0 && Inside[3] >= 0;
  }

  long long Inside[4];
};

/// What step `k` offers to the cell `[i][j]`.
template <typename T> struct Pivots {
  /// They are `[i][k]`, `[k][j]`, `[k][i]`, `[j][k]` and `[k][k]`.
  T InRow, InColumn, MirroredInRow, MirroredInColumn, Centre;
};

/// One nest of the loop's body.
template <typename Reaches, typename Updates> struct Stage {
  Reaches ReachAt;
  Updates Update;
};

template <typename Reaches, typename Updates>
__device__ Stage<Reaches, Updates> stageOf(Reaches ReachAt, Updates Update) {
  return {ReachAt, Update};
}

namespace detail {

/// The corner, where the block's rows and columns meet, and one tile of each arm of the cross.
/// Each gang works out the corner for itself.
template <typename T> class Cross {
  static constexpr int Side = BlockedSteps, Parts = 3;

public:
  /// The far rows and columns follow those of the corner.
  using Values = T[2 * Side][2 * Side + 1];

  __device__ Cross(Values &Held, const StepBlock &Block, int Far, bool IsCorner)
      : Held(Held), Block(Block), Far(Far), IsCorner(IsCorner) {}

  __device__ __forceinline__ void load(const Cells<T> &Matrix) {
    __syncthreads();
    forEachCell([&](int, int Y, int X) { Held[Y][X] = Matrix.valueAt(indexOf(Y), indexOf(X)); });
    __syncthreads();
  }

  /// All cells read before any changes.
  template <typename Nest> __device__ __forceinline__ void run(int Step, const Nest &Own) {
    const int K = Step - Block.First;
    T New[Parts];
    unsigned Reached = 0;
    forEachCell([&](int Part, int Y, int X) {
      if (!Own.ReachAt(Step, indexOf(Y), indexOf(X)).holds())
        return;
      New[Part] = Held[Y][X];
      Own.Update(Step, indexOf(Y), indexOf(X), New[Part],
                 Pivots<T>{Held[Y][K], Held[K][X], Held[K][Y], Held[X][K], Held[K][K]});
      Reached |= 1U << Part;
    });
    __syncthreads();
    forEachCell([&](int Part, int Y, int X) {
      if (Reached >> Part & 1)
        Held[Y][X] = New[Part];
    });
    __syncthreads();
    Changed |= Reached;
  }

  __device__ __forceinline__ void save(int Step, T *Saved) const {
    const int K = Step - Block.First, Length = Block.savedLength();
    T *OfStep = Saved + K * (2LL * Length + 1);
    if (IsCorner && threadIdx.x == 0)
      OfStep[2 * Length] = Held[K][K];
    if (!IsCorner && y() < 2)
      OfStep[y() * Length + Block.savedAt(Far + x())] =
          y() == 0 ? Held[Side + x()][K] : Held[K][Side + x()];
  }

  __device__ __forceinline__ void store(const Cells<T> &Matrix) const {
    forEachCell([&](int Part, int Y, int X) {
      T *Place = Matrix.at(indexOf(Y), indexOf(X));
      if ((Changed >> Part & 1) && (Part != 0 || IsCorner) && Matrix.Memory.holds(*Place))
        *Place = Held[Y][X];
    });
  }

private:
  __device__ static int y() { return static_cast<int>(threadIdx.x / Side); }
  __device__ static int x() { return static_cast<int>(threadIdx.x % Side); }
  __device__ int indexOf(int Own) const {
    return Own < Side ? Block.First + Own : Far + Own - Side;
  }

  template <typename Function> __device__ __forceinline__ void forEachCell(Function Visit) const {
    Visit(0, y(), x());
    if (IsCorner)
      return;
    Visit(1, Side + y(), x());
    Visit(2, y(), Side + x());
  }

  Values &Held;
  const StepBlock &Block;
  int Far;
  bool IsCorner;
  unsigned Changed = 0;
};

} // namespace detail

/// The corner is stored by a launch of its own, after the arms have read it. The rest takes the
/// nest number \p Bulk.
template <int Bulk, typename T, typename... Nests>
__device__ __forceinline__ void updateCross(const StepBlock &Block, long long Tile, bool IsCorner,
                                            const Cells<T> &Matrix, T *Saved, const Nests &...All) {
  __shared__ typename detail::Cross<T>::Values Held;
  detail::Cross<T> Own(
      Held, Block, Block.startOf(Block.Far.First + static_cast<int>(Tile), BlockedSteps), IsCorner);
  Own.load(Matrix);
  for (int Step = Block.First; Step < Block.End; ++Step) {
    int Number = 0;
    (((Number++ == Bulk ? Own.save(Step, Saved) : void()), Own.run(Step, All)), ...);
  }
  Own.store(Matrix);
}

/// The members of Pivots that a nest uses.
enum PivotUse : unsigned char {
  UsesInRow = 1,
  UsesInColumn = 2,
  UsesMirroredInRow = 4,
  UsesMirroredInColumn = 8
};

namespace detail {

/// A tile outside the cross. A thread has a patch of it in registers.
template <typename T, unsigned Uses> class Rest {
  static constexpr int Lanes = 16, High = RestSide * Lanes / RestThreads, Wide = RestSide / Lanes;
  static constexpr int slotOf(unsigned Use) {
    return (Uses & (Use - 1) & 1) + (Uses & (Use - 1) & 2) / 2 + (Uses & (Use - 1) & 4) / 4 +
           (Uses & (Use - 1) & 8) / 8;
  }
  template <unsigned Use> static constexpr int Slot = slotOf(Use);

public:
  struct alignas(16) Panels {
    T Lines[Uses == 0 ? 1 : Slot<16>][BlockedSteps][RestSide];
    T Centres[BlockedSteps];
  };

  __device__ Rest(Panels &Held, const StepBlock &Block, long long Tile)
      : Held(Held), Block(Block),
        Top(Block.startOf(Block.Rows.First + static_cast<int>(Tile / Block.Columns.Count),
                          RestSide)),
        Left(Block.startOf(Block.Columns.First + static_cast<int>(Tile % Block.Columns.Count),
                           RestSide)) {}

  template <typename Nest>
  __device__ __forceinline__ void run(const Cells<T> &Matrix, const T *Saved, const Nest &Own) {
    unsigned Always = 15, Never = 15;
    ACC2CUDA_UNROLL
    for (int Corner = 0; Corner < 8; ++Corner) {
      const Reach Here = Own.ReachAt(Corner & 1 ? Block.End - 1 : Block.First,
                                     Top + (Corner & 2 ? RestSide - 1 : 0),
                                     Left + (Corner & 4 ? RestSide - 1 : 0));
      ACC2CUDA_UNROLL
      for (int Bound = 0; Bound < 4; ++Bound)
        (Here.Inside[Bound] >= 0 ? Never : Always) &= ~(1U << Bound);
    }
    if (Never != 0)
      return;
    if (Always == 15)
      update</*IsWhole=*/true>(Matrix, Saved, Own);
    else
      update</*IsWhole=*/false>(Matrix, Saved, Own);
  }

private:
  __device__ static int rowOf(int Y) { return static_cast<int>(threadIdx.x / Lanes) * High + Y; }
  __device__ static int columnOf(int X) {
    return X * Lanes + static_cast<int>(threadIdx.x % Lanes);
  }

  template <typename Function> __device__ __forceinline__ static void forEachCell(Function Visit) {
    ACC2CUDA_UNROLL
    for (int Y = 0; Y < High; ++Y) {
      ACC2CUDA_UNROLL
      for (int X = 0; X < Wide; ++X)
        Visit(Y, X);
    }
  }

  /// \p Saved has the first step's line, and \p Start is the tile's first index in it.
  template <unsigned Use> __device__ __forceinline__ void fetch(const T *Saved, int Start) {
    if constexpr ((Uses & Use) != 0) {
      constexpr int Together = RestThreads / RestSide;
      const int Own = static_cast<int>(threadIdx.x % RestSide), At = Block.savedAt(Start + Own);
      ACC2CUDA_UNROLL
      for (int Round = 0; Round < BlockedSteps / Together; ++Round) {
        const int K = Round * Together + static_cast<int>(threadIdx.x / RestSide);
        Held.Lines[Slot<Use>][K][Own] =
            At >= 0 && K < Block.End - Block.First ? Saved[K * pitch() + At] : T();
      }
    }
  }

  template <unsigned Use>
  __device__ __forceinline__ T pivot([[maybe_unused]] int K, [[maybe_unused]] int At) const {
    if constexpr ((Uses & Use) != 0)
      return Held.Lines[Slot<Use>][K][At];
    else
      return T();
  }

  __device__ long long pitch() const { return 2LL * Block.savedLength() + 1; }

  template <bool IsWhole, typename Nest>
  __device__ __forceinline__ void update(const Cells<T> &Matrix, const T *Saved, const Nest &Own) {
    T Patch[High][Wide];
    forEachCell(
        [&](int Y, int X) { Patch[Y][X] = Matrix.valueAt(Top + rowOf(Y), Left + columnOf(X)); });
    __syncthreads();
    fetch<UsesInRow>(Saved, Top);
    fetch<UsesInColumn>(Saved + Block.savedLength(), Left);
    fetch<UsesMirroredInRow>(Saved + Block.savedLength(), Top);
    fetch<UsesMirroredInColumn>(Saved, Left);
    if (const int K = static_cast<int>(threadIdx.x); K < Block.End - Block.First)
      Held.Centres[K] = Saved[(K + 1) * pitch() - 1];
    __syncthreads();
    unsigned Changed = IsWhole ? ~0U : 0;
    for (int K = 0; K < Block.End - Block.First; ++K)
      forEachCell([&](int Y, int X) {
        const int Row = rowOf(Y), Column = columnOf(X);
        if (!IsWhole && !Own.ReachAt(Block.First + K, Top + Row, Left + Column).holds())
          return;
        Own.Update(Block.First + K, Top + Row, Left + Column, Patch[Y][X],
                   Pivots<T>{pivot<UsesInRow>(K, Row), pivot<UsesInColumn>(K, Column),
                             pivot<UsesMirroredInRow>(K, Row),
                             pivot<UsesMirroredInColumn>(K, Column), Held.Centres[K]});
        Changed |= 1U << (Y * Wide + X);
      });
    forEachCell([&](int Y, int X) {
      T *Place = Matrix.at(Top + rowOf(Y), Left + columnOf(X));
      if ((Changed >> (Y * Wide + X) & 1) && Matrix.Memory.holds(*Place))
        *Place = Patch[Y][X];
    });
  }

  Panels &Held;
  const StepBlock &Block;
  int Top, Left;
};

} // namespace detail

template <unsigned Uses, typename T, typename Nest>
__device__ __forceinline__ void updateRest(const StepBlock &Block, long long Tile,
                                           const Cells<T> &Matrix, const T *Saved,
                                           const Nest &Bulk) {
  __shared__ typename detail::Rest<T, Uses>::Panels Held;
  detail::Rest<T, Uses>(Held, Block, Tile).run(Matrix, Saved, Bulk);
}

} // namespace acc2cuda

#endif
