#include "Driver/Installation.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

namespace acc2cuda::driver {

std::vector<std::string> identifyingMacros() {
  // OpenACC 3.4.
  return {"-D_OPENACC=202506", "-D__ACC2CUDA__=" + std::to_string(ACC2CUDA_VERSION_NUMBER)};
}

std::string installPrefix() {
  const std::string Program =
      llvm::sys::fs::getMainExecutable("acc2cuda", reinterpret_cast<void *>(&installPrefix));
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(Program)).str();
}

int exitStatus(llvm::StringRef Program, llvm::Error Failure) {
  if (!Failure)
    return 0;
  // An empty message means that the error has been reported already.
  if (const std::string Message = llvm::toString(std::move(Failure)); !Message.empty())
    llvm::WithColor::error(llvm::errs(), Program) << Message << '\n';
  return 1;
}

} // namespace acc2cuda::driver
