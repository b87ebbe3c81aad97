#include "Frontend/Directive.h"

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
      {"atomic", 0},
      {"mpi", 0},
      {"cache", 0},
      {"declare", 0},
      {"host_data", 0},
      {"init", 0},
      {"set", 0},
      {"shutdown", 0},
      {"wait", 0},
  };
  return Table;
}

llvm::ArrayRef<ClauseInfo> clauseTable() {
  using K = ClauseKind;
  using S = ClauseInfo;
  constexpr unsigned Structured = Compute | Data;
  constexpr unsigned Executable = Structured | EnterData | ExitData | Update;
  static constexpr ClauseInfo Table[] = {
      {"copy", K::Copy, S::Variables, Structured},
      {"pcopy", K::Copy, S::Variables, Structured},
      {"present_or_copy", K::Copy, S::Variables, Structured},
      {"copyin", K::CopyIn, S::Variables, Structured | EnterData},
      {"pcopyin", K::CopyIn, S::Variables, Structured | EnterData},
      {"present_or_copyin", K::CopyIn, S::Variables, Structured | EnterData},
      {"copyout", K::CopyOut, S::Variables, Structured | ExitData},
      {"pcopyout", K::CopyOut, S::Variables, Structured | ExitData},
      {"present_or_copyout", K::CopyOut, S::Variables, Structured | ExitData},
      {"create", K::Create, S::Variables, Structured | EnterData},
      {"pcreate", K::Create, S::Variables, Structured | EnterData},
      {"present_or_create", K::Create, S::Variables, Structured | EnterData},
      {"present", K::Present, S::Variables, Structured},
      {"deviceptr", K::DevicePointer, S::Variables, Structured},
      {"delete", K::Delete, S::Variables, ExitData},
      {"device", K::CopyIn, S::Variables, Update},
      {"host", K::CopyOut, S::Variables, Update},
      {"self", K::CopyOut, S::Variables, Update},
      {"finalize", K::Finalize, S::Bare, ExitData},
      {"if_present", K::IfPresent, S::Bare, Update},
      {"if", K::If, S::Expression, Executable},
      {"default", K::Default, S::Word, Structured},
      {"num_gangs", K::NumGangs, S::Expression, Parallel | Kernels},
      {"num_workers", K::NumWorkers, S::Expression, Parallel | Kernels},
      {"vector_length", K::VectorLength, S::Expression, Parallel | Kernels},
      {"private", K::Private, S::Variables, Parallel | Serial | LoopKind},
      {"firstprivate", K::FirstPrivate, S::Variables, Parallel | Serial},
      {"reduction", K::Reduction, S::Operator, Parallel | Serial | LoopKind},
      {"collapse", K::Collapse, S::Expression, LoopKind},
      {"gang", K::Gang, S::OptionalSize, LoopKind},
      {"worker", K::Worker, S::OptionalSize, LoopKind},
      {"vector", K::Vector, S::OptionalSize, LoopKind},
      {"seq", K::Seq, S::Bare, LoopKind | Routine},
      {"auto", K::Auto, S::Bare, LoopKind},
      {"independent", K::Independent, S::Bare, LoopKind},
      // Away from an FPGA, a channel is an array on the device. Keeping a barrier is always right.
      {"pipe", K::Create, S::Variables, Structured, true},
      {"pipein", K::Present, S::Variables, Structured, true},
      {"pipeout", K::Present, S::Variables, Structured, true},
      {"nowait", K::NoWait, S::Bare, LoopKind, true},
      {"async", K::Unsupported, S::Bare, Executable},
      {"wait", K::Unsupported, S::Bare, Executable},
      {"self", K::Unsupported, S::Bare, Compute},
      {"device_type", K::Unsupported, S::Bare, Structured | LoopKind | Update | Routine},
      {"dtype", K::Unsupported, S::Bare, Structured | LoopKind | Update | Routine},
      {"no_create", K::Unsupported, S::Bare, Structured},
      {"attach", K::Unsupported, S::Bare, Structured | EnterData},
      {"detach", K::Unsupported, S::Bare, ExitData},
      {"tile", K::Unsupported, S::Bare, LoopKind},
      {"gang", K::Unsupported, S::Bare, Routine},
      {"worker", K::Unsupported, S::Bare, Routine},
      {"vector", K::Unsupported, S::Bare, Routine},
      {"bind", K::Unsupported, S::Bare, Routine},
      {"nohost", K::Unsupported, S::Bare, Routine},
  };
  return Table;
}

const clang::VarDecl *DataItem::variable() const {
  const auto *Use = llvm::dyn_cast_if_present<clang::DeclRefExpr>(Name->Resolved);
  return Use ? llvm::dyn_cast<clang::VarDecl>(Use->getDecl()->getCanonicalDecl()) : nullptr;
}

bool Clause::isData() const {
  using K = ClauseKind;
  return llvm::is_contained(
      {K::Copy, K::CopyIn, K::CopyOut, K::Create, K::Present, K::Delete, K::DevicePointer}, kind());
}

const Clause *Directive::find(ClauseKind Kind) const {
  const auto Found =
      llvm::find_if(Clauses, [&](const Clause &Item) { return Item.kind() == Kind; });
  return Found == Clauses.end() ? nullptr : &*Found;
}

const Directive *Directive::enclosing(unsigned Kinds) const {
  const Directive *Outer = Parent;
  while (Outer && !Outer->is(Kinds))
    Outer = Outer->Parent;
  return Outer;
}

} // namespace acc2cuda::frontend
