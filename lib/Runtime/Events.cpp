#include "Runtime/Events.h"

#include "Runtime/DeviceSelection.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sstream>
#include <utility>

// A program need not define it.
#pragma weak acc_register_library

namespace acc2cuda::runtime {

std::atomic<bool> HasCallbacks;

namespace {

struct Listener {
  acc_callback Call;
  int Registrations = 1;
  bool IsOn = true;
};

struct Listeners {
  static Listeners &get() {
    static auto &Instance = *new Listeners;
    return Instance;
  }

  std::mutex Lock;
  std::array<std::vector<Listener>, acc_ev_last> ByEvent;
  /// The switch of acc_ev_none is that of all events.
  std::array<bool, acc_ev_last> IsOff{};
};

thread_local bool IsOffInThread = false;

void setCallback(acc_event_t Event, acc_callback Call, acc_register_t Way, bool IsOn) {
  if (Event < acc_ev_none || Event >= acc_ev_last)
    fail(acc_error_invalid_argument, std::to_string(Event) + " is not an event");
  Listeners &All = Listeners::get();
  const std::scoped_lock Guard(All.Lock);
  std::vector<Listener> &List = All.ByEvent[Event];
  const auto Found = std::find_if(List.begin(), List.end(),
                                  [&](const Listener &Item) { return Item.Call == Call; });
  if (Way == acc_toggle_per_thread) {
    IsOffInThread = !IsOn;
  } else if (!Call) {
    All.IsOff[Event] = !IsOn;
  } else if (Found == List.end()) {
    if (IsOn && Way == acc_reg)
      List.push_back({Call});
    HasCallbacks = true;
  } else if (Way == acc_toggle) {
    Found->IsOn = IsOn;
  } else if (IsOn) {
    ++Found->Registrations;
  } else if (--Found->Registrations == 0) {
    List.erase(Found);
  }
}

std::vector<Listener> listenersOf(acc_event_t Event) {
  Listeners &All = Listeners::get();
  const std::scoped_lock Guard(All.Lock);
  if (IsOffInThread || All.IsOff[acc_ev_none] || All.IsOff[Event])
    return {};
  std::vector<Listener> List = All.ByEvent[Event];
  // The tool that heard of a start first hears of the end last.
  if (Event != acc_ev_error &&
      (Event < acc_ev_runtime_shutdown ? Event % 2 == 0 : Event > acc_ev_free && Event % 2 == 1))
    std::reverse(List.begin(), List.end());
  return List;
}

int sizeOfInfo(acc_event_t Event) {
  if (Event == acc_ev_error)
    return sizeof(acc_error_event_info);
  if (Event == acc_ev_enqueue_launch_start || Event == acc_ev_enqueue_launch_end)
    return sizeof(acc_launch_event_info);
  const bool IsData =
      (Event >= acc_ev_create && Event <= acc_ev_free) ||
      (Event >= acc_ev_enqueue_upload_start && Event <= acc_ev_enqueue_download_end);
  return IsData ? sizeof(acc_data_event_info) : sizeof(acc_other_event_info);
}

void loadLibraries(const char *Paths) {
  std::istringstream List(Paths);
  for (std::string Path; std::getline(List, Path, ';');) {
    void *Library = dlopen(Path.c_str(), RTLD_NOW);
    void *Entry = Library ? dlsym(Library, "acc_register_library") : nullptr;
    if (!Entry)
      fail(acc_error_system, std::string("cannot load a tool from ACC_PROFLIB: ") + dlerror());
    reinterpret_cast<decltype(&acc_register_library)>(Entry)(
        acc_callback_register, acc_callback_unregister, acc_prof_lookup);
  }
}

} // namespace

void loadTools() {
  static std::atomic<bool> IsLoaded;
  if (IsLoaded.load(std::memory_order_relaxed) || IsLoaded.exchange(true))
    return;
  // GCC's OpenMP library has a function of this name, which ends the program.
  if (Dl_info Owner; acc_register_library &&
                     (dladdr(reinterpret_cast<void *>(acc_register_library), &Owner) == 0 ||
                      !std::strstr(Owner.dli_fname, "libgomp")))
    acc_register_library(acc_callback_register, acc_callback_unregister, acc_prof_lookup);
  if (const char *Paths = std::getenv("ACC_PROFLIB"))
    loadLibraries(Paths);
  std::atexit([] { announceData(acc_ev_runtime_shutdown, {}); });
}

void announce(acc_event_t Event, acc_event_info &Info) {
  constexpr int Version = 202506;
  static std::atomic<int> Threads;
  static thread_local const int Thread = Threads++;
  const Site Where = currentSite();
  const Selection Choice = lastSelection();
  const acc_device_t Type = Choice.OnHost ? acc_device_host : acc_device_nvidia;
  acc_other_event_info &Common = Info.other_event;
  Common.event_type = Event;
  Common.valid_bytes = sizeOfInfo(Event);
  Common.parent_construct = Where.Kind;
  for (const Listener &Item : listenersOf(Event)) {
    acc_callback_info General{Event,
                              sizeof General,
                              Version,
                              Type,
                              Choice.Number,
                              Thread,
                              Where.Queue,
                              Where.Queue,
                              Where.Line == 0 ? nullptr : Where.File,
                              Where.Function,
                              Where.Line,
                              Where.Line,
                              0,
                              0};
    acc_api_info Api{Choice.OnHost ? acc_device_api_none : acc_device_api_cuda,
                     offsetof(acc_api_info, vendor),
                     Type,
                     0,
                     nullptr,
                     nullptr,
                     nullptr};
    if (Item.IsOn)
      Item.Call(&General, &Info, &Api);
  }
}

void announceError(acc_error_t Code, const char *Message) {
  // A callback may fail in turn.
  static thread_local bool HasFailed = false;
  acc_event_info Info;
  Info.error_event = {acc_ev_error, 0, acc_construct_runtime_api, 0, nullptr, Code, Message, 0};
  if (!std::exchange(HasFailed, true))
    announceData(acc_ev_error, Info);
}

} // namespace acc2cuda::runtime

extern "C" {

void acc_callback_register(acc_event_t Event, acc_callback Call, acc_register_t Way) {
  acc2cuda::runtime::setCallback(Event, Call, Way, true);
}

void acc_callback_unregister(acc_event_t Event, acc_callback Call, acc_register_t Way) {
  acc2cuda::runtime::setCallback(Event, Call, Way, false);
}

void acc_prof_register(acc_event_t Event, acc_callback Call, acc_register_t Way) {
  acc_callback_register(Event, Call, Way);
}

void acc_prof_unregister(acc_event_t Event, acc_callback Call, acc_register_t Way) {
  acc_callback_unregister(Event, Call, Way);
}

acc_query_fn acc_prof_lookup(const char *Name) {
  for (const char *Known : {"acc_callback_register", "acc_prof_register"})
    if (std::strcmp(Name, Known) == 0)
      return reinterpret_cast<acc_query_fn>(acc_callback_register);
  for (const char *Known : {"acc_callback_unregister", "acc_prof_unregister"})
    if (std::strcmp(Name, Known) == 0)
      return reinterpret_cast<acc_query_fn>(acc_callback_unregister);
  return nullptr;
}

} // extern "C"
