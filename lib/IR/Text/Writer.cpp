// Writes each node as its word and the fields that differ from those of a new node.
#include "IR/Operators.h"
#include "IR/Printer.h"
#include "IR/Text/Fields.h"
#include "IR/Text/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::ir::text {

template <typename Kind> static std::string wordAt(std::size_t Position) {
  return wordList<Kind>()[Position].str();
}

static std::string indented(llvm::StringRef Lines) {
  return llvm::join(llvm::split(Lines, '\n'), "\n  ");
}

/// The parts on one line if they fit, and else on as few as they need.
static std::string filled(const std::vector<std::string> &Parts, llvm::StringRef Separator = "") {
  constexpr std::size_t Widest = 88;
  std::string Text;
  std::size_t Column = 0;
  for (const llvm::StringRef Part : Parts) {
    const bool HasBraces = Part.ends_with("\n}");
    const bool Breaks = Column + Part.size() > Widest && !HasBraces;
    Text += Text.empty() ? "" : Separator.str() + (Breaks ? "\n    " : " ");
    Text += HasBraces ? Part.str() : indented(indented(Part));
    Column = Text.size() - (Text.rfind('\n') + 1);
  }
  return Text;
}

static std::string braced(const std::vector<std::string> &Lines) {
  return "{" + indented("\n" + llvm::join(Lines, "\n")) + "\n}";
}

namespace {

class Writer {
public:
  std::string module(const Module &Program) {
    for (const auto &[Position, Code] : llvm::enumerate(Program.Regions))
      Numbers[&Code] = Position + 1;
    for (const auto &[Position, Item] : llvm::enumerate(Program.Functions))
      Numbers[&Item] = Position + 1;
    std::string Text = "// acc2cuda's IR. Its text may change in any release.\n\n";
    for (const Region &Code : Program.Regions)
      Text += region(Code) + ";\n\n";
    for (const Function &Item : Program.Functions)
      Text += filled(withFields({"function", value(&Item)}, Item)) + " " +
              braced({value(Item.Body) + ";"}) + ";\n\n";
    return Text + filled(withFields({"module"}, Program)) + ";\n";
  }

private:
  template <typename Table, typename Node>
  void addFields(const Node &Item, const Node &Usual, std::vector<std::string> &Parts) {
    fields(Of<Table>(), [&](auto Key, auto Member) {
      using Field = std::decay_t<decltype(Item.*Member)>;
      if constexpr (std::is_same_v<decltype(Key), Inline>) {
        addFields<Field>(Item.*Member, Usual.*Member, Parts);
      } else if (const std::string Text = value(Item.*Member); Text != value(Usual.*Member)) {
        const std::string Name = Key;
        if (std::is_same_v<Field, bool> && Text == "true")
          Parts.push_back(Name);
        else
          Parts.push_back(Name + (Name.empty() ? "" : Text.front() == '{' ? " " : "=") + Text);
      }
    });
  }

  template <typename Node>
  std::vector<std::string> withFields(std::vector<std::string> Parts, const Node &Item,
                                      const Node &Usual = Node()) {
    addFields<Node>(Item, Usual, Parts);
    return Parts;
  }

  std::string region(const Region &Code) {
    Names.clear();
    Counts.clear();
    std::vector<std::string> Parts = withFields({}, Code);
    std::vector<std::string> Declarations;
    std::vector<std::string> Links;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t Next = 0; Next < Names.size(); ++Next) {
      const auto [Var, Name] = Names.begin()[Next];
      Variable Usual;
      Usual.Name = llvm::StringRef(Name).drop_front().split('.').first.str();
      Declarations.push_back(filled(withFields({Name, value(Var->Ty)}, *Var, Usual)) + ";");
      std::vector<std::string> Own{Name};
      addFields<VariableLinks>(*Var, Usual, Own);
      if (Own.size() > 1)
        Links.push_back(filled(Own) + ";");
    }
    llvm::append_range(Declarations, Links);
    std::string Head = "region " + value(&Code) + " " + value(Code.Kind);
    Parts.insert(Parts.begin(), Head + (Names.empty() ? "" : " variables " + braced(Declarations)));
    return filled(Parts);
  }

  std::string value(const std::string &Text) { return quoted(Text); }
  std::string value(Location Where) { return std::to_string(Where.Line); }
  std::string value(const Region *Code) { return numberOf(Code); }
  std::string value(Region *Code) { return numberOf(Code); }
  std::string value(const Function *Item) { return numberOf(Item); }
  std::string value(Function *Item) { return numberOf(Item); }
  std::string numberOf(const void *Item) { return Item ? std::to_string(Numbers[Item]) : "none"; }
  std::string value(Variable *Var) { return value(static_cast<const Variable *>(Var)); }

  /// Variables of one name are told apart by a number.
  std::string value(const Variable *Var) {
    if (!Var)
      return "none";
    const auto [Entry, IsNew] = Names.try_emplace(Var);
    if (IsNew) {
      std::string Word = Var->Name.empty() ? "_" : Var->Name;
      std::replace_if(Word.begin(), Word.end(), std::not_fn(llvm::isAlnum), '_');
      const unsigned Count = ++Counts[Word];
      Entry->second = "%" + Word + (Count == 1 ? "" : "." + std::to_string(Count));
    }
    return Entry->second;
  }

  std::string value(const std::shared_ptr<const Type> &Ty) { return Ty ? value(*Ty) : "none"; }

  std::string value(const Type &Ty) {
    const auto *Common = llvm::find_if(commonTypes(), [&](const auto &Row) {
      return Row.second.Kind == Ty.Kind && Row.second.Name == Ty.Name;
    });
    const bool IsCommon = Common != commonTypes().end();
    const std::string Rest =
        llvm::join(withFields({}, Ty, IsCommon ? Common->second : usualType(Ty.Kind)), " ");
    return (IsCommon ? Common->first.str() : value(Ty.Kind)) +
           (Rest.empty() ? "" : "<" + Rest + ">");
  }

  std::string value(const ExprRef &Code) {
    if (!Code)
      return "none";
    Operation Node = *Code;
    if (Node.Pattern == usualPattern(Node))
      Node.Pattern.clear();
    if (Node.Binds == usualStrength(Node))
      Node.Binds.reset();
    if (Node.Where.Line == Line)
      Node.Where = {};
    Node.IsPlace = false;
    Node.IsPlace = Code->IsPlace && !Node.givesPlace();
    Node.Value = Node.Kind == Expr::Constant ? Node.Value : 0;
    std::vector<std::string> Parts{value(Node.Kind)};
    if (Node.Ty != usualType(Node))
      Parts.push_back(wordFor(Node.Ty));
    Parts = withFields(std::move(Parts), Node);
    for (const ExprRef &Operand : Node.Operands)
      Parts.push_back(value(Operand));
    if (std::optional<std::string> Short = shortForm(Node, Parts))
      return *Short;
    return "(" + llvm::join(Parts, " ") + ")";
  }

  std::optional<std::string> shortForm(const Operation &Node, llvm::ArrayRef<std::string> Parts) {
    if (Node.Kind == Expr::Named && Parts.size() == 2)
      return "$" + value(Node.Var).substr(1);
    if (Node.Kind == Expr::Load && Parts.size() == 2 && Parts.back().front() == '$')
      return "%" + Parts.back().substr(1);
    if (Node.Kind == Expr::Constant && Node.Ty == constant(Node.Value)->Ty &&
        Parts.size() == (Node.Value == 0 ? 2 : 3))
      return std::to_string(Node.Value);
    if (Node.Kind == Expr::Opaque && Node.Operands.empty() && Parts.size() == 2 &&
        !Node.Pattern.empty())
      return quoted(expansionOf(Node));
    return std::nullopt;
  }

  /// The statement as C++, for the reader's eye.
  static std::string commentOn(const StmtRef &Node) {
    constexpr std::size_t Longest = 90;
    const std::string Head = llvm::isa<Leaf, Declare, If, Loop>(*Node) ? headOf(*Node) : "";
    const llvm::StringRef First =
        llvm::StringRef(Head).take_while(llvm::isPrint).take_front(Longest);
    return Head.empty() ? "" : "// " + First.str() + (First.size() < Head.size() ? "...\n" : "\n");
  }

  std::string value(const Body &Statements) {
    std::vector<std::string> Lines;
    for (const StmtRef &Node : Statements) {
      const llvm::SaveAndRestore Current(Line, Node->Where.Line);
      std::vector<std::string> Parts = withFields<Stmt>({value(Node->Kind)}, *Node, Scope());
      withOwnClass(*Node, [&](auto &Typed) { Parts = withFields(std::move(Parts), Typed); });
      Lines.push_back(commentOn(Node) + filled(Parts) + ";");
    }
    return Lines.empty() ? "{}" : braced(Lines);
  }

  std::string value(const HostStmt &Node) { return filled(withFields({value(Node.Kind)}, Node)); }

  std::string value(const std::vector<HostStmt> &Parts) {
    std::vector<std::string> Lines;
    Lines.reserve(Parts.size());
    for (const HostStmt &Part : Parts)
      Lines.push_back(value(Part) + ";");
    return Lines.empty() ? "{}" : braced(Lines);
  }

  template <typename T> std::string value(const std::optional<T> &Item) {
    return Item ? value(*Item) : "none";
  }

  std::string value(const decltype(Scheme::Plan) &Plan) {
    return wordAt<decltype(Scheme::Plan)>(Plan.index()) +
           std::visit([&](const auto &Chosen) { return value(Chosen); }, Plan);
  }

  template <typename T> std::string value(const T &Item) {
    std::vector<std::string> Parts;
    if constexpr (std::is_same_v<T, bool>) {
      return Item ? "true" : "false";
    } else if constexpr (std::is_enum_v<T>) {
      return wordAt<T>(static_cast<std::size_t>(Item));
    } else if constexpr (std::is_integral_v<T>) {
      return std::to_string(Item);
    } else if constexpr (IsTuple<T>) {
      std::apply([&](const auto &...Each) { (Parts.push_back(value(Each)), ...); }, Item);
      return "[" + filled(Parts, ",") + "]";
    } else if constexpr (IsList<T>) {
      for (const auto &Each : Item)
        Parts.push_back(value(Each));
      return "[" + filled(Parts, ",") + "]";
    } else {
      return "<" + filled(withFields({}, Item)) + ">";
    }
  }

  llvm::MapVector<const Variable *, std::string> Names;
  std::map<std::string, unsigned> Counts;
  std::map<const void *, unsigned> Numbers;
  /// That of the current statement, which its expressions need not repeat.
  unsigned Line = 0;
};

} // namespace

} // namespace acc2cuda::ir::text

std::string acc2cuda::ir::toText(const Module &Program) { return text::Writer().module(Program); }
