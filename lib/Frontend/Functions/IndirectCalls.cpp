#include "Frontend/Functions/IndirectCalls.h"

#include "Source/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

struct OverriderFinder : ConstDynamicRecursiveASTVisitor {
  explicit OverriderFinder(const CXXMethodDecl &Base) : Base(Base.getCanonicalDecl()) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCXXMethodDecl(const CXXMethodDecl *Other) override {
    if (!Other->isDependentContext() && llvm::is_contained(Other->overridden_methods(), Base))
      Found.push_back(Other);
    return true;
  }

  const CXXMethodDecl *Base;
  std::vector<const CXXMethodDecl *> Found;
};

} // namespace

bool reachesNamedFunction(const CallExpr &Call) {
  const auto *Name = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  const auto *Named = cast<CXXMethodDecl>(Call.getDirectCallee());
  if (!Name || !Named->getIdentifier())
    return false;
  if (Name->hasQualifier())
    return true;
  const CXXMethodDecl *Target =
      Named->getDevirtualizedMethod(Name->getBase(), /*IsAppleKext=*/false);
  // An element of an array is exactly of the element type.
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Name->getBase()->IgnoreParenImpCasts());
      Element && !Target && !Name->isArrow() &&
      Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    Target = Named->getCorrespondingMethodInClass(Element->getType()->getAsCXXRecordDecl());
  return Target && Target->getCanonicalDecl() == Named->getCanonicalDecl();
}

std::vector<const CXXMethodDecl *> relativesOf(const CXXMethodDecl &Method) {
  OverriderFinder Finder(Method);
  Finder.TraverseDecl(Method.getASTContext().getTranslationUnitDecl());
  llvm::append_range(Finder.Found, Method.overridden_methods());
  return Finder.Found;
}

std::vector<const CXXMethodDecl *> targetsOf(const CXXMethodDecl &Method) {
  llvm::SetVector<const CXXMethodDecl *> Found;
  Found.insert(&Method);
  for (std::size_t Next = 0; Next < Found.size(); ++Next) {
    OverriderFinder Finder(*Found[Next]);
    Finder.TraverseDecl(Method.getASTContext().getTranslationUnitDecl());
    Found.insert_range(Finder.Found);
  }
  return {Found.begin(), Found.end()};
}

/// Whether data of type \p Start may hold or lead to what \p Call goes through.
static bool mayLeadTo(QualType Start, const IndirectCall &Call) {
  llvm::SmallSetVector<const Type *, 8> Parts;
  const auto Add = [&](QualType Part) {
    Parts.insert(Part.getCanonicalType()->getBaseElementTypeUnsafe());
  };
  Add(Start);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t Next = 0; Next < Parts.size(); ++Next) {
    const Type &Part = *Parts[Next];
    const RecordDecl *Record = Part.getAsRecordDecl();
    const auto *Class =
        dyn_cast_if_present<CXXRecordDecl>(Record ? Record->getDefinition() : nullptr);
    if (Call.Class ? Class && Class->isPolymorphic() &&
                         (declaresSameEntity(Class, Call.Class) || Call.Class->isDerivedFrom(Class))
                   : Part.isFunctionType())
      return true;
    if (!Part.getPointeeType().isNull())
      Add(Part.getPointeeType());
    if (Record && Record->getDefinition())
      for (const FieldDecl *Field : Record->getDefinition()->fields())
        Add(Field->getType());
    if (Class)
      for (const CXXBaseSpecifier &Base : Class->bases())
        Add(Base.getType());
  }
  return false;
}

/// What may bring the call a target from the host, or nothing.
static std::string foreignOrigin(const IndirectCall &Call, const Stmt &Root,
                                 ArrayRef<const VarDecl *> Inputs, const Unit &Source) {
  for (const VarDecl *Var : Inputs)
    if (mayLeadTo(Var->getType(), Call))
      return "'" + Var->getNameAsString() + "'";
  std::set<unsigned> Lines;
  const auto NoteCast = [&](const Stmt &Node) {
    const auto *Cast = dyn_cast<CastExpr>(&Node);
    if (Cast && Cast->getCastKind() != CK_NullToPointer &&
        (Cast->isGLValue() || Cast->getType()->isPointerType()) &&
        mayLeadTo(Cast->getType(), Call) && !mayLeadTo(Cast->getSubExpr()->getType(), Call) &&
        Cast->getCastKind() != CK_BuiltinFnToFnPtr)
      Lines.insert(Source.Report.locate(Cast->getBeginLoc()).Line);
  };
  forEachNode(&Root, NoteCast);
  for (const FunctionDecl *Function : Source.OnDevice)
    forEachNode(Function->getBody(), NoteCast);
  return Lines.empty() ? "" : "the cast at line " + std::to_string(*Lines.begin());
}

void checkIndirectCalls(ArrayRef<IndirectCall> Calls, const Stmt &Root,
                        ArrayRef<const VarDecl *> Inputs, Unit &Source) {
  for (const IndirectCall &Call : Calls) {
    const std::string Origin = foreignOrigin(Call, Root, Inputs, Source);
    if (Origin.empty())
      continue;
    Source.Report.error(
        Call.Where, Call.Class
                        ? "the target of this virtual call must be known on the device, since " +
                              Origin +
                              " may bring an object from the host; make the function or its class "
                              "'final', or qualify its name"
                        : "a call through a pointer on the device is not supported yet where " +
                              Origin + " may bring the pointer from the host");
  }
}

} // namespace acc2cuda::frontend
