// The statements of `atomic` constructs, and the calls that replace them.
#ifndef ACC2CUDA_FRONTEND_READERS_ATOMICS_H
#define ACC2CUDA_FRONTEND_READERS_ATOMICS_H

#include "Frontend/Unit.h"
#include "IR/Expr.h"

namespace acc2cuda::frontend {

struct BitField {
  const clang::FieldDecl *Field;
  /// The struct that holds it, or a pointer to that, and the bits from there to the field.
  const clang::Expr *Object = nullptr;
  std::uint64_t Offset = 0;

  /// The field as a target of acc2cuda/Atomic.h. \p Whole is the text of the object.
  std::string textFor(const std::string &Whole) const;
};

struct AtomicForm {
  enum Action : unsigned char { Read, Write, Update };
  Action Kind = Update;
  /// The standard's `x` and `v`. The second is null if nothing takes a value.
  const clang::Expr *Target = nullptr, *Captured = nullptr;
  /// Its `expr` as terms, each with the operator before it. Empty for `++` and `--`.
  std::vector<std::pair<std::string, const clang::Expr *>> Operand;
  /// A class of acc2cuda::atomic.
  std::string Operator;
  bool CapturesOldValue = false;
  /// Set if such updates give the same result in any order.
  std::optional<ir::ReductionOp> Fold;
  /// Set if the target is one.
  std::optional<BitField> Bits = std::nullopt;
};

/// Empty after an error.
std::optional<AtomicForm> matchAtomic(const Directive &Written, Unit &Source);
/// The expression that does it all, from the present text of its parts.
std::string atomicText(const AtomicForm &Form,
                       llvm::function_ref<std::string(const clang::Expr *)> TextOf);
/// Checks each `atomic` construct, and returns the edits that replace it in the user's text. They
/// take the text of its operands, and so must follow all other edits.
std::vector<std::function<void()>> editsOfAtomics(Unit &Source);

} // namespace acc2cuda::frontend

#endif
