#include "Frontend/Clauses/Aliases.h"
#include "Frontend/Clauses/DataClauses.h"
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Members.h"
#include "IR/Walk.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

/// The variable that is, holds or points to the place. Null if there is no one such.
static const VarDecl *originOf(const Expr *Place) {
  Place = withoutWrapping(Place)->IgnoreParenCasts();
  if (const VarDecl *Var = variableIn(Place))
    return Var;
  if (const std::optional<ContainerCall> Call = matchContainerCall(*Place))
    return originOf(Call->Object);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return originOf(Element->getBase());
  return isa<MemberExpr, UnaryOperator, InitListExpr>(Place) && !Place->children().empty()
             ? originOf(cast<Expr>(*Place->child_begin()))
             : nullptr;
}

static const VarDecl *originOf(const VarDecl *Var) {
  Var = containerOf(*Var) && Var->getType()->isPointerType() ? containerOf(*Var) : Var;
  for (std::set<const VarDecl *> Seen; Seen.insert(Var).second;)
    if (Var->getType()->isReferenceType() && !isa<ParmVarDecl>(Var) && Var->hasInit() &&
        originOf(Var->getInit()))
      Var = originOf(Var->getInit());
  return Var;
}

/// Whether the reference parameter \p Var may name all or part of \p Other, in a way that a kernel
/// should allow for. It does not for a total or a bound, which are far more often what they seem;
/// the runtime reports those that are not.
static bool mayBePartOf(ir::Variable *Var, const ir::Variable &Other, const ir::Body &Statements) {
  const ir::Type &Part = Other.Ty.innermost();
  bool IsRead = false;
  ir::forEachAccess(Statements, [&](const ir::Access &Item) {
    IsRead |= Item.What.Var == Var && Item.Reads && !Item.Update;
  });
  return Var != &Other && isNumber(*Var) && IsRead && !Other.Ty.IsRestrict &&
         (Var->Ty.Kind == ir::Type::Floating || ir::writtenVariables(Statements).contains(Var)) &&
         (Part.Kind == ir::Type::Record ||
          (Part.Kind == Var->Ty.Kind && Part.Size == Var->Ty.Size));
}

void keepAliasesTogether(const Unit &Source, const Directive &Construct, const Variables &Names,
                         const ir::Body &Statements, ir::Region &Code) {
  const ir::VariableSet Written = ir::writtenVariables(Statements);
  const auto IsChanged = [&](ir::Variable *Var) {
    return Written.contains(Var) || ir::changesData(Statements, Var);
  };
  // The standard gives the region a copy of any other scalar.
  const auto IsShared = [&](const VarDecl *Declared, const ir::Variable &Var) {
    for (const Directive *Scope : visibleDirectives(Construct, Source))
      for (const Clause &Given : Scope->Clauses)
        if (llvm::any_of(Given.Items,
                         [&](const DataItem &Item) { return Item.root() == Declared; }))
          return Given.isData();
    return !isNumber(Var) || Construct.is(Kernels) || fieldOf(*Declared) != nullptr;
  };
  ir::VariableSet Shared;
  for (const auto &[Reference, Entry] : Names.outers()) {
    const VarDecl *Origin = originOf(Reference);
    const bool IsParameter = isa<ParmVarDecl>(Origin) && Origin->getType()->isReferenceType() &&
                             Reference->getType()->isReferenceType();
    if ((Origin == Reference && !IsParameter) || containerOf(*Reference) || Entry.Use.isInvalid())
      continue;
    for (const auto &[Declared, Other] : Names.outers()) {
      // The bindings of one declaration are different parts.
      const bool IsShown = Origin != Reference && Declared->getInit() != Reference->getInit() &&
                           originOf(Declared) == Origin;
      const bool IsOwn = Declared->hasLocalStorage() && !Declared->getType()->isPointerType() &&
                         !Declared->getType()->isReferenceType();
      const bool IsPossible =
          IsParameter && !IsOwn && mayBePartOf(Entry.Var, *Other.Var, Statements);
      if ((!IsShown && !IsPossible) || Other.Use.isInvalid() ||
          (!IsChanged(Entry.Var) && !IsChanged(Other.Var)) || !IsShared(Reference, *Entry.Var) ||
          !IsShared(Declared, *Other.Var))
        continue;
      for (ir::Variable *Var : {Entry.Var, Other.Var})
        if (isNumber(*Var) &&
            (IsShown || mayBePartOf(Var, *(Var == Entry.Var ? Other.Var : Entry.Var), Statements)))
          Shared.insert(Var);
    }
  }
  // Clauses for the same memory share a device copy.
  using Action = ir::DataClause::Action;
  for (ir::Variable *Var : Shared) {
    Var->IsResident = Var->Escapes = true;
    Code.Clauses.push_back({IsChanged(Var) ? Action::Copy : Action::CopyIn, Var,
                            ir::call("acc2cuda::whole", {ir::name(Var)}), Code.Where, true});
  }
}

} // namespace acc2cuda::frontend
