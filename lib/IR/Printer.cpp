#include "IR/Printer.h"
#include "IR/Walk.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace acc2cuda::ir {

const char *spelling(Axis Which) {
  static constexpr const char *Spellings[] = {"x", "y", "z", "xyz", ""};
  return Spellings[static_cast<int>(Which)];
}

std::string describe(const Levels &Which) {
  std::vector<std::string> Words;
  for (const auto &[Word, Item] : {std::pair("gang", Which.Gang), std::pair("worker", Which.Worker),
                                   std::pair("vector", Which.Vector)})
    if (Item.IsOn)
      Words.push_back(Word +
                      (Item.Size && Item.Size->constant() ? "(" + Item.Size->Text + ")" : ""));
  return llvm::join(Words, " ");
}

std::string describe(const Mapping &Map) {
  std::vector<std::string> Words;
  if (Map.Blocks != Axis::None)
    Words.push_back(std::string("blockIdx.") + spelling(Map.Blocks));
  if (Map.Threads != Axis::None)
    Words.push_back(std::string("threadIdx.") + spelling(Map.Threads));
  if (Map.IsCollapsed)
    Words.emplace_back("in one sequence with the loop round it");
  if (Map.PerThread > 1)
    Words.push_back(std::to_string(Map.PerThread) + " iterations a thread");
  return llvm::join(Words, ", ");
}

static std::string describe(const std::vector<Reduction> &List) {
  std::string Text;
  for (const Reduction &Item : List)
    Text += std::string(" reduction(") + spelling(Item.Op) + ":" + Item.Var->Name + ")";
  return Text;
}

static std::string attributesOf(const Loop &Node) {
  static constexpr const char *Modes[] = {"seq", "auto", "independent"};
  std::string Text = Modes[static_cast<int>(Node.Mode)];
  if (const Levels &Shown = Node.Given.any() ? Node.Given : Node.Asked; Shown.any())
    Text += " " + describe(Shown);
  Text += describe(Node.Reductions) + (Node.JoinsParent ? " joined" : "") +
          (Node.Needs.empty() ? "" : " tested") + (Node.Map.HasNarrowCounter ? " narrow" : "");
  if (const std::string Where = describe(Node.Map); !Where.empty())
    Text += " on " + Where;
  return Text;
}

std::string headOf(const Stmt &Node) {
  if (const auto *Simple = llvm::dyn_cast<Leaf>(&Node))
    return Simple->Code->Text + (Simple->IsWhole ? "" : ";");
  if (const auto *Choice = llvm::dyn_cast<If>(&Node))
    return "if (" + Choice->Condition->Text + ")";
  if (const auto *Item = llvm::dyn_cast<Declare>(&Node)) {
    if (Item->isSpelled())
      return Item->Init ? Item->Init->Text : Item->Text;
    return Item->usualStart() + (Item->Init ? Item->value()->Text : "") + ";";
  }
  const LoopHeader &Header = llvm::cast<Loop>(Node).Header;
  const std::string &Name = Header.Index->Name;
  return "for (" + (Header.DeclaresIndex ? Header.Index->Ty.declare(Name) : Name) + " = " +
         Header.First->Text + "; " + Header.Test->Text + "; " + Header.Advance->Text + ")";
}

namespace {

class Printer {
public:
  explicit Printer(const PrintOptions &Options) : Options(Options) {}

  void body(const Body &Statements) {
    for (const StmtRef &Node : Statements) {
      for (const llvm::StringRef Comment : llvm::split(Node->Comments, '\n'))
        // In the column of a `#line` after it, a comment would be laid out as part of that.
        if (!Comment.empty())
          line((Options.LineFile.empty() ? "" : " ") + Comment.str());
      if (!Options.LineFile.empty() && Node->Where.Line != 0)
        Text += "#line " + std::to_string(Node->Where.Line) + " " + quoted(Options.LineFile) + "\n";
      llvm::TypeSwitch<const Stmt *>(Node.get())
          .Case<Leaf, Declare, Jump, Barrier, Scope, If, Repeat, Loop, Launch>(
              [&](const auto *Typed) { statement(*Typed); });
      if (!Node->TrailingComment.empty())
        Text.insert(Text.size() - 1, " " + Node->TrailingComment);
    }
  }

  std::string Text;

private:
  void line(const std::string &Line) { Text += std::string(2 * Depth, ' ') + Line + "\n"; }

  void nested(const Body &Statements) {
    ++Depth;
    body(Statements);
    --Depth;
  }

  void braced(const std::string &Head, const Body &Statements, const std::string &Tail = "") {
    line(Head + (Head.empty() ? "{" : " {"));
    nested(Statements);
    line("}" + Tail);
  }

  void statement(const Leaf &Node) { line(headOf(Node)); }
  void statement(const Declare &Node) { line(headOf(Node)); }
  void statement(const Jump &Node) { line(Node.IsBreak ? "break;" : "continue;"); }
  void statement(const Scope &Node) { braced("", Node.Inner); }
  void statement(const Repeat &Node) {
    braced(Node.Head->Text, Node.Inner, Node.Tail ? Node.Tail->Text : "");
  }

  void statement(const Barrier &Node) {
    line(Node.Among == Team::Gang ? "__syncthreads();" : "acc2cuda::syncWorker();");
  }

  void statement(const If &Node, const std::string &Before = "") {
    line(Before + headOf(Node) + " {");
    nested(Node.Inner);
    const If *Next = Node.Else.size() == 1 ? llvm::dyn_cast<If>(Node.Else.front().get()) : nullptr;
    if (Next && Next->Comments.empty())
      statement(*Next, "} else ");
    else if (!Node.Else.empty())
      braced("} else", Node.Else);
    else
      line("}");
  }

  void statement(const Loop &Node) {
    if (Options.Annotates)
      line("[" + attributesOf(Node) + "]");
    if (!Node.UnrollHint.empty())
      line(Node.UnrollHint);
    braced(headOf(Node), withPrivates(Node));
  }

  void statement(const Launch &Node) {
    body(Node.Prelude);
    if (Options.LaunchText) {
      line(Options.LaunchText(Node));
      return;
    }
    std::string Head = "launch" + describe(Node.Reductions);
    if (Node.Grid)
      Head += " <" + Node.Grid->Text + ", " + Node.Block->Text + ">";
    braced(Head, Node.Inner);
  }

  const PrintOptions &Options;
  std::size_t Depth = 0;
};

} // namespace

std::string print(const Body &Statements, const PrintOptions &Options) {
  Printer Out(Options);
  Out.body(Statements);
  return Out.Text;
}

std::string templateList(const Region &Code, const Launch &Kernel, const std::string &First,
                         const std::string &Before) {
  std::vector<std::string> Names(Kernel.UnaliasedTest ? 1 : 0, First);
  for (const std::string &Name : Code.TypeParameters)
    Names.push_back(Before + Name);
  return Names.empty() ? "" : "<" + llvm::join(Names, ", ") + ">";
}

std::string printForHost(const Region &Code) {
  PrintOptions Options;
  Options.LaunchText = [&](const Launch &Kernel) {
    const auto Entry = [&](const char *Unaliased) {
      return Kernel.Name + templateList(Code, Kernel, Unaliased);
    };
    std::vector<std::string> Arguments{Entry(""), Kernel.Grid->Text, Kernel.Block->Text};
    if (Kernel.UnaliasedTest)
      Arguments.front() =
          Kernel.UnaliasedTest->Text + " ? &" + Entry("true") + " : &" + Entry("false");
    for (const Parameter &Item : Kernel.Parameters)
      Arguments.push_back(Item.Argument->Text);
    // What a kernel prints must come before what the host prints next.
    const std::string Wait = hasEffects(Kernel.Inner) ? "\n" + Code.Handle + ".wait();" : "";
    return Code.Handle + ".launch(" + llvm::join(Arguments, ", ") + ");" + Wait;
  };
  return print(Code.Aliases) + print(Code.Statements, Options);
}

std::string dump(const Region &Code) {
  std::string Text =
      "region at line " + std::to_string(Code.Where.Line) + describe(Code.Reductions) + "\n";
  for (const DataClause &Item : Code.Clauses)
    Text += std::string(spelling(Item.Kind)) + " " +
            (Item.Section ? Item.Section->Text : Item.Var->Name) + "\n";
  PrintOptions Options;
  Options.Annotates = true;
  return Text + print(Code.Statements, Options);
}

} // namespace acc2cuda::ir
