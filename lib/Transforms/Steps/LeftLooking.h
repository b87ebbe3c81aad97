// The Crout and Doolittle forms of LU give each cell all of its updates at once, in the step that
// finishes it. Giving each update as soon as its operands are finished keeps their order.
//
//   for (i...) { for (j >= i) { s = a[i][j]; for (k < i) s -= a[i][k] * a[k][j]; a[i][j] = s; }
//                for (j > i) { likewise for a[j][i], with a[j][i] = s / a[i][i]; } }
// becomes
//   for (i...) { both without their inner loops; for (r > i, c > i) a[r][c] -= a[r][i] * a[i][c]; }
#ifndef ACC2CUDA_TRANSFORMS_STEPS_LEFTLOOKING_H
#define ACC2CUDA_TRANSFORMS_STEPS_LEFTLOOKING_H

#include "IR/Region.h"

namespace acc2cuda::transforms {

/// Rewrites \p Steps if it is such a loop. The result is right only if matchElimination accepts it.
void updateEarly(ir::Loop &Steps, ir::Region &Code);

} // namespace acc2cuda::transforms

#endif
