// For the passes that do many steps of a host loop round kernels at once. The loop may be in a
// region, or round several. In the second case the first region does the work, and the regions of
// those steps then do nothing. The loop itself stays, for the other steps and for when a test
// fails.
#ifndef ACC2CUDA_TRANSFORMS_STEPS_STEPLOOPS_H
#define ACC2CUDA_TRANSFORMS_STEPS_STEPLOOPS_H

#include "Transforms/Pass.h"

namespace acc2cuda::transforms {

struct Shortcut {
  /// Host statements that the rest may use.
  ir::Body Before;
  /// Beside those for the presence and the overlap of the data.
  std::vector<ir::ExprRef> Tests;
  ir::Body Work;
  /// How many of the loop's first steps that does. It is positive if the tests hold.
  ir::ExprRef Steps;
  /// Statements that use at least the same memory.
  ir::Body Accesses;
  std::string Remark;
};

/// \p Match gets a copy of each loop, which declares its index and the scalars of one step. It is
/// free to change that.
void shortcutStepLoops(ir::Region &Code, PassContext &Context,
                       llvm::function_ref<std::optional<Shortcut>(ir::Loop &)> Match);

/// Whether the program leaves the schedule of the region's kernels to the compiler.
bool hasFreeSchedule(const ir::Region &Code);
/// A copy of \p Kernel with variables of \p Into. \p Known has those that names already stand for,
/// and gets the others. Null if the two regions do not mean the same by a name.
ir::StmtRef adoptByName(const ir::StmtRef &Kernel, ir::Region &Into,
                        std::map<std::string, ir::Variable *> &Known);
/// Whether the loop goes up by one, between bounds that are plain arithmetic.
bool countsPlainly(const ir::Loop &Node);
/// Makes \p Kernel a further version of \p Model, whose arrays do not overlap.
void nameLike(ir::Launch &Kernel, const ir::Launch &Model, const std::string &Suffix,
              const std::string &Reason, ir::Region &Code);

/// A kernel in which all threads of a gang run \p Statements for each \p Tile below \p Count.
std::shared_ptr<ir::Launch> kernelOfTiles(ir::Variable *Tile, const ir::ExprRef &Count,
                                          unsigned Threads, ir::Body Statements);
/// The acc2cuda::Cells of \p Array, whose addresses the lambda \p Address gives.
ir::ExprRef cellsOf(ir::Variable *Array, const std::string &Address, ir::Launch &Kernel,
                    ir::Region &Code);

} // namespace acc2cuda::transforms

#endif
