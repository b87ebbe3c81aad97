#include "Runtime/Settings.h"

#include "Runtime/Error.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <map>
#include <sstream>
#include <unistd.h>

// The drivers define these for -gpu=autocompare, -gpu=zeroinit and -ta=time.
extern "C" __attribute__((weak)) const char acc2cuda_always_compares, acc2cuda_always_zeroes,
    acc2cuda_always_profiles;

namespace acc2cuda::runtime {

std::string readSetting(const char *Name) {
  const char *Value = std::getenv(Name);
  std::string Text;
  for (; Value && *Value != '\0'; ++Value)
    if (std::isspace(static_cast<unsigned char>(*Value)) == 0)
      Text += static_cast<char>(std::tolower(static_cast<unsigned char>(*Value)));
  return Text;
}

/// Ours, unless only NVIDIA's or PGI's is set.
static std::string spellingOf(const std::string &Suffix) {
  for (const char *Prefix : {"ACC2CUDA_", "NV_ACC_", "NVCOMPILER_ACC_", "PGI_ACC_"})
    if (std::getenv((Prefix + Suffix).c_str()))
      return Prefix + Suffix;
  return "ACC2CUDA_" + Suffix;
}

static std::optional<double> numberIn(const std::string &Text) {
  std::istringstream Digits(Text);
  Digits.imbue(std::locale::classic());
  double Value = 0;
  return Digits >> Value && Digits.eof() && Value >= 0 ? std::optional(Value) : std::nullopt;
}

static void readTime(Settings &Result) {
  const std::string Name = spellingOf("TIME");
  const std::string Value = readSetting(Name.c_str());
  const std::string Suffix = ".json";
  if (Value.size() > Suffix.size() && Value.substr(Value.size() - Suffix.size()) == Suffix) {
    Result.ProfilePath = std::getenv(Name.c_str());
    if (const std::size_t At = Result.ProfilePath.find("%p"); At != std::string::npos)
      Result.ProfilePath.replace(At, 2, std::to_string(getpid()));
  } else if (!Value.empty() && !numberIn(Value)) {
    fail(Name + " is '" + Value + "'; use 1, or the name of a .json file");
  }
  Result.Profiles = Value.empty() ? &acc2cuda_always_profiles != nullptr : Value != "0";
}

static void readNotify(Settings &Result) {
  const std::map<std::string, unsigned> Topics = {{"launch", OfLaunches}, {"transfer", OfTransfers},
                                                  {"region", OfRegions},  {"wait", OfWaits},
                                                  {"memory", OfMemory},   {"all", 31}};
  const std::string Name = spellingOf("NOTIFY");
  std::istringstream List(readSetting(Name.c_str()));
  for (std::string Word; std::getline(List, Word, ',');) {
    if (Topics.count(Word) == 0 && numberIn(Word).value_or(256) > 255)
      fail(Name + " has '" + Word +
           "'; use launch, transfer, region, wait, memory or all, or a sum of 1, 2, 4, 8 and 16");
    Result.Traced |=
        Topics.count(Word) != 0 ? Topics.at(Word) : static_cast<unsigned>(*numberIn(Word));
  }
}

static void readCheck(Settings &Result) {
  Result.Compares = &acc2cuda_always_compares != nullptr && readSetting("ACC2CUDA_CHECK") != "0";
  std::istringstream List(readSetting("ACC2CUDA_CHECK"));
  for (std::string Word; std::getline(List, Word, ',');) {
    const std::string Key = Word.substr(0, Word.find('='));
    const std::optional<double> Value =
        Key == Word ? std::nullopt : numberIn(Word.substr(Key.size() + 1));
    if (Word == "compare")
      Result.Compares = true;
    else if (Word == "data")
      Result.ChecksData = true;
    else if (Word == "digest")
      Result.Digests = true;
    else if ((Key == "tolerance" || Key == "runs") && Value)
      (Key == "runs" ? Result.Runs : Result.Tolerance) = Value;
    else if (Word != "0")
      fail("ACC2CUDA_CHECK has '" + Word + "'; use compare, data, tolerance=NUMBER or runs=NUMBER");
  }
  if ((Result.Runs || Result.Tolerance) && !Result.checks())
    fail("ACC2CUDA_CHECK names no check; add compare or data");
}

static SizeSetting readSize(const char *Suffix) {
  const std::string Name = spellingOf(Suffix);
  const std::string Value = readSetting(Name.c_str());
  if (Value.empty())
    return {Name};
  const std::map<std::string, int> Shifts = {{"", 0},     {"b", 0},   {"k", 10},  {"kb", 10},
                                             {"kib", 10}, {"m", 20},  {"mb", 20}, {"mib", 20},
                                             {"g", 30},   {"gb", 30}, {"gib", 30}};
  const std::size_t Digits = std::min(Value.find_first_not_of("0123456789."), Value.size());
  const auto Unit = Shifts.find(Value.substr(Digits));
  const std::optional<double> Number = numberIn(Value.substr(0, Digits));
  if (!Number || Unit == Shifts.end() || std::ldexp(*Number, Unit->second) > 0x1p60)
    fail(Name + " is '" + Value + "'; use a number of bytes, which may end in KB, MB or GB");
  return {Name, static_cast<std::size_t>(std::ldexp(*Number, Unit->second))};
}

const Settings &settings() {
  static const Settings &Instance = *[] {
    const SiteScope Scope({});
    auto *Result = new Settings;
    readTime(*Result);
    readNotify(*Result);
    readCheck(*Result);
    Result->Stack = readSize("CUDA_STACKSIZE");
    Result->Heap = readSize("CUDA_HEAPSIZE");
    Result->ZeroesNewData = &acc2cuda_always_zeroes != nullptr;
    Result->HasProfiler = std::getenv("NVTX_INJECTION64_PATH") != nullptr;
    return Result;
  }();
  return Instance;
}

} // namespace acc2cuda::runtime
