// Calls through pointers, and virtual calls, in device code. What the host has made holds the
// host's addresses, so the end of each file has functions that compare those with the ones that it
// knows.
#ifndef ACC2CUDA_DISPATCH_H
#define ACC2CUDA_DISPATCH_H

#include "acc2cuda/Region.h"
#include "acc2cuda/Routines.h"

namespace acc2cuda {

/// An unknown target stops the kernel if there is a \p Call, and else keeps its address.
template <typename Function>
static __device__ Function *targetOnDevice(Function *Pointer, library::At *Call);

/// The CUDA file of a C program has copies of its functions, which host versions name.
template <typename Function> static Function *copyOnHost(Function *Pointer);

/// \p Number tells the virtual functions of a file apart.
template <int Number, typename Result, typename Object, typename... Arguments>
static __device__ Result dispatch(Object *Self, Arguments &&...Values);

template <typename Object> static __device__ bool isOfHost(Object *Self);

/// The code of a member function. A pointer to the member starts with its address.
struct Method;

template <typename Pointer> __host__ __device__ Method *codeOf(Pointer Member) {
  Method *Code = nullptr;
  memcpy(static_cast<void *>(&Code), &Member, sizeof(void *));
  return Code;
}

template <typename Pointer>
static __device__ Pointer memberOnDevice(Pointer Member, library::At *Call) {
  Method *Code = targetOnDevice(codeOf(Member), Call);
  memcpy(&Member, static_cast<void *>(&Code), sizeof(void *));
  return Member;
}

/// The operand of `delete`. The device's heap cannot take back what the host has made.
template <typename Object>
static __host__ __device__ Object *ownObject(Object *Self, [[maybe_unused]] library::At Place) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_polymorphic_v<Object>)
    if (Self && isOfHost(Self))
      Place.stop("a kernel deleted an object that the host made");
#endif
  return Self;
}

/// The function that \p Callee stands for on the side that runs. Another instance of a template may
/// pass an object.
template <typename T>
static __host__ __device__ constexpr decltype(auto) target(T &&Callee,
                                                           [[maybe_unused]] library::At Call) {
  if constexpr (std::is_function_v<std::remove_pointer_t<std::decay_t<T>>>) {
    const std::decay_t<T> Pointer = Callee;
    return __builtin_is_constant_evaluated()
               ? +Pointer
               : ACC2CUDA_BY_SIDE(targetOnDevice(Pointer, &Call), +Pointer);
  } else if constexpr (std::is_member_function_pointer_v<std::decay_t<T>>) {
    using Pointer = std::decay_t<T>;
    return __builtin_is_constant_evaluated()
               ? Pointer(Callee)
               : ACC2CUDA_BY_SIDE(memberOnDevice<Pointer>(Callee, &Call), Pointer(Callee));
  } else {
    return static_cast<T &&>(Callee);
  }
}

/// Likewise for comparing, since the host and the device have different addresses for a function.
template <typename T> static __host__ __device__ constexpr decltype(auto) comparable(T &&Value) {
  if constexpr (std::is_function_v<std::remove_pointer_t<std::decay_t<T>>>) {
    const std::decay_t<T> Pointer = Value;
    return __builtin_is_constant_evaluated()
               ? +Pointer
               : ACC2CUDA_BY_SIDE(targetOnDevice(Pointer, nullptr), copyOnHost(Pointer));
  } else if constexpr (std::is_member_function_pointer_v<std::decay_t<T>>) {
    using Pointer = std::decay_t<T>;
    return __builtin_is_constant_evaluated()
               ? Pointer(Value)
               : ACC2CUDA_BY_SIDE(memberOnDevice<Pointer>(Value, nullptr), Pointer(Value));
  } else {
    return static_cast<T &&>(Value);
  }
}

/// Whether the virtual table of \p Object is \p Offset bytes into \p Table, which may be null.
__device__ inline bool hasTable(const volatile void *Object, const void *Table, int Offset) {
  const char *Own = nullptr;
  memcpy(static_cast<void *>(&Own), const_cast<const void *>(Object), sizeof Own);
  return Table != nullptr && Own == static_cast<const char *>(Table) + Offset;
}

template <typename Derived, typename Base> __device__ auto *asDerived(Base *Object) {
  return static_cast<std::conditional_t<std::is_const_v<Base>, const Derived, Derived> *>(Object);
}

} // namespace acc2cuda

/// Declares \p Name, which device code reads as that address of the host.
#define ACC2CUDA_HOST_ADDRESS(Name, ...)                                                           \
  static __device__ void *Name;                                                                    \
  ACC2CUDA_EARLY static const acc2cuda::HostAddress Name##_known(static_cast<const void *>(&Name), \
                                                                 (const void *)(__VA_ARGS__))

/// Likewise for the host's table of a class. It is null if the program makes no such object.
#define ACC2CUDA_VIRTUAL_TABLE(Name, Symbol)                                                       \
  static char Name##_symbol __attribute__((weakref(Symbol)));                                      \
  ACC2CUDA_HOST_ADDRESS(Name, &Name##_symbol)

#endif
