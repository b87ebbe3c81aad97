// Reads the text that Writer.cpp writes. After an error it only unwinds.
#include "IR/Operators.h"
#include "IR/Text/Fields.h"
#include "IR/Text/Lexer.h"
#include "IR/Text/Text.h"
#include "IR/Verifier.h"
#include "Support/Stack.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::ir::text {

using llvm::StringRef;

static StmtRef makeStatement(StmtKind Kind) {
  const std::function<StmtRef()> Makers[] = {std::make_shared<Leaf>,     std::make_shared<Declare>,
                                             std::make_shared<Jump>,     std::make_shared<Barrier>,
                                             std::make_shared<Scope>,    std::make_shared<If>,
                                             std::make_shared<Versions>, std::make_shared<Repeat>,
                                             std::make_shared<Loop>,     std::make_shared<Launch>};
  return Makers[static_cast<int>(Kind)]();
}

namespace {

class Reader {
public:
  Reader(StringRef Text, Module &Program) : Tokens(Text), Program(Program) {}

  /// Returns the error, or nothing.
  std::string run() {
    std::size_t Regions = 0;
    while (Tokens.takeIf("region"))
      region(++Regions);
    if (Regions < Program.Regions.size())
      Tokens.failExpecting("region " + llvm::Twine(Regions + 1));
    Code = nullptr;
    std::size_t Defined = 0;
    while (Tokens.takeIf("function"))
      function(++Defined);
    if (Defined < Program.Functions.size())
      Tokens.failExpecting("function " + llvm::Twine(Defined + 1));
    Tokens.expect("module");
    readFields(Program, ";");
    if (!Tokens.peek().empty())
      Tokens.failExpecting("the end of the text");
    return Tokens.failure();
  }

private:
  /// Counts a level of nesting while it lives.
  llvm::SaveAndRestore<unsigned> deeper() {
    // The front end's limit is for expressions, and each of those may be several nodes.
    if (Depth == 4 * support::DeepestNesting)
      Tokens.fail(Tokens.peek(), "this is nested too deeply");
    return {Depth, Depth + 1};
  }

  /// Returns false if \p Key is none of the table's.
  template <typename Table, typename Node> bool readField(StringRef Key, Node &Item) {
    bool IsKnown = false;
    fields(Of<Table>(), [&](auto Name, auto Member) {
      using Field = std::decay_t<decltype(Item.*Member)>;
      if constexpr (std::is_same_v<decltype(Name), Inline>) {
        IsKnown = IsKnown || readField<Field>(Key, Item.*Member);
      } else if (Key == Name && !std::exchange(IsKnown, true)) {
        if constexpr (std::is_same_v<Field, bool>)
          Item.*Member = true;
        if (Tokens.takeIf("=") || !std::is_same_v<Field, bool>)
          read(Item.*Member);
      }
    });
    return IsKnown;
  }

  template <typename... Tables, typename Node> void readAnyField(Node &Item) {
    const StringRef Key = Tokens.isAtWord() ? Tokens.take() : Tokens.peek().take_front(0);
    if (Key.empty() && Tokens.peek() != "{")
      Tokens.failExpecting("a field");
    else if (!(readField<Tables>(Key, Item) || ...))
      Tokens.fail(Key, Key.empty() ? "no statements belong here"
                                   : "there is no field '" + Key.str() + "' here");
  }

  template <typename Node> void readFields(Node &Item, StringRef End) {
    while (Tokens.isBefore(End))
      readAnyField<Node>(Item);
  }

  void expectNumber(std::size_t Number) { Tokens.expect(std::to_string(Number)); }

  void region(std::size_t Number) {
    const StringRef Start = Tokens.peek();
    Code = &regionAt(CodeNumber = Number);
    Names.clear();
    expectNumber(Number);
    read(Code->Kind);
    if (Tokens.takeIf("variables"))
      for (Tokens.expect("{"); Tokens.isBefore("}");)
        declaration();
    readFields(*Code, ";");
    if (const std::string Problem = Tokens.hasFailed() ? "" : verify(*Code); !Problem.empty())
      Tokens.fail(Start, "in this region, " + Problem);
  }

  void declaration() {
    if (!Tokens.peek().starts_with("%"))
      Tokens.failExpecting("a variable");
    const StringRef Name = Tokens.take().substr(1);
    if (Variable *Known = Names.lookup(Name)) {
      while (Tokens.isBefore(";"))
        readAnyField<VariableLinks>(*Known);
      return;
    }
    Variable New;
    New.Name = Name.split('.').first.str();
    read(New.Ty);
    readFields(New, ";");
    Names[Name] = Code->addVariable(std::move(New));
  }

  void function(std::size_t Number) {
    expectNumber(Number);
    Function &Item = functionAt(Number);
    while (Tokens.isAtWord())
      readAnyField<Function>(Item);
    Tokens.expect("{");
    read(Item.Body);
    Tokens.expect("}");
    Tokens.expect(";");
  }

  /// A region may name one that comes later.
  Region &regionAt(std::size_t Number) {
    while (Program.Regions.size() < Number)
      Program.addRegion();
    return Program.Regions[Number - 1];
  }

  /// A call may come before its function.
  Function &functionAt(std::size_t Number) {
    Program.Functions.resize(std::max(Number, Program.Functions.size()));
    return Program.Functions[Number - 1];
  }

  /// From 1 to \p Most, or else zero.
  std::size_t number(std::size_t Most, const char *Wanted) {
    std::size_t Number = 0;
    const bool Fits = !Tokens.peek().getAsInteger(10, Number) && Number >= 1 && Number <= Most;
    if (!Fits)
      Tokens.failExpecting(Wanted);
    Tokens.take();
    return Fits ? Number : 0;
  }

  void read(Function *&Item) {
    if (const std::size_t Number = number(Tokens.size(), "the number of a function"))
      Item = &functionAt(Number);
  }

  void read(Region *&Item) {
    // Each region takes more bytes than this.
    const std::size_t Most = Code ? Tokens.size() / 16 : Program.Regions.size();
    if (const std::size_t Number = number(Most, "the number of a region"))
      Item = &regionAt(Number);
  }

  void read(std::string &Text) { Text = Tokens.takeString(); }

  void read(Location &Where) {
    read(Where.Line);
    Where.Encoded = Code ? CodeNumber : 0;
  }

  Variable *variableNamed() {
    Variable *Var = Names.lookup(Tokens.peek().substr(1));
    if (!Var)
      Tokens.failExpecting("a variable of this region");
    Tokens.take();
    return Var;
  }

  void read(Variable *&Var) { Var = Tokens.takeIf("none") ? nullptr : variableNamed(); }
  void read(const Variable *&Var) { Var = Tokens.takeIf("none") ? nullptr : variableNamed(); }

  void read(std::shared_ptr<const Type> &Element) {
    Type Ty;
    read(Ty);
    Element = std::make_shared<Type>(std::move(Ty));
  }

  void read(Type &Ty) {
    const auto Level = deeper();
    const StringRef Start = Tokens.peek();
    const auto *Common =
        llvm::find_if(commonTypes(), [&](const auto &Row) { return Tokens.takeIf(Row.first); });
    if (Common == commonTypes().end())
      read(Ty.Kind);
    Ty = Common != commonTypes().end() ? Common->second : usualType(Ty.Kind);
    if (Tokens.takeIf("<"))
      readFields(Ty, ">");
    if ((Ty.Element != nullptr) != (Ty.Kind >= Type::Pointer && Ty.Kind <= Type::Array))
      Tokens.fail(Start,
                  "a pointer, a reference and an array are 'of' a type, and nothing else is");
  }

  ExprRef shortForm() {
    const StringRef Token = Tokens.peek();
    if (Token.starts_with("\""))
      return code(Tokens.takeString());
    if (Token.starts_with("%") || Token.starts_with("$")) {
      Variable *Var = variableNamed();
      if (!Var || Token.front() == '$')
        return Var ? variable(Var) : nullptr;
      Operation Load = *name(Var);
      Load.Where = Statement;
      return make(std::move(Load));
    }
    std::int64_t Value = 0;
    if (Token.getAsInteger(10, Value))
      Tokens.failExpecting("an expression");
    Tokens.take();
    return constant(Value);
  }

  void read(ExprRef &Result) {
    const auto Level = deeper();
    const StringRef Start = Tokens.peek();
    if (!Tokens.takeIf("(")) {
      Result = Tokens.takeIf("none") ? nullptr : shortForm();
      return;
    }
    Operation Node;
    read(Node.Kind);
    Node.Where = Statement;
    const std::optional<ValueType> Ty =
        Tokens.isAtWord() ? valueTypeFor(Tokens.peek()) : std::nullopt;
    if (Ty)
      Tokens.take();
    while (Tokens.isAtWord())
      readAnyField<Operation>(Node);
    while (Tokens.isBefore(")"))
      read(Node.Operands.emplace_back());
    if (const char *Problem = Tokens.hasFailed() ? nullptr : problemWith(Node))
      Tokens.fail(Start, llvm::Twine("this '") + infoOf(Node.Kind).Name + "' " + Problem);
    if (Tokens.hasFailed())
      return;
    Node.Ty = Ty.value_or(usualType(Node));
    Result = make(std::move(Node));
    if (Result->Mistyped)
      Tokens.fail(Start, Result->Mistyped);
    // A pattern may repeat its operands, and so double the text at each level.
    else if (Result->Text.size() > 4 * Tokens.size())
      Tokens.fail(Start, "the text of this expression is too long");
  }

  void read(Body &Statements) {
    const auto Level = deeper();
    for (Tokens.expect("{"); Tokens.isBefore("}");) {
      const StringRef Start = Tokens.peek();
      StmtKind Kind{};
      read(Kind);
      Stmt &Node = *Statements.emplace_back(makeStatement(Kind));
      const llvm::SaveAndRestore Outer(Statement);
      withOwnClass(Node, [&](auto &Typed) {
        while (Tokens.isBefore(";")) {
          Statement = Node.Where;
          readAnyField<Stmt, std::decay_t<decltype(Typed)>>(Typed);
        }
      });
      if (const char *Problem = Tokens.hasFailed() ? nullptr : missingPart(Node))
        Tokens.fail(Start, Problem);
    }
  }

  void read(HostStmt &Node) {
    const auto Level = deeper();
    read(Node.Kind);
    readFields(Node, ";");
  }

  void read(std::vector<HostStmt> &Parts) {
    for (Tokens.expect("{"); Tokens.isBefore("}");)
      read(Parts.emplace_back());
  }

  template <typename T> void read(std::optional<T> &Item) { read(Item.emplace()); }

  template <typename Kind> std::size_t word() {
    const llvm::ArrayRef<StringRef> Words = wordList<Kind>();
    const auto *Found = llvm::find(Words, Tokens.peek());
    if (Found == Words.end())
      Tokens.failExpecting("one of '" + wordsOf(Of<Kind>()) + "'");
    Tokens.take();
    return Found == Words.end() ? 0 : Found - Words.begin();
  }

  void read(decltype(Scheme::Plan) &Plan) {
    const decltype(Scheme::Plan) Plans[] = {OrderedRuns(), Contraction(), Transpose(), AllPairs(),
                                            Packets(),     Scan(),        Wavefront(), Lines(),
                                            Patches(),     WholeGangs()};
    static_assert(std::extent_v<decltype(Plans)> == std::variant_size_v<decltype(Scheme::Plan)>);
    Plan = Plans[word<decltype(Scheme::Plan)>()];
    std::visit([&](auto &Chosen) { read(Chosen); }, Plan);
  }

  template <typename Element, typename List> void readList(List &Items) {
    Tokens.expect("[");
    for (bool IsFirst = true; Tokens.isBefore("]"); IsFirst = false) {
      if (!IsFirst)
        Tokens.expect(",");
      Element Next{};
      read(Next);
      Items.insert(Items.end(), std::move(Next));
    }
  }

  template <typename Key, typename Mapped> void read(std::map<Key, Mapped> &Items) {
    readList<std::pair<Key, Mapped>>(Items);
  }

  template <typename Key, typename Mapped> void read(llvm::MapVector<Key, Mapped> &Items) {
    std::vector<std::pair<Key, Mapped>> Pairs;
    read(Pairs);
    for (const auto &Pair : Pairs)
      Items.insert(Pair);
  }

  template <typename T> void read(T &Item) {
    if constexpr (std::is_same_v<T, bool>) {
      Item = Tokens.takeIf("true");
      if (!Item)
        Tokens.expect("false");
    } else if constexpr (std::is_enum_v<T>) {
      Item = static_cast<T>(word<T>());
    } else if constexpr (std::is_integral_v<T>) {
      if (Tokens.peek().getAsInteger(10, Item))
        Tokens.failExpecting("a number that fits this field");
      Tokens.take();
    } else if constexpr (IsTuple<T>) {
      StringRef Before = "[";
      std::apply(
          [&](auto &...Each) { ((Tokens.expect(std::exchange(Before, ",")), read(Each)), ...); },
          Item);
      Tokens.expect("]");
    } else if constexpr (IsList<T>) {
      readList<typename T::value_type>(Item);
    } else {
      Tokens.expect("<");
      readFields(Item, ">");
    }
  }

  Lexer Tokens;
  Module &Program;
  /// Null outside any.
  Region *Code = nullptr;
  std::size_t CodeNumber = 0;
  llvm::StringMap<Variable *> Names;
  /// Where the current statement is, and so each of its expressions that does not say.
  Location Statement;
  unsigned Depth = 0;
};

} // namespace

} // namespace acc2cuda::ir::text

namespace acc2cuda::ir {

llvm::Expected<std::unique_ptr<Module>> parseModule(llvm::StringRef Text) {
  auto Program = std::make_unique<Module>();
  if (const std::string Failure = text::Reader(Text, *Program).run(); !Failure.empty())
    return llvm::createStringError(Failure);
  return Program;
}

} // namespace acc2cuda::ir
