#include "Runtime/DeviceSelection.h"

#include <cctype>
#include <cstdlib>
#include <optional>

namespace acc2cuda::runtime {
namespace {

struct OpenDevices {
  DeviceCensus Census = countDevices();
  std::mutex Lock;
  std::map<int, std::unique_ptr<DataEnvironment>> Environments;
  std::optional<Selection> FirstChoice;
};

/// Never destroyed: the program's own static destructors may still run directives.
OpenDevices &openDevices() {
  static auto &Instance = *new OpenDevices;
  return Instance;
}

thread_local std::optional<Selection> ThreadChoice;

std::string readSetting(const char *Name) {
  const char *Value = std::getenv(Name);
  std::string Text;
  for (; Value && *Value != '\0'; ++Value)
    if (std::isspace(static_cast<unsigned char>(*Value)) == 0)
      Text += static_cast<char>(std::tolower(static_cast<unsigned char>(*Value)));
  return Text;
}

void requireDevice(int Number, const std::string &Request) {
  const DeviceCensus &Census = openDevices().Census;
  if (Census.Count == 0)
    fail(Request + ", but there is no GPU: " +
         (Census.Reason.empty() ? "the program was built for the host" : Census.Reason));
  if (Number < 0 || Number >= Census.Count)
    fail(Request + ", but the GPUs are numbered 0 to " + std::to_string(Census.Count - 1));
}

Selection readEnvironment() {
  const std::string Type = readSetting("ACC_DEVICE_TYPE");
  if (Type == "host")
    return {true, 0};
  if (Type == "nvidia" || Type == "not_host")
    requireDevice(0, "ACC_DEVICE_TYPE is " + Type);
  else if (!Type.empty() && Type != "default")
    fail("ACC_DEVICE_TYPE is '" + Type + "'; use nvidia or host");
  if (deviceCount() == 0)
    return {true, 0};

  const std::string Digits = readSetting("ACC_DEVICE_NUM");
  if (Digits.size() > 6 || Digits.find_first_not_of("0123456789") != std::string::npos)
    fail("ACC_DEVICE_NUM is '" + Digits + "'; use a device number");
  const int Number = Digits.empty() ? 0 : std::stoi(Digits);
  requireDevice(Number, "ACC_DEVICE_NUM is " + Digits);
  return {false, Number};
}

} // namespace

int deviceCount() { return openDevices().Census.Count; }

Selection defaultSelection() {
  static const Selection Default = readEnvironment();
  return Default;
}

Selection currentSelection() {
  if (ThreadChoice)
    return *ThreadChoice;
  const Selection Default = defaultSelection();
  const std::scoped_lock Guard(openDevices().Lock);
  return openDevices().FirstChoice.value_or(Default);
}

void select(Selection Choice) {
  if (!Choice.OnHost)
    requireDevice(Choice.Number, "GPU " + std::to_string(Choice.Number) + " was asked for");
  ThreadChoice = Choice;
  const std::scoped_lock Guard(openDevices().Lock);
  if (!openDevices().FirstChoice)
    openDevices().FirstChoice = Choice;
}

DataEnvironment &environmentOf(int Number) {
  const std::scoped_lock Guard(openDevices().Lock);
  std::unique_ptr<DataEnvironment> &Environment = openDevices().Environments[Number];
  if (!Environment) {
    requireDevice(Number, "GPU " + std::to_string(Number) + " was asked for");
    Environment = std::make_unique<DataEnvironment>(openDevice(Number));
  }
  return *Environment;
}

DataEnvironment *currentEnvironment() {
  const Selection Choice = currentSelection();
  if (!Choice.OnHost)
    return &environmentOf(Choice.Number);
  static std::once_flag Told;
  std::call_once(Told, [] {
    const std::string &Reason = openDevices().Census.Reason;
    if (!Reason.empty() && readSetting("ACC_DEVICE_TYPE") != "host")
      noticeOnce("acc2cuda: no GPU (" + Reason + "); OpenACC regions run on the host");
  });
  return nullptr;
}

void closeDevice(int Number) {
  const std::scoped_lock Guard(openDevices().Lock);
  openDevices().Environments.erase(Number);
}

} // namespace acc2cuda::runtime
