// A host loop whose step `k` updates a matrix from its row and column `k` takes 32 steps at a time,
// as LU and Cholesky decompositions, triangular solves and Floyd-Warshall do. Most cells then need
// one kernel like a matrix product. acc2cuda/Schemes/Factorisation.h has the scheme.
//
//   for (k...) { launch { for (i...) a[i][k] /= a[k][k]; } launch { for (i...) for (j...) ...; } }
// becomes
//   for (k...; k += 32) { launch { updateCross(both nests); } launch { updateRest(the second); } }
#include "Analysis/Extents.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Steps/Elimination.h"
#include "Transforms/Steps/LeftLooking.h"
#include "Transforms/Steps/StepLoops.h"
#include "acc2cuda/Resources.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

class Blocker {
  using Stage = Elimination::Stage;

public:
  Blocker(Region &Code, Loop &Steps, const Elimination &Found)
      : Code(Code), Steps(Steps), Found(Found), Bulk(Found.Stages[Found.Bulk]),
        Element(typeOf(Found.Anchor->Written).withConst(false)) {}

  /// The lines of row and column `k` that the bulk reads must fit in shared memory.
  bool fits() const { return llvm::popcount(usesOfBulk()) * Element.Size <= 16; }

  std::optional<Shortcut> run(const Launch &Model) {
    Shortcut Result;
    Result.Accesses = clone(only(Steps));
    Result.Steps = tripCount(Steps.Header);
    const ExprRef Used = spanOfAll(*Found.Facts, {0, 1}, Found.Stages);
    const ExprRef Columns = Found.Pitch ? spanOfAll(*Found.Facts, {1}, Found.Stages) : Used;
    const ExprRef End = add(Steps.Header.Limit, constant(Steps.Header.IncludesLimit ? 1 : 0));
    Variable *Start = Code.addTemporary("first_step", Type::longLong());
    Variable *Stop = Code.addTemporary("end_step", Type::longLong().withConst(true));
    const std::shared_ptr<Loop> Blocks =
        makeLoop(Start, Steps.Header.First, withCast(End, Type::longLong()), BlockedSteps);
    Blocks->Mode = Loop::Order::Sequential;
    const ExprRef Shape = shapeOfBlock(Start, Stop);
    if (!Used || !Columns || !Shape)
      return std::nullopt;
    Result.Tests = {call("acc2cuda::StepBlock::suits", {Result.Steps, Used})};
    if (Found.Pitch)
      Result.Tests.push_back(call("acc2cuda::fitsInRow", {Columns, Found.Pitch}));
    Variable *Part = Code.addTemporary("part", Type::signedInt());
    const std::shared_ptr<Loop> Parts =
        makeLoop(Part, code(Block + ".crossTiles() > 0 ? 0 : 1", {}, Expr::Loose), constant(2));
    Parts->Mode = Loop::Order::Sequential;
    Parts->Inner = {cross(code("{} == 1", {name(Part)}, Expr::Loose), Model)};
    Blocks->Inner = {
        makeDeclare(Stop, minimum(add(name(Start), constant(BlockedSteps)), Blocks->Header.Limit)),
        makeLeaf(code("const acc2cuda::StepBlock " + Block + "({})", {Shape})), Parts,
        makeIf(code(Block + ".restTiles() > 0"), {rest(Model)})};
    Result.Work = {Blocks};
    Result.Remark = "loop is blocked over " + std::to_string(BlockedSteps) +
                    " steps, in which most of '" + Found.Matrix->Name +
                    "' is updated as a tiled contraction";
    return Result;
  }

private:
  /// The rows or the columns that the stages use, as an acc2cuda::Span. \p Facts are of their
  /// loops.
  ExprRef spanOfAll(const Summary &Facts, llvm::ArrayRef<int> Axes, llvm::ArrayRef<Stage> Stages,
                    bool OnlyStores = false) const {
    std::vector<ExprRef> Spans;
    for (const Stage &Own : Stages)
      for (const auto &[Item, At] : Own.Uses)
        for (const int Axis : Axes) {
          if (OnlyStores && !Item->Writes)
            continue;
          const Reference &Same = Facts.References[Item - Found.Facts->References.data()];
          const ExprRef Span =
              At[Axis] ? spanOf(Polynomial::symbol(Facts.Counters.at(At[Axis])), Same, Facts)
                       : code("acc2cuda::span(0, 0)");
          if (!Span)
            return nullptr;
          if (!hasSame(Spans, Span))
            Spans.push_back(Span);
        }
    return join(" | ", Spans);
  }

  /// The arguments of its acc2cuda::StepBlock.
  ExprRef shapeOfBlock(Variable *Start, Variable *Stop) {
    const LoopHeader Whole =
        std::exchange(Steps.Header, makeLoop(Steps.Header.Index, name(Start), name(Stop))->Header);
    const Summary Facts = summarise(only(Steps));
    Steps.Header = Whole;
    if (Facts.References.size() != Found.Facts->References.size())
      return nullptr;
    const std::vector<ExprRef> Arguments{
        name(Start), name(Stop), spanOfAll(Facts, {0, 1}, Found.Stages, /*OnlyStores=*/true),
        spanOfAll(Facts, {0}, Bulk, /*OnlyStores=*/true),
        spanOfAll(Facts, {1}, Bulk, /*OnlyStores=*/true)};
    return llvm::is_contained(Arguments, nullptr) ? nullptr : join(", ", Arguments);
  }

  /// The member of acc2cuda::Pivots, by its position there.
  unsigned pivotOf(const Stage &Own, Elimination::Position At) const {
    if (At[0] == &Steps)
      return At[1] == &Steps ? 4 : (At[1] == Own.Own[1] ? 1 : 2);
    return At[0] == Own.Own[0] ? 0 : 3;
  }

  unsigned usesOfBulk() const {
    unsigned Uses = 0;
    for (const Elimination::Use &Part : Bulk.Uses)
      Uses |= Part.At == Bulk.Own ? 0 : 1U << pivotOf(Bulk, Part.At);
    return Uses & 15;
  }

  /// \p Statements after the indices and the scalars that they need.
  Body atCell(const Stage &Own, const ExprRef &OwnStep, Body Statements) const {
    Body Definitions{makeDeclare(Steps.Header.Index, OwnStep)};
    llvm::append_range(Definitions, Found.Definitions);
    for (const Loop *Node : Own.Loops)
      Definitions.push_back(
          makeDeclare(Node->Header.Index, name(Own.Own[0] == Node ? Row : Column)));
    return withDefinitions(Definitions, std::move(Statements));
  }

  Body reachOf(const Stage &Own) const {
    std::vector<ExprRef> Slack;
    for (const auto &[Node, Index] : llvm::zip(Own.Own, std::array{Row, Column})) {
      ExprRef First = Node ? name(Step) : constant(0);
      ExprRef Last = First;
      if (Node && Node != &Steps) {
        First = Node->Header.First;
        Last = subtract(withCast(Node->Header.Limit, Type::longLong()),
                        constant(Node->Header.IncludesLimit ? 0 : 1));
      }
      Slack.push_back(subtract(name(Index), withCast(First, Type::longLong())));
      Slack.push_back(subtract(Last, name(Index)));
    }
    return atCell(Own, name(Step),
                  {makeLeaf(code("return acc2cuda::Reach{{}}", {join(", ", Slack)}))});
  }

  Body updateOf(const Stage &Own) const {
    static constexpr const char *Members[] = {"InRow", "InColumn", "MirroredInRow",
                                              "MirroredInColumn", "Centre"};
    const Body Statements = clone(Own.Innermost->Inner);
    for (const auto &[Item, At] : Own.Uses)
      replaceElements(
          Statements,
          {{Item->Written, At == Own.Own ? variable(Cell)
                                         : code(std::string("{}.") + Members[pivotOf(Own, At)],
                                                {mention(Pivots)})}});
    return atCell(Own, name(Step), oneIteration({}, withoutUnusedDefinitions(Statements)));
  }

  /// Declares the lambdas of \p Stages, and returns the arguments that every kernel passes on.
  std::vector<ExprRef> prepare(Launch &Kernel, llvm::ArrayRef<Stage> Stages) {
    Body &Into = Kernel.Inner.front()->Inner;
    const std::string Address = Code.freshName(Found.Matrix->Name + "_at");
    const Body Locate =
        withDefinitions(definitionsIn(Bulk.Innermost->Inner, only(Steps)),
                        {makeLeaf(code("return &{p}", {load(Found.Anchor->Written.Element)}))});
    Into.push_back(
        namedLambda(Address, {Row, Column}, atCell(Bulk, code(Block + ".First"), Locate)));
    Kernel.Parameters.push_back({Type::opaque("const acc2cuda::StepBlock"), Block, code(Block)});
    Kernel.Parameters.push_back(
        {Type::derived(Type::Pointer, Element), Saved,
         code(Code.Handle + ".workspace<" + Element.Name + ">(" + Block + ".savedCells())")});
    std::vector<ExprRef> Arguments{cellsOf(Found.Matrix, Address, Kernel, Code), code(Saved)};
    for (const Stage &Own : Stages) {
      const std::string Reach = Code.freshName("reach"), Update = Code.freshName("update");
      Into.push_back(namedLambda(Reach, {Step, Row, Column}, reachOf(Own)));
      Into.push_back(namedLambda(Update, {Step, Row, Column, Cell, Pivots}, updateOf(Own), Cell));
      Arguments.push_back(code("acc2cuda::stageOf(" + Reach + ", " + Update + ")"));
    }
    return Arguments;
  }

  StmtRef cross(const ExprRef &IsCorner, const Launch &Model) {
    const std::shared_ptr<Launch> Kernel =
        kernelOfTiles(Tile, code("({} ? 1 : " + Block + ".crossTiles())", {IsCorner}),
                      BlockedSteps * BlockedSteps, {});
    nameLike(*Kernel, Model, "_cross",
             "the loop round it is blocked. It takes a block's rows and columns", Code);
    const ExprRef Rest = join(", ", prepare(*Kernel, Found.Stages));
    Kernel->Inner.front()->Inner.push_back(
        makeLeaf(code("acc2cuda::updateCross</*Bulk=*/" + std::to_string(Found.Bulk) + ">(" +
                          Block + ", {}, {}, {})",
                      {name(Tile), IsCorner, Rest})));
    return Kernel;
  }

  StmtRef rest(const Launch &Model) {
    const std::shared_ptr<Launch> Kernel =
        kernelOfTiles(Tile, code(Block + ".restTiles()"), RestThreads, {});
    nameLike(*Kernel, Model, "_rest", "the loop round it is blocked. It takes all other cells",
             Code);
    const ExprRef Rest = join(", ", prepare(*Kernel, Bulk));
    Kernel->Inner.front()->Inner.push_back(
        makeLeaf(code("acc2cuda::updateRest</*Uses=*/" + std::to_string(usesOfBulk()) + ">(" +
                          Block + ", {}, {})",
                      {name(Tile), Rest})));
    return Kernel;
  }

  Region &Code;
  Loop &Steps;
  const Elimination &Found;
  const Stage &Bulk;
  Type Element;
  std::string Block = Code.freshName("steps"), Saved = Code.freshName("saved");
  Variable *Tile = Code.addTemporary("tile", Type::longLong());
  Variable *Step = Code.addTemporary("step", Type::signedInt());
  Variable *Row = Code.addTemporary("row", Type::signedInt());
  Variable *Column = Code.addTemporary("column", Type::signedInt());
  Variable *Cell = Code.addTemporary("cell", Element);
  Variable *Pivots =
      Code.addTemporary("pivots", Type::opaque("acc2cuda::Pivots<" + Element.Name + ">"));
};

} // namespace

static std::optional<Shortcut> matchFactorisation(Region &Code, Loop &Steps) {
  const Launch Model = *collect<Launch>(Steps.Inner).back();
  updateEarly(Steps, Code);
  const std::optional<Elimination> Found = matchElimination(Steps, Code);
  if (!Found || llvm::any_of(writtenVariables(only(Steps)),
                             [](const Variable *Var) { return Var->Ty.isScalar(); }))
    return std::nullopt;
  // A loop that never reads row or column `k` may be any loop over time.
  const Elimination::Stage &Bulk = Found->Stages[Found->Bulk];
  if (llvm::all_of(Bulk.Uses, [&](const Elimination::Use &Part) { return Part.At == Bulk.Own; }))
    return std::nullopt;
  Blocker Builder(Code, Steps, *Found);
  return Builder.fits() ? Builder.run(Model) : std::nullopt;
}

void blockFactorisations(Region &Code, PassContext &Context) {
  shortcutStepLoops(Code, Context, [&](Loop &Steps) { return matchFactorisation(Code, Steps); });
}

} // namespace acc2cuda::transforms
