#include "Building.h"
#include "IR/Printer.h"
#include "IR/Text/Text.h"
#include "IR/Verifier.h"

namespace acc2cuda::ir {

using Trees = WithRegion;
using Verifier = WithRegion;

TEST_F(Trees, PrintOnlyTheParenthesesThatTheyNeed) {
  EXPECT_EQ(multiply(add(name(I), constant(1)), name(N))->Text, "(i + 1) * n");
  EXPECT_EQ(add(multiply(name(I), name(N)), name(J))->Text, "i * n + j");
  EXPECT_EQ(subtract(name(N), subtract(name(I), name(J)))->Text, "n - (i - j)");
  EXPECT_EQ(add(constant(2), constant(3))->constant(), 5);
}

TEST_F(Trees, GiveTheirAccessesInOrder) {
  const ExprRef Copy = assign(element(A, {name(I)}), load(element(B, {name(J)})));
  std::string Seen;
  for (const Access &Item : Copy->Accesses)
    Seen += Item.What.IsTarget ? (Item.Writes ? "w" : "r") + Item.What.Var->Name : "";
  EXPECT_EQ(Seen, "rbwa");
}

TEST_F(Trees, ReducePointerArithmeticToSubscripts) {
  const ExprRef Moved = operation(Expr::Add, {ValueType::Pointer}, {name(A), name(I)});
  const ExprRef Through =
      operation(Expr::Element, ValueType::of(Type::signedInt()), {Moved, name(J)});
  const Place Plain = placeOf(element(A, {add(name(I), name(J))})).value_or(Place());
  EXPECT_TRUE(areSameElement(placeOf(Through).value_or(Place()), Plain));
}

TEST_F(Trees, MakeTheSecondOperandOfAndConditional) {
  const ExprRef Test =
      operation(Expr::And, ValueType::boolean(), {name(N), load(element(A, {name(I)}))});
  EXPECT_FALSE(Test->Accesses.front().IsConditional);
  EXPECT_TRUE(Test->Accesses.back().IsConditional);
}

TEST_F(Trees, CompareByStructureAndNotBySpelling) {
  const ExprRef Sum = add(name(I), name(N));
  EXPECT_TRUE(areSame(Sum, respelled(Sum, "{0} /* + 1 */ + {1}")));
  EXPECT_FALSE(areSame(Sum, add(name(Code.addPrivateCopy(*I)), name(N))));
}

TEST_F(Trees, ExpandAMacroOnlyWhereItChanges) {
  Operation Hidden = *add(name(I), name(N));
  Hidden.Written = "NEXT";
  const ExprRef Whole = element(A, {make(Hidden)});
  EXPECT_EQ(rebind(Whole, A, B)->Text, "b[NEXT]");
  EXPECT_EQ(rebind(Whole, I, J)->Text, "a[j + n]");
}

TEST_F(Verifier, FindsAVariableThatIsNotDeclared) {
  Code.Statements = {loop(I, constant(0), name(N), move(name(I), name(I)))};
  EXPECT_EQ(verify(Code), "");
  Code.Statements.push_back(move(name(I), constant(0)));
  Code.Statements.push_back(move(name(J), constant(0)));
  EXPECT_EQ(verify(Code), "'j' is used and not declared");
}

TEST_F(Verifier, FindsWrongTypes) {
  Code.Statements = {move(name(B), constant(0))};
  EXPECT_EQ(verify(Code), "a subscript is not an integer");
  Code.Statements = {makeLeaf(assign(name(N), constant(0)))};
  EXPECT_EQ(verify(Code), "a store goes to a value, not to a place");
}

TEST_F(Verifier, FindsALevelInTheWrongPhase) {
  const std::shared_ptr<Loop> Node = makeLoop(I, constant(0), name(N));
  Node->Given.Gang.IsOn = true;
  Code.Statements = {Node};
  EXPECT_EQ(verify(Code), "a loop has a level or an axis in a phase that allows none");
  Code.Reached = Phase::Levels;
  EXPECT_EQ(verify(Code), "");
}

TEST_F(Trees, KeepTwoVariablesOfOneNameApartInText) {
  Variable *Inner = Code.addPrivateCopy(*I);
  Code.Statements = {
      loop(I, constant(0), name(N), loop(Inner, constant(0), name(N), move(name(Inner), name(I))))};
  const std::unique_ptr<Module> Again = llvm::cantFail(parseModule(toText(Program)));
  EXPECT_EQ(dump(Again->Regions.front()), dump(Code));
  EXPECT_EQ(declaredVariables(Again->Regions.front().Statements).size(), 2U);
}

} // namespace acc2cuda::ir
