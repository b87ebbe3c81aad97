// Replaces elements of an array, such as `a[i][j]`, in statements.
#ifndef ACC2CUDA_IR_ELEMENTS_H
#define ACC2CUDA_IR_ELEMENTS_H

#include "IR/Walk.h"

namespace acc2cuda::ir {

/// The subscripts of \p What, such as `[i][j+1]`, as messages show them and hints name them.
std::string subscriptText(const Place &What);
/// The type of the element that \p What names by its subscripts.
const Type &typeOf(const Place &What);
/// The subscripts of \p What, spelled so that no sum of a pointer's offsets can overflow.
std::vector<ExprRef> subscriptsOf(const Place &What);

struct Replacement {
  Place Old;
  /// The place that stands in for it.
  ExprRef New;
};

/// Whether each use of these elements can be replaced. The program may also reach one through its
/// address.
bool canReplaceElements(const Body &Statements, llvm::ArrayRef<Place> Elements);
/// Likewise for one element, whose address nothing takes.
bool canReplaceByValue(const Body &Statements, const Place &What);
void replaceElements(const Body &Statements, llvm::ArrayRef<Replacement> With);

} // namespace acc2cuda::ir

#endif
