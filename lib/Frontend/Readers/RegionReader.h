// Reads each directive that has data clauses or statements into a region of the IR.
#ifndef ACC2CUDA_FRONTEND_READERS_REGIONREADER_H
#define ACC2CUDA_FRONTEND_READERS_REGIONREADER_H

#include "Frontend/Readers/StmtReader.h"
#include "IR/Module.h"

namespace acc2cuda::frontend {

struct Program {
  std::unique_ptr<ir::Module> Code = std::make_unique<ir::Module>();
  /// For the directives that act on the host.
  std::map<const Directive *, ir::Region &> Regions;
  PrivateCopies Privates;
  /// Owns the private copies of the loops that are outside any compute construct.
  std::unique_ptr<ir::Region> Orphans = std::make_unique<ir::Region>();
  /// The host loops and calls that can be surrounded, by their ir::Location.
  std::map<unsigned, const clang::Stmt *> Surroundable;
  /// Those that the ir::Region::Interlude of each directive names.
  std::map<const Directive *, std::vector<const clang::VarDecl *>> InterludeVariables;
  /// Likewise its ir::Region::HostLoop.
  std::map<const Directive *, std::vector<const clang::VarDecl *>> LoopVariables;
};

Program readRegions(Unit &Source);

} // namespace acc2cuda::frontend

#endif
