#include "Frontend/Clauses/DataClauses.h"
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Owners.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

using Action = ir::DataClause::Action;

bool declaresStaticData(const Directive &Written) {
  return Written.is(DeclareKind) &&
         (Written.IsAtFileScope || llvm::all_of(Written.Clauses, [](const Clause &Given) {
            return llvm::is_contained({ClauseKind::Create, ClauseKind::CopyIn}, Given.kind()) &&
                   llvm::all_of(Given.Items, [](const DataItem &Item) {
                     const VarDecl *Var = Item.variable();
                     return Var && Var->isStaticLocal() && !Var->getType()->isPointerType();
                   });
          }));
}

std::vector<const Directive *> visibleDirectives(const Directive &Written, const Unit &Source) {
  std::vector<const Directive *> Found;
  for (const Directive *Scope = &Written; Scope; Scope = Scope->enclosing(Data | HostData))
    Found.push_back(Scope);
  for (const Directive &Other : llvm::reverse(Source.Directives))
    if (Other.is(DeclareKind) && Source.isBefore(Other.Where, Written.Where) &&
        (Other.IsAtFileScope || llvm::is_contained(Written.Blocks, Other.Blocks.back())))
      Found.push_back(&Other);
  return Found;
}

static Action actionOf(ClauseKind Kind) {
  using K = ClauseKind;
  static const std::map<K, Action> Actions = {
      {K::Copy, Action::Copy},         {K::CopyIn, Action::CopyIn},
      {K::CopyOut, Action::CopyOut},   {K::Create, Action::Create},
      {K::Present, Action::Present},   {K::Delete, Action::Discard},
      {K::NoCreate, Action::NoCreate}, {K::Attach, Action::Attach},
      {K::Detach, Action::Detach},     {K::UseDevice, Action::UseDevice}};
  return Actions.at(Kind);
}

static std::vector<std::string> modifiersOf(const Clause &Given, Action Kind) {
  std::vector<std::string> Calls;
  if ((Given.has("always") || Given.has("alwaysin")) &&
      (Kind == Action::Copy || Kind == Action::CopyIn))
    Calls.emplace_back("alwaysIn");
  if ((Given.has("always") || Given.has("alwaysout")) &&
      (Kind == Action::Copy || Kind == Action::CopyOut))
    Calls.emplace_back("alwaysOut");
  for (const char *Word : {"zero", "capture"})
    if (Given.has(Word))
      Calls.emplace_back(Word);
  return Calls;
}

namespace {

class DataReader {
public:
  DataReader(const Directive &Written, Unit &Source, ClauseReader &Clauses, ir::Region &Code)
      : Written(Written), Source(Source), Clauses(Clauses), Code(Code) {}

  void read(const Clause &Given, const DataItem &Item) {
    ir::Variable *Var = Clauses.subject(Item);
    if (!Var || !isAllowed(Given, Item, *Var) || Given.kind() == ClauseKind::DevicePointer ||
        Given.kind() == ClauseKind::Link)
      return;
    ir::DataClause New{actionOf(Given.kind()), Var, ir::code(Var->Name),
                       Source.Report.locate(Item.where())};
    if (New.Kind == Action::Copy && Var->Ty.isReadOnly() && Var->Ty.Kind != ir::Type::Pointer &&
        !holdsPointers(Item.Name->Resolved->getType()))
      New.Kind = Action::CopyIn;
    // Static data starts with its initial value on both sides.
    if (New.Kind == Action::Create && declaresStaticData(Written) && !Given.has("zero"))
      New.Kind = Action::CopyIn;
    New.Modifiers = modifiersOf(Given, New.Kind);
    if (New.Kind == Action::UseDevice && !Var->IsOuter)
      New.Section = ir::code(replaceMember(Item));
    if (New.Kind < Action::Attach && !readSection(Item, New))
      return;
    // The length in a declaration may be short, so the clause takes in what the region reaches.
    const bool Grows = Written.is(Compute) && New.Kind < Action::Present && New.Section &&
                       Var->IsArrayParameter && Item.Dimensions.empty();
    if (!Grows || Var->DeclaredLength != "1")
      Code.Clauses.push_back(New);
    if (Grows)
      Code.Clauses.emplace_back(New).Section = nullptr;
    if (Written.is(Data) && New.Kind < Action::Present && isTargetOfMember(Item))
      addPointerBesideMembers(Item, New);
  }

private:
  bool isAllowed(const Clause &Given, const DataItem &Item, const ir::Variable &Var) const {
    using K = ClauseKind;
    const std::string Name = "'" + Given.Info->Name.str() + "'";
    const bool IsBarePointer = Var.Ty.Kind == ir::Type::Pointer && Item.Dimensions.empty();
    if (llvm::is_contained({K::DevicePointer, K::Attach, K::Detach}, Given.kind()) &&
        !IsBarePointer)
      Source.Report.error(Item.where(), Name + " takes the name of a pointer");
    else if (Written.IsAtFileScope &&
             llvm::is_contained({K::Copy, K::CopyOut, K::Present}, Given.kind()))
      Source.Report.error(Given.Where, Name + " is not allowed on 'declare' outside a function");
    else if (Given.kind() == K::Link && (!Item.root() || Item.root()->hasLocalStorage()))
      Source.Report.error(Item.where(), "'link' takes a global variable");
    else if (Given.kind() == K::UseDevice && !Var.IsOuter && !Var.Ty.Element)
      Source.Report.error(Item.where(), "a member in 'use_device' must be a pointer or an array");
    else
      return true;
    return false;
  }

  /// A member cannot be hidden by a declaration, so the statement gets a name in its place.
  std::string replaceMember(const DataItem &Item) {
    const auto *Member = dyn_cast<MemberExpr>(Item.Name->Resolved);
    const std::string Name =
        Code.freshName((Member ? Member->getMemberDecl()->getNameAsString() : "member") +
                       "_device" + std::to_string(Code.Where.Line));
    forEachNode(Source.HostText ? nullptr : &Written.statement(), [&](const Stmt &Node) {
      if (isa<MemberExpr>(Node) && areSame(cast<Expr>(&Node), Item.Name->Resolved, *Source.Ast))
        Source.LateEdits.emplace_back(
            [&Text = Source.Text, &Node, Name] { Text.replace(Node.getSourceRange(), Name); });
    });
    return Name;
  }

  /// The struct whose bytes hold \p Member.
  std::string objectOf(const MemberExpr &Member, const Operand &Name) const {
    const Expr *Base = Member.getBase()->IgnoreParenImpCasts();
    if (!Member.isArrow() && isa<MemberExpr>(Base))
      return objectOf(*cast<MemberExpr>(Base), Name);
    if (isa<CXXThisExpr>(Base))
      return "*this";
    return (Member.isArrow() ? "*" : "") +
           Clauses.expression({{}, false, Base, Name.IsQuoted})->Text;
  }

  static bool isTargetOfMember(const DataItem &Item) {
    const Expr *Name = Item.Name->Resolved;
    return isa<MemberExpr>(Name) && Name->getType()->isPointerType() && !Item.Dimensions.empty();
  }

  /// Members of one struct share a device copy, in which kernels will look for this pointer too.
  void addPointerBesideMembers(const DataItem &Item, const ir::DataClause &Target) {
    const std::string Object = objectOf(*cast<MemberExpr>(Item.Name->Resolved), *Item.Name);
    bool HasSiblings = false;
    for (const Clause &Given : Written.Clauses)
      for (const DataItem &Other : Given.Items)
        if (const auto *Member = dyn_cast<MemberExpr>(Other.Name->Resolved);
            Member && !Member->getType()->isPointerType())
          HasSiblings |=
              Given.kind() != ClauseKind::Present && objectOf(*Member, *Other.Name) == Object;
    if (HasSiblings)
      Code.Clauses.push_back(
          {Action::CopyIn, Target.Var,
           ir::code("acc2cuda::within(" + Object + ", acc2cuda::whole(" + Target.Var->Name + "))"),
           Target.Where});
  }

  bool isAttached(const DataItem &Item) const {
    return llvm::any_of(Source.Directives, [&](const Directive &Other) {
      return llvm::any_of(Other.items(ClauseKind::Attach), [&](const DataItem *Named) {
        return Named->variable() == Item.variable();
      });
    });
  }

  /// Returns false if the clause maps nothing.
  bool readSection(const DataItem &Item, ir::DataClause &New) {
    const ir::Variable &Var = *New.Var;
    if (Item.Dimensions.size() == 1 && !Item.Dimensions.front().IsSection && !Written.is(Update) &&
        !Source.Settings.HasLegacySections)
      Source.Report.warning(Item.where(),
                            "this names one element of '" + Var.Name + "', and not all up to it",
                            FixItHint::CreateInsertion(
                                Item.Dimensions.front().First->Tokens.front().getLocation(), "0:"));
    New.Section = Clauses.section(Item, *New.Var);
    const bool IsBarePointer = !New.Section && Item.Dimensions.empty();
    const ir::ExprRef Name = ir::code(Var.Name);
    const auto *Member = elementOfContainer(Item.Name->Resolved->getType()).isNull()
                             ? dyn_cast<MemberExpr>(Item.Name->Resolved)
                             : nullptr;
    const bool MeansTarget = New.Kind == Action::Present || New.Kind == Action::NoCreate ||
                             (!Member && Written.is(ExitData | Update));
    if (IsBarePointer && (MeansTarget || Member))
      New.Section = ir::call(MeansTarget ? "acc2cuda::targetOf" : "acc2cuda::whole", {Name});
    // The runtime takes the pointer itself instead, if that has been put on the device.
    const bool MayMeanPointer = IsBarePointer && !Member && Written.is(ExitData | Update);
    if (New.Section && !Item.Dimensions.empty() &&
        !elementOfSmartArray(Item.Name->Resolved->getType()).isNull())
      New.Section = ir::code("acc2cuda::through(acc2cuda::pointerIn({}, 0), {})",
                             {ir::code(Clauses.expression(*Item.Name)->Text), New.Section});
    else if (MayMeanPointer || (New.Section && Member && Var.Ty.Kind == ir::Type::Pointer &&
                                (!IsBarePointer || MeansTarget)))
      New.Section = ir::call("acc2cuda::through", {Name, New.Section});
    else if (New.Section && Member)
      New.Section =
          ir::call("acc2cuda::within", {ir::code(objectOf(*Member, *Item.Name)), New.Section});
    if (New.Section || !IsBarePointer)
      return New.Section != nullptr;
    if (Written.is(EnterData)) {
      if (!isAttached(Item))
        Source.Report.warning(Item.where(), "'" + Var.Name + "' is a pointer and has no section, " +
                                                "so its data stays on the host; write '" +
                                                Var.Name + "[0:n]'");
      New.Section = ir::call("acc2cuda::whole", {Name});
      return true;
    }
    if (Written.is(Data))
      Source.Report.warning(Item.where(),
                            "'" + Var.Name +
                                "' is a pointer and has no section, so each compute region " +
                                "maps what it uses; write '" + Var.Name + "[0:n]'");
    return Written.is(Compute);
  }

  const Directive &Written;
  Unit &Source;
  ClauseReader &Clauses;
  ir::Region &Code;
};

} // namespace

void readDataClauses(const Directive &Written, Unit &Source, ClauseReader &Clauses,
                     ir::Region &Code) {
  for (const Clause &Given : Written.Clauses)
    for (const DataItem &Item : Given.Items)
      if (Given.isData() || Given.kind() == ClauseKind::UseDevice)
        DataReader(Written, Source, Clauses, Code).read(Given, Item);
}

} // namespace acc2cuda::frontend
