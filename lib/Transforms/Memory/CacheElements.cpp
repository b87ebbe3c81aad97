// One element in a register.
//
//   for (k...) c[i] += a[k];
// becomes
//   if (the loop runs) { float c_element = c[i]; for (k...) c_element += a[k]; c[i] = c_element; }
#include "IR/Elements.h"
#include "Transforms/Memory/Caching.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

class Cacher {
public:
  Cacher(Region &Code, Variable *Array, const std::vector<ExprRef> &Subscripts)
      : Code(Code), Array(Array), Subscripts(Subscripts) {}

  /// Caches over the longest runs of statements that allow it.
  void run(Body &Statements) {
    Body Result;
    for (auto Position = Statements.begin(); Position != Statements.end();) {
      auto End = Statements.end();
      while (End != Position &&
             !(usesElement(*Position) && usesElement(*(End - 1)) && canCache(Body(Position, End))))
        --End;
      if (End != Position) {
        llvm::append_range(Result, cached(Body(Position, End)));
        Position = End;
        continue;
      }
      for (Body *Inner : bodiesOf(**Position))
        run(*Inner);
      Result.push_back(*Position++);
    }
    Statements = std::move(Result);
  }

  bool HasCached = false;

private:
  bool isElement(const Access &Item) const {
    return Item.What.Var == Array && !Item.What.IsAnywhere &&
           llvm::equal(Item.What.Subscripts, Subscripts, areSameByName);
  }

  std::vector<Access> usesIn(const Body &Statements) const {
    std::vector<Access> Found;
    forEachAccess(Statements, [&](const Access &Item) {
      if (isElement(Item))
        Found.push_back(Item);
    });
    return Found;
  }

  bool usesElement(const StmtRef &Node) const { return !usesIn({Node}).empty(); }

  /// When \p Node is sure to use the element, so that loading it first is safe. Null if unknown.
  ExprRef whenUsed(Stmt &Node, const VariableSet &Changed) const {
    for (const ExprRef *Part : expressionsOf(Node))
      if (llvm::any_of((*Part)->Accesses,
                       [&](const Access &Item) { return isElement(Item) && !Item.IsConditional; }))
        return constant(1);
    const auto *Counted = llvm::dyn_cast<Loop>(&Node);
    if (!Counted || !isPureScalar(Counted->Header) || !isInvariant(Counted->Header, Changed) ||
        exitsOf(Node.Inner).any())
      return nullptr;
    for (const StmtRef &Child : Node.Inner) {
      if (const ExprRef Inside = whenUsed(*Child, Changed)) {
        const ExprRef Trips = tripCount(Counted->Header);
        if (Trips->constant() > 0)
          return Inside;
        return Inside->constant() ? code("{} > 0", {Trips}) : code("{} > 0 && {}", {Trips, Inside});
      }
    }
    return nullptr;
  }

  bool canCache(const Body &Statements) const {
    const VariableSet Changed = changedOrDeclared(Statements);
    const std::vector<Access> Uses = usesIn(Statements);
    bool IsWritten = false;
    bool HasOtherUses = false;
    forEachAccess(Statements, [&](const Access &Item) {
      const bool IsData = Item.What.Var == Array && !Item.What.isWholeVariable();
      IsWritten |= (IsData || !Item.What.Var || (Item.What.IsTarget && !Item.What.Var->IsOuter)) &&
                   Item.Writes;
      HasOtherUses |= (IsData && !isElement(Item)) || !Item.What.Var ||
                      (Item.What.IsTarget && !Item.What.Var->IsOuter);
    });
    const bool StaysPut = llvm::all_of(Uses, [&](const Access &Item) {
      return !Item.TakesAddress && llvm::all_of(Item.What.Subscripts, [&](const ExprRef &Index) {
        return isSteady(Index, Changed);
      });
    });
    return StaysPut && (Array->Ty.Kind != Type::Pointer || !Changed.contains(Array)) &&
           !hasPartitionedLoop(Statements) && !hasBarrier(Statements) &&
           !(IsWritten && (HasOtherUses || exitsOf(Statements).any())) &&
           whenUsed(*Statements.front(), Changed) && Uses.front().What.Element &&
           llvm::all_of(
               Uses,
               [&](const Access &Item) { return areSameElement(Item.What, Uses.front().What); }) &&
           canReplaceElements(Statements, Uses.front().What);
  }

  Body cached(Body Statements) {
    const std::vector<Access> Uses = usesIn(Statements);
    const ExprRef IsUsed = whenUsed(*Statements.front(), changedOrDeclared(Statements));
    // The first statement may not run, and another use may: then each use keeps its own load.
    if (!IsUsed->constant() && Statements.size() > 1) {
      Body Rest(Statements.begin() + 1, Statements.end());
      Statements.resize(1);
      run(Statements);
      run(Rest);
      llvm::append_range(Statements, Rest);
      return Statements;
    }
    const Place &What = Uses.front().What;
    Variable *Copy = Code.addTemporary(Array->Name + "_element", typeOf(What).withConst(false));
    const Body Original = IsUsed->constant() ? Body() : clone(Statements);
    replaceElements(Statements, {{What, variable(Copy)}});
    Statements.insert(Statements.begin(), makeDeclare(Copy, load(What.Element)));
    if (llvm::any_of(Uses, std::mem_fn(&Access::Writes)))
      Statements.push_back(makeLeaf(assign(What.Element, name(Copy))));
    HasCached = true;
    if (IsUsed->constant())
      return Statements;
    // An empty loop of one level does nothing but set its index.
    const auto &Outer = llvm::cast<Loop>(*Original.front());
    const bool DoesNothingElse = Outer.Header.DeclaresIndex && collect<Loop>(Original).size() == 1;
    return {makeIf(IsUsed, Statements, DoesNothingElse ? Body() : Original)};
  }

  Region &Code;
  Variable *Array;
  const std::vector<ExprRef> &Subscripts;
};

} // namespace

const char *keepInRegister(Region &Code, Launch &Kernel, Variable *Array, const Hint &Clause) {
  if (Clause.Subscripts.empty())
    return "it must name one element, as in a[i]";
  const Place Named = Clause.Element ? Clause.Element->Target.value_or(Place()) : Place();
  Cacher Search(Code, Array, Named.Subscripts);
  if (!Named.Subscripts.empty())
    Search.run(Kernel.Inner);
  return Search.HasCached ? nullptr
                          : "no statement is sure to use that element, written that way, and no "
                            "other that could be the same";
}

} // namespace acc2cuda::transforms
