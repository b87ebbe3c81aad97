#include "LowerC/CDifferences.h"

#include "Source/Syntax.h"
#include "Support/Words.h"

namespace acc2cuda::frontend {

using namespace clang;

static void refuse(SourceLocation Where, const Twine &Problem, Unit &Source) {
  Source.Report.error(Where, Problem + (Source.HostText ? ", so a directive cannot use it"
                                                        : AdviceToKeepHostApart));
}

void checkMeaningInCxx(const Decl &Item, Unit &Source) {
  const auto *Record = dyn_cast<RecordDecl>(&Item);
  if (Record && Record->isThisDeclarationADefinition() && Record->field_empty())
    refuse(Item.getLocation(), "a struct with no members has another size in C++", Source);
}

void checkMeaningInCxx(const DeclRefExpr &Use, Unit &Source) {
  const auto *Function = dyn_cast<FunctionDecl>(Use.getDecl());
  // C++ always gets the GNU versions of these.
  if (Function && Function->getIdentifier() && Function->getName() == "strerror_r" &&
      Function->getReturnType()->isIntegerType())
    refuse(Use.getLocation(), "'strerror_r' is another function in C++", Source);
}

void checkUndeclaredRoutines(Unit &Source) {
  constexpr StringRef Wide =
      "malloc copyin pcopyin present_or_copyin create pcreate present_or_create deviceptr hostptr "
      "get_property get_property_string get_cuda_stream copyin_unified create_unified";
  std::set<const Stmt *> Unused;
  for (const Decl *Item : Source.Ast->getTranslationUnitDecl()->decls())
    forEachNode(Source.isOfUser(Item) ? Item->getBody() : nullptr, [&](const Stmt &Node) {
      // A call that is a statement of its own has no result to lose.
      if (isa<CompoundStmt>(Node))
        Unused.insert(Node.child_begin(), Node.child_end());
      const auto *Call = Unused.count(&Node) == 0 ? dyn_cast<CallExpr>(&Node) : nullptr;
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      StringRef Name =
          Callee && Callee->isImplicit() && Callee->getIdentifier() ? Callee->getName() : "";
      if (Name.consume_front("acc_") && support::isOneOf(Name, Wide))
        Source.Report.error(
            Call->getBeginLoc(),
            "'" + Callee->getName() +
                "' is not declared, so C would cut its result short; include <openacc.h>");
    });
}

} // namespace acc2cuda::frontend
