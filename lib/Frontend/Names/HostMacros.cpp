#include "Frontend/Names/HostMacros.h"

#include "Support/Tokens.h"
#include "Support/Words.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Clang reads each of the host's definitions under a name that starts with this.
static constexpr llvm::StringLiteral Prefix = "__acc2cuda_host_";

/// In the user's files, `__has_builtin(x)` is the macro with the prefix and `__has_builtin_x`.
static constexpr StringRef Questions[] = {"__has_builtin", "__has_attribute"};

/// Whether the macro tells a program about its compiler. Clang's headers need its other macros.
static bool describesCompiler(StringRef Name) {
  return llvm::is_contained(Questions, Name) || Name.starts_with("__clang") ||
         Name.starts_with("__cpp_") ||
         support::isOneOf(Name, "__llvm__ __VERSION__ __STDC_VERSION__");
}

namespace {

class Switcher final : public PPCallbacks {
public:
  Switcher(Preprocessor &PP, HostPreprocessor Ask) : PP(PP), Ask(std::move(Ask)) {}

  void FileChanged(SourceLocation Where, FileChangeReason Reason, SrcMgr::CharacteristicKind Kind,
                   FileID /*Previous*/) override {
    const SourceManager &Sources = PP.getSourceManager();
    const bool IsUsers =
        Kind == SrcMgr::C_User && Sources.getFileEntryRefForID(Sources.getFileID(Where));
    if (IsUsers && Reason == EnterFile)
      answerQuestionsIn(Sources.getBufferData(Sources.getFileID(Where)));
    // The main file is entered before the predefined macros are read.
    if (!PP.isMacroDefined((Prefix + "__STDC_HOSTED__").str()) ||
        IsUsers == std::exchange(IsInUsersFile, IsUsers))
      return;
    if (!std::exchange(HasCompared, true))
      findDifferences();
    for (const auto &[Name, Own, OfHost] : Differences) {
      // The program may have defined it again.
      if (PP.getMacroInfo(Name) != (IsUsers ? Own : OfHost))
        continue;
      if (MacroInfo *Wanted = IsUsers ? OfHost : Own)
        PP.appendDefMacroDirective(Name, Wanted, Where);
      else
        PP.appendMacroDirective(Name,
                                new (PP.getPreprocessorAllocator()) UndefMacroDirective(Where));
    }
  }

private:
  /// The file may ask through a macro of its own, so each lone word in parentheses in an `#if` or a
  /// `#define` counts.
  void answerQuestionsIn(StringRef File) {
    HasQuestions |= llvm::any_of(Questions, [&](StringRef Word) { return File.contains(Word); });
    const std::vector<StringRef> Words = support::tokensOf(HasQuestions ? File : "");
    std::string Text;
    bool IsInConditional = false;
    for (std::size_t At = 1; At + 2 < Words.size(); ++At) {
      const StringRef Gap(Words[At - 1].end(), Words[At].begin() - Words[At - 1].end());
      IsInConditional =
          (Words[At - 1] == "#" && support::isOneOf(Words[At], "if elif define")) ||
          (IsInConditional && (!Gap.contains('\n') || Words[At - 1] == "\\" || Gap.contains('\\')));
      if (IsInConditional && Words[At] == "(" && Words[At + 2] == ")" &&
          isValidAsciiIdentifier(Words[At + 1]) && Asked.insert(Words[At + 1].str()).second)
        for (const StringRef Question : Questions)
          Text +=
              llvm::formatv("#if {0}({1})\n{2}{0}_{1}\n#endif\n", Question, Words[At + 1], Prefix);
    }
    const std::string Answers = Text.empty() ? "" : Ask(Text);
    for (const StringRef Name : llvm::split(Answers, '\n')) {
      if (!Name.starts_with(Prefix))
        continue;
      Token One;
      One.startToken();
      One.setKind(tok::numeric_constant);
      PP.CreateString("1", One);
      MacroInfo *Yes = PP.AllocateMacroInfo(One.getLocation());
      Yes->setTokens(One, PP.getPreprocessorAllocator());
      Yes->setDefinitionEndLoc(One.getLocation());
      PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Yes, {});
    }
  }

  MacroInfo *ofHost(StringRef Name) const {
    return PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Name).str()));
  }

  void findDifferences() {
    std::set<std::string> Names;
    for (const auto &[Name, State] : PP.macros())
      Names.insert(Name->getName()
                       .drop_front(Name->getName().starts_with(Prefix) ? Prefix.size() : 0)
                       .str());
    const SourceManager &Sources = PP.getSourceManager();
    for (const std::string &Name : Names) {
      MacroInfo *Own = PP.getMacroInfo(PP.getIdentifierInfo(Name));
      MacroInfo *OfHost = ofHost(Name);
      if ((Own && !Own->isBuiltinMacro() &&
           !Sources.isWrittenInBuiltinFile(Own->getDefinitionLoc())) ||
          (Own && OfHost && Own->isIdenticalTo(*OfHost, PP, /*Syntactically=*/true)))
        continue;
      const bool IsOnlyClangs =
          !ofHost("__clang__") &&
          support::isOneOf(Name, "__has_feature __has_extension __has_warning __is_identifier");
      const bool IsNumber = OfHost && OfHost->getNumTokens() == 1 &&
                            PP.getSpelling(OfHost->tokens().front()).find('.') == std::string::npos;
      if (!Own || IsNumber || IsOnlyClangs || describesCompiler(Name) || Name == "__NO_INLINE__")
        Differences.emplace_back(PP.getIdentifierInfo(Name), Own, OfHost);
    }
  }

  Preprocessor &PP;
  HostPreprocessor Ask;
  bool IsInUsersFile = false, HasCompared = false, HasQuestions = false;
  std::set<std::string> Asked;
  /// Each name with Clang's definition and the host's, of which one may be null.
  std::vector<std::tuple<IdentifierInfo *, MacroInfo *, MacroInfo *>> Differences;
};

} // namespace

void useHostMacros(Preprocessor &PP, StringRef Definitions, HostPreprocessor Ask) {
  std::string Text = "# 1 \"<built-in>\" 3\n";
  for (StringRef Line : llvm::split(Definitions, '\n'))
    if (Line.consume_front("#define "))
      Text += ("#define " + Prefix + Line + "\n").str();
  for (const StringRef Question : Questions)
    Text += llvm::formatv("#define {0}{1}(x) {0}{1}_##x\n", Prefix, Question);
  PP.setPredefines(Text + PP.getPredefines());
  PP.addPPCallbacks(std::make_unique<Switcher>(PP, std::move(Ask)));
}

} // namespace acc2cuda::frontend
