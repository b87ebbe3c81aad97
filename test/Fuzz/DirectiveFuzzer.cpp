// The input is the text of a directive, after `#pragma acc`.
#include "Frontend/Directives/DirectiveParser.h"
#include "Fuzzing.h"

#include "clang/Lex/Lexer.h"

using namespace acc2cuda;

static bool parses(llvm::StringRef Line) {
  const std::string Text = Line.str();
  clang::SourceManagerForFile File("line", Text);
  clang::SourceManager &Sources = File.get();
  Sources.getDiagnostics().setClient(new clang::IgnoringDiagConsumer);
  static const clang::LangOptions Language;
  clang::IdentifierTable Words(Language);
  const clang::FileID Main = Sources.getMainFileID();
  clang::Lexer Reader(Main, Sources.getBufferOrFake(Main), Sources, Language);
  std::vector<clang::Token> Tokens;
  while (Tokens.empty() || !Tokens.back().is(clang::tok::eof)) {
    clang::Token &Next = Tokens.emplace_back();
    Reader.LexFromRawLexer(Next);
    if (Next.is(clang::tok::raw_identifier)) {
      clang::IdentifierInfo &Word = Words.get(Next.getRawIdentifier());
      Next.setIdentifierInfo(&Word);
      Next.setKind(Word.getTokenID());
    }
  }
  Tokens.back().setKind(clang::tok::eod);
  frontend::Directive Result;
  Result.Where = Sources.getLocForStartOfFile(Main);
  frontend::Reporter Report(Sources, /*IsStrict=*/false);
  return frontend::parseDirective(Tokens, Result, Report);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *Data, std::size_t Size) {
  const llvm::StringRef Line(Data, Size);
  if (!parses(Line))
    return 0;
  const bool IsInner =
      Line.starts_with("loop") || Line.starts_with("cache") || Line.starts_with("barrier");
  const std::string Pragma = "#pragma acc " + Line.str() + "\n";
  fuzz::save(
      "input.c",
      "struct S { int k; float *v; } s; float g[8][8]; int h(int x) { return x; }\n"
      "void f(int n, int m, float *a, float **b, float x, struct S *p) {\n" +
          std::string(IsInner ? "#pragma acc kernels\n{\n" : "{\n") + Pragma +
          "for (int i = 0; i < n; i++) for (int j = 0; j < 8; j++) x += a[i] * g[j][h(m)];\n}}\n");
  fuzz::translateWith({"input.c", "-o", "/dev/null"});
  return 0;
}
