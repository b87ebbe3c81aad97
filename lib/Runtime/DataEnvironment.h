// The data on one device, and the standard's actions on it.
#ifndef ACC2CUDA_RUNTIME_DATAENVIRONMENT_H
#define ACC2CUDA_RUNTIME_DATAENVIRONMENT_H

#include "Runtime/Device.h"
#include "Runtime/Events.h"
#include "Runtime/PresentTable.h"
#include "Runtime/Queues.h"
#include "Runtime/Regions/Clause.h"

#include <list>
#include <mutex>

namespace acc2cuda::runtime {

enum class Lifetime : unsigned char { Structured, Dynamic };

/// Reports that the pointer \p Name needs a data clause.
[[noreturn]] void failForExtent(const std::string &Name);

/// Whether this thread is inside a KeptData, where the host leaves all data alone.
bool isInKeepingLoop();

/// Working memory for one reduction. It is reused, so that a launch allocates nothing.
struct ReductionScratch {
  Mailbox *ForHost = nullptr;
  unsigned *FinishedBlocks = nullptr;
  void *BlockTotals = nullptr;
  std::size_t TotalsBytes = 0;
};

/// Callers hold lock() while they use anything but device() and queues(). Work goes to the queue of
/// the current site.
class DataEnvironment {
public:
  /// No scalar is larger.
  static constexpr std::size_t MaxScalarBytes = 32;

  explicit DataEnvironment(std::unique_ptr<Device> Target)
      : Target(std::move(Target)), Activity(*this->Target) {}
  DataEnvironment(const DataEnvironment &) = delete;
  DataEnvironment &operator=(const DataEnvironment &) = delete;
  ~DataEnvironment();

  Device &device() { return *Target; }
  Queues &queues() { return Activity; }
  Stream stream() { return Activity.streamForWork(); }
  PresentTable &table() { return Table; }
  std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(Lock); }

  /// Makes the clauses of one directive present, and records each one's mapping.
  /// With \p HostWasIdle, the host has touched no data since the last region.
  void enter(std::vector<Clause> &Clauses, Lifetime Kind, bool HostWasIdle = false);
  void exitStructured(std::vector<Clause> &Clauses);
  void exitDynamic(std::vector<Clause> &Clauses, bool Finalize);
  void update(std::vector<Clause> &Clauses, bool IfPresent);

  /// The mapping that holds the clause's data, or null. Data that is partly present is an error.
  Mapping *find(const Clause &Item);
  void remove(Mapping &Entry);
  void *allocate(std::size_t Bytes, const std::string &Purpose);
  void release(void *Memory);
  /// Copies between the host's memory and the device's. \p Name may be null.
  void copy(const char *Name, Address Host, Address OnDevice, const Rows &Shape, Direction Way);
  void readScalar(Mapping &Entry, Range Scalar, void *Value);
  /// Gives the bytes that a device copy of \p Object has, or would have after \p Clauses.
  void readAttached(Range Object, std::vector<Clause> &Clauses, char *Bytes);
  void writeScalar(Mapping &Entry, Range Scalar, const void *Value);

  ReductionScratch takeScratch(std::size_t TotalsBytes);
  void returnScratch(const ReductionScratch &Scratch) { SpareScratch[stream()].push_back(Scratch); }

  /// Ends the keeping of some mappings, and copies out what they owe.
  void giveBackWhere(const std::function<bool(const Mapping &)> &IsInTheWay);

  /// The estimate whose device copy holds or ends at \p OnDevice, or null.
  const Mapping *estimateAt(Address OnDevice) const;
  /// Whether only a KeptData holds it, beside the region that is running.
  bool isKept(const Mapping &Entry) const;

private:
  /// A clause whose data is absent.
  struct Request {
    Clause *Item;
    /// The bytes to map, and those that the allocation should have room for.
    Range Own, Wish;
  };
  using Requests = std::vector<Request>::const_iterator;

  void removeUnused(std::vector<Clause> &Clauses);
  void hold(Clause &Item, Lifetime Kind);

  // In Transfers.cpp.
  void transfer(const Clause &Item, Direction Way);
  void checkCopy(const char *Name, Address Host, Address OnDevice, const Rows &Shape,
                 Direction Way);
  void move(const char *Name, Mapping &Entry, Address Host, const Rows &Shape, Direction Way);

  // In Mappings.cpp.
  void findOrCreate(std::vector<Clause> &Clauses);
  void splitAtMembers(std::vector<Clause> &Clauses, bool MayCreate);
  void createMappings(const std::vector<Clause *> &Absent, const std::vector<Clause> &Clauses);
  std::shared_ptr<Allocation> roomFor(Requests First, Requests Last);
  void relocate(Mapping &Entry, const std::shared_ptr<Allocation> &Room, const Clause &Cause);
  void createKnown(Requests First, Requests Last, const std::shared_ptr<Allocation> &Room);
  static Mapping mappingFor(const Clause &Item, Range Host,
                            const std::shared_ptr<Allocation> &Room);
  static void announceCreation(const Mapping &Entry);

  // In Estimates.cpp.
  Mapping *findEstimated(const Clause &Item);
  Range readablePart(const Clause &Item);
  static bool serves(const Mapping &Entry, const Clause &Item);
  void createEstimate(Requests First, Requests Last, const std::shared_ptr<Allocation> &Room);
  std::vector<Mapping *> lendersOf(const Mapping &Entry);
  void copyOutChanges(Mapping &Entry);

  // In KeptData.cpp.
  void keep(const std::vector<Clause> &Clauses);
  void limitKept();
  void makeRoom(const std::vector<Clause> &Clauses, const std::vector<Clause *> &Absent);
  void giveBack(Mapping &Entry);
  void giveBackFor(const std::vector<Clause> &Clauses);

  // In Attachments.cpp.
  /// By the host address of each pointer: the mapping that holds it, and its new value there.
  using PointerStores = std::map<Address, std::pair<const Mapping *, Address>>;
  Mapping *parentOf(Address Holder, const std::vector<Clause> &Clauses);
  Mapping *targetToAttach(Clause &Item, const std::vector<Clause> &Clauses);
  void attachAll(std::vector<Clause> &Clauses);
  void noteMoves(const std::vector<Clause> &Clauses);
  void settleMoves(Mapping &Parent, Range Bytes, Direction Way);
  void detachAll(const std::vector<Clause> &Clauses, Lifetime Kind, bool Finalize);
  void point(Clause &Item, Mapping &Parent, bool Counts, PointerStores &Stores);
  void pointAgain(std::vector<Clause> &Clauses);
  bool holdsHostPointer(const std::vector<Clause> &Clauses, Mapping &Parent, Address Holder);
  void store(const PointerStores &Stores);

  std::unique_ptr<Device> Target;
  Queues Activity;
  /// A tool's callback may call a routine.
  std::recursive_mutex Lock;
  PresentTable Table;
  std::list<Mapping> Estimates;
  /// Oldest first. Each has one structured reference for that.
  std::vector<Mapping *> Kept;
  /// Kernels may still be using it, so it stays with their stream.
  std::map<Stream, std::vector<ReductionScratch>> SpareScratch;
};

} // namespace acc2cuda::runtime

#endif
