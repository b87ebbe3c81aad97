// The CUDA runtime with two GPUs that run nothing. A launch keeps its stream busy until something
// waits for it. It has CUDA's rules for the current device, streams, forks, limits and the exit.
// MOCK_LACKS_CONCURRENT_ACCESS gives GPUs that share managed memory only while they are idle.
#include <cuda_runtime_api.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

struct CUstream_st {
  int Given = 0, Done = 0;
  bool IsDestroyed = false;
};

struct CUevent_st {
  std::map<cudaStream_t, int> Work;
};

struct CUgraph_st {
  int Kernels = 0;
};

struct CUgraphExec_st : CUgraph_st {};

namespace {

struct State {
  std::recursive_mutex Lock;
  pid_t Process = 0;
  bool HasEnded = false;
  std::map<char *, std::pair<size_t, cudaMemoryType>> Memory;
  std::set<cudaStream_t> Streams;
  std::set<const void *> Symbols;
  std::map<cudaLimit, size_t> Limits{{cudaLimitStackSize, 1024},
                                     {cudaLimitMallocHeapSize, 8 << 20}};
  int Allocations = 0;
};

State &state() {
  static auto &Instance = *new State;
  return Instance;
}

constexpr size_t Total = size_t{16} << 30;
thread_local int Current = 0;

bool isConcurrent() { return !std::getenv("MOCK_LACKS_CONCURRENT_ACCESS"); }

void protectManaged(bool IsUsable) {
  for (const auto &[Start, Block] : state().Memory)
    if (Block.second == cudaMemoryTypeManaged)
      mprotect(Start, Block.first, IsUsable ? PROT_READ | PROT_WRITE : PROT_NONE);
}

/// Starts CUDA, unless that is no longer possible.
cudaError_t enter() {
  if (state().Process == 0) {
    state().Process = getpid();
    // The handler of a shared library, as the driver's is.
    on_exit(
        [](int, void *) {
          state().HasEnded = true;
          protectManaged(false);
        },
        nullptr);
  }
  if (state().Process != getpid())
    return cudaErrorInitializationError;
  return state().HasEnded ? cudaErrorCudartUnloading : cudaSuccess;
}

cudaStream_t alive(cudaStream_t On) {
  if (On && On->IsDestroyed) {
    std::fputs("mock: a destroyed stream is used\n", stderr);
    std::abort();
  }
  return On;
}

/// The null stream stands for all.
CUevent_st workOf(cudaStream_t On) {
  CUevent_st Found;
  for (cudaStream_t Item : state().Streams)
    if (!alive(On) || Item == On)
      Found.Work[Item] = Item->Given;
  return Found;
}

cudaError_t query(const CUevent_st &Event) {
  for (const auto &[On, Given] : Event.Work)
    if (On->Done < Given)
      return cudaErrorNotReady;
  return cudaSuccess;
}

void finish(const CUevent_st &Event) {
  for (const auto &[On, Given] : Event.Work)
    On->Done = std::max(On->Done, Given);
  protectManaged(true);
}

void *allocate(size_t Bytes, cudaMemoryType Kind) {
  void *Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  state().Memory[static_cast<char *>(Start)] = {Bytes, Kind};
  return Start;
}

void release(void *Start) {
  finish(workOf(nullptr));
  const auto Block = state().Memory.extract(static_cast<char *>(Start));
  munmap(Start, Block.mapped().first);
}

size_t freeBytes() {
  size_t Free = Total;
  for (const auto &[Start, Block] : state().Memory)
    Free -= Block.second == cudaMemoryTypeDevice ? Block.first : 0;
  return Free;
}

cudaMemoryType kindOf(const void *Address) {
  for (const auto &[Start, Block] : state().Memory)
    if (Address >= Start && Address < Start + Block.first)
      return Block.second;
  return cudaMemoryTypeUnregistered;
}

int getContext(void **Context) {
  *Context = &state();
  return 0;
}

int recordContext(void * /*Context*/, cudaEvent_t Event) {
  *Event = workOf(nullptr);
  return 0;
}

} // namespace

/// Defines a function that succeeds unless its statements return something else.
#define MOCK(Signature, ...)                                                                       \
  cudaError_t Signature {                                                                          \
    const std::scoped_lock Guard(state().Lock);                                                    \
    if (const cudaError_t Status = enter())                                                        \
      return Status;                                                                               \
    __VA_ARGS__;                                                                                   \
    return cudaSuccess;                                                                            \
  }

// clang-format off
extern "C" {

int mockAllocations() { return state().Allocations; }

MOCK(cudaGetDeviceCount(int *Count), *Count = 2)
MOCK(cudaGetDevice(int *Number), *Number = Current)
MOCK(cudaSetDevice(int Number), Current = Number)
MOCK(cudaDriverGetVersion(int *Version), *Version = CUDART_VERSION)
MOCK(cudaGetDeviceProperties(cudaDeviceProp *Found, int),
     Found->totalGlobalMem = Total;
     Found->multiProcessorCount = 16;
     Found->maxThreadsPerMultiProcessor = 1024;
     Found->concurrentManagedAccess = isConcurrent())
MOCK(cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Which, int),
     *Value = Which == cudaDevAttrConcurrentManagedAccess ? isConcurrent() : Which != cudaDevAttrPageableMemoryAccess)
MOCK(cudaDeviceGetLimit(size_t *Bytes, cudaLimit Which), *Bytes = state().Limits[Which])
MOCK(cudaDeviceSetLimit(cudaLimit Which, size_t Bytes),
     if (Bytes >= (Which == cudaLimitStackSize ? 512 << 10 : Total))
       return cudaErrorInvalidValue;
     finish(workOf(nullptr));
     state().Limits[Which] = Bytes)
MOCK(cudaGetDriverEntryPointByVersion(const char *Name, void **Function, unsigned, unsigned long long,
                                      cudaDriverEntryPointQueryResult *),
     *Function = std::strcmp(Name, "cuCtxGetCurrent") == 0 ? (void *)getContext : (void *)recordContext)
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char *cudaGetErrorName(cudaError_t) { return "mock error"; }
const char *cudaGetErrorString(cudaError_t) { return "mock error"; }

MOCK(cudaMemGetInfo(size_t *Free, size_t *All), *Free = freeBytes(); *All = Total)
MOCK(cudaMalloc(void **Start, size_t Bytes),
     if (Bytes > freeBytes())
       return cudaErrorMemoryAllocation;
     ++state().Allocations;
     *Start = allocate(Bytes, cudaMemoryTypeDevice))
MOCK(cudaMallocManaged(void **Start, size_t Bytes, unsigned), *Start = allocate(Bytes, cudaMemoryTypeManaged))
MOCK(cudaMallocHost(void **Start, size_t Bytes), *Start = allocate(Bytes, cudaMemoryTypeHost))
MOCK(cudaHostAlloc(void **Start, size_t Bytes, unsigned), *Start = allocate(Bytes, cudaMemoryTypeHost))
MOCK(cudaFree(void *Start), release(Start))
MOCK(cudaFreeHost(void *Start), release(Start))
MOCK(cudaHostRegister(void *Start, size_t Bytes, unsigned), state().Memory[(char *)Start] = {Bytes, cudaMemoryTypeHost})
MOCK(cudaHostUnregister(void *Start), state().Memory.erase((char *)Start))
MOCK(cudaPointerGetAttributes(cudaPointerAttributes *Found, const void *Address), Found->type = kindOf(Address))
MOCK(cudaMemPrefetchAsync(const void *Address, size_t, cudaMemLocation, unsigned, cudaStream_t),
     if (!isConcurrent() || kindOf(Address) != cudaMemoryTypeManaged)
       return cudaErrorInvalidDevice)

MOCK(cudaMemcpy(void *To, const void *From, size_t Bytes, cudaMemcpyKind), std::memcpy(To, From, Bytes))
MOCK(cudaMemcpyAsync(void *To, const void *From, size_t Bytes, cudaMemcpyKind, cudaStream_t On),
     alive(On);
     std::memcpy(To, From, Bytes))
MOCK(cudaMemcpyToSymbol(const void *Symbol, const void *, size_t, size_t, cudaMemcpyKind),
     if (state().Symbols.count(Symbol) == 0)
       return cudaErrorInvalidSymbol)
MOCK(cudaMemsetAsync(void *Start, int Value, size_t Bytes, cudaStream_t), std::memset(Start, Value, Bytes))

MOCK(cudaStreamCreateWithFlags(cudaStream_t *New, unsigned), state().Streams.insert(*New = new CUstream_st))
MOCK(cudaStreamDestroy(cudaStream_t On), alive(On)->IsDestroyed = true)
MOCK(cudaStreamGetFlags(cudaStream_t On, unsigned *Flags), alive(On); *Flags = cudaStreamNonBlocking)
MOCK(cudaStreamQuery(cudaStream_t On), return query(workOf(On)))
MOCK(cudaStreamSynchronize(cudaStream_t On), finish(workOf(On)))
MOCK(cudaStreamWaitEvent(cudaStream_t On, cudaEvent_t, unsigned), alive(On))
MOCK(cudaDeviceSynchronize(), finish(workOf(nullptr)))
MOCK(cudaEventCreateWithFlags(cudaEvent_t *New, unsigned), *New = new CUevent_st)
MOCK(cudaEventDestroy(cudaEvent_t Event), delete Event)
MOCK(cudaEventRecord(cudaEvent_t Event, cudaStream_t On), *Event = workOf(On))
MOCK(cudaEventQuery(cudaEvent_t Event), return query(*Event))
MOCK(cudaEventSynchronize(cudaEvent_t Event), finish(*Event))

MOCK(cudaLaunchKernel(const void *Kernel, dim3, dim3, void **, size_t, cudaStream_t On),
     if (state().Symbols.count(Kernel) == 0)
       return cudaErrorInvalidResourceHandle;
     if (std::getenv("MOCK_SHOWS_LAUNCHES"))
       std::printf("launch on GPU %d: stack %zu, heap %zu\n", Current, state().Limits[cudaLimitStackSize],
                   state().Limits[cudaLimitMallocHeapSize]);
     if (alive(On))
       ++On->Given;
     protectManaged(isConcurrent()))
MOCK(cudaGraphCreate(cudaGraph_t *New, unsigned), *New = new CUgraph_st)
MOCK(cudaGraphAddKernelNode(cudaGraphNode_t *New, cudaGraph_t Graph, const cudaGraphNode_t *, size_t Earlier,
                            const cudaKernelNodeParams *),
     if (Earlier != (Graph->Kernels++ == 0 ? 0U : 1U))
       return cudaErrorInvalidValue;
     *New = reinterpret_cast<cudaGraphNode_t>(Graph))
MOCK(cudaGraphInstantiate(cudaGraphExec_t *New, cudaGraph_t Graph, unsigned long long), *New = new CUgraphExec_st{*Graph})
MOCK(cudaGraphLaunch(cudaGraphExec_t Graph, cudaStream_t),
     if (std::getenv("MOCK_SHOWS_LAUNCHES"))
       std::printf("graph of %d\n", Graph->Kernels))
MOCK(cudaGraphDestroy(cudaGraph_t Graph), delete Graph)
MOCK(cudaGraphExecDestroy(cudaGraphExec_t Graph), delete Graph)

// What the code that nvcc adds to a file calls.
void **__cudaRegisterFatBinary(void *Binary) { return static_cast<void **>(Binary); }
void __cudaRegisterFunction(void **, const void *Kernel) { state().Symbols.insert(Kernel); }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterVar(void **, const void *Variable) { state().Symbols.insert(Variable); }
void __cudaInitModule() {}

// The tests reach none of these. Defining them keeps the real runtime out of the link.
void mockUnexpectedCall() { std::abort(); }
#define UNEXPECTED(Name) __asm__(".globl " #Name "\n.set " #Name ", mockUnexpectedCall");
UNEXPECTED(cudaEventCreate) UNEXPECTED(cudaEventElapsedTime) UNEXPECTED(cudaFuncGetAttributes)
UNEXPECTED(cudaFuncGetName) UNEXPECTED(cudaFuncSetAttribute) UNEXPECTED(cudaLaunchHostFunc)
UNEXPECTED(cudaMemcpy2D) UNEXPECTED(cudaMemcpy2DAsync) UNEXPECTED(cudaMemcpyToSymbolAsync)
UNEXPECTED(__cudaPopCallConfiguration) UNEXPECTED(__cudaGetKernel) UNEXPECTED(__cudaLaunchKernel)

} // extern "C"
