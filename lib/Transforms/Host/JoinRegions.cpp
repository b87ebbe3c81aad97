// A light region also does the work of those that directly follow it, in one kernel, if all of
// their data is on the device already. They still carry out their clauses, and leave out their
// launches.
//
//   region { launch { for (i...) b[i] = 2 * a[i]; } }  region { launch { for (i...) b[i] += 1; } }
// becomes
//   region { if (runsAhead(1, b)) launch { for (i...) { b[i] = 2 * a[i]; b[i] += 1; } } else ... }
//   region { if (!wasRunAhead()) ... }
#include "Transforms/Loops/Fuse.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Whether its name is all that another region needs to pass it to a kernel.
static bool isPortable(const Variable *Var) {
  return Var->Symbol.empty() && Var->Owned.empty() && !Var->Whole && !Var->Origin &&
         !Var->IsResident && !Var->IsAlias && !Var->IsThis && !Var->IsMember &&
         !Var->LeadsFurther && !Var->Escapes;
}

/// The one kernel of a region that needs nothing beside its variables, or null.
static Launch *loneKernelOf(const HostStmt &Node) {
  const Region &Code = *Node.Directive;
  const bool IsBare = Node.CanBeJoined && Code.Reached == Phase::Kernels &&
                      Code.Statements.size() == 1 && Code.Aliases.empty() &&
                      Code.BeforeClauses.empty() && Code.HostNames.empty() && Code.Custom.empty() &&
                      Code.TypeParameters.empty() && Code.Instance.empty() &&
                      !Code.CallsOtherFiles && !Code.KeepsLoopOrder && Code.RunsAhead == 0;
  return IsBare && llvm::all_of(freeVariables(Code.Statements), isPortable)
             ? asSimpleLaunch(Code.Statements.front(), Code)
             : nullptr;
}

/// Whether the clauses of \p Later do nothing to present data, and its sizes suit \p Code.
static bool canRunEarly(const Region &Later, const Region &Code) {
  const auto OnlyMaps = [](const DataClause &Item) {
    return Item.Kind <= DataClause::Action::Present && Item.Var->Owned.empty() &&
           llvm::all_of(Item.Modifiers, [](const std::string &Word) { return Word == "keep"; });
  };
  const auto Agree = [](const ExprRef &Size, const ExprRef &Other) {
    return Size && Other ? areSameByName(Size, Other) : Size == Other;
  };
  return llvm::all_of(Later.Clauses, OnlyMaps) && Agree(Later.NumWorkers, Code.NumWorkers) &&
         Agree(Later.VectorLength, Code.VectorLength);
}

static void addLocalDeclarations(const Region &Later, Region &Code) {
  for (const LocalDeclaration &Item : Later.LocalDeclarations)
    if (llvm::none_of(Code.LocalDeclarations,
                      [&](const LocalDeclaration &Own) { return Own.Text == Item.Text; }))
      Code.LocalDeclarations.push_back(Item);
}

static bool namesResultOf(const HostStmt &User, const Body &Statements) {
  return llvm::any_of(writtenVariables(Statements), [&](const Variable *Var) {
    return llvm::is_contained(User.Names, Var->Name);
  });
}

/// A copy of \p Kernel with variables of \p Code, among them those of \p Fused. Null if the two
/// regions do not mean the same by a name.
static StmtRef adopt(const StmtRef &Kernel, Region &Code, const Stmt &Fused) {
  const VariableSet Known = freeVariables(Fused.Inner);
  const Body Copy = clone({Kernel});
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Code.addVariable(*Var));
  for (const Variable *Var : freeVariables(Copy)) {
    const auto *Found =
        llvm::find_if(Known, [&](const Variable *Other) { return Other->Name == Var->Name; });
    Variable *Own = Found == Known.end() ? Code.addVariable(*Var) : *Found;
    const auto TakesDeviceValue = [](const Variable *Item) {
      return Item->Ty.isScalar() && Item->IsCopiedBack && Item->MayBePresent;
    };
    if (Own->IsDevicePointer != Var->IsDevicePointer ||
        TakesDeviceValue(Own) != TakesDeviceValue(Var))
      return nullptr;
    if (Found == Known.end())
      Own->MappedFirst = Own->MappedCount = nullptr;
    rebind(Copy, Var, Own);
  }
  return Copy.front();
}

/// Adds the data that \p Later maps or expects, as acc2cuda::Section texts.
static void addSections(const Region &Later, std::set<std::string> &Sections) {
  VariableSet Unnamed = freeVariables(Later.Statements);
  for (const DataClause &Item : Later.Clauses) {
    Sections.insert(Item.Section->Text);
    Unnamed.remove(Item.Var);
  }
  for (const Variable *Var : Unnamed)
    if (!Var->IsDevicePointer && (Var->Ty.Element || !Var->Ty.isScalar()))
      Sections.insert("acc2cuda::targetOf(" + std::string(Var->Ty.Element ? "" : "&") + Var->Name +
                      ")");
}

void joinRegions(Region &Code, PassContext &Context) {
  // A longer body gains little from the loads that it saves, and may run out of registers.
  constexpr unsigned MostInstructions = 256, MostRegions = 8;
  HostStmt *First = Context.Host.of(Code).Own;
  if (!Context.Host.of(Code).Next || !loneKernelOf(*First))
    return;
  const StmtRef Fused = Code.addFallback(Code.Statements.front(), "_joined",
                                         "the regions after this one can run with it");
  std::vector<ExprRef> Tests;
  std::set<std::string> Sections;
  for (const HostStmt *Next = Context.Host.of(Code).Next; Next && Code.RunsAhead + 1 < MostRegions;
       Next = Context.Host.of(*Next->Directive).Next) {
    Region &Later = *Next->Directive;
    if (!loneKernelOf(*Next) || !canRunEarly(Later, Code) || namesResultOf(*Next, Fused->Inner) ||
        namesResultOf(*First, Later.Statements) ||
        costOf(Fused->Inner) + costOf(Later.Statements) > MostInstructions)
      break;
    Code.GeneratedNames.insert(Later.GeneratedNames.begin(), Later.GeneratedNames.end());
    const StmtRef Adopted = adopt(Later.Statements.front(), Code, *Fused);
    if (!Adopted || !fuseInto(Code, *Fused, *Adopted, Tests))
      break;
    ++Code.RunsAhead;
    addSections(Later, Sections);
    addLocalDeclarations(Later, Code);
    llvm::append_range(First->Names, Next->Names);
    Later.Statements = {makeIf(code("!acc2cuda::Region::wasRunAhead()"), Later.Statements)};
    Context.Report.remark(Later.Where, "region shares a kernel with the one at line " +
                                           std::to_string(Code.Where.Line) +
                                           ", whenever its data is present before that starts");
  }
  if (Code.RunsAhead == 0)
    return;
  auto &Kernel = llvm::cast<Launch>(*Fused);
  Kernel.Version.Rank = KernelVersion::Fallback;
  if (const ExprRef Test = assumeUnaliased(Code, Kernel))
    Tests.push_back(Test);
  // This test comes last, since it binds the later regions.
  Tests.push_back(
      call(Code.Handle + ".runsAhead", {code("/*Regions=*/{}", {constant(Code.RunsAhead)}),
                                        code("{" + llvm::join(Sections, ", ") + "}")}));
  Code.Statements = {makeVersions(Tests, Fused, Code.Statements)};
}

} // namespace acc2cuda::transforms
