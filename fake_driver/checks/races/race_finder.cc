#include "cuseam/fake_driver/checks/races/race_finder.h"

#include "cuseam/driver/text.h"

namespace cuseam::checks {
namespace {

constexpr std::size_t kWordSize = 4;

template <class Visit>
void ForEachWordOf(Bytes range, Visit visit) {
  const std::byte* word = range.data() - OffsetInPage(range.data()) % kWordSize;
  for (; word < range.data() + range.size(); word += kWordSize) visit(word);
}

}  // namespace

RaceFinder::RaceFinder(RaceState& state, Reporter& reporter, Actor actor, Clock start,
                       bool may_signal)
    : state_(state),
      reporter_(reporter),
      operation_(state.history.Begin(std::move(actor), std::move(start))),
      verdicts_(operation_, reporter),
      comparer_(state, operation_, verdicts_) {
  operation_.may_signal = may_signal;
  const ptx::Program* program = operation_.actor.program.get();
  is_past_limit_ = program != nullptr && program->accesses.size() > 1 << kSiteBits;
  if (is_past_limit_) {
    reporter_.ReportGap(internal::Demangle(operation_.actor.name) + " has more than " +
                        std::to_string(1 << kSiteBits) +
                        " instructions that access memory, and is not checked for races");
  }
  AddLevelsTo(0);
}

bool RaceFinder::AddLevelsTo(std::size_t level) {
  while (!is_past_limit_ && levels_.size() <= level) {
    const SegmentRange range =
        state_.history.AddSegments(operation_, Operation::kFirstEpochBits * (levels_.size() + 1));
    is_past_limit_ = range.size == 0;
    if (is_past_limit_) {
      reporter_.ReportGap(
          "a process ran more warps and barriers than the check for races can number");
    } else {
      levels_.push_back(range);
    }
  }
  return !is_past_limit_;
}

std::uint64_t RaceFinder::DomainOf(const Strand& strand, Scope scope) const {
  if (scope >= Scope::kGpu) return scope == Scope::kGpu ? operation_.actor.gpu : 0;
  const Team& team = strand.team();
  return operation_.NameOfWarp(scope == Scope::kBlock ? team.first_warp
                                                      : team.first_warp_of_cluster);
}

void RaceFinder::Synchronize(Strand& strand, const Access& access) {
  // Any strong write tells of what came before its operation, since the start of one is a fence.
  for (const auto& [author, segment] : comparer_.signals()) {
    const Operation& other = *author.operation;
    if (other.actor.program != nullptr)
      strand.Learn(access.running, KeyOf(segment, Part::kSignals), 1);
    if (&other != &operation_)
      Acquire(strand, access, author.ScopeWith(operation_),
              other.actor.program ? other.start : other.Whole(), true);
  }
  if (access.observes && comparer_.follows_strong_write() && !state_.flags.empty()) {
    ForEachWordOf(access.bytes, [&](const std::byte* word) {
      if (const auto flag = state_.flags.find(word); flag != state_.flags.end())
        AcquireFlag(strand, access, *flag->second);
    });
  }

  // The host's own loads and stores are out of sight, so it is taken to have made them.
  const bool reaches_host = access.is_seen_by_host && access.meaning->scope == Scope::kSystem;
  if (access.observes && reaches_host) Acquire(strand, access, Scope::kSystem, state_.host, true);
  if (!access.writes() || access.queue != ptx::Queue::kNone) return;
  if (!release_) release_ = ReleaseOf(strand, access);
  if (!release_->is_empty || !state_.flags.empty())
    ForEachWordOf(access.bytes, [&](const std::byte* word) { Publish(access, word); });
  if (!reaches_host) return;
  state_.host.Join(operation_.actor.program ? operation_.start : operation_.Whole());
  state_.host.Join(release_->flag.clocks.back());
}

void RaceFinder::Acquire(Strand& strand, const Access& access, Scope scope, const Clock& clock,
                         bool is_foreign) {
  access.meaning->acquires ? strand.Learn(access.running, clock) : strand.See(scope, clock);
  if (is_foreign) acquired_.Join(clock);
}

// A narrower scope has all that the wider ones have from the same block, so the rest add little.
void RaceFinder::AcquireFlag(Strand& strand, const Access& access, const Flag& flag) {
  for (int level = static_cast<int>(access.meaning->scope); level >= 0; --level) {
    const auto scope = static_cast<Scope>(level);
    if (flag.domains[level] == DomainOf(strand, scope))
      Acquire(strand, access, scope, flag.clocks[level], flag.sole_writer != &operation_);
  }
}

RaceFinder::Release RaceFinder::ReleaseOf(Strand& strand, const Access& access) const {
  Release release;
  release.flag.sole_writer = &operation_;
  const Clock told = access.meaning->releases ? strand.Tell(access.running, access.alive) : Clock();
  for (int level = 0; level <= static_cast<int>(access.meaning->scope); ++level) {
    const auto scope = static_cast<Scope>(level);
    Clock& clock = release.flag.clocks[level] = strand.Released(scope);
    clock.Join(told);
    release.flag.domains[level] = DomainOf(strand, scope);
    release.is_empty &= clock.empty();
  }
  return release;
}

// A store takes the place of what was released before. An atomic adds to it.
void RaceFinder::Publish(const Access& access, const std::byte* word) {
  const bool adds = access.bytes.size() < kWordSize ||
                    (access.meaning->modifies && comparer_.follows_strong_write());
  Release& release = *release_;
  if (release.is_empty) {
    if (!adds) state_.flags.erase(word);
    return;
  }
  std::shared_ptr<const Flag>& flag = state_.flags[word];
  if (!adds) flag = nullptr;
  if (release.after == nullptr || (flag != release.before && flag != release.after)) {
    Flag next = flag != nullptr ? *flag : release.flag;
    if (next.sole_writer != &operation_) next.sole_writer = nullptr;
    for (int level = 0; flag != nullptr && level < ptx::kScopes; ++level) {
      if (release.flag.clocks[level].empty()) continue;
      if (next.domains[level] != release.flag.domains[level]) next.clocks[level] = {};
      next.domains[level] = release.flag.domains[level];
      next.clocks[level].Join(release.flag.clocks[level]);
    }
    release.before = flag;
    release.after = std::make_shared<const Flag>(std::move(next));
  }
  flag = release.after;
}

void RaceFinder::Meet(std::uint64_t key) {
  Clock& met = state_.meetings[key];
  met.Join(operation_.start);
  state_.history.Simplify(met);
  meetings_.push_back(key);
}

Clock RaceFinder::End() {
  verdicts_.Settle();
  Clock end = operation_.Whole();
  end.Join(acquired_);
  for (const std::uint64_t key : meetings_) end.Join(state_.meetings[key]);
  state_.history.Simplify(end);
  return end;
}

}  // namespace cuseam::checks
