// What the host does round each compute region, in its own function and in those that call it.
#ifndef ACC2CUDA_ANALYSIS_HOSTFLOW_H
#define ACC2CUDA_ANALYSIS_HOSTFLOW_H

#include "IR/Module.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda::analysis {

/// What host code does, with all that it holds and calls.
struct HostSummary {
  bool SeesKernels = false, UsesData = false;
  llvm::SetVector<const ir::Region *> Starts;
  /// The functions of other files that it calls itself. SeesKernels leaves out what they do.
  llvm::SetVector<const ir::Function *> Elsewhere;
};

struct Surroundings {
  /// Its own statement, if Next is set.
  ir::HostStmt *Own = nullptr;
  /// The compute construct that the host starts next, with nothing in between that could tell
  /// whether this one has finished. Null if there is none.
  const ir::HostStmt *Next = nullptr;
  /// How many lead up to it in that way.
  unsigned RegionsBefore = 0;
  /// The one that it starts after the Region::Interlude, or null.
  const ir::HostStmt *AfterInterlude = nullptr;
  /// Each call that does nothing but start it, with the calls of that kind that directly follow.
  std::vector<llvm::MutableArrayRef<ir::HostStmt>> Calls;
  /// The outermost loops and calls that start it and other work, in any function, and in which
  /// the host cannot tell that either.
  std::vector<ir::HostStmt *> QuietCode;
  /// The functions that start it, cannot tell that, and can be offered to other files.
  std::vector<ir::Function *> QuietFunctions;
  /// The outermost loops that start it and leave all data alone, in any function.
  std::vector<ir::HostStmt *> IdleLoops;
  /// The outermost loop round it, if that is not one of those.
  const ir::HostStmt *BusyLoop = nullptr;
};

/// The compute construct that is all of the function of \p Call, or null.
ir::HostStmt *constructOf(const ir::HostStmt &Call);

class HostFlow {
public:
  explicit HostFlow(ir::Module &Program);

  const Surroundings &of(const ir::Region &Code) { return Found[&Code]; }
  const HostSummary &summaryOf(const ir::Function &Callee);
  HostSummary summaryOf(const ir::HostStmt &Node);
  /// The outermost loops that are quiet if the functions of other files that they call are.
  const std::vector<ir::HostStmt *> &loopsAcrossFiles() const { return LoopsAcrossFiles; }

private:
  void findNeighbours(ir::HostStmt &Block);
  void findInterludes(ir::HostStmt &Block);
  void findCallsInRow(ir::HostStmt &Block);
  bool isQuiet(const ir::HostStmt &Node);
  void findQuietCode(ir::HostStmt &Node);
  void findLoopsAcrossFiles(ir::HostStmt &Node);
  void findLoops(ir::HostStmt &Node, const ir::HostStmt *Outermost, bool IsInIdleLoop);

  std::map<const ir::Region *, Surroundings> Found;
  std::map<const ir::Function *, HostSummary> Summaries;
  std::vector<ir::HostStmt *> LoopsAcrossFiles;
};

} // namespace acc2cuda::analysis

#endif
