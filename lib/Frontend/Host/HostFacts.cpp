#include "Frontend/Host/HostFacts.h"

#include "Frontend/Cxx/Constructors.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/Analyses/LiveVariables.h"
#include "clang/Analysis/AnalysisDeclContext.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::map<const VarDecl *, unsigned> countMentions(const Stmt &Root) {
  std::map<const VarDecl *, unsigned> Counts;
  forEachNode(&Root, [&](const Stmt &Node) {
    if (isa<DeclRefExpr>(Node))
      ++Counts[variableIn(cast<Expr>(&Node))];
  });
  return Counts;
}

/// A section of a pointer leaves the struct that holds the pointer on the host.
static bool mapsOwnBytes(const DataItem &Item) {
  return Item.Dimensions.empty() || !Item.Name->Resolved->getType()->isPointerType();
}

HostFacts::HostFacts(const Unit &Source, const FunctionDecl &Function)
    : Source(Source), Mentions(countMentions(*Function.getBody())) {
  CFG::BuildOptions Options;
  // A carrier's first branch, which skips the region, is never taken.
  Options.PruneTriviallyFalseEdges = false;
  Options.AddEHEdges = true;
  Options.setAllAlwaysAdd();
  Flow = std::make_unique<AnalysisDeclContext>(nullptr, &Function, Options);
  findAddresses(Function.getBody(), true);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      findAddresses(Member->getInit(), false);
  for (const Directive &Written : Source.Directives)
    for (const Clause &Given : Written.Clauses)
      for (const DataItem &Item : Given.Items)
        if (Given.isData() && Written.Function == &Function && !Written.is(Compute))
          Mapped.insert({Item.variable(), mapsOwnBytes(Item) ? Item.root() : nullptr});
}

HostFacts::~HostFacts() = default;

/// \p IsValueOnly says that the parent only loads from or stores to \p Node.
void HostFacts::findAddresses(const Stmt *Node, bool IsValueOnly) {
  const Directive *Written = Source.directiveAt(Node);
  if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node) || (Written && Written->is(Compute)))
    return;
  if (const auto *Use = dyn_cast<DeclRefExpr>(Node);
      Use && (!IsValueOnly || Use->refersToEnclosingVariableOrCapture()))
    Addressed.insert(dyn_cast<VarDecl>(Use->getDecl()->getCanonicalDecl()));
  const auto *Member = dyn_cast<MemberExpr>(Node);
  const bool IsOfField = Member && isa<FieldDecl>(Member->getMemberDecl());
  for (const Stmt *Child : Node->children())
    findAddresses(Child, IsOfField ? IsValueOnly : takesOnlyValues(*Node, IsValueOnly));
}

bool HostFacts::isReachableElsewhere(const VarDecl &Var) const {
  return !Var.hasLocalStorage() || Var.getType()->isReferenceType() || Var.hasAttr<CleanupAttr>() ||
         Var.getDeclContext() != cast<FunctionDecl>(Flow->getDecl()) || Addressed.count(&Var) != 0;
}

bool HostFacts::isLiveAfter(const VarDecl &Var, const Directive &Construct) const {
  if (isReachableElsewhere(Var) || !Var.getType()->isScalarType())
    return true;
  auto *Live = Flow->getAnalysis<LiveVariables>();
  return !Live ||
         Live->isLive(cast<CompoundStmt>(Construct.Carrier->getThen())->body_front(), &Var);
}

bool HostFacts::isOnlyUsedIn(const VarDecl &Var, const Directive &Construct) const {
  const QualType Ty = Var.getType();
  const auto *Construction = dyn_cast_if_present<CXXConstructExpr>(Var.getInit());
  const bool HasValue = Var.hasInit() && (!Construction || Construction->getNumArgs() != 0 ||
                                          Construction->requiresZeroInitialization());
  if (!Var.hasLocalStorage() || Var.getDeclContext() != Construct.Function ||
      isa<ParmVarDecl>(Var) || HasValue || Var.hasAttr<CleanupAttr>() ||
      !(Ty->isConstantArrayType() || Ty->isRecordType()) || !Ty.isTrivialType(Var.getASTContext()))
    return false;
  const auto Inside = countMentions(Construct.statement());
  return Inside.count(&Var) != 0 && Inside.at(&Var) == Mentions.at(&Var);
}

bool HostFacts::hasDataDirectives(QualType Ty) const {
  return anyRecord(Ty, [&](const RecordDecl &Record) {
    return llvm::any_of(Source.Directives, [&](const Directive &Written) {
      return Written.Function && Written.Function->getParent() == &Record && !Written.is(Compute);
    });
  });
}

bool HostFacts::isLikelyPresent(const VarDecl &Var) const {
  return isReachableElsewhere(Var) || Mapped.count(&Var) != 0 || hasDataDirectives(Var.getType());
}

bool HostFacts::mayBePresent(const VarDecl &Var) const {
  return isLikelyPresent(Var) || mayGiveOutAddress(Var.getType());
}

} // namespace acc2cuda::frontend
