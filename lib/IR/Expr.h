// Expressions. Each has its text and the accesses that it makes; integer arithmetic and conditions
// also have structure. They never change once built.
#ifndef ACC2CUDA_IR_EXPR_H
#define ACC2CUDA_IR_EXPR_H

#include "IR/Folds.h"
#include "IR/Variable.h"

#include <vector>

namespace acc2cuda::ir {

struct Expr;
using ExprRef = std::shared_ptr<const Expr>;

enum class ReductionOp : unsigned char {
  Sum,
  Product,
  Maximum,
  Minimum,
  BitAnd,
  BitOr,
  BitXor,
  LogicalAnd,
  LogicalOr,
};

/// As in a reduction clause.
const char *spelling(ReductionOp Op);

/// A variable, or what it points to, or a part of either.
struct Place {
  /// Null for memory behind a pointer that has no name.
  Variable *Var = nullptr;
  bool IsTarget = false;
  /// Outermost first, up to the first member.
  std::vector<ExprRef> Subscripts;
  /// Distinct members of one element do not overlap. Empty for the whole element.
  std::string Member;
  /// It lies somewhere inside the element, so that later subscripts say nothing.
  bool IsInsideElement = false;
  /// Any element may be meant.
  bool IsAnywhere = false;
  /// It is in an array inside the element, at a subscript that is not constant.
  bool HasHiddenSubscript = false;

  static Place whole(Variable *Var) { return {Var, false, {}, "", false, false}; }
  /// Any element of the array or struct, or of the pointer's target.
  static Place anywhereIn(Variable *Var) {
    return {Var, Var->Ty.Kind == Type::Pointer, {}, "", false, true};
  }

  bool isWholeVariable() const {
    return Var && !IsTarget && Subscripts.empty() && !IsInsideElement && !IsAnywhere;
  }
};

struct Access {
  Place What;
  Location Where;
  /// Tells accesses apart by where their text stands.
  unsigned Spelled = 0;
  /// The text does not show it as a name with subscripts, since a macro or `sizeof` holds it.
  bool IsHidden = false;
  bool Reads = false;
  bool Writes = false;
  /// Its address is passed on, so that the type must stay as the user wrote it.
  bool TakesAddress = false;
  /// It may not happen when the expression is evaluated.
  bool IsConditional = false;
  /// What holds when it happens, from `?:`, `&&` and `||`.
  std::vector<ExprRef> Guards;
  /// It is part of an `atomic` construct.
  bool IsAtomic = false;
  /// It only folds a value into the variable.
  std::optional<ReductionOp> Update;
  FoldRule Rule;
  /// What is stored in a tracked variable, if that is known.
  ExprRef Value;
};

struct Expr {
  enum Operator : unsigned char {
    Opaque,
    Constant,
    Name,
    Address,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Select,
    /// To an integer type that may not hold the value. Its text may be that of its operand.
    Convert,
    Less,
    LessOrEqual,
    Equal,
    And,
    Or,
    Not,
  };
  /// How tightly the text binds, tightest first.
  enum Binding : unsigned char { Primary, Factor, Term, Loose };

  Operator Kind = Opaque;
  Binding Strength = Primary;
  std::string Text;
  std::int64_t Value = 0;
  /// The type that it computes, compares or converts in. With no bits it never wraps round.
  bool IsUnsigned = false;
  unsigned Bits = 0;
  /// The variable of a Name, or the first element that an Address points to.
  Place Target;
  std::vector<ExprRef> Operands;
  /// In the order of evaluation.
  std::vector<Access> Accesses;
  /// The integers that it always divides by, if they may be zero.
  std::vector<ExprRef> Divisors;
  /// It does something else that must happen once, in order and on the device, such as printing.
  bool HasEffects = false;
  /// It calls a function of the program, which may choose among its arguments.
  bool MayChoose = false;
  /// Roughly how many arithmetic instructions it takes.
  unsigned Cost = 0;

  std::optional<std::int64_t> constant() const {
    return Kind == Constant ? std::optional(Value) : std::nullopt;
  }
  /// In parentheses unless it binds as tightly as \p Needed.
  std::string operand(Binding Needed = Primary) const {
    return Strength <= Needed ? Text : "(" + Text + ")";
  }
};

ExprRef share(Expr Node);
ExprRef constant(std::int64_t Value);
ExprRef name(Variable *Var);
ExprRef add(const ExprRef &Left, const ExprRef &Right);
ExprRef subtract(const ExprRef &Left, const ExprRef &Right);
ExprRef multiply(const ExprRef &Left, const ExprRef &Right);
ExprRef negation(const ExprRef &Condition);
/// The smaller of two integers, as a `long long`.
ExprRef minimum(const ExprRef &Left, const ExprRef &Right);
/// \p Value as the integer type \p Ty, with a cast in its text.
ExprRef converted(const ExprRef &Value, const Type &Ty);
/// The same value, which is safe to compute where the program itself would not.
ExprRef speculated(const ExprRef &Value);
ExprRef assign(Variable *Var, const ExprRef &Value);

/// The same expression, which only folds a value into \p Var.
ExprRef asUpdate(const ExprRef &Code, const Variable *Var, ReductionOp Op, FoldRule Rule);

/// Generated text with the accesses of its parts. `{}` stands for the next part as it is, and `{p}`
/// for it in parentheses unless it is primary.
ExprRef code(const std::string &Pattern, const std::vector<ExprRef> &Parts = {},
             Expr::Binding Strength = Expr::Primary);
ExprRef call(const std::string &Function, const std::vector<ExprRef> &Arguments);
ExprRef join(const std::string &Separator, const std::vector<ExprRef> &Parts);
/// The same expression, which also changes \p Var.
ExprRef alsoWriting(const ExprRef &Code, Variable *Var);
/// The same expression, without its last access: an initialiser that no longer stores.
ExprRef withoutStore(const ExprRef &Init);
/// If \p Old is a pointer and \p New an array, the array takes the place of its target.
ExprRef rebind(const ExprRef &Code, const Variable *Old, Variable *New);
/// The name of \p Var, for text that takes no value from it and so orders nothing.
ExprRef mention(Variable *Var);
/// The scalar \p Var in host code, as the type that kernels have for it.
ExprRef asOnDevice(Variable *Var);
/// The same expression, which also reads and changes some of the data that \p Var holds or points
/// to.
ExprRef alsoChangingData(const ExprRef &Code, Variable *Var);

/// \p Text as a C++ string literal.
std::string quoted(const std::string &Text);

} // namespace acc2cuda::ir

#endif
