#include "LowerC/DeviceParts.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Functions/Sides.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

bool takesItsStatement(const Directive &Written) {
  return Written.is(Compute | Atomic) && !Written.enclosing(Compute);
}

namespace {

class Reach final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Reach(Unit &Source) : Source(Source), Declared(Source) {
    for (const Directive &Written : Source.Directives)
      if (takesItsStatement(Written) ||
          (!Written.enclosing(Compute) && !Written.is(Routine | LoopKind | Cache)))
        addEntry(Written);
    Found.Exported = Declared.exported();
    IsOnDevice = true;
    for (const FunctionDecl *Function : Found.Exported)
      reachFunction(*Function);
    // A function that the host alone seemed to need may have been copied since.
    Found.Linked.remove_if([&](const DeclaratorDecl *Item) {
      return isa<FunctionDecl>(Item) &&
             Found.Copied.contains(cast<FunctionDecl>(Item)->getDefinition());
    });
    Found.Copied.remove_if([&](const NamedDecl *Item) { return isInMovedText(*Item); });
  }

  bool VisitTypeLoc(TypeLoc Use) override { return reachType(Use.getType()); }

  bool TraverseIfStmt(const IfStmt *Choice) override {
    for (const Stmt *Part : Choice->children()) {
      const llvm::SaveAndRestore Side(IsOnDevice, IsOnDevice && Part != hostBranchOf(*Choice));
      TraverseStmt(Part);
    }
    return true;
  }

  bool VisitExpr(const Expr *Code) override {
    for (const FunctionDecl *Target : candidatesFor(*Code, Declared, Source))
      if (IsOnDevice && Source.Again.HostOnly.count(signatureOf(*Target)) == 0)
        reachFunction(*Target);
    return reachType(Code->getType());
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(Use->getDecl()))
      reachFunction(*Function);
    else if (const auto *Var = dyn_cast<VarDecl>(Use->getDecl()))
      reachVariable(*Var->getCanonicalDecl());
    else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Use->getDecl()))
      copy(cast<EnumDecl>(Enumerator->getDeclContext()));
    return true;
  }

  DeviceParts Found;

private:
  void addEntry(const Directive &Written) {
    EntryPoint Entry{&Written, {}};
    const llvm::SaveAndRestore Inside(Current, Written.IsAtFileScope ? nullptr : &Entry);
    IsOnDevice = false;
    TraverseStmt(Written.Carrier->getCond());
    // The region attaches the pointers that the constructs round it name.
    for (const Directive *Outer = Written.enclosing(Data); Outer && Written.is(Compute);
         Outer = Outer->enclosing(Data))
      for (const Operand &Item : Outer->Operands)
        if (Item.IsVariable && !isa<DeclRefExpr>(Item.Resolved))
          Paths.push_back(Item.Resolved);
    IsOnDevice = Written.is(Compute);
    if (takesItsStatement(Written))
      TraverseStmt(&Written.statement());
    for (const Expr *Path : std::exchange(Paths, {}))
      if (const VarDecl *Root = rootOf(Path); Root && Entry.Arguments.contains(Root))
        TraverseStmt(Path);
    Found.Entries.push_back(std::move(Entry));
  }

  bool isIn(const Stmt &Code, const Decl &Item) const {
    return !Source.isBefore(Item.getLocation(), Code.getBeginLoc()) &&
           !Source.isBefore(Source.Text.extentOf(Code).getEnd(), Item.getLocation());
  }

  bool isInMovedText(const Decl &Item) const {
    const auto *Function = dyn_cast_if_present<FunctionDecl>(Item.getParentFunctionOrMethod());
    return Function && (Found.Copied.contains(Function) ||
                        llvm::any_of(Found.Entries, [&](const EntryPoint &Entry) {
                          return takesItsStatement(*Entry.Written) &&
                                 isIn(Entry.Written->statement(), Item);
                        }));
  }

  bool isOfSystem(const Decl &Item) {
    for (const Decl *Other : Item.redecls())
      if (!Other->isImplicit() && !Source.Text.isUserCode(Other->getLocation()))
        return Found.OfSystem.insert(Other), true;
    return false;
  }

  void reachVariable(const VarDecl &Var) {
    const bool IsGlobal = Var.isFileVarDecl() || Var.hasExternalStorage();
    reachType(Var.getMostRecentDecl()->getType());
    if (Current && !isIn(*Current->Written->Carrier, Var))
      Current->Arguments.insert(&Var);
    if (!IsGlobal || isOfSystem(Var))
      return;
    if (constantValue(Var))
      Found.Copied.insert(&Var);
    else if (!Current)
      Found.Linked.insert(&Var);
  }

  void reachFunction(const FunctionDecl &Function) {
    const FunctionDecl *Definition = userDefinition(Function, Source);
    if (!Definition && (isOfSystem(Function) || Function.getBuiltinID() != 0)) {
      Found.OfSystem.insert(&Function);
      return;
    }
    reachType(Function.getMostRecentDecl()->getType());
    const FunctionDecl &Target = IsOnDevice ? Declared.onDevice(Function) : Function;
    const bool IsBound = !declaresSameEntity(&Target, &Function);
    if (IsBound)
      reachFunction(Target);
    if (IsOnDevice && !IsBound && Definition) {
      copy(Definition);
    } else if (!isMathFunction(Function, Source)) {
      Found.Linked.insert(Function.getCanonicalDecl());
      if (IsOnDevice && !IsBound)
        Found.Imported.insert(Function.getCanonicalDecl());
    }
  }

  void copy(const NamedDecl *Item) {
    if (Item->isImplicit() || isOfSystem(*Item) || !Found.Copied.insert(Item))
      return;
    const llvm::SaveAndRestore Outside(Current, static_cast<EntryPoint *>(nullptr));
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Item))
      reachType(Alias->getUnderlyingType().getCanonicalType());
    else
      TraverseDecl(Item);
  }

  bool reachType(QualType Ty) {
    if (Ty.isNull() || !Types.insert(Ty.getTypePtr()).second)
      return true;
    const Type &Node = *Ty;
    if (const auto *Alias = dyn_cast<TypedefType>(&Node); Alias && !Node.isVariablyModifiedType())
      copy(Alias->getDecl());
    if (const auto *Tag = dyn_cast<TagType>(&Node)) {
      const auto *Record = dyn_cast<RecordDecl>(Tag->getDecl());
      // The text of the struct round it has it.
      if (!Record || !Record->isAnonymousStructOrUnion())
        copy(Tag->getDecl()->getDefinitionOrSelf());
    }
    if (const auto *Function = dyn_cast<FunctionType>(&Node))
      reachType(Function->getReturnType());
    if (const auto *Prototype = dyn_cast<FunctionProtoType>(&Node))
      for (const QualType Parameter : Prototype->getParamTypes())
        reachType(Parameter);
    if (const auto *Array = dyn_cast<ArrayType>(&Node))
      reachType(Array->getElementType());
    reachType(Node.getLocallyUnqualifiedSingleStepDesugaredType());
    return reachType(Ty->getPointeeType());
  }

  Unit &Source;
  Routines Declared;
  /// Null outside a directive's own text.
  EntryPoint *Current = nullptr;
  bool IsOnDevice = false;
  std::vector<const Expr *> Paths;
  std::set<const Type *> Types;
};

} // namespace

static bool isUnnamed(const NamedDecl *Item) { return isa<TagDecl>(Item) && !Item->getDeclName(); }

/// A local name that is lifted out must differ from all others that the CUDA file may see.
static void liftTypes(const DeviceParts &Parts, Unit &Source) {
  NewNames Names;
  std::vector<NamedDecl *> Local;
  for (const NamedDecl *Item : Parts.Copied) {
    if (!Item->getParentFunctionOrMethod())
      continue;
    Local.push_back(const_cast<NamedDecl *>(Item));
    const std::string Suffix = "_local" + std::to_string(Local.size());
    if (!isUnnamed(Item))
      Names[Item->getCanonicalDecl()] = Item->getName().str() + Suffix;
    if (const auto *Enum = dyn_cast<EnumDecl>(Item))
      for (const EnumConstantDecl *Enumerator : Enum->enumerators())
        Names[Enumerator] = Enumerator->getName().str() + Suffix;
  }
  renameDeclarations(Source, Names);
  for (NamedDecl *Item : Local)
    for (Decl *Other : Item->redecls())
      Other->setDeclContext(Source.Ast->getTranslationUnitDecl());
}

static void nameTags(const DeviceParts &Parts, Unit &Source) {
  std::set<std::string> Tags;
  for (const NamedDecl *Item : Parts.Copied)
    if (isa<TagDecl>(Item))
      Tags.insert(Item->getNameAsString());
  for (const NamedDecl *Item : llvm::make_filter_range(Parts.Copied, isUnnamed)) {
    auto &Tag = *const_cast<TagDecl *>(cast<TagDecl>(Item));
    const TypedefNameDecl *Alias = Tag.getTypedefNameForAnonDecl();
    if (Tag.isFreeStanding())
      continue;
    std::string Name = Alias && !Alias->getUnderlyingType().hasQualifiers() &&
                               !Alias->getParentFunctionOrMethod() && !Alias->hasAttrs()
                           ? Alias->getNameAsString()
                           : "";
    if (!Tags.insert(Name).second)
      Tags.insert(Name = "acc2cuda_type" + std::to_string(Tags.size()));
    Tag.setDeclName(&Source.Ast->Idents.get(Name));
    Source.Text.rename(Tag.getBraceRange().getBegin(), Name + " {");
  }
}

DeviceParts findDeviceParts(Unit &Source) {
  DeviceParts Parts = Reach(Source).Found;
  liftTypes(Parts, Source);
  nameTags(Parts, Source);
  return Parts;
}

} // namespace acc2cuda::frontend
