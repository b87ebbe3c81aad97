#include "Tuning/Schedule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::ir {

/// Stored schedules hold this, so it must not change.
static std::string hashOf(const Region &Code, const Launch &Kernel, const std::string &Suffix) {
  llvm::MD5 Hash;
  Hash.update(Code.Function + " " + std::to_string(Kernel.Where.Line - Code.Where.Line) + Suffix +
              " " + Code.Tokens);
  return Hash.final().digest().substr(0, 12).str();
}

static KernelSchedule entryFor(const Region &Code, const Launch &Kernel) {
  const std::string Stem = Code.Function + "_" + std::to_string(Kernel.Where.Line);
  llvm::StringRef Suffix = llvm::StringRef(Kernel.Name).substr(Stem.size());
  KernelSchedule Own{llvm::sys::path::filename(Code.File).str(),
                     Kernel.Name,
                     hashOf(Code, Kernel, Suffix.str()),
                     {},
                     Kernel.Where};
  // Version 1 files may have two kernels for a small square product.
  if (Suffix.consume_front("_small"))
    for (const char *Former : {"_plain2", "_plain"})
      Own.Replaces.push_back(hashOf(Code, Kernel, Former + Suffix.str()));
  return Own;
}

const KernelSchedule *Schedule::fixedFor(const KernelSchedule &Own) const {
  // A function may have the same code twice.
  const KernelSchedule *Found = nullptr;
  for (const KernelSchedule &Item : Fixed)
    if (Item.File == Own.File && Item.Source == Own.Source && (!Found || Item.Kernel == Own.Kernel))
      Found = &Item;
  for (const std::string &Former : Own.Replaces)
    Found = Found ? Found : fixedFor({Own.File, Own.Kernel, Former, {}, {}});
  return Found;
}

std::int64_t Schedule::choose(const Region &Code, const Launch &Kernel, const std::string &Name,
                              std::int64_t Default, std::vector<std::int64_t> Options) {
  const auto Known = llvm::find_if(llvm::reverse(Offered), [&](const KernelSchedule &Item) {
    return Item.Kernel == Kernel.Name;
  });
  KernelSchedule &Own =
      Known != Offered.rend() ? *Known : Offered.emplace_back(entryFor(Code, Kernel));
  if (!llvm::is_contained(Options, Default))
    Options.push_back(Default);
  const KernelSchedule *Given = fixedFor(Own);
  const bool IsFixed = Given && Given->Knobs.count(Name) != 0 &&
                       llvm::is_contained(Options, Given->Knobs.at(Name).Value);
  return (Own.Knobs[Name] = {IsFixed ? Given->Knobs.at(Name).Value : Default, Options}).Value;
}

static void accountFor(const KernelSchedule &Own, const KernelSchedule &Given,
                       Diagnostics &Report) {
  std::vector<std::string> Followed;
  for (const auto &[Name, Item] : Given.Knobs) {
    const std::string Setting = Name + " " + std::to_string(Item.Value);
    if (Own.Knobs.count(Name) != 0 && Own.Knobs.at(Name).Value == Item.Value)
      Followed.push_back(Setting);
    else
      Report.warning(Own.Where, "the schedule's '" + Setting + "' does not apply to kernel " +
                                    Own.Kernel + ", and is ignored");
  }
  if (!Followed.empty())
    Report.remark(Own.Where,
                  "kernel " + Own.Kernel + " follows the schedule: " + llvm::join(Followed, ", "));
}

void Schedule::account(const std::string &MainFile, Location Start, Diagnostics &Report) const {
  std::set<const KernelSchedule *> Used;
  for (const KernelSchedule &Own : Offered) {
    if (const KernelSchedule *Given = fixedFor(Own)) {
      Used.insert(Given);
      accountFor(Own, *Given, Report);
    }
  }
  for (const KernelSchedule &Given : Fixed) {
    const auto Namesake = llvm::find_if(Offered, [&](const KernelSchedule &Own) {
      return Own.File == Given.File && Own.Kernel == Given.Kernel;
    });
    const bool IsReplaced = llvm::any_of(Offered, [&](const KernelSchedule &Own) {
      return llvm::is_contained(Own.Replaces, Given.Source);
    });
    // A header's kernels need not all be in this file.
    if (Used.count(&Given) == 0 && !IsReplaced &&
        (Given.File == MainFile || Namesake != Offered.end()))
      Report.warning(Namesake != Offered.end() ? Namesake->Where : Start,
                     "the schedule of kernel " + Given.Kernel +
                         " is stale, since its code has changed, and is ignored; tune again");
  }
}

} // namespace acc2cuda::ir
