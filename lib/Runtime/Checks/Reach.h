// The data that a region can get at, from the variables that it names.
#ifndef ACC2CUDA_RUNTIME_CHECKS_REACH_H
#define ACC2CUDA_RUNTIME_CHECKS_REACH_H

#include "Runtime/Checks/Contents.h"
#include "Runtime/DataEnvironment.h"

#include <deque>

namespace acc2cuda::runtime {

struct Reached {
  /// Null for a scalar that the device does not keep.
  Mapping *Entry;
  Range Host;
  /// One for each variable that leads into it.
  std::vector<Contents> Shapes;
  /// Data behind a pointer in other data always may be. False for a scalar that is not used again.
  bool MayBeChanged;

  const Contents &shapeAt(Address Byte) const;
};

class Reach {
public:
  explicit Reach(DataEnvironment &Data) : Data(Data) {}

  void add(Mapping *Entry, Range Host, Contents Shape, bool MayBeChanged);
  /// The device's bytes, with the host's addresses in place of its own. It adds what those point
  /// to.
  std::vector<char> read(const Reached &Item);
  void readInto(char *Bytes, const Reached &Item);

  /// In the order of their discovery.
  std::deque<Reached> Items;
  /// A variable that leads to memory which only the device has, or nothing.
  std::string DeviceOnly;

private:
  /// Returns the host's value for the pointer at \p Holder, if the word there is one.
  Address follow(const Reached &Item, Address Holder, Address Word);

  DataEnvironment &Data;
  std::map<Address, Reached *> ByAddress;
};

} // namespace acc2cuda::runtime

#endif
