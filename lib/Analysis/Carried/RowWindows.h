// References that a loop moves along a row of memory, a few elements apart from each other, as
// `x[i][j - 1]` and `x[i][j]` in a loop over `j`.
#ifndef ACC2CUDA_ANALYSIS_CARRIED_ROWWINDOWS_H
#define ACC2CUDA_ANALYSIS_CARRIED_ROWWINDOWS_H

#include "Analysis/Summary.h"

namespace acc2cuda::analysis {

struct RowWindow {
  struct Use {
    const Reference *Item;
    /// How many iterations later the first use has this element.
    int Offset;
  };

  /// In the order of the statements.
  std::vector<Use> Uses;
  /// How far each iteration moves the elements: 1 or -1.
  int Direction = 1;
  /// The loop has no other reference to the object.
  bool IsAlone = false;
};

/// For a loop whose step is 1 in either direction. It leaves out the references of inner loops.
std::vector<RowWindow> findRowWindows(const ir::Loop &Sweep, const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
