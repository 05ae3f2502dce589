#include "cuseam/symm_mem/collectives.h"

#include <algorithm>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/group_state.h"

namespace cuseam {
namespace {

using symm::Access;
using symm::Kernel;
using symm::Transfer;

constexpr int kAllRanks = -1;

// Below this, a second pass costs more than reading everything does.
constexpr std::size_t kLargestOneShot = 128 << 10;

const symm::GroupState& GroupOf(Region region) { return *Access::StateOf(region.memory).group; }
Region Past(Region region, std::size_t bytes) { return {region.memory, region.offset + bytes}; }
CUdeviceptr Ours(Region region) {
  return region.memory.buffers()[region.memory.rank()] + region.offset;
}
bool HasMulticast(Region region) { return Access::StateOf(region.memory).multicast.has_value(); }
CUdeviceptr MulticastOf(Region region) {
  return *region.memory.multicast_address() + region.offset;
}

int List(Region region, int rank, std::uint64_t* addresses) {
  const std::span<const CUdeviceptr> all = region.memory.buffers();
  const auto chosen = rank == kAllRanks ? all : all.subspan(rank, 1);
  std::ranges::transform(chosen, addresses, [&](CUdeviceptr base) { return base + region.offset; });
  return static_cast<int>(chosen.size());
}

Transfer Between(Region input, int from, Region output, int to, std::size_t count) {
  Transfer transfer{.count = count};
  transfer.source_count = List(input, from, transfer.sources);
  transfer.destination_count = List(output, to, transfer.destinations);
  return transfer;
}

Result<std::size_t> SizeOf(DataType type) {
  if (type == DataType::kFloat32) return 4;
  if (type == DataType::kBFloat16 || type == DataType::kFloat16) return 2;
  return BadArgument("unknown data type");
}

// One side of a collective: `parts` runs of elements.
struct Operand {
  Region region;
  std::size_t parts = 1;
};

// Where one side has a part for each rank, in place means that the other is this rank's part.
Result<> Check(Operand input, Operand output, std::size_t count, std::size_t size) {
  const SymmetricMemory& memory = input.region.memory;
  if (memory.ranks() > symm::kMostCollectiveRanks)
    return BadArgument("collectives are for 1 to 8 ranks, not " + std::to_string(memory.ranks()));
  if (&GroupOf(input.region) != &GroupOf(output.region))
    return BadArgument("the input and the output are of different groups");
  for (const auto& [region, parts] : {input, output}) {
    CUSEAM_RETURN_IF_ERROR(
        Access::Locate(region.memory, region.offset, count, size));  // So no overflow.
    CUSEAM_RETURN_IF_ERROR(Access::Locate(region.memory, region.offset, count * parts, size));
  }
  const std::size_t bytes = count * size;
  const CUdeviceptr from = Ours(input.region);
  const CUdeviceptr to = Ours(output.region);
  const auto our_part = [&](const Operand& side) {
    return Ours(side.region) + (side.parts > 1 ? memory.rank() * bytes : 0);
  };
  if (from + input.parts * bytes <= to || to + output.parts * bytes <= from ||
      our_part(input) == our_part(output))
    return {};
  return BadArgument("the input and the output overlap, and are not in place");
}

// `usual` is for where there is no multicast.
Result<Algorithm> Choose(Algorithm asked, Algorithm usual, bool has_two_shot,
                         std::initializer_list<Region> through_switch) {
  if (asked == Algorithm::kAutomatic)
    return std::ranges::all_of(through_switch, HasMulticast) ? Algorithm::kMultimem : usual;
  if (asked == Algorithm::kMultimem) {
    for (const Region region : through_switch)
      CUSEAM_RETURN_IF_ERROR(region.memory.multicast_address());
  } else if (asked != Algorithm::kOneShot && (asked != Algorithm::kTwoShot || !has_two_shot)) {
    return BadArgument(std::string("this collective has no algorithm ") + NameOf(asked));
  }
  return asked;
}

Result<> Run(Region region, Kernel kernel, const Transfer& transfer, std::size_t most_bytes,
             CUstream stream) {
  const symm::GroupState& group = GroupOf(region);
  return group.Enqueue([&] { return group.launcher().Run(kernel, transfer, most_bytes, stream); });
}

// Peers read the input until the second barrier, so the sums wait in the scratch space.
Result<> OneShotInPlace(Region region, std::size_t bytes, std::size_t size, Kernel kernel,
                        CUstream stream) {
  constexpr std::size_t kChunk = symm::GroupState::kScratchSize - 16;
  const symm::GroupState& group = GroupOf(region);
  for (std::size_t done = 0; done < bytes; done += kChunk) {
    const Region chunk = Past(region, done);
    const std::size_t length = std::min(kChunk, bytes - done);
    Transfer transfer = Between(chunk, kAllRanks, chunk, 0, length / size);
    transfer.destinations[0] = group.scratch() + chunk.offset % 16;
    CUSEAM_RETURN_IF_ERROR(Run(region, kernel, transfer, length, stream));
    CUSEAM_RETURN_IF_ERROR(group.Enqueue([&] {
      return CUSEAM_CALL(*group.place().driver, MemcpyDtoDAsync, Ours(chunk),
                         transfer.destinations[0], length, stream);
    }));
  }
  return {};
}

// Only this rank reads or writes its slice, on any rank, so there is no barrier in the middle.
Result<> TwoShot(Region input, Region output, std::size_t bytes, std::size_t size, Kernel kernel,
                 bool multimem, CUstream stream) {
  constexpr std::size_t kLine = 128;
  const std::size_t ranks = input.memory.ranks();
  const std::size_t slice = ((bytes + ranks - 1) / ranks + kLine - 1) / kLine * kLine;
  const std::size_t start = std::min(bytes, slice * input.memory.rank());
  Transfer transfer = Between(Past(input, start), kAllRanks, Past(output, start), kAllRanks,
                              std::min(slice, bytes - start) / size);
  if (multimem) {
    transfer.multicast_source = MulticastOf(input) + start;
    transfer.multicast_destination = MulticastOf(output) + start;
  }
  return Run(input, kernel, transfer, slice, stream);
}

}  // namespace

const char* NameOf(Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::kAutomatic:
      return "automatic";
    case Algorithm::kOneShot:
      return "one_shot";
    case Algorithm::kTwoShot:
      return "two_shot";
    case Algorithm::kMultimem:
      return "multimem";
  }
  return "unknown";
}

Result<Algorithm> AllReduce(Region input, Region output, std::size_t count, DataType type,
                            CUstream stream, Algorithm algorithm) {
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type));
  CUSEAM_RETURN_IF_ERROR(Check({input}, {output}, count, size));
  const std::size_t bytes = count * size;
  const bool in_place = Ours(input) == Ours(output);
  const Algorithm usual =
      !in_place && bytes <= kLargestOneShot ? Algorithm::kOneShot : Algorithm::kTwoShot;
  CUSEAM_ASSIGN_OR_RETURN(algorithm, Choose(algorithm, usual, true, {input, output}));

  const auto kernel = static_cast<Kernel>(type);
  CUSEAM_RETURN_IF_ERROR(
      algorithm != Algorithm::kOneShot
          ? TwoShot(input, output, bytes, size, kernel, algorithm == Algorithm::kMultimem, stream)
      : in_place ? OneShotInPlace(input, bytes, size, kernel, stream)
                 : Run(input, kernel, Between(input, kAllRanks, output, input.memory.rank(), count),
                       bytes, stream));
  return algorithm;
}

Result<Algorithm> Reduce(Region input, Region output, std::size_t count, DataType type, int root,
                         CUstream stream, Algorithm algorithm) {
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type));
  CUSEAM_RETURN_IF_ERROR(Check({input}, {output}, count, size));
  CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(root, input.memory.ranks()));
  CUSEAM_ASSIGN_OR_RETURN(algorithm, Choose(algorithm, Algorithm::kOneShot, false, {input}));
  Transfer transfer =
      Between(input, kAllRanks, output, root, input.memory.rank() == root ? count : 0);
  if (algorithm == Algorithm::kMultimem) transfer.multicast_source = MulticastOf(input);
  CUSEAM_RETURN_IF_ERROR(Run(input, static_cast<Kernel>(type), transfer, count * size, stream));
  return algorithm;
}

Result<> ReduceScatter(Region input, Region output, std::size_t count, DataType type,
                       CUstream stream) {
  const int rank = input.memory.rank();
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type));
  CUSEAM_RETURN_IF_ERROR(Check({input, input.memory.buffers().size()}, {output}, count, size));
  return Run(input, static_cast<Kernel>(type),
             Between(Past(input, rank * count * size), kAllRanks, output, rank, count),
             count * size, stream);
}

Result<Algorithm> AllGather(Region input, Region output, std::size_t size, CUstream stream,
                            Algorithm algorithm) {
  const int rank = input.memory.rank();
  CUSEAM_RETURN_IF_ERROR(Check({input}, {output, output.memory.buffers().size()}, size, 1));
  CUSEAM_ASSIGN_OR_RETURN(algorithm, Choose(algorithm, Algorithm::kOneShot, false, {output}));
  Transfer transfer = Between(input, rank, Past(output, rank * size), kAllRanks, size);
  if (algorithm == Algorithm::kMultimem)
    transfer.multicast_destination = MulticastOf(output) + rank * size;
  CUSEAM_RETURN_IF_ERROR(Run(input, Kernel::kCopy, transfer, size, stream));
  return algorithm;
}

Result<> Broadcast(Region region, std::size_t size, int root, CUstream stream) {
  const int rank = region.memory.rank();
  CUSEAM_RETURN_IF_ERROR(Check({region}, {region}, size, 1));
  CUSEAM_RETURN_IF_ERROR(symm::CheckRankAndSize(root, region.memory.ranks()));
  return Run(region, Kernel::kCopy, Between(region, root, region, rank, rank != root ? size : 0),
             size, stream);
}

}  // namespace cuseam
