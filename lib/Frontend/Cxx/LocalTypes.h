// A kernel stands outside its function, and could not name a type that is defined in it. Such a
// type moves to a namespace of its own before the kernels, and the function gets a `using`
// declaration.
#ifndef ACC2CUDA_FRONTEND_CXX_LOCALTYPES_H
#define ACC2CUDA_FRONTEND_CXX_LOCALTYPES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

void moveLocalTypes(Unit &Source);
/// The name that a type has once it has moved. Empty for any other.
std::string movedName(const clang::TagDecl &Tag);
/// A type of some function that \p Ty is or has among its template arguments, and that has not
/// moved.
const clang::TagDecl *localTypeIn(clang::QualType Ty);
/// Asks for a reading in which \p Tag stands at \p Place, before its function. Returns false if it
/// needs that function.
bool hoistLocalType(const clang::TagDecl &Tag, clang::SourceLocation Place, Unit &Source);

} // namespace acc2cuda::frontend

#endif
