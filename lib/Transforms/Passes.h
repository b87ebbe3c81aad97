// The passes. Each is described at the top of its own file, and Pipeline.cpp gives their order.
#ifndef ACC2CUDA_TRANSFORMS_PASSES_H
#define ACC2CUDA_TRANSFORMS_PASSES_H

#include "Transforms/Pass.h"

namespace acc2cuda::transforms {

PassFunction separateMembers;
PassFunction findBarriers;
PassFunction findReductions;
PassFunction privatise;
PassFunction privatiseScratch;
PassFunction checkAccesses;
PassFunction permute;
PassFunction writeHostVersion;
PassFunction inferData;
PassFunction describeUses;
PassFunction dropCopies;
PassFunction hoistTransfers;
PassFunction copyFirstPrivates;
PassFunction split;
PassFunction passByValue;
PassFunction joinRegions;
PassFunction keepTotals;
PassFunction sinkSweeps;
PassFunction fuse;
PassFunction promoteElements;
PassFunction parallelise;
PassFunction planCores;
PassFunction blockFactorisations;
PassFunction tileDiagonals;
PassFunction joinTimeSteps;
PassFunction swapGrids;
PassFunction findWavefronts;
PassFunction findScans;
PassFunction distribute;
PassFunction sinkScalars;
PassFunction spreadNests;
PassFunction orderReductions;
PassFunction dealChunks;
PassFunction privatiseSums;
PassFunction tileContractions;
PassFunction tileAllPairs;
PassFunction stageTransposes;
PassFunction stageSweeps;
PassFunction widenAccesses;
PassFunction widenStencils;
PassFunction shareRows;
PassFunction keepLoopsInThread;
PassFunction chooseLevels;
PassFunction dropStores;
PassFunction carryElements;
PassFunction interchange;
PassFunction mapLoops;
PassFunction applyHints;
PassFunction coarsen;
PassFunction splitInteriors;
PassFunction narrowCounters;
PassFunction alignWarps;
PassFunction alternateOrder;
PassFunction spreadBlocks;
PassFunction fitGangCalls;
PassFunction sizeLaunches;
PassFunction explain;
PassFunction checkSums;
PassFunction placeStorage;
PassFunction skipWaits;
void skipWaitsAcrossFiles(PassContext &Context);
PassFunction lowerReductions;
PassFunction guardBarriers;
PassFunction predicate;
PassFunction restrictPointers;
PassFunction prefetchSweeps;
PassFunction allocateStorage;
PassFunction lowerLoops;
PassFunction lowerSums;
PassFunction shieldSubscripts;
PassFunction outline;
PassFunction nameExtents;

} // namespace acc2cuda::transforms

#endif
