// One item of a data clause, as the runtime sees it.
#ifndef ACC2CUDA_RUNTIME_REGIONS_CLAUSE_H
#define ACC2CUDA_RUNTIME_REGIONS_CLAUSE_H

#include "Runtime/Device.h"
#include "Runtime/PresentTable.h"
#include "acc2cuda/Section.h"

#include <functional>

namespace acc2cuda::runtime {

struct Clause {
  enum Action : unsigned char {
    Copy,
    CopyIn,
    CopyOut,
    Create,
    Present,
    Delete,
    NoCreate,
    Attach,
    Follow,
    /// Attaches a pointer into the data at Base, or leaves it the host's if that is absent.
    Point
  };

  Action Kind;
  const char *Name;
  Section Data;
  /// What it holds a reference to. Null for empty sections and null pointers.
  Mapping *Entry = nullptr;
  /// The data that its pointer has been made to lead to on the device, or null.
  const Mapping *Target = nullptr;
  /// Where its data must go if it is absent, or null.
  std::shared_ptr<Allocation> Room = nullptr;
  bool Zeroes = false, AlwaysCopiesIn = false, AlwaysCopiesOut = false, Captures = false;
  /// It attaches its pointer only in a copy that this directive has made.
  bool NeedsNewCopy = false;
  /// Its pointer may lie just past its data.
  bool MayBeEnd = false;
  /// The kernels may store to its pointer.
  bool MayMove = false;
  /// Its data may stay on the device until a KeptData ends.
  bool MayBeKept = false;
  /// Its object goes to kernels as an argument.
  bool IsByValue = false;
  /// It has made the device copy, or has attached its pointer.
  bool HasCreated = false, HasAttached = false;
  /// The size of its elements, if they own other data.
  std::size_t OwnerSize = 0;

  bool copiesIn() const { return Kind == Copy || Kind == CopyIn; }
  bool copiesOut() const { return Kind == Copy || Kind == CopyOut; }
  bool namesData() const { return Kind < Attach; }
  bool hasExtent() const { return Data.Kind != Section::Extent::Unknown; }
  bool isEstimate() const { return Data.Kind == Section::Extent::Estimated; }
  /// Such as `a[25:50]`, with the values of the bounds.
  std::string describe() const;
};

/// The hull of \p Item, with the other inferred sections that a kernel reaches through the same
/// pointer.
Range reachOf(const Clause &Item, const std::vector<Clause> &Clauses);
/// Replaces each section of an array of pointers by clauses for the pointers and for their targets.
void expandRows(std::vector<Clause> &Clauses, bool KeepsPointers);

/// From the first byte of the section to its last.
Range hullOf(const Section &Data);

/// Visits the bytes of a non-empty section in as few pieces as its shape allows.
void forEachPiece(const Section &Data, const std::function<void(Address, const Rows &)> &Visit);

} // namespace acc2cuda::runtime

#endif
