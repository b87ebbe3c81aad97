// A small array that a kernel only adds to, such as a histogram, gets a copy in each block's shared
// memory. The blocks add their copies to the array when they end. That applies to atomic additions,
// and to the reduction of an integer array, whose result does not depend on the order.
//
//   for (i...) { atomic bins[key[i]]++; }
// becomes
//   BlockSums bins_sums(bins); { auto *bins = bins_sums.get(); for (i...) ... }
//   bins_sums.addToArray();
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;

static constexpr std::int64_t MostBytes = 32 << 10;

/// Each addition is one access, as in `h[k] += 1`, and the data decide which element it goes to.
static bool isHistogram(const Reduction &Item, const Launch &Kernel, std::vector<Place> &Elements) {
  bool Fits = !Item.isScalar() && Item.Op == ReductionOp::Sum && Item.Fields.empty() &&
              Item.Var->IsOuter && Item.Var->Ty.Element &&
              Item.Var->Ty.innermost().Kind == Type::Integer && Item.Var->Ty.innermost().Size >= 4;
  bool IsScattered = false;
  forEachAccess(Kernel.Inner, [&](const Access &Use) {
    if (Use.What.Var != Item.Var || Use.What.isWholeVariable() || !Fits)
      return;
    Fits = Use.Reads && Use.Writes && Use.Update == ReductionOp::Sum && !Use.TakesAddress &&
           !Use.What.IsAnywhere && llvm::none_of(Use.What.Subscripts, [](const ExprRef &Index) {
             return llvm::any_of(Index->Accesses, std::mem_fn(&Access::Writes));
           });
    IsScattered |= !llvm::all_of(
        Use.What.Subscripts, [](const ExprRef &Index) { return Index->constant().has_value(); });
    Fits &= Use.What.Element != nullptr;
    Elements.push_back(Use.What);
  });
  return Fits && IsScattered && canReplaceElements(Kernel.Inner, Elements);
}

/// A copy for each thread would be far more data than the histogram has additions.
static void makeAtomic(Launch &Kernel, Diagnostics &Report) {
  const Loop *Outer = Kernel.IsGangRedundant ? nullptr : onlyChild(Kernel);
  for (const Reduction &Item : Outer ? Outer->Reductions : std::vector<Reduction>()) {
    std::vector<Place> Elements;
    if (!isHistogram(Item, Kernel, Elements))
      continue;
    std::vector<Replacement> Atomic;
    for (const Place &What : Elements) {
      Operation Wrapped = definition(Expr::Atomic, What.Element->Ty, {What.Element});
      Wrapped.Pattern = "acc2cuda::atomically({0})";
      Wrapped.Binds = Expr::Primary;
      Atomic.push_back({What, make(std::move(Wrapped))});
    }
    replaceElements(Kernel.Inner, Atomic);
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      llvm::erase_if(Node->Reductions,
                     [&](const Reduction &Other) { return Other.Var == Item.Var; });
    Report.remark(Outer->Where, "'" + Item.Var->Name + "' is reduced by atomic additions");
  }
}

static std::vector<Variable *> onlyAddedTo(const Launch &Kernel) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  VariableSet Found;
  VariableSet Others;
  for (const Reference *Item : Facts.outside(Kernel.Inner)) {
    Variable *Var = Item->Base.Var;
    const bool Adds = Item->AtomicFold == ReductionOp::Sum && isPlainElement(*Item) &&
                      Item->Written.Var == Var && typeOf(Item->Written).Size >= 4 &&
                      Var->Ty.varyingRank() == 0 && !Var->IsDevicePointer && !Var->Escapes &&
                      (Var->Ty.Kind == Type::Pointer || Var->Ty.Size <= MostBytes);
    (Adds ? Found : Others).insert(Var);
  }
  Found.set_subtract(Others);
  return {Found.begin(), Found.end()};
}

void privatiseSums(Region &Code, PassContext &Context) {

  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    makeAtomic(Kernel, Context.Report);
    const std::vector<Variable *> Arrays = onlyAddedTo(Kernel);
    const Chain Loops = Arrays.empty() || !hasKnownObjects(Kernel.Inner)
                            ? Chain()
                            : freeNest(Code, Kernel, threadsOfGang(Code, 0));
    if (Loops.empty() || !llvm::all_of(declaredVariables(Kernel.Inner),
                                       [](const Variable *Var) { return Var->Ty.Size <= 1024; }))
      return {Node};
    const StmtRef Original = clone({Node}).front();
    ExprRef Bytes = constant(0);
    for (Variable *Var : Arrays) {
      Kernel.BlockSums.push_back(Var);
      Bytes = add(Bytes, call(Code.Handle + ".mappedBytes", {name(Var)}));
      Context.Report.remark(Kernel.Where, "each gang adds to its own copy of '" + Var->Name +
                                              "' in shared memory, if that is small");
    }
    // Emptying a copy must be little beside filling it.
    ExprRef Pays = code("{} <= acc2cuda::minimum<long long>({}, {} / 4)",
                        {Bytes, constant(MostBytes), tripsOf(Loops)});
    if (const ExprRef Test = assumeUnaliased(Code, Kernel))
      Pays = code("{} && {}", {Pays, Test});
    keepInOrder(Loops.back()->Inner);
    return ifItPays(Code, Node, Original, Pays, "a copy for each block would not pay");
  });
}

} // namespace acc2cuda::transforms
