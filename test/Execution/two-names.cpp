// Scalars that a region uses by name and also reaches through an object.
// RUN: %execute %s %t
#include "check.h"

struct Tally {
  void add(double amount) const { total += amount; }
  double value() const { return total; }
  double &total;
};

static void throughReference(int n, double *a, double *b, double *c) {
  double total = 1;
  const Tally tally{total};
#pragma acc kernels copy(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++) {
    tally.add(a[i]);
    b[i] = total;
  }
#pragma acc kernels copy(a[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    total -= 2 * a[i];
    c[i] = tally.value();
  }
  c[n] = total;
}

struct Handle {
  double *total;
};

static void throughPointer(int n, double *a, double *b, double * /*c*/) {
  double total = 1;
  const Handle handle{&total};
#pragma acc data copy(total)
#pragma acc serial copy(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++) {
    *handle.total += a[i];
    b[i] = total;
  }
  b[n] = total;
}

static void throughCapture(int n, double *a, double *b, double * /*c*/) {
  double last = 1;
  const auto remember = [&](auto value) { last = value; };
#pragma acc kernels copy(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++) {
    b[i] = last++;
    remember(a[i] + last);
  }
  b[n] = last;
}

struct Model {
  void run(int n, const double *a, double *b, double *c) {
    const auto shift = [&](auto by) { bias += by; };
    const auto shifted = [&](auto value) { return bias + value; };
#pragma acc serial copyin(a[0 : n]) copy(b[0 : n])
    for (int i = 0; i < n; i++) {
      shift(a[i]);
      b[i] = bias;
    }
#pragma acc kernels copyin(a[0 : n]) copy(c[0 : n])
    for (int i = 0; i < n; i++) {
      bias += 2;
      c[i] = shifted(a[i]);
    }
    c[n] = bias;
  }

  double bias = 1;
};

static void throughThis(int n, double *a, double *b, double *c) { Model().run(n, a, b, c); }

int main() {
  COMPARE(throughReference);
  COMPARE(throughPointer);
  COMPARE(throughCapture);
  COMPARE(throughThis);
  return finish();
}
