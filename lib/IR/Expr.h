// Expressions are typed trees that never change once built. A node is defined by its Operation.
// Its text, and the accesses that it makes, follow from that and from its operands.
#ifndef ACC2CUDA_IR_EXPR_H
#define ACC2CUDA_IR_EXPR_H

#include "IR/Access.h"

namespace acc2cuda::ir {

struct ValueType {
  enum Category : unsigned char {
    Unknown, ///< Generated code has not said.
    Signed,
    Unsigned,
    Floating,
    Pointer,
    Object, ///< An array, a struct, or a number that the analysis does not compute with.
  };

  Category Kind = Unknown;
  /// Zero for an integer of generated code, which never wraps round.
  unsigned Bits = 0;

  static ValueType of(const Type &Ty);
  static ValueType boolean() { return {Unsigned, 1}; }
  static ValueType unbounded() { return {Signed, 0}; }

  bool isInteger() const { return Kind == Signed || Kind == Unsigned; }
  bool isUnsigned() const { return Kind == Unsigned; }
  bool operator==(const ValueType &Other) const { return Kind == Other.Kind && Bits == Other.Bits; }
  bool operator!=(const ValueType &Other) const { return !(*this == Other); }
};

/// What a Touch does to the place that its operand is or points to.
struct Use {
  enum Range : unsigned char {
    Exact,
    Row,      ///< The rest of the row too, or else all of the object.
    Anywhere, ///< Any element of the object.
  };

  bool Reads = false, Writes = false, TakesAddress = false, IsConditional = false;
  Range Reach = Exact;
};

struct Operation {
  enum Operator : unsigned char {
    Opaque,     ///< It is not understood, but for the operands that it evaluates in order.
    Statements, ///< Likewise, and any operand may be skipped or repeated.
    List,       ///< An initialiser in braces, which is otherwise like Opaque.
    Constant,   ///< The integer Value.
    Literal,    ///< Any other constant, which Name identifies.

    Named,       ///< The variable Var, as a place.
    Element,     ///< `pointer[index]`, or `*pointer`.
    Member,      ///< The part Name of a place or of a pointer's target, or an element in it.
    Reinterpret, ///< The same address with another type.
    Atomic,      ///< The same place, to which each access is atomic.
    AddressOf,
    Decay, ///< The address of an array's first element.

    Load,
    Assign, ///< Stores the second operand in the first.
    Modify, ///< Likewise, after it has combined the two by Computes.
    Touch,  ///< Its operand, with an access that Uses describes. See also Call.

    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Negate,
    Complement,
    Convert, ///< To a type that may not hold the value.
    Minimum,
    Maximum,

    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Truth, ///< Whether the operand is not zero.
    Not,
    And,
    Or,

    Select,
    Sequence,
    Call, ///< Of the function Name. The operands that are a Touch have their access in the call.

    Same,       ///< The first operand, spelled differently. Others count only for their accesses.
    Fold,       ///< The operand only folds a value into Var, or else into what it stores to last.
    Divisor,    ///< The operand, by which a called function divides.
    Speculated, ///< The first operand, or zero if one of the others, its divisors, is zero.
  };
  /// How tightly the text binds, tightest first.
  enum Binding : unsigned char { Primary, Factor, Term, Loose };

  Operator Kind = Opaque;
  /// The type that it computes, compares or converts in.
  ValueType Ty;
  std::vector<ExprRef> Operands;
  /// It is an lvalue, which is neither read nor written unless a node round it does so.
  bool IsPlace = false;

  /// The text, in which `{0}` stands for the first operand and `{{` for a brace. If it is empty,
  /// the operator has its usual spelling. An operand that it leaves out cannot be replaced.
  std::string Pattern;
  /// A macro or a call that the user wrote for all this. It holds until an operand changes.
  std::string Written;
  /// Set if that spelling binds otherwise than the usual one.
  std::optional<Binding> Binds;
  /// For the nodes that access memory.
  Location Where;

  std::int64_t Value = 0;
  Variable *Var = nullptr;
  std::string Name;
  /// The Member may share its bytes with others, as in a union.
  bool Overlaps = false;
  Operator Computes = Opaque;
  /// The Modify gives the old value.
  bool IsPostfix = false;
  Use Uses;
  ReductionOp Folds = ReductionOp::Sum;
  FoldRule Rule;

  /// For what the operator does not show: see the members of Expr.
  bool AddsEffects = false, AddsChoice = false;
  /// It may stop the program with an error, as `assert` does. That is an effect, but not a lasting
  /// one.
  bool AddsStop = false;
  unsigned AddedCost = 0;

  bool isComparison() const { return Kind >= Less && Kind <= NotEqual; }
  /// Whether it has the value, or is the place, of its first operand.
  bool isTransparent() const { return Kind >= Same || Kind == Touch; }
  /// IsPlace, which make() also sets where the operator implies it.
  bool givesPlace() const;
};

struct Expr : Operation {
  std::string Text;
  Binding Strength = Primary;
  /// The place that it is or points to. Empty for a temporary, which no other code can see.
  std::optional<Place> Target;
  /// In the order of evaluation.
  std::vector<Access> Accesses;
  /// The integers that it always divides by, if they may be zero.
  std::vector<ExprRef> Divisors;
  /// It does something else that must happen once, in order and on the device, such as printing.
  bool HasEffects = false;
  /// Some of them matter to a program that goes on.
  bool HasLastingEffects = false;
  /// It calls a function of the program, which may choose among its arguments.
  bool MayChoose = false;
  /// Roughly how many arithmetic instructions it takes.
  unsigned Cost = 0;
  /// What is wrong with the types or the accesses of this node or of one inside it, or null.
  const char *Mistyped = nullptr;

  /// The node inside all transparent ones.
  const Expr &meaning() const { return isTransparent() ? Operands.front()->meaning() : *this; }
  ValueType resultType() const;
  std::optional<std::int64_t> constant() const {
    return meaning().Kind == Constant ? std::optional(Value) : std::nullopt;
  }
  /// The variable whose value it is, or null.
  Variable *loadedVariable() const;
  /// In parentheses unless it binds as tightly as \p Needed.
  std::string operand(Binding Needed = Primary) const {
    return Strength <= Needed ? Text : "(" + Text + ")";
  }
};

/// Why no node can be made of \p Definition, or null.
const char *problemWith(const Operation &Definition);
ExprRef make(Operation Definition);
/// The Target of \p Operand, for a node round it: that also knows which node names the element.
std::optional<Place> placeOf(const ExprRef &Operand);
/// Like Expr::meaning.
ExprRef meaningOf(ExprRef Code);

} // namespace acc2cuda::ir

#endif
