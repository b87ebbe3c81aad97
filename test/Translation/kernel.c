// A kernel keeps the user's names, macros and comments, and the host keeps the user's text.
// RUN: acc2cuda %s -o - | grep -v CHECK | FileCheck %s
// RUN: acc2cuda %s -o %t.cu && acc2cuda %s -o - | diff - %t.cu
#define SQUARE(x) ((x) * (x))
#define SIZE 1024

static float table[SIZE];

// CHECK: // #pragma acc parallel loop
// CHECK-NEXT: static __global__ void fill_[[#@LINE+10]](float *__restrict__ table, float scale) {
// CHECK-NEXT: int i = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK-NEXT: // Each entry is a square.
// CHECK-NEXT: table[i] = SQUARE(i) * scale; // scaled
// CHECK-NEXT: }
// CHECK: extern "C" void fill(float scale) {
// CHECK: const acc2cuda::Grid grid(32);
// CHECK: if (region.needsHost()) {
// CHECK-NEXT: for (int i = 0; i < SIZE; i++) {
void fill(float scale) {
#pragma acc parallel loop
  for (int i = 0; i < SIZE; i++) {
    // Each entry is a square.
    table[i] = SQUARE(i) * scale; // scaled
  }
}

// CHECK: static __global__ void sum_
// CHECK-NOT: atomic
// CHECK: double total = acc2cuda::Sum<double>::Identity;
// CHECK: acc2cuda::reduceGrid<acc2cuda::Sum>(total, total_result);
double sum(int n, const double *a) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

// CHECK: static __global__ void clear_
// CHECK-NOT: {{ [/%] }}
// CHECK: int j = blockIdx.x * blockDim.x + threadIdx.x;
// CHECK-NOT: {{ [/%] }}
// CHECK: a[i * n + j] = 0;
void clear(int n, float *a) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = 0;
}

// CHECK: static __global__ void hinted_
// CHECK: #pragma unroll 4
// CHECK-NEXT: for (int k = 0; k < 8; k++) {
void hinted(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma unroll 4
#pragma acc loop seq
    for (int k = 0; k < 8; k++)
      a[i] *= 2;
  }
}
