#include "Frontend/Host/HostReader.h"

#include "Frontend/Host/CallsInRow.h"
#include "Frontend/Host/HostEffects.h"
#include "Frontend/Host/HostLoops.h"
#include "Frontend/Host/Interludes.h"
#include "Source/Syntax.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::HostStmt;

namespace {

/// Lists the user's functions that are no templates.
class FunctionFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FunctionFinder(const Unit &Source) : Source(Source) {}

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || Node->isTemplated() ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody())
      Found.insert(Function);
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Found;

private:
  const Unit &Source;
};

class HostReader {
public:
  HostReader(const Unit &Source, Program &Result) : Source(Source), Result(Result) {}

  ir::Function *read(const FunctionDecl &Definition) {
    const auto [Entry, IsNew] = Functions.try_emplace(&Definition);
    if (IsNew) {
      ir::Function &New = *(Entry->second = &Result.Code->Functions.emplace_back());
      New.Name = Definition.getNameAsString();
      New.IsInstance = Definition.isTemplateInstantiation();
      New.IsElsewhere = !Definition.hasBody();
      New.CanBeOffered = !New.IsElsewhere && isKnownByName(Definition, Source);
      if (!New.IsElsewhere)
        Unread.emplace_back(&Definition, &New);
    }
    return Entry->second;
  }

  /// Reads the bodies one by one, since a chain of calls may be long.
  void finish() {
    for (; !Unread.empty(); Unread.pop_front())
      Unread.front().second->Body = read(Unread.front().first->getBody());
  }

  const FunctionDecl *calleeOf(const Stmt &Node) const {
    const auto *Call = dyn_cast<CallExpr>(&Node);
    const FunctionDecl *Named = Call ? Call->getDirectCallee() : nullptr;
    if (!Named || isa<CXXMethodDecl>(Named))
      return nullptr;
    return !Named->hasBody() && isKnownByName(*Named, Source) ? Named->getCanonicalDecl()
                                                              : userDefinition(*Named, Source);
  }

private:
  HostStmt construct(const Directive &Written) {
    HostStmt New;
    New.Kind = HostStmt::Construct;
    New.Where = Source.Report.locate(Written.Where);
    New.UsesData = !startsQuietly(Source, Written);
    New.SeesKernels = New.UsesData && !entersQuietly(Source, Written);
    if (const auto Found = Result.Regions.find(&Written); Found != Result.Regions.end())
      New.Directive = &Found->second;
    if (!Written.is(Compute)) {
      if (Written.is(Construct))
        New.Parts.push_back(read(&Written.statement()));
      return New;
    }
    New.Names = scalarsIn(Written.Carrier);
    forEachNode(Written.Carrier, [&](const Stmt &Node) {
      const Directive *Inner = Source.directiveAt(&Node);
      if (!Inner)
        return;
      std::set<const Stmt *> Subjects;
      for (const Clause &Given : Inner->Clauses)
        for (const DataItem &Item : Given.Items)
          Subjects.insert(Item.Name->Resolved->IgnoreParenImpCasts());
      llvm::append_range(New.NamesInClauses, scalarsIn(Inner->Carrier->getCond(), Subjects));
    });
    return New;
  }

  std::vector<std::string> scalarsIn(const Stmt *Code,
                                     const std::set<const Stmt *> &Except = {}) const {
    std::set<std::string> Names;
    forEachNode(Code, [&](const Stmt &Node) {
      const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
      if (Var && Var->getType()->isScalarType() && Except.count(&Node) == 0)
        Names.insert(Source.Text.nameOf(*Var));
    });
    return {Names.begin(), Names.end()};
  }

  /// Another pragma, such as OpenMP's, may need the statement to follow it.
  bool canSurround(const Stmt &Node) const {
    return !Node.getBeginLoc().isMacroID() &&
           !Source.Text.endsInsideMacro(Source.Text.extentOf(Node).getEnd()) &&
           Source.TokensAfterPragmas.count(Node.getBeginLoc()) == 0;
  }

  /// \p Before is the construct to which it would move, or null.
  bool canJoin(const Directive &Written, const Directive *Before) const {
    const SourceLocation Start = Before ? Before->Where : Written.Where;
    const SourceLocation End = Source.Text.extentOf(Written.statement()).getEnd();
    return Source.TokensAfterPragmas.count(Written.Carrier->getBeginLoc()) == 0 &&
           Source.TokensAfterPragmas.count(Written.statement().getBeginLoc()) == 0 &&
           Source.HiddenMacros.count(&Written) == 0 &&
           llvm::none_of(Source.MacroChanges, [&](const MacroChange &Change) {
             return Source.isBefore(Start, Change.Where) && Source.isBefore(Change.Where, End);
           });
  }

  /// Code that is in no block, or that follows other code, needs no statement of its own.
  static void add(HostStmt Part, HostStmt &Whole) {
    const bool IsInBlock = Whole.Kind == HostStmt::Block;
    const bool Follows = !Whole.Parts.empty() && Whole.Parts.back().Kind == HostStmt::Code;
    if (Part.Kind != HostStmt::Code || (IsInBlock && !Follows)) {
      Whole.Parts.push_back(std::move(Part));
      return;
    }
    HostStmt &Into = IsInBlock ? Whole.Parts.back() : Whole;
    Into.SeesKernels |= Part.SeesKernels;
    Into.UsesData |= Part.UsesData;
  }

  HostStmt read(const Stmt *Node) {
    if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
      return {};
    if (const Directive *Written = Source.directiveAt(Node))
      return construct(*Written);
    HostStmt New;
    New.Kind = isa<CompoundStmt>(Node) ? HostStmt::Block : HostStmt::Choice;
    New.SeesKernels = seesKernels(*Node, Source);
    New.UsesData = usesData(*Node, Source);
    if (isa<ForStmt, WhileStmt, DoStmt>(Node)) {
      New.Kind = HostStmt::Loop;
      if (const auto *Counted = dyn_cast<ForStmt>(Node); Counted && canSurround(*Node))
        readHostLoop(*Counted, Source, Result,
                     [&](const Directive &Written, const Directive &First) {
                       return canJoin(Written, &First);
                     });
    } else if (const FunctionDecl *Callee = calleeOf(*Node)) {
      New.Kind = HostStmt::Call;
      New.Callee = read(*Callee);
    }
    // The address of an element is only a sum.
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const bool IsAddress =
        Unary && Unary->getOpcode() == UO_AddrOf && isa<ArraySubscriptExpr>(Unary->getSubExpr());
    New.SeesKernels |= IsAddress;
    // A lambda's statements are a function of their own.
    if (const auto *Block = dyn_cast<CompoundStmt>(Node))
      readBlock(*Block, New);
    else if (!isa<LambdaExpr>(Node))
      for (const Stmt *Child : (IsAddress ? Unary->getSubExpr() : Node)->children())
        add(read(Child), New);
    return simplified(std::move(New), *Node);
  }

  void readBlock(const CompoundStmt &Block, HostStmt &Whole) {
    const SourceManager &Sources = Source.Text.sources();
    // The last compute construct, and the statements since.
    const Directive *Before = nullptr;
    std::vector<const Stmt *> Between;
    CallsInRow Calls(Source);
    for (const Stmt *Node : Block.body()) {
      HostStmt Part = read(Node);
      if (const Directive *Written = Source.directiveAt(Node); Written && Written->is(Compute)) {
        Part.CanBeJoined = canJoin(*Written, Between.empty() ? Before : nullptr);
        Part.FollowsInterlude =
            Before && canJoin(*Before, nullptr) && canJoin(*Written, Before) &&
            llvm::all_of(Between, [&](auto *Step) { return canSurround(*Step); }) &&
            readInterlude(Between, *Before, Source, Result);
        Before = Written;
        Between.clear();
      } else {
        Between.push_back(Node);
      }
      // The last statement of a block may give it its value.
      if (calleeOf(*Node) && canSurround(*Node) &&
          Sources.isWrittenInSameFile(Node->getBeginLoc(), Block.getBeginLoc()) &&
          (Node != Block.body_back() || cast<Expr>(Node)->getType()->isVoidType())) {
        Part.CanBeSurrounded = true;
        Result.Surroundable[Part.Where.Encoded] = Node;
      }
      Calls.add(*Node, Part);
      add(std::move(Part), Whole);
    }
  }

  HostStmt simplified(HostStmt New, const Stmt &Node) {
    if (isa<Expr>(Node) && New.Kind == HostStmt::Choice && New.Parts.size() == 1) {
      New.Parts.front().SeesKernels |= New.SeesKernels;
      New.Parts.front().UsesData |= New.UsesData;
      return std::move(New.Parts.front());
    }
    if (New.Kind == HostStmt::Block && New.Parts.size() == 1 &&
        New.Parts.front().Kind == HostStmt::Code)
      return std::move(New.Parts.front());
    if (New.Parts.empty() && New.Kind != HostStmt::Call) {
      New.Kind = HostStmt::Code;
      return New;
    }
    New.Where = Source.Report.locate(Node.getBeginLoc());
    New.CanBeSurrounded = New.Kind == HostStmt::Loop && canSurround(Node);
    if (New.CanBeSurrounded)
      Result.Surroundable[New.Where.Encoded] = &Node;
    return New;
  }

  const Unit &Source;
  Program &Result;
  std::map<const FunctionDecl *, ir::Function *> Functions;
  std::deque<std::pair<const FunctionDecl *, ir::Function *>> Unread;
};

} // namespace

static bool mapsData(const Unit &Source) {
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

void readHostCode(const Unit &Source, Program &Result) {
  FunctionFinder Search(Source);
  Search.TraverseDecl(Source.Ast->getTranslationUnitDecl());
  HostReader Reader(Source, Result);
  std::multimap<const FunctionDecl *, const FunctionDecl *> Callers;
  for (const FunctionDecl *Function : Search.Found)
    forEachNode(Function->getBody(), [&](const Stmt &Node) {
      if (const FunctionDecl *Callee = Reader.calleeOf(Node))
        Callers.emplace(Callee, Function);
    });
  llvm::SetVector<const FunctionDecl *> Starters;
  for (const Directive &Written : Source.Directives)
    if ((Written.is(Compute) || (Source.Settings.SharesSummaries && Written.is(Data))) &&
        !Written.isTemplated())
      Starters.insert(Written.Function);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t Next = 0; Next < Starters.size(); ++Next)
    for (const auto &[Callee, Caller] : llvm::make_range(Callers.equal_range(Starters[Next])))
      Starters.insert(Caller);
  for (const FunctionDecl *Function : Starters)
    Reader.read(*Function);
  Reader.finish();
  Result.Code->MayMapData =
      llvm::none_of(Search.Found, std::mem_fn(&FunctionDecl::isMain)) || mapsData(Source);
}

} // namespace acc2cuda::frontend
