#include "Frontend/Host/HostLoops.h"
#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Host/Waiting.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda::frontend {
namespace {

/// Decides whether host code uses nothing but scalar variables, and gathers the regions that it
/// starts.
class IdleTest {
public:
  explicit IdleTest(const Unit &Source) : Source(Source) {}

  bool holdsFor(const Stmt *Node) {
    if (!Node || isa<UnaryExprOrTypeTraitExpr, StringLiteral, CharacterLiteral>(Node))
      return true;
    if (const Directive *Written = Source.directiveAt(Node)) {
      Regions.insert(Written);
      return startsQuietly(Source, *Written);
    }
    const auto *Call = dyn_cast<CallExpr>(Node);
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const auto *Element = Unary && Unary->getOpcode() == UO_AddrOf
                              ? dyn_cast<ArraySubscriptExpr>(Unary->getSubExpr())
                              : nullptr;
    if (Call ? !isIdleCall(*Call)
             : !(isPlainStep(*Node) || isa<ReturnStmt>(Node)) || declaresData(*Node))
      return false;
    return llvm::all_of((Element ? Element : Node)->children(),
                        [&](const Stmt *Child) { return holdsFor(Child); });
  }

  llvm::SetVector<const Directive *> Regions;

private:
  /// An array or a struct that is declared here ends before the loop does.
  static bool declaresData(const Stmt &Node) {
    const auto *Declarations = dyn_cast<DeclStmt>(&Node);
    return Declarations && llvm::any_of(Declarations->decls(), [](const Decl *Item) {
             return isa<VarDecl>(Item) && !cast<VarDecl>(Item)->getType()->isScalarType();
           });
  }

  bool isIdleCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || isa<CXXMethodDecl>(Callee) || !Callee->getIdentifier())
      return false;
    if (const FunctionDecl *Definition = Callee->getDefinition();
        Definition && Source.Text.isUserCode(Definition->getLocation())) {
      // A call that is met while its own answer is open is recursive.
      const auto [Entry, IsNew] = Functions.emplace(Definition, false);
      return IsNew ? Entry->second = holdsFor(Definition->getBody()) : Entry->second;
    }
    const auto AllArguments = [&](auto Test) { return llvm::all_of(Call.arguments(), Test); };
    if (Callee->isInStdNamespace() && Callee->getName() == "swap")
      return AllArguments([](const Expr *Item) { return Item->getType()->isScalarType(); });
    const bool Prints = llvm::is_contained<StringRef>(
        {"printf", "fprintf", "puts", "putchar", "fflush"}, Callee->getName());
    return (Prints || isMathFunction(*Callee, Source) || isStandardExtreme(Call)) &&
           AllArguments([](const Expr *Item) {
             const RecordDecl *Target = Item->getType()->isPointerType()
                                            ? Item->getType()->getPointeeType()->getAsRecordDecl()
                                            : nullptr;
             return Item->getType()->isArithmeticType() ||
                    isa<StringLiteral>(Item->IgnoreParenImpCasts()) ||
                    (Target && Target->getName() == "_IO_FILE");
           });
  }

  const Unit &Source;
  std::map<const FunctionDecl *, bool> Functions;
};

class LoopFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  LoopFinder(const Unit &Source, Program &Result) : Source(Source), Result(Result) {}

  bool TraverseDecl(const Decl *Node) override {
    if (!Source.isOfUser(Node) || Node->isTemplated())
      return true;
    HasMain |= isa<FunctionDecl>(Node) && cast<FunctionDecl>(Node)->isMain();
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool TraverseStmt(const Stmt *Node) override {
    if (const Directive *Written = Source.directiveAt(Node); Written && Written->is(Compute)) {
      if (const auto Found = Result.Regions.find(Written);
          Found != Result.Regions.end() && BusyLoop)
        Found->second.BusyLoop = Source.Report.locate(BusyLoop->getBeginLoc());
      return true;
    }
    if (isa_and_present<LambdaExpr>(Node))
      return true;
    const bool IsLoop = isa_and_present<ForStmt, WhileStmt, DoStmt>(Node);
    if (IdleTest Test(Source);
        IsLoop && Test.holdsFor(Node) && (Test.Regions.empty() || canWrap(Source, *Node))) {
      std::vector<ir::Region *> Inside;
      for (const Directive *Written : Test.Regions)
        Inside.emplace_back(&Result.Regions.at(Written))->IdleLoop =
            Source.Report.locate(Node->getBeginLoc());
      Result.IdleLoops.emplace_back(Node, Inside);
      return true;
    }
    const llvm::SaveAndRestore Restored(BusyLoop, IsLoop && !BusyLoop ? Node : BusyLoop);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(Node);
  }

  bool HasMain = false;

private:
  const Unit &Source;
  Program &Result;
  const Stmt *BusyLoop = nullptr;
};

bool mapsData(const Unit &Source) {
  return Source.Settings.HasManagedHeap ||
         llvm::any_of(
             Source.Directives,
             [](const Directive &Written) { return Written.is(Data | EnterData | DeclareKind); }) ||
         llvm::any_of(Source.Text.tokens(), [](const Token &Seen) {
           const StringRef Word =
               Seen.is(tok::identifier) ? Seen.getIdentifierInfo()->getName() : "";
           return Word.starts_with("acc_") &&
                  (Word.contains("copyin") || Word.contains("create") || Word.contains("map"));
         });
}

} // namespace

void findHostLoops(const Unit &Source, Program &Regions) {
  LoopFinder Search(Source, Regions);
  Search.TraverseDecl(Source.Ast->getTranslationUnitDecl());
  const bool MayBeMapped = !Search.HasMain || mapsData(Source);
  for (auto &[Written, Code] : Regions.Regions)
    Code.MayBeMappedOutside = MayBeMapped;
}

} // namespace acc2cuda::frontend
