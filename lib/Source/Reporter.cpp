#include "Source/Reporter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

static SourceLocation decode(ir::Location Where) {
  return SourceLocation::getFromRawEncoding(Where.Encoded);
}

ir::Location Reporter::locate(SourceLocation Where) const {
  return {Where.getRawEncoding(), Sources.getPresumedLineNumber(Where)};
}

void Reporter::report(SourceLocation Where, bool IsError, const std::string &Message,
                      const FixItHint &Fix) {
  if (IsError && IsTrying) {
    HasFailed = true;
    mute();
  }
  if (IsMuted || !Reported.emplace(locate(Where).Line, Message).second)
    return;
  if (!IsError)
    keep(Where, /*IsWarning=*/true, Message);
  if (!IsError && !Shown.emplace(locate(Where).Line, Message).second)
    return;
  DiagnosticsEngine &Engine = Sources.getDiagnostics();
  // Clang does not apply -w to a tool's own warnings.
  if (!IsError && Engine.getIgnoreAllWarnings())
    return;
  const DiagnosticsEngine::Level Level =
      IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
  Engine.Report(Where, Engine.getCustomDiagID(Level, "%0")) << Message << Fix;
  for (const auto &[Call, Name] : llvm::reverse(Calls))
    if (IsError)
      Engine.Report(Call, Engine.getCustomDiagID(DiagnosticsEngine::Note,
                                                 "'%0' runs on the device because of this"))
          << Name;
}

void Reporter::mute() {
  IsMuted = true;
  Sources.getDiagnostics().setSuppressAllDiagnostics(true);
}

bool Reporter::succeeds(llvm::function_ref<void()> Work) {
  const llvm::SaveAndRestore Inside(IsTrying, true);
  const llvm::SaveAndRestore Own(HasFailed, false);
  Work();
  return !HasFailed;
}

void Reporter::error(SourceLocation Where, const Twine &Message) {
  report(Where, true, Message.str());
}

void Reporter::warning(SourceLocation Where, const Twine &Message, const FixItHint &Fix) {
  report(Where, false, Message.str(), Fix);
}

void Reporter::unsupported(SourceLocation Where, const Twine &Feature) {
  error(Where, Feature + " is not supported yet");
}

void Reporter::nonStandard(SourceLocation Where, const Twine &Form) {
  report(Where, IsStrict, (Form + " is not standard OpenACC").str());
}

void Reporter::extension(SourceLocation Where, const Twine &Form) {
  if (IsStrict)
    nonStandard(Where, Form);
}

void Reporter::lastError(SourceLocation Where, const Twine &Message) {
  error(Where, Message);
  Sources.getDiagnostics().setSuppressAllDiagnostics(true);
}

void Reporter::error(ir::Location Where, const std::string &Message) {
  report(decode(Where), true, Message);
}

void Reporter::warning(ir::Location Where, const std::string &Message) {
  report(decode(Where), false, Message);
}

void Reporter::suggest(ir::Location Where, const std::string &Message, const std::string &Fix) {
  const auto Place = clang::SourceLocation::getFromRawEncoding(Where.Encoded);
  warning(Place, Message, clang::FixItHint::CreateInsertion(Place, Fix));
}

void Reporter::remark(ir::Location Where, const std::string &Message) {
  keep(decode(Where), /*IsWarning=*/false, Message);
}

void Reporter::keep(SourceLocation Where, bool IsWarning, const std::string &Text) {
  if (const PresumedLoc Place = Sources.getPresumedLoc(Where); Place.isValid())
    Messages.insert({{Place.getFilename(), Place.getLine()},
                     {Place.getFilename(), Place.getLine(), IsWarning, Text}});
}

void Reporter::dropRemarks() {
  for (auto Item = Messages.begin(); Item != Messages.end();)
    Item = Item->second.IsWarning ? std::next(Item) : Messages.erase(Item);
}

std::vector<support::Message> Reporter::messages() const {
  const auto All = llvm::make_second_range(Messages);
  return {All.begin(), All.end()};
}

} // namespace acc2cuda::frontend
