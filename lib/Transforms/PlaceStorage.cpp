// A variable declared where a whole gang or worker runs is, by default, kept by each thread, which
// all compute the same value. It goes to shared memory if the threads fill it together. A scalar
// of the host that the kernel changes gets a cell in device memory.
#include "Analysis/Liveness.h"
#include "Analysis/Nests.h"
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// What a kernel may declare without asking the driver for more.
static constexpr std::uint64_t SharedBytes = 47 << 10;

namespace {

class Placer {
public:
  Placer(Region &Code, Launch &Kernel, Diagnostics &Report)
      : Code(Code), Kernel(Kernel), Report(Report) {}

  void run() {
    findData();
    findCells();
    place(Kernel.Inner, teamOf(Kernel));
    if (Bytes > SharedBytes)
      Report.error(Kernel.Where, "the private data of a gang needs " + std::to_string(Bytes) +
                                     " bytes of shared memory; more than " +
                                     std::to_string(SharedBytes) + " is not supported yet");
  }

private:
  void findData() {
    const Summary Facts = summarise(Kernel.Inner);
    for (const Reference *Item : Facts.outside(Kernel.Inner)) {
      Kernel.Followed.push_back(Item->Base.Var);
      if (Item->Writes)
        Kernel.Changed.push_back(Item->Base.Var);
    }
  }

  /// Whether the threads of a loop store something in \p Var that is used after that loop.
  bool isFilledByThreads(Variable *Var) const {
    return llvm::any_of(allChains(Kernel.Inner), [&](Loop *Chain) {
      return hasThreads(*Chain) && writtenVariables(only(*Chain)).contains(Var) &&
             !findReduction(Chain->Reductions, Var) &&
             (!Var->isTracked() || isLiveAfter(Code, *Chain, Var));
    });
  }

  void findCells() {
    const std::vector<Reduction> Reduced = gridReductions(Kernel);
    for (Variable *Var : writtenVariables(Kernel.Inner)) {
      if (!Var->Ty.isScalar() || findReduction(Reduced, Var) ||
          (!isLiveAfter(Code, Kernel, Var) && !isFilledByThreads(Var)))
        continue;
      Kernel.Cells.push_back(Var);
      if (Var->Ty.Kind == Type::Pointer)
        Report.error(Kernel.Where, "the kernel would leave a device address in '" + Var->Name +
                                       "'; name the pointer in a 'firstprivate' clause");
    }
  }

  bool needsSharing(Variable *Var, const Body &Scope) const {
    if (Var->Ty.Kind == Type::Reference || Var->Ty.isReadOnly())
      return false;
    return Var->Escapes || isFilledByThreads(Var) ||
           (Var->Ty.Kind == Type::Array && writtenVariables(Scope).contains(Var));
  }

  /// The statements that replace \p Node once its variable is shared.
  Body share(const StmtRef &Node, Team Among) {
    auto &Declaration = llvm::cast<Declare>(*Node);
    Variable *Var = Declaration.Var;
    Body Result{Node};
    if (Declaration.Init && Var->Ty.isScalar()) {
      Result.push_back(splitInitialiser(Declaration));
    } else if (Declaration.Init) {
      Variable *Initial = Code.addTemporary(Var->Name + "_initial", Var->Ty);
      const StmtRef Source =
          makeDeclare(Initial, withoutStore(std::exchange(Declaration.Init, nullptr)));
      llvm::cast<Declare>(*Source).IsDirect = Declaration.IsDirect;
      const ExprRef Fill =
          code("memcpy(&{}, &{}, sizeof {})", {name(Var), name(Initial), name(Var)});
      Result.push_back(makeScope({Source, makeLeaf(alsoWriting(Fill, Var))}));
    }
    Var->Place = Variable::Storage::Team;
    Declaration.Text.clear();
    const std::int64_t Copies =
        Among == Team::Gang ? 1 : Kernel.MostThreads / Kernel.BlockSizes[0]->Value;
    Bytes += Var->Ty.Size * Copies;
    if (Among == Team::Worker) {
      const std::string All = Code.freshName(Var->Name + "_of_worker");
      Declaration.Text = "__shared__ " + Type::arrayOf(Var->Ty, Copies).declare(All) + ";\nauto &" +
                         Var->Name + " = " + All + "[threadIdx.y];";
    }
    return Result;
  }

  void place(Body &Statements, Team Among) {
    if (Among == Team::Thread)
      return;
    Body Result;
    for (const auto &[Position, Node] : llvm::enumerate(Statements)) {
      const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
      const Body Rest(Statements.begin() + static_cast<std::ptrdiff_t>(Position) + 1,
                      Statements.end());
      if (Declaration && needsSharing(Declaration->Var, Rest)) {
        llvm::append_range(Result, share(Node, Among));
        continue;
      }
      Result.push_back(Node);
      if (hasPartitionedLoop({Node}) || exitsOf({Node}).any())
        placeInside(*Node, Among);
    }
    Statements = std::move(Result);
  }

  void placeInside(Stmt &Node, Team Among) {
    auto *Outer = llvm::dyn_cast<Loop>(&Node);
    if (!Outer) {
      for (Body *Inner : bodiesOf(Node))
        place(*Inner, Among);
      return;
    }
    const bool IsChain = startsPartitionedChain(*Outer);
    Loop &Innermost = IsChain ? *chainOf(*Outer).back() : *Outer;
    const Team Inside = IsChain ? teamInside(*Outer, Among) : Among;
    for (; Inside != Team::Thread && !Innermost.Privates.empty(); Innermost.Privates.pop_back())
      Innermost.Inner.insert(Innermost.Inner.begin(),
                             makeDeclare(Innermost.Privates.back(), nullptr));
    place(Innermost.Inner, Inside);
  }

  Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
  std::uint64_t Bytes = 0;
};

} // namespace

void placeStorage(Region &Code, Diagnostics &Report) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Placer(Code, *Kernel, Report).run();
}

} // namespace acc2cuda::transforms
