#include "Frontend/Cxx/EmptyMembers.h"

#include "IR/Region.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static const FieldDecl *lastFieldOf(const CXXRecordDecl &Class) {
  const FieldDecl *Last = nullptr;
  for (const FieldDecl *Field : Class.fields())
    Last = Field;
  return Last;
}

static bool endsWithEmptyMember(const CXXRecordDecl &Class) {
  const FieldDecl *Last = lastFieldOf(Class);
  return Last && !Class.isUnion() && !Last->isBitField() && Last->isZeroSize(Class.getASTContext());
}

/// Another object of its type has taken the usual place.
static bool isDisplaced(const FieldDecl &Empty) {
  return Empty.getASTContext().getFieldOffset(&Empty) != 0;
}

static bool isTooLongOnDevice(const CXXRecordDecl &Class) {
  return endsWithEmptyMember(Class) && !Class.isEmpty() && !isDisplaced(*lastFieldOf(Class));
}

static const CXXRecordDecl &asWritten(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  return Pattern ? *Pattern : Class;
}

namespace {

class ClassMarker final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ClassMarker(Unit &Source) : Source(Source) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
    if (!Class->isCompleteDefinition() || Class->isDependentContext() || Class->isInvalidDecl())
      return true;
    if (isTooLongOnDevice(*Class) && Source.Text.isUserCode(asWritten(*Class).getLocation()))
      Marked.insert(&asWritten(*Class));
    if (Class->isEmpty())
      MayBeEmpty.insert(&asWritten(*Class));
    return true;
  }

  void mark() const {
    for (const CXXRecordDecl *Class : Marked) {
      std::vector<std::string> Types;
      for (const FieldDecl *Field : Class->fields())
        Types.push_back("decltype(" + Source.Text.nameOf(*Field) + ")");
      Source.Text.wrap(Class->getBraceRange().getEnd(),
                       getAccessSpelling(lastFieldOf(*Class)->getAccess()).str() +
                           ": ACC2CUDA_END_OF_DATA(" +
                           (MayBeEmpty.count(Class) != 0 ? llvm::join(Types, ", ") : "char") + ") ",
                       "");
    }
  }

  /// The first class in \p Ty, or behind its pointers, that the device would lay out otherwise.
  const CXXRecordDecl *findUnsound(QualType Ty) {
    while (!Ty->getPointeeType().isNull() || Ty->isArrayType())
      Ty = Ty->isArrayType() ? Source.Ast->getBaseElementType(Ty) : Ty->getPointeeType();
    const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
    Class = Class ? Class->getDefinition() : nullptr;
    if (!Class || Class->isDependentContext() || !Seen.insert(Class).second)
      return nullptr;
    if (!isSound(*Class))
      return Class;
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Found = findUnsound(Base.getType()))
        return Found;
    for (const FieldDecl *Field : Class->fields())
      if (const CXXRecordDecl *Found = findUnsound(Field->getType()))
        return Found;
    return nullptr;
  }

private:
  bool isSound(const CXXRecordDecl &Class) const {
    if (Marked.count(&asWritten(Class)) == 0)
      return !isTooLongOnDevice(Class);
    const bool HasOnlyEmptyMembers = llvm::all_of(
        Class.fields(), [&](const FieldDecl *Field) { return Field->isZeroSize(*Source.Ast); });
    // The mark judges by the members whether the class is empty.
    return !(endsWithEmptyMember(Class) && isDisplaced(*lastFieldOf(Class))) &&
           (MayBeEmpty.count(&asWritten(Class)) == 0 || HasOnlyEmptyMembers == Class.isEmpty());
  }

  Unit &Source;
  llvm::SetVector<const CXXRecordDecl *> Marked;
  std::set<const CXXRecordDecl *> MayBeEmpty, Seen;
};

} // namespace

void markEndsOfClasses(Unit &Source) {
  if (!Source.Ast->getLangOpts().CPlusPlus)
    return;
  ClassMarker Marker(Source);
  Marker.TraverseDecl(Source.Ast->getTranslationUnitDecl());
  Marker.mark();
  for (const auto &[Code, Variables] : Source.DataTypes)
    for (const auto &[Var, Ty] : Variables)
      if (const CXXRecordDecl *Class = Code->isCompute() ? Marker.findUnsound(Ty) : nullptr)
        Source.Report.error(Code->Where, "nvcc would misplace the data of '" + Var->Name +
                                             "', since '" + Class->getNameAsString() +
                                             "' ends with an empty [[no_unique_address]] member; "
                                             "declare that member first");
}

} // namespace acc2cuda::frontend
