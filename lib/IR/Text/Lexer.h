// The tokens of the IR's text, and the first error in it.
#ifndef ACC2CUDA_IR_TEXT_LEXER_H
#define ACC2CUDA_IR_TEXT_LEXER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>

namespace acc2cuda::ir::text {

/// After an error it gives only the end of the text, so that any loop over tokens ends.
class Lexer {
public:
  explicit Lexer(llvm::StringRef Whole) : Whole(Whole), Next(Whole.take_front(0)) { take(); }

  /// Empty at the end.
  llvm::StringRef peek() const { return Next; }
  llvm::StringRef take();
  bool takeIf(llvm::StringRef Token);
  void expect(llvm::StringRef Token);
  bool isAtWord() const;
  /// Whether more comes before \p End. If not, it takes that.
  bool isBefore(llvm::StringRef End);
  std::string takeString();

  /// \p Where is a token of the text.
  void fail(llvm::StringRef Where, const llvm::Twine &Message);
  void failExpecting(const llvm::Twine &Wanted);
  bool hasFailed() const { return !Failure.empty(); }
  const std::string &failure() const { return Failure; }
  std::size_t size() const { return Whole.size(); }

private:
  llvm::StringRef Whole, Next;
  std::string Failure;
};

} // namespace acc2cuda::ir::text

#endif
