#include "Runtime/Checks/PageGuards.h"

#include "Runtime/Settings.h"

#include <csignal>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace acc2cuda::runtime {

namespace {

struct PageGuards {
  struct Guard {
    Range Pages;
    std::string Message;
  };

  static PageGuards &get() {
    static auto &Instance = *new PageGuards;
    return Instance;
  }

  /// Memory that cannot be protected, or that the program has freed, just goes unwatched.
  static void allow(Range Pages, bool IsAllowed) {
    mprotect(pointerTo(Pages.Begin), Pages.size(), IsAllowed ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

  void allowAll(bool IsAllowed) const {
    for (const Guard &Item : List)
      allow(Item.Pages, IsAllowed);
  }

  void remove(Range Host) {
    for (auto Item = List.begin(); Item != List.end();) {
      const bool Ends = Item->Pages.overlaps(Host);
      if (Ends)
        allow(Item->Pages, true);
      Item = Ends ? List.erase(Item) : Item + 1;
    }
  }

  std::recursive_mutex Lock;
  std::vector<Guard> List;
  int Lifts = 0;
  struct sigaction Earlier{};
  bool HasHandler = false;
};

/// The fault is the program's own load or store, so the thread is not inside malloc or in here.
void onGuardFault(int Signal, siginfo_t *Details, void *Context) {
  static thread_local Address Retried = 0;
  PageGuards &All = PageGuards::get();
  const std::scoped_lock Guard(All.Lock);
  const Range Byte{addressOf(Details->si_addr), addressOf(Details->si_addr) + 1};
  for (const PageGuards::Guard &Item : All.List) {
    if (Item.Pages.contains(Byte)) {
      noticeOnce(Item.Message);
      All.remove(Byte);
      return;
    }
  }
  // Another thread may just have removed the guard.
  if (Byte.Begin != 0 && std::exchange(Retried, Byte.Begin) != Byte.Begin)
    return;
  if ((All.Earlier.sa_flags & SA_SIGINFO) != 0)
    All.Earlier.sa_sigaction(Signal, Details, Context);
  else
    sigaction(Signal, &All.Earlier, nullptr);
}

void installGuardHandler(PageGuards &All) {
  // The memory may be an array on the stack, whose function returns too early.
  constexpr std::size_t StackBytes = 1 << 18;
  if (stack_t Current{};
      sigaltstack(nullptr, &Current) == 0 && (Current.ss_flags & SS_DISABLE) != 0) {
    const stack_t Spare{new char[StackBytes], 0, StackBytes};
    sigaltstack(&Spare, nullptr);
  }
  struct sigaction Action{};
  Action.sa_sigaction = onGuardFault;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  if (!std::exchange(All.HasHandler, true) && sigaction(SIGSEGV, &Action, &All.Earlier) != 0)
    fail(acc_error_system, "ACC2CUDA_CHECK cannot install its signal handler");
}

} // namespace

void guardPages(Range Host, std::string Message) {
  constexpr std::size_t MostGuards = 64;
  const Address Page = sysconf(_SC_PAGESIZE);
  const Range Pages{(Host.Begin + Page - 1) / Page * Page, Host.End / Page * Page};
  PageGuards &All = PageGuards::get();
  const std::scoped_lock Guard(All.Lock);
  if (Pages.Begin >= Pages.End || All.List.size() == MostGuards)
    return;
  installGuardHandler(All);
  All.remove(Pages);
  All.List.push_back({Pages, std::move(Message)});
  PageGuards::allow(Pages, All.Lifts > 0);
}

void unguardPages(Range Host) {
  const std::scoped_lock Guard(PageGuards::get().Lock);
  PageGuards::get().remove(Host);
}

GuardsLifted::GuardsLifted() {
  if (!settings().ChecksData)
    return;
  const std::scoped_lock Guard(PageGuards::get().Lock);
  if (PageGuards::get().Lifts++ == 0)
    PageGuards::get().allowAll(true);
}

GuardsLifted::~GuardsLifted() {
  if (!settings().ChecksData)
    return;
  const std::scoped_lock Guard(PageGuards::get().Lock);
  if (--PageGuards::get().Lifts == 0)
    PageGuards::get().allowAll(false);
}

} // namespace acc2cuda::runtime
