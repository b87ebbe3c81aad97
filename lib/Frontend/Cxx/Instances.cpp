#include "Frontend/Cxx/Instances.h"
#include "Frontend/Cxx/Closures.h"
#include "Frontend/Cxx/LateTypes.h"
#include "Frontend/Cxx/LocalTypes.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::uint64_t shapeOf(QualType Ty, const ASTContext &Ast) {
  Ty = Ty.getNonReferenceType();
  return Ty->isRecordType() ? readType(Ty, Ast).Size : 0;
}

namespace {

class Describer {
public:
  Describer(const Directive &Written, Unit &Source, ir::Region &Code)
      : Written(Written), Source(Source), Code(Code), Own(Source.Instances[&Written]) {}

  void run() {
    for (const DeclContext *Scope = Written.Function; Written.Pattern && !Scope->isFileContext();
         Scope = Scope->getLexicalParent()->isRecord() ? Scope->getLexicalParent()
                                                       : Scope->getParent()) {
      if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
        addFunction(*Function);
      else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        addClass(*Class);
    }
    Code.Instance = llvm::join(Tests, " && ");
    addOwnClass();
    addOtherInstances();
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
        addPack(*Parameter, Argument);
    }
  }

  void addPack(const NamedDecl &Parameter, const TemplateArgument &Pack) {
    const std::string Name = Parameter.getNameAsString();
    Tests.push_back("sizeof...(" + Name + ") == " + std::to_string(Pack.pack_size()));
    if (!isa<TemplateTypeParmDecl>(Parameter))
      return;
    Own.Names.push_back(Name + "...");
    for (const TemplateArgument &Item : Pack.pack_elements())
      Own.Types.emplace_back(Item.getAsType(), InstanceTypes::Untested);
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
  std::string testOfType(const std::string &Spelling, QualType Ty) {
    Own.Names.push_back(Spelling);
    Own.Types.emplace_back(Ty, InstanceTypes::ByName);
    const CXXRecordDecl *Lambda = passedLambda(Ty, Written);
    if (const unsigned Number = Lambda ? exposeClosure(*Lambda, Source) : 0) {
      Source.DefinedLast.insert(&Written);
      return "acc2cuda::ClosureNumber<" + Spelling + "> == " + std::to_string(Number);
    }
    if (isEarly(Ty, Written, Source))
      return "std::is_same_v<" + Spelling + ", " + readType(Ty, *Source.Ast).onHost().declare("") +
             ">";
    Own.Types.back().second = InstanceTypes::ByShape;
    return "acc2cuda::ShapeOf<" + Spelling + "> == " + std::to_string(shapeOf(Ty, *Source.Ast));
  }

  /// Kernels stand before the classes whose bodies hold their region, as a member or as a friend.
  void addOwnClass() {
    llvm::SetVector<const DeclContext *> Scopes;
    Scopes.insert(Written.Function);
    for (std::size_t Next = 0; Next < Scopes.size() && Written.is(Compute); ++Next) {
      const DeclContext *Scope = Scopes[Next];
      const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
      const QualType Ty = Class ? Source.Ast->getCanonicalTagType(Class) : QualType();
      if (Class && Class->getIdentifier() && !isEarly(Ty, Written, Source))
        addLateType(Ty, Class->getNameAsString(), Source, Code);
      if (!Scope->isFileContext())
        Scopes.insert_range(std::array{Scope->getParent(), Scope->getLexicalParent()});
    }
  }

  /// Likewise for other instances of such a class, as in `assign(const Matrix<float> &other)`.
  void addOtherInstances() {
    forEachNode(Written.is(Compute) ? &Written.statement() : nullptr, [&](const Stmt &Node) {
      const VarDecl *Var = isa<DeclRefExpr>(Node) ? variableIn(cast<Expr>(&Node)) : nullptr;
      const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
          Var ? innermostOf(Var->getType())->getAsTagDecl() : nullptr);
      const auto IsSibling = [&](const TagDecl *Late) {
        return isa<ClassTemplateSpecializationDecl>(Late) &&
               Late->getDeclName() == Class->getDeclName();
      };
      if (!Class || !Var->hasLocalStorage() ||
          !Source.isBefore(Var->getLocation(), Written.Where) ||
          llvm::is_contained(Source.LateTags, Class->getFirstDecl()) ||
          llvm::none_of(Source.LateTags, IsSibling))
        return;
      const QualType Ty = Source.Ast->getCanonicalTagType(Class);
      if (isEarly(Ty, Written, Source))
        return;
      const std::string Alias = Code.freshName("Other" + Class->getNameAsString());
      Code.HostNames += "using " + Alias + " = acc2cuda::Innermost<decltype(" +
                        Source.Text.nameOf(*Var) + ")>;\n";
      addLateType(Ty, Alias, Source, Code);
    });
  }

  const Directive &Written;
  Unit &Source;
  ir::Region &Code;
  InstanceTypes &Own;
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

/// Whether the other instance's types might pass the tests of this one's.
static bool mayBeMistaken(const InstanceTypes &Own, const InstanceTypes &Other,
                          const ASTContext &Ast) {
  bool Differs = false;
  const bool Passes =
      llvm::equal(Own.Types, Other.Types, [&](const auto &Mine, const auto &Theirs) {
        const bool IsSame = Ast.hasSameType(Mine.first, Theirs.first);
        Differs |= !IsSame;
        // An acc2cuda::closure is larger than its lambda.
        const CXXRecordDecl *Class = Theirs.first.getNonReferenceType()->getAsCXXRecordDecl();
        return IsSame || Mine.second == InstanceTypes::Untested ||
               (Mine.second == InstanceTypes::ByShape &&
                ((Class && Class->isLambda()) ||
                 shapeOf(Mine.first, Ast) == shapeOf(Theirs.first, Ast)));
      });
  return Passes && Differs;
}

void numberInstances(std::map<const Directive *, ir::Region &> &Regions, Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  std::map<std::string, unsigned> Numbers;
  for (const Directive &Written : Source.Directives) {
    const auto Found = Regions.find(&Written);
    if (!Written.Pattern || Found == Regions.end())
      continue;
    ir::Region &Code = Found->second;
    const InstanceTypes &Own = Source.Instances[&Written];
    const auto IsRival = [&](const auto &Item) {
      return Item.first->Pattern == Written.Pattern && mayBeMistaken(Own, Item.second, Ast);
    };
    const bool OwnsData = llvm::any_of(
        Code.Clauses, [](const ir::DataClause &Item) { return !Item.Var->Owned.empty(); });
    if ((!Written.is(Compute) && !OwnsData) || llvm::none_of(Source.Instances, IsRival))
      continue;
    std::vector<std::string> Types;
    for (const QualType Ty : llvm::make_first_range(Own.Types)) {
      const TagDecl *Tag = innermostOf(Ty)->getAsTagDecl();
      const bool IsMoved = Tag && !movedName(*Tag).empty();
      if (!IsMoved && !canNameLast(Ty, Ast) && !Source.Report.hasErrors())
        Source.Report.error(Written.Where,
                            "two instances of this template cannot be told apart "
                            "here; make the types that they use public and not local");
      Types.push_back(IsMoved ? readType(Ty, Ast).declare("") : declareFully(Ty, "", Ast));
    }
    const std::string List = llvm::join(Types, ", ");
    const auto [Entry, IsNew] = Numbers.emplace(List, Numbers.size() + 1);
    const std::string Number = std::to_string(Entry->second);
    if (IsNew)
      Source.Epilogue += "template <> struct acc2cuda::Instance<" + List +
                         "> : acc2cuda::Numbered<" + Number + "> {};\n";
    Code.Instance +=
        " && acc2cuda::Instance<" + llvm::join(Own.Names, ", ") + ">::value == " + Number;
  }
}

void describeInstance(const Directive &Written, Unit &Source, ir::Region &Code) {
  Describer(Written, Source, Code).run();
}

} // namespace acc2cuda::frontend
