#include "CodeGen/Edits/HostFile.h"

#include "CodeGen/Cuda/HostCode.h"
#include "CodeGen/Edits/Assembler.h"
#include "CodeGen/Edits/Layout.h"
#include "Frontend/Names/Clashes.h"
#include "LowerC/LowerArrays.h"
#include "Source/Syntax.h"

namespace acc2cuda::codegen {

using namespace clang;
using namespace frontend;

namespace {

class HostWriter : DirectiveEditor {
public:
  HostWriter(Unit &Source, const Options &Settings)
      : DirectiveEditor(Source, *Source.HostText, Settings), Source(Source),
        Text(*Source.HostText) {
    hideAnnotations();
  }

  using DirectiveEditor::announceCalls;
  using DirectiveEditor::surround;

  /// \p Target is null if the directive needs no call.
  void edit(const Directive &Written, const Entry *Target) {
    if (!Target || Written.IsAtFileScope) {
      const bool IsOrphan =
          Written.is(LoopKind) && !Written.is(Compute) && !Written.enclosing(Compute);
      replace(Written, "", IsOrphan ? privateCopies(Written) : "");
      return;
    }
    const std::string Call = callOf(*Target) + ";";
    if (Written.is(Atomic)) {
      replace(Written, "", "");
      Text.replaceKeepingLines(Text.extentOf(Written.statement()), Call);
    } else if (Written.is(Compute)) {
      replace(
          Written, "",
          Call +
              "\n/* The CUDA file runs this. It stays for the C compiler's checks. */\nif (0) {\n",
          /*DropsStatement=*/false, /*OpenBraces=*/2);
      indentStatement(Written);
    } else if (Written.is(HostData)) {
      const std::string Count = std::to_string(Target->Code->Clauses.size());
      replace(Written, "",
              "void *" + Target->Code->Handle + "_addresses[" + Count + "];\n" + Call + "\n{\n" +
                  deviceAddresses(Written, *Target->Code),
              /*DropsStatement=*/false, /*OpenBraces=*/2);
    } else if (outlivesItsDirective(*Target->Code)) {
      const std::string Start = "ACC2CUDA_REGION(" + Target->Code->Handle + ") = " + Call + "\n";
      replace(Written, Written.is(Data) ? "" : Start, Written.is(Data) ? Start : "");
    } else {
      replace(Written, Call, "");
    }
  }

  /// A kernel on the simulator calls a routine of another file by its C name.
  void divert(const FunctionDecl &Routine) {
    std::vector<std::string> Arguments;
    for (const ParmVarDecl *Parameter : Routine.parameters())
      Arguments.push_back(originalName(*Parameter));
    const std::string Macro =
        Routine.getReturnType()->isVoidType() ? "ACC2CUDA_PROCEDURE(" : "ACC2CUDA_FUNCTION(";
    Text.wrap(Routine.getBody()->getSourceRange(),
              "{ " + Macro + originalName(Routine) + ", (" + llvm::join(Arguments, ", ") + ")) ",
              " }");
  }

  std::string Prototypes;

private:
  /// How the code inside the constructs round \p Written names the variable.
  std::string spell(const VarDecl &Var, const Directive &Written) const {
    for (const Directive *Outer = Written.Parent; Outer; Outer = Outer->Parent)
      if (const auto Found = StandIns.find({Outer, &Var}); Found != StandIns.end())
        return Found->second;
    return originalName(Var);
  }

  void standIn(const Directive &Written, const VarDecl &Var, const std::string &Other) {
    StandIns[{&Written, &Var}] = Other;
    forEachNode(&Written.statement(), [&](const Stmt &Node) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(&Node); Use && variableIn(Use) == &Var)
        Text.rename(Use->getLocation(), Other);
    });
  }

  std::string nameFor(const Directive &Written, const std::string &Stem) {
    return "acc2cuda_" + Stem + std::to_string(Source.Report.locate(Written.Where).Line);
  }

  std::string privateCopies(const Directive &Written) {
    std::string Copies;
    for (const DataItem *Item : Written.items(ClauseKind::Private)) {
      const VarDecl *Var = Item->variable();
      if (!Var || StandIns.count({&Written, Var}) != 0)
        continue;
      const std::string Old = spell(*Var, Written);
      const std::string New = nameFor(Written, originalName(*Var) + "_private");
      if (Var->getType()->isPointerType() && !Item->Dimensions.empty() &&
          Item->Dimensions.front().Count) {
        const DataItem::Dimension &Part = Item->Dimensions.front();
        const auto Bound = [&](const Operand *Value) {
          return "(" + (Value ? Text.tokensOf(Value->Resolved->getSourceRange()) : "0") + ")";
        };
        Copies += "__extension__ __typeof__(*" + Old + ") " + New + "_data[" + Bound(Part.Count) +
                  " + 1];\n";
        Copies += "ACC2CUDA_LIKE(" + Old + ", " + New + ") = " + New + "_data - " +
                  Bound(Part.First) + ";\n";
      } else {
        Copies += "ACC2CUDA_LIKE(" + Old + ", " + New + ");\n";
      }
      standIn(Written, *Var, New);
    }
    return Copies;
  }

  std::string deviceAddresses(const Directive &Written, const ir::Region &Code) {
    std::string Pointers;
    for (const auto &[Position, Item] : llvm::enumerate(Written.items(ClauseKind::UseDevice))) {
      const Expr *Path = Item->Name->Resolved;
      const VarDecl *Var = Item->variable();
      const bool IsPointer = Path->getType()->isPointerType();
      const std::string Old = Var ? spell(*Var, Written) : Text.tokensOf(Path->getSourceRange());
      const std::string New = nameFor(
          Written, (Var ? originalName(*Var) : "member" + std::to_string(Position)) + "_device");
      const std::string Use = IsPointer ? New : "(*" + New + ")";
      if (Var && StandIns.count({&Written, Var}) != 0)
        continue;
      Pointers += "ACC2CUDA_LIKE(" + std::string(IsPointer ? "" : "&") + Old + ", " + New +
                  ") = " + Code.Handle + "_addresses[" + std::to_string(Position) + "];\n";
      if (Var)
        standIn(Written, *Var, Use);
      forEachNode(Var ? nullptr : &Written.statement(), [&](const Stmt &Node) {
        if (!isa<ImplicitCastExpr, ParenExpr>(Node) && isa<Expr>(Node) &&
            areSame(cast<Expr>(&Node), Path, *Source.Ast))
          Text.replace(Node.getSourceRange(), Use);
      });
    }
    return Pointers;
  }

  /// The call takes its address.
  void dropRegister(const VarDecl &Var) {
    for (SourceLocation Where = Var.getBeginLoc();
         Source.isBefore(Where, Var.getLocation()) || Where.isMacroID();
         Where = Text.tokenAfter(Where)) {
      if (Text.wordAt(Where).isStr("register"))
        Text.rename(Where, "");
      if (Where == Var.getLocation())
        break;
    }
  }

  /// The length that an array parameter had on entry.
  void keepLength(const ParmVarDecl &Parameter, const std::string &Name) {
    const Expr *Length =
        Source.Ast->getAsVariableArrayType(Parameter.getOriginalType())->getSizeExpr();
    if (HaveLengths.insert(&Parameter).second)
      Text.wrap(cast<FunctionDecl>(Parameter.getDeclContext())->getBody()->getBeginLoc(), "",
                " const long " + Name + " = (long)(" + Text.tokensOf(Length->getSourceRange()) +
                    ");");
  }

  std::string callOf(const Entry &Target) {
    std::vector<std::string> Types;
    std::vector<std::string> Arguments;
    for (const VarDecl *Var : Target.Variables) {
      const QualType Ty = Var->getType();
      const std::string Name = spell(*Var, *Target.Written);
      const bool IsQualified =
          Source.Ast->getBaseElementType(Ty).hasQualifiers() || Ty->isAtomicType();
      Types.emplace_back(IsQualified ? "const volatile void *" : "void *");
      Arguments.push_back((IsQualified ? "(const volatile void *)&" : "&") + Name);
      for (const unsigned Level : varyingLevels(Ty, *Source.Ast)) {
        const std::string Array = std::string(Level, '*') + Name;
        Types.emplace_back("unsigned long");
        Arguments.push_back("ACC2CUDA_LENGTH(" + Array + ")");
      }
      const auto *Parameter = dyn_cast<ParmVarDecl>(Var);
      if (const std::string Length = Parameter ? lengthOfParameter(*Parameter, Source) : "";
          !Length.empty()) {
        keepLength(*Parameter, Length);
        Types.emplace_back("long");
        Arguments.push_back(Length);
      }
      if (Var->getStorageClass() == SC_Register)
        dropRegister(*Var);
    }
    if (Target.Written->is(HostData)) {
      Types.emplace_back("void **");
      Arguments.push_back(Target.Code->Handle + "_addresses");
    }
    Prototypes += (Target.Code && outlivesItsDirective(*Target.Code) ? "void *" : "void ") +
                  Target.Name + "(" + (Types.empty() ? "void" : llvm::join(Types, ", ")) + ");\n";
    return Target.Name + "(" + llvm::join(Arguments, ", ") + ")";
  }

  Unit &Source;
  SourceText &Text;
  /// What stands for a variable in the statement of a construct.
  std::map<std::pair<const Directive *, const VarDecl *>, std::string> StandIns;
  std::set<const ParmVarDecl *> HaveLengths;
};

} // namespace

static std::string secondNames(const Unit &Source, const DeviceParts &Parts,
                               const Interface &Calls) {
  std::string Text;
  llvm::SetVector<const DeclaratorDecl *> Needed = Parts.Linked;
  Needed.insert_range(Source.PointerTargets);
  for (const DeclaratorDecl *Item : Needed) {
    const auto *Var = dyn_cast<VarDecl>(Item);
    if (!Item->isExternallyVisible())
      Text += std::string(Var && Var->getTLSKind() != VarDecl::TLS_None ? "extern __thread "
                                                                        : "extern ") +
              "ACC2CUDA_ALIAS(" + originalName(*Item) + ", " + Calls.symbolOf(*Item) + ");\n";
  }
  return Text.empty() ? "" : "\n/* The CUDA file uses these. */\n" + Text;
}

/// C leaves an `inline` function to another file where it does not inline a call. NVIDIA's
/// compilers do not, so programs have no such file.
static std::string inlineDefinitions(const Unit &Source) {
  std::string Text;
  for (const Decl *Item : Source.Ast->getTranslationUnitDecl()->decls()) {
    const auto *Function = dyn_cast<FunctionDecl>(Item);
    if (!Function || !Source.isOfUser(Item) || !Function->doesThisDeclarationHaveABody() ||
        !Function->isInlined() || !Function->isExternallyVisible() || !Function->isUsed() ||
        Function->isInlineDefinitionExternallyVisible() || Function->getStorageClass() == SC_Extern)
      continue;
    const std::string Name = originalName(*Function);
    Text += "#pragma weak " + Name + "\nextern __typeof__(" + Name + ") " + Name + ";\n";
  }
  return Text;
}

std::string hostFile(Unit &Source, const DeviceParts &Parts, const Interface &Calls,
                     Program &Regions, const Options &Settings) {
  HostWriter Writer(Source, Settings);
  std::map<const Directive *, const Entry *> Targets;
  for (const Entry &Item : Calls.Entries)
    Targets[Item.Written] = &Item;
  for (const Directive &Written : Source.Directives)
    Writer.edit(Written, Targets[&Written]);
  if (!Settings.IsHostOnly) {
    Writer.announceCalls(Regions);
    for (const HostStretch &Code : findStretchesToSurround(Regions))
      Writer.surround(Code,
                      "ACC2CUDA_KEEP_DATA(" + Code.Keeper + ", " +
                          Source.placeOf(Code.First->getBeginLoc()) + ");",
                      "ACC2CUDA_DEFER_WAITS(" + Code.Waiter + ", " +
                          (Code.Condition.empty() ? "1" : Code.Condition) + ");");
    Writer.Prototypes += offersWanted(*Regions.Code);
    for (const FunctionDecl *Routine : Parts.Exported)
      if (Routine->hasBody())
        Writer.divert(*Routine->getDefinition());
  }
  Assembler Files(Source, Settings, Assembler::Product::HostFile);
  return "/* " + headingOf(Source) + " */\n#include <acc2cuda/HostCalls.h>\n" +
         layOut(Writer.Prototypes) + "\n" + Files.macroLines([](StringRef) { return true; }) +
         "\n" + Files.program() + inlineDefinitions(Source) + secondNames(Source, Parts, Calls) +
         (Settings.IsHostOnly ? "" : offersMade(*Regions.Code));
}

} // namespace acc2cuda::codegen
