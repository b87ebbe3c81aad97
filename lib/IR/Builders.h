// Short ways to make expressions.
#ifndef ACC2CUDA_IR_BUILDERS_H
#define ACC2CUDA_IR_BUILDERS_H

#include "IR/Expr.h"

namespace acc2cuda::ir {

Operation definition(Expr::Operator Kind, ValueType Ty = {}, std::vector<ExprRef> Operands = {});
/// Any operator, with its usual spelling.
ExprRef operation(Expr::Operator Kind, ValueType Ty, std::vector<ExprRef> Operands);

ExprRef constant(std::int64_t Value);
/// The variable as a place.
ExprRef variable(Variable *Var);
/// Its value.
ExprRef name(Variable *Var);
/// The place `Var[Subscripts]...`, of an array or behind a pointer.
ExprRef element(Variable *Var, const std::vector<ExprRef> &Subscripts);
ExprRef load(const ExprRef &Place);
ExprRef assign(const ExprRef &Place, const ExprRef &Value);
ExprRef assign(Variable *Var, const ExprRef &Value);

// Arithmetic on integers that never wrap round. Constants are folded.
ExprRef add(const ExprRef &Left, const ExprRef &Right);
ExprRef subtract(const ExprRef &Left, const ExprRef &Right);
ExprRef multiply(const ExprRef &Left, const ExprRef &Right);
/// As a `long long`.
ExprRef minimum(const ExprRef &Left, const ExprRef &Right);

ExprRef negation(const ExprRef &Condition);
/// \p Value as the integer type \p Ty, with a cast in its text.
ExprRef converted(const ExprRef &Value, const Type &Ty);
/// The same value, with a cast to a type that holds it.
ExprRef withCast(const ExprRef &Value, const Type &Ty);
/// The same value, which is safe to compute where the program itself would not.
ExprRef speculated(const ExprRef &Value);

/// Generated text with the accesses of its parts. `{}` stands for the next part as it is, and `{p}`
/// for it in parentheses unless it is primary.
ExprRef code(const std::string &Pattern, const std::vector<ExprRef> &Parts = {},
             Expr::Binding Strength = Expr::Primary);
ExprRef call(const std::string &Function, const std::vector<ExprRef> &Arguments);
ExprRef join(const std::string &Separator, const std::vector<ExprRef> &Parts);
/// The same node with another pattern, as Operation::Pattern describes it.
ExprRef respelled(const ExprRef &Code, std::string Pattern);

/// \p Operand, with an access to what it is or points to.
ExprRef touch(const ExprRef &Operand, Use Uses, Location Where = {});
/// The name of \p Var, for text that takes no value from it and so orders nothing.
ExprRef mention(Variable *Var);
/// An access to some of the data that \p Var holds or points to.
ExprRef touchData(Variable *Var, Use Uses, Location Where = {});
/// \p Code, which also makes the accesses of \p Unseen.
ExprRef also(const ExprRef &Code, const ExprRef &Unseen);
ExprRef alsoWriting(const ExprRef &Code, Variable *Var);
ExprRef alsoChangingData(const ExprRef &Code, Variable *Var);
/// \p Code, which only folds a value into \p Var, or if that is null into what it stores to last.
ExprRef asUpdate(const ExprRef &Code, Variable *Var, ReductionOp Op, FoldRule Rule);

/// The scalar \p Var in host code, as the type that kernels have for it.
ExprRef asOnDevice(Variable *Var);
/// \p Text as a C++ string literal.
std::string quoted(const std::string &Text);

} // namespace acc2cuda::ir

#endif
