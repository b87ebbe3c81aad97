#include "IR/Trees.h"

#include "IR/Builders.h"
#include "IR/Operators.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::ir {

void walk(const ExprRef &Code, llvm::function_ref<void(const Expr &)> Visit) {
  Visit(*Code);
  for (const ExprRef &Operand : Code->Operands)
    walk(Operand, Visit);
}

/// The analysis lets any type of 64 bits hold any integer, but the program may tell them apart.
static bool changesSign(const Expr &Node) {
  const ValueType From = Node.Operands.front()->resultType();
  return Node.Ty.isInteger() && From.isInteger() && Node.Ty.Kind != From.Kind &&
         (Node.Ty.isUnsigned() || Node.Ty.Bits == From.Bits) && !Node.constant();
}

static const Expr &withoutSpelling(const Expr &Node) {
  const Expr *Inner = &Node;
  while (Inner->isTransparent() && !changesSign(*Inner))
    Inner = &*Inner->Operands.front();
  return *Inner;
}

/// The sum in `*(a + i + j)` has no width of its own.
static bool haveSameType(const Expr &First, const Expr &Second) {
  return First.Ty == Second.Ty ||
         (First.Ty.Kind == ValueType::Signed && Second.Ty.Kind == ValueType::Signed &&
          (First.Ty.Bits == 0 || Second.Ty.Bits == 0));
}

static bool compare(const ExprRef &First, const ExprRef &Second, bool ByName) {
  const Expr &A = withoutSpelling(*First);
  const Expr &B = withoutSpelling(*Second);
  if (&A == &B || A.Kind != B.Kind)
    return &A == &B;
  if (A.Kind == Expr::Constant)
    return A.Value == B.Value;
  if (A.Kind == Expr::Named)
    return ByName ? A.Var->Name == B.Var->Name : A.Var == B.Var;
  // Only its spelling tells one operation that is not understood from another.
  const bool IsOpaque = A.Kind <= Expr::List || A.Kind == Expr::Reinterpret;
  const bool NeedsTypes = IsOpaque || A.Kind == Expr::Call;
  return haveSameType(A, B) && A.Name == B.Name && A.Computes == B.Computes &&
         A.IsPostfix == B.IsPostfix && (!IsOpaque || A.Pattern == B.Pattern) &&
         llvm::equal(A.Operands, B.Operands, [&](const ExprRef &Left, const ExprRef &Right) {
           return compare(Left, Right, ByName) && (!NeedsTypes || haveSameType(*Left, *Right));
         });
}

bool areSame(const ExprRef &First, const ExprRef &Second) { return compare(First, Second, false); }
bool areSameByName(const ExprRef &First, const ExprRef &Second) {
  return compare(First, Second, true);
}

bool areSameElement(const Place &First, const Place &Second) {
  return First.Var == Second.Var && First.IsTarget == Second.IsTarget &&
         llvm::equal(First.Subscripts, Second.Subscripts, areSame);
}

bool hasSame(llvm::ArrayRef<ExprRef> List, const ExprRef &Code) {
  return llvm::any_of(List, [&](const ExprRef &Known) { return areSame(Known, Code); });
}

static bool canRespell(const Expr &Node, unsigned Position) {
  if (Node.Kind == Expr::Same && Position > 0)
    return true;
  return llvm::is_contained(*slotsOf(Node.Pattern.empty() ? usualPattern(Node) : Node.Pattern),
                            Position);
}

static ExprRef parenthesised(const ExprRef &Code) {
  Operation Node = definition(Expr::Same, Code->resultType(), {Code});
  Node.Pattern = "({0})";
  Node.Binds = Expr::Primary;
  return make(std::move(Node));
}

/// \p OnNode may change the definition of any node that \p Replace leaves. It returns whether it
/// has.
static ExprRef mutate(const ExprRef &Code, Mutator Replace,
                      llvm::function_ref<bool(Operation &)> OnNode) {
  if (ExprRef New = Replace(Code))
    return New;
  Operation Node = *Code;
  bool HasChanged = OnNode && OnNode(Node);
  for (const auto &[Position, Operand] : llvm::enumerate(Node.Operands)) {
    const ExprRef New = mutate(Operand, Replace, OnNode);
    if (New == Operand)
      continue;
    const bool IsRespelled = !New || New->Text != Operand->Text;
    if (!New || (IsRespelled && !canRespell(*Code, Position)))
      return nullptr;
    if (IsRespelled)
      Node.Written.clear();
    Operand = New->Strength > Operand->Strength ? parenthesised(New) : New;
    HasChanged = true;
  }
  return HasChanged ? make(std::move(Node)) : Code;
}

ExprRef mutate(const ExprRef &Code, Mutator Replace) { return mutate(Code, Replace, nullptr); }

ExprRef rebind(const ExprRef &Code, const Variable *Old, Variable *New) {
  if (!Code)
    return nullptr;
  return mutate(
      Code, [](const ExprRef &) { return ExprRef(); },
      [&](Operation &Node) {
        if (Node.Var != Old)
          return false;
        Node.Var = New;
        if (Node.Kind == Expr::Named && New->Name != Old->Name)
          Node.Written.clear();
        return true;
      });
}

} // namespace acc2cuda::ir
