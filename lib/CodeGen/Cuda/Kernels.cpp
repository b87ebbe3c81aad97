#include "CodeGen/Cuda/Kernels.h"

#include "CodeGen/Edits/Layout.h"
#include "IR/Printer.h"
#include "IR/Walk.h"
#include "Support/LineMarks.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::codegen {

using namespace ir;

static std::string declarationOf(const Parameter &Item, const Launch &Kernel) {
  if (Item.IsUnaliased && Kernel.UnaliasedTest)
    return "acc2cuda::Pointer<" + Item.Ty.Element->declare("") + ", " + Kernel.UnaliasedTest->Text +
           "> " + Item.Name;
  Type Ty = Item.Ty;
  Ty.IsRestrict = Item.IsUnaliased;
  return Ty.declare(Item.Name);
}

static std::string prototype(const Region &Code, const Launch &Kernel) {
  std::vector<std::string> Parameters;
  Parameters.reserve(Kernel.Parameters.size());
  for (const Parameter &Item : Kernel.Parameters)
    Parameters.push_back(declarationOf(Item, Kernel));
  const std::string Head = templateList(
      Code, Kernel, Kernel.UnaliasedTest ? "bool " + Kernel.UnaliasedTest->Text : "", "typename ");
  // Up to this size a block fits whatever number of registers nvcc picks.
  constexpr unsigned AlwaysFits = 256;
  const unsigned LeastBlocks = Kernel.Nest ? Kernel.Nest->LeastBlocks : 0;
  const std::string Bounds =
      Kernel.MostThreads > AlwaysFits || LeastBlocks != 0
          ? "__launch_bounds__(" + std::to_string(Kernel.MostThreads) +
                (LeastBlocks != 0 ? ", " + std::to_string(LeastBlocks) : "") + ") "
          : "";
  return (Head.empty() ? "" : "template " + Head + "\n") + "static __global__ void " + Bounds +
         Kernel.Name + "(" + llvm::join(Parameters, ", ") + ")";
}

static std::string commentOf(const Region &Code, const Launch &Kernel) {
  if (!Kernel.Purpose.empty())
    return "// " + Kernel.Purpose + ".";
  return Kernel.isFallback() ? "// The version for when " + Kernel.Version.Reason + "."
                             : Code.Comment;
}

static std::string printKernel(const Region &Code, const Launch &Kernel, bool IsDeclared) {
  PrintOptions Options;
  Options.LineFile = Code.File;
  const std::string Statements = print(Kernel.Inner, Options);
  std::string Body;
  for (const LocalDeclaration &Item : Code.LocalDeclarations)
    Body += Item.Text + "\n";
  const bool MayClash =
      !Body.empty() && llvm::any_of(declaredVariables(Kernel.Inner), [&](const Variable *Var) {
        return llvm::any_of(Code.LocalDeclarations,
                            [&](const LocalDeclaration &Item) { return Item.Name == Var->Name; });
      });
  Body += MayClash ? "{\n" + Statements + "}\n" : Statements;

  const std::string Heading =
      "#line " + std::to_string(Kernel.Where.Line) + " " + quoted(Code.File) + "\n" +
      (IsDeclared || Kernel.Globals.empty() ? "" : print(Kernel.Globals) + "\n") +
      commentOf(Code, Kernel);
  return Heading + "\n" + prototype(Code, Kernel) + " {\n" + Body + "}\n\n";
}

std::string declareKernels(const Region &Code) {
  std::string Text;
  for (const Launch *Kernel : collect<Launch>(Code.Statements))
    Text += print(Kernel->Globals) + prototype(Code, *Kernel) + ";\n\n";
  return layOut(Text) + "\n\n";
}

/// The layout always has `#line` directives, so that it is the same whatever becomes of them.
static std::string withWantedLines(llvm::StringRef Kernels, const Region &Code,
                                   const Options &Settings) {
  std::string Text;
  for (const llvm::StringRef Line : llvm::split(Kernels, '\n')) {
    unsigned Number = 0;
    if (llvm::StringRef Rest = Line;
        Rest.consume_front("#line ") && !Rest.consumeInteger(10, Number))
      Text += Settings.MarksLines ? support::lineMark(Code.File, Number) : "";
    if (Number == 0 || Settings.HasLineDirectives)
      Text += Line.str() + "\n";
  }
  return Text;
}

std::string printKernels(const Region &Code, const Options &Settings, bool AreDeclared) {
  std::string Text;
  for (const Launch *Kernel : collect<Launch>(Code.Statements))
    Text += printKernel(Code, *Kernel, AreDeclared);
  return withWantedLines(layOut(Text), Code, Settings) + "\n";
}

} // namespace acc2cuda::codegen
