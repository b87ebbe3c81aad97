// For functions that run on both sides, where the two must differ.
#ifndef ACC2CUDA_ROUTINES_H
#define ACC2CUDA_ROUTINES_H

#include "acc2cuda/Library.h"
#include "openacc.h"

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
// nvcc defines this function, which makes the file's kernels known to CUDA. With a priority it runs
// before the constructors of static objects in all files, which may start regions.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 114, 177
static void __sti____cudaRegisterAll() __attribute__((constructor(101)));
#pragma nv_diagnostic pop
__attribute__((constructor(102))) static void acc2cudaNoteModule() {
  acc2cuda::noteModule(&__dso_handle);
}
#endif

#if defined(__CUDA_ARCH__)
#define ACC2CUDA_BY_SIDE(OnDevice, OnHost) (OnDevice)
#elif defined(__CUDACC__)
#define ACC2CUDA_BY_SIDE(OnDevice, OnHost) (OnHost)
#else
#define ACC2CUDA_BY_SIDE(OnDevice, OnHost)                                                         \
  (acc_on_device(acc_device_not_host) ? (OnDevice) : (OnHost))
#endif

/// Statements that the device never reaches, and could not run.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_ON_HOST(...)
#else
#define ACC2CUDA_ON_HOST(...) __VA_ARGS__
#endif

/// The device has no exceptions, so there a `throw` stops the kernel.
#define ACC2CUDA_THROW(File, Line, ...)                                                            \
  ACC2CUDA_BY_SIDE(acc2cuda::library::At(File, Line).stopAtThrow(), (__VA_ARGS__))

namespace acc2cuda::detail {

template <typename T> struct ConstantCopy {
  T Value;
};

template <typename T> constexpr void copyConstant(T &To, const T &From) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t At = 0; At < std::extent_v<T>; ++At)
      copyConstant(To[At], From[At]);
  } else {
    To = From;
  }
}

template <typename T> constexpr ConstantCopy<T> copyOfConstant(const T &From) {
  if constexpr (std::is_array_v<T>) {
    ConstantCopy<T> Result{};
    copyConstant(Result.Value, From);
    return Result;
  } else {
    return {From};
  }
}

/// The host would have to name a `__device__` variable, and the constant may be private.
template <const auto &Constant> __device__ const auto &copyOnDevice() {
  static constexpr auto Copy = copyOfConstant(Constant);
  return Copy.Value;
}

template <const auto &Constant> __host__ __device__ constexpr auto valueOf() {
  constexpr auto Copy = copyOfConstant(Constant);
  return Copy;
}

/// \p Temporary serves in constant expressions, which cannot reach the device's copy.
template <const auto &Constant, typename Copy>
__host__ __device__ constexpr const auto &constantOnDevice(const Copy &Temporary) {
  return __builtin_is_constant_evaluated() ? Temporary.Value : copyOnDevice<Constant>();
}

template <auto *Global> static __device__ void *DeviceCopyOf;

} // namespace acc2cuda::detail

/// The pointer to the device's copy of a variable of a template.
#define ACC2CUDA_SYMBOL_OF(...) (acc2cuda::detail::DeviceCopyOf<&__VA_ARGS__>)

/// A `constexpr` variable whose address a function needs, and so the device's copy of it.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_CONSTANT(...)                                                                     \
  acc2cuda::detail::constantOnDevice<__VA_ARGS__>(acc2cuda::detail::valueOf<__VA_ARGS__>())
#else
#define ACC2CUDA_CONSTANT(...) __VA_ARGS__
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): Name is declared.
/// A global variable's copy on the side that runs. \p Symbol points to the device's.
#define ACC2CUDA_OWN_COPY(Global, Symbol)                                                          \
  (*ACC2CUDA_BY_SIDE(static_cast<decltype(&Global)>(Symbol), &Global))
/// Likewise for a pointer, whose value on the device is \p Symbol.
#define ACC2CUDA_OWN_POINTER(Global, Symbol)                                                       \
  ACC2CUDA_BY_SIDE(static_cast<decltype(+Global)>(Symbol), +Global)
/// These hide the variable by that.
#define ACC2CUDA_GLOBAL(Name, Global, Symbol) auto &Name = ACC2CUDA_OWN_COPY(Global, Symbol)
#define ACC2CUDA_GLOBAL_POINTER(Name, Global, Symbol)                                              \
  auto *Name = ACC2CUDA_OWN_POINTER(Global, Symbol)

// The simulator could call the host's version of a routine in another file, which a GPU cannot. So
// it needs a symbol from that file, whose name the linker shows if it is missing.
#ifndef ACC2CUDA_SIMULATOR
#define ACC2CUDA_HAS_ROUTINE(Name)
#define ACC2CUDA_NEEDS_ROUTINE(Name)
#else
#define ACC2CUDA_HAS_ROUTINE(Name)                                                                 \
  __attribute__((weak)) char acc_routine_directive_before_the_definition_of_##Name;
#define ACC2CUDA_NEEDS_ROUTINE(Name)                                                               \
  extern char acc_routine_directive_before_the_definition_of_##Name;                               \
  __attribute__((used)) static char *acc2cuda_needs_##Name =                                       \
      &acc_routine_directive_before_the_definition_of_##Name;
#endif

// For the CUDA file of a C program, whose host file has the host's version of each function.
// ACC2CUDA_SYMBOL gives the host's name, and ACC2CUDA_EXPORT offers a routine to other files.
#if defined(__CUDA_ARCH__)
#define ACC2CUDA_SYMBOL(Name)
#define ACC2CUDA_EXPORT(Result, Name, NameInC, Parameters, Arguments)                              \
  namespace acc2cuda_exports {                                                                     \
  extern "C" __device__ Result Name Parameters { return ::Name Arguments; }                        \
  }
#elif defined(__CUDACC__)
#define ACC2CUDA_SYMBOL(Name) __asm__(Name)
#define ACC2CUDA_EXPORT(Result, Name, NameInC, Parameters, Arguments)
#else
#define ACC2CUDA_SYMBOL(Name) __asm__(Name)
#define ACC2CUDA_EXPORT(Result, Name, NameInC, Parameters, Arguments)                              \
  extern "C" Result acc2cuda_device_##NameInC Parameters { return Name Arguments; }
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
