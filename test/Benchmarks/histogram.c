// Where random walks of four steps end.
void walk(int samples, int *bins) {
#pragma acc parallel loop
  for (int bin = 0; bin < 256; bin++)
    bins[bin] = 0;
#pragma acc parallel loop
  for (int i = 0; i < samples; i++) {
    unsigned state = (unsigned)i * 2654435761u, sum = 0;
    for (int step = 0; step < 4; step++) {
      state = (state ^ state >> 15) * 2246822519u + 1;
      sum += state >> 26;
    }
#pragma acc atomic
    bins[sum]++;
  }
}
