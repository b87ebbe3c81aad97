#include "acc2cuda/acc2cuda.h"

#include <gtest/gtest.h>

#include <array>
#include <thread>
#include <vector>

namespace {

class DataRoutines : public testing::Test {
protected:
  static constexpr std::size_t Bytes = 8 * sizeof(int);

  void TearDown() override { acc_shutdown(acc_device_nvidia); }
  int *onDevice() { return static_cast<int *>(acc_deviceptr(Values.data())); }

  std::array<int, 8> Values{1, 2, 3, 4, 5, 6, 7, 8};
};

TEST_F(DataRoutines, CopyInMakesASeparateCopy) {
  auto *Copy = static_cast<int *>(acc_copyin(Values.data(), Bytes));
  EXPECT_NE(Copy, Values.data());
  EXPECT_EQ(Copy[7], 8);
  EXPECT_EQ(acc_deviceptr(&Values[3]), Copy + 3);
  EXPECT_EQ(acc_hostptr(Copy + 3), &Values[3]);
}

TEST_F(DataRoutines, PresenceCoversOnlyTheMappedRange) {
  acc_create(&Values[2], 4 * sizeof(int));
  EXPECT_TRUE(acc_is_present(&Values[3], 3 * sizeof(int)));
  EXPECT_FALSE(acc_is_present(&Values[3], 4 * sizeof(int)));
  EXPECT_EQ(acc_deviceptr(&Values[1]), nullptr);
}

TEST_F(DataRoutines, OnlyTheLastReferenceCopiesOut) {
  acc_copyin(Values.data(), Bytes);
  acc_copyin(Values.data(), Bytes);
  onDevice()[0] = 50;
  acc_copyout(Values.data(), Bytes);
  EXPECT_EQ(Values[0], 1);
  acc_copyout(Values.data(), Bytes);
  EXPECT_EQ(Values[0], 50);
  EXPECT_FALSE(acc_is_present(Values.data(), Bytes));
}

TEST_F(DataRoutines, AStructuredReferenceOutlastsFinalize) {
  {
    acc2cuda::Region Data("test.c", 1);
    Data.copy("values", acc2cuda::whole(Values)).enter();
    acc_copyin(Values.data(), Bytes);
    acc_copyin(Values.data(), Bytes);
    acc_delete_finalize(Values.data(), Bytes);
    ASSERT_TRUE(acc_is_present(Values.data(), Bytes));
    onDevice()[1] = 60;
  }
  EXPECT_EQ(Values[1], 60);
  EXPECT_FALSE(acc_is_present(Values.data(), Bytes));
}

TEST_F(DataRoutines, UpdatesMoveOnlyTheirRange) {
  acc_copyin(Values.data(), Bytes);
  Values.fill(0);
  acc_update_device(&Values[1], sizeof(int));
  acc_update_self(Values.data(), 3 * sizeof(int));
  EXPECT_EQ(Values, (std::array<int, 8>{1, 0, 3, 0, 0, 0, 0, 0}));
}

TEST_F(DataRoutines, MappedMemoryStaysTheUsers) {
  auto *Memory = static_cast<int *>(acc_malloc(Bytes));
  acc_map_data(Values.data(), Memory, Bytes);
  acc_update_device(Values.data(), Bytes);
  acc_delete(Values.data(), Bytes);
  EXPECT_EQ(onDevice(), Memory);
  acc_unmap_data(Values.data());
  EXPECT_EQ(onDevice(), nullptr);
  EXPECT_EQ(Memory[4], 5);
  acc_free(Memory);
}

TEST_F(DataRoutines, OverlappingClausesShareOneCopy) {
  acc2cuda::Region Data("test.c", 1);
  Data.copyin("low", acc2cuda::section(Values.data(), 0, 5))
      .copyin("high", acc2cuda::section(&Values[3], 0, 5))
      .enter();
  EXPECT_EQ(Data.device("high", &Values[3]), Data.device("low", Values.data()) + 3);
}

TEST_F(DataRoutines, ThreadsShareTheCounts) {
  acc_copyin(Values.data(), Bytes);
  std::vector<std::thread> Threads(4);
  for (std::thread &Each : Threads)
    Each = std::thread([&] {
      std::array<int, 2> Own{};
      for (int Round = 0; Round < 2000; ++Round) {
        acc_copyin(Values.data(), Bytes);
        acc_copyin(Own.data(), sizeof Own);
        acc_delete(Values.data(), Bytes);
        acc_copyout(Own.data(), sizeof Own);
      }
    });
  for (std::thread &Each : Threads)
    Each.join();
  EXPECT_TRUE(acc_is_present(Values.data(), Bytes));
  acc_delete(Values.data(), Bytes);
  EXPECT_FALSE(acc_is_present(Values.data(), Bytes));
}

TEST_F(DataRoutines, MisuseEndsTheProgram) {
  const testing::ExitedWithCode Fails(1);
  EXPECT_EXIT(acc_update_self(Values.data(), Bytes), Fails,
              "acc_update_self: error: .* is not present");
  EXPECT_EXIT(acc_create(Values.data(), std::size_t{1} << 40), Fails, "out of device memory");
  acc_create(Values.data(), Bytes / 2);
  EXPECT_EXIT(acc_copyin(Values.data(), Bytes), Fails, "only partly present");
  EXPECT_EXIT(acc_unmap_data(Values.data()), Fails, "acc_map_data");
}

TEST(DeviceRoutines, TheHostSharesItsMemory) {
  int Value = 1;
  acc_set_device_type(acc_device_host);
  EXPECT_EQ(acc_copyin(&Value, sizeof Value), &Value);
  acc_set_device_type(acc_device_nvidia);
  EXPECT_EQ(acc_get_device_type(), acc_device_nvidia);
  EXPECT_FALSE(acc_is_present(&Value, sizeof Value));
}

TEST(DeviceRoutines, AMissingDeviceIsAnError) {
  EXPECT_EQ(acc_get_num_devices(acc_device_nvidia), 1);
  EXPECT_EXIT(acc_set_device_num(3, acc_device_nvidia), testing::ExitedWithCode(1),
              "numbered 0 to 0");
}

} // namespace
