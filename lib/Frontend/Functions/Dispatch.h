// Sends calls through pointers, and virtual calls, to the functions of acc2cuda/Dispatch.h, and
// writes those for the targets that the file has.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_DISPATCH_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_DISPATCH_H

#include "Frontend/Functions/Routines.h"

namespace acc2cuda::frontend {

/// The pointer to a function or to a member through which the call goes, or null.
const clang::Expr *pointerCalledBy(const clang::CallExpr &Call);
/// Whether it compares two pointers to functions, of which neither is a null constant.
bool comparesFunctions(const clang::Stmt &Node, const Unit &Source);
/// The functions that a call through a pointer, or such a comparison, may involve: those of the
/// pointer's type whose address the file takes, and the routines that another file may pass.
std::vector<const clang::FunctionDecl *>
candidatesFor(const clang::Stmt &Node, const Routines &Declared, const Unit &Source);
/// Its name in Rereading::HostOnly.
std::string signatureOf(const clang::FunctionDecl &Function);
/// In the CUDA file of a C program, the name of the host's own version of \p Function.
std::string hostNameOf(const clang::FunctionDecl &Function);

struct BasePlace {
  /// The bytes from the start of the whole object, and of its class's virtual table.
  std::int64_t Offset, InTable;
};

/// Nothing unless \p Base has virtual functions, and is \p Class or a public base that it has once.
std::optional<BasePlace> placeOfBase(const clang::CXXRecordDecl &Base,
                                     const clang::CXXRecordDecl &Class);

class Dispatcher {
public:
  explicit Dispatcher(Unit &Source) : Source(Source) {}

  /// Returns false if the call's text cannot change.
  bool takePointerCall(const clang::CallExpr &Call);
  bool takeComparison(const clang::BinaryOperator &Test);
  /// Returns the member that the call now names, or nothing if its text cannot change.
  std::string takeVirtualCall(const clang::CallExpr &Call);
  /// Makes a `delete` through a virtual destructor stop at an object that the host has made.
  bool takeDeletion(const clang::CXXDeleteExpr &Delete);
  /// Device code makes such objects, which have the device's own virtual table.
  void noteConstruction(const clang::CXXRecordDecl &Class) { MadeOnDevice.insert(&Class); }
  /// After all device code has been read.
  void finish();

private:
  bool wrapPointer(const clang::Expr &Pointer, const std::string &Before, const std::string &After);
  void survey();
  void addTables(const clang::CXXRecordDecl &Base);
  std::string addSibling(const clang::CXXMethodDecl &Written);
  std::string pointerCases(const clang::FunctionDecl &Target, unsigned Number);
  std::string copyCases() const;
  std::string virtualCases(const clang::CXXMethodDecl &Method) const;

  Unit &Source;
  bool HasPointerCalls = false, HasComparisons = false;
  std::set<std::pair<clang::SourceLocation, clang::SourceLocation>> Edited;
  /// The virtual functions that are called, and their texts in the order of their numbers.
  llvm::SetVector<const clang::CXXMethodDecl *> Methods, Patterns;
  std::set<const clang::CXXRecordDecl *> MadeOnDevice;
  llvm::SetVector<const clang::CXXRecordDecl *> Deleted;
  /// The user's classes that have virtual functions and can have objects.
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// The text of each function that the call at a place names, in any instance.
  std::map<clang::SourceLocation, std::set<const clang::FunctionDecl *>> Named;
};

} // namespace acc2cuda::frontend

#endif
