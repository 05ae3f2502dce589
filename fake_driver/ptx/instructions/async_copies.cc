// Asynchronous copies. Each is done as it is issued, which is the earliest that a GPU could, so the
// waits for them have nothing to do.

#include <algorithm>
#include <cstring>

#include "cuseam/fake_driver/ptx/execution/access.h"
#include "cuseam/fake_driver/ptx/execution/block.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"
#include "cuseam/fake_driver/ptx/instructions/actions.h"
#include "cuseam/fake_driver/ptx/instructions/bulk_copy.h"
#include "cuseam/fake_driver/ptx/instructions/families.h"
#include "cuseam/fake_driver/ptx/instructions/mbarrier.h"

namespace cuseam::ptx {
namespace {

// The fourth operand is how many bytes to read, or whether to read none. The rest are zeros.
Action CopyAsync(const Spelling& /*spelling*/) {
  return OnEachLane([](Warp& warp, const Operand* operands, int lane) {
    const u32 size = warp.Read(operands[2], lane);
    const Bits limit = warp.Read(operands[3], lane);
    const u32 read = operands[3].is_absent             ? size
                     : operands[3].type == Type::kPred ? (limit != 0 ? 0 : size)
                                                       : limit;
    if ((size != 4 && size != 8 && size != 16) || read > size)
      Fault(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
            "cp.async reads " + std::to_string(read) + " of " + std::to_string(size) + " bytes");
    std::byte* to = Locate(warp, lane, {Space::kShared, Access::Kind::kWrite, size},
                           warp.ReadAddress(operands[0], lane));
    if (read > 0)
      std::memcpy(to,
                  Locate(warp, lane, {Space::kGlobal, Access::Kind::kRead, read, size},
                         warp.ReadAddress(operands[1], lane)),
                  read);
    std::fill(to + read, to + size, std::byte{0});
  });
}

// The operands are the destination, the source, the size, the mbarrier and the mask of blocks.
Action CopyBulk(const Spelling& s) {
  const auto reduction = s.Has("reduce") ? std::optional(Reduction(s, s.type())) : std::nullopt;
  return OnEachLane([reduction, to_space = s.space(0), from_space = s.space(1)](
                        Warp& warp, const Operand* operands, int lane) {
    const u64 to = warp.ReadAddress(operands[0], lane);
    const u64 from = warp.ReadAddress(operands[1], lane);
    const u32 size = warp.Read(operands[2], lane);
    if (size % 16 != 0 || size > warp.block().shared_size())
      Fault(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION,
            "a bulk copy's size of " + std::to_string(size) +
                " is not a multiple of 16 that shared memory holds");
    std::vector<std::byte> bytes(size);
    if (from_space == Space::kGlobal) {
      ReadGlobal(warp, lane, from, bytes, 16);
    } else {
      std::copy_n(Locate(warp, lane, {Space::kShared, Access::Kind::kRead, size, 16}, from), size,
                  bytes.begin());
    }
    if (to_space == Space::kGlobal)
      return WriteBytes(warp, lane, to_space, to, bytes, 16, reduction);
    const u64 barrier = warp.ReadAddress(operands[3], lane);
    for (const int rank : LanesOf(RanksOf(warp, lane, operands[4], to))) {
      WriteBytes(warp, lane, Space::kCluster, InBlockOfRank(to, rank), bytes, 16, reduction);
      Mbarrier(warp, lane, Space::kCluster, InBlockOfRank(barrier, rank)).ExpectBytes(-s64{size});
    }
  });
}

// The operands are the address, the values and the mbarrier.
Action StoreAsync(const Spelling& s) {
  if (s.vector() * SizeOf(s.type()) > 16) return {};
  const auto reduction = s.opcode() == "red" ? std::optional(Reduction(s, s.type())) : std::nullopt;
  return OnEachLane([reduction, space = s.space(), count = s.vector(), size = SizeOf(s.type())](
                        Warp& warp, const Operand* operands, int lane) {
    std::byte bytes[16];
    for (unsigned i = 0; i < count; ++i) {
      const Bits value = warp.Read(operands[1 + i], lane);
      std::memcpy(bytes + i * size, &value, size);
    }
    const u64 address = LocationOf(space, warp.ReadAddress(operands[0], lane)).address;
    WriteBytes(warp, lane, Space::kCluster, address, std::span(bytes, count * size), count * size,
               reduction);
    Mbarrier(warp, lane, space, warp.ReadAddress(operands[1 + count], lane))
        .ExpectBytes(-s64{count * size});
  });
}

}  // namespace

void ReadGlobal(Warp& warp, int lane, std::uint64_t address, std::span<std::byte> to,
                unsigned alignment) {
  while (!to.empty()) {
    const std::span<const std::byte> run = LocateRun(
        warp, lane, {Space::kGlobal, Access::Kind::kRead, static_cast<u32>(to.size()), alignment},
        address);
    std::ranges::copy(run, to.begin());
    to = to.subspan(run.size());
    address += run.size();
  }
}

void WriteBytes(Warp& warp, int lane, Space space, std::uint64_t address,
                std::span<const std::byte> from, unsigned alignment,
                const std::optional<Reduction>& reduction) {
  warp.signs().NoteWrite();
  while (!from.empty()) {
    const Access access{space, Access::Kind::kWrite, static_cast<u32>(from.size()), alignment};
    const std::span<std::byte> run =
        space == Space::kGlobal ? LocateRun(warp, lane, access, address)
                                : std::span(Locate(warp, lane, access, address), from.size());
    if (!reduction) std::ranges::copy(from.first(run.size()), run.begin());
    for (std::size_t at = 0; reduction && at < run.size(); at += SizeOf(reduction->type())) {
      Bits value = 0;
      std::memcpy(&value, &from[at], SizeOf(reduction->type()));
      reduction->ApplyAtomically(&run[at], value);
    }
    from = from.subspan(run.size());
    address += run.size();
  }
}

std::uint64_t InBlockOfRank(std::uint64_t address, unsigned rank) {
  return (address & LowBits(kRankShift)) | u64{rank} << kRankShift;
}

Mask RanksOf(Warp& warp, int lane, const Operand& mask, std::uint64_t address) {
  return mask.is_absent
             ? Mask{1} << std::min<u64>((address & LowBits(32)) >> kRankShift, kLanes - 1)
             : warp.Read(mask, lane);
}

void AddAsyncCopyRows(Rows& rows) {
  for (const char* operands :
       {"[] [] u32# u32? b64?L2::cache_hint", "[] [] u32# pred b64?L2::cache_hint"})
    rows.Add("cp async ca|cg $cta global {L2::cache_hint} {$prefetch}", operands, CopyAsync,
             {80, 70});
  rows.Add("cp async commit_group|wait_all", "", Nothing, {80, 70});
  rows.Add("cp async wait_group", "u32#", Nothing, {80, 70});

  constexpr Dialect kBulk{90, 80};
  constexpr const char* kToShared = "[] [] u32 [] b16?multicast::cluster b64?L2::cache_hint";
  constexpr const char* kToGlobal = "[] [] u32 b64?L2::cache_hint";
  rows.Add(
      "cp async bulk shared::cluster global mbarrier::complete_tx::bytes {multicast::cluster} "
      "{L2::cache_hint}",
      kToShared, CopyBulk, kBulk);
  rows.Add("cp async bulk shared::cta global mbarrier::complete_tx::bytes {L2::cache_hint}",
           kToShared, CopyBulk, {90, 86});
  rows.Add("cp async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes", kToShared,
           CopyBulk, kBulk);
  rows.Add("cp async bulk global shared::cta bulk_group {L2::cache_hint}", kToGlobal, CopyBulk,
           kBulk);
  for (const char* pattern :
       {"cp reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes $logic b32",
        "cp reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes add "
        "u32|s32|u64",
        "cp reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes min|max "
        "u32|s32",
        "cp reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes inc|dec "
        "u32"}) {
    rows.Add(pattern, kToShared, CopyBulk, kBulk);
  }
  for (const char* pattern :
       {"cp reduce async bulk global shared::cta bulk_group {L2::cache_hint} $logic b32|b64",
        "cp reduce async bulk global shared::cta bulk_group {L2::cache_hint} add "
        "u32|s32|u64|f32|f64",
        "cp reduce async bulk global shared::cta bulk_group {L2::cache_hint} add noftz f16|bf16",
        "cp reduce async bulk global shared::cta bulk_group {L2::cache_hint} min|max "
        "u32|s32|u64|s64|f16|bf16",
        "cp reduce async bulk global shared::cta bulk_group {L2::cache_hint} inc|dec u32"}) {
    rows.Add(pattern, kToGlobal, CopyBulk, kBulk);
  }
  rows.Add("cp async bulk prefetch L2 global {L2::cache_hint}", "[] u32 b64?L2::cache_hint",
           Nothing, kBulk);
  rows.Add("cp async bulk commit_group", "", Nothing, kBulk);
  rows.Add("cp async bulk wait_group {read}", "u32#", Nothing, kBulk);

  for (const char* pattern :
       {"st async {weak} {shared::cluster} mbarrier::complete_tx::bytes {v2|v4} "
        "b32|b64|u32|u64|s32|s64|f32|f64",
        "red async relaxed cluster {shared::cluster} mbarrier::complete_tx::bytes $logic b32",
        "red async relaxed cluster {shared::cluster} mbarrier::complete_tx::bytes add u32|s32|u64",
        "red async relaxed cluster {shared::cluster} mbarrier::complete_tx::bytes min|max u32|s32",
        "red async relaxed cluster {shared::cluster} mbarrier::complete_tx::bytes inc|dec u32"}) {
    rows.Add(pattern, "[] 0* []", StoreAsync, {90, 81});
  }
}

}  // namespace cuseam::ptx
