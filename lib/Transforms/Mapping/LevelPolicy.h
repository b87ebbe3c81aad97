// The judgements behind choose-levels: what may share threads, and what gains from them.
#ifndef ACC2CUDA_TRANSFORMS_MAPPING_LEVELPOLICY_H
#define ACC2CUDA_TRANSFORMS_MAPPING_LEVELPOLICY_H

#include "Analysis/Summary.h"
#include "IR/Region.h"

namespace acc2cuda::transforms {

/// Loops that are scheduled as one, outermost first.
using Chain = std::vector<ir::Loop *>;

/// Whether the levels that the kernel's loops ask for say no more than that those are parallel.
bool hasFreeLevels(const ir::Region &Code, const ir::Launch &Kernel);

/// Whether \p Next, the only statement of the last loop, could share the chain's schedule.
bool canJoin(const Chain &Loops, const ir::Loop &Next);
/// The chain that starts at the independent loop \p Outer. It marks the loops that join.
Chain formChain(ir::Loop &Outer);
/// The same, with no marks.
Chain findChain(ir::Loop &Outer);
/// The loops that could form a chain whatever their levels, without those at the end that have
/// no directive, and are short or to be unrolled.
Chain tightNest(ir::Loop &Outer);

/// Whether the statement is cheap, and uses no memory but to set some of the scalars \p Own.
bool onlySetsOwnScalars(ir::Stmt &Node, const ir::VariableSet &Own);

/// Whether several threads can run \p Statements together, up to the independent loops in them.
bool teamCanRun(const ir::Body &Statements);
/// For a scheme whose gangs may have any number of warps: the `vector_length`, if it is such a
/// number, or else \p Usual.
std::int64_t threadsOfGang(const ir::Region &Code, std::int64_t Usual);
/// The `vector_length`, if it is whole warps and no parallel loop inside the chain has a directive.
/// It then asks for the size of a gang, however the threads share the loops inside. Otherwise zero.
std::int64_t lengthOfWholeGang(const ir::Region &Code, const Chain &Loops);
/// Too short to be worth any threads.
bool isTiny(const ir::Loop &Node);

/// Whether \p Inner, inside the chain, walks memory more closely than any loop of the chain.
bool walksRows(const Chain &Loops, ir::Loop &Inner, const analysis::Summary &Facts);

/// Where the threads go, if the chain itself asks for none.
enum class ThreadPlace : unsigned char { InChain, BlockPerIteration, WarpPerIteration };
ThreadPlace placeThreads(const Chain &Loops, const analysis::Summary &Facts);

} // namespace acc2cuda::transforms

#endif
