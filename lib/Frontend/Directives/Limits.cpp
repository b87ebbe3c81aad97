#include "Frontend/Directives/Limits.h"

#include "Support/Stack.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/Process.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr unsigned MostLoops = 32, MostNodes = 500'000, ParserBytes = 1 << 25;

static std::string tooDeep() {
  return "statements and expressions are nested too deeply here; the limit is " +
         std::to_string(support::DeepestNesting) + " levels";
}

void checkParserDepth(SourceLocation Where, Reporter &Report) {
  if (support::stackInUse() < ParserBytes)
    return;
  Report.error(Where, tooDeep());
  // Nothing else stops Clang's parser from outside, and no output has been opened.
  llvm::sys::Process::Exit(1, /*NoCleanup=*/true);
}

/// Visits \p Root and what it holds, with no recursion. \p Enter gives a node's level from that of
/// its parent, or nothing to stop.
static void walkLevels(const Stmt *Root,
                       llvm::function_ref<std::optional<unsigned>(const Stmt &, unsigned)> Enter) {
  for (std::vector<std::pair<const Stmt *, unsigned>> Pending{{Root, 0}}; !Pending.empty();) {
    const auto [Node, Outer] = Pending.back();
    Pending.pop_back();
    if (!Node)
      continue;
    const std::optional<unsigned> Level = Enter(*Node, Outer);
    if (!Level)
      return;
    for (const Stmt *Child : Node->children())
      Pending.emplace_back(Child, *Level);
  }
}

namespace {

class NestingCheck final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit NestingCheck(Unit &Source) : Source(Source) {}

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool TraverseStmt(const Stmt *Root) override {
    walkLevels(Root, [&](const Stmt &Node, unsigned Outer) -> std::optional<unsigned> {
      if (Outer < support::DeepestNesting)
        return Outer + 1;
      Source.Report.error(isa<Expr>(Node) ? cast<Expr>(Node).getExprLoc() : Node.getBeginLoc(),
                          tooDeep());
      return std::nullopt;
    });
    return !Source.Report.hasErrors();
  }

private:
  Unit &Source;
};

} // namespace

void checkNesting(Unit &Source) {
  NestingCheck(Source).TraverseDecl(Source.Ast->getTranslationUnitDecl());
}

void checkRegionSizes(Unit &Source) {
  for (const Directive &Written : Source.Directives) {
    if (!Written.is(Compute) || Written.Pattern)
      continue;
    unsigned Nodes = 0;
    walkLevels(
        &Written.statement(), [&](const Stmt &Node, unsigned Loops) -> std::optional<unsigned> {
          Loops += isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Node) ? 1 : 0;
          if (Loops > MostLoops)
            Source.Report.error(
                Node.getBeginLoc(),
                "loops are nested too deeply here; the limit in a compute region is " +
                    Twine(MostLoops));
          else if (++Nodes > MostNodes)
            Source.Report.error(Written.Where, "this region is too large; the limit is " +
                                                   Twine(MostNodes) + " operators and operands");
          else
            return Loops;
          return std::nullopt;
        });
  }
}

} // namespace acc2cuda::frontend
