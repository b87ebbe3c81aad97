#include "IR/Module.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::ir {

Region &Module::addRegion() {
  Region &New = Regions.emplace_back();
  New.Parent = this;
  return New;
}

std::string Module::untakenName(const std::string &Hint,
                                const std::set<std::string> &Others) const {
  // The name of a struct's part is an expression.
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Hint, Words, " .,:*<>()");
  const std::string Stem = llvm::join(Words, "_");
  std::string Name = Stem;
  for (int Attempt = 2; TakenNames.count(Name) != 0 || Others.count(Name) != 0; ++Attempt)
    Name = Stem + std::to_string(Attempt);
  return Name;
}

void walk(HostStmt &Root, const std::function<void(HostStmt &)> &Visit) {
  Visit(Root);
  for (HostStmt &Part : Root.Parts)
    walk(Part, Visit);
}

} // namespace acc2cuda::ir
