#include "LowerC/LowerArrays.h"
#include "Frontend/Readers/Types.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

std::string lengthOfParameter(const ParmVarDecl &Parameter, const Unit &Source) {
  const VariableArrayType *Array = Source.Ast->getAsVariableArrayType(Parameter.getOriginalType());
  const bool HasDirectives = llvm::any_of(Source.Directives, [&](const Directive &Written) {
    return Written.Function == Parameter.getDeclContext();
  });
  return Array && Array->getSizeExpr() && HasDirectives && !Source.Ast->getLangOpts().CPlusPlus
             ? "acc2cuda_length_" + Source.Text.nameOf(Parameter)
             : "";
}

/// Declares the parameter again, from the untyped pointer \p Passed.
static std::string withShape(const ParmVarDecl &Parameter, const std::string &Passed,
                             bool IsOnDevice, const Unit &Source) {
  std::vector<std::string> Lengths;
  QualType Row = Parameter.getType()->getPointeeType();
  for (; Row->isVariablyModifiedType() && Row->isArrayType();
       Row = Source.Ast->getAsArrayType(Row)->getElementType()) {
    const VariableArrayType *Array = Source.Ast->getAsVariableArrayType(Row);
    Lengths.push_back(Array
                          ? Source.Text.tokensOf(Array->getSizeExpr()->getSourceRange())
                          : std::to_string(Source.Ast->getAsConstantArrayType(Row)->getSExtSize()));
  }
  const ir::Type Element = readType(Row, *Source.Ast).onHost();
  const std::string Name = Source.Text.nameOf(Parameter);
  if (!IsOnDevice) {
    const std::string Qualifier = Parameter.getType().isRestrictQualified() ? "__restrict__ " : "";
    return " " + Element.declare("(*" + Qualifier + Name + ")[" + llvm::join(Lengths, "][") + "]") +
           " = (__typeof__(" + Name + "))" + Passed + ";";
  }
  std::vector<std::string> Strides{"sizeof(" + Element.declare("") + ")"};
  for (const std::string &Length : llvm::reverse(Lengths))
    Strides.insert(Strides.begin(), Strides.front() + " * (" + Length + ")");
  Strides.pop_back();
  return " const acc2cuda::Varying<" + Element.declare("") + ", " + std::to_string(Lengths.size()) +
         "> " + Name + "{" + Passed + ", {" + llvm::join(Strides, ", ") + "}};";
}

void lowerArrayParameters(const FunctionDecl &Function, Unit &Source) {
  const bool IsDefinition = Function.doesThisDeclarationHaveABody();
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    const std::string Passed =
        IsDefinition ? "acc2cuda_rows_" + Source.Text.nameOf(*Parameter) : "";
    const bool HasRows = Parameter->getType().getCanonicalType()->isVariablyModifiedType();
    if (HasRows)
      Source.Text.replace(Parameter->getSourceRange(), "const void *" + Passed);
    if (!IsDefinition)
      continue;
    Source.LateEdits.emplace_back([&Source, &Function, Parameter, Passed, HasRows] {
      std::string Text =
          HasRows ? withShape(*Parameter, Passed, Source.OnDevice.count(&Function) != 0, Source)
                  : "";
      if (const std::string Length = lengthOfParameter(*Parameter, Source); !Length.empty())
        Text +=
            " [[maybe_unused]] const long long " + Length + " = " +
            Source.Text.tokensOf(Source.Ast->getAsVariableArrayType(Parameter->getOriginalType())
                                     ->getSizeExpr()
                                     ->getSourceRange()) +
            ";";
      if (!Text.empty())
        Source.Text.wrap(Function.getBody()->getBeginLoc(), "", Text);
    });
  }
}

} // namespace acc2cuda::frontend
