// What is known about one translation unit beside Clang's tree.
#ifndef ACC2CUDA_FRONTEND_UNIT_H
#define ACC2CUDA_FRONTEND_UNIT_H

#include "Frontend/Directives/Annotations.h"
#include "Frontend/Directives/Directive.h"
#include "Frontend/Options.h"
#include "Frontend/Rereading.h"
#include "IR/Variable.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace acc2cuda::ir {
struct Region;
} // namespace acc2cuda::ir

namespace acc2cuda::frontend {

/// An `#include` line in a user's file.
struct Inclusion {
  FileRange Line;
  clang::OptionalFileEntryRef Header;
  /// Invalid if a guard kept the header out.
  clang::FileID Entered;
  bool IsUserHeader = false;
  /// It was found beside the file that includes it.
  bool IsBesideIncluder = false;
  /// It comes from `-include`, and so has no line in any file.
  bool IsForced = false;
  /// As it stands between the quotes or the brackets.
  std::string Name;
};

/// A system header that was found in a directory of the search path.
struct FoundHeader {
  std::string Name, Directory;
};

/// An `#if` with all its branches.
struct Conditional {
  FileRange Whole;
  /// The lines of the branch that was taken. They are empty, and at the end, if none was.
  FileRange Taken;
  /// The names on which its tests depend, and whether the compiler or a system header defined each.
  std::map<const clang::IdentifierInfo *, bool> Names;
};

/// A `#define` or an `#undef` in a user's file or on the command line.
struct MacroChange {
  const clang::IdentifierInfo *Name;
  clang::SourceLocation Where;
  /// Null for `#undef`.
  const clang::MacroInfo *Definition;
};

/// A comment or a `#pragma unroll`, which belongs to the statement after it.
struct Note {
  FileRange Bytes;
  std::string UnrollHint;
};

/// The type arguments of the templates round a directive.
struct InstanceTypes {
  /// How generated code tests for a type.
  enum Test : unsigned char { ByName, ByShape, Untested };

  /// The parameters, as the templates name them.
  std::vector<std::string> Names;
  std::vector<std::pair<clang::QualType, Test>> Types;
};

struct Unit {
  Unit(clang::Preprocessor &PP, const Options &Settings)
      : Settings(Settings), Text(PP), Report(PP.getSourceManager(), Settings.IsStrict),
        Again(Text, Report) {}

  Options Settings;
  SourceText Text;
  Reporter Report;
  Rereading Again;
  /// The text once more, for the C file that holds the host code if that stays apart.
  std::optional<SourceText> HostText;
  /// Null until the file is parsed.
  clang::ASTContext *Ast = nullptr;

  /// In the order of the text, and then those of the instances of templates.
  std::deque<Directive> Directives;
  std::vector<Annotation> Annotations;
  std::vector<Inclusion> Inclusions;
  std::map<const clang::FileEntry *, FoundHeader> SystemHeaders;
  /// By where they start.
  std::map<std::pair<clang::FileID, unsigned>, Note> Notes;
  /// Each use of a macro in a user's file, and where that macro was defined. That is nowhere for
  /// one whose value depends on its place, such as `__LINE__`.
  std::vector<std::pair<clang::SourceLocation, clang::SourceLocation>> MacroUses;
  std::vector<MacroChange> MacroChanges;
  /// Where each name is spelled as that of a macro, in any file.
  std::map<const clang::IdentifierInfo *, std::set<clang::SourceLocation>> MacroMentions;
  /// The user's macros that would have changed generated code, with the names that they now have.
  std::map<std::string, std::string> RenamedMacros;
  std::vector<Conditional> Conditionals;
  /// The program uses `__LINE__` or its like, other than through `assert`.
  bool AsksForPlace = false;
  /// The uses of `__COUNTER__` among them.
  std::vector<clang::SourceLocation> Counters;
  /// The names that are a macro in one part of the user's files and a plain word in another.
  std::set<const clang::IdentifierInfo *> PassingMacros;
  /// Those that are macros where the kernels of a region stand, and words in their text.
  std::map<const Directive *, std::set<std::string>> HiddenMacros;
  std::vector<FileRange> PragmaOnces;
  /// The user's pragmas but for OpenACC's, and the tokens that may start the statement of one.
  std::vector<clang::SourceLocation> OtherPragmas;
  std::set<clang::SourceLocation> TokensAfterPragmas;
  /// The definitions of types that have been given their packing.
  std::set<clang::SourceLocation> Packed;
  /// The variable in which each compound literal of C lives, if its address is used.
  std::map<const clang::Expr *, std::string> LiteralStorage;
  /// The directive that each carrier stands for.
  std::map<const clang::Stmt *, const Directive *> Carried;
  /// Edits to functions, which must wait until no kernel can take their text any more.
  std::vector<std::function<void()>> LateEdits;
  /// Where the declarations start that have become public, and where their classes end.
  std::set<clang::SourceLocation> MadePublic;
  /// The names that have been given `typename` or `template`.
  std::set<clang::SourceLocation> GivenKeyword;
  /// The definitions that have become device code too.
  std::set<const clang::FunctionDecl *> OnDevice;
  /// Definitions that go before a declaration, and before its kernels.
  std::map<const clang::Decl *, std::string> MovedTypes;
  /// The number of each lambda that has become an acc2cuda::closure.
  std::map<const clang::CXXRecordDecl *, unsigned> Closures;
  /// The regions whose kernels stand at the end of the file, where they see all that a lambda sees.
  std::set<const Directive *> DefinedLast;
  std::map<const Directive *, InstanceTypes> Instances;
  /// The types that have a name from addLateType.
  std::vector<clang::TagDecl *> LateTags;
  /// Declarations that come before all of the user's text.
  std::string Preamble;
  /// Likewise after it.
  std::string Epilogue;
  /// Its device code calls that of another file, or may be called by it.
  bool SharesDeviceCode = false;
  /// A kernel of it loads tiles by asynchronous copies, where the GPU has them.
  bool CopiesAsynchronously = false;
  /// The classes that device code casts each base class to.
  std::map<const clang::CXXRecordDecl *, std::set<const clang::CXXRecordDecl *>> Downcasts;
  /// Its device code has `std::complex` data.
  bool UsesStandardComplex = false;
  /// Its device code looks into vectors or smart pointers.
  bool UsesStandardOwners = false;
  /// The functions that give the addresses of globals to regions before them.
  std::set<std::string> LateGlobals;
  /// The members that device code reaches through their object.
  std::set<const clang::FieldDecl *> ReachedFields;
  /// Those of them that are or refer to a pointer, which device code may change through them.
  std::set<const clang::FieldDecl *> MovedPointers;
  /// The variables that a clause may map, with their types.
  std::map<const ir::Region *, std::vector<std::pair<ir::Variable *, clang::QualType>>> DataTypes;
  /// The classes that virtual calls tell apart, with the name of each one's table.
  llvm::MapVector<const clang::CXXRecordDecl *, std::string> VirtualTables;
  /// The functions that calls through pointers tell apart, in the order of their numbers.
  llvm::SetVector<const clang::FunctionDecl *> PointerTargets;

  // Each region of a function asks these about the whole of it, so the answers are kept.
  mutable std::map<const clang::Stmt *, std::vector<const clang::Stmt *>> JumpsIn;
  mutable std::map<const clang::Stmt *, std::set<const clang::VarDecl *>> ChangedIn;
  mutable std::map<const clang::Stmt *, std::set<std::string>> NamesDeclaredIn;
  mutable std::map<const clang::Stmt *, bool> IsQuietLoop;
  mutable std::optional<llvm::SetVector<const clang::FunctionDecl *>> AddressedFunctions;

  /// The comment that follows \p Bytes on the same line. It is empty if there is none.
  FileRange commentAfter(const FileRange &Bytes) const {
    const auto Next = Notes.lower_bound({Bytes.File, Bytes.End});
    const bool IsOnLine =
        Next != Notes.end() && Next->first.first == Bytes.File &&
        Text.original({Bytes.File, Bytes.End, Next->first.second}).trim(" \t").empty();
    return IsOnLine ? Next->second.Bytes : FileRange();
  }

  clang::SourceLocation placeOfKernels(const Directive &Construct) const {
    if (HostText)
      return Construct.Where;
    const clang::SourceManager &Sources = Text.sources();
    return DefinedLast.count(&Construct) != 0 ? Sources.getLocForEndOfFile(Sources.getMainFileID())
                                              : Construct.Outermost->getBeginLoc();
  }

  /// Whether a walk over the user's code has to enter \p Node, which may be null.
  bool isOfUser(const clang::Decl *Node) const {
    return Node &&
           (llvm::isa<clang::TranslationUnitDecl>(Node) || Text.isUserCode(Node->getLocation()));
  }

  /// The name by which the running program refers to the file of \p Where.
  std::string fileNameAt(clang::SourceLocation Where) const {
    const llvm::StringRef Path = Text.sources().getPresumedLoc(Where).getFilename();
    return (Settings.KeepsFullPaths || !Path.starts_with("/") ? Path : Path.rsplit('/').second)
        .str();
  }
  /// The file and the line of \p Where, as two arguments.
  std::string placeOf(clang::SourceLocation Where) const;

  const Directive *directiveAt(const clang::Stmt *Node) const {
    const auto Found = Carried.find(Node);
    return Found == Carried.end() ? nullptr : Found->second;
  }

  bool isBefore(clang::SourceLocation First, clang::SourceLocation Second) const {
    const clang::SourceManager &Sources = Text.sources();
    return First.isInvalid() || Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(First),
                                                                  Sources.getExpansionLoc(Second));
  }
};

} // namespace acc2cuda::frontend

#endif
