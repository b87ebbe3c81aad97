#include "Frontend/Clauses/MappedRows.h"

#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

/// The variables that it assigns, or whose address it passes on.
static const std::set<const VarDecl *> &changedIn(const Stmt &Root, const Unit &Source) {
  const auto [Entry, IsNew] = Source.ChangedIn.try_emplace(&Root);
  const auto Add = [&Found = Entry->second](const Expr *Target) {
    if (Target->isLValue())
      Found.insert(variableIn(Target->IgnoreParens()));
  };
  forEachNode(IsNew ? &Root : nullptr, [&](const Stmt &Node) {
    if (const auto *Change = dyn_cast<BinaryOperator>(&Node); Change && Change->isAssignmentOp())
      Add(Change->getLHS());
    else if (const auto *Step = dyn_cast<UnaryOperator>(&Node))
      Add(Step->getSubExpr());
    else if (const auto *Call = dyn_cast<CallExpr>(&Node))
      llvm::for_each(Call->arguments(), Add);
  });
  return Entry->second;
}

using StabilityTest = llvm::function_ref<bool(const VarDecl &)>;

static ir::ExprRef polynomial(const Expr &Written, const ASTContext &Ast, const Variables &Names,
                              StabilityTest IsStable) {
  if (Expr::EvalResult Folded; Written.EvaluateAsInt(Folded, Ast))
    return Folded.Val.getInt().getSignificantBits() < 62
               ? ir::constant(Folded.Val.getInt().getExtValue())
               : nullptr;
  const Expr *Bare = Written.IgnoreParenCasts();
  if (const auto *Operation = dyn_cast<BinaryOperator>(Bare)) {
    const ir::ExprRef Left = polynomial(*Operation->getLHS(), Ast, Names, IsStable);
    const ir::ExprRef Right = polynomial(*Operation->getRHS(), Ast, Names, IsStable);
    if (!Left || !Right || !llvm::is_contained({BO_Add, BO_Sub, BO_Mul}, Operation->getOpcode()))
      return nullptr;
    if (Operation->getOpcode() == BO_Mul)
      return ir::multiply(Left, Right);
    return Operation->getOpcode() == BO_Add ? ir::add(Left, Right) : ir::subtract(Left, Right);
  }
  const VarDecl *Var = isa<DeclRefExpr>(Bare) ? variableIn(Bare) : nullptr;
  for (const auto &[Declared, Entry] : Names.outers())
    if (Declared == Var && Entry.Var->Ty.Kind == ir::Type::Integer && IsStable(*Var))
      return ir::name(Entry.Var);
  return nullptr;
}

void noteMappedRows(ir::Variable &Var, const DataItem &Item, const Directive &Scope,
                    const Directive &Region, const Unit &Source, const Variables &Names) {
  const auto IsStable = [&](const VarDecl &Used) {
    return &Scope == &Region || Used.getType().isConstQualified() ||
           (Scope.is(Data) && changedIn(Scope.statement(), Source).count(&Used) == 0);
  };
  const DataItem::Dimension Part =
      Item.Dimensions.empty() ? DataItem::Dimension() : Item.Dimensions.front();
  if (!Part.IsSection || !Part.Count || !Var.Ty.Element || !IsStable(*Item.variable()))
    return;
  const ASTContext &Ast = Item.variable()->getASTContext();
  Var.MappedFirst =
      Part.First ? polynomial(*Part.First->Resolved, Ast, Names, IsStable) : ir::constant(0);
  Var.MappedCount =
      Var.MappedFirst ? polynomial(*Part.Count->Resolved, Ast, Names, IsStable) : nullptr;
  // `present(a[0:1])` is a common way to name whatever is there.
  if (Var.MappedCount && Var.MappedCount->constant().value_or(2) < 2)
    Var.MappedCount = nullptr;
}

} // namespace acc2cuda::frontend
