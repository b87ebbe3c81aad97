// How passes speak to the user, without knowing about Clang.
#ifndef ACC2CUDA_IR_DIAGNOSTICS_H
#define ACC2CUDA_IR_DIAGNOSTICS_H

#include <string>

namespace acc2cuda::ir {

struct Location {
  /// Clang's encoding. Zero in generated code.
  unsigned Encoded = 0;
  unsigned Line = 0;
};

class Diagnostics {
public:
  virtual ~Diagnostics() = default;

  virtual void error(Location Where, const std::string &Message) = 0;
  virtual void warning(Location Where, const std::string &Message) = 0;
  /// A warning with a fix-it that inserts \p Fix.
  virtual void suggest(Location Where, const std::string &Message, const std::string &Fix) = 0;
  /// Shown under -Minfo=accel.
  virtual void remark(Location Where, const std::string &Message) = 0;
  virtual bool hasErrors() const = 0;
};

} // namespace acc2cuda::ir

#endif
