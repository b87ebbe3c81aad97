// Calls whose text does not name the function that they reach.
#include "Frontend/Readers/Types.h"
#include "Frontend/Rewrites/Edits.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "Source/Syntax.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

/// The calls in the user's files, but for those in templates.
struct CallFinder final : ConstDynamicRecursiveASTVisitor {
  explicit CallFinder(const Unit &Source) : Source(Source) {
    TraverseDecl(Source.Ast->getTranslationUnitDecl());
  }

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || Node->isTemplated() ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }
  bool VisitInitListExpr(const InitListExpr *List) override {
    // Only the form that Clang has checked shows the conversions.
    if (List->getSemanticForm())
      for (const Expr *Item : List->getSemanticForm()->inits())
        TraverseStmt(Item);
    return true;
  }
  bool VisitCallExpr(const CallExpr *Call) override { return Calls.insert(Call), true; }

  const Unit &Source;
  llvm::SetVector<const CallExpr *> Calls;
};

/// Whether all that a lambda names from outside it is declared before \p Place.
struct OutsideNames final : ConstDynamicRecursiveASTVisitor {
  OutsideNames(const CXXRecordDecl &Closure, SourceLocation Place, const Unit &Source)
      : Closure(Closure), Place(Place), Source(Source) {}

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override { return isKnown(*Use->getFoundDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc Use) override { return isKnown(*Use.getDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override { return isKnown(*Use.getDecl()); }
  /// A copy of the lambda would have its own.
  bool VisitVarDecl(const VarDecl *Var) override { return Var->hasLocalStorage(); }
  bool VisitStmt(const Stmt *Node) override { return !Source.directiveAt(Node); }

  bool isKnown(const Decl &Named) const {
    return Closure.Encloses(Named.getDeclContext()) ||
           Source.isBefore(Named.getCanonicalDecl()->getLocation(), Place);
  }

  const CXXRecordDecl &Closure;
  SourceLocation Place;
  const Unit &Source;
};

} // namespace

/// The function of `<math.h>` or `<complex.h>` that a macro of `<tgmath.h>` has chosen, or null.
static const FunctionDecl *chosenFunction(const CallExpr &Call) {
  const FunctionDecl *Overload = Call.getDirectCallee();
  const FunctionDecl *Chosen = nullptr;
  if (Overload && Overload->getIdentifier() && Overload->getName().starts_with("__tg_"))
    forEachNode(Overload->getBody(), [&](const Stmt &Node) {
      Chosen = isa<CallExpr>(Node) ? cast<CallExpr>(Node).getDirectCallee() : Chosen;
    });
  return Chosen;
}

void resolveGenericMath(Unit &Source) {
  if (Source.Directives.empty() || Source.Ast->Idents.find("__tg_sqrt") == Source.Ast->Idents.end())
    return;
  const SourceManager &Sources = Source.Text.sources();
  const auto MacroOf = [&](const CallExpr &Use) {
    SourceLocation Name = Use.getBeginLoc();
    while (Sources.isMacroArgExpansion(Name))
      Name = Sources.getImmediateSpellingLoc(Name);
    return Sources.getSpellingLoc(Sources.getImmediateExpansionRange(Name).getBegin());
  };
  // A macro of the user's may stand for several functions.
  std::map<SourceLocation, std::set<const FunctionDecl *>> Chosen;
  for (const CallExpr *Other : CallFinder(Source).Calls)
    if (const FunctionDecl *Function = chosenFunction(*Other))
      Chosen[MacroOf(*Other)].insert(Function);
  Edits Changes(Source);
  for (const auto &[Macro, Functions] : Chosen)
    if (Functions.size() == 1 && Source.Text.isUserCode(Macro))
      Changes.replace(Macro, "(" + (*Functions.begin())->getNameAsString() + ")");
  Changes.submit();
}

bool callByName(const CallExpr &Call, Unit &Source) {
  const std::string Name = ")." + Call.getDirectCallee()->getNameAsString() + "(";
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  const auto *Conversion = dyn_cast<CXXMemberCallExpr>(&Call);
  if ((Operator ? llvm::is_contained({OO_Arrow, OO_Call}, Operator->getOperator())
                : cast<MemberExpr>(Call.getCallee()->IgnoreParens())->getMemberLoc().isValid()) ||
      !CallFinder(Source).Calls.contains(&Call))
    return false;
  const Expr *Object = Operator ? Call.getArg(0) : Conversion->getImplicitObjectArgument();
  Edits Changes(Source);
  if (!Operator) {
    Changes.before(Object->getBeginLoc(), "(");
    Changes.replace(Object->getEndLoc(), Source.Text.spellingsOf(Object->getEndLoc()) + Name + ")");
  } else if (Call.getNumArgs() == 1) {
    Changes.replace(Operator->getOperatorLoc(), "(");
    Changes.after(Object->getEndLoc(), Name + ")");
  } else {
    const bool IsPostfix =
        llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Operator->getOperator());
    Changes.before(Object->getBeginLoc(), "(");
    Changes.replace(Source.Text.tokenAfter(Object->getEndLoc()), Name + (IsPostfix ? "0)" : ""));
    if (Operator->getOperator() == OO_Subscript)
      Changes.replace(Operator->getEndLoc(), ")");
    else if (!IsPostfix)
      Changes.after(Operator->getEndLoc(), ")");
  }
  return Changes.submit();
}

/// Whether the text of the lambda means the same in front of \p Outermost.
static bool canBeFunction(const CXXRecordDecl &Closure, const Decl &Outermost, const Unit &Source) {
  const SourceLocation Place = Outermost.getBeginLoc();
  const DeclContext *Scope = Closure.getDeclContext();
  const auto *Home = dyn_cast<FunctionDecl>(Scope);
  const auto IsBetween = [&](const MacroChange &Item) {
    return Source.isBefore(Place, Item.Where) && Source.isBefore(Item.Where, Closure.getLocation());
  };
  const CXXMethodDecl &Call = *Closure.getLambdaCallOperator();
  OutsideNames Names(Closure, Place, Source);
  return (Home ? !isa<CXXMethodDecl>(Home) && !Home->isOutOfLine() &&
                     llvm::none_of(Home->decls(), llvm::IsaPred<UsingDirectiveDecl>)
               : Scope->getRedeclContext()->isFileContext()) &&
         !Closure.isGenericLambda() && llvm::none_of(Source.MacroChanges, IsBetween) &&
         canName(Call.getType(), Source.Text.sources().getExpansionLoc(Place),
                 *Source.Ast->getTranslationUnitDecl()) &&
         Names.TraverseStmt(Call.getBody());
}

bool makePlainFunctions(QualType Pointer, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  if (!Ast.getLangOpts().CPlusPlus)
    return false;
  Edits Changes(Source);
  std::map<const CXXRecordDecl *, std::string> Made;
  for (const CallExpr *Call : CallFinder(Source).Calls) {
    const auto *Conversion = dyn_cast_if_present<CXXConversionDecl>(Call->getDirectCallee());
    if (!Conversion || !Conversion->getParent()->isLambda() ||
        !Ast.hasSameFunctionTypeIgnoringExceptionSpec(Call->getType()->getPointeeType(),
                                                      Pointer->getPointeeType()))
      continue;
    const CXXRecordDecl &Closure = *Conversion->getParent();
    const CXXMethodDecl &Operator = *Closure.getLambdaCallOperator();
    const Decl *Outermost = outermostAt(Closure.getLocation(), Source);
    const Expr *Object = cast<CXXMemberCallExpr>(Call)->getImplicitObjectArgument();
    if (!Outermost || Outermost != outermostAt(Call->getBeginLoc(), Source) ||
        Object->HasSideEffects(Ast, /*IncludePossibleEffects=*/false) ||
        !canBeFunction(Closure, *Outermost, Source))
      continue;
    if (Source.Again.expandMacrosAt({Closure.getLocation(), Operator.getEndLoc()}))
      return true;
    const auto [Entry, IsNew] = Made.try_emplace(&Closure);
    if (IsNew) {
      Entry->second = unusedName(
          "lambda_of_line" + std::to_string(Source.Report.locate(Closure.getLocation()).Line),
          Source);
      std::vector<std::string> Parameters;
      for (const ParmVarDecl *Parameter : Operator.parameters())
        Parameters.push_back(declareFully(Parameter->getType(), Parameter->getNameAsString(), Ast));
      const bool CannotThrow = Operator.getType()->castAs<FunctionProtoType>()->isNothrow();
      Changes.hoist(
          *Outermost, Operator.getBody()->getBeginLoc(),
          "static auto " + Entry->second + "(" + llvm::join(Parameters, ", ") + ")" +
              (CannotThrow ? " noexcept" : "") + " -> " +
              declareFully(Operator.getReturnType(), "", Ast) + " " +
              Source.Text.original(Source.Text.bytesOf(Operator.getBody()->getSourceRange()))
                  .str());
    }
    Changes.replace(Object->getSourceRange(), "(&" + Entry->second + ")");
  }
  return Changes.submit();
}

} // namespace acc2cuda::frontend
