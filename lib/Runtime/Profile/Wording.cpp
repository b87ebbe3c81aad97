#include "Runtime/Profile/Wording.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cxxabi.h>
#include <iomanip>
#include <locale>
#include <sstream>

namespace acc2cuda::runtime {

std::string numberText(double Value, int Digits, bool IsFixed) {
  std::ostringstream Text;
  Text.imbue(std::locale::classic());
  Text << (IsFixed ? std::fixed : std::defaultfloat) << std::setprecision(Digits) << Value;
  return Text.str();
}

std::string bytesText(double Bytes) {
  if (Bytes < 1024)
    return numberText(Bytes, 4) + " bytes";
  const int Power = std::min(std::ilogb(Bytes) / 10, 4);
  return numberText(std::ldexp(Bytes, -10 * Power), 1, /*IsFixed=*/true) + " " + "KMGT"[Power - 1] +
         "iB";
}

std::string sizeText(long long X, long long Y, long long Z) {
  return std::to_string(X) + (Y * Z > 1 ? " x " + std::to_string(Y) : "") +
         (Z > 1 ? " x " + std::to_string(Z) : "");
}

std::string queueText(int Queue) {
  return Queue == acc_async_sync ? "" : " on queue " + std::to_string(Queue);
}

const char *constructText(acc_construct_t Kind) {
  static constexpr const char *Names[] = {
      "parallel",  "kernels", "loop",    "data", "enter data", "exit data",
      "host_data", "atomic",  "declare", "init", "shutdown",   "set",
      "update",    "routine", "wait",    "call", "serial"};
  return Names[Kind];
}

const char *directionText(Direction Way) {
  return Way == Direction::ToHost ? "to the host" : "to the device";
}

std::string kernelName(Device &Target, const KernelCall &Call) {
  const char *Symbol = Target.nameOf(Call);
  std::string Name = Symbol ? Symbol : "kernel";
  const std::size_t Start = Name.find("_Z");
  if (char *Plain = Start == std::string::npos
                        ? nullptr
                        : abi::__cxa_demangle(&Name[Start], nullptr, nullptr, nullptr)) {
    Name = Plain;
    std::free(Plain);
  }
  const std::string Unnamed = "(anonymous namespace)";
  for (std::size_t At = 0; (At = Name.find(Unnamed)) != std::string::npos;)
    Name.erase(At, Unnamed.size());
  const std::size_t End = std::min(Name.find_first_of("<("), Name.size());
  const bool IsAliased = Name.compare(End, 6, "<false") == 0;
  Name.resize(End);
  return Name.substr(Name.find_last_of(" :") + 1) + (IsAliased ? "_aliased" : "");
}

} // namespace acc2cuda::runtime
