// Reads the statements of a compute region, with their comments and loop directives, into the IR.
#ifndef ACC2CUDA_FRONTEND_STMTREADER_H
#define ACC2CUDA_FRONTEND_STMTREADER_H

#include "Frontend/Clauses.h"
#include "Frontend/ExprReader.h"

namespace acc2cuda::frontend {

/// The variables that each directive's `private` clauses make.
using PrivateCopies = std::map<const Directive *, std::vector<ir::Variable *>>;

class StmtReader {
public:
  StmtReader(Unit &Source, const Directive &Construct, Variables &Names, ExprReader &Expressions,
             ClauseReader &Clauses, PrivateCopies &Privates);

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
  };

  // In StmtReader.cpp.
  ir::Body body(const clang::Stmt *Node);
  ir::Body statement(const clang::Stmt &Node, const Schedule *Plan = nullptr);
  ir::Body dispatch(const clang::Stmt &Node, const Schedule *Plan);
  ir::Body declarations(const clang::DeclStmt &Node);
  ir::StmtRef branch(const clang::IfStmt &Node);
  ir::StmtRef opaque(const clang::Stmt &Node);
  ir::StmtRef repeatHead(const clang::Stmt &Node, const clang::Stmt &Inner);
  std::string takeNotes(unsigned End, std::string &UnrollHint);

  // In StmtLoops.cpp.
  ir::Body directedLoop(const Directive &Written);
  ir::Levels askedLevels(const Directive &Written);
  ir::StmtRef loop(const clang::ForStmt &Node, const Schedule *Plan);
  ir::Body loopBody(const clang::ForStmt &Node, const Schedule *Plan,
                    std::vector<ir::Variable *> &Copies);

  Unit &Source;
  const Directive &Construct;
  Variables &Names;
  ExprReader &Expressions;
  ClauseReader &Clauses;
  PrivateCopies &Privates;
  std::set<const ir::Variable *> DirectedIndices;
  /// Those of the loops round the current statement.
  std::set<const ir::Variable *> Indices;
  /// The notes before this byte have found their statement.
  unsigned NotesTaken;
  std::string PendingUnrollHint;
};

} // namespace acc2cuda::frontend

#endif
