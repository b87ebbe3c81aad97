// A translation unit: its regions, and the host code round them as far as they depend on it.
#ifndef ACC2CUDA_IR_MODULE_H
#define ACC2CUDA_IR_MODULE_H

#include "IR/Region.h"

namespace acc2cuda::ir {

struct Function;

/// Host code keeps its text, so the IR has only its shape and its effects.
struct HostStmt {
  enum Form : unsigned char {
    Code,      ///< It neither holds a directive nor calls a function of the module.
    Call,      ///< Of Callee.
    Block,     ///< Runs its parts in order.
    Choice,    ///< Runs some of its parts, such as a condition and a branch.
    Loop,      ///< Likewise, any number of times.
    Construct, ///< A directive. The statement of a `data` construct is its part.
  };

  Form Kind = Code;
  Location Where;
  // What it does itself, apart from its parts, its callee and its region's statements.
  /// It may be able to tell whether a kernel has finished.
  bool SeesKernels = false;
  /// It may use memory other than scalar variables.
  bool UsesData = false;
  std::vector<HostStmt> Parts;

  Function *Callee = nullptr;
  /// Null for a directive that has no region.
  Region *Directive = nullptr;
  /// The scalars that a compute construct names, in its clauses too, or that a call passes.
  std::vector<std::string> Names;
  /// Those whose values its clauses need, as in a section's bounds.
  std::vector<std::string> NamesInClauses;
  /// No other pragma applies to that construct, and its text has the same meaning at one that it
  /// directly follows. For a call, its function is one such construct, which has the same meaning
  /// in the functions of the calls that it directly follows.
  bool CanBeJoined = false;
  /// Likewise for a construct that follows another's Region::Interlude.
  bool FollowsInterlude = false;
  /// For a call that can be joined, a number for each argument. Equal ones have equal values.
  std::vector<unsigned> Arguments;
  /// Set if the call's region may do the work of the calls after it. It is then told these
  /// arguments, each as the distance of its call and its position there.
  std::optional<std::vector<std::pair<unsigned, unsigned>>> Announced;

  /// Statements can be put before and after the loop or the call.
  bool CanBeSurrounded = false;
  /// Data that regions in the loop keep stays on the device until it ends.
  bool KeepsData = false;
  /// The host waits at its end for the regions that it starts. Such calls in a row wait once.
  bool Waits = false;
  /// The loop does so only if the files of these functions have offered them.
  std::vector<std::string> NeedsOffers;
};

struct Function {
  std::string Name;
  /// Its text is that of a template, which other instances share.
  bool IsInstance = false;
  /// Another file defines it, and Body is empty.
  bool IsElsewhere = false;
  /// Other files may learn what it does, and they are told that it only starts regions.
  bool CanBeOffered = false, IsOffered = false;
  /// These two are known if it is one compute construct, which changes no parameter.
  std::vector<std::pair<std::string, Type>> Parameters;
  std::vector<std::string> Locals;
  HostStmt Body;
};

struct Module {
  Module() = default;
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  /// In the order of the text, and then those in the instances of templates.
  std::deque<Region> Regions;
  /// Those that start regions or map data for them, and those that they call.
  std::deque<Function> Functions;
  /// The program may map data other than by the clauses of its compute constructs.
  bool MayMapData = true;
  /// Host versions are to use all cores.
  bool IsForCores = false;
  /// The constant memory that its kernels have taken so far.
  std::uint64_t ConstantBytes = 0;
  /// The words that the user's program gives a meaning, which no generated name may be.
  std::set<std::string> TakenNames;

  Region &addRegion();
  /// A name like \p Hint that is not taken, nor in \p Others.
  std::string untakenName(const std::string &Hint, const std::set<std::string> &Others = {}) const;
};

/// Visits parents before their parts.
void walk(HostStmt &Root, const std::function<void(HostStmt &)> &Visit);

} // namespace acc2cuda::ir

#endif
