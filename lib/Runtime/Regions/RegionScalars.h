// The scalars that a compute region shares with the host.
#ifndef ACC2CUDA_RUNTIME_REGIONS_REGIONSCALARS_H
#define ACC2CUDA_RUNTIME_REGIONS_REGIONSCALARS_H

#include "Runtime/DataEnvironment.h"

#include <array>
#include <optional>

namespace acc2cuda::runtime {

/// Kernels take scalars by value and the host runs the code between kernels, so while a region
/// runs, the host variable is the working copy. Callers hold the environment's lock.
class RegionScalars {
public:
  using Bytes = std::array<char, DataEnvironment::MaxScalarBytes>;

  struct PendingReduction {
    /// Empty if the kernel updates the device copy.
    Range Scalar;
    ReductionScratch Scratch;
    /// Where the kernel also leaves the total, or null.
    void *Kept = nullptr;
  };
  /// A total that is still to come, or else the value.
  struct Result {
    std::optional<PendingReduction> Total;
    Bytes Value{};
  };

  /// Puts the device's value into the variable, if it is present.
  void borrow(DataEnvironment &Data, const char *Name, Range Scalar);
  /// Likewise for each borrowed variable that has become present through \p Clauses.
  void startLoans(DataEnvironment &Data, const std::vector<Clause> &Clauses);
  /// Borrows the target of a reduction, if its device copy would not bring the result to the host.
  void borrowIfGuest(DataEnvironment &Data, Range Scalar, const std::vector<Clause> &Clauses);
  /// Stores changed values on the device and gives the host variables their own back.
  void endLoans(DataEnvironment &Data, const std::vector<Clause> &Clauses);
  /// A kernel gets the pointer \p Name into \p Entry, and so a second way to the scalars there.
  void notePointer(const char *Name, const Mapping &Entry);
  bool isBorrowed(Range Scalar) const;
  bool hasLoans() const;

  void *sharedCell(DataEnvironment &Data, Range Scalar);
  void *pointerCell(DataEnvironment &Data, Range Pointer, Address OnDevice);
  /// Returns the scratch, and in \p DeviceCopy where the result goes if not into the scratch.
  ReductionScratch reduction(DataEnvironment &Data, Range Scalar, long long Blocks,
                             void *&DeviceCopy);
  /// Likewise for data that is on the device, with \p Bytes of totals in all.
  ReductionScratch arrayReduction(DataEnvironment &Data, std::size_t Bytes);
  /// Whether some result has to reach a variable of the host.
  bool needsHost() const;
  bool awaitsResults() const { return !Cells.empty() || !Reductions.empty(); }
  /// Moves what a finished kernel wrote into the host variables.
  void collectResults(DataEnvironment &Data);
  /// If the only results are totals for the host, waits for them and returns true.
  bool receiveTotals(DataEnvironment &Data) const;
  bool hasCells() const { return !Cells.empty(); }

  /// Gives the last reduction a place on the device for its total too.
  void *keepLastTotal(DataEnvironment &Data);
  /// That place, or null if the host has the value.
  const void *keptTotal(Range Scalar) const;
  /// These two pass a result from one region to another.
  Result giveUp(Range Scalar);
  void takeOver(Range Scalar, const Result &Item);

private:
  struct Loan {
    /// Null for the target of a reduction.
    const char *Name;
    Range Scalar;
    Mapping *Entry = nullptr;
    /// The host variable keeps the last value.
    bool ReachesHost = false;
    const char *Pointer = nullptr;
    Bytes HostValue{}, DeviceValue{};

    bool hasChanged() const {
      return std::memcmp(pointerTo(Scalar.Begin), DeviceValue.data(), Scalar.size()) != 0;
    }
  };
  struct Cell {
    Range Scalar;
    void *Memory;
    /// For a pointer: how far its device address was ahead of the host's.
    std::optional<Address> Shift = std::nullopt;
  };

  static void start(DataEnvironment &Data, Loan &Item, const std::vector<Clause> &Clauses);
  static void checkAliases(DataEnvironment &Data, const Loan &Item,
                           const std::vector<Clause> &Clauses);
  void *deviceCopy(DataEnvironment &Data, Range Scalar);

  std::vector<Loan> Loans;
  std::vector<Cell> Cells;
  std::vector<PendingReduction> Reductions;
};

} // namespace acc2cuda::runtime

#endif
