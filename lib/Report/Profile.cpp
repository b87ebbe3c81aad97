#include "Report/Profile.h"

#include "Support/Json.h"

namespace acc2cuda::report {

namespace json = llvm::json;

static bool fromJSON(const json::Value &Stored, KernelTime &Result, json::Path Place) {
  json::ObjectMapper Fields(Stored, Place);
  return Fields && Fields.map("name", Result.Name) && Fields.map("grid", Result.Grid) &&
         Fields.map("block", Result.Block) && Fields.map("launches", Result.Launches) &&
         Fields.map("seconds", Result.Seconds);
}

static bool fromJSON(const json::Value &Stored, TransferTime &Result, json::Path Place) {
  json::ObjectMapper Fields(Stored, Place);
  return Fields && Fields.map("name", Result.Name) && Fields.map("direction", Result.Direction) &&
         Fields.map("count", Result.Count) && Fields.map("bytes", Result.Bytes) &&
         Fields.map("seconds", Result.Seconds);
}

static bool fromJSON(const json::Value &Stored, SiteProfile &Result, json::Path Place) {
  json::ObjectMapper Fields(Stored, Place);
  return Fields && Fields.map("file", Result.File) && Fields.map("line", Result.Line) &&
         Fields.map("construct", Result.Construct) && Fields.map("host_runs", Result.HostRuns) &&
         Fields.map("host_seconds", Result.HostSeconds) && Fields.map("kernels", Result.Kernels) &&
         Fields.map("transfers", Result.Transfers) && Fields.map("advice", Result.Advice);
}

template <typename Part> static double total(const std::vector<Part> &Parts) {
  double Sum = 0;
  for (const Part &Item : Parts)
    Sum += Item.Seconds;
  return Sum;
}

double SiteProfile::kernelSeconds() const { return total(Kernels); }
double SiteProfile::transferSeconds() const { return total(Transfers); }

llvm::Expected<std::vector<SiteProfile>> parseProfile(llvm::StringRef Text) {
  return support::parseStoredList<SiteProfile>(Text, "profile", "sites");
}

} // namespace acc2cuda::report
