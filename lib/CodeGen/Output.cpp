#include "CodeGen/Output.h"

#include "CodeGen/HostEdits.h"
#include "CodeGen/Standalone.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::codegen {

using namespace frontend;
using clang::FileID;
using llvm::StringRef;
namespace path = llvm::sys::path;

namespace {

/// The user's headers stay as they are on disk, so one that has edits is copied into the output.
class Assembler {
public:
  Assembler(Unit &Source, const Options &Settings)
      : Source(Source), Text(Source.Text), Settings(Settings) {
    const clang::SourceManager &Sources = Text.sources();
    for (std::size_t Known = ~std::size_t{0};
         std::exchange(Known, Inlined.size()) != Inlined.size();) {
      for (const Inclusion &Item : Source.Inclusions) {
        if (Item.IsUserHeader && Item.Entered.isValid() &&
            (Settings.IsStandalone || Text.isEdited(Item.Entered)))
          Inlined.insert(&Item.Header->getFileEntry());
        if (isInlined(Item))
          Inlined.insert(Sources.getFileEntryForID(Item.Line.File));
      }
    }
  }

  std::string textOf(FileID File) {
    for (const Inclusion &Item : Source.Inclusions)
      if (Item.Line.File == File)
        editInclusion(Item);
    for (const FileRange &Line : Source.PragmaOnces)
      if (Line.File == File)
        Text.edit(Line, Line.End, "");
    std::string Whole = Text.of(Text.wholeFile(File), Settings.MarksLines);
    if (const StringRef ByteOrderMark = "\xEF\xBB\xBF";
        Text.original(Text.wholeFile(File)).starts_with(ByteOrderMark) &&
        StringRef(Whole).contains(ByteOrderMark))
      Whole.erase(Whole.find(ByteOrderMark), ByteOrderMark.size());
    return resume(File, 0) + Whole + (StringRef(Whole).ends_with("\n") ? "" : "\n");
  }

private:
  bool isInlined(const Inclusion &Item) const {
    return Inlined.count(&Item.Header->getFileEntry()) != 0;
  }

  std::string resume(FileID File, unsigned Offset) const {
    return Settings.HasLineDirectives ? lineDirective(Text.sources(), File, Offset) : "";
  }

  /// The compiler that reads the output looks beside the output.
  std::string pathFromOutput(const Inclusion &Item) const {
    llvm::SmallString<256> Header(Item.Header->getName());
    Text.sources().getFileManager().makeAbsolutePath(Header);
    path::remove_dots(Header);
    const StringRef Directory = path::parent_path(Settings.OutputPath);
    if (llvm::sys::fs::equivalent(path::parent_path(Header), Directory.empty() ? "." : Directory))
      return path::filename(Header).str();
    return Header.str().str();
  }

  void editInclusion(const Inclusion &Item) {
    const std::string Original = Text.original(Item.Line).str();
    const StringRef Name = path::filename(Item.Header->getName());
    std::string Line = Original;
    if (isInlined(Item) && Item.Entered.isValid())
      Line = "// " + Original + "\n" + textOf(Item.Entered) + "// End of " + ir::quoted(Name.str());
    else if (isInlined(Item) || (Settings.IsStandalone && Name == "openacc.h"))
      Line = "// " + Original;
    else if (Item.IsBesideIncluder && !Settings.OutputPath.empty())
      Line = "#include \"" + pathFromOutput(Item) + "\"";
    if (Item.IsUserHeader && Item.Entered.isValid() && needsCLinkage(Item))
      Line = "extern \"C\" {\n" + Line + "\n}";
    if (Line != Original)
      Text.edit(Item.Line, Item.Line.End,
                Line + (StringRef(Line).contains('\n')
                            ? "\n" + resume(Item.Line.File, Item.Line.End)
                            : ""));
  }

  /// A C header that declares functions and does not expect to be read as C++.
  bool needsCLinkage(const Inclusion &Item) const {
    const clang::SourceManager &Sources = Text.sources();
    if (Source.Ast->getLangOpts().CPlusPlus || Item.Line.File != Sources.getMainFileID())
      return false;
    return llvm::any_of(Source.Ast->getTranslationUnitDecl()->decls(),
                        [&](const clang::Decl *Node) {
                          const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(Node);
                          if (!Function || !Function->isExternallyVisible() ||
                              !Text.isUserCode(Function->getLocation()))
                            return false;
                          FileID File = Text.bytesOf(Function->getLocation()).File;
                          if (Sources.getBufferData(File).contains("__cplusplus"))
                            return false;
                          while (File.isValid() && File != Item.Entered)
                            File = Sources.getFileID(Sources.getIncludeLoc(File));
                          return File.isValid();
                        });
  }

  Unit &Source;
  SourceText &Text;
  const Options &Settings;
  std::set<const clang::FileEntry *> Inlined;
};

} // namespace

llvm::Expected<std::string> assemble(Unit &Source, const Options &Settings) {
  const clang::SourceManager &Sources = Source.Text.sources();
  const FileID Main = Sources.getMainFileID();
  std::string Text =
      "// Generated by acc2cuda from " +
      ir::quoted(path::filename(Sources.getBufferName(Sources.getLocForStartOfFile(Main))).str()) +
      ".\n";
  if (Source.SharesDeviceCode)
    Text += "// It shares device code with other files, so nvcc needs -rdc=true.\n";
  if (Source.UsesStandardComplex)
    Text += "#define ACC2CUDA_USES_STD_COMPLEX\n";
  std::string Program = "\n" + Source.Preamble;
  for (const std::string &Line : Settings.MacroLines)
    Program += Line + "\n";
  Program += "\n" + Assembler(Source, Settings).textOf(Main) + Source.Epilogue;
  if (!Settings.IsStandalone)
    return Text + "#include <acc2cuda/acc2cuda.h>" + Program;
  llvm::Expected<std::string> Runtime = runtimeSource(Settings.Prefix);
  if (!Runtime)
    return Runtime.takeError();
  return Text + *Runtime + Program;
}

} // namespace acc2cuda::codegen
