// The data on one device, and the standard's actions on it.
#ifndef ACC2CUDA_RUNTIME_DATAENVIRONMENT_H
#define ACC2CUDA_RUNTIME_DATAENVIRONMENT_H

#include "Runtime/Clause.h"
#include "Runtime/Device.h"
#include "Runtime/PresentTable.h"

#include <mutex>

namespace acc2cuda::runtime {

enum class Lifetime : unsigned char { Structured, Dynamic };

/// Working memory for one reduction. It is reused, so that a launch allocates nothing.
struct ReductionScratch {
  Mailbox *ForHost = nullptr;
  unsigned *FinishedBlocks = nullptr;
  void *BlockTotals = nullptr;
  std::size_t TotalsBytes = 0;
};

/// Callers hold lock() while they use anything but device().
class DataEnvironment {
public:
  /// No scalar is larger.
  static constexpr std::size_t MaxScalarBytes = 32;

  explicit DataEnvironment(std::unique_ptr<Device> Target) : Target(std::move(Target)) {}
  DataEnvironment(const DataEnvironment &) = delete;
  DataEnvironment &operator=(const DataEnvironment &) = delete;
  ~DataEnvironment();

  Device &device() { return *Target; }
  PresentTable &table() { return Table; }
  std::unique_lock<std::mutex> lock() { return std::unique_lock(Lock); }

  /// Makes the clauses of one directive present, and records each one's mapping.
  /// With \p HostWasIdle, the host has touched no data since the last region.
  void enter(std::vector<Clause> &Clauses, Lifetime Kind, bool HostWasIdle = false);
  void exitStructured(std::vector<Clause> &Clauses);
  void exitDynamic(std::vector<Clause> &Clauses, bool Finalize);
  void update(Clause &Item, bool IfPresent);

  /// The mapping that holds the clause's data, or null. Data that is partly present is an error.
  Mapping *find(const Clause &Item);
  void remove(Mapping &Entry);
  void *allocate(std::size_t Bytes, const std::string &Purpose);
  void readScalar(Mapping &Entry, Range Scalar, void *Value);
  void writeScalar(Mapping &Entry, Range Scalar, const void *Value);

  ReductionScratch takeScratch(std::size_t TotalsBytes);
  void returnScratch(const ReductionScratch &Scratch) { SpareScratch.push_back(Scratch); }

private:
  void createMappings(std::vector<Clause *> Absent);
  void transfer(const Clause &Item, Direction Way);
  void removeUnused(std::vector<Clause> &Clauses);

  std::unique_ptr<Device> Target;
  std::mutex Lock;
  PresentTable Table;
  std::vector<ReductionScratch> SpareScratch;
};

} // namespace acc2cuda::runtime

#endif
