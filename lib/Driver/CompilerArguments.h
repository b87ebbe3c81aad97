// Sorts the arguments of a compiler's command line by the tool that needs them.
#ifndef ACC2CUDA_DRIVER_COMPILERARGUMENTS_H
#define ACC2CUDA_DRIVER_COMPILERARGUMENTS_H

#include "Driver/Programs.h"

#include "llvm/ADT/ArrayRef.h"

namespace acc2cuda::driver {

enum class Target : unsigned char { Gpu, Host, Simulator };

struct CompilerArguments {
  struct Input {
    /// A file, or an option whose place among the files matters to the linker.
    std::string Text;
    /// `c`, `c++`, `cu` or another language for a source file, and else empty. It is `none` if
    /// the host compiler is to tell by the file's name.
    std::string Language;
  };

  bool IsCxx = false;
  Target Device = Target::Gpu;
  /// The host target, with OpenMP.
  bool UsesAllCores = false;
  bool IgnoresDirectives = false;
  bool HasManagedHeap = false;
  bool CompilesOnly = false, WritesAssembly = false;
  /// Nothing is to be compiled or linked, as with `-E`, so the host compiler does the whole job.
  bool IsForHostCompiler = false;
  bool IsVerbose = false, KeepsFiles = false;
  bool ShowsHelp = false, ShowsManual = false, ShowsVersion = false;
  bool MakesLibrary = false, MakesObject = false;
  /// Host code may use the toolkit's headers and libraries, or has its API with no `#include`.
  bool UsesToolkit = false, HasCudaApi = false;
  /// Other models that the build asks to run on the GPU.
  bool OffloadsOpenMp = false, OffloadsAlgorithms = false;
  std::string Output, Standard, ToolkitPath;
  /// What `-x` has last said.
  std::string Language;
  std::vector<Input> Inputs;

  /// These three have each option and its value as two words.
  Arguments Macros, IncludePaths, ForcedIncludes;
  Arguments Dependencies, Warnings;
  /// Such as `-O2` and `-fPIC`, for both compiling and linking.
  Arguments CodeGeneration;
  /// For the translator itself, for its Clang, for nvcc, and for the end of a link.
  Arguments ForTranslator, ForClang, ForNvcc, ForLinker;
  /// Compute capabilities, as in `90`, and the toolkit's libraries, as in `cublas`.
  Arguments Architectures, CudaLibraries;
  /// Options that would have to reach device code, and cannot.
  Arguments HostOnly;
  /// Warnings about the command line itself.
  Arguments Notices;
};

/// With \p IsCxx, `.c` files are C++, as for `c++`.
llvm::Expected<CompilerArguments> parseCompilerArguments(llvm::ArrayRef<const char *> Given,
                                                         bool IsCxx);

} // namespace acc2cuda::driver

#endif
