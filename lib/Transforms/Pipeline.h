// The passes in their order, which takes a compute region from the user's statements to host code
// and kernels. Plug-ins add to it.
#ifndef ACC2CUDA_TRANSFORMS_PIPELINE_H
#define ACC2CUDA_TRANSFORMS_PIPELINE_H

#include "Transforms/Pass.h"

#include "llvm/Support/Error.h"

namespace acc2cuda::transforms {

class Pipeline {
public:
  /// Has the passes of acc2cuda itself.
  Pipeline();

  /// Adds an optional pass, which keeps the phase that the pass \p Earlier leaves.
  llvm::Error addPassAfter(llvm::StringRef Earlier, std::string Name, PassFunction *Run,
                           std::string Purpose);
  /// Lets programs write `#pragma openarc NAME(arguments)`, which becomes an ir::CustomClause.
  void addClause(std::string Name) { Clauses.insert(std::move(Name)); }
  /// Calls acc2cudaRegisterPasses in a shared library.
  llvm::Error loadPlugin(const std::string &Path);

  const std::vector<Pass> &passes() const { return Passes; }
  const std::set<std::string> &clauses() const { return Clauses; }
  llvm::Expected<const Pass &> find(llvm::StringRef Name) const;
  /// A line for each pass.
  void list(llvm::raw_ostream &Out) const;

private:
  void addRestructuring();
  void addMappingAndLowering();
  void required(const char *Name, PassFunction *Run, const char *Purpose);
  void optional(const char *Name, PassFunction *Run, const char *Purpose);
  /// The last pass so far leaves regions in this phase.
  void reaches(ir::Phase Next) { Passes.back().Leaves = Next; }

  std::vector<Pass> Passes;
  std::set<std::string> Clauses;
};

/// Runs \p Passes on each compute region, and verifies it after each. Stops at the first error.
/// \p AfterEach may be null.
void runPasses(llvm::ArrayRef<const Pass *> Passes, ir::Module &Program, ir::Schedule &Tuning,
               ir::Diagnostics &Report,
               llvm::function_ref<void(const Pass &, ir::Region &)> AfterEach = nullptr);

} // namespace acc2cuda::transforms

/// A plug-in defines this. The label gives it a symbol that can be looked up.
llvm::Error
acc2cudaRegisterPasses(acc2cuda::transforms::Pipeline &Passes) __asm__("acc2cudaRegisterPasses");

#endif
