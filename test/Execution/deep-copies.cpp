// Objects that own vectors and smart pointers, and loops over iterators and ranges.
// RUN: %execute %s %t
#include "check.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

struct Material {
  std::vector<double> table{1, 2, 3};
};

struct Link {
  double value;
  std::unique_ptr<Link> next;
};

class Mesh {
public:
  explicit Mesh(int n) : cells(n, 1), neighbours(n), material(std::make_shared<Material>()) {
    for (int i = 0; i < n; i++)
      neighbours[i].assign(i % 3, (i + 1) % n);
    for (int k = 0; k < 4; k++)
      list = std::make_unique<Link>(Link{1.0 * k, std::move(list)});
  }

  [[nodiscard]] double around(int i, const double *from) const {
    double sum = material->table.at(i % 3);
    for (const int other : neighbours[i])
      sum += from[other];
    for (const Link *link = list.get(); link != nullptr; link = link->next.get())
      sum += link->value;
    return absent ? 0 : sum;
  }

  std::vector<double> cells, unused{1};
  std::string name = "a name that is too long to lie in the string";

private:
  std::vector<std::vector<int>> neighbours;
  std::shared_ptr<Material> material;
  std::unique_ptr<Link> list, absent;
};

static void implicitly(int n, double *a, double *b, double * /*c*/) {
  Mesh mesh(n);
#pragma acc parallel loop copyin(a[0 : n])
  for (int i = 0; i < n; i++)
    mesh.cells[i] += mesh.around(i, a);
  const Mesh *same = &mesh;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = same->cells[same->cells.size() - 1 - i];
}

static void resident() {
  Mesh mesh(4);
#pragma acc enter data copyin(mesh)
  EXPECT(acc_is_present(mesh.cells.data(), 32));
  EXPECT(!hasOwnMemory() || !acc_is_present(mesh.unused.data(), 8));
  for (int step = 0; step < 2; step++)
#pragma acc parallel loop present(mesh)
    for (int i = 0; i < 4; i++)
      mesh.cells[i] += i;
  EXPECT(!hasOwnMemory() || mesh.cells[3] == 1);
#pragma acc update self(mesh)
  EXPECT(mesh.cells[3] == 7);
  mesh.cells.pop_back();
#pragma acc update device(mesh)
#pragma acc serial
  mesh.cells.front() = static_cast<double>(mesh.cells.size());
#pragma acc exit data copyout(mesh)
  EXPECT(mesh.cells[0] == 3 && mesh.cells.size() == 3 && mesh.cells.capacity() == 4);
  EXPECT(!hasOwnMemory() || !acc_is_present(mesh.cells.data(), 8));
}

static double sumOf(const std::vector<double> &values) {
  double sum = 0;
  for (auto at = values.begin(); at != values.end(); at++) // NOLINT(modernize-loop-convert)
    sum += *at;
  return sum;
}

static void nested(int n, double *a, double *b, double * /*c*/) {
  std::vector<std::vector<double>> rows(n);
  for (int i = 0; i < n; i++)
    rows[i].assign(a, a + i % 4);
  std::array<std::vector<double>, 2> pair{std::vector<double>(n), std::vector<double>(1, 5)};
  const std::vector<double> weights{1, 2};
#pragma acc data copy(rows) copyout(pair)
  {
#pragma acc parallel loop
    for (auto &row : rows)
#pragma acc loop
      for (double &value : row)
        value *= 2;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      pair[0][i] =
          static_cast<double>(pair[1].size()) + sumOf(rows[i]) + sumOf(weights) + weights[i % 2];
  }
  for (int i = 0; i < n; i++)
    b[i] = pair[0][i] + (rows[i].empty() ? 0 : rows[i][0]);
}

template <typename Iterator> static void addOne(Iterator first, Iterator last) {
#pragma acc parallel loop
  for (Iterator at = first; at != last; ++at)
    *at += 1;
}

struct Counter {
  int operator*() const { return value; }
  Counter &operator++() { return ++value, *this; }
  Counter operator+(long step) const { return {value + static_cast<int>(step)}; }
  long operator-(Counter other) const { return value - other.value; }
  bool operator!=(Counter other) const { return value != other.value; }
  int value;
};

struct Indices {
  [[nodiscard]] Counter begin() const { return {first}; }
  [[nodiscard]] Counter end() const { return {last}; }
  int first, last;
};

static void iterators(int n, double *a, double *b, double *c) {
  std::vector<double> values(a, a + n);
  addOne(values.begin(), values.end());
  addOne(b, b + n);
#pragma acc parallel loop copy(values, c[0 : n])
  for (auto at = values.begin(); at < values.end(); at += 2)
    c[at - values.begin()] = *at;
#pragma acc parallel loop copy(a[0 : n])
  for (const int i : Indices{n / 2, n})
    a[i] += i;
}

struct Samples {
  int count;
  std::unique_ptr<double[]> values;
  void scale(double by) {
#pragma acc parallel loop copy(values[0 : count])
    for (int i = 0; i < count; i++)
      values[i] *= by;
  }
};

static void smartArrays(int n, double *a, double *b, double * /*c*/) {
  Samples samples{n + 1, std::make_unique<double[]>(n + 1)};
  const std::shared_ptr<double[]> offsets(new double[n + 1]);
  std::copy_n(a, n + 1, samples.values.get());
  std::copy_n(b, n + 1, offsets.get());
  samples.scale(3);
#pragma acc data copyin(samples.values[0 : n + 1], offsets[0 : n + 1])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = samples.values[i] + offsets[i];
}

int main() {
  COMPARE(smartArrays);
  COMPARE(implicitly);
  resident();
  COMPARE(nested);
  COMPARE(iterators);
  return finish();
}
