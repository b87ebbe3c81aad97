#include "Driver/SimulatorChecks.h"

#include "Driver/Installation.h"

namespace acc2cuda::driver {

using llvm::StringRef;

/// Only trying can tell, since `c++` may be GCC, Clang, or a script that adds a sanitizer.
static bool isAccepted(const Arguments &Options, const CompilerArguments &Given) {
  Arguments Words{hostCompiler(/*IsCxx=*/true), "-fsyntax-only", "-x", "c++", "/dev/null"};
  llvm::append_range(Words, Options);
  llvm::copy_if(Given.CodeGeneration, std::back_inserter(Words),
                [](StringRef Word) { return Word.starts_with("-fsanitize="); });
  return outputOf(Words).HasSucceeded;
}

Arguments accessCheckOptions(const CompilerArguments &Given) {
  if (Given.Device != Target::Simulator)
    return {};
  // Calls in place of a shadow memory. No sanitizer's library is linked, so its macro must go.
  const Arguments ForClang{"-fsanitize=kernel-address",
                           "-mllvm",
                           "-asan-instrumentation-with-call-threshold=0",
                           "-mllvm",
                           "-asan-stack=0",
                           "-mllvm",
                           "-asan-globals=0",
                           "-U__SANITIZE_ADDRESS__"};
  const Arguments ForGcc{
      "-fsanitize=kernel-address", "--param=asan-instrumentation-with-call-threshold=0",
      "--param=asan-stack=0", "--param=asan-globals=0", "-U__SANITIZE_ADDRESS__"};
  for (const Arguments &Options : {ForClang, ForGcc})
    if (isAccepted(Options, Given))
      return Options;
  return {};
}

Arguments accessCheckLibrary(const CompilerArguments &Given) {
  if (Given.Device != Target::Simulator)
    return {};
  const std::string Hooks = installPrefix() + "/lib/libacc2cuda-sim-hooks.a";
  // A sanitizer intercepts these functions itself.
  if (accessCheckOptions(Given).empty())
    return {Hooks};
  // The runtime's own calls are wrapped too, and come later in the link.
  std::string Wraps = "-Wl,--undefined=__wrap_memmove";
  for (const char *Name :
       {"memcpy", "memmove", "memset", "malloc", "calloc", "free", "_Znwm", "_Znam",
        "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t", "_ZnwmRKSt9nothrow_t",
        "_ZnamRKSt9nothrow_t", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"})
    Wraps += std::string(",--wrap=") + Name;
  return {Wraps, Hooks};
}

} // namespace acc2cuda::driver
