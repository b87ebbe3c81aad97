#include "Frontend/Names/MacroRecorder.h"

#include "Support/Tokens.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class MacroRecorder final : public PPCallbacks {
public:
  MacroRecorder(Preprocessor &PP, Unit &Found) : PP(PP), Found(Found), Text(Found.Text) {}

  void MacroDefined(const Token &Name, const MacroDirective *Change) override {
    change(Name, Change->getMacroInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition & /*Old*/,
                      const MacroDirective * /*Change*/) override {
    change(Name, nullptr);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    if (isOfUser(Macro.getMacroInfo()))
      mention(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro, SourceRange /*Range*/) override {
    test(Name, Macro);
  }

  void If(SourceLocation Where, SourceRange /*Test*/, ConditionValueKind Value) override {
    open(Where, Value == CVK_True);
  }
  void Ifdef(SourceLocation Where, const Token &Name, const MacroDefinition &Macro) override {
    test(Name, Macro);
    open(Where, static_cast<bool>(Macro));
  }
  void Ifndef(SourceLocation Where, const Token &Name, const MacroDefinition &Macro) override {
    test(Name, Macro);
    open(Where, !Macro);
  }
  void Elif(SourceLocation Where, SourceRange /*Test*/, ConditionValueKind Value,
            SourceLocation /*If*/) override {
    branch(Where, Value == CVK_True);
  }
  void Elifdef(SourceLocation Where, const Token &Name, const MacroDefinition &Macro) override {
    test(Name, Macro);
    branch(Where, static_cast<bool>(Macro));
  }
  void Elifndef(SourceLocation Where, const Token &Name, const MacroDefinition &Macro) override {
    test(Name, Macro);
    branch(Where, !Macro);
  }
  void Elifdef(SourceLocation Where, SourceRange /*Test*/, SourceLocation /*If*/) override {
    branch(Where, false);
  }
  void Elifndef(SourceLocation Where, SourceRange /*Test*/, SourceLocation /*If*/) override {
    branch(Where, false);
  }
  void Else(SourceLocation Where, SourceLocation /*If*/) override { branch(Where, true); }

  void Endif(SourceLocation Where, SourceLocation /*If*/) override {
    if (!Text.isUserCode(Where) || Open.empty())
      return;
    branch(Where, true);
    Conditional Done = Open.back();
    Open.pop_back();
    Done.Whole.End = Text.directiveLineAt(Where).End;
    Done.Taken.End = Done.Taken.End == 0 ? Done.Whole.End : Done.Taken.End;
    Found.Conditionals.push_back(std::move(Done));
  }

private:
  bool isOfUser(SourceLocation Where) const {
    return Where.isValid() &&
           (Text.isUserCode(Where) || Text.sources().isWrittenInCommandLineFile(Where));
  }
  bool isOfUser(const MacroInfo *Macro) const {
    return Macro && isOfUser(Macro->getDefinitionLoc());
  }

  void mention(const Token &Name) {
    Found.MacroMentions[Name.getIdentifierInfo()].insert(
        Text.sources().getSpellingLoc(Name.getLocation()));
  }

  void test(const Token &Name, const MacroDefinition &Macro) {
    if (isOfUser(Macro.getMacroInfo()) || Text.isUserCode(Name.getLocation()))
      mention(Name);
  }

  void change(const Token &Name, const MacroInfo *Definition) {
    if (!isOfUser(Name.getLocation()))
      return;
    mention(Name);
    Found.MacroChanges.push_back({Name.getIdentifierInfo(), Name.getLocation(), Definition});
  }

  void dependOn(const IdentifierInfo *Name) {
    const MacroInfo *Macro = PP.getMacroInfo(Name);
    if (!Open.back().Names.emplace(Name, Macro && !isOfUser(Macro)).second || !Macro)
      return;
    for (const Token &Part : Macro->tokens())
      if (Part.is(tok::identifier))
        dependOn(Part.getIdentifierInfo());
  }

  void open(SourceLocation Where, bool Holds) {
    if (!Text.isUserCode(Where))
      return;
    Open.push_back({Text.directiveLineAt(Where), {}, {}});
    branch(Where, Holds);
  }

  void branch(SourceLocation Where, bool Holds) {
    if (!Text.isUserCode(Where) || Open.empty())
      return;
    const FileRange Line = Text.directiveLineAt(Where);
    FileRange &Taken = Open.back().Taken;
    if (Taken.File.isValid()) {
      Taken.End = Taken.End == 0 ? Line.Begin : Taken.End;
      return;
    }
    for (const StringRef Word : support::tokensOf(Text.original(Line)))
      if (isAsciiIdentifierStart(Word.front()))
        dependOn(PP.getIdentifierInfo(Word));
    if (Holds)
      Taken = {Line.File, Line.End, 0};
  }

  Preprocessor &PP;
  Unit &Found;
  const SourceText &Text;
  std::vector<Conditional> Open;
};

} // namespace

std::unique_ptr<PPCallbacks> recordMacros(Preprocessor &PP, Unit &Found) {
  return std::make_unique<MacroRecorder>(PP, Found);
}

} // namespace acc2cuda::frontend
