#include "cuseam/symm_mem/collective_call.h"

#include <algorithm>

#include "cuseam/driver/check.h"

namespace cuseam::symm {
namespace {

// Of ordinary memory, and of any count that a signature holds.
constexpr std::size_t kLargestSide = std::size_t{1} << 40;

const GroupState& GroupOf(Region region) { return *Access::StateOf(region.memory).group; }

bool Reduces(const Signature& signature) {
  return signature.collective <= Collective::kReduceScatter;
}

int List(Region region, int rank, std::uint64_t* addresses) {
  const int count = rank == kAllRanks ? region.memory.ranks() : 1;
  for (int i = 0; i < count; ++i) addresses[i] = AddressOn(rank == kAllRanks ? i : rank, region);
  return count;
}

Result<> CheckSide(const Side& side, std::size_t count, std::size_t size) {
  const Region region = side.region;
  if (!region.ordinary) {
    CUSEAM_RETURN_IF_ERROR(
        Access::Locate(region.memory, region.offset, count, size));  // So no overflow.
    CUSEAM_RETURN_IF_ERROR(Access::Locate(region.memory, region.offset, count * side.parts, size));
    return {};
  }
  if (count >= kLargestSide / size / side.parts)
    return BadArgument("a collective moves less than 2^40 bytes of ordinary memory");
  if ((*region.ordinary == 0 && count > 0) || AddressOn(0, region) % size != 0)
    return BadArgument("the ordinary memory's address is null, or not a multiple of " +
                       std::to_string(size));
  if (region.memory.size() < 16 * side.parts)
    return BadArgument("the staging memory needs at least " + std::to_string(16 * side.parts) +
                       " bytes");
  return {};
}

}  // namespace

Region Past(Region region, std::size_t bytes) {
  region.offset += bytes;
  return region;
}

CUdeviceptr AddressOn(int rank, Region region) {
  return region.ordinary.value_or(region.memory.buffers()[rank]) + region.offset;
}

CUdeviceptr MulticastOf(Region region) {
  return *region.memory.multicast_address() + region.offset;
}

Transfer Between(Region input, int from, Region output, int to, std::size_t count) {
  Transfer transfer{.count = count};
  transfer.source_count = List(input, from, transfer.sources);
  transfer.destination_count = List(output, to, transfer.destinations);
  return transfer;
}

CollectiveCall::CollectiveCall(const Signature& signature, Side input, std::size_t bytes,
                               CUstream stream)
    : group_(GroupOf(input.region)),
      signature_(signature),
      input_(input),
      bytes_(bytes),
      stream_(stream) {}

Result<CollectiveCall> CollectiveCall::Check(Signature signature, Side input, Side output,
                                             std::size_t element_size, CUstream stream) {
  const SymmetricMemory& memory = input.region.memory;
  if (memory.ranks() > kMostCollectiveRanks)
    return BadArgument("collectives are for 1 to 8 ranks, not " + std::to_string(memory.ranks()));
  if (&GroupOf(input.region) != &GroupOf(output.region))
    return BadArgument("the input and the output are of different groups");
  CUSEAM_RETURN_IF_ERROR(CheckSide(input, signature.count, element_size));
  CUSEAM_RETURN_IF_ERROR(CheckSide(output, signature.count, element_size));
  CUSEAM_RETURN_IF_ERROR(CheckRankAndSize(signature.root, memory.ranks()));
  signature.has_ordinary_input = input.region.ordinary.has_value();
  signature.has_ordinary_output = output.region.ordinary.has_value();
  if (signature.has_ordinary_input != signature.has_ordinary_output &&
      memory.buffers()[0] == output.region.memory.buffers()[0])
    return BadArgument("the staging memory of one side is the other side");

  const CollectiveCall call(signature, input, signature.count * element_size, stream);
  const auto first = [&](const Side& side) { return AddressOn(call.rank(), side.region); };
  const auto own_part = [&](const Side& side) {
    return first(side) + (side.parts > 1 ? call.rank() * call.bytes_ : 0);
  };
  if (first(input) + input.parts * call.bytes_ <= first(output) ||
      first(output) + output.parts * call.bytes_ <= first(input))
    return call;
  if (own_part(input) == own_part(output) && signature.collective != Collective::kAllToAll)
    return call;
  return BadArgument("the input and the output overlap, and are not in place");
}

Result<> CollectiveCall::CheckRange(Region region, std::size_t offset, std::size_t size) {
  if (offset >= kLargestSide) return BadArgument("an offset is 2^40 or more");
  return CheckSide({Past(region, offset)}, size, 1);
}

Result<> CollectiveCall::CheckSwitch(std::initializer_list<Region> through_switch) const {
  if (Reduces(signature_) &&
      (signature_.op != ReduceOp::kSum || signature_.type > DataType::kFloat16))
    return BadArgument("multimem only sums floats");
  if (!Reduces(signature_) && signature_.has_ordinary_output)
    return BadArgument("multimem cannot copy into ordinary memory");
  for (const Region region : through_switch)
    CUSEAM_RETURN_IF_ERROR(region.memory.multicast_address());
  return {};
}

Result<Algorithm> CollectiveCall::Choose(Algorithm asked, Algorithm usual,
                                         std::initializer_list<Region> through_switch) {
  const auto has_multicast = [](Region region) {
    return Access::StateOf(region.memory).multicast.has_value();
  };
  if (asked == Algorithm::kAutomatic) {
    asked = std::ranges::all_of(through_switch, has_multicast) && CheckSwitch({})
                ? Algorithm::kMultimem
                : usual;
  } else if (asked == Algorithm::kMultimem) {
    CUSEAM_RETURN_IF_ERROR(CheckSwitch(through_switch));
  } else if (asked != Algorithm::kOneShot &&
             (asked != Algorithm::kTwoShot || signature_.collective != Collective::kAllReduce)) {
    return BadArgument(std::string("this collective has no algorithm ") + NameOf(asked));
  }
  return signature_.algorithm = asked;
}

Result<> CollectiveCall::InPieces(const std::function<Result<>(const Piece&)>& run,
                                  std::size_t most_bytes, bool is_read) const {
  const Region input = input_.region;
  if (input.ordinary) most_bytes = std::min(most_bytes, input.memory.size() / input_.parts);
  const std::size_t piece = most_bytes / 16 * 16;
  std::size_t done = 0;
  do {
    const std::size_t size = std::min(piece, bytes_ - done);
    const std::size_t stride = (size + 15) / 16 * 16;
    for (std::size_t part = 0; input.ordinary && is_read && part < input_.parts; ++part) {
      CUSEAM_RETURN_IF_ERROR(Copy(AddressOn(rank(), {input.memory, part * stride}),
                                  AddressOn(rank(), Past(input, part * bytes_ + done)), size));
    }
    CUSEAM_RETURN_IF_ERROR(run(input.ordinary ? Piece{input.memory, stride, done, size}
                                              : Piece{Past(input, done), bytes_, done, size}));
    done += size;
  } while (done < bytes_);
  return {};
}

Result<> CollectiveCall::Run(Transfer transfer, std::size_t most_bytes) const {
  transfer.meeting.signature = signature_.Encode();
  transfer.combination = static_cast<Combination>(signature_.op);
  const Kernel kernel = Reduces(signature_) ? static_cast<Kernel>(signature_.type) : Kernel::kCopy;
  return group_.Enqueue(
      [&] { return group_.launcher().Run(kernel, transfer, most_bytes, stream_); });
}

Result<> CollectiveCall::Run(Exchange exchange, std::size_t most_bytes) const {
  exchange.meeting.signature = signature_.Encode();
  return group_.Enqueue([&] { return group_.launcher().Run(exchange, most_bytes, stream_); });
}

}  // namespace cuseam::symm
