// Generated code needs C++17. These edits keep the meaning of a file of an older standard in it.
#ifndef ACC2CUDA_FRONTEND_CXX_OLDERCXX_H
#define ACC2CUDA_FRONTEND_CXX_OLDERCXX_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

bool isOlderCxx(const Unit &Source);
/// Whether a program's own global name could be ambiguous with one that `std` has gained since
/// C++11.
bool isNewInStandardLibrary(llvm::StringRef Name);
/// Takes out what C++17 has dropped.
void lowerOlderCxx(Unit &Source);

} // namespace acc2cuda::frontend

#endif
