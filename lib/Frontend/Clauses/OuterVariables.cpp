#include "Frontend/Clauses/OuterVariables.h"
#include "Frontend/Clauses/DataClauses.h"
#include "Frontend/Clauses/InnerPointers.h"
#include "Frontend/Clauses/Layouts.h"
#include "Frontend/Clauses/MappedRows.h"
#include "Frontend/Clauses/OwnedData.h"
#include "Frontend/Cxx/Closures.h"
#include "Frontend/Cxx/Constructors.h"
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/MemberSpellings.h"
#include "Frontend/Cxx/MemberUses.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/Owners.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "IR/Walk.h"
#include "LowerC/ComplexClasses.h"
#include "Source/Syntax.h"
#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::frontend {

using namespace clang;

using Action = ir::DataClause::Action;

static const FieldDecl *flexibleMemberOf(QualType Ty) {
  const RecordDecl *Record = Ty->getAsRecordDecl();
  const FieldDecl *Last = nullptr;
  if (Record)
    for (const FieldDecl *Field : Record->fields())
      Last = Field;
  return isFlexible(Last) ? Last : nullptr;
}

static bool suitsArguments(QualType Ty, const ir::Type &Known, const ASTContext &Ast) {
  // Threads that read different elements of a table in constant memory take turns.
  constexpr std::uint64_t LongestArray = 8;
  const auto IsUnfit = [&](const FieldDecl *Field) {
    const ConstantArrayType *Array = Ast.getAsConstantArrayType(Field->getType());
    return Field->isMutable() || Field->getType().isVolatileQualified() || isFlexible(Field) ||
           (Array && Ast.getConstantArrayElementCount(Array) > LongestArray);
  };
  // A constructor may aim a pointer at the object itself, through which a kernel could change it.
  return !Known.IsVolatile && (Known.IsConst || Known.IsTrivial || !holdsPointers(Ty)) &&
         !anyRecord(
             Ty, [&](const RecordDecl &Record) { return llvm::any_of(Record.fields(), IsUnfit); });
}

namespace {

/// A visible clause that names a variable, or a member of it.
struct Mention {
  const Directive *Scope;
  ClauseKind Kind;
  const DataItem *Item;
};

class Describer {
public:
  Describer(const Directive &Written, Unit &Source, ir::Region &Code, const ClauseReader &Clauses,
            const ExprReader &Expressions, const Variables &Names)
      : Written(Written), Source(Source), Code(Code), Clauses(Clauses), Expressions(Expressions),
        Visible(visibleDirectives(Written, Source)),
        Changed(ir::writtenVariables(Code.Statements)) {
    for (const Directive *Scope : llvm::reverse(Visible))
      if (const Clause *Given = Scope->find(ClauseKind::Default))
        Default = Given->Words.front();
    Code.DefaultsToPresent = Default == "present";
    if (llvm::any_of(Names.outers(), [](const auto &Item) {
          return standsForThis(*Item.first) && Item.second.Use.isValid();
        }))
      ThroughObject.emplace(Written.statement());
  }

  void describe(const VarDecl &Declared, const Variables::Outer &Entry, const Variables &Names,
                const HostFacts &Host) {
    ir::Variable &Var = *Entry.Var;
    // In a clause, the name of a vector means its elements.
    const bool IsWholeVector =
        isVector(Declared.getType().getNonReferenceType()) && Entry.Use.isValid();
    std::vector<Mention> Mentions = IsWholeVector ? std::vector<Mention>() : mentionsOf(Declared);
    // So does a section of a smart pointer.
    llvm::erase_if(Mentions, [](const Mention &Found) {
      return !Found.Item->Dimensions.empty() &&
             !elementOfSmartArray(Found.Item->Name->Resolved->getType()).isNull();
    });
    const bool IsNamed = noteClauses(Var, Mentions);
    if (Mentions.size() == 1 || (!Mentions.empty() && Mentions[0].Scope != Mentions[1].Scope))
      if (const Mention &Nearest = Mentions.front(); Nearest.Item->variable() == &Declared)
        noteMappedRows(Var, *Nearest.Item, *Nearest.Scope, Written, Source, Names);
    Var.Members = describeMembers(Declared.getType(), *Source.Ast);
    const bool IsFirstPrivate = llvm::is_contained(Code.FirstPrivates, &Var);
    Var.IsCopiedBack =
        !IsFirstPrivate &&
        (!Var.Ty.isScalar() || Written.is(Kernels) || ir::findReduction(Code.Reductions, &Var) ||
         (isNumber(Var) && (IsNamed || Entry.IsInRoutine || Var.IsResident || fieldOf(Declared) ||
                            isCaptured(Declared, *Written.Function))));
    Var.IsLiveAfter = Host.isLiveAfter(Declared, Written);
    Var.IsOnlyUsedHere = Host.isOnlyUsedIn(Declared, Written);
    Var.MayBePresent = (isNumber(Var) || Var.Ty.Kind == ir::Type::Array) &&
                       !containerOf(Declared) && (IsNamed || Host.mayBePresent(Declared));
    // To pass these by value, the host would have to wait for the queue, or would miss a store.
    const bool StaysOnDevice = Changed.contains(&Var)
                                   ? !Var.Symbol.empty()
                                   : Code.Queue && IsNamed && Var.Ty.Kind == ir::Type::Floating &&
                                         !Var.Ty.IsConst && Var.HasClause;
    Var.IsAddressed = isNumber(Var) && Var.IsCopiedBack && Var.MayBePresent && !Var.Ty.IsConst &&
                      !Var.IsResident && !isReduced(Var) &&
                      (Var.Escapes || (IsNamed && mayBePointedTo(Declared)));
    Var.IsResident =
        isNumber(Var) && !IsFirstPrivate &&
        (Var.IsResident || StaysOnDevice || Var.IsAddressed || isSharedWithObject(Declared, Var) ||
         (Code.CallsOtherFiles && IsNamed && Declared.isFileVarDecl() && !Var.Ty.IsConst));
    Var.Escapes |= Var.IsResident;
    if (Entry.Use.isInvalid())
      return;
    check(Declared, Entry, Mentions);
    if (IsWholeVector && Code.DefaultsToPresent) {
      Code.Clauses.push_back(
          {Action::Copy, &Var, ir::code("acc2cuda::whole(" + Var.Name + ")"), Code.Where, true});
      Var.HasClause = true;
    }
    if (!Var.IsDevicePointer)
      reachMembers(Declared, Var, Mentions);
    const auto Capture = Names.Captures.find(&Declared);
    const QualType Ty = Declared.getType().getNonReferenceType();
    const bool IsCopy = Capture != Names.Captures.end() && Capture->second.IsCopy;
    if (Var.Ty.Kind != ir::Type::Record ||
        (IsCopy ? Host.hasDataDirectives(Ty) : Host.isLikelyPresent(Declared)))
      return;
    // A struct that is present may have other values on the device. An argument gets those.
    if (!mayGiveOutAddress(Ty))
      offerParts(*Ty->getAsRecordDecl(), Var);
    Var.SuitsArguments = Var.Symbol.empty() && suitsArguments(Ty, Var.Ty, *Source.Ast);
  }

  /// A scalar that the region also reaches through a reference must have one place on the device.
  void shareWithReferences(const VarDecl &Declared, const Variables::Outer &Entry,
                           const HostFacts &Host) const {
    ir::Variable &Var = *Entry.Var;
    const FieldDecl *Field = fieldOf(Declared);
    const auto Conflicts = [&](const Referent &Other) {
      const auto HasField = [&](const RecordDecl &Record) { return Field->getParent() == &Record; };
      return (Other.MayChange || Changed.contains(&Var)) &&
             (Source.Ast->hasSameUnqualifiedType(Other.Ty,
                                                 Declared.getType().getNonReferenceType()) ||
              (Field && anyRecord(Other.Ty, HasField)));
    };
    const bool IsMoved = Entry.Use.isValid() && llvm::any_of(Referents, [&](const Referent &Other) {
                           return Other.IsMoved && Conflicts(Other);
                         });
    if (!Var.Ty.isScalar() || (!Var.IsCopiedBack && !IsMoved) || (Var.Ty.IsConst && !Var.IsAlias) ||
        isReduced(Var) || !(Field || Var.IsAlias || Host.isAddressed(Declared)) ||
        llvm::none_of(Referents, Conflicts))
      return;
    if (isNumber(Var))
      Var.IsResident = Var.Escapes = true;
    else if (Changed.contains(&Var) || IsMoved)
      Source.Report.unsupported(Entry.Use, "changing the pointer '" + Var.Name +
                                               "' while a reference in the region may name it");
  }

  void checkDefault(const VarDecl &Declared, const Variables::Outer &Entry) const {
    const ir::Variable *Var = Entry.Var;
    bool IsNamed = Entry.IsInRoutine || Declared.isImplicit() ||
                   isCaptured(Declared, *Written.Function) || !mentionsOf(Declared).empty() ||
                   llvm::is_contained(Code.FirstPrivates, Var);
    for (const Directive &Other : Source.Directives)
      for (const DataItem *Item : Other.items(ClauseKind::Reduction))
        IsNamed |= (&Other == &Written || Other.enclosing(Compute) == &Written) &&
                   Item->root() == &Declared;
    if (!IsNamed && Default == "none")
      Source.Report.error(Entry.Use,
                          "'" + Var->Name + "' needs a data clause, since the default is 'none'");
  }

  /// The host makes room for these before each launch.
  void checkArrayLengths() const {
    const auto IsFixed = [&](const ir::Access &Item) {
      return Item.What.Var && Item.What.Var->IsOuter && !Changed.contains(Item.What.Var);
    };
    for (const ir::Variable *Var : ir::declaredVariables(Code.Statements))
      if (Var->Count &&
          !(ir::isPureScalar(Var->Count) && llvm::all_of(Var->Count->Accesses, IsFixed)))
        Source.Report.error(Var->Where, "the length of '" + Var->Name +
                                            "' must be known before the region starts");
  }

  /// A scalar goes to kernels by value and comes back by itself, so it needs no device copy.
  void dropScalarCopies() const {
    ir::VariableSet StayOnDevice = Changed;
    for (const ir::DataClause &Item : Code.Clauses)
      if ((Item.Kind == Action::Copy || Item.Kind == Action::CopyOut) && !Code.Queue)
        StayOnDevice.remove(Item.Var);
    llvm::erase_if(Code.Clauses, [&](const ir::DataClause &Item) {
      return Item.Var->IsOuter && isNumber(*Item.Var) && Item.Kind < Action::Present &&
             Item.Modifiers.empty() && !Item.Var->IsResident && Item.Var->Symbol.empty() &&
             !StayOnDevice.contains(Item.Var);
    });
  }

private:
  void offerParts(const RecordDecl &Record, ir::Variable &Var) const {
    std::set<std::string> Used;
    ir::forEachAccess(Code.Statements, [&](const ir::Access &Item) {
      if (Item.What.Var == &Var)
        Used.insert(Item.What.Member);
    });
    for (const FieldDecl *Field : Record.fields()) {
      ir::Variable Part;
      Part.Member = Field->getQualifiedNameAsString();
      const std::optional<std::string> Pattern = memberPattern(*Field, /*IsOfObject=*/true);
      if (Used.count(Part.Member) == 0 || !Pattern)
        continue;
      Part.Name = Pattern->empty() ? Var.Name + "." + Source.Text.nameOf(*Field)
                                   : llvm::formatv(Pattern->c_str(), Var.Name).str();
      Part.Offset = Source.Ast->getFieldOffset(Field) / 8;
      Part.Ty = readType(Field->getType(), *Source.Ast);
      Part.Whole = &Var;
      // The kernel finds a pointer in the struct's copy, and the region maps nothing for it.
      Part.IsOuter = Part.HasClause = true;
      Part.IsDevicePointer = Part.Ty.Kind == ir::Type::Pointer;
      const bool IsNumberOrData =
          Part.IsDevicePointer ? Part.Ty.Element->Size != 0 : Part.Ty.Kind == ir::Type::Integer;
      if (IsNumberOrData && !Part.Ty.IsVolatile && !Var.Ty.IsVolatile)
        Code.Parts.push_back(Code.addVariable(std::move(Part)));
    }
  }

  bool isReduced(const ir::Variable &Var) const {
    return ir::findReduction(Code.Reductions, &Var) ||
           llvm::any_of(ir::collect<ir::Loop>(Code.Statements), [&](const ir::Loop *Node) {
             return ir::findReduction(Node->Reductions, &Var);
           });
  }

  /// Whether the region follows a stored pointer, and its function may store the scalar's address.
  /// An address that the host only passes to a call is left to the runtime's test.
  bool mayBePointedTo(const VarDecl &Declared) const {
    if (Expressions.pointerLoad().isInvalid() && Expressions.memberPointers().empty())
      return false;
    const auto TakesAddress = [&](const Stmt &Node) {
      const auto *Unary = dyn_cast<UnaryOperator>(&Node);
      return Unary && Unary->getOpcode() == UO_AddrOf &&
             variableIn(Unary->getSubExpr()) == &Declared;
    };
    int Kept = 0;
    const auto Count = [&](const Stmt &Node) { Kept += TakesAddress(Node) ? 1 : 0; };
    forEachNode(Written.Function->getBody(), [&](const Stmt &Node) {
      Count(Node);
      if (const auto *Call = dyn_cast<CallExpr>(&Node))
        for (const Expr *Argument : Call->arguments())
          Kept -= TakesAddress(*Argument->IgnoreParenCasts()) ? 1 : 0;
    });
    for (const Directive &Other : Source.Directives)
      if (Other.is(Compute) && Other.Function == Written.Function)
        forEachNode(&Other.statement(), Count);
    return Kept > 0;
  }

  /// Whether a kernel's own copy of a scalar member could differ from what functions see of it.
  bool isSharedWithObject(const VarDecl &Declared, ir::Variable &Var) const {
    const FieldDecl *Field = fieldOf(Declared);
    return Field && ThroughObject && Var.Ty.isScalar() &&
           (ThroughObject->mayChange(*Field) ||
            (Changed.contains(&Var) && ThroughObject->mayUse(*Field)));
  }

  std::vector<Mention> mentionsOf(const VarDecl &Declared) const {
    std::vector<Mention> Found;
    for (const Directive *Scope : Visible)
      for (const Clause &Given : Scope->Clauses)
        for (const DataItem &Item : Given.Items)
          if (Item.root() == (containerOf(Declared) && Declared.getType()->isPointerType()
                                  ? containerOf(Declared)
                                  : &Declared) &&
              Given.kind() != ClauseKind::Attach && (Given.isData() || Scope->is(HostData)))
            Found.push_back({Scope, Given.kind(), &Item});
    return Found;
  }

  /// Returns whether some clause names the variable itself.
  bool noteClauses(ir::Variable &Var, ArrayRef<Mention> Mentions) const {
    bool IsNamed = false;
    for (const auto &[Scope, Kind, Item] : Mentions) {
      if (!Item->variable())
        continue;
      const bool IsBare = Item->Dimensions.empty() && Var.DeclaredLength.empty() &&
                          Kind != ClauseKind::Present && Kind != ClauseKind::NoCreate;
      const bool MapsNothing = Kind == ClauseKind::Link || (Var.Ty.Kind == ir::Type::Pointer &&
                                                            (IsBare || Scope->IsAtFileScope));
      if (!IsNamed) {
        Var.MappedPart = Clauses.constantWindow(*Item);
        Var.IsDevicePointer =
            Kind == ClauseKind::DevicePointer || (Kind == ClauseKind::UseDevice && !isNumber(Var));
      }
      // The region checks that the length in the declaration was enough.
      const bool MayBeShort = Var.IsArrayParameter && Item->Dimensions.empty();
      Var.HasClause |= Scope == &Written || Var.IsDevicePointer ||
                       (!MapsNothing && !MayBeShort && !Scope->find(ClauseKind::If));
      IsNamed = true;
    }
    const auto IsImplied = [&](const ir::DataClause &Item) {
      return Item.Var == &Var && Item.IsImplicit;
    };
    if (Var.HasClause)
      llvm::erase_if(Code.Clauses, IsImplied);
    Var.HasClause |= llvm::any_of(Code.Clauses, IsImplied);
    return IsNamed;
  }

  bool isDeclaredLater(const VarDecl &Declared) const {
    return llvm::any_of(Source.Directives, [&](const Directive &Other) {
      return Other.is(DeclareKind) && mentions(Other.Carrier->getCond(), &Declared);
    });
  }

  void check(const VarDecl &Declared, const Variables::Outer &Entry,
             ArrayRef<Mention> Mentions) const {
    const ir::Variable &Var = *Entry.Var;
    const std::string Name = "'" + Var.Name + "'";
    QualType Ty = Declared.getMostRecentDecl()->getType().getNonReferenceType();
    for (int Rank = Var.Ty.Element ? Var.Ty.varyingRank() + 1 : 0;
         Rank > 0 && !Ty->isFunctionPointerType(); --Rank)
      Ty = Ty->isPointerType() ? Ty->getPointeeType()
                               : Source.Ast->getAsArrayType(Ty)->getElementType();
    const bool IsReduced = isReduced(Var);
    const bool IsPrivateCopy = Changed.contains(Entry.Var) && !Var.IsCopiedBack && !IsReduced;
    const char *Problem = typeProblem(Ty, *Source.Ast);
    if (Problem &&
        (nameType(Ty, Source) || (holdsComplex(Ty) && Source.Again.addFlag(NeedsComplexClasses))))
      return;
    if (Problem)
      Source.Report.error(Entry.Use, Name + " cannot be used in a compute region: " + Problem +
                                         " is not supported yet");
    else if (!elementOfContainer(Ty).isNull() && !isStandardArray(Ty) && !isVector(Ty))
      Source.Report.error(Entry.Use,
                          "a region can use only the elements, 'data()' and 'size()' of " + Name);
    else if (!Source.isBefore(Declared.getLocation(), Written.Where) && !Entry.IsLate &&
             !isCaptured(Declared, *Written.Function))
      Source.Report.error(
          Entry.Use,
          "'" + Declared.getName() +
              "' must be declared before the region, since a function that it calls uses it");
    else if (!Var.Symbol.empty() &&
             (IsReduced || IsPrivateCopy || llvm::is_contained(Code.FirstPrivates, &Var)))
      Source.Report.unsupported(Entry.Use, "a private or reduced copy of " + Name +
                                               ", which a called function uses too,");
    else if (IsReduced && isSharedWithObject(Declared, *Entry.Var))
      Source.Report.unsupported(Entry.Use, "reducing the member " + Name +
                                               ", which a called function uses too,");
    else if (fieldOf(Declared) && !llvm::is_contained(Code.FirstPrivates, &Var) && !isNumber(Var) &&
             (IsPrivateCopy || isSharedWithObject(Declared, *Entry.Var) ||
              (Var.Ty.isScalar() && Changed.contains(Entry.Var))) &&
             !nameThroughObject(Changed.contains(Entry.Var) ? nullptr : &Written,
                                *fieldOf(Declared), Source))
      Source.Report.unsupported(Entry.Use, "changing the member " + Name +
                                               ", which is a pointer, on the device");
    else if (IsPrivateCopy && Var.Name != Source.Text.nameOf(Declared))
      Source.Report.unsupported(Entry.Use,
                                "changing a firstprivate variable that has a qualified name");
    else if (Entry.IsInRoutine && !(Entry.IsLate && isDeclaredLater(Declared)) &&
             llvm::none_of(Mentions,
                           [](const Mention &Item) { return Item.Scope->is(DeclareKind); }))
      Source.Report.nonStandard(Entry.Use, "using '" + Source.Text.nameOf(Declared) +
                                               "' in a routine with no 'declare' directive for it");
  }

  /// Only some members of the struct are present, so the region maps those that it uses.
  void mapMembers(ir::Variable &Var, const FieldDecl *Tail) {
    const bool IsPointer = Var.Ty.Kind == ir::Type::Pointer;
    std::map<std::string, bool> IsWritten;
    ir::forEachAccess(Code.Statements, [&](const ir::Access &Item) {
      if (Item.What.Var != &Var || Item.What.IsTarget != IsPointer ||
          (!Item.Reads && !Item.Writes && !Item.TakesAddress))
        return;
      if (Item.What.Member.empty() || Item.What.IsAnywhere ||
          (IsPointer && Item.What.Subscripts.front()->constant() != 0))
        Source.Report.error(Item.Where, "clauses name only some members of '" + Var.Name +
                                            "', and this may use others");
      IsWritten[Item.What.Member.substr(Item.What.Member.rfind(':') + 1)] |= Item.Writes;
    });
    for (const auto &[Field, Writes] : IsWritten) {
      ir::Variable Member;
      Member.Name = Var.Name + (IsPointer ? "->" : ".") + Field;
      const ir::ExprRef Section =
          ir::code("acc2cuda::within(" + std::string(IsPointer ? "*" : "") + Var.Name +
                   (Tail && Field == Tail->getName()
                        ? ", acc2cuda::targetOf(&" + Member.Name + "))"
                        : ", acc2cuda::atMost(acc2cuda::whole(" + Member.Name + ")))"));
      Code.Clauses.push_back({Writes ? Action::Copy : Action::CopyIn, Code.addVariable(Member),
                              Section, Code.Where, true});
    }
    Var.HasClause = true;
  }

  /// Whether the region may use the flexible member \p Tail: by its name, and through all of \p
  /// Var.
  std::pair<bool, bool> usesOfTail(const ir::Variable &Var, const FieldDecl *Tail) const {
    const bool IsPointer = Var.Ty.Kind == ir::Type::Pointer;
    bool ByName = false;
    bool AsWhole = false;
    ir::forEachAccess(Tail ? Code.Statements : ir::Body(), [&](const ir::Access &Item) {
      const ir::Place &What = Item.What;
      // The elements of an array have no room behind them.
      if (What.Var != &Var || What.IsTarget != IsPointer ||
          (!What.Subscripts.empty() && What.Subscripts.front()->constant() != 0))
        return;
      ByName |= What.Member == Tail->getQualifiedNameAsString();
      AsWhole |= What.Member.empty() && Item.TakesAddress;
    });
    return {ByName, AsWhole};
  }

  /// Whether the region uses the pointer only before an arrow or after a star.
  bool namesOneObject(ir::Variable &Var) const {
    bool IsSingle = !Changed.contains(&Var);
    ir::forEachAccess(Code.Statements, [&](const ir::Access &Item) {
      const ir::Place &What = Item.What;
      if (What.Var == &Var && What.IsTarget)
        IsSingle &= (Item.Reads || Item.Writes || What.IsInsideElement) && !What.IsAnywhere &&
                    !What.Subscripts.empty() && What.Subscripts.front()->constant() == 0;
    });
    return IsSingle;
  }

  void follow(const std::string &Path, bool IsMoved = false) {
    auto Found = llvm::find_if(Code.Clauses, [&](const ir::DataClause &Item) {
      return Item.Kind == Action::Follow && Item.Var->Name == Path;
    });
    if (Found == Code.Clauses.end()) {
      ir::Variable Member;
      Member.Name = Path;
      Found = Code.Clauses.insert(
          Found, {Action::Follow, Code.addVariable(Member), ir::code(Path), Code.Where, true});
    }
    if (IsMoved)
      Found->Modifiers = {"mayMove"};
  }

  /// Sees to it that the members that the region uses are present, and its pointers attached.
  void reachMembers(const VarDecl &Declared, ir::Variable &Var, ArrayRef<Mention> Mentions) {
    bool HasParts = false;
    bool HasTargets = false;
    for (const Mention &Found : Mentions) {
      const auto *Member = dyn_cast<MemberExpr>(Found.Item->Name->Resolved);
      if (!Member || !isDirectMember(*Member) || Found.Scope->is(HostData))
        continue;
      const bool IsTarget =
          Member->getType()->isPointerType() &&
          (!Found.Item->Dimensions.empty() ||
           llvm::is_contained(
               {ClauseKind::DevicePointer, ClauseKind::NoCreate, ClauseKind::Present}, Found.Kind));
      (IsTarget ? HasTargets : HasParts) = true;
      if (IsTarget && Expressions.pointerLoad().isValid() && Found.Scope != &Written &&
          Found.Kind != ClauseKind::NoCreate)
        follow(Clauses.expression(*Found.Item->Name)->Text);
    }
    for (const ExprReader::MemberPointer &Path : Expressions.memberPointers())
      if (Path.Root == &Var)
        follow(Path.Text, Path.IsMoved);
    const QualType Ty = Declared.getType().getNonReferenceType();
    const QualType Element = Var.Ty.Element ? QualType(Ty->getPointeeOrArrayElementType(), 0) : Ty;
    const bool IsIndirect = Declared.getType()->isReferenceType() || Ty->isPointerType();
    const FieldDecl *Tail = IsIndirect ? flexibleMemberOf(Element) : nullptr;
    const auto [NamesTail, PassesTail] = usesOfTail(Var, Tail);
    if ((HasParts || (NamesTail && !PassesTail)) && !Var.HasClause)
      mapMembers(Var, Tail);
    const bool Owns = ownsData(Element, Source);
    if (Owns && Mentions.empty() && Var.Ty.Kind == ir::Type::Pointer &&
        Var.DeclaredLength.empty() && namesOneObject(Var))
      Var.DeclaredLength = "1";
    const bool HasOwnPointers = Owns ? holdsReferences(Element) : holdsPointers(Element);
    Var.LeadsFurther = (Expressions.pointerLoad().isValid() && !HasTargets && HasOwnPointers) ||
                       (IsIndirect && mayBeLarger(Element, Source));
    const bool IsThis = standsForThis(Declared);
    const auto IsCopiedHere = [&](const Mention &Found) {
      return Found.Scope == &Written && Found.Item->variable() && Found.Item->Dimensions.empty() &&
             llvm::is_contained({ClauseKind::Copy, ClauseKind::CopyIn}, Found.Kind);
    };
    if (Var.LeadsFurther && (IsThis || Ty->isRecordType()) &&
        llvm::all_of(Mentions, IsCopiedHere) && (!Code.DefaultsToPresent || !Mentions.empty()) &&
        Written.is(Compute))
      Var.LeadsFurther = !followInnerPointers(
          (IsThis ? "*" : "") + Var.Name, IsThis ? "this" : Var.Name,
          IsThis ? Ty->getPointeeType() : Ty, IsIndirect, Source, Code, Referents);
    Var.LeadsFurther |= PassesTail;
    Var.IsReachedUnseen = Var.Ty.Kind == ir::Type::Pointer && fieldOf(Declared) && ThroughObject &&
                          ThroughObject->mayUse(*fieldOf(Declared));
  }

  const Directive &Written;
  Unit &Source;
  ir::Region &Code;
  const ClauseReader &Clauses;
  const ExprReader &Expressions;
  std::vector<const Directive *> Visible;
  ir::VariableSet Changed;
  std::string Default;
  std::vector<Referent> Referents;
  /// Set if the region uses `this` other than to name a member.
  std::optional<MemberUses> ThroughObject;
};

} // namespace

void describeOuterVariables(const Directive &Written, Unit &Source, ir::Region &Code,
                            const Variables &Names, const ClauseReader &Clauses,
                            const ExprReader &Expressions, const HostFacts &Host,
                            const std::set<const ir::Variable *> &Indices) {
  noteDowncasts(Written.is(Compute) ? &Written.statement() : nullptr, Source);
  Describer Outside(Written, Source, Code, Clauses, Expressions, Names);
  for (const auto &[Declared, Entry] : Names.outers()) {
    Outside.describe(*Declared, Entry, Names, Host);
    if (Entry.Use.isValid() && Indices.count(Entry.Var) == 0)
      Outside.checkDefault(*Declared, Entry);
  }
  for (const auto &[Declared, Entry] : Names.outers())
    Outside.shareWithReferences(*Declared, Entry, Host);
  Outside.checkArrayLengths();
  Outside.dropScalarCopies();
}

} // namespace acc2cuda::frontend
