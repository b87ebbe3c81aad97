// Which device each host thread uses.
#ifndef ACC2CUDA_RUNTIME_DEVICESELECTION_H
#define ACC2CUDA_RUNTIME_DEVICESELECTION_H

#include "Runtime/DataEnvironment.h"

namespace acc2cuda::runtime {

struct Selection {
  bool OnHost = false;
  int Number = 0;
};

int deviceCount();
/// What the environment variables ask for.
Selection defaultSelection();
Selection currentSelection();
/// Sets it for this thread. The first choice also stands for threads that make none.
void select(Selection Choice);

/// Opens the device on first use.
DataEnvironment &environmentOf(int Number);
/// Null when regions run on the host.
DataEnvironment *currentEnvironment();
void closeDevice(int Number);

} // namespace acc2cuda::runtime

#endif
