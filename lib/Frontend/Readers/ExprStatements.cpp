// Statements that keep their text, such as a `switch` or the body of a called function. The IR has
// only the expressions in them.
#include "Frontend/Readers/ExprReader.h"

#include "Frontend/Functions/Sides.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

/// A directive in code that keeps its text, so that its loops run in order.
void ExprReader::scanDirective(const Directive &Written, Draft &Into,
                               std::vector<ir::Variable *> &Locals) {
  if (Written.is(Atomic)) {
    const ExprRef Part = readAtomic(Written);
    Into.add(Part);
    if (!Callee)
      Source.Text.replaceInKernel(Source.Text.extentOf(Written.statement()), Part->Text + ";");
    return;
  }
  const bool IsLoop = Written.Info->Kinds == LoopKind;
  const bool IsPlainLoop =
      IsLoop && Written.find(ClauseKind::Seq) && !Written.find(ClauseKind::Private);
  if (Callee && !Written.is(Cache) && (!IsLoop || Written.enclosing(Compute)))
    Source.Report.error(Written.Where,
                        "'" + Written.Info->Name + "' cannot be in a function that a region calls");
  else if (!Callee && !Written.is(Cache) && !IsPlainLoop)
    Source.Report.unsupported(Written.Where, "this directive inside a 'switch' or beside a label");
  else if (Written.is(Cache))
    Source.Report.remark(Source.Report.locate(Written.Where),
                         "'cache' is not followed: one thread runs this code");
  scan(&Written.statement(), Into, Locals);
}

void ExprReader::scanDeclarations(const DeclStmt &Node, Draft &Into,
                                  std::vector<ir::Variable *> &Locals) {
  const std::size_t Declared = Locals.size();
  for (const Decl *Item : Node.decls()) {
    const auto *Var = dyn_cast<VarDecl>(Item);
    ir::Variable *New = nullptr;
    if (const ExprRef Init = Var ? readDeclaration(*Var, New) : nullptr)
      Into.add(ir::respelled(Init, "{1}"), initialiserOf(*Var));
    if (New)
      Locals.push_back(New);
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Item); Whole && !Callee) {
      New->Name = Names.freshName("bound");
      Source.Text.replaceInKernel(
          {Whole->getLocation(), Source.Text.tokenAfter(Whole->bindings().back()->getLocation())},
          " " + New->Name);
    }
  }
  for (const ir::Variable *Var : llvm::drop_begin(Locals, Declared))
    if (Var->Count || (!Callee && Var->Ty.onHost().innermost().Name != Var->Ty.innermost().Name))
      Source.Report.unsupported(
          Node.getBeginLoc(),
          Twine("declaring ") +
              (Var->Count ? "a variable-length array" : "'_Complex' or 'long double' data") +
              " in this place");
}

bool mustCatch(const Unit &Source) { return Source.Settings.IsForCores || hasBarriers(Source); }

void ExprReader::scan(const Stmt *Node, Draft &Into, std::vector<ir::Variable *> &Locals) {
  if (!Node)
    return;
  if (const Directive *Inner = Source.directiveAt(Node)) {
    scanDirective(*Inner, Into, Locals);
    return;
  }
  const auto *Return = dyn_cast<ReturnStmt>(Node);
  if (const auto *Code = dyn_cast<Expr>(Node)) {
    Into.add(read(Code), Code);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
    scanDeclarations(*Declarations, Into, Locals);
  } else if (Return && Return->getRetValue() && Return->getRetValue()->isGLValue()) {
    Into.add(bindReference(Return->getRetValue()));
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node); Try && (Callee || !mustCatch(Source))) {
    Functions.keepHandlersOnHost(*Try, /*InKernel=*/!Callee);
    scan(Try->getTryBlock(), Into, Locals);
  } else if (const char *Feature = hostOnlyFeature(*Node)) {
    Source.Report.unsupported(Node->getBeginLoc(), Twine(Feature) + " on the device");
  } else {
    constexpr unsigned LoopCost = 100;
    openRange(*Node);
    Into.Node.AddedCost += isa<ForStmt, WhileStmt, DoStmt>(Node) ? LoopCost : 0;
    for (const Stmt *Child : Node->children()) {
      const auto *Code = dyn_cast_if_present<Expr>(Child);
      if (Child && Child == hostBranchOf(*Node) && !Source.Settings.IsForCores &&
          (Callee || !hasBarriers(Source)))
        Functions.keepOnHost(*Child, /*InKernel=*/!Callee);
      else if (Code && isa<CompoundStmt, SwitchCase, LabelStmt>(Node))
        Into.add(readStatement(Code), Code);
      else
        scan(Child, Into, Locals);
    }
  }
}

ExprRef ExprReader::readOpaque(const Stmt &Node, SourceRange Range,
                               std::vector<ir::Variable *> &Locals) {
  Draft Result(ir::Expr::Statements);
  scan(&Node, Result, Locals);
  return spell(std::move(Result), Range, Source.Text);
}

ExprRef ExprReader::readFunction() {
  Draft Body;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      initialisePart(Member->getInit(), Body);
  const Stmt *Block = Callee->getBody();
  const char *Feature = Block ? hostOnlyFeature(*Block) : nullptr;
  if (Feature)
    Source.Report.unsupported(Callee->getLocation(), Twine(Feature) + " on the device");
  if (!Block || Feature)
    return spell(std::move(Body), {}, Source.Text);
  // The expressions at the start of the body always run.
  bool IsCertain = true;
  for (const Stmt *Node : Block->children()) {
    forEachNode(Node, [&](const Stmt &Part) { IsCertain &= !isa<ReturnStmt, GotoStmt>(Part); });
    const auto *Code = dyn_cast<Expr>(Node);
    Body.add(Code && IsCertain ? read(Code) : readOpaque(*Node, {}, NestedLocals));
  }
  return spell(std::move(Body), {}, Source.Text);
}

} // namespace acc2cuda::frontend
