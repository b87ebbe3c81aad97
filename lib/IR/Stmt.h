// Statements. Passes change them in place.
#ifndef ACC2CUDA_IR_STMT_H
#define ACC2CUDA_IR_STMT_H

#include "IR/Builders.h"
#include "IR/Schemes.h"

#include "llvm/Support/Casting.h"

#include <array>

namespace acc2cuda::ir {

struct Stmt;
using StmtRef = std::shared_ptr<Stmt>;
using Body = std::vector<StmtRef>;

enum class StmtKind : unsigned char {
  Leaf,
  Declare,
  Jump,
  Barrier,
  Scope,
  If,
  Versions,
  Repeat,
  Loop,
  Launch
};

struct Stmt {
  explicit Stmt(StmtKind Kind) : Kind(Kind) {}

  StmtKind Kind;
  Location Where;
  /// Whole lines that go before it: the user's comments and directives.
  std::string Comments;
  /// A comment on its last line.
  std::string TrailingComment;
  /// What a compound statement holds.
  Body Inner;
};

template <StmtKind Which> struct StmtOf : Stmt {
  StmtOf() : Stmt(Which) {}
  static bool classof(const Stmt *Node) { return Node->Kind == Which; }
};

/// A statement that passes do not look into. Its text has no final semicolon unless it is whole.
struct Leaf : StmtOf<StmtKind::Leaf> {
  ExprRef Code;
  /// It is more than one expression, such as a `switch`.
  bool IsWhole = false;
  /// It declares something for the statements after it, such as a type.
  bool OpensScope = false;
  /// It may break or continue the enclosing loop.
  bool Breaks = false, Continues = false;
  /// It calls a gang routine, so every thread of its kernel must come to it.
  bool CallsGangs = false;
  std::vector<Variable *> Locals;
  /// The stand-in whose value it stores back, or null.
  const Variable *Restores = nullptr;
};

struct Declare : StmtOf<StmtKind::Declare> {
  Variable *Var = nullptr;
  /// The assignment of the initial value, or null. If it has a pattern, that spells the statement.
  ExprRef Init;
  /// The initialiser brings its own brackets, and takes no `=`.
  bool IsDirect = false;
  /// The spelling of a declaration with no initialiser, unless that is the usual one.
  std::string Text;

  /// Null if there is no initialiser.
  ExprRef value() const { return Init ? Init->Operands.back() : nullptr; }
  bool isSpelled() const { return Init ? !Init->Pattern.empty() : !Text.empty(); }
  /// Such as `double x = `.
  std::string usualStart() const {
    return Var->Ty.declare(Var->Name) + (Init && !IsDirect ? " = " : "");
  }
  /// Sets the text that goes round the initial value.
  void spell(const std::string &Before, const std::string &After);
};

struct Jump : StmtOf<StmtKind::Jump> {
  bool IsBreak = false;
};

/// The threads that run a statement together.
enum class Team : unsigned char { Gang, Worker, Thread };

struct Barrier : StmtOf<StmtKind::Barrier> {
  Team Among = Team::Gang;
};

struct Scope : StmtOf<StmtKind::Scope> {};

struct If : Stmt {
  explicit If(StmtKind Kind = StmtKind::If) : Stmt(Kind) {}
  static bool classof(const Stmt *Node) {
    return Node->Kind == StmtKind::If || Node->Kind == StmtKind::Versions;
  }

  ExprRef Condition;
  Body Else;
};

/// A test at launch. The kernel in Inner relies on it, or pays only then. Else does the same work
/// in any case.
struct Versions : If {
  Versions() : If(StmtKind::Versions) {}
  static bool classof(const Stmt *Node) { return Node->Kind == StmtKind::Versions; }
};

/// Any loop that is not in canonical form, and a canonical one once it is lowered.
struct Repeat : StmtOf<StmtKind::Repeat> {
  /// What stands before the braces, and after them if that is not null.
  ExprRef Head, Tail;
  std::vector<Variable *> Locals;
};

struct Reduction {
  Variable *Var = nullptr;
  ReductionOp Op = ReductionOp::Sum;
  bool IsImplicit = false;
  /// The section of an array or a pointer. Null for a whole variable.
  ExprRef First = nullptr, Count = nullptr;
  /// If the elements are structs, their numbers as arguments of acc2cuda::Memberwise.
  std::string Fields{}; // NOLINT(readability-redundant-member-init): lists omit it.
  FoldRule Rule{};      // NOLINT(readability-redundant-member-init): likewise.
  /// The acc2cuda::InOrder that gathers the iterations' parts, if order-reductions has made one.
  Variable *Gatherer = nullptr;

  bool isScalar() const { return !Count && Var->Ty.isScalar(); }
};

/// `for (Index = First; Index < Limit; Index += Step)`, in any of its forms.
struct LoopHeader {
  Variable *Index = nullptr;
  /// False if the index lives on after the loop.
  bool DeclaresIndex = true;
  ExprRef First, Limit;
  /// The size of the step, which is positive.
  ExprRef Step;
  bool CountsDown = false;
  bool IncludesLimit = false;
  /// The test is `!=`.
  bool MustMeetLimit = false;
  /// The limit is a signed integer of at most 32 bits.
  bool HasIntLimit = false;
  /// The bits of the unsigned type in which the test compares, or zero.
  unsigned UnsignedBits = 0;
  /// The index may pass an end of its type and go on from the other.
  bool MayWrap = false;
  /// The same once more, as the loop is printed.
  ExprRef Test, Advance;
  Location Where;
};

struct Level {
  bool IsOn = false;
  /// Null leaves the choice to the compiler.
  ExprRef Size;
  /// For gangs: the dimension, from 1, and the iterations that `static` deals at a time,
  /// which are 0 for `*`.
  int Dimension = 1;
  ExprRef Chunk = nullptr;
};

struct Levels {
  Level Gang, Worker, Vector;

  bool hasThreads() const { return Worker.IsOn || Vector.IsOn; }
  bool any() const { return Gang.IsOn || hasThreads(); }
  /// Apart from their sizes.
  bool areSameAs(const Levels &Other) const {
    return Gang.IsOn == Other.Gang.IsOn && Worker.IsOn == Other.Worker.IsOn &&
           Vector.IsOn == Other.Vector.IsOn;
  }
};

/// A dimension of the grid or the block. All is the block's threads as one sequence.
enum class Axis : unsigned char { X, Y, Z, All, None };

/// Which thread runs which iteration.
struct Mapping {
  Axis Blocks = Axis::None, Threads = Axis::None;
  /// It shares the axes of the loop round it, as one sequence of iterations.
  bool IsCollapsed = false;
  /// Each iteration has a row of the block, whose lanes the loops inside it share out.
  bool LeavesLanes = false;
  /// How many iterations a thread takes at a time.
  unsigned PerThread = 1;
  /// If not empty, the parameter to add to blockIdx.y, which alone would end at 65,535.
  std::string FirstRow;
  /// Threads are counted from index 0 and not from the first, which keeps warps aligned.
  bool StartsAtZero = false;
  bool HasNarrowCounter = false;
  /// The first block takes the last iterations.
  bool IsReversed = false;
  /// The launch has a thread for every iteration, so that no thread strides.
  bool IsCovered = false;
  /// Likewise, unless the loop is longer than the largest grid.
  bool RarelyStrides = false;
  /// The launch has exactly one thread for each iteration.
  bool IsExact = false;
  /// If not zero, the iterations this far from both ends get a body without tests of the index.
  unsigned Margin = 0;
  /// A thread asks the cache for the data of all its iterations before it runs the first.
  bool Prefetches = false;
};

/// Host memory, as an expression that gives an acc2cuda::Section.
struct Footprint {
  Variable *Var = nullptr;
  ExprRef Section;
  bool IsWritten = false;
};

/// What the host must find true before a launch.
struct LaunchTest {
  /// Those that are written overlap no other.
  std::vector<Footprint> Disjoint;
  std::vector<ExprRef> Conditions;

  bool empty() const { return Disjoint.empty() && Conditions.empty(); }
};

/// A clause that a plug-in has added to `#pragma openarc`.
struct CustomClause {
  std::string Name;
  /// As they are written, without spaces.
  std::vector<std::string> Arguments;
  Location Where;
};

struct Loop : StmtOf<StmtKind::Loop> {
  enum class Order : unsigned char { Sequential, Unknown, Independent };

  LoopHeader Header;
  Order Mode = Order::Unknown;
  bool HasDirective = false;
  /// The levels that the user asked for, and those that the loop has.
  Levels Asked, Given;
  /// It is scheduled together with the loop round it, by `collapse` or by choice.
  bool JoinsParent = false;
  /// Only gangs may share its iterations.
  bool TakesNoThreads = false;
  /// New in each iteration.
  std::vector<Variable *> Privates;
  std::vector<Reduction> Reductions;
  /// Scalars that no iteration reads, and in which all that write store the same value.
  std::vector<Variable *> Uncontested;
  /// The names of the scalars to which added code gives the value that the last iteration left.
  std::vector<std::string> LastValues;
  /// Its iterations are independent only if this holds.
  LaunchTest Needs;
  /// Its iterations meet at a barrier, so each has a thread of its own. That holds for every loop
  /// of the nest that shares the barrier.
  bool MeetsAtBarrier = false;
  /// In the innermost loop of such a nest: false in the threads that have no iteration.
  Variable *Active = nullptr;
  /// From `transform permute`: the indices of this nest, in the order that they are to have.
  std::vector<std::string> Permutation;
  /// Why it is sequential, unless the user said so.
  std::string SerialReason;
  /// The user's `#pragma unroll` line.
  std::string UnrollHint;
  std::vector<CustomClause> Custom;
  Mapping Map;

  bool isIndependent() const { return Mode == Order::Independent; }
  bool isPartitioned() const { return Given.any(); }
};

/// One item of a `#pragma openarc cuda` clause: where to keep a variable.
struct Hint {
  enum Clause : unsigned char {
    Global,
    Constant,
    NoConstant,
    Texture,
    NoTexture,
    SharedRO,
    SharedRW,
    NoShared,
    RegisterRO,
    RegisterRW,
    NoRegister,
  };

  Clause Kind = Global;
  std::string Name;
  /// The element's subscripts, such as `[i][j+1]`, without spaces.
  std::string Subscripts;
  /// A use of that element, or null. Any other with the same structure and names counts too.
  ExprRef Element;
  Location Where;
  /// The lines of the statement that it is on.
  unsigned FirstLine = 0, LastLine = ~0U;
  /// It is on a `data` construct, so that a region need not use the variable.
  bool IsInherited = false;
  /// It comes from a `cache` directive, which leaves the compiler free to decline.
  bool IsAdvice = false;

  bool isShared() const { return Kind == SharedRO || Kind == SharedRW; }
  bool isRegister() const { return Kind == RegisterRO || Kind == RegisterRW; }
};

const char *spelling(Hint::Clause Kind);

struct Parameter {
  Type Ty;
  std::string Name;
  ExprRef Argument;
  /// The kernel may assume that nothing else reaches this memory.
  bool IsUnaliased = false;
  /// The runtime expects it in the first place.
  bool ComesFirst = false;
};

/// Where a kernel stands among the Versions of its statements.
struct KernelVersion {
  enum Order : unsigned char {
    First,
    Fallback,   ///< It runs when a test has failed.
    LastResort, ///< Likewise, and it gets no further versions for speed.
  };
  enum Aliasing : unsigned char { Unknown, Disjoint, Overlapping };

  Order Rank = First;
  /// When a fallback runs, as in "the arrays overlap".
  std::string Reason;
  /// The tests that have held when it starts.
  std::vector<ExprRef> Guards;
  /// What those have shown about its arrays.
  Aliasing Arrays = Unknown;
};

/// A kernel, with the host statement that starts it.
struct Launch : StmtOf<StmtKind::Launch> {
  /// Statements outside gang loops run in every gang, as in `parallel`.
  bool IsGangRedundant = false;
  /// It is one call of a gang routine, which threads all over the device make alike.
  bool IsSharedCall = false;
  KernelVersion Version;
  std::optional<Scheme> Nest;
  /// The arrays of which each block adds to a copy of its own.
  std::vector<Variable *> BlockSums;
  /// A block that the host shapes at launch, for the threads that share the nest's inner loops.
  struct FittedBlock {
    ExprRef Shape;
    unsigned MostThreads = 0;
    /// An outer iteration has a row of the block, and not all of it.
    bool HasWorkers = false;
  } Fitted;
  /// Each gang has a copy, and the copies are combined at the end.
  std::vector<Reduction> Reductions;
  /// Scalars of the host that the kernel changes in device memory.
  std::vector<Variable *> ScalarsInMemory;

  /// The size of each axis. Null is 1 in the block, and enough for the loops in the grid.
  std::array<ExprRef, 3> BlockSizes, GridSizes;
  /// An upper bound on the threads of a block.
  unsigned MostThreads = 1;
  /// The threads that the axes with no size share among them at launch, or zero.
  unsigned ThreadsToFit = 0;
  /// A small launch may have fewer than those.
  bool MayHaveFewerThreads = false;
  ExprRef Block, Grid;
  /// The kernel is right with fewer blocks, and Prelude may still take some away.
  bool HasElasticGrid = false;
  /// Host declarations that the launch uses.
  Body Prelude;

  /// Pointers and arrays whose data the kernel follows, and those whose data it changes.
  std::vector<Variable *> Followed, Changed;
  std::vector<Variable *> Unaliased;
  /// If not null, Unaliased is right only when this is true.
  ExprRef UnaliasedTest;

  /// The hints that apply to it, and that no other overrides.
  std::vector<Hint> Hints;
  /// What it reads through the read-only cache, and from a copy in constant memory.
  std::vector<Variable *> Textures;
  std::vector<std::pair<Variable *, Window>> Constants;
  /// Declarations that stand before the kernel.
  Body Globals;

  bool isFallback() const { return Version.Rank != KernelVersion::First; }
  bool isLastResort() const { return Version.Rank == KernelVersion::LastResort; }
  bool isUnaliased() const { return Version.Arrays == KernelVersion::Disjoint; }
  const Hint *hintFor(const std::string &Variable, std::initializer_list<Hint::Clause> Kinds) const;

  std::string Name;
  /// What it does, if that is not the work of its directive.
  std::string Purpose;
  std::vector<Parameter> Parameters;
};

StmtRef makeLeaf(ExprRef Code);
/// \p Init may be null.
StmtRef makeDeclare(Variable *Var, const ExprRef &Init);
/// Takes the initialiser off a scalar's declaration, and returns it as an assignment.
StmtRef splitInitialiser(Declare &Node);
StmtRef makeIf(ExprRef Condition, Body Then, Body Else = {});
/// Runs the launch \p Preferred if all \p Tests hold, and adds those to its guards.
StmtRef makeVersions(const std::vector<ExprRef> &Tests, const StmtRef &Preferred, Body Else);
StmtRef makeScope(Body Inner);
StmtRef makeBarrier(Team Among);
StmtRef makeRepeat(ExprRef Head, std::vector<Variable *> Locals, Body Inner,
                   const std::string &Tail = "");
/// An independent `for (Index = First; Index < Limit; Index += Step)`, with no body yet.
std::shared_ptr<Loop> makeLoop(Variable *Index, const ExprRef &First, const ExprRef &Limit,
                               std::int64_t Step = 1);

/// The number of iterations, as a `long long`.
ExprRef tripCount(const LoopHeader &Header);
/// The blocks that \p Count positions need. A launch has at least one.
ExprRef blocksFor(const ExprRef &Count, const ExprRef &PerBlock);
/// The index after \p Steps iterations.
ExprRef indexAfter(const LoopHeader &Header, const ExprRef &Steps);

} // namespace acc2cuda::ir

#endif
