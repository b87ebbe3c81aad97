#include "CodeGen/Edits/HostEdits.h"

#include "CodeGen/Cuda/Kernels.h"
#include "CodeGen/Edits/DirectiveEditor.h"
#include "CodeGen/Edits/OpenMp.h"
#include "Frontend/Names/MovedText.h"
#include "IR/Printer.h"

#include "CodeGen/Cuda/HostCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"

namespace acc2cuda::codegen {

using namespace frontend;
using llvm::StringRef;

namespace {

class Editor : DirectiveEditor {
public:
  Editor(Unit &Source, Program &Regions, const Options &Settings)
      : DirectiveEditor(Source, Source.Text, Settings), Source(Source), Text(Source.Text),
        Regions(Regions), Settings(Settings) {
    for (const Directive &Item : Source.Directives)
      if (!Item.isTemplated())
        InstancesOf[Item.Pattern ? Item.Pattern : &Item].push_back(&Item);
  }

  void run() {
    llvm::MapVector<const clang::Decl *, std::string> Kernels;
    hideAnnotations();
    for (const Directive &Written : Source.Directives) {
      if (Written.Pattern)
        continue;
      const std::vector<ir::Region *> Instances = regionsOf(Written);
      if (Settings.IsHostOnly)
        refuseCaptures(Instances);
      if (Instances.empty() || (Settings.IsHostOnly && !Written.is(Compute | HostData | Setting))) {
        replace(Written, "", privateCopies(Written));
      } else if (Written.is(Compute)) {
        editCompute(Written, Instances);
        for (const Directive *Instance : instancesOf(Written))
          Kernels[Written.Outermost] +=
              Settings.IsHostOnly || Source.HostText ? "" : placeKernels(*Instance);
      } else {
        editData(Written, Instances);
      }
    }
    if (Source.HostText)
      return;
    if (!Settings.IsHostOnly)
      surroundHostCode();
    for (const auto &[Function, Declarations] : Source.MovedTypes)
      Kernels.try_emplace(Function);
    for (const auto &[Function, Definitions] : Kernels)
      insertBefore(*Function, Source.MovedTypes[Function] + Definitions);
  }

private:
  void surroundHostCode() {
    announceCalls(Regions);
    for (const HostStretch &Code : findStretchesToSurround(Regions))
      surround(Code,
               "const acc2cuda::KeptData " + Code.Keeper + "(" +
                   Source.placeOf(Code.First->getBeginLoc()) + ");",
               "const acc2cuda::DeferredWaits " + Code.Waiter +
                   (Code.Condition.empty() ? ";" : "(" + Code.Condition + ");"));
    Source.Preamble += offersWanted(*Regions.Code);
    Source.Epilogue += offersMade(*Regions.Code);
  }

  /// The directive itself, or those of the instances of its template.
  std::vector<const Directive *> instancesOf(const Directive &Written) const {
    return InstancesOf.lookup(&Written);
  }

  std::vector<ir::Region *> regionsOf(const Directive &Written) const {
    std::vector<ir::Region *> Found;
    std::set<std::string> Tests;
    for (const Directive *Instance : instancesOf(Written))
      if (const auto Entry = Regions.Regions.find(Instance); Entry != Regions.Regions.end())
        Tests.insert(Found.emplace_back(&Entry->second)->Instance);
    if (Tests.size() < Found.size() && Written.is(Compute))
      Source.Report.error(Written.Where,
                          "two instances of this template cannot be told apart here; declare the "
                          "types that they use before the template");
    return Found;
  }

  void refuseCaptures(const std::vector<ir::Region *> &Instances) const {
    for (const ir::Region *Code : Instances)
      for (const ir::DataClause &Item : Code->Clauses)
        if (llvm::is_contained(Item.Modifiers, "capture"))
          Source.Report.error(Item.Where, "'capture' needs a device with memory of its own");
  }

  /// Returns what goes before the function.
  std::string placeKernels(const Directive &Instance) {
    const ir::Region &Code = Regions.Regions.at(&Instance);
    const bool ComeLast = Source.DefinedLast.count(&Instance) != 0;
    std::string Definitions =
        withoutHiddenMacros(Source, Instance, printKernels(Code, Settings, ComeLast));
    if (!ComeLast)
      return Definitions;
    for (const clang::DeclContext *Scope = Instance.Outermost->getLexicalDeclContext(); Scope;
         Scope = Scope->getParent())
      if (const auto *Space = llvm::dyn_cast<clang::NamespaceDecl>(Scope))
        Definitions = "namespace " + Space->getNameAsString() + " {\n" + Definitions + "}\n";
    Source.Epilogue += "\n" + Definitions;
    return declareKernels(Code);
  }

  /// The text that all instances give.
  std::string agreed(const Directive &Written,
                     llvm::function_ref<std::string(const Directive &)> TextOf) const {
    std::set<std::string> Texts;
    for (const Directive *Instance : instancesOf(Written))
      Texts.insert(TextOf(*Instance));
    if (Texts.size() > 1)
      Source.Report.unsupported(Written.Where, "a directive whose private data or barriers differ "
                                               "between the instances of its template");
    return Texts.empty() ? "" : *Texts.begin();
  }

  std::string privateCopies(const Directive &Written) const {
    return agreed(Written, [&](const Directive &Instance) {
      return hostPrivates(Regions.Privates[&Instance], Written.isTemplated());
    });
  }

  void editCompute(const Directive &Written, const std::vector<ir::Region *> &Instances) {
    const bool IsRewritten = !Instances.front()->HostVersion.empty();
    const std::string Prologue =
        (IsRewritten ? "" : privateCopies(Written)) +
        agreed(Written, [&](const Directive &Instance) {
          ir::Region &Own = Regions.Regions.at(&Instance);
          return hostFirstPrivates(Own) +
                 (IsRewritten ? "// Each loop with barriers is cut into phases.\n{\n" +
                                    ir::print(Own.HostVersion) + "}\n"
                              : "");
        });
    if (Settings.IsMulticore)
      addOpenMp(Source, Written.statement(), Instances);
    if (Settings.IsHostOnly) {
      replace(Written, "", Prologue, IsRewritten);
      return;
    }
    replace(Written, "", deviceBranch(Instances, Written.isTemplated()) + "{\n" + Prologue,
            IsRewritten, /*OpenBraces=*/2);
    if (!IsRewritten)
      indentStatement(Written);
  }

  void editData(const Directive &Written, const std::vector<ir::Region *> &Instances) {
    if (Written.is(HostData))
      agreed(Written, [&](const Directive &Instance) {
        return hostStatements({&Regions.Regions.at(&Instance)});
      });
    if (Written.is(Construct))
      replace(Written, "", hostStatements(Instances));
    else
      replace(Written, hostStatements(Instances), "");
  }

  /// Kernels go above the comments that stand directly before the function, or its class.
  void insertBefore(const clang::Decl &Function, const std::string &Definitions) {
    FileRange Range = Text.bytesOf(Function.getSourceRange());
    // Attributes in `[[ ]]` are not in that range.
    const llvm::ArrayRef<clang::Token> Tokens = Text.tokens();
    for (const clang::Attr *Attribute : Function.attrs()) {
      if (!Attribute->isStandardAttributeSyntax() || Attribute->isInherited())
        continue;
      const auto *Name = llvm::find_if(Tokens, [&](const clang::Token &Seen) {
        return Seen.getLocation() == Attribute->getLocation();
      });
      while (Name != Tokens.end() && Name != Tokens.begin() &&
             !(Name->is(clang::tok::l_square) && Name[1].is(clang::tok::l_square)))
        --Name;
      if (Name != Tokens.end())
        Range.Begin = std::min(Range.Begin, Text.bytesOf(Name->getLocation()).Begin);
    }
    for (auto Above = Source.Notes.lower_bound({Range.File, Range.Begin});
         Above != Source.Notes.begin();) {
      const FileRange Comment = (--Above)->second.Bytes;
      const StringRef Gap = Text.original({Range.File, Comment.End, Range.Begin});
      if (Comment.File != Range.File || !Gap.trim().empty() || Gap.count('\n') > 1 ||
          !lineBefore(Range.File, Comment.Begin).trim().empty())
        break;
      Range.Begin = Comment.Begin;
    }
    const StringRef Before = Text.original({Range.File, 0, Range.Begin});
    const bool HasGap = Before.empty() || Before.ends_with("\n\n");
    Text.edit(Range, Range.Begin,
              (HasGap ? "" : "\n") + Definitions + resume(Range.File, Range.Begin));
  }

  Unit &Source;
  SourceText &Text;
  Program &Regions;
  const Options &Settings;
  llvm::DenseMap<const Directive *, std::vector<const Directive *>> InstancesOf;
};

} // namespace

void editHostCode(Unit &Source, Program &Regions, const Options &Settings) {
  Editor(Source, Regions, Settings).run();
}

} // namespace acc2cuda::codegen
