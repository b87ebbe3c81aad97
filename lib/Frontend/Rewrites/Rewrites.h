// Forms that device code supports by having the program read again in a simpler spelling. Each
// function that returns a bool says whether it has asked for that. If not, its caller has to
// report the form.
#ifndef ACC2CUDA_FRONTEND_REWRITES_REWRITES_H
#define ACC2CUDA_FRONTEND_REWRITES_REWRITES_H

#include "Frontend/Unit.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

/// A compute construct inside another becomes loops of the outer one.
void dissolveNestedRegions(Unit &Source);
/// Gives the instances that have packs as long as those of \p Construct a copy of it, in which each
/// expansion of a pack is written out.
bool expandPacks(const Directive &Construct, Unit &Source);

/// A reduction on an array that is a member or a row gets a pointer to it.
bool nameReducedArray(const Directive &Written, const DataItem &Item, Unit &Source);
/// Makes each update of a reduced section of an array of pointers atomic. It asks for nothing, and
/// returns true, if they all are.
bool reduceAtomically(const Directive &Written, const DataItem &Item, ir::ReductionOp Op,
                      Unit &Source);
/// A private section of an array of pointers becomes two arrays of the code that uses it.
bool declarePrivateRows(const Directive &Written, const DataItem &Item, Unit &Source);

/// A `static` or `extern` variable moves in front of its function.
bool hoistVariable(const clang::VarDecl &Var, bool IsInRegion, Unit &Source);
/// An array whose rows have a variable length gets one dimension for them all.
bool flattenRows(const clang::VarDecl &Var, Unit &Source);
/// A structured binding that copies an array becomes a variable for each element.
bool splitBinding(const clang::DecompositionDecl &Whole, Unit &Source);
/// The struct or union in \p Ty gets a name and a declaration of its own.
bool nameType(clang::QualType Ty, Unit &Source);

/// The macros of `<tgmath.h>` become the functions that they choose.
void resolveGenericMath(Unit &Source);
/// An operator or a conversion that is a member gets called by its name.
bool callByName(const clang::CallExpr &Call, Unit &Source);
/// The lambdas that the program converts to the type \p Pointer become functions.
bool makePlainFunctions(clang::QualType Pointer, Unit &Source);

} // namespace acc2cuda::frontend

#endif
