// What only a real GPU shows: errors.sh runs each case and reads its message.
#include <openacc.h>

#include <cstdlib>
#include <string>

namespace {

/// It is constructed before CUDA starts, and must still be destroyed before CUDA ends.
struct Field {
  double Values[64] = {};
  bool IsMapped = false, CopiesOut = false;

  ~Field() {
#pragma acc update self(Values) if (CopiesOut)
    if (Values[0] != (IsMapped && !CopiesOut ? 1 : 0))
      std::_Exit(1);
#pragma acc exit data delete (Values) if (IsMapped)
  }
} Global;

void fault([[maybe_unused]] int Queue) {
  int *Wild = nullptr;
#pragma acc serial deviceptr(Wild) async(Queue) // fault
  Wild[1] = 1;
}

int deepStack(int Seed) {
  volatile int Room[100000] = {};
  Room[Seed] = Seed;
  return Room[Seed];
}

/// Its rows lie further apart than cudaMemcpy2D allows.
bool copiesWideColumns() {
  constexpr long Length = (1L << 31) + 64;
  auto *Rows = static_cast<char (*)[Length]>(std::calloc(2, Length));
  Rows[1][0] = 4;
#pragma acc serial copy(Rows[0 : 2][0 : 8])
  Rows[0][1] = Rows[1][1] = static_cast<char>(Rows[1][0] + 1);
  return Rows[0][1] == 5 && Rows[1][1] == 5;
}

} // namespace

int main(int /*Count*/, char **Words) {
  const std::string Case = Words[1];
  int Result[1] = {3};
  if (Case == "memory") {
    [[maybe_unused]] const long Bytes =
        static_cast<long>(acc_get_property(0, acc_device_nvidia, acc_property_memory));
    [[maybe_unused]] char *Data = Words[1];
#pragma acc enter data create(Data[0 : Bytes + 1]) // memory
  } else if (Case == "launch") {
    // The largest GPUs would have room for the stacks of all their threads.
    acc_malloc(acc_get_property(0, acc_device_nvidia, acc_property_free_memory) / 2);
#pragma acc serial copy(Result) // launch
    Result[0] = deepStack(Result[0]);
  } else if (Case == "architecture") {
#pragma acc serial copy(Result) // architecture
    Result[0] = 0;
  } else if (Case == "wide") {
    return copiesWideColumns() ? 0 : 1;
  } else if (Case.rfind("late", 0) == 0) {
#pragma acc enter data copyin(Global.Values)
    Global.IsMapped = true;
    Global.Values[0] = 1;
    Global.CopiesOut = Case == "late-copy";
  } else {
    fault(Case == "fault" ? acc_async_sync : 1);
#pragma acc wait if (Case == "fault-in-queue")
  }
}
