// nvcc 13 takes a `signed char` or a `short` in a subscript never to wrap round: when it unrolls a
// loop, it gives `a[(short)(i * 4096)]` addresses at equal steps. So such a subscript passes
// through a function that nvcc cannot see into.
//
//   a[(short)(i * 4096)]    becomes    a[acc2cuda::shielded((short)(i * 4096))]
#include "Transforms/Passes.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool isNarrow(ValueType Ty) {
  return Ty.Kind == ValueType::Signed && (Ty.Bits == 8 || Ty.Bits == 16);
}

/// Whether arithmetic leads to \p Code from a narrow value that the kernel has computed.
static bool mayHaveWrapped(const ExprRef &Code, const VariableSet &Derived) {
  if (Code->Kind == Expr::Named)
    return Derived.contains(Code->Var);
  if (Code->Kind == Expr::Element || Code->Kind == Expr::Member || Code->constant())
    return false;
  return (Code->Kind == Expr::Convert && isNarrow(Code->Ty)) ||
         llvm::any_of(Code->Operands,
                      [&](const ExprRef &Part) { return mayHaveWrapped(Part, Derived); });
}

static VariableSet findDerived(const Body &Statements) {
  VariableSet Derived = changedOrDeclared(Statements);
  Derived.remove_if([](const Variable *Var) { return !isNarrow(ValueType::of(Var->Ty)); });
  for (bool Grows = true; std::exchange(Grows, false);)
    forEachTree(Statements, [&](ExprRef &Tree) {
      walk(Tree, [&](const Expr &Node) {
        if (Node.Kind != Expr::Assign && Node.Kind != Expr::Modify)
          return;
        const Expr &Target = Node.Operands.front()->meaning();
        if (Target.Kind == Expr::Named && Target.Var->Ty.Kind == Type::Integer &&
            mayHaveWrapped(Node.Operands.back(), Derived))
          Grows |= Derived.insert(Target.Var);
      });
    });
  return Derived;
}

static ExprRef withShields(const ExprRef &Tree, const VariableSet &Derived) {
  llvm::SmallPtrSet<const Expr *, 4> Offsets;
  walk(Tree, [&](const Expr &Node) {
    const bool MovesPointer = (Node.Kind == Expr::Add || Node.Kind == Expr::Subtract) &&
                              Node.Ty.Kind == ValueType::Pointer;
    if (Node.Kind == Expr::Element || Node.Kind == Expr::Member || MovesPointer)
      for (const ExprRef &Part : Node.Operands)
        if (!Part->IsPlace && Part->resultType().isInteger() && mayHaveWrapped(Part, Derived))
          Offsets.insert(Part.get());
  });
  if (Offsets.empty())
    return Tree;
  const ExprRef Shielded = mutate(Tree, [&](const ExprRef &Node) -> ExprRef {
    if (!Offsets.contains(Node.get()))
      return nullptr;
    Operation Same = definition(Expr::Same, Node->resultType(), {withShields(Node, Derived)});
    Same.Pattern = "acc2cuda::shielded({0})";
    Same.Binds = Expr::Primary;
    return make(std::move(Same));
  });
  return Shielded ? Shielded : Tree;
}

void shieldSubscripts(Region &Code, PassContext & /*Context*/) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    const VariableSet Derived = findDerived(Kernel->Inner);
    forEachTree(Kernel->Inner, [&](ExprRef &Tree) { Tree = withShields(Tree, Derived); });
  }
}

} // namespace acc2cuda::transforms
