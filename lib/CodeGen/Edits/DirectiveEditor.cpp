#include "CodeGen/Edits/DirectiveEditor.h"

#include "CodeGen/Edits/Layout.h"
#include "Support/Tokens.h"

namespace acc2cuda::codegen {

using namespace frontend;
using clang::FileID;
using llvm::StringRef;

static std::string conditionOf(const ir::HostStmt &Node) {
  return llvm::join(
      llvm::map_range(Node.NeedsOffers,
                      [](const std::string &Name) { return "ACC2CUDA_IS_QUIET(" + Name + ")"; }),
      " && ");
}

std::string offersWanted(ir::Module &Program) {
  std::set<std::string> Lines;
  for (ir::Function &Function : Program.Functions)
    ir::walk(Function.Body, [&](const ir::HostStmt &Node) {
      for (const std::string &Name : Node.NeedsOffers)
        Lines.insert("ACC2CUDA_MAY_BE_QUIET(" + Name + ");\n");
    });
  return llvm::join(Lines, "");
}

std::string offersMade(const ir::Module &Program) {
  std::string Lines;
  for (const ir::Function &Function : Program.Functions)
    if (Function.IsOffered)
      Lines += "ACC2CUDA_QUIET(" + Function.Name + ");\n";
  return Lines;
}

std::vector<HostStretch> findStretchesToSurround(const Program &Regions) {
  std::vector<HostStretch> Found;
  const std::string Keeper = Regions.Code->untakenName("kept");
  const std::string Waiter = Regions.Code->untakenName("one_wait");
  for (ir::Function &Function : Regions.Code->Functions)
    ir::walk(Function.Body, [&](const ir::HostStmt &Node) {
      bool FollowsCall = false;
      for (const ir::HostStmt &Part : Node.Parts) {
        const bool IsCall = Part.Kind == ir::HostStmt::Call && Part.Waits;
        const clang::Stmt *Code =
            Part.KeepsData || Part.Waits ? Regions.Surroundable.at(Part.Where.Encoded) : nullptr;
        if (IsCall && FollowsCall)
          Found.back().Last = Code;
        else if (Code)
          Found.push_back({Code, Code, Part.KeepsData ? Keeper : "", Part.Waits ? Waiter : "",
                           conditionOf(Part)});
        FollowsCall = IsCall;
      }
    });
  return Found;
}

std::string DirectiveEditor::resume(FileID File, unsigned Offset) const {
  if (!Settings.HasLineDirectives)
    return "";
  const clang::SourceManager &Sources = Text.sources();
  const clang::PresumedLoc Place = Sources.getPresumedLoc(Sources.getComposedLoc(File, Offset));
  return "\n#line " + std::to_string(Place.getLine()) + " " + ir::quoted(Place.getFilename()) +
         "\n";
}

/// C89 has only one kind of comment.
std::string DirectiveEditor::comment(const std::string &Line) const {
  if (&Text == &Source.Text)
    return "// " + Line;
  const std::string Plain = support::withoutComments(Line);
  return "/* " + llvm::join(llvm::split(StringRef(Plain).rtrim(), "*/"), "* /") + " */";
}

FileRange DirectiveEditor::bytesOf(const Directive &Written) const {
  FileRange Range = Text.bytesOf({Written.Where, Text.extentOf(Written.statement()).getEnd()});
  const StringRef Leading = lineBefore(Range.File, Written.Bytes.Begin);
  Range.Begin = Written.Bytes.Begin - (Leading.trim().empty() ? Leading.size() : 0);
  Range.End = std::max(Range.End, Source.commentAfter(Range).End);
  return Range;
}

StringRef DirectiveEditor::lineBefore(FileID File, unsigned Offset) const {
  const StringRef Before = Text.original({File, 0, Offset});
  return Before.substr(Before.rfind('\n') + 1);
}

StringRef DirectiveEditor::indentAt(FileID File, unsigned Offset) const {
  return lineBefore(File, Offset).take_while([](char C) { return C == ' ' || C == '\t'; });
}

/// That of the code round the directive, since directives often start at the margin.
std::string DirectiveEditor::indentOf(const Directive &Written) const {
  const FileID File = Written.Bytes.File;
  StringRef Rest = Text.original({File, Written.Bytes.End, ~0U}).ltrim();
  while (Rest.starts_with("#"))
    Rest = Rest.split('\n').second.ltrim();
  const StringRef Next = indentAt(File, Text.wholeFile(File).End - Rest.size());
  return Next.str() + (Rest.starts_with("}") ? "  " : "");
}

void DirectiveEditor::replace(const Directive &Written, const std::string &Head,
                              const std::string &Prologue, bool DropsStatement,
                              std::size_t OpenBraces) {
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
  Before = (StartsLine ? "" : "\n") + Margin + comment(Written.Text) + Before;
  Before += Settings.HasLineDirectives ? resume(File, Written.Bytes.End)
                                       : std::string(EndsLine ? "" : "\n");

  FileRange Range = Written.Bytes;
  Range.Begin -= StartsLine ? Leading.size() : 0;
  if (Braces)
    Range.End = bytesOf(Written).End;
  Text.edit(Range, DropsStatement ? Range.End : Written.Bytes.End, Before,
            Braces ? "\n" + Margin + (OpenBraces > 1 ? "  }\n" + Margin : "") + "}" +
                         resume(File, Range.End)
                   : "");
}

void DirectiveEditor::indentStatement(const Directive &Written) {
  const FileRange Range{
      Written.Bytes.File, Written.Bytes.End,
      Text.bytesOf({Written.Where, Text.extentOf(Written.statement()).getEnd()}).End};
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

void DirectiveEditor::surround(const HostStretch &Code, const std::string &Keeper,
                               const std::string &Waiter) {
  FileRange Range = Text.bytesOf(Text.extentOf(*Code.Last));
  // A loop may end with a construct, which has taken in the comment after it.
  Range.End = std::max(Range.End, Source.commentAfter(Range).End);
  Range.Begin = Text.bytesOf(Text.extentOf(*Code.First)).Begin;
  const std::string Indent = "\n" + indentAt(Range.File, Range.Begin).str();
  Text.edit(Range, Range.Begin,
            "{" + Indent + (Code.Keeper.empty() ? "" : Keeper + Indent) +
                (Code.Waiter.empty() ? "" : Waiter + Indent) + resume(Range.File, Range.Begin),
            Indent + "}" + resume(Range.File, Range.End));
}

void DirectiveEditor::announce(llvm::ArrayRef<ir::HostStmt> Calls, const Program &Regions) {
  const auto CallAt = [&](unsigned Distance) {
    return llvm::cast<clang::CallExpr>(Regions.Surroundable.at(Calls[Distance].Where.Encoded));
  };
  std::string Kinds;
  std::string Values;
  for (const auto &[Distance, Position] : *Calls.front().Announced) {
    const clang::Expr &Argument = *CallAt(Distance)->getArg(Position);
    const clang::QualType Ty = Argument.getType();
    const char *Cast = Ty->isFloatingType() ? "double" : "long";
    // The parameter's type comes first, since a number may be rounded to that.
    const std::string Rounding =
        Ty->isSpecificBuiltinType(clang::BuiltinType::Float) ? "(float)" : "";
    Kinds += Ty->isPointerType() ? 'p' : *Cast;
    Values += ", (" + std::string(Ty->isPointerType() ? "const void *" : Cast) + ")" + Rounding +
              "(" + Text.tokensOf(Argument.getSourceRange()) + ")";
  }
  const FileRange Range = Text.bytesOf(Text.extentOf(*CallAt(0)));
  Text.edit(Range, Range.Begin,
            "acc2cuda_announce(\"" + Kinds + "\"" + Values + ");\n" +
                indentAt(Range.File, Range.Begin).str() + resume(Range.File, Range.Begin));
}

void DirectiveEditor::announceCalls(const Program &Regions) {
  for (ir::Function &Function : Regions.Code->Functions)
    ir::walk(Function.Body, [&](const ir::HostStmt &Node) {
      for (llvm::ArrayRef<ir::HostStmt> Rest = Node.Parts; !Rest.empty(); Rest = Rest.drop_front())
        if (Rest.front().Announced)
          announce(Rest, Regions);
    });
}

void DirectiveEditor::hideAnnotations() {
  for (const Annotation &Item : Source.Annotations)
    Text.edit(Item.Bytes, Item.Bytes.End,
              comment(Item.Text) + (Item.Where.isMacroID() ? "\n" : "") +
                  resume(Item.Bytes.File, Item.Bytes.End));
}

} // namespace acc2cuda::codegen
