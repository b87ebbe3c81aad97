#include "Frontend/HostMacros.h"

#include "Support/Words.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Clang reads each of the host's definitions under a name that starts with this.
static constexpr llvm::StringLiteral Prefix = "__acc2cuda_host_";

/// Whether the macro tells a program about its compiler. Clang's headers need its other macros.
static bool describesCompiler(StringRef Name) {
  return Name.starts_with("__clang") || Name.starts_with("__cpp_") ||
         support::isOneOf(Name, "__llvm__ __VERSION__ __STDC_VERSION__");
}

namespace {

class Switcher final : public PPCallbacks {
public:
  explicit Switcher(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation Where, FileChangeReason /*Reason*/,
                   SrcMgr::CharacteristicKind Kind, FileID /*Previous*/) override {
    const SourceManager &Sources = PP.getSourceManager();
    const bool IsUsers =
        Kind == SrcMgr::C_User && Sources.getFileEntryRefForID(Sources.getFileID(Where));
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
  bool IsInUsersFile = false, HasCompared = false;
  /// Each name with Clang's definition and the host's, of which one may be null.
  std::vector<std::tuple<IdentifierInfo *, MacroInfo *, MacroInfo *>> Differences;
};

} // namespace

void useHostMacros(Preprocessor &PP, StringRef Definitions) {
  std::string Text = "# 1 \"<built-in>\" 3\n";
  for (StringRef Line : llvm::split(Definitions, '\n'))
    if (Line.consume_front("#define "))
      Text += ("#define " + Prefix + Line + "\n").str();
  PP.setPredefines(Text + PP.getPredefines());
  PP.addPPCallbacks(std::make_unique<Switcher>(PP));
}

} // namespace acc2cuda::frontend
