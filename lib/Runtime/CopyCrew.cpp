#include "Runtime/CopyCrew.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <sched.h>
#include <system_error>
#include <utility>

namespace acc2cuda::runtime {

std::size_t CopyCrew::size() {
  constexpr int MostThreads = 8;
  static const int Count = [] {
    cpu_set_t Cores;
    return sched_getaffinity(0, sizeof Cores, &Cores) == 0 ? CPU_COUNT(&Cores) : MostThreads;
  }();
  return std::min(Count, MostThreads);
}

void CopyCrew::doPart(Task &Shared, std::unique_lock<std::mutex> &Guard) {
  const std::size_t Part = Shared.Taken++;
  if (Shared.Taken == Shared.Parts)
    Open.erase(std::find(Open.begin(), Open.end(), &Shared));
  HasOpen = !Open.empty();
  Guard.unlock();
  Shared.Work(Part);
  ++Shared.Done;
  Guard.lock();
}

void CopyCrew::help() {
  // Copies tend to come in a row, and waking a thread takes as long as copying a megabyte.
  constexpr std::chrono::microseconds Patience{200};
  for (std::unique_lock Guard(Lock); !IsStopped;) {
    if (!Open.empty()) {
      doPart(*Open.front(), Guard);
      continue;
    }
    Guard.unlock();
    const auto Deadline = std::chrono::steady_clock::now() + Patience;
    while (!HasOpen && std::chrono::steady_clock::now() < Deadline)
      std::this_thread::yield();
    Guard.lock();
    if (std::chrono::steady_clock::now() >= Deadline)
      Changed.wait(Guard, [&] { return IsStopped || !Open.empty(); });
  }
}

void CopyCrew::share(std::size_t Parts, const std::function<void(std::size_t)> &Work) {
  if (Parts == 0)
    return;
  Task Shared{Work, Parts};
  std::unique_lock Guard(Lock);
  try {
    while (!IsStopped && Helpers.size() + 1 < size())
      Helpers.emplace_back([this] { help(); });
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  Open.push_back(&Shared);
  HasOpen = true;
  Changed.notify_all();
  while (Shared.Taken < Parts)
    doPart(Shared, Guard);
  Guard.unlock();
  while (Shared.Done < Parts)
    std::this_thread::yield();
}

void CopyCrew::copy(char *To, const char *From, std::size_t Bytes) {
  constexpr std::size_t Piece = 256 << 10;
  if (Bytes < 4 * Piece) {
    std::memcpy(To, From, Bytes);
    return;
  }
  share((Bytes + Piece - 1) / Piece, [&](std::size_t Part) {
    const std::size_t Offset = Part * Piece;
    std::memcpy(To + Offset, From + Offset, std::min(Piece, Bytes - Offset));
  });
}

void CopyCrew::stop() {
  std::unique_lock Guard(Lock);
  IsStopped = true;
  std::vector<std::thread> Leaving = std::exchange(Helpers, {});
  Guard.unlock();
  Changed.notify_all();
  for (std::thread &Helper : Leaving)
    Helper.join();
}

} // namespace acc2cuda::runtime
