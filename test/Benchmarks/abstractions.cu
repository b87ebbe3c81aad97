#include "Harness.h"

void smoothThroughViews(int Side, double *Out, double *In);
void smoothPlainly(int Side, double *Out, const double *In);
void halveThroughIterators(std::vector<double> &Values);
void halvePlainly(int Count, double *Values);

static void comparePair(const char *Name, bench::Array<double> &Out, const bench::Step &Abstract,
                        const bench::Step &Plain) {
  const std::vector<double> Before = Out.Host;
  acc_set_device_type(acc_device_host);
  Plain();
  acc_set_device_type(acc_device_nvidia);
  const std::vector<double> Expected = Out.Host;
  std::copy(Before.begin(), Before.end(), Out.Host.begin());
  bench::verify(
      Name, Abstract, Plain, [&] { Out.upload(); },
      [&] { return bench::areClose(Out.download(), Expected, 1e-12); });
  bench::compare(Name, Abstract, Plain);
}

int main() {
  constexpr int Side = 6144;
  constexpr int Count = Side * Side;
  bench::Array<double> Out(Count);
  bench::Array<double> In(Count);
  comparePair(
      "A stencil through views and a lambda, against pointers", Out,
      [&] { smoothThroughViews(Side, Out.Host.data(), In.Host.data()); },
      [&] { smoothPlainly(Side, Out.Host.data(), In.Host.data()); });
  comparePair(
      "A loop over iterators, against an index", Out, [&] { halveThroughIterators(Out.Host); },
      [&] { halvePlainly(Count, Out.Host.data()); });
}
