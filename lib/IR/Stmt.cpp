#include "IR/Stmt.h"

#include "IR/Operators.h"
#include "acc2cuda/Launch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace acc2cuda::ir {

const char *spelling(Hint::Clause Kind) {
  static constexpr const char *Spellings[] = {"global",     "constant",   "noconstant", "texture",
                                              "notexture",  "sharedRO",   "sharedRW",   "noshared",
                                              "registerRO", "registerRW", "noregister"};
  return Spellings[Kind];
}

const Hint *Launch::hintFor(const std::string &Variable,
                            std::initializer_list<Hint::Clause> Kinds) const {
  const auto Found = llvm::find_if(Hints, [&](const Hint &Item) {
    return Item.Name == Variable && llvm::is_contained(Kinds, Item.Kind);
  });
  return Found == Hints.end() ? nullptr : &*Found;
}

StmtRef makeRepeat(ExprRef Head, std::vector<Variable *> Locals, Body Inner,
                   const std::string &Tail) {
  auto Node = std::make_shared<Repeat>();
  Node->Head = std::move(Head);
  Node->Locals = std::move(Locals);
  Node->Inner = std::move(Inner);
  Node->Tail = Tail.empty() ? nullptr : code(Tail);
  return Node;
}

std::shared_ptr<Loop> makeLoop(Variable *Index, const ExprRef &First, const ExprRef &Limit,
                               std::int64_t Step) {
  auto Node = std::make_shared<Loop>();
  LoopHeader &Header = Node->Header;
  Header.Index = Index;
  Header.First = First;
  Header.Limit = Limit;
  Header.Step = constant(Step);
  Header.HasIntLimit = Index->Ty.IsSigned && Index->Ty.Size <= 4;
  Header.Test = operation(Expr::Less, ValueType::unbounded(), {name(Index), Limit});
  Header.Advance = code("{} += {}", {name(Index), Header.Step});
  Node->Mode = Loop::Order::Independent;
  return Node;
}

StmtRef makeLeaf(ExprRef Code) {
  auto Node = std::make_shared<Leaf>();
  Node->Code = std::move(Code);
  return Node;
}

StmtRef makeDeclare(Variable *Var, const ExprRef &Init) {
  auto Node = std::make_shared<Declare>();
  Node->Var = Var;
  if (Init)
    Node->Init = assign(Var, Var->Ty.IsEnum ? converted(Init, Var->Ty) : Init);
  return Node;
}

void Declare::spell(const std::string &Before, const std::string &After) {
  if (Init)
    Init = respelled(Init, literalPattern(Before) + slot(1) + literalPattern(After));
  else
    Text = Before + After;
}

StmtRef splitInitialiser(Declare &Node) {
  Node.Var->Ty.IsConst = false;
  StmtRef Assignment =
      makeLeaf(respelled(Node.Init, Node.IsDirect ? "{0} = decltype({0}){1}" : ""));
  Assignment->Where = Node.Where;
  Node.Init = nullptr;
  return Assignment;
}

StmtRef makeIf(ExprRef Condition, Body Then, Body Else) {
  auto Node = std::make_shared<If>();
  Node->Condition = std::move(Condition);
  Node->Inner = std::move(Then);
  Node->Else = std::move(Else);
  return Node;
}

StmtRef makeVersions(const std::vector<ExprRef> &Tests, const StmtRef &Preferred, Body Else) {
  auto Node = std::make_shared<Versions>();
  Node->Condition = join(" && ", Tests);
  Node->Inner = {Preferred};
  Node->Else = std::move(Else);
  llvm::append_range(llvm::cast<Launch>(*Preferred).Version.Guards, Tests);
  return Node;
}

StmtRef makeScope(Body Inner) {
  auto Node = std::make_shared<Scope>();
  Node->Inner = std::move(Inner);
  return Node;
}

StmtRef makeBarrier(Team Among) {
  auto Node = std::make_shared<Barrier>();
  Node->Among = Among;
  return Node;
}

static std::optional<std::int64_t> constantTrips(const LoopHeader &Header) {
  const std::int64_t Step = Header.Step->constant().value_or(0);
  if (!Header.First->constant() || !Header.Limit->constant() || Step < 1 || Header.MayWrap ||
      (Header.UnsignedBits != 0 && (Header.First->Value < 0 || Header.Limit->Value < 0)))
    return std::nullopt;
  const std::optional<std::int64_t> Distance =
      Header.CountsDown ? llvm::checkedSub(Header.First->Value, Header.Limit->Value)
                        : llvm::checkedSub(Header.Limit->Value, Header.First->Value);
  if (!Distance)
    return std::nullopt;
  if (*Distance < (Header.IncludesLimit ? 0 : 1))
    return 0;
  return llvm::checkedAdd<std::int64_t>((*Distance - (Header.IncludesLimit ? 0 : 1)) / Step, 1);
}

ExprRef tripCount(const LoopHeader &Header) {
  if (const std::optional<std::int64_t> Trips = constantTrips(Header))
    return constant(*Trips);
  static constexpr const char *Tests[2][2] = {{"Below", "UpTo"}, {"Above", "DownTo"}};
  const std::string Test = Tests[Header.CountsDown][Header.IncludesLimit];
  std::vector<ExprRef> Arguments{Header.First, Header.Limit};
  if (Header.Step->constant() != 1)
    Arguments.push_back(Header.Step);
  if (!Header.MayWrap)
    return call("acc2cuda::trips" + Test, Arguments);
  const std::string Until = Header.CountsDown ? "DownUntil" : "UpUntil";
  return call("acc2cuda::wrappingTrips<" + Header.Index->Ty.Name +
                  ", acc2cuda::Counting::" + (Header.MustMeetLimit ? Until : Test) + ">",
              Arguments);
}

ExprRef blocksFor(const ExprRef &Count, const ExprRef &PerBlock) {
  if (Count->constant() && PerBlock->constant())
    return constant(std::max(acc2cuda::blocksFor(Count->Value, PerBlock->Value), 1LL));
  return PerBlock->constant() == 1 ? Count : call("acc2cuda::blocksFor", {Count, PerBlock});
}

ExprRef indexAfter(const LoopHeader &Header, const ExprRef &Steps) {
  const ExprRef Distance = multiply(Steps, Header.Step);
  const ExprRef Index =
      Header.CountsDown ? subtract(Header.First, Distance) : add(Header.First, Distance);
  return Header.MayWrap ? converted(Index, Header.Index->Ty) : Index;
}

} // namespace acc2cuda::ir
