#include "Report/Page.h"

#include "Support/Json.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::report {

using llvm::formatv;
using llvm::StringRef;

static std::string escaped(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::printHTMLEscaped(support::asUtf8(Text), Out);
  return Result;
}

static std::string milliseconds(double Seconds) { return formatv("{0:F3} ms", Seconds * 1e3); }

static std::vector<StringRef> linesOf(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  Text.consume_back("\n");
  std::vector<StringRef> Lines;
  for (const StringRef Line : llvm::split(Text, '\n'))
    Lines.push_back(Line.rtrim('\r'));
  return Lines;
}

static std::string codeLine(const std::string &Attributes, std::size_t Number, StringRef Text) {
  const StringRef Start = Text.ltrim();
  const char *Style = Start.starts_with("//") ? " comment" : "";
  if (Start.starts_with("#pragma") || Start.starts_with("// #pragma") ||
      Start.contains("__global__"))
    Style = " directive";
  return formatv("<div class=\"line{0}\"{1}><b>{2}</b><code>{3}</code></div>\n", Style, Attributes,
                 Number, escaped(Text));
}

static std::string note(StringRef Kind, StringRef Text) {
  return formatv("<p class=\"note {0}\">{1}</p>\n", Kind, escaped(Text));
}

static std::string counted(std::int64_t Count, StringRef One, StringRef Many) {
  return formatv("{0} {1}", Count, Count == 1 ? One : Many);
}

static std::string notesOn(const SiteProfile &Site) {
  std::string Text;
  for (const KernelTime &Item : Site.Kernels)
    Text +=
        note("time",
             formatv("{0} in {1} of {2}, grid {3}, block {4}", milliseconds(Item.Seconds),
                     counted(Item.Launches, "launch", "launches"), Item.Name, Item.Grid, Item.Block)
                 .str());
  for (const TransferTime &Item : Site.Transfers)
    Text += note("time", formatv("{0} in {1} of '{2}' {3}, {4:N} bytes", milliseconds(Item.Seconds),
                                 counted(Item.Count, "copy", "copies"), Item.Name, Item.Direction,
                                 Item.Bytes)
                             .str());
  if (Site.HostRuns != 0)
    Text += note("time", formatv("{0} in {1} on the host", milliseconds(Site.HostSeconds),
                                 counted(Site.HostRuns, "run", "runs"))
                             .str());
  for (const std::string &Advice : Site.Advice)
    Text += note("warning", Advice);
  return Text;
}

namespace {

class Renderer {
public:
  explicit Renderer(const Page &Content) : Content(Content) {}

  std::string header() const {
    const auto Warnings =
        llvm::count_if(Content.Messages, std::mem_fn(&support::Message::IsWarning));
    return formatv(
        "<header><h1>{0}</h1><span>Remarks: {1}. Warnings: {2}. Click a line, or use the "
        "arrow keys, to find it on the other side.</span></header>\n",
        escaped(Content.Files.front().Name), Content.Messages.size() - Warnings, Warnings);
  }

  std::string profile() const {
    std::vector<SiteProfile> Sites = Content.Profile;
    llvm::sort(Sites, [](const SiteProfile &A, const SiteProfile &B) {
      return std::pair(-A.seconds(), A.Line) < std::pair(-B.seconds(), B.Line);
    });
    double Total = 1e-12;
    for (const SiteProfile &Site : Sites)
      Total += Site.seconds();
    std::string Rows;
    for (const SiteProfile &Site : Sites) {
      const std::string Id = idOf(Site.File, Site.Line);
      const std::string Place =
          escaped(Site.File) + (Site.Line == 0 ? "" : ":" + std::to_string(Site.Line));
      Rows += formatv(
          "<tr><td>{0}<td>{1}<td>{2}<td>{3}<td>{4}<td><meter value=\"{5:F3}\"></meter> {5:P0}\n",
          Id.empty() ? Place : "<a href=\"#" + Id + "\">" + Place + "</a>", escaped(Site.Construct),
          milliseconds(Site.kernelSeconds()), milliseconds(Site.transferSeconds()),
          milliseconds(Site.HostSeconds), Site.seconds() / Total);
    }
    return Rows.empty() ? ""
                        : "<nav><table><tr><th>Line<th>Directive<th>Kernels<th>Transfers<th>On the "
                          "host<th>Share\n" +
                              Rows + "</table></nav>\n";
  }

  std::string source() const {
    std::map<std::string, std::string> Notes;
    for (const SiteProfile &Site : Content.Profile)
      Notes[idOf(Site.File, Site.Line)] += notesOn(Site);
    for (const support::Message &Item : Content.Messages)
      Notes[idOf(Item.File, Item.Line)] += note(Item.kind(), Item.Text);
    std::string Text;
    for (const auto &[Position, File] : llvm::enumerate(Content.Files)) {
      Text += "<h2>" + escaped(File.Name) + "</h2>\n";
      for (const auto &[Index, Line] : llvm::enumerate(linesOf(File.Text))) {
        const std::string Id = formatv("f{0}-{1}", Position, Index + 1);
        Text += codeLine(" id=\"" + Id + "\"", Index + 1, Line) + Notes[Id];
      }
    }
    return Text;
  }

  std::string cuda() const {
    std::string Text = "<h2>CUDA</h2>\n";
    for (const auto &[Index, Line] : llvm::enumerate(linesOf(Content.Cuda))) {
      const std::string Id = idOf(Content.Origins[Index].File, Content.Origins[Index].Line);
      // What closes a block would seem to belong to the last statement in it.
      const bool IsLinked = !Id.empty() && !Line.trim(" });").empty();
      Text += codeLine(IsLinked ? " data-from=\"" + Id + "\"" : "", Index + 1, Line);
    }
    return Text;
  }

private:
  /// Empty if the page does not have the file. The profiled build may have reached it by another
  /// path.
  std::string idOf(StringRef File, std::int64_t Line) const {
    auto Found =
        llvm::find_if(Content.Files, [&](const SourceFile &Item) { return Item.Name == File; });
    if (Found == Content.Files.end())
      Found = llvm::find_if(Content.Files, [&](const SourceFile &Item) {
        return llvm::sys::path::filename(Item.Name) == llvm::sys::path::filename(File);
      });
    return Found == Content.Files.end() || Line == 0
               ? ""
               : formatv("f{0}-{1}", Found - Content.Files.begin(), Line).str();
  }

  const Page &Content;
};

} // namespace

llvm::Expected<std::string> render(const Page &Content, const std::string &Prefix) {
  std::string Assets;
  for (const auto &[Name, Element] :
       {std::pair("page.css", "style"), std::pair("page.js", "script")}) {
    const std::string Path = Prefix + "/share/acc2cuda/" + Name;
    const auto File = llvm::MemoryBuffer::getFile(Path);
    if (!File)
      return llvm::createFileError(Path, File.getError());
    Assets += formatv("<{0}>\n{1}</{0}>\n", Element, (*File)->getBuffer());
  }
  const Renderer Parts(Content);
  return formatv("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{0} - "
                 "acc2cuda</title>\n"
                 "{1}<body>\n{2}{3}<main>\n<section id=\"source\">\n{4}</section>\n"
                 "<section id=\"cuda\">\n{5}</section>\n</main>\n",
                 escaped(Content.Files.front().Name), Assets, Parts.header(), Parts.profile(),
                 Parts.source(), Parts.cuda())
      .str();
}

} // namespace acc2cuda::report
