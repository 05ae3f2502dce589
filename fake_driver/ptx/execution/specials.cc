#include "cuseam/fake_driver/ptx/execution/specials.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <string>

#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"

namespace cuseam::ptx {
namespace {

template <class Clock>
Bits Nanoseconds() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch())
      .count();
}

Bits Cycles(const Place& at, int shift) {
  return static_cast<Bits>(static_cast<__int128>(Nanoseconds<std::chrono::steady_clock>()) *
                           at.launch.clock_khz / 1'000'000) >>
         shift;
}

Bits WallTime(const Place& /*at*/, int shift) {
  return Nanoseconds<std::chrono::system_clock>() >> shift;
}

Bits SmOf(const Place& at, int /*axis*/) {
  const auto& [width, height, depth] = at.launch.grid;
  const Bits block = at.block[0] + Bits{width} * (at.block[1] + Bits{height} * at.block[2]);
  return at.launch.sms[block % at.launch.sms.size()];
}

Bits LaneBit(const Place& at) { return Bits{1} << at.thread % kLanes; }

// Cooperative groups find their barrier at the address in the second and third.
Bits EnvironmentRegister(const Place& at, int number) {
  if (!at.launch.is_cooperative || (number != 1 && number != 2)) return 0;
  return number == 1 ? kGridWorkspace >> 32 : kGridWorkspace & LowBits(32);
}

std::size_t OwnSharedBytes(const Program& program, const Launch& launch) {
  return launch.dynamic_shared > 0 ? program.dynamic_shared_offset + launch.dynamic_shared
                                   : program.static_shared;
}

// It is kept after the kernel's own, and only for a kernel that asks where it is.
Bits InReservedShared(const Place& at, int offset) {
  return (at.RankInCluster() << kRankShift) + FirstSharedAddress(at.launch) +
         AlignUp(OwnSharedBytes(at.program, at.launch), 128) + offset;
}

class SpecialTable {
 public:
  SpecialTable() {
    using enum Bank;
    AddAxes("%tid", kWarp,
            [](const Place& at, int axis) -> Bits { return at.ThreadIndex()[axis]; });
    AddAxes("%ntid", kLaunch,
            [](const Place& at, int axis) -> Bits { return at.launch.block[axis]; });
    AddAxes("%ctaid", kBlock, [](const Place& at, int axis) -> Bits { return at.block[axis]; });
    AddAxes("%nctaid", kLaunch,
            [](const Place& at, int axis) -> Bits { return at.launch.grid[axis]; });
    Add("%laneid", kWarp, [](const Place& at, int) -> Bits { return at.thread % kLanes; });
    Add("%warpid", kWarp, [](const Place& at, int) -> Bits { return at.thread / kLanes; });
    Add("%nwarpid", kLaunch, [](const Place& at, int) -> Bits { return at.launch.warps_of_sm; });
    Add("%lanemask_eq", kWarp, [](const Place& at, int) { return LaneBit(at); });
    Add("%lanemask_lt", kWarp, [](const Place& at, int) { return LaneBit(at) - 1; });
    Add("%lanemask_le", kWarp, [](const Place& at, int) { return 2 * LaneBit(at) - 1; });
    Add("%lanemask_ge", kWarp, [](const Place& at, int) { return -LaneBit(at); });
    Add("%lanemask_gt", kWarp, [](const Place& at, int) { return -2 * LaneBit(at); });
    Add("%smid", kBlock, SmOf);
    Add("%nsmid", kLaunch, [](const Place& at, int) -> Bits { return at.launch.sms_of_gpu; });
    Add(
        "%gridid", kLaunch, [](const Place& at, int) -> Bits { return at.launch.id; }, 0,
        Type::kU64);
    AddClusters();
    AddSharedSizes();
    Add("%clock", kFrame, Cycles);
    Add("%clock_hi", kFrame, Cycles, 32);
    Add("%clock64", kFrame, Cycles, 0, Type::kU64);
    Add("%globaltimer", kFrame, WallTime, 0, Type::kU64);
    Add("%globaltimer_lo", kFrame, WallTime);
    Add("%globaltimer_hi", kFrame, WallTime, 32);
    for (int i = 0; i < 32; ++i)
      Add("%envreg" + std::to_string(i), kLaunch, EnvironmentRegister, i);

    // No profiler has set the counters up, and no graph is launched from the device.
    const auto zero = [](const Place&, int) { return Bits{0}; };
    for (int i = 0; i < 8; ++i) {
      Add("%pm" + std::to_string(i), kLaunch, zero);
      Add("%pm" + std::to_string(i) + "_64", kLaunch, zero, 0, Type::kU64);
    }
    Add("%current_graph_exec", kLaunch, zero, 0, Type::kU64);
  }

  std::vector<Special> specials;

 private:
  using Value = Bits (*)(const Place&, int);

  [[gnu::noinline]] void Add(std::string_view name, Bank bank, Value value, int axis = 0,
                             Type type = Type::kU32) {
    specials.push_back({names_.emplace_back(name), type, bank, value, axis});
  }

  void AddAxes(const std::string& name, Bank bank, Value value) {
    for (int axis = 0; axis < 3; ++axis) Add(name + "." + "xyz"[axis], bank, value, axis);
  }

  void AddClusters() {
    using enum Bank;
    AddAxes("%clusterid", kBlock, [](const Place& at, int axis) -> Bits {
      return at.block[axis] / ClusterOf(at.launch)[axis];
    });
    AddAxes("%nclusterid", kLaunch, [](const Place& at, int axis) -> Bits {
      return at.launch.grid[axis] / ClusterOf(at.launch)[axis];
    });
    AddAxes("%cluster_ctaid", kBlock, [](const Place& at, int axis) -> Bits {
      return at.block[axis] % ClusterOf(at.launch)[axis];
    });
    AddAxes("%cluster_nctaid", kLaunch,
            [](const Place& at, int axis) -> Bits { return ClusterOf(at.launch)[axis]; });
    Add("%cluster_ctarank", kBlock,
        [](const Place& at, int) -> Bits { return at.RankInCluster(); });
    Add("%cluster_nctarank", kLaunch,
        [](const Place& at, int) { return VolumeOf(ClusterOf(at.launch)); });
    Add(
        "%is_explicit_cluster", kLaunch,
        [](const Place& at, int) -> Bits { return at.launch.cluster.has_value(); }, 0, Type::kPred);
  }

  void AddSharedSizes() {
    using enum Bank;
    const auto allocated = [](const Place& at, int reserved) -> Bits {
      return AlignUp(OwnSharedBytes(at.program, at.launch), 128) + reserved;
    };
    Add("%dynamic_smem_size", kLaunch,
        [](const Place& at, int) -> Bits { return at.launch.dynamic_shared; });
    Add("%total_smem_size", kLaunch, allocated);
    Add("%aggr_smem_size", kLaunch, allocated, kReservedShared);
    for (const auto& [name, offset] : {std::pair("begin", 0),
                                       {"0", 0},
                                       {"1", 64},
                                       {"end", kReservedShared},
                                       {"cap", kReservedShared}})
      Add(std::string("%reserved_smem_offset_") + name, kBlock, InReservedShared, offset);
  }

  std::deque<std::string> names_;
};

const std::vector<Special>& Specials() {
  static const SpecialTable& table = *new SpecialTable;
  return table.specials;
}

}  // namespace

Extent Place::ThreadIndex() const {
  const auto& [width, height, depth] = launch.block;
  return {thread % width, thread / width % height, thread / width / height};
}

unsigned Place::RankInCluster() const {
  if (!launch.cluster) return 0;
  const auto& [width, height, depth] = *launch.cluster;
  return block[0] % width + width * (block[1] % height + height * (block[2] % depth));
}

std::optional<std::uint32_t> FindSpecial(std::string_view name) {
  if (!name.starts_with('%')) return std::nullopt;
  const auto found = std::ranges::find(Specials(), name, &Special::name);
  if (found == Specials().end()) return std::nullopt;
  return found - Specials().begin();
}

const Special& SpecialAt(std::uint32_t index) { return Specials()[index]; }

void ReadClock(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Special& clock = SpecialAt(instruction.target);
  const Bits now = clock.value(warp.block().place(), clock.axis);
  for (const int lane : LanesOf(lanes)) warp.Write(instruction.operands[0], lane, now);
  warp.signs().NoteClock();
}

// From sm_90 on, the driver's own kilobyte comes first.
std::uint32_t FirstSharedAddress(const Launch& launch) {
  return launch.compute_capability >= 90 ? kReservedShared : 0;
}

std::size_t SharedBytesOf(const Program& program, const Launch& launch) {
  const std::size_t own = OwnSharedBytes(program, launch);
  return program.uses_reserved_shared ? AlignUp(own, 128) + kReservedShared : own;
}

}  // namespace cuseam::ptx
