// `_Complex` in structs and routines, and function pointers.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu && acc2cuda-c++ -acc=sim %t.cu -o %t.one && %t.one
// RUN: acc2cuda-cc -acc=multicore %s -o %t.cores && %t.cores
#include "check.h"

#include <complex.h>
#include <math.h>

typedef double complex Number;
typedef struct {
  Number entries[2][2];
  _Complex float phase;
} Matrix;

static Number shift = 1 + 2 * I;
#pragma acc declare copyin(shift)

static Number trace(const Matrix *m) {
  double complex sum = 0;
  for (int k = 0; k < 2; k++)
    sum += m->entries[k][k] * conj(m->entries[k][1 - k]);
  return creal(sum) > 0 ? sum + shift : m->phase;
}

static Number squared(Number z) { return z * z; }
static Number turned(Number z) { return z * I; }
static Number printed(Number z) { return fopen("", "r") ? 0 : z; }

static void structs(int n, double *a, double *b, double *c) {
  Matrix *matrices = calloc(n + 1, sizeof *matrices);
  Number (*const steps[])(Number) = {squared, turned, printed};
  double complex total = 0;
#pragma acc parallel loop copy(matrices[0 : n]) reduction(+ : total)
  for (int i = 0; i < n; i++) {
    const Matrix m = {{{a[i], b[i] * I}, {1, (double complex)c[i] + I}}, 2 * I};
    matrices[i] = m;
    Number z = steps[i % 2](trace(&m));
    __imag__ z += steps[i % 3] == turned ? 2 : 1;
    a[i] = z;
    b[i] = __imag__ z;
    total += z;
  }
  c[0] = creal(total) + cimag(total) + cimag(matrices[n / 2].entries[0][1]);
  free(matrices);
}

#define FUNCTIONS(z)                                                                               \
  {cexp(z), clog(z),  csqrt(z), cpow(z, 1.5), csin(z), ccos(z),                                    \
   ctan(z), csinh(z), ccosh(z), ctanh(z),     cabs(z), carg(z)}

static void functions(void) {
  const Number inputs[4] = {0.5 + 2 * I, -3 + 0.25 * I, -1 - I, 30 - 0.5 * I};
  Number results[4][12];
#pragma acc parallel loop
  for (int i = 0; i < 4; i++) {
    const Number values[12] = FUNCTIONS(inputs[i]);
    for (int k = 0; k < 12; k++)
      results[i][k] = values[k];
  }
  for (int i = 0; i < 4; i++) {
    const Number values[12] = FUNCTIONS(inputs[i]);
    for (int k = 0; k < 12; k++)
      EXPECT(cabs(results[i][k] - values[k]) <= 1e-14 * cabs(values[k]));
  }
}

int main(void) {
  COMPARE(structs);
  functions();
  return finish();
}
