// The device would be idle while a total goes to the host, and the host works out what the next
// kernel needs. So a region with a reduction starts that kernel before it waits for its own. A
// kernel of one thread does the arithmetic in between. The host still gets the total and does the
// same arithmetic, but the device is busy meanwhile.
//
//   region { launch reduction(pq) }  alpha = rr / pq;  region { launch { x[i] += alpha * p[i]; } }
// becomes
//   region { launch reduction(pq); launch { *alpha = rr / *pq; } launch { x[i] += *alpha ... } }
//   alpha = rr / pq;  region { if (!wasStartedEarly()) ... }
#include "IR/Printer.h"
#include "Transforms/Host/RunAhead.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Whether the host only chooses one launch or none.
static bool isOneLaunch(const Body &Statements) {
  return llvm::all_of(Statements, [&](const StmtRef &Node) {
    if (llvm::isa<Leaf>(*Node))
      return writtenVariables({Node}).empty() && !llvm::cast<Leaf>(*Node).OpensScope;
    if (Node != Statements.back())
      return false;
    if (const auto *Choice = llvm::dyn_cast<If>(Node.get()))
      return isOneLaunch(Choice->Inner) && isOneLaunch(Choice->Else);
    const auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    return Kernel && Kernel->Globals.empty() && !hasEffects(Kernel->Inner);
  });
}

/// The host's variables that a region's kernels reduce or change, by name.
static std::map<std::string, Variable *> resultsOf(const Region &Code, bool OnlyTotals = false) {
  std::map<std::string, Variable *> Results;
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    for (Variable *Var : OnlyTotals ? std::vector<Variable *>() : Kernel->ScalarsInMemory)
      Results[Var->Name] = Var;
    for (const Parameter &Item : Kernel->Parameters)
      for (Variable *Var : writtenVariables({makeLeaf(Item.Argument)}))
        Results[Var->Name] = Var;
  }
  return Results;
}

static bool canChain(const Region &Code) {
  return Code.Reached == Phase::Outlined && isBare(Code) && isOneLaunch(Code.Statements) &&
         llvm::all_of(llvm::make_second_range(resultsOf(Code)), [](const Variable *Var) {
           return (Var->Ty.Kind == Type::Integer || Var->Ty.Kind == Type::Floating) &&
                  Var->Ty.Size <= 8 && !Var->Ty.differsOnHost() && !Var->Ty.IsEnum &&
                  !Var->Ty.IsVolatile && !Var->MayBePresent;
         });
}

/// The scalars that the host needs to launch the kernels, apart from those that it only passes on.
static std::set<std::string> neededByHost(const Region &Code) {
  const Body Copy = clone(Code.Statements);
  Body Trees;
  for (Launch *Kernel : collect<Launch>(Copy)) {
    Kernel->Inner = Kernel->Prelude;
    for (const Parameter &Item : Kernel->Parameters)
      if (const Variable *Var = Item.Argument->loadedVariable(); !Var || Var->Name != Item.Name)
        Trees.push_back(makeLeaf(Item.Argument));
    Kernel->Parameters.clear();
  }
  for (const DataClause &Item : Code.Clauses)
    Trees.push_back(makeLeaf(Item.Section));
  llvm::append_range(Trees, Copy);
  std::set<std::string> Names;
  for (const Variable *Var : freeVariables(Trees))
    Names.insert(Var->Name);
  return Names;
}

static Type lateType(const Type &Ty) { return Type::opaque("acc2cuda::Late<" + Ty.Name + ">"); }

static StmtRef declaration(const std::string &Declarator, const ExprRef &Value) {
  return makeLeaf(code(Declarator + " = {}", {Value}));
}

static std::string asSections(const std::map<std::string, Variable *> &Scalars) {
  std::vector<std::string> Sections;
  for (const std::string &Name : llvm::make_first_range(Scalars))
    Sections.push_back("acc2cuda::whole(" + Name + ")");
  return "{" + llvm::join(Sections, ", ") + "}";
}

namespace {

/// Does the interlude ahead of the host, with a new variable for each value.
class EarlyStart {
public:
  EarlyStart(Region &Code, Region &Later) : Code(Code), Later(Later) {
    for (const auto &[Name, Total] : resultsOf(Code, /*OnlyTotals=*/true))
      Late.insert(Current[Name] = Total);
    Totals = Late;
    for (const StmtRef &Step : Code.Interlude)
      evaluate(*llvm::cast<Leaf>(*Step).Code);
    for (const Variable *Var : freeVariables(Later.Statements))
      Wanted.insert(Var->Name);
    Wanted.insert(Needed.begin(), Needed.end());
  }

  bool isPossible() const {
    const auto HasSameValue = [&](const DataClause &Item) {
      return onlyMaps(Item) ||
             (Item.Kind == DataClause::Action::Borrow && Current.count(Item.Var->Name) == 0);
    };
    return llvm::all_of(Later.Clauses, HasSameValue) &&
           llvm::none_of(Needed, [&](const std::string &Name) { return isLate(Name); });
  }

  bool isLate(const std::string &Name) const {
    return Current.count(Name) != 0 && Late.contains(Current.at(Name));
  }

  /// \p Names are all that the text of the later region has.
  Body statements(llvm::ArrayRef<std::string> Names) {
    Wanted.insert(Names.begin(), Names.end());
    const std::map<std::string, Variable *> Results = resultsOf(Later);
    for (const auto &[Name, Var] : Results)
      if (Current.count(Name) == 0)
        define(*Var, code(Name));
    Body Bindings;
    for (const auto &[Name, Var] : Current)
      if (Wanted.count(Name) != 0)
        Bindings.push_back(bind(Name, Var));
    Body Statements = Stores.empty() ? Body() : scalarKernel();
    std::set<std::string> Sections;
    addSections(Later, Sections);
    std::map<std::string, Variable *> Borrowed;
    for (const DataClause &Item : Later.Clauses)
      if (!onlyMaps(Item))
        Borrowed[Item.Var->Name] = Item.Var;
    ExprRef Test = sharingTest(Code, Sections);
    if (!Borrowed.empty())
      Test = code("{} && " + Code.Handle + ".lacks(" + asSections(Borrowed) + ")", {Test});
    const StmtRef Launches = makeLeaf(code(llvm::StringRef(printForHost(Later)).rtrim().str()));
    llvm::cast<Leaf>(*Launches).IsWhole = true;
    Bindings.push_back(makeIf(
        Test, {Launches, makeLeaf(code(Code.Handle + ".handOver(" + asSections(Results) + ")"))}));
    Statements.push_back(makeScope(Bindings));
    return withDefinitions(OnHost, Statements);
  }

private:
  void evaluate(const Expr &Assignment) {
    ExprRef Value = Assignment.Operands.back();
    for (const Variable *Var : freeVariables({makeLeaf(Value)}))
      if (const auto Found = Current.find(Var->Name); Found != Current.end())
        Value = rebind(Value, Var, Found->second);
    define(*Assignment.Operands.front()->Var, Value);
  }

  void define(const Variable &Target, const ExprRef &Value) {
    Variable *New = Code.addTemporary(Target.Name + "_early", Target.Ty.withConst(true));
    const bool IsLate = llvm::any_of(Late, [&](const Variable *Var) { return uses(Value, Var); });
    (IsLate ? OnDevice : OnHost).push_back(makeDeclare(New, Value));
    if (IsLate)
      Late.insert(New);
    Current[Target.Name] = New;
  }

  /// Hides the host's variable from the text of the later region.
  StmtRef bind(const std::string &Name, Variable *Value) {
    const Type Ty = Value->Ty.withConst(false);
    if (!Late.contains(Value))
      return declaration(Ty.declare(Name), name(Value));
    // Each value has eight bytes of its own.
    const std::string Cell =
        "(" + Ty.Name + " *)(" + cells() + " + " + std::to_string(Stores.size()) + ")";
    Stores.push_back(makeLeaf(code("*" + Cell + " = {}", {name(Value)})));
    return makeLeaf(code("const " + lateType(Ty).declare(Name) + "(" + Cell + ")"));
  }

  const std::string &cells() { return Cells = Cells.empty() ? Code.freshName("scalars") : Cells; }

  Body scalarKernel() {
    const auto Kernel = std::make_shared<Launch>();
    Kernel->Where = Code.Where;
    Kernel->Name = Code.freshName(collect<Launch>(Code.Statements).back()->Name + "_scalars");
    Kernel->Purpose = "What the host works out before line " + std::to_string(Later.Where.Line);
    Kernel->Grid = call("acc2cuda::Grid", {constant(1)});
    Kernel->Block = call("acc2cuda::Block", {constant(1)});
    const Body Work = withDefinitions(OnDevice, Stores);
    for (Variable *Var : freeVariables(Work)) {
      if (!Totals.contains(Var)) {
        Kernel->Parameters.push_back({Var->Ty, Var->Name, name(Var)});
        continue;
      }
      const std::string Name = Code.freshName(Var->Name + "_late");
      Kernel->Parameters.push_back(
          {lateType(Var->Ty), Name, call(Code.Handle + ".keptTotal", {name(Var)})});
      Kernel->Inner.push_back(
          declaration(Var->Ty.withConst(true).declare(Var->Name), code(Name + ".get()")));
    }
    llvm::append_range(Kernel->Inner, Work);
    const Type Pointer = Type::derived(Type::Pointer, Type::longLong());
    Kernel->Parameters.push_back({Pointer, Cells, code(Cells)});
    return {declaration(Pointer.declare(Cells),
                        call(Code.Handle + ".workspace<long long>",
                             {constant(static_cast<std::int64_t>(Stores.size()))})),
            Kernel};
  }

  Region &Code;
  Region &Later;
  std::set<std::string> Needed = neededByHost(Later), Wanted;
  /// What each name that has changed stands for.
  std::map<std::string, Variable *> Current;
  /// The values that only the device knows yet, and the totals among them.
  VariableSet Late, Totals;
  /// The definitions of the values, and what puts the late ones into their cells.
  Body OnHost, OnDevice, Stores;
  std::string Cells;
};

} // namespace

/// Lets the kernels take those of their scalars from the device's memory that may still be there.
static void passLate(Region &Later, const EarlyStart &Start) {
  for (Launch *Kernel : collect<Launch>(Later.Statements)) {
    Body Prologue;
    for (Parameter &Item : Kernel->Parameters) {
      if (!Start.isLate(Item.Name))
        continue;
      const std::string Name = Later.freshName(Item.Name + "_late");
      Prologue.push_back(declaration(Item.Ty.declare(Item.Name), code(Name + ".get()")));
      Item = {lateType(Item.Ty), Name, Item.Argument};
    }
    Kernel->Inner.insert(Kernel->Inner.begin(), Prologue.begin(), Prologue.end());
  }
}

void keepTotals(Region &Code, PassContext &Context) {
  const HostStmt *Next = Context.Host.of(Code).AfterInterlude;
  const std::map<std::string, Variable *> Totals = resultsOf(Code, /*OnlyTotals=*/true);
  if (!Next || Totals.empty())
    return;
  Region &Later = *Next->Directive;
  // Otherwise skip-waits has seen to it.
  const bool Waits = !Code.Interlude.empty() || llvm::any_of(Next->Names, [&](const auto &Name) {
    return Totals.count(Name) != 0;
  });
  if (!Waits || Later.IsFollower || Later.Handle != Code.Handle || !canChain(Code) ||
      !canChain(Later))
    return;
  EarlyStart Start(Code, Later);
  if (!Start.isPossible() ||
      llvm::any_of(Next->NamesInClauses, [&](const auto &Name) { return Start.isLate(Name); }))
    return;
  passLate(Later, Start);
  Code.GeneratedNames.insert(Later.GeneratedNames.begin(), Later.GeneratedNames.end());
  const StmtRef Early =
      makeIf(call(Code.Handle + ".mayStartNext", {}), Start.statements(Next->Names));
  Early->Comments =
      "// The region at line " + std::to_string(Later.Where.Line) + " need not wait for the host.";
  Code.Statements.insert(Code.Statements.begin(), makeLeaf(call(Code.Handle + ".keepTotals", {})));
  Code.Statements.push_back(Early);
  Code.StartsEarly = &Later;
  Later.Statements = {
      makeIf(code("!" + Later.Handle + ".wasStartedEarly(" + asSections(resultsOf(Later)) + ")"),
             Later.Statements)};
  Context.Report.remark(Later.Where, "region starts without waiting for the host to get the totals "
                                     "of line " +
                                         std::to_string(Code.Where.Line) +
                                         ", whenever the data of both is present");
}

} // namespace acc2cuda::transforms
