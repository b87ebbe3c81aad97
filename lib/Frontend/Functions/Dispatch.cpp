#include "Frontend/Functions/Dispatch.h"

#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Readers/Types.h"
#include "IR/Builders.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/VTableBuilder.h"
#include "llvm/Support/xxhash.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

/// Shows all of the user's code, with the instances of templates, to two functions.
struct Survey final : ConstDynamicRecursiveASTVisitor {
  Survey(const Unit &Source, llvm::function_ref<void(const Decl &)> OnDecl,
         llvm::function_ref<void(const Stmt &)> OnStmt)
      : Source(Source), OnDecl(OnDecl), OnStmt(OnStmt) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }
  bool VisitDecl(const Decl *Node) override { return OnDecl(*Node), true; }
  bool VisitStmt(const Stmt *Node) override { return OnStmt(*Node), true; }

  const Unit &Source;
  llvm::function_ref<void(const Decl &)> OnDecl;
  llvm::function_ref<void(const Stmt &)> OnStmt;
};

} // namespace

static void visitProgram(const Unit &Source, llvm::function_ref<void(const Decl &)> OnDecl,
                         llvm::function_ref<void(const Stmt &)> OnStmt) {
  Survey(Source, OnDecl, OnStmt).TraverseDecl(Source.Ast->getTranslationUnitDecl());
}

static llvm::SetVector<const FunctionDecl *> addressedFunctions(const Routines &Declared,
                                                                const Unit &Source) {
  llvm::SetVector<const FunctionDecl *> Found;
  std::set<const Stmt *> Callees;
  const auto Add = [&](const Decl *Item) {
    const auto *Function = dyn_cast<FunctionDecl>(Item);
    if (Function && !Function->isDependentContext() && Function->getIdentifier() &&
        !Function->getParentFunctionOrMethod())
      Found.insert(Function->getCanonicalDecl());
  };
  visitProgram(
      Source,
      [&](const Decl &Item) {
        if (const auto *Function = dyn_cast<FunctionDecl>(&Item);
            Function && Function->isExternallyVisible() && Function->isDefined() &&
            !Function->isInlined() && Declared.directiveOf(*Function))
          Add(Function);
      },
      [&](const Stmt &Node) {
        if (const auto *Call = dyn_cast<CallExpr>(&Node))
          Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
        if (const auto *Use = dyn_cast<DeclRefExpr>(&Node);
            Use && Callees.count(Use) == 0 && Use->isNonOdrUse() == NOUR_None)
          Add(Use->getDecl());
      });
  return Found;
}

static bool pointsToCode(const Expr &Pointer) {
  return Pointer.getType()->isFunctionPointerType() ||
         Pointer.getType()->isMemberFunctionPointerType();
}

static bool needsObject(const FunctionDecl &Function) {
  return isa<CXXMethodDecl>(Function) &&
         cast<CXXMethodDecl>(Function).isImplicitObjectMemberFunction();
}

const Expr *pointerCalledBy(const CallExpr &Call) {
  const auto *Pair = dyn_cast<BinaryOperator>(Call.getCallee()->IgnoreParens());
  const Expr *Pointer = Pair && Pair->isPtrMemOp() ? Pair->getRHS() : Call.getCallee();
  return pointsToCode(*Pointer) ? Pointer : nullptr;
}

bool comparesFunctions(const Stmt &Node, const Unit &Source) {
  const auto *Test = dyn_cast<BinaryOperator>(&Node);
  return Test && Test->isComparisonOp() &&
         llvm::all_of(std::array{Test->getLHS(), Test->getRHS()}, [&](const Expr *Side) {
           return pointsToCode(*Side) &&
                  Side->IgnoreParenCasts()->isNullPointerConstant(
                      *Source.Ast, Expr::NPC_ValueDependentIsNull) == Expr::NPCK_NotNull;
         });
}

std::vector<const FunctionDecl *> candidatesFor(const Stmt &Node, const Routines &Declared,
                                                const Unit &Source) {
  const Expr *Value = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&Node);
      Call && (!Call->getDirectCallee() || isa<BinaryOperator>(Call->getCallee()->IgnoreParens())))
    Value = pointerCalledBy(*Call);
  else if (comparesFunctions(Node, Source))
    Value = cast<BinaryOperator>(Node).getLHS();
  if (!Value)
    return {};
  const QualType Pointer = Value->getType();
  if (!Source.AddressedFunctions)
    Source.AddressedFunctions = addressedFunctions(Declared, Source);
  const ASTContext &Ast = *Source.Ast;
  std::vector<const FunctionDecl *> Found;
  llvm::copy_if(
      *Source.AddressedFunctions, std::back_inserter(Found), [&](const FunctionDecl *Function) {
        const QualType Ty = Function->getMostRecentDecl()->getType();
        return needsObject(*Function) == Pointer->isMemberPointerType() &&
               Ty->isFunctionProtoType() && Pointer->getPointeeType()->isFunctionProtoType() &&
               Ast.hasSameFunctionTypeIgnoringExceptionSpec(Ty, Pointer->getPointeeType());
      });
  return Found;
}

static std::string nameWithArguments(const FunctionDecl &Function) {
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

std::string signatureOf(const FunctionDecl &Function) {
  return nameWithArguments(Function) + " " +
         Function.getMostRecentDecl()->getType().getCanonicalType().getAsString();
}

std::string hostNameOf(const FunctionDecl &Function) {
  return "acc2cuda_host_" + originalName(Function);
}

std::optional<BasePlace> placeOfBase(const CXXRecordDecl &Base, const CXXRecordDecl &Class) {
  ASTContext &Ast = Class.getASTContext();
  if (!Base.hasDefinition() || !Base.isPolymorphic())
    return std::nullopt;
  CharUnits Offset;
  if (!declaresSameEntity(&Base, &Class)) {
    CXXBasePaths Paths;
    if (!Class.isDerivedFrom(&Base, Paths) || Paths.getDetectedVirtual() ||
        std::next(Paths.begin()) != Paths.end() || Paths.front().Access != AS_public)
      return std::nullopt;
    for (const CXXBasePathElement &Step : Paths.front())
      Offset += Ast.getASTRecordLayout(Step.Class)
                    .getBaseClassOffset(Step.Base->getType()->getAsCXXRecordDecl());
  }
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(Ast.getVTableContext())->getVTableLayout(&Class);
  const auto [Part, Entry] = Layout.getAddressPoint({Base.getDefinition(), Offset});
  return BasePlace{
      Offset.getQuantity(),
      static_cast<std::int64_t>((Layout.getVTableOffset(Part) + Entry) * sizeof(void *))};
}

bool Dispatcher::wrapPointer(const Expr &Pointer, const std::string &Before,
                             const std::string &After) {
  const SourceRange Range = Pointer.getSourceRange();
  const QualType Ty = Pointer.getType()->getPointeeType();
  if (!Source.Text.isUserCode(Range.getBegin()) || !Ty->isFunctionProtoType() ||
      (Source.Ast->getLangOpts().CPlusPlus && !canNameLast(Ty, *Source.Ast)))
    return false;
  if (Edited.emplace(Range.getBegin(), Range.getEnd()).second)
    Source.Text.wrap(Range, Before, After);
  return HasPointerCalls = true;
}

bool Dispatcher::takePointerCall(const CallExpr &Call) {
  return wrapPointer(*pointerCalledBy(Call), "acc2cuda::target(",
                     ", {" + Source.placeOf(Call.getCallee()->getBeginLoc()) + "})");
}

bool Dispatcher::takeComparison(const BinaryOperator &Test) {
  HasComparisons = true;
  return wrapPointer(*Test.getLHS(), "acc2cuda::comparable(", ")") &&
         wrapPointer(*Test.getRHS(), "acc2cuda::comparable(", ")");
}

static const FunctionDecl *textOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return (Pattern ? Pattern : &Function)->getFirstDecl();
}

void Dispatcher::survey() {
  visitProgram(
      Source,
      [&](const Decl &Item) {
        const auto *Class = dyn_cast<CXXRecordDecl>(&Item);
        if (Class && Class->isThisDeclarationADefinition() && !Class->isDependentContext() &&
            !Class->isInjectedClassName() && Class->isPolymorphic() && !Class->isAbstract() &&
            canNameLast(Source.Ast->getCanonicalTagType(Class), *Source.Ast) &&
            !llvm::is_contained(Classes, Class))
          Classes.push_back(Class);
      },
      [&](const Stmt &Node) {
        if (const auto *Call = dyn_cast<CallExpr>(&Node); Call && !Call->isInstantiationDependent())
          Named[Call->getRParenLoc()].insert(
              Call->getDirectCallee() ? textOf(*Call->getDirectCallee()) : nullptr);
      });
}

/// Gives the class a plain member with the same parameters, and returns its name.
std::string Dispatcher::addSibling(const CXXMethodDecl &Written) {
  const bool IsNew = Patterns.insert(&Written);
  const std::string Number = std::to_string(llvm::find(Patterns, &Written) - Patterns.begin() + 1);
  const std::string Name =
      (Written.getIdentifier() ? Written.getNameAsString() : "call") + "_dispatched" + Number;
  if (!IsNew)
    return Name;
  const auto Declare = [&](QualType Ty, const std::string &Declarator) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Ty.print(Out, Source.Ast->getPrintingPolicy(), Declarator);
    return Text;
  };
  std::vector<std::string> Parameters;
  std::vector<std::string> Arguments{"this"};
  for (const ParmVarDecl *Parameter : Written.parameters()) {
    const std::string Own = "acc2cuda_" + std::to_string(Arguments.size());
    Parameters.push_back(Declare(Parameter->getType(), Own) +
                         (Parameter->hasDefaultArg()
                              ? " = " + Source.Text.tokensOf(Parameter->getDefaultArgRange())
                              : ""));
    Arguments.push_back("static_cast<decltype(" + Own + ") &&>(" + Own + ")");
  }
  const std::string Result = Declare(Written.getReturnType(), "");
  Source.Text.wrap(Written.getParent()->getBraceRange().getEnd(),
                   "public: __host__ __device__ auto " + Name + "(" + llvm::join(Parameters, ", ") +
                       ")" + (Written.isConst() ? " const" : "") + " -> " + Result +
                       " { return ACC2CUDA_BY_SIDE((acc2cuda::dispatch<" + Number + ", " + Result +
                       ">(" + llvm::join(Arguments, ", ") + ")), this->" +
                       Written.getNameAsString() + "(" +
                       llvm::join(llvm::drop_begin(Arguments), ", ") + ")); } ",
                   "");
  return Name;
}

/// nvcc gives unnamed namespaces names of its own, so the symbol of a table in one cannot be known.
static void nameNamespaces(Unit &Source) {
  const ArrayRef<Token> Tokens = Source.Text.tokens();
  const std::string Name = "namespace acc2cuda_file_" +
                           llvm::utohexstr(llvm::xxh3_64bits(Source.Text.spellingsOf(
                               {Tokens.front().getLocation(), Tokens.back().getLocation()})));
  std::vector<TextChange> Changes;
  bool IsInline = false;
  for (const auto &[Word, Next] : llvm::zip(Tokens, Tokens.drop_front())) {
    if (Word.is(tok::kw_namespace) && Next.is(tok::l_brace) &&
        !Source.Again.expandMacrosAt(Word.getLocation()))
      Changes.push_back(
          {Source.Text.bytesOf(Word.getLocation()), (IsInline ? "" : "inline ") + Name});
    IsInline = Word.is(tok::kw_inline);
  }
  if (!Changes.empty())
    Source.Again.change(Changes);
}

std::string Dispatcher::takeVirtualCall(const CallExpr &Call) {
  if (Named.empty())
    survey();
  const auto &Method = cast<CXXMethodDecl>(*Call.getDirectCallee());
  const auto &Written = cast<CXXMethodDecl>(*textOf(Method));
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  const bool HasName = Member ? Member->getMemberLoc().isValid() && !isa<CXXDestructorDecl>(Method)
                              : Method.getOverloadedOperator() == OO_Call;
  if (!HasName || Method.isVariadic() || Method.getRefQualifier() == RQ_RValue ||
      !Source.Text.isUserCode(Call.getRParenLoc()) ||
      !Source.Text.isUserCode(Written.getLocation()) || Named[Call.getRParenLoc()].size() > 1 ||
      !canNameLast(Method.getFunctionObjectParameterType(), *Source.Ast))
    return "";
  const std::string Name = addSibling(Written);
  if (Member) {
    // The name of an operator has several tokens.
    const SourceRange Words = Member->getMemberNameInfo().getSourceRange();
    Source.Text.rename(Words.getBegin(), Name);
    for (SourceLocation Next = Words.getBegin(); Next != Words.getEnd();)
      Source.Text.rename(Next = Source.Text.tokenAfter(Next), "");
  } else if (Edited.emplace(Call.getBeginLoc(), Call.getEndLoc()).second) {
    Source.Text.wrap(Call.getArg(0)->getSourceRange(), "", "." + Name);
  }
  Methods.insert(&Method);
  addTables(*Method.getParent());
  return Name;
}

bool Dispatcher::takeDeletion(const CXXDeleteExpr &Delete) {
  if (Named.empty())
    survey();
  const SourceRange Range = Delete.getArgument()->getSourceRange();
  if (!Source.Text.isUserCode(Range.getBegin()) ||
      !Delete.getArgument()->IgnoreImpCasts()->getType()->isPointerType())
    return false;
  if (Edited.emplace(Delete.getBeginLoc(), Delete.getEndLoc()).second)
    Source.Text.wrap(Range, "acc2cuda::ownObject(",
                     ", {" + Source.placeOf(Range.getBegin()) + "})");
  Deleted.insert(Delete.getDestroyedType()->getAsCXXRecordDecl());
  addTables(*Delete.getDestroyedType()->getAsCXXRecordDecl());
  return true;
}

void Dispatcher::addTables(const CXXRecordDecl &Base) {
  for (const CXXRecordDecl *Class : Classes) {
    const std::string Table = "acc2cuda_table" + std::to_string(Source.VirtualTables.size() + 1);
    if (!placeOfBase(Base, *Class) || !Source.VirtualTables.try_emplace(Class, Table).second)
      continue;
    if (!Class->isExternallyVisible())
      nameNamespaces(Source);
    std::string Symbol;
    llvm::raw_string_ostream Out(Symbol);
    std::unique_ptr<MangleContext>(Source.Ast->createMangleContext())->mangleCXXVTable(Class, Out);
    Source.Preamble += "ACC2CUDA_VIRTUAL_TABLE(" + Table + ", " + ir::quoted(Symbol) + ");\n";
  }
}

std::string Dispatcher::pointerCases(const FunctionDecl &Target, unsigned Number) {
  const ASTContext &Ast = *Source.Ast;
  const QualType Ty =
      Ast.getFunctionTypeWithExceptionSpec(Target.getMostRecentDecl()->getType(), {});
  const bool IsMember = needsObject(Target);
  const QualType Pointer =
      IsMember ? Ast.getMemberPointerType(Ty, std::nullopt, cast<CXXMethodDecl>(Target).getParent())
               : Ast.getPointerType(Ty);
  const std::string Cast =
      (IsMember ? "acc2cuda::codeOf<" : "static_cast<") + declareFully(Pointer, "", Ast) + ">";
  const std::string Name =
      (IsMember ? "&::" : "::") +
      (Ast.getLangOpts().CPlusPlus ? nameWithArguments(Target) : Source.Text.nameOf(Target));
  const std::string Address = "acc2cuda_function" + std::to_string(Number);
  const bool IsMath = isMathFunction(Target, Source);
  Source.Epilogue +=
      "ACC2CUDA_HOST_ADDRESS(" + Address + ", " +
      (Source.HostText && !IsMath ? "&" + hostNameOf(Target) : Cast + "(" + Name + ")") + ");\n";
  const std::string Test = "    if ((void *)Pointer == " + Address;
  const std::string Head = "  if constexpr (std::is_convertible_v<Function *, " +
                           (IsMember ? "Method *" : declareFully(Pointer, "", Ast)) + ">) {\n";
  if (Source.Again.HostOnly.count(signatureOf(Target)) != 0)
    return Head + Test + " && Call)\n      Call->stop(" +
           ir::quoted("a kernel called '" + originalName(Target) +
                      "', which cannot run on the device") +
           ");\n  }\n";
  // The library's function may have no address on the device.
  const std::string Own = IsMath ? "[](auto... Values) { return " + Name + "(Values...); }" : Name;
  return Head + "    const auto Own = (Function *)" + Cast + "(" + Own + ");\n" + Test +
         " || Pointer == Own)\n      return Own;\n  }\n";
}

std::string Dispatcher::copyCases() const {
  std::string Text;
  for (const FunctionDecl *Target : Source.PointerTargets)
    if (Source.HostText && !isMathFunction(*Target, Source) &&
        Source.Again.HostOnly.count(signatureOf(*Target)) == 0)
      Text += "  if ((void *)Pointer == (void *)&" + hostNameOf(*Target) +
              ")\n    return (Function *)(void *)::" + Source.Text.nameOf(*Target) + ";\n";
  return Text;
}

std::string Dispatcher::virtualCases(const CXXMethodDecl &Method) const {
  const ASTContext &Ast = *Source.Ast;
  const auto NameOf = [&](const CXXRecordDecl &Class) {
    return "::" + declareFully(Ast.getCanonicalTagType(&Class), "", Ast);
  };
  const CXXRecordDecl &Base = *Method.getParent();
  const std::string Call = Method.getNameAsString() + "(static_cast<Arguments &&>(Values)...);\n";
  std::string Text = "  if constexpr (Number == " +
                     std::to_string(llvm::find(Patterns, textOf(Method)) - Patterns.begin() + 1) +
                     " && std::is_same_v<std::remove_const_t<Object>, " + NameOf(Base) + ">) {\n";
  for (const auto &[Class, Table] : Source.VirtualTables)
    if (const std::optional<BasePlace> Place = placeOfBase(Base, *Class);
        Place && Method.getCorrespondingMethodInClass(Class)->isDefined())
      Text += "    if (hasTable(Self, " + Table + ", " + std::to_string(Place->InTable) +
              "))\n      return asDerived<" + NameOf(*Class) + ">(Self)->" +
              NameOf(*Method.getCorrespondingMethodInClass(Class)->getParent()) + "::" + Call;
  const bool MayBeOwn = llvm::any_of(MadeOnDevice, [&](const CXXRecordDecl *Class) {
    return declaresSameEntity(Class, &Base) || Class->isDerivedFrom(&Base);
  });
  return Text +
         (MayBeOwn ? "    return Self->" + Call
                   : "    library::At(" + Source.placeOf(Method.getLocation()) + ").stop(" +
                         ir::quoted("a kernel called '" + Method.getQualifiedNameAsString() +
                                    "' on an object of a class that its file does not define") +
                         ");\n") +
         "  }\n";
}

void Dispatcher::finish() {
  std::string Cases;
  for (const auto &[Position, Target] : llvm::enumerate(Source.PointerTargets))
    Cases += pointerCases(*Target, Position + 1);
  if (HasPointerCalls)
    Source.Epilogue +=
        "template <typename Function>\n"
        "__device__ Function *acc2cuda::targetOnDevice(Function *Pointer, "
        "library::At *Call) {\n" +
        Cases +
        "  if (Call)\n    Call->stop(\"a kernel called a pointer to no function that its file "
        "knows\");\n  return Pointer;\n}\n";
  if (HasComparisons)
    Source.Epilogue += "template <typename Function>\n"
                       "Function *acc2cuda::copyOnHost(Function *Pointer) {\n" +
                       copyCases() + "  return Pointer;\n}\n";
  Cases.clear();
  for (const CXXMethodDecl *Method : Methods)
    Cases += virtualCases(*Method);
  if (!Cases.empty())
    Source.Epilogue +=
        "template <int Number, typename Result, typename Object, typename... Arguments>\n"
        "__device__ Result acc2cuda::dispatch([[maybe_unused]] Object *Self, [[maybe_unused]] "
        "Arguments &&...Values) {\n" +
        Cases + "  __builtin_unreachable();\n}\n";
  if (Deleted.empty())
    return;
  Source.Epilogue +=
      "template <typename Object>\n"
      "__device__ bool acc2cuda::isOfHost([[maybe_unused]] Object *Self) {\n  return false";
  for (const CXXRecordDecl *Base : Deleted)
    for (const auto &[Class, Table] : Source.VirtualTables)
      if (const std::optional<BasePlace> Place = placeOfBase(*Base, *Class))
        Source.Epilogue +=
            " || hasTable(Self, " + Table + ", " + std::to_string(Place->InTable) + ")";
  Source.Epilogue += ";\n}\n";
}

} // namespace acc2cuda::frontend
