// Each optional pass changes the output, and can be switched off.
// RUN: acc2cuda %s -o - | grep -v '^//' | FileCheck %s --check-prefix=ON
// RUN: acc2cuda %s -O0 -o - | grep -v '^//' > %t.cu
// RUN: FileCheck %s --check-prefix=OFF --implicit-check-not=unrolled < %t.cu
// RUN: acc2cuda %s -o - --disable-pass=$(acc2cuda --list-passes | awk '$2 == "optional" {print $1}' | paste -sd,) | grep -v '^//' | diff - %t.cu
// RUN: acc2cuda %s -o /dev/null --print-after=choose-levels 2>&1 | FileCheck %s --check-prefix=IR
// RUN: acc2cuda --list-passes | FileCheck %s --check-prefix=LIST

// LIST: privatise required
// LIST: coarsen optional

// ON: template <bool unaliased>
// ON-NEXT: void add_{{[0-9]+}}(int n, acc2cuda::Pointer<double, unaliased> a,
// ON: unsigned i_first
// ON: acc2cuda::unrolled<2>
// ON: region.disjoint(
// OFF: void add_{{[0-9]+}}(int n, double *a, const double *b)
// OFF: for (long long i_step
// IR: after choose-levels: region at line [[#@LINE+4]]
// IR: [independent gang vector]
// IR-NEXT: for (int i = 0; i < n; i++) {
void add(int n, double *a, const double *b) {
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
  for (int i = 0; i < n / 2; i++)
    a[i] *= 2;
}

// ON: product_{{[0-9]+}}(int n
// ON: acc2cuda::Contraction</*Each=*/8, /*Run=*/4, /*Depth=*/16, /*Stages=*/3> tile(
// ON: tile.rowPanel<acc2cuda::Layout::AlongSweep>
// ON: tile.columnPanel<acc2cuda::Layout::AcrossSweep>
// ON: c_element += a_value * b_value;
// ON: region.suitsTiles(/*Side=*/128,
// OFF-LABEL: void product_
// OFF: c[i][j] += a[i][k] * b[k][j];
void product(int n, const float a[][512], const float b[][512], float c[][512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}

// ON-LABEL: void repeated_
// ON: a_packet.load(&a[i], lanes);
// ON: gridDim.x - 1 - blockIdx.x
// ON: const acc2cuda::KeptData kept(
// ON: .keep()
// OFF-LABEL: void repeated_
// OFF-NOT: KeptData
void repeated(int n, float *a) {
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += 1;
#pragma acc parallel loop
    for (int i = 1; i < n; i++)
      a[i] *= 2;
  }
}
