#include "Frontend/Readers/RegionReader.h"
#include "Frontend/Host/HostReader.h"
#include "Frontend/Names/Hiding.h"

#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Cxx/LocalDeclarations.h"
#include "Frontend/Host/HostFacts.h"
#include "IR/Elements.h"
#include "IR/Walk.h"

#include "Frontend/Clauses/DataClauses.h"
#include "Frontend/Clauses/OuterVariables.h"
#include "Frontend/Clauses/OwnedData.h"
#include "Frontend/Clauses/Settings.h"
#include "Frontend/Cxx/DependentNames.h"
#include "Frontend/Cxx/EmptyMembers.h"
#include "Frontend/Cxx/Instances.h"
#include "Frontend/Cxx/LocalTypes.h"
#include "Frontend/Cxx/Packs.h"
#include "Frontend/Functions/DeviceNeeds.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Names/MovedText.h"
#include "LowerC/ComplexLiterals.h"
#include "Source/Syntax.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;
using Action = ir::DataClause::Action;

static ir::Region::Construct constructOf(const Directive &Written) {
  using C = ir::Region::Construct;
  static constexpr std::pair<unsigned, C> Kinds[] = {
      {Parallel, C::Parallel}, {Kernels, C::Kernels},     {Serial, C::Serial},
      {Data, C::Data},         {EnterData, C::EnterData}, {ExitData, C::ExitData},
      {Update, C::Update},     {DeclareKind, C::Declare}, {HostData, C::HostData},
      {WaitKind, C::Wait},     {Setting, C::Setting}};
  if (declaresStaticData(Written))
    return C::StaticDeclare;
  return llvm::find_if(Kinds, [&](const auto &Row) { return Written.is(Row.first); })->second;
}

namespace {

class RegionReader {
public:
  RegionReader(Unit &Source, const Directive &Written, ir::Region &Code)
      : Source(Source), Written(Written), Code(Code), Names(Source, Code, Written.Function),
        Clauses(Source, Names, Code) {}

  void readClauses() {
    readCondition();
    readQueues();
    if (const Clause *Gangs = Written.find(ClauseKind::NumGangs))
      for (const auto &[Position, Size] : llvm::enumerate(Gangs->Arguments))
        (Position == 0 ? Code.NumGangs : Code.MoreGangs[Position - 1]) =
            Clauses.size(*Size, "num_gangs");
    Code.NumWorkers = Clauses.size(Written.find(ClauseKind::NumWorkers));
    Code.VectorLength = Clauses.size(Written.find(ClauseKind::VectorLength));
    Code.HasFlag = Written.find(ClauseKind::Finalize) || Written.find(ClauseKind::IfPresent);
    readDataClauses(Written, Source, Clauses, Code);
    if (Code.Kind == ir::Region::Construct::StaticDeclare)
      Code.HasFlag = Written.IsAtFileScope && isSetWhenLoaded();
    if (Written.is(Setting))
      Code.Statements = readSetting(Written, Clauses, Source.Report);
  }

  void readStatements(DeviceFunctions &Functions, const HostFacts &Host, PrivateCopies &Privates) {
    ExprReader Expressions(Source, Names, Functions);
    StmtReader Statements(Source, Written, Code, Names, Expressions, Clauses, Privates);
    markDependentNames(Written.statement(), Source);
    Names.Hiding = findHidingVariables(*Written.Carrier);
    readPrivates(Privates[&Written], Expressions);
    const bool HasPrivates = !Code.Statements.empty();
    const ir::Body Inner = Statements.read();
    llvm::append_range(Code.Statements, HasPrivates && ir::declaresAny(Inner)
                                            ? ir::Body{ir::makeScope(Inner)}
                                            : Inner);
    llvm::append_range(Code.LocalDeclarations, findLocalDeclarations(Source, Written));

    Code.Tokens = Source.Text.spellingsOf(Source.Text.extentOf(Written.statement()));
    readHints();
    // The standard allows fewer gangs than `num_gangs` asks for.
    if (llvm::any_of(Expressions.callees(), [&](const FunctionDecl *Callee) {
          return Functions.gangRoutines().runsWhole(*Callee);
        }))
      Code.NumGangs = Code.MoreGangs[0] = Code.MoreGangs[1] = nullptr;
    Code.CallsOtherFiles = Expressions.leavesFile();
    std::vector<const VarDecl *> Inputs;
    for (const auto &[Var, Entry] : Names.outers())
      if (Entry.Use.isValid())
        Inputs.push_back(Var);
    const std::vector<IndirectCall> Calls = Expressions.indirectCalls();
    checkIndirectCalls(Calls, Written.statement(), Inputs, Source);
    if (!Calls.empty() && Code.CallsOtherFiles && !Source.Report.hasErrors())
      Source.Report.unsupported(Calls.front().Where,
                                "this call in a region that calls another file");
    describeOuterVariables(Written, Source, Code, Names, Clauses, Expressions, Host,
                           Statements.indices());
    Source.Text.dropKernelEdits(Source.Text.extentOf(*Written.Carrier));
  }

private:
  /// Whether all variables that the directive names have their values before any constructor runs.
  bool isSetWhenLoaded() const {
    return !Source.Ast->getLangOpts().CPlusPlus ||
           llvm::all_of(Names.outers(), [](const auto &Entry) {
             const VarDecl *Definition = Entry.first->getDefinition();
             return Definition &&
                    (!Definition->hasInit() || Definition->hasConstantInitialization() ||
                     Definition->getInit()->isConstantInitializer(Definition->getASTContext(),
                                                                  /*ForRef=*/false));
           });
  }

  void readCondition() {
    if (const Clause *Test = Written.find(ClauseKind::If))
      Code.Condition = Clauses.expression(*Test->argument());
    const Clause *Self = Written.find(ClauseKind::Self);
    if (!Self)
      return;
    const ir::ExprRef Offloads = Self->argument()
                                     ? ir::code("!({})", {Clauses.expression(*Self->argument())})
                                     : ir::code("false");
    Code.Condition = Code.Condition
                         ? ir::code("{p} && {}", {Code.Condition, Offloads}, ir::Expr::Loose)
                         : Offloads;
  }

  void readQueues() {
    if (const Clause *Given = Written.find(ClauseKind::Async);
        Given && !Source.Settings.IgnoresAsync)
      Code.Queue =
          Given->argument() ? Clauses.integer(*Given->argument()) : ir::code("acc_async_noval");
    for (const Clause &Given : Written.Clauses) {
      if (Given.kind() != ClauseKind::Wait)
        continue;
      std::vector<std::string> Queues;
      for (const Operand *Queue : Given.Arguments) {
        const ir::ExprRef Value = Clauses.integer(*Queue);
        // Braces refuse a narrowing conversion.
        const bool Narrows = Queue->Resolved->getType()->isUnsignedIntegerType();
        Queues.push_back(Narrows ? "(long long)" + Value->operand() : Value->Text);
      }
      const std::string List = "{" + llvm::join(Queues, ", ") + "})";
      if (const auto Device = Given.Labelled.find("devnum"); Device != Given.Labelled.end())
        Code.Waits += ".waitForDevice(" + Clauses.integer(*Device->second)->Text + ", " + List;
      else
        Code.Waits += Queues.empty() ? ".waitForAll()" : ".waitFor(" + List;
    }
  }

  void readPrivates(std::vector<ir::Variable *> &Copies, ExprReader &Expressions) {
    for (const Clause &Given : Written.Clauses) {
      for (const DataItem &Item : Given.Items) {
        if (Given.kind() == ClauseKind::FirstPrivate) {
          readFirstPrivate(Item);
        } else if (Given.kind() == ClauseKind::Private && !Written.is(LoopKind)) {
          ir::Variable *Copy = Clauses.privateCopy(Item);
          if (!Copy || Names.bind(*Item.variable(), Copy))
            continue;
          Expressions.constructPrivate(Item.variable()->getType(), Item.where());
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
    if (Var->Ty.isScalar() && Item.Dimensions.empty() && !Declared->getType()->isArrayType())
      return;
    Var->HasClause = true;
    if (Var->Ty.Kind == ir::Type::Pointer)
      if (const auto [First, Count] = Clauses.rows(Item, *Var); First)
        Code.SectionCopies[Var] = {First, Count};
    if (const ir::ExprRef Section = Clauses.section(
            Var->Ty.Kind == ir::Type::Pointer ? Item : DataItem{Item.Name, {}}, *Var))
      Code.Clauses.push_back(
          {Action::FirstPrivate, Var, Section, Source.Report.locate(Item.where())});
  }

  /// A clause has no scope in which to look names up, so it means an element that is written alike.
  ir::ExprRef elementNamedBy(const ir::Hint &Clause) const {
    ir::ExprRef Found;
    ir::forEachAccess(Code.Statements, [&](const ir::Access &Item) {
      if (!Found && Item.What.Var && Item.What.Var->Name == Clause.Name &&
          ir::subscriptText(Item.What) == Clause.Subscripts)
        Found = Item.What.Element;
    });
    return Found;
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
      const bool IsOnConstruct =
          IsInherited || (Target == &Written.statement() && !isa<ForStmt>(Target));
      Item.IsUsed |= !Item.needsLoop() && (Item.Custom.empty() || IsOnConstruct);
      if (IsOnConstruct)
        llvm::append_range(Code.Custom, Item.Custom);
      Code.KeepsLoopOrder |= Item.KeepsLoopOrder;
      for (ir::Hint New : Item.Hints) {
        New.IsInherited = IsInherited;
        New.Element = elementNamedBy(New);
        New.FirstLine = Target ? Source.Report.locate(Target->getBeginLoc()).Line : 0;
        New.LastLine = Target ? Source.Report.locate(Target->getEndLoc()).Line : ~0U;
        Code.Hints.push_back(New);
      }
    }
  }

  Unit &Source;
  const Directive &Written;
  ir::Region &Code;
  Variables Names;
  ClauseReader Clauses;
};

} // namespace

/// The words that a generated name must avoid: all that the user's files use, and all macros.
static std::set<std::string> takenNames(const Unit &Source) {
  llvm::DenseSet<const IdentifierInfo *> Words;
  for (const Token &Seen : Source.Text.tokens())
    if (Seen.getIdentifierInfo())
      Words.insert(Seen.getIdentifierInfo());
  // Each generated name has a small letter, and starts with the user's name for something or with
  // another such letter. That rules out most macros of the library.
  for (const auto &[Name, Word] : Source.Ast->Idents)
    if (Word->hadMacroDefinition() && llvm::any_of(Name, llvm::isLower) &&
        (!Name.starts_with("_") || Source.MacroMentions.count(Word) != 0))
      Words.insert(Word);
  std::set<std::string> Names;
  for (const IdentifierInfo *Word : Words)
    Names.insert(Word->getName().str());
  return Names;
}

static std::string stemOf(const FunctionDecl &Function) {
  if (Function.getIdentifier())
    return originalName(Function);
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  if (Class && Class->isLambda())
    return "lambda";
  return Class && Class->getIdentifier() ? Class->getName().str() : "operator";
}

/// Where such a loop runs as it is written, declarations hide its private variables.
static void readOrphanPrivates(Unit &Source, const Directive &Loop, Program &Result) {
  Variables Names(Source, *Result.Orphans);
  ClauseReader Clauses(Source, Names, *Result.Orphans);
  std::set<const VarDecl *> Seen;
  for (const DataItem *Item : Loop.items(ClauseKind::Private)) {
    if (ir::Variable *Copy = Clauses.privateCopy(*Item);
        Copy && Seen.insert(Item->variable()).second)
      Result.Privates[&Loop].push_back(Copy);
  }
}

static std::string handleFor(const Directive &Written, unsigned Line, const Unit &Source) {
  // Directives in different headers may have the same line.
  const auto IsSame = [&](const Directive &Other) { return Other.Where == Written.Where; };
  if (Written.is(DeclareKind))
    return "declared" +
           std::to_string(llvm::find_if(Source.Directives, IsSame) - Source.Directives.begin() + 1);
  return Written.is(Data | HostData) ? "data" + std::to_string(Line) : "region";
}

Program readRegions(Unit &Source) {
  Program Result;
  Result.Orphans->Parent = Result.Code.get();
  DeviceFunctions Functions(Source);
  DeviceNeeds Resources(Source, Functions.routines());
  const std::vector<std::function<void()>> OfAtomics = editsOfAtomics(Source);
  editComplexLiterals(Source);
  if (!Source.HostText)
    moveLocalTypes(Source);
  if (Source.Report.hasErrors())
    return Result;
  std::map<const FunctionDecl *, HostFacts> Hosts;
  std::map<std::pair<std::string, unsigned>, unsigned> RegionsOnLine;
  Result.Code->TakenNames = takenNames(Source);
  for (const Directive &Written : Source.Directives) {
    if (Written.isTemplated())
      continue;
    if (Written.Info->Kinds == LoopKind && !Written.enclosing(Compute))
      readOrphanPrivates(Source, Written, Result);
    if (Written.is(Routine | BarrierKind | Atomic | Cache) || Written.Info->Kinds == LoopKind)
      continue;
    ir::Region &Code = Result.Regions.emplace(&Written, Result.Code->addRegion()).first->second;
    Code.Kind = constructOf(Written);
    Code.Where = Source.Report.locate(Written.Where);
    Code.File = Source.fileNameAt(Written.Where);
    Code.Function = stemOf(*Written.Function);
    Code.CallingFunction = Source.HostText ? originalName(*Written.Function) : "";
    if (const unsigned Earlier =
            Written.is(Compute) ? RegionsOnLine[{Code.Function, Code.Where.Line}]++ : 0)
      Code.Function += "_" + std::to_string(Earlier + 1);
    Code.Comment = "// " + Written.Text;
    Code.Handle = Code.freshName(handleFor(Written, Code.Where.Line, Source));
    describeInstance(Written, Source, Code);
    const llvm::scope_exit EndsNames([&] { forgetLateTypes(Source); });
    RegionReader Reader(Source, Written, Code);
    Reader.readClauses();
    if (!Written.is(Compute))
      continue;
    checkPacks(Written, Source);
    prepareToMove(Source, Written, Written.statement());
    Resources.readRegion(Written, Code);
    Reader.readStatements(
        Functions, Hosts.try_emplace(Written.Function, Source, *Written.Function).first->second,
        Result.Privates);
  }
  readHostCode(Source, Result);
  Resources.finish();
  Functions.exportRoutines();
  if (Source.Report.isMuted())
    return Result;
  Functions.dispatcher().finish();
  for (ir::Region &Code : llvm::make_second_range(Result.Regions))
    describeOwnedData(Code, Source);
  numberInstances(Result.Regions, Source);
  markEndsOfClasses(Source);
  llvm::append_range(Source.LateEdits, OfAtomics);
  for (const std::function<void()> &Edit : Source.LateEdits)
    Edit();
  for (const Annotation &Item : Source.Annotations)
    if (!Item.IsUsed && (Item.needsLoop() || !Item.Hints.empty() || !Item.Custom.empty()) &&
        !Source.Report.hasErrors())
      Source.Report.warning(
          Item.Where, Twine("this pragma is ignored, since it is not on ") +
                          (Item.needsLoop() || !Item.Custom.empty() ? "a counted loop of " : "") +
                          "a compute region");
  return Result;
}

} // namespace acc2cuda::frontend
