// For passes whose result is right, or pays, only if a test at launch holds. The kernel as it was
// then stays beside the new one.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_VERSIONS_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_VERSIONS_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace acc2cuda::transforms {

/// Replaces each launch that the optimiser may restructure with what \p Replace makes of it.
void rewriteLaunches(ir::Region &Code,
                     llvm::function_ref<ir::Body(const ir::StmtRef &, ir::Launch &)> Replace);
bool mayRestructure(const ir::Region &Code, const ir::Launch &Kernel);

/// Whether each pointer that the statements follow leads to a known object.
bool hasKnownObjects(const ir::Body &Statements);
/// The test that none of the kernel's arrays overlaps one that it writes. Null if none can.
ir::ExprRef overlapTest(const ir::Region &Code, const ir::Launch &Kernel);
/// Notes that they do not. Returns the test for that, unless it is known or needs none.
ir::ExprRef assumeUnaliased(const ir::Region &Code, ir::Launch &Kernel);
/// \p Changed if its arrays do not overlap and \p Tests hold, and else \p Original.
ir::Body ifUnaliased(ir::Region &Code, const ir::StmtRef &Changed, const ir::Body &Original,
                     std::vector<ir::ExprRef> Tests = {});
/// \p Changed if \p Pays holds and its loops are independent. Else \p Original.
/// \p Otherwise says what it means that \p Pays fails. With \p IsSmall, that is only for sizes
/// that are worth no further versions.
ir::Body ifItPays(ir::Region &Code, const ir::StmtRef &Changed, const ir::StmtRef &Original,
                  const ir::ExprRef &Pays, const std::string &Otherwise, bool IsSmall = false);

/// What must hold for these loops to be independent, and is not yet known in \p Kernel.
std::vector<ir::ExprRef> testsFor(const std::vector<ir::Loop *> &Loops, const ir::Region &Code,
                                  const ir::Launch &Kernel);

} // namespace acc2cuda::transforms

#endif
