#include "IR/Region.h"

#include "IR/Module.h"
#include "IR/Walk.h"

namespace acc2cuda::ir {

const char *spelling(DataClause::Action Kind) {
  static constexpr const char *Spellings[] = {
      "copy",   "copyin",   "copyout", "create", "present", "discard",  "firstprivate",
      "borrow", "noCreate", "attach",  "detach", "follow",  "useDevice"};
  return Spellings[static_cast<int>(Kind)];
}

const char *spelling(Phase Which) {
  static constexpr const char *Spellings[] = {"source", "kernels", "levels",  "mapped",
                                              "sized",  "lowered", "outlined"};
  return Spellings[static_cast<int>(Which)];
}

ExprRef sectionOf(const Variable &Var, const ExprRef &First, const ExprRef &Count) {
  std::vector<ExprRef> Arguments{code(Var.Name), First, Count};
  // A template can deduce no variable-length array, and `void` has no size.
  if (Var.Ty.varyingRank() != 0)
    Arguments.push_back(code("sizeof *" + Var.Name));
  else if (Var.Ty.Element->Size == 0 && Var.Ty.Element->Kind == Type::Other)
    Arguments.push_back(constant(1));
  return call("acc2cuda::section", Arguments);
}

std::string Region::freshName(const std::string &Hint) {
  return *GeneratedNames.insert(Parent->untakenName(Hint, GeneratedNames)).first;
}

Variable *Region::addTemporary(const std::string &Hint, Type Ty) {
  Variable Var;
  Var.Name = freshName(Hint);
  Var.Ty = std::move(Ty);
  return addVariable(std::move(Var));
}

Variable *Region::addPrivateCopy(const Variable &Original) {
  Variable Copy;
  Copy.Name = Original.Name;
  Copy.Ty = Original.Ty.withConst(false);
  Copy.Where = Original.Where;
  Copy.Escapes = Original.Escapes;
  Copy.First = Original.First;
  Copy.Count = Original.Count;
  return addVariable(std::move(Copy));
}

Variable *Region::addPrivateSection(const Variable &Original, const ExprRef &First,
                                    const ExprRef &Count) {
  // Anything larger goes to global memory, like a section of run-time size.
  constexpr std::int64_t MostBytes = 16 << 10;
  const Type &Element = *Original.Ty.Element;
  const std::int64_t End = add(First, Count)->constant().value_or(0);
  const bool IsSmall = First->constant() >= 0 && End > 0 && End <= MostBytes &&
                       End * static_cast<std::int64_t>(Element.Size) <= MostBytes;
  Variable Described = Original;
  Described.Ty = IsSmall ? Type::arrayOf(Element, End) : Type::derived(Type::Array, Element);
  Described.First = IsSmall ? nullptr : First;
  Described.Count = IsSmall ? nullptr : Count;
  Variable *Copy = addPrivateCopy(Described);
  Copy->IsSection = true;
  return Copy;
}

ExprRef Region::addHostValue(const std::string &Hint, const ExprRef &Value) {
  if (Value->constant())
    return constant(Value->Value);
  Variable *Var = addTemporary(Hint, Type::longLong().withConst(true));
  Var->IsOuter = true;
  Aliases.push_back(makeDeclare(Var, Value));
  return name(Var);
}

std::string Region::passBounds(Launch &Kernel, Variable *Array) {
  const ExprRef Mapped =
      Array->IsDevicePointer
          ? code("acc2cuda::Bounds()")
          : call(Handle + ".bounds", {Array->Origin ? Array->Origin : name(Array)});
  Kernel.Parameters.push_back(
      {Type::opaque("acc2cuda::Bounds"), freshName(Array->Name + "_bounds"), Mapped});
  return Kernel.Parameters.back().Name;
}

Variable *Region::addAlias(Variable *Original, const std::string &Suffix) {
  Variable *Alias = addVariable(*Original);
  Alias->Name = freshName(Original->Name + Suffix);
  Aliases.push_back(makeLeaf(code("auto &" + Alias->Name + " = " + Original->Name)));
  return Alias;
}

StmtRef Region::detachInitialiser(Declare &Node) {
  Variable *Var = Node.Var;
  if (Var->Ty.isScalar())
    return splitInitialiser(Node);
  Variable *Initial = addTemporary(Var->Name + "_initial", Var->Ty);
  const StmtRef Source = makeDeclare(Initial, Node.value());
  llvm::cast<Declare>(*Source).IsDirect = Node.IsDirect;
  Node.Init = nullptr;
  Var->Ty = Var->Ty.withConst(false);
  const ExprRef Fill = code("memcpy(&{}, &{}, sizeof {})", {name(Var), name(Initial), name(Var)});
  return makeScope({Source, makeLeaf(alsoWriting(Fill, Var))});
}

StmtRef Region::addFallback(const StmtRef &Kernel, const std::string &Suffix, std::string Reason) {
  StmtRef Node = clone({Kernel}).front();
  auto &Copy = llvm::cast<Launch>(*Node);
  Copy.Version.Rank = KernelVersion::LastResort;
  Copy.Version.Reason = std::move(Reason);
  Copy.Nest.reset();
  Copy.Name =
      freshName(llvm::StringRef(Copy.Name).ends_with(Suffix) ? Copy.Name : Copy.Name + Suffix);
  for (const Variable *Var : declaredVariables(Copy.Inner))
    rebind(Copy.Inner, Var, addVariable(*Var));
  return Node;
}

} // namespace acc2cuda::ir
