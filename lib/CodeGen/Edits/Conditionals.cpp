#include "CodeGen/Edits/Conditionals.h"

#include "Support/Tokens.h"
#include "Support/Words.h"

namespace acc2cuda::codegen {

using namespace frontend;
using llvm::StringRef;

static bool names(const Conditional &Test, StringRef Prefixes) {
  return llvm::any_of(llvm::make_first_range(Test.Names), [&](const clang::IdentifierInfo *Name) {
    return support::startsWithOneOf(Name->getName(), Prefixes);
  });
}

bool asksAboutCompiler(const Conditional &Test) {
  return names(Test, "CUDA M_ _OPENMP _GNU_SOURCE _POSIX_ _XOPEN_ __cplusplus __clang __has_") ||
         llvm::any_of(Test.Names, [](const auto &Item) {
           // An include guard may have such a name too, and is defined later.
           return Item.second ||
                  (Item.first->getName().starts_with("__") && !Item.first->hadMacroDefinition());
         });
}

/// As in `#ifdef __cplusplus`, `extern "C" {`, `#endif`.
static bool onlySetsLinkage(const Conditional &Test, const SourceText &Text) {
  return llvm::all_of(support::tokensOf(Text.original(Test.Whole)), [](StringRef Word) {
    return support::isOneOf(
        Word, "# if ifdef endif defined ( ) | __cplusplus c_plusplus extern \"C\" { } ;");
  });
}

bool differsUnderNvcc(const Conditional &Test, const Unit &Source) {
  return names(Test, "__CUDA __NVCC CUDA_VERSION CUDART_VERSION _OPENMP __OPTIMIZE __FAST_MATH "
                     "__AVX __FMA") ||
         (!Source.Ast->getLangOpts().CPlusPlus17 &&
          names(Test, "__cplusplus __cpp_ __STDC_VERSION __STRICT_ANSI __GNUG") &&
          !onlySetsLinkage(Test, Source.Text));
}

void keepTakenBranch(const Conditional &Test, SourceText &Text, bool KeepsLines) {
  const clang::FileID File = Test.Whole.File;
  for (FileRange Dead : {FileRange{File, Test.Whole.Begin, Test.Taken.Begin},
                         FileRange{File, Test.Taken.End, Test.Whole.End}}) {
    if (Dead.Begin == Dead.End)
      continue;
    const bool IsWholeLines =
        Dead.Begin == 0 || Text.original({File, 0, Dead.Begin}).ends_with("\n");
    if (!KeepsLines && IsWholeLines && Text.original({File, Dead.End, ~0U}).starts_with("\n"))
      ++Dead.End;
    Text.edit(Dead, Dead.End, std::string(KeepsLines ? Text.original(Dead).count('\n') : 0, '\n'));
  }
}

} // namespace acc2cuda::codegen
