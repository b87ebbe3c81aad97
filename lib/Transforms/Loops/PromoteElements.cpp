// Keeps an element that an inner loop updates in a scalar. If the loop only folds values into it,
// that scalar is a reduction, which threads can share.
//
//   y[i] = 0; for (j...) y[i] += a[i][j];
// becomes
//   double y_element; y_element = 0; for (j...) y_element += a[i][j]; y[i] = y_element;
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

class Promoter {
public:
  Promoter(Region &Code, const Launch &Kernel, Diagnostics &Report)
      : Code(Code), Kernel(Kernel), Report(Report) {}

  void run(Body &Statements) {
    for (std::size_t Position = 0; Position < Statements.size(); ++Position) {
      const StmtRef Node = Statements[Position];
      auto *Counted = llvm::dyn_cast<Loop>(Node.get());
      while (Counted && isPrivateToIteration() && promoteOne(Statements, *Counted))
        HasChanged = true;
      Position = llvm::find(Statements, Node) - Statements.begin();
      if (Counted)
        Around.push_back(Counted);
      for (Body *Inner : bodiesOf(*Node))
        run(*Inner);
      if (Counted)
        Around.pop_back();
    }
  }

  bool HasChanged = false;

private:
  /// A loop round it has taken the gangs, which could not share the scalar.
  bool isPrivateToIteration() const {
    return !Around.empty() && (Around.front()->isIndependent() || !Kernel.IsGangRedundant);
  }

  static bool isElement(const Access &Item, const Place &What) {
    return areSameElement(Item.What, What) && !Item.What.IsAnywhere && !Item.What.IsInsideElement &&
           !Item.TakesAddress;
  }

  /// Whether the statement leaves the element where it is, and reaches its array in no other way.
  static bool allows(Stmt &Node, const Place &What, const analysis::Summary &Facts) {
    const VariableSet Changed = changedOrDeclared(only(Node));
    bool Fits = !Changed.contains(What.Var) || !What.IsTarget;
    for (const ExprRef &Index : What.Subscripts)
      Fits &= isSteady(Index, Changed);
    forEachAccess(only(Node), [&](const Access &Item) {
      Fits &= Item.What.Var != What.Var || isElement(Item, What) ||
              (Item.What.isWholeVariable() && (What.IsTarget || (!Item.Reads && !Item.Writes)));
    });
    return Fits && !exitsOf(only(Node)).any() && canReplaceElements(only(Node), What) &&
           llvm::none_of(Facts.References, [&](const analysis::Reference &Item) {
             return (Item.Base.Var == What.Var) != (Item.Written.Var == What.Var);
           });
  }

  /// The first use, if evaluating the statement's own expression is sure to make it.
  static const Access *sureUse(Stmt &Node, const Place &What) {
    for (const ExprRef *Part : expressionsOf(Node))
      for (const Access &Item : (*Part)->Accesses)
        if (isElement(Item, What))
          return Item.IsConditional ? nullptr : &Item;
    return nullptr;
  }

  /// The loop at \p Here with the simple statements round it, as far as they use the element.
  static std::pair<Body::iterator, Body::iterator> runRound(Body &Statements, Body::iterator Here,
                                                            const Place &What,
                                                            const analysis::Summary &Facts) {
    const auto Joins = [&](const StmtRef &Other) {
      return llvm::isa<Leaf>(*Other) && !llvm::cast<Leaf>(*Other).IsWhole &&
             allows(*Other, What, Facts);
    };
    auto First = Here;
    auto End = Here + 1;
    for (auto Earlier = Here; Earlier != Statements.begin() && Joins(Earlier[-1]); --Earlier)
      First = sureUse(*Earlier[-1], What) ? Earlier - 1 : First;
    for (auto Later = End; Later != Statements.end() && Joins(*Later); ++Later)
      End = sureUse(**Later, What) ? Later + 1 : End;
    return {First, End};
  }

  bool promoteOne(Body &Statements, Loop &Node) {
    if (Node.JoinsParent || !isPureScalar(Node.Header) || exitsOf(Node.Inner).any() ||
        llvm::any_of(collect<Loop>(only(Node)),
                     [](const Loop *Inner) { return Inner->Asked.Gang.IsOn; }))
      return false;
    const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
    for (const analysis::Reference *Item : Facts.within(Node)) {
      const Place &What = Item->Written;
      if (!Item->Writes || !What.Var->IsOuter || !What.Element || What.IsInsideElement ||
          !typeOf(What).isScalar() || typeOf(What).Kind == Type::Pointer ||
          typeOf(What).IsVolatile || typeOf(What).differsOnHost() || !allows(Node, What, Facts))
        continue;
      const bool IsOwn = llvm::all_of(Around, [&](const Loop *Outer) {
        return !findReduction(Outer->Reductions, What.Var) &&
               (!Outer->isIndependent() || analysis::varies(*Item, *Outer, Facts));
      });
      if (IsOwn && !findReduction(Kernel.Reductions, What.Var) &&
          promote(Statements, Node, What, Facts))
        return true;
    }
    return false;
  }

  bool promote(Body &Statements, Loop &Node, const Place &What, const analysis::Summary &Facts) {
    std::set<std::optional<ReductionOp>> Operators;
    FoldRule Rule;
    forEachAccess(only(Node), [&](const Access &Item) {
      if (!isElement(Item, What))
        return;
      Rule = Operators.empty() ? Item.Rule : Rule.with(Item.Rule);
      Operators.insert(Item.Update);
    });
    const std::optional<ReductionOp> Fold =
        Operators.size() == 1 ? *Operators.begin() : std::nullopt;
    const std::vector<Loop *> Loops = collect<Loop>(only(Node));
    if (llvm::any_of(Loops, [&](const Loop *Inner) {
          return findReduction(Inner->Reductions, What.Var) || (!Fold && Inner->isIndependent());
        }))
      return false;

    const auto Here =
        llvm::find_if(Statements, [&](const StmtRef &Other) { return Other.get() == &Node; });
    const auto [First, End] = runRound(Statements, Here, What, Facts);
    const Body Run(First, End);
    if (llvm::none_of(Node.Inner, [&](const StmtRef &Inner) { return sureUse(*Inner, What); }))
      return false;
    // With no use beside the loop, the element need not exist unless the loop runs.
    const ExprRef Trips = tripCount(Node.Header);
    const ExprRef Exists = Run.size() == 1 && Trips->constant().value_or(0) == 0
                               ? code("{} > 0", {Trips}, Expr::Loose)
                               : nullptr;
    const bool IsSetFirst = First != Here && !sureUse(**First, What)->Reads;

    Variable *Copy = Code.addTemporary(What.Var->Name + "_element", typeOf(What).withConst(false));
    replaceElements(Run, {{What, variable(Copy)}});
    for (Loop *Inner : Loops)
      if (Fold && writtenVariables(Inner->Inner).contains(Copy))
        Inner->Reductions.emplace_back(ir::Reduction{Copy, *Fold, true}).Rule = Rule;
    const ExprRef Load = Exists ? code("{} ? {} : 0", {Exists, conditionalLoad(What)}, Expr::Loose)
                                : load(What.Element);
    const StmtRef Store = makeLeaf(assign(What.Element, name(Copy)));
    const std::ptrdiff_t Start = First - Statements.begin();
    Statements.insert(End, Exists ? makeIf(Exists, {Store}) : Store);
    Statements.insert(Statements.begin() + Start, makeDeclare(Copy, IsSetFirst ? nullptr : Load));
    Report.remark(Node.Where, "'" + What.Var->Name + subscriptText(What) +
                                  "' is kept in a register during the loop");
    return true;
  }

  static ExprRef conditionalLoad(const Place &What) {
    Use Uses;
    Uses.Reads = Uses.IsConditional = true;
    return touch(What.Element, Uses);
  }

  Region &Code;
  const Launch &Kernel;
  Diagnostics &Report;
  std::vector<const Loop *> Around;
};

} // namespace

void promoteElements(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    if (collect<Loop>(Kernel.Inner).size() < 2 || !hasKnownObjects(Kernel.Inner))
      return {Node};
    const Body Original = clone({Node});
    Promoter Search(Code, Kernel, Context.Report);
    Search.run(Kernel.Inner);
    return Search.HasChanged ? ifUnaliased(Code, Node, Original) : Body{Node};
  });
}

} // namespace acc2cuda::transforms
