#include "Frontend/RegionReader.h"

#include "Frontend/Ambient.h"
#include "Frontend/HostFacts.h"
#include "Frontend/Placement.h"
#include "Frontend/Updates.h"
#include "Frontend/Waiting.h"
#include "IR/Walk.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;
using Action = ir::DataClause::Action;

static ir::Region::Construct constructOf(const Directive &Written) {
  using C = ir::Region::Construct;
  static constexpr std::pair<unsigned, C> Kinds[] = {
      {Parallel, C::Parallel},   {Kernels, C::Kernels},   {Serial, C::Serial}, {Data, C::Data},
      {EnterData, C::EnterData}, {ExitData, C::ExitData}, {Update, C::Update}};
  return llvm::find_if(Kinds, [&](const auto &Row) { return Written.is(Row.first); })->second;
}

static Action actionOf(ClauseKind Kind, bool IsReadOnly) {
  switch (Kind) {
  case ClauseKind::Copy:
    return IsReadOnly ? Action::CopyIn : Action::Copy;
  case ClauseKind::CopyIn:
    return Action::CopyIn;
  case ClauseKind::CopyOut:
    return Action::CopyOut;
  case ClauseKind::Create:
    return Action::Create;
  case ClauseKind::Present:
    return Action::Present;
  default:
    return Action::Discard;
  }
}

namespace {

class RegionReader {
public:
  RegionReader(Unit &Source, const Directive &Written, ir::Region &Code)
      : Source(Source), Written(Written), Code(Code), Names(Source, Code),
        Clauses(Source, Names, Code) {}

  void readClauses() {
    if (const Clause *Test = Written.find(ClauseKind::If))
      Code.Condition = Clauses.expression(*Test->Argument);
    Code.NumGangs = Clauses.size(Written.find(ClauseKind::NumGangs));
    Code.NumWorkers = Clauses.size(Written.find(ClauseKind::NumWorkers));
    Code.VectorLength = Clauses.size(Written.find(ClauseKind::VectorLength));
    Code.HasFlag = Written.find(ClauseKind::Finalize) || Written.find(ClauseKind::IfPresent);
    for (const Clause &Given : Written.Clauses)
      for (const DataItem &Item : Given.Items)
        if (const VarDecl *Var = Given.isData() ? Clauses.variable(Item) : nullptr)
          readDataItem(Given, Item, *Names.outer(*Var));
  }

  void readStatements(DeviceFunctions &Functions, const HostFacts &Host, PrivateCopies &Privates) {
    ExprReader Expressions(Source, Names, Functions);
    StmtReader Statements(Source, Written, Names, Expressions, Clauses, Privates);
    if (!Written.is(LoopKind))
      Code.Reductions = Clauses.reductions(Written);
    readPrivates(Privates[&Written]);
    const bool HasPrivates = !Code.Statements.empty();
    const ir::Body Inner = Statements.read();
    const bool Declares =
        llvm::any_of(Inner, [](const ir::StmtRef &Node) { return isa<ir::Declare>(*Node); });
    llvm::append_range(Code.Statements,
                       HasPrivates && Declares ? ir::Body{ir::makeScope(Inner)} : Inner);
    Code.Ambient = findAmbient(Source, Written);

    const Directive *Next = adjacentRegion(Source, Written);
    Code.IsFollowedByRegion = Next != nullptr;
    readHints();
    for (const auto &[Declared, Entry] : Names.outers()) {
      describeOuter(*Declared, *Entry.Var, Host);
      Entry.Var->IsUsedNext = Next && mentions(Next->Carrier, Declared);
      if (Entry.Use.isValid())
        checkOuter(*Declared, Entry, Statements.indices().count(Entry.Var) != 0,
                   Expressions.pointerLoad());
    }
    dropScalarCopies();
  }

private:
  void readDataItem(const Clause &Given, const DataItem &Item, ir::Variable &Var) {
    const bool IsBarePointer = Var.Ty.Kind == ir::Type::Pointer && Item.Dimensions.empty();
    if (Given.kind() == ClauseKind::DevicePointer) {
      if (!IsBarePointer)
        Source.Report.error(Item.where(), "'deviceptr' takes the name of a pointer");
      return;
    }
    if (Item.Dimensions.size() == 1 && !Item.Dimensions.front().IsSection && !Written.is(Update) &&
        !Source.Settings.IsOpenArc)
      Source.Report.warning(Item.where(),
                            "this names one element of '" + Var.Name + "', and not all up to it",
                            FixItHint::CreateInsertion(
                                Item.Dimensions.front().First->Tokens.front().getLocation(), "0:"));
    ir::DataClause New{
        actionOf(Given.kind(), Var.Ty.isReadOnly() && Var.Ty.Kind != ir::Type::Pointer), &Var,
        Clauses.section(Item, Var), Source.Report.locate(Item.where())};
    if (!New.Section && IsBarePointer) {
      if (New.Kind == Action::Present || Written.is(ExitData | Update)) {
        New.Section = ir::call("acc2cuda::targetOf", {ir::code(Var.Name)});
      } else if (Written.is(EnterData)) {
        Source.Report.error(Item.where(), "'" + Var.Name +
                                              "' is a pointer and needs a section, as in '" +
                                              Var.Name + "[0:n]'");
      } else if (Written.is(Data)) {
        Source.Report.warning(Item.where(),
                              "'" + Var.Name +
                                  "' is a pointer and has no section, so each compute region " +
                                  "maps what it uses; write '" + Var.Name + "[0:n]'");
        return;
      }
    }
    Code.Clauses.push_back(New);
  }

  void readPrivates(std::vector<ir::Variable *> &Copies) {
    for (const Clause &Given : Written.Clauses) {
      for (const DataItem &Item : Given.Items) {
        if (Given.kind() == ClauseKind::FirstPrivate) {
          readFirstPrivate(Item);
        } else if (Given.kind() == ClauseKind::Private && !Written.is(LoopKind)) {
          ir::Variable *Copy = Clauses.privateCopy(Item);
          if (!Copy || Names.bind(*Item.variable(), Copy))
            continue;
          Copies.push_back(Copy);
          Code.Statements.push_back(ir::makeDeclare(Copy, nullptr));
        }
      }
    }
  }

  void readFirstPrivate(const DataItem &Item) {
    const VarDecl *Declared = Clauses.variable(Item);
    if (!Declared)
      return;
    ir::Variable *Var = Code.FirstPrivates.emplace_back(Names.outer(*Declared));
    if (Var->Ty.isScalar() && Item.Dimensions.empty())
      return;
    Var->HasClause = true;
    if (const ir::ExprRef Section = Clauses.section(
            Var->Ty.Kind == ir::Type::Pointer ? Item : DataItem{Item.Name, {}}, *Var))
      Code.Clauses.push_back(
          {Action::FirstPrivate, Var, Section, Source.Report.locate(Item.where())});
  }

  /// Visits the data clauses that name \p Declared, on this directive and the `data` round it.
  void forEachVisibleClause(
      const VarDecl &Declared,
      llvm::function_ref<void(const Directive &, const Clause &, const DataItem &)> Visit) const {
    for (const Directive *Scope = &Written; Scope; Scope = Scope->enclosing(Data))
      for (const Clause &Given : Scope->Clauses)
        for (const DataItem &Item : Given.Items)
          if (Given.isData() && Item.variable() == &Declared)
            Visit(*Scope, Given, Item);
  }

  void describeOuter(const VarDecl &Declared, ir::Variable &Var, const HostFacts &Host) {
    bool IsNamed = false;
    forEachVisibleClause(
        Declared, [&](const Directive &Scope, const Clause &Given, const DataItem &Item) {
          const bool IsDropped = Var.Ty.Kind == ir::Type::Pointer && Item.Dimensions.empty() &&
                                 Var.DeclaredLength.empty() && Given.kind() != ClauseKind::Present;
          if (!IsNamed)
            Var.MappedPart = Clauses.constantWindow(Item);
          Var.IsDevicePointer |= !IsNamed && Given.kind() == ClauseKind::DevicePointer;
          Var.HasClause |= &Scope == &Written || Var.IsDevicePointer ||
                           (!IsDropped && !Scope.find(ClauseKind::If));
          IsNamed = true;
        });
    const bool IsNumber = Var.Ty.isScalar() && Var.Ty.Kind != ir::Type::Pointer;
    Var.IsCopiedBack = !llvm::is_contained(Code.FirstPrivates, &Var) &&
                       (!Var.Ty.isScalar() || Written.is(Kernels) || (IsNumber && IsNamed) ||
                        ir::findReduction(Code.Reductions, &Var));
    Var.IsLiveAfter = Host.isLiveAfter(Declared, Written);
    Var.IsOnlyUsedHere = HostFacts::isOnlyUsedIn(Declared, Written);
    Var.MayBePresent = IsNumber && (IsNamed || Host.mayBePresent(Declared));
  }

  /// Takes OpenARC's pragmas that are on this construct, in it, or on a `data` construct round it.
  void readHints() {
    for (Annotation &Item : Source.Annotations) {
      const Stmt *Target = nullptr;
      forEachNode(&Written.statement(), [&](const Stmt &Node) {
        Target = !Target && Node.getBeginLoc() == Item.Target ? &Node : Target;
      });
      bool IsInherited = false;
      for (const Directive *Scope = &Written; !Target && (Scope = Scope->enclosing(Data));)
        IsInherited |= Scope->statement().getBeginLoc() == Item.Target;
      if (!Target && !IsInherited)
        continue;
      Item.IsUsed |= !Item.needsLoop();
      Code.KeepsLoopOrder |= Item.KeepsLoopOrder;
      for (ir::Hint New : Item.Hints) {
        New.IsInherited = IsInherited;
        New.FirstLine = Target ? Source.Report.locate(Target->getBeginLoc()).Line : 0;
        New.LastLine = Target ? Source.Report.locate(Target->getEndLoc()).Line : ~0U;
        Code.Hints.push_back(New);
      }
    }
  }

  std::string defaultWord() const {
    for (const Directive *Scope = &Written; Scope; Scope = Scope->enclosing(Data))
      if (const Clause *Given = Scope->find(ClauseKind::Default))
        return Given->Word;
    return "";
  }

  void checkOuter(const VarDecl &Declared, const Variables::Outer &Entry, bool IsIndex,
                  SourceLocation PointerLoad) {
    const ir::Variable &Var = *Entry.Var;
    const QualType Ty = Declared.getMostRecentDecl()->getType().getNonReferenceType();
    const QualType Held = Var.Ty.Element ? QualType(Ty->getPointeeOrArrayElementType(), 0) : Ty;
    const ArrayType *Array = Source.Ast->getAsArrayType(Ty);
    if (const char *Problem = typeProblem(Array ? Array->getElementType() : Ty, *Source.Ast))
      Source.Report.error(Entry.Use, "'" + Var.Name + "' cannot be used in a compute region: " +
                                         Problem + " is not supported yet");
    else if (PointerLoad.isValid() && holdsPointers(Held) && !Var.IsDevicePointer &&
             !Source.Report.hasErrors())
      Source.Report.error(
          PointerLoad,
          "'" + Var.Name + "' holds host pointers, and following those on the device is " +
              "not supported yet; copy the pointer to a local variable before the region");

    Code.DefaultsToPresent = defaultWord() == "present";
    bool IsNamed = IsIndex || llvm::is_contained(Code.FirstPrivates, &Var) ||
                   ir::findReduction(Code.Reductions, &Var) ||
                   llvm::any_of(ir::collect<ir::Loop>(Code.Statements), [&](const ir::Loop *Node) {
                     return ir::findReduction(Node->Reductions, &Var);
                   });
    forEachVisibleClause(
        Declared, [&](const Directive &, const Clause &, const DataItem &) { IsNamed = true; });
    if (!IsNamed && defaultWord() == "none")
      Source.Report.error(Entry.Use,
                          "'" + Var.Name + "' needs a data clause, since the default is 'none'");
  }

  /// A scalar goes to kernels by value and comes back by itself, so it needs no device copy.
  void dropScalarCopies() {
    ir::VariableSet StayOnDevice = ir::writtenVariables(Code.Statements);
    for (const ir::DataClause &Item : Code.Clauses)
      if (Item.Kind == Action::Copy || Item.Kind == Action::CopyOut)
        StayOnDevice.remove(Item.Var);
    llvm::erase_if(Code.Clauses, [&](const ir::DataClause &Item) {
      return Item.Var->Ty.isScalar() && Item.Var->Ty.Kind != ir::Type::Pointer &&
             Item.Kind != Action::Present && !StayOnDevice.contains(Item.Var);
    });
  }

  Unit &Source;
  const Directive &Written;
  ir::Region &Code;
  Variables Names;
  ClauseReader Clauses;
};

} // namespace

/// The words that a generated name must avoid: all that the user's files use, and all macros.
static std::function<bool(const std::string &)> takenNames(const Unit &Source) {
  auto Words = std::make_shared<std::set<std::string>>();
  for (const Token &Seen : Source.Text.tokens())
    if (const IdentifierInfo *Word = Seen.getIdentifierInfo())
      Words->insert(Word->getName().str());
  return [Words, &Table = Source.Ast->Idents](const std::string &Name) {
    const auto Found = Table.find(Name);
    return Words->count(Name) != 0 || (Found != Table.end() && Found->second->hadMacroDefinition());
  };
}

static std::string stemOf(const FunctionDecl &Function) {
  return Function.getIdentifier() ? Function.getName().str() : "operator";
}

Program readRegions(Unit &Source) {
  Program Result;
  DeviceFunctions Functions(Source);
  std::map<const FunctionDecl *, HostFacts> Hosts;
  std::map<std::pair<std::string, unsigned>, unsigned> RegionsOnLine;
  const auto IsNameTaken = takenNames(Source);
  const auto ConstantBytes = std::make_shared<std::uint64_t>();
  for (const Directive &Written : Source.Directives) {
    if (Written.is(Routine | BarrierKind) || Written.Info->Kinds == LoopKind)
      continue;
    ir::Region &Code = Result.Regions[&Written];
    Code.Kind = constructOf(Written);
    Code.Where = Source.Report.locate(Written.Where);
    Code.File = Source.Text.sources().getPresumedLoc(Written.Where).getFilename();
    Code.Function = stemOf(*Written.Function);
    if (const unsigned Earlier =
            Written.is(Compute) ? RegionsOnLine[{Code.Function, Code.Where.Line}]++ : 0)
      Code.Function += "_" + std::to_string(Earlier + 1);
    Code.Comment = "// " + Written.Text;
    Code.IsNameTaken = IsNameTaken;
    Code.ConstantBytes = ConstantBytes;
    Code.Handle =
        Code.freshName(Written.is(Data) ? "data" + std::to_string(Code.Where.Line) : "region");

    RegionReader Reader(Source, Written, Code);
    Reader.readClauses();
    if (!Written.is(Compute))
      continue;
    expandLocalMacros(Source, Written);
    Result.QuietLoops[&Written] = quietLoopRound(Source, Written);
    Code.IsInQuietLoop = Result.QuietLoops[&Written] != nullptr;
    Reader.readStatements(
        Functions, Hosts.try_emplace(Written.Function, Source, *Written.Function).first->second,
        Result.Privates);
  }
  for (const Annotation &Item : Source.Annotations)
    if (!Item.IsUsed && (Item.needsLoop() || !Item.Hints.empty()) && !Source.Report.hasErrors())
      Source.Report.warning(Item.Where, Twine("this pragma is ignored, since it is not on ") +
                                            (Item.needsLoop() ? "a counted loop of " : "") +
                                            "a compute region");
  return Result;
}

} // namespace acc2cuda::frontend
