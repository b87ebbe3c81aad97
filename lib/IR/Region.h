// A directive with data clauses and, if it is a compute construct, its statements.
#ifndef ACC2CUDA_IR_REGION_H
#define ACC2CUDA_IR_REGION_H

#include "IR/Stmt.h"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace acc2cuda::ir {

class Schedule;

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
struct AmbientDeclaration {
  /// Empty if it always applies.
  std::string Name;
  std::string Text;
};

/// A type that is not complete where kernels stand, and so is a parameter of theirs.
struct LateType {
  std::string Spelling, Parameter;
  /// Its name at the directive.
  std::string Argument;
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
  /// Shared by the regions of a file.
  Schedule *Tuning = nullptr;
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
  /// The next thing that the host does is to start another compute region.
  bool IsFollowedByRegion = false;
  /// The compute regions that lead up to it with nothing in between.
  unsigned RegionsBefore = 0;
  /// It is in a loop where the host only starts regions and computes with its own scalars.
  bool IsInQuietLoop = false;
  /// It relies on a wait at the end of that loop.
  bool WaitsAfterLoop = false;
  /// A host loop that starts it again and again, and that leaves all data alone or else may not.
  Location IdleLoop, BusyLoop;
  /// It relies on an acc2cuda::KeptData round its idle loop.
  bool KeepsData = false;
  /// The program may map data in some other place.
  bool MayBeMappedOutside = true;
  std::vector<DataClause> Clauses;
  std::vector<Reduction> Reductions;
  std::vector<Variable *> FirstPrivates;
  /// The stand-ins of the construct's own reductions, which all gangs share.
  std::vector<Variable *> StandIns;
  /// The first element and the length of each firstprivate section of a pointer. Only those that
  /// the region changes are left after the passes.
  std::map<const Variable *, std::pair<ExprRef, ExprRef>> SectionCopies;

  std::vector<Hint> Hints;
  /// The program forbids interchange.
  bool KeepsLoopOrder = false;
  /// The constant memory that the file's kernels have taken so far.
  std::shared_ptr<std::uint64_t> ConstantBytes;
  /// What the host runs, if the user's own text would not do.
  Body HostVersion;
  /// The host version is to use all cores.
  bool IsForCores = false;
  std::vector<CoreLoop> CoreLoops;

  /// Host names for the globals and members that the region cannot name plainly. The clauses use
  /// them.
  std::string HostNames;
  /// Host declarations that come before the statements.
  Body Aliases;
  /// The calls on the acc2cuda::Region that tell its checks what the statements read and write.
  std::string Uses;
  /// Scalars that the host version, which is otherwise the user's own text, must leave unchanged.
  std::vector<Variable *> HostPrivates;
  std::vector<AmbientDeclaration> Ambient;
  std::vector<LateType> LateTypes;
  /// In a template: the constant expression that holds in this instance alone.
  std::string Instance;
  Body Statements;

  /// Whether the user's program gives the name a meaning here.
  std::function<bool(const std::string &)> IsNameTaken;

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
  StmtRef addFallback(const StmtRef &Kernel, const std::string &Suffix);

private:
  std::deque<Variable> Variables;
  std::set<std::string> GeneratedNames;
};

} // namespace acc2cuda::ir

#endif
