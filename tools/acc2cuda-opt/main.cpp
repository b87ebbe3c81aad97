// acc2cuda-opt: reads the IR's text, runs passes on it and prints it.
#include "Driver/Installation.h"
#include "IR/Printer.h"
#include "IR/Text/Text.h"
#include "Support/Outputs.h"
#include "Support/Stack.h"
#include "Transforms/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace acc2cuda;
using llvm::StringRef;

static constexpr StringRef Usage = R"(usage: acc2cuda-opt [options] [FILE]

Reads the text that `acc2cuda --emit-ir` writes, runs passes on it and prints the result.
With no FILE, or with -, it reads the standard input.

  --passes=A,B          Run these passes, in this order
  --through=NAME        First run the required passes that come before NAME, and then NAME
  --load-pass=FILE.so   Add the passes of a plug-in
  --list-passes         List the passes, in order
  --as-cxx              Print each compute region like C++, which does not read back in
  --check-text          After each pass, check that the IR reads back to the same text
  -Minfo=accel          Print the remarks of the passes
  -o FILE               Write to FILE (default: the standard output)
  --version, --help
)";

namespace {

struct Request {
  std::string Input, Output = "-", Through;
  std::vector<std::string> Passes;
  bool PrintsRemarks = false, PrintsCxx = false, ChecksText = false;
  bool ListsPasses = false, ShowsHelp = false, ShowsVersion = false;
  transforms::Pipeline Known;
};

/// Messages go to the lines of the program that the IR was made from.
class Messages final : public ir::Diagnostics {
public:
  Messages(const ir::Module &Program, bool PrintsRemarks)
      : Program(Program), PrintsRemarks(PrintsRemarks) {}

  void error(ir::Location Where, const std::string &Message) override {
    HasErrors = true;
    print(Where, "error", Message);
  }
  void warning(ir::Location Where, const std::string &Message) override {
    print(Where, "warning", Message);
  }
  void suggest(ir::Location Where, const std::string &Message,
               const std::string & /*Fix*/) override {
    warning(Where, Message);
  }
  void remark(ir::Location Where, const std::string &Message) override {
    if (PrintsRemarks)
      print(Where, "remark", Message);
  }
  bool hasErrors() const override { return HasErrors; }

private:
  void print(ir::Location Where, const char *Kind, const std::string &Message) const {
    llvm::errs() << Program.Regions[std::max(Where.Encoded, 1U) - 1].File << ':' << Where.Line
                 << ": " << Kind << ": " << Message << '\n';
  }

  const ir::Module &Program;
  bool PrintsRemarks, HasErrors = false;
};

} // namespace

static llvm::Error readWord(StringRef Word, Request &Asked) {
  const std::pair<StringRef, bool *> Switches[] = {
      {"-Minfo=accel", &Asked.PrintsRemarks}, {"--as-cxx", &Asked.PrintsCxx},
      {"--check-text", &Asked.ChecksText},    {"--list-passes", &Asked.ListsPasses},
      {"--help", &Asked.ShowsHelp},           {"-h", &Asked.ShowsHelp},
      {"--version", &Asked.ShowsVersion}};
  const auto *Switch = llvm::find_if(Switches, [&](const auto &Row) { return Row.first == Word; });
  if (Word.consume_front("--load-pass="))
    return Asked.Known.loadPlugin(Word.str());
  if (Switch != std::end(Switches))
    *Switch->second = true;
  else if (Word.consume_front("--passes="))
    llvm::append_range(Asked.Passes,
                       llvm::map_range(llvm::split(Word, ','), std::mem_fn(&StringRef::str)));
  else if (Word.consume_front("--through="))
    Asked.Through = Word.str();
  else if (Word.starts_with("-") && Word != "-")
    return llvm::createStringError("unknown option '" + Word + "'; see --help");
  else if (!std::exchange(Asked.Input, Word.str()).empty())
    return llvm::createStringError("more than one input file");
  return llvm::Error::success();
}

static llvm::Error choosePasses(const Request &Asked,
                                std::vector<const transforms::Pass *> &Chosen) {
  std::vector<std::string> Names = Asked.Passes;
  if (!Asked.Through.empty()) {
    Names.insert(Names.begin(), Asked.Through);
    for (const transforms::Pass &Step : Asked.Known.passes()) {
      if (Step.Name == Asked.Through)
        break;
      if (!Step.IsOptional)
        Chosen.push_back(&Step);
    }
  }
  llvm::erase(Names, "");
  for (const std::string &Name : Names) {
    llvm::Expected<const transforms::Pass &> Step = Asked.Known.find(Name);
    if (!Step)
      return Step.takeError();
    Chosen.push_back(&*Step);
  }
  return llvm::Error::success();
}

static std::string textProblem(const ir::Module &Program) {
  const std::string Text = ir::toText(Program);
  llvm::Expected<std::unique_ptr<ir::Module>> Again = ir::parseModule(Text);
  if (!Again)
    return "does not read back in: " + llvm::toString(Again.takeError());
  return ir::toText(**Again) == Text ? "" : "reads back to another text";
}

/// An error with no text has been printed already.
static llvm::Error optimise(const Request &Asked) {
  std::vector<const transforms::Pass *> Chosen;
  if (llvm::Error Failure = choosePasses(Asked, Chosen))
    return Failure;
  const std::string Input = Asked.Input.empty() ? "-" : Asked.Input;
  const auto File = llvm::MemoryBuffer::getFileOrSTDIN(Input);
  if (!File)
    return llvm::createStringError("cannot read '" + Input + "': " + File.getError().message());
  llvm::Expected<std::unique_ptr<ir::Module>> Read = ir::parseModule((*File)->getBuffer());
  if (!Read) {
    llvm::errs() << (*File)->getBufferIdentifier() << ':' << llvm::toString(Read.takeError())
                 << '\n';
    return llvm::createStringError("");
  }
  ir::Module &Program = **Read;
  Messages Report(Program, Asked.PrintsRemarks);
  ir::Schedule Tuning;
  // To check the text, all regions take each pass before any takes the next.
  for (llvm::ArrayRef Rest = Chosen; !Rest.empty() && !Report.hasErrors();) {
    const auto Now = Rest.take_front(Asked.ChecksText ? 1 : Rest.size());
    transforms::runPasses(Now, Program, Tuning, Report);
    const std::string Problem = Asked.ChecksText && !Report.hasErrors() ? textProblem(Program) : "";
    if (!Problem.empty())
      return llvm::createStringError("after " + Now.back()->Name + ", the IR " + Problem);
    Rest = Rest.drop_front(Now.size());
  }
  if (Report.hasErrors())
    return llvm::createStringError("");
  std::string Text = Asked.PrintsCxx ? "" : ir::toText(Program);
  for (const ir::Region &Code : Program.Regions)
    Text += Asked.PrintsCxx && Code.isCompute() ? ir::dump(Code) : "";
  return support::writeOutputs({{Asked.Output, Text}});
}

static llvm::Error run(llvm::ArrayRef<const char *> Words) {
  Request Asked;
  while (!Words.empty()) {
    const StringRef Word = Words.consume_front();
    if (Word == "-o" && Words.empty())
      return llvm::createStringError("-o needs a value");
    if (Word == "-o")
      Asked.Output = Words.consume_front();
    else if (llvm::Error Failure = readWord(Word, Asked))
      return Failure;
  }
  if (Asked.ShowsHelp || Asked.ShowsVersion)
    llvm::outs() << (Asked.ShowsHelp ? Usage : "acc2cuda-opt " ACC2CUDA_VERSION "\n");
  else if (Asked.ListsPasses)
    Asked.Known.list(llvm::outs());
  else
    return optimise(Asked);
  return llvm::Error::success();
}

int main(int Count, const char **Words) {
  const llvm::InitLLVM Process(Count, Words);
  int Status = 1;
  support::runWithLargeStack(
      [&] { Status = driver::exitStatus("acc2cuda-opt", run({Words + 1, Words + Count})); });
  return Status;
}
