// Asks isl when two iterations of a loop touch the same element.
#ifndef ACC2CUDA_ANALYSIS_COLLISIONS_H
#define ACC2CUDA_ANALYSIS_COLLISIONS_H

#include "Analysis/IntegerSets.h"
#include "Analysis/Strides.h"

namespace acc2cuda::analysis {

class Collisions {
public:
  Collisions(ir::Loop &Tested, const Summary &Facts);

  /// The host values for which two different iterations may.
  IntegerSet between(const Reference &First, const Reference &Second);
  /// Likewise for iterations of \p Nest, which starts with the tested loop, whose counters are not
  /// \p Distances further on in the second.
  IntegerSet atOtherDistances(llvm::ArrayRef<ir::Loop *> Nest, llvm::ArrayRef<int> Distances,
                              const Reference &First, const Reference &Second);
  /// A test that rules out \p Colliding where each loop of \p Nest has \p LeastTrips iterations.
  /// It is 1 if none is needed, and null if there is none.
  ir::ExprRef testIfLong(const IntegerSet &Colliding, llvm::ArrayRef<ir::Loop *> Nest,
                         int LeastTrips);
  /// Whether they do, whatever the host's values are, unless those make the loops short.
  bool isSure(const Reference &First, const Reference &Second);
  /// A test that rules out \p Colliding. Null if only short loops would pass it.
  ir::ExprRef testAgainst(const IntegerSet &Colliding, const Reference &Write,
                          const Reference &Other);
  /// The iterations of \p Nest, which starts with the tested loop, in which \p First may touch what
  /// \p Second touches in the other. Their coordinates rise as the loops run.
  IntegerRelation iterations(llvm::ArrayRef<ir::Loop *> Nest, const Reference &First,
                             const Reference &Second);

  bool isLoose() const { return Sets.isLoose(); }

  /// What the host must find true for the answers to hold.
  std::vector<ir::ExprRef> Premises;

private:
  Polynomial counter(const ir::Stmt &Loop, Instance Which);
  Condition apart(const ir::Stmt &Loop, int Distance);
  Condition differ();
  Condition inDomains(const Reference &First, const Reference &Second);
  Condition mayMeet(const Reference &First, const Reference &Second);
  IntegerSet busy(const Reference &Item);
  Polynomial difference(const Polynomial &InFirst, const Polynomial &InSecond);
  Condition mayBeEqual(const Reference &First, const Polynomial &Left, const Reference &Second,
                       const Polynomial &Right);
  Condition mayBeEqual(const Polynomial &Left, const Polynomial &Right);

  ir::Loop &Tested;
  const Summary &Facts;
  SymbolTest IsShared;
  Formulas Sets;
};

} // namespace acc2cuda::analysis

#endif
