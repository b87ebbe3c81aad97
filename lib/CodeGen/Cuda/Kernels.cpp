#include "CodeGen/Cuda/Kernels.h"

#include "CodeGen/Edits/Layout.h"
#include "IR/Printer.h"
#include "IR/Walk.h"
#include "Support/LineMarks.h"
#include "Support/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::codegen {

using namespace ir;
using namespace support;

/// Whether the token at \p Position is a `::` that starts a name.
static bool isGlobalScope(llvm::ArrayRef<llvm::StringRef> Tokens, std::size_t Position) {
  if (Tokens[Position] != "::")
    return false;
  const llvm::StringRef Before = Position == 0 ? " " : Tokens[Position - 1];
  return Before.end() != Tokens[Position].begin() ||
         (!llvm::isAlnum(Before.back()) && !llvm::StringRef("_>").contains(Before.back()));
}

/// Puts the names that a kernel has for the late types in place of their spellings.
static std::string withLateTypes(std::string Text, const Region &Code,
                                 std::string LateType::*Name) {
  for (const LateType &Item : Code.LateTypes) {
    const std::vector<llvm::StringRef> Wanted = tokensOf(Item.Spelling);
    const std::vector<llvm::StringRef> Tokens = tokensOf(Text);
    TokenEditor Editor(Text);
    for (std::size_t Position = 0; Position < Tokens.size(); ++Position) {
      const bool IsGlobal = isGlobalScope(Tokens, Position);
      const std::size_t Start = IsGlobal && Wanted.front() != "::" ? 1 : 0;
      const auto Run =
          llvm::ArrayRef(Tokens).drop_front(Position).take_front(Start + Wanted.size());
      // As in `self->Class::member`.
      const bool Qualifies = Position > 0 && Tokens[Position - 1] != "::" &&
                             Run.end() != llvm::ArrayRef(Tokens).end() && *Run.end() == "::";
      if (Run.drop_front(Start) != llvm::ArrayRef(Wanted) ||
          (!IsGlobal && (Run.front() == "::" || (isMemberAt(Tokens, Position) && !Qualifies))))
        continue;
      Editor.replace(Run, Item.*Name);
      Position += Run.size() - 1;
    }
    Text = Editor.result();
  }
  return Text;
}

/// Such as `<T, Self>`, or nothing.
static std::string lateArguments(const Region &Code, std::string LateType::*Name,
                                 const std::string &Before = "") {
  std::vector<std::string> Names;
  Names.reserve(Code.LateTypes.size());
  for (const LateType &Item : Code.LateTypes)
    Names.push_back(Before + Item.*Name);
  return Names.empty() ? "" : "<" + llvm::join(Names, ", ") + ">";
}

static std::string templateHead(const Region &Code) {
  return Code.LateTypes.empty()
             ? ""
             : "template " + lateArguments(Code, &LateType::Parameter, "typename ") + "\n";
}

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
                              const std::optional<std::string> &Body) {
  // Up to this size a block fits whatever number of registers nvcc picks.
  constexpr unsigned AlwaysFits = 256;
  const unsigned LeastBlocks = Kernel.Nest ? Kernel.Nest->LeastBlocks : 0;
  const std::string Bounds =
      Kernel.MostThreads > AlwaysFits || LeastBlocks != 0
          ? "__launch_bounds__(" + std::to_string(Kernel.MostThreads) +
                (LeastBlocks != 0 ? ", " + std::to_string(LeastBlocks) : "") + ") "
          : "";
  return "static __global__ void " + Bounds + signature(Kernel, Suffix, Restricts) +
         (Body ? " {\n" + *Body + "}\n\n" : ";\n\n");
}

static std::string printKernel(const Region &Code, const Launch &Kernel, bool HasLineDirectives,
                               bool IsDeclared) {
  PrintOptions Options;
  Options.LineFile = HasLineDirectives ? Code.File : "";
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
      (HasLineDirectives
           ? "#line " + std::to_string(Kernel.Where.Line) + " " + quoted(Code.File) + "\n"
           : "") +
      (IsDeclared || Kernel.Globals.empty() ? "" : print(Kernel.Globals) + "\n") + Code.Comment +
      "\n" + (Kernel.isFallback() ? "// For when " + Kernel.Version.Reason + ".\n" : "");
  if (!Kernel.UnaliasedTest)
    return Heading + templateHead(Code) + entryPoint(Kernel, "", true, Body);
  const std::string Call =
      Kernel.Name + "_body" + lateArguments(Code, &LateType::Parameter) + "(" +
      llvm::join(
          llvm::map_range(Kernel.Parameters, [](const Parameter &Item) { return Item.Name; }),
          ", ") +
      ");\n";
  return Heading + templateHead(Code) + "static __device__ __forceinline__ void " +
         signature(Kernel, "_body", false) + " {\n" + Body + "}\n\n" + templateHead(Code) +
         entryPoint(Kernel, "", true, Call) + templateHead(Code) +
         entryPoint(Kernel, "_aliased", false, Call);
}

std::string declareKernels(const Region &Code) {
  std::string Text;
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    Text +=
        print(Kernel->Globals) + templateHead(Code) + entryPoint(*Kernel, "", true, std::nullopt);
    if (Kernel->UnaliasedTest)
      Text += templateHead(Code) + entryPoint(*Kernel, "_aliased", false, std::nullopt);
  }
  return layOut(withLateTypes(Text, Code, &LateType::Parameter)) + "\n\n";
}

/// Marks would upset the layout, so they are `#line` directives until that is done.
static std::string withLineMarks(llvm::StringRef Kernels, const Region &Code,
                                 bool KeepsDirectives) {
  std::string Text;
  for (const llvm::StringRef Line : llvm::split(Kernels, '\n')) {
    unsigned Number = 0;
    if (llvm::StringRef Rest = Line;
        Rest.consume_front("#line ") && !Rest.consumeInteger(10, Number))
      Text += support::lineMark(Code.File, Number);
    if (Number == 0 || KeepsDirectives)
      Text += Line.str() + "\n";
  }
  return Text;
}

std::string printKernels(const Region &Code, const Options &Settings, bool AreDeclared) {
  std::string Text;
  for (const Launch *Kernel : collect<Launch>(Code.Statements))
    Text +=
        printKernel(Code, *Kernel, Settings.HasLineDirectives || Settings.MarksLines, AreDeclared);
  Text = layOut(withLateTypes(Text, Code, &LateType::Parameter));
  return (Settings.MarksLines ? withLineMarks(Text, Code, Settings.HasLineDirectives)
                              : Text + "\n") +
         "\n";
}

std::string printLaunches(const Region &Code) {
  PrintOptions Options;
  Options.LaunchText = [&](const Launch &Kernel) {
    const std::string Types = lateArguments(Code, &LateType::Argument);
    std::vector<std::string> Arguments{Kernel.Name + Types, Kernel.Grid->Text, Kernel.Block->Text};
    const std::string Address = Types.empty() ? "" : "&";
    if (Kernel.UnaliasedTest)
      Arguments.front() = Kernel.UnaliasedTest->Text + " ? " + Address + Arguments.front() + " : " +
                          Address + Kernel.Name + "_aliased" + Types;
    for (const Parameter &Item : Kernel.Parameters)
      Arguments.push_back(Item.Argument->Text);
    // What a kernel prints must come before what the host prints next.
    const std::string Wait = hasEffects(Kernel.Inner) ? "\n" + Code.Handle + ".wait();" : "";
    return Code.Handle + ".launch(" + llvm::join(Arguments, ", ") + ");" + Wait;
  };
  return withLateTypes(print(Code.Aliases) + print(Code.Statements, Options), Code,
                       &LateType::Argument);
}

} // namespace acc2cuda::codegen
