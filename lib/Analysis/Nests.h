// Questions about the shape of loop nests and the threads that run them.
#ifndef ACC2CUDA_ANALYSIS_NESTS_H
#define ACC2CUDA_ANALYSIS_NESTS_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace acc2cuda::analysis {

/// Whether \p Inner, somewhere in \p Outer, has the same iterations each time that it runs.
bool isRectangular(ir::Loop &Outer, const ir::Loop &Inner);
/// Whether the host can count the iterations of \p Inside before \p Kernel starts.
bool hasHostTrips(const ir::Loop &Inside, const ir::Launch &Kernel);
/// The positions that threads are dealt, which may start before the first iteration.
ir::ExprRef positionCount(const ir::Loop &Node);

/// The first loop of each partitioned chain that is in no other such chain.
std::vector<ir::Loop *> outermostChains(const ir::Body &Statements);
/// The first loop of every partitioned chain.
std::vector<ir::Loop *> allChains(const ir::Body &Statements);
bool startsPartitionedChain(const ir::Loop &Node);
bool hasThreads(ir::Loop &Chain);

ir::Team teamOf(const ir::Launch &Kernel);
/// The threads that run one iteration of the chain that \p Chain starts.
ir::Team teamInside(ir::Loop &Chain, ir::Team Outside);
/// Whether all threads of a team must enter the statements, and not only its first.
bool needsWholeTeam(const ir::Body &Statements);
/// True in the first thread of the team.
ir::ExprRef isLeader(ir::Team Among);
/// The size of an axis of the block, in device code.
ir::ExprRef threadsOn(ir::Axis Which);
/// The same in host code, once the launch has its block.
ir::ExprRef threadsOnHost(const ir::Launch &Kernel, ir::Axis Which);

/// Whether the program gives the grid several dimensions, and each gang loop one of them.
bool hasGangDimensions(const ir::Region &Code, const ir::Launch &Kernel);

/// The reductions whose result goes back to the host.
std::vector<ir::Reduction> gridReductions(const ir::Launch &Kernel);

} // namespace acc2cuda::analysis

#endif
