// The analysis takes 64-bit integers as signed and their sums as exact. Where a kernel's tests rest
// on that for unsigned numbers of any size, the host checks it before the launch.
//
//   for (i = 0; i < n; i++) if (base + i < limit) ...    gains    region.checkSums({base + n - 1})
#include "Analysis/Ranges.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// \p Number in `long double`, which holds each 64-bit integer and does not overflow.
static ExprRef withoutOverflow(const Polynomial &Number, const Summary &Facts) {
  std::vector<ExprRef> Terms;
  for (const auto &[Product, Coefficient] : llvm::reverse(Number.terms())) {
    std::vector<ExprRef> Factors{code(std::to_string(Coefficient) + ".0L")};
    for (const SymbolId Id : Product)
      Factors.push_back(Facts.Symbols[Id].OnHost);
    Terms.push_back(join(" * ", Factors));
  }
  return Terms.empty() ? constant(0) : join(" + ", Terms);
}

static bool mayCross(const WideTest &Test, const Summary &Facts) {
  const std::uint64_t Parts =
      wideParts(Test.Left, Facts.Symbols) + wideParts(Test.Right, Facts.Symbols);
  // To an unsigned test against a small number, both sides of 2^63 are huge.
  if (Test.IsUnsigned)
    return Parts > 1;
  return Parts > 0 &&
         llvm::any_of(llvm::concat<SymbolId>(Test.Left.symbols(), Test.Right.symbols()),
                      [&](SymbolId Id) { return Facts.Symbols[Id].IsInUnsignedSum; });
}

static void checkSumsOf(Region &Code, Launch &Kernel) {
  const Summary Facts = summarise(Kernel.Inner);
  std::vector<ExprRef> Sums;
  std::vector<ExprRef> Checks;
  const auto Add = [](std::vector<ExprRef> &List, const ExprRef &Item) {
    if (!hasSame(List, Item))
      List.push_back(Item);
  };
  for (const WideTest &Test : Facts.WideTests) {
    if (!mayCross(Test, Facts))
      continue;
    for (const Polynomial &Side : {Test.Left, Test.Right})
      for (const bool IsGreatest : {false, true})
        if (const auto End = extremeOnHost(Side, IsGreatest, Facts.Symbols);
            End && wideParts(*End, Facts.Symbols) != 0 && !End->constant() &&
            !(*End == Polynomial::symbol(End->symbols().front())))
          Add(Sums, withoutOverflow(*End, Facts));
    const auto Low = extremeOnHost(Test.Left, /*IsGreatest=*/true, Facts.Symbols);
    const auto High = extremeOnHost(Test.Right, /*IsGreatest=*/false, Facts.Symbols);
    if (Test.IsOfLoop && Low && High && wideParts(*Low, Facts.Symbols) != 0)
      Add(Checks, call(Code.Handle + ".checkCounting",
                       {withoutOverflow(*Low, Facts), withoutOverflow(*High, Facts)}));
  }
  if (!Sums.empty())
    Checks.push_back(code(Code.Handle + ".checkSums({{}})", {join(", ", Sums)}));
  for (const ExprRef &Check : Checks)
    Kernel.Prelude.push_back(makeLeaf(Check));
}

void checkSums(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    checkSumsOf(Code, *Kernel);
}

} // namespace acc2cuda::transforms
