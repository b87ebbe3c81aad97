// The IR's variables for Clang's.
#ifndef ACC2CUDA_FRONTEND_READERS_VARIABLES_H
#define ACC2CUDA_FRONTEND_READERS_VARIABLES_H

#include "Frontend/Readers/Types.h"
#include "Frontend/Unit.h"
#include "IR/Region.h"

#include "llvm/ADT/MapVector.h"

namespace acc2cuda::frontend {

/// The variables of one region or function.
class Variables {
public:
  struct Outer {
    ir::Variable *Var;
    /// Its first use in a statement. Invalid if only clauses name it.
    clang::SourceLocation Use;
    /// A function that the region calls uses it.
    bool IsInRoutine = false;
    /// It is declared after the region, which gets its address from the end of the file.
    bool IsLate = false;
  };

  /// \p Home holds the directive. It is null for a function that is read for its effects alone.
  Variables(Unit &Source, ir::Region &Code, const clang::FunctionDecl *Home = nullptr);

  /// Makes the variable for a declaration inside the region.
  ir::Variable *declare(const clang::VarDecl &Var);
  /// The variable that the name means here. Null for a constant from outside.
  ir::Variable *use(const clang::VarDecl &Var, clang::SourceLocation Where,
                    bool IsQualified = false);
  /// The global variable, for a function that the region calls at \p Where.
  ir::Variable *useInRoutine(const clang::VarDecl &Var, clang::SourceLocation Where);
  /// The variable outside the region, even if a private copy hides it.
  /// \p IsInScope says that its plain name means it at the directive.
  ir::Variable *outer(const clang::VarDecl &Var, bool IsInScope = true);
  /// What kernels call the variable here.
  std::string nameOf(const clang::VarDecl &Var) const;
  /// Puts that name in place of \p Use in the kernel's text.
  void respell(const clang::VarDecl &Var, clang::SourceRange Use);
  /// A variable that the text names already, and that the user has not declared.
  ir::Variable *temporary(const std::string &Name, ir::Type Ty) {
    ir::Variable *Var = Code.addTemporary(Name, std::move(Ty));
    Var->Name = Name;
    return Var;
  }
  std::string freshName(const std::string &Hint) { return Code.freshName(Hint); }
  /// The object pointer of a member function.
  ir::Variable *self(clang::QualType Ty);

  /// Makes \p Var mean \p Copy, or the outer variable again if that is null. Returns what it meant.
  ir::Variable *bind(const clang::VarDecl &Var, ir::Variable *Copy);
  bool isLocal(const clang::VarDecl &Var) const { return Bound.lookup(Var.getCanonicalDecl()); }

  /// Whether the function round the region has a variable of this name.
  bool isLocalName(const std::string &Name) const { return LocalNames.count(Name) != 0; }
  /// Whether the region has one.
  bool isBoundName(const std::string &Name) const;

  /// Expressions that are \p Code, or with \p MatchesAlike are written like it, mean \p Var.
  struct StandIn {
    const clang::Expr *Code;
    ir::Variable *Var;
    bool MatchesAlike;
  };
  std::vector<StandIn> StandIns;
  ir::Variable *standInFor(const clang::Expr *Code) const;

  /// How the host gets at a captured variable, and what to call it.
  struct Capture {
    std::string Object, Value;
    bool IsCopy = false;
  };
  std::map<const clang::VarDecl *, Capture> Captures;
  /// The statements are those of an inlined function, whose variables must hide nothing.
  bool IsInlining = false;
  /// The region's own variables that get new names, since they would hide others.
  std::set<const clang::VarDecl *> Hiding;

  const llvm::MapVector<const clang::VarDecl *, Outer> &outers() const { return Outers; }

private:
  ir::Variable describe(const clang::VarDecl &Var) const;
  void nameOnHost(const clang::VarDecl &Var, bool IsInScope, ir::Variable &New);

  Unit &Source;
  ir::Region &Code;
  llvm::DenseMap<const clang::VarDecl *, ir::Variable *> Bound;
  const clang::FunctionDecl *Home;
  std::set<std::string> LocalNames, InlinedNames;
  llvm::MapVector<const clang::VarDecl *, Outer> Outers;
  ir::Variable *Self = nullptr;
};

} // namespace acc2cuda::frontend

#endif
