// A region may get an object, such as a functor or the tree of an expression template, whose member
// functions follow its pointers and references. These clauses make an implicit copy of it usable.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_INNERPOINTERS_H
#define ACC2CUDA_FRONTEND_CLAUSES_INNERPOINTERS_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// Notes the casts to a derived class in \p Code, which is device code.
void noteDowncasts(const clang::Stmt *Code, Unit &Source);
/// Whether device code may take an object of the type for a larger one.
bool mayBeLarger(clang::QualType Ty, const Unit &Source);

/// What a reference among the members names.
struct Referent {
  std::string Name;
  clang::QualType Ty;
  /// Device code may store to it through that reference.
  bool MayChange = false;
  /// It is a pointer, and some device code does.
  bool IsMoved = false;
};

/// Adds clauses that attach each pointer of \p Object, and map what its references name.
/// If it is the base of a class that passes itself as a template argument, they map all of that.
/// Returns false, and adds none, if the type does not show all that the object leads to.
bool followInnerPointers(const std::string &Object, const std::string &Name, clang::QualType Ty,
                         bool IsReference, Unit &Source, ir::Region &Code,
                         std::vector<Referent> &Referents);

} // namespace acc2cuda::frontend

#endif
