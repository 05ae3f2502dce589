#include "cuseam/fake_driver/checks/races/comparer.h"

#include <algorithm>

#include "cuseam/fake_driver/ptx/execution/warp.h"

namespace cuseam::checks {
namespace {

// Whether all that would race with `old` would also with `now`.
bool Covers(Stamp now, Stamp old) {
  return (now.writes() || !old.writes()) && (!now.is_strong() || old.is_strong());
}

Stamp AsMarked(Stamp stamp, ptx::Queue queue) {
  if (queue == ptx::Queue::kNone) return stamp;
  return stamp.With(Stamp::kIsAsynchronous).WithLanes(static_cast<unsigned>(queue), kSectorShift);
}

// The halves of a warp often read one row of a tile, lane for lane. One mark then serves both.
bool AreHalvesOnOneRow(std::span<const ptx::Touch> touches) {
  if (touches.size() != 2) return false;
  const ptx::Touch& low = touches[0];
  const ptx::Touch& high = touches[1];
  return low.bytes == high.bytes && low.lanes == high.lanes && low.lanes > 1 &&
         high.first_lane == low.first_lane + kHalfWarp && !low.is_broadcast && !high.is_broadcast &&
         low.size < kSectorSize;
}

// Keeps the first to have each byte.
ByteMask Surplus(ByteMask& kept, ByteMask bytes) {
  return std::exchange(kept, kept | bytes) & bytes;
}

}  // namespace

void Comparer::StartInstruction(const Strand& strand, const SegmentRange& range) {
  strand_ = &strand;
  const auto of_warps = [&](std::uint64_t first, std::uint64_t count) {
    return Interval{range.At(first, 0), count << range.epoch_bits};
  };
  near_ = {.warp = of_warps(strand.warp(), 1),
           .block = of_warps(strand.team().first_warp, warps_of_block_),
           .epoch_mask = (Segment{1} << range.epoch_bits) - 1,
           .synced_in_warp = strand.synced(),
           .synced_in_block = strand.team().synced};
}

// Nearly every mark is of work that is over, or of the same block. Those are judged here.
[[gnu::always_inline]] inline void Comparer::CompareSector(Sector& sector, const Access& access,
                                                           Stamp now, Bytes sectors,
                                                           ByteMask bytes) {
  constexpr std::uint64_t kUnusual =
      Stamp::kIsStrong | Stamp::kIsAsynchronous | Stamp::kIsMulticast;
  const std::span<Mark> marks = sector.marks();
  Mark* kept = marks.data();
  ByteMask read_in_warp = 0;
  ByteMask read_in_block = 0;
  for (const Mark& mark : marks) {
    Stamp old = mark.stamp();
    const Segment segment = old.segment();
    ByteMask left = segment < horizon_ ? 0 : mark.bytes();
    if (const ByteMask overlap = left & bytes; overlap != 0) {
      const bool is_usual =
          !old.HasAny(kUnusual) && !now.HasAny(kUnusual) && !(old.writes() && old.has_twins());
      const bool is_in_warp = near_.warp.Has(segment);
      const bool is_in_block = near_.block.Has(segment);
      const Segment epoch = (segment - near_.block.first) & near_.epoch_mask;
      const bool is_ordered = is_in_warp    ? epoch < near_.synced_in_warp || old.HasLanesOf(now)
                              : is_in_block ? epoch < near_.synced_in_block
                                            : over_.Has(segment) && !access.is_shared;
      if (is_usual && is_ordered) [[likely]] {
        if (now.writes() || !old.writes()) left &= ~overlap;
      } else if (is_usual && is_in_block && !old.writes() && !now.writes()) {
        left &= ~(is_in_warp ? Surplus(read_in_warp, overlap) : Surplus(read_in_block, overlap));
      } else {
        const Judgement judgement = Judge(access, now, old, overlap);
        left &= ~judgement.unneeded;
        old = old.With(Stamp::kHasTwins, judgement.is_twin);
      }
    }
    if (left != 0) *kept++ = {old, left};
  }
  sector.Truncate(kept - marks.data());
  if (visit_) [[unlikely]]
    now = EndVisit(sectors);
  if (sector.is_full()) [[unlikely]]
    verdicts_.ReportForgetting();
  sector.Append(AsMarked(now, access.queue), bytes);
}

[[gnu::always_inline]] inline void Comparer::CompareRange(const Access& access, Stamp stamp,
                                                          bool has_lanes) {
  ForEachPageOf(access.bytes, [&](Bytes part) {
    Marks::Page& page = state_.marks.At(part.data());
    if (part.size() == kShadowPage) [[unlikely]]
      return ComparePage(page, access, part);
    Sector* sector = page.CellAt(part.data());
    ForEachSectorOf(part, [&](const std::byte* start, ByteMask bytes) {
      const std::ptrdiff_t lanes_before =
          has_lanes ? (start - access.bytes.data()) >> stamp.shift() : 0;
      CompareSector(*sector++, access, stamp.WithLanes(stamp.lane() + lanes_before, stamp.shift()),
                    {start, kSectorSize}, bytes);
    });
  });
}

[[gnu::flatten]] void Comparer::Compare(const Access& access) {
  signals_.clear();
  follows_strong_write_ = false;
  CompareRange(access, access.stamp,
               !access.stamp.has_twins() && !std::has_single_bit(access.lanes));
}

[[gnu::flatten]] void Comparer::CompareEach(Access& access, std::span<const ptx::Touch> touches) {
  constexpr std::size_t kScattered = 8;
  if (touches.size() >= kScattered && !access.is_shared) {
    for (const ptx::Touch& touch : touches)
      __builtin_prefetch(state_.marks.At(touch.bytes).CellAt(touch.bytes));
  }
  const Stamp common = access.stamp;
  if (!common.writes() && AreHalvesOnOneRow(touches)) {
    access.stamp = access.Take(common, touches.front()).With(Stamp::kHasTwins);
    access.lanes |= access.lanes << kHalfWarp;
    return CompareRange(access, access.stamp, true);
  }
  for (const ptx::Touch& touch : touches) {
    const Stamp stamp = access.Take(common, touch);
    CompareRange(access, stamp, touch.lanes > 1 && !touch.is_broadcast);
  }
}

// A large copy or memset then costs little for each page that no kernel has been to since.
[[gnu::noinline]] void Comparer::ComparePage(Marks::Page& page, const Access& access,
                                             Bytes whole_page) {
  constexpr ByteMask kAll = ~ByteMask{0};
  if (page.is_uniform())
    return CompareSector(page.every_cell(), access, access.stamp, whole_page, kAll);
  Sector* sector = page.CellAt(whole_page.data());
  bool has_one_mark_each = true;
  ForEachSectorOf(whole_page, [&](const std::byte* start, ByteMask) {
    CompareSector(*sector, access, access.stamp, {start, kSectorSize}, kAll);
    has_one_mark_each &= sector->marks().size() == 1 && !sector->marks()[0].stamp().has_twins();
    ++sector;
  });
  if (has_one_mark_each) page.MakeUniform(sector[-1]);
}

const Comparer::KnownRange& Comparer::RangeOf(Segment segment) {
  for (const KnownRange& known : ranges_) {
    if (known.range.Has(segment)) return known;
  }
  const SegmentRange& range = state_.history.RangeOf(segment);
  return ranges_[ranges_found_++ % ranges_.size()] = {range,
                                                      range.operation->IsOverAt(operation_.start)};
}

Author Comparer::AuthorOf(const SegmentRange& range, Segment segment) const {
  const std::uint64_t warp = range.WarpOf(segment);
  const Team& team = strand_->team();
  return {range.operation, warp, range.EpochOf(segment),
          range.operation != &operation_                          ? Distance::kOperations
          : warp == strand_->warp()                               ? Distance::kWarp
          : warp - team.first_warp < warps_of_block_              ? Distance::kBlock
          : warp - team.first_warp_of_cluster < warps_of_cluster_ ? Distance::kCluster
                                                                  : Distance::kLaunch};
}

ByteMask Comparer::JudgePeer(Visit& visit, const Author& author, ByteMask overlap) {
  if (author.distance == Distance::kOperations) return 0;
  return Surplus(visit.peers[static_cast<int>(author.distance)], overlap);
}

[[gnu::noinline]] Comparer::Judgement Comparer::Judge(const Access& access, Stamp now, Stamp old,
                                                      ByteMask overlap) {
  const KnownRange& known = RangeOf(old.segment());
  const Author author = AuthorOf(known.range, old.segment());
  // It is of a block that had this memory before.
  if (access.is_shared && author.distance > Distance::kCluster) return {overlap};
  if (known.is_over) over_ = {known.range.first, known.range.size};
  if (!visit_) visit_.emplace(Visit{*strand_, access, now});
  const bool are_weak_reads = !old.HasAny(Stamp::kWrites | Stamp::kIsStrong) &&
                              !now.HasAny(Stamp::kWrites | Stamp::kIsStrong);
  if (are_weak_reads && author.distance == Distance::kLaunch)
    return {JudgePeer(*visit_, author, overlap)};
  // A read that comes first has its value, through whichever address.
  const bool needs_alias_fence = old.writes() && old.is_multicast() != now.is_multicast();
  if (!known.is_over && !IsOrdered(*visit_, old, author, overlap, needs_alias_fence))
    return JudgeUnordered(*visit_, old, author, overlap);
  if (old.writes() && old.has_twins()) visit_->excused |= overlap;
  follows_strong_write_ |= old.writes() && old.is_strong();
  return {Covers(now, old) ? overlap : 0};
}

bool Comparer::IsKnown(const Visit& visit, Stamp old, const Author& author, Mask lanes,
                       bool across_aliases) {
  const Operation& other = *author.operation;
  const auto knows = [&](Segment segment, Part part, Epoch epoch, int more = 0) {
    return visit.strand.Knows(lanes, KeyOf(segment, part, more), across_aliases) > epoch;
  };
  // The end of an operation orders every alias.
  if (author.distance == Distance::kOperations &&
      visit.strand.Knows(lanes, other.chain, false) >= other.place)
    return true;
  if (!visit.strand.KnowsParts()) return false;
  const Segment warp = other.NameOfWarp(author.warp);
  if (old.is_asynchronous()) {
    return static_cast<ptx::Queue>(old.lane()) == ptx::Queue::kByMbarrier
               ? knows(old.segment(), Part::kQueues, 0, old.lane())
               : knows(warp, Part::kQueues, author.epoch, old.lane());
  }
  const std::uint64_t first_of_block = author.warp - author.warp % other.actor.warps_of_block();
  return knows(other.NameOfWarp(first_of_block), Part::kBlock, author.epoch) ||
         knows(warp, Part::kWarp, author.epoch) ||
         (old.writes() && old.is_strong() && knows(old.segment(), Part::kSignals, 0));
}

bool Comparer::IsOrdered(const Visit& visit, Stamp old, const Author& author, ByteMask overlap,
                         bool across_aliases) const {
  const Strand& strand = visit.strand;
  const Stamp now = visit.stamp;
  const bool has_program_order = !across_aliases && !old.is_asynchronous();
  const bool is_own_warp = has_program_order && author.distance == Distance::kWarp;
  if (is_own_warp && (operation_.actor.program == nullptr || author.epoch < strand.synced()))
    return true;
  if (is_own_warp && old.HasLanesOf(now)) return true;
  if (has_program_order && author.distance == Distance::kBlock &&
      author.epoch < strand.team().synced)
    return true;
  if (!is_own_warp && !strand.KnowsParts() && author.distance != Distance::kOperations)
    return false;
  if (IsKnown(visit, old, author, visit.access.lanes, across_aliases)) return true;

  const Segment warp = author.operation->NameOfWarp(author.warp);
  const auto has_order = [&](int earlier, int later) {
    if (is_own_warp && earlier == later && old.has_twins() && !old.is_of_both_halves())
      earlier = (earlier + 1) % ptx::kLanes;
    if (is_own_warp && earlier == later) return true;
    if (!strand.KnowsParts()) return false;
    const Mask lane = Mask{1} << later;
    return (!old.is_asynchronous() &&
            strand.Knows(lane, KeyOfLane(warp, earlier), across_aliases) > author.epoch) ||
           (lane != visit.access.lanes && IsKnown(visit, old, author, lane, across_aliases));
  };
  const auto follows_all = [&](int earlier, int later) {
    return has_order(earlier, later) &&
           (!old.is_of_both_halves() || has_order(earlier ^ kHalfWarp, later));
  };
  const int last_lane = std::bit_width(visit.access.lanes) - 1;
  const int step = 1 << std::min(old.shift(), now.shift());
  for (int byte = std::countr_zero(overlap); byte < std::bit_width(overlap);
       byte = (byte + step) & -step) {
    const int twin = now.is_of_both_halves() ? now.LaneAt(byte) ^ kHalfWarp : last_lane;
    if (!follows_all(old.LaneAt(byte), now.LaneAt(byte))) return false;
    if (now.has_twins() && !follows_all(old.LaneAt(byte), twin)) return false;
  }
  return true;
}

// Or as good as: a kernel may poll a word that a small memset or copy writes.
bool Comparer::AreMorallyStrong(const Access& access, Stamp old, const Author& author) const {
  const ptx::Site* site = SiteOf(*author.operation, old);
  const ptx::Meaning& own = *access.meaning;
  if (!old.is_strong())
    return author.operation->may_signal && old.writes() && access.is_strong() && own.polls &&
           !own.only_skips_caches;
  const ptx::Meaning theirs =
      site != nullptr ? site->meaning : ptx::Meaning{.polls = !old.writes()};
  if (author.distance == Distance::kOperations &&
      (theirs.only_skips_caches || own.only_skips_caches))
    return false;
  if (!access.is_strong()) return operation_.may_signal && access.writes() && theirs.polls;
  return std::min(own.scope, theirs.scope) >= author.ScopeWith(operation_);
}

Comparer::Judgement Comparer::JudgeUnordered(Visit& visit, Stamp old, const Author& author,
                                             ByteMask overlap) {
  const Access& access = visit.access;
  const Stamp now = visit.stamp;
  const bool is_alike = old.writes() == now.writes() && old.is_strong() == now.is_strong();
  if (!old.writes() && !now.writes()) return {is_alike ? JudgePeer(visit, author, overlap) : 0};

  if (AreMorallyStrong(access, old, author)) {
    follows_strong_write_ |= old.writes() && old.is_strong();
    const bool is_read = old.writes() && access.observes;
    // What follows an atomic that has used a value follows the write of that value too.
    if (is_read && now.writes() && author.distance != Distance::kOperations) return {overlap};
    if (is_read) signals_.push_back({author, old.segment()});
    return {is_alike ? JudgePeer(visit, author, overlap) : 0};
  }

  // Of a warp's lanes that stored one value, only one is named, so the reader may be another.
  if (old.writes() && old.has_twins() && !now.writes() && author.distance == Distance::kWarp)
    visit.excused |= overlap;
  const bool differ_in_alias = old.is_multicast() != now.is_multicast();
  conflicts_.push_back({old, author,
                        differ_in_alias && IsOrdered(visit, old, author, overlap, false)
                            ? Conflict::Cause::kNoAliasFence
                        : old.is_strong() && now.is_strong() &&
                                author.distance != Distance::kWarp &&
                                !access.meaning->only_skips_caches
                            ? Conflict::Cause::kNarrowScope
                            : Conflict::Cause::kNoOrder,
                        overlap});
  if (!old.writes() || !now.writes() || access.has_no_value)
    return {Covers(now, old) ? overlap : 0};
  if (author.distance == Distance::kWarp) return {overlap, true};
  // A store of the same value excuses its author's reads, so its mark stays while those can come.
  const bool may_read = residents_.contains(author.warp / warps_of_cluster_);
  return {may_read ? 0 : JudgePeer(visit, author, overlap), true};
}

// A store of the value that another has stored with no order adds no race of its own.
[[gnu::noinline]] Stamp Comparer::EndVisit(Bytes sectors) {
  const Visit visit = *visit_;
  visit_.reset();
  const Access& access = visit.access;
  ByteMask stored_twice = 0;
  for (const Conflict& conflict : conflicts_) {
    if (conflict.earlier.writes() && access.writes() && !access.has_no_value)
      stored_twice |= conflict.bytes;
  }
  for (Conflict& conflict : conflicts_) {
    if (!access.writes() && conflict.earlier.has_twins()) conflict.bytes &= ~visit.excused;
    if (conflict.bytes == 0) continue;
    conflict.later = visit.stamp;
    conflict.warp = visit.strand.warp();
    conflict.queue = access.queue;
    conflict.is_shared = access.is_shared;
    conflict.address = access.address + (sectors.data() - access.bytes.data());
    if ((conflict.bytes & ~stored_twice) == 0) {
      verdicts_.ReportIfChanged(conflict, sectors);
    } else {
      verdicts_.Report(conflict);
    }
  }
  conflicts_.clear();
  return visit.stamp.With(Stamp::kHasTwins, stored_twice != 0);
}

}  // namespace cuseam::checks
