// Structs that go to kernels as arguments, and those that must not.
// RUN: %execute %s %t
#include "check.h"

#include <array>

struct View {
  int n;
  double scale;
  double *data;
};

static void scaleInto(const View from, View to) {
#pragma acc parallel loop async(1)
  for (int i = 0; i < to.n; i++)
    to.data[i] += from.scale * from.data[i];
}

static void changedBetweenLaunches(int n, double *a, double *b, double *c) {
  View from{n, 1, a};
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  {
    for (int pass = 0; pass < 4; pass++) {
      scaleInto(from, {n, 0, pass % 2 == 0 ? b : c});
      from.scale += 1;
    }
#pragma acc wait(1)
  }
}

static void withOwnClauses(int n, double *a, double *b, double * /*c*/) {
  View shifted{n, 3, a};
#pragma acc parallel loop copyin(shifted, shifted.data[2 : n]) copy(b[0 : n])
  for (int i = 0; i < shifted.n; i++)
    b[i] = shifted.scale * shifted.data[i + 2];
}

static void changedOnDevice(int n, double *a, double * /*b*/, double * /*c*/) {
  View result{n, 0, nullptr};
#pragma acc serial copy(a[0 : n])
  for (int i = 0; i < n; i++)
    result.scale += a[i];
  a[n] = result.scale;
}

/// The host's length is out of date once a kernel has changed the device's.
struct Resident {
  explicit Resident(int length) : n(length) {
#pragma acc enter data copyin(this[0 : 1])
  }
  Resident(const Resident &) = delete;
  Resident &operator=(const Resident &) = delete;
  ~Resident() {
#pragma acc exit data delete (this[0 : 1])
  }

  int n;
};

static void mappedByConstructor(int n, double *a, double * /*b*/, double * /*c*/) {
  Resident range(1);
#pragma acc serial
  range.n = 20 * n;
#pragma acc parallel loop copy(a[0 : 20 * n])
  for (int i = 0; i < range.n; i++)
    a[i] += 1;
}

/// The compiler does not see that this is present.
struct Hidden {
  explicit Hidden(double onDevice) : value(onDevice) {
    acc_copyin(this, sizeof *this);
    value = hasOwnMemory() ? -1 : onDevice;
  }
  Hidden(const Hidden &) = delete;
  Hidden &operator=(const Hidden &) = delete;
  ~Hidden() { acc_delete(this, sizeof *this); }

  double value;
};

static void mappedByRoutine(int n, double *a, double * /*b*/, double * /*c*/) {
  const Hidden shift(5);
#pragma acc parallel loop copy(a[0 : n]) async(2)
  for (int i = 0; i < n; i++)
    a[i] += shift.value;
#pragma acc wait(2)
}

static void makePresent(void *object, size_t bytes) { acc_copyin(object, bytes); }

struct Registered {
  template <typename Length> explicit Registered(Length length) : n(length) { enter(); }
  Registered(const Registered &) = delete;
  Registered &operator=(const Registered &) = delete;
  ~Registered() { acc_delete(this, sizeof *this); }
  void enter() { makePresent(this, sizeof *this); }

  int n;
};

static void mappedByHelper(int n, double *a, double * /*b*/, double * /*c*/) {
  Registered range(1);
#pragma acc serial
  range.n = 20 * n;
#pragma acc parallel loop copy(a[0 : 20 * n])
  for (int i = 0; i < range.n; i++)
    a[i] += 1;
}

struct SmallList {
  double own[3] = {2, 3, 4};
  const double *first = own;
};

struct Counter {
  mutable double calls = 0;
};

static void unusualMembers(int n, double *a, double * /*b*/, double * /*c*/) {
  const SmallList list;
  const Counter counter;
#pragma acc serial copy(a[0 : n])
  for (int i = 0; i < n; i++) {
    a[i] += list.first[i % 3];
    counter.calls += 1;
  }
  a[n] = counter.calls;
}

static void ofLocalType(int n, double *a, double * /*b*/, double * /*c*/) {
  struct Term {
    double factor, offset;
  };
  const std::array<Term, 2> terms{{{2, 1}, {3, -1}}};
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = terms[i % 2].factor * a[i] + terms[i % 2].offset;
}

class Strided {
public:
  Strided(double *cells, int step) : step(step), cells(cells) {}
  double &operator[](int position) const { return cells[position * step]; }

private:
  int step;
  double *cells;
};

static void shift(int n, const Strided from, const Strided to) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i] += from[i] + from[i + 1];
}

/// The launch finds whether the private pointers overlap.
static void throughPrivatePointers(int n, double *a, double *b, double * /*c*/) {
#pragma acc data copy(a[0 : 2 * n + 3], b[0 : n + 1])
  {
    shift(n, {a, 2}, {b, 1});
    shift(n, {a, 1}, {a + 1, 1});
  }
}

struct Ledger {
  const Ledger *older;
};

/// No clause can follow all of its pointers, and the kernel needs only one.
struct Tracked {
  void operator()(int position) const { cells[position] += 1; }

  Ledger *ledger;
  double *cells;
};

static void withLinkedMember(int n, double *a, double * /*b*/, double * /*c*/) {
#pragma acc data copy(a[0 : n + 1])
  {
    const Tracked step{nullptr, static_cast<double *>(acc_deviceptr(a))};
#pragma acc parallel loop copyin(step)
    for (int i = 0; i < n; i++)
      step(i);
  }
}

int main() {
  COMPARE(throughPrivatePointers);
  COMPARE(withLinkedMember);
  COMPARE(changedBetweenLaunches);
  COMPARE(withOwnClauses);
  COMPARE(changedOnDevice);
  COMPARE(mappedByConstructor);
  COMPARE(mappedByRoutine);
  COMPARE(mappedByHelper);
  COMPARE(unusualMembers);
  COMPARE(ofLocalType);
  return finish();
}
