// The pairs of references that a dependence test must put to isl. Most need no such question.
#ifndef ACC2CUDA_ANALYSIS_RIVALS_H
#define ACC2CUDA_ANALYSIS_RIVALS_H

#include "Analysis/Strides.h"

namespace acc2cuda::analysis {

/// Two references to one object.
struct Rivals {
  const Reference *Write, *Other;
};

/// Holds for the symbols that keep their value while \p Outer runs.
SymbolTest isSteadyIn(ir::Loop &Outer);

/// The references to each object that one of \p References writes.
std::vector<std::vector<const Reference *>>
byWrittenObject(const std::vector<const Reference *> &References);

enum class Meetings : unsigned char { BetweenIterations, WithinIterationsToo };

/// Visits the pairs that may touch the same memory in \p Loop, until \p Visit returns false. Of the
/// pairs that would meet in the same iterations, it visits one.
void forEachRivalry(const std::vector<const Reference *> &References, ir::Loop &Loop,
                    Meetings Wanted, const Summary &Facts,
                    llvm::function_ref<bool(const Rivals &)> Visit);

} // namespace acc2cuda::analysis

#endif
