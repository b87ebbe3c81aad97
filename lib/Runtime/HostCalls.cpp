#include "acc2cuda/HostCalls.h"
#include "acc2cuda/Region.h"
#include "openacc.h"

void acc2cuda_end_region(void **Region) { delete static_cast<acc2cuda::Region *>(*Region); }

void *acc2cuda_keep_data(const char *File, int Line) { return new acc2cuda::KeptData(File, Line); }

void acc2cuda_end_keeping(void **Keeper) { delete static_cast<acc2cuda::KeptData *>(*Keeper); }

void *acc2cuda_defer_waits(int Condition) { return new acc2cuda::DeferredWaits(Condition != 0); }

void acc2cuda_end_deferring(void **Waits) { delete static_cast<acc2cuda::DeferredWaits *>(*Waits); }

int acc2cuda_is_in_kernel() { return acc_on_device(acc_device_not_host); }
