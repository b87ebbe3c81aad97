// C keeps its meaning in a file that is compiled as C++.
// RUN: %execute %s %t
#include "check.h"

#include <math.h>
#include <stdbool.h>

#define RESTRICT restrict
#define NEW(count) malloc((count) * sizeof(double))
#define AT(i, j) a[(i) * n + (j)]
#define EACH(i, count) for (int i = 0; i < (count); i++)
#define SWAP(x, y)                                                                                 \
  do {                                                                                             \
    double held = (x);                                                                             \
    (x) = (y);                                                                                     \
    (y) = held;                                                                                    \
  } while (0)

typedef double real;
enum Colour { RED, GREEN, BLUE };
_Static_assert(sizeof(real) == 8, "");

static int max(int x, int y) { return x > y ? x : y; }

static void scale(int n, real *RESTRICT to, const real from[restrict static 1],
                  const real again[n]) {
#pragma acc kernels
  for (register int i = 0; i < n; i++)
    to[i] = 2 * from[i] + again[i];
}

static void qualifiers(int n, double *a, double *b, double *c) { scale(n + 1, a, b, c); }

static void conversions(int n, double *a, double *b, double *c) {
  (void)c;
  double *copy = NEW(n + 1);
  void *untyped = a;
  double *typed = untyped;
  enum Colour colour = n % 3;
  bool isLarge = n > 10;
  float narrowed[] = {a[0], n};
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    copy[i] = typed[i] + (colour == GREEN) + isLarge + narrowed[i % 2];
  memcpy(b, copy, n * sizeof(double));
  free(copy);
}

static void wordsOfCxxAndCuda(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int new = 2, class = 3, threadIdx = 4;
  double *this = a;
#pragma acc parallel loop copy(this[0 : n])
  for (int private = 0; private < n; private++)
    this[private] = max(new * private, class) + threadIdx;
}

static void mathIsInDouble(void) {
  float two = 2;
  double root[1];
#pragma acc serial copyout(root)
  root[0] = sqrt(two);
  EXPECT(root[0] == sqrt(2.0) && sqrt(two) == root[0]);
}

static void macros(int n, double *a, double *b, double *c) {
  (void)a;
#define LOCAL 3
#pragma acc parallel loop
  EACH(i, n) {
    EACH(j, n) { AT(i, j) += LOCAL; }
    SWAP(b[i], c[i]);
  }
#undef LOCAL
#define ACC(text) _Pragma(#text)
  ACC(acc parallel loop copy(b [0:n]))
  for (int i = 0; i < n; i++)
    b[i] += 1;
}

static void namesFromTheFunction(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  typedef short Small;
  enum { WIDTH = 4 };
  const int rows = 3;
  const double third = 1.0 / 3;
  double table[rows][WIDTH];
  double varying[n + 1];
#pragma acc kernels
  {
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < WIDTH; j++)
        table[i][j] = (Small)(i * j) + sizeof table / sizeof table[0];
    for (int i = 0; i <= n; i++)
      varying[i] = table[i % rows][i % WIDTH] * third;
  }
  memcpy(a, varying, sizeof varying);
}

static void generatedNamesHideNothing(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int region = 1, block = 2, grid = 3, i_step = 4;
#pragma acc parallel loop
  for (int i = n; i > 0; i--)
    a[i] = region + block * grid + i_step;
}

static void sizesOfValues(int n) {
  char text[3] = "", letter = 'a';
  int sizes[4];
#pragma acc serial
  {
    sizes[0] = sizeof 'a' + sizeof(GREEN);
    sizes[1] = sizeof(n < 2) + sizeof !n;
    sizes[2] = sizeof(n ? letter : text[0]);
    sizes[3] = sizeof(n ? text : text);
  }
  EXPECT(sizes[0] == 8 && sizes[1] == 8 && sizes[2] == 4 && sizes[3] == 8 && sizeof('a') == 4);
}

// clang-format off
typedef struct{double weight;} Packed;
typedef enum{EAST, NORTH, UP, DIRECTIONS} Direction;
static Direction opposite(int way) {return(DIRECTIONS - 1 - way);}
// clang-format on

static void enumerationsAsIndices(int n, double *a, double *b, double *c) {
  const Packed scale = {2};
  Direction outer;
#pragma acc parallel loop
  for (Direction way = EAST; way < DIRECTIONS; way++)
    a[way] += opposite(way) * scale.weight;
#pragma acc parallel loop collapse(2)
  for (outer = NORTH; outer <= UP; outer++)
    for (int i = 0; i < n; i++)
      c[outer * n + i] = b[i] + outer;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (Direction way = EAST; way < DIRECTIONS; way++)
      b[3 * i + way] *= way;
}

int main(void) {
  COMPARE(enumerationsAsIndices);
  sizesOfValues(1);
  COMPARE(qualifiers);
  COMPARE(conversions);
  COMPARE(wordsOfCxxAndCuda);
  COMPARE(macros);
  COMPARE(namesFromTheFunction);
  COMPARE(generatedNamesHideNothing);
  mathIsInDouble();
  return finish();
}
