// acc2cuda-cc and acc2cuda-c++: compilers for C and C++ with OpenACC.
#include "Driver/Compilation.h"
#include "Driver/Installation.h"

#include "llvm/Support/InitLLVM.h"

using namespace acc2cuda::driver;

static constexpr bool IsCxx = ACC2CUDA_IS_CXX;
static constexpr const char *Name = IsCxx ? "acc2cuda-c++" : "acc2cuda-cc";

static constexpr const char *Usage = R"( [options] FILE...

Compiles and links C and C++ with OpenACC. Other options go to the host compiler.

  -acc=gpu|host|sim     Run regions on a GPU (the default), on the host, or on the simulator
  -acc=multicore        Run them on all cores of the host, with OpenMP
  -gpu=ccNN             Generate code for this compute capability, as in cc90
  -gpu=noopt            Translate with no optional pass
  -gpu=lineinfo         Keep source lines in device code, for profilers
  -gpu=fastmath         Use CUDA's fast and less exact math; also nofma, ptxinfo, maxregcount:N
  -gpu=managed          Allocate memory that host and device share, so that it needs no data clause
  -cudalib=LIST         Use libraries of the CUDA toolkit, as in cublas
  -Minfo=accel          Say what became of each loop and variable
  --remarks=-           Print that as lines of JSON
  --schedule=FILE       Use the sizes that acc2cuda-tune has found
  --strict              Refuse what the standard does not allow
  --dialect=openarc     Read directives as OpenARC does
  -v                    Show the commands
)";

static llvm::Error run(llvm::ArrayRef<const char *> Words) {
  if (llvm::is_contained(Words, llvm::StringRef("--help"))) {
    llvm::outs() << "usage: " << Name << Usage;
    return llvm::Error::success();
  }
  if (llvm::is_contained(Words, llvm::StringRef("--version"))) {
    llvm::outs() << Name << " " ACC2CUDA_VERSION "\n";
    return llvm::Error::success();
  }
  llvm::Expected<CompilerArguments> Given = parseCompilerArguments(Words, IsCxx);
  return Given ? runCompilation(*Given, IsCxx) : Given.takeError();
}

int main(int Count, const char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  return exitStatus(Name, run({Words + 1, Words + Count}));
}
