#include "Frontend/Functions/Substitutes.h"

#include "Frontend/Functions/Libraries.h"
#include "Frontend/Readers/Types.h"
#include "IR/Builders.h"
#include "Source/Syntax.h"
#include "Support/Words.h"

namespace acc2cuda::frontend {

using namespace clang;
using support::isOneOf;

namespace {

/// Each letter of Uses is for an argument: `r` reads through it, `w` may write, `k` reads and may
/// return the address, `s` is a stream, and `-` is a plain value.
struct Row {
  StringRef Names, Uses;
};

} // namespace

static constexpr Row OfC[] = {
    {"strlen", "r"},           {"strnlen", "r-"},       {"strcmp", "rr"},
    {"strncmp memcmp", "rr-"}, {"strcpy strcat", "wr"}, {"strncpy strncat memmove", "wr-"},
    {"strchr strrchr", "k-"},  {"strstr", "kr"},        {"memchr", "k--"},
    {"printf puts", "r"},      {"putchar exit", "-"},   {"fprintf", "sr"},
    {"fputs", "rs"},           {"fflush", "s"},         {"abort", ""}};

static constexpr Row OfCxx[] = {
    {"swap reverse sort", "ww"},
    {"fill fill_n iota", "wwr"},
    {"copy copy_n", "rrw"},
    {"find lower_bound upper_bound", "kkr"},
    {"count equal binary_search accumulate", "rrr"},
    {"inner_product", "rrrr"},
    {"gcd lcm", "--"},
    {"popcount countl_zero countr_zero countl_one countr_one has_single_bit bit_width bit_floor "
     "bit_ceil byteswap",
     "-"}};

/// Such as `popcount<unsigned long>` for `popcountl`. Empty for any other function.
static std::string bitCountFor(StringRef Name, const FunctionDecl &Function) {
  static constexpr std::pair<StringRef, StringRef> Counts[] = {
      {"popcount", "popcount"}, {"clz", "countl_zero"}, {"ctz", "countr_zero"},
      {"parity", "parity"},     {"ffs", "firstSet"},    {"bswap", "byteswap"}};
  for (const auto &[Stem, Own] : Counts) {
    if (StringRef Rest = Name; !Rest.consume_front(Stem) || Function.getNumParams() != 1 ||
                               (!Rest.empty() && !isOneOf(Rest, "l ll 16 32 64")))
      continue;
    const QualType Ty = Function.getParamDecl(0)->getType().getCanonicalType();
    return Own.str() + "<" +
           Function.getASTContext().getCorrespondingUnsignedType(Ty).getAsString() + ">";
  }
  return "";
}

/// Whether the algorithm calls none of the user's operators.
static bool worksOnNumbers(StringRef Name, const CallExpr &Call, const ASTContext &Ast) {
  return llvm::all_of(Call.arguments(), [&](const Expr *Argument) {
    const QualType Ty = Argument->getType();
    if (Name == "swap")
      return Ty.isTriviallyCopyableType(Ast) && !readType(Ty, Ast).differsOnHost();
    const QualType Number = Ty->isPointerType() ? Ty->getPointeeType() : Ty;
    return Number->isRealType() && Ast.getTypeSize(Number) <= 64;
  });
}

static bool describe(StringRef Uses, const CallExpr &Call, Substitute &Into) {
  for (const auto &[Position, Use] : llvm::enumerate(Uses)) {
    Into.Facts.Arguments[Position] = {true, Use == 'w', false, false, Use == 'k'};
    if (Use != 's')
      continue;
    Into.Stream = Call.getArg(Position);
    const VarDecl *Var = variableIn(Into.Stream);
    if (!Var || !Var->isExternC() || !isOneOf(Var->getName(), "stdout stderr"))
      return false;
    Into.StreamName = Var->getName() == "stdout" ? "acc2cuda::library::StandardOutput"
                                                 : "acc2cuda::library::StandardError";
  }
  return true;
}

std::optional<Substitute> substituteFor(const CallExpr &Call, const Unit &Source) {
  const auto *Named = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  const FunctionDecl *Function = Call.getDirectCallee();
  if (!Named || !Function || !Function->getIdentifier() || isa<CXXMethodDecl>(Function) ||
      userDefinition(*Function, Source) || !Source.Text.isUserCode(Named->getLocation()) ||
      (Source.Text.isUserCode(Function->getFirstDecl()->getLocation()) &&
       Function->getBuiltinID() == 0))
    return std::nullopt;
  StringRef Name = Function->getName();
  Name.consume_front("__builtin_");
  const bool IsOfCxx = Function->isInStdNamespace() && Function->getPrimaryTemplate();
  if (!IsOfCxx && !Function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      !Function->isInStdNamespace())
    return std::nullopt;
  Substitute Found;
  if (isCudaAtomic(*Function)) {
    Found.Name = "acc2cuda::library::" + Name.str();
    return Found;
  }
  if (const std::string Count = IsOfCxx ? "" : bitCountFor(Name, *Function); !Count.empty()) {
    Found.Name = "acc2cuda::library::" + Count;
    return Found;
  }
  const ArrayRef<Row> Table = IsOfCxx ? ArrayRef(OfCxx) : ArrayRef(OfC);
  const Row *Match =
      llvm::find_if(Table, [&](const Row &Item) { return isOneOf(Name, Item.Names); });
  if (Match == Table.end() || Call.getNumArgs() < Match->Uses.size() ||
      (Call.getNumArgs() > Match->Uses.size() && !Function->isVariadic()) ||
      (IsOfCxx && !worksOnNumbers(Name, Call, *Source.Ast)) || !describe(Match->Uses, Call, Found))
    return std::nullopt;
  const bool Ends = isOneOf(Name, "abort exit");
  Found.Prints = isOneOf(Name, "printf puts putchar fprintf fputs");
  Found.Facts.HasEffects = Ends || Found.Prints || Found.Stream;
  constexpr unsigned LoopCost = 100;
  Found.Facts.Cost = Name == "swap" || Match->Uses == "-" ? 1 : LoopCost;
  Found.Name =
      "acc2cuda::library::" + (Ends ? "At(" + Source.placeOf(Named->getLocation()) + ")." : "") +
      Name.str();
  return Found;
}

} // namespace acc2cuda::frontend
