#include "cuseam/fake_driver/checks/clock.h"

#include <array>
#include <map>
#include <random>

#include <gtest/gtest.h>

namespace cuseam::checks {
namespace {

using Plain = std::map<Clock::Key, Clock::Time>;

Plain Listed(const Clock& clock) {
  Plain listed;
  clock.Any([&](Clock::Key key, Clock::Time time) {
    EXPECT_TRUE(listed.empty() || listed.rbegin()->first < key);
    EXPECT_EQ(clock.At(key), time);
    listed[key] = time;
    return false;
  });
  return listed;
}

TEST(Clock, AgreesWithAMap) {
  std::mt19937_64 random(1);
  std::array<Clock, 4> clocks;
  std::array<Plain, 4> maps;
  for (int step = 0; step < 3000; ++step) {
    const std::size_t one = random() % 4;
    const std::size_t other = random() % 4;
    const Clock::Key key = (random() % 8) << (random() % 3 * 30) | (random() % 2) << 63;
    const Clock::Time time = 1 + random() % 50;
    if (step % 3 == 0) {
      clocks[one].Join(clocks[other]);
      for (const auto& [at, its] : maps[other]) maps[one][at] = std::max(maps[one][at], its);
    } else if (step % 10 == 1) {
      clocks[one].KeepIf([&](Clock::Key, Clock::Time its) { return its < time; });
      std::erase_if(maps[one], [&](const auto& it) { return it.second >= time; });
    } else {
      clocks[one].Raise(key, time);
      maps[one][key] = std::max(maps[one][key], time);
    }
    ASSERT_EQ(Listed(clocks[one]), maps[one]) << step;
    ASSERT_EQ(clocks[one].At(key), maps[one].contains(key) ? maps[one][key] : 0);
    ASSERT_EQ(clocks[one].HasKeysFrom(1ULL << 63),
              maps[one].lower_bound(1ULL << 63) != maps[one].end());
  }
}

TEST(Clock, HoldsAcrossAliasesOnlyWhatCameBeforeTheFence) {
  Clock fenced;
  fenced.Raise(1, 5);
  fenced.FenceAliases();
  fenced.Raise(1, 6);
  Clock later;
  later.Join(fenced);
  EXPECT_EQ(later.At(1), 6);
  EXPECT_EQ(later.AcrossAliasesAt(1), 5);
}

}  // namespace
}  // namespace cuseam::checks
