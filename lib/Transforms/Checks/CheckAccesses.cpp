// Changes nothing. It warns of two bugs in the user's statements, where it can prove them: a race
// between the iterations of a loop that is said to be independent, and a subscript outside the
// section that a clause maps.
//
//   copy(a[0:n]) loop independent for (i = 0; i < n; i++) a[i] = a[i + 1];    has both
#include "Analysis/Races.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static std::string describe(const Reference &Item) {
  return "'" + (Item.Written.Var ? Item.Written.Var : Item.Base.Var)->Name +
         subscriptText(Item.Written) + "'";
}

static void warnOfRaces(const Region &Code, Diagnostics &Report) {
  if (Code.Kind == Region::Construct::Serial || hasBarrier(Code.Statements))
    return;
  const Summary Facts = summarise(Code.Statements);
  for (Loop *Node : collect<Loop>(Code.Statements)) {
    if (!Node->isIndependent())
      continue;
    if (const std::optional<Rivals> Found = findSureRace(*Node, Facts))
      Report.warning(Node->Where, "the iterations of this parallel loop race: one writes " +
                                      describe(*Found->Write) + ", which another " +
                                      (Found->Other->Reads ? "reads" : "writes") + " as " +
                                      describe(*Found->Other) +
                                      "; make the loop 'seq', or use a second array");
  }
}

/// Whether \p Excess is zero or more at some corner of the nest, if all loops run at all.
static bool reachesZero(const Polynomial &Excess, const std::map<SymbolId, CounterRange> &Ranges) {
  for (const auto &[Counter, Range] : Ranges)
    if (llvm::is_contained(Excess.symbols(), Counter))
      return reachesZero(Excess.with(Counter, Range.Least), Ranges) ||
             reachesZero(Excess.with(Counter, Range.Most), Ranges);
  return !Excess.isUnwieldy() &&
         (Excess.constant() >= 0 || llvm::any_of(Ranges, [&](const auto &Item) {
            return (Excess - Item.second.trips() + 1).constant() >= 0;
          }));
}

/// A statement that names the first row of the section of \p Var, and the row after its last.
static StmtRef probeOf(Variable *Var) {
  return makeLeaf(code("", {load(element(Var, {Var->MappedFirst})),
                            load(element(Var, {add(Var->MappedFirst, Var->MappedCount)}))}));
}

static void warnOfOverruns(const Region &Code, Diagnostics &Report) {
  constexpr std::size_t DeepestNest = 6;
  Body Statements;
  for (Variable *Var : freeVariables(Code.Statements))
    if (Var->MappedCount)
      Statements.push_back(probeOf(Var));
  const std::size_t ProbeCount = 2 * Statements.size();
  llvm::append_range(Statements, Code.Statements);
  const Summary Facts = summarise(Statements);
  for (std::size_t Probe = 0; Probe < ProbeCount; Probe += 2) {
    const Reference &First = Facts.References[Probe];
    const Reference &End = Facts.References[Probe + 1];
    for (const Reference &Item : llvm::drop_begin(Facts.References, ProbeCount)) {
      if (!(Item.Base == First.Base) || !Item.IsCertain || Item.IsAnywhere ||
          Item.Subscripts.empty() || Item.Loops.size() > DeepestNest)
        continue;
      const std::map<SymbolId, CounterRange> Ranges = rectangleRound(Item, Facts);

      if (2 * Ranges.size() != Item.Domain.Parts.size() ||
          llvm::any_of(Ranges, [&](const auto &Entry) {
            return Entry.second.trips().constant().value_or(1) < 1 ||
                   !Facts.areOnHost(Entry.second.Least.symbols());
          }))
        continue;
      const Polynomial &Row = Item.Subscripts.front();
      const bool IsPast = reachesZero(Row - End.Subscripts.front(), Ranges);
      const Variable &Var = *First.Base.Var;
      if (IsPast || reachesZero(First.Subscripts.front() - Row - 1, Ranges))
        Report.warning(Item.Where, describe(Item) + " reaches " +
                                       (IsPast ? "past the end" : "before the start") + " of '" +
                                       Var.Name + "[" + Var.MappedFirst->Text + ":" +
                                       Var.MappedCount->Text + "]', which is what the device has");
    }
  }
}

void checkAccesses(Region &Code, PassContext &Context) {
  warnOfRaces(Code, Context.Report);
  warnOfOverruns(Code, Context.Report);
}

} // namespace acc2cuda::transforms
