// Nested levels, barriers and OpenARC's transformations.
// RUN: acc2cuda %s --dialect=openarc -o - | grep -v '^ *//' | FileCheck %s
#ifndef _OPENARC_
#error "the dialect defines this"
#endif
#pragma openarc #define SIDE 4

// CHECK-LABEL: void cube_
// CHECK: int gz = blockIdx.z;
// CHECK: int gy = blockIdx.y;
// CHECK: int gx = blockIdx.x;
// CHECK: __shared__ int cells[4][4][4];
// CHECK: int z = threadIdx.z;
// CHECK: int y = threadIdx.y;
// CHECK: int x = threadIdx.x;
// CHECK-NEXT: cells[z][y][x] = gx + gy + gz;
// CHECK-NEXT: __syncthreads();
// CHECK: region.copy("out", acc2cuda::section(out, 0, 512))
// CHECK: const acc2cuda::Block block(4, 4, 4);
// CHECK: const acc2cuda::Grid grid(2, 2, 2);
void cube(int *out) {
#pragma acc kernels loop gang(2) copy(out[512])
  for (int gz = 0; gz < 2; gz++)
#pragma acc loop gang(2)
    for (int gy = 0; gy < 2; gy++)
#pragma acc loop gang(2)
      for (int gx = 0; gx < 2; gx++) {
        int cells[4][4][4];
#pragma acc loop worker(SIDE)
        for (int z = 0; z < 4; z++)
#pragma acc loop worker(SIDE)
          for (int y = 0; y < 4; y++)
#pragma acc loop worker(SIDE)
            for (int x = 0; x < 4; x++) {
              cells[z][y][x] = gx + gy + gz;
#pragma acc barrier
              out[(gz * 4 + gy * 2 + gx) * 64 + z * 16 + y * 4 + x] = cells[x][y][z];
            }
      }
}

// CHECK-LABEL: void surplus_
// CHECK: const bool active = threadIdx.x < acc2cuda::tripsBelow(0, n);
// CHECK: if (active) {
// CHECK: }
// CHECK-NEXT: __syncthreads();
// CHECK: region.requireThreads(acc2cuda::tripsBelow(0, n), 64,
void surplus(int n, int *a) {
#pragma acc parallel num_gangs(1) num_workers(64)
#pragma acc loop worker
  for (int t = 0; t < n; t++) {
    const int other = a[n - 1 - t];
#pragma acc barrier
    a[t] = other;
  }
}

// CHECK-LABEL: void permuted_
// CHECK: int j = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK: for (int i = 0; i < n; i++) {
// CHECK: #pragma unroll 2
// CHECK-NEXT: for (int k = 0; k < n; k++) {
void permuted(int n, float a[][100]) {
#pragma acc kernels loop gang worker
#pragma openarc transform permute(j, i)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
#pragma openarc transform unroll(2)
      for (int k = 0; k < n; k++)
        a[i][j] += k;
}

// CHECK-LABEL: void unswapped_
// CHECK: int i = blockIdx.x * blockDim.x + threadIdx.x;
void unswapped(int n, float a[][100]) {
#pragma openarc transform noploopswap
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = 0;
}

// CHECK-LABEL: void steps(
// CHECK: const acc2cuda::DeferredWaits
// CHECK: region.leaveWaitIfDeferred();
// CHECK-NOT: leaveWait
void steps(int n, float *a, void (*look)(void)) {
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += step;
  }
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += step;
    look();
  }
}
