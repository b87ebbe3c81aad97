// Follows the clauses of `#pragma openarc cuda` on mapped data, or warns why not. They never change
// a result: if a cached array might overlap one that the kernel writes, the launch tests for that
// and has a plain version to fall back on. Hints on private data wait for allocate-storage.
#include "Analysis/Summary.h"
#include "Analysis/Tiles.h"
#include "Transforms/Memory/Caching.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static bool overrides(const Hint &Winner, const Hint &Loser) {
  if (Winner.Name != Loser.Name)
    return false;
  switch (Winner.Kind) {
  case Hint::NoConstant:
    return Loser.Kind == Hint::Constant;
  case Hint::NoTexture:
  case Hint::Constant:
    return Loser.Kind == Hint::Texture;
  case Hint::Global:
  case Hint::NoShared:
    return Loser.isShared();
  case Hint::NoRegister:
    return Loser.isRegister() &&
           (Winner.Subscripts.empty() || Winner.Subscripts == Loser.Subscripts);
  default:
    return false;
  }
}

static void warn(const Hint &Item, const std::string &Reason, Diagnostics &Report) {
  if (Item.IsAdvice)
    Report.remark(Item.Where, "'cache(" + Item.Name + ")' is not followed: " + Reason);
  else
    Report.warning(Item.Where, std::string("'") + spelling(Item.Kind) + "(" + Item.Name +
                                   Item.Subscripts + ")' is not followed: " + Reason);
}

static Variable *named(const VariableSet &Variables, const std::string &Name) {
  const auto *Found =
      llvm::find_if(Variables, [&](const Variable *Var) { return Var->Name == Name; });
  return Found == Variables.end() ? nullptr : *Found;
}

static bool appliesTo(const Hint &Item, const Launch &Kernel) {
  bool IsUnder = false;
  walk(Kernel.Inner, [&](Stmt &Node) {
    IsUnder |= Node.Where.Line >= Item.FirstLine && Node.Where.Line <= Item.LastLine;
  });
  return IsUnder && (named(freeVariables(Kernel.Inner), Item.Name) ||
                     named(declaredVariables(Kernel.Inner), Item.Name));
}

namespace {

class Applier {
public:
  Applier(Region &Code, Launch &Kernel, Diagnostics &Report)
      : Code(Code), Kernel(Kernel), Report(Report) {
    for (const Reference &Item : summarise(Kernel.Inner).References)
      if (Item.Writes)
        Written.insert(Item.Base.Var);
    forEachAccess(Kernel.Inner, [&](const Access &Item) {
      if (Item.TakesAddress || (Item.Writes && Item.What.isWholeVariable()))
        Addressed.insert(Item.What.Var);
    });
  }

  /// Returns whether the kernel now keeps a copy of some mapped data.
  bool run() {
    bool Caches = false;
    for (const Hint &Item : Kernel.Hints) {
      Variable *Var = named(freeVariables(Kernel.Inner), Item.Name);
      const bool IsPlacement = Item.isShared() || Item.isRegister() ||
                               Item.Kind == Hint::Constant || Item.Kind == Hint::Texture;
      if (!IsPlacement)
        continue;
      const bool IsData = Var && (Var->Ty.Element || !Var->Ty.isScalar());
      if (const char *Problem = IsData ? onData(Item, Var) : onScalarOrPrivate(Item, Var)) {
        warn(Item, Problem, Report);
        continue;
      }
      Caches |= IsData;
      if (IsData && !Item.isRegister())
        Placed.insert(Var);
      Report.remark(Item.Where, std::string(Item.IsAdvice ? "cache" : spelling(Item.Kind)) + "(" +
                                    Item.Name + Item.Subscripts + ") in kernel " + Kernel.Name);
    }
    return Caches;
  }

private:
  bool isReduced(const Variable *Var) const {
    return llvm::any_of(collect<Loop>(Kernel.Inner),
                        [&](const Loop *Node) { return findReduction(Node->Reductions, Var); });
  }

  /// A scalar that is only read is a parameter: in constant memory, and then in a register.
  const char *onScalarOrPrivate(const Hint &Item, Variable *Var) const {
    if (!Var || isReduced(Var))
      return Item.isShared() || Item.isRegister() ? nullptr : "it is private to a gang or a thread";
    if (Addressed.contains(Var))
      return "the kernel changes it, and all gangs must see that";
    return Item.Kind == Hint::Texture || Item.Kind == Hint::SharedRW
               ? "a scalar that is only read is passed by value"
               : nullptr;
  }

  const char *onData(const Hint &Item, Variable *Var) {
    if (Written.contains(Var) && Item.Kind != Hint::SharedRW && !Item.isRegister())
      return "the kernel changes it";
    if (Written.contains(nullptr))
      return "the kernel stores through a pointer that may lead to it";
    if (Var->Ty.varyingRank() != 0 || Var->Ty.differsOnHost() || !Var->Symbol.empty() ||
        isReduced(Var))
      return "it is reduced, a function names it, or its type is not plain";
    if (Var->Ty.innermost().IsVolatile)
      return "it is volatile";
    if (Placed.contains(Var) && !Item.isRegister())
      return "an earlier clause has given it another place";
    if (Item.Kind == Hint::Constant)
      return inConstantMemory(Var);
    if (!Var->Ty.Element)
      return "it is not an array";
    if (Item.isRegister())
      return keepInRegister(Code, Kernel, Var, Item);
    if (Addressed.contains(Var))
      return "the kernel passes its address on";
    if (Item.isShared())
      return stageInSharedMemory(Code, Kernel, Var, Item.IsAdvice);
    if (!Var->Ty.innermost().IsTrivial)
      return "its elements have a constructor";
    Kernel.Textures.push_back(Var);
    return nullptr;
  }

  const char *inConstantMemory(Variable *Var) {
    constexpr std::uint64_t Capacity = 64 << 10;
    std::optional<Window> Part = Var->Ty.Kind == Type::Pointer ? Var->MappedPart : Window{0, 1};
    if (const std::optional<Tile> Box = Part ? std::nullopt : tileOf(Kernel.Inner, Var))
      if (const Tile::Dimension &Rows = Box->Dimensions.front();
          Rows.First->constant() && !Rows.Stride)
        Part = Window{Rows.First->Value, Rows.Count};
    if (!Part || Part->Count < 1 || Var->IsDevicePointer)
      return "its size is not constant";
    const Type &Held = Var->Ty.Kind == Type::Pointer ? *Var->Ty.Element : Var->Ty;
    if (!Held.IsTrivial)
      return "its elements have a constructor";
    if (static_cast<std::uint64_t>(Part->Count) > Capacity ||
        Code.Parent->ConstantBytes + Held.Size * Part->Count > Capacity)
      return "the kernels of one file have 64 KiB of constant memory in all";
    Code.Parent->ConstantBytes += llvm::alignTo(Held.Size * Part->Count, 16);
    Kernel.Constants.emplace_back(Var, *Part);
    return nullptr;
  }

  Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
  VariableSet Written, Addressed, Placed;
};

} // namespace

void applyHints(Region &Code, PassContext &Context) {
  const std::vector<Launch *> Kernels = collect<Launch>(Code.Statements);
  for (const Hint &Item : Code.Hints)
    if (!Item.IsInherited &&
        llvm::none_of(Kernels, [&](const Launch *Kernel) { return appliesTo(Item, *Kernel); }))
      warn(Item, "no kernel here uses '" + Item.Name + "'", Context.Report);

  rewrite(Code.Statements, [&](const StmtRef &Node) -> Body {
    auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    if (!Kernel || Kernel->isFallback())
      return {Node};
    for (const Hint &Item : Code.Hints) {
      const auto Overrides = [&](const Hint &Other) {
        return overrides(Other, Item) && appliesTo(Other, *Kernel);
      };
      const bool IsRepeated = Item.Subscripts.empty() && Kernel->hintFor(Item.Name, {Item.Kind});
      if (appliesTo(Item, *Kernel) && llvm::none_of(Code.Hints, Overrides) && !IsRepeated)
        Kernel->Hints.push_back(Item);
    }
    if (Kernel->Hints.empty())
      return {Node};
    const StmtRef Plain = clone({Node}).front();
    const ExprRef Test = overlapTest(Code, *Kernel);
    if (!Applier(Code, *Kernel, Context.Report).run() || !Test ||
        hasSame(Kernel->Version.Guards, Test))
      return {Node};
    return {
        makeVersions({Test}, Node, {Code.addFallback(Plain, "_uncached", "the arrays overlap")})};
  });
}

} // namespace acc2cuda::transforms
