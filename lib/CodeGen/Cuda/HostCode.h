// The host statements that stand for a directive.
#ifndef ACC2CUDA_CODEGEN_CUDA_HOSTCODE_H
#define ACC2CUDA_CODEGEN_CUDA_HOSTCODE_H

#include "IR/Region.h"

namespace acc2cuda::codegen {

/// The statements that run a compute construct on the device, and then the head of the `if` that
/// runs it on the host.
std::string deviceBranch(const std::vector<ir::Region *> &Instances, bool IsInTemplate);
/// The statements for any other directive. Those of a construct go before its statement, in braces.
std::string hostStatements(const std::vector<ir::Region *> &Instances);
/// Whether its acc2cuda::Region lasts to the end of a block.
bool outlivesItsDirective(const ir::Region &Code);
/// Declarations that hide \p Copies' originals from code that the host runs.
std::string hostPrivates(const std::vector<ir::Variable *> &Copies, bool IsInTemplate);
/// Likewise for the firstprivate variables that the region changes.
std::string hostFirstPrivates(ir::Region &Code);

} // namespace acc2cuda::codegen

#endif
