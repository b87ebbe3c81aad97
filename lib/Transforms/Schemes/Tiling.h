// What the passes that give a whole nest a scheme of its own have in common. Each one matches the
// nest before it has levels, and leaves an ir::Scheme, which lower-loops carries out.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_TILING_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_TILING_H

#include "Analysis/Summary.h"
#include "IR/Region.h"
#include "Transforms/Mapping/LevelPolicy.h"

namespace acc2cuda::transforms {

/// The independent loops that are all of the kernel, if the host can count them and no clause gives
/// a size, but for a `vector_length` that equals the \p Threads of a gang. Otherwise empty.
Chain freeNest(const ir::Region &Code, ir::Launch &Kernel, std::int64_t Threads);
/// Like freeNest, whatever the `vector_length`.
Chain freeNestOfAnyLength(const ir::Region &Code, ir::Launch &Kernel);
/// Whether the loop is known to fill less than a quarter of \p Width.
bool isNarrow(const ir::Loop &Node, std::int64_t Width);
/// Makes each thread run the loops among \p Statements by itself.
void keepInOrder(const ir::Body &Statements);

/// Two loops that are cut into squares, and the other loops of their nest.
struct SquaredNest {
  Chain Batches;
  ir::Loop *Rows = nullptr, *Columns = nullptr;

  SquaredNest() = default;
  SquaredNest(const Chain &Loops, const ir::Squares &Tile);

  bool isNarrowFor(int Side) const { return isNarrow(*Rows, Side) || isNarrow(*Columns, Side); }
  /// One for each square.
  ir::ExprRef blocks(int Side) const;
  /// The host's test that squares pay. \p Sweep may be null.
  ir::ExprRef suits(const ir::Region &Code, int Side, ir::Loop *Sweep) const;
};

/// A body that has one loop among other statements.
struct SweptBody {
  ir::Body Before;
  ir::Loop *Sweep = nullptr;
  ir::Body After;
};
/// The private variables of \p Outer become declarations. The sweep is null if there is none.
SweptBody splitAtSweep(const ir::Loop &Outer);
/// Likewise, but it is also null if the host cannot count it, or if what precedes it stores to
/// memory or cannot be repeated.
SweptBody findSweep(const ir::Loop &Outer, const ir::Launch &Kernel);
bool storesToMemory(const ir::Body &Statements);
/// By anything but a constant. Cells that a scheme adds to a nest could then divide by zero.
bool dividesIntegers(const ir::Body &Statements);

/// Whether \p Statements are sure to read \p What, with these very subscripts.
bool surelyUses(const ir::Body &Statements, const ir::Place &What);
/// Whether it is a number of at most 8 bytes in the host's data, named by subscripts alone.
bool isPlainElement(const analysis::Reference &Item);
/// Whether the address moves by a fixed amount from each iteration of the loops to the next.
bool isAffineIn(const analysis::Reference &Item, llvm::ArrayRef<const ir::Loop *> Loops,
                const analysis::Summary &Facts);
/// Whether that amount is one element. This is an estimate, since it overlooks wrapping.
bool isContiguousIn(const analysis::Reference &Item, const ir::Loop &Node,
                    const analysis::Summary &Facts);

/// The statements that compute a scalar, once, from indices and other such scalars. They can be
/// repeated anywhere.
ir::Body definitionsIn(const ir::Body &Statements, const ir::Body &Whole);
/// Whether the subscripts use nothing that \p Nest declares, but its indices and \p Definitions.
bool isComputable(const ir::Place &What, const ir::Body &Definitions,
                  llvm::ArrayRef<ir::Loop *> Nest);
/// \p Statements after as many of \p Definitions as they need.
ir::Body withDefinitions(const ir::Body &Definitions, ir::Body Statements);
/// Once their elements are replaced, statements may no longer need the scalars of the subscripts.
ir::Body withoutUnusedDefinitions(ir::Body Statements);
/// Statements that ask the cache for the farthest element of each array that \p Statements are sure
/// to read.
ir::Body prefetchesFor(const ir::Body &Statements);
/// The index of \p Node after \p Steps iterations.
ir::StmtRef indexAt(const ir::Loop &Node, const ir::ExprRef &Steps);
/// The indices of \p Loops, at \p Position in their joint sequence.
ir::Body indicesAt(llvm::ArrayRef<ir::Loop *> Loops, ir::ExprRef Position);
/// \p Indices and then \p Statements, in which a `continue` now leads to their end.
ir::Body oneIteration(ir::Body Indices, ir::Body Statements);
/// `Call([&](Parameters) { Statements });`, where \p Call has opened the parenthesis.
ir::StmtRef withLambda(const ir::ExprRef &Call, std::vector<ir::Variable *> Parameters,
                       ir::Body Statements);
/// `const auto Name = [&](Parameters) { Statements };`. One parameter may be \p ByReference.
ir::StmtRef namedLambda(const std::string &Name, const std::vector<ir::Variable *> &Parameters,
                        ir::Body Statements, const ir::Variable *ByReference = nullptr);
/// A declaration that brings its own brackets.
ir::StmtRef construct(ir::Variable *Var, const std::vector<ir::ExprRef> &Arguments);

// Each gives the statements that take the place of \p Loops, the nest of \p Kernel.
ir::Body lower(const ir::OrderedRuns &Plan, const Chain &Loops, ir::Launch &Kernel,
               ir::Region &Code);
ir::Body lower(const ir::Contraction &Plan, const Chain &Loops, ir::Launch &Kernel,
               ir::Region &Code);
ir::Body lower(const ir::Transpose &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::AllPairs &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::Packets &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::Patches &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::Scan &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::Wavefront &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);
ir::Body lower(const ir::WholeGangs &Plan, const Chain &Loops, ir::Launch &Kernel,
               ir::Region &Code);
ir::Body lower(const ir::Lines &Plan, const Chain &Loops, ir::Launch &Kernel, ir::Region &Code);

} // namespace acc2cuda::transforms

#endif
