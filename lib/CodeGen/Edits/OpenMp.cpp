#include "CodeGen/Edits/OpenMp.h"

#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::codegen {

using namespace clang;
using frontend::forEachNode;
using frontend::Unit;

namespace {

/// What the user's text of a loop shows.
struct LoopText {
  LoopText(const ForStmt &Loop, const Unit &Source) {
    std::set<const Decl *> Inside;
    forEachNode(&Loop, [&](const Stmt &Node) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
        Inside.insert(Declarations->decl_begin(), Declarations->decl_end());
      const auto *Use = dyn_cast<DeclRefExpr>(&Node);
      if (const auto *Var = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
          Var && Inside.count(Var) == 0) {
        Outer[Source.Text.nameOf(*Var)] = Var;
        const CXXRecordDecl *Class = Var->getType().getNonReferenceType()->getAsCXXRecordDecl();
        HasClosure |= (Class && Class->isLambda()) || Var->getType()->isUndeducedAutoType() ||
                      (Var->getType()->isDependentType() && Var->getType()->getContainedAutoType());
      }
      if (const auto *Call = dyn_cast<CallExpr>(&Node))
        CallsUserCode |= !Call->getDirectCallee() ||
                         Source.Text.isUserCode(Call->getDirectCallee()->getLocation());
    });
  }

  /// Whether a clause that names the variable would cover each use of it in the loop.
  bool canHide(const std::string &Name) const {
    const auto Found = Outer.find(Name);
    return Found != Outer.end() && !HasClosure &&
           (Found->second->hasLocalStorage() || !CallsUserCode) &&
           !Found->second->getType()->isEnumeralType();
  }

  std::map<std::string, const VarDecl *> Outer;
  bool HasClosure = false, CallsUserCode = false;
};

} // namespace

/// OpenMP takes fewer forms of a header than OpenACC.
static bool hasPlainHeader(const ForStmt &Loop) {
  const auto *Test = dyn_cast_if_present<BinaryOperator>(Loop.getCond());
  const auto *Start = dyn_cast_if_present<BinaryOperator>(Loop.getInit());
  const auto *Declared = dyn_cast_if_present<DeclStmt>(Loop.getInit());
  const auto *Index =
      Declared && Declared->isSingleDecl() ? dyn_cast<VarDecl>(Declared->getSingleDecl()) : nullptr;
  return Test && !Test->getLHS()->getType()->isFloatingType() &&
         (Test->isRelationalOp() || isa_and_present<UnaryOperator>(Loop.getInc())) &&
         !isa_and_present<ParenExpr>(Loop.getInc()) &&
         (Index ? Index->getInitStyle() == VarDecl::CInit
                : Start && Start->getOpcode() == BO_Assign);
}

/// Adds the statements that fold a value into \p Var to \p Found. Returns false if anything else
/// names it.
static bool findUpdates(const Stmt *Node, const VarDecl *Var, const Unit &Source,
                        std::vector<const Stmt *> &Found) {
  if (!frontend::mentions(Node, Var))
    return true;
  if (const frontend::Directive *Written = Source.directiveAt(Node))
    return Written->is(frontend::LoopKind | frontend::Cache) &&
           findUpdates(&Written->statement(), Var, Source, Found);
  // The passes have found that each store is an update, and each read a part of one.
  if (const clang::Expr *Target = frontend::storedBy(*Node);
      Target && frontend::variableIn(Target) == Var) {
    Found.push_back(Node);
    return true;
  }
  if (const auto *Guard = dyn_cast<IfStmt>(Node);
      Guard && frontend::mentions(Guard->getCond(), Var))
    return findUpdates(Guard->getThen(), Var, Source, Found);
  return !isa<DeclRefExpr>(Node) && llvm::all_of(Node->children(), [&](const Stmt *Child) {
    return findUpdates(Child, Var, Source, Found);
  });
}

static std::string clauseFor(const std::tuple<std::string, std::string, ir::ReductionOp> &Item) {
  const auto &[Name, Section, Op] = Item;
  return std::string(" reduction(") + ir::spelling(Op) + " : " + Name + Section + ")";
}

/// Gives each thread a copy of the variables that acc2cuda::OverCores reduces. Returns what goes
/// before the directive that shares out the loop.
static std::string shareReductions(const ir::CoreLoop &Plan, const ForStmt &Loop, ir::Region &Code,
                                   Unit &Source) {
  const auto Declaring = [](const std::string &Text) {
    return "if (" + Text + "; false) {} else ";
  };
  const LoopText Text(Loop, Source);
  std::string Outside;
  std::string Inside;
  for (const auto &[Name, Functor] : Plan.Functors) {
    const std::string Whole = Code.freshName(Name + "_parts");
    const std::string Own = Code.freshName(Name + "_part");
    Outside += Declaring("auto " + Whole + " = acc2cuda::overCores<" + Functor + ">(" + Name + ")");
    Inside += Declaring("auto " + Own + " = " + Whole + ".share()") +
              Declaring("auto &" + Name + " = " + Own + ".value()");
    std::vector<const Stmt *> Updates;
    findUpdates(&Loop, Text.Outer.at(Name)->getCanonicalDecl(), Source, Updates);
    for (const Stmt *Update : Updates)
      Source.Text.wrap(Update->getSourceRange(), "(", ", " + Own + ".note())");
  }
  return Outside + "_Pragma(\"omp parallel\") " + Inside;
}

/// Returns the clauses, or sets the plan's obstacle.
static std::string clausesFor(ir::CoreLoop &Plan, const ForStmt *Loop, const Unit &Source) {
  if (!Loop || Loop->getBeginLoc().isMacroID() || !hasPlainHeader(*Loop)) {
    Plan.Obstacle = "it is not a plain 'for' loop in the region's own text";
    return "";
  }
  const LoopText Text(*Loop, Source);
  if (llvm::any_of(Plan.SpanNames,
                   [&](const std::string &Name) { return Text.Outer.count(Name) == 0; }))
    Plan.Obstacle = "its bounds may be too far apart for OpenMP; give it a 'long' index";
  std::vector<std::string> Privates;
  for (const auto &[Name, IsNeeded] : Plan.Privates) {
    if (Text.canHide(Name))
      Privates.push_back(Name);
    else if (IsNeeded || Text.Outer.count(Name) != 0)
      Plan.Obstacle = "OpenMP cannot make '" + Name + "' private";
  }
  std::string Clauses = Privates.empty() ? "" : " private(" + llvm::join(Privates, ", ") + ")";
  for (const std::string &Name : Plan.LastValues) {
    if (!Text.canHide(Name))
      Plan.Obstacle = "OpenMP cannot make '" + Name + "' private";
    // An inner loop that has no iteration leaves the old value.
    Clauses +=
        (Name == Plan.Index ? "" : " firstprivate(" + Name + ")") + " lastprivate(" + Name + ")";
  }
  for (const auto &Item : Plan.Reductions) {
    const std::string &Name = std::get<0>(Item);
    const bool IsOwn = Plan.Functors.count(Name) != 0;
    std::vector<const Stmt *> Updates;
    if (!Text.canHide(Name) ||
        (IsOwn && !findUpdates(Loop, Text.Outer.at(Name)->getCanonicalDecl(), Source, Updates)))
      Plan.Obstacle = "OpenMP cannot reduce '" + Name + "'";
    Clauses += IsOwn ? "" : clauseFor(Item);
  }
  return Clauses;
}

void addOpenMp(Unit &Source, const Stmt &Statement, const std::vector<ir::Region *> &Instances) {
  std::map<unsigned, const ForStmt *> Loops;
  forEachNode(&Statement, [&](const Stmt &Node) {
    if (const auto *Loop = dyn_cast<ForStmt>(&Node))
      Loops[Source.Report.locate(Loop->getBeginLoc()).Encoded] = Loop;
  });
  std::set<unsigned> Done;
  for (ir::CoreLoop Plan : Instances.front()->CoreLoops) {
    if (!Done.insert(Plan.Where.Encoded).second)
      continue;
    if (llvm::any_of(Instances, [&](const ir::Region *Code) {
          return !llvm::is_contained(Code->CoreLoops, Plan);
        }))
      Plan.Obstacle = "the instances of its template differ";
    const ForStmt *Loop = Loops[Plan.Where.Encoded];
    const std::string Clauses = Plan.Obstacle.empty() ? clausesFor(Plan, Loop, Source) : "";
    std::string Shown = Clauses;
    for (const auto &Item : Plan.Reductions)
      Shown += Plan.Functors.count(std::get<0>(Item)) != 0 ? clauseFor(Item) : "";
    Source.Report.remark(Plan.Where, Plan.Obstacle.empty()
                                         ? "loop is shared among the cores" + Shown
                                         : "loop runs on one core: " + Plan.Obstacle);
    if (!Plan.Obstacle.empty())
      continue;
    std::string First = Plan.SpanCheck.empty() ? "" : Plan.SpanCheck + ", ";
    // With no iteration, OpenMP would not set the index.
    if (llvm::is_contained(Plan.LastValues, Plan.Index))
      First += Source.Text.of(Loop->getInit()->getSourceRange()) + ", ";
    const std::string Start = First.empty() ? "" : "if (" + First + "false) {} else ";
    const std::string Sharing = Plan.Functors.empty()
                                    ? "_Pragma(\"omp parallel for"
                                    : shareReductions(Plan, *Loop, *Instances.front(), Source) +
                                          "_Pragma(\"omp for schedule(static)";
    Source.Text.wrap(Loop->getBeginLoc(), Start + Sharing + Clauses + "\") ", "");
  }
}

} // namespace acc2cuda::codegen
