// Deep copies. A clause on an object also maps the vectors and smart pointers in it that device
// code reaches, and the rest of an object whose class a virtual call has to tell.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_OWNEDDATA_H
#define ACC2CUDA_FRONTEND_CLAUSES_OWNEDDATA_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// Whether device code, as far as it has been read, reaches such data through an object of the
/// type.
bool ownsData(clang::QualType Ty, const Unit &Source);
/// Whether device code may use \p Field of an object that it gets.
bool isReached(const clang::FieldDecl &Field, const Unit &Source);
/// Fills in ir::Variable::Owned for the region's variables. All device code must have been read.
void describeOwnedData(ir::Region &Code, Unit &Source);

} // namespace acc2cuda::frontend

#endif
