// <string.h>, the bit counts and the standard streams, in regions and in routines.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.exe
// RUN: %t.exe 2>/dev/null | FileCheck %s --check-prefix=OUT
// RUN: %t.exe 2>&1 >/dev/null | FileCheck %s --check-prefix=ERR
// RUN: not %t.exe abort 2>&1 | FileCheck %s --check-prefix=ABORT
// RUN: not %t.exe exit now 2>&1 | FileCheck %s --check-prefix=EXIT
#include "check.h"

enum { WORDS = 6, ROOM = 16, ANSWERS = 14 };

static int signOf(int difference) { return (difference > 0) - (difference < 0); }

static long placeOf(const char *found, const char *start) { return found ? found - start : -1; }

// A macro, so that the same calls reach the C library on the host and its substitutes in a region.
#define ANSWER(left, right, out)                                                                   \
  {                                                                                                \
    char joined[3 * ROOM];                                                                         \
    (out)[0] = (long)strlen(left);                                                                 \
    (out)[1] = (long)strnlen(left, 3);                                                             \
    (out)[2] = signOf(strcmp(left, right));                                                        \
    (out)[3] = signOf(strncmp(left, right, 2));                                                    \
    (out)[4] = signOf(memcmp(left, right, ROOM));                                                  \
    (out)[5] = placeOf(strchr(left, 'n'), left);                                                   \
    (out)[6] = placeOf(strrchr(left, 'n'), left);                                                  \
    (out)[7] = placeOf(strchr(left, '\0'), left);                                                  \
    (out)[8] = placeOf(strstr(left, right), left);                                                 \
    (out)[9] = placeOf((const char *)memchr(left, 0xe9, ROOM), left);                              \
    strncpy(joined, left, sizeof joined);                                                          \
    strncat(strcat(joined, right), "tail", 2);                                                     \
    (out)[10] = (long)strlen(joined) + joined[sizeof joined - 1];                                  \
    memmove(joined + 1, joined, 4);                                                                \
    (out)[11] = joined[2] + 3 * joined[4];                                                         \
    memmove(joined, joined + 2, 4);                                                                \
    (out)[12] = joined[0] + 3 * joined[3];                                                         \
    (out)[13] = strcpy(joined, right)[0];                                                          \
  }

static void strings(void) {
  const char words[WORDS][ROOM] = {"", "nan", "banana", "band", "caf\xe9", "cafe"};
  long actual[WORDS * WORDS][ANSWERS], expected[ANSWERS];
#pragma acc parallel loop copyin(words) copyout(actual)
  for (int i = 0; i < WORDS * WORDS; i++)
    ANSWER(words[i / WORDS], words[i % WORDS], actual[i])
  for (int i = 0; i < WORDS * WORDS; i++) {
    ANSWER(words[i / WORDS], words[i % WORDS], expected)
    EXPECT(memcmp(actual[i], expected, sizeof expected) == 0);
  }
}

#define COUNTS(x)                                                                                  \
  (__builtin_popcount((unsigned)(x)) + 64 * __builtin_popcountll(x) +                              \
   3 * __builtin_clz((unsigned)(x) | 1) + 5 * __builtin_ctzl((x) | 1ULL << 63) +                   \
   7 * __builtin_clzll((x) | 1) + 11 * __builtin_ffs((int)(x)) + 13 * __builtin_parityll(x) +      \
   __builtin_bswap16((unsigned short)(x)) + __builtin_bswap32((unsigned)(x)) +                     \
   __builtin_bswap64(x))

static void bits(void) {
  unsigned long long counts[64];
#pragma acc parallel loop copyout(counts)
  for (int i = 0; i < 64; i++)
    counts[i] = COUNTS(0x9e3779b97f4a7c14ULL << i);
  for (int i = 0; i < 64; i++)
    EXPECT(counts[i] == COUNTS(0x9e3779b97f4a7c14ULL << i));
}

static void require(int failure) {
  // ABORT: c-library.c:[[@LINE+2]]: error: a kernel called 'abort'
  if (failure == 2)
    abort();
  // EXIT: c-library.c:[[@LINE+2]]: error: a kernel called 'exit'
  if (failure == 3)
    exit(0);
}

int main(int count, char **arguments) {
  strings();
  bits();
  // OUT: {{^}}line{{$}}
  // OUT-NEXT: {{^}}!7 8{{$}}
  // ERR: {{^}}error 9, and more{{$}}
#pragma acc serial
  {
    puts("line");
    putchar('!');
    fprintf(stdout, "%d ", 7);
    fputs("8\n", stdout);
    fprintf(stderr, "error %d", 9);
    fputs(", and more\n", stderr);
    fflush(stdout);
    require(count);
  }
  (void)arguments;
  return finish();
}
