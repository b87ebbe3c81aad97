// Reads each directive that has data clauses or statements into a region of the IR.
#ifndef ACC2CUDA_FRONTEND_READERS_REGIONREADER_H
#define ACC2CUDA_FRONTEND_READERS_REGIONREADER_H

#include "Frontend/Readers/StmtReader.h"

namespace acc2cuda::frontend {

struct Program {
  /// For the directives that act on the host.
  std::map<const Directive *, ir::Region> Regions;
  PrivateCopies Privates;
  /// Owns the private copies of the loops that are outside any compute construct.
  std::unique_ptr<ir::Region> Orphans = std::make_unique<ir::Region>();
  /// The loop, if any, at whose end the host may wait for a compute construct.
  std::map<const Directive *, const clang::Stmt *> QuietLoops;
  /// The loops in which the host leaves all data alone, with the regions that each starts.
  std::vector<std::pair<const clang::Stmt *, std::vector<ir::Region *>>> IdleLoops;
};

Program readRegions(Unit &Source);

} // namespace acc2cuda::frontend

#endif
