#include "Runtime/Profile/Records.h"

#include <gtest/gtest.h>

namespace acc2cuda::runtime {

static bool advises(long long Gangs, double Seconds, acc_construct_t Kind) {
  ProfileRecord Run;
  SiteRecord &Place = Run.Sites[{"solver.c", 12}];
  Place.Where = {"solver.c", 12, "solve", Kind};
  KernelRecord &Kernel = Place.Kernels["solve_12"];
  Kernel.Launches = 10;
  Kernel.Seconds = Seconds;
  Kernel.Capacity = 270336;
  Kernel.Grids.add(1, 1, 1);
  Kernel.Grids.add(Gangs, 1, 1);
  Kernel.Blocks.add(128, 1, 1);
  return Run.table().find("solver.c:12: remark: solve_12 had at most") != std::string::npos;
}

TEST(Profile, NamesLongKernelsThatLeaveTheDeviceIdle) {
  EXPECT_TRUE(advises(40, 0.01, acc_construct_parallel));
  EXPECT_FALSE(advises(4000, 0.01, acc_construct_parallel));
  EXPECT_FALSE(advises(40, 0.0001, acc_construct_parallel));
  EXPECT_FALSE(advises(40, 0.01, acc_construct_serial));
}

} // namespace acc2cuda::runtime
