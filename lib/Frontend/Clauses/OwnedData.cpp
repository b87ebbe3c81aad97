#include "Frontend/Clauses/OwnedData.h"

#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Owners.h"
#include "Frontend/Functions/Dispatch.h"
#include "Frontend/Readers/Types.h"
#include "IR/Builders.h"

#include "clang/AST/RecordLayout.h"

namespace acc2cuda::frontend {

using namespace clang;

bool isReached(const FieldDecl &Field, const Unit &Source) {
  return Source.ReachedFields.count(&Field) != 0 || Field.isAnonymousStructOrUnion() ||
         isStandardArray(Source.Ast->getCanonicalTagType(Field.getParent()));
}

namespace {

/// Lists the acc2cuda::OwnedPart of a type, and of all the types that those lead to.
class PartFinder {
public:
  PartFinder(QualType Root, const std::string &Name, bool FollowsPointers, const Unit &Source)
      : Source(Source), Ast(*Source.Ast), FollowsPointers(FollowsPointers) {
    numberOf(Root, Name);
  }

  std::vector<std::string> Parts;
  bool Owns = false;

private:
  struct Place {
    int Owner;
    std::int64_t Offset;
    std::string Name;
  };

  /// -1 if the type has no parts.
  int numberOf(QualType Ty, const std::string &Name) {
    const auto [Entry, IsNew] = Numbers.emplace(Ty.getCanonicalType().getTypePtr(), Next);
    if (!IsNew)
      return Entry->second;
    const std::size_t Known = Parts.size();
    const Place Start{Next++, 0, Name};
    visit(Ty, Start);
    for (const auto &[Class, Table] : Source.VirtualTables)
      addDerived(Ty->getAsCXXRecordDecl(), *Class, Table, Start);
    return Entry->second = Parts.size() > Known ? Start.Owner : -1;
  }

  void add(StringRef Form, const Place &Where, QualType Target, const std::string &More = "") {
    const int Number =
        numberOf(Target, Where.Name + (Form == "Vector" || Form == "Array" ? "[]" : ""));
    if (Form == "Array" && Number < 0)
      return;
    Owns |= Form != "Array" && Form != "Pointer";
    Parts.push_back("{" + ir::quoted(Where.Name) + ", acc2cuda::OwnedPart::" + Form.str() + ", " +
                    std::to_string(Where.Owner) + ", " + std::to_string(Where.Offset) + ", " +
                    std::to_string(Ast.getTypeSizeInChars(Target).getQuantity()) + ", " +
                    std::to_string(Number) + More + "}");
  }

  void addDerived(const CXXRecordDecl *Base, const CXXRecordDecl &Class, const std::string &Table,
                  Place Where) {
    const std::optional<BasePlace> Found =
        Base && !declaresSameEntity(Base, &Class) ? placeOfBase(*Base, Class) : std::nullopt;
    if (!Found)
      return;
    Where.Offset = -Found->Offset;
    add("Derived", Where, Ast.getCanonicalTagType(&Class),
        ", " + std::to_string(Found->InTable) + ", (const void *)&" + Table + "_symbol");
  }

  void visit(QualType Ty, const Place &Where) {
    const std::optional<Owner> Own = ownerOf(Ty);
    const RecordDecl *Record = Ty->getAsRecordDecl();
    if (Own && Own->Form != "Pointer") {
      add(Own->Form, Where, Own->Element);
    } else if (Own || (Ty->isPointerType() && !Ty->isFunctionPointerType())) {
      Owns |= Own.has_value();
      if (FollowsPointers)
        add("Pointer", Where, Ast.CharTy);
    } else if (const ConstantArrayType *Array = Ast.getAsConstantArrayType(Ty)) {
      add("Array", Where, Array->getElementType(), ", " + std::to_string(Array->getZExtSize()));
    } else if (Record && Record->getDefinition() && !Record->isUnion()) {
      visitRecord(*Record->getDefinition(), Where);
    }
  }

  void visitRecord(const RecordDecl &Record, const Place &Where) {
    const ASTRecordLayout &Layout = Ast.getASTRecordLayout(&Record);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (!Base.isVirtual())
          visit(Base.getType(),
                {Where.Owner,
                 Where.Offset +
                     Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity(),
                 Where.Name});
    for (const FieldDecl *Field : Record.fields())
      if (isReached(*Field, Source))
        visit(Field->getType(),
              {Where.Owner, Where.Offset + static_cast<std::int64_t>(Ast.getFieldOffset(Field) / 8),
               Where.Name + "." + Field->getNameAsString()});
  }

  const Unit &Source;
  const ASTContext &Ast;
  bool FollowsPointers;
  std::map<const Type *, int> Numbers;
  int Next = 0;
};

} // namespace

bool ownsData(QualType Ty, const Unit &Source) {
  return Source.Ast->getLangOpts().CPlusPlus && PartFinder(Ty, "", false, Source).Owns;
}

void describeOwnedData(ir::Region &Code, Unit &Source) {
  const bool Computes = Code.Kind <= ir::Region::Construct::Serial;
  for (auto [Var, Ty] : Source.DataTypes[&Code]) {
    Ty = Ty.getNonReferenceType();
    Ty = Source.Ast->getBaseElementType(Ty->isPointerType() ? Ty->getPointeeType() : Ty);
    int Tables = 0;
    for (; Ty->isPointerType(); ++Tables)
      Ty = Source.Ast->getBaseElementType(Ty->getPointeeType());
    if (!Ty->isRecordType() || Ty->isIncompleteType() || !ownsData(Ty, Source) ||
        (ownerOf(Ty) && !Source.UsesStandardOwners && !Source.SharesDeviceCode))
      continue;
    Var->Owned = std::to_string(Source.Ast->getTypeSizeInChars(Ty).getQuantity()) + ", {" +
                 llvm::join(PartFinder(Ty, Var->Name, Computes, Source).Parts, ", ") + "}" +
                 (Tables == 0 ? "" : ", " + std::to_string(Tables));
    if (llvm::is_contained(Code.FirstPrivates, Var))
      Source.Report.error(Code.Where,
                          "'" + Var->Name +
                              "' owns other data, so it cannot be 'firstprivate'; use 'copyin'");
  }
}

} // namespace acc2cuda::frontend
