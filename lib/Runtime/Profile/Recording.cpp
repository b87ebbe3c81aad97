#include "Runtime/Profile/Recording.h"

#include "Runtime/Settings.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace acc2cuda::runtime {

namespace {

struct Recorder {
  static Recorder &get() {
    static auto &Instance = *new Recorder;
    return Instance;
  }

  SiteRecord &site() {
    const Site Where = currentSite();
    const auto [Entry, IsNew] = Profile.Sites.try_emplace({Where.File, Where.Line});
    if (IsNew) {
      // A library that holds the names may be closed before the end.
      Entry->second.Where = {
          Entry->first.first.c_str(), Where.Line,
          Where.Function ? Functions.emplace_back(Where.Function).c_str() : nullptr, Where.Kind};
    }
    return Entry->second;
  }

  /// The oldest have long ended, so that the program does not wait for them.
  void addLater(Timing Took, double &Total) {
    Unread.emplace_back(std::move(Took), &Total);
    readTimings(/*Spared=*/2048);
  }

  void readTimings(std::size_t Spared) {
    for (; Unread.size() > Spared; Unread.pop_front())
      *Unread.front().second += Unread.front().first();
  }

  std::recursive_mutex Lock;
  ProfileRecord Profile;
  std::deque<std::string> Functions;
  std::deque<std::pair<Timing, double *>> Unread;
  /// A hash of what the last copy of some host memory moved, by its address and size.
  std::map<std::pair<const void *, std::size_t>, std::size_t> LastMoved;
  /// A child of `fork` has the records too.
  pid_t Process = getpid();
  bool IsWritten = false;
};

void saveProfile(const std::string &Path, const std::string &Text) {
  const std::string Temporary = Path + "." + std::to_string(getpid());
  std::FILE *File = std::fopen(Temporary.c_str(), "w");
  const bool IsWhole = File && std::fputs(Text.c_str(), File) >= 0;
  if (File && std::fclose(File) == 0 && IsWhole &&
      std::rename(Temporary.c_str(), Path.c_str()) == 0)
    return;
  std::fprintf(stderr, "acc2cuda: error: cannot write '%s': %s\n%s", Path.c_str(),
               std::strerror(errno), Recorder::get().Profile.table().c_str());
  std::remove(Temporary.c_str());
}

void writeProfile() {
  Recorder &All = Recorder::get();
  const std::scoped_lock Guard(All.Lock);
  if (std::exchange(All.IsWritten, true) || All.Process != getpid())
    return;
  All.readTimings(0);
  std::fflush(nullptr);
  if (settings().ProfilePath.empty())
    std::fputs(All.Profile.table().c_str(), stderr);
  else
    saveProfile(settings().ProfilePath, All.Profile.json());
}

} // namespace

void startProfile(const std::string &DeviceName) {
  if (!settings().Profiles)
    return;
  const std::scoped_lock Guard(Recorder::get().Lock);
  Recorder::get().Profile.DeviceName = DeviceName;
  // It runs before the handlers that CUDA has just installed.
  std::atexit(writeProfile);
}

void finishTimings() {
  const std::scoped_lock Guard(Recorder::get().Lock);
  Recorder::get().readTimings(0);
}

void recordEntry() {
  const std::scoped_lock Guard(Recorder::get().Lock);
  if (Recorder::get().Profile.Sites.empty())
    std::atexit(writeProfile);
  ++Recorder::get().site().Runs;
}

void recordHostRun(double Seconds) {
  const std::scoped_lock Guard(Recorder::get().Lock);
  SiteRecord &Record = Recorder::get().site();
  ++Record.HostRuns;
  Record.HostSeconds += Seconds;
}

void recordLaunch(const std::string &Name, const Grid &Blocks, const Block &Threads,
                  long long Capacity, Timing Took) {
  Recorder &All = Recorder::get();
  const std::scoped_lock Guard(All.Lock);
  KernelRecord &Record = All.site().Kernels[Name];
  ++Record.Launches;
  Record.Capacity = Capacity;
  Record.Grids.add(Blocks.x, Blocks.y, Blocks.z);
  Record.Blocks.add(Threads.x, Threads.y, Threads.z);
  All.addLater(std::move(Took), Record.Seconds);
}

void recordTransfer(const std::string &Name, const void *Host, const Rows &Shape, Direction Way,
                    bool HasArrived, Timing Took) {
  constexpr std::size_t MostRemembered = 1 << 18;
  std::size_t Hash = 0;
  for (std::size_t Row = 0; HasArrived && Row < Shape.Count; ++Row)
    Hash = Hash * 31 + std::hash<std::string_view>()(
                           {static_cast<const char *>(Host) + Row * Shape.Pitch, Shape.Bytes});
  Recorder &All = Recorder::get();
  const std::scoped_lock Guard(All.Lock);
  if (All.LastMoved.size() > MostRemembered)
    All.LastMoved.clear();
  const auto Bytes = static_cast<long long>(Shape.Bytes) * static_cast<long long>(Shape.Count);
  TransferRecord &Record = All.site().Transfers[{Way, Name}];
  ++Record.Count;
  Record.Bytes += Bytes;
  if (std::exchange(All.LastMoved[{Host, Bytes}], Hash) == Hash && HasArrived) {
    ++Record.Unchanged;
    Record.UnchangedBytes += Bytes;
  }
  All.addLater(std::move(Took), Record.Seconds);
}

void recordDigest(Digest Result) {
  const std::scoped_lock Guard(Recorder::get().Lock);
  Recorder::get().site().Results.push_back(std::move(Result));
}

} // namespace acc2cuda::runtime
