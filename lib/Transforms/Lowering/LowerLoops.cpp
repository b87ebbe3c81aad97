// Replaces each partitioned loop with the share of it that one thread runs.
//
//   [blockIdx.x, threadIdx.x] for (int i = 0; i < n; i++) S
// becomes, with a thread for every iteration,
//   int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) S
// and otherwise
//   for (unsigned i_step = ...; i_step < i_trips; i_step += ...) { int i = i_step; S }
#include "Analysis/Nests.h"
#include "IR/Printer.h"
#include "Transforms/Loops/Interior.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"

#include "llvm/ADT/bit.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::positionCount;
using analysis::threadsOn;

static Type counterType(const Loop &Node) {
  return Node.Map.HasNarrowCounter ? Type::unsignedInt() : Type::longLong();
}

static ExprRef builtin(const std::string &Name, Axis Which) {
  return code(Name + "." + spelling(Which));
}

static ExprRef threadOn(Axis Which) {
  return Which == Axis::All ? code("acc2cuda::threadInBlock()") : builtin("threadIdx", Which);
}

/// \p Builtin of the loop's axis of the grid, times the positions that a block takes at a time.
static ExprRef inBlocks(const std::string &Builtin, const Loop &Node) {
  ExprRef Count = builtin(Builtin, Node.Map.Blocks);
  if (Node.Map.IsReversed && Builtin == "blockIdx")
    Count = subtract(subtract(builtin("gridDim", Node.Map.Blocks), constant(1)), Count);
  if (!Node.Map.FirstRow.empty() && Builtin == "blockIdx")
    Count = add(code(Node.Map.FirstRow), Count);
  if (!Node.Map.HasNarrowCounter)
    Count = code("(long long){p}", {Count}, Expr::Factor);
  return multiply(multiply(Count, threadsOn(Node.Map.Threads)), constant(Node.Map.PerThread));
}

/// A thread's iterations are neighbours, except on x, where neighbours belong to one warp.
static bool takesNeighbours(const Loop &Node) { return Node.Map.Threads != Axis::X; }

static ExprRef firstPosition(const Loop &Node) {
  const Axis Threads = Node.Map.Threads;
  ExprRef Position = Node.Map.Blocks == Axis::None ? constant(0) : inBlocks("blockIdx", Node);
  if (Threads == Axis::None)
    return Position;
  const ExprRef Thread = threadOn(Threads);
  return add(Position, multiply(Thread, constant(takesNeighbours(Node) ? Node.Map.PerThread : 1)));
}

static ExprRef stride(const Loop &Node) {
  return Node.Map.Blocks == Axis::None
             ? multiply(threadsOn(Node.Map.Threads), constant(Node.Map.PerThread))
             : inBlocks("gridDim", Node);
}

/// \p Declarations, and then \p Statements, which may declare the same names again.
static Body withDeclarations(Body Declarations, Body Statements) {
  llvm::append_range(Declarations,
                     scopedIfHiding(std::move(Statements), declaredVariables(Declarations)));
  return Declarations;
}

/// Declares the index of \p Node at \p Position, for \p Statements.
static Body atPosition(const Loop &Node, const ExprRef &Position, bool IsNarrow, Body Statements) {
  LoopHeader Header = Node.Header;
  const bool IsInt = Header.Index->Ty.Kind == Type::Integer && Header.Index->Ty.Size <= 4;
  if (Node.Map.StartsAtZero) {
    Statements = {
        makeIf(code("{} >= {}", {name(Header.Index), Header.First}), std::move(Statements))};
    Header.First = constant(0);
  }
  if (!freeVariables(Statements).contains(Header.Index))
    return Statements;
  ExprRef Steps = Position;
  if (IsNarrow && !(IsInt && Header.Step->constant() == 1))
    Steps = code("(long long){p}", {Position}, Expr::Factor);
  return withDeclarations({makeDeclare(Header.Index, indexAfter(Header, Steps))},
                          std::move(Statements));
}

namespace {

class Lowerer {
public:
  Lowerer(Region &Code, Launch &Kernel) : Code(Code), Kernel(Kernel) {}

  void run(Body &Statements, bool IsKernelBody) {
    Body Result;
    for (const StmtRef &Node : Statements) {
      auto *Chain = llvm::dyn_cast<Loop>(Node.get());
      if (!Chain || !Chain->isPartitioned()) {
        for (Body *Inner : bodiesOf(*Node))
          run(*Inner, false);
        Result.push_back(Node);
        continue;
      }
      Body Lowered = Kernel.Nest ? lowerScheme(*Chain) : lowerChain(*Chain);
      if ((Lowered.size() > 1 || llvm::isa<Declare>(*Lowered.front())) &&
          !(IsKernelBody && Statements.size() == 1))
        Lowered = {makeScope(std::move(Lowered))};
      llvm::append_range(Result, Lowered);
    }
    Statements = std::move(Result);
  }

private:
  Body lowerScheme(Loop &Outer) {
    Chain Loops{&Outer};
    while (Loops.size() < Kernel.Nest->Loops)
      Loops.push_back(onlyChild(*Loops.back()));
    return std::visit([&](const auto &Plan) { return lower(Plan, Loops, Kernel, Code); },
                      Kernel.Nest->Plan);
  }

  Body lowerChain(Loop &Outer) {
    std::vector<Loop *> Loops = chainOf(Outer);
    Loops.erase(llvm::find_if_not(Loops, std::mem_fn(&Loop::isPartitioned)), Loops.end());
    Loop &Innermost = *Loops.back();
    const bool Continues = exitsOf(Innermost.Inner).Continues;
    run(Innermost.Inner, false);
    Body Privates;
    for (Variable *Var : Innermost.Privates)
      Privates.push_back(makeDeclare(Var, nullptr));
    Body Statements = withDeclarations(Privates, Innermost.Inner);

    // A thread's several iterations go innermost, where nvcc can interleave them.
    const auto Coarse =
        llvm::find_if(Loops, [](const Loop *Node) { return Node->Map.PerThread > 1; });
    Variable *Tile = nullptr;
    if (Coarse != Loops.end()) {
      Tile = temporary(**Coarse, "_first", counterType(**Coarse));
      Statements = llvm::any_of(Loops, [](const Loop *Node) { return Node->Map.Margin > 0; })
                       ? withInterior(Loops, **Coarse, Tile, std::move(Statements))
                       : unrolled(**Coarse, Tile, std::move(Statements));
    }
    std::vector<ExprRef> HasIteration;
    Declare *Active = nullptr;
    if (Innermost.Active) {
      Statements.insert(Statements.begin(), makeDeclare(Innermost.Active, nullptr));
      Active = llvm::cast<Declare>(Statements.front().get());
    }
    std::vector<Loop *> Group;
    for (Loop *Node : llvm::reverse(Loops)) {
      Group.insert(Group.begin(), Node);
      if (Node->Map.IsCollapsed)
        continue;
      if (Active && Node->Map.Threads != Axis::None)
        Statements = unguarded(Group, HasIteration, std::move(Statements));
      else if (Group.size() > 1)
        Statements = fused(Group, std::move(Statements));
      else if (Node->Map.PerThread > 1)
        Statements = dealt(*Node, Tile, false, std::move(Statements));
      else
        Statements = single(*Node, Continues && Node == &Innermost, std::move(Statements));
      if (Statements.empty())
        Statements = {makeScope({})};
      for (const Loop *Member : llvm::reverse(Group))
        Statements.front()->Comments.insert(0, Member->Comments);
      if (Statements.front()->Where.Line == 0)
        Statements.front()->Where = Node->Where;
      Group.clear();
    }
    if (Active)
      Active->Init =
          llvm::cast<Declare>(*makeDeclare(Active->Var, join(" && ", HasIteration))).Init;
    return Statements;
  }

  Variable *temporary(const Loop &Node, const std::string &Suffix, Type Ty) {
    return Code.addTemporary(Node.Header.Index->Name + Suffix, std::move(Ty));
  }

  Body unrolled(const Loop &Node, Variable *Tile, Body Statements) {
    const bool IsNarrow = Node.Map.HasNarrowCounter;
    Variable *Step = temporary(Node, "_step", IsNarrow ? Type::signedInt() : Type::longLong());
    const ExprRef Head = code(
        std::string(Node.Map.Blocks == Axis::None && !isPureScalar(Node.Header)
                        ? "acc2cuda::unrolledInRow"
                        : "acc2cuda::unrolled") +
            "<{}>({}, {}, {}, ",
        {constant(Node.Map.PerThread), name(Tile),
         takesNeighbours(Node) ? constant(1) : threadsOn(Node.Map.Threads), positionCount(Node)});
    Body Result;
    if (Body Hints = Node.Map.Prefetches ? prefetchesFor(Statements) : Body(); !Hints.empty())
      Result.push_back(
          withLambda(Head, {Step}, atPosition(Node, name(Step), IsNarrow, std::move(Hints))));
    Result.push_back(
        withLambda(Head, {Step}, atPosition(Node, name(Step), IsNarrow, std::move(Statements))));
    return Result;
  }

  /// Like unrolled, with a simpler body for a thread whose iterations all lie in the interior.
  Body withInterior(const std::vector<Loop *> &Loops, const Loop &Coarse, Variable *Tile,
                    Body Statements) {
    Interior Inside = interiorOf(Loops, Statements);
    std::vector<ExprRef> Tests;
    for (const auto &[Node, Margin] : llvm::zip(Loops, Inside.Margins)) {
      const LoopHeader &Header = Node->Header;
      const ExprRef Steps =
          Node == &Coarse ? name(Tile) : subtract(name(Header.Index), Header.First);
      if (Margin > 0 || Node == &Coarse)
        Tests.push_back(call("acc2cuda::areInside", {Steps, constant(Node->Map.PerThread),
                                                     constant(Margin), tripCount(Header)}));
    }
    const StmtRef Choice =
        makeIf(join(" && ", Tests), unrolled(Coarse, Tile, std::move(Inside.Statements)));
    llvm::cast<If>(*Choice).Else = unrolled(Coarse, Tile, std::move(Statements));
    return {Choice};
  }

  /// Runs \p Statements with \p Counter at each position that the thread is dealt.
  Body dealt(const Loop &Node, Variable *Counter, bool MustLoop, Body Statements) {
    const ExprRef Count = positionCount(Node);
    if (Node.Map.IsCovered && !MustLoop) {
      if (!Node.Map.IsExact && Node.Map.PerThread == 1)
        Statements = {makeIf(code("{} < {}", {name(Counter), Count}), std::move(Statements))};
      return withDeclarations({makeDeclare(Counter, firstPosition(Node))}, std::move(Statements));
    }
    std::vector<Variable *> Locals{Counter};
    ExprRef Start = code(Counter->Ty.declare(Counter->Name) + " = {}", {firstPosition(Node)});
    ExprRef Limit = Count;
    if (!Count->constant()) {
      Limit = name(Locals.emplace_back(temporary(Node, "_trips", Counter->Ty)));
      Start = code("{}, {} = {}", {Start, Limit, Count});
    }
    // To unroll it, nvcc would start each thread with a division.
    const std::string Hint = Node.Map.RarelyStrides ? "ACC2CUDA_DO_NOT_UNROLL\n" : "";
    const ExprRef Head = code(Hint + "for ({}; {} < {}; {} += {})",
                              {Start, name(Counter), Limit, name(Counter), stride(Node)});
    return {makeRepeat(Head, Locals, std::move(Statements))};
  }

  /// Whether a thread's position is its `int` index. Blocks of a power of two end by INT_MAX.
  bool positionIsIndex(const Loop &Node) const {
    const LoopHeader &Header = Node.Header;
    const bool HasEvenBlocks = llvm::all_of(Kernel.BlockSizes, [](const ExprRef &Size) {
      return !Size || llvm::has_single_bit<std::uint64_t>(Size->constant().value_or(0));
    });
    return Node.Map.IsCovered && Node.Map.HasNarrowCounter && !Header.CountsDown &&
           !Header.MayWrap && Header.Step->constant() == 1 &&
           (Header.First->constant() == 0 || Node.Map.StartsAtZero) && Header.Index->Ty.Size >= 4 &&
           (HasEvenBlocks || Node.Map.IsExact || Node.Map.Blocks == Axis::None);
  }

  Body single(const Loop &Node, bool MustLoop, Body Statements) {
    const LoopHeader &Header = Node.Header;
    if (MustLoop || !positionIsIndex(Node)) {
      Variable *Counter = temporary(Node, "_step", counterType(Node));
      const bool IsNarrow = Node.Map.HasNarrowCounter;
      return dealt(Node, Counter, MustLoop,
                   atPosition(Node, name(Counter), IsNarrow, std::move(Statements)));
    }
    std::vector<ExprRef> Guards;
    if (Node.Map.StartsAtZero)
      Guards.push_back(code("{} >= {}", {name(Header.Index), Header.First}));
    if (!Node.Map.IsExact)
      Guards.push_back(
          code(Header.IncludesLimit ? "{} <= {}" : "{} < {}",
               {name(Header.Index),
                code(Header.Limit->Strength == Expr::Loose ? "{p}" : "{}", {Header.Limit})}));
    if (!Guards.empty())
      Statements = {makeIf(join(" && ", Guards), std::move(Statements))};
    if (!freeVariables(Statements).contains(Header.Index))
      return Statements;
    return withDeclarations({makeDeclare(Header.Index, firstPosition(Node))},
                            std::move(Statements));
  }

  /// The variable that walks fused loops, and its declaration. \p Statements get their indices.
  std::pair<Variable *, ExprRef> odometer(const std::vector<Loop *> &Group, const ExprRef &Start,
                                          Body &Statements) {
    const Loop &Outer = *Group.front();
    Variable *Cell =
        Code.addTemporary("cell", Type::opaque("acc2cuda::Odometer<" + counterType(Outer).Name +
                                               ", " + std::to_string(Group.size()) + ">"));
    std::vector<ExprRef> Arguments{Start, stride(Outer)};
    for (const Loop *Node : Group)
      Arguments.push_back(positionCount(*Node));
    for (std::size_t Depth = Group.size(); Depth-- > 0;)
      Statements =
          atPosition(*Group[Depth], code("{}[" + std::to_string(Depth) + "]", {name(Cell)}),
                     Outer.Map.HasNarrowCounter, std::move(Statements));
    return {Cell, code("({})", {join(", ", Arguments)})};
  }

  Body fused(const std::vector<Loop *> &Group, Body Statements) {
    const auto [Cell, Arguments] = odometer(Group, firstPosition(*Group.front()), Statements);
    const ExprRef Head =
        code("for (" + Cell->Ty.declare(Cell->Name) + "{}; {}.running(); {}.advance())",
             {Arguments, name(Cell), name(Cell)});
    return {makeRepeat(Head, {Cell}, std::move(Statements))};
  }

  /// All threads of the block run \p Statements, if any has an iteration. \p HasIteration gets the
  /// test for those that do.
  Body unguarded(const std::vector<Loop *> &Group, std::vector<ExprRef> &HasIteration,
                 Body Statements) {
    const Loop &Outer = *Group.front();
    const Type Counter = counterType(Outer);
    ExprRef Count = constant(1);
    for (const Loop *Node : Group)
      Count = multiply(Count, positionCount(*Node));
    Variable *Tile = Outer.Map.Blocks == Axis::None ? nullptr : temporary(Outer, "_first", Counter);
    const ExprRef Position = add(Tile ? name(Tile) : constant(0), threadOn(Outer.Map.Threads));
    HasIteration.push_back(code("{} < {}", {Position, Count}));
    if (Group.size() == 1) {
      Statements = atPosition(Outer, Position, true, std::move(Statements));
    } else {
      const auto [Cell, Arguments] = odometer(Group, Position, Statements);
      Statements.insert(Statements.begin(), makeDeclare(Cell, Arguments));
      llvm::cast<Declare>(*Statements.front()).IsDirect = true;
    }
    if (!Tile)
      return Count->constant() > 0 ? Statements
                                   : Body{makeIf(code("{} > 0", {Count}), std::move(Statements))};
    const ExprRef Head =
        code("for (" + Counter.declare(Tile->Name) + " = {}; {} < {}; {} += {})",
             {inBlocks("blockIdx", Outer), name(Tile), Count, name(Tile), stride(Outer)});
    return {makeRepeat(Head, {Tile}, std::move(Statements))};
  }

  Region &Code;
  Launch &Kernel;
};

} // namespace

void lowerLoops(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Lowerer(Code, *Kernel).run(Kernel->Inner, true);
}

} // namespace acc2cuda::transforms
