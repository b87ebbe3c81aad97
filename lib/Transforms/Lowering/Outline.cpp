// Makes a parameter of each variable that a kernel takes from the host, under the user's name.
// Scalars go by value. Data goes by device address, and a reference stands in for a struct.
//
//   launch { b[i] = s.scale * a[i]; }
// becomes
//   kernel(double *b, const S *s_data, const double *a) { const S &s = *s_data; ... }
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

class Outliner {
public:
  Outliner(Region &Code, Launch &Kernel) : Code(Code), Kernel(Kernel) {
    forEachAccess(Kernel.Inner, [&](const Access &Item) {
      if (Item.TakesAddress)
        Addressed.insert(Item.What.Var);
    });
  }

  void run() {
    const std::vector<Parameter> Results = std::exchange(Kernel.Parameters, {});
    const VariableSet Free = freeVariables(Kernel.Inner);
    if (Code.CallsOtherFiles)
      Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".bindExportedGlobals", {})));
    if (Code.Queue && llvm::is_contained(Kernel.Followed, nullptr))
      Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".mayUseAnyData", {})));
    // In the order of their declarations, which all kernels share. Generated ones come last.
    std::vector<Variable *> Passed(Free.begin(), Free.end());
    const auto Rank = [](const Variable *Var) {
      return std::tuple(Var->Where.Line == 0, Var->Where.Line, Var->Where.Encoded, Var->Name);
    };
    llvm::sort(Passed, [&](const Variable *A, const Variable *B) { return Rank(A) < Rank(B); });
    for (Variable *Var : Passed)
      if (!Var->Whole)
        pass(Var);
      else if (Var->Whole->IsPassedByValue && llvm::is_contained(Kernel.Unaliased, Var))
        passPart(Var);
    for (const Parameter &Item : Results)
      Kernel.Parameters.insert(
          Item.ComesFirst ? Kernel.Parameters.begin() : Kernel.Parameters.end(), Item);
    llvm::append_range(Prologue, scopedIfHiding(Kernel.Inner, Free));
    Kernel.Inner = std::move(Prologue);
  }

private:
  /// The declaration of a constant in the host's part of the region, which may size an array.
  const Declare *constantDeclaration(const Variable *Var) const {
    for (const Declare *Node : collect<Declare>(Code.Statements))
      if (Node->Var == Var && Var->Ty.IsConst && Node->Init && Node->value()->constant())
        return Node;
    return nullptr;
  }

  void pass(Variable *Var) {
    if (!Var->Symbol.empty())
      bindSymbol(Var);
    const auto InConstant =
        llvm::find_if(Kernel.Constants, [&](const auto &Item) { return Item.first == Var; });
    if (InConstant != Kernel.Constants.end())
      passInConstantMemory(Var, InConstant->second);
    else if (llvm::is_contained(Kernel.Textures, Var))
      passAsTexture(Var);
    else if (llvm::is_contained(Kernel.ScalarsInMemory, Var) && Var->Ty.Kind == Type::Pointer &&
             !Var->IsDevicePointer)
      passByReference(Var, Var->Ty, "_cell",
                      call(Code.Handle + ".sharedPointer", {name(Var), address(Var, name(Var))}));
    else if (llvm::is_contained(Kernel.ScalarsInMemory, Var))
      passByReference(Var, Var->Ty, "_cell",
                      code(Code.Handle + (Var->IsAddressed ? ".shared({}, /*IsAddressed=*/true)"
                                                           : ".shared({})"),
                           {name(Var)}));
    else if (Var->Ty.varyingRank() != 0)
      passAsVarying(Var);
    else if (const Declare *Known = constantDeclaration(Var))
      Prologue.push_back(
          makeLeaf(code(Var->Ty.declare(Var->Name) + " = {}", {constant(Known->value()->Value)})));
    else if (Var->Ty.Kind == Type::Pointer ||
             (Var->Ty.Kind == Type::Array && !Addressed.contains(Var)))
      addPointer(Var, qualified(Var, *Var->Ty.Element), Var->Name, address(Var, name(Var)));
    else if (Var->Ty.isScalar() && !Var->Ty.IsMemberPointer)
      Kernel.Parameters.push_back({Var->Ty, Var->Name, asOnDevice(Var)});
    else if (Var->IsPassedByValue || Var->Ty.IsMemberPointer)
      passBytes(Var);
    else
      passByReference(Var, qualified(Var, Var->Ty), "_data",
                      address(Var, code("&{}", {name(Var)})));
  }

  void bindSymbol(Variable *Var) {
    const bool IsPointer = Var->Ty.Kind == Type::Pointer;
    const ExprRef OnDevice = Var->Ty.isScalar() && !IsPointer
                                 ? code(Code.Handle + ".presentScalar({}, acc2cuda::whole({}))",
                                        {code(quoted(Var->Name)), name(Var)})
                                 : address(Var, IsPointer ? name(Var) : code("&{}", {name(Var)}));
    Kernel.Prelude.push_back(
        makeLeaf(call(Code.Handle + ".bindGlobal", {code("&" + Var->Symbol), OnDevice})));
  }

  void passAsVarying(Variable *Var) {
    const Type *Element = Var->Ty.Element.get();
    std::vector<ExprRef> Strides;
    for (std::string Stars = "*"; Element->Kind == Type::Array && Element->Size == 0;
         Stars += "*") {
      Strides.push_back(code("sizeof " + Stars + Var->Name));
      Element = Element->Element.get();
    }
    const Type Ty = Type::opaque("acc2cuda::Varying<" + qualified(Var, *Element).declare("") +
                                 ", " + std::to_string(Strides.size()) + ">");
    Kernel.Parameters.push_back(
        {Ty, Var->Name,
         code(Ty.Name + "{{}, {{}}}",
              {address(Var, code("(const void *){}", {name(Var)})), join(", ", Strides)})});
  }

  void passBytes(Variable *Var) {
    const std::string Name = Code.freshName(Var->Name + "_value");
    Kernel.Parameters.push_back({Type::opaque("const __grid_constant__ acc2cuda::Value<" +
                                              Var->Ty.withConst(false).declare("") + ">"),
                                 Name, call(Code.Handle + ".value", {name(Var)})});
    Prologue.push_back(
        makeLeaf(code(Type::derived(Type::Reference, qualified(Var, Var->Ty)).declare(Var->Name) +
                      " = " + Name + ".get()")));
  }

  /// Only a parameter can be `__restrict__`, so a pointer in a struct is passed by itself too.
  void passPart(Variable *Part) {
    Variable *Own =
        Code.addTemporary(Part->shownName(), Type::derived(Type::Pointer, *Part->Ty.Element));
    Own->IsOuter = true;
    if (Own->Ty.differsOnHost() || !canRebind(Kernel.Inner, Part, Own))
      return;
    rebind(Kernel.Inner, Part, Own);
    addPointer(Part, *Part->Ty.Element, Own->Name,
               code(Code.Handle + ".pointerInValue<" + Own->Ty.declare("") + ">({}, " +
                        std::to_string(Part->Offset) + ")",
                    {name(Part->Whole)}));
  }

  void passAsTexture(Variable *Var) {
    const std::string Name = Code.freshName(Var->Name + "_data");
    addPointer(Var, Var->Ty.Element->withConst(true), Name, address(Var, name(Var)));
    Prologue.push_back(
        makeLeaf(code("const auto " + Var->Name + " = acc2cuda::readOnly(" + Name + ")")));
  }

  void passInConstantMemory(Variable *Var, Window Part) {
    const std::string Name = Code.freshName(Kernel.Name + "_" + Var->Name);
    const bool IsPointer = Var->Ty.Kind == Type::Pointer;
    const Type Held = IsPointer ? Type::arrayOf(*Var->Ty.Element, Part.Count) : Var->Ty;
    Kernel.Globals.push_back(
        makeLeaf(code("static __constant__ " + Held.withConst(false).declare(Name))));
    const ExprRef Section =
        IsPointer
            ? call("acc2cuda::section", {name(Var), constant(Part.First), constant(Part.Count)})
            : call("acc2cuda::whole", {name(Var)});
    Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".copyToConstant",
                                           {code("&" + Name), code(quoted(Var->Name)), Section})));
    Prologue.push_back(makeLeaf(
        code(IsPointer ? "auto *" + Var->Name + " = {}" : "auto &" + Var->Name + " = {}",
             {Part.First == 0 ? code(Name)
                              : call("acc2cuda::rebased", {code(Name), constant(Part.First)})})));
  }

  Type qualified(Variable *Var, const Type &Target) const {
    const bool IsOnlyRead = !llvm::is_contained(Kernel.Changed, Var) && !Addressed.contains(Var);
    return IsOnlyRead ? Target.withConst(true) : Target;
  }

  ExprRef address(const Variable *Var, const ExprRef &OnHost) const {
    if (Var->IsDevicePointer)
      return OnHost;
    const bool IsFollowed = llvm::is_contained(Kernel.Followed, Var);
    if (Var->Origin)
      return call(Code.Handle + ".device",
                  {code(IsFollowed ? quoted(Var->Name) : "nullptr"), OnHost, Var->Origin});
    // The members that a region also names have been seen to.
    if (IsFollowed && Var->IsThis)
      return call(Code.Handle + ".deviceObject", {code(quoted(Var->Name)), OnHost});
    if (!IsFollowed)
      return call(Code.Handle + ".deviceIfPresent", {OnHost});
    return call(Code.Handle + ".device", {code(quoted(Var->Name)), OnHost});
  }

  void addPointer(const Variable *Var, const Type &Target, const std::string &Name,
                  const ExprRef &Argument) {
    const Type Ty = Type::derived(Type::Pointer, Target);
    Kernel.Parameters.push_back(
        {Ty, Name, Ty.differsOnHost() ? code("(" + Ty.declare("") + "){}", {Argument}) : Argument,
         llvm::is_contained(Kernel.Unaliased, Var)});
  }

  void passByReference(const Variable *Var, const Type &Target, const std::string &Suffix,
                       const ExprRef &Argument) {
    const std::string Name = Code.freshName(Var->Name + Suffix);
    addPointer(Var, Target, Name, Argument);
    Prologue.push_back(
        makeLeaf(code(Type::derived(Type::Reference, Target).declare(Var->Name) + " = *" + Name)));
  }

  Region &Code;
  Launch &Kernel;
  VariableSet Addressed;
  Body Prologue;
};

} // namespace

/// The host passes scalars by value, so it needs the device's value of one that is present.
static void borrowScalars(Region &Code) {
  std::vector<DataClause> Loans;
  // What a const reference names may still change.
  for (Variable *Var : freeVariables(Code.Statements))
    if (Var->Ty.isScalar() && Var->Ty.Kind != Type::Pointer && Var->IsCopiedBack &&
        Var->MayBePresent && (!Var->Ty.IsConst || (Var->IsAlias && !Var->IsMember)) &&
        !Var->IsResident)
      Loans.push_back({DataClause::Action::Borrow, Var, name(Var), Code.Where, true});
  // Inferred extents depend on the borrowed values, and stated ones do not.
  const auto IsInferred = std::mem_fn(&DataClause::IsImplicit);
  llvm::copy_if(Code.Clauses, std::back_inserter(Loans), IsInferred);
  llvm::erase_if(Code.Clauses, IsInferred);
  llvm::append_range(Code.Clauses, Loans);
}

void outline(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Outliner(Code, *Kernel).run();
  borrowScalars(Code);
}

} // namespace acc2cuda::transforms
