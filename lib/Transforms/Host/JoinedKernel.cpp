#include "Transforms/Host/JoinedKernel.h"

#include "Transforms/Host/RunAhead.h"
#include "Transforms/Loops/Fuse.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

Launch *loneKernelOf(const HostStmt &Node) {
  const Region &Code = *Node.Directive;
  return Node.CanBeJoined && Code.Reached == Phase::Kernels && Code.Statements.size() == 1 &&
                 !Code.KeepsLoopOrder && isBare(Code)
             ? asSimpleLaunch(Code.Statements.front(), Code)
             : nullptr;
}

bool namesResultOf(const HostStmt &User, const Body &Statements) {
  return llvm::any_of(writtenVariables(Statements), [&](const Variable *Var) {
    return llvm::is_contained(User.Names, Var->Name);
  });
}

Variable *findNamed(const VariableSet &Known, const std::string &Name) {
  const auto *Found = llvm::find_if(Known, [&](const Variable *Var) { return Var->Name == Name; });
  return Found == Known.end() ? nullptr : *Found;
}

JoinedKernel::JoinedKernel(HostStmt &First)
    : First(First), Code(*First.Directive),
      Fused(Code.addFallback(Code.Statements.front(), "_joined",
                             "the regions after this one can run with it")) {}

bool JoinedKernel::add(const HostStmt &Next, const Bindings &Bound) {
  // A longer body gains little from the loads that it saves, and may run out of registers.
  constexpr unsigned MostInstructions = 256, MostRegions = 8;
  Region &Later = *Next.Directive;
  if (Followers.size() + 1 == MostRegions || !loneKernelOf(Next) || !suits(Later) ||
      namesResultOf(Next, Fused->Inner) || namesResultOf(First, Later.Statements) ||
      costOf(Fused->Inner) + costOf(Later.Statements) > MostInstructions)
    return false;
  Code.GeneratedNames.insert(Later.GeneratedNames.begin(), Later.GeneratedNames.end());
  const StmtRef Adopted = adopt(Later.Statements.front(), Bound);
  if (!Adopted || !fuseInto(Code, *Fused, *Adopted, Tests))
    return false;
  Followers.push_back(&Later);
  for (const LocalDeclaration &Item : Later.LocalDeclarations)
    if (llvm::none_of(Code.LocalDeclarations,
                      [&](const LocalDeclaration &Own) { return Own.Text == Item.Text; }))
      Code.LocalDeclarations.push_back(Item);
  llvm::append_range(First.Names, Next.Names);
  return true;
}

void JoinedKernel::install(std::vector<ExprRef> Needs, Diagnostics &Report) {
  auto &Kernel = llvm::cast<Launch>(*Fused);
  Kernel.Version.Rank = KernelVersion::Fallback;
  llvm::append_range(Needs, Tests);
  if (const ExprRef Test = assumeUnaliased(Code, Kernel))
    Needs.push_back(Test);
  // This test comes last, since it binds the later regions.
  Needs.push_back(
      call(Code.Handle + ".runsAhead",
           {code("/*Regions=*/{}", {constant(static_cast<std::int64_t>(Followers.size()))})}));
  Code.Statements = {makeVersions(Needs, Fused, Code.Statements)};
  Code.Followers = Followers;
  for (Region *Later : Followers) {
    if (std::exchange(Later->IsFollower, true))
      continue;
    Later->Statements = {makeIf(code("!acc2cuda::Region::wasRunAhead()"), Later->Statements)};
    Report.remark(Later->Where, "region shares a kernel with the one at line " +
                                    std::to_string(Code.Where.Line) +
                                    ", whenever its data is present before that starts");
  }
}

/// Whether the clauses of \p Later do nothing to present data, and its sizes are the same.
bool JoinedKernel::suits(const Region &Later) const {
  const auto Agree = [](const ExprRef &Size, const ExprRef &Other) {
    return Size && Other ? areSameByName(Size, Other) : Size == Other;
  };
  return llvm::all_of(Later.Clauses, onlyMaps) && Agree(Later.NumWorkers, Code.NumWorkers) &&
         Agree(Later.VectorLength, Code.VectorLength);
}

/// A copy of \p Kernel with variables of this region. Null if the two regions do not mean the
/// same by a name.
StmtRef JoinedKernel::adopt(const StmtRef &Kernel, const Bindings &Bound) {
  const VariableSet Known = freeVariables(Fused->Inner);
  const Body Copy = clone({Kernel});
  for (const Variable *Var : declaredVariables(Copy)) {
    if (llvm::any_of(Bound, [&](const auto &Item) { return Item.second->Name == Var->Name; }))
      return nullptr;
    rebind(Copy, Var, Code.addVariable(*Var));
  }
  const auto TakesDeviceValue = [](const Variable *Item) {
    return Item->Ty.isScalar() && Item->IsCopiedBack && Item->MayBePresent;
  };
  for (const Variable *Var : freeVariables(Copy)) {
    const auto Given = Bound.find(Var->Name);
    Variable *Own = Given == Bound.end() ? findNamed(Known, Var->Name) : Given->second;
    if (!Own) {
      Own = Code.addVariable(*Var);
      Own->MappedFirst = Own->MappedCount = nullptr;
    }
    if (Own->IsDevicePointer != Var->IsDevicePointer ||
        TakesDeviceValue(Own) != TakesDeviceValue(Var) || !canRebind(Copy, Var, Own))
      return nullptr;
    rebind(Copy, Var, Own);
  }
  return Copy.front();
}

} // namespace acc2cuda::transforms
