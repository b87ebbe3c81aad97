// Each thread folds its iterations into a copy that hides the variable, and the copies are combined
// after the loop: by the last block to finish for a variable of the host, and else within the gang
// or the worker. Nested loops that only fold values share one copy, and combine nothing.
//
//   [gang vector reduction(+:s)] for (i...) s += a[i];
// becomes
//   double s = Sum<double>::Identity; for (i...) s += a[i]; reduceGrid<Sum>(s, s_result);
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static std::string functorOf(const Reduction &Item) { return Item.Rule.functor(Item.Op); }

static std::string memberOf(const Reduction &Item, const std::string &Member) {
  return functorOf(Item) + "<" + Item.Var->Ty.Name + ">::" + Member;
}

/// Whether no statement that a whole team runs needs the value of the variable so far.
static bool isOnlyFolded(const Body &Statements, const Reduction &Item, Team Among) {
  return Among == Team::Thread || llvm::all_of(Statements, [&](const StmtRef &Node) {
           for (const ExprRef *Code : expressionsOf(*Node))
             for (const Access &Use : (*Code)->Accesses)
               if (Use.What.Var == Item.Var && Use.Update != Item.Op)
                 return false;
           auto *Chain = llvm::dyn_cast<Loop>(Node.get());
           const Reduction *Own = Chain ? findReduction(Chain->Reductions, Item.Var) : nullptr;
           if (Own && startsPartitionedChain(*Chain))
             return Own->Op == Item.Op &&
                    isOnlyFolded(chainOf(*Chain).back()->Inner, Item, teamInside(*Chain, Among));
           return llvm::all_of(bodiesOf(*Node), [&](const Body *Inner) {
             return isOnlyFolded(*Inner, Item, Among);
           });
         });
}

namespace {

class ReductionLowerer {
public:
  ReductionLowerer(Region &Code, Launch &Kernel, Diagnostics &Report)
      : Code(Code), Kernel(Kernel), Report(Report) {}

  void run() {
    Body Before;
    Body After;
    for (const Reduction &Item : gridReductions(Kernel)) {
      checkUses(Item);
      if (!Item.isScalar()) {
        reduceOverGrid(Item, Before, After);
        continue;
      }
      ExprRef Share = hide(Item, Kernel.Inner, Kernel.Inner, teamOf(Kernel), Before);
      ExprRef Slots = Kernel.Grid;
      if (Item.Gatherer) {
        Before.push_back(makeDeclare(Item.Gatherer, nullptr));
        Share = name(Item.Gatherer);
        Slots = call("acc2cuda::slotsInOrder", {Slots});
      }
      const std::string Result = Code.freshName(Item.Var->Name + "_result");
      Kernel.Parameters.push_back(
          {Type::opaque("acc2cuda::Reduction<" + Item.Var->Ty.Name + ">"), Result,
           alsoWriting(call(Code.Handle + ".reduction", {asOnDevice(Item.Var), Slots}), Item.Var)});
      After.push_back(
          makeLeaf(call("acc2cuda::reduceGrid<" + functorOf(Item) + ">", {Share, code(Result)})));
    }
    checkStandIns();
    lower(Kernel.Inner, teamOf(Kernel));
    Kernel.Inner.insert(Kernel.Inner.begin(), Before.begin(), Before.end());
    llvm::append_range(Kernel.Inner, After);
  }

private:
  /// Each gang would load and store the element for itself.
  void checkStandIns() {
    const VariableSet Own = declaredVariables(Kernel.Inner);
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      for (const Reduction &Item : Node->Reductions)
        if (Item.Var->IsStandIn && Node->Given.Gang.IsOn && Own.contains(Item.Var))
          Report.error(Item.Var->Where, "to reduce an element or a member over gangs here, name it "
                                        "in a 'reduction' clause of the compute construct too");
  }

  /// The gangs do not wait for each other, so the total exists only once the kernel has ended.
  void checkUses(const Reduction &Item) {
    if (findReduction(Kernel.Reductions, Item.Var))
      return;
    Body Others = clone(Kernel.Inner);
    rewrite(Others, [&](const StmtRef &Node) {
      const auto *Counted = llvm::dyn_cast<Loop>(Node.get());
      const Reduction *Own = Counted ? findReduction(Counted->Reductions, Item.Var) : nullptr;
      return Own && Own->Op == Item.Op && Counted->Given.Gang.IsOn ? Body() : Body{Node};
    });
    forEachAccess(Others, [&](const Access &Use) {
      if (Use.What.Var == Item.Var && !Report.hasErrors())
        Report.error(Use.Where.Line != 0 ? Use.Where : Kernel.Where,
                     "'" + Item.Var->Name +
                         "' is reduced over gangs, so it has no value elsewhere " +
                         "in the same region; move this use out of the region");
    });
  }

  /// Gives \p Scope a copy of the variable, declared in \p Before. \p Statements is the part of it
  /// that the team \p Among runs. Returns what a thread adds to the total.
  ExprRef hide(const Reduction &Item, const Body &Scope, const Body &Statements, Team Among,
               Body &Before) {
    Variable *Copy = Code.addPrivateCopy(*Item.Var);
    Copy->Ty.IsVolatile = false;
    const bool IsPartial = isOnlyFolded(Statements, Item, Among);
    rebind(Scope, Item.Var, Copy);
    const std::string Constant = memberOf(Item, "Identity");
    const ExprRef Identity =
        code(Copy->Ty.differsOnHost() ? Copy->Ty.Name + "(" + Constant + ")" : Constant);
    Before.push_back(makeDeclare(Copy, Identity));
    if (!IsPartial)
      return code("{} ? {} : {}", {isLeader(Among), name(Copy), Identity}, Expr::Loose);
    Copy->Place = Variable::Storage::Partial;
    return name(Copy);
  }

  /// An array or a struct while a copy hides it.
  struct HiddenData {
    /// The copy as an acc2cuda::Elements, the original's address, and its size on the host.
    ExprRef Elements, Target, Bytes;
  };

  /// \p Value of the host, as the kernel has it.
  ExprRef inKernel(const Reduction &Item, const std::string &Suffix, const ExprRef &Value) {
    return Value ? Code.addHostValue(Item.Var->Name + Suffix, Value) : nullptr;
  }

  HiddenData hideData(const Reduction &Item, const Body &Scope, Body &Before) {
    Variable *Var = Item.Var;
    Variable *Copy = Item.Count ? Code.addPrivateSection(*Var, Item.First, Item.Count)
                                : Code.addPrivateCopy(*Var);
    Copy->Place = Variable::Storage::Partial;
    rebind(Scope, Var, Copy);
    const Type &Row = Item.Count ? *Var->Ty.Element : Var->Ty;
    const Type &Number = Row.innermost();
    const ExprRef First = inKernel(Item, "_first", Item.First);
    const ExprRef Rows = Item.Count ? inKernel(Item, "_count", Item.Count) : constant(1);
    const auto Start = [&](const ExprRef &Name) {
      return First ? code("&{}[{}]", {Name, First}) : code("&{}", {Name});
    };
    const std::string Op = Item.Fields.empty() ? functorOf(Item) + "<" + Number.Name + ">"
                                               : "acc2cuda::Memberwise<" + functorOf(Item) + ", " +
                                                     Number.Name + Item.Fields + ">";
    const ExprRef Count =
        multiply(Rows, constant(static_cast<std::int64_t>(Row.Size / Number.Size)));
    Variable *Target =
        Code.addTemporary(Var->Name + "_target", Type::opaque("volatile void *const"));
    Variable *Own =
        Code.addTemporary(Var->Name + "_elements", Type::opaque("const acc2cuda::Elements<" + Op +
                                                                ", " + Number.Name + ">"));
    Before.push_back(makeDeclare(Target, Start(mention(Var))));
    Before.push_back(makeDeclare(Copy, nullptr));
    Before.push_back(makeDeclare(Own, code("{{}, {}}", {Start(mention(Copy)), Count})));
    Before.push_back(makeLeaf(code("{}.reset()", {name(Own)})));
    return {name(Own), name(Target), multiply(Rows, constant(static_cast<std::int64_t>(Row.Size)))};
  }

  void reduceOverGrid(const Reduction &Item, Body &Before, Body &After) {
    const HiddenData Data = hideData(Item, Kernel.Inner, Before);
    const std::string Space = Code.freshName(Item.Var->Name + "_totals");
    Kernel.Parameters.push_back({Type::opaque("acc2cuda::ArrayReduction"), Space,
                                 call(Code.Handle + ".arrayReduction", {Data.Bytes, Kernel.Grid})});
    After.push_back(
        makeLeaf(code("{}.reduceGrid({}, " + Space + ")", {Data.Elements, Data.Target})));
  }

  Body lowerChain(const StmtRef &Node, Team Among) {
    auto &Chain = llvm::cast<Loop>(*Node);
    Body &Statements = chainOf(Chain).back()->Inner;
    const Team Inside = teamInside(Chain, Among);
    Body Totals;
    Body Copies;
    Body Sums;
    Body Stores;
    for (const Reduction &Item : Inside == Among ? std::vector<Reduction>() : Chain.Reductions) {
      if (Item.Var->Place == Variable::Storage::Partial)
        continue;
      if (!Item.isScalar()) {
        const HiddenData Data = hideData(Item, {Node}, Copies);
        Sums.push_back(makeLeaf(
            code(Among == Team::Gang ? "{}.reduceBlock()" : "{}.reduceWorker()", {Data.Elements})));
        Sums.push_back(makeLeaf(
            alsoChangingData(code("{}.foldInto({})", {Data.Elements, Data.Target}), Item.Var)));
        continue;
      }
      const ExprRef Share = hide(Item, {Node}, Statements, Inside, Copies);
      Variable *Total = Code.addTemporary(Item.Var->Name + "_total", Item.Var->Ty);
      const std::string Function =
          Among == Team::Gang ? "acc2cuda::reduceBlock<" : "acc2cuda::reduceWorker<";
      Totals.push_back(makeDeclare(Total, nullptr));
      Sums.push_back(makeLeaf(assign(Total, call(Function + functorOf(Item) + ">", {Share}))));
      Stores.push_back(makeLeaf(
          assign(Item.Var, call(memberOf(Item, "combine"), {name(Item.Var), name(Total)}))));
    }
    lower(Statements, Inside);
    if (Copies.empty())
      return {Node};
    Copies.push_back(Node);
    llvm::append_range(Copies, Sums);
    Totals.push_back(makeScope(std::move(Copies)));
    llvm::append_range(Totals, Stores);
    return Totals;
  }

  void lower(Body &Statements, Team Among) {
    Body Result;
    for (const StmtRef &Node : Statements) {
      if (const auto *Chain = llvm::dyn_cast<Loop>(Node.get());
          Chain && startsPartitionedChain(*Chain)) {
        llvm::append_range(Result, lowerChain(Node, Among));
        continue;
      }
      for (Body *Inner : bodiesOf(*Node))
        lower(*Inner, Among);
      Result.push_back(Node);
    }
    Statements = std::move(Result);
  }

  Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
};

} // namespace

void lowerReductions(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    ReductionLowerer(Code, *Kernel, Context.Report).run();
}

} // namespace acc2cuda::transforms
