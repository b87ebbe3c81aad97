// Where every iteration sweeps over the same data, as in an n-body step, a block brings that data
// into shared memory a strip at a time. Threads past the end of the loop only help with that.
//
//   for (i...) { s = 0; for (j...) s += f(x[i], x[j]); y[i] = s; }
// becomes
//   s = 0; for (each strip) { x_staged = stage(x); for (j in the strip) s += f(x[i], x_staged[j]);
//   } y[i] = s;
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/bit.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;

namespace {

using Strip = AllPairs::Strip;

/// In instructions.
constexpr double LightStep = 160;

/// Widens \p Into by the reference, if its first subscript has that form.
bool addUse(const Reference &Item, const Loop &Sweep, const analysis::Summary &Facts, Strip &Into) {
  std::int64_t Pitch = 0;
  std::int64_t Low = 0;
  std::int64_t High = 0;
  for (const auto &[Product, Coefficient] : Item.Subscripts.front().terms()) {
    const Loop *Counted = Product.size() == 1 ? Facts.Symbols[Product.front()].Counts : nullptr;
    const LoopHeader *Header = Counted ? &Counted->Header : nullptr;
    if (std::abs(Coefficient) > 4096)
      return false;
    if (Counted == &Sweep) {
      Pitch = Coefficient;
    } else if (Product.empty()) {
      Low += Coefficient;
      High += Coefficient;
    } else if (Header && Header->First->constant() == 0 && Header->Step->constant() == 1 &&
               !Header->CountsDown && Coefficient > 0 &&
               tripCount(*Header)->constant().value_or(INT_MAX) <= 4096) {
      High += Coefficient * (tripCount(*Header)->Value - 1);
    } else {
      return false;
    }
  }
  if (Pitch < 1 || (Into.Pitch != 0 && Into.Pitch != Pitch))
    return false;
  Into.Low = Into.Pitch == 0 ? Low : std::min(Into.Low, Low);
  Into.High = Into.Pitch == 0 ? High : std::max(Into.High, High);
  Into.Pitch = Pitch;
  Into.Array = Item.Written.Var;
  Into.Elements.push_back(element(Into.Array, Item.Written.Subscripts));
  return true;
}

std::vector<Place> usesOf(const Strip &Item) {
  std::vector<Place> Uses;
  Uses.reserve(Item.Elements.size());
  for (const ExprRef &Element : Item.Elements)
    Uses.push_back(*placeOf(Element));
  return Uses;
}

std::vector<Replacement> stagedUses(const Strip &Item, Variable *Staged) {
  std::vector<Replacement> With;
  With.reserve(Item.Elements.size());
  for (const Place &What : usesOf(Item))
    With.push_back({What, element(Staged, subscriptsOf(What))});
  return With;
}

std::optional<AllPairs> matchAllPairs(const Chain &Loops, const Launch &Kernel) {
  constexpr std::uint64_t MostBytes = 16 << 10;
  const Loop *Sweep = findSweep(*Loops.back(), Kernel).Sweep;
  llvm::MapVector<Variable *, Strip> Strips;
  if (!Sweep || Loops.size() > 1 || Sweep->Header.Step->constant() != 1 ||
      Sweep->Header.CountsDown || !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  for (const Reference *Item : Facts.within(*Sweep)) {
    Variable *Var = Item->Base.Var;
    if (Var && ((!Item->Base.IsTarget && !Var->IsOuter) || !analysis::varies(*Item, *Sweep, Facts)))
      continue;
    if (!Var || Var != Item->Written.Var || Var->IsDevicePointer || Item->IsAnywhere ||
        !Var->Ty.Element || Var->Ty.Element->Size == 0 || Var->Ty.differsOnHost() ||
        !Var->Ty.innermost().IsTrivial || Var->Ty.innermost().IsVolatile ||
        Var->Ty.Element->Kind == Type::Pointer || analysis::varies(*Item, *Loops.front(), Facts) ||
        changesData(Kernel.Inner, Var) || !addUse(*Item, *Sweep, Facts, Strips[Var]))
      return std::nullopt;
  }
  std::uint64_t Bytes = 0;
  AllPairs Plan;
  for (const auto &[Var, Item] : Strips) {
    Plan.Strips.push_back(Item);
    Bytes += std::max(Item.Pitch, Item.High - Item.Low + 1) * Var->Ty.Element->Size;
    if (!canReplaceElements(Sweep->Inner, usesOf(Item)))
      return std::nullopt;
  }
  if (Bytes == 0 || Bytes > MostBytes / 16)
    return std::nullopt;
  Plan.Steps =
      static_cast<std::int64_t>(std::min<std::uint64_t>(llvm::bit_floor(MostBytes / Bytes), 1024));
  return Plan;
}

/// The loop that walks along a short row of the thread's own, in each step of \p Sweep, or null.
Loop *walkerOfOwnRow(const Reference &Item, Loop &Outer, const Loop &Sweep,
                     const analysis::Summary &Facts) {
  constexpr std::int64_t MostBytes = 128;
  Loop *Walker = nullptr;
  for (Loop *Node : collect<Loop>(Sweep.Inner))
    Walker = Item.Loops.back() == Node ? Node : Walker;
  if (!Walker || !isPlainElement(Item) || !Item.IsCertain || Item.IsConditional || Item.IsAtomic ||
      !Item.Guards.empty() || Item.Loops.size() != 3 || analysis::varies(Item, Sweep, Facts))
    return nullptr;
  const LoopHeader &Header = Walker->Header;
  const std::int64_t Bytes = std::min(tripCount(Header)->constant().value_or(0), MostBytes + 1) *
                             static_cast<std::int64_t>(typeOf(Item.Written).Size);
  return Bytes > 0 && Bytes <= MostBytes && Bytes % 16 == 0 && Header.First->constant() == 0 &&
                 Header.Step->constant() == 1 && !Header.CountsDown &&
                 isAffineIn(Item, {Walker}, Facts) && isContiguousIn(Item, *Walker, Facts) &&
                 isComputable(Item.Written, {}, {&Outer, Walker}) &&
                 canReplaceByValue(Sweep.Inner, Item.Written)
             ? Walker
             : nullptr;
}

/// Such rows lie far apart for neighbouring threads, so each loads its own 16 bytes at a time.
Body loadOwnRows(Region &Code, Loop &Outer, const Loop &Sweep) {
  if (storesToMemory(Sweep.Inner))
    return {};
  const analysis::Summary Facts = analysis::summarise(only(Outer));
  for (const Reference *Item : Facts.within(Sweep)) {
    Loop *Walker = walkerOfOwnRow(*Item, Outer, Sweep, Facts);
    if (!Walker)
      continue;
    const ExprRef Length = tripCount(Walker->Header);
    Variable *Row = Code.addTemporary(
        Item->Written.Var->Name + "_row",
        Type::opaque("acc2cuda::Packet<" + typeOf(Item->Written).Name + ", " + Length->Text + ">"));
    const StmtRef Load =
        makeLeaf(code("{}.load(&{p}, {})", {mention(Row), load(Item->Written.Element), Length}));
    replaceElements(Walker->Inner, {{Item->Written, element(Row, {name(Walker->Header.Index)})}});
    Walker->UnrollHint = "ACC2CUDA_UNROLL";
    // One row takes enough registers.
    return {makeDeclare(Row, nullptr), makeScope({indexAt(*Walker, constant(0)), Load})};
  }
  return {};
}

/// The loop over the strips, with the user's loop inside.
StmtRef sweepInStrips(Region &Code, const AllPairs &Plan, const Loop &Sweep, Launch &Kernel,
                      const ExprRef &IsActive, Body &Storage) {
  const std::string &Index = Sweep.Header.Index->Name;
  Variable *Done = Code.addTemporary(Index + "_done", Type::longLong());
  Variable *Count = Code.addTemporary(Index + "_count", Type::signedInt());
  Variable *Step = Code.addTemporary(Index + "_step", Count->Ty);
  Variable *First = Code.addTemporary(Index + "_first", Sweep.Header.Index->Ty);
  const ExprRef Trips = tripCount(Sweep.Header);
  const Body Statements = withPrivates(Sweep);
  Body Pass{makeDeclare(Count, minimum(subtract(Trips, name(Done)), constant(Plan.Steps))),
            makeDeclare(First, indexAfter(Sweep.Header, name(Done))), makeBarrier(Team::Gang)};
  for (const Strip &Item : Plan.Strips) {
    Variable *Var = Item.Array;
    const std::int64_t Reach = Item.High - Item.Low + 1;
    const Type Room =
        Type::arrayOf(Var->Ty.Element->withConst(false), Item.Pitch * (Plan.Steps - 1) + Reach);
    const std::string Shared = Code.freshName(Var->Name + "_strip");
    const std::string Valid = Code.passBounds(Kernel, Var);
    Variable *Staged = Code.addTemporary(
        Var->Name + "_staged", Type::derived(Type::Pointer, Var->Ty.Element->withConst(true)));
    Storage.push_back(makeLeaf(code("alignas(16) __shared__ " + Room.declare(Shared))));

    Pass.push_back(makeDeclare(
        Staged,
        call(
            "acc2cuda::stage",
            {code(Shared), name(Var),
             add(multiply(code("(long long){}", {name(First)}, Expr::Factor), constant(Item.Pitch)),
                 constant(Item.Low)),
             subtract(multiply(name(Count), constant(Item.Pitch)), constant(Item.Pitch - Reach)),
             code(Valid)})));
    replaceElements(Statements, stagedUses(Item, Staged));
  }
  Pass.push_back(makeLeaf(code("acc2cuda::awaitStaged()")));
  const std::shared_ptr<Loop> Inner = makeLoop(Step, constant(0), name(Count));
  Inner->Inner =
      withDefinitions({makeDeclare(Sweep.Header.Index, add(name(First), name(Step)))}, Statements);
  Inner->UnrollHint = !Sweep.UnrollHint.empty() || unrolledCostOf(Statements) > LightStep
                          ? Sweep.UnrollHint
                          : "ACC2CUDA_UNROLL_BY_16";
  Pass.push_back(makeIf(IsActive, {Inner}));
  const std::shared_ptr<Loop> Strips = makeLoop(Done, constant(0), Trips, Plan.Steps);
  Strips->Inner = std::move(Pass);
  Strips->Comments = Sweep.Comments;
  return Strips;
}

} // namespace

Body lower(const AllPairs &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  Loop &Outer = *Loops.front();
  const SweptBody Parts = splitAtSweep(Outer);
  const ExprRef Trips = tripCount(Outer.Header);
  Variable *First = Code.addTemporary(Outer.Header.Index->Name + "_first", Type::longLong());
  Variable *Active = Code.addTemporary("active", Type::boolean().withConst(true));
  const ExprRef Position = code("{} + threadIdx.x", {name(First)}, Expr::Term);
  Body Result;
  Body Statements{makeDeclare(Active, code("{} < {}", {Position, Trips})),
                  indexAt(Outer, code("({} ? {} : {})", {name(Active), Position, name(First)}))};
  llvm::append_range(Statements, Parts.Before);
  llvm::append_range(Statements, loadOwnRows(Code, Outer, *Parts.Sweep));
  Statements.push_back(sweepInStrips(Code, Plan, *Parts.Sweep, Kernel, name(Active), Result));
  if (!Parts.After.empty())
    Statements.push_back(makeIf(name(Active), Parts.After));
  const ExprRef Head =
      code("for (long long " + First->Name +
               " = 1LL * blockIdx.x * blockDim.x; {} < {}; {} += 1LL * gridDim.x * blockDim.x)",
           {name(First), Trips, name(First)});
  Result.push_back(makeRepeat(Head, {First}, Statements));
  return Result;
}

void tileAllPairs(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    Scheme Nest;
    Nest.Threads = threadsOfGang(Code, Nest.Threads);
    const Chain Loops = freeNest(Code, Kernel, Nest.Threads);
    const std::optional<AllPairs> Plan =
        Loops.empty() ? std::nullopt : matchAllPairs(Loops, Kernel);
    if (!Plan || isNarrow(*Loops.front(), 512))
      return {Node};
    const StmtRef Original = clone({Node}).front();
    Loop *Sweep = splitAtSweep(*Loops.back()).Sweep;
    Nest.Plan = *Plan;
    ExprRef Threads = constant(Nest.Threads);
    if (!Code.VectorLength) {
      const unsigned Usual = Nest.Threads;
      Nest.Threads = Context.Tuning.choose(Code, Kernel, "threads", Usual, {64, 128, 512, 1024});
      Threads = constant(Nest.Threads);
      // The largest block leaves a thread 64 registers.
      if (Nest.Threads == Usual && unrolledCostOf(Sweep->Inner) <= LightStep) {
        Threads = Nest.FittedThreads = call(Code.Handle + ".evenThreads", {tripsOf(Loops)});
        Nest.Threads = 1024;
      }
    }
    Nest.Description = "a thread an iteration, with '" + Plan->Strips.front().Array->Name +
                       "' in strips of shared memory";

    Nest.Blocks = blocksFor(tripsOf(Loops), Threads);
    Kernel.Nest = Nest;
    keepInOrder(Loops.back()->Inner);
    return ifItPays(
        Code, Node, Original,
        code(Code.Handle + ".fillsDevice({}) && {} > 0", {tripsOf(Loops), tripsOf(Sweep)}),
        "a thread for each iteration would not fill the device");
  });
}

} // namespace acc2cuda::transforms
