// Functions without prototypes keep their meaning.
// RUN: %execute %s %t -std=gnu89
// clang-format off
// NOLINTBEGIN
#include "check.h"

double scaled();
static int twice();

static void oldStyle(n, a, b, c)
int n;
double *a, *b;
double c[];
{
  int i;
#pragma acc parallel loop
  for (i = 0; i < n; i++)
    a[i] = scaled(b[i], 3) + twice(i);
  c[0] = later(n, 2.5F) + toupper('a') + (getpid() > 0);
}

double scaled(value, by)
float value;
char by;
{
  return value * by + sizeof by;
}

static twice(value) { return 2 * value; }

later(count, factor)
float factor;
{
  return count * factor;
}

main() {
  COMPARE(oldStyle);
  EXPECT(scaled(1.5, 258) == 4);
  EXPECT(later(2, 2.5) == 5);
  return finish();
}
// NOLINTEND
