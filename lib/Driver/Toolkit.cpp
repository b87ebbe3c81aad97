#include "Driver/Toolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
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
  Found.Programs = Setting("^#\\$ _HERE_=(.*)$");
  if (!Plan.HasSucceeded ||
      !llvm::to_integer(Setting("-D__CUDA_ARCH__=([0-9]+)0 "), Found.Oldest) ||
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

/// The compute capabilities of this machine's GPUs, as far as the toolkit has code for them.
static std::set<unsigned> localGpus(const Toolkit &Cuda) {
  const Outcome Query = outputOf({Cuda.Programs + "/__nvcc_device_query"});
  if (!Query.HasSucceeded)
    return {};
  const std::string Known = outputOf({Cuda.Nvcc, "--list-gpu-code"}).Text;
  std::set<unsigned> Found;
  for (const StringRef Word : llvm::split(Query.Text, ','))
    if (unsigned Number = 0;
        llvm::to_integer(Word.trim(), Number) && Number >= Cuda.Oldest &&
        llvm::is_contained(llvm::split(Known, '\n'), "sm_" + std::to_string(Number)))
      Found.insert(Number);
  return Found;
}

Arguments defaultArchitectures(const Toolkit &Cuda, bool CopiesAsynchronously) {
  constexpr unsigned FirstWithAsyncCopies = 80, FirstWithWideTensorCores = 90;
  std::map<unsigned, std::string> MachineCode{{Cuda.Oldest, ""}};
  for (const unsigned Level : {FirstWithAsyncCopies, FirstWithWideTensorCores})
    if (CopiesAsynchronously && Level > Cuda.Oldest)
      MachineCode[Level];
  // Only the making of machine code finds a kernel that needs too much, or a missing function.
  const std::set<unsigned> Local = localGpus(Cuda);
  for (const unsigned Gpu : Local.empty() ? std::set{Cuda.Oldest} : Local)
    std::prev(MachineCode.upper_bound(std::max(Gpu, Cuda.Oldest)))->second +=
        ",sm_" + std::to_string(Gpu);
  Arguments Options;
  for (const auto &[Level, Code] : MachineCode)
    Options.push_back(
        llvm::formatv("-gencode=arch=compute_{0},code=[compute_{0}{1}]", Level, Code));
  return Options;
}

} // namespace acc2cuda::driver
