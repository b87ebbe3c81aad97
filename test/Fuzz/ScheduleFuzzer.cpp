// The input is a schedule. tools/fuzz.sh puts its program, input.c, in the current directory.
#include "Fuzzing.h"
#include "Tuning/ScheduleFile.h"

using namespace acc2cuda;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, std::size_t Size) {
  const llvm::StringRef Text(Data, Size);
  if (llvm::errorToBool(frontend::parseSchedule(Text).takeError()))
    return 0;
  fuzz::save("schedule.json", Text);
  fuzz::translateWith({"input.c", "--schedule=schedule.json", "-o", "/dev/null"});
  return 0;
}
