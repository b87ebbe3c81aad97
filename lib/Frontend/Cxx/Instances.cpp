#include "Frontend/Cxx/Instances.h"
#include "Frontend/Cxx/Closures.h"
#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Readers/Types.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class Describer {
public:
  Describer(const Directive &Written, Unit &Source, ir::Region &Code)
      : Written(Written), Source(Source), Code(Code) {}

  void run() {
    for (const DeclContext *Scope = Written.Function; Written.Pattern && !Scope->isFileContext();
         Scope = Scope->getParent()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        addFunction(*Function);
      else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        addClass(*Class);
    }
    Code.Instance = llvm::join(Tests, " && ");
    addOwnClass();
  }

private:
  void addFunction(const FunctionDecl &Function) {
    const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
    Definition = Pattern ? Pattern : Definition;
    if (!Pattern || !Function.getTemplateSpecializationArgs() ||
        !Pattern->getDescribedFunctionTemplate())
      return;
    const TemplateParameterList &Parameters =
        *Pattern->getDescribedFunctionTemplate()->getTemplateParameters();
    addAll(Parameters, Function.getTemplateSpecializationArgs()->asArray());
    // The type of an `auto` parameter has no name.
    if (llvm::any_of(Parameters, [](const NamedDecl *Item) { return Item->isImplicit(); }))
      for (const ParmVarDecl *Parameter : Function.parameters())
        if (Parameter->getIdentifier())
          Tests.push_back(
              testOfType("decltype(" + Parameter->getNameAsString() + ")", Parameter->getType()));
  }

  void addClass(const ClassTemplateSpecializationDecl &Class) {
    const auto From = Class.getInstantiatedFrom();
    if (From.isNull())
      return;
    const auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl *>(From);
    const TemplateParameterList *Parameters = Partial ? Partial->getTemplateParameters()
                                                      : Class.getSpecializedTemplate()
                                                            ->getTemplatedDecl()
                                                            ->getDefinition()
                                                            ->getDescribedClassTemplate()
                                                            ->getTemplateParameters();
    // A definition outside the class has names of its own for them.
    for (unsigned List = 0; Definition && List < Definition->getNumTemplateParameterLists(); ++List)
      if (const TemplateParameterList *Own = Definition->getTemplateParameterList(List);
          Own->size() != 0 && Own->getDepth() == Parameters->getDepth())
        Parameters = Own;
    addAll(*Parameters, Class.getTemplateInstantiationArgs().asArray());
  }

  void addAll(const TemplateParameterList &Parameters, ArrayRef<TemplateArgument> Arguments) {
    for (const auto &[Parameter, Argument] : llvm::zip(Parameters, Arguments)) {
      const std::string Name = Parameter->getNameAsString();
      if (Name.empty() || Parameter->isImplicit())
        continue;
      if (Argument.getKind() == TemplateArgument::Type)
        addType(Name, Argument.getAsType());
      else if (Argument.getKind() == TemplateArgument::Integral)
        addNumber(Name, Argument);
      else if (Argument.getKind() == TemplateArgument::Pack)
        Tests.push_back("sizeof...(" + Name + ") == " + std::to_string(Argument.pack_size()));
    }
  }

  void addNumber(const std::string &Name, const TemplateArgument &Argument) {
    const QualType Ty = Argument.getIntegralType();
    const std::string Spelling = Ty->isEnumeralType() && !isEarly(Ty, Written, Source)
                                     ? "long long"
                                     : readType(Ty, *Source.Ast).Name;
    const std::string Value = literal(APValue(Argument.getAsIntegral()));
    Tests.push_back((Ty->isEnumeralType() ? "(long long)" : "") + Name + " == " + Value);
    Code.LocalDeclarations.push_back(
        {"", "[[maybe_unused]] constexpr auto " + Name + " = (" + Spelling + ")" + Value + ";"});
  }

  void addType(const std::string &Name, QualType Ty) {
    Tests.push_back(testOfType(Name, Ty));
    if (isEarly(Ty, Written, Source))
      Code.LocalDeclarations.push_back(
          {"", "typedef " + readType(Ty, *Source.Ast).declare(Name + " [[maybe_unused]]") + ";"});
    else if (!passedLambda(Ty, Written))
      addLateType(Ty, Name, Source, Code);
  }

  /// A type that is declared after the template can be told from others only by its shape.
  std::string testOfType(const std::string &Spelling, QualType Ty) const {
    const CXXRecordDecl *Lambda = passedLambda(Ty, Written);
    if (const unsigned Number = Lambda ? exposeClosure(*Lambda, Source) : 0) {
      Source.DefinedLast.insert(&Written);
      return "acc2cuda::ClosureNumber<" + Spelling + "> == " + std::to_string(Number);
    }
    const ir::Type Plain = readType(Ty.getNonReferenceType(), *Source.Ast);
    if (isEarly(Ty, Written, Source))
      return "std::is_same_v<" + Spelling + ", " + readType(Ty, *Source.Ast).onHost().declare("") +
             ">";
    return "acc2cuda::ShapeOf<" + Spelling +
           "> == " + std::to_string(Ty.getNonReferenceType()->isRecordType() ? Plain.Size : 0);
  }

  /// Kernels stand before the class whose body holds their region.
  void addOwnClass() {
    const DeclContext *Scope = Written.Function;
    while (!Scope->isFileContext() &&
           !(isa<CXXRecordDecl>(Scope) && !cast<CXXRecordDecl>(Scope)->isLambda()))
      Scope = Scope->getParent();
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    const QualType Ty = Class ? Source.Ast->getCanonicalTagType(Class) : QualType();
    if (Class && Written.is(Compute) && Class->getIdentifier() && !isEarly(Ty, Written, Source))
      addLateType(Ty, Class->getNameAsString(), Source, Code);
  }

  const Directive &Written;
  Unit &Source;
  ir::Region &Code;
  /// The text of the innermost function that is an instance.
  const FunctionDecl *Definition = nullptr;
  std::vector<std::string> Tests;
};

} // namespace

bool isEarly(QualType Ty, const Directive &Written, const Unit &Source) {
  Ty = Ty.getCanonicalType();
  if (!Ty->getPointeeType().isNull() || Ty->isArrayType())
    return isEarly(Ty->isArrayType() ? Source.Ast->getBaseElementType(Ty) : Ty->getPointeeType(),
                   Written, Source);
  const TagDecl *Tag = Ty->getAsTagDecl();
  if (!Tag)
    return !Ty->isFunctionType();
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  const auto IsEarlyArgument = [&](const TemplateArgument &Item) {
    return Item.getKind() != TemplateArgument::Type || isEarly(Item.getAsType(), Written, Source);
  };
  const Decl *Text = Class && Class->getTemplateInstantiationPattern()
                         ? Class->getTemplateInstantiationPattern()
                         : Tag;
  const Decl *Start = Written.Outermost ? Written.Outermost : Written.Pattern->Function;
  return !Tag->getParentFunctionOrMethod() && Tag->hasNameForLinkage() &&
         Source.isBefore(Text->getEndLoc(), Start->getBeginLoc()) &&
         (!Class || llvm::all_of(Class->getTemplateArgs().asArray(), IsEarlyArgument));
}

void describeInstance(const Directive &Written, Unit &Source, ir::Region &Code) {
  Describer(Written, Source, Code).run();
}

} // namespace acc2cuda::frontend
