#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Functions/NarrowSubscripts.h"

#include "Frontend/Clauses/InnerPointers.h"
#include "Frontend/Cxx/Functors.h"
#include "Frontend/Functions/Libraries.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Readers/ExprReader.h"
#include "IR/Module.h"
#include "Source/Syntax.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::string pathOf(const VarDecl &Var, const Unit &Source) {
  return "::" + (Source.Ast->getLangOpts().CPlusPlus ? fullName(Var) : Source.Text.nameOf(Var));
}

const FunctionDecl *userDefinition(const FunctionDecl &Function, const Unit &Source) {
  const FunctionDecl *Definition = Function.getDefinition();
  return Definition && Source.Text.isUserCode(Definition->getLocation()) ? Definition : nullptr;
}

/// What the simulator's linker misses if the routine's own file does not make device code of it.
static std::string markOf(const FunctionDecl &Routine) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Routine.getDeclContext());
  return Routine.getIdentifier() ? originalName(Routine)
                                 : (Class ? Class->getNameAsString() : "operator");
}

void DeviceFunctions::importRoutine(const FunctionDecl &Function, SourceLocation Call,
                                    FunctionFacts &Facts) {
  const std::string Name = "'" + originalName(Function) + "'";
  const Directive *Written = Declared.directiveOf(Function);
  if (!Written)
    Source.Report.nonStandard(Call,
                              "calling " + Name + " of another file with no 'routine' directive");
  else if (Written->find(ClauseKind::Worker) || Written->find(ClauseKind::Vector))
    Source.Report.remark(Source.Report.locate(Call),
                         "the loops of " + Name + " are sequential, since it is in another file");
  for (const auto &[Position, Parameter] : llvm::enumerate(Function.parameters()))
    if (const QualType Target = Parameter->getType()->getPointeeType(); !Target.isNull())
      Facts.Arguments[Position].Writes = !Target.isConstant(*Source.Ast);
  Facts.IsExternal = Facts.LoadsPointers = Source.SharesDeviceCode = true;
  Facts.Cost = 100;
  if (Marks.insert("needs " + markOf(Function)).second)
    Source.Epilogue += "ACC2CUDA_NEEDS_ROUTINE(" + markOf(Function) + ")\n";
  Gangs.publishLevel(Function);
  annotate(Function);
}

void DeviceFunctions::exportRoutines() {
  std::set<std::string> Symbols;
  for (const FunctionDecl *Function : Declared.exported()) {
    require(*Function, Function->getLocation());
    Source.SharesDeviceCode = true;
    Gangs.publishLevel(*Function);
    if (Marks.insert("has " + markOf(*Function)).second)
      Source.Epilogue += "ACC2CUDA_HAS_ROUTINE(" + markOf(*Function) + ")\n";
    std::vector<const VarDecl *> Inputs(Function->param_begin(), Function->param_end());
    for (const GlobalUse &Use : globalsOf(*Function))
      Inputs.push_back(Use.Var);
    std::vector<IndirectCall> Calls = indirectCallsOf(*Function);
    if (!Calls.empty() && isa<CXXMethodDecl>(Function))
      Source.Report.unsupported(Calls.front().Where,
                                "this call in a member that other files may call");
    checkIndirectCalls(Calls, *Function->getBody(), Inputs, Source);
    for (const GlobalUse &Use : globalsOf(*Function))
      if (Symbols.insert(Use.Symbol).second)
        Source.Epilogue +=
            "ACC2CUDA_EARLY static const acc2cuda::ExportedGlobal acc2cuda_exported" +
            std::to_string(Symbols.size()) + "(&" + Use.Symbol + ", " + pathOf(*Use.Var, Source) +
            ");\n";
  }
}

static ArgumentUse useOf(const ir::Variable *Parameter, const ir::Expr &Body,
                         bool WritesElsewhere) {
  ArgumentUse Use{false, false, false, true, false};
  for (const ir::Access &Item : Body.Accesses) {
    if (Item.What.Var != Parameter)
      continue;
    const std::vector<ir::ExprRef> &Subscripts = Item.What.Subscripts;
    if (!Item.What.IsTarget) {
      Use.StaysInElement &= !Item.Writes;
    } else if (!Item.Reads && !Item.Writes) {
      Use = {true, Use.Writes || WritesElsewhere, false, false, true};
    } else {
      Use.StaysInElement &= !Item.What.IsAnywhere && Subscripts.front()->constant() == 0;
      Use.Reads |= Item.Reads && !Use.AlwaysWrites;
      Use.Writes |= Item.Writes;
      Use.AlwaysWrites |= Item.Writes && !Item.IsConditional && Subscripts.size() == 1 &&
                          !Item.What.IsInsideElement;
    }
  }
  Use.AlwaysWrites &= Use.StaysInElement;
  Use.Reads |= !Use.StaysInElement;
  return Use;
}

static void checkGlobal(const VarDecl &Var, const Variables::Outer &Entry, const ir::Expr &Body,
                        Unit &Source) {
  const bool Moves = llvm::any_of(Body.Accesses, [&](const ir::Access &Item) {
    return Item.What.Var == Entry.Var && Item.What.isWholeVariable() &&
           (Item.Writes || Item.TakesAddress);
  });
  if (!Source.Text.isUserCode(Entry.Use) || !Var.isFileVarDecl() ||
      Var.getTLSKind() != VarDecl::TLS_None)
    Source.Report.unsupported(Entry.Use,
                              "using '" + Entry.Var->Name + "' in a function that a region calls");
  else if (Entry.Var->Ty.onHost().innermost().Name != Entry.Var->Ty.innermost().Name)
    Source.Report.unsupported(
        Entry.Use, "global '_Complex' or 'long double' data in a function that a region calls");
  else if (Moves && Entry.Var->Ty.Kind == ir::Type::Pointer)
    Source.Report.unsupported(Entry.Use, "changing the global pointer '" + Entry.Var->Name +
                                             "' on the device");
}

/// The same text then names one variable in each instance.
static bool isOfTemplate(const VarDecl &Var) {
  return Var.getTemplateSpecializationKind() != TSK_Undeclared;
}

std::string DeviceFunctions::symbolFor(const VarDecl &Var) {
  const std::string Path = pathOf(Var, Source);
  if (isOfTemplate(Var)) {
    // nvcc warns of the address, which only tells the instances apart.
    if (Marks.insert("addresses").second)
      Source.Preamble += "#ifdef __CUDACC__\n#pragma nv_diag_suppress 20096\n#endif\n";
    return "ACC2CUDA_SYMBOL_OF(" + Path + ")";
  }
  std::string Symbol = "acc2cuda" + llvm::join(llvm::split(Path, "::"), "_") + "_on_device";
  if (Shadows.emplace(SourceLocation(), Symbol).second)
    Source.Preamble += "static __device__ void *" + Symbol + ";\n";
  return Symbol;
}

GlobalUse DeviceFunctions::redirectDefault(const DeclRefExpr &Use) {
  const VarDecl *Var = variableIn(&Use);
  const QualType Ty = Var->getType();
  const GlobalUse Result{Var,
                         !(Ty->isPointerType() ? Ty->getPointeeType() : Ty).isConstant(*Source.Ast),
                         symbolFor(*Var)};
  redirectUse(Use, Result.Symbol, Ty->isPointerType());
  return Result;
}

void DeviceFunctions::redirectUse(const DeclRefExpr &Use, const std::string &Own, bool IsPointer) {
  const std::string Symbol =
      isOfTemplate(*variableIn(&Use))
          ? "ACC2CUDA_SYMBOL_OF(" + Source.Text.spellingsOf(Use.getSourceRange()) + ")"
          : Own;
  const auto [Entry, IsNew] = Qualifiers.emplace(Use.getLocation(), Symbol);
  if (IsNew)
    Source.LateEdits.emplace_back(
        [&Text = Source.Text, Range = Use.getSourceRange(), Symbol, IsPointer] {
          Text.wrap(Range, IsPointer ? "ACC2CUDA_OWN_POINTER((" : "ACC2CUDA_OWN_COPY((",
                    "), " + Symbol + ")");
        });
  else if (Entry->second != Symbol)
    Source.Report.unsupported(
        Use.getBeginLoc(),
        "a static member whose class differs between the instances of its template");
}

std::string DeviceFunctions::shadow(const FunctionDecl &Definition, const VarDecl &Var,
                                    bool IsPointer) {
  const std::string Name = Source.Text.nameOf(Var);
  const std::string Path = pathOf(Var, Source);
  std::string Symbol = symbolFor(Var);
  const SourceLocation Brace = Definition.getBody()->getBeginLoc();
  if (!Shadows.emplace(Brace, Symbol).second)
    return Symbol;
  bool HasPlainUse = false;
  // A local variable can hide only a plain name in the body.
  const auto Redirect = [&](const Stmt *Code, bool IsBody) {
    forEachNode(Code, [&](const Stmt &Node) {
      const auto *Use = dyn_cast<DeclRefExpr>(&Node);
      if (!Use || Use->getDecl()->getCanonicalDecl() != Var.getCanonicalDecl() ||
          Use->isNonOdrUse() == NOUR_Unevaluated)
        return;
      if (IsBody && !Use->hasQualifier() && !isOfTemplate(Var))
        HasPlainUse = true;
      else
        redirectUse(*Use, Symbol, IsPointer);
    });
  };
  Redirect(Definition.getBody(), /*IsBody=*/true);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      Redirect(Member->isWritten() ? Member->getInit() : nullptr, /*IsBody=*/false);
  if (!HasPlainUse)
    return Symbol;
  const std::string Line =
      std::string(IsPointer ? " ACC2CUDA_GLOBAL_POINTER(" : " ACC2CUDA_GLOBAL(") + Name + ", " +
      Path + ", " + Symbol + ");";
  Source.LateEdits.emplace_back([&Text = Source.Text, Brace, Line] { Text.wrap(Brace, "", Line); });
  return Symbol;
}

std::vector<const FunctionFacts *>
DeviceFunctions::reachedFrom(const FunctionDecl &Function) const {
  llvm::SetVector<const FunctionFacts *> Reached;
  Reached.insert(&Known.at(Function.getCanonicalDecl()));
  for (std::size_t Next = 0; Next < Reached.size(); ++Next)
    for (const FunctionDecl *Callee : Reached[Next]->Callees)
      Reached.insert(&Known.at(Callee));
  return {Reached.begin(), Reached.end()};
}

std::vector<GlobalUse> DeviceFunctions::globalsOf(const FunctionDecl &Function) const {
  std::vector<GlobalUse> Found;
  for (const FunctionFacts *Facts : reachedFrom(Function))
    llvm::append_range(Found, Facts->Globals);
  return Found;
}

std::vector<IndirectCall> DeviceFunctions::indirectCallsOf(const FunctionDecl &Function) const {
  std::vector<IndirectCall> Found;
  for (const FunctionFacts *Facts : reachedFrom(Function))
    llvm::append_range(Found, Facts->IndirectCalls);
  return Found;
}

bool DeviceFunctions::leavesFile(const FunctionDecl &Function) const {
  return llvm::any_of(reachedFrom(Function), std::mem_fn(&FunctionFacts::IsExternal));
}

void DeviceFunctions::readDefinition(const FunctionDecl &Definition, FunctionFacts &Facts) {
  ir::Module Scratch;
  Variables Names(Source, Scratch.addRegion());
  ExprReader Reader(Source, Names, *this, &Definition);
  std::vector<ir::Variable *> Parameters;
  for (const ParmVarDecl *Parameter : Definition.parameters())
    Parameters.push_back(Names.declare(*Parameter));
  const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
  ir::Variable *Self = Method && Method->isImplicitObjectMemberFunction()
                           ? Names.self(Method->getThisType())
                           : nullptr;
  const ir::ExprRef Tree = Reader.readFunction();
  const ir::Expr &Body = *Tree;
  noteDowncasts(Definition.getBody(), Source);

  Facts.Callees = Reader.callees();
  Facts.IndirectCalls = Reader.ownIndirectCalls();
  for (const auto &[Var, Entry] : Names.outers()) {
    const bool IsPointer = Entry.Var->Ty.Kind == ir::Type::Pointer;
    checkGlobal(*Var, Entry, Body, Source);
    const bool Writes = llvm::any_of(Body.Accesses, [Global = Entry.Var](const ir::Access &Item) {
      return Item.What.Var == Global && (Item.Writes || (Item.TakesAddress && !Item.Reads));
    });
    const bool IsConstant = (IsPointer ? *Entry.Var->Ty.Element : Entry.Var->Ty).isReadOnly();
    Facts.Globals.push_back({Var, Writes && !IsConstant, shadow(Definition, *Var, IsPointer)});
  }
  const bool WritesElsewhere = llvm::any_of(Body.Accesses, [&](const ir::Access &Item) {
    return Item.Writes && (!Item.What.Var || (Item.What.IsTarget && Item.What.Var != Self &&
                                              !llvm::is_contained(Parameters, Item.What.Var)));
  });
  const bool ParametersMove = llvm::any_of(Body.Accesses, [&](const ir::Access &Item) {
    return Item.Writes && !Item.What.IsTarget && llvm::is_contained(Parameters, Item.What.Var) &&
           Item.What.Var->Ty.Kind == ir::Type::Pointer;
  });
  const bool ReachesPointers =
      Reader.pointerLoad().isValid() || llvm::any_of(Facts.Globals, [](const GlobalUse &Use) {
        return Use.Writes && holdsPointers(Use.Var->getType());
      });
  const bool MayKeep = ReachesPointers || holdsPointers(Definition.getReturnType()) ||
                       llvm::any_of(Definition.parameters(),
                                    [](const ParmVarDecl *Parameter) {
                                      const QualType Target =
                                          Parameter->getType()->getPointeeType();
                                      return !Target.isNull() && holdsPointers(Target);
                                    }) ||
                       (Self && holdsPointers(Method->getFunctionObjectParameterType()));
  const auto Summarise = [&](const ir::Variable *Parameter) {
    ArgumentUse Use = Parameter->Escapes
                          ? ArgumentUse()
                          : useOf(Parameter, Body, WritesElsewhere || ParametersMove);
    Use.Keeps &= MayKeep;
    return Use;
  };
  for (const auto &[Position, Parameter] : llvm::enumerate(Parameters))
    Facts.Arguments[Position] = Summarise(Parameter);
  if (Self)
    Facts.Object = Summarise(Self);
  const auto *Block = dyn_cast_if_present<CompoundStmt>(Definition.getBody());
  if (Block && Block->size() == 1 && isa<ReturnStmt>(Block->body_front()))
    for (const ir::ExprRef &Divisor : Body.Divisors)
      if (llvm::is_contained(Parameters, Divisor->loadedVariable()))
        Facts.Divisors.insert(llvm::find(Parameters, Divisor->loadedVariable()) -
                              Parameters.begin());
  Facts.HasEffects = Body.HasLastingEffects;
  Facts.MayStop = Body.HasEffects;
  Facts.LoadsPointers = Reader.pointerLoad().isValid();
  Facts.Cost = Body.Cost;
}

void DeviceFunctions::annotate(const FunctionDecl &Definition) {
  const FunctionDecl *Pattern = Definition.getTemplateInstantiationPattern();
  for (const FunctionDecl *Written : (Pattern ? Pattern : &Definition)->redecls()) {
    const SourceLocation Start = Written->getInnerLocStart();
    if (!Written->isImplicit() &&
        (!Written->isDefaulted() ||
         (isa<CXXMethodDecl>(Written) && cast<CXXMethodDecl>(Written)->isVirtual())) &&
        Source.Text.isUserCode(Start) && Edited.insert(Start).second)
      Source.Text.wrap(Start, "__host__ __device__ ", "");
  }
}

void DeviceFunctions::requireRelatives(const CXXMethodDecl &Method, SourceLocation Call) {
  for (const CXXMethodDecl *Relative : relativesOf(Method)) {
    if (Source.Text.isUserCode(Relative->getLocation()) &&
        (Relative->isDefined() || Relative->isPureVirtual() || !Relative->isUserProvided()))
      require(*Relative, Call);
    // The program makes no object of this instance.
    else if (const FunctionDecl *Pattern = Relative->getTemplateInstantiationPattern();
             Pattern && userDefinition(*Pattern, Source))
      annotate(*Relative);
    else
      Source.Report.error(
          Call, "'" + Relative->getQualifiedNameAsString() +
                    "' must be defined in this file, since it runs on the device together with '" +
                    Method.getQualifiedNameAsString() + "'");
  }
}

void DeviceFunctions::noteLambda(const CXXRecordDecl &Closure, const FunctionFacts *Facts) {
  Lambdas[&Closure] = Facts ? std::optional(*Facts) : std::nullopt;
}

void DeviceFunctions::readCalled(const FunctionDecl &Definition, SourceLocation Call,
                                 FunctionFacts &Facts) {
  // A recursive call sees the cautious defaults.
  for (unsigned Position = 0; Position < Definition.getNumParams(); ++Position)
    Facts.Arguments[Position] = {};
  FunctionFacts Found;
  Source.Report.Calls.emplace_back(Call, originalName(Definition));
  Gangs.shareLoops(Definition);
  readDefinition(Definition, Found);
  Source.Report.Calls.pop_back();
  Facts = std::move(Found);
}

const FunctionFacts &DeviceFunctions::require(const FunctionDecl &Function, SourceLocation Call) {
  const auto [Entry, IsNew] = Known.try_emplace(Function.getCanonicalDecl());
  FunctionFacts &Facts = Entry->second;
  if (!IsNew)
    return Facts;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const FunctionDecl *Definition = userDefinition(Function, Source);
  configureLibraryOf(Function, Source);
  if (Method && Method->getParent()->isLambda()) {
    // nvcc puts a lambda on the side of the code that makes it.
    const auto Made = Lambdas.find(Method->getParent());
    if (isa<CXXConversionDecl>(Method) || !Function.hasBody()) {
      Source.Report.unsupported(Call, "this use of a lambda on the device");
    } else if (Made == Lambdas.end()) {
      makeFunctor(*Method->getParent(), Call, Source);
    } else if (const std::optional<FunctionFacts> &Given = Made->second;
               Given && isLambdaCallOperator(Method)) {
      Facts = *Given;
      for (unsigned Position = 0; Position < Function.getNumParams(); ++Position)
        Facts.Arguments[Position] = {true, true, false, false, true};
    } else {
      readCalled(*Function.getDefinition(), Call, Facts);
    }
  } else if ((isa<CXXDestructorDecl>(Function) && !Function.isUserProvided()) ||
             (Function.isPureVirtual() && !Definition)) {
    // The callers of a destructor see to those of the parts.
    annotate(Function);
  } else if (!Definition) {
    readLibraryFunction(Function, Call, Facts);
  } else {
    readCalled(*Definition, Call, Facts);
    annotate(*Definition);
    shieldNarrowSubscripts(*Definition, Source, Edited);
    Source.OnDevice.insert(Definition);
  }
  if (Method && Method->isVirtual())
    requireRelatives(*Method, Call);
  return Facts;
}

} // namespace acc2cuda::frontend
