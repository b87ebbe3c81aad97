// Directives as written, and the table that says which clauses each one takes.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVE_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_DIRECTIVE_H

#include "IR/Expr.h"
#include "Source/SourceText.h"

#include <deque>
#include <map>

namespace acc2cuda::frontend {

/// Bits, since a combined directive is two of them.
enum DirectiveKind : std::uint32_t {
  Parallel = 1 << 0,
  Kernels = 1 << 1,
  Serial = 1 << 2,
  LoopKind = 1 << 3,
  Data = 1 << 4,
  EnterData = 1 << 5,
  ExitData = 1 << 6,
  Update = 1 << 7,
  Routine = 1 << 8,
  BarrierKind = 1 << 9,
  Atomic = 1 << 10,
  Cache = 1 << 11,
  DeclareKind = 1 << 12,
  HostData = 1 << 13,
  Init = 1 << 14,
  Set = 1 << 15,
  Shutdown = 1 << 16,
  WaitKind = 1 << 17,
  Compute = Parallel | Kernels | Serial,
  /// Those that apply to the next statement.
  Construct = Compute | LoopKind | Data | HostData | Atomic,
  /// Those that act on the runtime's devices.
  Setting = Init | Set | Shutdown,
};

enum class ClauseKind : unsigned char {
  Async,
  Attach,
  Auto,
  Bind,
  Cached,
  Capture,
  Collapse,
  Copy,
  CopyIn,
  CopyOut,
  Create,
  Default,
  DefaultAsync,
  Delete,
  Detach,
  DeviceNumber,
  DevicePointer,
  DeviceType,
  Finalize,
  FirstPrivate,
  Gang,
  If,
  IfPresent,
  Independent,
  Link,
  NoCreate,
  NoHost,
  NoWait,
  NumGangs,
  NumWorkers,
  Present,
  Private,
  Read,
  Reduction,
  Self,
  Seq,
  Tile,
  Update,
  UseDevice,
  Vector,
  VectorLength,
  Wait,
  Worker,
  Write,
};

struct DirectiveInfo {
  llvm::StringLiteral Name;
  /// Zero if it is not implemented.
  unsigned Kinds;
};

struct ClauseInfo {
  enum Shape : unsigned char {
    Bare,
    Expression,
    OptionalExpression,
    List,
    OptionalList,
    Variables,
    Operator,
    Words,
  };

  llvm::StringLiteral Name;
  ClauseKind Kind;
  Shape Argument;
  /// The directives that take it.
  unsigned Allowed;
  /// The words that may stand before a colon in its argument.
  llvm::StringLiteral Labels = "";
  /// It is OpenARC's, and not the standard's.
  bool IsExtension = false;
};

/// Longer names come before their prefixes.
llvm::ArrayRef<DirectiveInfo> directiveTable();
/// A name may have several rows, for different directives.
llvm::ArrayRef<ClauseInfo> clauseTable();

/// An expression or a variable in a directive. Clang resolves it in the directive's scope.
struct Operand {
  std::vector<clang::Token> Tokens;
  bool IsVariable = false;
  const clang::Expr *Resolved = nullptr;
  /// No file has its text, as inside the string of a `_Pragma`.
  bool IsQuoted = false;
};

/// A variable or a part of one in a clause, such as `a[0:n]` or `grid->cells[0:n]`.
struct DataItem {
  struct Dimension {
    const Operand *First = nullptr, *Count = nullptr;
    /// It has a colon. Otherwise it is one element.
    bool IsSection = false;
  };

  /// All that comes before the dimensions.
  const Operand *Name = nullptr;
  std::vector<Dimension> Dimensions;

  clang::SourceLocation where() const { return Name->Tokens.front().getLocation(); }
  /// Null if the name is not that of a variable.
  const clang::VarDecl *variable() const;
  /// The variable that the name starts with, or null.
  const clang::VarDecl *root() const;
};

struct Clause {
  const ClauseInfo *Info = nullptr;
  clang::SourceLocation Where;
  /// Those with no label, or with the one that may be left out. A `*` is null.
  std::vector<const Operand *> Arguments;
  std::map<std::string, const Operand *> Labelled;
  std::vector<DataItem> Items;
  ir::ReductionOp Op = ir::ReductionOp::Sum;
  /// Its modifiers, or the words that are its argument.
  std::vector<std::string> Words;

  ClauseKind kind() const { return Info->Kind; }
  const Operand *argument() const { return Arguments.empty() ? nullptr : Arguments.front(); }
  bool has(llvm::StringRef Word) const { return llvm::is_contained(Words, Word); }
  /// It says where a variable's data is.
  bool isData() const;
};

struct Directive {
  const DirectiveInfo *Info = nullptr;
  /// Of the word `acc`, and of all tokens of its carrier that are not operands.
  clang::SourceLocation Where;
  /// The whole line, or the `_Pragma` operator.
  FileRange Bytes;
  /// As written, on one line.
  std::string Text;
  std::vector<Clause> Clauses;
  std::deque<Operand> Operands;
  /// The name after `routine`, if there is one.
  std::string Subject;
  /// It stands outside any function.
  bool IsAtFileScope = false;
  /// Its carrier holds the next statement.
  bool TakesStatement = false;

  /// The `if` statement that stands for it in the tree, and the function round that.
  const clang::IfStmt *Carrier = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// The declaration in a namespace that holds it. Kernels go before that.
  const clang::Decl *Outermost = nullptr;
  /// For a directive in an instance of a template, the one that was written.
  const Directive *Pattern = nullptr;
  /// The nearest construct round it.
  const Directive *Parent = nullptr;
  /// The blocks and the loops round it, outermost first.
  std::vector<const clang::CompoundStmt *> Blocks;
  std::vector<const clang::Stmt *> Loops;

  bool is(unsigned Kinds) const { return (Info->Kinds & Kinds) != 0; }
  /// It is in a template, so that only its instances have types and operands.
  bool isTemplated() const { return Function && Function->isTemplated(); }
  void becomeInstanceOf(const Directive &Original);
  const Clause *find(ClauseKind Kind) const;
  /// The variables that the clauses of this kind name.
  std::vector<const DataItem *> items(ClauseKind Kind) const;
  /// What a construct applies to.
  const clang::Stmt &statement() const { return *Carrier->getElse(); }
  /// The nearest construct round it that is one of \p Kinds.
  const Directive *enclosing(unsigned Kinds) const;
};

/// The variable that an element or a member belongs to, or null.
const clang::VarDecl *rootOf(const clang::Expr *Path);

} // namespace acc2cuda::frontend

#endif
