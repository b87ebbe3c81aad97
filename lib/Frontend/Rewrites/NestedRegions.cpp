// A compute construct inside another runs on the device that it is on, in the gang that meets it.
// Its data is there already, so only its private variables and its loops remain.
#include "Frontend/Readers/Types.h"
#include "Frontend/Rewrites/Edits.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::string wordsOf(const DataItem &Item, const Unit &Source) {
  const auto Bound = [&](const Operand *Given) { return Given ? wordsOf(*Given, Source) : ""; };
  std::string Text = wordsOf(*Item.Name, Source);
  for (const DataItem::Dimension &Part : Item.Dimensions)
    Text += "[" + Bound(Part.First) + (Part.IsSection ? ":" + Bound(Part.Count) : "") + "]";
  return Text;
}

/// The outermost loops take the gang's lanes, unless a loop round them has those.
static std::string levelOf(const Directive &Loop, const Directive &Nested) {
  bool IsSequential = Nested.is(Serial) || Loop.find(ClauseKind::Seq) ||
                      (&Loop != &Nested && Loop.enclosing(LoopKind | Compute)->is(LoopKind));
  for (const Directive *Outer = &Nested; (Outer = Outer->enclosing(LoopKind));)
    IsSequential |= Outer->find(ClauseKind::Vector) || Outer->find(ClauseKind::Tile);
  if (IsSequential)
    return "seq";
  const bool IsUnproven =
      Loop.find(ClauseKind::Auto) || (Nested.is(Kernels) && !Loop.find(ClauseKind::Independent));
  return IsUnproven ? "auto vector" : "independent vector";
}

static std::string asInnerLoop(const Directive &Loop, const Directive &Nested, const Unit &Source) {
  std::string Text = "loop " + levelOf(Loop, Nested);
  for (const Clause &Given : Loop.Clauses) {
    if (Given.kind() == ClauseKind::Collapse)
      Text += std::string(" collapse(") + (Given.has("force") ? "force:" : "") +
              wordsOf(*Given.argument(), Source) + ")";
    for (const DataItem &Item : Given.Items)
      if (Given.kind() == ClauseKind::Private)
        Text += " private(" + wordsOf(Item, Source) + ")";
      else if (Given.kind() == ClauseKind::Reduction)
        Text +=
            std::string(" reduction(") + ir::spelling(Given.Op) + ":" + wordsOf(Item, Source) + ")";
  }
  return Text;
}

/// The scalars from outside that it overwrites, and that no clause or `atomic` makes shared.
static llvm::SetVector<const VarDecl *> implicitFirstPrivates(const Directive &Nested,
                                                              const Unit &Source) {
  llvm::SetVector<const VarDecl *> Found;
  std::set<const Decl *> Shared;
  const auto NoteClauses = [&](const Directive &Written, bool IsInside) {
    for (const Clause &Given : Written.Clauses)
      for (const DataItem &Item : Given.Items)
        if (Given.isData() || IsInside)
          Shared.insert(Item.root());
  };
  forEachNode(Nested.is(Kernels) ? nullptr : Nested.Carrier, [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      Shared.insert(Declarations->decl_begin(), Declarations->decl_end());
    if (const Directive *Inner = Source.directiveAt(&Node); Inner && Inner->is(Atomic))
      forEachNode(&Inner->statement(), [&](const Stmt &Part) {
        Shared.insert(storedBy(Part) ? variableIn(storedBy(Part)) : nullptr);
      });
    else if (Inner)
      NoteClauses(*Inner, /*IsInside=*/true);
    const auto *Store = dyn_cast<BinaryOperator>(&Node);
    const auto *Use = Store && Store->getOpcode() == BO_Assign
                          ? dyn_cast<DeclRefExpr>(Store->getLHS()->IgnoreParens())
                          : nullptr;
    if (const VarDecl *Var = Use && !Use->hasQualifier() ? variableIn(Use) : nullptr;
        Var && Use->getType()->isScalarType() && !mentions(Store->getRHS(), Var))
      Found.insert(Var);
  });
  for (const Directive *Outer = Nested.Parent; Outer; Outer = Outer->Parent)
    NoteClauses(*Outer, /*IsInside=*/false);
  Found.remove_if([&](const VarDecl *Var) { return Shared.count(Var) != 0; });
  return Found;
}

/// Opens two blocks, in which the private variables hide those outside.
static std::string privateBlocks(const Directive &Nested, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  llvm::SetVector<const VarDecl *> Copied = implicitFirstPrivates(Nested, Source);
  std::string Outer = "{ ";
  std::string Inner = "{ ";
  for (const Clause &Given : Nested.Clauses) {
    const bool IsFirst = Given.kind() == ClauseKind::FirstPrivate;
    if (!IsFirst && (Given.kind() != ClauseKind::Private || Nested.is(LoopKind)))
      continue;
    for (const DataItem &Item : Given.Items) {
      const QualType Ty = Item.Name->Resolved->getType();
      if (!Item.variable() || !Item.Dimensions.empty() || Ty->isVariablyModifiedType() ||
          (IsFirst ? Ty->isArrayType() : Nested.Pattern != nullptr))
        Source.Report.unsupported(Item.where(), "this private data in a nested compute construct");
      else if (IsFirst)
        Copied.insert(Item.variable());
      else
        Inner += declareFully(Ty, Item.variable()->getNameAsString(), Ast) + "; ";
    }
  }
  for (const VarDecl *Var : Copied) {
    const auto Declare = [&](const std::string &Name) {
      return Ast.getLangOpts().CPlusPlus ? "auto " + Name : declareFully(Var->getType(), Name, Ast);
    };
    const std::string Saved = unusedName(Var->getNameAsString() + "_outside", Source);
    Outer += Declare(Saved) + " = " + Var->getNameAsString() + "; ";
    Inner += Declare(Var->getNameAsString()) + " = " + Saved + "; ";
  }
  return Outer + Inner;
}

void dissolveNestedRegions(Unit &Source) {
  const auto IsNext = [](const Directive &Written) {
    const Directive *Outer = Written.enclosing(Compute);
    return Written.is(Compute) && !Written.isTemplated() && Outer && !Outer->enclosing(Compute);
  };
  std::deque<Edits> All;
  for (const Directive &Nested : llvm::make_filter_range(Source.Directives, IsNext)) {
    Source.Report.warning(Nested.Where,
                          "a compute construct inside another runs in the gang that meets it, so "
                          "its clauses for data, queues, levels and sizes have no effect");
    Edits &Changes = All.emplace_back(Source);
    Changes.replace(Nested, privateBlocks(Nested, Source),
                    Nested.is(LoopKind) ? asInnerLoop(Nested, Nested, Source) : "");
    for (const Directive &Loop : Source.Directives)
      if (Loop.Info->Kinds == LoopKind && Loop.enclosing(Compute) == &Nested)
        Changes.replace(Loop, "", asInnerLoop(Loop, Nested, Source));
    Changes.after(Source.Text.extentOf(Nested.statement()).getEnd(), " } }");
  }
  if (!Source.Report.hasErrors())
    llvm::for_each(All, std::mem_fn(&Edits::submit));
}

} // namespace acc2cuda::frontend
