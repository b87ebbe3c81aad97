#include "Frontend/Directives/DirectiveRules.h"

namespace acc2cuda::frontend {

using K = ClauseKind;

static bool areExclusive(K One, K Other) {
  static constexpr std::pair<K, K> Pairs[] = {{K::Seq, K::Auto},         {K::Seq, K::Independent},
                                              {K::Auto, K::Independent}, {K::Seq, K::Gang},
                                              {K::Seq, K::Worker},       {K::Seq, K::Vector}};
  return llvm::is_contained(Pairs, std::pair(One, Other)) ||
         llvm::is_contained(Pairs, std::pair(Other, One));
}

/// Whether a directive can have only one of the two clauses.
static bool conflict(const Directive &Written, K One, K Other) {
  const auto BothIn = [&](std::initializer_list<K> Kinds) {
    return llvm::is_contained(Kinds, One) && llvm::is_contained(Kinds, Other);
  };
  return areExclusive(One, Other) || BothIn({K::Read, K::Write, K::Update, K::Capture}) ||
         (Written.is(Routine) && BothIn({K::Gang, K::Worker, K::Vector}));
}

static bool mayDependOnDevice(K Kind) {
  return llvm::is_contained({K::Async, K::Wait, K::NumGangs, K::NumWorkers, K::VectorLength,
                             K::Collapse, K::Tile, K::Gang, K::Worker, K::Vector, K::Seq, K::Auto,
                             K::Independent, K::Bind},
                            Kind);
}

static bool namesNvidia(const Clause &Given) {
  return Given.kind() == K::DeviceType && llvm::any_of(Given.Words, [](llvm::StringRef Word) {
           return Word.equals_insensitive("nvidia") || Word == "acc_device_nvidia";
         });
}

bool selectDeviceClauses(Directive &Written, Reporter &Report) {
  if (Written.is(Setting))
    return true;
  const bool IsNamed = llvm::any_of(Written.Clauses, namesNvidia);
  std::vector<Clause> Defaults;
  std::vector<Clause> Chosen;
  const Clause *Selector = nullptr;
  for (const Clause &Given : Written.Clauses) {
    if (Given.kind() == K::DeviceType) {
      Selector = &Given;
    } else if (!Selector) {
      Defaults.push_back(Given);
    } else if (!mayDependOnDevice(Given.kind())) {
      Report.error(Given.Where, "'" + Given.Info->Name + "' cannot follow 'device_type'");
      return false;
    } else if (IsNamed ? namesNvidia(*Selector) : Selector->has("*")) {
      Chosen.push_back(Given);
    }
  }
  llvm::erase_if(Defaults, [&](const Clause &Given) {
    return llvm::any_of(Chosen, [&](const Clause &Other) {
      return Other.kind() == Given.kind() || conflict(Written, Other.kind(), Given.kind());
    });
  });
  llvm::append_range(Defaults, Chosen);
  Written.Clauses = std::move(Defaults);
  return true;
}

/// What is wrong with \p Given after the clauses \p Earlier, or nothing.
static std::string problemWith(const Directive &Written, const Clause &Given,
                               llvm::ArrayRef<Clause> Earlier) {
  const std::string Name = "'" + Given.Info->Name.str() + "'";
  const bool MayRepeat = !Given.Items.empty() || (Given.kind() == K::Wait && !Written.is(WaitKind));
  for (const Clause &Other : Earlier) {
    if (Other.kind() == Given.kind() && !MayRepeat)
      return Name + " appears twice on this directive";
    if (conflict(Written, Other.kind(), Given.kind()))
      return std::string(Written.is(LoopKind) ? "a loop" : "this directive") + " cannot be both '" +
             Other.Info->Name.str() + "' and " + Name;
  }
  if (Given.kind() == K::NumGangs && Given.Arguments.size() > 3)
    return "'num_gangs' takes at most three sizes";
  if (Given.kind() == K::Gang && Given.Arguments.size() > (Written.is(Routine) ? 0 : 1))
    return Written.is(Routine) ? "'gang' takes no size on a 'routine' directive"
                               : "'gang' takes at most one size";
  if (Given.kind() == K::DeviceType && Written.is(Set) &&
      (Given.Words.size() > 1 || Given.has("*")))
    return "'set' takes one device type";
  if (Given.has("capture") && !Written.is(Compute | Data))
    return "'capture' is not allowed on a '" + Written.Info->Name.str() + "' directive";
  return "";
}

static std::string spellingOf(const DataItem &Item) {
  std::string Text;
  const auto Add = [&](const Operand *Part) {
    for (const clang::Token &Next : Part ? Part->Tokens : std::vector<clang::Token>()) {
      if (Next.isLiteral())
        Text += llvm::StringRef(Next.getLiteralData(), Next.getLength());
      else
        Text += Next.getIdentifierInfo() ? Next.getIdentifierInfo()->getName() : Next.getName();
    }
    Text += "|";
  };
  Add(Item.Name);
  for (const DataItem::Dimension &Part : Item.Dimensions) {
    Add(Part.First);
    Add(Part.Count);
  }
  return Text;
}

/// The actions of all such clauses are merged.
static void warnOfRepeatedItems(const Directive &Written, Reporter &Report) {
  std::set<std::pair<bool, std::string>> Seen;
  for (const Clause &Given : Written.Clauses)
    for (const DataItem &Item : Given.Items)
      if ((Given.isData() || Given.kind() == K::Private || Given.kind() == K::FirstPrivate) &&
          !Written.is(Update) && !Seen.emplace(Given.isData(), spellingOf(Item)).second)
        Report.nonStandard(Item.where(), "naming a variable twice in one directive");
}

bool checkCombination(const Directive &Written, Reporter &Report) {
  const llvm::ArrayRef<Clause> Clauses = Written.Clauses;
  for (const auto &[Position, Given] : llvm::enumerate(Clauses)) {
    if (const std::string Problem = problemWith(Written, Given, Clauses.take_front(Position));
        !Problem.empty()) {
      Report.error(Given.Where, Problem);
      return false;
    }
  }
  warnOfRepeatedItems(Written, Report);
  const char *Missing = nullptr;
  if (Written.is(Data | EnterData | ExitData | Update | DeclareKind | HostData) &&
      !Written.find(K::Default) && !Written.find(K::UseDevice) &&
      llvm::none_of(Clauses, std::mem_fn(&Clause::isData)))
    Missing = "a clause that names some data";
  else if (Written.is(Set) && Clauses.size() == (Written.find(K::If) ? 1 : 0))
    Missing = "'default_async', 'device_num' or 'device_type'";
  if (Missing)
    Report.error(Written.Where, "'" + Written.Info->Name + "' needs " + Missing);
  if (Written.is(Routine) && !Written.find(K::Gang) && !Written.find(K::Worker) &&
      !Written.find(K::Vector) && !Written.find(K::Seq))
    Report.nonStandard(Written.Where, "'routine' with no level");
  return !Missing;
}

} // namespace acc2cuda::frontend
