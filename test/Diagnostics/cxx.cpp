// RUN: %verify
#include <cstdlib>
#include <vector>

static int draw() { return std::rand(); } // expected-error {{'rand' cannot be called on the device}}
static int pick() { return draw(); } // expected-note {{'draw' runs on the device because of this}}

struct Walker {
  int *position;
  void step() {
#pragma acc serial
    position++; // expected-error {{changing the member 'position', which is a pointer}}
  }
};

void f(int *a, int scale, std::vector<int> &list) {
  const auto stale = [=] { return scale; };
  scale++;
#pragma acc serial
  {
    a[0] = pick(); // expected-note {{'pick' runs on the device because of this}}
    a[1] = stale(); // expected-error {{a lambda that cannot be inlined}} expected-error {{'stale' cannot be used}}
    list.clear(); // expected-error {{cannot be called on the device}} expected-error {{only the elements}}
  }
}
