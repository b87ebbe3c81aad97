#include "Frontend/Rewrites/Edits.h"

#include "Source/Syntax.h"
#include "Support/Tokens.h"

#include "clang/Lex/Lexer.h"

namespace acc2cuda::frontend {

using namespace clang;

FileRange Edits::bytesOf(SourceRange Range) {
  Touched.insert(Touched.end(), {Range.getBegin(), Range.getEnd()});
  return Source.Text.bytesOf(Range);
}

void Edits::replace(SourceRange Range, const std::string &Text) {
  Changes.push_back(Source.Again.keepingLines(bytesOf(Range), Text));
}

void Edits::before(SourceLocation Token, const std::string &Text) {
  const FileRange Bytes = bytesOf(Token);
  Changes.push_back(Source.Again.keepingLines({Bytes.File, Bytes.Begin, Bytes.Begin}, Text));
}

void Edits::after(SourceLocation Token, const std::string &Text) {
  const FileRange Bytes = bytesOf(Token);
  Changes.push_back(Source.Again.keepingLines({Bytes.File, Bytes.End, Bytes.End}, Text));
}

void Edits::before(const Directive &Written, const std::string &Text) {
  const FileRange &Bytes = Written.Bytes;
  Changes.push_back(Source.Again.keepingLines({Bytes.File, Bytes.Begin, Bytes.Begin}, Text + "\n"));
}

void Edits::replace(const Directive &Written, const std::string &Text, const std::string &Words) {
  const std::string Line =
      Words.empty() ? "" : Source.Again.resumeAt(Written.Where) + "#pragma acc " + Words;
  Changes.push_back(Source.Again.keepingLines(Written.Bytes, Text + Line));
}

void Edits::hoist(const Decl &Outermost, SourceLocation Origin, const std::string &Text) {
  FileRange Place = Source.Text.bytesOf(Outermost.getBeginLoc());
  for (const Directive &Written : Source.Directives)
    if (const FileRange &Line = Written.Bytes;
        Written.is(Routine) && Line.File == Place.File && Line.End <= Place.Begin &&
        StringRef(
            support::withoutComments(Source.Text.original({Line.File, Line.End, Place.Begin})))
            .trim()
            .empty())
      Place.Begin = Line.Begin;
  Changes.push_back(Source.Again.keepingLines({Place.File, Place.Begin, Place.Begin},
                                              Source.Again.resumeAt(Origin) + Text));
}

bool Edits::submit() {
  if (Changes.empty() ||
      !llvm::all_of(Touched, [&](SourceLocation Where) { return Source.Text.isUserCode(Where); }))
    return false;
  if (!Source.Again.expandMacrosAt(Touched))
    Source.Again.change(Changes);
  return true;
}

std::string wordsOf(const Operand &Written, const Unit &Source) {
  std::string Text;
  for (const Token &Word : Written.Tokens)
    support::appendApart(
        Text, Lexer::getSpelling(Word, Source.Text.sources(), Source.Ast->getLangOpts()));
  return Text;
}

std::string unusedName(const std::string &Hint, const Unit &Source) {
  IdentifierTable &Words = Source.Ast->Idents;
  std::string Name = Hint;
  for (unsigned Number = 2; Words.find(Name) != Words.end(); ++Number)
    Name = Hint + std::to_string(Number);
  return Words.get(Name).getName().str();
}

static const Decl *outermostIn(const DeclContext &Scope, SourceLocation Where, const Unit &Source) {
  const Decl *Found = nullptr;
  for (const Decl *Item : Scope.decls())
    if (Source.isOfUser(Item) && !Item->isImplicit() && Item->getEndLoc().isValid() &&
        !Source.isBefore(Where, Item->getBeginLoc()) &&
        !Source.isBefore(Item->getEndLoc(), Where) &&
        (!Found || Source.isBefore(Item->getBeginLoc(), Found->getBeginLoc())))
      Found = Item;
  const auto *Linkage = dyn_cast_if_present<LinkageSpecDecl>(Found);
  return isa_and_present<NamespaceDecl>(Found) || (Linkage && Linkage->hasBraces())
             ? outermostIn(*cast<DeclContext>(Found), Where, Source)
             : Found;
}

const Decl *outermostAt(SourceLocation Where, const Unit &Source) {
  return outermostIn(*Source.Ast->getTranslationUnitDecl(), Where, Source);
}

const DeclStmt *statementOf(const Decl &Local) {
  const auto *Function = dyn_cast<FunctionDecl>(Local.getLexicalDeclContext());
  const DeclStmt *Found = nullptr;
  forEachNode(Function ? Function->getBody() : nullptr, [&](const Stmt &Node) {
    if (const auto *Holder = dyn_cast<DeclStmt>(&Node);
        Holder && llvm::is_contained(Holder->decls(), &Local))
      Found = Holder;
  });
  return Found;
}

} // namespace acc2cuda::frontend
