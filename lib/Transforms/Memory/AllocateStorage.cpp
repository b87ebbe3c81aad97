// Gives memory to the private variables that are not a thread's own registers. Those of a team go
// to shared memory, and hints may send any to shared or to global memory, with a slice for each
// owner. A kernel that needs more shared memory than it may declare asks for it at launch.
// What is too large for local or for shared memory goes to global memory as well.
#include "Transforms/Memory/PrivateData.h"
#include "Transforms/Passes.h"
#include "acc2cuda/Resources.h"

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
    moveLargest(Home::Automatic, mostLocalBytes());
    moveLargest(Home::Shared, MostSharedBytes);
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
    noteLocalMemory();
    if (Kernel.HasElasticGrid && SliceBytes->constant() != 0)
      Kernel.Prelude.push_back(makeLeaf(code("{} = acc2cuda::Region::withRoomFor({}, {})",
                                             {Kernel.Grid, Kernel.Grid, SliceBytes})));
    if (IsDynamic)
      Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".useSharedMemory", {constant(Total)})));
  }

private:
  enum class Home : unsigned char { Automatic, Shared, Global };

  Home homeOf(const Variable &Var) const {
    if (Var.Count || TooLarge.count(&Var) != 0)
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

  /// A grid whose size is fixed needs a slice for each of its threads, which may be more than the
  /// GPU holds at once. Such a kernel keeps what local memory can take.
  std::uint64_t mostLocalBytes() const {
    constexpr std::int64_t FewThreads = 1 << 16;
    std::int64_t Threads = Kernel.MostThreads;
    for (const ExprRef &Size : Kernel.GridSizes)
      Threads *= Size ? std::min(Size->constant().value_or(FewThreads), FewThreads) : 1;
    const bool IsSmall = Kernel.GridSizes[0] && Threads < FewThreads;
    return Kernel.HasElasticGrid || IsSmall ? LargeFrameBytes - 1 : 128 << 10;
  }

  /// Sends variables to global memory until those that stay in \p From take \p Most bytes.
  void moveLargest(Home From, std::uint64_t Most) {
    std::vector<Variable *> Present;
    for (const Declare *Node : collect<Declare>(Kernel.Inner))
      Present.push_back(Node->Var);
    for (const Loop *Node : collect<Loop>(Kernel.Inner))
      llvm::append_range(Present, Node->Privates);
    llvm::erase_if(Present, [&](const Variable *Var) {
      return homeOf(*Var) != From || !canBeSliced(*Var) || (Var->isOfTeam() && !Var->Ty.IsTrivial);
    });
    std::multimap<std::uint64_t, const Variable *> BySize;
    for (const Variable *Var : Present)
      BySize.emplace(From == Home::Shared ? bytesOf(*Var) : Var->Ty.Size, Var);
    std::uint64_t Total = 0;
    for (const auto &[Bytes, Var] : BySize)
      if (Total += Bytes;
          Total > Most && !Kernel.hintFor(Var->Name, {Hint::SharedRO, Hint::SharedRW,
                                                      Hint::RegisterRO, Hint::RegisterRW}))
        TooLarge.insert(Var);
  }

  /// Has the runtime give back the memory of a large frame that could not be moved.
  void noteLocalMemory() {
    std::uint64_t Bytes = 0;
    for (const Variable *Var : declaredVariables(Kernel.Inner))
      Bytes += homeOf(*Var) == Home::Automatic && !Var->Ty.isScalar() ? Var->Ty.Size : 0;
    if (Bytes >= LargeFrameBytes)
      Kernel.Prelude.push_back(
          makeLeaf(code("const acc2cuda::KernelNeeds " + Code.freshName("needs") +
                        "(acc2cuda::Needs{0, " + std::to_string(Bytes) + "})")));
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

  /// Initialises a thread's own variable where it lies, since a temporary would be as large.
  void construct(Declare &Node, const std::string &Slice) {
    const Variable &Var = *Node.Var;
    const std::string Holder = Code.freshName(Var.Name + "_holder");
    const std::string Spelling = Var.Ty.declare("");
    const bool HasBrackets =
        Node.IsDirect || !Node.Init || Node.value()->meaning().Kind == Expr::List;
    const std::string Brackets = Var.Ty.Kind == Type::Array ? "{}" : "()";
    Node.spell("const acc2cuda::InSlice<" + Spelling + "> " + Holder + "(::new ((void *)&" + Slice +
                   ") acc2cuda::Same<" + Spelling + ">" +
                   (HasBrackets ? "" : Brackets.substr(0, 1)),
               (HasBrackets ? "" : Brackets.substr(1)) + ");\nauto &" + Var.Name + " = *" + Holder +
                   ".Object;");
  }

  void putInGlobalMemory(Declare &Node) {
    const Variable &Var = *Node.Var;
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
    if (!Var.Count && (Node.Init || !Var.Ty.IsTrivial)) {
      construct(Node, All + "[" + Owner->Text + "]");
    } else if (!Var.Count) {
      Node.Text = "auto &" + Var.Name + " = " + All + "[" + Owner->Text + "];";
    } else {
      const ExprRef Slice =
          add(code(All), multiply(Owner, parameter(Var.Name + "_count", Var.Count)));
      Node.Text = "auto *" + Var.Name + " = " +
                  subtract(Slice, parameter(Var.Name + "_first", Var.First))->Text + ";";
    }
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
    if (Declaration.Init && TooLarge.count(&Var) == 0)
      Result.push_back(Code.detachInitialiser(Declaration));
    if (Where == Home::Shared)
      Declaration.Text = inSharedMemory(Var);
    else
      putInGlobalMemory(Declaration);
    return Result;
  }

  Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
  std::set<const Variable *> TooLarge;
  bool IsDynamic = false;
  std::uint64_t Offset = 0;
  /// The global memory that one block needs.
  ExprRef SliceBytes = constant(0);
};

} // namespace

void allocateStorage(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Allocator(Code, *Kernel, Context.Report).run();
}

} // namespace acc2cuda::transforms
