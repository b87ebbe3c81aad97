// Unusual types and expressions are refused at their line.
// RUN: %verify -std=gnu++20

typedef int Quad __attribute__((vector_size(16)));
struct Base {
  virtual int get() const { return 1; }
};
struct Derived : Base {};
struct Pair {
  int first : 4, second;
};
static void release(int *) {}

static int lane(const Quad *values, int i) {
  return (*values)[i]; // expected-error 1+ {{a vector type on the device}}
}

void refused(int *a, Quad *quads, Base *base, Pair pair) {
  Quad outside = {};
  auto &[first, second] = pair;
#pragma acc serial
  {
    outside[1] += 1; // expected-error 1+ {{a vector type}}
    a[0] = lane(nullptr, 1); // expected-note 1+ {{lane}}
    _BitInt(7) narrow; // expected-error {{this type of number}}
    a[1] = dynamic_cast<Derived *>(base) != nullptr; // expected-error {{'dynamic_cast'}}
    a[2] = (base->*&Base::get)(); // expected-error {{this use of 'get'}}
    int held __attribute__((cleanup(release))) = 0; // expected-error {{'cleanup'}}
    a[4] = first; // expected-error {{this use of 'first'}}
    _Complex double z = 1;
    auto [re, im] = z; // expected-error {{this structured binding}}
    a[5] = re; // expected-error {{this use of 're'}}
  }
}
