// A directive with data clauses and, if it is a compute construct, its statements.
#ifndef ACC2CUDA_IR_REGION_H
#define ACC2CUDA_IR_REGION_H

#include "IR/Stmt.h"

#include "llvm/ADT/MapVector.h"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace acc2cuda::ir {

struct Module;

/// How far the passes have taken a compute region.
enum class Phase : unsigned char {
  Source,   ///< It has the user's statements.
  Kernels,  ///< It has host statements and launches.
  Levels,   ///< Loops have their gangs, workers and lanes.
  Mapped,   ///< They have their axes of the grid and the block.
  Sized,    ///< Launches have their grids and blocks.
  Lowered,  ///< Kernels have the statements of one thread.
  Outlined, ///< They have their parameters.
};

const char *spelling(Phase Which);

/// How well a section fits what a region reaches.
enum class Fit : unsigned char {
  Stated,  ///< The program has written it.
  Exact,   ///< The region touches both ends.
  AtMost,  ///< It may be more than the region touches.
  Unknown, ///< It is whatever is present where the pointer points.
};

struct DataClause {
  /// Each is a member function of acc2cuda::Region.
  enum class Action : unsigned char {
    Copy,
    CopyIn,
    CopyOut,
    Create,
    Present,
    Discard,
    FirstPrivate,
    Borrow,
    NoCreate,
    Attach,
    Detach,
    Follow,
    UseDevice,
  };

  Action Kind = Action::Copy;
  Variable *Var = nullptr;
  /// Gives an acc2cuda::Section, or the variable for the actions from Borrow on but NoCreate. Null
  /// for a pointer whose extent is still to be inferred.
  ExprRef Section;
  Location Where;
  bool IsImplicit = false;
  /// The member functions of acc2cuda::Region for its modifiers.
  std::vector<std::string> Modifiers{}; // NOLINT(readability-redundant-member-init): lists omit it.
  Fit Reach = Fit::Stated;
};

const char *spelling(DataClause::Action Kind);

/// `Var[First:Count]`, as an acc2cuda::Section.
ExprRef sectionOf(const Variable &Var, const ExprRef &First, const ExprRef &Count);

/// Something that the region's text may name and a kernel must therefore declare again.
struct LocalDeclaration {
  /// Empty if it declares none.
  std::string Name;
  std::string Text;
};

/// A loop of the host version, and how the cores share it.
struct CoreLoop {
  Location Where;
  /// Why they do not, or nothing.
  std::string Obstacle;
  /// The names that an iteration has for itself: true if the text must have a variable outside.
  std::map<std::string, bool> Privates;
  /// Private too, and used after the loop.
  std::vector<std::string> LastValues;
  /// A name, its section if it has one, and the operator.
  std::vector<std::tuple<std::string, std::string, ReductionOp>> Reductions;
  /// The functors of those among them whose serial meaning OpenMP's operator would lose, by name.
  std::map<std::string, std::string> Functors;
  std::string Index;
  /// A call that the host makes first, if the span of the index may overflow, and the names in it.
  std::string SpanCheck;
  std::vector<std::string> SpanNames;

  bool operator==(const CoreLoop &Other) const {
    return std::tie(Where.Encoded, Obstacle, Privates, LastValues, Reductions, Functors,
                    SpanCheck) == std::tie(Other.Where.Encoded, Other.Obstacle, Other.Privates,
                                           Other.LastValues, Other.Reductions, Other.Functors,
                                           Other.SpanCheck);
  }
};

struct Region {
  enum class Construct : unsigned char {
    Parallel,
    Kernels,
    Serial,
    Data,
    EnterData,
    ExitData,
    Update,
    Declare,
    StaticDeclare,
    HostData,
    Wait,
    Setting,
  };

  Construct Kind = Construct::Parallel;
  Location Where;
  std::string File, Function;
  /// The C function that holds the directive, if the directive has become a function of its own.
  std::string CallingFunction;
  /// The directive as a comment.
  std::string Comment;
  /// Those of a compute construct, with macros expanded and a space after each.
  std::string Tokens;
  Module *Parent = nullptr;
  Phase Reached = Phase::Source;
  /// The name of the acc2cuda::Region object.
  std::string Handle;

  ExprRef Condition, NumGangs, NumWorkers, VectorLength;
  /// The second and third arguments of `num_gangs`.
  std::array<ExprRef, 2> MoreGangs;
  /// The argument of `async`, or null.
  ExprRef Queue;
  /// The calls on the acc2cuda::Region for its `wait` clauses.
  std::string Waits;
  /// The `finalize` or `if_present` clause.
  bool HasFlag = false;
  bool DefaultsToPresent = false;
  /// It calls a routine in another file, which may use any global variable that is declared.
  bool CallsOtherFiles = false;
  std::vector<DataClause> Clauses;
  std::vector<Reduction> Reductions;
  std::vector<Variable *> FirstPrivates;
  /// The stand-ins of the construct's own reductions, which all gangs share.
  std::vector<Variable *> StandIns;
  /// The first element and the length of each firstprivate section of a pointer. Only those that
  /// the region changes are left after the passes.
  llvm::MapVector<const Variable *, std::pair<ExprRef, ExprRef>> SectionCopies;

  /// The members of outer structs that separate-members may make variables of their own.
  std::vector<Variable *> Parts;

  std::vector<Hint> Hints;
  std::vector<CustomClause> Custom;
  /// The program forbids interchange.
  bool KeepsLoopOrder = false;
  /// What the host runs, if the user's own text would not do.
  Body HostVersion;
  std::vector<CoreLoop> CoreLoops;
  /// The regions after it that may leave their work to its kernel.
  std::vector<Region *> Followers;
  bool IsFollower = false;
  /// The assignments to scalars that are all that the host does before the next region.
  Body Interlude;
  /// That region, if this one may launch its kernel.
  Region *StartsEarly = nullptr;
  /// The counted loop that it is the first region of, if the host does nothing else there that
  /// they could notice. An empty launch stands for each of LoopRegions, and variables go by name.
  Body HostLoop;
  std::vector<Region *> LoopRegions;
  /// It may do the work of that loop.
  bool RunsLoop = false;

  /// Host names for the globals and members that the region cannot name plainly. The clauses use
  /// them.
  std::string HostNames;
  /// Host declarations that the clauses and the statements may both use.
  Body BeforeClauses;
  /// Host declarations that come before the statements.
  Body Aliases;
  /// The calls on the acc2cuda::Region that tell its checks what the statements read and write.
  std::string Uses;
  /// Scalars that the host version, which is otherwise the user's own text, must leave unchanged.
  std::vector<Variable *> HostPrivates;
  std::vector<LocalDeclaration> LocalDeclarations;
  /// The names of the types that are not complete where kernels stand, and so are passed to them.
  std::vector<std::string> TypeParameters;
  /// In a template: the constant expression that holds in this instance alone.
  std::string Instance;
  Body Statements;

  bool isCompute() const { return Kind <= Construct::Serial; }

  Variable *addVariable(Variable Var) { return &Variables.emplace_back(std::move(Var)); }
  /// A name like \p Hint that hides nothing.
  std::string freshName(const std::string &Hint);
  Variable *addTemporary(const std::string &Hint, Type Ty);
  /// An uninitialised variable of the same name and type, to hide \p Original.
  Variable *addPrivateCopy(const Variable &Original);
  /// Likewise for some elements of an array or of a pointer's target. The bounds are for the host.
  Variable *addPrivateSection(const Variable &Original, const ExprRef &First, const ExprRef &Count);
  /// \p Value, which only the host can compute, as an integer that kernels can use.
  ExprRef addHostValue(const std::string &Hint, const ExprRef &Value);
  /// Adds a parameter for the acc2cuda::Bounds of \p Array's device copy, and returns its name.
  std::string passBounds(Launch &Kernel, Variable *Array);
  /// A new host name for \p Original, for use where a private copy hides it.
  Variable *addAlias(Variable *Original, const std::string &Suffix);

  /// Takes the initialiser off \p Node, and returns the statement that stores the same value.
  StmtRef detachInitialiser(Declare &Node);
  /// A second version of \p Kernel with its own variables, for when a test at launch fails.
  StmtRef addFallback(const StmtRef &Kernel, const std::string &Suffix, std::string Reason);

  std::set<std::string> GeneratedNames;

private:
  std::deque<Variable> Variables;
};

} // namespace acc2cuda::ir

#endif
