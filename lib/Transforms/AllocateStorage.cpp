// Gives memory to the private variables that are not a thread's own registers. Those of a team go
// to shared memory, and hints may send any to shared or to global memory, with a slice for each
// owner. A kernel that needs more shared memory than it may declare asks for it at launch.
#include "Transforms/Passes.h"

#include "llvm/Support/MathExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

/// CUDA allows 48 KiB, and the helpers for reductions need a little.
static constexpr std::uint64_t MostDeclaredBytes = 46 << 10;

namespace {

class Allocator {
public:
  Allocator(Region &Code, Launch &Kernel, Diagnostics &Report)
      : Code(Code), Kernel(Kernel), Report(Report) {}

  void run() {
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      if (llvm::any_of(Node->Privates,
                       [&](const Variable *Var) { return homeOf(*Var) != Home::Automatic; }))
        declarePrivates(*Node);
    std::uint64_t Total = 0;
    for (const Declare *Node : collect<Declare>(Kernel.Inner))
      Total += homeOf(*Node->Var) == Home::Shared ? bytesOf(*Node->Var) : 0;
    IsDynamic = Total > MostDeclaredBytes;
    rewrite(Kernel.Inner, [&](const StmtRef &Node) {
      return llvm::isa<Declare>(*Node) ? allocate(Node) : Body{Node};
    });
    if (Kernel.HasElasticGrid && SliceBytes->constant() != 0)
      Kernel.Prelude.push_back(makeLeaf(code("{} = acc2cuda::Region::withRoomFor({}, {})",
                                             {Kernel.Grid, Kernel.Grid, SliceBytes})));
    if (IsDynamic)
      Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".useSharedMemory", {constant(Total)})));
  }

private:
  enum class Home : unsigned char { Automatic, Shared, Global };

  Home homeOf(const Variable &Var) const {
    if (Var.Count)
      return Home::Global;
    if (Var.Ty.Kind == Type::Reference || !Var.Ty.IsTrivial || Var.Ty.isReadOnly() ||
        Var.Ty.Size == 0)
      return Home::Automatic;
    const bool AsksForGlobal = Kernel.hintFor(Var.Name, {Hint::Global});
    if (Var.isOfTeam())
      return AsksForGlobal || Kernel.hintFor(Var.Name, {Hint::NoShared}) ? Home::Global
                                                                         : Home::Shared;
    if (AsksForGlobal && !Var.Ty.isScalar())
      return Home::Global;
    return Kernel.hintFor(Var.Name, {Hint::SharedRO, Hint::SharedRW}) ? Home::Shared
                                                                      : Home::Automatic;
  }

  /// The slices that one block needs.
  std::int64_t ownersOf(const Variable &Var) const {
    if (Var.Place == Variable::Storage::Gang)
      return 1;
    return Kernel.MostThreads /
           (Var.isOfTeam() && Kernel.BlockSizes[0] ? Kernel.BlockSizes[0]->Value : 1);
  }

  static std::string ownerOf(const Variable &Var) {
    return Var.isOfTeam() ? "threadIdx.y" : "acc2cuda::threadInBlock()";
  }

  /// A slice may have one word of padding, of at most 16 bytes.
  std::uint64_t bytesOf(const Variable &Var) const {
    const std::uint64_t Padding = Var.isOfTeam() || Var.Ty.isScalar()
                                      ? 0
                                      : std::min<std::uint64_t>(Var.Ty.innermost().Size, 16);
    return llvm::alignTo((Var.Ty.Size + Padding) * ownersOf(Var), 16);
  }

  std::string inSharedMemory(const Variable &Var) {
    const bool IsSliced = Var.Place != Variable::Storage::Gang;
    const bool IsPadded = !Var.isOfTeam() && !Var.Ty.isScalar();
    const std::string All =
        IsSliced ? Code.freshName(Var.Name + (Var.isOfTeam() ? "_of_worker" : "_of_thread"))
                 : Var.Name;
    const Type Slice =
        IsPadded ? Type::opaque("acc2cuda::Padded<" + Var.Ty.declare("") + ">") : Var.Ty;
    const Type Whole = IsSliced ? Type::arrayOf(Slice, ownersOf(Var)) : Slice;
    const std::string Text = IsDynamic
                                 ? "auto &" + All + " = acc2cuda::inSharedMemory<" +
                                       Whole.declare("") + ">(" + std::to_string(Offset) + ");"
                                 : "__shared__ " + Whole.declare(All) + ";";
    Offset += bytesOf(Var);
    return IsSliced ? Text + "\nauto &" + Var.Name + " = " + All + "[" + ownerOf(Var) + "]" +
                          (IsPadded ? ".Value;" : ";")
                    : Text;
  }

  /// A value of the host, as the kernel has it.
  ExprRef parameter(const std::string &Hint, const ExprRef &Value) {
    if (Value->constant())
      return constant(Value->Value);
    return code(
        Kernel.Parameters.emplace_back(Parameter{Type::longLong(), Code.freshName(Hint), Value})
            .Name);
  }

  std::string inGlobalMemory(const Variable &Var) {
    const std::string All = Code.freshName(Var.Name + "_slices");
    const Type &Unit = Var.Count ? *Var.Ty.Element : Var.Ty;
    const ExprRef Owners = constant(ownersOf(Var));
    const ExprRef OfBlock =
        Var.Count ? multiply(code("(long long){p}", {Var.Count}), Owners) : Owners;
    SliceBytes = add(SliceBytes, multiply(OfBlock, constant(static_cast<std::int64_t>(Unit.Size))));
    Kernel.Parameters.push_back(
        {Type::derived(Type::Pointer, Unit), All,
         call(Code.Handle + ".scratch<" + Unit.declare("") + ">",
              {code(quoted(Var.Name)), multiply(code("{}.size()", {Kernel.Grid}), OfBlock)})});
    const ExprRef First = multiply(code("acc2cuda::blockInGrid()"), Owners);
    const ExprRef Owner = Owners->Value == 1 ? First : add(First, code(ownerOf(Var)));
    if (!Var.Count)
      return "auto &" + Var.Name + " = " + All + "[" + Owner->Text + "];";
    const ExprRef Slice =
        add(code(All), multiply(Owner, parameter(Var.Name + "_count", Var.Count)));
    return "auto *" + Var.Name + " = " +
           subtract(Slice, parameter(Var.Name + "_first", Var.First))->Text + ";";
  }

  Body allocate(const StmtRef &Node) {
    auto &Declaration = llvm::cast<Declare>(*Node);
    const Variable &Var = *Declaration.Var;
    const Home Where = homeOf(Var);
    const Hint *InRegister = Kernel.hintFor(Var.Name, {Hint::RegisterRO, Hint::RegisterRW});
    if (InRegister && Where != Home::Automatic)
      Report.warning(InRegister->Where,
                     "'" + Var.Name + "' is not kept in a register, since threads share it");
    if (const Hint *Asked =
            Kernel.hintFor(Var.Name, {Hint::Global, Hint::SharedRO, Hint::SharedRW});
        Asked && Where == Home::Automatic)
      Report.warning(Asked->Where, "'" + Var.Name + "' stays with its thread: it is " +
                                       (Asked->isShared() ? "constant, a reference or an object"
                                                          : "no plain array"));
    if (Where == Home::Automatic)
      return {Node};
    Body Result{Node};
    if (Declaration.Init)
      Result.push_back(Code.detachInitialiser(Declaration));
    Declaration.Text = Where == Home::Shared ? inSharedMemory(Var) : inGlobalMemory(Var);
    return Result;
  }

  Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
  bool IsDynamic = false;
  std::uint64_t Offset = 0;
  /// The global memory that one block needs.
  ExprRef SliceBytes = constant(0);
};

} // namespace

void allocateStorage(Region &Code, Diagnostics &Report) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Allocator(Code, *Kernel, Report).run();
}

} // namespace acc2cuda::transforms
