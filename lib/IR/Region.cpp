#include "IR/Region.h"

#include "IR/Walk.h"

namespace acc2cuda::ir {

const char *spelling(DataClause::Action Kind) {
  static constexpr const char *Spellings[] = {"copy",    "copyin",  "copyout",      "create",
                                              "present", "discard", "firstprivate", "borrow"};
  return Spellings[static_cast<int>(Kind)];
}

std::string Region::freshName(const std::string &Hint) {
  std::string Name = Hint;
  for (int Attempt = 2; IsNameTaken(Name) || !GeneratedNames.insert(Name).second; ++Attempt)
    Name = Hint + std::to_string(Attempt);
  return Name;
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
  return addVariable(std::move(Copy));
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
  const StmtRef Source = makeDeclare(Initial, withoutStore(std::exchange(Node.Init, nullptr)));
  llvm::cast<Declare>(*Source).IsDirect = Node.IsDirect;
  Node.Text.clear();
  Var->Ty = Var->Ty.withConst(false);
  const ExprRef Fill = code("memcpy(&{}, &{}, sizeof {})", {name(Var), name(Initial), name(Var)});
  return makeScope({Source, makeLeaf(alsoWriting(Fill, Var))});
}

StmtRef Region::addFallback(const StmtRef &Kernel, const std::string &Suffix) {
  StmtRef Node = clone({Kernel}).front();
  auto &Copy = llvm::cast<Launch>(*Node);
  Copy.IsFallback = true;
  Copy.Name = freshName(Copy.Name + Suffix);
  for (const Variable *Var : declaredVariables(Copy.Inner))
    rebind(Copy.Inner, Var, addVariable(*Var));
  return Node;
}

} // namespace acc2cuda::ir
