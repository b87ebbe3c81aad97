#include "Frontend/Cxx/IteratorLoops.h"

#include "Frontend/Cxx/Owners.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

struct IteratorLoop {
  const VarDecl *Iterator = nullptr;
  const Expr *First = nullptr, *Limit = nullptr, *Step = nullptr;
  OverloadedOperatorKind Comparison = OO_None;
};

/// The texts of a loop that counts.
struct Counted {
  /// What the host evaluates before the directive.
  std::string Before;
  std::string Index, Test, Advance, Declaration;
};

} // namespace

/// Without the copies and conversions that the text does not show.
static const Expr *spelled(const Expr *Code) {
  return Code ? Code->IgnoreUnlessSpelledInSource() : nullptr;
}

static const CXXOperatorCallExpr *asOperator(const Stmt *Node) {
  return dyn_cast_if_present<CXXOperatorCallExpr>(spelled(dyn_cast_if_present<Expr>(Node)));
}

static bool matchTest(const Expr *Test, IteratorLoop &Form) {
  const auto *Plain = asOperator(Test);
  const Expr *Left = Plain && Plain->getNumArgs() == 2 ? Plain->getArg(0) : nullptr;
  if (Left)
    std::tie(Form.Comparison, Form.Limit) = std::pair(Plain->getOperator(), Plain->getArg(1));
  if (const auto *Derived = dyn_cast_if_present<CXXRewrittenBinaryOperator>(
          Test ? Test->IgnoreImplicit() : nullptr)) {
    Left = Derived->getLHS();
    Form.Limit = Derived->getRHS();
    Form.Comparison = BinaryOperator::getOverloadedOperator(Derived->getOperator());
  }
  return Left && variableIn(spelled(Left)) == Form.Iterator &&
         !mentions(Form.Limit, Form.Iterator) &&
         llvm::is_contained({OO_ExclaimEqual, OO_Less, OO_LessEqual}, Form.Comparison);
}

static std::optional<IteratorLoop> matchIterators(const ForStmt &Node) {
  IteratorLoop Form;
  if (const auto *Declared = dyn_cast_if_present<DeclStmt>(Node.getInit());
      Declared && Declared->isSingleDecl()) {
    Form.Iterator = dyn_cast<VarDecl>(Declared->getSingleDecl());
    Form.First = Form.Iterator && Form.Iterator->getInitStyle() == VarDecl::CInit
                     ? Form.Iterator->getInit()
                     : nullptr;
  } else if (const auto *Store = asOperator(Node.getInit());
             Store && Store->getOperator() == OO_Equal) {
    std::tie(Form.Iterator, Form.First) = std::pair(variableIn(Store->getArg(0)), Store->getArg(1));
  }
  const CXXOperatorCallExpr *Advance = asOperator(Node.getInc());
  if (!Form.Iterator || !Form.First || !matchTest(Node.getCond(), Form) || !Advance ||
      variableIn(Advance->getArg(0)) != Form.Iterator ||
      !llvm::is_contained({OO_PlusPlus, OO_PlusEqual}, Advance->getOperator()))
    return std::nullopt;
  Form.Step = Advance->getOperator() == OO_PlusEqual ? Advance->getArg(1) : nullptr;
  return Form;
}

/// Whether the class has `operator[]` or `operator+=`, as all iterators do that can jump.
static bool hasRandomAccess(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  const auto Jumps = [](const CXXRecordDecl *Part) {
    return llvm::any_of(
        ArrayRef({OO_Subscript, OO_PlusEqual, OO_Plus}), [&](OverloadedOperatorKind Kind) {
          return !Part->lookup(Part->getASTContext().DeclarationNames.getCXXOperatorName(Kind))
                      .empty();
        });
  };
  return Ty->isPointerType() ||
         (Class && (Jumps(Class) || !Class->forallBases(std::not_fn(Jumps))));
}

/// The uses of \p Var in \p Body that are not `*it`, `it->x` or `it[k]`, and whether any changes
/// it.
static std::pair<int, bool> otherUses(const Stmt *Body, const VarDecl *Var) {
  int Others = 0;
  bool Changes = false;
  forEachNode(Body, [&](const Stmt &Node) {
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node);
    Others += isa<DeclRefExpr>(Node) && variableIn(cast<Expr>(&Node)) == Var ? 1 : 0;
    if (!Call || variableIn(Call->getArg(0)) != Var)
      return;
    Others -= llvm::is_contained({OO_Star, OO_Arrow, OO_Subscript}, Call->getOperator()) ? 1 : 0;
    Changes |= Call->isAssignmentOp() ||
               llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Call->getOperator());
  });
  return {Others, Changes};
}

/// The vector of which \p Code calls one of the members \p Names, or null.
static const Expr *vectorCalled(const Expr *Code, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(spelled(Code));
  return Call && isVector(Call->getImplicitObjectArgument()->getType()) &&
                 llvm::is_contained(Names, Call->getMethodDecl()->getNameAsString())
             ? Call->getImplicitObjectArgument()->IgnoreParenImpCasts()
             : nullptr;
}

namespace {

class Rewriter {
public:
  Rewriter(const Stmt &Loop, const Directive &Written, Unit &Source)
      : Loop(Loop), Written(Written), Source(Source),
        IsWhole(Written.is(Compute) && &Written.statement() == &Loop) {}

  std::optional<Counted> overRange(const CXXForRangeStmt &Node) const {
    const Expr *Range = Node.getRangeInit();
    const auto &Begin = cast<VarDecl>(*Node.getBeginStmt()->getSingleDecl());
    if (Node.getInit() || !hasRandomAccess(Begin.getType()) ||
        isa<InitListExpr>(Range->IgnoreImplicit()))
      return std::nullopt;
    Counted Result = startFor(*Node.getLoopVariable());
    std::string Name = "(" + textOf(*Range) + ")";
    const bool IsArray = Range->getType()->isArrayType();
    if (IsWhole && !IsArray)
      Name = hoist("range", "auto &&", Name, Result);
    else if (Range->HasSideEffects(*Source.Ast, /*IncludePossibleEffects=*/false))
      return std::nullopt;
    const bool HasSubscripts = IsArray || hasOnlyVectors();
    std::string Count = IsArray         ? "(long)(sizeof " + Name + " / sizeof *" + Name + ")"
                        : HasSubscripts ? "(long)" + Name + ".size()"
                                        : Name + ".end() - " + Name + ".begin()";
    Result.Test =
        Result.Index + " < " + (IsWhole ? hoist("count", "const long ", Count, Result) : Count);
    const SourceLocation End = Source.Text.tokenBefore(Node.getColonLoc());
    Result.Declaration = Source.Text.spellingsOf({Node.getLoopVarStmt()->getBeginLoc(), End}) +
                         "= " +
                         (HasSubscripts ? Name + "[" + Result.Index + "]"
                                        : "*(" + Name + ".begin() + " + Result.Index + ")");
    return Result;
  }

  std::optional<Counted> overIterators(const ForStmt &Node) const {
    const std::optional<IteratorLoop> Form = matchIterators(Node);
    if (!Form || !hasRandomAccess(Form->Iterator->getType()))
      return std::nullopt;
    const auto [Others, Changes] = otherUses(Node.getBody(), Form->Iterator);
    if (Changes ||
        (!IsWhole && Form->First->HasSideEffects(*Source.Ast, /*IncludePossibleEffects=*/false)))
      return std::nullopt;
    Counted Result = startFor(*Form->Iterator);
    // A pointer shows the passes which data it belongs to.
    const bool TakesPointer =
        Others == 0 && isVectorIterator(Form->Iterator->getType()) && hasOnlyPlainIterators();
    const Expr *Vector = vectorCalled(Form->First, {"begin", "cbegin"});
    const Expr *Ending = vectorCalled(Form->Limit, {"end", "cend"});
    std::string First = "(" + textOf(*Form->First) + ")";
    std::string Count = "(" + textOf(*Form->Limit) + ") - " + First;
    if (TakesPointer && !Written.Pattern && Vector && Ending &&
        areSame(Vector, Ending, *Source.Ast)) {
      First = "(" + textOf(*Vector) + ").data()";
      Count = "(long)(" + textOf(*Vector) + ").size()";
    } else if (IsWhole) {
      First = hoist("first", "const auto ", First, Result);
      Count = hoist("count", "const long ", "(" + textOf(*Form->Limit) + ") - " + First, Result);
      First = TakesPointer
                  ? hoist("data", "auto *const ", Count + " < 0 ? nullptr : &*" + First, Result)
                  : First;
    }
    Result.Test = Result.Index + (Form->Comparison == OO_LessEqual ? " <= " : " < ") + Count;
    Result.Advance = Form->Step ? Result.Index + " += " + textOf(*Form->Step) : Result.Advance;
    Result.Declaration =
        "auto " + Form->Iterator->getNameAsString() + " = " + First + " + " + Result.Index;
    return Result;
  }

  void write(const Counted &New, SourceLocation Parenthesis, const Stmt &Body) const {
    const SourceText &Text = Source.Text;
    const SourceLocation Last = Text.extentOf(Body).getEnd();
    if (Source.Again.expandMacrosAt({Loop.getBeginLoc(), Parenthesis,
                                     Text.endsInsideMacro(Last) ? Last : SourceLocation()}))
      return;
    const FileRange End{Text.bytesOf(Last).File, Text.bytesOf(Last).End, Text.bytesOf(Last).End};
    std::vector<TextChange> Changes{
        Source.Again.keepingLines(Text.bytesOf({Loop.getBeginLoc(), Parenthesis}),
                                  "for (long " + New.Index + " = 0; " + New.Test + "; " +
                                      New.Advance + ") { [[maybe_unused]] " + New.Declaration +
                                      ";"),
        {End, New.Before.empty() ? " }" : " } }"}};
    if (!New.Before.empty())
      Changes.push_back({{Written.Bytes.File, Written.Bytes.Begin, Written.Bytes.Begin},
                         "{" + New.Before + Source.Again.resumeAt(Written.Where)});
    // The declaration now stands between this loop and the next.
    if (const Clause *Collapse = Written.find(ClauseKind::Collapse);
        Collapse && &Written.statement() == &Loop && !Collapse->has("force") &&
        Collapse->Labelled.empty() && Collapse->argument() && !Collapse->argument()->IsQuoted) {
      const FileRange Count = Text.bytesOf(Collapse->argument()->Tokens.front().getLocation());
      if (Count.File == Written.Bytes.File && Count.Begin > Written.Bytes.Begin &&
          Count.End < Written.Bytes.End)
        Changes.push_back({{Count.File, Count.Begin, Count.Begin}, "force:"});
    }
    Source.Again.change(Changes);
  }

private:
  std::string textOf(const Expr &Code) const {
    return StringRef(Source.Text.spellingsOf(Code.getSourceRange())).rtrim().str();
  }

  std::string fresh(std::string Name) const {
    while (Source.Ast->Idents.find(Name) != Source.Ast->Idents.end())
      Name += "_";
    return Name;
  }

  Counted startFor(const VarDecl &Var) const {
    const std::string Index =
        fresh((Var.getIdentifier() ? Var.getNameAsString() : "item") + "_index");
    return {"", Index, "", "++" + Index, ""};
  }

  std::string hoist(const char *Role, const char *Type, const std::string &Value,
                    Counted &Into) const {
    const std::string Name = fresh(std::string("loop_") + Role);
    Into.Before += std::string(" ") + Type + Name + " = " + Value + ";";
    return Name;
  }

  /// The same text as \p Loop, in each instance of the template.
  std::vector<const Stmt *> instances() const {
    std::vector<const Stmt *> Found;
    for (const Directive &Other : Source.Directives)
      forEachNode(Other.Where == Written.Where && !Other.isTemplated() ? &Other.statement()
                                                                       : nullptr,
                  [&](const Stmt &Node) {
                    if (Node.getStmtClass() == Loop.getStmtClass() &&
                        Node.getBeginLoc() == Loop.getBeginLoc())
                      Found.push_back(&Node);
                  });
    return Found;
  }

  bool hasOnlyVectors() const {
    return llvm::all_of(instances(), [](const Stmt *Node) {
      return isVector(cast<CXXForRangeStmt>(Node)->getRangeInit()->getType());
    });
  }

  bool hasOnlyPlainIterators() const {
    return llvm::all_of(instances(), [](const Stmt *Node) {
      const std::optional<IteratorLoop> Form = matchIterators(cast<ForStmt>(*Node));
      return !Form || isVectorIterator(Form->Iterator->getType());
    });
  }

  const Stmt &Loop;
  const Directive &Written;
  Unit &Source;
  /// The loop is all of a compute construct, so the host can evaluate its header.
  bool IsWhole;
};

} // namespace

bool countWithIndex(const Stmt &Loop, const Directive &Written, Unit &Source) {
  const Rewriter Writer(Loop, Written, Source);
  const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop);
  const auto *Plain = dyn_cast<ForStmt>(&Loop);
  const std::optional<Counted> New =
      Range ? Writer.overRange(*Range) : Writer.overIterators(*Plain);
  if (New)
    Writer.write(*New, Range ? Range->getRParenLoc() : Plain->getRParenLoc(),
                 Range ? *Range->getBody() : *Plain->getBody());
  return New.has_value();
}

} // namespace acc2cuda::frontend
