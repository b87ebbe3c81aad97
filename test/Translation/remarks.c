// -Minfo=accel says what became of each loop and each variable.
// RUN: acc2cuda %s -Minfo=accel -o /dev/null 2>&1 | FileCheck %s
// RUN: acc2cuda %s -o /dev/null 2>&1 | grep -c : | FileCheck %s --check-prefix=QUIET
// The one warning is of an idle GPU.
// QUIET: {{^1$}}
#include <math.h>
#include <stdio.h>

double largest(int n, const double *a) {
  double most = 0;
  // CHECK: remarks.c:[[#@LINE+4]]: remark: implicit copyin(a), unless it is present
  // CHECK: remarks.c:[[#@LINE+3]]: remark: kernel largest_[[#@LINE+3]] has gangs of 256 threads
  // CHECK: remarks.c:[[#@LINE+3]]: remark: loop gang vector on blockIdx.x, threadIdx.x
  // CHECK: remarks.c:[[#@LINE+2]]: remark: implicit reduction(max:most)
#pragma acc kernels
  for (int i = 0; i < n; i++)
    most = fmax(most, a[i]);
  return most;
}

void obstacles(int n, int k, double *a, double *b, const int *restrict map) {
  double carried = 0;
  // CHECK: remark: 'b' must already be present
#pragma acc kernels copy(a[0 : 2 * n])
  {
    // CHECK: [[#@LINE+1]]: remark: loop is sequential: one iteration may use an element of 'a' that
    for (int i = 1; i < n; i++)
      a[i] += a[i - 1] / 2;
    // CHECK: [[#@LINE+1]]: remark: loop is sequential: several iterations may write the same
    for (int i = 0; i < n; i++)
      b[map[i]] = i;
    // CHECK: [[#@LINE+1]]: remark: loop is sequential: 'carried' carries a value
    for (int i = 0; i < n; i++)
      a[i] = carried = carried / 2 + i;
    // CHECK: [[#@LINE+1]]: remark: loop is sequential: it has effects
    for (int i = 0; i < n; i++)
      printf("%d\n", i);
    // CHECK: [[#@LINE+1]]: remark: loop is parallel if 'b', 'a' do not overlap
    for (int i = 0; i < n; i++)
      a[i] = b[i];
    // CHECK: [[#@LINE+1]]: remark: loop is parallel if {{.*}}k >= n
    for (int i = 1; i <= n; i++)
      a[i + k] = a[i];
  }
}

void steps(int n, int m, float *restrict a, const float *restrict x, float *restrict y) {
#pragma acc kernels
  // CHECK: [[#@LINE+1]]: remark: loop runs in order on the host
  for (int t = 0; t < 10; t++) {
    // CHECK: [[#@LINE+2]]: remark: loop gang vector on blockIdx.y, threadIdx.y
    // CHECK-NOT: is parallel if
    for (int i = 0; i < n; i++)
      // CHECK: [[#@LINE+1]]: remark: loop gang vector on blockIdx.x, threadIdx.x
      for (int j = 0; j < m; j++)
        a[(i * (m + 2) + j) * 3 + 1] += 1;
    // CHECK: [[#@LINE+1]]: remark: loop gang worker on blockIdx.x, threadIdx.y
    for (int i = 0; i < n; i++) {
      float sum = 0;
      // CHECK: [[#@LINE+1]]: remark: loop vector on threadIdx.x
      for (int j = 0; j < m; j++)
        sum += a[i * m + j] * x[j];
      y[i] = sum;
    }
  }
}

void scratch(int n, float *a) {
  float pair[2];
#pragma acc parallel loop
  // CHECK: [[#@LINE+1]]: remark: implicit private(pair)
  for (int i = 0; i < n; i++) {
    pair[0] = pair[1] = a[i];
    a[i] = pair[i % 2];
  }
}
