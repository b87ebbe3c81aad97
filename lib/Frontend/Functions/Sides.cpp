#include "Frontend/Functions/Sides.h"

#include "Source/Syntax.h"
#include "Support/Words.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::optional<bool> valueOnDevice(const Expr &Test) {
  const Expr *Bare = Test.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Bare); Not && Not->getOpcode() == UO_LNot) {
    const std::optional<bool> Inner = valueOnDevice(*Not->getSubExpr());
    return Inner ? std::optional(!*Inner) : std::nullopt;
  }
  const auto *Call = dyn_cast<CallExpr>(Bare);
  const FunctionDecl *Function = Call ? Call->getDirectCallee() : nullptr;
  if (!Function || !Function->getIdentifier() || Function->getName() != "acc_on_device" ||
      Call->getNumArgs() != 1)
    return std::nullopt;
  const auto *Kind = dyn_cast<DeclRefExpr>(Call->getArg(0)->IgnoreParenImpCasts());
  const StringRef Name =
      Kind && isa<EnumConstantDecl>(Kind->getDecl()) ? Kind->getDecl()->getName() : "";
  if (!support::isOneOf(Name, "acc_device_host acc_device_not_host acc_device_nvidia"))
    return std::nullopt;
  return Name != "acc_device_host";
}

const Stmt *hostBranchOf(const Stmt &Node) {
  const auto *Choice = dyn_cast<IfStmt>(&Node);
  const std::optional<bool> Value =
      Choice && Choice->getCond() ? valueOnDevice(*Choice->getCond()) : std::nullopt;
  if (!Value)
    return nullptr;
  return *Value ? Choice->getElse() : Choice->getThen();
}

bool hasBarriers(const Unit &Source) {
  return llvm::any_of(Source.Directives,
                      [](const Directive &Item) { return Item.is(BarrierKind); });
}

void forEachDeviceNode(const Stmt *Root, llvm::function_ref<void(const Stmt &)> Visit) {
  std::set<const Stmt *> Skipped;
  forEachNode(Root, [&](const Stmt &Node) {
    if (Skipped.count(&Node) != 0)
      return;
    const auto *Throw = dyn_cast<CXXThrowExpr>(&Node);
    forEachNode(Throw ? Throw->getSubExpr() : hostBranchOf(Node),
                [&](const Stmt &Part) { Skipped.insert(&Part); });
    Visit(Node);
  });
}

} // namespace acc2cuda::frontend
