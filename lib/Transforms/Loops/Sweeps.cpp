#include "Transforms/Loops/Sweeps.h"

#include "IR/Builders.h"
#include "IR/Trees.h"

namespace acc2cuda::transforms {

using namespace ir;

bool isSweep(const Loop &Node) {
  return !Node.isPartitioned() && !hasPartitionedLoop(Node.Inner) && !exitsOf(Node.Inner).any() &&
         !hasEffects(Node.Inner);
}

Forwarder::Forwarder(const Loop &Node) : Changed(changedOrDeclared(withPrivates(Node))) {
  Changed.remove_if([](const Variable *Var) { return Var->Ty.Kind == Type::Array; });
  Definitions Known;
  for (const StmtRef &Part : Node.Inner) {
    const VariableSet Own = changedOrDeclared({Part});
    Definitions &Here = Before[Part.get()] = Known;
    for (Variable *Var : Own) {
      Here.erase(Var);
      Known.erase(Var);
    }
    if (Own.size() == 1 && Own.front()->isTracked() && Own.front()->Ty.Kind == Type::Integer &&
        llvm::isa<Leaf, Declare>(*Part) && !expressionsOf(*Part).empty())
      define(Own.front(), **expressionsOf(*Part).front(), Here, Known);
  }
}

ExprRef Forwarder::elementOf(const analysis::Reference &Use) const {
  const auto Found = Before.find(Use.Statement);
  return Found == Before.end() ? nullptr : substitute(Use.Written.Element, Found->second);
}

void Forwarder::define(Variable *Var, const Expr &Code, const Definitions &Here,
                       Definitions &Known) const {
  if (Code.Accesses.empty() || llvm::count_if(Code.Accesses, std::mem_fn(&Access::Writes)) != 1)
    return;
  const Access &Store = Code.Accesses.back();
  if (!Store.Writes || Store.IsConditional || !Store.Value || !isPureScalar(Store.Value))
    return;
  const ExprRef Value = substitute(Store.Value, Here);
  if (!Value)
    return;
  const bool HasType =
      Value->Kind != Expr::Convert && Value->resultType() == ValueType::of(Var->Ty);
  Known[Var] = HasType ? Value : withCast(Value, Var->Ty);
}

ExprRef Forwarder::substitute(const ExprRef &Code, const Definitions &Known) const {
  const ExprRef Result = mutate(Code, [&](const ExprRef &Part) {
    const auto Found = Known.find(Part->Kind == Expr::Load ? Part->loadedVariable() : nullptr);
    return Found == Known.end() ? nullptr : Found->second;
  });
  return Result && isSteady(Result, Changed) ? Result : nullptr;
}

} // namespace acc2cuda::transforms
