// Directives as written, and the table that says which clauses each one takes.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVE_H
#define ACC2CUDA_FRONTEND_DIRECTIVE_H

#include "Frontend/SourceText.h"
#include "IR/Expr.h"

#include <deque>

namespace acc2cuda::frontend {

/// Bits, since a combined directive is two of them.
enum DirectiveKind : std::uint16_t {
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
  Compute = Parallel | Kernels | Serial,
  /// Those that apply to the next statement.
  Construct = Compute | LoopKind | Data,
};

enum class ClauseKind : unsigned char {
  Auto,
  Collapse,
  Copy,
  CopyIn,
  CopyOut,
  Create,
  Default,
  Delete,
  DevicePointer,
  Finalize,
  FirstPrivate,
  Gang,
  If,
  IfPresent,
  Independent,
  NoWait,
  NumGangs,
  NumWorkers,
  Present,
  Private,
  Reduction,
  Seq,
  Vector,
  VectorLength,
  Worker,
  Unsupported,
};

struct DirectiveInfo {
  llvm::StringLiteral Name;
  /// Zero if it is not implemented.
  unsigned Kinds;
};

struct ClauseInfo {
  enum Shape : unsigned char { Bare, Expression, OptionalSize, Variables, Operator, Word };

  llvm::StringLiteral Name;
  ClauseKind Kind;
  Shape Argument;
  /// The directives that take it.
  unsigned Allowed;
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

/// A variable in a clause, such as `a[0:n]`.
struct DataItem {
  struct Dimension {
    const Operand *First = nullptr, *Count = nullptr;
    /// It has a colon. Otherwise it is one element.
    bool IsSection = false;
  };

  const Operand *Name = nullptr;
  std::vector<Dimension> Dimensions;

  clang::SourceLocation where() const { return Name->Tokens.front().getLocation(); }
  /// Null if the name is not that of a variable.
  const clang::VarDecl *variable() const;
};

struct Clause {
  const ClauseInfo *Info = nullptr;
  clang::SourceLocation Where;
  const Operand *Argument = nullptr;
  std::vector<DataItem> Items;
  ir::ReductionOp Op = ir::ReductionOp::Sum;
  std::string Word;

  ClauseKind kind() const { return Info->Kind; }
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

  /// The `if` statement that stands for it in the tree, and the function round that.
  const clang::IfStmt *Carrier = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// The nearest construct round it.
  const Directive *Parent = nullptr;
  /// The blocks round it, outermost first.
  std::vector<const clang::CompoundStmt *> Blocks;

  bool is(unsigned Kinds) const { return (Info->Kinds & Kinds) != 0; }
  const Clause *find(ClauseKind Kind) const;
  /// What a construct applies to.
  const clang::Stmt &statement() const { return *Carrier->getElse(); }
  /// The nearest construct round it that is one of \p Kinds.
  const Directive *enclosing(unsigned Kinds) const;
};

} // namespace acc2cuda::frontend

#endif
