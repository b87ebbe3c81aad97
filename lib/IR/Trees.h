// Walks, compares and rewrites expression trees, by their structure and never by their text.
#ifndef ACC2CUDA_IR_TREES_H
#define ACC2CUDA_IR_TREES_H

#include "IR/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace acc2cuda::ir {

/// Visits parents before their operands.
void walk(const ExprRef &Code, llvm::function_ref<void(const Expr &)> Visit);

/// Whether both compute the same from the same variables, however they are spelled.
bool areSame(const ExprRef &First, const ExprRef &Second);
/// Likewise, where variables of one name count as the same.
bool areSameByName(const ExprRef &First, const ExprRef &Second);
/// Whether both are in one variable's data, at the same subscripts.
bool areSameElement(const Place &First, const Place &Second);
bool hasSame(llvm::ArrayRef<ExprRef> List, const ExprRef &Code);

/// Gives what takes the place of a node, or null to go on with its operands.
using Mutator = llvm::function_ref<ExprRef(const ExprRef &)>;
/// \p Code with those changes. One that falls inside a macro or an inlined call expands that use.
/// Null if the text does not show a part that has to change.
ExprRef mutate(const ExprRef &Code, Mutator Replace);
/// \p Code with \p New in place of \p Old. It is null only if their names differ, as for mutate.
/// If \p Old is a pointer and \p New an array, the array takes the place of its target.
ExprRef rebind(const ExprRef &Code, const Variable *Old, Variable *New);

} // namespace acc2cuda::ir

#endif
