// A region in a template is read once for each instance, with that instance's types and values.
// This says how the generated text tells the instances apart, and what stands for their arguments.
#ifndef ACC2CUDA_FRONTEND_CXX_INSTANCES_H
#define ACC2CUDA_FRONTEND_CXX_INSTANCES_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// Fills in the region's Instance and TypeParameters, and declares the other arguments in its
/// LocalDeclarations.
void describeInstance(const Directive &Written, Unit &Source, ir::Region &Code);

/// Types that are declared after the template may have the same shape. Their instances get numbers.
void numberInstances(std::map<const Directive *, ir::Region &> &Regions, Unit &Source);

/// Whether the type can be named, and is complete, before the function of the directive.
bool isEarly(clang::QualType Ty, const Directive &Written, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
