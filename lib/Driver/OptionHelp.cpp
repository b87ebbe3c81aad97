#include "Driver/OptionTable.h"

namespace acc2cuda::driver {

using llvm::StringRef;

static Arguments spellingsOf(const Option &Row) {
  Arguments Shown;
  for (StringRef Name : llvm::split(Row.Names, ' ')) {
    const bool TakesNext = Name.consume_back("_");
    const bool TakesRest = Name.consume_back("*");
    const char *Rest = TakesRest ? "..." : "";
    Shown.push_back(Name.str() + (TakesNext ? " X" : Rest));
  }
  return Shown;
}

static std::string filled(const Arguments &Words, std::size_t Indent) {
  constexpr std::size_t Width = 100;
  std::string Text;
  std::string Line;
  for (const std::string &Word : Words) {
    if (!Line.empty() && Indent + Line.size() + Word.size() >= Width)
      Text += std::string(Indent, ' ') + std::exchange(Line, "") + "\n";
    Line += (Line.empty() ? "" : " ") + Word;
  }
  return Text + std::string(Indent, ' ') + Line + "\n";
}

std::string optionsAsHelp() {
  std::string Text;
  for (const Option &Row : optionTable()) {
    if (!Row.Section.empty())
      Text += "\n" + Row.Section.str() + ":\n";
    Arguments Names = spellingsOf(Row);
    for (std::string &Name : llvm::drop_end(Names))
      Name += ",";
    const std::string Plain = llvm::join(llvm::split(Row.Help, '`'), "");
    const auto Words = llvm::split(Plain, ' ');
    Text += filled(Names, 2) + filled({Words.begin(), Words.end()}, 6);
  }
  return Text;
}

std::string optionsAsManual() {
  std::string Text = "# The drivers' options\n\n"
                     "`acc2cuda-cc` and `acc2cuda-c++` take the options of GCC and of NVIDIA's "
                     "compilers, and `@FILE` for\n"
                     "more of them. The first row that fits an option applies. `acc2cuda-cc "
                     "--manual` prints this page.\n";
  for (const Option &Row : optionTable()) {
    if (!Row.Section.empty())
      Text += "\n## " + Row.Section.str() + "\n\n| Option | Meaning |\n|---|---|\n";
    Text += "| `" + llvm::join(spellingsOf(Row), "`, `") + "` | " + Row.Help.str() + " |\n";
  }
  return Text;
}

} // namespace acc2cuda::driver
