#include "Transforms/Steps/StepLoops.h"

#include "Analysis/Extents.h"
#include "Analysis/Liveness.h"
#include "Transforms/Host/RunAhead.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using Matcher = llvm::function_ref<std::optional<Shortcut>(Loop &)>;

bool hasFreeSchedule(const Region &Code) {
  return !Code.Parent->IsForCores && Code.Reached == Phase::Kernels && Code.Hints.empty() &&
         !Code.NumGangs && !Code.KeepsLoopOrder && Code.Custom.empty() &&
         !hasBarrier(Code.Statements) &&
         llvm::none_of(collect<Loop>(Code.Statements), [](const Loop *Node) {
           return Node->Asked.Gang.Size || Node->Asked.Gang.Chunk || !Node->Custom.empty();
         });
}

bool countsPlainly(const Loop &Node) {
  const LoopHeader &Header = Node.Header;
  return Header.Index->Ty.Kind == Type::Integer && Header.DeclaresIndex &&
         Header.Step->constant() == 1 && !Header.CountsDown && !Header.MayWrap &&
         !Header.MustMeetLimit && isPureScalar(Header);
}

StmtRef adoptByName(const StmtRef &Kernel, Region &Into, std::map<std::string, Variable *> &Known) {
  const Body Copy = clone({Kernel});
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Into.addVariable(*Var));
  const auto TakesDeviceValue = [](const Variable *Item) {
    return Item->Ty.Kind != Type::Pointer && Item->Ty.isScalar() && Item->IsCopiedBack &&
           Item->MayBePresent;
  };
  for (const Variable *Var : freeVariables(Copy)) {
    Variable *&Own = Known[Var->Name];
    if (!Own) {
      Own = Into.addVariable(*Var);
      Own->MappedFirst = Own->MappedCount = nullptr;
    }
    if (Own->IsDevicePointer != Var->IsDevicePointer ||
        (Own->IsOuter && TakesDeviceValue(Own) != TakesDeviceValue(Var)))
      return nullptr;
    rebind(Copy, Var, Own);
  }
  return Copy.front();
}

void nameLike(Launch &Kernel, const Launch &Model, const std::string &Suffix,
              const std::string &Reason, Region &Code) {
  Kernel.Where = Model.Where;
  Kernel.Name = Code.freshName(Model.Name + Suffix);
  Kernel.Version = {KernelVersion::Fallback, Reason, {}, KernelVersion::Disjoint};
}

std::shared_ptr<Launch> kernelOfTiles(Variable *Tile, const ExprRef &Count, unsigned Threads,
                                      Body Statements) {
  const std::shared_ptr<Loop> Tiles = makeLoop(Tile, constant(0), Count);
  Tiles->Inner = std::move(Statements);
  auto Kernel = std::make_shared<Launch>();
  Kernel->Inner = {Tiles};
  Scheme &Nest = Kernel->Nest.emplace();
  Nest.Plan = WholeGangs();
  Nest.Blocks = Count;
  Nest.Threads = Threads;
  return Kernel;
}

ExprRef cellsOf(Variable *Array, const std::string &Address, Launch &Kernel, Region &Code) {
  return alsoChangingData(
      code("acc2cuda::cellsOf(" + Address + ", " + Code.passBounds(Kernel, Array) + ")"), Array);
}

/// Whether its kernels only compute elements of known arrays, and its bounds stay the same.
static bool isPlainStepLoop(Loop &Steps) {
  const std::vector<Launch *> Kernels = collect<Launch>(Steps.Inner);
  VariableSet Changed = writtenVariables(Steps.Inner);
  const bool MovesIndex = !Changed.insert(Steps.Header.Index);
  return !Kernels.empty() && !MovesIndex && isInvariant(Steps.Header, Changed) &&
         Steps.Header.Step->constant() && Steps.Header.Index->Ty.Kind == Type::Integer &&
         !Steps.Header.MayWrap && !Steps.Header.MustMeetLimit && !exitsOf(Steps.Inner).any() &&
         !hasEffects(Steps.Inner) &&
         llvm::none_of(declaredVariables(Steps.Inner), std::mem_fn(&Variable::Count)) &&
         llvm::all_of(Kernels, [&](Launch *Kernel) {
           const auto IsSpecial = [](const Variable *Var) {
             return Var->IsResident || Var->Whole || Var->Origin;
           };
           return !Kernel->Nest && !Kernel->isFallback() && hasKnownObjects(Kernel->Inner) &&
                  llvm::none_of(writtenVariables(Kernel->Inner),
                                [](const Variable *Var) { return Var->Ty.Kind != Type::Array; }) &&
                  llvm::none_of(outermostLoops(Kernel->Inner, [](const Loop &) { return true; }),
                                [](const Loop *Node) { return !Node->Reductions.empty(); }) &&
                  llvm::none_of(freeVariables(Kernel->Inner), IsSpecial);
         });
}

/// Gives each step its own copy of a scalar that it sets before it reads it.
static void declareOwnScalars(Loop &Steps, Region &Code,
                              llvm::function_ref<bool(const Variable *)> MayBeCopied) {
  declarePrivates(Steps);
  for (const Variable *Var : writtenVariables(Steps.Inner))
    if (Var->isTracked() && MayBeCopied(Var) && !analysis::readsOldValue(Steps.Inner, Var)) {
      Variable *Own = Code.addPrivateCopy(*Var);
      rebind(Steps.Inner, Var, Own);
      Steps.Inner.insert(Steps.Inner.begin(), makeDeclare(Own, nullptr));
    }
}

static std::optional<Shortcut> shortcutFor(Loop &Steps, const Region &Code, Matcher Match) {
  std::optional<Shortcut> Found = isPlainStepLoop(Steps) ? Match(Steps) : std::nullopt;
  if (!Found)
    return std::nullopt;
  Launch Whole;
  Whole.Inner = Found->Accesses;
  if (const ExprRef Test = overlapTest(Code, Whole))
    Found->Tests.push_back(Test);
  return Found;
}

static Body guarded(const Shortcut &Found, const Body &Afterwards) {
  Body Work = Found.Work;
  llvm::append_range(Work, Afterwards);
  Body Result = Found.Before;
  Result.push_back(makeIf(join(" && ", Found.Tests), Work));
  return Result;
}

static Body shortcutInRegion(const StmtRef &Node, Region &Code, Diagnostics &Report,
                             Matcher Match) {
  auto &Original = llvm::cast<Loop>(*Node);
  const auto IsDead = [&](const Variable *Var) {
    return !analysis::isLiveAfter(Code, Original, Var);
  };
  const Body Copy = clone({Node});
  auto &Steps = llvm::cast<Loop>(*Copy.front());
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Code.addVariable(*Var));
  if (!std::exchange(Steps.Header.DeclaresIndex, true))
    rebind(Copy, Steps.Header.Index, Code.addPrivateCopy(*Steps.Header.Index));
  declareOwnScalars(Steps, Code, IsDead);
  const bool SetsScalars =
      llvm::any_of(writtenVariables(Copy), [](const Variable *Var) { return Var->Ty.isScalar(); });
  const std::optional<Shortcut> Found =
      SetsScalars ? std::nullopt : shortcutFor(Steps, Code, Match);
  if (!Found)
    return {Node};
  Report.remark(Original.Where, Found->Remark);
  Variable *Done = Code.addTemporary("steps_done", Type::longLong());
  Original.Header.First =
      withCast(indexAfter(Original.Header, name(Done)), Original.Header.Index->Ty);
  return {makeDeclare(Done, constant(0)),
          makeScope(guarded(*Found, {makeLeaf(assign(Done, Found->Steps))})), Node};
}

/// Whether \p Later needs nothing of its own directive but that its data is present.
static bool canRunElsewhere(const Region &Later) {
  return hasFreeSchedule(Later) && isBare(Later) && !Later.IsFollower && !Later.RunsLoop &&
         llvm::all_of(Later.Clauses, onlyMaps) &&
         llvm::all_of(Later.Statements,
                      [](const StmtRef &Node) { return llvm::isa<Launch>(*Node); });
}

/// The host loop with the kernels of its regions, all in the variables of the first. Null if they
/// cannot be.
static StmtRef wholeLoopOf(Region &Code) {
  const Body Copy = clone(Code.HostLoop);
  auto &Steps = llvm::cast<Loop>(*Copy.front());
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Code.addVariable(*Var));
  std::map<std::string, Variable *> Known;
  for (const VariableSet &Variables : {declaredVariables(Copy), freeVariables(Code.Statements)})
    for (Variable *Var : Variables)
      Known.emplace(Var->Name, Var);
  const VariableSet OfHost = freeVariables(Copy);
  auto Next = Code.LoopRegions.begin();
  Body Inner;
  for (const StmtRef &Node : Steps.Inner) {
    if (!llvm::isa<Launch>(*Node)) {
      Inner.push_back(Node);
      continue;
    }
    const Region &Later = **Next++;
    Code.GeneratedNames.insert(Later.GeneratedNames.begin(), Later.GeneratedNames.end());
    for (const StmtRef &Kernel : Later.Statements)
      if (!Inner.emplace_back(adoptByName(Kernel, Code, Known)))
        return nullptr;
  }
  Steps.Inner = Inner;
  for (const Variable *Var : OfHost)
    if (const auto Own = Known.find(Var->Name); Own != Known.end())
      rebind(Copy, Var, Own->second);
  declareOwnScalars(Steps, Code, [](const Variable *) { return true; });
  return Copy.front();
}

/// Whether the regions of the later steps would find the copies that this one's kernels get.
static ExprRef presenceTest(const Region &Code, const Body &Accesses, const VariableSet &Changed) {
  const analysis::Summary Facts = analysis::summarise(Accesses);
  const std::vector<const analysis::Reference *> References = Facts.outside(Accesses);
  std::set<std::string> Sections;
  for (const analysis::Reference *Item : References) {
    if (Item->Base.Var->IsDevicePointer)
      continue;
    const analysis::Extent Part = analysis::extentOf(Item->Base, References, Facts);
    // A clause could then name other data at each step.
    const auto Moves = [&](const DataClause &Given) {
      return Given.Var->Name == Item->Base.Var->Name && Given.Reach != Fit::Unknown;
    };
    if (Part.Reach == Fit::Unknown && !Changed.empty() &&
        llvm::any_of(Code.LoopRegions,
                     [&](const Region *Later) { return llvm::any_of(Later->Clauses, Moves); }))
      return nullptr;
    Sections.insert(Part.Section->Text);
  }
  return sharingTest(Code, Sections);
}

static void shortcutHostLoop(Region &Code, PassContext &Context, Matcher Match) {
  const StmtRef Whole = llvm::all_of(llvm::make_pointee_range(Code.LoopRegions), canRunElsewhere)
                            ? wholeLoopOf(Code)
                            : nullptr;
  if (!Whole)
    return;
  const LoopHeader Header = llvm::cast<Loop>(*Whole).Header;
  VariableSet Changed = changedOrDeclared({Whole});
  std::vector<std::string> InClauses;
  for (Function &Host : Context.Program.Functions)
    walk(Host.Body, [&](const HostStmt &Node) {
      if (llvm::is_contained(Code.LoopRegions, Node.Directive))
        llvm::append_range(InClauses, Node.NamesInClauses);
    });
  Changed.remove_if([&](const Variable *Var) { return !llvm::is_contained(InClauses, Var->Name); });
  std::optional<Shortcut> Found = shortcutFor(llvm::cast<Loop>(*Whole), Code, Match);
  const ExprRef IsPresent = Found ? presenceTest(Code, Found->Accesses, Changed) : nullptr;
  if (!Found || !IsPresent)
    return;
  Found->Tests.insert(Found->Tests.end(), {IsPresent, call(Code.Handle + ".mayRunLoop", {})});
  Variable *Done = Code.addTemporary("ran_loop", Type::boolean());
  const ExprRef Skipped =
      subtract(multiply(Found->Steps, constant(static_cast<std::int64_t>(Code.LoopRegions.size()))),
               constant(1));
  Code.Statements = {
      makeDeclare(Done, code("false")),
      makeIf(code(Header.Index->Name + " == {p}", {withCast(Header.First, Header.Index->Ty)}),
             guarded(*Found, {makeLeaf(call("acc2cuda::Region::skipRegions", {Skipped})),
                              makeLeaf(assign(Done, code("true")))})),
      makeIf(negation(name(Done)), Code.Statements)};
  Code.RunsLoop = true;
  for (const Region *Later : Code.LoopRegions)
    for (const LocalDeclaration &Item : std::vector(Later->LocalDeclarations))
      if (llvm::none_of(Code.LocalDeclarations,
                        [&](const LocalDeclaration &Own) { return Own.Text == Item.Text; }))
        Code.LocalDeclarations.push_back(Item);
  Context.Report.remark(Whole->Where, Found->Remark + ", whenever its data is present");
}

void shortcutStepLoops(Region &Code, PassContext &Context, Matcher Match) {
  if (!hasFreeSchedule(Code))
    return;
  if (!Code.HostLoop.empty())
    shortcutHostLoop(Code, Context, Match);
  std::set<const Stmt *> Loops;
  for (Loop *Node : collect<Loop>(Code.RunsLoop ? Body() : Code.Statements))
    if (llvm::any_of(Node->Inner, [](const StmtRef &Part) { return llvm::isa<Launch>(*Part); }))
      Loops.insert(Node);
  rewrite(Code.Statements, [&](const StmtRef &Node) {
    return Loops.count(Node.get()) != 0 ? shortcutInRegion(Node, Code, Context.Report, Match)
                                        : Body{Node};
  });
}

} // namespace acc2cuda::transforms
