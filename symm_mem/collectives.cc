#include "cuseam/symm_mem/collectives.h"

#include <algorithm>

#include "cuseam/driver/check.h"
#include "cuseam/symm_mem/collective_call.h"

namespace cuseam {
namespace {

using symm::AddressOn;
using symm::Between;
using symm::Collective;
using symm::CollectiveCall;
using symm::kAllRanks;
using symm::MulticastOf;
using symm::Past;
using symm::Transfer;
using Piece = CollectiveCall::Piece;

// Below this, a second pass costs more than reading everything does.
constexpr std::size_t kLargestOneShot = 128 << 10;

Result<std::size_t> SizeOf(DataType type, ReduceOp op) {
  if (op < ReduceOp::kSum || op > ReduceOp::kAverage) return BadArgument("unknown operation");
  if (type == DataType::kInt64) return 8;
  if (type == DataType::kFloat32 || type == DataType::kInt32) return 4;
  if (type == DataType::kBFloat16 || type == DataType::kFloat16) return 2;
  return BadArgument("unknown data type");
}

symm::Side ForEachRank(Region region) { return {region, region.memory.buffers().size()}; }

// Peers read the input until the second barrier, so the results wait in the scratch space.
Result<> OneShotInPlace(const CollectiveCall& call, std::size_t size) {
  const auto run = [&](const Piece& piece) -> Result<> {
    Transfer transfer = Between(piece.input, kAllRanks, piece.input, 0, piece.size / size);
    transfer.destinations[0] = call.group().scratch() + piece.input.offset % 16;
    CUSEAM_RETURN_IF_ERROR(call.Run(transfer, piece.size));
    return call.Copy(AddressOn(call.rank(), piece.input), transfer.destinations[0], piece.size);
  };
  return call.InPieces(run, symm::GroupState::kScratchSize - 16);
}

// This rank combines one part of every rank's input, unless `gets_result` is false.
Result<> OneShot(const CollectiveCall& call, int part, Region output, std::size_t size,
                 bool gets_result, bool multimem) {
  return call.InPieces([&](const Piece& piece) {
    const Region input = Past(piece.input, part * piece.stride);
    Transfer transfer = Between(input, kAllRanks, Past(output, piece.done), call.rank(),
                                gets_result ? piece.size / size : 0);
    if (multimem) transfer.multicast_source = MulticastOf(input);
    return call.Run(transfer, piece.size);
  });
}

// Only this rank reads or writes its slice, on any rank, so there is no barrier in the middle.
Result<> TwoShot(const CollectiveCall& call, Region output, std::size_t size, bool multimem) {
  const auto run = [&](const Piece& piece) -> Result<> {
    constexpr std::size_t kLine = 128;
    const std::size_t ranks = call.ranks();
    const std::size_t slice = ((piece.size + ranks - 1) / ranks + kLine - 1) / kLine * kLine;
    const std::size_t start = std::min(piece.size, slice * call.rank());
    const Region from = Past(piece.input, start);
    const Region to =
        output.ordinary ? Region(output.memory, start) : Past(output, piece.done + start);
    Transfer transfer =
        Between(from, kAllRanks, to, kAllRanks, std::min(slice, piece.size - start) / size);
    if (multimem) {
      transfer.multicast_source = MulticastOf(from);
      transfer.multicast_destination = MulticastOf(to);
    }
    CUSEAM_RETURN_IF_ERROR(call.Run(transfer, slice));
    if (!output.ordinary) return {};
    return call.Copy(AddressOn(0, Past(output, piece.done)), AddressOn(call.rank(), output.memory),
                     piece.size);
  };
  return call.InPieces(run, output.ordinary ? output.memory.size() : SIZE_MAX);
}

// Fills each part of the output from that rank's input, which says itself where the part is: an
// all-gather's input may be at another offset on each rank.
Result<> PullFromEach(const CollectiveCall& call, bool has_part_for_each, Region output) {
  return call.InPieces([&](const Piece& piece) {
    symm::Exchange exchange{.has_parts = true};
    for (int peer = 0; peer < call.ranks(); ++peer) {
      exchange.parts[peer] = {piece.input.offset + (has_part_for_each ? peer * piece.stride : 0),
                              piece.size};
      exchange.sources[peer] = piece.input.memory.buffers()[peer];
      exchange.destinations[peer] =
          AddressOn(call.rank(), Past(output, peer * call.bytes() + piece.done));
      exchange.sizes[peer] = piece.size;
    }
    return call.Run(exchange, piece.size);
  });
}

Result<> CheckRanges(Region input, std::span<const ByteRange> sent, Region output,
                     std::span<const ByteRange> received) {
  const int rank = input.memory.rank();
  if (std::ssize(sent) != input.memory.ranks() || received.size() != sent.size())
    return BadArgument("each side needs a range for each of the " +
                       std::to_string(input.memory.ranks()) + " ranks");
  const auto overlap = [&](Region one, const ByteRange& its, const ByteRange& written) {
    const CUdeviceptr first = AddressOn(rank, one) + its.offset;
    const CUdeviceptr other = AddressOn(rank, output) + written.offset;
    return std::max(first, other) < std::min(first + its.size, other + written.size);
  };
  for (std::size_t peer = 0; peer < sent.size(); ++peer) {
    CUSEAM_RETURN_IF_ERROR(CollectiveCall::CheckRange(input, sent[peer].offset, sent[peer].size));
    CUSEAM_RETURN_IF_ERROR(
        CollectiveCall::CheckRange(output, received[peer].offset, received[peer].size));
    for (std::size_t other = 0; other < sent.size(); ++other) {
      if (overlap(input, sent[other], received[peer]) ||
          (other != peer && overlap(output, received[other], received[peer])))
        return BadArgument("the range for rank " + std::to_string(peer) +
                           "'s bytes overlaps another");
    }
  }
  return {};
}

// Copies the parts to the staging memory, side by side and aligned, and changes their offsets to
// match.
Result<> Stage(const CollectiveCall& call, Region input, std::span<symm::Part> parts) {
  const auto room = [](const symm::Part& part) { return (part.size + 15) / 16 * 16; };
  std::size_t needed = 0;
  for (const symm::Part& part : parts) needed += room(part);
  if (needed > input.memory.size()) {
    return BadArgument("the input needs " + std::to_string(needed) +
                       " bytes of staging memory, which has " +
                       std::to_string(input.memory.size()));
  }
  std::size_t next = 0;
  for (symm::Part& part : parts) {
    CUSEAM_RETURN_IF_ERROR(call.Copy(AddressOn(call.rank(), {input.memory, next}),
                                     *input.ordinary + part.offset, part.size));
    part.offset = std::exchange(next, next + room(part));
  }
  return {};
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

Result<Algorithm> AllReduceWith(Region input, Region output, std::size_t count, DataType type,
                                ReduceOp op, CUstream stream, Algorithm algorithm) {
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type, op));
  CUSEAM_ASSIGN_OR_RETURN(
      auto call, CollectiveCall::Check({Collective::kAllReduce, count, type, op}, {input}, {output},
                                       size, stream));
  const bool overwrites_input =
      AddressOn(call.rank(), input) == AddressOn(call.rank(), output) && !input.ordinary;
  const Algorithm usual = !overwrites_input && call.bytes() <= kLargestOneShot
                              ? Algorithm::kOneShot
                              : Algorithm::kTwoShot;
  CUSEAM_ASSIGN_OR_RETURN(algorithm, call.Choose(algorithm, usual, {input, output}));
  CUSEAM_RETURN_IF_ERROR(algorithm != Algorithm::kOneShot
                             ? TwoShot(call, output, size, algorithm == Algorithm::kMultimem)
                         : overwrites_input ? OneShotInPlace(call, size)
                                            : OneShot(call, 0, output, size, true, false));
  return algorithm;
}

Result<Algorithm> AllReduce(Region input, Region output, std::size_t count, DataType type,
                            CUstream stream, Algorithm algorithm) {
  return AllReduceWith(input, output, count, type, ReduceOp::kSum, stream, algorithm);
}

Result<Algorithm> ReduceWith(Region input, Region output, std::size_t count, DataType type,
                             ReduceOp op, int root, CUstream stream, Algorithm algorithm) {
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type, op));
  CUSEAM_ASSIGN_OR_RETURN(
      auto call, CollectiveCall::Check({Collective::kReduce, count, type, op, root}, {input},
                                       {output}, size, stream));
  CUSEAM_ASSIGN_OR_RETURN(algorithm, call.Choose(algorithm, Algorithm::kOneShot, {input}));
  CUSEAM_RETURN_IF_ERROR(
      OneShot(call, 0, output, size, call.rank() == root, algorithm == Algorithm::kMultimem));
  return algorithm;
}

Result<Algorithm> Reduce(Region input, Region output, std::size_t count, DataType type, int root,
                         CUstream stream, Algorithm algorithm) {
  return ReduceWith(input, output, count, type, ReduceOp::kSum, root, stream, algorithm);
}

Result<> ReduceScatterWith(Region input, Region output, std::size_t count, DataType type,
                           ReduceOp op, CUstream stream) {
  CUSEAM_ASSIGN_OR_RETURN(const std::size_t size, SizeOf(type, op));
  CUSEAM_ASSIGN_OR_RETURN(const auto call,
                          CollectiveCall::Check({Collective::kReduceScatter, count, type, op},
                                                ForEachRank(input), {output}, size, stream));
  return OneShot(call, call.rank(), output, size, true, false);
}

Result<> ReduceScatter(Region input, Region output, std::size_t count, DataType type,
                       CUstream stream) {
  return ReduceScatterWith(input, output, count, type, ReduceOp::kSum, stream);
}

Result<Algorithm> AllGather(Region input, Region output, std::size_t size, CUstream stream,
                            Algorithm algorithm) {
  CUSEAM_ASSIGN_OR_RETURN(auto call, CollectiveCall::Check({Collective::kAllGather, size}, {input},
                                                           ForEachRank(output), 1, stream));
  CUSEAM_ASSIGN_OR_RETURN(algorithm, call.Choose(algorithm, Algorithm::kOneShot, {output}));
  if (output.ordinary) return PullFromEach(call, false, output).map([&] { return algorithm; });
  const Region own_part = Past(output, call.rank() * size);
  Transfer transfer = Between(input, call.rank(), own_part, kAllRanks, size);
  if (algorithm == Algorithm::kMultimem) transfer.multicast_destination = MulticastOf(own_part);
  CUSEAM_RETURN_IF_ERROR(call.Run(transfer, size));
  return algorithm;
}

Result<> Broadcast(Region region, std::size_t size, int root, CUstream stream) {
  CUSEAM_ASSIGN_OR_RETURN(
      const auto call,
      CollectiveCall::Check({.collective = Collective::kBroadcast, .count = size, .root = root},
                            {region}, {region}, 1, stream));
  const bool is_root = call.rank() == root;
  const auto run = [&](const Piece& piece) {
    return call.Run(
        Between(piece.input, root, Past(region, piece.done), call.rank(), is_root ? 0 : piece.size),
        piece.size);
  };
  return call.InPieces(run, SIZE_MAX, is_root);
}

Result<> AllToAll(Region input, Region output, std::size_t size, CUstream stream) {
  CUSEAM_ASSIGN_OR_RETURN(const auto call,
                          CollectiveCall::Check({Collective::kAllToAll, size}, ForEachRank(input),
                                                ForEachRank(output), 1, stream));
  if (output.ordinary) return PullFromEach(call, true, output);
  symm::Exchange exchange{};
  for (int peer = 0; peer < call.ranks(); ++peer) {
    exchange.sources[peer] = AddressOn(call.rank(), Past(input, peer * size));
    exchange.destinations[peer] = AddressOn(peer, Past(output, call.rank() * size));
    exchange.sizes[peer] = size;
  }
  return call.Run(exchange, size);
}

Result<> AllToAllVarying(Region input, std::span<const ByteRange> sent, Region output,
                         std::span<const ByteRange> received, CUstream stream) {
  CUSEAM_ASSIGN_OR_RETURN(const auto call, CollectiveCall::Check({Collective::kAllToAllVarying},
                                                                 {input}, {output}, 1, stream));
  CUSEAM_RETURN_IF_ERROR(CheckRanges(input, sent, output, received));
  symm::Exchange exchange{.has_parts = true};
  for (int peer = 0; peer < call.ranks(); ++peer) {
    exchange.parts[peer] = {input.offset + sent[peer].offset, sent[peer].size};
    exchange.sources[peer] = input.memory.buffers()[peer];
    exchange.destinations[peer] = AddressOn(call.rank(), output) + received[peer].offset;
    exchange.sizes[peer] = received[peer].size;
  }
  if (input.ordinary) CUSEAM_RETURN_IF_ERROR(Stage(call, input, {exchange.parts, sent.size()}));
  // No rank knows the others' sizes, and all must launch as many blocks.
  return call.Run(exchange, input.memory.size() / call.ranks());
}

}  // namespace cuseam
