#include "Frontend/Functions/GangRoutines.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Readers/LoopForms.h"
#include "Source/Syntax.h"

#include "clang/AST/Mangle.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Whether \p Node itself may do more than compute the local variables of its function.
static bool mayAct(const Stmt &Node, const Unit &Source, std::set<const FunctionDecl *> Entered) {
  if (const Expr *Target = storedBy(Node)) {
    const VarDecl *Var = variableIn(Target);
    return !Var || !Var->hasLocalStorage() || Var->getType()->isReferenceType();
  }
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node))
    return !Made->getConstructor()->isTrivial() || Made->getType().isDestructedType();
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call)
    return isa<CXXNewExpr, CXXDeleteExpr, AsmStmt, AtomicExpr>(Node);
  const FunctionDecl *Callee = Call->getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Callee);
  if (!Callee || (Method && (Method->isVirtual() || Method->isTrivial())))
    return true;
  const FunctionDecl *Definition = userDefinition(*Callee, Source);
  if (!Definition)
    return !isStandardExtreme(*Call) &&
           !(isMathFunction(*Callee, Source) &&
             llvm::all_of(
                 Call->arguments(),
                 [](const Expr *Value) { return Value->getType()->isArithmeticType(); })) &&
           !(Method && Method->isConst() && !Source.Text.isUserCode(Method->getLocation()));
  bool Acts = !Entered.insert(Definition).second;
  forEachNode(Definition->getBody(),
              [&](const Stmt &Part) { Acts = Acts || mayAct(Part, Source, Entered); });
  return Acts;
}

/// Whether a variable from outside the loop is only updated in it, as a total is.
static bool keepsTotal(const ForStmt &Loop) {
  std::set<const Decl *> Updated;
  std::set<const Decl *> Started;
  forEachNode(Loop.getBody(), [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      Started.insert(Declarations->decl_begin(), Declarations->decl_end());
    const VarDecl *Var = storedBy(Node) ? variableIn(storedBy(Node)) : nullptr;
    const auto *Store = dyn_cast<BinaryOperator>(&Node);
    if (Var && Var->hasLocalStorage() && !Var->getType()->isReferenceType())
      (Store && Store->getOpcode() == BO_Assign && !mentions(Store->getRHS(), Var) ? Started
                                                                                   : Updated)
          .insert(Var);
  });
  return !llvm::includes(Started, Updated);
}

static bool canBeDealt(const ForStmt &Loop, const Unit &Source) {
  const LoopForm Form = matchLoop(Loop, *Source.Ast);
  if (Form.Problem || Form.Comparison == BO_NE || !Form.Index->getType()->isIntegerType() ||
      !Form.Limit->getType()->isIntegerType() || assignsTo(*Loop.getBody(), *Form.Index) ||
      findExit(Loop.getBody(), Stmt::BreakStmtClass) || keepsTotal(Loop))
    return false;
  bool Fits = true;
  forEachNode(Loop.getBody(), [&](const Stmt &Node) { Fits &= !isa<ReturnStmt>(Node); });
  for (const Expr *Part : {Form.First, Form.Limit, Form.Step})
    forEachNode(Part,
                [&](const Stmt &Node) { Fits &= !storedBy(Node) && !mayAct(Node, Source, {}); });
  return Fits;
}

static void dealOut(const ForStmt &Loop, Unit &Source) {
  SourceText &Text = Source.Text;
  const LoopForm Form = matchLoop(Loop, *Source.Ast);
  const std::string Step =
      Form.Step ? "(long long)(" + Text.tokensOf(Form.Step->getSourceRange()) + ")" : "1";
  const bool IncludesLimit = Form.Comparison == BO_LE || Form.Comparison == BO_GE;
  Text.wrap(Loop.getCond()->getSourceRange(), "",
            " && acc2cuda_share.advance(" + Text.nameOf(*Form.Index) + ", " +
                Text.tokensOf(Form.Limit->getSourceRange()) + ", " + (Form.Subtracts ? "-" : "") +
                Step + (IncludesLimit ? ", true)" : ", false)"));
  Text.wrap(Text.extentOf(Loop), "for (acc2cuda::GangShare acc2cuda_share;;) { ", " break; }");
}

bool GangRoutines::canBeCalled(const FunctionDecl &Function) const {
  const Directive *Written = Declared.directiveOf(Function);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Declared.isForGangs(Function) && Function.getReturnType()->isVoidType() &&
         !isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
         (!Method || (!Method->isVirtual() && !Method->getParent()->isLambda())) &&
         ((Written && Written->find(ClauseKind::Gang)) || !Declared.isExported(Function));
}

bool GangRoutines::allowCall(const Stmt &Statement) {
  const auto *Code = dyn_cast<Expr>(&Statement);
  const auto *Call = Code ? dyn_cast<CallExpr>(withoutWrapping(Code)) : nullptr;
  if (!Call || !Call->getDirectCallee() ||
      !canBeCalled(Declared.onDevice(*Call->getDirectCallee())))
    return false;
  // Every thread evaluates the arguments.
  bool Acts = false;
  for (const Stmt *Part : Call->children())
    forEachNode(
        Part, [&](const Stmt &Node) { Acts = Acts || storedBy(Node) || mayAct(Node, Source, {}); });
  if (!Acts)
    AllowedCalls.insert(Call->getExprLoc());
  return !Acts;
}

bool GangRoutines::checkCall(const FunctionDecl &Function, SourceLocation Call,
                             bool IsInRegion) const {
  // The loops of one that cannot be called by all gangs stay whole, so a single thread may run it.
  if (!Declared.isForGangs(Function) || (!IsInRegion && !canBeCalled(Function)))
    return false;
  const std::string Name = "'" + originalName(Function) + "'";
  if (!canBeCalled(Function))
    Source.Report.warning(
        Call, "one gang runs the loops of " + Name +
                  " in order, since this call cannot be inlined; gangs can share only a "
                  "'routine gang' that returns nothing and is not virtual");
  else if (AllowedCalls.count(Call) == 0)
    Source.Report.error(Call, Name + " is for gangs, so this call must be a statement of its own, "
                                     "outside any parallel loop, whose arguments change nothing");
  return true;
}

bool GangRoutines::runsWhole(const FunctionDecl &Function) const {
  return Declared.isForGangs(Function) && !canBeCalled(Function);
}

bool GangRoutines::isGangLoop(const Directive &Loop) const {
  if (Loop.Info->Kinds != LoopKind || Loop.find(ClauseKind::Seq) || Loop.find(ClauseKind::Auto))
    return false;
  if (Loop.find(ClauseKind::Gang))
    return true;
  const Directive *Owner = Declared.directiveOf(*Loop.Function);
  bool IsFree = Owner && Owner->find(ClauseKind::Gang) && !Loop.find(ClauseKind::Worker) &&
                !Loop.find(ClauseKind::Vector) && !Loop.find(ClauseKind::Reduction);
  forEachNode(&Loop.statement(), [&](const Stmt &Node) {
    const Directive *Inner = Source.directiveAt(&Node);
    const auto *Call = dyn_cast<CallExpr>(&Node);
    IsFree &= !(Inner && Inner->find(ClauseKind::Gang)) &&
              !(Call && Call->getDirectCallee() && Declared.isForGangs(*Call->getDirectCallee()));
  });
  return IsFree;
}

void GangRoutines::survey(const Stmt *Node, Plan &Found) {
  if (!Node || isa<LambdaExpr>(Node))
    return;
  const auto Obstruct = [&](const Stmt &Place) {
    Found.Obstacle = Found.Obstacle.isValid() ? Found.Obstacle : Place.getBeginLoc();
  };
  if (const Directive *Written = Source.directiveAt(Node)) {
    const auto *Loop = dyn_cast<ForStmt>(&Written->statement());
    if (!isGangLoop(*Written)) {
      survey(&Written->statement(), Found);
    } else if (Loop && canBeDealt(*Loop, Source)) {
      Found.Loops.push_back(Loop);
    } else {
      Found.HasOddLoop = true;
      Obstruct(Written->statement());
    }
    return;
  }
  if (allowCall(*Node)) {
    Found.CallsGangs = true;
    return;
  }
  if (mayAct(*Node, Source, {}))
    Obstruct(*Node);
  for (const Stmt *Child : Node->children())
    survey(Child, Found);
}

void GangRoutines::shareLoops(const FunctionDecl &Definition) {
  if (!canBeCalled(Definition))
    return;
  const SourceLocation Brace = Definition.getBody()->getBeginLoc();
  const std::string Name = "'" + originalName(Definition) + "'";
  const auto [Entry, IsNew] = Plans.try_emplace(Brace, std::make_shared<Plan>());
  Plan &Found = *Entry->second;
  Found.Loops.clear();
  survey(Definition.getBody(), Found);
  // What it calls needs all threads, so it cannot leave its work to one.
  if (Found.CallsGangs && Found.HasOddLoop)
    Source.Report.unsupported(Found.Obstacle,
                              "a loop of this form in a gang routine that calls another");
  else if (Found.CallsGangs && Found.Obstacle.isValid())
    Source.Report.warning(Source.Report.locate(Found.Obstacle),
                          "every gang runs this code, since " + Name + " calls a gang routine");
  else if (Found.Obstacle.isValid() && Declared.parallelLoopIn(Definition))
    Source.Report.remark(
        Source.Report.locate(Found.Obstacle),
        "where " + Name + " is not inlined one thread runs it, since gangs cannot share this code");
  if (!IsNew)
    return;
  Source.LateEdits.emplace_back([&Source = Source, Brace, Final = Entry->second] {
    if (Final->Obstacle.isValid() && !Final->CallsGangs)
      Source.Text.wrap(Brace, "", " if (acc2cuda::gangNumber() != 0) { return; }");
    else
      for (const ForStmt *Loop : Final->Loops)
        dealOut(*Loop, Source);
  });
}

void GangRoutines::publishLevel(const FunctionDecl &Routine) {
  const Directive *Written = Declared.directiveOf(Routine);
  const std::string Symbol = ASTNameGenerator(*Source.Ast).getName(&Routine);
  if (Published.insert(Symbol).second)
    Source.Epilogue += std::string("ACC2CUDA_ROUTINE_LEVEL(") +
                       (Written && Written->find(ClauseKind::Gang) ? "\"gang\", " : "\"other\", ") +
                       ir::quoted(Symbol) + ")\n";
}

} // namespace acc2cuda::frontend
