// What the passes share that let one region do the work of the next.
#ifndef ACC2CUDA_TRANSFORMS_HOST_RUNAHEAD_H
#define ACC2CUDA_TRANSFORMS_HOST_RUNAHEAD_H

#include "IR/Module.h"

namespace acc2cuda::transforms {

/// Whether the names of its variables are all that another region needs to run its statements.
bool isBare(const ir::Region &Code);
/// Whether the clause does nothing to data that is present.
bool onlyMaps(const ir::DataClause &Item);
/// Adds the data that \p Later maps or expects, as acc2cuda::Section texts.
void addSections(const ir::Region &Later, std::set<std::string> &Sections);
/// Whether the next region would find these on the device, as the kernels of \p Code do.
ir::ExprRef sharingTest(const ir::Region &Code, const std::set<std::string> &Sections);

} // namespace acc2cuda::transforms

#endif
