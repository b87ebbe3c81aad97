// What a region tells the runtime about its needs, and where its private data goes.
// RUN: acc2cuda %s -o - | grep -v '^ *// [A-Z-]*:' | FileCheck %s
#include <cstdio>
#include <cstdlib>

// CHECK: acc2cuda::DeviceCode
#define LOG(value) std::printf("%d\n", value)

struct Noisy {
  // CHECK: ~Noisy() { acc2cuda::library::printf("%d\n", 1); }
  ~Noisy() { LOG(1); }
};

// CHECK: int count(int n) { acc2cuda::checkStack();
static int count(int n) { return n < 2 ? 1 : count(n - 1) + count(n - 2); }

// CHECK: int twice(int n) { return
static int twice(int n) { return 2 * count(n); }

#pragma acc routine seq
double elsewhere(int);

void regions(int n, double *a) {
  // CHECK-LABEL: void regions(
  // CHECK: needs(acc2cuda::Needs{acc2cuda::Prints})
#pragma acc serial
  {
    Noisy object;
  }
  // CHECK: acc2cuda::Needs{acc2cuda::Allocates | acc2cuda::Recurses, 8})
  // CHECK: new (acc2cuda::heap()) int(twice(n))
  // CHECK: free(acc2cuda::allocate(n))
#pragma acc serial
  {
    delete new int(twice(n));
    free(malloc(n));
  }
  // CHECK: needs(acc2cuda::Needs{acc2cuda::CallsOtherFiles})
  // CHECK: acc2cuda::withinLimits(
  // CHECK-NEXT: region.allowed({{.*}}), 256)
#pragma acc parallel loop vector_length(n)
  for (int i = 0; i < n; i++)
    a[i] = elsewhere(i);
  // CHECK: printf("on the host\n")
  printf("on the host\n");
}

// CHECK: __global__ void privates
// CHECK: double small[100];
// CHECK: auto &large = large_slices[
// CHECK-NOT: KernelNeeds
// CHECK: withRoomFor
void privates(int n, double *a) {
#pragma acc parallel loop gang vector
  for (int i = 0; i < n; i++) {
    double small[100];
    double large[2000];
    for (int k = 0; k < 2000; k++)
      large[k] = small[k % 100] = k;
    a[i] = large[i % 2000] + small[i % 100];
  }
}
