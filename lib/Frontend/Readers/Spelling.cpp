#include "Frontend/Readers/Spelling.h"

#include "IR/Operators.h"
#include "Support/Tokens.h"

namespace acc2cuda::frontend {

using namespace clang;

/// No program text that gets a pattern has this character.
static constexpr char Mark = '\0';

/// \p Marked has the position of each operand between two marks.
static std::string patternOf(StringRef Marked, bool DropsComments) {
  const std::string Kept = DropsComments ? support::withoutComments(Marked) : Marked.str();
  std::string Pattern;
  bool IsSlot = false;
  for (const StringRef Piece : llvm::split(Kept, Mark))
    Pattern += std::exchange(IsSlot, !IsSlot) ? "{" + Piece.str() + "}" : ir::literalPattern(Piece);
  return Pattern;
}

static std::string markOf(std::size_t Position) { return Mark + std::to_string(Position) + Mark; }

/// The operands that the text still shows as they were read. A later edit may have covered some.
static std::vector<SourceText::Hole> holesOf(const Draft &Unspelled, const SourceText &Text) {
  std::vector<SourceText::Hole> Holes;
  for (const auto &[Position, Operand, Range] :
       llvm::enumerate(Unspelled.Node.Operands, Unspelled.Ranges)) {
    const SourceText::Part Shown{Range, Operand->IsPlace};
    if (const std::string Now = Text.ofPart(Shown);
        Range.isValid() && (Now == Operand->Text || support::withoutComments(Now) == Operand->Text))
      Holes.push_back({Shown, markOf(Position)});
  }
  return Holes;
}

static void setPattern(Draft &Unspelled, const SourceText::Part &Whole, const SourceText &Text) {
  ir::Operation &Node = Unspelled.Node;
  const auto Take = [&](const std::optional<std::string> &Marked, std::size_t LeastSlots) {
    Node.Pattern = Marked ? patternOf(*Marked, Unspelled.DropsComments) : "";
    return Marked && ir::slotsOf(Node.Pattern)->size() >= LeastSlots;
  };
  std::vector<SourceText::Hole> Holes = holesOf(Unspelled, Text);
  if (Unspelled.IsInlined) {
    const bool IsPrimary = Node.Operands.front()->Strength == ir::Expr::Primary;
    Holes = {{{Whole.Range, /*IsBare=*/true}, IsPrimary ? markOf(0) : "(" + markOf(0) + ")"}};
  }
  const bool HasHoles = !Holes.empty() && !StringRef(Node.Written).contains(Mark);
  if (HasHoles && Take(Text.withHoles(Whole, Holes), Holes.size()) &&
      (Unspelled.IsInlined || ir::expansionOf(Node) == Node.Written))
    return;
  if (!HasHoles || !Take(Text.tokensWithHoles(Whole, Holes), 1))
    Node.Pattern = ir::literalPattern(Node.Written);
}

static void setSpelling(Draft &Unspelled, SourceRange Range, const SourceText &Text) {
  ir::Operation &Node = Unspelled.Node;
  // An edit round a place belongs to the value that is taken from it.
  const SourceText::Part Whole{Range, Node.givesPlace()};
  Node.Written = Text.ofPart(Whole);
  if (Unspelled.DropsComments)
    Node.Written = support::withoutComments(Node.Written);
  const bool ShowsOnlyOperand = Node.Operands.size() == 1 && Unspelled.Ranges.front() == Range &&
                                Node.Operands.front()->Text == Node.Written;
  if (Node.Kind == ir::Expr::Literal)
    Node.Name = Node.Written;
  else if (ShowsOnlyOperand)
    Node.Pattern = ir::slot(0);
  else if (Node.Kind != ir::Expr::Named)
    setPattern(Unspelled, Whole, Text);
  if (Node.Pattern == ir::usualPattern(Node))
    Node.Pattern.clear();
  if (ir::expansionOf(Node) == Node.Written)
    Node.Written.clear();
}

ir::ExprRef spell(Draft Unspelled, SourceRange Range, const SourceText &Text) {
  if (Range.isValid())
    setSpelling(Unspelled, Range, Text);
  ir::Operation &Node = Unspelled.Node;
  // Such as an implicit conversion that changes no value.
  const bool AddsNothing = Node.Kind == ir::Expr::Same && Node.Operands.size() == 1 &&
                           Node.Pattern.empty() && Node.Written.empty();
  ir::ExprRef Result = AddsNothing ? Node.Operands.front() : ir::make(std::move(Unspelled.Node));
  for (const ir::ExprRef &Unseen : Unspelled.After)
    Result = ir::also(Result, Unseen);
  return Result;
}

} // namespace acc2cuda::frontend
