// The IR as text that reads back in. docs/ir.md describes it. It may change in any release.
#ifndef ACC2CUDA_IR_TEXT_TEXT_H
#define ACC2CUDA_IR_TEXT_TEXT_H

#include "IR/Module.h"

#include "llvm/Support/Error.h"

namespace acc2cuda::ir {

std::string toText(const Module &Program);
/// An error has the form `LINE:COLUMN: error: message`. The result has been verified, and each of
/// its locations has the number of its region as its encoding.
llvm::Expected<std::unique_ptr<Module>> parseModule(llvm::StringRef Text);

} // namespace acc2cuda::ir

#endif
