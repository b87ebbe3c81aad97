#include "Tuning/ScheduleFile.h"

#include "Support/Json.h"

namespace json = llvm::json;

namespace acc2cuda::ir {

// llvm::json finds these by the namespace of their argument.
static bool fromJSON(const json::Value &Stored, Knob &Result, json::Path Place) {
  return json::fromJSON(Stored, Result.Value, Place);
}

static bool fromJSON(const json::Value &Stored, KernelSchedule &Result, json::Path Place) {
  json::ObjectMapper Fields(Stored, Place);
  return Fields && Fields.map("file", Result.File) && Fields.map("kernel", Result.Kernel) &&
         Fields.map("source", Result.Source) && Fields.map("knobs", Result.Knobs);
}

} // namespace acc2cuda::ir

namespace acc2cuda::frontend {

llvm::Expected<std::vector<ir::KernelSchedule>> parseSchedule(llvm::StringRef Text) {
  return support::parseStoredList<ir::KernelSchedule>(Text, "schedule", "kernels");
}

void printKnobs(const ir::Schedule &Tuning, llvm::raw_ostream &Out) {
  for (const ir::KernelSchedule &Item : Tuning.offered()) {
    json::Object Knobs;
    for (const auto &[Name, Choice] : Item.Knobs)
      Knobs[Name] = json::Object{{"value", Choice.Value}, {"options", Choice.Options}};
    Out << json::Object{{"file", support::asUtf8(Item.File)},
                        {"kernel", Item.Kernel},
                        {"source", Item.Source},
                        {"knobs", std::move(Knobs)}}
        << '\n';
  }
}

} // namespace acc2cuda::frontend
