#include "Harness.h"

#include <random>

extern "C" void alignStandard(int Size, int Penalty, const int *Match, int *Score);
extern "C" void alignExtended(int Size, int Penalty, const int *Match, int *Score);

constexpr int Tile = 32;

static __host__ __device__ int best(int Diagonal, int Left, int Above) {
  const int Sideways = Left > Above ? Left : Above;
  return Diagonal > Sideways ? Diagonal : Sideways;
}

/// A block fills one tile of an anti-diagonal of tiles, and a thread one column of that.
static __global__ void fillTiles(int Pitch, int Wave, int First, int Penalty,
                                 const int *__restrict__ Match, int *Score) {
  __shared__ int Cells[Tile + 1][Tile + 2];
  __shared__ int Matches[Tile][Tile];
  const int X = threadIdx.x;
  const int TileRow = First + blockIdx.x;
  const int Corner = TileRow * Tile * Pitch + (Wave - TileRow) * Tile;
  for (int Y = 0; Y < Tile; ++Y)
    Matches[Y][X] = Match[Corner + (Y + 1) * Pitch + X + 1];
  if (X == 0)
    Cells[0][0] = Score[Corner];
  Cells[0][X + 1] = Score[Corner + X + 1];
  Cells[X + 1][0] = Score[Corner + (X + 1) * Pitch];
  __syncthreads();
  for (int Step = 0; Step < 2 * Tile - 1; ++Step) {
    const int Y = Step - X;
    if (Y >= 0 && Y < Tile)
      Cells[Y + 1][X + 1] =
          best(Cells[Y][X] + Matches[Y][X], Cells[Y + 1][X] - Penalty, Cells[Y][X + 1] - Penalty);
    __syncthreads();
  }
  for (int Y = 0; Y < Tile; ++Y)
    Score[Corner + (Y + 1) * Pitch + X + 1] = Cells[Y + 1][X + 1];
}

static void alignCuda(int Size, int Penalty, const int *Match, int *Score) {
  const int Tiles = Size / Tile;
  for (int Wave = 0; Wave < 2 * Tiles - 1; ++Wave) {
    const int First = std::max(0, Wave - Tiles + 1);
    fillTiles<<<std::min(Wave, Tiles - 1) - First + 1, Tile>>>(Size + 1, Wave, First, Penalty,
                                                               Match, Score);
  }
  bench::finish();
}

int main() {
  constexpr int Size = 8192;
  constexpr int Pitch = Size + 1;
  constexpr int Penalty = 3;
  bench::Array<int> Match(std::size_t{Pitch} * Pitch);
  bench::Array<int> Score(std::size_t{Pitch} * Pitch);
  std::minstd_rand Generator(2);
  for (int &Value : Match.Host)
    Value = static_cast<int>(Generator() % 15) - 6;
  Match.upload();
  for (int Step = 0; Step < Pitch; ++Step)
    Score.Host[Step] = Score.Host[Step * Pitch] = -Step * Penalty;
  std::vector<int> Expected = Score.Host;
  for (int Row = 1; Row < Pitch; ++Row)
    for (int At = Row * Pitch + 1; At < (Row + 1) * Pitch; ++At)
      Expected[At] = best(Expected[At - Pitch - 1] + Match.Host[At], Expected[At - 1] - Penalty,
                          Expected[At - Pitch] - Penalty);

  const std::vector<bench::Step> Steps{
      [&] { alignCuda(Size, Penalty, Match.Device, Score.Device); },
      [&] { alignStandard(Size, Penalty, Match.Host.data(), Score.Host.data()); },
      [&] { alignExtended(Size, Penalty, Match.Host.data(), Score.Host.data()); }};
  for (const bench::Step &Run : Steps) {
    Score.upload();
    Run();
    bench::require(Score.download() == Expected, "nw");
  }
  bench::compareThree("NW 8192", Steps);
}
