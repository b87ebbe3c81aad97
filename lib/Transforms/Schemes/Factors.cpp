#include "Transforms/Schemes/Factors.h"

#include "IR/Elements.h"

namespace acc2cuda::transforms {

using namespace ir;

static constexpr ValueType Double{ValueType::Floating, 64};

static bool isDouble(const Type &Ty) { return ValueType::of(Ty) == Double && !Ty.differsOnHost(); }

static bool isFactorOf(const ExprRef &Code, const Place &Element, const VariableSet &Changed) {
  const Expr &Node = Code->meaning();
  if (Node.Kind == Expr::Load && Node.Operands.front()->Target &&
      areSameElement(*Node.Operands.front()->Target, Element))
    return isDouble(typeOf(Element));
  const auto IsFactor = [&](const ExprRef &Part) { return isFactorOf(Part, Element, Changed); };
  const auto IsFixed = [&](const ExprRef &Part) { return isSteady(Part, Changed); };
  return (Node.Kind == Expr::Multiply || Node.Kind == Expr::Negate) && Node.Ty == Double &&
         llvm::any_of(Node.Operands, IsFactor) &&
         llvm::all_of(Node.Operands,
                      [&](const ExprRef &Part) { return IsFactor(Part) || IsFixed(Part); });
}

/// What \p Update adds to \p Sum, or subtracts from it. Null if it does anything else.
static ExprRef termOf(const Expr &Update, const Variable *Sum, bool &Subtracts) {
  if ((Update.Kind != Expr::Assign && Update.Kind != Expr::Modify) ||
      Update.Operands.front()->meaning().Kind != Expr::Named ||
      Update.Operands.front()->meaning().Var != Sum)
    return nullptr;
  const Expr &Value = Update.Operands.back()->meaning();
  const Expr::Operator Kind = Update.Kind == Expr::Modify ? Update.Computes : Value.Kind;
  Subtracts = Kind == Expr::Subtract;
  if (Kind != Expr::Add && !Subtracts)
    return nullptr;
  if (Update.Kind == Expr::Modify)
    return Update.Operands.back();
  if (Value.Operands.front()->loadedVariable() == Sum)
    return Value.Operands.back();
  return !Subtracts && Value.Operands.back()->loadedVariable() == Sum ? Value.Operands.front()
                                                                      : nullptr;
}

std::optional<Factors> findFactors(Stmt &Step, const Variable *Sum, const Place &Row,
                                   const Place &Column, const VariableSet &Changed) {
  const auto *Simple = llvm::dyn_cast<Leaf>(&Step);
  bool Subtracts = false;
  const ExprRef Term = Simple && !Simple->Code->HasEffects && isDouble(Sum->Ty)
                           ? termOf(Simple->Code->meaning(), Sum, Subtracts)
                           : nullptr;
  if (!Term || Term->meaning().Kind != Expr::Multiply || Term->meaning().Ty != Double)
    return std::nullopt;
  Factors Found{Term->meaning().Operands.front(), Term->meaning().Operands.back()};
  if (!isFactorOf(Found.OfRow, Row, Changed))
    std::swap(Found.OfRow, Found.OfColumn);
  if (!isFactorOf(Found.OfRow, Row, Changed) || !isFactorOf(Found.OfColumn, Column, Changed) ||
      !canReplaceByValue({makeLeaf(Found.OfRow)}, Row) ||
      !canReplaceByValue({makeLeaf(Found.OfColumn)}, Column))
    return std::nullopt;
  if (Subtracts)
    Found.OfRow = operation(Expr::Negate, Double, {Found.OfRow});
  return Found;
}

} // namespace acc2cuda::transforms
