// Random programs, each compared with a plain description of what it should do. RC_PARAMS sets the
// seed and the number of programs.

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/conformance/conformance.h"

namespace cuseam::test {
namespace {

// An action, and two numbers that choose its arguments.
using Program = std::vector<std::array<unsigned, 3>>;

Program AnyProgram() { return *rc::gen::arbitrary<Program>(); }

TEST(StateMachine, AllocationsKeepTheirBytesAndGiveBackTheirMemory) {
  EXPECT_TRUE(rc::check([] {
    Session session(std::make_unique<FakeDriver>());
    const std::size_t free = session.FreeMemory();
    std::map<CUdeviceptr, std::vector<unsigned char>> live;
    for (const auto [action, first, second] : AnyProgram()) {
      if (live.empty() || action % 3 == 0) {
        const std::size_t size = 1 + first % (second % 8 == 0 ? kPage : 5000);
        const CUdeviceptr address = session.Allocate(size);
        Must(session.cu.MemsetD8(address, second, size));
        RC_ASSERT(live.emplace(address, std::vector<unsigned char>(size, second)).second);
        continue;
      }
      const auto block = std::next(live.begin(), first % live.size());
      auto& [address, bytes] = *block;
      const std::size_t offset = second % bytes.size();
      if (action % 3 == 1) {
        const std::size_t size = 1 + first % bytes.size();
        const bool fits = offset + size <= bytes.size();
        RC_ASSERT((session.cu.MemsetD8(address + offset, action, size) == CUDA_SUCCESS) == fits);
        if (fits) std::fill_n(bytes.data() + offset, size, action);
      } else {
        if (offset > 0) RC_ASSERT(session.cu.MemFree(address + offset) == CUDA_ERROR_INVALID_VALUE);
        Must(session.cu.MemFree(address));
        live.erase(block);
      }
    }
    for (const auto& [address, bytes] : live) {
      std::vector<unsigned char> actual(bytes.size());
      Must(session.cu.MemcpyDtoH(actual.data(), address, actual.size()));
      RC_ASSERT_FALSE(actual != bytes);
      Must(session.cu.MemFree(address));
    }
    RC_ASSERT(session.FreeMemory() == free);
  }));
}

TEST(StateMachine, PhysicalMemoryLastsWhileAHandleOrAMappingHoldsIt) {
  EXPECT_TRUE(rc::check([] {
    constexpr unsigned kPages = 4;
    Session session(std::make_unique<FakeDriver>());
    const std::size_t free = session.FreeMemory();
    const CUdeviceptr base = session.Reserve(kPages * kPage);
    std::vector<CUmemGenericAllocationHandle> held;
    std::map<CUdeviceptr, CUmemGenericAllocationHandle> mapped;
    for (const auto [action, first, second] : AnyProgram()) {
      const CUdeviceptr page = base + first % kPages * kPage;
      if (held.empty() || action % 4 == 0) {
        held.push_back(session.Create(kPage, Session::OnDevice()));
      } else if (const auto handle = held.begin() + second % held.size(); action % 4 == 1) {
        const bool was_free = mapped.emplace(page, *handle).second;
        RC_ASSERT((session.cu.MemMap(page, kPage, 0, *handle, 0) == CUDA_SUCCESS) == was_free);
      } else if (action % 4 == 2) {
        Must(session.cu.MemRelease(*handle));
        held.erase(handle);
      } else {
        Must(session.cu.MemUnmap(page, kPage));
        mapped.erase(page);
      }
      std::set alive(held.begin(), held.end());
      for (const auto& [address, handle] : mapped) alive.insert(handle);
      RC_ASSERT(session.FreeMemory() == free - alive.size() * kPage);
    }
  }));
}

// One stream is held up. Each other has work left exactly if an event or the legacy stream's rules
// have tied it to that one.
TEST(StateMachine, WorkWaitsForWhatItDependsOnAndForNothingElse) {
  EXPECT_TRUE(rc::check([] {
    Session session(std::make_unique<FakeDriver>());
    const CUdeviceptr memory = session.Allocate(4);
    const std::array streams = {CU_STREAM_LEGACY,    session.NewStream(0), session.NewStream(0),
                                session.NewStream(), session.NewStream(),  session.NewStream()};
    const std::array events = {session.NewEvent(), session.NewEvent()};
    std::array<bool, streams.size()> stream_held{};
    std::array<bool, events.size()> event_held{};
    session.Block(streams.back());
    stream_held.back() = true;

    for (const auto [action, first, second] : AnyProgram()) {
      const std::size_t stream = first % streams.size();
      const std::size_t event = second % events.size();
      if (stream == 0) stream_held[0] |= stream_held[1] || stream_held[2];
      if (stream <= 2) stream_held[stream] |= stream_held[0];
      if (action % 3 == 0) {
        Must(session.cu.EventRecord(events[event], streams[stream]));
        event_held[event] = stream_held[stream];
      } else if (action % 3 == 1) {
        Must(session.cu.StreamWaitEvent(streams[stream], events[event], 0));
        stream_held[stream] |= event_held[event];
      } else {
        Must(session.cu.MemsetD32Async(memory, 0, 1, streams[stream]));
      }
      RC_ASSERT((session.cu.StreamQuery(streams[stream]) != CUDA_SUCCESS) == stream_held[stream]);
      RC_ASSERT((session.cu.EventQuery(events[event]) != CUDA_SUCCESS) == event_held[event]);
    }
    session.Unblock();
    RC_ASSERT(session.cu.CtxSynchronize() == CUDA_SUCCESS);
  }));
}

}  // namespace
}  // namespace cuseam::test
