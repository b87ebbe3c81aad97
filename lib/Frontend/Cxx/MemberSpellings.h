// Asks for another reading of the program, in which members are named in a way that suits kernels.
#ifndef ACC2CUDA_FRONTEND_CXX_MEMBERSPELLINGS_H
#define ACC2CUDA_FRONTEND_CXX_MEMBERSPELLINGS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// `Class::count` for `object.count`, unless that is only a constant's value. Returns false if the
/// two could differ.
bool nameStatically(const clang::MemberExpr &Use, const clang::VarDecl &Var, Unit &Source);

/// `(*this).p` for each `p` in \p Construct, or in all regions if that is null. They then use the
/// member in the device's copy of the object. Returns false if there is none that can be changed.
bool nameThroughObject(const Directive *Construct, const clang::FieldDecl &Field, Unit &Source);

} // namespace acc2cuda::frontend

#endif
