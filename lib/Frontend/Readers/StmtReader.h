// Reads the statements of a compute region, with their comments and loop directives, into the IR.
#ifndef ACC2CUDA_FRONTEND_READERS_STMTREADER_H
#define ACC2CUDA_FRONTEND_READERS_STMTREADER_H

#include "Frontend/Clauses/Clauses.h"
#include "Frontend/Readers/ExprReader.h"
#include "Frontend/Readers/LoopForms.h"

namespace acc2cuda::frontend {

/// The variables that each directive's `private` clauses make.
using PrivateCopies = std::map<const Directive *, std::vector<ir::Variable *>>;

class StmtReader {
public:
  StmtReader(Unit &Source, const Directive &Construct, ir::Region &Code, Variables &Names,
             ExprReader &Expressions, ClauseReader &Clauses, PrivateCopies &Privates);

  ir::Body read();
  /// The indices of loops that have a directive, which need no data clause.
  const std::set<const ir::Variable *> &indices() const { return DirectedIndices; }

private:
  /// What a `loop` directive says about one loop.
  struct Schedule {
    const Directive *Written = nullptr;
    ir::Loop::Order Mode = ir::Loop::Order::Unknown;
    ir::Levels Asked;
    std::vector<ir::Reduction> Reductions;
    /// This loop and those inside it that the directive covers.
    std::int64_t Loops = 1;
    bool IsOutermost = true;
    /// Other statements may stand between those loops.
    bool IsForced = false;
    /// From `tile`, innermost first. Null leaves the choice to the compiler.
    std::vector<ir::ExprRef> TileSizes;
  };

  // In StmtReader.cpp.
  ir::Body body(const clang::Stmt *Node);
  void confineObjects(ir::Body &Statements);
  ir::Body statement(const clang::Stmt &Node, const Schedule *Plan = nullptr);
  ir::Body dispatch(const clang::Stmt &Node, const Schedule *Plan);
  ir::Body declarations(const clang::DeclStmt &Node);
  ir::Body directive(const Directive &Written);
  void cache(const Directive &Written);
  ir::StmtRef evaluation(const clang::Expr &Code, const ir::ExprRef &Value);
  ir::ExprRef condition(const clang::Expr &Test, ir::Body &Before);
  ir::Body branch(const clang::IfStmt &Node);
  ir::StmtRef opaque(const clang::Stmt &Node);
  ir::StmtRef repeatHead(const clang::Stmt &Node, const clang::Stmt &Inner);
  std::string takeNotes(unsigned End, std::string &UnrollHint);

  // In StmtSwitch.cpp.
  std::optional<ir::Body> branches(const clang::SwitchStmt &Node);

  // In StmtLoops.cpp.
  ir::Body directedLoop(const Directive &Written);
  ir::Levels askedLevels(const Directive &Written);
  ir::StmtRef rangeLoop(const clang::CXXForRangeStmt &Node, const Schedule *Plan);
  void readGangArguments(const Clause &Given, ir::Level &Into);
  std::vector<ir::ExprRef> tileSizes(const Clause &Given);
  static void applySchedule(const Schedule &Plan, const LoopForm &Form, bool IsTight,
                            ir::Loop &Node);
  ir::StmtRef loop(const clang::ForStmt &Node, const Schedule *Plan);
  ir::Body loopBody(const clang::Stmt *Inner, const Schedule *Plan,
                    std::vector<ir::Variable *> &Copies);

  // In StmtOrder.cpp.
  void inlineCalls(const clang::Stmt *Node, ir::Body &Into);
  void keepValue(const clang::Expr &Operand, llvm::ArrayRef<const clang::Expr *> Later,
                 ir::Body &Into);

  bool needsObject(const clang::Stmt *Node, const clang::VarDecl &Lambda, bool TakesCalls) const;

  // In StmtCalls.cpp.
  const clang::FunctionDecl *inlinedCallee(const clang::Stmt &Node) const;
  void inlineCall(const clang::CallExpr &Call, const clang::FunctionDecl &Definition,
                  ir::Body &Into);
  bool keepsValue(const clang::VarDecl &Var, const clang::Stmt &During) const;
  bool canInline(const clang::FunctionDecl &Definition,
                 llvm::ArrayRef<const clang::Expr *> Arguments) const;
  bool openClosure(const clang::Expr &Object);
  bool isVisible(const clang::NamedDecl &Named) const;
  bool hasPlainCaptures(const clang::CXXRecordDecl &Closure) const;
  ir::Body inlined(const clang::FunctionDecl &Definition,
                   llvm::ArrayRef<const clang::Expr *> Arguments, ir::Variable *Result);
  ir::Body returning(llvm::ArrayRef<const clang::Stmt *> Nodes, ir::Variable *Result);

  Unit &Source;
  const Directive &Construct;
  ir::Region &Code;
  Variables &Names;
  ExprReader &Expressions;
  ClauseReader &Clauses;
  PrivateCopies &Privates;
  std::set<const ir::Variable *> DirectedIndices;
  /// Those of the loops round the current statement.
  std::set<const ir::Variable *> Indices;
  /// The objects whose destructors act on other data.
  std::set<const ir::Variable *> Acting;
  /// The lambdas that the region keeps in a variable. Their calls stay calls.
  std::set<const clang::CXXRecordDecl *> Objects;
  /// The rest of a `collapse(force:)`, for the loop that it goes on with.
  std::map<const clang::Stmt *, Schedule> Forced;
  /// The functions whose statements are being read in place of a call, outermost first.
  std::vector<const clang::FunctionDecl *> Inlining;
  /// The notes before this byte have found their statement.
  clang::FileID NotesFile;
  unsigned NotesTaken;
  std::string PendingUnrollHint;
};

} // namespace acc2cuda::frontend

#endif
