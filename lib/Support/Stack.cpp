#include "Support/Stack.h"

#include "llvm/Support/thread.h"

namespace acc2cuda::support {

static thread_local std::uintptr_t StackStart = 0;

static std::uintptr_t stackNow() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

void runWithLargeStack(llvm::function_ref<void()> Work) {
  constexpr unsigned StackBytes = 1 << 30;
  llvm::thread(std::optional(StackBytes), [&] {
    StackStart = stackNow();
    Work();
  }).join();
}

std::size_t stackInUse() { return StackStart == 0 ? 0 : StackStart - stackNow(); }

} // namespace acc2cuda::support
