// RUN: %opt --through=spread-nests -Minfo=accel -o /dev/null 2>&1 | FileCheck %s

void fires(int n, float *a) {
#pragma acc parallel loop gang
  // CHECK: [[@LINE+1]]: remark: the 2 loops of this nest are spread over the device together
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] = 0;
}

// The program has sized the grid.
// CHECK-NOT: spread over
void stays(int n, float *a) {
#pragma acc kernels loop gang(64) independent
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] = 0;
}

void chunks(int n, int size, float *a) {
#pragma acc parallel loop gang(static : size) vector
  // CHECK: [[@LINE+1]]: remark: the chunks of 'static' are fitted to the block
  for (int i = 0; i < n; i++)
    a[i] = 0;
  // CHECK-NOT: the chunks of
#pragma acc parallel loop gang(static : size) vector num_gangs(8)
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
