// The library functions that device code may call, and what they do.
#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Functions/Libraries.h"
#include "Support/Words.h"

#include "llvm/Support/Path.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr StringRef QuickMath =
    "abs labs llabs ceil copysign fabs fdim floor fma fmax fmin isfinite isinf isinf_sign isnan "
    "llrint llround lrint lround nearbyint rint round signbit trunc inf huge_val nan expect";

static constexpr StringRef SlowMath =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fmod frexp "
    "hypot ilogb j0 j1 jn ldexp lgamma log log10 log1p log2 logb modf nextafter pow remainder "
    "remquo scalbln scalbn sin sincos sinh sqrt tan tanh tgamma y0 y1 yn";

/// The header then offers each function on both sides. Two of its names would clash with the
/// simulator's.
static constexpr const char *CurandOnBothSides =
    R"(#define QUALIFIERS static inline __host__ __device__
#ifndef __CUDACC__
#define threadIdx acc2cuda_curand_threadIdx
#define blockDim acc2cuda_curand_blockDim
#include <curand_kernel.h>
#undef threadIdx
#undef blockDim
#endif
)";

static std::string plainName(const FunctionDecl &Function) {
  const std::string Name = Function.getNameAsString();
  StringRef Rest = Name;
  Rest.consume_front("__builtin_");
  return Rest.str();
}

static bool isIn(StringRef List, StringRef Name) {
  return support::isOneOf(Name, List) || (Name.consume_back("f") && support::isOneOf(Name, List));
}

bool isMathName(StringRef Name) { return isIn(QuickMath, Name) || isIn(SlowMath, Name); }

bool isMathFunction(const FunctionDecl &Function, const Unit &Source) {
  return !userDefinition(Function, Source) && !isa<CXXMethodDecl>(Function) &&
         llvm::all_of(
             Function.parameters(),
             [](const ParmVarDecl *Parameter) { return Parameter->getType()->isScalarType(); }) &&
         isMathName(plainName(Function));
}

bool isStandardExtreme(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->isInStdNamespace() && Call.getNumArgs() == 2 &&
         (plainName(*Callee) == "min" || plainName(*Callee) == "max") &&
         Call.getType()->isArithmeticType();
}

/// Whether acc2cuda/StandardComplex.h has it for the device.
static bool isFromComplexHeader(const FunctionDecl &Function, const Unit &Source) {
  const SourceManager &Sources = Source.Text.sources();
  return !Source.Text.isUserCode(Function.getLocation()) &&
         llvm::sys::path::filename(
             Sources.getFilename(Sources.getExpansionLoc(Function.getLocation()))) == "complex" &&
         !llvm::is_contained({OO_LessLess, OO_GreaterGreater}, Function.getOverloadedOperator()) &&
         !StringRef(Function.getNameAsString()).starts_with("_");
}

static void describeComplexFunction(const FunctionDecl &Function, FunctionFacts &Facts) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const bool Assigns = Function.getOverloadedOperator() == OO_Equal;
  Facts.Object = {!Assigns, Method && !Method->isConst(), Assigns, true, false};
  for (unsigned Position = 0; Position < Function.getNumParams(); ++Position)
    Facts.Arguments[Position] = {true, false, false, true, false};
  Facts.Cost = Function.getIdentifier() && !Method ? 25 : 4;
}

/// Null unless nvcc takes the function as `constexpr`. It drops a call of any other in silence.
static const FunctionDecl *constexprDefinition(const FunctionDecl &Function) {
  const FunctionDecl *Definition = Function.getDefinition();
  if (!Definition || !Definition->getBody())
    return nullptr;
  // nvcc compiles such a member for whichever side calls it.
  if (Definition->isDefaulted() && !Definition->isUserProvided())
    return Definition;
  const auto IsLiteral = [&](QualType Ty) { return Ty->isLiteralType(Function.getASTContext()); };
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  bool Fits = Definition->isConstexpr() && IsLiteral(Definition->getReturnType()) &&
              (!Constructor || Constructor->getParent()->hasTrivialDestructor());
  for (const Decl *Item : Definition->decls())
    Fits &= !isa<VarDecl>(Item) || IsLiteral(cast<VarDecl>(Item)->getType());
  return Fits ? Definition : nullptr;
}

/// As opposed to a table of numbers.
static bool isState(const ParmVarDecl &Parameter) {
  return Parameter.getType()->isPointerType() &&
         Parameter.getType()->getPointeeType()->isRecordType();
}

void DeviceFunctions::relaxConstexpr() {
  if (!std::exchange(NeedsRelaxedConstexpr, true) && Source.Ast->getLangOpts().CPlusPlus)
    Source.Preamble +=
        "#if defined(__CUDACC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)\n"
        "#error \"kernels call the C++ library, so nvcc needs --expt-relaxed-constexpr\"\n"
        "#endif\n";
}

void DeviceFunctions::readLibraryFunction(const FunctionDecl &Function, SourceLocation Call,
                                          FunctionFacts &Facts) {
  const std::string Name = plainName(Function);
  if (isFromComplexHeader(Function, Source)) {
    Source.UsesStandardComplex = true;
    describeComplexFunction(Function, Facts);
  } else if (isMathFunction(Function, Source)) {
    Facts.Cost = isIn(QuickMath, Name) ? 1 : 25;
    for (const auto &[Position, Parameter] : llvm::enumerate(Function.parameters()))
      if (Parameter->getType()->isPointerType() &&
          !Parameter->getType()->getPointeeType().isConstQualified())
        Facts.Arguments[Position] = {false, true, true, true, false};
  } else if (Name == "__assert_fail") {
    Facts.MayStop = true;
  } else if (Name == "acc_on_device" || Name == "malloc" || Name == "free") {
    Facts.HasEffects = true;
  } else if (Name == "memcpy" || Name == "memset") {
    Facts.Arguments[0] = {false, true, false, false, false};
  } else if (Function.getBuiltinID() != 0 &&
             support::isOneOf(Name, "addressof __addressof as_const")) {
    Facts.Arguments[0] = {false, false, false, true, true};
    relaxConstexpr();
  } else if (support::isOneOf(Name, "is_constant_evaluated unreachable")) {
    relaxConstexpr();
  } else if (isFromCurand(Function, Source)) {
    if (!std::exchange(UsesCurand, true))
      Source.Preamble += CurandOnBothSides;
    Facts.Cost = 100;
    for (unsigned Position = 0; Position < Function.getNumParams(); ++Position)
      Facts.Arguments[Position] = {true, true, false, isState(*Function.getParamDecl(Position)),
                                   false};
  } else if (adoptLibraryOf(Function, Source)) {
    return;
  } else if (const FunctionDecl *Definition = constexprDefinition(Function)) {
    readCalled(*Definition, Call, Facts);
    relaxConstexpr();
  } else if (Source.Text.isUserCode(Function.getFirstDecl()->getLocation()) &&
             Function.getBuiltinID() == 0) {
    importRoutine(Function, Call, Facts);
  } else {
    Source.Report.error(Call, "'" + Function.getQualifiedNameAsString() +
                                  "' cannot be called on the device");
  }
}

} // namespace acc2cuda::frontend
