// The judgements behind choose-levels: what may share threads, and what gains from them.
#ifndef ACC2CUDA_TRANSFORMS_MAPPING_LEVELPOLICY_H
#define ACC2CUDA_TRANSFORMS_MAPPING_LEVELPOLICY_H

#include "Analysis/Summary.h"

namespace acc2cuda::transforms {

/// Loops that are scheduled as one, outermost first.
using Chain = std::vector<ir::Loop *>;

/// The chain that starts at the independent loop \p Outer. It marks the loops that join.
Chain formChain(ir::Loop &Outer);

/// Whether several threads can run \p Statements together, up to the independent loops in them.
bool teamCanRun(const ir::Body &Statements);
/// Too short to be worth any threads.
bool isTiny(const ir::Loop &Node);

/// Whether \p Inner, inside the chain, walks memory more closely than any loop of the chain.
bool walksRows(const Chain &Loops, ir::Loop &Inner, const analysis::Summary &Facts);

/// Where the threads go, if the chain itself asks for none.
enum class ThreadPlace : unsigned char { InChain, BlockPerIteration, WarpPerIteration };
ThreadPlace placeThreads(const Chain &Loops, const analysis::Summary &Facts);

} // namespace acc2cuda::transforms

#endif
