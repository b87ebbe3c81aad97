void runningSums(int n, const int *counts, int *sums) {
  int sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += counts[i];
    sums[i] = sum;
  }
}
