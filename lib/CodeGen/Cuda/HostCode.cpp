#include "CodeGen/Cuda/HostCode.h"
#include "CodeGen/Cuda/Kernels.h"
#include "IR/Printer.h"

namespace acc2cuda::codegen {

using Construct = ir::Region::Construct;

static std::string origin(const ir::Region &Code) {
  return ir::quoted(Code.File) + ", " + std::to_string(Code.Where.Line);
}

static std::string construction(const ir::Region &Code) {
  return "(" + origin(Code) +
         (Code.CallingFunction.empty() ? "" : ", " + ir::quoted(Code.CallingFunction)) + ")";
}

bool outlivesItsDirective(const ir::Region &Code) {
  return Code.Kind == Construct::Data || Code.Kind == Construct::Declare;
}

static std::string declaration(const ir::Region &Code) {
  // C code ends the region.
  if (!Code.CallingFunction.empty() && outlivesItsDirective(Code))
    return "auto &" + Code.Handle + " = *new acc2cuda::Region" + construction(Code) + ";\n";
  return "acc2cuda::Region " + Code.Handle + construction(Code) + ";\n";
}

static std::string guard(const ir::Region &Code) {
  return Code.Condition ? "if (" + Code.Condition->Text + ")\n" : "";
}

// These three are calls on the directive's acc2cuda::Region.
static std::string queues(const ir::Region &Code) {
  return (Code.Queue ? ".async(" + Code.Queue->Text + ")" : "") + Code.Waits;
}

static std::string clauses(const ir::Region &Code, const std::string &Before = "",
                           const char *After = "") {
  std::string Text;
  for (const ir::DataClause &Item : Code.Clauses) {
    Text += Before + "." + spelling(Item.Kind) + "(" + ir::quoted(Item.Var->Name) + ", " +
            Item.Section->Text + ")";
    for (const std::string &Modifier : Item.Modifiers)
      Text += "." + Modifier + "()";
    if (!Item.Var->Owned.empty() && Item.Kind < ir::DataClause::Action::Attach)
      Text += ".owning(" + Item.Var->Owned + ")";
    Text += After;
  }
  return Text;
}

static std::string action(const ir::Region &Code) {
  switch (Code.Kind) {
  case Construct::Parallel:
    return ".enter()";
  case Construct::Kernels:
    return ".enter(acc2cuda::Construct::Kernels)";
  case Construct::Serial:
    return ".enter(acc2cuda::Construct::Serial)";
  case Construct::Data:
    return ".enter(acc2cuda::Construct::Data)";
  case Construct::Declare:
    return ".enter(acc2cuda::Construct::Declare)";
  case Construct::EnterData:
    return ".enterData()";
  case Construct::ExitData:
    return Code.HasFlag ? ".exitData(/*Finalize=*/true)" : ".exitData()";
  case Construct::Update:
    return Code.HasFlag ? ".update(/*IfPresent=*/true)" : ".update()";
  default:
    return "";
  }
}

static std::string deviceRun(const ir::Region &Code) {
  std::string Start = Code.Handle + queues(Code);
  if (Code.Condition && Start != Code.Handle)
    Start += ".onDeviceIf(" + Code.Condition->Text + ") && " + Code.Handle;
  else if (Code.Condition)
    Start = Code.Condition->operand() + " && " + Start;
  constexpr std::size_t LongestChain = 160;
  const bool IsLong = Start == Code.Handle && clauses(Code).size() > LongestChain;
  return ir::print(Code.BeforeClauses) +
         (IsLong ? clauses(Code, Start, ";\n") + "if (" + Start : "if (" + Start + clauses(Code)) +
         action(Code) + ") {\n" + (Code.Uses.empty() ? "" : Code.Handle + Code.Uses + ";\n") +
         ir::printForHost(Code) + "}\n";
}

static std::string byInstance(const std::vector<ir::Region *> &Instances,
                              llvm::function_ref<std::string(const ir::Region &)> TextOf) {
  std::string Text;
  for (const ir::Region *Code : Instances)
    Text += (Text.empty() ? "" : " else ") +
            (Code->Instance.empty() ? "" : "if constexpr (" + Code->Instance + ")") + " {\n" +
            TextOf(*Code) + "}";
  const std::string &Known = Instances.front()->Instance;
  return Text +
         (Known.empty() ? ""
                        : " else {\nstatic_assert(" + Known +
                              ", \"acc2cuda has not seen this instance\");\n}") +
         "\n";
}

std::string deviceBranch(const std::vector<ir::Region *> &Instances, bool IsInTemplate) {
  const ir::Region &First = *Instances.front();
  const auto Run = [](const ir::Region &Code) { return Code.HostNames + deviceRun(Code); };
  return declaration(First) + (IsInTemplate ? byInstance(Instances, Run) : Run(First)) + "if (" +
         First.Handle + ".needsHost()) ";
}

/// Each name is declared again, for the device's copy. C code gets the addresses in an array.
static std::string hostData(const ir::Region &Code) {
  const std::string Test = Code.Handle + "_applies";
  std::string Text =
      Code.Condition ? "const bool " + Test + " = " + Code.Condition->Text + ";\n" : "";
  std::string Hiding;
  for (const auto &[Position, Item] : llvm::enumerate(Code.Clauses)) {
    const std::string &Name = Item.Var->Name;
    const bool IsPointer = Item.Var->Ty.Kind == ir::Type::Pointer || !Item.Var->IsOuter;
    const std::string OnHost = (IsPointer ? "+" : "&") + Name;
    const std::string OnDevice = "(decltype(" + OnHost + "))" + Code.Handle + ".useDevice(" +
                                 ir::quoted(Name) + ", " + OnHost +
                                 (Code.HasFlag ? ", /*IfPresent=*/true)" : ")");
    const std::string Value = Code.Condition ? Test + " ? " + OnDevice + " : " + OnHost : OnDevice;
    if (!Code.CallingFunction.empty()) {
      Text +=
          Code.Handle + "_addresses[" + std::to_string(Position) + "] = (void *)(" + Value + ");\n";
      continue;
    }
    const std::string Address = Item.Var->IsOuter
                                    ? Code.Handle + "_address" + std::to_string(Position + 1)
                                    : Item.Section->Text;
    Text += "decltype(" + OnHost + ") " + Address + " = " + Value + ";\n";
    if (Item.Var->IsOuter)
      Hiding += "[[maybe_unused]] decltype(" + std::string(IsPointer ? "" : "*") + Address + ") " +
                Name + " = " + (IsPointer ? "" : "*") + Address + ";\n";
  }
  return Text + Hiding;
}

/// \p IsDeclared says that a region which outlives its directive has been declared already.
static std::string statementsOf(const ir::Region &Code, bool IsDeclared = false) {
  const std::string Calls = queues(Code) + clauses(Code) + action(Code) + ";\n";
  switch (Code.Kind) {
  case Construct::Data:
  case Construct::Declare:
    return Code.HostNames + (IsDeclared ? "" : declaration(Code)) + guard(Code) + Code.Handle +
           Calls;
  case Construct::HostData:
    return Code.HostNames + declaration(Code) + hostData(Code);
  case Construct::StaticDeclare:
    return Code.Clauses.empty()
               ? ""
               : std::string(Code.HasFlag ? "ACC2CUDA_EARLY " : "") +
                     "static const acc2cuda::Declared " + Code.Handle + "(" + origin(Code) +
                     ", [](acc2cuda::Region &" + Code.Handle + "_on_device) {\n" + Code.HostNames +
                     Code.Handle + "_on_device" + Calls + "});";
  case Construct::Setting:
    return guard(Code) + "{\nconst acc2cuda::AtDirective " + Code.Handle + "(" + origin(Code) +
           ");\n" + ir::print(Code.Statements) + "}";
  default:
    const std::string Statement = "acc2cuda::Region" + construction(Code) + Calls;
    return guard(Code) +
           (Code.HostNames.empty() ? Statement : "{\n" + Code.HostNames + Statement + "}");
  }
}

std::string hostStatements(const std::vector<ir::Region *> &Instances) {
  const std::string First = statementsOf(*Instances.front());
  if (llvm::all_of(Instances, [&](const ir::Region *Code) { return statementsOf(*Code) == First; }))
    return First;
  // A region that outlives the directive is declared once, outside the branches.
  const bool Lasts = outlivesItsDirective(*Instances.front());
  return (Lasts ? declaration(*Instances.front()) : "") +
         byInstance(Instances, [&](const ir::Region &Code) { return statementsOf(Code, Lasts); });
}

/// In a template, the text must do for every instance.
static std::string copyOf(const ir::Variable &Var, bool IsInTemplate) {
  if (!IsInTemplate)
    return Var.Ty.onHost().declare(Var.Name);
  if (Var.IsSection)
    return "acc2cuda::Plain<decltype(*" + Var.Name + ")> " + Var.Name + "[" +
           std::to_string(*Var.Ty.Length) + "]";
  return "acc2cuda::Plain<decltype(" + Var.Name + ")> " + Var.Name;
}

static std::string privateSection(const ir::Variable &Var, const std::string &Arguments) {
  const std::string Storage = "acc2cuda_private_" + Var.Name;
  return "acc2cuda::PrivateSection<acc2cuda::Plain<decltype(*" + Var.Name + ")>> " + Storage + "(" +
         Arguments + ");\n[[maybe_unused]] auto *" + Var.Name + " = " + Storage + ".get();\n";
}

std::string hostPrivates(const std::vector<ir::Variable *> &Copies, bool IsInTemplate) {
  std::string Text;
  for (const ir::Variable *Var : Copies) {
    Text += "(void)" + Var->Name + ";\n";
    Text += Var->Count ? privateSection(*Var, Var->First->Text + ", " + Var->Count->Text)
                       : "[[maybe_unused]] " + copyOf(*Var, IsInTemplate) + ";\n";
  }
  return Text;
}

std::string hostFirstPrivates(ir::Region &Code) {
  std::string Text;
  for (const ir::Variable *Var : Code.FirstPrivates)
    if (const auto Part = Code.SectionCopies.find(Var); Part != Code.SectionCopies.end())
      Text += privateSection(*Var, Part->second.first->Text + ", " + Part->second.second->Text +
                                       ", " + Var->Name);
  for (const ir::Variable *Var : Code.HostPrivates) {
    const std::string Original = Code.freshName(Var->Name + "_outside");
    Text += "auto &" + Original + " = " + Var->Name + ";\n" + copyOf(*Var, !Code.Instance.empty()) +
            (Var->Ty.Kind == ir::Type::Array
                 ? ";\nmemcpy(" + Var->Name + ", " + Original + ", sizeof " + Var->Name + ");\n"
                 : " = " + Original + ";\n");
  }
  return Text;
}

} // namespace acc2cuda::codegen
