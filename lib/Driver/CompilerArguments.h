// Sorts the arguments of a compiler's command line by the tool that needs them.
#ifndef ACC2CUDA_DRIVER_COMPILERARGUMENTS_H
#define ACC2CUDA_DRIVER_COMPILERARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace acc2cuda::driver {

using Arguments = std::vector<std::string>;

enum class Target : unsigned char { Gpu, Host, Simulator };

struct CompilerArguments {
  struct Input {
    /// A file, or an option whose place among the files matters to the linker.
    std::string Text;
    /// `c`, `c++` or `cu` for a source file, and else empty.
    std::string Language;
  };

  Target Device = Target::Gpu;
  /// The host target, with OpenMP.
  bool UsesAllCores = false;
  bool HasManagedHeap = false;
  bool CompilesOnly = false;
  /// Nothing is to be compiled or linked, as with `-E`, so the host compiler does the whole job.
  bool IsForHostCompiler = false;
  bool IsVerbose = false;
  bool MakesLibrary = false;
  std::string Output, Standard;
  std::vector<Input> Inputs;

  Arguments Macros, IncludePaths, Dependencies, Warnings;
  /// Such as `-O2` and `-fPIC`, for both compiling and linking.
  Arguments CodeGeneration;
  Arguments ForTranslator, ForNvcc;
};

/// With \p IsCxx, `.c` files are C++, as for `c++`.
llvm::Expected<CompilerArguments> parseCompilerArguments(llvm::ArrayRef<const char *> Given,
                                                         bool IsCxx);

} // namespace acc2cuda::driver

#endif
