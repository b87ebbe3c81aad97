// A stencil of a wide radius spends its time on loads that neighbouring threads make too. So a
// thread takes a patch of iterations, and reaches each row through an address that is known to be
// aligned. nvcc then loads 16 bytes at a time, and keeps what the iterations share in registers.
//
//   for (y...) for (x...) b[y * n + x] = a[y * n + x - 2] + ... + a[y * n + x + 2];
// becomes
//   each y { each lane: b_packet[lane] = aligned(&a[y * n + left])[lane - 2] + ...; store }
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;

namespace {

class StencilMatcher {
public:
  StencilMatcher(const Chain &Loops, const Launch &Kernel)
      : Loops(Loops), Columns(*Loops.back()), Statements(withPrivates(Columns)),
        Facts(analysis::summarise(Kernel.Inner)), Changed(changedOrDeclared(Kernel.Inner)),
        References(Facts.outside(Kernel.Inner)) {}

  bool match() {
    const auto Store = llvm::find_if(References, std::mem_fn(&Reference::Writes));
    if (Store == References.end() || !isAlongRow(**Store) ||
        typeOf((*Store)->Written).Size < sizeof(float))
      return false;
    Plan.Lanes = static_cast<int>(16 / typeOf((*Store)->Written).Size);
    Plan.Phase = static_cast<int>(constantOf(**Store) % Plan.Lanes);
    const bool AllFit = llvm::all_of(References, [&](const Reference *Item) {
      return Item->Base.Var && (!analysis::varies(*Item, Columns, Facts) || add(*Item));
    });
    double Width = 0;
    for (const auto &[Least, Most] : llvm::make_second_range(Spans))
      Width = std::max(Width, Most - Least);
    // The rows above and below a patch are loaded twice, so a wide stencil gets a tall one.
    Plan.Rows = Width >= 16 ? 8 : 4;
    // With fewer neighbours, plain loads keep up with the memory.
    return AllFit && Width >= 4;
  }

  Patches Plan;
  /// The strides that must be multiples of the lanes, and the arrays that must be aligned.
  std::vector<ExprRef> Strides;
  VariableSet Arrays;

private:
  static std::int64_t constantOf(const Reference &Item) {
    const auto &Terms = Item.Subscripts.back().terms();
    return Terms.count({}) == 0 ? 0 : Terms.at({});
  }

  bool isAlongRow(const Reference &Item) const {
    const Variable *Var = Item.Base.Var;
    return isPlainElement(Item) && Var == Item.Written.Var && !Var->Whole && !Var->Origin &&
           !Changed.contains(Item.Base.Var) && Var->Ty.varyingRank() == 0 && !Item.IsAtomic &&
           Item.Subscripts.size() == Item.Written.Subscripts.size() &&
           isContiguousIn(Item, Columns, Facts) && std::abs(constantOf(Item)) < 1 << 30;
  }

  bool hasAlignedRows(const Variable &Var) const {
    const Type *Row = Var.Ty.Element.get();
    for (; Row && Row->Kind == Type::Array; Row = Row->Element.get())
      if (Row->Size % 16 != 0)
        return false;
    return Row && !Row->Element && Row->Size * Plan.Lanes == 16;
  }

  /// The variable that has the symbol's value wherever the kernel uses that, or null.
  Variable *variableOf(analysis::SymbolId Id) const {
    const analysis::Symbol &Item = Facts.Symbols[Id];
    if (Item.Counts)
      return Item.IsIndex ? Item.Counts->Header.Index : nullptr;
    Variable *Var = Item.OnHost ? Item.OnHost->loadedVariable() : nullptr;
    return Changed.contains(Var) ? nullptr : Var;
  }

  /// The parts of a last subscript: an offset along the row, and a coordinate for each stride.
  /// Rows that several iterations use then have one spelling, so nvcc loads them once.
  struct Position {
    ExprRef Offset;
    analysis::Interval Reach;
    std::map<analysis::Monomial, ExprRef> Coordinates;
  };

  ExprRef productOf(std::int64_t Coefficient, const analysis::Monomial &Product) const {
    ExprRef Result = constant(std::abs(Coefficient));
    for (const analysis::SymbolId Id : Product) {
      Variable *Var = variableOf(Id);
      const bool IsWide = Var == Loops[Loops.size() - 2]->Header.Index;
      Result = multiply(Result, IsWide ? name(Var) : withCast(name(Var), Type::longLong()));
    }
    return Result;
  }

  bool addTerm(const analysis::Monomial &Product, std::int64_t Coefficient, Position &Into) {
    analysis::Monomial Stride;
    analysis::Monomial Counters;
    for (const analysis::SymbolId Id : Product) {
      if (!variableOf(Id) || variableOf(Id) == Columns.Header.Index)
        return false;
      (Facts.Symbols[Id].Counts ? Counters : Stride).push_back(Id);
    }
    const auto AddTo = [&](ExprRef &Sum) {
      Sum = (Coefficient > 0 ? ir::add : subtract)(Sum, productOf(Coefficient, Counters));
    };
    const Loop *Counted = Product.size() == 1 ? Facts.Symbols[Product.front()].Counts : nullptr;
    if (Counted && !llvm::is_contained(Loops, Counted) && std::abs(Coefficient) < Plan.Lanes) {
      AddTo(Into.Offset);
      const auto Steps = static_cast<double>(*tripCount(Counted->Header)->constant());
      (Coefficient > 0 ? Into.Reach.Most : Into.Reach.Least) += Coefficient > 0 ? Steps : -Steps;
      return true;
    }
    AddTo(Into.Coordinates.try_emplace(Stride, constant(0)).first->second);
    if (Coefficient % Plan.Lanes == 0)
      return true;
    if (const ExprRef Step = productOf(Coefficient, Stride); !hasSame(Strides, Step))
      Strides.push_back(Step);
    return !Stride.empty();
  }

  /// Whether its array can be read in whole packets, or be kept in one and stored at the end.
  bool findUse(const Reference &Item, Patches::Neighbour &Use) const {
    std::vector<const Reference *> Own;
    llvm::copy_if(References, std::back_inserter(Own),
                  [&](const Reference *Other) { return Other->Base == Item.Base; });
    Use.IsLoaded = llvm::any_of(Own, std::mem_fn(&Reference::Reads));
    Use.IsStored = llvm::any_of(Own, std::mem_fn(&Reference::Writes));
    return !Use.IsStored || llvm::all_of(Own, [&](const Reference *Other) {
      return Use.Offset->constant() == 0 && areSameElement(Other->Written, Item.Written) &&
             Other->Loops.size() == Loops.size() && Other->IsCertain && !Other->IsConditional &&
             llvm::any_of(Statements,
                          [&](const StmtRef &Node) {
                            return Node.get() == Other->Statement &&
                                   llvm::isa<Leaf, Declare>(*Node);
                          }) &&
             llvm::all_of(llvm::drop_end(Item.Written.Subscripts), [&](const ExprRef &Index) {
               return isSteady(Index, changedOrDeclared(Statements));
             });
    });
  }

  bool add(const Reference &Item) {
    const Place &What = Item.Written;
    for (const Reference *Other : Known)
      if (areSameElement(Other->Written, What))
        return Other->Subscripts == Item.Subscripts;
    const analysis::SymbolId Index = Facts.Counters.at(&Columns);
    if (!isAlongRow(Item) || !Facts.Symbols[Index].IsIndex || !hasAlignedRows(*What.Var) ||
        !canReplaceByValue(Statements, What))
      return false;
    const std::int64_t Offset = constantOf(Item) - Plan.Phase;
    const auto Near = static_cast<double>(Offset % 64);
    Position At{constant(Offset), {Near, Near}, {}};
    const analysis::Polynomial Rest =
        Item.Subscripts.back() - analysis::Polynomial::symbol(Index) - constantOf(Item);
    for (const auto &[Product, Coefficient] : Rest.terms())
      if (!addTerm(Product, Coefficient, At))
        return false;
    Patches::Neighbour New{What.Element, constant(0), At.Offset};
    if (Offset % Plan.Lanes == 0 && At.Offset->constant())
      std::swap(New.Row, New.Offset);
    for (const auto &[Stride, Coordinate] : At.Coordinates)
      New.Row = ir::add(New.Row, multiply(Coordinate, productOf(1, Stride)));
    auto &[Least, Most] =
        Spans.try_emplace({What.Var, Offset / 64}, At.Reach.Least, At.Reach.Most).first->second;
    Least = std::min(Least, At.Reach.Least);
    Most = std::max(Most, At.Reach.Most);
    Known.push_back(&Item);
    Arrays.insert(What.Var);
    // Any other element stays as it is written.
    if (findUse(Item, New))
      Plan.Elements.push_back(New);
    return true;
  }

  const Chain &Loops;
  const Loop &Columns;
  Body Statements;
  analysis::Summary Facts;
  VariableSet Changed;
  std::vector<const Reference *> References, Known;
  /// An estimate of the offsets at which each array is used. A constant pitch sets rows apart.
  std::map<std::pair<const Variable *, std::int64_t>, std::pair<double, double>> Spans;
};

bool suitsPatches(const Chain &Loops, const Launch &Kernel) {
  constexpr double MostInstructions = 512;
  const Type &Index = Loops.back()->Header.Index->Ty;
  const Body &Statements = Loops.back()->Inner;
  return Loops.front()->Reductions.empty() && Kernel.BlockSums.empty() &&
         (Index.Size == 8 || (Index.Size == 4 && Index.IsSigned)) &&
         collect<Repeat>(Statements).empty() && unrolledCostOf(Statements) <= MostInstructions &&
         llvm::all_of(collect<Loop>(Statements),
                      [](const Loop *Node) { return tripCount(Node->Header)->constant(); }) &&
         tripsOf(Loops)->constant().value_or(INT_MAX) >= 1 << 18 && hasDistinctNames(Kernel.Inner);
}

std::string classOf(const Patches &Plan) {
  return llvm::formatv("acc2cuda::Patch<{0}, {1}>", Plan.Rows, Plan.Lanes);
}

/// The arguments of acc2cuda::Patch.
std::vector<ExprRef> shapeOf(const Patches &Plan, const Chain &Loops) {
  const ExprRef Start = add(Loops.back()->Header.First, constant(Plan.Phase));
  return {tripsOf(Loops[Loops.size() - 2]), tripsOf(Loops.back()),
          Start->constant() ? constant(*Start->constant() & (Plan.Lanes - 1))
                            : code("(int)({p} & {})", {Start, constant(Plan.Lanes - 1)})};
}

ExprRef alignmentTest(const Region &Code, const StencilMatcher &Found) {
  std::vector<ExprRef> Addresses;
  for (Variable *Var : Found.Arrays)
    Addresses.push_back(Var->IsDevicePointer
                            ? name(Var)
                            : call(Code.Handle + ".device", {code(quoted(Var->Name)), name(Var)}));
  std::vector<ExprRef> Tests;
  Tests.reserve(Found.Strides.size() + 1);
  for (const ExprRef &Stride : Found.Strides)
    Tests.push_back(code("{p} % {} == 0", {Stride, constant(Found.Plan.Lanes)}));
  Tests.push_back(code("acc2cuda::areAligned({{}})", {join(", ", Addresses)}));
  return join(" && ", Tests);
}

} // namespace

Body lower(const Patches &Plan, const Chain &Loops, Launch & /*Kernel*/, Region &Code) {
  const LoopHeader &Rows = Loops[Loops.size() - 2]->Header;
  const Loop &Columns = *Loops.back();
  const Body Statements = withPrivates(Columns);
  const std::string Size = std::to_string(Plan.Lanes);
  const Type Wide = Type::longLong();
  Variable *Patch = Code.addTemporary("patch", Type::opaque("const " + classOf(Plan)));
  Variable *Left = Code.addTemporary(Columns.Header.Index->Name + "_left", Wide.withConst(true));
  Variable *Row = Code.addTemporary("row", Wide);
  Variable *WideRow = Code.addTemporary(Rows.Index->Name + "_wide", Wide.withConst(true));
  Variable *Lanes = Code.addTemporary("lanes", Type::opaque("acc2cuda::PatchLanes<" + Size + ">"));
  Variable *Lane = Code.addTemporary("lane", Type::signedInt());
  Body Work;
  Body Stores;
  for (const Patches::Neighbour &Item : Plan.Elements) {
    const Place What = *placeOf(Item.Element);
    std::vector<ExprRef> Subscripts = subscriptsOf(What);
    Subscripts.back() = add(rebind(Item.Row, Rows.Index, WideRow), name(Left));
    const ExprRef Start = code("&{p}", {load(element(What.Var, Subscripts))});
    if (!Item.IsStored) {
      Operation Value = *code("acc2cuda::aligned({})[{}]", {Start, add(name(Lane), Item.Offset)});
      Value.IsPlace = true;
      Value.Ty = Item.Element->Ty;
      replaceElements(Statements, {{What, make(Value)}});
      continue;
    }
    Variable *Packet = Code.addTemporary(
        What.Var->Name + "_packet",
        Type::opaque("acc2cuda::Packet<" + typeOf(What).Name + ", " + Size + ">"));
    Work.push_back(makeDeclare(Packet, nullptr));
    if (Item.IsLoaded)
      Work.push_back(makeLeaf(code("{}.load({}, {})", {name(Lanes), mention(Packet), Start})));
    Stores.push_back(makeLeaf(code("{}.store({}, {})", {name(Lanes), mention(Packet), Start})));
    replaceElements(Statements, {{What, element(Packet, {name(Lane)})}});
  }
  // The offsets must be constants to nvcc.
  for (Loop *Node : collect<Loop>(Statements))
    Node->UnrollHint = "ACC2CUDA_UNROLL";
  const ExprRef Steps = code("{}.left()", {name(Patch)});
  Work.push_back(withLambda(code("{}.forEach(", {name(Lanes)}), {Lane},
                            withDefinitions({indexAt(Columns, add(Steps, name(Lane)))},
                                            withoutUnusedDefinitions(Statements))));
  llvm::append_range(Work, Stores);
  Body Result{construct(Patch, shapeOf(Plan, Loops))};
  llvm::append_range(
      Result, indicesAt(llvm::ArrayRef(Loops).drop_back(2), code("{}.batch()", {name(Patch)})));
  Result.push_back(makeDeclare(
      Left, add(add(withCast(Steps, Wide), Columns.Header.First), constant(Plan.Phase))));
  const Body Indices{makeDeclare(WideRow, indexAfter(Rows, name(Row))),
                     makeDeclare(Rows.Index, converted(name(WideRow), Rows.Index->Ty))};
  Result.push_back(withLambda(code("{}.forEachRow(", {name(Patch)}), {Row, Lanes},
                              withDefinitions(Indices, Work)));
  return Result;
}

void widenStencils(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Chain Loops = freeNest(Code, Kernel, Scheme().Threads);
    if (Loops.size() < 2 || !suitsPatches(Loops, Kernel) || !hasKnownObjects(Kernel.Inner))
      return {Node};
    StencilMatcher Found(Loops, Kernel);
    if (!Found.match())
      return {Node};
    const StmtRef Original = clone({Node}).front();
    Patches &Plan = Found.Plan;
    Plan.Rows =
        static_cast<int>(Context.Tuning.choose(Code, Kernel, "each", Plan.Rows, {1, 2, 4, 8}));
    keepInOrder(Loops.back()->Inner);
    Scheme &Nest = Kernel.Nest.emplace();
    Nest.Plan = Plan;
    Nest.Loops = Loops.size();
    Nest.Description = llvm::formatv("in patches of {0} x {1} a thread, with wide loads and stores",
                                     Plan.Rows, Plan.Lanes);
    const ExprRef Batches = tripsOf(llvm::ArrayRef(Loops).drop_back(2));
    std::vector<ExprRef> Shape = shapeOf(Plan, Loops);
    Nest.Blocks = multiply(Batches, call(classOf(Plan) + "::blocks", Shape));
    Shape.insert(Shape.begin(), Batches);
    std::vector<ExprRef> Tests{call(classOf(Plan) + "::suits", Shape), alignmentTest(Code, Found)};
    if (const ExprRef Test = assumeUnaliased(Code, Kernel))
      Tests.push_back(Test);
    return ifItPays(Code, Node, Original, join(" && ", Tests),
                    "the rows are short, are not aligned, or overlap");
  });
}

} // namespace acc2cuda::transforms
