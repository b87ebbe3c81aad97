// Macros that hold directives among their other code, and that define whole functions.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o %t.cu 2>&1 | FileCheck %s
// RUN: acc2cuda-c++ -acc=sim -I %checks %t.cu -o %t.exe && %t.exe
#include "check.h"

#define PRAGMA(words) _Pragma(#words)

#define DEFINE_FOLD(name, sign, start)                                                             \
  PRAGMA(acc routine seq)                                                                          \
  static double name##Term(double value) { return value > 0 ? 2 : sizeof "\"" - 1; }               \
  static double name(int n, const double *values) {                                                \
    double result = start;                                                                         \
    PRAGMA(acc data copyin(values [0:n])) {                                                        \
      PRAGMA(acc parallel loop reduction(sign : result))                                           \
      for (int i = 0; i < n; i++)                                                                  \
        result sign## = name##Term(values[i]);                                                     \
    }                                                                                              \
    return result;                                                                                 \
  }

// CHECK: macro-regions.c:[[@LINE+1]]: remark: kernel sum_[[@LINE+1]] has gangs
DEFINE_FOLD(sum, +, 0)
// CHECK: macro-regions.c:[[@LINE+1]]: remark: kernel product_[[@LINE+1]] has gangs
DEFINE_FOLD(product, *, 1)

#define COUNT(bin)                                                                                 \
  do {                                                                                             \
    _Pragma("acc atomic")(bin) += 1;                                                               \
  } while (0)

#define TWO_STEPS(array)                                                                           \
  _Pragma("acc parallel loop") for (int i = 0; i < n; i++)(array)[i] += 1;                         \
  _Pragma("acc parallel loop") for (int i = 0; i < n; i++)(array)[i] *= 2

#define BODY_AND_MORE                                                                              \
  a[i] -= 1;                                                                                       \
  c[3] = a[0];

static void all(int n, double *a, double *b, double *c) {
  c[0] = sum(n, a) + product(n, b);
  TWO_STEPS(b);
#pragma acc parallel loop copy(c[1 : 2])
  for (int i = 0; i < n; i++)
    COUNT(c[1 + i % 2]);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    BODY_AND_MORE
}

int main(void) {
  COMPARE(all);
  return finish();
}
