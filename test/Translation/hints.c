// Each clause of `#pragma openarc cuda` changes the kernel as it says.
// RUN: acc2cuda %s -o %t.cu 2>&1 | count 0
// RUN: grep -v '^ *//' %t.cu | FileCheck %s
// RUN: nvcc -ptx %t.cu $(acc2cuda --nvcc-flags) -o - | FileCheck %s --check-prefix=PTX

// PTX-DAG: ld.const.f32
// PTX-DAG: ld.global.nc.u64
// PTX-DAG: .extern .shared

float weights[8];
double grid[64][64];

// CHECK: static __constant__ float [[COPY:constant_[0-9]+_weights]][8];
// CHECK: auto &weights = [[COPY]];
// CHECK: region.copyToConstant(&[[COPY]], "weights", acc2cuda::whole(weights));
void constant(int n, float *restrict out) {
#pragma openarc cuda constant(weights)
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    out[i] = weights[i % 8];
}

// CHECK-NOT: __constant__
// CHECK-LABEL: void noconstant_
// CHECK-SAME: const float *__restrict__ weights
void noconstant(int n, float *restrict out) {
#pragma openarc cuda constant(weights)
#pragma acc data copyin(weights)
  {
#pragma acc parallel loop
#pragma openarc cuda noconstant(weights)
    for (int i = 0; i < n; i++)
      out[i] = weights[i % 8];
  }
}

// CHECK-LABEL: void texture_
// CHECK: const auto grid = acc2cuda::readOnly(grid_data);
// CHECK: void texture_{{[0-9]+}}_uncached(
// CHECK: if (region.disjoint(
void texture(double *out) {
#pragma openarc cuda texture(grid)
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
    out[i] = grid[i][i];
}

// CHECK-LABEL: void notexture_
// CHECK-SAME: (const double (*grid)[64], double *__restrict__ out) {
// CHECK-NOT: readOnly
void notexture(double *restrict out) {
#pragma openarc cuda texture(grid) notexture(grid)
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
    out[i] = grid[i][i];
}

// CHECK-LABEL: void sharedRO_
// CHECK: __shared__ float in_tile[130];
// CHECK: in_tile[cell] = in[in_first + cell];
// CHECK: __syncthreads();
// CHECK: out[i] = in_tile[int(i - 1 - in_first)] + in_tile[int(i + 1 - in_first)];
void sharedRO(int n, float *restrict out, const float *restrict in) {
#pragma openarc cuda sharedRO(in)
#pragma acc parallel loop vector_length(128)
  for (int i = 1; i < n; i++)
    out[i] = in[i - 1] + in[i + 1];
}

// CHECK-LABEL: void sharedRW_
// CHECK: __shared__ float a_tile[256];
// CHECK: __shared__ acc2cuda::Padded<float[4]> work_of_thread[256];
// CHECK-NEXT: auto &work = work_of_thread[acc2cuda::threadInBlock()].Value;
// CHECK: __syncthreads();
// CHECK: acc2cuda::storeIfChanged(a[a_first + cell
void sharedRW(int n, float *a) {
#pragma acc parallel loop
#pragma openarc cuda sharedRW(a, work)
  for (int i = 0; i < n; i++) {
    float work[4];
    work[i % 4] = a[i];
    a[i] = 2 * work[i % 4];
  }
}

// CHECK-LABEL: void globalAndNoshared_
// CHECK-NOT: __shared__
// CHECK: auto &row = row_slices[acc2cuda::blockInGrid()];
// CHECK: auto &work = work_slices[acc2cuda::blockInGrid() * 64 + acc2cuda::threadInBlock()];
// CHECK: region.scratch<float[64]>("row", grid
void globalAndNoshared(int n, float *a) {
#pragma openarc cuda noshared(row) global(work) sharedRW(work)
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    float row[64];
#pragma acc loop vector
    for (int j = 0; j < 64; j++) {
      float work[1000];
      work[j] = a[i];
      row[j] = work[j];
    }
    a[i] = row[5];
  }
}

// CHECK-LABEL: void registers_
// CHECK: float y_element = y[i];
// CHECK: float x_element = x[i];
// CHECK: y_element += x_element * z[i] * k;
// CHECK: y[i] = y_element;
void registers(int n, float *restrict y, const float *restrict x, const float *restrict z) {
#pragma openarc cuda registerRW(y[i]) registerRO(x[i : 1], z[i]) noregister(z)
#pragma acc parallel loop gang vector
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 8; k++)
      y[i] += x[i] * z[i] * k;
}

// CHECK-LABEL: void large_
// CHECK: auto &all = acc2cuda::inSharedMemory<float[20000]>(0);
// CHECK: region.useSharedMemory(80000);
void large(int n, float *a) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    float all[20000];
#pragma acc loop vector
    for (int j = 0; j < 20000; j++)
      all[j] = j;
    a[i] = all[i];
  }
}
