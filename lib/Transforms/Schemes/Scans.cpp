// A loop that is in order only for a running total runs in parallel. The total may
// be a scalar, also one that counts the elements that a filter keeps, or the element that the
// iteration before has stored. acc2cuda/Schemes/Scan.h has the scheme of two kernels below, and
// ChainedScan.h the one for integers, which needs only the second.
//
//   for (i...) { sum += a[i]; b[i] = sum; }
// becomes
//   launch { addUp(sum += a[i]); }  launch { sweep(sum += a[i], { sum += a[i]; b[i] = sum; }); }
#include "Analysis/Carried/RunningValues.h"
#include "Analysis/Dependence.h"
#include "Analysis/Liveness.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/OrderedLoops.h"
#include "Transforms/Schemes/Tiling.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

struct RunningValue {
  Variable *Var = nullptr;
  /// The element that it starts as, in terms of the first iteration. Null for the user's scalar.
  ExprRef Initial;
  std::string Name;
};

} // namespace

static bool canRun(const Type &Ty) {
  return (Ty.Kind == Type::Integer || Ty.Kind == Type::Floating) && Ty.Size >= 4 && Ty.Size <= 8 &&
         !Ty.IsVolatile && !Ty.differsOnHost();
}

/// The operand that \p IsWanted picks, where \p Code only folds others into it with \p Operator.
static ExprRef foldedOperand(const ExprRef &Code, Expr::Operator Operator, ValueType Ty,
                             llvm::function_ref<bool(const Expr &)> IsWanted) {
  const ExprRef Node = meaningOf(Code);
  if (IsWanted(*Node))
    return Node;
  const bool Subtracts = Operator == Expr::Add && Node->Kind == Expr::Subtract;
  if ((Node->Kind != Operator && !Subtracts) || Node->Ty != Ty)
    return nullptr;
  const ExprRef Found = foldedOperand(Node->Operands.front(), Operator, Ty, IsWanted);
  return Found || Subtracts ? Found : foldedOperand(Node->Operands.back(), Operator, Ty, IsWanted);
}

/// Whether \p Load reads what \p Store, which each iteration makes, has left in the one before.
static bool readsLastStore(const Reference &Load, const Reference &Store, const Loop &Node,
                           const Summary &Facts) {
  const SymbolId Id = Facts.Counters.at(&Node);
  const Symbol &Counter = Facts.Symbols[Id];
  const std::optional<std::int64_t> Step = Counter.IsIndex ? Node.Header.Step->constant() : 1;
  if (!Step || Load.Writes || !(Load.Base == Store.Base) || !isPlainElement(Load) ||
      Load.Statement != Store.Statement || Load.IsConditional)
    return false;
  const Polynomial Earlier = Polynomial::symbol(Id) + (Counter.Descends ? *Step : -*Step);
  return llvm::equal(Load.Subscripts, Store.Subscripts,
                     [&](const Polynomial &Read, const Polynomial &Written) {
                       return Read == Written.with(Id, Earlier) && !Read.isUnwieldy();
                     });
}

/// Turns `x[i] = x[i - 1] + e` into `x_running = x_running + e; x[i] = x_running`.
static std::optional<RunningValue> carryInScalar(Region &Code, Loop &Node, const Reference &Store,
                                                 const Summary &Facts) {
  const auto At = llvm::find_if(Node.Inner, [&](const StmtRef &Item) {
    return Item.get() == Store.Statement && llvm::isa<Leaf>(*Item);
  });
  const auto Stores = llvm::count_if(Facts.References, [&](const Reference &Item) {
    return Item.Writes && Item.Base == Store.Base;
  });
  if (At == Node.Inner.end() || Stores != 1 || exitsOf(Node.Inner).any() || Store.IsAtomic ||
      !isPlainElement(Store) || !canRun(typeOf(Store.Written)) || !isAffineIn(Store, &Node, Facts))
    return std::nullopt;
  const ExprRef Update = meaningOf(llvm::cast<Leaf>(**At).Code);
  const Type Ty = typeOf(Store.Written).withConst(false);
  const ValueType Computes = ValueType::of(Ty);
  const bool Adds =
      Update->Kind == Expr::Modify && Update->Computes == Expr::Add && Update->Ty == Computes;
  if ((Update->Kind != Expr::Assign && !Adds) || !Update->Operands.front()->Target ||
      !areSameElement(*Update->Operands.front()->Target, Store.Written) ||
      !canReplaceByValue({*At}, Store.Written))
    return std::nullopt;
  const ExprRef &Target = Update->Operands.front();
  const ExprRef Value =
      Adds ? operation(Expr::Add, Computes, {Update->Operands.back(), load(Target)})
           : Update->Operands.back();
  const Expr::Operator Operator =
      Value->meaning().Kind == Expr::Subtract ? Expr::Add : Value->meaning().Kind;
  const std::map<Expr::Operator, ReductionOp> Folds{{Expr::Add, ReductionOp::Sum},
                                                    {Expr::Maximum, ReductionOp::Maximum},
                                                    {Expr::Minimum, ReductionOp::Minimum},
                                                    {Expr::BitXor, ReductionOp::BitXor}};
  const auto IsLast = [&](const Expr &Part) {
    const std::optional<Place> What =
        Part.Kind == Expr::Load ? Part.Operands.front()->Target : std::nullopt;
    return What && llvm::any_of(Facts.References, [&](const Reference &Item) {
             return areSameElement(Item.Written, *What) &&
                    readsLastStore(Item, Store, Node, Facts) &&
                    isComputable(Item.Written, {}, &Node) && canReplaceByValue({*At}, Item.Written);
           });
  };
  const ExprRef Last =
      Folds.count(Operator) != 0 ? foldedOperand(Value, Operator, Computes, IsLast) : nullptr;
  if (!Last)
    return std::nullopt;
  Variable *Running = Code.addTemporary(Store.Base.Var->Name + "_running", Ty);
  const ExprRef Folded =
      mutate(Value, [&](const ExprRef &Part) { return Part == Last ? name(Running) : nullptr; });
  if (!Folded || llvm::count_if(Folded->Accesses,
                                [&](const Access &Item) { return Item.What.Var == Running; }) != 1)
    return std::nullopt;
  llvm::cast<Leaf>(**At).Code = asUpdate(assign(Running, Folded), Running, Folds.at(Operator), {});
  Node.Inner.insert(At + 1, makeLeaf(assign(Target, name(Running))));
  return RunningValue{Running, Last, Store.Base.Var->Name};
}

/// Whether an iteration's share can be had before any of its stores.
static bool comesBeforeStores(const Body &Statements, const Summary &Facts) {
  return llvm::all_of(summarise(Statements).References, [&](const Reference &Read) {
    bool IsStored = false;
    for (const Reference &Item : Facts.References) {
      if (!(Item.Base == Read.Base))
        continue;
      if ((IsStored && Item.Reads) ||
          (Item.Writes && (Item.Loops.size() > 1 || !Item.Base.Var->Ty.Element)))
        return false;
      IsStored |= Item.Writes;
    }
    return true;
  });
}

/// The tests under which nothing but the running value orders the iterations, if there are such.
static std::optional<std::vector<ExprRef>> testRest(Launch &Kernel, Loop &Node, Scan &Plan) {
  const std::optional<Share> Part = shareOf(withPrivates(Node), Plan.Running);
  Summary Facts = summarise(Kernel.Inner);
  if (!Part || !comesBeforeStores(Part->Statements, Facts))
    return std::nullopt;
  Plan.Op = Part->Op;
  std::vector<Object> Slotted;
  for (const Reference &Item : Facts.References)
    if (Item.Writes && !llvm::is_contained(Slotted, Item.Base) &&
        takesOwnSlots(Node, Item.Base, Plan.Running, Facts))
      Slotted.push_back(Item.Base);
  llvm::erase_if(Facts.References,
                 [&](const Reference &Item) { return llvm::is_contained(Slotted, Item.Base); });
  Node.Uncontested.push_back(Plan.Running);
  const Independence Verdict = testIndependence(Node, Facts);
  Node.Uncontested.pop_back();
  if (!Verdict.Obstacle.empty())
    return std::nullopt;
  std::vector<ExprRef> Tests;
  Tests.reserve(Verdict.Needs.Conditions.size());
  for (const ExprRef &Condition : Verdict.Needs.Conditions)
    Tests.push_back(code("{p}", {Condition}));
  return Tests;
}

static std::optional<RunningValue> findRunningValue(Region &Code, Launch &Kernel, Loop &Node) {
  if (const VariableSet Shared = sharedScalars(Node); !Shared.empty())
    return Shared.size() == 1 && canRun(Shared.front()->Ty)
               ? std::optional(RunningValue{Shared.front(), nullptr, Shared.front()->Name})
               : std::nullopt;
  const Summary Facts = summarise(Kernel.Inner);
  for (const Reference &Item : Facts.References)
    if (std::optional<RunningValue> Found =
            Item.Writes ? carryInScalar(Code, Node, Item, Facts) : std::nullopt)
      return Found;
  return std::nullopt;
}

static std::string classOf(const Scan &Plan) {
  return (Plan.IsChained ? "acc2cuda::ChainedScan<" : "acc2cuda::Scan<") +
         FoldRule().functor(Plan.Op) + ", " + Plan.Running->Ty.Name + ">";
}

static std::optional<std::vector<ExprRef>> matchScan(Region &Code, Launch &Kernel,
                                                     const Loop &Original) {
  // Below this, one thread is done before a second kernel would start.
  constexpr std::int64_t LeastTrips = 256;
  Loop &Node = *onlyChild(Kernel);
  const ExprRef Trips = tripCount(Node.Header);
  if (Trips->constant().value_or(LeastTrips) < LeastTrips)
    return std::nullopt;
  std::optional<RunningValue> Value = findRunningValue(Code, Kernel, Node);
  if (!Value)
    return std::nullopt;
  Scan Plan{Value->Var};
  std::optional<std::vector<ExprRef>> Tests = testRest(Kernel, Node, Plan);
  if (!Tests)
    return std::nullopt;
  if (!Value->Initial) {
    Value->Initial = name(Value->Var);
    Plan.Running = Code.addPrivateCopy(*Value->Var);
    rebind(Kernel.Inner, Value->Var, Plan.Running);
    Plan.HasResult = isLiveAfter(Code, Original, Value->Var);
  }
  Node.Inner = scopedIfHiding(Node.Inner, VariableSet(&Plan.Running, &Plan.Running + 1));
  // Until the scheme is lowered, this tells the analyses that the value differs in each iteration.
  const ExprRef SoFar = code("so_far({}, {})", {Value->Initial, name(Node.Header.Index)});
  Node.Inner.insert(Node.Inner.begin(), makeDeclare(Plan.Running, SoFar));
  shareOut(&Node);
  Scheme &Nest = Kernel.Nest.emplace();
  Plan.IsChained = Plan.Running->Ty.Kind == Type::Integer;
  Nest.Plan = Plan;
  Nest.Description = "as a scan of '" + Value->Name + "'";
  Nest.Blocks = call(Plan.IsChained ? classOf(Plan) + "::parts" : "acc2cuda::scanParts", {Trips});
  Tests->insert(Tests->begin(), code("{} >= {}", {Trips, constant(LeastTrips)}));
  return Tests;
}

/// Null if the IR is not as matchScan has left it.
static const Declare *startOf(const Loop &Node, const Scan &Plan) {
  const std::vector<Declare *> All = collect<Declare>(Node.Inner);
  const auto Found = llvm::find_if(All, [&](Declare *Item) { return Item->Var == Plan.Running; });
  return Found == All.end() ? nullptr : *Found;
}

/// Null in the kernel that only adds up.
static ExprRef initialValueOf(const Loop &Node, const Scan &Plan) {
  const Declare *Start = startOf(Node, Plan);
  return Start && Start->Init && !Start->value()->Operands.empty()
             ? Start->value()->Operands.front()
             : nullptr;
}

/// The user's statements, with the variables that are private to them.
static Body iterationOf(const Loop &Node, const Scan &Plan) {
  Body Statements = withPrivates(Node);
  if (Plan.HasResult && !Statements.empty())
    Statements.pop_back();
  llvm::erase_if(Statements,
                 [&](const StmtRef &Item) { return Item.get() == startOf(Node, Plan); });
  return Statements;
}

static Body sharesOf(const Loop &Node, const Scan &Plan) {
  return shareOf(iterationOf(Node, Plan), Plan.Running).value_or(Share()).Statements;
}

/// The kernel that adds up the parts for \p Node.
static StmtRef totalsFor(Region &Code, const StmtRef &Node) {
  const auto &Kernel = llvm::cast<Launch>(*Node);
  const auto &Plan = std::get<Scan>(Kernel.Nest->Plan);
  const StmtRef Totals = clone({Node}).front();
  auto &First = llvm::cast<Launch>(*Totals);
  First.Name = Code.freshName(Kernel.Name + "_totals");
  First.Version.Rank = KernelVersion::Fallback;
  First.Version.Reason = "the loop runs as a scan, whose parts this adds up";
  const Scan Adds{Plan.Running, Plan.Op};
  First.Nest->Plan = Adds;
  Loop &Adding = *onlyChild(First);
  Adding.Inner = sharesOf(Adding, Adds);
  Adding.Inner.insert(Adding.Inner.begin(), makeDeclare(Plan.Running, nullptr));
  Adding.Privates.clear();
  Adding.Reductions.clear();
  return Totals;
}

static Body withTotals(Region &Code, const StmtRef &Node) {
  auto &Kernel = llvm::cast<Launch>(*Node);
  const auto &Plan = std::get<Scan>(Kernel.Nest->Plan);
  Body Result = Plan.IsChained ? Body{Node} : Body{totalsFor(Code, Node), Node};
  if (!Plan.HasResult)
    return Result;
  // A reduction from the identity gives the very value that the last iteration has left.
  Loop &Sweep = *onlyChild(Kernel);
  Variable *Outer = initialValueOf(Sweep, Plan)->loadedVariable();
  Variable *Last = Code.addTemporary(Outer->Name + "_last", Plan.Running->Ty);
  Sweep.Reductions.push_back({Last, Plan.Op});
  Sweep.Inner.push_back(makeLeaf(asUpdate(assign(Last, name(Plan.Running)), Last, Plan.Op, {})));
  const ExprRef Identity = code(FoldRule().functor(Plan.Op) + "<" + Last->Ty.Name + ">::Identity");
  Result.insert(Result.end() - 1, makeDeclare(Last, Identity));
  Result.push_back(makeLeaf(assign(Outer, name(Last))));
  return Result;
}

Body lower(const Scan &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  const Loop &Node = *Loops.front();
  const Type Ty = Plan.Running->Ty;
  const std::string Totals = Code.freshName("totals");
  const Type Word = Plan.IsChained ? Type::integer("unsigned long long", 8, false) : Ty;
  Kernel.Parameters.push_back(
      {Type::derived(Type::Pointer, Word), Totals,
       call(Code.Handle + (Plan.IsChained ? ".clearedWorkspace<" : ".workspace<") + Word.Name + ">",
            {Plan.IsChained ? call(classOf(Plan) + "::links", {tripCount(Node.Header)})
                            : code("acc2cuda::ScanTotals")})});
  Variable *Runs = Code.addTemporary("scan", Type::opaque("const " + classOf(Plan)));
  Variable *Position = Code.addTemporary("position", Type::longLong());
  const auto Function = [&](const std::string &Name, const Body &Statements) {
    const Body Index = withDefinitions({indexAt(Node, name(Position))}, Statements);
    const bool HasIndex = Index.size() > Statements.size();
    const ExprRef Head =
        code("const auto " + Name + " = [&](long long" + (HasIndex ? " " + Position->Name : "") +
             ", " + Type::derived(Type::Reference, Ty).declare(Plan.Running->Name) + ")");
    return makeRepeat(Head, {Position, Plan.Running},
                      oneIteration(HasIndex ? Body{Index.front()} : Body(), Statements), ";");
  };
  const std::string AddShare = Code.freshName("add_share");
  Body Result{construct(Runs, {tripCount(Node.Header), code(Totals)}),
              Function(AddShare, sharesOf(Node, Plan))};
  const ExprRef Initial = initialValueOf(Node, Plan);
  if (!Initial) {
    Result.push_back(makeLeaf(code("{}.addUp(" + AddShare + ")", {name(Runs)})));
    return Result;
  }
  const std::string Iterate = Code.freshName("iterate");
  Result.push_back(Function(Iterate, iterationOf(Node, Plan)));
  const ExprRef Sweep =
      code("{}.sweep({}, " + AddShare + ", " + Iterate + ")", {name(Runs), Initial});
  const bool HasResult = Plan.HasResult && !Node.Reductions.empty();
  llvm::append_range(
      Result,
      withDefinitions({indexAt(Node, constant(0))},
                      {makeLeaf(HasResult ? assign(Node.Reductions.back().Var, Sweep) : Sweep)}));
  return Result;
}

void findScans(Region &Code, PassContext &Context) {
  rewriteOrderedLoops(
      Code, Context.Report,
      {[&](Launch &Kernel, const Loop &Original) { return matchScan(Code, Kernel, Original); },
       [&](const StmtRef &Node) { return withTotals(Code, Node); }});
}

} // namespace acc2cuda::transforms
