// Several host threads use one device, each with a queue of its own, and one uses CUDA directly.
// RUN: %execute %s %t -pthread
#include "check.h"

#include <pthread.h>

enum { THREADS = 4, N = 500, ROUNDS = 20 };

static int common[N], own[THREADS][N];
static long totals[THREADS];

static void *work(void *argument) {
  const int thread = *(int *)argument;
  int *mine = own[thread];
  long total = 0;
  acc_set_default_async(thread + 1);
  for (int round = 0; round < ROUNDS; round++) {
#pragma acc data copyin(common)
    {
#pragma acc parallel loop copy(mine[0 : N]) async
      for (int i = 0; i < N; i++)
        mine[i] += common[i] + thread;
#pragma acc parallel loop reduction(+ : total) wait(thread + 1)
      for (int i = 0; i < N; i++)
        total += common[i];
    }
  }
  totals[thread] = total;
  return NULL;
}

static void sharedStreams(void) {
#ifdef __CUDACC__
  if (!hasOwnMemory())
    return;
  int *cells = own[0];
  cudaStream_t stream;
  EXPECT(cudaStreamCreate(&stream) == cudaSuccess && acc_set_cuda_stream(9, stream));
  EXPECT(acc_get_cuda_stream(9) == stream && acc_get_current_cuda_context());
  void *onDevice = acc_copyin(cells, sizeof own[0]);
  EXPECT(cudaMemsetAsync(onDevice, 0, sizeof own[0], stream) == cudaSuccess);
  acc_wait_async(9, 10);
  EXPECT(cudaMemsetAsync(onDevice, 1, sizeof(int), (cudaStream_t)acc_get_cuda_stream(10)) ==
         cudaSuccess);
  acc_copyout_async(cells, sizeof own[0], 10);
  acc_wait(10);
  EXPECT(cells[0] == 0x01010101 && cells[N - 1] == 0);
#endif
}

int main(void) {
  pthread_t threads[THREADS];
  int numbers[THREADS];
  for (int i = 0; i < N; i++)
    common[i] = i;
  for (int thread = 0; thread < THREADS; thread++) {
    numbers[thread] = thread;
    EXPECT(pthread_create(&threads[thread], NULL, work, &numbers[thread]) == 0);
  }
  for (int thread = 0; thread < THREADS; thread++) {
    EXPECT(pthread_join(threads[thread], NULL) == 0);
    EXPECT(own[thread][7] == ROUNDS * (7 + thread) && totals[thread] == ROUNDS * N * (N - 1L) / 2);
  }
  sharedStreams();
  return finish();
}
