#include "Frontend/Functions/DeviceNeeds.h"

#include "Frontend/Functions/Dispatch.h"
#include "Frontend/Functions/Sides.h"
#include "Frontend/Functions/Substitutes.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

static std::string spell(Needs Found) {
  static constexpr std::pair<Need, const char *> Names[] = {{Prints, "Prints"},
                                                            {Allocates, "Allocates"},
                                                            {Recurses, "Recurses"},
                                                            {CallsOtherFiles, "CallsOtherFiles"}};
  std::vector<std::string> Flags;
  for (const auto &[Flag, Name] : Names)
    if ((Found.Flags & Flag) != 0)
      Flags.push_back(std::string("acc2cuda::") + Name);
  return "acc2cuda::Needs{" + (Flags.empty() ? "0" : llvm::join(Flags, " | ")) +
         (Found.FrameBytes == 0 ? "" : ", " + std::to_string(Found.FrameBytes)) + "}";
}

static bool needsAnything(Needs Found) {
  return Found.Flags != 0 || Found.FrameBytes >= LargeFrameBytes;
}

void DeviceNeeds::noteCall(const FunctionDecl *Function, Facts &Into) {
  if (!Function)
    return;
  const FunctionDecl &Target = Declared.onDevice(*Function);
  // The library may call back.
  if (const FunctionDecl *Definition = Target.getDefinition();
      Definition && (Definition->isConstexpr() || userDefinition(Target, Source)))
    Into.Callees.insert(Definition);
  else if (Declared.directiveOf(Target) && !isMathFunction(Target, Source))
    Into.Own.Flags |= CallsOtherFiles;
}

void DeviceNeeds::noteOverriders(const FunctionDecl *Function, Facts &Into) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Function);
  if (!Method || !Method->isVirtual())
    return;
  Into.CallsIndirectly = true;
  for (const CXXMethodDecl *Target : targetsOf(*Method))
    noteCall(Target, Into);
}

void DeviceNeeds::noteObject(QualType Ty, Facts &Into) {
  const CXXRecordDecl *Class =
      Ty.isNull() ? nullptr : Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
    noteCall(Class->getDestructor(), Into);
}

void DeviceNeeds::redirect(const CallExpr &Call, Facts &Into) {
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  const FunctionDecl *Function = Call.getDirectCallee();
  if (!Name || !Function || !Function->getIdentifier() || userDefinition(*Function, Source) ||
      isa<CXXMethodDecl>(Function) || !Source.Text.isUserCode(Name->getLocation()))
    return;
  std::optional<Substitute> Own = substituteFor(Call, Source);
  if (llvm::is_contained({"malloc", "__builtin_malloc"}, Function->getName())) {
    Into.Own.Flags |= Allocates;
    Own.emplace().Name = "acc2cuda::allocate";
  }
  if (!Own)
    return;
  Into.Own.Flags |= Own->Prints ? Prints : 0;
  if (!Edited.insert(Name->getLocation()).second)
    return;
  Source.Text.replace({Name->getBeginLoc(), Name->getLocation()}, Own->Name);
  if (Own->Stream)
    Source.Text.replace(Own->Stream->getSourceRange(), Own->StreamName);
}

void DeviceNeeds::scan(const Stmt *Root, Facts &Into) {
  forEachDeviceNode(Root, [&](const Stmt &Node) {
    for (const FunctionDecl *Target : candidatesFor(Node, Declared, Source))
      noteCall(Source.Again.HostOnly.count(signatureOf(*Target)) == 0 ? Target : nullptr, Into);
    if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
      redirect(*Call, Into);
      noteCall(Call->getDirectCallee(), Into);
      Into.CallsIndirectly |= !Call->getDirectCallee();
      if (isa_and_present<CXXMethodDecl>(Call->getDirectCallee()) && !reachesNamedFunction(*Call))
        noteOverriders(Call->getDirectCallee(), Into);
    } else if (const auto *Use = dyn_cast<DeclRefExpr>(&Node)) {
      noteCall(dyn_cast<FunctionDecl>(Use->getDecl()), Into);
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node)) {
      noteCall(Construction->getConstructor(), Into);
      noteObject(Construction->getType(), Into);
    } else if (const auto *List = dyn_cast<InitListExpr>(&Node)) {
      noteObject(List->getType(), Into);
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
      noteObject(Delete->getDestroyedType(), Into);
      if (const CXXRecordDecl *Class = Delete->getDestroyedType()->getAsCXXRecordDecl())
        noteOverriders(Class->getDestructor(), Into);
    } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Node)) {
      scan(Default->getExpr(), Into);
    } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&Node)) {
      scan(Member->getExpr(), Into);
    } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
      Into.Own.Flags |= New->getNumPlacementArgs() == 0 ? Allocates : 0;
      if (New->getNumPlacementArgs() == 0 && !New->passAlignment() && !New->isGlobalNew() &&
          !isa_and_present<CXXMethodDecl>(New->getOperatorNew()) &&
          Source.Text.isUserCode(New->getBeginLoc()) && Edited.insert(New->getBeginLoc()).second)
        Source.Text.replace(New->getBeginLoc(), "new (acc2cuda::heap())");
    } else if (const auto *Group = dyn_cast<DeclStmt>(&Node)) {
      for (const Decl *Item : Group->decls())
        if (const auto *Var = dyn_cast<VarDecl>(Item); Var && Var->hasLocalStorage() &&
                                                       !Var->getType()->isDependentType() &&
                                                       !Var->getType()->isUndeducedType())
          Into.Own.FrameBytes += Source.Ast->getTypeSizeInChars(Var->getType()).getQuantity();
    }
  });
}

/// Few GPUs have room for so large a stack in each of the threads that they can hold.
void DeviceNeeds::moveToHeap(const DeclStmt &Node, Facts &Into) {
  constexpr std::uint64_t LeastBytes = 256 << 10;
  const auto *Var = Node.isSingleDecl() ? dyn_cast<VarDecl>(Node.getSingleDecl()) : nullptr;
  if (!Var || !Var->hasLocalStorage() || Var->hasAttrs() || Var->isInvalidDecl() ||
      Var->getType()->isDependentType() || !Var->getType().isTrivialType(*Source.Ast))
    return;
  const auto *Construction = dyn_cast_if_present<CXXConstructExpr>(Var->getInit());
  const bool HasValue =
      Var->hasInit() && (!Construction || Construction->getParenOrBraceRange().isValid() ||
                         Construction->getNumArgs() != 0);
  const TypeInfoChars Layout = Source.Ast->getTypeInfoInChars(Var->getType());
  const auto Bytes = static_cast<std::uint64_t>(Layout.Width.getQuantity());
  if (HasValue || Bytes < LeastBytes || Layout.Align.getQuantity() > 16)
    return;
  if (readType(Var->getType(), *Source.Ast).differsOnHost())
    return;
  Into.Own = {Into.Own.Flags | Allocates, Into.Own.FrameBytes - Bytes};
  const std::string Name = Source.Text.nameOf(*Var);
  const std::string Holder = "acc2cuda_heap_" + Name;
  if (Edited.insert(Var->getLocation()).second)
    Source.LateEdits.emplace_back([=, &Text = Source.Text, Range = Node.getSourceRange()] {
      // Read here, where no region's names for late types hold.
      const ir::Type Ty = readType(Var->getType(), Var->getASTContext());
      Text.replaceKeepingLines(Range, "const acc2cuda::InHeap<" + Ty.declare("") + "> " + Holder +
                                          "(acc2cuda::heap()); auto &" + Name + " = *" + Holder +
                                          ".Object;");
    });
}

const DeviceNeeds::Facts &DeviceNeeds::factsOf(const FunctionDecl &Definition) {
  const auto [Entry, IsNew] = Known.try_emplace(&Definition);
  Facts &Found = Entry->second;
  if (!IsNew)
    return Found;
  scan(Definition.getBody(), Found);
  // The text of a template stands for all its instances.
  if (!Definition.isTemplateInstantiation() && !Definition.isConstexpr() &&
      Definition.getParentFunctionOrMethod() == nullptr)
    forEachNode(Definition.getBody(), [&](const Stmt &Node) {
      if (const auto *Group = dyn_cast<DeclStmt>(&Node))
        moveToHeap(*Group, Found);
    });
  for (const ParmVarDecl *Parameter : Definition.parameters())
    if (!Parameter->getType()->isIncompleteType())
      Found.Own.FrameBytes += Source.Ast->getTypeSizeInChars(Parameter->getType()).getQuantity();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Item : Constructor->inits())
      scan(Item->getInit(), Found);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition)) {
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      noteObject(Field->getType(), Found);
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      noteObject(Base.getType(), Found);
  }
  return Found;
}

DeviceNeeds::FunctionSet DeviceNeeds::reachedFrom(FunctionSet Functions) {
  for (std::size_t Next = 0; Next < Functions.size(); ++Next)
    Functions.insert_range(factsOf(*Functions[Next]).Callees);
  return Functions;
}

void DeviceNeeds::checkStackIn(const FunctionDecl &Definition) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Definition.getBody());
  if (!Body || Definition.isConstexpr() || Definition.isDefaulted() ||
      !Edited.insert(Body->getLBracLoc()).second)
    return;
  Source.LateEdits.emplace_back([&Text = Source.Text, Brace = Body->getLBracLoc()] {
    Text.wrap(Brace, "", " acc2cuda::checkStack();");
  });
}

Needs DeviceNeeds::total(const Facts &Root, bool IsExported) {
  Needs Sum{Root.Own.Flags};
  bool CallsIndirectly = Root.CallsIndirectly;
  for (const FunctionDecl *Function : reachedFrom(Root.Callees)) {
    const Facts &Found = factsOf(*Function);
    const bool CallsItself = reachedFrom(Found.Callees).contains(Function);
    Sum.Flags |= Found.Own.Flags | (CallsItself ? Recurses : 0);
    Sum.FrameBytes += Found.Own.FrameBytes;
    CallsIndirectly |= Found.CallsIndirectly;
    // The other file may call back.
    if (CallsItself || (IsExported && (Found.Own.Flags & CallsOtherFiles) != 0))
      checkStackIn(*Function);
  }
  // nvcc cannot size the stack for such calls, and CUDA's default has room for little.
  if (CallsIndirectly && Sum.FrameBytes > LargeFrameBytes / 8)
    Sum.FrameBytes = std::max(Sum.FrameBytes, LargeFrameBytes);
  return Sum;
}

void DeviceNeeds::readRegion(const Directive &Written, ir::Region &Code) {
  Facts Root;
  scan(&Written.statement(), Root);
  if (const Needs Found = total(Root, /*IsExported=*/false); needsAnything(Found))
    Code.Aliases.push_back(ir::makeLeaf(ir::code(
        "const acc2cuda::KernelNeeds " + Code.freshName("needs") + "(" + spell(Found) + ")")));
}

void DeviceNeeds::finish() {
  Facts Root;
  for (const FunctionDecl *Function : Declared.exported())
    noteCall(Function, Root);
  const Needs Exported = total(Root, /*IsExported=*/true);
  if (!Edited.empty() || needsAnything(Exported))
    Source.Preamble += "ACC2CUDA_EARLY static const acc2cuda::DeviceCode acc2cuda_device_code(\n"
                       "    &acc2cuda::ResourcesOfFile<>, " +
                       spell(Exported) + ");\n";
}

} // namespace acc2cuda::frontend
