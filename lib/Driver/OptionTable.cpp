#include "Driver/OptionTable.h"

#include "Support/Words.h"

namespace acc2cuda::driver {

using llvm::StringRef;
using support::isOneOf;
using Action = std::function<void(Use &)>;
using Given = CompilerArguments;

/// The words of \p Pattern, with the option's value in place of `{}`.
static Arguments filledIn(StringRef Pattern, const Use &Found) {
  Arguments Words;
  for (const StringRef Word : llvm::split(Pattern, ' '))
    Words.push_back(llvm::join(llvm::split(Word, "{}"), Found.Value));
  return Words;
}

static Action means(StringRef Pattern) {
  return [=](Use &Found) { Found.Instead = filledIn(Pattern, Found); };
}

/// With no \p Pattern, it adds the option as it was written.
static Action addTo(Arguments Given::*List, StringRef Pattern = "") {
  return [=](Use &Found) {
    llvm::append_range(Found.Result.*List,
                       Pattern.empty() ? Found.Words : filledIn(Pattern, Found));
  };
}

static Action addPairTo(Arguments Given::*List) {
  return [=](Use &Found) {
    llvm::append_range(Found.Result.*List, Arguments{Found.Name.str(), Found.Value});
  };
}

static Action set(bool Given::*Flag, bool Value = true) {
  return [=](Use &Found) { Found.Result.*Flag = Value; };
}

static Action store(std::string Given::*Text) {
  return [=](Use &Found) { Found.Result.*Text = Found.Value; };
}

static Action operator&(const Action &First, const Action &Second) {
  return [=](Use &Found) {
    First(Found);
    Second(Found);
  };
}

static Action runOn(Target Device, bool UsesAllCores = false) {
  return [=](Use &Found) {
    Found.Result.Device = Device;
    Found.Result.UsesAllCores = UsesAllCores;
    Found.Result.IgnoresDirectives = false;
  };
}

static Action refuse(StringRef Reason) {
  return [=](Use &Found) { Found.Refusal = Found.Words.front() + " " + Reason.str(); };
}

static Action defineForRuntime(StringRef Symbol) {
  return [=](Use &Found) {
    Found.Result.ForLinker.push_back(
        ("-Wl,--defsym=" + Symbol + "=1,--export-dynamic-symbol=" + Symbol).str());
  };
}

static void ignore(Use & /*Found*/) {}

static void warnOfUnknown(Use &Found) {
  Found.Result.Notices.push_back(Found.Words.front() + " is not known, and is ignored");
}

static void keepAmongFiles(Use &Found) {
  for (const std::string &Word : Found.Words)
    Found.Result.Inputs.push_back({Word, ""});
}

/// A value with commas stands for one option for each word.
static Action eachWordOr(const Action &ForOne) {
  return [=](Use &Found) {
    if (!StringRef(Found.Value).contains(','))
      ForOne(Found);
    else
      for (const StringRef Word : llvm::split(Found.Value, ','))
        Found.Instead.push_back((Found.Name + Word).str());
  };
}

/// A program for a GPU has a host version anyway.
static void readTargets(Use &Found) {
  const auto Words = llvm::to_vector(llvm::split(Found.Value, ','));
  const auto IsGpu = [](StringRef Word) {
    return isOneOf(Word.split(':').first, "gpu tesla nvidia");
  };
  const bool IsOld = Found.Name != "-acc=";
  const bool IsKnown = IsOld ? IsGpu(Words.front()) || isOneOf(Words.front(), "host multicore time")
                             : Words.size() > 1;
  if (!IsKnown)
    Found.Refusal =
        "unknown target in " + Found.Words.front() + "; use gpu, host, multicore or sim";
  for (const StringRef Word : Words) {
    if (IsOld && IsGpu(Word))
      Found.Instead.push_back("-gpu=" + Word.split(':').second.str());
    else if (!isOneOf(Word, "host multicore"))
      Found.Instead.push_back((IsOld ? "-gpu=" : "-acc=") + Word.str());
    else if (llvm::none_of(Words, IsGpu))
      Found.Instead.push_back("-acc=" + Word.str());
    else if (Word == "multicore")
      Found.Result.Notices.emplace_back(
          "where there is no GPU, this program's regions run on one core");
  }
}

static void readTopics(Use &Found) {
  if (llvm::any_of(llvm::split(Found.Value, ','),
                   [](StringRef Topic) { return isOneOf(Topic, "accel acc all"); }))
    Found.Instead = {"-Minfo"};
}

static void readArchitecture(Use &Found) {
  if (Found.Value.empty() || !llvm::isDigit(Found.Value.front()))
    warnOfUnknown(Found);
  else
    Found.Result.Architectures.push_back(Found.Value);
}

static void readForPreprocessor(Use &Found) {
  for (const StringRef Word : llvm::split(Found.Value, ',')) {
    Found.Instead.push_back(Word.str());
    // To the preprocessor itself, these take the file's name.
    if (isOneOf(Word, "-MD -MMD"))
      Found.Instead.emplace_back("-MF");
  }
}

// NOLINTNEXTLINE(readability-function-size): it is one table.
llvm::ArrayRef<Option> optionTable() {
  static const Option Rows[] = {
      {"-acc -fopenacc", set(&Given::IgnoresDirectives, false),
       "Obey directives, as is the default.", "Targets"},
      {"-acc=gpu", runOn(Target::Gpu),
       "Make kernels for a GPU, and a host version of each region. This is the default."},
      {"-acc=host -foffload=disable", runOn(Target::Host),
       "Make the host version alone, which runs on one thread."},
      {"-acc=multicore", runOn(Target::Host, true),
       "Run regions on all cores. It implies `-fopenmp`."},
      {"-acc=sim", runOn(Target::Simulator), "Run the kernels for a GPU on the simulator."},
      {"-noacc -fno-openacc", set(&Given::IgnoresDirectives),
       "Ignore directives, and leave `_OPENACC` undefined."},
      {"-acc=legacy", addTo(&Given::ForTranslator, "--legacy-sections"),
       "Read `p[n]` in a clause as `p[0:n]`."},
      {"-acc=sync", addTo(&Given::ForTranslator, "--ignore-async"), "Ignore `async` clauses."},
      {"-acc=verystrict", means("--strict"), "Refuse what the standard does not allow."},
      {"-acc=strict -acc=autopar -acc=noautopar -acc=routineseq -acc=noroutineseq -acc=wait "
       "-acc=nowait -acc=required",
       ignore, "These change no result, and do nothing."},
      {"-acc=* -ta=* -ta:* -target=*", readTargets,
       "A list of targets, as in `-acc=gpu,host` or `-ta=tesla:cc90,managed`. A GPU among them "
       "decides."},

      {"-gpu=ccall -gpu=ccall-major", addTo(&Given::ForNvcc, "-arch=all-major"),
       "Make code for each major architecture.", "The GPU"},
      {"-gpu=ccnative", addTo(&Given::ForNvcc, "-arch=native"),
       "Make code for this machine's GPU."},
      {"-gpu=managed -gpu=mem:managed -gpu=mem:managed:managedalloc", set(&Given::HasManagedHeap),
       "Share the heap with the GPU, so that it needs no data clause."},
      {"-gpu=nomanaged -gpu=mem:separate -gpu=mem:separate:pinnedalloc "
       "-gpu=mem:separate:nopinnedalloc",
       set(&Given::HasManagedHeap, false), "Keep the memories apart, as is the default."},
      {"-gpu=unified -gpu=mem:unified -gpu=mem:unified:managedalloc "
       "-gpu=mem:unified:nomanagedalloc",
       refuse("is not supported, since the GPU would get copies of static and local data; "
              "-gpu=managed shares the heap"),
       "An error, since only the heap can be shared."},
      {"-gpu=noopt", addTo(&Given::ForTranslator, "-O0"),
       "Run no optional pass. `-O` itself belongs to the host compiler."},
      {"-gpu=fastmath -gpu=fast",
       addTo(&Given::ForNvcc, "--use_fast_math") & addTo(&Given::ForNvcc, "-DACC2CUDA_FAST_MATH"),
       "Use CUDA's fast and less exact math, and complex products that take no care of "
       "infinities."},
      {"-gpu=flushz", addTo(&Given::ForNvcc, "--ftz=true"),
       "Flush denormal `float` values to zero."},
      {"-gpu=nofma",
       addTo(&Given::ForNvcc, "--fmad=false") & addTo(&Given::ForNvcc, "-DACC2CUDA_NO_FMA"),
       "Do not fuse a multiplication with an addition."},
      {"-gpu=lineinfo", addTo(&Given::ForNvcc, "-lineinfo"),
       "Keep source lines in device code, for profilers."},
      {"-gpu=debug", addTo(&Given::ForNvcc, "-G"), "Make device code for a debugger."},
      {"-gpu=ptxinfo", addTo(&Given::ForNvcc, "--ptxas-options=-v"),
       "Show the registers and the memory of each kernel."},
      {"-gpu=loadcache:L2", addTo(&Given::ForNvcc, "--ptxas-options=-dlcm=cg"),
       "Keep loads out of the first cache."},
      {"-gpu=keep", set(&Given::KeepsFiles),
       "Leave the generated files, as `NAME.acc.cu` and `NAME.acc.c`."},
      {"-gpu=zeroinit", defineForRuntime("acc2cuda_always_zeroes"),
       "In a link: fill new device copies with zeros."},
      {"-gpu=autocompare", defineForRuntime("acc2cuda_always_compares"),
       "In a link: make `ACC2CUDA_CHECK=compare` the default."},
      {"-gpu=time", defineForRuntime("acc2cuda_always_profiles"),
       "In a link: make `ACC2CUDA_TIME=1` the default."},
      {"-gpu= -gpu=fma -gpu=rdc -gpu=nordc -gpu=lto -gpu=nolto -gpu=nodebug -gpu=nolineinfo "
       "-gpu=noflushz -gpu=nofastmath -gpu=pinned "
       "-gpu=deepcopy -gpu=unroll -gpu=nounroll -gpu=safecache -gpu=loadcache:L1 "
       "-gpu=tripcount:host -gpu=tripcount:device",
       ignore, "These ask for what is done anyway, or tune another compiler."},
      {"-gpu=cc* -gpu=sm_*", readArchitecture,
       "Make code for this compute capability, as in `cc90`. Without one, the program runs on any "
       "GPU. The CUDA driver compiles its kernels when it first starts, unless this machine has "
       "the same kind of GPU and the file shares no routine."},
      {"-gpu=maxregcount:*", addTo(&Given::ForNvcc, "--maxrregcount={}"),
       "Give a thread at most this many registers."},
      {"-gpu=cuda* -gpu=stacklimit:*", ignore,
       "These do nothing. `--cuda-path` picks the toolkit, and stacks are sized for each region."},
      {"-gpu=*", warnOfUnknown,
       "Any other word gets a warning. Commas may join the words of `-gpu=`."},

      {"--cuda-path=*", store(&Given::ToolkitPath), "Use the CUDA toolkit in this directory.",
       "CUDA and other models"},
      {"-cuda -Mcuda", set(&Given::UsesToolkit) & set(&Given::HasCudaApi),
       "Declare CUDA's runtime API in each file, and link it."},
      {"-Mcuda=*", means("-cuda -gpu={}"), "The same as `-cuda -gpu=...`."},
      {"-cudalib -Mcudalib", means("-cudalib=cublas,cufft,curand,cusolver,cusparse"),
       "Find the toolkit's math libraries, and link those that the program uses."},
      {"-cudalib=* -Mcudalib=*",
       eachWordOr(set(&Given::UsesToolkit) & addTo(&Given::CudaLibraries, "{}")),
       "Likewise for these libraries."},
      {"-mp=gpu", set(&Given::OffloadsOpenMp) & means("-fopenmp"),
       "The same as `-fopenmp`, with a warning for a file that has `omp target`."},
      {"-mp -mp=*", eachWordOr(means("-fopenmp")), "The same as `-fopenmp`."},
      {"-nomp", [](Use &Found) { llvm::erase(Found.Result.CodeGeneration, "-fopenmp"); },
       "Undo `-mp`."},
      {"-stdpar -stdpar=*", set(&Given::OffloadsAlgorithms),
       "A warning for a file that includes `<execution>`, whose algorithms stay on the host."},

      {"-Minfo -Mneginfo -fopt-info-optimized-omp -fopt-info-omp*",
       addTo(&Given::ForTranslator, "-Minfo=accel"), "Say what became of each loop and variable.",
       "The translator"},
      {"-Minfo=* -Mneginfo=*", readTopics, "Likewise, if `accel` or `all` is among the topics."},
      {"--strict --dialect=* --schedule=* --schedule_ --list-knobs --remarks=- --disable-pass=* "
       "--print-after=* --load-pass=*",
       addTo(&Given::ForTranslator), "As for `acc2cuda`."},

      {"-std=* --std=* --std_", store(&Given::Standard),
       "The standard of the C files, or of the C++ files.", "The language"},
      {"-c89 -c99 -c11 -c17 -c18 --c++03 --c++11 --c++14 --c++17 --c++20 --c++23",
       [](Use &Found) { Found.Result.Standard = "gnu" + Found.Name.ltrim('-').drop_front().str(); },
       "That standard, with GNU's extensions."},
      {"--restrict", means("-Drestrict=__restrict__"),
       "Give C++ the keyword `restrict`. A file with a declaration such as `T *restrict p` gets it "
       "anyway."},
      {"-funsigned-char -fno-signed-char",
       addTo(&Given::CodeGeneration) & addTo(&Given::ForClang) &
           addTo(&Given::ForNvcc, "-Xcicc --unsigned_chars -Xcudafe --unsigned_chars"),
       "Make `char` unsigned, on the device too."},
      {"-fshort-enums",
       addTo(&Given::CodeGeneration) & addTo(&Given::ForClang) &
           addTo(&Given::ForNvcc, "-Xcicc --short_enums -Xcudafe --short_enums"),
       "Make enumerations small, on the device too."},
      {"-fsigned-char -fno-unsigned-char",
       addTo(&Given::CodeGeneration) & addTo(&Given::ForClang) &
           addTo(&Given::ForNvcc, "-Xcicc --signed_chars -Xcudafe --signed_chars"),
       "Make `char` signed, on the device too."},
      {"-ffp-contract=off", addTo(&Given::CodeGeneration) & means("-gpu=nofma"),
       "Do not fuse a multiplication with an addition, on the device either."},
      {"-Mnofma", means("-ffp-contract=off"), "The same."},
      {"-fwrapv -ftrapv -fno-strict-overflow -fpack-struct* -fshort-wchar "
       "-fsingle-precision-constant -funsigned-bitfields -mlong-double-64 -mlong-double-128 -m32",
       addTo(&Given::CodeGeneration) & addTo(&Given::HostOnly),
       "An error for a file with directives unless regions run on the host, since device code "
       "cannot follow."},
      {"-ansi -pthread -fms-extensions -fgnu89-inline -fno-exceptions -fno-rtti --sysroot=* "
       "--sysroot_",
       addTo(&Given::CodeGeneration) & addTo(&Given::ForClang), "As for GCC."},

      {"-D*_ -U*_", addPairTo(&Given::Macros), "Define a macro, or undefine it.",
       "The preprocessor"},
      {"-I*_ -isystem*_ -iquote*_ -idirafter*_ -isysroot*_", addPairTo(&Given::IncludePaths),
       "Look for headers there."},
      {"-include*_ -imacros*_", addPairTo(&Given::ForcedIncludes), "Read this header first."},
      {"-Wp,* -Xpreprocessor_", readForPreprocessor, "The same as those options themselves."},
      {"-MD -MMD -MP -MG -MF*_ -MT*_ -MQ*_", addTo(&Given::Dependencies),
       "Write the dependencies, as GCC does."},
      {"-E -M -MM -fsyntax-only", set(&Given::IsForHostCompiler) & addTo(&Given::CodeGeneration),
       "The host compiler does the whole job."},

      {"-o*_", store(&Given::Output), "Name the output.", "Compiling and linking"},
      {"-x*_", store(&Given::Language), "Name the language of the files that follow."},
      {"-c", set(&Given::CompilesOnly), "Do not link."},
      {"-S", set(&Given::CompilesOnly) & set(&Given::WritesAssembly),
       "Write assembly, which a file with directives cannot."},
      {"-shared", set(&Given::MakesLibrary) & keepAmongFiles, "Make a shared library."},
      {"-r", set(&Given::MakesObject) & keepAmongFiles, "Join objects into one, with no runtime."},
      {"-static-nvidia -nvmalloc -c++libs -traceback -notraceback -tp=* -tp_ --diag_suppress=* "
       "--diag_suppress_ --diag_warning=* --diag_warning_ "
       "--display_error_number -Kieee -Knoieee -foffload=* -foffload-options=* -fopenacc-dim=*",
       ignore, "These are for other compilers, and do nothing."},
      {"-l*_ -L*_ -Wl,* -Xlinker_ -z_ -u_ -T_ -static* -rdynamic", keepAmongFiles,
       "For the linker."},
      {"-fast -fastsse -O4", means("-O3"), "The same as `-O3`."},
      {"-gopt", means("-g"), "The same as `-g`."},
      {"-Minform=* -Minline* -Mautoinline* -Mnoautoinline -Mvect* -Mnovect -Munroll* -Mnounroll "
       "-Msafeptr* -Mfprelaxed* -Mnofprelaxed -Mlarge_arrays "
       "-Mlist -Mipa* -Mcache_align -Mfma -Mlre* -Mpre -Mprefetch* -Mframe -Mnoframe",
       ignore, "These tune another compiler, and do nothing."},
      {"-M*", warnOfUnknown, "Any other gets a warning."},
      {"-v", set(&Given::IsVerbose), "Show the commands, and what the host compiler does."},
      {"--help -help", set(&Given::ShowsHelp), "Show the options."},
      {"--manual", set(&Given::ShowsManual), "Show them as a page of the manual."},
      {"--version -V", set(&Given::ShowsVersion),
       "Show the version, and that of the host compiler."},
      {"-Wa,* --param_ -B*_ -Xassembler_ -Xclang_ -mllvm_", addTo(&Given::CodeGeneration),
       "For the host compiler."},
      {"-w", addTo(&Given::Warnings), "Hides warnings, those about directives too."},
      {"-W* -pedantic*", addTo(&Given::Warnings),
       "For the host code of C, and for any file with no directive."},
      {"-*", addTo(&Given::CodeGeneration), "Any other option goes to the host compiler."},
  };
  return Rows;
}

} // namespace acc2cuda::driver
