// The input is the IR's text. What the reader accepts must be written as text that reads back to
// itself.
#include "IR/Text/Text.h"

using namespace acc2cuda;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, std::size_t Size) {
  llvm::Expected<std::unique_ptr<ir::Module>> Program = ir::parseModule({Data, Size});
  if (!Program) {
    llvm::consumeError(Program.takeError());
    return 0;
  }
  const std::string Text = ir::toText(**Program);
  if (ir::toText(*llvm::cantFail(ir::parseModule(Text))) != Text)
    std::abort();
  return 0;
}
