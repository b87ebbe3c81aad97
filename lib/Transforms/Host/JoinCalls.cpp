// The part of join-regions for functions that are called in a row. The caller announces the later
// arguments to the first region, which runs its own kernel for any other caller.
#include "Transforms/Host/JoinedKernel.h"
#include "Transforms/Host/RunAhead.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

/// Joins the regions of calls in a row. Equal arguments become one variable.
class CallJoiner {
public:
  explicit CallJoiner(const HostStmt &Call)
      : Call(Call), Joined(*analysis::constructOf(Call)), Code(Joined.Code) {}

  /// Returns how many of \p Later the kernel takes in.
  std::size_t join(llvm::ArrayRef<HostStmt> Later, Diagnostics &Report) {
    if (!isPlainFunction(Call) || !bindOwnParameters(Later))
      return 0;
    std::vector<ExprRef> Needs{call(Code.Handle + ".isAnnounced", {})};
    for (const auto &[Position, Next] : llvm::enumerate(Later)) {
      const std::size_t Before = Announced.size();
      JoinedKernel::Bindings Bound;
      for (unsigned Each = 0; Each < Next.Arguments.size(); ++Each)
        Bound[Next.Callee->Parameters[Each].first] = valueOf(Next, Position + 1, Each, Later);
      if (!isPlainFunction(Next) || namesResultOf(Next, Joined.Fused->Inner) ||
          !Joined.add(*analysis::constructOf(Next), Bound)) {
        Announced.resize(Before);
        Fetches.resize(Before);
        break;
      }
      Needs.push_back(presenceTest(Next, Bound));
    }
    if (!Joined.Followers.empty()) {
      Joined.install(Needs, Report);
      Code.Aliases = Fetches;
    }
    return Joined.Followers.size();
  }

  std::vector<std::pair<unsigned, unsigned>> Announced;

private:
  /// Whether the region has only constant sizes, and takes no variable of its function but the
  /// parameters.
  static bool isPlainFunction(const HostStmt &Node) {
    const Region &Own = *analysis::constructOf(Node)->Directive;
    VariableSet Used = freeVariables(Own.Statements);
    for (const DataClause &Item : Own.Clauses)
      Used.insert(Item.Var);
    return llvm::all_of(std::array{Own.NumWorkers, Own.VectorLength},
                        [](const ExprRef &Size) { return !Size || Size->constant(); }) &&
           llvm::none_of(Used, [&](const Variable *Var) {
             return llvm::is_contained(Node.Callee->Locals, Var->Name);
           });
  }

  /// Two parameters may have one variable if this is equal. A `restrict` holds in one call only.
  static Type plain(Type Ty) {
    Ty.IsRestrict = Ty.IsConst = false;
    return Ty.Element ? Type::derived(Type::Pointer, Ty.Element->withConst(false)) : Ty;
  }

  static std::pair<unsigned, std::string> keyOf(const HostStmt &Node, unsigned Position) {
    return {Node.Arguments[Position], plain(Node.Callee->Parameters[Position].second).declare("")};
  }

  /// The type that serves each of \p Calls that gets this argument.
  Type typeFor(const HostStmt &Node, unsigned Position, llvm::ArrayRef<HostStmt> Calls) const {
    const Type Ty = plain(Node.Callee->Parameters[Position].second);
    const auto OnlyReads = [&](const HostStmt &Other) {
      return llvm::all_of(llvm::seq<unsigned>(Other.Arguments.size()), [&](unsigned Each) {
        return keyOf(Other, Each) != keyOf(Node, Position) ||
               Other.Callee->Parameters[Each].second.Element->isReadOnly();
      });
    };
    return Ty.Element && OnlyReads(Call) && llvm::all_of(Calls, OnlyReads)
               ? Type::derived(Type::Pointer, Ty.Element->withConst(true))
               : Ty;
  }

  Variable *valueOf(const HostStmt &Node, unsigned Distance, unsigned Position,
                    llvm::ArrayRef<HostStmt> Calls, const Variable *Own = nullptr) {
    Variable *&Known = Values[keyOf(Node, Position)];
    if (Known)
      return Known;
    Known = Code.addVariable({});
    Known->Ty = typeFor(Node, Position, Calls);
    Known->IsOuter = true;
    if (Own &&
        (!Own->Ty.Element || !Own->Ty.Element->isReadOnly() || Known->Ty.Element->isReadOnly())) {
      Known->Name = Own->Name;
      return Known;
    }
    Known->Name = Code.freshName(Node.Callee->Parameters[Position].first + "_next");
    Fetches.push_back(
        makeLeaf(code(Known->Ty.declare(Known->Name) + " = " + Code.Handle + ".announced<" +
                      Known->Ty.declare("") + ">(" + std::to_string(Announced.size()) + ")")));
    Announced.emplace_back(Distance, Position);
    return Known;
  }

  bool bindOwnParameters(llvm::ArrayRef<HostStmt> Later) {
    const Body &Statements = Joined.Fused->Inner;
    const VariableSet Used = freeVariables(Statements);
    for (const auto &[Position, Parameter] : llvm::enumerate(Call.Callee->Parameters)) {
      const Variable *Own = findNamed(Used, Parameter.first);
      Variable *Shared = Own ? valueOf(Call, 0, Position, Later, Own) : nullptr;
      if (Own && (Own->IsDevicePointer || !canRebind(Statements, Own, Shared) ||
                  findNamed(declaredVariables(Statements), Shared->Name)))
        return false;
      if (Own)
        rebind(Statements, Own, Shared);
    }
    return true;
  }

  /// The clauses are text, so a lambda gives them the names of their own function.
  ExprRef presenceTest(const HostStmt &Next, const JoinedKernel::Bindings &Bound) const {
    std::set<std::string> Sections;
    addSections(*analysis::constructOf(Next)->Directive, Sections);
    std::vector<std::string> Renamed;
    for (const auto &[Name, Var] : Bound)
      if (Name != Var->Name)
        Renamed.push_back(Name + " = " + Var->Name);
    const ExprRef Test = sharingTest(Code, Sections);
    return Renamed.empty()
               ? Test
               : code("[&, " + llvm::join(Renamed, ", ") + "] { return {}; }()", {Test});
  }

  const HostStmt &Call;
  JoinedKernel Joined;
  Region &Code;
  std::map<std::pair<unsigned, std::string>, Variable *> Values;
  Body Fetches;
};

} // namespace

/// Whether \p Calls start with the functions of \p Model, and with the same arguments equal.
static bool startsLike(llvm::ArrayRef<HostStmt> Calls, llvm::ArrayRef<HostStmt> Model) {
  std::map<unsigned, unsigned> Numbers;
  return Calls.size() >= Model.size() &&
         llvm::all_of(llvm::zip(Calls, Model), [&](const auto &Pair) {
           const auto &[Call, Other] = Pair;
           return Call.Callee == Other.Callee && Call.Names == Other.Names &&
                  llvm::equal(Call.Arguments, Other.Arguments, [&](unsigned Own, unsigned Wanted) {
                    return Numbers.emplace(Wanted, Own).first->second == Own;
                  });
         });
}

/// A region gets one joined kernel, which serves all rows of calls like the first that it suits.
void joinCalls(const analysis::Surroundings &Around, Diagnostics &Report) {
  constexpr std::size_t MostTries = 8;
  for (const llvm::ArrayRef<HostStmt> Calls : llvm::ArrayRef(Around.Calls).take_front(MostTries)) {
    if (!loneKernelOf(*analysis::constructOf(Calls.front())))
      return;
    CallJoiner Joiner(Calls.front());
    const std::size_t Count = Joiner.join(Calls.drop_front().take_front(MostTries), Report);
    for (const llvm::MutableArrayRef<HostStmt> Others : Around.Calls)
      if (Count != 0 && startsLike(Others, Calls.take_front(Count + 1)))
        Others.front().Announced = Joiner.Announced;
  }
}

} // namespace acc2cuda::transforms
