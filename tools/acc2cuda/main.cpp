// acc2cuda: translates C and C++ with OpenACC directives into CUDA.
#include "Driver/Installation.h"
#include "Translator/Translation.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"

using namespace acc2cuda;

static llvm::Error run(llvm::ArrayRef<const char *> Words) {
  llvm::Expected<CommandLine> Given = parseCommandLine(Words);
  if (!Given)
    return Given.takeError();
  switch (Given->Wanted) {
  case CommandLine::Task::Translate:
    return translate(std::move(*Given));
  case CommandLine::Task::Help:
    llvm::outs() << Usage;
    break;
  case CommandLine::Task::Version:
    llvm::outs() << "acc2cuda " ACC2CUDA_VERSION "\n";
    break;
  case CommandLine::Task::NvccFlags:
    llvm::outs() << llvm::formatv("-I{0}/include -L{0}/lib -lacc2cuda\n", driver::installPrefix());
    break;
  case CommandLine::Task::ListPasses:
    Given->Passes.list(llvm::outs());
    break;
  }
  return llvm::Error::success();
}

int main(int Count, const char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  return driver::exitStatus("acc2cuda", run({Words + 1, Words + Count}));
}
