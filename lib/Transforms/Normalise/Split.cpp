// Cuts a region into launches. A parallel loop gets a kernel of its own, so that it can have the
// whole device. Scalar code and the sequential loops round such kernels stay on the host, and
// other statements go into kernels of one gang.
//
//   for (t...) { for (i...) A; for (i...) B; }
// becomes
//   for (t...) { launch { for (i...) A; } launch { for (i...) B; } }
//
// A `parallel` region stays whole where the program could count its gangs.
#include "Transforms/Normalise/Split.h"
#include "Analysis/Dependence.h"
#include "Analysis/Origins.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using llvm::dyn_cast;
using llvm::isa;

static bool usesOnlyScalars(const ExprRef &Code) {
  return !Code->HasEffects && llvm::all_of(Code->Accesses, [](const Access &Item) {
    return (!Item.Reads && !Item.Writes) ||
           (Item.What.isWholeVariable() && Item.What.Var->isTracked() &&
            !Item.What.Var->Ty.differsOnHost());
  });
}

static bool controlUsesOnlyScalars(Stmt &Node) {
  return llvm::all_of(expressionsOf(Node),
                      [](const ExprRef *Code) { return usesOnlyScalars(*Code); });
}

static bool isHostStatement(Stmt &Node) {
  bool Fits = true;
  walk(only(Node),
       [&](Stmt &Part) { Fits &= !isa<Loop, Repeat>(Part) && controlUsesOnlyScalars(Part); });
  return Fits;
}

static bool isHostScalar(const Variable *Var) {
  return Var->isTracked() && Var->Ty.isScalar() && !Var->Ty.differsOnHost();
}

static bool canBeSplit(const Body &Statements);

/// Whether the host can run the statement's control, with launches for what it holds.
static bool canOpen(Stmt &Node) {
  const auto *Counted = dyn_cast<Loop>(&Node);
  const auto *Other = dyn_cast<Repeat>(&Node);
  if ((Counted && !llvm::all_of(Counted->Privates, isHostScalar)) ||
      (Other && !llvm::all_of(Other->Locals, isHostScalar)))
    return false;
  return !isa<Leaf, Declare>(Node) && (isa<If>(Node) || controlUsesOnlyScalars(Node)) &&
         llvm::all_of(bodiesOf(Node), [](const Body *Inner) { return canBeSplit(*Inner); });
}

static bool canBeSplit(const Body &Statements) {
  return llvm::all_of(Statements, [](const StmtRef &Node) {
    if (const auto *Declaration = dyn_cast<Declare>(Node.get()))
      return isHostScalar(Declaration->Var) &&
             (Declaration->Var->Ty.Kind != Type::Pointer || isHostStatement(*Node));
    if (const auto *Simple = dyn_cast<Leaf>(Node.get()); Simple && Simple->OpensScope)
      return false;
    return !exitsOf({Node}).any() || canOpen(*Node);
  });
}

static StmtRef makeLaunch(Body Statements) {
  auto Kernel = std::make_shared<Launch>();
  Kernel->Where = Statements.empty() ? Location() : Statements.front()->Where;
  Kernel->Inner = std::move(Statements);
  return Kernel;
}

namespace {

class Splitter {
public:
  Splitter(Region &Code, Diagnostics *Report) : Code(Code), Report(Report) {}

  void countAsParallel(const Loop &Node) { Obstacles[&Node] = ""; }

  bool hasParallelLoop(const Body &Statements) {
    return llvm::any_of(collect<Loop>(Statements),
                        [&](Loop *Node) { return obstacle(*Node).empty(); });
  }

  bool hasParallelWork(const Body &Statements) {
    return hasParallelLoop(Statements) || callsGangs(Statements);
  }

  /// Whether no statement would run once here, and once for each gang in a single kernel.
  bool actsOnlyInParallel(const Body &Statements) {
    return llvm::all_of(Statements, [&](const StmtRef &Node) {
      if (auto *Counted = dyn_cast<Loop>(Node.get()); Counted && obstacle(*Counted).empty())
        return Counted->Asked.Gang.IsOn || !Counted->Asked.any();
      return isHostStatement(*Node) || (isa<Leaf>(*Node) && callsGangs({Node})) ||
             (canOpen(*Node) && llvm::all_of(bodiesOf(*Node), [&](const Body *Inner) {
                return actsOnlyInParallel(*Inner);
              }));
    });
  }

  /// Whether some parallel nest may have more iterations than a warp has lanes.
  bool isWorthLaunches(const Body &Statements) {
    constexpr std::int64_t WarpLanes = 32;
    return llvm::any_of(collect<Loop>(Statements), [&](Loop *Node) {
      return obstacle(*Node).empty() &&
             tripsOf(collect<Loop>(only(*Node)))->constant().value_or(WarpLanes + 1) > WarpLanes;
    });
  }

  /// Whether the host could tell, for each pointer that it would move, which data it belongs to.
  bool knowsPointers(const std::map<Variable *, analysis::Origin> &Origins) {
    const VariableSet InKernels =
        Origins.empty() ? VariableSet() : declaredInKernels(Code.Statements);
    for (Variable *Var : changedOrDeclared(Code.Statements)) {
      const auto Found = Origins.find(Var);
      if (Found == Origins.end() || Found->second.Var || InKernels.contains(Var))
        continue;
      remark(Code.Where, "the region is one kernel, since '" + Var->Name +
                             "' moves within the data of more than one variable");
      return false;
    }
    return true;
  }

  bool movesPointersOnHost(const Body &Statements) {
    const VariableSet InKernels = declaredInKernels(Statements);
    return llvm::any_of(changedOrDeclared(Statements), [&](Variable *Var) {
      return Var->Ty.Kind == Type::Pointer && !InKernels.contains(Var);
    });
  }

  Body split(const Body &Statements) {
    Body Result;
    Stmt *Serial = nullptr;
    const auto OnHost = [&](const StmtRef &Node) {
      Result.push_back(Node);
      Serial = nullptr;
    };
    const auto OnDevice = [&](const StmtRef &Node) {
      if (Serial)
        Serial->Inner.push_back(Node);
      else
        Serial = Result.emplace_back(makeLaunch({Node})).get();
    };

    for (const StmtRef &Node : Statements) {
      auto *Counted = dyn_cast<Loop>(Node.get());
      if ((Counted && obstacle(*Counted).empty()) || (isa<Leaf>(*Node) && callsGangs({Node}))) {
        OnHost(makeLaunch({Node}));
      } else if (isHostStatement(*Node)) {
        noteHostStatement(*Node);
        OnHost(Node);
      } else if (auto *Declaration = dyn_cast<Declare>(Node.get())) {
        const StmtRef Assignment = splitInitialiser(*Declaration);
        OnHost(Node);
        OnDevice(Assignment);
      } else if ((hasParallelWork({Node}) || exitsOf({Node}).any()) && canOpen(*Node)) {
        if (auto *Branch = dyn_cast<If>(Node.get()); Branch && !controlUsesOnlyScalars(*Node)) {
          Variable *Taken = Code.addTemporary("taken", Type::boolean());
          OnHost(makeDeclare(Taken, nullptr));
          OnDevice(makeLeaf(assign(Taken, code("static_cast<bool>({})", {Branch->Condition}))));
          Serial->Where = Serial->Inner.front()->Where = Node->Where;
          Branch->Condition = name(Taken);
        }
        open(*Node);
        OnHost(Node);
      } else {
        OnDevice(Node);
      }
    }
    return Result;
  }

private:
  void remark(Location Where, const std::string &Message) {
    if (Report)
      Report->remark(Where, Message);
  }

  VariableSet declaredInKernels(const Body &Statements) {
    VariableSet Found;
    for (Loop *Node : collect<Loop>(Statements))
      if (obstacle(*Node).empty())
        Found.insert_range(declaredVariables(only(*Node)));
    return Found;
  }

  /// Why the loop is not parallel, or nothing.
  const std::string &obstacle(Loop &Node) {
    const auto [Entry, IsNew] = Obstacles.try_emplace(&Node);
    if (IsNew && Node.Mode == Loop::Order::Sequential)
      Entry->second = Node.SerialReason.empty() ? "it is 'seq'" : Node.SerialReason;
    else if (IsNew && Node.Mode == Loop::Order::Unknown)
      Entry->second = analysis::testIndependence(Node, analysis::summarise(only(Node))).Obstacle;
    return Entry->second;
  }

  void open(Stmt &Node) {
    if (isa<Loop, Repeat>(Node)) {
      auto *Counted = dyn_cast<Loop>(&Node);
      remark(Node.Where, "loop runs in order on the host, and starts the kernels in it: " +
                             (Counted ? obstacle(*Counted) : "it is not a counted loop"));
      if (Counted)
        Counted->Mode = Loop::Order::Sequential;
    }
    for (Body *Inner : bodiesOf(Node))
      *Inner = split(*Inner);
  }

  void noteHostStatement(const Stmt &Node) {
    const auto *Declaration = dyn_cast<Declare>(&Node);
    if (Node.Where.Line != 0 && (!Declaration || Declaration->Init))
      remark(Node.Where, "scalar statement runs on the host, between kernels");
  }

  Region &Code;
  Diagnostics *Report;
  std::map<const Loop *, std::string> Obstacles;
};

} // namespace

/// Takes the loads and the stores of the construct's stand-ins out of its one kernel, which all
/// gangs run, and gives them kernels of their own.
static void separateStandIns(Region &Code, Launch &Kernel) {
  Body Declarations;
  Body Loads;
  Body Stores;
  rewrite(Kernel.Inner, [&](const StmtRef &Node) -> Body {
    if (auto *Declaration = dyn_cast<Declare>(Node.get());
        Declaration && llvm::is_contained(Code.StandIns, Declaration->Var)) {
      Loads.push_back(splitInitialiser(*Declaration));
      Declarations.push_back(Node);
    } else if (isa<Leaf>(*Node) &&
               llvm::is_contained(Code.StandIns, llvm::cast<Leaf>(*Node).Restores)) {
      Stores.push_back(Node);
    } else {
      return {Node};
    }
    return {};
  });
  if (Declarations.empty())
    return;
  llvm::append_range(Declarations,
                     Body{makeLaunch(Loads), Code.Statements.front(), makeLaunch(Stores)});
  Code.Statements = std::move(Declarations);
}

/// Gives an origin to each moved pointer that goes from the host to a kernel.
static void traceHostPointers(Region &Code, const Body &Pieces,
                              const std::map<Variable *, analysis::Origin> &Origins) {
  VariableSet Passed;
  for (const Launch *Kernel : collect<Launch>(Pieces))
    for (Variable *Var : freeVariables(Kernel->Inner))
      if (Origins.count(Var) != 0)
        Passed.insert(Var);
  for (Variable *Var : Passed) {
    const auto [Root, IsInitial] = Origins.at(Var);
    if (!Root)
      continue;
    const ExprRef Start = Root->Ty.Element ? name(Root) : code("&{}", {mention(Root)});
    Var->IsDevicePointer = Root->IsDevicePointer;
    Var->Origin = code(IsInitial ? Code.freshName(Var->Name + "_origin") : Start->Text);
    if (IsInitial)
      Code.Aliases.push_back(
          makeLeaf(code("[[maybe_unused]] const volatile void *{} = {}", {Var->Origin, Start})));
  }
}

static Body cutUp(Region &Code, const Launch &Kernel, Splitter &Cutter) {
  const Body Pieces = Cutter.split(Kernel.Inner);
  for (const auto &[Position, Piece] : llvm::enumerate(collect<Launch>(Pieces))) {
    Piece->Version = Kernel.Version;
    Piece->Name = Position == 0 ? Kernel.Name : Code.freshName(Kernel.Name);
    Piece->Where = Position == 0 || Piece->Where.Line == 0 ? Kernel.Where : Piece->Where;
    if (Loop *First = onlyChild(*Piece))
      First->JoinsParent = false;
  }
  return Pieces;
}

Body splitAgain(Region &Code, const StmtRef &Node, Diagnostics *Report) {
  const auto &Kernel = llvm::cast<Launch>(*Node);
  Loop *Outer = onlyChild(Kernel);
  Splitter Cutter(Code, Report);
  const auto HasPlainReductions = [](const Loop *Inner) {
    return llvm::all_of(Inner->Reductions, std::mem_fn(&Reduction::isScalar));
  };
  if (!Outer || Outer->Mode != Loop::Order::Sequential || Kernel.IsGangRedundant ||
      Code.Kind == Region::Construct::Serial || !Kernel.BlockSums.empty() ||
      hasBarrier(Kernel.Inner) || !canOpen(*Outer) ||
      !llvm::all_of(collect<Loop>(Kernel.Inner), HasPlainReductions) ||
      !Cutter.isWorthLaunches(Outer->Inner) || Cutter.movesPointersOnHost(Kernel.Inner))
    return {Node};
  return cutUp(Code, Kernel, Cutter);
}

Body splitRound(Region &Code, const StmtRef &Node, llvm::ArrayRef<Loop *> Loops,
                Diagnostics &Report) {
  const auto &Kernel = llvm::cast<Launch>(*Node);
  Splitter Cutter(Code, &Report);
  for (const Loop *Wanted : Loops)
    Cutter.countAsParallel(*Wanted);
  if (!canBeSplit(Kernel.Inner) || Cutter.movesPointersOnHost(Kernel.Inner))
    return {Node};
  return cutUp(Code, Kernel, Cutter);
}

void split(Region &Code, PassContext &Context) {
  const bool IsParallel = Code.Kind == Region::Construct::Parallel;
  Splitter Cutter(Code, &Context.Report);
  const std::map<Variable *, analysis::Origin> Origins = analysis::findOrigins(Code.Statements);
  for (Loop *Node : collect<Loop>(Code.Statements))
    if (!Node->Asked.any() && Node->Mode != Loop::Order::Sequential && callsGangs(Node->Inner))
      std::tie(Node->Mode, Node->SerialReason) =
          std::pair(Loop::Order::Sequential, "it calls a gang routine");
  const bool CountsGangs = IsParallel && Code.NumGangs &&
                           (!callsGangs(Code.Statements) || !Code.Reductions.empty() ||
                            !Cutter.actsOnlyInParallel(Code.Statements));
  if (Code.Kind != Region::Construct::Serial && !CountsGangs && canBeSplit(Code.Statements) &&
      Cutter.hasParallelWork(Code.Statements) && Cutter.knowsPointers(Origins)) {
    Code.Statements = Cutter.split(Code.Statements);
    traceHostPointers(Code, Code.Statements, Origins);
  } else {
    Code.Statements = {makeLaunch(Code.Statements)};
    auto &Kernel = llvm::cast<Launch>(*Code.Statements.front());
    Kernel.IsGangRedundant = IsParallel;
    if (IsParallel && (Code.NumGangs || Cutter.hasParallelLoop(Kernel.Inner)))
      Kernel.Reductions = Code.Reductions;
    if (IsParallel)
      separateStandIns(Code, Kernel);
  }

  const std::vector<Launch *> Kernels = collect<Launch>(Code.Statements);
  for (Launch *Kernel : Kernels) {
    if (Kernels.size() == 1 || Kernel->Where.Line == 0)
      Kernel->Where = Code.Where;
    Kernel->Name = Code.freshName(Code.Function + "_" + std::to_string(Kernel->Where.Line));
  }
}

} // namespace acc2cuda::transforms
