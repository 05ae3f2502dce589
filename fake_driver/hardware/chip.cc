#include "cuseam/fake_driver/hardware/chip.h"

#include <algorithm>
#include <iterator>
#include <span>

namespace cuseam::model {
namespace {

// Moves the lowest TPC of `from`, which must have one.
void MoveOne(TpcSet& from, TpcSet& to) {
  std::size_t tpc = 0;
  while (!from[tpc]) ++tpc;
  from.reset(tpc);
  to.set(tpc);
}

}  // namespace

std::vector<unsigned> SmIdsOf(const TpcSet& tpcs) {
  std::vector<unsigned> ids(SmCountOf(tpcs));
  for (unsigned tpc = 0, found = 0; found < ids.size(); ++tpc) {
    if (!tpcs[tpc]) continue;
    ids[found++] = 2 * tpc;
    ids[found++] = 2 * tpc + 1;
  }
  return ids;
}

// The hardware numbers TPCs across the GPCs, one from each in turn, and lone TPCs last.
Chip::Chip(const GpuModel& model)
    : gpcs_(model.gpcs.size()),
      min_partition_(model.compute_capability() >= 90   ? 8
                     : model.compute_capability() >= 80 ? 4
                                                        : 2),
      alignment_(model.compute_capability() >= 90 ? 8 : 2) {
  const int count = std::min(model.sm_count() / 2, static_cast<int>(all_.size()));
  int next = 0;
  for (int level = 0; level < count; ++level) {
    all_.set(level);
    for (std::size_t gpc = 0; gpc < gpcs_.size(); ++gpc) {
      if (level < model.gpcs[gpc] / 2 && next < count) gpcs_[gpc].push_back(next++);
    }
  }
}

unsigned Chip::ClustersThatFit(const TpcSet& input, unsigned size, unsigned per_sm) const {
  if (size <= 2) return SmCountOf(input) * per_sm / size;
  unsigned clusters = 0;
  for (const std::vector<int>& tpcs : Within(gpcs_, input)) {
    const auto sms = static_cast<unsigned>(2 * tpcs.size());
    if (sms >= size) clusters += sms * per_sm / size;
  }
  return clusters;
}

Chip::Gpcs Chip::Within(const Gpcs& gpcs, const TpcSet& input) {
  Gpcs available(gpcs.size());
  for (std::size_t gpc = 0; gpc < gpcs.size(); ++gpc) {
    std::ranges::copy_if(gpcs[gpc], std::back_inserter(available[gpc]),
                         [&](int tpc) { return input[tpc]; });
  }
  return available;
}

TpcSet Chip::LoneTpcsOf(const TpcSet& input) const {
  TpcSet lone = input;
  for (const std::vector<int>& tpcs : gpcs_) {
    for (const int tpc : tpcs) lone.reset(tpc);
  }
  return lone;
}

std::vector<TpcSet> Chip::Clusters(const Gpcs& gpcs, const TpcSet& input,
                                   unsigned coscheduled) const {
  const std::size_t width = coscheduled / 2;
  const Gpcs available = Within(gpcs, input);
  std::vector<TpcSet> clusters;
  TpcSet lone = LoneTpcsOf(input);
  for (std::size_t first = 0; first < all_.count(); first += width) {
    for (const std::vector<int>& tpcs : available) {
      if (first + width > tpcs.size()) continue;
      TpcSet& cluster = clusters.emplace_back();
      for (std::size_t i = first; i < first + width; ++i) cluster.set(tpcs[i]);
    }
    while (width == 1 && lone.any()) MoveOne(lone, clusters.emplace_back());
  }
  return clusters;
}

// Deals out whole rounds of clusters, and then single TPCs.
std::vector<TpcSet> Chip::SplitEvenly(const TpcSet& input, unsigned most, unsigned size,
                                      unsigned coscheduled) const {
  const std::vector<TpcSet> clusters = Clusters(gpcs_, input, coscheduled);
  const std::size_t count = std::min<std::size_t>(
      {most, SmCountOf(input) / size, std::max<std::size_t>(clusters.size(), 1)});
  std::vector<TpcSet> groups(count);
  if (count == 0) return groups;

  TpcSet left = input;
  const std::size_t rounds = std::min<std::size_t>(size / coscheduled, clusters.size() / count);
  for (std::size_t i = 0; i < rounds * count; ++i) {
    groups[i % count] |= clusters[i];
    left &= ~clusters[i];
  }
  while (SmCountOf(groups.back()) < size) {
    for (TpcSet& group : groups) MoveOne(left, group);
  }
  return groups;
}

// Fitted to an H100: docs/fidelity.md says how well.
std::vector<TpcSet> Chip::SplitAcrossGpcs(const TpcSet& input, unsigned most, unsigned size) const {
  const std::size_t widest = alignment_ / 2;
  Gpcs gpcs = Within(gpcs_, input);
  TpcSet lone = LoneTpcsOf(input);
  const auto count_with = [&](std::size_t tpcs) -> std::size_t {
    return std::ranges::count_if(gpcs, [&](const auto& gpc) { return gpc.size() >= tpcs; });
  };
  if (widest == 1 || count_with(widest) == 0) return SplitEvenly(input, most, size, 2);

  std::vector<TpcSet> groups(
      std::min<std::size_t>({most, SmCountOf(input) / size, count_with(1) + lone.count()}));
  while (!groups.empty() && SmCountOf(groups.front()) < size &&
         count_with(1) + lone.count() >= groups.size()) {
    std::size_t width = std::min<std::size_t>(widest, (size - SmCountOf(groups.front())) / 2);
    while (width > 1 && count_with(width) < groups.size()) --width;
    std::ranges::stable_sort(gpcs, {}, [](const auto& gpc) { return gpc.size(); });

    auto gpc = gpcs.end() - count_with(width);
    const bool needs_lone_tpcs = count_with(width) < groups.size();
    for (TpcSet& group : groups) {
      if (gpc == gpcs.end()) {
        MoveOne(lone, group);
        continue;
      }
      for (const int tpc : std::span(*gpc).first(width)) group.set(tpc);
      gpc->erase(gpc->begin(), gpc->begin() + width);
      ++gpc;
    }
    if (needs_lone_tpcs) gpcs.clear();  // The driver never turns back to the GPCs.
  }
  return groups;
}

std::optional<TpcSet> Chip::TakeGroup(const TpcSet& input, unsigned size, unsigned coscheduled,
                                      bool backfill) const {
  Gpcs smallest_first = gpcs_;
  std::ranges::sort(smallest_first, [](const auto& left, const auto& right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  });
  const unsigned limit = size != 0 ? size : SmCountOf(input);
  TpcSet group;
  for (const TpcSet& cluster : Clusters(smallest_first, input, coscheduled)) {
    if (SmCountOf(group) + coscheduled <= limit) group |= cluster;
  }
  TpcSet left = input & ~group;
  while (backfill && group.any() && left.any() && SmCountOf(group) < limit) MoveOne(left, group);
  if (SmCountOf(group) < size) return std::nullopt;
  return group;
}

}  // namespace cuseam::model
