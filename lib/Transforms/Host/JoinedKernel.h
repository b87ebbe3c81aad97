// The kernel that does the work of a region and of those after it.
#ifndef ACC2CUDA_TRANSFORMS_HOST_JOINEDKERNEL_H
#define ACC2CUDA_TRANSFORMS_HOST_JOINEDKERNEL_H

#include "Transforms/Pass.h"

namespace acc2cuda::transforms {

/// The one kernel of a region that needs nothing beside its variables, or null.
ir::Launch *loneKernelOf(const ir::HostStmt &Node);
bool namesResultOf(const ir::HostStmt &User, const ir::Body &Statements);
ir::Variable *findNamed(const ir::VariableSet &Known, const std::string &Name);

class JoinedKernel {
public:
  /// The variables that stand for the parameters of a later region's function.
  using Bindings = std::map<std::string, ir::Variable *>;

  explicit JoinedKernel(ir::HostStmt &First);

  /// Returns false if the work of \p Next cannot be added.
  bool add(const ir::HostStmt &Next, const Bindings &Bound = {});
  /// Makes it a version of the region's kernel, for when \p Needs hold.
  void install(std::vector<ir::ExprRef> Needs, ir::Diagnostics &Report);

  ir::HostStmt &First;
  ir::Region &Code;
  ir::StmtRef Fused;
  std::vector<ir::Region *> Followers;

private:
  bool suits(const ir::Region &Later) const;
  ir::StmtRef adopt(const ir::StmtRef &Kernel, const Bindings &Bound);

  std::vector<ir::ExprRef> Tests;
};

/// Joins the region with those of the functions that are called directly after its own.
void joinCalls(const analysis::Surroundings &Around, ir::Diagnostics &Report);

} // namespace acc2cuda::transforms

#endif
