#include "Frontend/Rereading.h"

#include "Support/Tokens.h"

namespace acc2cuda::frontend {

using namespace clang;

std::string withChanges(FileRange Range, std::vector<TextChange> Changes, const SourceText &Text) {
  // Insertions at one place keep their order.
  std::multimap<std::pair<unsigned, unsigned>, TextChange> Sorted;
  for (TextChange &Item : Changes)
    Sorted.emplace(std::pair(Item.Bytes.Begin, Item.Bytes.End), std::move(Item));
  std::string Result;
  for (const auto &[Bytes, New] : llvm::make_second_range(Sorted)) {
    if (Bytes.File != Range.File || Bytes.Begin < Range.Begin || Bytes.End > Range.End)
      continue;
    support::appendApart(Result, Text.original({Range.File, Range.Begin, Bytes.Begin}));
    support::appendApart(Result, New);
    Range.Begin = Bytes.End;
  }
  support::appendApart(Result, Text.original(Range));
  return Result;
}

void Rereading::change(ArrayRef<TextChange> Together) {
  Report.mute();
  for (const FileRange &New : llvm::map_range(Together, std::mem_fn(&TextChange::Bytes)))
    for (const TextChange &Old : Changes)
      if (New.File == Old.Bytes.File && New.Begin < Old.Bytes.End && Old.Bytes.Begin < New.End)
        return;
  llvm::append_range(Changes, Together);
}

bool Rereading::expandMacrosAt(ArrayRef<SourceLocation> Places) {
  if (llvm::none_of(Places, std::mem_fn(&SourceLocation::isMacroID)))
    return false;
  llvm::copy_if(Places, std::back_inserter(Macros), std::mem_fn(&SourceLocation::isMacroID));
  Report.mute();
  return true;
}

bool Rereading::addFlag(const std::string &Flag) {
  if (!Flags.insert(Flag).second)
    return false;
  Report.mute();
  return HasNewFlags = true;
}

ChangedFiles Rereading::changedFiles() const {
  ChangedFiles Files;
  const SourceManager &Sources = Text.sources();
  for (const TextChange &Item : Changes)
    Files[Sources.getBufferName(Sources.getLocForStartOfFile(Item.Bytes.File)).str()] =
        withChanges(Text.wholeFile(Item.Bytes.File), Changes, Text);
  return Files;
}

std::string Rereading::resumeAt(SourceLocation Where) const {
  return "\n#line " + std::to_string(Report.locate(Where).Line) + "\n";
}

TextChange Rereading::keepingLines(FileRange Bytes, const std::string &New) const {
  const bool IsOneLine = !Text.original(Bytes).contains('\n') && !StringRef(New).contains('\n');
  return {Bytes,
          New + (IsOneLine ? "" : resumeAt(Text.sources().getComposedLoc(Bytes.File, Bytes.End)))};
}

} // namespace acc2cuda::frontend
