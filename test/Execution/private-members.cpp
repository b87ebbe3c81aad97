// A region sees all that its function may see of a class, and routines name data by its scope.
// RUN: %execute %s %t
#include "check.h"

#include <vector>

class Vector {
  static constexpr int Lanes = 2;
  enum Sign : signed char { Plus = 1, Minus = -1 };
  using Real = double;
  struct Weights {
    Real left, right;
  };

  int size, stride = 1;
  alignas(16) double *data;
  Weights weights{2, 3};

public:
  Vector(int size, double *data) : size(size), data(data) {}

  void add(const Vector &other) {
#pragma acc parallel loop copyin(other, other.data[0 : size]) copy(data[0 : size])
    for (int i = 0; i < other.size; i++) {
      const Weights own = weights;
      const Real value = other.data[i * other.stride];
      data[i] += (i % Lanes == 0 ? Plus : Minus) * value * own.left + other.weights.right;
    }
  }
  void subtract(const Vector &other);

  friend double sum(const Vector &vector) {
    double total = 0;
#pragma acc parallel loop copyin(vector, vector.data[0 : vector.size]) reduction(+ : total)
    for (int i = 0; i < vector.size; i++)
      total += vector.data[i];
    return total;
  }
  friend void twice(Vector &vector);

  struct Clearer {
    static void clearFirst(Vector &vector) {
#pragma acc serial copyin(vector) copy(vector.data[0 : 1])
      vector.data[0] = 0;
    }
  };
};

void Vector::subtract(const Vector &other) {
#pragma acc parallel loop copyin(other, other.data[0 : size]) copy(data[0 : size])
  for (int i = 0; i < size; i++) {
    const Weights own = other.weights;
    data[i] += Minus * Real(Lanes) * other.data[i] * own.right;
  }
}

void twice(Vector &vector) {
#pragma acc parallel loop copyin(vector) copy(vector.data[0 : vector.size])
  for (int i = 0; i < vector.size; i++)
    vector.data[i] *= Vector::Lanes;
}

static void otherObjects(int n, double *a, double *b, double *c) {
  Vector left(n + 1, a);
  const Vector right(n + 1, b);
  left.add(right);
  left.subtract(right);
  twice(left);
  Vector::Clearer::clearFirst(left);
  c[0] = sum(left);
}

template <typename T> class Column {
protected:
  std::vector<T> cells;

public:
  Column(const T *first, int count) : cells(first, first + count) {}
  friend T squares(const Column &column) {
    T total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (std::size_t i = 0; i < column.cells.size(); i++) {
      const T value = column.cells[i];
      total += value * value;
    }
    return total;
  }
  template <typename> friend class Column;
  template <typename U> T dot(const Column<U> &other) const {
    T total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (std::size_t i = 0; i < cells.size(); i++)
      total += cells[i] * other.cells[i];
    return total;
  }
};

static void templates(int n, double *a, double *b, double *c) {
  c[0] = Column<double>(a, n).dot(Column<double>(b, n));
  const std::vector<float> narrow(b, b + n);
  c[1] = Column<double>(a, n).dot(Column<float>(narrow.data(), n));
  c[2] = squares(Column<double>(a, n)) + squares(Column<float>(narrow.data(), n));
}

class Padded {
  double value;
  char flag;

public:
  void set(double to) { value = to, flag = 1; }
  static void copyOut(int n, const Padded &from, double *to) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      to[i] = from.value + from.flag;
  }
};
struct Tagged : Padded {
  char tag;
};
static_assert(sizeof(Tagged) == 16, "other files put the tag in the padding");

static void padding(int n, double *a, double *b, double * /*c*/) {
  Padded from;
  from.set(b[0]);
  Padded::copyOut(n, from, a);
}

namespace air {
double density = 2;
double *profile;
#pragma acc declare copyin(density) create(profile)
} // namespace air
namespace water {
double density = 5;
struct Levels {
  double of[2];
} levels{{3, 4}};
#pragma acc declare copyin(density)
} // namespace water

class Model {
  static double table[3];

public:
  static int offset;
  static constexpr int Scale = 4;
  double at(int i) const { return table[i % 3] * this->Scale + Model::table[0] + this->offset; }
};
double Model::table[3] = {1, 2, 3};
int Model::offset = 7;

static double buoyancy(double density, int i) {
  return density * water::density - air::density + air::profile[i];
}

static void scopes(int n, double *a, double *b, double *c) {
  const Model model;
  air::profile = b;
#pragma acc parallel loop copyin(air::profile[0 : n + 1])
  for (int i = 0; i < n; i++) {
    a[i] = buoyancy(a[i], i);
    c[i] = model.at(i) + model.offset;
  }
  using water::levels;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] += levels.of[i % 2];
}

struct Point {
  double x, y;
  Point() : x(1), y(2) {}
};
struct Segment {
  Point ends[2];
  double weight = 3;
};

static void privateObjects(int n, double *a, double *b, double *c) {
  Point at;
  Segment ofGang;
#pragma acc parallel loop private(at)
  for (int i = 0; i < n; i++) {
    at.x = a[i], at.y = b[i];
    a[i] = at.x * at.y;
  }
#pragma acc parallel loop gang private(ofGang)
  for (int i = 0; i < n; i++) {
    ofGang.ends[1].x = ofGang.weight = b[i];
#pragma acc loop vector
    for (int k = 0; k < n; k++)
      c[i * n + k] = ofGang.ends[1].x * ofGang.weight + k;
  }
}

class Buffers {
  double *front, *back;
  void flip() {
    double *const old = front;
    front = back, back = old;
  }

public:
  Buffers(double *front, double *back) : front(front), back(back) {}
  void fill(int n) {
#pragma acc serial copy(this[0 : 1], front[0 : n + 1], back[0 : n + 1])
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < n; i++)
        front[i] += this->back[i] + pass;
      flip();
    }
  }
};

static void movedPointers(int n, double *a, double *b, double * /*c*/) { Buffers(a, b).fill(n); }

struct Filter {
  using Real = double;
  enum class Side : unsigned char { Left, Right };
  struct Tap {
    static constexpr int Width = 2;
    Real weight;
    template <int Times> Real scaled() const { return weight * Times; }
  } tap{3};
  template <int Count> struct Taps {
    Real of[Count];
  };
  template <int Times> Real scaled(Real value) const { return tap.weight * Times * value; }
  template <int By> static int shifted(int index) { return index + By; }

  template <int Extra> void apply(const Filter &other, int n, double *a, const double *b) const {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      const Filter::Tap own = tap;
      const Filter::Taps<Filter::Tap::Width> pair{{(Filter::Real)-1, Filter::Real(i)}};
      const Filter::Side side = i % 2 == 0 ? Filter::Side::Left : Filter::Side::Right;
      a[i] += scaled<2>(b[i]) + this->scaled<3>(b[i]) + Filter::scaled<4>(b[i]) +
              other.scaled<Extra>(b[i]) + own.scaled<5>() + shifted<6>(i) + Filter::shifted<7>(i) +
              pair.of[side == Side::Left ? 0 : 1];
    }
  }
};

static void memberTemplates(int n, double *a, double *b, double * /*c*/) {
  const Filter first;
  const Filter second{{5}};
  first.apply<1>(second, n, a, b);
  second.apply<8>(first, n, a, b);
}

int main() {
  COMPARE(memberTemplates);
  COMPARE(privateObjects);
  COMPARE(movedPointers);
  COMPARE(otherObjects);
  COMPARE(templates);
  COMPARE(padding);
  COMPARE(scopes);
  return finish();
}
