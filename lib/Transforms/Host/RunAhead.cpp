#include "Transforms/Host/RunAhead.h"

#include "IR/Walk.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool isPortable(const Variable *Var) {
  return Var->Symbol.empty() && Var->Owned.empty() && !Var->Whole && !Var->Origin &&
         !Var->IsResident && !Var->IsAlias && !Var->IsThis && !Var->IsMember &&
         !Var->LeadsFurther && !Var->Escapes;
}

bool isBare(const Region &Code) {
  return Code.Aliases.empty() && Code.BeforeClauses.empty() && Code.HostNames.empty() &&
         Code.Custom.empty() && Code.TypeParameters.empty() && Code.Instance.empty() &&
         !Code.CallsOtherFiles && llvm::all_of(freeVariables(Code.Statements), isPortable);
}

bool onlyMaps(const DataClause &Item) {
  return Item.Kind <= DataClause::Action::Present && Item.Var->Owned.empty() &&
         llvm::all_of(Item.Modifiers, [](const std::string &Word) { return Word == "keep"; });
}

void addSections(const Region &Later, std::set<std::string> &Sections) {
  VariableSet Unnamed = freeVariables(Later.Statements);
  for (const DataClause &Item : llvm::make_filter_range(Later.Clauses, onlyMaps)) {
    Sections.insert(Item.Section->Text);
    Unnamed.remove(Item.Var);
  }
  for (const Variable *Var : Unnamed)
    if (!Var->IsDevicePointer && (Var->Ty.Element || !Var->Ty.isScalar()))
      Sections.insert("acc2cuda::targetOf(" + std::string(Var->Ty.Element ? "" : "&") + Var->Name +
                      ")");
}

ExprRef sharingTest(const Region &Code, const std::set<std::string> &Sections) {
  return call(Code.Handle + ".sharesWithNext", {code("{" + llvm::join(Sections, ", ") + "}")});
}

} // namespace acc2cuda::transforms
