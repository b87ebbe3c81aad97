// A stencil that tests for the edges of its grid, or clamps its subscripts, hides from nvcc that a
// thread's rows share their loads. So threads in the interior get a body without those tests.
//
//   b[y][x] = a[y > 0 ? y - 1 : y][x];
// becomes, in lower-loops,
//   if (all rows are inside) { b[y][x] = a[y - 1][x]; } else { as before }
#include "Transforms/Loops/Interior.h"

#include "Analysis/Values.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Polynomial;

namespace {

class EdgeTests {
public:
  EdgeTests(llvm::ArrayRef<Loop *> Loops, const Body &Statements)
      : Margins(Loops.size()), Known(withHeaders(Loops, Statements), Symbols) {
    const VariableSet Changed = changedOrDeclared(Statements);
    for (const auto &[Depth, Node] : llvm::enumerate(Loops)) {
      const LoopHeader &Header = Node->Header;
      if (hasPlainIndex(Header) && isInvariant(Header, Changed) && !Changed.contains(Header.Index))
        Ranges.push_back({Depth, Known.number(name(Header.Index)), Known.number(Header.First),
                          Known.number(Header.Limit) - (Header.IncludesLimit ? 0 : 1)});
    }
  }

  Body decideIn(const Body &Statements) {
    Body Result;
    for (const StmtRef &Node : Statements) {
      const auto *Branch = llvm::dyn_cast<If>(Node.get());
      if (const auto Outcome = Branch ? outcomeOf(Branch->Condition) : std::nullopt) {
        const Body Taken = decideIn(*Outcome ? Branch->Inner : Branch->Else);
        llvm::append_range(Result, declaresAny(Taken) ? Body{makeScope(Taken)} : Taken);
      } else {
        decideIn(*Result.emplace_back(Node));
      }
    }
    return Result;
  }

  std::vector<unsigned> Margins;

private:
  struct Range {
    std::size_t Depth;
    Polynomial Index, First, Last;
  };

  static bool hasPlainIndex(const LoopHeader &Header) {
    return Header.Index->Ty.Kind == Type::Integer && Header.Index->Ty.IsSigned &&
           Header.Index->Ty.Size >= 4 && Header.Step->constant() == 1 && !Header.CountsDown &&
           !Header.MayWrap && Header.UnsignedBits == 0 && isPureScalar(Header);
  }

  static Body withHeaders(llvm::ArrayRef<Loop *> Loops, Body Statements) {
    for (const Loop *Node : Loops)
      for (const ExprRef &Part : {name(Node->Header.Index), Node->Header.First, Node->Header.Limit})
        Statements.push_back(makeLeaf(Part));
    return Statements;
  }

  void decideIn(Stmt &Node) {
    const llvm::SmallVector<ExprRef *, 3> Own = llvm::isa<Declare, Leaf, If>(Node)
                                                    ? expressionsOf(Node)
                                                    : llvm::SmallVector<ExprRef *, 3>();
    const Expr *Code = Own.empty() ? nullptr : Own.front()->get();
    const bool Assigns = Code && Code->Kind == Expr::Assign &&
                         Code->Operands[0]->Kind == Expr::Named &&
                         Code->Operands[0]->Var->isTracked() && isPureScalar(Code->Operands[1]);
    if (!Assigns)
      Known.forgetChanges(only(Node));
    for (ExprRef *Part : Own)
      *Part = decided(*Part);
    if (Assigns)
      Known.assign((*Own.front())->Operands[0]->Var, (*Own.front())->Operands[1]);
    for (Body *Inner : bodiesOf(Node)) {
      *Inner = decideIn(*Inner);
      Known.forgetChanges(only(Node));
    }
  }

  ExprRef decided(const ExprRef &Code) {
    const ExprRef Changed = mutate(Code, [&](const ExprRef &Part) -> ExprRef {
      if (const auto Outcome = Part->isComparison() ? outcomeOf(Part) : std::nullopt) {
        Operation Truth = *constant(*Outcome ? 1 : 0);
        Truth.Pattern = *Outcome ? "true" : "false";
        return make(Truth);
      }
      const ExprRef Chosen = choiceOf(*Part);
      return Chosen ? make(definition(Expr::Same, Part->Ty, {decided(Chosen)})) : nullptr;
    });
    return Changed ? Changed : Code;
  }

  /// The operand that has the value of \p Code, if both are `int`.
  ExprRef choiceOf(const Expr &Code) {
    const std::vector<ExprRef> &Parts = Code.Operands;
    if (Code.IsPlace || Code.Ty != ValueType{ValueType::Signed, 32})
      return nullptr;
    if (const auto Outcome = Code.Kind == Expr::Select ? outcomeOf(Parts[0]) : std::nullopt)
      return Parts[*Outcome ? 1 : 2]->resultType() == Code.Ty ? Parts[*Outcome ? 1 : 2] : nullptr;
    if ((Code.Kind != Expr::Minimum && Code.Kind != Expr::Maximum) ||
        !llvm::all_of(Parts, [](const ExprRef &Part) { return isPureScalar(Part); }))
      return nullptr;
    const auto IsAbove = isPositive(Known.number(Parts[0]) - Known.number(Parts[1]));
    return IsAbove ? Parts[*IsAbove == (Code.Kind == Expr::Maximum) ? 0 : 1] : nullptr;
  }

  std::optional<bool> outcomeOf(const ExprRef &Test) {
    const Expr &Code = Test->meaning();
    if (!isPureScalar(Test))
      return std::nullopt;
    if (Code.Kind == Expr::And || Code.Kind == Expr::Or) {
      const std::optional<bool> First = outcomeOf(Code.Operands[0]);
      const std::optional<bool> Second = outcomeOf(Code.Operands[1]);
      const bool Deciding = Code.Kind == Expr::Or;
      return First == Deciding || Second == !Deciding ? First
             : Second == Deciding                     ? Second
                                                      : std::nullopt;
    }
    if (!Code.isComparison() || Code.Ty.Kind != ValueType::Signed)
      return std::nullopt;
    const std::optional<bool> IsAbove =
        isPositive(Known.number(Code.Operands[0]) - Known.number(Code.Operands[1]));
    if (!IsAbove)
      return std::nullopt;
    if (Code.Kind == Expr::Equal || Code.Kind == Expr::NotEqual)
      return Code.Kind == Expr::NotEqual;
    return *IsAbove == (Code.Kind == Expr::Greater || Code.Kind == Expr::GreaterOrEqual);
  }

  /// False if it is negative. Widens a margin as far as it takes to rule out zero.
  std::optional<bool> isPositive(const Polynomial &Number) {
    constexpr std::int64_t Widest = 4;
    for (const Range &Item : Ranges) {
      for (const auto &[Inwards, Sign] : {std::pair(Item.Index - Item.First, 1),
                                          {Item.Index - Item.First, -1},
                                          {Item.Last - Item.Index, 1},
                                          {Item.Last - Item.Index, -1}}) {
        const Polynomial Rest = Number * Sign - Inwards;
        const std::optional<std::int64_t> AtEnd =
            Rest.isUnwieldy() ? std::nullopt : Rest.constant();
        if (!AtEnd || *AtEnd <= -Widest || *AtEnd > Widest)
          continue;
        Margins[Item.Depth] = std::max<std::int64_t>({Margins[Item.Depth], 1 - *AtEnd, 1});
        return Sign > 0;
      }
    }
    return std::nullopt;
  }

  std::vector<analysis::Symbol> Symbols;
  analysis::Values Known;
  std::vector<Range> Ranges;
};

} // namespace

Interior interiorOf(llvm::ArrayRef<Loop *> Loops, const Body &Statements) {
  EdgeTests Tests(Loops, Statements);
  Body Decided = Tests.decideIn(clone(Statements));
  return {std::move(Decided), Tests.Margins};
}

void splitInteriors(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    Loop *Outer = Kernel->Nest ? nullptr : onlyChild(*Kernel);
    const std::vector<Loop *> Loops = Outer ? chainOf(*Outer) : std::vector<Loop *>();
    if (Loops.size() < 2 || Loops[Loops.size() - 2]->Map.PerThread == 1 ||
        Loops[Loops.size() - 2]->Map.Threads == Axis::X ||
        !llvm::all_of(Loops, std::mem_fn(&Loop::isPartitioned)))
      continue;
    const std::vector<unsigned> Margins = interiorOf(Loops, Loops.back()->Inner).Margins;
    for (const auto &[Node, Margin] : llvm::zip(Loops, Margins)) {
      Node->Map.Margin = Margin;
      if (Margin > 0)
        Context.Report.remark(Node->Where, "away from the ends of this loop, the tests of '" +
                                               Node->Header.Index->Name + "' are left out");
    }
  }
}

} // namespace acc2cuda::transforms
