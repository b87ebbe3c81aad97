// The names that the IR's text has for the members of each node, and for the values of each
// enumeration. The writer and the reader both work from these tables, so a new member needs just
// its line here.
#ifndef ACC2CUDA_IR_TEXT_FIELDS_H
#define ACC2CUDA_IR_TEXT_FIELDS_H

#include "IR/Module.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace acc2cuda::ir::text {

/// Selects the overload for a type.
template <typename T> struct Of {};

/// In place of a key: the fields of this member count as the node's own.
struct Inline {};

// The words of an enumeration, in its order and with a space between them.
inline llvm::StringRef wordsOf(Of<StmtKind>) {
  return "do declare jump barrier scope if versions repeat loop launch";
}
inline llvm::StringRef wordsOf(Of<Type::Category>) {
  return "integer floating pointer reference array record other";
}
inline llvm::StringRef wordsOf(Of<Region::Construct>) {
  return "parallel kernels serial data enter-data exit-data update declare static-declare "
         "host-data wait setting";
}
inline llvm::StringRef wordsOf(Of<DataClause::Action>) {
  return "copy copyin copyout create present delete firstprivate borrow no-create attach detach "
         "follow use-device";
}
inline llvm::StringRef wordsOf(Of<Hint::Clause>) {
  return "global constant noconstant texture notexture sharedRO sharedRW noshared registerRO "
         "registerRW noregister";
}
inline llvm::StringRef wordsOf(Of<ReductionOp>) {
  return "sum product max min bit-and bit-or bit-xor and or";
}
inline llvm::StringRef wordsOf(Of<FoldRule::Form>) {
  return "plain skips-nan new-if old-if truth irregular";
}
inline llvm::StringRef wordsOf(Of<Phase>) {
  return "source kernels levels mapped sized lowered outlined";
}
inline llvm::StringRef wordsOf(Of<Variable::Storage>) { return "thread partial worker gang"; }
inline llvm::StringRef wordsOf(Of<Expr::Binding>) { return "primary factor term loose"; }
inline llvm::StringRef wordsOf(Of<Use::Range>) { return "exact row anywhere"; }
inline llvm::StringRef wordsOf(Of<Team>) { return "gang worker thread"; }
inline llvm::StringRef wordsOf(Of<Axis>) { return "x y z all none"; }
inline llvm::StringRef wordsOf(Of<Fit>) { return "stated exact at-most unknown"; }
inline llvm::StringRef wordsOf(Of<Loop::Order>) { return "seq auto independent"; }
inline llvm::StringRef wordsOf(Of<KernelVersion::Order>) { return "first fallback last-resort"; }
inline llvm::StringRef wordsOf(Of<KernelVersion::Aliasing>) {
  return "unknown disjoint overlapping";
}
inline llvm::StringRef wordsOf(Of<HostStmt::Form>) {
  return "code call block choice loop construct";
}
inline llvm::StringRef wordsOf(Of<decltype(Scheme::Plan)>) {
  return "ordered-runs contraction transpose all-pairs packets scan wavefront lines patches "
         "whole-gangs";
}
llvm::StringRef wordsOf(Of<Expr::Operator>);

template <typename Kind> llvm::ArrayRef<llvm::StringRef> wordList() {
  static const auto Words =
      llvm::to_vector_of<llvm::StringRef>(llvm::split(wordsOf(Of<Kind>()), ' '));
  return Words;
}

/// The types that have a word of their own. Any other starts with its category.
llvm::ArrayRef<std::pair<llvm::StringRef, Type>> commonTypes();
Type usualType(Type::Category Kind);

/// Such as `i32`, `f64` or `ptr`.
std::string wordFor(ValueType Ty);
std::optional<ValueType> valueTypeFor(llvm::StringRef Word);
/// The type that a node has if its text gives none.
ValueType usualType(const Operation &Node);

/// The members of a variable that name other variables, and so follow all declarations.
struct VariableLinks {};

// Each calls `Field(key, pointer to member)`. A key that is empty marks the statements in braces.
// clang-format off
template <typename F> void fields(Of<Type>, F Field) {
  using T = Type;
  Field("name", &T::Name); Field("host-name", &T::HostName); Field("of", &T::Element);
  Field("length", &T::Length); Field("size", &T::Size); Field("signed", &T::IsSigned);
  Field("const", &T::IsConst); Field("volatile", &T::IsVolatile); Field("restrict", &T::IsRestrict);
  Field("trivial", &T::IsTrivial); Field("enum", &T::IsEnum);
  Field("member-pointer", &T::IsMemberPointer);
}
template <typename F> void fields(Of<Window>, F Field) {
  Field("first", &Window::First); Field("count", &Window::Count);
}
template <typename F> void fields(Of<Variable>, F Field) {
  using V = Variable;
  Field("name", &V::Name); Field("at", &V::Where); Field("outer", &V::IsOuter);
  Field("copied-back", &V::IsCopiedBack); Field("has-clause", &V::HasClause);
  Field("live-after", &V::IsLiveAfter); Field("only-used-here", &V::IsOnlyUsedHere);
  Field("may-be-present", &V::MayBePresent); Field("alias", &V::IsAlias); Field("this", &V::IsThis);
  Field("member", &V::IsMember); Field("device-pointer", &V::IsDevicePointer);
  Field("resident", &V::IsResident); Field("leads-further", &V::LeadsFurther);
  Field("reached-unseen", &V::IsReachedUnseen); Field("addressed", &V::IsAddressed);
  Field("suits-arguments", &V::SuitsArguments); Field("by-value", &V::IsPassedByValue);
  Field("symbol", &V::Symbol); Field("section", &V::IsSection); Field("escapes", &V::Escapes);
  Field("declared-length", &V::DeclaredLength); Field("array-parameter", &V::IsArrayParameter);
  Field("mapped-part", &V::MappedPart); Field("layout", &V::Members); Field("owned", &V::Owned);
  Field("implicit-copy", &V::IsImplicitCopy); Field("stand-in", &V::IsStandIn);
  Field("carried", &V::IsCarried); Field("field", &V::Member);
  Field("offset", &V::Offset); Field("storage", &V::Place);
}
template <typename F> void fields(Of<VariableLinks>, F Field) {
  using V = Variable;
  Field("first", &V::First); Field("count", &V::Count); Field("mapped-first", &V::MappedFirst);
  Field("mapped-count", &V::MappedCount); Field("origin", &V::Origin); Field("part-of", &V::Whole);
}

template <typename F> void fields(Of<Use>, F Field) {
  Field("reads", &Use::Reads); Field("writes", &Use::Writes);
  Field("takes-address", &Use::TakesAddress); Field("conditional", &Use::IsConditional);
  Field("reach", &Use::Reach);
}
template <typename F> void fields(Of<FoldRule>, F Field) {
  Field("rule", &FoldRule::Kind); Field("or-equal", &FoldRule::OrEqual);
  Field("negative-zero", &FoldRule::MeetsNegativeZero);
}
template <typename F> void fields(Of<Operation>, F Field) {
  using O = Operation;
  Field("value", &O::Value); Field("variable", &O::Var); Field("name", &O::Name);
  Field("overlaps", &O::Overlaps); Field("by", &O::Computes); Field("postfix", &O::IsPostfix);
  Field(Inline(), &O::Uses); Field("with", &O::Folds); Field(Inline(), &O::Rule);
  Field("place", &O::IsPlace); Field("effects", &O::AddsEffects); Field("chooses", &O::AddsChoice);
  Field("stops", &O::AddsStop);
  Field("cost", &O::AddedCost); Field("at", &O::Where); Field("as", &O::Pattern);
  Field("written", &O::Written); Field("binds", &O::Binds);
}

template <typename F> void fields(Of<Reduction>, F Field) {
  using R = Reduction;
  Field("variable", &R::Var); Field("with", &R::Op); Field("implicit", &R::IsImplicit);
  Field("first", &R::First); Field("count", &R::Count); Field("fields", &R::Fields);
  Field(Inline(), &R::Rule); Field("gatherer", &R::Gatherer);
}
template <typename F> void fields(Of<LoopHeader>, F Field) {
  using H = LoopHeader;
  Field("index", &H::Index); Field("declares-index", &H::DeclaresIndex); Field("first", &H::First);
  Field("limit", &H::Limit); Field("step", &H::Step); Field("down", &H::CountsDown);
  Field("includes-limit", &H::IncludesLimit); Field("meets-limit", &H::MustMeetLimit);
  Field("int-limit", &H::HasIntLimit); Field("unsigned-bits", &H::UnsignedBits);
  Field("may-wrap", &H::MayWrap); Field("test", &H::Test); Field("advance", &H::Advance);
  Field("header-at", &H::Where);
}
template <typename F> void fields(Of<Level>, F Field) {
  Field("on", &Level::IsOn); Field("size", &Level::Size); Field("dim", &Level::Dimension);
  Field("static", &Level::Chunk);
}
template <typename F> void fields(Of<Levels>, F Field) {
  Field("gang", &Levels::Gang); Field("worker", &Levels::Worker); Field("vector", &Levels::Vector);
}
template <typename F> void fields(Of<Mapping>, F Field) {
  using M = Mapping;
  Field("blocks", &M::Blocks); Field("threads", &M::Threads); Field("collapsed", &M::IsCollapsed);
  Field("leaves-lanes", &M::LeavesLanes); Field("per-thread", &M::PerThread);
  Field("first-row", &M::FirstRow); Field("starts-at-zero", &M::StartsAtZero);
  Field("narrow", &M::HasNarrowCounter); Field("reversed", &M::IsReversed);
  Field("margin", &M::Margin); Field("prefetches", &M::Prefetches);
  Field("covered", &M::IsCovered); Field("exact", &M::IsExact);
  Field("rarely-strides", &M::RarelyStrides);
}
template <typename F> void fields(Of<Footprint>, F Field) {
  Field("variable", &Footprint::Var); Field("section", &Footprint::Section);
  Field("written", &Footprint::IsWritten);
}
template <typename F> void fields(Of<LaunchTest>, F Field) {
  Field("disjoint", &LaunchTest::Disjoint); Field("conditions", &LaunchTest::Conditions);
}
template <typename F> void fields(Of<CustomClause>, F Field) {
  Field("name", &CustomClause::Name); Field("arguments", &CustomClause::Arguments);
  Field("at", &CustomClause::Where);
}
template <typename F> void fields(Of<Hint>, F Field) {
  Field("kind", &Hint::Kind); Field("name", &Hint::Name); Field("subscripts", &Hint::Subscripts);
  Field("at", &Hint::Where); Field("first-line", &Hint::FirstLine);
  Field("last-line", &Hint::LastLine); Field("inherited", &Hint::IsInherited);
  Field("advice", &Hint::IsAdvice); Field("element", &Hint::Element);
}
template <typename F> void fields(Of<Parameter>, F Field) {
  using P = Parameter;
  Field("name", &P::Name); Field("type", &P::Ty); Field("argument", &P::Argument);
  Field("unaliased", &P::IsUnaliased); Field("first", &P::ComesFirst);
}

template <typename F> void fields(Of<OrderedRuns>, F /*Field*/) {}
template <typename F> void fields(Of<Squares>, F Field) {
  Field("rows", &Squares::Rows); Field("columns", &Squares::Columns); Field("side", &Squares::Side);
}
template <typename F> void fields(Of<Contraction::Panel>, F Field) {
  using P = Contraction::Panel;
  Field("element", &P::Element); Field("of-rows", &P::IsOfRows);
  Field("along-sweep", &P::IsAlongSweep);
}
template <typename F> void fields(Of<Contraction>, F Field) {
  using C = Contraction;
  Field(Inline(), &C::Tile); Field("run", &C::Run); Field("depth", &C::Depth);
  Field("stages", &C::Stages); Field("panels", &C::Panels); Field("carried", &C::Carried);
  Field("tensor-cores", &C::UsesTensorCores); Field("sign", &C::Sign); Field("offset", &C::Offset);
}
template <typename F> void fields(Of<Transpose>, F Field) {
  Field(Inline(), &Transpose::Tile); Field("elements", &Transpose::Elements);
}
template <typename F> void fields(Of<AllPairs::Strip>, F Field) {
  using S = AllPairs::Strip;
  Field("array", &S::Array); Field("pitch", &S::Pitch); Field("low", &S::Low);
  Field("high", &S::High); Field("elements", &S::Elements);
}
template <typename F> void fields(Of<AllPairs>, F Field) {
  Field("steps", &AllPairs::Steps); Field("strips", &AllPairs::Strips);
}
template <typename F> void fields(Of<Packets::Stream>, F Field) {
  using S = Packets::Stream;
  Field("element", &S::Element); Field("loaded", &S::IsLoaded); Field("stored", &S::IsStored);
}
template <typename F> void fields(Of<Packets>, F Field) {
  Field("lanes", &Packets::Lanes); Field("streams", &Packets::Streams);
}
template <typename F> void fields(Of<Patches::Neighbour>, F Field) {
  using N = Patches::Neighbour;
  Field("element", &N::Element); Field("row", &N::Row); Field("offset", &N::Offset);
  Field("loaded", &N::IsLoaded); Field("stored", &N::IsStored);
}
template <typename F> void fields(Of<WholeGangs>, F /*Field*/) {}
template <typename F> void fields(Of<Patches>, F Field) {
  Field("rows", &Patches::Rows); Field("lanes", &Patches::Lanes); Field("phase", &Patches::Phase);
  Field("elements", &Patches::Elements);
}
template <typename F> void fields(Of<Scan>, F Field) {
  Field("running", &Scan::Running); Field("with", &Scan::Op); Field("result", &Scan::HasResult);
  Field("chained", &Scan::IsChained);
}
template <typename F> void fields(Of<Wavefront::Neighbour>, F Field) {
  using N = Wavefront::Neighbour;
  Field("element", &N::Element); Field("down", &N::Down); Field("across", &N::Across);
}
template <typename F> void fields(Of<Wavefront::Window>, F Field) {
  using W = Wavefront::Window;
  Field("array", &W::Array); Field("elements", &W::Elements); Field("stored", &W::IsStored);
}
template <typename F> void fields(Of<Wavefront>, F Field) {
  using W = Wavefront;
  Field("wave", &W::Wave); Field("skew", &W::Skew); Field("windows", &W::Windows);
  Field("least-sum", &W::LeastSum); Field("most-sum", &W::MostSum);
}
template <typename F> void fields(Of<Lines::Neighbour>, F Field) {
  Field("element", &Lines::Neighbour::Element); Field("offset", &Lines::Neighbour::Offset);
}
template <typename F> void fields(Of<Lines::Window>, F Field) {
  using W = Lines::Window;
  Field("sweep", &W::Sweep); Field("elements", &W::Elements); Field("direction", &W::Direction);
  Field("stored", &W::Stored); Field("fetched-whole", &W::IsFetchedWhole);
}
template <typename F> void fields(Of<Lines>, F Field) {
  Field("steps", &Lines::Steps); Field("windows", &Lines::Windows);
}
template <typename F> void fields(Of<Scheme>, F Field) {
  using S = Scheme;
  Field("plan", &S::Plan); Field("loops", &S::Loops); Field("description", &S::Description);
  Field("blocks", &S::Blocks); Field("threads", &S::Threads);
  Field("fitted-threads", &S::FittedThreads);
  Field("least-blocks", &S::LeastBlocks); Field("shared-bytes", &S::SharedBytes);
}
template <typename F> void fields(Of<KernelVersion>, F Field) {
  using V = KernelVersion;
  Field("rank", &V::Rank); Field("reason", &V::Reason); Field("guards", &V::Guards);
  Field("arrays", &V::Arrays);
}
template <typename F> void fields(Of<Launch::FittedBlock>, F Field) {
  using B = Launch::FittedBlock;
  Field("shape", &B::Shape); Field("most-threads", &B::MostThreads);
  Field("workers", &B::HasWorkers);
}

template <typename F> void fields(Of<Stmt>, F Field) {
  Field("at", &Stmt::Where); Field("comments", &Stmt::Comments);
  Field("trailing-comment", &Stmt::TrailingComment);
}
template <typename F> void fields(Of<Leaf>, F Field) {
  Field("code", &Leaf::Code); Field("whole", &Leaf::IsWhole);
  Field("opens-scope", &Leaf::OpensScope); Field("breaks", &Leaf::Breaks);
  Field("continues", &Leaf::Continues); Field("locals", &Leaf::Locals);
  Field("restores", &Leaf::Restores); Field("calls-gangs", &Leaf::CallsGangs);
}
template <typename F> void fields(Of<Declare>, F Field) {
  Field("variable", &Declare::Var); Field("init", &Declare::Init);
  Field("direct", &Declare::IsDirect); Field("as", &Declare::Text);
}
template <typename F> void fields(Of<Jump>, F Field) { Field("break", &Jump::IsBreak); }
template <typename F> void fields(Of<Barrier>, F Field) { Field("among", &Barrier::Among); }
template <typename F> void fields(Of<Scope>, F Field) { Field("", &Stmt::Inner); }
template <typename F> void fields(Of<If>, F Field) {
  Field("condition", &If::Condition); Field("", &Stmt::Inner); Field("else", &If::Else);
}
template <typename F> void fields(Of<Versions>, F Field) { fields(Of<If>(), Field); }
template <typename F> void fields(Of<Repeat>, F Field) {
  Field("head", &Repeat::Head); Field("tail", &Repeat::Tail); Field("locals", &Repeat::Locals);
  Field("", &Stmt::Inner);
}
template <typename F> void fields(Of<Loop>, F Field) {
  using L = Loop;
  Field(Inline(), &L::Header); Field("order", &L::Mode); Field("directive", &L::HasDirective);
  Field("asked", &L::Asked); Field("given", &L::Given); Field("joins-parent", &L::JoinsParent);
  Field("no-threads", &L::TakesNoThreads); Field("privates", &L::Privates);
  Field("reductions", &L::Reductions); Field("uncontested", &L::Uncontested);
  Field("last-values", &L::LastValues); Field("needs", &L::Needs);
  Field("meets-at-barrier", &L::MeetsAtBarrier); Field("active", &L::Active);
  Field("permutation", &L::Permutation); Field("serial-reason", &L::SerialReason);
  Field("unroll", &L::UnrollHint); Field("custom", &L::Custom); Field("map", &L::Map);
  Field("", &Stmt::Inner);
}
template <typename F> void fields(Of<Launch>, F Field) {
  using L = Launch;
  Field("name", &L::Name); Field("gang-redundant", &L::IsGangRedundant);
  Field("shared-call", &L::IsSharedCall);
  Field("version", &L::Version); Field("scheme", &L::Nest); Field("block-sums", &L::BlockSums);
  Field("fitted", &L::Fitted); Field("reductions", &L::Reductions);
  Field("scalars-in-memory", &L::ScalarsInMemory); Field("block-sizes", &L::BlockSizes);
  Field("grid-sizes", &L::GridSizes); Field("most-threads", &L::MostThreads);
  Field("threads-to-fit", &L::ThreadsToFit); Field("block", &L::Block); Field("grid", &L::Grid);
  Field("fewer-threads", &L::MayHaveFewerThreads);
  Field("elastic-grid", &L::HasElasticGrid); Field("followed", &L::Followed);
  Field("changed", &L::Changed); Field("unaliased", &L::Unaliased);
  Field("unaliased-test", &L::UnaliasedTest); Field("hints", &L::Hints);
  Field("textures", &L::Textures); Field("constants", &L::Constants);
  Field("parameters", &L::Parameters); Field("globals", &L::Globals); Field("purpose", &L::Purpose);
  Field("prelude", &L::Prelude); Field("", &Stmt::Inner);
}

template <typename F> void fields(Of<DataClause>, F Field) {
  using C = DataClause;
  Field("action", &C::Kind); Field("variable", &C::Var); Field("section", &C::Section);
  Field("at", &C::Where); Field("implicit", &C::IsImplicit); Field("modifiers", &C::Modifiers);
  Field("fit", &C::Reach);
}
template <typename F> void fields(Of<LocalDeclaration>, F Field) {
  Field("name", &LocalDeclaration::Name); Field("as", &LocalDeclaration::Text);
}
template <typename F> void fields(Of<CoreLoop>, F Field) {
  using C = CoreLoop;
  Field("at", &C::Where); Field("obstacle", &C::Obstacle); Field("privates", &C::Privates);
  Field("last-values", &C::LastValues); Field("reductions", &C::Reductions);
  Field("functors", &C::Functors); Field("index", &C::Index); Field("span-check", &C::SpanCheck);
  Field("span-names", &C::SpanNames);
}
template <typename F> void fields(Of<Region>, F Field) {
  using R = Region;
  Field("at", &R::Where); Field("phase", &R::Reached); Field("file", &R::File);
  Field("function", &R::Function); Field("calling-function", &R::CallingFunction);
  Field("comment", &R::Comment); Field("tokens", &R::Tokens); Field("handle", &R::Handle);
  Field("if", &R::Condition); Field("num-gangs", &R::NumGangs); Field("more-gangs", &R::MoreGangs);
  Field("num-workers", &R::NumWorkers); Field("vector-length", &R::VectorLength);
  Field("async", &R::Queue); Field("waits", &R::Waits); Field("flag", &R::HasFlag);
  Field("default-present", &R::DefaultsToPresent); Field("calls-other-files", &R::CallsOtherFiles);
  Field("clauses", &R::Clauses); Field("reductions", &R::Reductions);
  Field("firstprivates", &R::FirstPrivates); Field("stand-ins", &R::StandIns);
  Field("section-copies", &R::SectionCopies); Field("parts", &R::Parts); Field("hints", &R::Hints);
  Field("custom", &R::Custom); Field("keeps-loop-order", &R::KeepsLoopOrder);
  Field("core-loops", &R::CoreLoops); Field("followers", &R::Followers);
  Field("follower", &R::IsFollower); Field("interlude", &R::Interlude);
  Field("starts-early", &R::StartsEarly); Field("host-loop", &R::HostLoop);
  Field("loop-regions", &R::LoopRegions); Field("runs-loop", &R::RunsLoop);
  Field("host-names", &R::HostNames); Field("uses", &R::Uses);
  Field("host-privates", &R::HostPrivates); Field("local-declarations", &R::LocalDeclarations);
  Field("type-parameters", &R::TypeParameters); Field("instance", &R::Instance);
  Field("generated-names", &R::GeneratedNames); Field("host-version", &R::HostVersion);
  Field("before-clauses", &R::BeforeClauses); Field("aliases", &R::Aliases);
  Field("", &R::Statements);
}

template <typename F> void fields(Of<HostStmt>, F Field) {
  using H = HostStmt;
  Field("at", &H::Where); Field("function", &H::Callee); Field("region", &H::Directive);
  Field("sees-kernels", &H::SeesKernels); Field("uses-data", &H::UsesData);
  Field("names", &H::Names); Field("can-be-joined", &H::CanBeJoined);
  Field("names-in-clauses", &H::NamesInClauses);
  Field("follows-interlude", &H::FollowsInterlude); Field("arguments", &H::Arguments);
  Field("announced", &H::Announced); Field("can-be-surrounded", &H::CanBeSurrounded);
  Field("keeps-data", &H::KeepsData); Field("waits", &H::Waits);
  Field("needs-offers", &H::NeedsOffers); Field("", &H::Parts);
}
template <typename F> void fields(Of<Function>, F Field) {
  Field("name", &Function::Name); Field("instance", &Function::IsInstance);
  Field("elsewhere", &Function::IsElsewhere); Field("can-be-offered", &Function::CanBeOffered);
  Field("offered", &Function::IsOffered); Field("parameters", &Function::Parameters);
  Field("locals", &Function::Locals);
}
template <typename F> void fields(Of<Module>, F Field) {
  using M = Module;
  Field("may-map-data", &M::MayMapData); Field("for-cores", &M::IsForCores);
  Field("constant-bytes", &M::ConstantBytes); Field("taken-names", &M::TakenNames);
}
// clang-format on

/// Calls \p Visit with the statement as its own class.
template <typename F> void withOwnClass(Stmt &Node, F Visit) {
  llvm::TypeSwitch<Stmt *>(&Node)
      .Case<Leaf, Declare, Jump, Barrier, Scope, Versions, If, Repeat, Loop, Launch>(
          [&](auto *Typed) { Visit(*Typed); });
}

template <typename T, typename = void> inline constexpr bool IsList = false;
template <typename T> inline constexpr bool IsList<T, std::void_t<typename T::iterator>> = true;

template <typename T, typename = void> inline constexpr bool IsTuple = false;
template <typename T>
inline constexpr bool IsTuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = true;

} // namespace acc2cuda::ir::text

#endif
