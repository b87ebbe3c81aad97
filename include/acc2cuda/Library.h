// What stands for output, `exit`, `malloc` and `new` in code that may run on a GPU. CUDA's own lose
// output and run out of memory in silence. Elsewhere these are the C library's.
#ifndef ACC2CUDA_LIBRARY_H
#define ACC2CUDA_LIBRARY_H

#include "acc2cuda/Cuda.h"
#include "acc2cuda/Resources.h"
#include "openacc.h"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <type_traits>

namespace acc2cuda {

/// Null until a region has needed it. As a template, it exists only in the files that use it.
template <typename = void> static __device__ Resources *ResourcesOfFile = nullptr;

namespace detail {

using Word = unsigned long long;

template <typename T> __device__ Word asWord(T Value) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto Number = static_cast<double>(Value);
    Word Bits = 0;
    memcpy(&Bits, &Number, sizeof Bits);
    return Bits;
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return reinterpret_cast<Word>(Value);
  } else {
    return static_cast<Word>(Value);
  }
}

/// \p Most is negative if only a null ends the text.
template <typename Sink> __device__ void putText(const char *Text, long long Most, Sink &Put) {
  for (long long Position = 0;;) {
    Word Letters = 0;
    for (unsigned Shift = 0; Shift < 64; Shift += 8, ++Position) {
      if (Position == Most || Text[Position] == '\0')
        return Put(Letters);
      Letters |= static_cast<Word>(static_cast<unsigned char>(Text[Position])) << Shift;
    }
    Put(Letters);
  }
}

__device__ inline bool modifiesConversion(char Letter) {
  for (const char *Known = "0123456789.*-+ #'hlLjztq"; *Known != '\0'; ++Known)
    if (*Known == Letter)
      return true;
  return false;
}

/// Gives \p Put the words of a record of Resources::Output, after its length.
template <typename Sink>
__device__ void putRecord(const char *Format, const Word *Values, const Word *End, Sink Put) {
  const auto Next = [&] { return Values == End ? 0 : *Values++; };
  putText(Format, -1, Put);
  for (const char *At = Format; *At != '\0';) {
    if (*At++ != '%')
      continue;
    long long Precision = -1;
    for (; modifiesConversion(*At); ++At) {
      if (*At == '.') {
        Precision = 0;
      } else if (*At == '*') {
        const Word Size = Next();
        Put(Size);
        Precision = Precision < 0 ? Precision : static_cast<int>(Size);
      } else if (Precision >= 0 && *At >= '0' && *At <= '9') {
        Precision = Precision * 10 + (*At - '0');
      }
    }
    if (*At == 's') {
      const auto *Text = reinterpret_cast<const char *>(Next()); // NOLINT(*-no-int-to-ptr)
      putText(Text ? Text : "(null)", Precision, Put);
    } else if (*At != '%' && *At != '\0') {
      Put(Next());
    }
    At += *At == '\0' ? 0 : 1;
  }
}

#ifdef __CUDACC__
/// Waits until the host has made room, so that a kernel can print any amount.
template <typename = void>
__device__ __noinline__ void send(Resources &Own, Word Stream, const char *Format,
                                  const Word *Values, const Word *End) {
  constexpr Word Ring = Resources::OutputWords;
  Word Length = 1;
  putRecord(Format, Values, End, [&](Word /*Value*/) { ++Length; });
  if (Length > Ring) {
    Own.ToHost->Exhausted = Prints;
    return;
  }
  const Word Start = atomicAdd(&Own.Claimed, Length);
  while (Start + Length - Own.ToHost->Taken > Ring)
    __nanosleep(1'000'000);
  __threadfence_system();
  Word Position = 1;
  putRecord(Format, Values, End, [&](Word Value) {
    if (Position < Length)
      Own.Output[(Start + Position++) % Ring] = Value;
  });
  __threadfence_system();
  Own.Output[Start % Ring] = Length + Stream;
}

/// Tells the host why the kernel may be about to fail.
__device__ inline void noteExhausted(const Resources *Own, Need What) {
  if (Own)
    Own->ToHost->Exhausted = What;
  __threadfence_system();
}
#endif

} // namespace detail

namespace library {

enum Stream : unsigned char { StandardOutput, StandardError };

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
template <typename... Types>
static __host__ __device__ int fprintf(Stream To, const char *Format, Types... Arguments) {
#ifdef __CUDA_ARCH__
  // A hand-written kernel may call a routine, and nobody listens then.
  if (Resources *Own = ResourcesOfFile<>; Own && Own->ToHost->IsListening) {
    const detail::Word Values[] = {detail::asWord(Arguments)..., 0};
    detail::send(*Own, To == StandardError ? Resources::ToErrors : 0, Format, Values,
                 Values + sizeof...(Types));
    return sizeof...(Types);
  }
  return ::printf(Format, Arguments...);
#else
  return std::fprintf(To == StandardError ? stderr : stdout, Format, Arguments...);
#endif
}
#pragma GCC diagnostic pop

template <typename... Types>
static __host__ __device__ int printf(const char *Format, Types... Arguments) {
  return library::fprintf(StandardOutput, Format, Arguments...);
}

template <typename = void> static __host__ __device__ int fputs(const char *Text, Stream To) {
  return library::fprintf(To, "%s", Text);
}

template <typename = void> static __host__ __device__ int puts(const char *Text) {
  return library::printf("%s\n", Text);
}

template <typename = void> static __host__ __device__ int putchar(int Letter) {
  library::printf("%c", Letter);
  return static_cast<unsigned char>(Letter);
}

/// A kernel's output is on its way as soon as it is printed.
__host__ __device__ inline int fflush([[maybe_unused]] Stream Which) {
#ifdef __CUDA_ARCH__
  return 0;
#else
  return std::fflush(Which == StandardError ? stderr : stdout);
#endif
}

/// The line of a call that ends the program. In a kernel that is an error, whatever its status.
class At {
public:
  __host__ __device__ constexpr At(const char *File, int Line) : File(File), Line(Line) {}

  [[noreturn]] __host__ __device__ void abort() const {
    stopKernel("a kernel called 'abort'");
#ifndef __CUDA_ARCH__
    std::abort();
#else
    __builtin_unreachable();
#endif
  }

  [[noreturn]] __host__ __device__ void exit([[maybe_unused]] int Status) const {
    stopKernel("a kernel called 'exit'");
#ifndef __CUDA_ARCH__
    std::exit(Status);
#else
    __builtin_unreachable();
#endif
  }

  /// For device code alone.
  [[noreturn]] __device__ void stop(const char *Message) const {
    stopKernel(Message);
    __builtin_unreachable();
  }

  /// Likewise.
  [[noreturn]] __host__ __device__ void stopAtThrow() const {
    stopKernel("a kernel threw an exception");
    __builtin_unreachable();
  }

  /// It returns on the host.
  __host__ __device__ void stopKernel([[maybe_unused]] const char *Message) const {
#ifdef __CUDA_ARCH__
    __assert_fail(Message, File, Line, "");
    __trap();
#else
    if (!acc_on_device(acc_device_not_host))
      return;
    std::fprintf(stderr, "%s:%d: error: %s\n", File, Line, Message);
    std::fflush(nullptr);
    std::_Exit(1);
#endif
  }

private:
  const char *File;
  int Line;
};

} // namespace library

template <typename Unused = void> static __host__ __device__ void *allocate(std::size_t Bytes) {
  void *Memory = malloc(Bytes);
#ifdef __CUDA_ARCH__
  if (!Memory && Bytes != 0)
    detail::noteExhausted(ResourcesOfFile<Unused>, Allocates);
#endif
  return Memory;
}

/// The placement argument of a `new` that stops the kernel if the heap is full.
struct Heap {
  __host__ __device__ void *checked(void *Memory, [[maybe_unused]] std::size_t Bytes) const {
#ifdef __CUDA_ARCH__
    if (!Memory && Bytes != 0) {
      detail::noteExhausted(Own, Allocates);
      __trap();
    }
#endif
    return Memory;
  }

  const Resources *Own;
};

template <typename Unused = void> static __host__ __device__ Heap heap() {
#ifdef __CUDA_ARCH__
  return {ResourcesOfFile<Unused>};
#else
  return {nullptr};
#endif
}

/// A variable of a function, if it is too large for a thread's stack. It has no constructor.
template <typename T> struct InHeap {
  __host__ __device__ explicit InHeap(Heap From)
      : Object(static_cast<T *>(From.checked(::operator new(sizeof(T)), sizeof(T)))) {}
  InHeap(const InHeap &) = delete;
  InHeap &operator=(const InHeap &) = delete;
  __host__ __device__ ~InHeap() { ::operator delete(Object); }

  T *Object;
};

/// Starts a function that may recurse. It stops the kernel before the stack runs out.
template <typename Unused = void> static __host__ __device__ void checkStack() {
#ifdef __CUDA_ARCH__
  // A stack grows down from the end of the 16 MiB of local addresses.
  constexpr unsigned long long Top = 1 << 24, Deepest = 1 << 20;
  unsigned long long Now = 0;
  asm volatile("stacksave.u64 %0;" : "=l"(Now));
  const unsigned long long Used = Top - Now % Top;
  if (const Resources *Own = ResourcesOfFile<Unused>;
      Own && Own->StackBytes != 0 && Used > Own->StackBytes && Used < Deepest) {
    detail::noteExhausted(Own, Recurses);
    __trap();
  }
#endif
}

} // namespace acc2cuda

__host__ __device__ inline void *operator new(std::size_t Bytes, acc2cuda::Heap From) {
  return From.checked(::operator new(Bytes), Bytes);
}
__host__ __device__ inline void *operator new[](std::size_t Bytes, acc2cuda::Heap From) {
  return From.checked(::operator new[](Bytes), Bytes);
}
// For a constructor that throws.
__host__ __device__ inline void operator delete(void *Memory, acc2cuda::Heap /*From*/) {
  ::operator delete(Memory);
}
__host__ __device__ inline void operator delete[](void *Memory, acc2cuda::Heap /*From*/) {
  ::operator delete[](Memory);
}

#endif
