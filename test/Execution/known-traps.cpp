// Plain programs of shapes that compilers are known to get wrong.
// RUN: %execute %s %t
#include "check.h"

#include <cstdint>
#include <vector>

static void collapsedFromNonZeroBounds() {
  std::vector<int> counts(5 * 729);
  int *cells = counts.data();
#pragma acc data copy(cells[0 : 5 * 729])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < 4; i++)
      for (int j = 2; j < 5; j++)
        cells[i * 3 + j - 5]++;
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < 4; i++)
      for (int j = 2; j < 5; j++)
        for (int k = 3; k < 6; k++)
          cells[1 * 729 + (i * 3 + j) * 3 + k - 18]++;
#pragma acc parallel loop collapse(4)
    for (int i = 1; i < 4; i++)
      for (int j = 2; j < 5; j++)
        for (int k = 3; k < 6; k++)
          for (int l = 4; l < 7; l++)
            cells[2 * 729 + ((i * 3 + j) * 3 + k) * 3 + l - 58]++;
#pragma acc parallel loop collapse(5)
    for (int i = 1; i < 4; i++)
      for (int j = 2; j < 5; j++)
        for (int k = 3; k < 6; k++)
          for (int l = 4; l < 7; l++)
            for (int m = 5; m < 8; m++)
              cells[3 * 729 + (((i * 3 + j) * 3 + k) * 3 + l) * 3 + m - 179]++;
#pragma acc parallel loop collapse(6)
    for (int i = 1; i < 4; i++)
      for (int j = 2; j < 5; j++)
        for (int k = 3; k < 6; k++)
          for (int l = 4; l < 7; l++)
            for (int m = 5; m < 8; m++)
              for (int p = 6; p < 9; p++)
                cells[4 * 729 + ((((i * 3 + j) * 3 + k) * 3 + l) * 3 + m) * 3 + p - 543]++;
  }
  for (int nest = 0, size = 9; nest < 5; nest++, size *= 3)
    for (int cell = 0; cell < 729; cell++)
      EXPECT(cells[nest * 729 + cell] == (cell < size ? 1 : 0));
}

static void smallestStep(double &step, const double *widths, [[maybe_unused]] bool offload) {
#pragma acc parallel loop collapse(2) reduction(min : step) if (offload) copyin(widths[0 : 1200])
  for (int i = 1; i < 30; i++)
    for (int j = 1; j < 40; j++)
      step = widths[i * 40 + j] < step ? widths[i * 40 + j] : step;
}

static void reducedReference() {
  std::vector<double> widths(1200, 9);
  widths[0] = 1;
  widths[777] = 3;
  for (const bool offload : {true, false}) {
    double step = 8, smaller = 2;
    smallestStep(step, widths.data(), offload);
    smallestStep(smaller, widths.data(), offload);
    EXPECT(step == 3 && smaller == 2);
  }
}

struct Point {
  int x, y;
};

// In fixed point, so that both sides round alike.
static int pointsOutside() {
  Point z, c;
  int outside = 0, swap, round;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < 60; i++) {
    for (int j = 0; j < 60; j++) {
      c.x = -2048 + 43 * i;
      c.y = 19 * j;
      z = c;
      for (round = 0; round < 100; round++) {
        swap = (z.x * z.x - z.y * z.y) / 1024 + c.x;
        z.y = z.x * z.y / 512 + c.y;
        z.x = swap;
        if (z.x * z.x + z.y * z.y > 4 << 20) {
          outside++;
          break;
        }
      }
    }
  }
  return outside;
}

static void mandelbrot() {
  const acc_device_t device = acc_get_device_type();
  acc_set_device_type(acc_device_host);
  const int serial = pointsOutside();
  acc_set_device_type(device);
  for (int run = 0; run < 5; run++)
    EXPECT(serial > 0 && pointsOutside() == serial);
}

static void bitsOfEveryWidth(int n, double *a, double *b, double *c) {
  std::uint8_t any8 = 0;
  std::int16_t all16 = -1;
  std::uint32_t odd32 = 7;
  std::uint64_t any64 = 0;
#pragma acc parallel loop reduction(| : any8, any64) reduction(& : all16) reduction(^ : odd32)
  for (int i = 0; i < n; i++) {
    const auto byte = static_cast<std::uint8_t>(~(i << 3));
    const auto half = static_cast<std::int16_t>(-300 * i);
    const std::uint64_t word = ~std::uint64_t{0} << i % 64 >> 12;
    any8 |= byte >> 5;
    all16 &= static_cast<std::int16_t>(~(1 << i % 13));
    odd32 ^= 0x9e3779b9U * i;
    any64 |= std::uint64_t{1} << (63 - i % 50);
    a[i] = (byte ^ (half >> 3)) + static_cast<std::int8_t>(byte << 1);
    b[i] = static_cast<double>(word & 0xf0f0f0f0f0f0fULL);
  }
  c[0] = any8 + 256.0 * all16;
  c[1] = odd32;
  c[2] = static_cast<double>(any64 >> 14);
}

int main() {
  collapsedFromNonZeroBounds();
  reducedReference();
  mandelbrot();
  COMPARE(bitsOfEveryWidth);
  return finish();
}
