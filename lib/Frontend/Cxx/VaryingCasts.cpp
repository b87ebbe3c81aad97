#include "Frontend/Cxx/VaryingCasts.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Initialization.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Whether the types differ at most in the lengths that are not constant, and in added qualifiers.
static bool differInLengths(QualType To, QualType From) {
  if (!To->isPointerType() || !From->isPointerType() || !To->isVariablyModifiedType())
    return false;
  To = To->getPointeeType();
  From = From->getPointeeType();
  while (To->isArrayType() && From->isArrayType()) {
    To = To->getAsArrayTypeUnsafe()->getElementType();
    From = From->getAsArrayTypeUnsafe()->getElementType();
  }
  return To->getCanonicalTypeUnqualified() == From->getCanonicalTypeUnqualified();
}

namespace {

class CastFilter final : public ForwardingDiagnosticConsumer {
public:
  CastFilter(DiagnosticConsumer &Next, const SourceText &Text)
      : ForwardingDiagnosticConsumer(Next), Text(Text) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Report) override {
    const auto TypeAt = [&](unsigned Position) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps it as a number.
      return QualType::getFromOpaquePtr(reinterpret_cast<void *>(Report.getRawArg(Position)));
    };
    if (Report.getID() != diag::err_init_conversion_failed || Report.getNumRanges() == 0 ||
        Report.getRawArg(0) != InitializedEntity::EK_Variable ||
        !Text.isUserCode(Report.getLocation()) || Report.getLocation().isMacroID() ||
        !differInLengths(TypeAt(1), TypeAt(3))) {
      ForwardingDiagnosticConsumer::HandleDiagnostic(Level, Report);
      return;
    }
    const auto [File, Begin, End] = Text.bytesOf(Report.getRange(0).getAsRange());
    Changes.push_back({{File, Begin, Begin},
                       "(__typeof__(" + Text.wordAt(Report.getLocation()).getName().str() + "))("});
    Changes.push_back({{File, End, End}, ")"});
  }

  std::vector<TextChange> Changes;

private:
  const SourceText &Text;
};

} // namespace

void allowVaryingCasts(Unit &Source, llvm::function_ref<void()> Parse) {
  DiagnosticsEngine &Engine = Source.Text.sources().getDiagnostics();
  DiagnosticConsumer *Usual = Engine.getClient();
  std::unique_ptr<DiagnosticConsumer> Owned = Engine.takeClient();
  CastFilter Filter(*Usual, Source.Text);
  Engine.setClient(&Filter, /*ShouldOwnClient=*/false);
  Parse();
  Engine.setClient(Usual, /*ShouldOwnClient=*/Owned.release() != nullptr);
  if (!Filter.Changes.empty())
    Source.Again.change(Filter.Changes);
}

} // namespace acc2cuda::frontend
