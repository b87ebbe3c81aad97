// Classes whose empty members take no room have the host's layout on the device.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o - | FileCheck %s
#include "check.h"

#include <vector>

struct Plain {};
struct Doubling {
  double operator()(double value) const { return 2 * value; }
};

// CHECK: ACC2CUDA_END_OF_DATA(char)
struct Cell {
  double value;
  [[no_unique_address]] Doubling rule;
};

// CHECK: ACC2CUDA_END_OF_DATA(decltype(first), decltype(second))
template <typename First, typename Second> struct Pair {
  [[no_unique_address]] First first;
  [[no_unique_address]] Second second;
};

struct Nested {
  Pair<double, Pair<Plain, Doubling>> inner;
  Pair<Plain, Doubling> rules;
  double after;
};

class Counter {
public:
  void add(int n, Counter *others) const {
#pragma acc parallel loop copy(others[0 : n])
    for (int i = 0; i < n; i++)
      others[i].count += i;
  }
  double total() const { return count; }

private:
  double count;
};

static void inArrays(int n, double *a, double *b, double *c) {
  std::vector<Cell> cells(n);
  std::vector<Nested> nested(n);
  std::vector<Counter> counters(n);
  for (int i = 0; i < n; i++) {
    cells[i].value = a[i];
    nested[i].inner.first = b[i];
    nested[i].after = c[i];
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = cells[i].rule(cells[i].value) + nested[i].inner.second.second(nested[i].inner.first) +
           nested[i].after;
  Counter().add(n, counters.data());
  for (int i = 0; i < n; i++)
    b[i] = counters[i].total();
}

int main() {
  COMPARE(inArrays);
  return finish();
}
