#include "LowerC/LowerFunctions.h"
#include "Frontend/Readers/Types.h"

#include "clang/Analysis/Analyses/ReachableCode.h"
#include "clang/Analysis/CFG.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace acc2cuda::frontend {

/// What a caller with no prototype passes.
static QualType promoted(QualType Ty, const ASTContext &Ast) {
  if (Ty->isSpecificBuiltinType(BuiltinType::Float))
    return Ast.DoubleTy;
  return Ast.isPromotableIntegerType(Ty) ? Ast.getPromotedIntegerType(Ty) : Ty;
}

static std::string declaration(QualType Ty, const std::string &Name, const Unit &Source) {
  return readType(Ty, *Source.Ast).onHost().declare(Name);
}

std::optional<std::vector<QualType>> parameterTypes(const FunctionDecl &Function) {
  for (const FunctionDecl *Other : Function.redecls())
    if (const auto *Prototype = Other->getType()->getAs<FunctionProtoType>();
        Prototype && (Other->hasWrittenPrototype() || Other->getBuiltinID() != 0))
      return Prototype->getParamTypes().vec();
  const FunctionDecl *Definition = Function.getDefinition();
  if (!Definition)
    return std::nullopt;
  std::vector<QualType> Types;
  for (const ParmVarDecl *Parameter : Definition->parameters())
    Types.push_back(promoted(Parameter->getType(), Function.getASTContext()));
  return Types;
}

/// A variadic call passes its arguments as one without a prototype does.
static std::string parameterList(const FunctionDecl &Function, const Unit &Source) {
  const std::optional<std::vector<QualType>> Types = parameterTypes(Function);
  std::vector<std::string> Items;
  for (const QualType Ty : Types.value_or(std::vector<QualType>()))
    Items.push_back(declaration(Ty, "", Source));
  if (!Types || Function.getMostRecentDecl()->isVariadic())
    Items.emplace_back("...");
  return "(" + llvm::join(Items, ", ") + ")";
}

static void rewriteDefinition(const FunctionDecl &Function, SourceLocation Start, Unit &Source) {
  const std::vector<QualType> Types = parameterTypes(Function).value_or(std::vector<QualType>());
  std::vector<std::string> Items;
  std::string Narrowed;
  for (const auto &[Parameter, Passed] : llvm::zip(Function.parameters(), Types)) {
    const std::string Name = Source.Text.nameOf(*Parameter);
    const std::string Own = declaration(Parameter->getType(), Name, Source);
    const bool IsWidened = !Source.Ast->hasSameUnqualifiedType(Passed, Parameter->getType());
    Items.push_back(IsWidened ? declaration(Passed, "acc2cuda_passed_" + Name, Source) : Own);
    Narrowed += IsWidened ? " " + Own + " = acc2cuda_passed_" + Name + ";" : "";
  }
  const SourceLocation Brace = Function.getBody()->getBeginLoc();
  Source.Text.replaceKeepingLines({Start, Source.Text.tokenBefore(Brace)},
                                  "(" + llvm::join(Items, ", ") + ")");
  if (!Narrowed.empty())
    Source.LateEdits.emplace_back(
        [&Text = Source.Text, Brace, Narrowed] { Text.wrap(Brace, "", Narrowed); });
}

void addPrototype(const FunctionDecl &Function, Unit &Source) {
  const FunctionTypeLoc Written = Function.getFunctionTypeLoc();
  if (Function.isImplicit() || !Written)
    return;
  if (Function.getReturnType()->isIntegerType() &&
      (Written.getReturnLoc().getBeginLoc().isInvalid() ||
       Written.getReturnLoc().getBeginLoc() == Function.getLocation()))
    Source.Text.wrap(Function.getLocation(), "int ", "");
  if (Function.hasWrittenPrototype())
    return;
  if (!Function.doesThisDeclarationHaveABody())
    Source.Text.replace(Written.getParensRange(), parameterList(Function, Source));
  else if (Function.getNumParams() != 0)
    rewriteDefinition(Function, Written.getLParenLoc(), Source);
}

static bool mayReachItsEnd(const FunctionDecl &Function, ASTContext &Ast) {
  const std::unique_ptr<CFG> Graph = CFG::buildCFG(&Function, Function.getBody(), &Ast, {});
  if (!Graph)
    return true;
  llvm::BitVector IsReached(Graph->getNumBlockIDs());
  reachable_code::ScanReachableFromBlock(&Graph->getEntry(), IsReached);
  return llvm::any_of(Graph->getExit().preds(), [&](const CFGBlock *Block) {
    if (!Block || !IsReached[Block->getBlockID()] || Block->hasNoReturnElement())
      return false;
    const std::optional<CFGStmt> Last =
        Block->empty() ? std::nullopt : Block->back().getAs<CFGStmt>();
    return !Last || !isa<ReturnStmt>(Last->getStmt());
  });
}

void addFinalReturn(const FunctionDecl &Function, Unit &Source) {
  if (Function.doesThisDeclarationHaveABody() && !Function.getReturnType()->isVoidType() &&
      !Function.isMain() && mayReachItsEnd(Function, *Source.Ast))
    Source.Text.rename(Function.getBody()->getEndLoc(), "return {}; }");
}

void declareImplicit(const CallExpr &Call, const FunctionDecl &Caller, Unit &Source) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  const std::string Name = Source.Text.nameOf(Callee);
  const auto Add = [&](const std::string &Line) {
    if (!StringRef(Source.Preamble).contains(Line))
      Source.Preamble += Line;
  };
  if (const unsigned Builtin = Callee.getBuiltinID()) {
    if (const char *Header = Source.Ast->BuiltinInfo.getHeaderName(Builtin))
      Add(std::string("#include <") + Header + ">\n");
  } else if (Callee.isDefined()) {
    Source.MovedTypes[&Caller] +=
        "extern \"C\" int " + Name + parameterList(Callee, Source) + ";\n";
  } else {
    // A header that CUDA includes may declare the name in another way.
    const std::string Alias = "acc2cuda_undeclared_" + Name;
    Add("extern \"C\" int " + Alias + "(...) __asm__(" + ir::quoted(Callee.getNameAsString()) +
        ");\n");
    Source.Text.replace(Call.getCallee()->getSourceRange(), Alias);
  }
}

} // namespace acc2cuda::frontend
