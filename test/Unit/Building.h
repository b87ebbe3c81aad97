// Short ways to build IR for a test.
#ifndef ACC2CUDA_TEST_UNIT_BUILDING_H
#define ACC2CUDA_TEST_UNIT_BUILDING_H

#include "IR/Module.h"
#include "IR/Walk.h"

#include <gtest/gtest.h>

namespace acc2cuda::ir {

struct WithRegion : testing::Test {
  Variable *outer(const std::string &Name, const Type &Ty) {
    Variable *Var = Code.addTemporary(Name, Ty);
    Var->IsOuter = true;
    return Var;
  }

  /// `for (Index = First; Index < Limit; Index++) Inner`, about which nothing is known.
  static std::shared_ptr<Loop> loop(Variable *Index, const ExprRef &First, const ExprRef &Limit,
                                    const StmtRef &Inner) {
    std::shared_ptr<Loop> Node = makeLoop(Index, First, Limit);
    Node->Mode = Loop::Order::Unknown;
    Node->Inner = {Inner};
    return Node;
  }

  /// `a[To] = a[From];`
  StmtRef move(const ExprRef &To, const ExprRef &From) const {
    return makeLeaf(assign(element(A, {To}), load(element(A, {From}))));
  }

  Module Program;
  Region &Code = Program.addRegion();
  Type Pointer = Type::derived(Type::Pointer, Type::signedInt());
  Variable *A = outer("a", Pointer), *B = outer("b", Pointer), *N = outer("n", Type::signedInt());
  Variable *I = Code.addTemporary("i", Type::signedInt()),
           *J = Code.addTemporary("j", Type::signedInt());
};

} // namespace acc2cuda::ir

#endif
