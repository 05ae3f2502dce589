#include "cuseam/fake_driver/memory/arena.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"

namespace cuseam::model {
namespace {

TEST(Arena, AUsedRangeIsAllZerosWhenItIsGivenAgain) {
  for (const std::size_t size : {kDevicePage, 2 * kDevicePage}) {
    Arena arena(ValueOrThrow(CreateSharedFile()));
    const std::uint64_t used = arena.Allocate(size, Contents::kAnything);
    std::ranges::fill(arena.Bytes(used, size), std::byte{1});
    arena.Free(used, size);
    ASSERT_EQ(arena.Allocate(size, Contents::kZeros), used);
    EXPECT_EQ(std::ranges::count(arena.Bytes(used, size), std::byte{0}), size);
  }
}

}  // namespace
}  // namespace cuseam::model
