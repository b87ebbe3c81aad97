#include "Frontend/Cxx/EmptyMembers.h"

#include "Frontend/Readers/Types.h"
#include "IR/Region.h"
#include "Support/Words.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/RecordLayout.h"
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

static bool isTooLongOnDevice(const CXXRecordDecl &Class) {
  return endsWithEmptyMember(Class) && !Class.isEmpty();
}

/// Its own, or those of its bases and members.
static bool hasOverlappingMembers(const CXXRecordDecl &Class) {
  return anyRecord(Class.getASTContext().getCanonicalTagType(&Class), [](const RecordDecl &Part) {
    return llvm::any_of(Part.fields(), [](const FieldDecl *Field) {
      return Field->hasAttr<NoUniqueAddressAttr>();
    });
  });
}

static bool endsWithPadding(const CXXRecordDecl &Class) {
  const ASTContext &Ast = Class.getASTContext();
  const ASTRecordLayout &Layout = Ast.getASTRecordLayout(&Class);
  std::uint64_t End = 0;
  for (const FieldDecl *Field : Class.fields())
    if (!Field->isZeroSize(Ast))
      End = Ast.getFieldOffset(Field) + Ast.getTypeSize(Field->getType());
  return Layout.getDataSize() != Layout.getSize() ||
         (End != 0 && End != static_cast<std::uint64_t>(Ast.toBits(Layout.getSize())));
}

/// Whether its empty parts all lie at its start, and no part could lend its padding to the next.
/// nvcc and the host compiler disagree about most other cases.
static bool isPlainlyLaidOut(const CXXRecordDecl &Class) {
  const ASTContext &Ast = Class.getASTContext();
  const ASTRecordLayout &Layout = Ast.getASTRecordLayout(&Class);
  const auto Fits = [&](const CXXRecordDecl &Part, CharUnits Offset) {
    return Part.isEmpty() ? Offset.isZero() && Ast.getASTRecordLayout(&Part).getSize().isOne()
                          : !Part.isPOD() || !hasOverlappingMembers(Part) || !endsWithPadding(Part);
  };
  return llvm::all_of(Class.bases(),
                      [&](const CXXBaseSpecifier &Base) {
                        const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
                        return Base.isVirtual() || Fits(*Part, Layout.getBaseClassOffset(Part));
                      }) &&
         llvm::all_of(Class.fields(), [&](const FieldDecl *Field) {
           return !Field->isPotentiallyOverlapping() ||
                  Fits(*Field->getType()->getAsCXXRecordDecl(),
                       Ast.toCharUnitsFromBits(Ast.getFieldOffset(Field)));
         });
}

/// An empty class with such members takes no room on the device, even as a plain member.
static bool losesItsByte(const FieldDecl &Field) {
  const CXXRecordDecl *Class = Field.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && !Field.isPotentiallyOverlapping() && Class->isEmpty() &&
         hasOverlappingMembers(*Class);
}

static const CXXRecordDecl &asWritten(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  return *(Pattern ? Pattern : &Class);
}

static const FieldDecl &asWritten(const FieldDecl &Field) {
  const CXXRecordDecl &Class = asWritten(*cast<CXXRecordDecl>(Field.getParent()));
  return **std::next(Class.field_begin(), Field.getFieldIndex());
}

/// Whether the member behaves the same in an anonymous union.
static bool suitsUnion(const FieldDecl &Field) {
  const QualType Ty = Field.getType();
  return !Field.hasAttrs() && Ty.isTriviallyCopyableType(Field.getASTContext()) &&
         (Field.hasInClassInitializer() || Ty.isTrivialType(Field.getASTContext()));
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
    for (const FieldDecl *Field : Class->fields()) {
      if (losesItsByte(*Field))
        Wrapped.insert(&asWritten(*Field));
      if (!suitsUnion(*Field))
        Unfit.insert(&asWritten(*Field));
    }
    return true;
  }

  void mark() const {
    for (const FieldDecl *Field : Wrapped)
      if (canWrap(*Field))
        Source.Text.wrap({Field->getBeginLoc(), Source.Text.tokenAfter(Field->getEndLoc())},
                         "ACC2CUDA_WITH_ITS_BYTE(", ")");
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
  /// Whether every instance suits a union, and the declaration has only this member.
  bool canWrap(const FieldDecl &Written) const {
    const SourceText &Text = Source.Text;
    const auto SharesDeclaration = [&](const FieldDecl *Other) {
      return Other != &Written && Other->getBeginLoc() == Written.getBeginLoc();
    };
    return Text.isUserCode(Written.getLocation()) && Unfit.count(&Written) == 0 &&
           llvm::none_of(Written.getParent()->fields(), SharesDeclaration) &&
           Text.spellingsOf(Text.tokenAfter(Written.getEndLoc())) == "; " &&
           support::isOneOf(
               StringRef(Text.spellingsOf(Text.tokenBefore(Written.getBeginLoc()))).trim(),
               "; : { }");
  }

  bool isSound(const CXXRecordDecl &Class) const {
    if (!hasOverlappingMembers(Class))
      return true;
    if (!isPlainlyLaidOut(Class) || llvm::any_of(Class.fields(), [&](const FieldDecl *Field) {
          return losesItsByte(*Field) &&
                 (!Wrapped.contains(&asWritten(*Field)) || !canWrap(asWritten(*Field)));
        }))
      return false;
    if (Marked.count(&asWritten(Class)) == 0)
      return !isTooLongOnDevice(Class);
    const bool HasOnlyEmptyMembers = llvm::all_of(
        Class.fields(), [&](const FieldDecl *Field) { return Field->isZeroSize(*Source.Ast); });
    // The mark judges by the members whether the class is empty.
    return MayBeEmpty.count(&asWritten(Class)) == 0 || HasOnlyEmptyMembers == Class.isEmpty();
  }

  Unit &Source;
  /// These two have classes as they are written.
  llvm::SetVector<const CXXRecordDecl *> Marked;
  std::set<const CXXRecordDecl *> MayBeEmpty;
  std::set<const CXXRecordDecl *> Seen;
  /// Likewise for members.
  llvm::SetVector<const FieldDecl *> Wrapped;
  std::set<const FieldDecl *> Unfit;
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
        Source.Report.error(
            Code->Where, "nvcc could misplace the data of '" + Var->Name + "', since '" +
                             Class->getNameAsString() +
                             "' has [[no_unique_address]] members in a layout that it gets wrong; "
                             "remove the attribute");
}

} // namespace acc2cuda::frontend
