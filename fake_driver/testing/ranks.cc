#include "cuseam/fake_driver/testing/ranks.h"

#include <cstdlib>
#include <future>
#include <sstream>
#include <vector>

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include "cuseam/fake_driver/testing/isolation.h"

namespace cuseam {
namespace {

using internal::ForkedTask;
using Reporter = ::testing::ScopedFakeTestPartResultReporter;

// A rank's result is its failures, or this and the reason why it skipped.
constexpr std::string_view kSkipped = "skipped: ";

std::string RunRank(const std::function<void(int)>& body, int rank,
                    Reporter::InterceptMode threads) {
  ::testing::TestPartResultArray results;
  std::ostringstream failures;
  try {
    const Reporter any_thread(threads, &results);
    const Reporter this_thread(Reporter::INTERCEPT_ONLY_CURRENT_THREAD, &results);
    body(rank);
  } catch (const std::exception& error) {
    failures << "uncaught exception: " << error.what() << "\n";
  } catch (...) {
    failures << "uncaught exception\n";
  }
  std::string skipped;
  for (int i = 0; i < results.size(); ++i) {
    const ::testing::TestPartResult& result = results.GetTestPartResult(i);
    if (result.failed()) failures << result;
    if (result.skipped()) skipped = std::string(kSkipped) + result.message();
  }
  return failures.view().empty() ? skipped : failures.str();
}

std::vector<std::string> RunAsThreads(int count, const std::function<void(int)>& body) {
  std::vector<std::future<std::string>> ranks(count);
  for (int rank = 0; rank < count; ++rank) {
    ranks[rank] = std::async(std::launch::async, RunRank, std::cref(body), rank,
                             Reporter::INTERCEPT_ONLY_CURRENT_THREAD);
  }
  std::vector<std::string> results(count);
  for (int rank = 0; rank < count; ++rank) results[rank] = ranks[rank].get();
  return results;
}

std::vector<std::string> RunAsProcesses(int count, const std::function<void(int)>& body,
                                        std::chrono::milliseconds timeout) {
  const auto deadline = ForkedTask::Clock::now() + timeout;
  std::vector<ForkedTask> ranks;
  ranks.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    ranks.emplace_back([&] {
      setenv("RANK", std::to_string(rank).c_str(), 1);
      setenv("WORLD_SIZE", std::to_string(count).c_str(), 1);
      return RunRank(body, rank, Reporter::INTERCEPT_ALL_THREADS);
    });
  }
  std::vector<std::string> results(count);
  for (int rank = 0; rank < count; ++rank) results[rank] = ranks[rank].Join(deadline).text;
  return results;
}

}  // namespace

void RunRanks(int count, const std::function<void(int)>& body, const RankOptions& options) {
  ASSERT_GT(count, 0) << "RunRanks needs at least one rank";
  const std::vector<std::string> results = options.as == RanksAs::kThreads
                                               ? RunAsThreads(count, body)
                                               : RunAsProcesses(count, body, options.timeout);
  std::string skipped;
  for (int rank = 0; rank < count; ++rank) {
    if (results[rank].starts_with(kSkipped)) {
      skipped = results[rank].substr(kSkipped.size());
    } else if (!results[rank].empty()) {
      ADD_FAILURE() << "rank " << rank << ": " << results[rank];
    }
  }
  if (!skipped.empty()) GTEST_SKIP() << skipped;
}

void RunRanks(const FakeMachine& machine, int count,
              const std::function<void(int, FakeDriver&)>& body, const RankOptions& options) {
  const auto with_driver = [&](int rank) {
    FakeDriver driver(machine, internal::SeeingEveryGpu(machine, rank));
    body(rank, driver);
  };
  RunRanks(count, with_driver, options);
}

}  // namespace cuseam
