// Tells the tools that have registered callbacks what the runtime does.
#ifndef ACC2CUDA_RUNTIME_EVENTS_H
#define ACC2CUDA_RUNTIME_EVENTS_H

#include "acc_callback.h"

#include <atomic>

namespace acc2cuda::runtime {

/// False until some tool registers, so that programs without one pay for nothing else.
extern std::atomic<bool> HasCallbacks;

/// Calls each `acc_register_library` that the program has or ACC_PROFLIB names, the first time.
void loadTools();

/// \p Info has what is particular to the event. The rest comes from the current site.
void announce(acc_event_t Event, acc_event_info &Info);
void announceError(acc_error_t Code, const char *Message);

inline acc_event_info dataEvent(const char *Name, std::size_t Bytes, const void *Host,
                                const void *Device) {
  acc_event_info Info;
  Info.data_event = {acc_ev_none, 0,     acc_construct_runtime_api, 0, nullptr, Name, Bytes,
                     Host,        Device};
  return Info;
}

inline void announceData(acc_event_t Event, acc_event_info Info) {
  if (HasCallbacks.load(std::memory_order_relaxed))
    announce(Event, Info);
}

/// Announces an event's start, and its end when it is destroyed.
class EventSpan {
public:
  explicit EventSpan(acc_event_t Start, const acc_event_info &Details = {})
      : Start(Start), Info(Details) {
    if (IsHeard)
      announce(Start, Info);
  }
  EventSpan(const EventSpan &) = delete;
  EventSpan &operator=(const EventSpan &) = delete;
  ~EventSpan() {
    if (IsHeard)
      announce(static_cast<acc_event_t>(Start + 1), Info);
  }

private:
  acc_event_t Start;
  acc_event_info Info;
  bool IsHeard = HasCallbacks.load(std::memory_order_relaxed);
};

} // namespace acc2cuda::runtime

#endif
