// Streams an array through the device in parts. With `acc_async_sync` the steps take turns.
void iterate(int parts, int size, int rounds, const float *in, float *out, int firstQueue) {
  for (int part = 0; part < parts; part++) {
    const int queue = firstQueue < 0 ? firstQueue : firstQueue + part % 3;
    const int first = part * size;
#pragma acc update device(in[first : size]) async(queue)
#pragma acc parallel loop present(in, out) async(queue)
    for (int i = first; i < first + size; i++) {
      float x = in[i];
      for (int round = 0; round < rounds; round++)
        x = x * 0.999F + 0.01F;
      out[i] = x;
    }
#pragma acc update self(out[first : size]) async(queue)
  }
#pragma acc wait
}
