#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "Analysis/HostFlow.h"
#include "Building.h"

#include <random>

namespace acc2cuda::analysis {

using namespace ir;
using Dependences = WithRegion;
using Extents = WithRegion;
using Host = WithRegion;

TEST(Polynomials, MultiplyOutAndNoticeOverflow) {
  const Polynomial X = Polynomial::symbol(0);
  EXPECT_EQ((X + 1) * (X - 1), X * X - 1);
  EXPECT_EQ((X * X).with(0, 3).constant(), 9);
  EXPECT_TRUE((X * INT64_MAX + X).isUnwieldy());
}

TEST_F(Dependences, BecomeATestOfWhatTheHostKnows) {
  Variable *Shift = outer("shift", Type::signedInt());
  const auto Node = loop(I, constant(0), constant(100), move(name(I), add(name(I), name(Shift))));
  const Independence Verdict = testIndependence(*Node, summarise({Node}));
  EXPECT_EQ(Verdict.Obstacle, "");
  ASSERT_EQ(Verdict.Needs.Conditions.size(), 1U);
  EXPECT_TRUE(uses(Verdict.Needs.Conditions.front(), Shift));
}

TEST_F(Dependences, HaveDistancesInAFlattenedArray) {
  const auto At = [&](int Down, int Right) {
    return add(multiply(add(name(I), constant(Down)), name(N)), add(name(J), constant(Right)));
  };
  const auto Inner =
      loop(J, constant(0), subtract(name(N), constant(1)), move(At(0, 0), At(-1, 1)));
  const auto Outer = loop(I, constant(1), name(N), Inner);
  const Summary Facts = summarise({Outer});
  const auto Found =
      dependencesOf({Outer.get(), Inner.get()}, Facts).value_or(std::vector<Dependence>());
  ASSERT_EQ(Found.size(), 1U);
  const std::vector<Interval> Steps = Found.front().Iterations.distances();
  EXPECT_TRUE((Interval{1, 1}).contains(Steps[0]) && (Interval{-1, -1}).contains(Steps[1]));
  EXPECT_FALSE(Found.front().allows({1, 0}));
}

/// Compares with a list of all pairs of iterations, for `a[to(i, j)] = a[from(i, j)]`.
TEST_F(Dependences, AgreeWithBruteForce) {
  constexpr int Side = 5, Cases = 300;
  std::mt19937 Dice(1); // NOLINT(bugprone-random-generator-seed): each run is the same.
  int Carried = 0, Fixed = 0;
  for (int Case = 0; Case < Cases; ++Case) {
    std::array<std::array<int, 3>, 2> Forms{};
    for (std::array<int, 3> &Form : Forms)
      Form = {static_cast<int>(Dice() % 5) * 5 - 5, static_cast<int>(Dice() % 4) - 1,
              static_cast<int>(Dice() % 9)};
    const auto Subscript = [&](const std::array<int, 3> &Form) {
      return add(add(multiply(name(I), constant(Form[0])), multiply(name(J), constant(Form[1]))),
                 constant(Form[2]));
    };
    const bool IsDown = Case % 2 != 0;
    const auto Value = [&](int Which, int Step) {
      return Forms[Which][0] * (Step / Side) +
             Forms[Which][1] * (IsDown ? Side - 1 - Step % Side : Step % Side) + Forms[Which][2];
    };
    bool IsCarried = false, CanSwap = true;
    for (int Late = 0; Late < Side * Side; ++Late) {
      for (int Early = 0; Early < Late; ++Early) {
        const bool Meet = Value(0, Early) == Value(0, Late) || Value(0, Early) == Value(1, Late) ||
                          Value(1, Early) == Value(0, Late);
        IsCarried |= Meet && Early / Side != Late / Side;
        CanSwap &= !Meet || Early % Side <= Late % Side;
      }
    }
    const auto Inner = loop(J, constant(IsDown ? Side - 1 : 0), constant(IsDown ? -1 : Side),
                            move(Subscript(Forms[0]), Subscript(Forms[1])));
    Inner->Header.CountsDown = IsDown;
    const auto Outer = loop(I, constant(0), constant(Side), Inner);
    const Summary Facts = summarise({Outer});
    const auto Found = dependencesOf({Outer.get(), Inner.get()}, Facts);
    EXPECT_EQ(!testIndependence(*Outer, Facts).Obstacle.empty(), IsCarried) << Case;
    EXPECT_EQ(Found &&
                  llvm::all_of(*Found, [](const Dependence &Item) { return Item.allows({1, 0}); }),
              CanSwap)
        << Case;
    Carried += IsCarried ? 1 : 0;
    Fixed += CanSwap ? 0 : 1;
    renewBudget();
  }
  EXPECT_TRUE(Carried > Cases / 10 && Carried < Cases && Fixed > Cases / 10);
}

TEST_F(Extents, AreExactOnlyWithoutAMask) {
  const auto IsExact = [&](const StmtRef &Inner) {
    const Body Nest{loop(I, constant(0), name(N), Inner)};
    const Summary Facts = summarise(Nest);
    return accessedPart({A, true}, Facts.outside(Nest), Facts).Reach == Fit::Exact;
  };
  EXPECT_TRUE(IsExact(move(name(I), name(I))));
  EXPECT_FALSE(IsExact(makeIf(load(element(B, {name(I)})), {move(name(I), name(I))})));
}

TEST_F(Host, SummariesFollowCallsAndRecursion) {
  Function &Leaf = Program.Functions.emplace_back();
  Leaf.Body.Kind = HostStmt::Construct;
  Leaf.Body.Directive = &Code;
  Function &Caller = Program.Functions.emplace_back();
  Caller.Body.Kind = HostStmt::Call;
  Caller.Body.Callee = &Leaf;
  Function &Endless = Program.Functions.emplace_back();
  Endless.Body.Kind = HostStmt::Call;
  Endless.Body.Callee = &Endless;
  HostFlow Flow(Program);
  EXPECT_TRUE(Flow.summaryOf(Caller).Starts.contains(&Code));
  EXPECT_FALSE(Flow.summaryOf(Caller).UsesData);
  EXPECT_TRUE(Flow.summaryOf(Endless).UsesData);
}

} // namespace acc2cuda::analysis
