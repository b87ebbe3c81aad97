void scaleAndAdd(int n, float *y, const float *x, float a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + 1;
}

void scaleAndAddOften(int times, int n, float *y, const float *x, float a) {
  for (int time = 0; time < times; time++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      y[i] = a * x[i] + 1;
  }
}
