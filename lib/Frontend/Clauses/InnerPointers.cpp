#include "Frontend/Clauses/InnerPointers.h"

#include "Frontend/Clauses/OwnedData.h"
#include "Frontend/Cxx/Owners.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

namespace acc2cuda::frontend {

using namespace clang;

using Action = ir::DataClause::Action;

namespace {

/// Members are named by their offset, since they may be private.
struct Part {
  std::string Object;
  std::int64_t Offset;
  /// For messages.
  std::string Name;
};

class PointerWalk {
public:
  PointerWalk(Unit &Source, ir::Region &Code) : Source(Source), Ast(*Source.Ast), Code(Code) {}

  /// Maps the object at \p Address, which a reference of type \p Ty names.
  bool visitReferred(std::string Address, const std::string &Name, QualType Ty) {
    const bool IsConstant = Ty.isConstant(Ast);
    while (mayBeLarger(Ty, Source)) {
      const CXXRecordDecl *Base = Ty->getAsCXXRecordDecl();
      const CXXRecordDecl *Whole = promisedClass(*Base);
      if (!Whole)
        return false;
      const CharUnits Start = Ast.getASTRecordLayout(Whole).getBaseClassOffset(Base);
      if (!Start.isZero())
        Address = "(const char *)" + Address + " - " + std::to_string(Start.getQuantity());
      Ty = Ast.getCanonicalTagType(Whole);
    }
    const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
    if (Ty->isIncompleteType() || (Class && llvm::is_contained(Path, Class)))
      return false;
    const std::string Object = "acc2cuda::bytesAt<" +
                               std::to_string(Ast.getTypeSizeInChars(Ty).getQuantity()) + ">(" +
                               Address + ")";
    const bool MayChange =
        !IsConstant || (Class && Class->hasMutableFields()) || ownsData(Ty, Source);
    ir::Variable *Var =
        add(MayChange ? Action::Copy : Action::CopyIn, Name, "acc2cuda::whole(" + Object + ")").Var;
    if (!Ty->isPointerType())
      Source.DataTypes[&Code].emplace_back(Var, Ty);
    Path.push_back(Class);
    const bool IsKnown = visit({Object, 0, Name}, Ty);
    Path.pop_back();
    return IsKnown;
  }

  bool visitRecord(const Part &Where, const RecordDecl &Record) {
    const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
    if (Record.isUnion() || (Class && Class->getNumVBases() != 0))
      return false;
    const ASTRecordLayout &Layout = Ast.getASTRecordLayout(&Record);
    const auto VisitBase = [&](const CXXBaseSpecifier &Base) {
      const CharUnits Start = Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl());
      return visit({Where.Object, Where.Offset + Start.getQuantity(), Where.Name}, Base.getType());
    };
    const auto VisitField = [&](const FieldDecl *Field) {
      const auto Start = static_cast<std::int64_t>(Ast.getFieldOffset(Field) / 8);
      if (!isReached(*Field, Source) && !Code.CallsOtherFiles)
        return true;
      if (Field->getType()->isReferenceType())
        noteReference(*Field, Where.Name);
      const bool IsVisited =
          visit({Where.Object, Where.Offset + Start, Where.Name + "." + Field->getNameAsString()},
                Field->getType());
      if (IsVisited && Source.MovedPointers.count(Field) != 0)
        Clauses.back().Modifiers.emplace_back("mayMove");
      return IsVisited;
    };
    const std::size_t Known = Clauses.size();
    const bool IsKnown = (!Class || llvm::all_of(Class->bases(), VisitBase)) &&
                         llvm::all_of(Record.fields(), VisitField);
    if (Clauses.size() > Known && isVectorIterator(Ast.getCanonicalTagType(&Record)))
      Clauses.back().Modifiers.emplace_back("orEnd");
    return IsKnown;
  }

  std::vector<ir::DataClause> Clauses;
  std::vector<Referent> Referents;

private:
  void noteReference(const FieldDecl &Field, const std::string &Object) {
    const QualType Ty = Field.getType().getNonReferenceType();
    const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
    Referents.push_back(
        {Object + "." + Field.getNameAsString(), Ty,
         !Ty.isConstant(Ast) || (Class && Class->hasDefinition() && Class->hasMutableFields()),
         Source.MovedPointers.count(&Field) != 0});
  }

  bool visit(const Part &Where, QualType Ty) {
    if (!holdsPointers(Ty) || ownerOf(Ty) || (Ty->isArrayType() && ownsData(Ty, Source)))
      return true;
    if (Ty->isArrayType())
      return visitElements(Where, *Ast.getAsArrayType(Ty));
    if (const RecordDecl *Record = Ty->getAsRecordDecl())
      return visitRecord(Where, *Record->getDefinition());
    const QualType Target = Ty->getPointeeType();
    const std::string Holder =
        "acc2cuda::pointerIn(" + Where.Object + ", " + std::to_string(Where.Offset) + ")";
    add(Action::Follow, Where.Name, Holder).Modifiers = {"inNewCopy"};
    if (Ty->isPointerType())
      return !holdsPointers(Target);
    return Ty->isReferenceType() && visitReferred(Holder, Where.Name, Target);
  }

  bool visitElements(Part Where, const ArrayType &Array) {
    constexpr std::int64_t Most = 16;
    const std::int64_t Length = lengthOf(Array, Ast).value_or(Most + 1);
    for (std::int64_t Position = 0; Position < Length; ++Position) {
      if (Length > Most || !visit(Where, Array.getElementType()))
        return false;
      Where.Offset += Ast.getTypeSizeInChars(Array.getElementType()).getQuantity();
    }
    return true;
  }

  /// The one class that \p Base is cast to, if that derives from `Base<itself>`.
  const CXXRecordDecl *promisedClass(const CXXRecordDecl &Base) const {
    const auto &Targets = Source.Downcasts.at(Base.getCanonicalDecl());
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Base);
    const CXXRecordDecl *Whole = (*Targets.begin())->getDefinition();
    const auto NamesWhole = [&](const TemplateArgument &Argument) {
      return Argument.getKind() == TemplateArgument::Type &&
             Argument.getAsType()->getAsCXXRecordDecl() == Whole;
    };
    const auto NamesBase = [&](const CXXBaseSpecifier &Given) {
      return Given.getType()->getAsCXXRecordDecl() == &Base;
    };
    return Targets.size() == 1 && Instance &&
                   llvm::any_of(Instance->getTemplateArgs().asArray(), NamesWhole) &&
                   llvm::any_of(Whole->bases(), NamesBase)
               ? Whole
               : nullptr;
  }

  ir::DataClause &add(Action Kind, const std::string &Name, const std::string &Text) {
    ir::Variable Member;
    Member.Name = Name;
    Clauses.push_back({Kind, Code.addVariable(Member), ir::code(Text), Code.Where, true});
    return Clauses.back();
  }

  Unit &Source;
  const ASTContext &Ast;
  ir::Region &Code;
  /// The classes of the references that lead to the current part.
  std::vector<const CXXRecordDecl *> Path;
};

} // namespace

void noteDowncasts(const Stmt *Code, Unit &Source) {
  const auto ClassOf = [](QualType Ty) {
    return (Ty->isPointerType() ? Ty->getPointeeType() : Ty)
        ->getAsCXXRecordDecl()
        ->getCanonicalDecl();
  };
  forEachNode(Code, [&](const Stmt &Node) {
    if (const auto *Cast = dyn_cast<CastExpr>(&Node);
        Cast && Cast->getCastKind() == CK_BaseToDerived)
      Source.Downcasts[ClassOf(Cast->getSubExpr()->getType())].insert(ClassOf(Cast->getType()));
  });
}

bool mayBeLarger(QualType Ty, const Unit &Source) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class && Source.Downcasts.count(Class->getCanonicalDecl()) != 0;
}

bool followInnerPointers(const std::string &Object, const std::string &Name, QualType Ty,
                         bool IsReference, Unit &Source, ir::Region &Code,
                         std::vector<Referent> &Referents) {
  PointerWalk Walk(Source, Code);
  if (IsReference && mayBeLarger(Ty, Source)
          ? !Walk.visitReferred("__builtin_addressof(" + Object + ")", Name, Ty)
          : !Walk.visitRecord({Object, 0, Name}, *Ty->getAsRecordDecl()))
    return false;
  llvm::append_range(Code.Clauses, Walk.Clauses);
  llvm::append_range(Referents, Walk.Referents);
  return true;
}

} // namespace acc2cuda::frontend
