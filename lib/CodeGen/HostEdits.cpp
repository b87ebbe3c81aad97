#include "CodeGen/HostEdits.h"

#include "CodeGen/Kernels.h"
#include "CodeGen/Layout.h"
#include "CodeGen/OpenMp.h"
#include "Frontend/MovedText.h"
#include "IR/Printer.h"

#include "CodeGen/HostCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"

namespace acc2cuda::codegen {

using namespace frontend;
using clang::FileID;
using llvm::StringRef;

std::string lineDirective(const clang::SourceManager &Sources, FileID File, unsigned Offset) {
  const clang::PresumedLoc Place = Sources.getPresumedLoc(Sources.getComposedLoc(File, Offset));
  return "\n#line " + std::to_string(Place.getLine()) + " " + ir::quoted(Place.getFilename()) +
         "\n";
}

namespace {

class Editor {
public:
  Editor(Unit &Source, Program &Regions, const Options &Settings)
      : Source(Source), Text(Source.Text), Regions(Regions), Settings(Settings) {
    for (const Directive &Item : Source.Directives)
      if (!Item.isTemplated())
        InstancesOf[Item.Pattern ? Item.Pattern : &Item].push_back(&Item);
  }

  void run() {
    llvm::MapVector<const clang::Decl *, std::string> Kernels;
    llvm::SetVector<const clang::Stmt *> LoopsThatWait;
    for (const Annotation &Item : Source.Annotations)
      Text.edit(Item.Bytes, Item.Bytes.End,
                "// " + Item.Text + (Item.Where.isMacroID() ? "\n" : "") +
                    resume(Item.Bytes.File, Item.Bytes.End));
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
        if (Instances.front()->WaitsAfterLoop && !Settings.IsHostOnly)
          LoopsThatWait.insert(Regions.QuietLoops.at(&Written));
        std::string &Definitions = Kernels[Written.Outermost];
        for (const Directive *Instance : instancesOf(Written))
          Definitions += Settings.IsHostOnly ? "" : placeKernels(*Instance);
      } else {
        editData(Written, Instances);
      }
    }
    for (const auto &[Loop, Inside] : Regions.IdleLoops)
      if (!Settings.IsHostOnly && llvm::any_of(Inside, std::mem_fn(&ir::Region::KeepsData)))
        surround(*Loop, keptData(*Loop, *Inside.front()), LoopsThatWait.remove(Loop));
    for (const clang::Stmt *Loop : LoopsThatWait)
      surround(*Loop, "", /*Waits=*/true);
    for (const auto &[Function, Declarations] : Source.MovedTypes)
      Kernels.try_emplace(Function);
    for (const auto &[Function, Definitions] : Kernels)
      insertBefore(*Function, Source.MovedTypes[Function] + Definitions);
  }

private:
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

  std::string resume(FileID File, unsigned Offset) const {
    return Settings.HasLineDirectives ? lineDirective(Text.sources(), File, Offset) : "";
  }

  /// The text of the line that holds \p Offset, up to there.
  StringRef lineBefore(FileID File, unsigned Offset) const {
    const StringRef Before = Text.original({File, 0, Offset});
    return Before.substr(Before.rfind('\n') + 1);
  }

  StringRef indentAt(FileID File, unsigned Offset) const {
    return lineBefore(File, Offset).take_while([](char C) { return C == ' ' || C == '\t'; });
  }

  /// That of the code round the directive, since directives often start at the margin.
  std::string indentOf(const Directive &Written) const {
    const FileID File = Written.Bytes.File;
    StringRef Rest = Text.original({File, Written.Bytes.End, ~0U}).ltrim();
    while (Rest.starts_with("#"))
      Rest = Rest.split('\n').second.ltrim();
    const StringRef Next = indentAt(File, Text.wholeFile(File).End - Rest.size());
    return Next.str() + (Rest.starts_with("}") ? "  " : "");
  }

  /// The end of a construct's statement, and of a comment on its last line.
  unsigned endOf(const Directive &Written) const {
    const FileRange Statement = Text.bytesOf(Text.extentOf(Written.statement()));
    const FileRange Comment = Source.commentAfter(Statement);
    return std::max(Statement.End, Comment.End);
  }

  /// Puts \p Head in place of the directive. If there is a \p Prologue, it and the
  /// directive's statement go into braces.
  void replace(const Directive &Written, const std::string &Head, const std::string &Prologue,
               bool DropsStatement = false, std::size_t OpenBraces = 1) {
    const FileID File = Written.Bytes.File;
    const std::string Indent = indentOf(Written);
    const StringRef Leading = lineBefore(File, Written.Bytes.Begin);
    const bool StartsLine = Leading.trim().empty();
    const bool EndsLine =
        Text.original({File, Written.Bytes.End, ~0U}).split('\n').first.trim().empty();
    const bool Braces = !Prologue.empty();
    const std::string Closing(OpenBraces, '}');
    const bool IsInHostVersion =
        Written.enclosing(Compute) && Indents.count(Written.enclosing(Compute)) != 0;
    const std::string Margin = Indent + (IsInHostVersion ? "    " : "");

    std::string Before = Head + (Braces ? "{\n" + Prologue + Closing : "");
    if (!Before.empty())
      Before = "\n" + layOut(Before, Margin);
    for (std::size_t Left = Braces ? OpenBraces : 0; Left > 0; --Left)
      Before = StringRef(Before).drop_back().rtrim().str();
    Before = (StartsLine ? "" : "\n") + Margin + "// " + Written.Text + Before;
    Before += Settings.HasLineDirectives ? resume(File, Written.Bytes.End)
                                         : std::string(EndsLine ? "" : "\n");

    FileRange Range = Written.Bytes;
    Range.Begin -= StartsLine ? Leading.size() : 0;
    if (Braces)
      Range.End = endOf(Written);
    Text.edit(Range, DropsStatement ? Range.End : Written.Bytes.End, Before,
              Braces ? "\n" + Margin + (OpenBraces > 1 ? "  }\n" + Margin : "") + "}" +
                           resume(File, Range.End)
                     : "");
  }

  /// The host's version is two levels deeper than it was.
  void indentStatement(const Directive &Written) {
    const FileRange Range{Written.Bytes.File, Written.Bytes.End,
                          Text.bytesOf(Text.extentOf(Written.statement())).End};
    const StringRef Lines = Text.original(Range);
    if (!canIndent(Lines) || Settings.HasLineDirectives)
      return;
    Indents.insert(&Written);
    for (std::size_t Break = 0; (Break = Lines.find('\n', Break)) != StringRef::npos;) {
      const unsigned Start = Range.Begin + ++Break;
      const StringRef Line = Lines.substr(Break).split('\n').first.trim();
      if (!Line.empty() && !Line.starts_with("#"))
        Text.edit({Range.File, Start, Start}, Start, "    ");
    }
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

  std::string keptData(const clang::Stmt &Loop, ir::Region &Code) const {
    const clang::PresumedLoc Place = Text.sources().getPresumedLoc(Loop.getBeginLoc());
    return "const acc2cuda::KeptData " + Code.freshName("kept") + "(" +
           ir::quoted(Place.getFilename()) + ", " + std::to_string(Place.getLine()) + ");";
  }

  void surround(const clang::Stmt &Loop, const std::string &First, bool Waits) {
    FileRange Range = Text.bytesOf(Text.extentOf(Loop));
    // The loop may end with a construct, which has taken in the comment after it.
    Range.End = std::max(Range.End, Source.commentAfter(Range).End);
    const std::string Indent = indentAt(Range.File, Range.Begin).str();
    Text.edit(Range, Range.Begin,
              "{\n" + Indent + (First.empty() ? "" : First + "\n" + Indent) +
                  resume(Range.File, Range.Begin),
              "\n" + Indent + (Waits ? "acc2cuda::waitForRegions();\n" + Indent : "") + "}" +
                  resume(Range.File, Range.End));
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
    const bool HasGap = Text.original({Range.File, 0, Range.Begin}).ends_with("\n\n");
    Text.edit(Range, Range.Begin,
              (HasGap ? "" : "\n") + Definitions + resume(Range.File, Range.Begin));
  }

  Unit &Source;
  SourceText &Text;
  Program &Regions;
  const Options &Settings;
  llvm::DenseMap<const Directive *, std::vector<const Directive *>> InstancesOf;
  /// The constructs whose statement has been indented.
  std::set<const Directive *> Indents;
};

} // namespace

void editHostCode(Unit &Source, Program &Regions, const Options &Settings) {
  Editor(Source, Regions, Settings).run();
}

} // namespace acc2cuda::codegen
