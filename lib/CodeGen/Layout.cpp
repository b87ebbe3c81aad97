#include "CodeGen/Layout.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::codegen {

bool canIndent(llvm::StringRef Code) {
  return !Code.contains("R\"") && !Code.contains("\\\n") && !Code.contains("\\\r");
}

std::string layOut(llvm::StringRef Code, llvm::StringRef Indent) {
  using clang::format::FormatStyle;
  FormatStyle Style = clang::format::getLLVMStyle();
  Style.ColumnLimit = 100 - std::min<unsigned>(Indent.size(), 40);
  Style.AllowShortFunctionsOnASingleLine = FormatStyle::SFS_None;
  Style.AllowShortLambdasOnASingleLine = FormatStyle::SLS_None;
  Style.BreakStringLiterals = false;
  Style.ReflowComments = FormatStyle::RCS_Never;
  Style.LineEnding = FormatStyle::LE_LF;
  const std::string Formatted = llvm::cantFail(clang::tooling::applyAllReplacements(
      Code, clang::format::reformat(Style, Code, {clang::tooling::Range(0, Code.size())})));

  const llvm::StringRef Prefix = canIndent(Formatted) ? Indent : "";
  std::vector<std::string> Lines;
  for (const llvm::StringRef Line : llvm::split(llvm::StringRef(Formatted).rtrim(), '\n'))
    Lines.push_back(((Line.empty() || Line.starts_with("#") ? "" : Prefix) + Line).str());
  return llvm::join(Lines, "\n");
}

} // namespace acc2cuda::codegen
