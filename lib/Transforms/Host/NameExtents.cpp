// Names each trip count and inferred extent that a region's host code would compute several times.
//
//   copyin(a, span(0, n - 1)).copyout(b, span(0, n - 1))
// becomes
//   extent = span(0, n - 1); copyin(a, extent).copyout(b, extent)
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Adds those of the launches too, but not those of their kernels.
static void addHostTrees(const Body &Statements, std::vector<ExprRef *> &Trees) {
  for (const StmtRef &Node : Statements) {
    llvm::append_range(Trees, expressionsOf(*Node));
    if (auto *Kernel = llvm::dyn_cast<Launch>(Node.get())) {
      addHostTrees(Kernel->Prelude, Trees);
      for (Parameter &Item : Kernel->Parameters)
        Trees.push_back(&Item.Argument);
    } else {
      for (const Body *Inner : bodiesOf(*Node))
        addHostTrees(*Inner, Trees);
    }
  }
}

static bool isTripCount(const Expr &Node) {
  return Node.Kind == Expr::Call &&
         llvm::is_contained({"acc2cuda::tripsBelow", "acc2cuda::tripsUpTo", "acc2cuda::tripsAbove",
                             "acc2cuda::tripsDownTo"},
                            Node.Name);
}

/// The trip counts and extents in \p Trees that are the same throughout, and safe to compute early.
static std::vector<ExprRef> candidatesIn(llvm::ArrayRef<ExprRef *> Trees,
                                         const VariableSet &Changed) {
  std::vector<ExprRef> Found;
  for (const ExprRef *Tree : Trees)
    walk(*Tree, [&](const Expr &Node) {
      const bool IsSection = Node.Kind == Expr::Call && Node.Name == "acc2cuda::accessed";
      for (const auto &[Position, Part] : llvm::enumerate(Node.Operands))
        if ((isTripCount(*Part) || (IsSection && Position == 1)) && !Part->Accesses.empty() &&
            isSteady(Part, Changed) && Part->Divisors.empty())
          Found.push_back(Part);
    });
  return Found;
}

/// Gives a name in \p Declarations to each of \p Wanted that \p Trees have more than once.
static void nameRepeated(Region &Code, const std::vector<ExprRef> &Wanted,
                         llvm::ArrayRef<ExprRef *> Trees, const VariableSet &Changed,
                         Body &Declarations) {
  std::vector<ExprRef> Left = candidatesIn(Trees, Changed);
  std::vector<std::pair<ExprRef, Variable *>> Names;
  for (const ExprRef &Value : Wanted) {
    const std::size_t Before = Left.size();
    llvm::erase_if(Left, [&](const ExprRef &Other) { return areSame(Other, Value); });
    if (Before - Left.size() < 2)
      continue;
    Variable *Var =
        isTripCount(*Value)
            ? Code.addTemporary("trips", Type::longLong().withConst(true))
            : Code.addTemporary("extent", Type::opaque("acc2cuda::Span").withConst(true));
    Var->IsOuter = true;
    Declarations.push_back(makeDeclare(Var, Value));
    Names.emplace_back(Value, Var);
  }
  for (ExprRef *Tree : Trees) {
    const ExprRef New = mutate(*Tree, [&](const ExprRef &Node) -> ExprRef {
      const auto Found =
          llvm::find_if(Names, [&](const auto &Item) { return areSame(Item.first, Node); });
      return Found == Names.end() ? nullptr : name(Found->second);
    });
    *Tree = New ? New : *Tree;
  }
}

void nameExtents(Region &Code, PassContext & /*Context*/) {
  std::vector<ExprRef *> OfStatements;
  addHostTrees(Code.Statements, OfStatements);
  VariableSet Changed = changedOrDeclared(Code.Statements);
  for (const ExprRef *Tree : OfStatements)
    Changed.insert_range(writtenVariables({makeLeaf(*Tree)}));

  // A borrowed scalar changes between the clauses, and with `if` those may not run at all.
  VariableSet ChangedSinceStart = Changed;
  std::vector<ExprRef *> All;
  for (DataClause &Item : Code.Clauses) {
    if (Item.Kind == DataClause::Action::Borrow)
      ChangedSinceStart.insert(Item.Var);
    if (Item.Section && !Code.Condition)
      All.push_back(&Item.Section);
  }
  const std::vector<ExprRef> OfClauses = candidatesIn(All, ChangedSinceStart);
  llvm::append_range(All, OfStatements);
  nameRepeated(Code, OfClauses, All, ChangedSinceStart, Code.BeforeClauses);
  nameRepeated(Code, candidatesIn(OfStatements, Changed), OfStatements, Changed, Code.Aliases);
}

} // namespace acc2cuda::transforms
