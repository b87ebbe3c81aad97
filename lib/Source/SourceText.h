// The user's text, with the edits made to it. A macro stays as written unless an edit falls inside
// its expansion; then that one use is replaced by its tokens.
#ifndef ACC2CUDA_SOURCE_SOURCETEXT_H
#define ACC2CUDA_SOURCE_SOURCETEXT_H

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Lex/Preprocessor.h"

#include <map>
#include <set>

namespace acc2cuda::frontend {

/// Bytes of one file.
struct FileRange {
  clang::FileID File;
  unsigned Begin = 0, End = 0;
};

class SourceText {
public:
  explicit SourceText(clang::Preprocessor &PP) : PP(PP), Sources(PP.getSourceManager()) {}

  /// Records a token that the parser has seen in a user's file.
  void log(const clang::Token &Seen, bool IsOfCarrier);
  llvm::ArrayRef<clang::Token> tokens() const { return Tokens; }
  const clang::SourceManager &sources() const { return Sources; }
  bool isUserCode(clang::SourceLocation Where) const;

  /// The tokens of \p Node, with its final semicolon.
  clang::SourceRange extentOf(const clang::Stmt &Node) const;
  clang::SourceLocation tokenBefore(clang::SourceLocation Where) const {
    return Tokens[*indexOf(Where) - 1].getLocation();
  }
  clang::SourceLocation tokenAfter(clang::SourceLocation Where) const {
    return Tokens[*indexOf(Where) + 1].getLocation();
  }
  /// The last token of the `__attribute__` lists that follow \p Where, or else that place itself.
  clang::SourceLocation endOfAttributes(clang::SourceLocation Where) const;
  /// The bytes that hold \p Range and all macro uses that it touches. If its ends are in different
  /// files, an `#include` line stands for its file.
  FileRange bytesOf(clang::SourceRange Range) const;
  /// Whether more tokens of the same macro use follow the one at \p Where.
  bool endsInsideMacro(clang::SourceLocation Where) const;

  void wrap(clang::SourceRange Range, std::string Before, std::string After);
  /// Like wrap, for an edit that is needed only if the macro round it is expanded.
  void wrapIfExpanded(clang::SourceRange Range, std::string Before, std::string After);
  void replace(clang::SourceRange Range, std::string Text);
  /// Like replace, for \p Text of one line. Later lines keep their numbers.
  void replaceKeepingLines(clang::SourceRange Range, const std::string &Text);
  /// Like replace, for the text of a kernel alone. It takes the place of an earlier such edit.
  void replaceInKernel(clang::SourceRange Range, std::string Text);
  /// Undoes those that lie in \p Range.
  void dropKernelEdits(clang::SourceRange Range);
  /// Takes \p Qualifier off the pointer or reference whose declarator has a token at \p Where.
  void dropQualifier(clang::SourceLocation Where, clang::tok::TokenKind Qualifier);
  /// The line round \p Where, with its continuations and without its last newline.
  FileRange directiveLineAt(clang::SourceLocation Where) const;
  /// The name that the token at \p Where spells.
  const clang::IdentifierInfo &wordAt(clang::SourceLocation Where) const;
  /// The macro that \p Name is at \p Where, or null.
  const clang::MacroInfo *macroAt(const clang::IdentifierInfo &Name,
                                  clang::SourceLocation Where) const;
  /// Spells the token at \p Where differently. Any edit that covers the token prevails.
  void rename(clang::SourceLocation Where, const std::string &Text);
  /// Likewise for the word that a file has at \p Spelled, which may be in a macro's definition.
  void renameInFile(clang::SourceLocation Spelled, const std::string &Text);
  /// Spells an identifier or keyword differently in all of the user's files.
  void respell(const clang::IdentifierInfo *Word, const std::string &Text);
  /// Replaces the macro use at \p Where by its tokens.
  void expand(clang::SourceLocation Where);
  /// Likewise for each use that holds one of \p Uses, which are places in files.
  void expandAll(const std::set<clang::SourceLocation> &Uses);
  /// Replaces the start of \p Range, up to \p Resume, with \p Before, and puts \p After at its end.
  void edit(FileRange Range, unsigned Resume, std::string Before, std::string After = "");

  std::string nameOf(const clang::NamedDecl &Named) const;
  /// With the edits that lie wholly inside. It may stand elsewhere: if the preprocessor has lines
  /// in it, it is what they leave.
  std::string of(clang::SourceRange Range) const;
  /// \p MarksLines puts a support::lineMark before each of the user's lines.
  std::string of(FileRange Range, bool MarksLines = false) const;
  /// Likewise, with every macro expanded.
  std::string tokensOf(clang::SourceRange Range) const;
  /// A part of the program's text.
  struct Part {
    clang::SourceRange Range;
    /// It leaves out the edits that wrap all of it, such as a cast that C does not need.
    bool IsBare = false;
  };
  /// A part of some text, and what is to stand in its place.
  struct Hole : Part {
    std::string Text;
  };
  std::string ofPart(const Part &Whole) const;
  /// Like `of`. Nothing unless a file shows all of these ranges.
  std::optional<std::string> withHoles(const Part &Whole, llvm::ArrayRef<Hole> Holes) const;
  /// Like tokensOf. Nothing if the tokens take the type of an expression, which may be a hole's.
  std::optional<std::string> tokensWithHoles(const Part &Whole, llvm::ArrayRef<Hole> Holes) const;
  /// The user's own tokens, with no edit and with a space after each.
  std::string spellingsOf(clang::SourceRange Range) const;
  llvm::StringRef original(FileRange Range) const;
  FileRange wholeFile(clang::FileID File) const;
  bool isEdited(clang::FileID File) const {
    return Edits.count(File) != 0 || Expanded.count(File) != 0 || NewWords.count(File) != 0;
  }

private:
  struct Edit {
    unsigned Begin, End, Resume;
    std::string Before, After;
    /// The macro uses in which it starts and ends. Expanding one supersedes that part of it.
    std::optional<FileRange> FirstUse, LastUse;
    bool IsForKernel = false;
  };

  enum class EditKind : unsigned char { Wrap, WrapIfExpanded, Replace, ReplaceInKernel };

  std::optional<unsigned> indexOf(clang::SourceLocation Where) const;
  bool isExpanded(clang::SourceLocation Where) const;
  void editTokens(clang::SourceRange Range, std::string Before, std::string After, EditKind Kind);
  void dropKernelEdits(clang::SourceRange Range, bool OnlyExact);
  std::string withLineMarks(FileRange Range) const;
  std::string withNewWords(FileRange Range) const;
  std::optional<FileRange> bytesShowing(clang::SourceRange Range) const;
  /// What to leave out of a text. The positions count bytes, or tokens.
  struct Omissions {
    struct Cut {
      unsigned Begin, End;
      const Hole *Given;
    };
    std::vector<Cut> Cuts;
    bool IsBare;

    bool hides(const Edit &Item, unsigned Begin, unsigned End) const;
  };
  std::string fileText(FileRange Range, bool MarksLines, const Omissions &Omitted) const;
  std::string tokenText(unsigned First, unsigned Last, bool KeepsHalves,
                        const Omissions &Omitted = {}) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &Sources;
  std::vector<clang::Token> Tokens;
  /// For each token, whether it belongs to the statement that stands for a directive.
  std::vector<bool> AreOfCarriers;
  llvm::DenseMap<clang::SourceLocation, unsigned> Indices;
  /// By where they begin, in bytes of a file or in tokens.
  std::map<clang::FileID, std::multimap<unsigned, Edit>> Edits;
  std::vector<Edit> TokenEdits;
  /// A token of each expanded macro use, by the byte at which the use starts.
  std::map<clang::FileID, std::map<unsigned, unsigned>> Expanded;
  std::map<const clang::IdentifierInfo *, std::string> Spellings;
  /// The new spellings of single tokens: by index, and by first byte with the end of the old one.
  std::map<unsigned, std::string> NewTokens;
  std::map<clang::FileID, std::map<unsigned, std::pair<unsigned, std::string>>> NewWords;
};

} // namespace acc2cuda::frontend

#endif
