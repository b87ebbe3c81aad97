#include "IR/Elements.h"

#include "Support/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::ir {

std::string subscriptText(const Place &What) {
  std::string Text;
  for (const ExprRef &Subscript : What.Subscripts)
    Text += "[" + llvm::join(support::tokensOf(Subscript->Text), "") + "]";
  return Text;
}

const Type &typeOf(const Place &What) {
  const Type *Ty = &What.Var->Ty;
  for (std::size_t Depth = 0; Depth < What.Subscripts.size() && Ty->Element; ++Depth)
    Ty = Ty->Element.get();
  return *Ty;
}

static ExprRef inFullWidth(const ExprRef &Offset) {
  if (Offset->Ty != ValueType::unbounded() || Offset->Operands.empty())
    return withCast(Offset, Type::longLong());
  Operation Sum = *Offset;
  Sum.Operands.front() = inFullWidth(Sum.Operands.front());
  return make(std::move(Sum));
}

std::vector<ExprRef> subscriptsOf(const Place &What) {
  std::vector<ExprRef> Result = What.Subscripts;
  for (ExprRef &Index : Result)
    if (Index->Ty == ValueType::unbounded())
      Index = inFullWidth(Index);
  return Result;
}

static bool isElement(const Expr &Node, const Place &What) {
  return Node.Kind == Expr::Element && Node.Target && !Node.Target->IsInsideElement &&
         !Node.Target->IsAnywhere && areSameElement(*Node.Target, What);
}

/// Whether the program may go from one of \p Elements to its neighbours. \p StaysThere says that
/// the node round \p Node does not.
static bool leadsToNeighbours(const Expr &Node, llvm::ArrayRef<Place> Elements, bool StaysThere) {
  const bool Widens = Node.Kind == Expr::Touch && Node.Uses.Reach != Use::Exact;
  if (Node.Kind == Expr::Reinterpret || (Node.Kind == Expr::AddressOf && !StaysThere) ||
      (Widens && Node.IsPlace)) {
    const Expr &Operand = Node.Operands.front()->meaning();
    if (Operand.Target && llvm::any_of(Elements, [&](const Place &What) {
          return areSameElement(*Operand.Target, What) &&
                 (Node.Kind == Expr::Reinterpret || !Operand.Target->IsInsideElement);
        }))
      return true;
  }
  const bool IsExactUse =
      Node.Kind == Expr::Touch && !Widens && (Node.Uses.Reads || Node.Uses.Writes);
  return llvm::any_of(Node.Operands, [&](const ExprRef &Operand) {
    return leadsToNeighbours(*Operand, Elements, IsExactUse);
  });
}

bool canReplaceElements(const Body &Statements, llvm::ArrayRef<Place> Elements) {
  const auto Reaches = [&](const ExprRef &Code) {
    return llvm::any_of(Code->Accesses, [&](const Access &Item) {
      return llvm::any_of(Elements,
                          [&](const Place &What) { return areSameElement(Item.What, What); });
    });
  };
  Variable StandIn;
  bool Fits = true;
  forEachTree(Statements, [&](ExprRef &Code) {
    if (!Fits || !uses(Code, Elements.front().Var))
      return;
    const ExprRef Trial = mutate(Code, [&](const ExprRef &Node) {
      const bool Matches =
          llvm::any_of(Elements, [&](const Place &What) { return isElement(*Node, What); });
      Fits &= !Matches || !Reaches(Node);
      return Matches ? variable(&StandIn) : nullptr;
    });
    Fits &= Trial && !Reaches(Trial) && !leadsToNeighbours(*Code, Elements, false);
  });
  return Fits;
}

bool canReplaceByValue(const Body &Statements, const Place &What) {
  bool IsAddressed = false;
  forEachAccess(Statements, [&](const Access &Item) {
    IsAddressed |= Item.TakesAddress && areSameElement(Item.What, What);
  });
  return !IsAddressed && What.Element && canReplaceElements(Statements, What);
}

void replaceElements(const Body &Statements, llvm::ArrayRef<Replacement> With) {
  forEachTree(Statements, [&](ExprRef &Code) {
    if (!uses(Code, With.front().Old.Var))
      return;
    Code = mutate(Code, [&](const ExprRef &Node) {
      const auto *Found =
          llvm::find_if(With, [&](const Replacement &Item) { return isElement(*Node, Item.Old); });
      return Found == With.end() ? nullptr : Found->New;
    });
  });
}

} // namespace acc2cuda::ir
