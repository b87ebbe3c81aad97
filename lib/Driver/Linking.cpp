// From objects to a program or a library.
#include "Driver/Job.h"
#include "Driver/LinkInputs.h"
#include "Driver/SimulatorChecks.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::driver {

using llvm::Error;
using llvm::StringRef;
namespace path = llvm::sys::path;

static constexpr const char *ManagedPrefix = "acc2cuda_managed_";

Error redirectAllocations(const Job &Work, const std::string &Object) {
  const CompilerArguments &Given = Work.Given;
  static constexpr std::pair<const char *, const char *> Routines[] = {
      {"malloc", "malloc"},
      {"calloc", "calloc"},
      {"realloc", "realloc"},
      {"memalign", "memalign"},
      {"aligned_alloc", "aligned_alloc"},
      {"posix_memalign", "posix_memalign"},
      {"_Znwm", "new"},
      {"_Znam", "new_array"},
      {"_ZnwmSt11align_val_t", "aligned_new"},
      {"_ZnamSt11align_val_t", "aligned_new_array"},
      {"_ZnwmRKSt9nothrow_t", "new_nothrow"},
      {"_ZnamRKSt9nothrow_t", "new_array_nothrow"}};
  if (!Given.HasManagedHeap || Given.Device == Target::Host)
    return Error::success();
  Arguments Command{"objcopy", Object};
  for (const auto &[Symbol, Routine] : Routines)
    Command.push_back(std::string("--redefine-sym=") + Symbol + "=" + ManagedPrefix + Routine);
  return Work.run(Command);
}

/// A shared library leaves these routines to the program, since only that can replace `free`.
static Arguments managedHeap(const Job &Work, const Arguments &Files) {
  const CompilerArguments &Given = Work.Given;
  if (Given.MakesLibrary || Given.Device == Target::Host ||
      (!Given.HasManagedHeap && filesHolding(Files, ManagedPrefix).empty()))
    return {};
  Arguments Words{"-Wl,--whole-archive", Work.Prefix + "/lib/libacc2cuda-managed.a",
                  "-Wl,--no-whole-archive",
                  std::string("-Wl,--export-dynamic-symbol=") + ManagedPrefix + "*"};
  if (callsFork(Files))
    Words.push_back(std::string("-Wl,--defsym=acc2cuda_program_forks=") + ManagedPrefix + "malloc");
  return Words;
}

static Arguments ifNeeded(const Arguments &Libraries) {
  return Arguments{"-Wl,--push-state,--as-needed"} + Libraries + Arguments{"-Wl,--pop-state"};
}

static Arguments toolkitPath(const Job &Work, bool IsForRunning) {
  const std::string &Directory = Work.Cuda.Libraries;
  if (Directory.empty())
    return {};
  return IsForRunning ? Arguments{"-L" + Directory, "-Wl,-rpath," + Directory}
                      : Arguments{"-L" + Directory};
}

static Arguments cudaLibraries(const Job &Work) {
  Arguments Libraries;
  for (const std::string &Name : Work.Given.CudaLibraries) {
    // NVTX is all in its headers, and a toolkit may come without some of the math libraries.
    const bool IsAbsent = !Work.Cuda.Libraries.empty() && StringRef(Name).starts_with("cu") &&
                          !llvm::sys::fs::exists(Work.Cuda.Libraries + "/lib" + Name + ".so");
    if (!StringRef(Name).starts_with("nvtx") && !IsAbsent)
      Libraries.push_back("-l" + Name);
  }
  if (Work.Given.HasCudaApi && Work.Given.Device != Target::Gpu)
    Libraries.emplace_back("-lcudart");
  return Work.Given.UsesToolkit ? toolkitPath(Work, /*IsForRunning=*/true) + ifNeeded(Libraries)
                                : Arguments();
}

/// A process has one present table only if all its parts use the shared runtime.
static Arguments runtime(const Job &Work, const Arguments &Files) {
  const CompilerArguments &Given = Work.Given;
  const std::string &Prefix = Work.Prefix;
  Arguments Compiled;
  llvm::copy_if(Files, std::back_inserter(Compiled),
                [](StringRef File) { return File.ends_with(".o"); });
  const bool IsShared = Given.MakesLibrary || !filesHolding(Compiled, "dlopen").empty() ||
                        !filesHolding(Files, "libacc2cuda").empty();
  const char *Variant = Given.Device == Target::Host ? "-host" : "-sim";
  const std::string Name =
      std::string("libacc2cuda") + (Given.Device == Target::Gpu ? "" : Variant);
  Arguments Libraries{Prefix + "/lib/" + Name + ".a"};
  if (IsShared)
    Libraries = {Prefix + "/lib/" + Name + "-shared.so", "-Wl,-rpath," + Prefix + "/lib"};
  if (Given.Device == Target::Simulator)
    return Libraries +
           Arguments{ACC2CUDA_FIBERS, "-Wl,-rpath," + path::parent_path(ACC2CUDA_FIBERS).str()};
  if (Given.Device == Target::Host)
    return Libraries;
  // The shared runtime finds CUDA's only if the program has loaded it.
  return Libraries + toolkitPath(Work, IsShared) +
         (IsShared
              ? Arguments{"-Wl,--push-state,--no-as-needed", "-lcudart", "-Wl,--pop-state", "-ldl"}
              : Arguments{"-lcudart_static", "-ldl", "-lrt"});
}

/// A GCC that can offload would give OpenMP's target regions a device and a runtime of their own.
static Arguments targetRegionsOnHost(const Arguments &Files) {
  return filesHolding(Files, ".gnu.offload_lto_").empty() ? Arguments()
                                                          : Arguments{"-foffload=disable"};
}

/// Runs nvlink, and says what to do about each function that it misses.
static Error linkDeviceCode(const Job &Work, const Arguments &Command) {
  if (Work.Given.IsVerbose)
    llvm::errs() << llvm::join(Command, " ") << '\n';
  const Outcome Result = outputOf(Command);
  std::vector<std::string> Missing;
  for (const StringRef Line : llvm::split(Result.Text, '\n')) {
    const StringRef Symbol = Line.split("Undefined reference to '").second.split('\'').first;
    if (!Symbol.empty())
      Missing.push_back("device code calls '" + llvm::demangle(Symbol) +
                        "'; put '#pragma acc routine seq' before its definition, and compile that "
                        "file with -acc");
    else if (!Line.empty())
      llvm::errs() << Line << '\n';
  }
  return Result.HasSucceeded ? Error::success()
                             : llvm::createStringError(llvm::join(Missing, "\n"));
}

Error link(Job &Work, Arguments Words) {
  const CompilerArguments &Given = Work.Given;
  const Arguments Linker = Arguments{hostCompiler(/*IsCxx=*/true)} + Given.CodeGeneration +
                           (Given.IsVerbose ? Arguments{"-v"} : Arguments());
  const Arguments Output{"-o", Given.Output.empty() ? "a.out" : Given.Output};
  if (Given.MakesObject)
    return Work.run(Linker + Words + Output);
  if (Error Failure = Given.Device == Target::Gpu ? Work.needToolkit() : Error::success())
    return Failure;
  const Arguments Files = filesOfLink(Words, Work.Cuda.Libraries);
  Arguments Relocatable =
      Given.Device == Target::Gpu ? filesHolding(Files, "__nv_relfatbin") : Arguments();
  llvm::erase_if(Relocatable, [](StringRef File) { return path::filename(File).contains(".so"); });
  if (!Relocatable.empty()) {
    // A build that names the start files itself has those first.
    const std::string Device = Work.Scratch + "/device.o";
    Words.insert(llvm::find_if_not(Words,
                                   [](StringRef Word) {
                                     return path::filename(Word).starts_with("crt") ||
                                            Word == "-shared";
                                   }),
                 Device);
    // The runtime sizes the stacks of kernels that recurse.
    if (Error Failure =
            linkDeviceCode(Work, Arguments{Work.Cuda.Nvcc, "-dlink", "-Xcompiler=-fPIC",
                                           "-Xnvlink=--suppress-stack-size-warning", "-o", Device} +
                                     Given.ForNvcc + Relocatable))
      return Failure;
  }
  // NVIDIA's compilers always link OpenMP's library, and programs take their timers from it.
  return Work.run(
      Linker + Words + cudaLibraries(Work) + managedHeap(Work, Files) + accessCheckLibrary(Given) +
      runtime(Work, Files) + targetRegionsOnHost(Files) +
      (llvm::is_contained(Given.CodeGeneration, "-fopenmp") ? Arguments() : ifNeeded({"-lgomp"})) +
      Given.ForLinker + Arguments{"-pthread"} + Output);
}

} // namespace acc2cuda::driver
