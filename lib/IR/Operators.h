// The table of operators, and the text of a node.
#ifndef ACC2CUDA_IR_OPERATORS_H
#define ACC2CUDA_IR_OPERATORS_H

#include "IR/Expr.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda::ir {

struct OperatorInfo {
  /// In the IR's text.
  const char *Name;
  /// In C, if it is a prefix or an infix there.
  const char *Sign;
  unsigned FewestOperands, MostOperands;
  Expr::Binding Strength;
  unsigned Cost;
};

/// In the order of Expr::Operator.
llvm::ArrayRef<OperatorInfo> operators();
inline const OperatorInfo &infoOf(Expr::Operator Kind) { return operators()[Kind]; }

/// The pattern that the node has if it gives none.
std::string usualPattern(const Operation &Node);
Expr::Binding usualStrength(const Operation &Node);
/// The text of the node's pattern with that of its operands, whatever else the user wrote.
std::string expansionOf(const Operation &Node);

/// The pattern that gives just \p Text.
std::string literalPattern(llvm::StringRef Text);
std::string slot(std::size_t Position);
/// The positions of the operands that \p Pattern shows. Nothing if it is malformed.
std::optional<std::vector<unsigned>> slotsOf(llvm::StringRef Pattern);

} // namespace acc2cuda::ir

#endif
