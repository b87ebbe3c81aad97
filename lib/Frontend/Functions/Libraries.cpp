#include "Frontend/Functions/Libraries.h"

#include "Support/Words.h"

#include "clang/Sema/Lookup.h"
#include "llvm/Support/FileSystem.h"

namespace acc2cuda::frontend {

using namespace clang;
using support::isOneOf;

static bool hasAnyFile(const std::string &Directory, StringRef Names) {
  return llvm::any_of(llvm::split(Names, ' '), [&](StringRef Name) {
    return llvm::sys::fs::exists(Directory + "/" + Name);
  });
}

/// How the nearest header round \p Where came from the search path, or null.
static const FoundHeader *searchedHeaderAt(SourceLocation Where, const Unit &Source) {
  const SourceManager &Sources = Source.Text.sources();
  for (FileID File = Sources.getFileID(Sources.getExpansionLoc(Where)); File.isValid();
       File = Sources.getFileID(Sources.getIncludeLoc(File)))
    if (const auto Found = Source.SystemHeaders.find(Sources.getFileEntryForID(File));
        Found != Source.SystemHeaders.end())
      return &Found->second;
  return nullptr;
}

bool adoptLibraryAt(SourceLocation Where, Unit &Source) {
  const FoundHeader *Own = searchedHeaderAt(Where, Source);
  if (!Own || hasAnyFile(Own->Directory, "cuda_runtime.h acc2cuda stdarg.h vector bits"))
    return false;
  // In a directory that many libraries share, each has a folder or a single file.
  const StringRef Folder =
      hasAnyFile(Own->Directory, "stdio.h") ? StringRef(Own->Name).split('/').first : "";
  for (const FoundHeader &Other : llvm::make_second_range(Source.SystemHeaders))
    if (Other.Directory == Own->Directory &&
        (Folder.empty() || StringRef(Other.Name).split('/').first == Folder))
      Source.Again.addFlag("--no-system-header-prefix=" + Other.Name);
  return Source.Again.changesProgram();
}

static StringRef outermostNamespaceOf(const Decl &Item) {
  StringRef Name;
  for (const DeclContext *Scope = Item.getDeclContext(); Scope; Scope = Scope->getParent())
    Name = isa<NamespaceDecl>(Scope) ? cast<NamespaceDecl>(Scope)->getName() : Name;
  return Name;
}

bool adoptLibraryOf(const FunctionDecl &Function, Unit &Source) {
  const StringRef Space = outermostNamespaceOf(Function);
  const FunctionDecl *Definition = Function.getDefinition();
  const bool IsOfC =
      Space.empty() && !isa<CXXMethodDecl>(Function) &&
      (Function.isExternC() || StringRef(Function.getNameAsString()).starts_with("_"));
  return Definition && Space != "std" && !Space.starts_with("__") && !IsOfC &&
         adoptLibraryAt(Definition->getLocation(), Source);
}

/// The number that a macro stands for at the end of the file, perhaps through others.
static std::string numberOf(StringRef Name, const Unit &Source) {
  const SourceManager &Sources = Source.Text.sources();
  const MacroInfo *Macro = Source.Text.macroAt(Source.Ast->Idents.get(Name),
                                               Sources.getLocForEndOfFile(Sources.getMainFileID()));
  if (!Macro || Macro->getNumTokens() != 1)
    return "0";
  const Token &Value = Macro->getReplacementToken(0);
  return Value.isLiteral()
             ? std::string(Sources.getCharacterData(Value.getLocation()), Value.getLength())
             : numberOf(Value.getIdentifierInfo()->getName(), Source);
}

void configureLibraryOf(const FunctionDecl &Function, Unit &Source) {
  // Eigen does the same under nvcc. Its objects keep the alignment that other files give them.
  if (outermostNamespaceOf(Function) != "Eigen" ||
      !Source.Ast->Idents.get("EIGEN_VECTORIZE").hasMacroDefinition() ||
      !Source.Again.addFlag("-DEIGEN_DONT_VECTORIZE"))
    return;
  for (const std::string Name : {"EIGEN_MAX_ALIGN_BYTES", "EIGEN_MAX_STATIC_ALIGN_BYTES"})
    Source.Again.addFlag("-D" + Name + "=" + numberOf(Name, Source));
}

bool isFromCurand(const FunctionDecl &Function, const Unit &Source) {
  const FoundHeader *Header = searchedHeaderAt(Function.getLocation(), Source);
  return Header &&
         (StringRef(Header->Name).starts_with("curand_") || Header->Name == "openacc_curand.h") &&
         Function.isDefined();
}

static constexpr StringRef AtomicNames =
    "atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd "
    "atomicOr atomicXor";

bool isCudaAtomic(const FunctionDecl &Function) {
  return Function.getLocation().isInvalid() && Function.getIdentifier() &&
         isOneOf(Function.getName(), AtomicNames);
}

static FunctionDecl *declareAtomic(DeclarationName Name, QualType Ty, ASTContext &Ast) {
  std::vector<QualType> Types(Name.getAsString() == "atomicCAS" ? 3 : 2, Ty);
  Types.front() = Ast.getPointerType(Ty);
  FunctionDecl *New = FunctionDecl::Create(Ast, Ast.getTranslationUnitDecl(), {}, {}, Name,
                                           Ast.getFunctionType(Ty, Types, {}), nullptr, SC_Extern);
  std::vector<ParmVarDecl *> Parameters(Types.size());
  llvm::transform(Types, Parameters.begin(), [&](QualType Own) {
    return ParmVarDecl::Create(Ast, New, {}, {}, nullptr, Own, nullptr, SC_None, nullptr);
  });
  New->setParams(Parameters);
  New->setImplicit();
  return New;
}

namespace {

struct Atomics final : ExternalSemaSource {
  bool LookupUnqualified(LookupResult &Result, Scope * /*Inside*/) override {
    const IdentifierInfo *Word = Result.getLookupName().getAsIdentifierInfo();
    ASTContext &Ast = Result.getSema().getASTContext();
    if (!Word || !Ast.getLangOpts().CPlusPlus || Result.isForRedeclaration() ||
        Result.getLookupKind() != Sema::LookupOrdinaryName ||
        !isOneOf(Word->getName(), AtomicNames))
      return false;
    std::vector<QualType> Types{Ast.IntTy,          Ast.UnsignedIntTy, Ast.LongTy,
                                Ast.UnsignedLongTy, Ast.LongLongTy,    Ast.UnsignedLongLongTy};
    if (isOneOf(Word->getName(), "atomicAdd atomicSub atomicExch"))
      Types.insert(Types.end(), {Ast.FloatTy, Ast.DoubleTy});
    for (const QualType Ty : Types)
      Result.addDecl(declareAtomic(Result.getLookupName(), Ty, Ast));
    Result.resolveKind();
    return true;
  }
};

} // namespace

IntrusiveRefCntPtr<ExternalSemaSource> cudaAtomics() {
  return llvm::makeIntrusiveRefCnt<Atomics>();
}

} // namespace acc2cuda::frontend
