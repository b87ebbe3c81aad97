// How the C file and its CUDA file call each other. Each directive is a function of the CUDA file,
// which takes the addresses of the variables that it uses.
#ifndef ACC2CUDA_CODEGEN_EDITS_ENTRIES_H
#define ACC2CUDA_CODEGEN_EDITS_ENTRIES_H

#include "CodeGen/Options.h"
#include "Frontend/Readers/RegionReader.h"
#include "LowerC/DeviceParts.h"

namespace acc2cuda::codegen {

struct Entry {
  const frontend::Directive *Written;
  /// Null for `atomic`.
  ir::Region *Code;
  std::string Name;
  std::vector<const clang::VarDecl *> Variables;
};

struct Interface {
  /// Those that have something to do.
  std::vector<Entry> Entries;
  /// It sets the names of this file apart from those of others.
  std::string Suffix;

  /// The linker's name for a global variable or a function. A static one gets a second name.
  std::string symbolOf(const clang::DeclaratorDecl &Item) const;
};

Interface planInterface(const frontend::Unit &Source, const frontend::DeviceParts &Parts,
                        frontend::Program &Regions, const Options &Settings);

/// The arrays in \p Ty whose lengths only the running program knows, each as the number of `*` that
/// lead to it. Those lengths follow the variable's address as arguments.
std::vector<unsigned> varyingLevels(clang::QualType Ty, const clang::ASTContext &Ast);

/// \p Declarator as C++ declares it with the type \p Ty of C. The varying lengths are named
/// \p Lengths and their levels.
std::string declareInCxx(clang::QualType Ty, const std::string &Declarator,
                         const clang::ASTContext &Ast, const std::string &Lengths = "");

} // namespace acc2cuda::codegen

#endif
