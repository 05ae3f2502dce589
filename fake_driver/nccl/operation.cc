#include "cuseam/fake_driver/nccl/operation.h"

#include "cuseam/fake_driver/nccl/refusal.h"

namespace cuseam::nccl {

const KindFacts& FactsOf(Kind kind) {
  static constexpr KindFacts kFacts[] = {
      {.name = "ncclAllReduce", .reduces = true},
      {.name = "ncclReduce", .reduces = true, .root = KindFacts::kRootTakes},
      {.name = "ncclReduceScatter", .reduces = true, .splits_input = true},
      {.name = "ncclBroadcast", .root = KindFacts::kRootGives},
      {.name = "ncclAllGather", .joins_output = true},
      {.name = "ncclAlltoAll", .splits_input = true, .joins_output = true},
      {.name = "ncclGather", .joins_output = true, .root = KindFacts::kRootTakes},
      {.name = "ncclScatter", .splits_input = true, .root = KindFacts::kRootGives},
      {.name = "ncclSend"},
      {.name = "ncclRecv"},
  };
  return kFacts[static_cast<int>(kind)];
}

std::string Signature::ToString() const {
  constexpr const char* kOperators[] = {"ncclSum", "ncclProd", "ncclMax",
                                        "ncclMin", "ncclAvg",  "a pre-multiplied sum"};
  const KindFacts& facts = FactsOf(kind);
  std::string text = facts.name + (" of " + std::to_string(elements)) + " " + NameOf(type);
  if (facts.reduces) text += std::string(" with ") + kOperators[op];
  if (facts.root == KindFacts::kRootTakes || kind == Kind::kSend) text += " to " + NameOfRank(root);
  if (facts.root == KindFacts::kRootGives || kind == Kind::kRecv)
    text += " from " + NameOfRank(root);
  return text;
}

std::size_t Operation::InputSize(int rank, int size) const {
  const KindFacts& facts = FactsOf(signature.kind);
  if (signature.kind == Kind::kRecv) return 0;
  if (facts.root == KindFacts::kRootGives && rank != signature.root) return 0;
  return signature.block_size() * (facts.splits_input ? size : 1);
}

std::size_t Operation::OutputSize(int rank, int size) const {
  const KindFacts& facts = FactsOf(signature.kind);
  if (signature.kind == Kind::kSend) return 0;
  if (facts.root == KindFacts::kRootTakes && rank != signature.root) return 0;
  return signature.block_size() * (facts.joins_output ? size : 1);
}

bool Operation::OverlapsWrongly(int rank, int size) const {
  const bool overlaps = std::max(input, output) <
                        std::min(input + InputSize(rank, size), output + OutputSize(rank, size));
  const KindFacts& facts = FactsOf(signature.kind);
  const std::size_t own_block = rank * signature.block_size();
  const bool is_in_place =
      input + (facts.splits_input ? own_block : 0) == output + (facts.joins_output ? own_block : 0);
  return overlaps && (!is_in_place || (signature.kind == Kind::kAlltoAll && size > 1));
}

}  // namespace cuseam::nccl
