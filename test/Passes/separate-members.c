// RUN: %opt --through=separate-members | FileCheck %s

struct View {
  float *data;
  int n;
};

// CHECK-LABEL: function="fires"
// CHECK: (element f32 {{.*}}$v_data
void fires(struct View v) {
#pragma acc kernels
  for (int i = 0; i < v.n; i++)
    v.data[i] = 0;
}

// The region changes the struct.
// CHECK-LABEL: function="stays"
// CHECK-NOT: (element f32 {{.*}}$v_data
void stays(struct View v) {
#pragma acc kernels
  for (int i = 0; i < 1; i++)
    v.data[v.n++] = 0;
}
