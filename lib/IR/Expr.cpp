// Derives the place, the accesses and the costs of a node from its operands.
#include "IR/Expr.h"

#include "IR/Builders.h"
#include "IR/Operators.h"
#include "IR/Trees.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::ir {

ValueType ValueType::of(const Type &Ty) {
  const auto Bits = static_cast<unsigned>(8 * Ty.Size);
  if (Ty.Kind == Type::Pointer || Ty.Kind == Type::Reference)
    return {Pointer};
  if (Ty.Kind == Type::Integer && Bits <= 64)
    return Ty.Name == "bool" ? boolean() : ValueType{Ty.IsSigned ? Signed : Unsigned, Bits};
  return Ty.Kind == Type::Floating && Bits <= 64 ? ValueType{Floating, Bits} : ValueType{Object};
}

bool Operation::givesPlace() const {
  if (isTransparent() || Kind == Atomic)
    return Operands.front()->IsPlace;
  return IsPlace || (Kind >= Named && Kind <= Member);
}

ValueType Expr::resultType() const {
  if (Kind >= Less && Kind <= Or)
    return ValueType::boolean();
  return Kind == Modify ? Operands.front()->Ty : Ty;
}

Variable *Expr::loadedVariable() const {
  const Expr &Node = meaning();
  const std::optional<Place> &What = Node.Kind == Load ? Node.Operands.front()->Target : Target;
  return Node.Kind == Load && What && What->isWholeVariable() ? What->Var : nullptr;
}

ExprRef meaningOf(ExprRef Code) {
  while (Code->isTransparent())
    Code = Code->Operands.front();
  return Code;
}

using Located = std::optional<Place>;

Located placeOf(const ExprRef &Operand) {
  Located What = Operand->Target;
  if (What && Operand->Kind == Expr::Element && !What->IsInsideElement)
    What->Element = Operand;
  return What;
}

static Located moved(Located What, const ExprRef &Offset, bool IsBackwards = false) {
  if (What && What->IsInsideElement) {
    What->HasHiddenSubscript |= !Offset->constant();
  } else if (What && !What->Subscripts.empty()) {
    What->Subscripts.back() = (IsBackwards ? subtract : add)(What->Subscripts.back(), Offset);
    What->Element = nullptr;
  }
  return What;
}

static Located anywhereIn(Located What) {
  if (What)
    What->IsAnywhere = true;
  return What;
}

/// Where the pointer that \p Holder holds points. The private copy of a section is an array.
static Place pointeeOf(const Located &Holder) {
  if (!Holder || !Holder->isWholeVariable())
    return {};
  return {Holder->Var, Holder->Var->Ty.Kind != Type::Array, {constant(0)}, ""};
}

static Located memberOf(const Operation &Node) {
  Located What = placeOf(Node.Operands.front());
  if (!What)
    return What;
  if (Node.Operands.size() > 1)
    What->HasHiddenSubscript |= !Node.Operands.back()->constant();
  else if (!What->IsInsideElement && !Node.Overlaps)
    What->Member = Node.Name;
  What->IsInsideElement = true;
  return What;
}

static Located targetOf(const Operation &Node) {
  const bool IsPointer = Node.Ty.Kind == ValueType::Pointer;
  Located First = Node.Operands.empty() ? std::nullopt : placeOf(Node.Operands.front());
  if (Node.isTransparent() || Node.Kind == Expr::Atomic ||
      (Node.IsPlace && (Node.Kind == Expr::Assign || Node.Kind == Expr::Modify)))
    return First;
  switch (Node.Kind) {
  case Expr::Literal:
    return std::nullopt;
  case Expr::Named:
    return Place::whole(Node.Var);
  case Expr::Element:
    return Node.Operands.size() > 1 ? moved(First, Node.Operands.back()) : First;
  case Expr::Member:
    return memberOf(Node);
  case Expr::Reinterpret:
    return anywhereIn(First);
  case Expr::AddressOf:
    // Programs walk all of a matrix from the address of one element.
    return First && First->Subscripts.size() > 1 && !First->IsInsideElement ? anywhereIn(First)
                                                                            : First;
  case Expr::Decay:
    if (First && !First->IsInsideElement) {
      First->Subscripts.push_back(constant(0));
      First->Element = nullptr;
    }
    return First;
  default:
    break;
  }
  if (Node.IsPlace)
    return Node.Kind == Expr::Sequence ? placeOf(Node.Operands.back()) : Place();
  if (!IsPointer || Node.isComparison())
    return std::nullopt;
  if (Node.Kind == Expr::Add || Node.Kind == Expr::Subtract)
    return moved(First, Node.Operands.back(), Node.Kind == Expr::Subtract);
  if (Node.Kind == Expr::Modify && Node.IsPostfix)
    return moved(pointeeOf(First), Node.Operands.back(), Node.Computes == Expr::Add);
  return Node.Kind == Expr::Load || Node.Kind == Expr::Modify ? pointeeOf(First) : Place();
}

/// Adds what \p Part does, but for the \p Deferred accesses at its end.
static void include(const Expr &Part, Expr &Into, std::size_t Deferred = 0) {
  llvm::append_range(Into.Accesses, llvm::drop_end(Part.Accesses, Deferred));
  llvm::append_range(Into.Divisors, Part.Divisors);
  Into.HasEffects |= Part.HasEffects;
  Into.HasLastingEffects |= Part.HasLastingEffects;
  Into.MayChoose |= Part.MayChoose;
  Into.Cost += Part.Cost;
}

/// Likewise for a part that happens only if \p Guard holds.
static void includeGuarded(const Expr &Part, const ExprRef &Guard, Expr &Into) {
  const bool ChangesVariables = llvm::any_of(
      Part.Accesses, [](const Access &Item) { return Item.Writes && Item.What.isWholeVariable(); });
  const std::size_t Known = Into.Accesses.size();
  include(Part, Into);
  Into.Divisors.resize(Into.Divisors.size() - Part.Divisors.size());
  for (Access &Item : llvm::drop_begin(Into.Accesses, Known)) {
    if (ChangesVariables)
      Item.Guards.clear();
    else if (!Item.IsConditional || !Item.Guards.empty())
      Item.Guards.push_back(Guard);
    Item.IsConditional = true;
  }
}

/// All arguments are evaluated before the callee touches any, and its reads come first.
static void includeArguments(Expr &Call) {
  std::vector<Access> During;
  for (const ExprRef &Argument : Call.Operands) {
    const bool IsTouched = Argument->Kind == Expr::Touch && Argument->Target;
    include(*Argument, Call, IsTouched ? 1 : 0);
    if (IsTouched)
      During.push_back(Argument->Accesses.back());
  }
  for (const bool Reads : {true, false})
    llvm::copy_if(During, std::back_inserter(Call.Accesses),
                  [&](const Access &Item) { return Item.Reads == Reads; });
}

static void includeOperands(Expr &Node) {
  const std::vector<ExprRef> &Parts = Node.Operands;
  switch (Node.Kind) {
  case Expr::Assign:
  case Expr::Modify:
    include(*Parts[1], Node);
    include(*Parts[0], Node);
    break;
  case Expr::And:
  case Expr::Or:
    include(*Parts[0], Node);
    includeGuarded(*Parts[1], Node.Kind == Expr::And ? Parts[0] : negation(Parts[0]), Node);
    break;
  case Expr::Select:
    include(*Parts[0], Node);
    includeGuarded(*Parts[1], Parts[0], Node);
    includeGuarded(*Parts[2], negation(Parts[0]), Node);
    break;
  case Expr::Call:
    includeArguments(Node);
    break;
  case Expr::Speculated:
    include(*Parts[0], Node);
    Node.Divisors.clear();
    break;
  default:
    for (const ExprRef &Part : Parts)
      include(*Part, Node);
  }
}

/// Adds an access to the place of the first operand. Returns null if that is a temporary.
static Access *touch(Expr &Node, bool Reads, bool Writes) {
  const Located What = placeOf(Node.Operands.front());
  if (!What)
    return nullptr;
  Access &New = Node.Accesses.emplace_back();
  New.What = *What;
  New.Where = Node.Where;
  New.Reads = Reads;
  New.Writes = Writes;
  if (Node.Operands.front()->meaning().Kind == Expr::Atomic)
    New.IsAtomic = New.TakesAddress = New.IsConditional = true;
  return &New;
}

static void widen(Place &What, Use::Range Reach) {
  if (Reach == Use::Anywhere) {
    What = {What.Var, What.IsTarget, {}, "", false, true};
  } else if (Reach == Use::Row && !What.IsInsideElement && !What.Subscripts.empty()) {
    // A row with a constant subscript may stand for the whole matrix.
    What.Subscripts.pop_back();
    What.Element = nullptr;
    What.IsAnywhere |= llvm::all_of(
        What.Subscripts, [](const ExprRef &Index) { return Index->constant().has_value(); });
  }
}

/// What \p Var holds after the Modify \p Node, or null if that is not known.
static ExprRef modifiedValue(const Expr &Node, Variable *Var) {
  const ValueType Own = Node.Operands.front()->Ty;
  const ExprRef &Step = Node.Operands.back();
  if (Node.Computes != Expr::Add && Node.Computes != Expr::Subtract)
    return nullptr;
  if (Own.Kind == ValueType::Pointer)
    return operation(Node.Computes, Own, {name(Var), Step});
  if (!Own.isInteger() || !Node.Ty.isInteger() || Own == ValueType::boolean())
    return nullptr;
  const ExprRef Result = (Node.Computes == Expr::Add ? add : subtract)(name(Var), Step);
  const bool CannotOverflow = !Own.isUnsigned() && Own == Node.Ty;
  return CannotOverflow || Own.Bits == 64 ? Result : converted(Result, Var->Ty);
}

static void markUpdates(Expr &Node) {
  if (Node.Accesses.empty())
    return;
  const Place Stored = Node.Accesses.back().What;
  for (Access &Item : Node.Accesses)
    if (Node.Var ? Item.What.Var == Node.Var : areSameElement(Item.What, Stored))
      std::tie(Item.Update, Item.Rule) = std::pair(Node.Folds, Node.Rule);
}

static void addOwnAccesses(Expr &Node) {
  if (Node.Kind == Expr::Load) {
    // Where an array has taken the place of a pointer, its address is not in memory.
    if (Access *Item = touch(Node, true, false); Item && Item->What.isWholeVariable())
      Item->Reads = Node.Ty.Kind != ValueType::Pointer || Item->What.Var->Ty.Kind != Type::Array;
  } else if (Node.Kind == Expr::Assign || Node.Kind == Expr::Modify) {
    Access *Store = touch(Node, Node.Kind == Expr::Modify, true);
    if (Store && Store->What.isWholeVariable())
      Store->Value = Store->Reads ? modifiedValue(Node, Store->What.Var) : Node.Operands.back();
  } else if (Node.Kind == Expr::Touch) {
    if (Access *Item = touch(Node, Node.Uses.Reads, Node.Uses.Writes)) {
      Item->TakesAddress |= Node.Uses.TakesAddress;
      Item->IsConditional |= Node.Uses.IsConditional;
      widen(Item->What, Node.Uses.Reach);
    }
  } else if (Node.Kind == Expr::Statements) {
    for (Access &Item : Node.Accesses) {
      Item.IsConditional = true;
      Item.Guards.clear();
    }
  } else if (Node.Kind == Expr::Fold) {
    markUpdates(Node);
  }
}

/// Addresses, and the arithmetic of generated code, count as free.
static unsigned costOf(const Operation &Node) {
  const bool IsFree = Node.Ty == ValueType::unbounded() || Node.Ty.Kind == ValueType::Unknown ||
                      (Node.Ty.Kind == ValueType::Pointer &&
                       (Node.Kind == Expr::Add || Node.Kind == Expr::Subtract));
  const bool Divides = Node.Kind == Expr::Modify && Node.Computes == Expr::Divide;
  return Node.AddedCost + (IsFree ? 0 : infoOf(Divides ? Expr::Divide : Node.Kind).Cost);
}

const char *problemWith(const Operation &Node) {
  const OperatorInfo &Info = infoOf(Node.Kind);
  const std::size_t Count = Node.Operands.size();
  if (Count < Info.FewestOperands || Count > Info.MostOperands ||
      llvm::is_contained(Node.Operands, nullptr))
    return "has the wrong number of operands";
  if (Node.Kind == Expr::Named && !Node.Var)
    return "names no variable";
  if (Node.Kind == Expr::Modify && (Node.Computes < Expr::Add || Node.Computes > Expr::BitXor))
    return "needs a binary operator";
  const std::optional<std::vector<unsigned>> Slots = slotsOf(Node.Pattern);
  if (!Slots || llvm::any_of(*Slots, [&](unsigned Position) { return Position >= Count; }))
    return "has a malformed pattern";
  return nullptr;
}

static const char *typeProblemOf(const Expr &Node) {
  const auto Is = [](const ExprRef &Code, ValueType::Category Kind) {
    return Code->resultType().Kind == Kind;
  };
  const auto IsPlace = [](const ExprRef &Code) {
    return Code->IsPlace && Code->Ty.Kind != ValueType::Object;
  };
  for (const ExprRef &Operand : Node.Operands)
    if (Operand->Mistyped)
      return Operand->Mistyped;
  if (Node.Kind == Expr::Element) {
    const ExprRef &Start = Node.Operands.front(), &Index = Node.Operands.back();
    if (Start->resultType().isInteger() || Is(Start, ValueType::Floating))
      return "an element is taken from a number";
    if (Index != Start && (Is(Index, ValueType::Floating) || Is(Index, ValueType::Pointer)))
      return "a subscript is not an integer";
  }
  const bool Computes =
      Node.Kind == Expr::Element || (Node.Kind >= Expr::Add && Node.Kind <= Expr::Or);
  if (Computes && llvm::any_of(Node.Operands, IsPlace))
    return "an operand is a place that is not loaded";
  const bool Stores = Node.Kind == Expr::Assign || Node.Kind == Expr::Modify;
  const Expr::Operator Into = Stores ? Node.Operands.front()->meaning().Kind : Expr::Named;
  return Into == Expr::Constant || Into == Expr::Load ? "a store goes to a value, not to a place"
                                                      : nullptr;
}

ExprRef make(Operation Definition) {
  const auto Node = std::make_shared<Expr>();
  static_cast<Operation &>(*Node) = std::move(Definition);
  Node->IsPlace = Node->givesPlace();
  if (Node->isTransparent())
    Node->Value = Node->Operands.front()->Value;
  Node->Text = Node->Written.empty() ? expansionOf(*Node) : Node->Written;
  Node->Strength = Node->Binds ? *Node->Binds : usualStrength(*Node);
  Node->Mistyped = typeProblemOf(*Node);
  Node->Target = targetOf(*Node);
  includeOperands(*Node);
  addOwnAccesses(*Node);
  const bool Divides =
      (Node->Kind == Expr::Divide || Node->Kind == Expr::Remainder) && Node->Ty.isInteger();
  if ((Divides || Node->Kind == Expr::Divisor) && !Node->Operands.back()->constant())
    Node->Divisors.push_back(Node->Operands.back());
  Node->HasEffects |= Node->AddsEffects || Node->AddsStop;
  Node->HasLastingEffects |= Node->AddsEffects;
  Node->MayChoose |= Node->AddsChoice;
  Node->Cost = Node->Kind == Expr::Constant ? 0 : Node->Cost + costOf(*Node);
  return Node;
}

} // namespace acc2cuda::ir
