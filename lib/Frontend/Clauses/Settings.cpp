#include "Frontend/Clauses/Settings.h"
#include "llvm/ADT/StringSwitch.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Null if this implementation has no such devices.
static const char *deviceTypeOf(StringRef Word) {
  Word.consume_front("acc_device_");
  return llvm::StringSwitch<const char *>(Word)
      .CasesLower({"nvidia", "not_host", "*"}, "acc_device_nvidia")
      .CasesLower({"host", "multicore"}, "acc_device_host")
      .CaseLower("default", "acc_device_default")
      .Default(nullptr);
}

ir::Body readSetting(const Directive &Written, ClauseReader &Clauses, Reporter &Report) {
  ir::Body Calls;
  if (const Clause *Queue = Written.find(ClauseKind::DefaultAsync))
    Calls.push_back(
        ir::makeLeaf(ir::call("acc_set_default_async", {Clauses.integer(*Queue->argument())})));
  const Clause *Number = Written.find(ClauseKind::DeviceNumber);
  const Clause *Types = Written.find(ClauseKind::DeviceType);
  const std::string Stem = "acc_" + Written.Info->Name.str();
  const auto Call = [&](const char *Type) {
    if (Number)
      Calls.push_back(
          ir::makeLeaf(ir::call(Stem + (Written.is(Set) ? "_device_num" : "_device"),
                                {Clauses.integer(*Number->argument()), ir::code(Type)})));
    else if (Types || !Written.is(Set))
      Calls.push_back(
          ir::makeLeaf(ir::call(Stem + (Written.is(Set) ? "_device_type" : ""), {ir::code(Type)})));
  };
  if (!Types)
    Call("acc_device_current");
  std::vector<std::string> Words = Types ? Types->Words : std::vector<std::string>();
  // The last type that `init` starts stays current, and that should be a GPU if one is named.
  llvm::partition(Words,
                  [](StringRef Word) { return StringRef(deviceTypeOf(Word)).ends_with("_host"); });
  for (const std::string &Word : Words) {
    if (const char *Type = deviceTypeOf(Word))
      Call(Type);
    else if (Written.is(Set))
      Report.error(Types->Where, "there are no devices of type '" + Word + "'");
    else
      Report.warning(Types->Where,
                     "there are no devices of type '" + Word + "', so this does nothing for them");
  }
  return Calls;
}

} // namespace acc2cuda::frontend
