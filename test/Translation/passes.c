// Each optional pass changes the output, and can be switched off.
// RUN: acc2cuda %s -o - | grep -v '^//' | FileCheck %s --check-prefix=ON
// RUN: acc2cuda %s -O0 -o - | grep -v '^//' > %t.cu
// RUN: FileCheck %s --check-prefix=OFF --implicit-check-not=unrolled < %t.cu
// RUN: acc2cuda %s -o - --disable-pass=coarsen,restrict,narrow-counters --disable-pass=interchange,align-warps,skip-waits,sink-scalars | grep -v '^//' | diff - %t.cu
// RUN: acc2cuda %s -o /dev/null --print-after=choose-levels 2>&1 | FileCheck %s --check-prefix=IR
// RUN: acc2cuda --list-passes | FileCheck %s --check-prefix=LIST

// LIST: privatise required
// LIST: coarsen optional

// ON: void add_{{[0-9]+}}_body(int n, const float *b, float *a)
// ON: unsigned i_first
// ON: acc2cuda::unrolled<4>
// ON: (int n, const float *__restrict__ b, float *__restrict__ a)
// ON: region.disjoint(
// OFF: void add_{{[0-9]+}}(int n, const float *b, float *a)
// OFF: for (long long i_step
// IR: after choose-levels: region at line [[#@LINE+4]]
// IR: [independent gang vector]
// IR-NEXT: for (int i = 0; i < n; i++) {
void add(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// ON-LABEL: void columns_
// ON: int j = blockIdx.x * blockDim.x + threadIdx.x;
// ON-NEXT: if (j >= 1 && j < n) {
// OFF-LABEL: void columns_
// OFF: j_step = (long long)blockIdx.y
void columns(int n, float a[][512]) {
#pragma acc kernels
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = 0;
}

// ON-LABEL: void rows_
// ON: blockIdx.y
// ON: int row = i * n;
// OFF-LABEL: void rows_
// OFF: int row = i * n;
// OFF: j_step = threadIdx.x
void rows(int n, float *a) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    int row = i * n;
    for (int j = 0; j < n; j++)
      a[row + j] = 0;
  }
}

// ON-LABEL: void adjacent(
// ON: region.leaveWaitToNextRegion();
// ON-NOT: leaveWait
// OFF-NOT: leaveWait
void adjacent(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
