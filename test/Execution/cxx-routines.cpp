// What C++ adds to routines and data clauses.
// RUN: %execute %s %t
#include "check.h"

namespace physics {
// The table may end where the scalar starts.
int table[2] = {3, 4};
double gravity = 10;
#pragma acc declare copyin(gravity)

#pragma acc routine seq
double weight(double mass) { return mass * gravity; }
} // namespace physics

#pragma acc routine vector
static void addRow(double &total, const double *row, int n) {
  double sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += row[i];
  total += sum;
}

#pragma acc routine seq
static const auto twice = [](double x) { return 2 * x; };

template <typename T> static void bump(T &counter) {
#pragma acc atomic
  counter += 1;
}

static void namesAndReferences(int n, double *a, double *b, double *c) {
  int visits[1] = {0};
#pragma acc parallel loop gang copyin(a[0 : n * n], physics::table)
  for (int i = 0; i < n; i++) {
    double total = physics::table[1];
    addRow(total, a + i * n, n);
    addRow(b[i], a, n);
    c[i] = twice(total) + physics::weight(i) + physics::gravity;
    bump(visits[0]);
  }
  c[n] = visits[0];
}

static void onTheHeap(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop copyin(a[0 : n + 2])
  for (int i = 0; i < n; i++) {
    auto *pair = new double[2]{a[i], a[i + 1]};
    b[i] = pair[0] * pair[1];
    delete[] pair;
  }
}

class Field {
public:
  Field(double *values, int size) : values(values), size(size) {
#pragma acc enter data copyin(this, this->values[0 : size])
  }
  Field(const Field &) = delete;
  Field &operator=(const Field &) = delete;
  ~Field() {
#pragma acc exit data copyout(values[0 : size]) delete (this)
  }
  double &operator[](int i) const { return values[i % size]; }

private:
  double *values;
  int size;
};

static void objects(int n, double *a, double *b, double *c) {
  (void)c;
  const Field from(a, n), to(b, n);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] += from[i];
}

int main() {
  COMPARE(namesAndReferences);
  COMPARE(onTheHeap);
  COMPARE(objects);
  return finish();
}
