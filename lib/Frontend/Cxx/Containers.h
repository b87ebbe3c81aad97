// The standard's contiguous containers. A region takes the elements of one from outside as a
// pointer and a length, which the passes can reason about and which need no device code from a
// header.
#ifndef ACC2CUDA_FRONTEND_CXX_CONTAINERS_H
#define ACC2CUDA_FRONTEND_CXX_CONTAINERS_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::frontend {

/// The element type of a `std::vector`, `std::array` or `std::span`. Null for any other type.
clang::QualType elementOfContainer(clang::QualType Ty);
bool isStandardArray(clang::QualType Ty);

/// A call to one of the members that kernels can have.
struct ContainerCall {
  enum Member : unsigned char { Element, Data, Size };
  Member Kind;
  const clang::Expr *Object, *Index;
};

std::optional<ContainerCall> matchContainerCall(const clang::Expr &Code);

} // namespace acc2cuda::frontend

#endif
