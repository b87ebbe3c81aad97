// Gives each block its copies of the arrays that privatise-sums has chosen, and adds them up.
//
//   launch { S }
// becomes
//   launch { BlockSums bins_sums(bins); { auto *bins = bins_sums.get(); S } bins_sums.addToArray();
//   }
#include "IR/Walk.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

void lowerSums(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    Body Before;
    Body Hiding;
    Body After;
    ExprRef Bytes = constant(0);
    for (Variable *Var : Kernel->BlockSums) {
      const std::string Sums = Code.freshName(Var->Name + "_sums");
      const std::string Whole = Code.passBounds(*Kernel, Var);
      const std::string Offset =
          Bytes->constant()
              ? "0"
              : Kernel->Parameters
                    .emplace_back(
                        Parameter{Type::longLong(), Code.freshName(Var->Name + "_offset"), Bytes})
                    .Name;
      Before.push_back(makeLeaf(
          code("const acc2cuda::BlockSums " + Sums + "(+{}, " + Whole + ", " + Offset + ")",
               {name(Var)})));
      Hiding.push_back(makeLeaf(code("auto *" + Var->Name + " = " + Sums + ".get()")));
      After.push_back(makeLeaf(code(Sums + ".addToArray()")));
      Bytes = add(Bytes, call(Code.Handle + ".mappedBytes", {name(Var)}));
    }
    if (Before.empty())
      continue;
    Hiding.push_back(makeScope(Kernel->Inner));
    Before.push_back(makeScope(Hiding));
    llvm::append_range(Before, After);
    Kernel->Inner = std::move(Before);
    Kernel->Prelude.push_back(makeLeaf(call(Code.Handle + ".useSharedMemory", {Bytes})));
  }
}

} // namespace acc2cuda::transforms
