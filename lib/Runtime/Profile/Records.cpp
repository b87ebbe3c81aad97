#include "Runtime/Profile/Records.h"

#include <algorithm>
#include <cmath>

namespace acc2cuda::runtime {

static long long volumeOf(const std::array<long long, 3> &Size) {
  return Size[0] * Size[1] * Size[2];
}

void SizeRange::add(long long X, long long Y, long long Z) {
  if (Least[0] == 0 || X * Y * Z < volumeOf(Least))
    Least = {X, Y, Z};
  if (X * Y * Z > volumeOf(Most))
    Most = {X, Y, Z};
}

std::string SizeRange::text() const {
  return sizeText(Least[0], Least[1], Least[2]) +
         (Least == Most ? "" : " to " + sizeText(Most[0], Most[1], Most[2]));
}

/// A short kernel is bound by its launch, however many threads it has.
static bool leavesDeviceIdle(const KernelRecord &Kernel) {
  constexpr double LongEnough = 100e-6;
  return 16 * volumeOf(Kernel.Grids.Most) * volumeOf(Kernel.Blocks.Most) < Kernel.Capacity &&
         Kernel.Seconds >= LongEnough * static_cast<double>(Kernel.Launches);
}

static std::vector<std::string> adviceFor(const SiteRecord &Record) {
  constexpr long long FewestRepeats = 3, FewestBytes = 256;
  const bool IsAskedFor = Record.Where.Kind == acc_construct_update || Record.Where.Line == 0;
  std::vector<std::string> Advice;
  for (const auto &[Key, Item] : Record.Transfers) {
    if (Item.Unchanged < FewestRepeats || 2 * Item.Unchanged < Item.Count ||
        Item.UnchangedBytes < FewestBytes * Item.Unchanged)
      continue;
    const char *Remedy =
        Key.first == Direction::ToDevice
            ? "keep it on the device with a 'data' construct round the loop that leads here"
            : "if the device only reads it, use 'copyin'";
    Advice.push_back("'" + Key.second + "' was copied " + directionText(Key.first) + " unchanged " +
                     std::to_string(Item.Unchanged) + " times, " + bytesText(Item.UnchangedBytes) +
                     " in all; " + (IsAskedFor ? "copy it only when it has changed" : Remedy));
  }
  for (const auto &[Name, Kernel] : Record.Kernels)
    if (Record.Where.Kind != acc_construct_serial && leavesDeviceIdle(Kernel))
      Advice.push_back(Name + " had at most " +
                       std::to_string(volumeOf(Kernel.Grids.Most) * volumeOf(Kernel.Blocks.Most)) +
                       " threads, and this GPU runs " + std::to_string(Kernel.Capacity) +
                       " at once; make more of its loops parallel, or drop a 'num_gangs' clause");
  return Advice;
}

static std::string tableRow(double Seconds, long long Count, const std::string &What) {
  const auto Padded = [](const std::string &Text, std::size_t Width) {
    return std::string(Width - std::min(Text.size(), Width), ' ') + Text;
  };
  return Padded(numberText(Seconds * 1e3, 3, /*IsFixed=*/true), 12) + " ms " +
         Padded(std::to_string(Count), 7) + " " + What + "\n";
}

std::string ProfileRecord::table() const {
  std::string Text =
      "acc2cuda: profile on " + (DeviceName.empty() ? "the host" : DeviceName) + "\n";
  std::string Remarks;
  double InKernels = 0;
  double InTransfers = 0;
  for (const auto &[Place, Record] : Sites) {
    Text += Record.Where.text() + ": " + constructText(Record.Where.Kind) +
            (Record.Where.Function ? std::string(" in ") + Record.Where.Function : "") +
            (Record.Runs > 1 ? ", entered " + std::to_string(Record.Runs) + " times" : "") + "\n";
    for (const auto &[Name, Item] : Record.Kernels) {
      InKernels += Item.Seconds;
      Text += tableRow(Item.Seconds, Item.Launches,
                       (Item.Launches == 1 ? "launch of " : "launches of ") + Name + ", grid " +
                           Item.Grids.text() + ", block " + Item.Blocks.text());
    }
    for (const auto &[Key, Item] : Record.Transfers) {
      InTransfers += Item.Seconds;
      Text += tableRow(Item.Seconds, Item.Count,
                       (Item.Count == 1 ? "copy of '" : "copies of '") + Key.second + "' " +
                           directionText(Key.first) + ", " + bytesText(Item.Bytes));
    }
    if (Record.HostRuns != 0)
      Text += tableRow(Record.HostSeconds, Record.HostRuns,
                       Record.HostRuns == 1 ? "run on the host" : "runs on the host");
    for (const std::string &Advice : adviceFor(Record))
      Remarks += Record.Where.text() + ": remark: " + Advice + "\n";
  }
  return Text + "total: " + numberText(InKernels * 1e3, 3, /*IsFixed=*/true) + " ms in kernels, " +
         numberText(InTransfers * 1e3, 3, /*IsFixed=*/true) + " ms in transfers\n" + Remarks;
}

// The runtime builds with no library but CUDA's, so it writes its JSON itself.

static std::string jsonString(const std::string &Text) {
  std::string Result = "\"";
  for (const char Letter : Text)
    if (Letter == '"' || Letter == '\\' || (Letter >= 0 && Letter < ' '))
      Result += std::string("\\u00") + "012345"[Letter / 16] + "0123456789abcdef"[Letter % 16];
    else
      Result += Letter;
  return Result + "\"";
}

static std::string jsonNumber(double Value) {
  return std::isfinite(Value) ? numberText(Value, 17) : "null";
}

static std::string jsonObject(std::initializer_list<std::pair<const char *, std::string>> Fields) {
  std::string Text;
  for (const auto &[Key, Value] : Fields)
    Text += (Text.empty() ? "" : ", ") + jsonString(Key) + ": " + Value;
  return "{" + Text + "}";
}

template <typename Items, typename Function>
static std::string jsonList(const Items &List, Function TextOf, const char *Separator = ", ") {
  std::string Text;
  for (const auto &Item : List)
    Text += (Text.empty() ? "" : Separator) + TextOf(Item);
  return "[" + Text + "]";
}

static std::string siteAsJson(const SiteRecord &Record) {
  const auto Kernel = [](const std::pair<const std::string, KernelRecord> &Entry) {
    const auto &[Name, Item] = Entry;
    return jsonObject({{"name", jsonString(Name)},
                       {"launches", std::to_string(Item.Launches)},
                       {"seconds", jsonNumber(Item.Seconds)},
                       {"grid", jsonString(Item.Grids.text())},
                       {"block", jsonString(Item.Blocks.text())}});
  };
  const auto Transfer = [](const auto &Entry) {
    const auto &[Key, Item] = Entry;
    return jsonObject({{"name", jsonString(Key.second)},
                       {"direction", jsonString(directionText(Key.first))},
                       {"count", std::to_string(Item.Count)},
                       {"bytes", std::to_string(Item.Bytes)},
                       {"seconds", jsonNumber(Item.Seconds)},
                       {"unchanged", std::to_string(Item.Unchanged)}});
  };
  const auto Result = [](const Digest &Item) {
    const auto Sum = [](const std::pair<double, double> &Part) {
      return "[" + jsonNumber(Part.first) + ", " + jsonNumber(Part.second) + "]";
    };
    return jsonObject({{"name", jsonString(Item.Name)},
                       {"hash", jsonString(std::to_string(Item.Hash))},
                       {"precision", std::to_string(Item.Precision)},
                       {"sums", jsonList(Item.Sums, Sum)}});
  };
  return jsonObject({{"file", jsonString(Record.Where.File)},
                     {"line", std::to_string(Record.Where.Line)},
                     {"construct", jsonString(constructText(Record.Where.Kind))},
                     {"runs", std::to_string(Record.Runs)},
                     {"host_runs", std::to_string(Record.HostRuns)},
                     {"host_seconds", jsonNumber(Record.HostSeconds)},
                     {"kernels", jsonList(Record.Kernels, Kernel)},
                     {"transfers", jsonList(Record.Transfers, Transfer)},
                     {"advice", jsonList(adviceFor(Record), jsonString)},
                     {"results", jsonList(Record.Results, Result)}});
}

std::string ProfileRecord::json() const {
  const auto OfSite = [](const auto &Entry) { return "\n  " + siteAsJson(Entry.second); };
  return jsonObject({{"format", jsonString("acc2cuda profile")},
                     {"version", "1"},
                     {"device", jsonString(DeviceName)},
                     {"sites", jsonList(Sites, OfSite, ",")}}) +
         "\n";
}

} // namespace acc2cuda::runtime
