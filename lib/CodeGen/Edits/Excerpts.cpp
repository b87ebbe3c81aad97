#include "CodeGen/Edits/Excerpts.h"

#include "CodeGen/Edits/Assembler.h"
#include "Support/Words.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda::codegen {

using namespace clang;
using namespace frontend;

void Excerpts::add(SourceRange Place, std::string Text, bool IsPrivate) {
  Parts.push_back({Place, std::move(Text), IsPrivate});
}

void Excerpts::includeHeaderOf(SourceLocation Where) {
  const SourceManager &Sources = Source.Text.sources();
  std::string Standard;
  for (FileID File = Sources.getFileID(Sources.getExpansionLoc(Where)); File.isValid();
       File = Sources.getFileID(Sources.getExpansionLoc(Sources.getIncludeLoc(File)))) {
    const auto Found = llvm::find_if(Source.Inclusions,
                                     [&](const Inclusion &Item) { return Item.Entered == File; });
    // Clang's own headers include these, and the host compiler's may not.
    if (const auto Known = Source.SystemHeaders.find(Sources.getFileEntryForID(File));
        Known != Source.SystemHeaders.end() &&
        support::isOneOf(Known->second.Name, "math.h stddef.h stdint.h stdlib.h"))
      Standard = Known->second.Name;
    if (Found == Source.Inclusions.end())
      continue;
    for (const std::string &Name : {Standard, Found->Name})
      if (!Found->IsUserHeader && !Name.empty() &&
          Included.emplace(Name == Found->Name ? &*Found : nullptr, Name).second)
        add(Sources.getComposedLoc(Found->Line.File, Found->Line.Begin),
            "#include <" + Name + ">\n", false);
    return;
  }
}

/// The ranges take in the files that they include.
bool Excerpts::isUsed(SourceLocation Where) const {
  const SourceManager &Sources = Source.Text.sources();
  for (; Where.isValid();
       Where = Sources.getIncludeLoc(Sources.getFileID(Sources.getExpansionLoc(Where)))) {
    const std::pair<FileID, unsigned> At = Sources.getDecomposedExpansionLoc(Where);
    if (llvm::any_of(Ranges, [&](const FileRange &Range) {
          return Range.File == At.first && Range.Begin <= At.second && At.second < Range.End;
        }))
      return true;
  }
  return false;
}

std::vector<const IdentifierInfo *> Excerpts::findMacros() {
  const SourceManager &Sources = Source.Text.sources();
  std::set<SourceLocation> Definitions;
  for (const auto &[Use, Definition] : Source.MacroUses)
    if (Definition.isValid() && Definitions.count(Definition) == 0 && isUsed(Use)) {
      Definitions.insert(Definition);
      includeHeaderOf(Definition);
    }
  llvm::SetVector<const IdentifierInfo *> Names;
  for (const MacroChange &Change : Source.MacroChanges) {
    const auto IsInSystem = [&](SourceLocation Where) { return Sources.isInSystemHeader(Where); };
    // C++ has all features of the C library anyway.
    const bool SetsUpHeader = llvm::any_of(Source.MacroMentions.at(Change.Name), IsInSystem) &&
                              !Change.Name->getName().ends_with("_SOURCE");
    if (SetsUpHeader || Definitions.count(Change.Where) != 0)
      Names.insert(Change.Name);
  }
  return {Names.begin(), Names.end()};
}

std::string Excerpts::text() {
  const SourceManager &Sources = Source.Text.sources();
  const std::vector<const IdentifierInfo *> Macros = findMacros();
  Parts.sort([&](const Part &First, const Part &Second) {
    return Second.Place.isValid() &&
           (First.Place.isInvalid() ||
            Sources.isBeforeInTranslationUnit(First.Place.getEnd(), Second.Place.getEnd()));
  });
  const auto UsersMacro = [&](const IdentifierInfo *Name, SourceLocation Where) {
    const MacroInfo *Macro = Source.Text.macroAt(*Name, Where);
    return Macro && !Sources.isInSystemHeader(Macro->getDefinitionLoc()) ? Macro : nullptr;
  };
  std::map<const IdentifierInfo *, const MacroInfo *> Defined;
  std::string Text;
  bool IsPrivate = false;
  for (const Part &Next : Parts) {
    if (std::exchange(IsPrivate, Next.IsPrivate) != Next.IsPrivate)
      Text += IsPrivate ? "namespace {\n" : "} // namespace\n\n";
    for (const IdentifierInfo *Name : Next.Place.isValid() ? Macros : decltype(Macros)()) {
      const MacroInfo *Wanted = UsersMacro(Name, Next.Place.getBegin());
      const auto Renamed = Source.RenamedMacros.find(Name->getName().str());
      if (Wanted != Defined[Name] && (Defined[Name] || Name->getName().starts_with("M_")))
        Text += "#undef " +
                (Renamed == Source.RenamedMacros.end() ? Name->getName().str() : Renamed->second) +
                "\n";
      if (Wanted != Defined[Name] && Wanted)
        Text += definitionOf(*Wanted, Source.Text);
      // The part's own text may change it.
      Defined[Name] = UsersMacro(Name, Next.Place.getEnd());
    }
    Text += Next.Text;
  }
  return Text + (IsPrivate ? "} // namespace\n" : "");
}

} // namespace acc2cuda::codegen
