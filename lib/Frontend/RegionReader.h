// Reads each directive that has data clauses or statements into a region of the IR.
#ifndef ACC2CUDA_FRONTEND_REGIONREADER_H
#define ACC2CUDA_FRONTEND_REGIONREADER_H

#include "Frontend/StmtReader.h"

namespace acc2cuda::frontend {

struct Program {
  /// For all directives but `loop` and `routine`.
  std::map<const Directive *, ir::Region> Regions;
  PrivateCopies Privates;
};

Program readRegions(Unit &Source);

} // namespace acc2cuda::frontend

#endif
