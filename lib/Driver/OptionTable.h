// The options of the drivers. One table gives what each does, `--help` and the manual's list.
#ifndef ACC2CUDA_DRIVER_OPTIONTABLE_H
#define ACC2CUDA_DRIVER_OPTIONTABLE_H

#include "Driver/CompilerArguments.h"

namespace acc2cuda::driver {

/// One option of a command line.
struct Use {
  llvm::StringRef Name;
  std::string Value;
  /// As it was written, in one word or two.
  Arguments Words;
  CompilerArguments &Result;
  /// The options that it stands for.
  Arguments Instead;
  /// An error, or nothing.
  std::string Refusal;
};

struct Option {
  /// Spellings, with spaces between them. After `*` the rest of the word is the value, after `_`
  /// the next word is, and after `*_` either may be.
  llvm::StringRef Names;
  std::function<void(Use &)> Act;
  llvm::StringRef Help;
  /// The heading that goes before it, or nothing.
  llvm::StringRef Section = "";
};

/// The first row that fits applies.
llvm::ArrayRef<Option> optionTable();

std::string optionsAsHelp();
std::string optionsAsManual();

} // namespace acc2cuda::driver

#endif
