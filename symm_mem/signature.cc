#include "cuseam/symm_mem/signature.h"

#include <string>
#include <utility>

namespace cuseam::symm {
namespace {

constexpr unsigned kBitsOfCount = 40;

std::string Describe(int rank, const Signature& it) {
  constexpr const char* kCollectives[] = {"an unknown collective",
                                          "AllReduce",
                                          "Reduce",
                                          "ReduceScatter",
                                          "AllGather",
                                          "Broadcast",
                                          "AllToAll",
                                          "AllToAllVarying"};
  constexpr const char* kTypes[8] = {"float32", "bfloat16", "float16", "int32",
                                     "int64",   "?",        "?",       "?"};
  constexpr const char* kOps[] = {"sum", "max", "min", "average"};
  std::string text =
      "rank " + std::to_string(rank) + " called " + kCollectives[static_cast<int>(it.collective)];
  if (it.collective <= Collective::kReduceScatter) {
    text += std::string(" for the ") + kOps[static_cast<int>(it.op)] + " of " +
            std::to_string(it.count) + " " + kTypes[static_cast<int>(it.type)];
  } else if (it.collective != Collective::kAllToAllVarying) {
    text += " of " + std::to_string(it.count) + " bytes";
  }
  if (it.collective == Collective::kReduce || it.collective == Collective::kBroadcast)
    text += " with root " + std::to_string(it.root);
  if (it.algorithm != Algorithm::kAutomatic) text += std::string(" by ") + NameOf(it.algorithm);
  if (it.has_ordinary_input) text += " from ordinary memory";
  if (it.has_ordinary_output) text += " into ordinary memory";
  return text;
}

}  // namespace

std::uint64_t Signature::Encode() const {
  std::uint64_t word = 0;
  const auto put = [&](auto value, unsigned bits) {
    word = word << bits | (static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << bits) - 1));
  };
  put(collective, 3);
  put(type, 3);
  put(op, 2);
  put(root, 3);
  put(algorithm, 2);
  put(has_ordinary_input, 1);
  put(has_ordinary_output, 1);
  put(count, kBitsOfCount);
  return word;
}

Signature Signature::Decode(std::uint64_t word) {
  Signature it{};
  const auto take = [&]<class Field>(Field& field, unsigned bits) {
    field = static_cast<Field>(word & ((std::uint64_t{1} << bits) - 1));
    word >>= bits;
  };
  take(it.count, kBitsOfCount);
  take(it.has_ordinary_output, 1);
  take(it.has_ordinary_input, 1);
  take(it.algorithm, 2);
  take(it.root, 3);
  take(it.op, 2);
  take(it.type, 3);
  take(it.collective, 3);
  return it;
}

Error Disagreement(int rank, std::uint64_t ours, int peer, std::uint64_t theirs) {
  const Signature own = Signature::Decode(ours);
  const Signature other = Signature::Decode(theirs);
  if (own.collective == Collective::kAllToAllVarying &&
      ours >> kBitsOfCount == theirs >> kBitsOfCount) {
    return BadArgument("the ranks disagree: rank " + std::to_string(peer) + " sends " +
                       std::to_string(other.count) + " bytes to rank " + std::to_string(rank) +
                       ", which expects " + std::to_string(own.count))
        .value();
  }
  std::pair both(Describe(rank, own), Describe(peer, other));
  if (peer < rank) std::swap(both.first, both.second);
  return BadArgument("the ranks disagree: " + both.first + ", and " + both.second).value();
}

}  // namespace cuseam::symm
