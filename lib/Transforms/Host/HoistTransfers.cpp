// A region in a host loop copies its data in and out on each pass. If the host leaves all data
// alone in that loop, the data stays on the device until the loop ends. Otherwise the user is told.
//
//   while (...) { region copy(A) }    becomes    { KeptData; while (...) { region copy(A).keep() }
//   }
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;
using Action = DataClause::Action;

static bool movesArray(const DataClause &Item) {
  const Type &Ty = Item.Var->Ty;
  return Item.Kind <= Action::CopyOut && Item.Var->IsOuter && Item.Modifiers.empty() &&
         Item.Var->Owned.empty() &&
         (Ty.Kind == Type::Record || (Ty.Element && Ty.Element->Kind != Type::Pointer)) &&
         Item.Reach != Fit::Unknown;
}

static void keep(Region &Code, const std::vector<HostStmt *> &Loops, Diagnostics &Report) {
  const analysis::Summary Facts = analysis::summarise(Code.Statements);
  VariableSet Written;
  for (const analysis::Reference &Item : Facts.References)
    if (Item.Writes)
      Written.insert(Item.Base.Var);
  // An object's pointers are attached only when its copy is new.
  if (Written.contains(nullptr) || llvm::any_of(Code.Clauses, [](const DataClause &Item) {
        return Item.Kind == Action::Follow;
      }))
    return;
  for (DataClause &Item : Code.Clauses) {
    // What a kernel changes in data that is only copied in must be lost.
    if (!movesArray(Item) || (Item.Kind == Action::CopyIn && Written.contains(Item.Var)))
      continue;
    Item.Modifiers.emplace_back("keep");
    for (HostStmt *Loop : Loops)
      Loop->KeepsData = true;
    Report.remark(Code.Where, "'" + Item.Var->Name +
                                  "' stays on the device until the loop at line " +
                                  std::to_string(Loops.back()->Where.Line) + " ends");
  }
}

static void advise(const Region &Code, Location Loop, Diagnostics &Report) {
  std::vector<std::string> Names;
  std::string Fix = "#pragma acc data";
  for (const DataClause &Item : Code.Clauses) {
    if (!Item.IsImplicit || !movesArray(Item) || Item.Var->Ty.Kind == Type::Record)
      continue;
    Names.push_back("'" + Item.Var->Name + "'");
    Fix +=
        " copy(" + Item.Var->Name + (Item.Var->Ty.Kind == Type::Pointer ? "[0:<#length#>])" : ")");
  }
  if (Names.empty())
    return;
  const std::string Message = "the region at line " + std::to_string(Code.Where.Line) + " copies " +
                              llvm::join(Names, ", ") + " on each pass of this loop";
  if (Code.Parent->MayMapData)
    Report.remark(Loop, Message + ", unless present");
  else
    Report.suggest(
        Loop,
        Message +
            ", since the host may use the data; add a 'data' construct, and 'update' where it does",
        Fix + "\n");
}

void hoistTransfers(Region &Code, PassContext &Context) {
  const analysis::Surroundings &Around = Context.Host.of(Code);
  if (Context.Program.IsForCores)
    return;
  if (!Around.IdleLoops.empty())
    keep(Code, Around.IdleLoops, Context.Report);
  else if (Around.BusyLoop)
    advise(Code, Around.BusyLoop->Where, Context.Report);
}

} // namespace acc2cuda::transforms
