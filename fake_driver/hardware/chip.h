// The SMs of a GPU, and how the driver divides them.
#ifndef CUSEAM_FAKE_DRIVER_HARDWARE_CHIP_H_
#define CUSEAM_FAKE_DRIVER_HARDWARE_CHIP_H_

#include <bitset>
#include <optional>
#include <vector>

#include "cuseam/fake_driver/profiles/gpus.h"

namespace cuseam::model {

// SMs come in pairs, called TPCs. Bit n stands for the SMs whose %smid is 2n and 2n + 1.
using TpcSet = std::bitset<256>;

inline unsigned SmCountOf(const TpcSet& tpcs) { return 2 * static_cast<unsigned>(tpcs.count()); }

// The %smid of each.
std::vector<unsigned> SmIdsOf(const TpcSet& tpcs);

// Only the SMs of one GPC can be co-scheduled, which is why splits that add up may not fit.
class Chip {
 public:
  explicit Chip(const GpuModel& model);

  const TpcSet& all() const { return all_; }
  unsigned min_partition() const { return min_partition_; }
  unsigned alignment() const { return alignment_; }
  unsigned most_coscheduled() const { return alignment_ > 2 ? 32 : 2; }

  // Up to `most` disjoint groups of `size` SMs. Each has at least one cluster of `coscheduled`.
  std::vector<TpcSet> SplitEvenly(const TpcSet& input, unsigned most, unsigned size,
                                  unsigned coscheduled) const;

  // The same for an input with no structure, such as a remainder. Groups grow in rounds, each from
  // another GPC, and stay smaller than `size` if a round cannot be served.
  std::vector<TpcSet> SplitAcrossGpcs(const TpcSet& input, unsigned most, unsigned size) const;

  // A group of `size` SMs in clusters of `coscheduled`, or of as many as there are for size 0.
  // `backfill` makes up a shortfall with any SMs.
  std::optional<TpcSet> TakeGroup(const TpcSet& input, unsigned size, unsigned coscheduled,
                                  bool backfill) const;

  // How many clusters of `size` blocks are resident at once, with `per_sm` blocks on each SM.
  unsigned ClustersThatFit(const TpcSet& input, unsigned size, unsigned per_sm) const;

 private:
  using Gpcs = std::vector<std::vector<int>>;  // The TPCs of each.

  // What is left of each GPC, in the same order.
  static Gpcs Within(const Gpcs& gpcs, const TpcSet& input);
  TpcSet LoneTpcsOf(const TpcSet& input) const;

  // Every GPC's first cluster, then every GPC's second, and so on.
  std::vector<TpcSet> Clusters(const Gpcs& gpcs, const TpcSet& input, unsigned coscheduled) const;

  Gpcs gpcs_;
  TpcSet all_;
  unsigned min_partition_;
  unsigned alignment_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_HARDWARE_CHIP_H_
