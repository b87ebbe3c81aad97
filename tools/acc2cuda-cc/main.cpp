// acc2cuda-cc and acc2cuda-c++: compilers for C and C++ with OpenACC.
#include "Driver/Compilation.h"
#include "Driver/Installation.h"
#include "Driver/OptionTable.h"

#include "llvm/Support/InitLLVM.h"

using namespace acc2cuda::driver;

static constexpr bool IsCxx = ACC2CUDA_IS_CXX;
static constexpr const char *Name = IsCxx ? "acc2cuda-c++" : "acc2cuda-cc";

static llvm::Error run(llvm::ArrayRef<const char *> Words) {
  llvm::Expected<CompilerArguments> Given = parseCompilerArguments(Words, IsCxx);
  if (!Given)
    return Given.takeError();
  if (Given->ShowsHelp)
    llvm::outs() << "usage: " << Name
                 << " [options] FILE...\n\nCompiles and links C and C++ with OpenACC.\n"
                 << optionsAsHelp();
  else if (Given->ShowsManual)
    llvm::outs() << optionsAsManual();
  // Build systems tell from the host compiler's part which options they can use.
  else if (Given->ShowsVersion)
    llvm::outs() << Name << " " ACC2CUDA_VERSION ", with "
                 << outputOf({hostCompiler(IsCxx), "--version"}).Text;
  else
    return runCompilation(std::move(*Given));
  return llvm::Error::success();
}

int main(int Count, const char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  return exitStatus(Name, run({Words + 1, Words + Count}));
}
