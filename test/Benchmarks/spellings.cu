#include "Harness.h"

using Version = void(int Side, int Depth, float *Out, float *In);
extern "C" {
Version flagAsWritten, flagRewritten, indexAsWritten, indexRewritten, windowAsWritten,
    windowRewritten, productAsWritten, productRewritten, levelsAsWritten, linesAsWritten,
    linesRewritten, regionsAsWritten, regionsRewritten, callsAsWritten, callsRewritten,
    partsAsWritten, partsRewritten, sumsAsWritten, sumsRewritten, rowsAsWritten, rowsRewritten;
}

static void comparePair(const char *Name, Version &AsWritten, Version &Rewritten, int Side = 512,
                        int Depth = 100) {
  const std::size_t Count = std::size_t{1} * Side * Side * Depth;
  bench::Array<float> Out(Count);
  bench::Array<float> In(Count);
  std::vector<float> Expected = Out.Host;
  acc_set_device_type(acc_device_host);
  AsWritten(Side, Depth, Expected.data(), In.Host.data());
  acc_set_device_type(acc_device_nvidia);

  const bench::Step First = [&] { AsWritten(Side, Depth, Out.Host.data(), In.Host.data()); };
  const bench::Step Second = [&] { Rewritten(Side, Depth, Out.Host.data(), In.Host.data()); };
  bench::verify(
      Name, First, Second, [&] { Out.upload(); },
      [&] { return bench::areClose(Out.download(), Expected, 1e-4); });
  bench::compare(Name, First, Second);
}

int main() {
  comparePair("A racy store under a false flag, against none", flagAsWritten, flagRewritten);
  comparePair("Subscripts from a function, against plain ones", indexAsWritten, indexRewritten);
  comparePair("3 x 3 sums on lanes, against seq", windowAsWritten, windowRewritten);
  comparePair("7 x 7 sums on lanes, against seq", windowAsWritten, windowRewritten, 512, 24);
  comparePair("A product through a macro, against none", productAsWritten, productRewritten, 1024,
              2);
  comparePair("Gang, worker and vector, against collapse", levelsAsWritten, flagRewritten);
  comparePair("A recurrence in memory, against a scalar", linesAsWritten, linesRewritten);
  comparePair("Three regions, against one", regionsAsWritten, regionsRewritten);
  comparePair("2,000 regions in calls, against async", callsAsWritten, callsRewritten);
  comparePair("Two vector loops in a gang, against two nests", partsAsWritten, partsRewritten);
  comparePair("Column sums on lanes, against seq", sumsAsWritten, sumsRewritten);
  comparePair("Short rows under vector_length, against none", rowsAsWritten, rowsRewritten, 32,
              25600);
}
