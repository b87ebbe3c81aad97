// A kernel is neither a member nor a friend, so the members that it names become public.
#ifndef ACC2CUDA_FRONTEND_CXX_ACCESS_H
#define ACC2CUDA_FRONTEND_CXX_ACCESS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Does nothing unless \p Member is a private or protected member of one of the user's classes.
void makePublic(const clang::NamedDecl &Member, Unit &Source);
/// Likewise for the nested classes that spell \p Ty.
void makePublic(clang::QualType Ty, Unit &Source);
/// Likewise for the types, enumerators and static members that \p Code names.
void makeNamesPublic(const clang::Stmt &Code, Unit &Source);

} // namespace acc2cuda::frontend

#endif
