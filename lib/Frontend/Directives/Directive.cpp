#include "Frontend/Directives/Directive.h"
#include "Source/Syntax.h"

#include "Frontend/Cxx/Members.h"
#include "clang/AST/Expr.h"

namespace acc2cuda::frontend {

llvm::ArrayRef<DirectiveInfo> directiveTable() {
  static constexpr DirectiveInfo Table[] = {
      {"parallel loop", Parallel | LoopKind},
      {"kernels loop", Kernels | LoopKind},
      {"serial loop", Serial | LoopKind},
      {"parallel", Parallel},
      {"kernels", Kernels},
      {"serial", Serial},
      {"loop", LoopKind},
      {"data", Data},
      {"enter data", EnterData},
      {"exit data", ExitData},
      {"update", Update},
      {"routine", Routine},
      {"barrier", BarrierKind},
      {"atomic", Atomic},
      {"cache", Cache},
      {"declare", DeclareKind},
      {"host_data", HostData},
      {"init", Init},
      {"set", Set},
      {"shutdown", Shutdown},
      {"wait", WaitKind},
      {"mpi", 0},
  };
  return Table;
}

llvm::ArrayRef<ClauseInfo> clauseTable() {
  using K = ClauseKind;
  using S = ClauseInfo;
  constexpr unsigned Structured = Compute | Data;
  constexpr unsigned Mapping = Structured | DeclareKind;
  constexpr unsigned Queued = Structured | EnterData | ExitData | Update | WaitKind;
  constexpr unsigned ByDevice = Structured | LoopKind | Update | Routine | Setting;
  constexpr llvm::StringLiteral Both = "always alwaysin alwaysout capture";
  constexpr llvm::StringLiteral In = "always alwaysin readonly capture";
  constexpr llvm::StringLiteral Out = "always alwaysout zero capture";
  static constexpr ClauseInfo Table[] = {
      {"copy", K::Copy, S::Variables, Mapping, Both},
      {"pcopy", K::Copy, S::Variables, Mapping, Both},
      {"present_or_copy", K::Copy, S::Variables, Mapping, Both},
      {"copyin", K::CopyIn, S::Variables, Mapping | EnterData, In},
      {"pcopyin", K::CopyIn, S::Variables, Mapping | EnterData, In},
      {"present_or_copyin", K::CopyIn, S::Variables, Mapping | EnterData, In},
      {"copyout", K::CopyOut, S::Variables, Mapping | ExitData, Out},
      {"pcopyout", K::CopyOut, S::Variables, Mapping | ExitData, Out},
      {"present_or_copyout", K::CopyOut, S::Variables, Mapping | ExitData, Out},
      {"create", K::Create, S::Variables, Mapping | EnterData, "zero capture"},
      {"pcreate", K::Create, S::Variables, Mapping | EnterData, "zero capture"},
      {"present_or_create", K::Create, S::Variables, Mapping | EnterData, "zero capture"},
      {"device_resident", K::Create, S::Variables, DeclareKind},
      {"link", K::Link, S::Variables, DeclareKind},
      {"present", K::Present, S::Variables, Mapping},
      {"no_create", K::NoCreate, S::Variables, Structured},
      {"deviceptr", K::DevicePointer, S::Variables, Mapping},
      {"attach", K::Attach, S::Variables, Structured | EnterData},
      {"detach", K::Detach, S::Variables, ExitData},
      {"delete", K::Delete, S::Variables, ExitData},
      {"device", K::CopyIn, S::Variables, Update},
      {"host", K::CopyOut, S::Variables, Update},
      {"self", K::CopyOut, S::Variables, Update},
      {"use_device", K::UseDevice, S::Variables, HostData},
      {"finalize", K::Finalize, S::Bare, ExitData},
      {"if_present", K::IfPresent, S::Bare, Update | HostData},
      {"if", K::If, S::Expression, Queued | HostData | Setting | Atomic},
      {"self", K::Self, S::OptionalExpression, Compute},
      {"async", K::Async, S::OptionalExpression, Queued},
      {"wait", K::Wait, S::OptionalList, Queued, "queues devnum"},
      {"device_type", K::DeviceType, S::Words, ByDevice},
      {"dtype", K::DeviceType, S::Words, ByDevice},
      {"device_num", K::DeviceNumber, S::Expression, Setting},
      {"default_async", K::DefaultAsync, S::Expression, Set},
      {"default", K::Default, S::Words, Structured},
      {"num_gangs", K::NumGangs, S::List, Parallel},
      {"num_gangs", K::NumGangs, S::Expression, Kernels},
      {"num_workers", K::NumWorkers, S::Expression, Parallel | Kernels},
      {"vector_length", K::VectorLength, S::Expression, Parallel | Kernels},
      {"private", K::Private, S::Variables, Parallel | Serial | LoopKind},
      {"firstprivate", K::FirstPrivate, S::Variables, Parallel | Serial},
      {"firstprivate", K::FirstPrivate, S::Variables, LoopKind, "", true},
      {"reduction", K::Reduction, S::Operator, Parallel | Serial | LoopKind},
      {"collapse", K::Collapse, S::Expression, LoopKind, "force"},
      {"tile", K::Tile, S::List, LoopKind},
      {"gang", K::Gang, S::OptionalList, LoopKind, "num dim static"},
      {"worker", K::Worker, S::OptionalExpression, LoopKind, "num"},
      {"vector", K::Vector, S::OptionalExpression, LoopKind, "length"},
      {"gang", K::Gang, S::OptionalList, Routine, "dim"},
      {"worker", K::Worker, S::Bare, Routine},
      {"vector", K::Vector, S::Bare, Routine},
      {"seq", K::Seq, S::Bare, LoopKind | Routine},
      {"auto", K::Auto, S::Bare, LoopKind},
      {"independent", K::Independent, S::Bare, LoopKind},
      {"bind", K::Bind, S::Words, Routine},
      {"nohost", K::NoHost, S::Bare, Routine},
      {"read", K::Read, S::Bare, Atomic},
      {"write", K::Write, S::Bare, Atomic},
      {"update", K::Update, S::Bare, Atomic},
      {"capture", K::Capture, S::Bare, Atomic},
      {"cache", K::Cached, S::Variables, Cache, "readonly"},
      // Away from an FPGA, a channel is an array on the device. Keeping a barrier is always right.
      {"pipe", K::Create, S::Variables, Structured, "", true},
      {"pipein", K::Present, S::Variables, Structured, "", true},
      {"pipeout", K::Present, S::Variables, Structured, "", true},
      {"nowait", K::NoWait, S::Bare, LoopKind, "", true},
  };
  return Table;
}

const clang::VarDecl *rootOf(const clang::Expr *Path) {
  Path = Path->IgnoreParenImpCasts();
  if (const clang::VarDecl *Var = memberVariable(*Path))
    return Var;
  if (const auto *Member = llvm::dyn_cast<clang::MemberExpr>(Path))
    return rootOf(Member->getBase());
  if (const auto *Element = llvm::dyn_cast<clang::ArraySubscriptExpr>(Path))
    return rootOf(Element->getBase());
  const auto *Use = llvm::dyn_cast<clang::DeclRefExpr>(Path);
  return Use ? variableIn(Use) : nullptr;
}

const clang::VarDecl *DataItem::root() const { return rootOf(Name->Resolved); }

const clang::VarDecl *DataItem::variable() const {
  const auto *Use = llvm::dyn_cast<clang::DeclRefExpr>(Name->Resolved);
  return Use ? variableIn(Use) : memberVariable(*Name->Resolved);
}

bool Clause::isData() const {
  using K = ClauseKind;
  return llvm::is_contained({K::Copy, K::CopyIn, K::CopyOut, K::Create, K::Present, K::Delete,
                             K::DevicePointer, K::NoCreate, K::Attach, K::Detach, K::Link},
                            kind());
}

const Clause *Directive::find(ClauseKind Kind) const {
  const auto Found =
      llvm::find_if(Clauses, [&](const Clause &Item) { return Item.kind() == Kind; });
  return Found == Clauses.end() ? nullptr : &*Found;
}

std::vector<const DataItem *> Directive::items(ClauseKind Kind) const {
  std::vector<const DataItem *> Found;
  for (const Clause &Given : Clauses)
    if (Given.kind() == Kind)
      llvm::append_range(Found, llvm::make_pointer_range(Given.Items));
  return Found;
}

void Directive::becomeInstanceOf(const Directive &Original) {
  *this = Original;
  Pattern = &Original;
  std::map<const Operand *, const Operand *> Own;
  for (const auto &[Theirs, Mine] : llvm::zip(Original.Operands, Operands))
    Own[&Theirs] = &Mine;
  for (Clause &Given : Clauses) {
    for (const Operand *&Argument : Given.Arguments)
      Argument = Own[Argument];
    for (auto &[Label, Argument] : Given.Labelled)
      Argument = Own[Argument];
    for (DataItem &Item : Given.Items) {
      Item.Name = Own[Item.Name];
      for (DataItem::Dimension &Part : Item.Dimensions)
        Part = {Own[Part.First], Own[Part.Count], Part.IsSection};
    }
  }
}

const Directive *Directive::enclosing(unsigned Kinds) const {
  const Directive *Outer = Parent;
  while (Outer && !Outer->is(Kinds))
    Outer = Outer->Parent;
  return Outer;
}

} // namespace acc2cuda::frontend
