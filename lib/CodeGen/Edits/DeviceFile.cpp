#include "CodeGen/Edits/DeviceFile.h"

#include "CodeGen/Cuda/HostCode.h"
#include "CodeGen/Cuda/Kernels.h"
#include "CodeGen/Edits/Assembler.h"
#include "CodeGen/Edits/Excerpts.h"
#include "CodeGen/Edits/Layout.h"
#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Names/MovedText.h"
#include "Frontend/Readers/Types.h"
#include "LowerC/LowerArrays.h"
#include "LowerC/LowerFunctions.h"
#include "Source/Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

namespace acc2cuda::codegen {

using namespace clang;
using namespace frontend;

static bool isIndexIn(const Stmt &Code, const VarDecl &Var) {
  bool Found = false;
  forEachNode(&Code, [&](const Stmt &Node) {
    const auto *Loop = dyn_cast<ForStmt>(&Node);
    Found |= Loop && Loop->getInc() && assignsTo(*Loop->getInc(), Var);
  });
  return Found;
}

namespace {

class DeviceWriter {
public:
  DeviceWriter(Unit &Source, const DeviceParts &Parts, const Interface &Calls,
               const Options &Settings)
      : Source(Source), Ast(*Source.Ast), Text(Source.Text), Parts(Parts), Calls(Calls),
        Settings(Settings), Files(Source, Settings, Assembler::Product::Excerpts),
        Lines(Source, Text, Settings), Result(Source) {}

  std::string write() {
    for (const Decl *Item : Parts.OfSystem)
      includeHeaderOf(*Item);
    std::vector<const NamedDecl *> Copied(Parts.Copied.begin(), Parts.Copied.end());
    // A struct inside another comes out of it first.
    llvm::sort(Copied, [&](const Decl *First, const Decl *Second) {
      return Text.sources().isBeforeInTranslationUnit(First->getEndLoc(), Second->getEndLoc());
    });
    for (const NamedDecl *Item : Copied)
      copy(*Item);
    for (const DeclaratorDecl *Item : Parts.Linked)
      link(*Item, Parts.Imported.count(Item) != 0);
    for (const Entry &Item : Calls.Entries)
      define(Item);
    for (const Directive &Written : Source.Directives)
      Result.useMacrosOf(Written.Bytes);
    std::string Exports;
    for (const FunctionDecl *Routine : Parts.Exported)
      Exports += Settings.IsHostOnly ? "" : exportOf(*Routine);
    for (const FunctionDecl *Target : Source.PointerTargets)
      Exports += isMathFunction(*Target, Source)
                     ? ""
                     : "extern \"C\" void " + hostNameOf(*Target) + "() ACC2CUDA_SYMBOL(" +
                           ir::quoted(Calls.symbolOf(*Target)) + ");\n";
    return Source.Preamble + "\n" + Result.text() + Exports + Source.Epilogue;
  }

private:
  std::string declare(QualType Ty, const std::string &Declarator) const {
    return declareInCxx(Ty, Declarator, Ast);
  }

  void includeHeaderOf(const Decl &Item) {
    const auto *Function = dyn_cast<FunctionDecl>(&Item);
    const unsigned Builtin =
        Function && Function->getMostRecentDecl()->isImplicit() ? Function->getBuiltinID() : 0;
    if (const char *Header = Builtin != 0 ? Ast.BuiltinInfo.getHeaderName(Builtin) : nullptr)
      Result.add({}, std::string("#include <") + Header + ">\n", false);
    Result.includeHeaderOf(Item.getLocation());
  }

  void copy(const NamedDecl &Item) {
    if (const auto *Tag = dyn_cast<TagDecl>(&Item))
      copyTag(*Tag);
    else if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Item))
      Result.add(Alias->getEndLoc(),
                 "typedef " + declare(Alias->getUnderlyingType(), Text.nameOf(Item)) +
                     attributesOf(*Alias) + ";\n",
                 true);
    else if (const auto *Function = dyn_cast<FunctionDecl>(&Item))
      copyFunction(*Function);
    else
      copyConstant(cast<VarDecl>(Item));
  }

  void copyTag(const TagDecl &Tag) {
    const std::string Name = Tag.getKindName().str() + " " + Tag.getNameAsString();
    if (isa<RecordDecl>(Tag) && Tag.getDeclName())
      Result.add({}, Name + ";\n", true);
    if (!Tag.isThisDeclarationADefinition())
      return;
    const SourceRange Range(Tag.getBeginLoc(), Text.endOfAttributes(Tag.getEndLoc()));
    std::string Definition = Text.of(Range) + ";\n";
    if (const auto *Packing = Tag.getAttr<MaxFieldAlignmentAttr>())
      Definition = "#pragma pack(push, " + std::to_string(Packing->getAlignment() / 8) + ")\n" +
                   Definition + "#pragma pack(pop)\n";
    if (Tag.getDeclName())
      Definition +=
          "static_assert(sizeof(" + Name + ") == " +
          std::to_string(Ast.getTypeSizeInChars(Ast.getCanonicalTagType(&Tag)).getQuantity()) +
          ", \"C gives it this size\");\n";
    Result.useMacrosOf(Text.bytesOf(Range));
    // Its text has no preprocessor lines, so it takes the macros of its end.
    Result.add(Range.getEnd(), Definition, true);
    if (isa<RecordDecl>(Tag.getLexicalDeclContext()))
      Text.replace(Range, Tag.isFreeStanding() ? "" : Name);
  }

  void copyConstant(const VarDecl &Var) {
    const std::string Cast =
        Var.getType()->isEnumeralType() ? "(" + declare(Var.getType(), "") + ")" : "";
    Result.add(
        Var.getLocation(),
        "constexpr " +
            declare(Var.getType().getCanonicalType().getUnqualifiedType(), Text.nameOf(Var)) +
            " = " + Cast + literal(*constantValue(Var)) + ";\n",
        true);
  }

  /// As lowerC leaves them. Each is named \p Stem and its position, unless that is empty.
  std::string parametersOf(const FunctionDecl &Function, const std::string &Stem = "") const {
    const std::optional<std::vector<QualType>> Types = parameterTypes(Function);
    std::vector<std::string> Items;
    for (const QualType Ty : Types.value_or(std::vector<QualType>())) {
      const std::string Name = Stem.empty() ? "" : Stem + std::to_string(Items.size());
      Items.push_back(Ty.getCanonicalType()->isVariablyModifiedType() ? "const void *" + Name
                                                                      : declare(Ty, Name));
    }
    if (!Types || Function.getMostRecentDecl()->isVariadic())
      Items.emplace_back("...");
    return "(" + llvm::join(Items, ", ") + ")";
  }

  std::string prototypeOf(const FunctionDecl &Function, bool IsOnDevice) const {
    return (IsOnDevice ? "__host__ __device__ " : "") +
           declare(Function.getMostRecentDecl()->getReturnType(),
                   Text.nameOf(Function) + parametersOf(Function));
  }

  static SourceRange firstPlaceOf(const Decl &Item) {
    return Item.getCanonicalDecl()->isImplicit() ? SourceLocation()
                                                 : Item.getCanonicalDecl()->getEndLoc();
  }

  void copyFunction(const FunctionDecl &Function) {
    if (!Function.isFirstDecl())
      Result.add(firstPlaceOf(Function),
                 (Function.isExternallyVisible() ? "" : "static ") +
                     prototypeOf(Function, Source.OnDevice.count(&Function) != 0) + ";\n",
                 true);
    const SourceRange Range = Function.getSourceRange();
    const bool SharesMacro = Range.getEnd().isMacroID();
    Result.useMacrosOf(Text.bytesOf(Range));
    Result.add(Range,
               "\n" + (SharesMacro ? Text.of(Range) : Files.textOf(Text.bytesOf(Range))) + "\n\n",
               true);
  }

  void link(const DeclaratorDecl &Item, bool IsOnDevice) {
    const auto *Var = dyn_cast<VarDecl>(&Item);
    const std::string Symbol = Calls.symbolOf(Item);
    const std::string Declaration =
        Var ? (Var->getTLSKind() == VarDecl::TLS_None ? "" : "__thread ") +
                  declare(Var->getMostRecentDecl()->getType(), Text.nameOf(Item))
            : prototypeOf(cast<FunctionDecl>(Item), IsOnDevice);
    Result.add(
        firstPlaceOf(Item),
        "extern \"C\" " + Declaration +
            (Symbol == Text.nameOf(Item) ? "" : " ACC2CUDA_SYMBOL(" + ir::quoted(Symbol) + ")") +
            ";\n",
        false);
  }

  std::string exportOf(const FunctionDecl &Routine) const {
    std::vector<std::string> Arguments;
    Arguments.reserve(Routine.getNumParams());
    for (unsigned Position = 0; Position < Routine.getNumParams(); ++Position)
      Arguments.push_back("acc2cuda_" + std::to_string(Position));
    return "ACC2CUDA_EXPORT(" + declare(Routine.getReturnType(), "") + ", " + Text.nameOf(Routine) +
           ", " + originalName(Routine) + ", " + parametersOf(Routine, "acc2cuda_") + ", (" +
           llvm::join(Arguments, ", ") + "))\n";
  }

  /// What gives a directive's function the variables of its caller, under their own names.
  struct Binding {
    std::vector<std::string> Parameters;
    std::string Before, After;
  };

  void bind(const VarDecl &Var, const Directive &Written, Binding &Into) const {
    const QualType Ty = Var.getMostRecentDecl()->getType();
    const std::string Name = Text.nameOf(Var);
    const std::string Other = "acc2cuda_" + Name;
    const std::vector<unsigned> Levels = varyingLevels(Ty, Ast);
    const bool IsStatic = Written.is(DeclareKind) && !Var.hasLocalStorage();
    // OpenMP and the vectoriser want plain variables, and no runtime needs their addresses.
    const bool IsCopied = Settings.IsHostOnly && Written.is(Compute) && Ty->isScalarType() &&
                          !Ty.isVolatileQualified() &&
                          (Var.hasLocalStorage() ? !isAddressed(Written.Function->getBody(), &Var)
                                                 : !Parts.Linked.contains(&Var) &&
                                                       isIndexIn(Written.statement(), Var));
    const bool IsPlain = Levels.empty() && !IsStatic && !IsCopied && !Ty->isIncompleteArrayType();
    Into.Parameters.push_back(IsPlain ? declare(Ty, "&" + Name) : "void *" + Other);
    for (const unsigned Level : Levels)
      Into.Parameters.push_back("unsigned long " + Other + std::to_string(Level));
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Var);
        Parameter && !lengthOfParameter(*Parameter, Source).empty())
      Into.Parameters.push_back("long " + lengthOfParameter(*Parameter, Source));
    if (IsPlain)
      return;
    const std::string Original = "*(__typeof__(&" + Name + "))" + Other;
    const char *Sign = !IsCopied ? "&" : (Ty.isRestrictQualified() ? "__restrict__ " : "");
    Into.Before += (IsStatic ? "static " : "") + declareInCxx(Ty, Sign + Name, Ast, Other) + " = " +
                   Original + ";\n";
    if (IsCopied && assignsTo(Written.statement(), Var))
      Into.After += Original + " = " + Name + ";\n";
  }

  void define(const Entry &Item) {
    const Directive &Written = *Item.Written;
    if (Written.IsAtFileScope) {
      Result.add(Written.Where,
                 "// " + Written.Text + "\n" + layOut(hostStatements({Item.Code})) + "\n\n", false);
      return;
    }
    Binding Variables;
    for (const VarDecl *Var : Item.Variables)
      bind(*Var, Written, Variables);
    if (Written.is(HostData))
      Variables.Parameters.push_back("void **" + Item.Code->Handle + "_addresses");
    const bool Lasts = Item.Code && outlivesItsDirective(*Item.Code);
    const std::string Head = std::string("extern \"C\" ") + (Lasts ? "void *" : "void ") +
                             Item.Name + "(" + llvm::join(Variables.Parameters, ", ") + ") {\n" +
                             Variables.Before;
    const std::string Place = Lines.resume(Written.Bytes.File, Written.Bytes.Begin);
    if (takesItsStatement(Written))
      Result.useMacrosOf(Lines.bytesOf(Written));
    if (!Written.is(Compute)) {
      const std::string Body = Item.Code ? hostStatements({Item.Code})
                                         : Text.tokensOf(Text.extentOf(Written.statement()));
      Result.add(Written.Where,
                 Place +
                     layOut("// " + Written.Text + "\n" + Head + Body +
                            (Lasts ? "return &" + Item.Code->Handle + ";" : "") + "\n}") +
                     "\n\n",
                 false);
      return;
    }
    const ir::Region *Next = Item.Code->StartsEarly;
    const std::string Kernels =
        Settings.IsHostOnly
            ? ""
            : withoutHiddenMacros(Source, Written, printKernels(*Item.Code, Settings, false)) +
                  (Next ? declareKernels(*Next) : "");
    Result.add({Written.Where, Text.extentOf(Written.statement()).getEnd()},
               Kernels + Place + StringRef(layOut(Head + "}")).drop_back().rtrim().str() + "\n" +
                   Files.textOf(Lines.bytesOf(Written)) + "\n" + Variables.After + "}\n\n",
               false);
  }

  Unit &Source;
  const ASTContext &Ast;
  SourceText &Text;
  const DeviceParts &Parts;
  const Interface &Calls;
  const Options &Settings;
  Assembler Files;
  DirectiveEditor Lines;
  Excerpts Result;
};

} // namespace

CudaFile deviceFile(Unit &Source, const DeviceParts &Parts, const Interface &Calls,
                    const Options &Settings) {
  // The runtime's header checks the version.
  const std::string Version =
      Assembler(Source, Settings, Assembler::Product::Excerpts).macroLines([](StringRef Name) {
        return Name == "__ACC2CUDA__";
      });
  return {Version, DeviceWriter(Source, Parts, Calls, Settings).write()};
}

} // namespace acc2cuda::codegen
