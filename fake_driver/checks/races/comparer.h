// Compares one operation's accesses with the marks that they find, and leaves their own.
#ifndef CUSEAM_FAKE_DRIVER_CHECKS_RACES_COMPARER_H_
#define CUSEAM_FAKE_DRIVER_CHECKS_RACES_COMPARER_H_

#include <array>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "cuseam/fake_driver/checks/races/race_state.h"
#include "cuseam/fake_driver/checks/races/verdicts.h"

namespace cuseam::checks {

// A mark goes once a later access is ordered after it and would race with all that it would. Of one
// kernel's alike accesses that have no order, the latest stays, and beside it one at each distance.
// Whatever only barriers order then races with one of those, if it does with any.
class Comparer {
 public:
  // A strong write with no order, that a strong read may take its value from.
  struct Signal {
    Author author;
    Segment segment;
  };

  Comparer(RaceState& state, const Operation& operation, Verdicts& verdicts)
      : state_(state),
        operation_(operation),
        verdicts_(verdicts),
        horizon_(state.history.horizon()),
        warps_of_block_(operation.actor.warps_of_block()),
        warps_of_cluster_(operation.actor.warps_of_cluster()) {}

  // The clusters whose threads may still run, by number.
  std::unordered_set<std::uint64_t>& residents() { return residents_; }

  // The accesses that follow are that warp's, and their segment is in that range.
  void StartInstruction(const Strand& strand, const SegmentRange& range);

  void Compare(const Access& access);

  // The same for weak accesses that are like `access` but for their bytes and lanes.
  void CompareEach(Access& access, std::span<const ptx::Touch> touches);

  // What the latest access found, if it was strong.
  const std::vector<Signal>& signals() const { return signals_; }
  bool follows_strong_write() const { return follows_strong_write_; }

 private:
  struct KnownRange {
    SegmentRange range;
    bool is_over = false;  // Before this operation began.
  };

  struct Interval {
    bool Has(Segment segment) const { return segment - first < size; }

    Segment first = 0;
    std::uint64_t size = 0;
  };

  // The running warp and its block, within one range of segments.
  struct Near {
    Interval warp;
    Interval block;
    Segment epoch_mask;
    Epoch synced_in_warp;
    Epoch synced_in_block;
  };

  struct Judgement {
    ByteMask unneeded;     // The bytes that the mark no longer needs.
    bool is_twin = false;  // It and the access may store the same value.
  };

  // Of one access to one sector, from its first mark that needs a closer look.
  struct Visit {
    const Strand& strand;
    const Access& access;
    Stamp stamp;
    std::array<ByteMask, 4> peers{};  // By distance: the bytes for which one has been kept.
    ByteMask excused = 0;             // Those that a read has from one of several equal stores.
  };

  const KnownRange& RangeOf(Segment segment);
  Author AuthorOf(const SegmentRange& range, Segment segment) const;

  void CompareRange(const Access& access, Stamp stamp, bool has_lanes);
  void CompareSector(Sector& sector, const Access& access, Stamp now, Bytes sectors,
                     ByteMask bytes);
  void ComparePage(Marks::Page& page, const Access& access, Bytes whole_page);

  Judgement Judge(const Access& access, Stamp now, Stamp old, ByteMask overlap);
  Judgement JudgeUnordered(Visit& visit, Stamp old, const Author& author, ByteMask overlap);
  static ByteMask JudgePeer(Visit& visit, const Author& author, ByteMask overlap);

  bool IsOrdered(const Visit& visit, Stamp old, const Author& author, ByteMask overlap,
                 bool across_aliases) const;
  static bool IsKnown(const Visit& visit, Stamp old, const Author& author, Mask lanes,
                      bool across_aliases);
  bool AreMorallyStrong(const Access& access, Stamp old, const Author& author) const;

  // Gives the stamp to mark the sector with.
  Stamp EndVisit(Bytes sectors);

  RaceState& state_;
  const Operation& operation_;
  Verdicts& verdicts_;
  const Segment horizon_;  // It stays while anything runs.
  const std::uint64_t warps_of_block_;
  const std::uint64_t warps_of_cluster_;
  std::array<KnownRange, 8> ranges_;
  std::size_t ranges_found_ = 0;
  std::unordered_set<std::uint64_t> residents_;
  const Strand* strand_ = nullptr;
  Near near_{};
  Interval over_;  // The range that was last found to be over.
  std::optional<Visit> visit_;
  std::vector<Conflict> conflicts_;
  std::vector<Signal> signals_;
  bool follows_strong_write_ = false;
};

}  // namespace cuseam::checks

#endif  // CUSEAM_FAKE_DRIVER_CHECKS_RACES_COMPARER_H_
