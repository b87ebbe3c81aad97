// A loop that streams through arrays gives each thread neighbouring iterations, and moves their
// elements 16 bytes at a time. The kernel tests each address for its alignment.
//
//   for (i...) y[i] += x[i];
// becomes
//   x_packet.load(&x[i]); y_packet.load(&y[i]); each lane: y_packet[lane] += x_packet[lane];
//   y_packet.store(&y[i]);
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;

namespace {

using Stream = Packets::Stream;

struct Streaming : Packets {
  Loop *Node;
  Body Statements, Definitions;
};

/// Any other stream is unlikely to be aligned, and is then faster with neighbours in one warp.
bool startsAtArray(const Reference &Item, const Loop &Node, const analysis::Summary &Facts) {
  return isContiguousIn(Item, Node, Facts) && Node.Header.First->constant() == 0 &&
         Item.Subscripts == std::vector{analysis::Polynomial::symbol(Facts.Counters.at(&Node))};
}

/// All loads move before the iteration and all stores after it, so no load may follow a store that
/// it could see.
bool addStream(const Reference &Item, Streaming &Plan, bool IsUnaliased) {
  const Place &What = Item.Written;
  const auto Known = llvm::find_if(Plan.Streams, [&](const Stream &Other) {
    return areSameElement(*Other.Element->Target, What);
  });
  for (auto Other = Plan.Streams.begin(); Other != Plan.Streams.end(); ++Other) {
    const bool MayMeet = Other->Element->Target->Var == What.Var ||
                         (!IsUnaliased && analysis::mayOverlap({Other->Element->Target->Var,
                                                                Other->Element->Target->IsTarget},
                                                               Item.Base));
    if (Other != Known && Other->IsStored && MayMeet)
      return false;
  }
  if (Known != Plan.Streams.end()) {
    Known->IsStored |= Item.Writes;
    return !Item.Writes || Item.IsCertain;
  }
  Plan.Streams.push_back({What.Element, Item.Reads, Item.Writes});
  Plan.Lanes = std::min(Plan.Lanes, static_cast<int>(16 / typeOf(What).Size));
  return surelyUses({Plan.Statements}, What) && isComputable(What, Plan.Definitions, Plan.Node) &&
         canReplaceByValue(Plan.Statements, What);
}

std::optional<Streaming> match(Loop &Node, const Launch &Kernel) {
  constexpr unsigned MostInstructions = 48;
  Streaming Plan{{/*Lanes=*/16, {}}, &Node, withPrivates(Node), {}};
  // A store under a condition would have to stay where it is.
  if (!llvm::all_of(Node.Inner,
                    [](const StmtRef &Item) {
                      return llvm::isa<Declare>(*Item) ||
                             (llvm::isa<Leaf>(*Item) && !llvm::cast<Leaf>(*Item).IsWhole);
                    }) ||
      costOf(Node.Inner) > MostInstructions ||
      tripCount(Node.Header)->constant().value_or(INT_MAX) < 1 << 18 ||
      !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  Plan.Definitions = definitionsIn(Plan.Statements, Kernel.Inner);
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  for (const Reference &Item : Facts.References)
    if (!isPlainElement(Item) || Item.Base.Var != Item.Written.Var ||
        !startsAtArray(Item, Node, Facts) || Item.Domain.Parts.size() != 2 || !Item.IsCertain ||
        !addStream(Item, Plan, Kernel.isUnaliased()))
      return std::nullopt;
  // Eight bytes a thread fill the memory system as they are.
  return Plan.Streams.empty() || Plan.Lanes < 4 ? std::nullopt : std::optional(Plan);
}

} // namespace

Body lower(const Packets &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  const Loop &Node = *Loops.front();
  const Body Iteration = withPrivates(Node);
  const Body Definitions = definitionsIn(Iteration, Kernel.Inner);
  const std::string Lanes = std::to_string(Plan.Lanes);
  const ExprRef Trips = tripCount(Node.Header);
  Variable *First = Code.addTemporary(Node.Header.Index->Name + "_first", Type::longLong());
  Variable *Lane = Code.addTemporary("lane", Type::signedInt());
  Variable *Count = Code.addTemporary("lanes", Lane->Ty.withConst(true));
  Body Statements{makeDeclare(Count, minimum(subtract(Trips, name(First)), constant(Plan.Lanes)))};
  Body Moves;
  Body Stores;
  for (const Stream &Item : Plan.Streams) {
    const Place What = *placeOf(Item.Element);
    Variable *Packet = Code.addTemporary(
        What.Var->Name + "_packet",
        Type::opaque("acc2cuda::Packet<" + typeOf(What).Name + ", " + Lanes + ">"));
    Statements.push_back(makeDeclare(Packet, nullptr));
    if (Item.IsLoaded)
      Moves.push_back(
          makeLeaf(code(Packet->Name + ".load(&{p}, {})", {load(What.Element), name(Count)})));
    if (Item.IsStored)
      Stores.push_back(
          makeLeaf(code(Packet->Name + ".store(&{p}, {})", {load(What.Element), name(Count)})));
    replaceElements(Iteration, {{What, element(Packet, {name(Lane)})}});
  }
  Moves.push_back(
      withLambda(code("acc2cuda::forEachLane<" + Lanes + ">({}, ", {name(Count)}), {Lane},
                 withDefinitions({indexAt(Node, add(name(First), name(Lane)))}, Iteration)));
  llvm::append_range(Moves, Stores);
  llvm::append_range(Statements, withDefinitions({indexAt(Node, name(First))},
                                                 withDefinitions(Definitions, Moves)));
  const ExprRef Head =
      code("for (long long " + First->Name + " = " + Lanes +
               " * (1LL * blockIdx.x * blockDim.x + threadIdx.x); {} < {}; {} += " + Lanes +
               "LL * gridDim.x * blockDim.x)",
           {name(First), Trips, name(First)});
  return {makeRepeat(Head, {First}, Statements)};
}

void widenAccesses(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    Scheme Nest;
    Nest.Threads = threadsOfGang(Code, Nest.Threads);
    const Chain Loops = freeNest(Code, Kernel, Nest.Threads);
    if (const std::optional<Streaming> Plan =
            Loops.size() == 1 ? match(*Loops.front(), Kernel) : std::nullopt) {
      Nest.Plan = Packets(*Plan);
      if (!Code.VectorLength)
        Nest.Threads =
            Context.Tuning.choose(Code, Kernel, "threads", Nest.Threads, {128, 512, 1024});
      Nest.Description = std::to_string(Plan->Lanes) +
                         " neighbouring iterations a thread, in wide loads and stores";
      Nest.Blocks = blocksFor(tripsOf(Loops), constant(std::int64_t{Plan->Lanes} * Nest.Threads));
      Kernel.Nest = Nest;
    }
    return {Node};
  });
}

} // namespace acc2cuda::transforms
