// A gang routine that is not inlined gets a kernel in which every thread calls it. Its gang loops
// are dealt out among those threads, by acc2cuda/GangRoutines.h.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_GANGROUTINES_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_GANGROUTINES_H

#include "Frontend/Functions/Routines.h"

namespace acc2cuda::frontend {

class GangRoutines {
public:
  GangRoutines(Unit &Source, const Routines &Declared) : Source(Source), Declared(Declared) {}

  /// All gangs come to \p Statement. Returns whether it is a call of a gang routine.
  bool allowCall(const clang::Stmt &Statement);
  /// Returns whether \p Function is a gang routine, and reports a call of one that is not allowed.
  bool checkCall(const clang::FunctionDecl &Function, clang::SourceLocation Call,
                 bool IsInRegion) const;
  /// Whether it is for gangs, and each thread that calls it does all of its work.
  bool runsWhole(const clang::FunctionDecl &Function) const;
  /// Edits the loops of a function that is about to be read, if it is a gang routine.
  void shareLoops(const clang::FunctionDecl &Definition);
  /// Makes the link fail if other files differ on whether \p Routine is for gangs.
  void publishLevel(const clang::FunctionDecl &Routine);

private:
  /// What holds for the text of a routine, and so for all instances of a template.
  struct Plan {
    std::vector<const clang::ForStmt *> Loops;
    bool CallsGangs = false, HasOddLoop = false;
    /// The first place that keeps the routine in one thread.
    clang::SourceLocation Obstacle;
  };

  bool canBeCalled(const clang::FunctionDecl &Function) const;
  bool isGangLoop(const Directive &Loop) const;
  void survey(const clang::Stmt *Node, Plan &Found);

  Unit &Source;
  const Routines &Declared;
  std::set<clang::SourceLocation> AllowedCalls;
  std::set<std::string> Published;
  std::map<clang::SourceLocation, std::shared_ptr<Plan>> Plans;
};

} // namespace acc2cuda::frontend

#endif
