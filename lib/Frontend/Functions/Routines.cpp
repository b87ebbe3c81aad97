#include "Frontend/Functions/Routines.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"
#include "clang/AST/DeclTemplate.h"

namespace acc2cuda::frontend {

using namespace clang;

static const FunctionDecl *keyOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return (Pattern ? Pattern : &Function)->getCanonicalDecl();
}

/// From 0 for `seq` up to 5 for `gang(dim:3)`. Only the coarsest clause counts.
static int levelOf(const Directive &Written, const ASTContext &Ast) {
  if (const Clause *Gangs = Written.find(ClauseKind::Gang)) {
    const auto Dimension = Gangs->Labelled.find("dim");
    Expr::EvalResult Value;
    if (Dimension == Gangs->Labelled.end())
      return 3;
    // A `routine` directive has no carrier to resolve its operands.
    const Expr *Code = Dimension->second->Resolved;
    return Code && !Code->isValueDependent() && Code->EvaluateAsInt(Value, Ast)
               ? 2 + static_cast<int>(Value.Val.getInt().getExtValue())
               : 5;
  }
  if (Written.find(ClauseKind::Worker))
    return 2;
  return Written.find(ClauseKind::Vector) ? 1 : 0;
}

Routines::Routines(Unit &Source) : Source(Source) {
  collect(*Source.Ast->getTranslationUnitDecl());
  HasMain = llvm::any_of(
      Candidates, [](const Candidate &Item) { return Item.Function && Item.Function->isMain(); });
  for (const Directive &Written : Source.Directives) {
    if (!Written.is(Routine))
      continue;
    std::vector<const FunctionDecl *> Subjects = named(Written.Subject);
    if (const FunctionDecl *Next = Written.Subject.empty() ? after(Written) : nullptr)
      Subjects = {Next};
    if (Subjects.empty() && Written.Subject.empty() && Written.IsAtFileScope)
      Source.Report.error(Written.Where, "a 'routine' with no name must be followed by a function");
    const Clause *Binding = Written.find(ClauseKind::Bind);
    if (Subjects.empty() && Binding)
      Source.Report.unsupported(Binding->Where,
                                "'bind' on a function that is not the program's own");
    for (const FunctionDecl *Function : Subjects) {
      Directives[keyOf(*Function)] = &Written;
      if (Binding)
        bind(*Function, *Binding);
    }
  }
  for (const Directive &Written : Source.Directives)
    if (Written.Info->Kinds == LoopKind && !Written.enclosing(Compute))
      checkLevels(Written);
}

void Routines::collect(const DeclContext &Scope) {
  for (const Decl *Item : Scope.decls()) {
    if (Item->isImplicit() || !Source.Text.isUserCode(Item->getLocation()))
      continue;
    if (const auto *Template = dyn_cast<TemplateDecl>(Item);
        Template && Template->getTemplatedDecl())
      Item = Template->getTemplatedDecl();
    const auto *Var = dyn_cast<VarDecl>(Item);
    const CXXRecordDecl *Closure = Var ? Var->getType()->getAsCXXRecordDecl() : nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Item))
      Candidates.push_back({Function, Function});
    else if (Var)
      Candidates.push_back(
          {Var, Closure && Closure->isLambda() ? Closure->getLambdaCallOperator() : nullptr});
    else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Item))
      collect(*cast<DeclContext>(Item));
  }
}

std::vector<const FunctionDecl *> Routines::named(const std::string &Name) const {
  std::vector<const FunctionDecl *> Found;
  for (const Candidate &Item : Candidates)
    if (Item.Function && StringRef("::" + fullName(*Item.Named)).ends_with("::" + Name))
      Found.push_back(Item.Function);
  return Found;
}

const FunctionDecl *Routines::after(const Directive &Written) const {
  for (const Candidate &Item : Candidates) {
    // The carrier of a `declare` directive is a function with a name that no program can have.
    if (Source.isBefore(Item.Named->getEndLoc(), Written.Where) ||
        StringRef(Item.Named->getNameAsString()).starts_with("acc2cuda "))
      continue;
    return Source.isBefore(Written.Where, Item.Named->getBeginLoc()) ? Item.Function : nullptr;
  }
  return nullptr;
}

void Routines::bind(const FunctionDecl &Function, const Clause &Given) {
  const auto Parameters = [](const FunctionDecl &Item) {
    return Item.getType()->isFunctionProtoType()
               ? Item.getType()->castAs<FunctionProtoType>()->getParamTypes()
               : ArrayRef<QualType>();
  };
  const auto Same = [&](QualType One, QualType Other) {
    return Source.Ast->hasSameUnqualifiedType(One, Other);
  };
  const std::string &Name = Given.Words.front();
  for (const FunctionDecl *Target : named(Name)) {
    if (Same(Function.getReturnType(), Target->getReturnType()) &&
        llvm::equal(Parameters(Function), Parameters(*Target), Same)) {
      Targets[keyOf(Function)] = Target;
      return;
    }
  }
  Source.Report.error(Given.Where,
                      "this file has no function '" + Name + "' of the same type to bind to");
}

void Routines::checkLevels(const Directive &Loop) const {
  const Directive *Owner = directiveOf(*Loop.Function);
  const bool HasLevel = Owner && (levelOf(*Owner, *Source.Ast) > 0 || Owner->find(ClauseKind::Seq));
  if (HasLevel && levelOf(Loop, *Source.Ast) > levelOf(*Owner, *Source.Ast))
    Source.Report.error(Loop.Where, "this loop has a coarser level than its routine");
  else if (Loop.find(ClauseKind::Gang) && Loop.find(ClauseKind::Reduction))
    Source.Report.error(Loop.Where,
                        "a gang loop outside a compute construct cannot have a reduction");
}

bool Routines::isExported(const FunctionDecl &Function) const {
  const FunctionDecl *Definition = Function.getDefinition();
  // Linking device code has a cost, which a program in one file should not pay.
  return Definition && directiveOf(Function) && Function.isExternallyVisible() &&
         !Definition->isInlined() && !Definition->isTemplated() &&
         !Definition->isTemplateInstantiation() &&
         (!HasMain || !Source.Text.sources().isInMainFile(Function.getFirstDecl()->getLocation()));
}

std::vector<const FunctionDecl *> Routines::exported() const {
  std::vector<const FunctionDecl *> Found;
  for (const Candidate &Item : Candidates)
    if (const auto *Function = dyn_cast<FunctionDecl>(Item.Named);
        Function && Function->doesThisDeclarationHaveABody() && isExported(*Function))
      Found.push_back(&onDevice(*Function));
  return Found;
}

const Directive *Routines::directiveOf(const FunctionDecl &Function) const {
  const auto Found = Directives.find(keyOf(Function));
  return Found == Directives.end() ? nullptr : Found->second;
}

const FunctionDecl &Routines::onDevice(const FunctionDecl &Function) const {
  const auto Found = Targets.find(keyOf(Function));
  return Found == Targets.end() ? Function : *Found->second;
}

std::vector<const FunctionDecl *> Routines::reachedFrom(const FunctionDecl &Function) const {
  llvm::SetVector<const FunctionDecl *> Reached;
  const auto Add = [&](const FunctionDecl &Next) {
    if (const Directive *Owner = directiveOf(Next); !Owner || !Owner->find(ClauseKind::Seq))
      Reached.insert(&Next);
  };
  Add(Function);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t Next = 0; Next < Reached.size(); ++Next)
    if (const FunctionDecl *Definition = Reached[Next]->getDefinition();
        Definition && Source.Text.isUserCode(Definition->getLocation()))
      forEachNode(Definition->getBody(), [&](const Stmt &Node) {
        if (const auto *Call = dyn_cast<CallExpr>(&Node); Call && Call->getDirectCallee())
          Add(onDevice(*Call->getDirectCallee()));
      });
  return {Reached.begin(), Reached.end()};
}

const Directive *Routines::parallelLoopIn(const FunctionDecl &Function, bool OfGangs) const {
  for (const FunctionDecl *Reached : reachedFrom(Function)) {
    const Directive *Owner = directiveOf(*Reached);
    for (const Directive &Written : Source.Directives) {
      if (Written.Info->Kinds != LoopKind || keyOf(*Written.Function) != keyOf(*Reached))
        continue;
      const bool IsForGangs =
          Written.find(ClauseKind::Gang) ||
          (Owner && Owner->find(ClauseKind::Gang) && levelOf(Written, *Source.Ast) == 0);
      if (!Written.find(ClauseKind::Seq) && (!OfGangs || IsForGangs))
        return &Written;
    }
  }
  return nullptr;
}

bool Routines::isForGangs(const FunctionDecl &Function) const {
  const auto [Entry, IsNew] = AreForGangs.try_emplace(&Function);
  const auto IsShared = [&](const FunctionDecl *Reached) {
    const Directive *Owner = directiveOf(*Reached);
    return Owner && Owner->find(ClauseKind::Gang) &&
           (!Reached->isDefined() || isExported(*Reached));
  };
  if (IsNew)
    Entry->second =
        parallelLoopIn(Function, /*OfGangs=*/true) || llvm::any_of(reachedFrom(Function), IsShared);
  return Entry->second;
}

} // namespace acc2cuda::frontend
