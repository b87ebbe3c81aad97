// A small struct that the region only reads travels among the kernel's arguments. That saves an
// upload and a wait for each region, and the kernel finds the members without a load from memory.
//
//   copyin(s)    becomes    copyin(s).byValue()
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Half of what CUDA allows for all arguments.
static constexpr std::uint64_t MostBytes = 2048;

static bool isOnlyRead(const Variable &Var, const Body &Statements) {
  const bool IsOneKernel = Statements.size() == 1 && llvm::isa<Launch>(*Statements.front());
  // No pointer can change a const object, and none outlives a copy that is made for one kernel.
  const bool IsSealed = Var.Ty.IsConst && IsOneKernel && !Var.MayBePresent;
  bool Fits = IsSealed || (!Var.LeadsFurther && !Var.Escapes);
  forEachAccess(Statements, [&](const Access &Item) {
    // Each kernel has the struct at another address.
    if (Item.What.Var == &Var)
      Fits &= (Var.Ty.IsConst || !Item.Writes) && (IsOneKernel || !Item.TakesAddress);
  });
  return Fits;
}

void passByValue(Region &Code, PassContext &Context) {
  // OpenARC's clauses say where data is to be.
  if (Context.Program.IsForCores || !Code.Hints.empty())
    return;
  std::uint64_t Bytes = 0;
  for (DataClause &Item : Code.Clauses) {
    Variable &Var = *Item.Var;
    const auto NamesIt = [&](const DataClause &Other) { return Other.Var == &Var; };
    if (!Var.SuitsArguments || Item.Kind > DataClause::Action::CopyIn ||
        llvm::count_if(Code.Clauses, NamesIt) != 1 ||
        llvm::any_of(Item.Modifiers, [](const std::string &Word) { return Word != "keep"; }) ||
        !Var.Owned.empty() || Bytes + Var.Ty.Size > MostBytes || !isOnlyRead(Var, Code.Statements))
      continue;
    Bytes += Var.Ty.Size;
    Var.IsPassedByValue = true;
    Item.Kind = DataClause::Action::CopyIn;
    Item.Modifiers = {"byValue"};
    Context.Report.remark(Code.Where, "'" + Var.Name + "' goes to the kernel as an argument");
  }
}

} // namespace acc2cuda::transforms
