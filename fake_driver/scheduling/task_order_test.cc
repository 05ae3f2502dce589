#include "cuseam/fake_driver/scheduling/task_order.h"

#include <gmock/gmock.h>

namespace cuseam::model {
namespace {

using std::chrono::seconds;

class HeldWork : public testing::Test {
 protected:
  const Task::Clock::time_point start;
  Task::Clock::time_point now = start;
  TaskOrder order{{.schedule = ScheduleKind::kLazy, .flush_after_seconds = 1},
                  [this] { return now; }};
  Task first;
  Task second;
};

TEST_F(HeldWork, RunsWhenNothingIsQueuedForAWhile) {
  order.Hold(first);
  now += seconds(3);
  order.OnQueued();
  EXPECT_EQ(order.FlushTime(), start + seconds(4));
}

TEST_F(HeldWork, RunsInTheEndThoughMoreKeepsComing) {
  order.Hold(first);
  now += seconds(60);
  order.OnQueued();
  EXPECT_EQ(order.FlushTime(), start + seconds(10));
}

TEST_F(HeldWork, WhatIsDemandedGoesFirst) {
  order.Hold(first);
  order.Hold(second);
  order.OnDemanded(first);
  EXPECT_EQ(order.TakeNext(false), &first);
  EXPECT_EQ(order.TakeNext(true), nullptr);
  EXPECT_EQ(order.TakeNext(false), &second);
  EXPECT_FALSE(order.holds_any());
}

}  // namespace
}  // namespace cuseam::model
