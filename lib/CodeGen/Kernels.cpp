#include "CodeGen/Kernels.h"

#include "CodeGen/Layout.h"
#include "IR/Printer.h"
#include "IR/Walk.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace acc2cuda::codegen {

using namespace ir;

static std::string signature(const Launch &Kernel, const std::string &Suffix, bool Restricts) {
  std::vector<std::string> Parameters;
  for (const Parameter &Item : Kernel.Parameters) {
    Type Ty = Item.Ty;
    Ty.IsRestrict = Restricts && Item.IsUnaliased;
    Parameters.push_back(Ty.declare(Item.Name));
  }
  return Kernel.Name + Suffix + "(" + llvm::join(Parameters, ", ") + ")";
}

static std::string entryPoint(const Launch &Kernel, const std::string &Suffix, bool Restricts,
                              const std::string &Body) {
  // Up to this size a block fits whatever number of registers nvcc picks.
  constexpr unsigned AlwaysFits = 256;
  const std::string Bounds = Kernel.MostThreads > AlwaysFits
                                 ? "__launch_bounds__(" + std::to_string(Kernel.MostThreads) + ") "
                                 : "";
  return "static __global__ void " + Bounds + signature(Kernel, Suffix, Restricts) + " {\n" + Body +
         "}\n\n";
}

static std::string printKernel(const Region &Code, const Launch &Kernel, bool HasLineDirectives) {
  PrintOptions Options;
  Options.LineFile = HasLineDirectives ? Code.File : "";
  const std::string Statements = print(Kernel.Inner, Options);
  std::string Body;
  for (const AmbientDeclaration &Item : Code.Ambient)
    if (Item.Name.empty() ||
        llvm::Regex("(^|[^[:alnum:]_])" + llvm::Regex::escape(Item.Name) + "[^[:alnum:]_]")
            .match(Statements))
      Body += Item.Text + "\n";
  const bool MayClash =
      !Body.empty() && llvm::any_of(declaredVariables(Kernel.Inner), [&](const Variable *Var) {
        return llvm::any_of(Code.Ambient,
                            [&](const AmbientDeclaration &Item) { return Item.Name == Var->Name; });
      });
  Body += MayClash ? "{\n" + Statements + "}\n" : Statements;

  const std::string Heading =
      print(Kernel.Globals) + (Kernel.Globals.empty() ? "" : "\n") + Code.Comment + "\n" +
      (Kernel.IsFallback ? "// For when the test before the launch fails.\n" : "");
  if (!Kernel.UnaliasedTest)
    return Heading + entryPoint(Kernel, "", true, Body);
  const std::string Call =
      Kernel.Name + "_body(" +
      llvm::join(
          llvm::map_range(Kernel.Parameters, [](const Parameter &Item) { return Item.Name; }),
          ", ") +
      ");\n";
  return Heading + "static __device__ __forceinline__ void " + signature(Kernel, "_body", false) +
         " {\n" + Body + "}\n\n" + entryPoint(Kernel, "", true, Call) +
         entryPoint(Kernel, "_aliased", false, Call);
}

std::string printKernels(const Region &Code, bool HasLineDirectives) {
  std::string Text;
  for (const Launch *Kernel : collect<Launch>(Code.Statements))
    Text += printKernel(Code, *Kernel, HasLineDirectives);
  return layOut(Text) + "\n\n";
}

std::string printLaunches(const Region &Code) {
  PrintOptions Options;
  Options.LaunchText = [&](const Launch &Kernel) {
    std::vector<std::string> Arguments{Kernel.Name, Kernel.Grid->Text, Kernel.Block->Text};
    if (Kernel.UnaliasedTest)
      Arguments.front() =
          Kernel.UnaliasedTest->Text + " ? " + Kernel.Name + " : " + Kernel.Name + "_aliased";
    for (const Parameter &Item : Kernel.Parameters)
      Arguments.push_back(Item.Argument->Text);
    // What a kernel prints must come before what the host prints next.
    const std::string Wait = hasEffects(Kernel.Inner) ? "\n" + Code.Handle + ".wait();" : "";
    return Code.Handle + ".launch(" + llvm::join(Arguments, ", ") + ");" + Wait;
  };
  return print(Code.Aliases) + print(Code.Statements, Options);
}

} // namespace acc2cuda::codegen
