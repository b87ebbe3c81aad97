#include "CodeGen/Edits/Output.h"

#include "CodeGen/Edits/Assembler.h"
#include "CodeGen/Edits/Standalone.h"
#include "Support/OutputNotes.h"

namespace acc2cuda::codegen {

using namespace frontend;

CudaFile wholeProgram(Unit &Source, const Options &Settings) {
  Assembler Files(Source, Settings, Assembler::Product::OneFile);
  const auto IsReserved = [](llvm::StringRef Name) { return Name.starts_with("_"); };
  return {Files.macroLines(IsReserved), Source.Preamble +
                                            Files.macroLines(std::not_fn(IsReserved)) + "\n" +
                                            Files.program() + Source.Epilogue};
}

static bool onlyMovesData(const Unit &Source) {
  return Source.HostText && Source.OnDevice.empty() &&
         llvm::all_of(Source.Directives, [](const Directive &Written) {
           return Written.is(Data | EnterData | ExitData | Update | HostData | WaitKind | Setting);
         });
}

llvm::Expected<std::string> assemble(const CudaFile &Parts, const Unit &Source,
                                     const Options &Settings) {
  std::string Text = "// " + headingOf(Source) + "\n";
  if (Source.SharesDeviceCode)
    Text += support::NeedsDeviceLink.str() + "\n";
  else if (Source.CopiesAsynchronously)
    Text += support::CopiesAsynchronously.str() + "\n";
  else if (onlyMovesData(Source) && !Settings.IsStandalone)
    Text += support::HasNoDeviceCode.str() + "\n";
  if (Source.UsesStandardComplex)
    Text += "#define ACC2CUDA_USES_STD_COMPLEX\n";
  if (Source.UsesStandardOwners)
    Text += "#define ACC2CUDA_USES_STD_OWNERS\n";
  llvm::Expected<std::string> Runtime =
      Settings.IsStandalone ? runtimeSource(Settings.Prefix) : "#include <acc2cuda/acc2cuda.h>";
  if (!Runtime)
    return Runtime.takeError();
  return Text + Parts.Head + *Runtime + "\n" + Parts.Program;
}

} // namespace acc2cuda::codegen
