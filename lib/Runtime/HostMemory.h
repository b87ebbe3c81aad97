// Reads and compares host memory that may not all be the program's, and may be large.
#ifndef ACC2CUDA_RUNTIME_HOSTMEMORY_H
#define ACC2CUDA_RUNTIME_HOSTMEMORY_H

#include "Runtime/PresentTable.h"

namespace acc2cuda::runtime {

/// How many of \p Count pages, from \p First in steps of \p Step, can be read before one cannot.
/// \p Name is for the error if the system does not tell.
std::size_t readablePages(const char *Name, Address First, std::ptrdiff_t Step, std::size_t Count);

/// A large one is used again, since its first use takes longer than a transfer of its size.
HostBuffer hostBuffer(std::size_t Size);
HostBuffer snapshotOf(const char *Name, Range Host);

/// Stores in \p Home the bytes in which \p After differs from \p Before. Returns whether any do.
bool storeChanges(char *Home, const char *Before, const char *After, std::size_t Size);

} // namespace acc2cuda::runtime

#endif
