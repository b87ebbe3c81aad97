// The host statements that stand for a directive.
#ifndef ACC2CUDA_CODEGEN_HOSTCODE_H
#define ACC2CUDA_CODEGEN_HOSTCODE_H

#include "IR/Region.h"

namespace acc2cuda::codegen {

/// The `if` that runs a compute construct on the device, up to its `else`.
std::string deviceBranch(const ir::Region &Code);
/// The statements for any other directive. Those of a construct go before its statement, in braces.
std::string hostStatements(const ir::Region &Code);
/// Declarations that hide \p Copies' originals from code that the host runs.
std::string hostPrivates(const std::vector<ir::Variable *> &Copies);
/// Likewise for the firstprivate variables that the region changes.
std::string hostFirstPrivates(ir::Region &Code);

} // namespace acc2cuda::codegen

#endif
