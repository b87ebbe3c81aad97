// `declare`, `host_data`, `no_create` and the modifiers of data clauses.
// RUN: %execute %s %t
#include "check.h"

static double weights[4] = {1, 2, 3, 4}, offset = 5, *field;
static int calls, linked[3];
static const int squares[4] = {0, 1, 4, 9};
#pragma acc declare copyin(weights, squares) create(offset, field) device_resident(calls)          \
    link(linked)

#pragma acc routine seq
static double weighted(int i) { return weights[i % 4] * squares[i % 4] + offset; }

static double sample(int i) {
#pragma acc atomic
  calls++;
  return field[i] + weighted(i);
}

static void globalsInRoutines(void) {
  double results[8], values[8] = {0, 10, 20, 30, 40, 50, 60, 70};
  field = values;
  offset = 6;
#pragma acc update device(offset)
  weights[3] = 100;
#pragma acc parallel loop copyin(field[0 : 8])
  for (int i = 0; i < 8; i++)
    results[i] = sample(i) + offset;
  EXPECT(results[2] == 20 + 12 + 12 && results[7] == 70 + (hasOwnMemory() ? 36 : 900) + 12);
  EXPECT(calls == (hasOwnMemory() ? 0 : 8));
#pragma acc update self(calls)
  EXPECT(calls == 8 && weighted(3) == 906);
  field = NULL;

  EXPECT(acc_is_present(linked, sizeof linked) == !hasOwnMemory());
#pragma acc serial copy(linked)
  linked[1] = 4;
  EXPECT(linked[1] == 4);
}

static double lastOf(const int *data) {
  const int weights = 2;
  double result[1];
#pragma acc declare copyin(data[0 : 3])
  static int ofFunction[1] = {40};
#pragma acc declare copyin(ofFunction)
#pragma acc serial
  result[0] = weights * data[2] + weighted(1) + ofFunction[0]++;
  return result[0];
}

static void declaredInAFunction(void) {
  int data[3] = {1, 2, 3};
  EXPECT(lastOf(data) == 6 + 8 + 40 && lastOf(data) == 6 + 8 + 41);
  EXPECT(acc_is_present(data, sizeof data) == !hasOwnMemory());
}

static void deviceAddresses(void) {
  int array[4] = {0}, absent[2] = {0}, *pointer = array + 1;
  struct {
    int *cells;
  } holder = {array};
  void *expected = NULL, *onHost = array;
#pragma acc data copy(array)
  {
    expected = acc_deviceptr(array);
#pragma acc host_data use_device(array, pointer, absent, holder.cells) if_present
    {
      EXPECT((void *)array == expected && pointer == array + 1 && sizeof array == 4 * sizeof(int));
      EXPECT((void *)holder.cells == expected && absent[1] == 0);
#pragma acc serial
      pointer[1] = 8;
    }
#pragma acc host_data use_device(array) if (!expected)
    EXPECT((void *)array == onHost);
  }
  EXPECT(array[2] == 8);
}

static void modifiers(void) {
  int fresh[3] = {5, 5, 5}, kept[2] = {1, 1}, absent[1] = {0}, count = 9;
#pragma acc serial copyout(zero : fresh, count) no_create(absent)
  {
    fresh[1] += 2;
    count += 1;
    if (fresh[0] < 0)
      absent[0] = 1;
  }
  EXPECT(!hasOwnMemory() || (fresh[0] == 0 && fresh[1] == 2 && count == 1));
#pragma acc data copyin(readonly : fresh) copyin(kept)
  {
    kept[0] = 7;
#pragma acc serial copy(always : kept)
    kept[1] = kept[0] + 1;
    EXPECT(kept[1] == 8);
#pragma acc serial copyout(alwaysout : kept) no_create(fresh)
    kept[0] = fresh[2] - fresh[0];
    EXPECT(kept[0] == 0);
  }
  if (!hasOwnMemory())
    return;
#pragma acc data copyin(capture : kept)
  {
    kept[1] = 50;
#pragma acc serial
    fresh[0] = kept[1];
  }
  EXPECT(fresh[0] == 8);
}

int main(void) {
  globalsInRoutines();
  declaredInAFunction();
  deviceAddresses();
  modifiers();
  return finish();
}
