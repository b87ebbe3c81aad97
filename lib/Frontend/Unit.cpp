#include "Frontend/Unit.h"

#include "IR/Builders.h"

namespace acc2cuda::frontend {

std::string Unit::placeOf(clang::SourceLocation Where) const {
  return ir::quoted(fileNameAt(Where)) + ", " + std::to_string(Report.locate(Where).Line);
}

} // namespace acc2cuda::frontend
