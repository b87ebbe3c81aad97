#include "Driver/Job.h"

#include "Driver/Installation.h"

#include "llvm/Support/WithColor.h"

namespace acc2cuda::driver {

using llvm::StringRef;

void Job::warn(const llvm::Twine &Text) const {
  if (!llvm::is_contained(Given.Warnings, "-w"))
    llvm::WithColor::warning(llvm::errs(), Given.IsCxx ? "acc2cuda-c++" : "acc2cuda-cc")
        << Text << '\n';
}

llvm::Error Job::needToolkit() {
  if (!Cuda.Nvcc.empty())
    return llvm::Error::success();
  if (llvm::Error Failure = findToolkit(Given.ToolkitPath).moveInto(Cuda))
    return Failure;
  for (const std::string &Name : Given.Architectures) {
    unsigned Number = 0;
    StringRef(Name).take_while(llvm::isDigit).getAsInteger(10, Number);
    if (Number < (Cuda.Major >= 13 ? 75U : 50U))
      warn("CUDA " + std::to_string(Cuda.Major) + " has no code for cc" + Name +
           ", so that is left out");
    else
      Given.ForNvcc.push_back("-gencode=arch=compute_" + Name + ",code=[sm_" + Name + ",compute_" +
                              Name + "]");
  }
  return llvm::Error::success();
}

Arguments Job::includePaths() const {
  const Arguments Paths = Given.IncludePaths + Arguments{"-isystem", Prefix + "/include"};
  return Given.UsesToolkit && !Cuda.Includes.empty() ? Paths + Arguments{"-isystem", Cuda.Includes}
                                                     : Paths;
}

Arguments Job::forcedIncludes(StringRef Language) const {
  if (!Given.HasCudaApi || (Language != "c" && Language != "c++"))
    return Given.ForcedIncludes;
  return Arguments{"-include", Language == "c" ? "cuda_runtime_api.h" : "cuda_runtime.h"} +
         Given.ForcedIncludes;
}

Arguments Job::standardFor(StringRef Language) const {
  const bool IsOfCxx = StringRef(Given.Standard).contains("++");
  const bool Applies =
      !Given.Standard.empty() && (Language == "c" ? !IsOfCxx : Language != "c++" || IsOfCxx);
  return Applies ? Arguments{"-std=" + Given.Standard} : Arguments();
}

Arguments Job::compilerFor(StringRef Language) const {
  const bool IsCxx = Language == "c++" || (Language != "c" && Given.IsCxx);
  return Arguments{hostCompiler(IsCxx)} + includePaths() + standardFor(Language) +
         Given.CodeGeneration;
}

Arguments Job::readerOf(StringRef Language) const {
  return compilerFor(Language) + (Given.IgnoresDirectives ? Arguments() : identifyingMacros()) +
         Given.Macros + forcedIncludes(Language);
}

} // namespace acc2cuda::driver
