// Variables and their types.
#ifndef ACC2CUDA_IR_VARIABLE_H
#define ACC2CUDA_IR_VARIABLE_H

#include "IR/Diagnostics.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace acc2cuda::ir {

struct Expr;

struct Type {
  enum Category : unsigned char { Integer, Floating, Pointer, Reference, Array, Record, Other };

  Category Kind = Other;
  /// The spelling, for the kinds that have no element.
  std::string Name;
  /// The host's spelling, if device code needs a class in place of the type.
  std::string HostName;
  /// In bytes. Zero if it is not known before the program runs.
  std::uint64_t Size = 0;
  bool IsSigned = false;
  /// It is an integer to which no other converts by itself.
  bool IsEnum = false;
  /// It is a pointer to a member, which nvcc cannot pass to a kernel as it is.
  bool IsMemberPointer = false;
  bool IsConst = false;
  bool IsVolatile = false;
  bool IsRestrict = false;
  /// It needs no constructor or destructor.
  bool IsTrivial = true;
  std::shared_ptr<const Type> Element;
  std::optional<std::int64_t> Length;

  static Type integer(std::string Name, std::uint64_t Size, bool IsSigned);
  static Type boolean() { return integer("bool", 1, false); }
  static Type signedInt() { return integer("int", 4, true); }
  static Type unsignedInt() { return integer("unsigned", 4, false); }
  static Type longLong() { return integer("long long", 8, true); }
  static Type opaque(std::string Name);
  static Type derived(Category Kind, const Type &Element);
  static Type arrayOf(const Type &Element, std::int64_t Length);

  bool isScalar() const { return Kind == Integer || Kind == Floating || Kind == Pointer; }
  bool isReadOnly() const { return Kind == Array ? Element->isReadOnly() : IsConst; }
  /// The element of the innermost array or pointer.
  const Type &innermost() const { return Element ? Element->innermost() : *this; }
  bool differsOnHost() const { return !innermost().HostName.empty(); }
  Type onHost() const;
  /// How many subscripts it takes to get past all variable-length arrays among its elements.
  int varyingRank() const;
  /// For an array, the qualifier goes to its elements.
  Type withConst(bool Value) const;
  /// Such as `double (*a)[8]`. An empty name spells the type itself.
  std::string declare(const std::string &Declarator) const;
};

/// Elements of an array or of a pointer's target.
struct Window {
  std::int64_t First = 0, Count = 0;
};

/// An identity: a private copy is another variable of the same name.
struct Variable {
  enum class Storage : unsigned char {
    Thread,  ///< Each thread has its own.
    Partial, ///< Each thread has its own part of a reduction.
    Worker,  ///< The lanes of a worker share it.
    Gang,    ///< The threads of a gang share it.
  };

  std::string Name;
  Type Ty;
  Location Where;
  /// The variable is declared outside the region.
  bool IsOuter = false;
  /// The region may change it for the host. Otherwise the region has a copy.
  bool IsCopiedBack = false;
  /// A clause of this or an enclosing directive says where its data is.
  bool HasClause = false;
  /// The host may read it after the region.
  bool IsLiveAfter = false;
  /// An array or a struct with no initialiser, which nothing but the region's statements names.
  bool IsOnlyUsedHere = false;
  /// It may be in the present table when the region starts.
  bool MayBePresent = false;
  /// A struct that is not present, and whose bytes would serve as well in constant memory.
  bool SuitsArguments = false;
  bool IsPassedByValue = false;
  /// A C++ reference, so that another name may stand for the same object.
  bool IsAlias = false;
  /// It stands for `this`, or for one of that object's members.
  bool IsThis = false, IsMember = false;
  bool IsDevicePointer = false;
  /// A scalar that kernels reach in device memory, and whose value the host never borrows.
  bool IsResident = false;
  /// The region follows pointers in it that no clause could attach for it.
  bool LeadsFurther = false;
  /// A member pointer that functions follow too, so that the region's accesses do not show it all.
  bool IsReachedUnseen = false;
  /// A region may keep the scalar's address for another.
  bool IsAddressed = false;
  /// For a pointer that the region's host code moves: a host address in the data that it belongs
  /// to.
  std::shared_ptr<const Expr> Origin;
  /// For a global variable that only called functions name: the `__device__` pointer they use.
  std::string Symbol;
  /// The elements of a private array whose place or length is not constant.
  std::shared_ptr<const Expr> First, Count;
  /// It is an array that holds a section of the variable that it hides.
  bool IsSection = false;
  /// The region keeps its address in a pointer.
  bool Escapes = false;
  /// The outer bound of a parameter that was declared as an array, or the length of a
  /// variable-length array, as a host expression.
  std::string DeclaredLength;
  /// That length then serves a clause with no section, and says nothing about the data.
  bool IsArrayParameter = false;
  /// The section that a clause gives it, if that is constant.
  std::optional<Window> MappedPart;
  /// Its bounds, if they are polynomials in the region's variables as those are at its start.
  std::shared_ptr<const Expr> MappedFirst, MappedCount;
  /// If its elements are structs, their members as acc2cuda::Region::members takes them.
  std::string Members;
  /// If they own data that device code reaches, the arguments of acc2cuda::Region::owning.
  std::string Owned;
  /// The compiler made it, as the private copy of a variable that has no clause.
  bool IsImplicitCopy = false;
  /// It stands for an element or a member while that is reduced.
  bool IsStandIn = false;
  /// It stands for an element of a recurrence, and is stored there whenever it gets a new value.
  bool IsCarried = false;
  /// For a part of a struct that has become a variable: the struct, the ir::Place::Member, and its
  /// offset in bytes.
  Variable *Whole = nullptr;
  std::string Member;
  std::uint64_t Offset = 0;
  Storage Place = Storage::Thread;

  /// The name for messages. That of a private part is a call.
  std::string shownName() const {
    return Whole ? Whole->Name + "." + Member.substr(Member.rfind(':') + 1) : Name;
  }
  bool isOfTeam() const { return Place >= Storage::Worker; }
  /// Every change to it is an assignment that names it.
  bool isTracked() const { return (Ty.isScalar() || Ty.Kind == Type::Reference) && !Escapes; }
};

} // namespace acc2cuda::ir

#endif
