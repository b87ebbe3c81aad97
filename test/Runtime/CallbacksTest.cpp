#include "acc2cuda/acc2cuda.h"
#include "acc_callback.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace {

struct Heard {
  acc_event_t Event;
  int Line;
  std::string Name;
  std::size_t Bytes;
};

std::vector<Heard> Events;

void listen(acc_callback_info *General, acc_event_info *Info, acc_api_info * /*Api*/) {
  const bool IsData = Info->other_event.valid_bytes == sizeof(acc_data_event_info) &&
                      General->event_type != acc_ev_enqueue_launch_start;
  Events.push_back({General->event_type, General->line_no,
                    IsData && Info->data_event.var_name ? Info->data_event.var_name : "",
                    IsData ? Info->data_event.bytes : 0});
}

class Callbacks : public testing::Test {
protected:
  static constexpr std::array<acc_event_t, 7> Wanted = {
      acc_ev_compute_construct_start, acc_ev_create,
      acc_ev_enqueue_upload_start,    acc_ev_enqueue_launch_start,
      acc_ev_enqueue_download_end,    acc_ev_delete,
      acc_ev_compute_construct_end};

  void SetUp() override {
    Events.clear();
    for (const acc_event_t Event : Wanted)
      acc_callback_register(Event, listen, acc_reg);
  }

  void TearDown() override {
    for (const acc_event_t Event : Wanted)
      acc_callback_unregister(Event, listen, acc_reg);
    acc_shutdown(acc_device_nvidia);
  }

  static void runRegion() {
    int Values[4] = {};
    acc2cuda::Region Region("solver.c", 12);
    ASSERT_TRUE(Region.copy("values", acc2cuda::whole(Values)).enter());
    Region.launch(+[] {}, acc2cuda::Grid(1), acc2cuda::Block(1));
  }
};

TEST_F(Callbacks, ARegionAnnouncesItsStepsInOrder) {
  runRegion();
  ASSERT_EQ(Events.size(), Wanted.size());
  for (std::size_t Position = 0; Position < Wanted.size(); ++Position) {
    EXPECT_EQ(Events[Position].Event, Wanted[Position]);
    EXPECT_EQ(Events[Position].Line, 12);
  }
  EXPECT_EQ(Events[2].Name, "values");
  EXPECT_EQ(Events[2].Bytes, 4 * sizeof(int));
}

TEST_F(Callbacks, TheyCanBeSwitchedOff) {
  acc_callback_unregister(acc_ev_none, nullptr, acc_toggle);
  runRegion();
  EXPECT_TRUE(Events.empty());
  acc_callback_register(acc_ev_none, nullptr, acc_toggle);
  acc_callback_unregister(acc_ev_create, listen, acc_toggle);
  runRegion();
  EXPECT_EQ(Events.size(), Wanted.size() - 1);
}

TEST_F(Callbacks, AnErrorReachesItsCallbackFirst) {
  const auto Fail = [] {
    acc_callback_register(
        acc_ev_error,
        [](acc_callback_info *, acc_event_info *Info, acc_api_info *) {
          std::_Exit(Info->error_event.error_code);
        },
        acc_reg);
    int Absent = 0;
    acc_update_self(&Absent, sizeof Absent);
  };
  EXPECT_EXIT(Fail(), testing::ExitedWithCode(acc_error_not_present), "");
}

} // namespace
