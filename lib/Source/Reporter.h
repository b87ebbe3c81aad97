// Sends errors and warnings through Clang, and keeps remarks until the end.
#ifndef ACC2CUDA_SOURCE_REPORTER_H
#define ACC2CUDA_SOURCE_REPORTER_H

#include "IR/Diagnostics.h"
#include "Support/Message.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceManager.h"

#include <set>

namespace acc2cuda::frontend {

class Reporter final : public ir::Diagnostics {
public:
  /// With \p IsStrict, what the standard does not allow is an error.
  Reporter(clang::SourceManager &Sources, bool IsStrict) : Sources(Sources), IsStrict(IsStrict) {}

  ir::Location locate(clang::SourceLocation Where) const;

  void error(clang::SourceLocation Where, const llvm::Twine &Message);
  void warning(clang::SourceLocation Where, const llvm::Twine &Message,
               const clang::FixItHint &Fix = {});
  /// Says that \p Feature is not implemented.
  void unsupported(clang::SourceLocation Where, const llvm::Twine &Feature);
  /// \p Form is outside the standard, and is accepted with a warning.
  void nonStandard(clang::SourceLocation Where, const llvm::Twine &Form);
  /// \p Form is one of OpenARC's extensions, and is accepted in silence.
  void extension(clang::SourceLocation Where, const llvm::Twine &Form);
  /// An error after which Clang's parser could only add confusing ones.
  void lastError(clang::SourceLocation Where, const llvm::Twine &Message);

  void error(ir::Location Where, const std::string &Message) override;
  void warning(ir::Location Where, const std::string &Message) override;
  void suggest(ir::Location Where, const std::string &Message, const std::string &Fix) override;
  void remark(ir::Location Where, const std::string &Message) override;
  bool hasErrors() const override { return IsMuted || Sources.getDiagnostics().hasErrorOccurred(); }

  /// The program will be read again, so nothing more of this reading is shown or used.
  void mute();
  bool isMuted() const { return IsMuted; }
  /// Whether \p Work has no error. One that it has is not shown, and mutes this reading.
  bool succeeds(llvm::function_ref<void()> Work);

  void dropRemarks();
  /// In the order of their lines.
  std::vector<support::Message> messages() const;

  /// The calls that lead from a region to the function being read. An error shows them.
  std::vector<std::pair<clang::SourceLocation, std::string>> Calls;
  /// The warnings that any reading has printed, by their lines.
  std::set<std::pair<unsigned, std::string>> Shown;

private:
  void keep(clang::SourceLocation Where, bool IsWarning, const std::string &Text);
  void report(clang::SourceLocation Where, bool IsError, const std::string &Message,
              const clang::FixItHint &Fix = {});

  clang::SourceManager &Sources;
  bool IsStrict;
  bool IsMuted = false, IsTrying = false, HasFailed = false;
  std::set<std::pair<unsigned, std::string>> Reported;
  std::multimap<std::pair<std::string, unsigned>, support::Message> Messages;
};

} // namespace acc2cuda::frontend

#endif
