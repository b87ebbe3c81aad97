// Every form of `atomic`, at every width.
// RUN: %execute %s %t
#include "check.h"

#include <stdint.h>

enum { N = 1000 };

static void updates(void) {
  int sum = 5, down = 0, bits = 0, mask = -1, flips = 0, turns = 3, chain = 0;
  long long shifted = 1, halved = 1LL << 40, product = 1;
  float real = 0;
  double wide = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    sum++;
#pragma acc atomic update
    down = down - i;
#pragma acc atomic
    bits |= 1 << i % 20;
#pragma acc atomic
    mask = ~(1 << i % 4) & mask;
#pragma acc atomic
    flips ^= i + 1;
#pragma acc atomic
    turns = 10 - turns;
#pragma acc atomic
    chain = chain + i - 1 + 2;
#pragma acc atomic
    real += 0.5;
#pragma acc atomic if (i > 3)
    wide -= 2;
    if (i % 100 == 0) {
#pragma acc atomic
      shifted <<= 2;
#pragma acc atomic
      halved = halved / 2;
#pragma acc atomic
      product *= 3;
    }
  }
  EXPECT(sum == 1005 && down == -499500 && chain == 500500 && turns == 3);
  EXPECT(bits == 0xfffff && mask == ~15 && flips == 1000);
  EXPECT(shifted == 1 << 20 && halved == 1 << 30 && product == 59049);
  EXPECT(real == 500 && wide == -2000);
}

// Neighbours share a word, which the hardware swaps whole.
static void narrowNeighbours(void) {
  uint8_t bytes[5] = {0};
  int16_t halves[3] = {0};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    bytes[i % 5] += 2;
#pragma acc atomic
    --halves[i % 2 + 1];
  }
  for (int i = 0; i < 5; i++)
    EXPECT(bytes[i] == 400 % 256);
  EXPECT(halves[0] == 0 && halves[1] == -500 && halves[2] == -500);
}

static void captures(void) {
  int next = 0, last = 0, paired = 0, held = N;
  int seen[4][N + 1] = {{0}};
#pragma acc parallel loop copy(next, last, paired, held)
  for (int i = 0; i < N; i++) {
    int slot;
#pragma acc atomic capture
    slot = next++;
    seen[0][slot] = 1;
#pragma acc atomic capture
    slot = last += 1;
    seen[1][slot] = 1;
#pragma acc atomic capture
    {
      paired = 1 + paired;
      slot = paired;
    }
    seen[2][slot] = 1;
#pragma acc atomic capture
    {
      slot = held;
      held = i;
    }
    seen[3][slot] = 1;
  }
  for (int i = 0; i <= N; i++)
    EXPECT(seen[0][i] == (i < N) && seen[1][i] == (i > 0) && seen[2][i] == (i > 0) &&
           seen[3][i] == (i != held));
}

static void readsAndWrites(void) {
  double cell[1] = {7}, copies[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic read
    copies[i] = cell[0];
#pragma acc atomic write
    cell[0] = 9;
  }
  for (int i = 0; i < N; i++)
    EXPECT(copies[i] == 7 || copies[i] == 9);
  EXPECT(cell[0] == 9);
}

static void count(int *bins, int which) {
#pragma acc atomic
  bins[which] += 1;
}

static void histograms(void) {
  int bins[7] = {0}, ofGang[4], cases[2] = {0};
#pragma acc parallel loop
  for (int i = 0; i < 700; i++)
    count(bins, i % 7);
#pragma acc kernels
  for (int i = 0; i < 700; i++) {
#pragma acc atomic
    bins[i * i % 7] += 1;
  }
  count(bins, 3);
  EXPECT(bins[0] == 200 && bins[1] == 300 && bins[3] == 101);

#pragma acc parallel loop gang
  for (int gang = 0; gang < 4; gang++) {
    int own = gang;
#pragma acc atomic
    cases[0] += 10;
#pragma acc loop vector
    for (int i = 0; i < 90; i++) {
#pragma acc atomic
      own++;
      switch (i % 3) {
      case 0:
#pragma acc atomic
        cases[1]++;
        break;
      default:
        break;
      }
    }
    ofGang[gang] = own;
  }
  EXPECT(ofGang[0] == 90 && ofGang[3] == 93 && cases[0] == 40 && cases[1] == 120);
}

int main(void) {
  updates();
  narrowNeighbours();
  captures();
  readsAndWrites();
  histograms();
  return finish();
}
