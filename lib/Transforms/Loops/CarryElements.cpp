// In a recurrence along a line, each iteration loads what the one before it has stored. That load
// waits for memory, and all later work waits for it. So the value is carried in a scalar. Every
// store stays. The loads go to the top of the body, where they are all in flight together.
//
//   for (i = 1; i < n; i++) x[i] -= l[i] * x[i - 1];
// becomes
//   for (i = 1; i < n; i++) {
//     if (is_first) before = x[i - 1];
//     double now = x[i];
//     now -= l[i] * before; x[i] = now;
//     before = now; is_first = false;
//   }
#include "Analysis/Carried/Recurrences.h"
#include "IR/Elements.h"
#include "Transforms/Loops/Sweeps.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Line;
using analysis::Reference;

/// Carried values take registers for all of an iteration.
static constexpr std::uint64_t MostCarriedBytes = 256;

namespace {

/// An element of a line, as the scalar that stands for it.
struct Slot {
  Variable *Copy = nullptr;
  /// The iteration before has left its value.
  bool IsCarried = false;
  /// The element at the top of the body, if the iteration reads its old value.
  ExprRef Source;
};

class Carrier {
public:
  Carrier(Region &Code, Loop &Node) : Code(Code), Node(Node), Top(Node) {}

  /// Returns whether it has taken the line on.
  bool add(const Line &Item) {
    std::map<std::int64_t, Slot> Slots;
    std::uint64_t Bytes = 0;
    const Place &Any = Item.Uses.begin()->second.front()->Written;
    for (const auto &[Offset, Uses] : Item.Uses) {
      if (Item.Uses.count(Offset + 1) != 0 && Uses.front()->Reads) {
        Slots[Offset].IsCarried = true;
        Slots.try_emplace(Offset + 1);
        Bytes += typeOf(Any).Size;
      }
    }
    if (Slots.empty() || CarriedBytes + Bytes > MostCarriedBytes)
      return false;
    for (auto &[Offset, Element] : Slots) {
      const std::vector<const Reference *> &Uses = Item.Uses.at(Offset);
      Element.Source = Uses.front()->Reads ? Top.elementOf(*Uses.front()) : nullptr;
      if ((Uses.front()->Reads && !Element.Source) || !llvm::all_of(Uses, canReplace))
        return false;
    }
    CarriedBytes += Bytes;
    for (auto &[Offset, Element] : Slots) {
      declare(Any, Element);
      replace(Item.Uses.at(Offset), Element.Copy);
    }
    for (const auto &[Offset, Element] : Slots)
      if (Element.IsCarried)
        End.push_back(makeLeaf(assign(Element.Copy, name(Slots.at(Offset + 1).Copy))));
    return true;
  }

  /// What stands in place of \p Whole, which owns the loop.
  Body finish(const StmtRef &Whole) {
    if (Before.empty())
      return {Whole};
    Variable *IsFirst = Code.addTemporary("is_first", Type::boolean());
    Body Statements{makeIf(name(IsFirst), FirstLoads)};
    llvm::append_range(Statements, Start);
    for (const StmtRef &Part : Node.Inner) {
      for (const Replacement &Item : Edits[Part.get()].Elements)
        replaceElements({Part}, Item);
      Statements.push_back(Part);
      llvm::append_range(Statements, Edits[Part.get()].Stores);
    }
    llvm::append_range(Statements, End);
    Statements.push_back(makeLeaf(assign(IsFirst, code("false"))));
    Node.Inner = std::move(Statements);
    Before.push_back(makeDeclare(IsFirst, code("true")));
    Before.push_back(Whole);
    return {makeScope(std::move(Before))};
  }

private:
  struct Edit {
    std::vector<Replacement> Elements;
    Body Stores;
  };

  static bool canReplace(const Reference *Use) {
    const Place &What = Use->Written;
    const Type &Ty = typeOf(What);
    const Body Statement = only(*Use->Statement);
    VariableSet Changed = changedOrDeclared(Statement);
    if (!What.IsTarget)
      Changed.remove(What.Var);
    return Ty.isScalar() && Ty.Kind != Type::Pointer && !Ty.IsVolatile && !Ty.differsOnHost() &&
           isSteady(What.Element, Changed) && canReplaceByValue(Statement, What);
  }

  void declare(const Place &Like, Slot &Element) {
    Element.Copy = Code.addTemporary(Like.Var->Name + (Element.IsCarried ? "_carried" : "_element"),
                                     typeOf(Like).withConst(false));
    Element.Copy->IsCarried = true;
    const ExprRef Old = Element.Source ? load(Element.Source) : nullptr;
    if (!Element.IsCarried) {
      Start.push_back(makeDeclare(Element.Copy, Old));
      return;
    }
    Before.push_back(makeDeclare(Element.Copy, code("{{}}", {code("")})));
    FirstLoads.push_back(makeLeaf(assign(Element.Copy, Old)));
  }

  void replace(const std::vector<const Reference *> &Uses, Variable *Copy) {
    std::set<const Stmt *> Storing;
    for (const Reference *Use : Uses) {
      Edit &Round = Edits[Use->Statement];
      Round.Elements.push_back({Use->Written, variable(Copy)});
      if (Use->Writes && Storing.insert(Use->Statement).second)
        Round.Stores.push_back(makeLeaf(assign(Use->Written.Element, name(Copy))));
    }
  }

  Region &Code;
  Loop &Node;
  Forwarder Top;
  std::uint64_t CarriedBytes = 0;
  /// What goes before the loop, and at the start and the end of its body.
  Body Before, FirstLoads, Start, End;
  std::map<const Stmt *, Edit> Edits;
};

} // namespace

static bool isRecurrence(const Loop *Node) {
  return Node->Mode == Loop::Order::Sequential && isSweep(*Node);
}

static Body carry(const StmtRef &Whole, Launch &Kernel, Region &Code, Diagnostics &Report) {
  if (llvm::none_of(collect<Loop>(Kernel.Inner), isRecurrence) || !hasKnownObjects(Kernel.Inner) ||
      !Kernel.BlockSums.empty())
    return {Whole};
  const Body Original = clone({Whole});
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  std::vector<ExprRef> Tests;
  bool HasChanged = false;
  rewrite(Kernel.Inner, [&](const StmtRef &Node) -> Body {
    auto *Sweep = llvm::dyn_cast<Loop>(Node.get());
    if (!Sweep || !isRecurrence(Sweep))
      return {Node};
    Carrier Values(Code, *Sweep);
    VariableSet Arrays;
    for (const Line &Item : analysis::findLines(*Sweep, Facts)) {
      if (!Values.add(Item))
        continue;
      Arrays.insert(Item.Array);
      if (Item.Moves && !hasSame(Tests, Item.Moves))
        Tests.push_back(Item.Moves);
    }
    HasChanged |= !Arrays.empty();
    for (const Variable *Var : Kernel.isFallback() ? VariableSet() : Arrays)
      Report.remark(Sweep->Where, "elements of '" + Var->Name +
                                      "' stay in registers from one iteration to the next");
    return Values.finish(Node);
  });
  return HasChanged ? ifUnaliased(Code, Whole, Original, Tests) : Body{Whole};
}

void carryElements(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) {
    return carry(Node, Kernel, Code, Context.Report);
  });
}

} // namespace acc2cuda::transforms
