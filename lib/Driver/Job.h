// What the steps of one command line share.
#ifndef ACC2CUDA_DRIVER_JOB_H
#define ACC2CUDA_DRIVER_JOB_H

#include "Driver/CompilerArguments.h"
#include "Driver/Toolkit.h"

namespace acc2cuda::driver {

struct Job {
  CompilerArguments Given;
  /// It has no nvcc unless the command line needs the toolkit.
  Toolkit Cuda;
  std::string Prefix, Scratch;

  llvm::Error run(const Arguments &Command) const { return execute(Command, Given.IsVerbose); }
  /// Finds the toolkit, unless that has been done, and adds the architectures to nvcc's options.
  llvm::Error needToolkit();
  void warn(const llvm::Twine &Text) const;

  Arguments includePaths() const;
  Arguments forcedIncludes(llvm::StringRef Language) const;
  Arguments standardFor(llvm::StringRef Language) const;
  /// The host compiler, with the options that do not depend on what it is to do.
  Arguments compilerFor(llvm::StringRef Language) const;
  /// Likewise, with all that it needs to read a user's file.
  Arguments readerOf(llvm::StringRef Language) const;
};

/// Makes \p Object of a source file. Its temporary files have names that start with \p Stem.
llvm::Error compile(Job &Work, const CompilerArguments::Input &Source, const std::string &Stem,
                    const std::string &Object);
/// Sends the allocations of \p Object to the managed heap, if there is one.
llvm::Error redirectAllocations(const Job &Work, const std::string &Object);
/// \p Words are objects, and the options that stand among them.
llvm::Error link(Job &Work, Arguments Words);

} // namespace acc2cuda::driver

#endif
