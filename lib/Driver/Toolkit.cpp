#include "Driver/Toolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace acc2cuda::driver {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

static llvm::Expected<std::string> findNvcc(const std::string &Directory) {
  const std::string Home =
      Directory.empty() ? llvm::sys::Process::GetEnv("CUDA_HOME").value_or("") : Directory;
  if (!Home.empty() && !fs::can_execute(Home + "/bin/nvcc"))
    return llvm::createStringError((Directory.empty() ? "CUDA_HOME is '" : "--cuda-path is '") +
                                   Home + "', which has no bin/nvcc");
  const llvm::ErrorOr<std::string> OnPath = llvm::sys::findProgramByName("nvcc");
  const std::string Found =
      Home.empty() && OnPath ? *OnPath : (Home.empty() ? "/usr/local/cuda" : Home) + "/bin/nvcc";
  if (!fs::can_execute(Found))
    return llvm::createStringError(
        "cannot find the CUDA toolkit; put nvcc on PATH, set CUDA_HOME, or give --cuda-path=DIR");
  // nvcc looks for its parts beside the name that it was started by.
  llvm::SmallString<256> Real;
  return fs::is_symlink_file(Found) && !fs::real_path(Found, Real) &&
                 llvm::sys::path::filename(Real) == "nvcc"
             ? Real.str().str()
             : Found;
}

llvm::Expected<Toolkit> findToolkit(const std::string &Directory) {
  Toolkit Found;
  if (llvm::Error Failure = findNvcc(Directory).moveInto(Found.Nvcc))
    return Failure;
  // Only nvcc knows the layout, which differs among NVIDIA's installers, Debian and conda.
  const Outcome Plan = outputOf({Found.Nvcc, "--dryrun", "-x", "cu", "-c", "/dev/null"});
  const auto Setting = [&](StringRef Pattern) {
    llvm::SmallVector<StringRef, 2> Parts;
    llvm::SmallString<256> Value(
        llvm::Regex(Pattern, llvm::Regex::Newline).match(Plan.Text, &Parts) ? Parts[1] : "");
    llvm::sys::path::remove_dots(Value, /*remove_dot_dot=*/true);
    return Value.str().str();
  };
  Found.Includes = Setting("^#\\$ INCLUDES=\"-I([^\"]*)\"");
  Found.Libraries = Setting("^#\\$ LIBRARIES=.*\"-L([^\"]*)\" *$");
  if (!Plan.HasSucceeded ||
      !llvm::to_integer(Setting("-D__CUDACC_VER_MAJOR__=([0-9]+)"), Found.Major))
    return llvm::createStringError(
        "'" + Found.Nvcc + "' does not work: " + StringRef(Plan.Text).rtrim().rsplit('\n').second);
  if (Found.Major != ACC2CUDA_CUDA_MAJOR)
    return llvm::createStringError(
        "'" + Found.Nvcc + "' is of CUDA " + std::to_string(Found.Major) +
        ", and this acc2cuda was built for CUDA " + std::to_string(ACC2CUDA_CUDA_MAJOR) +
        "; use such a toolkit, or build acc2cuda with this one");
  return Found;
}

} // namespace acc2cuda::driver
