#include "cuseam/fake_driver/model/graphs/captured_frees.h"

#include <algorithm>
#include <utility>

namespace cuseam::model {
namespace {

using Counts = std::map<std::size_t, std::size_t>;

// Keeps the newest chains, so that the cost of a node does not grow with the graph's width.
CapturedFrees::Seen Bounded(Counts counts) {
  constexpr std::size_t kMostChains = 64;
  while (counts.size() > kMostChains) counts.erase(counts.begin());
  return std::make_shared<const Counts>(std::move(counts));
}

}  // namespace

CapturedFrees::Seen CapturedFrees::Merge(const Seen& left, const Seen& right) {
  if (left == nullptr) return right;
  if (right == nullptr || right == left) return left;
  Counts counts = *left;
  for (const auto& [chain, count] : *right) counts[chain] = std::max(counts[chain], count);
  return Bounded(std::move(counts));
}

CapturedFrees::Seen CapturedFrees::Add(const Seen& before, CUdevice device, std::size_t size,
                                       CUdeviceptr base) {
  Counts counts = before != nullptr ? *before : Counts();
  const auto whole = std::ranges::find_if(
      counts, [&](const auto& entry) { return entry.second == chain_lengths_[entry.first]; });
  const std::size_t chain = whole != counts.end() ? whole->first : chain_lengths_.size();
  if (chain == chain_lengths_.size()) chain_lengths_.push_back(0);
  counts[chain] = ++chain_lengths_[chain];
  untaken_.emplace(Key(device, size, chain, counts[chain]), base);
  return Bounded(std::move(counts));
}

std::optional<CUdeviceptr> CapturedFrees::Take(const Seen& seen, CUdevice device,
                                               std::size_t size) {
  if (seen == nullptr) return std::nullopt;
  for (const auto& [chain, count] : *seen) {
    const auto first = untaken_.lower_bound({device, size, chain, 1});
    if (first != untaken_.end() && first->first <= Key(device, size, chain, count))
      return untaken_.extract(first).mapped();
  }
  return std::nullopt;
}

}  // namespace cuseam::model
