#include "Transforms/Schemes/Triangles.h"

#include "Analysis/Values.h"
#include "Transforms/Schemes/Tiling.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Polynomial;

static void setBounds(Loop &Node, const ExprRef &First, const ExprRef &End) {
  const Type &Ty = Node.Header.Index->Ty;
  const auto AsIndex = [&](const ExprRef &Bound) {
    return Bound->constant() || Bound->resultType() == ValueType::of(Ty) ? Bound
                                                                         : withCast(Bound, Ty);
  };
  const Location Where = Node.Header.Where;
  Node.Header = makeLoop(Node.Header.Index, AsIndex(First), AsIndex(End))->Header;
  Node.Header.Where = Where;
}

std::optional<Triangle> squareOff(Launch &Kernel) {
  Loop *Outer = onlyChild(Kernel);
  Loop *Inner = Outer ? onlyChild(*Outer) : nullptr;
  if (!Inner || !Inner->isIndependent() ||
      isInvariant(Inner->Header, changedOrDeclared(Kernel.Inner)) || dividesIntegers(Inner->Inner))
    return std::nullopt;
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  std::vector<std::pair<Polynomial, Polynomial>> Ends;
  for (const Loop *Node : {Outer, Inner}) {
    const LoopHeader &Header = Node->Header;
    const analysis::Symbol &Counter = Facts.Symbols[Facts.Counters.at(Node)];
    if (!Counter.IsIndex || !Counter.Ends || Header.Step->constant() != 1 || Header.CountsDown ||
        Header.MayWrap || Header.MustMeetLimit || !Header.DeclaresIndex ||
        !Header.Index->Ty.IsSigned)
      return std::nullopt;
    Ends.push_back(*Counter.Ends);
  }
  const Polynomial Row = Polynomial::symbol(Facts.Counters.at(Outer));
  const auto &[Top, Bottom] = Ends.front();
  const auto &[Left, Right] = Ends.back();
  const auto AreFixed = [&](const Polynomial &One, const Polynomial &Other) {
    return Facts.areOnHost(One.symbols()) && Facts.areOnHost(Other.symbols());
  };
  const auto Value = [&](const Polynomial &Number) {
    return analysis::onHost(Number, Facts.Symbols);
  };
  // Rows with no iterations are cut off, since their operands need not exist.
  const auto Trimmed = [&](const Polynomial &Own, const Polynomial &Needed, int Sign) {
    const std::optional<std::int64_t> Gap = (Needed - Own).constant();
    return Gap && std::abs(*Gap) < 1 << 20 ? std::optional(*Gap * Sign > 0 ? Needed : Own)
                                           : std::nullopt;
  };
  if (!AreFixed(Top, Bottom))
    return std::nullopt;
  if (const auto First = Trimmed(Top, Left - (Right - Row), 1);
      First && AreFixed(Left, Right - Row)) {
    setBounds(*Outer, Value(*First), Value(Bottom + 1));
    setBounds(*Inner, Value(Left), Value(Bottom + Right - Row + 1));
    return Triangle{1, static_cast<int>((*First + Right - Row - Left).constant().value_or(0))};
  }
  if (const auto Last = Trimmed(Bottom, Right - (Left - Row), -1);
      Last && AreFixed(Left - Row, Right)) {
    setBounds(*Outer, Value(Top), Value(*Last + 1));
    setBounds(*Inner, Value(Top + Left - Row), Value(Right + 1));
    return Triangle{-1, 0};
  }
  return std::nullopt;
}

} // namespace acc2cuda::transforms
