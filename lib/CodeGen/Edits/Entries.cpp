#include "CodeGen/Edits/Entries.h"

#include "CodeGen/Edits/Assembler.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Readers/Types.h"
#include "LowerC/ComplexClasses.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/xxhash.h"

namespace acc2cuda::codegen {

using namespace clang;
using namespace frontend;

std::string Interface::symbolOf(const DeclaratorDecl &Item) const {
  if (!Item.isExternallyVisible())
    return "acc2cuda_" + originalName(Item) + Suffix;
  const auto *Label = Item.getMostRecentDecl()->getAttr<AsmLabelAttr>();
  return Label ? Label->getLabel().str() : originalName(Item);
}

/// A region that does the work of those after it needs their variables too, as far as it sees them.
static void addLaterVariables(Entry &Item, const Unit &Source, const Program &Regions,
                              const std::map<const ir::Region *, Entry> &Originals) {
  std::vector<ir::Region *> Others = Item.Code->Followers;
  std::vector<const VarDecl *> Wanted;
  if (ir::Region *Next = Item.Code->StartsEarly) {
    Others.push_back(Next);
    llvm::append_range(Others, Next->Followers);
    Wanted = Regions.InterludeVariables.at(Item.Written);
  }
  if (Item.Code->RunsLoop) {
    llvm::append_range(Others, Item.Code->LoopRegions);
    llvm::append_range(Wanted, Regions.LoopVariables.at(Item.Written));
  }
  for (const ir::Region *Other : Others)
    llvm::append_range(Wanted, Originals.at(Other).Variables);
  for (const VarDecl *Var : Wanted)
    if ((Var->isFileVarDecl() || Var->getLexicalDeclContext() == Item.Written->Function) &&
        Source.isBefore(Var->getLocation(), Item.Written->Where) &&
        llvm::none_of(Item.Variables,
                      [&](const VarDecl *Own) { return declaresSameEntity(Own, Var); }))
      Item.Variables.push_back(Var);
}

Interface planInterface(const Unit &Source, const DeviceParts &Parts, Program &Regions,
                        const Options &Settings) {
  const SourceManager &Sources = Source.Text.sources();
  const ArrayRef<Token> Tokens = Source.Text.tokens();
  const std::string Identity =
      Source.fileNameAt(Sources.getLocForStartOfFile(Sources.getMainFileID())) +
      (Tokens.empty()
           ? ""
           : Source.Text.spellingsOf({Tokens.front().getLocation(), Tokens.back().getLocation()}));
  Interface Result{{},
                   "_" + llvm::utohexstr(llvm::xxh3_64bits(Identity) >> 24, /*LowerCase=*/true)};
  std::map<std::string, unsigned> Namesakes;
  for (const auto &[Written, Arguments] : Parts.Entries) {
    if (Settings.IsHostOnly && !Written->is(Compute | Atomic | Setting))
      continue;
    std::string Name = "acc2cuda_" +
                       (Written->IsAtFileScope ? "" : originalName(*Written->Function)) + "_" +
                       std::to_string(Source.Report.locate(Written->Where).Line);
    if (const unsigned Earlier = Namesakes[Name]++)
      Name += "_" + std::to_string(Earlier + 1);
    Result.Entries.push_back({Written,
                              Written->is(Atomic) ? nullptr : &Regions.Regions.at(Written),
                              Name + Result.Suffix,
                              {Arguments.begin(), Arguments.end()}});
  }
  std::map<const ir::Region *, Entry> Originals;
  for (const Entry &Item : Result.Entries)
    Originals.emplace(Item.Code, Item);
  for (Entry &Item : Result.Entries)
    if (Item.Code)
      addLaterVariables(Item, Source, Regions, Originals);
  return Result;
}

std::vector<unsigned> varyingLevels(QualType Ty, const ASTContext &Ast) {
  std::vector<unsigned> Levels;
  for (unsigned Level = 0; !Ty.isNull() && Ty->isVariablyModifiedType(); ++Level) {
    const ArrayType *Array = Ast.getAsArrayType(Ty);
    if (isa_and_present<VariableArrayType>(Array) && !lengthOf(*Array, Ast))
      Levels.push_back(Level);
    Ty = Array ? Array->getElementType() : Ty->getPointeeType();
  }
  return Levels;
}

static std::string declareAt(unsigned Level, QualType Ty, const std::string &Declarator,
                             const ASTContext &Ast, const std::string &Lengths) {
  if (const ArrayType *Array = Ast.getAsArrayType(Ty); Array && Ty->isVariablyModifiedType()) {
    const std::optional<std::int64_t> Fixed = lengthOf(*Array, Ast);
    const std::string Length = Fixed ? std::to_string(*Fixed) : Lengths + std::to_string(Level);
    const bool IsPlain = Declarator.empty() || !StringRef("*&").contains(Declarator.front());
    return declareAt(Level + 1, Array->getElementType(),
                     (IsPlain ? Declarator : "(" + Declarator + ")") + "[" +
                         (isa<IncompleteArrayType>(Array) ? "" : Length) + "]",
                     Ast, Lengths);
  }
  if (Ty->isPointerType() && Ty->isVariablyModifiedType())
    return declareAt(Level + 1, Ty->getPointeeType(), "*" + Declarator, Ast, Lengths);
  PrintingPolicy Policy = Ast.getPrintingPolicy();
  Policy.Bool = true;
  Policy.Restrict = false;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Ty.removeLocalRestrict();
  withComplexClasses(Ty, Ast).print(Out, Policy,
                                    Ty->isArrayType() && StringRef(Declarator).starts_with("&")
                                        ? "(" + Declarator + ")"
                                        : Declarator);
  return Text;
}

std::string declareInCxx(QualType Ty, const std::string &Declarator, const ASTContext &Ast,
                         const std::string &Lengths) {
  return declareAt(0,
                   Ty->isAtomicType() ? Ty.getAtomicUnqualifiedType().getCanonicalType()
                                      : Ty.getCanonicalType(),
                   Declarator, Ast, Lengths);
}

} // namespace acc2cuda::codegen
