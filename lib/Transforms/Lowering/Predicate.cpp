// Outside its thread loops, a gang or a worker acts as one thread. All its threads repeat the
// statements that only set their own variables. The first thread alone runs the others, and passes
// on what they set. A barrier goes between any two steps that may touch the same shared data.
//
//   a[i] = 0; [vector] for (j...) b[j] = a[i];
// becomes
//   if (threadInBlock() == 0) a[i] = 0; __syncthreads(); [vector] for (j...) b[j] = a[i];
#include "Analysis/Liveness.h"
#include "Analysis/Nests.h"
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

/// The shared data that some code touches.
struct Touched {
  std::vector<Object> Read, Written;

  void add(const Touched &More) {
    llvm::append_range(Read, More.Read);
    llvm::append_range(Written, More.Written);
  }

  bool conflictsWith(const Touched &Other) const {
    return meet(Written, Other.Read) || meet(Written, Other.Written) || meet(Read, Other.Written);
  }

  /// The part that one iteration of a partitioned loop leaves for the next to reuse.
  Touched scratch() const {
    Touched Result = *this;
    for (std::vector<Object> *List : {&Result.Read, &Result.Written})
      llvm::erase_if(*List, [](const Object &Item) {
        return Item.Var && (Item.IsTarget || !Item.Var->isOfTeam());
      });
    return Result;
  }

private:
  static bool meet(const std::vector<Object> &Some, const std::vector<Object> &Others) {
    return llvm::any_of(Some, [&](const Object &First) {
      return llvm::any_of(Others, [&](const Object &Second) {
        return First == Second || mayOverlap(First, Second);
      });
    });
  }
};

/// What has been touched since the last barrier.
struct Unsettled {
  Touched ByLeader, ByAll;

  bool blocks(const Touched &Next, bool IsLeader = false) const {
    return ByAll.conflictsWith(Next) || (!IsLeader && ByLeader.conflictsWith(Next));
  }
};

class Predicator {
public:
  Predicator(const Region &Code, const Launch &Kernel) : Code(Code), Kernel(Kernel) {
    Fixed = freeVariables(Kernel.Inner);
    Fixed.set_subtract(writtenVariables(Kernel.Inner));
  }

  /// \p Again is what the enclosing loop touches once it goes round.
  void run(Body &Statements, Team Among, Unsettled &Pending, const Touched &Again) {
    if (Among == Team::Thread)
      return;
    separateInitialisers(Statements);
    Body Result;
    const auto WaitBefore = [&](const Touched &Next, bool IsLeader) {
      if (!Pending.blocks(Next, IsLeader))
        return;
      Result.push_back(makeBarrier(Among));
      Pending = {};
    };
    for (auto Position = Statements.begin(); Position != Statements.end();) {
      const auto End = std::find_if_not(Position, Statements.end(),
                                        [&](const StmtRef &Node) { return isForLeader(Node); });
      const Body Step(Position, End == Position ? End + 1 : End);
      const Touched Next = touchedBy(Step);
      if (llvm::isa<Jump, Leaf>(**Position) && exitsOf(Step).any())
        WaitBefore(Again, false);
      WaitBefore(Next, End != Position);
      if (End != Position) {
        llvm::append_range(Result, byLeader(Step, Among));
        Pending.ByLeader.add(Next);
      } else {
        descend(**Position, Among, Pending, Again);
        Result.push_back(*Position);
      }
      Position += static_cast<std::ptrdiff_t>(Step.size());
    }
    Statements = std::move(Result);
  }

private:
  std::optional<Object> sharedObject(const Place &What) const {
    Variable *Var = What.Var;
    if (!Var || What.IsTarget)
      return Fixed.contains(Var) ? Object{Var, true} : Object();
    const bool IsShared = Var->isOfTeam() || llvm::is_contained(Kernel.ScalarsInMemory, Var) ||
                          (Var->IsOuter && !Var->Ty.isScalar());
    return IsShared ? std::optional(Object{Var, false}) : std::nullopt;
  }

  void note(const Access &Item, Touched &Into) const {
    const std::optional<Object> Base = sharedObject(Item.What);
    std::vector<Object> &List = Item.Writes ? Into.Written : Into.Read;
    if (Base && (Item.Reads || Item.Writes) && !llvm::is_contained(List, *Base))
      List.push_back(*Base);
  }

  Touched touchedBy(const Body &Statements) const {
    Touched Found;
    forEachAccess(Statements, [&](const Access &Item) { note(Item, Found); });
    // A call such as `free` may act on anything that other threads still use.
    if (hasEffects(Statements))
      Found.Written.emplace_back();
    return Found;
  }

  bool mustRunOnce(const Body &Statements) const {
    return !touchedBy(Statements).Written.empty() ||
           llvm::any_of(writtenVariables(Statements), [](const Variable *Var) {
             return Var->Place == Variable::Storage::Partial;
           });
  }

  bool isForLeader(const StmtRef &Node) const {
    return !llvm::isa<Declare>(*Node) && !needsWholeTeam({Node}) && mustRunOnce({Node});
  }

  void separateInitialisers(Body &Statements) const {
    Body Result;
    for (const StmtRef &Node : Statements) {
      Result.push_back(Node);
      if (auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
          Declaration && mustRunOnce({Node}))
        Result.push_back(splitInitialiser(*Declaration));
    }
    Statements = std::move(Result);
  }

  Body byLeader(const Body &Step, Team Among) const {
    Body Result{makeIf(isLeader(Among), Step)};
    const char *Function =
        Among == Team::Gang ? "acc2cuda::broadcastInBlock" : "acc2cuda::broadcastInWorker";
    for (Variable *Var : writtenVariables(Step)) {
      if (Var->Place == Variable::Storage::Thread && !sharedObject(Place::whole(Var)) &&
          (!Var->isTracked() || isLiveAfter(Code, *Step.back(), Var)))
        Result.push_back(makeLeaf(alsoWriting(call(Function, {name(Var)}), Var)));
    }
    return Result;
  }

  void runLoopBody(Body &Statements, Team Among, Unsettled Pending, const Touched &Again) {
    run(Statements, Among, Pending, Again);
    if (Among != Team::Thread && Pending.blocks(Again))
      Statements.push_back(makeBarrier(Among));
  }

  /// Handles what is inside a statement that all threads enter, and notes what it leaves unsettled.
  void descend(Stmt &Node, Team Among, Unsettled &Pending, const Touched &Again) {
    const Touched Whole = touchedBy(only(Node));
    auto *Chain = llvm::dyn_cast<Loop>(&Node);
    if (llvm::isa<Scope>(Node) && needsWholeTeam(Node.Inner)) {
      run(Node.Inner, Among, Pending, Again);
      return;
    }
    if (Chain && startsPartitionedChain(*Chain)) {
      runLoopBody(
          chainOf(*Chain).back()->Inner, teamInside(*Chain, Among), {},
          llvm::all_of(chainOf(*Chain), [](const Loop *Member) { return Member->Map.IsCovered; })
              ? Touched()
              : Whole.scratch());
    } else if (needsWholeTeam(only(Node))) {
      // Every thread must have read the condition before one of them changes it.
      for (const ExprRef *Control : expressionsOf(Node))
        for (const Access &Item : (*Control)->Accesses)
          note(Item, Pending.ByAll);
      for (Body *Inner : bodiesOf(Node)) {
        Unsettled InBranch = Pending;
        if (llvm::isa<If>(Node))
          run(*Inner, Among, InBranch, Again);
        else
          runLoopBody(*Inner, Among, InBranch, Whole);
      }
    }
    Pending.ByAll.add(Whole);
  }

  const Region &Code;
  const Launch &Kernel;
  /// Pointers that keep the value that the host gave them.
  VariableSet Fixed;
};

} // namespace

void predicate(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    Unsettled Pending;
    Predicator(Code, *Kernel).run(Kernel->Inner, teamOf(*Kernel), Pending, {});
  }
}

} // namespace acc2cuda::transforms
