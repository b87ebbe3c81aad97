// Gives new names, in the generated CUDA, to those of the user's declarations and macros that would
// clash with CUDA's, with C++'s or with generated code. The linker keeps seeing the old names.
#ifndef ACC2CUDA_FRONTEND_NAMES_CLASHES_H
#define ACC2CUDA_FRONTEND_NAMES_CLASHES_H

#include "Frontend/Unit.h"

#include "llvm/ADT/StringSet.h"

namespace acc2cuda::frontend {

/// By the canonical declaration.
using NewNames = std::map<const clang::Decl *, std::string>;

/// Changes the names in the text and in the tree.
void renameDeclarations(Unit &Source, const NewNames &Names);
/// The name that the declaration has in the user's file.
std::string originalName(const clang::NamedDecl &Named);

/// \p Vocabulary has the words that generated code may use.
void avoidClashes(Unit &Source, const llvm::StringSet<> &Vocabulary);

} // namespace acc2cuda::frontend

#endif
