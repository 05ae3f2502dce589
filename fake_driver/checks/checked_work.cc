#include "cuseam/fake_driver/checks/checked_work.h"

#include <map>

#include "cuseam/fake_driver/checks/races/kernel_races.h"
#include "cuseam/fake_driver/checks/values/kernel_values.h"

namespace cuseam::checks {
namespace {

constexpr std::size_t kLeastHole = 4;  // A word that is partly written most often has padding.

constexpr ptx::Meaning kPlainly;
constexpr ptx::Meaning kSignalling{.is_strong = true, .releases = true};
constexpr ptx::Meaning kAwaiting{.is_strong = true, .acquires = true, .polls = true};
constexpr ptx::Meaning kSharing{
    .is_strong = true, .acquires = true, .releases = true, .modifies = true, .polls = true};

}  // namespace

// Work that is no kernel counts as one thread.
struct CheckedWork::Races {
  Races(RaceState& state, Reporter& reporter, Actor actor, const Clock& start, bool may_signal)
      : finder(state, reporter, std::move(actor), start, may_signal) {
    team.Start(0, 0, start);
    strand.Start(finder.operation(), team, 0);
  }

  void Check(const Stretch& at, const ptx::Meaning& meaning, bool writes,
             bool has_no_value = false) {
    const Segment segment = finder.StartInstruction(strand);
    if (segment == 0 || at.address == 0) return;
    finder.Check(strand, {.bytes = at.bytes,
                          .address = at.address,
                          .stamp = Stamp(segment, 0)
                                       .WithLanes(0, kSectorShift)
                                       .With(Stamp::kWrites, writes)
                                       .With(Stamp::kIsStrong, meaning.is_strong),
                          .meaning = &meaning,
                          .is_seen_by_host = at.is_seen_by_host,
                          .observes = meaning.acquires,
                          .has_no_value = has_no_value});
  }

  void AwaitSharedFlags() {
    for (const auto& [bytes, word] : shared_flags) Check(word, kAwaiting, false);
  }

  RaceFinder finder;
  Team team;
  Strand strand;
  std::map<const std::byte*, Stretch> shared_flags;
};

struct CheckedWork::Values {
  Values(Definedness& memory, Reporter& reporter, Actor of)
      : actor(std::move(of)), search{memory, reporter, actor} {}

  void ReportIfUndefined(const char* use, const Stretch& at) {
    const std::optional<Definedness::Hole> hole =
        has_reported ? std::nullopt : search.memory.FindHole(at.bytes, kLeastHole);
    if (!hole) return;
    has_reported = true;
    search.reporter.Report(model::NotedUse{
        actor.Describe(use), search.reporter.DescribeMemory(at.address + hole->offset, false),
        search.memory.Describe(hole->origin)});
  }

  const Actor actor;
  ValueSearch search;
  bool has_reported = false;
  Origin of_results = Origin::kDefined;
  std::vector<Bytes> results;
};

CheckedWork::CheckedWork(Checker& checker, Actor actor, const Clock& start, bool may_signal) {
  if (checker.values_)
    values_ = std::make_unique<Values>(*checker.values_, checker.reporter_, actor);
  if (checker.races_)
    races_ = std::make_unique<Races>(*checker.races_, checker.reporter_, std::move(actor), start,
                                     may_signal);
}

CheckedWork::~CheckedWork() = default;

ptx::Observers CheckedWork::Observe(ptx::Cluster& cluster) {
  ptx::Observers observers;
  if (races_) observers.push_back(ObserveRaces(races_->finder));
  if (values_) observers.push_back(ObserveValues(values_->search, cluster));
  return observers;
}

void CheckedWork::Read(const Stretch& from) {
  if (races_) races_->Check(from, kPlainly, false);
}

void CheckedWork::Write(const Stretch& to) {
  if (races_) races_->Check(to, kPlainly, true);
  if (values_) values_->search.memory.Set(to.bytes, Origin::kDefined);
}

void CheckedWork::Claim(const Stretch& range) {
  if (races_) races_->Check(range, kPlainly, true, true);
}

void CheckedWork::Copy(const Stretch& to, const Stretch& from) {
  if (races_) races_->Check(to, kPlainly, true);
  if (!values_) return;
  if (to.is_seen_by_host) return values_->ReportIfUndefined("output", from);
  values_->search.memory.Copy(to.bytes.data(), from.bytes);
}

void CheckedWork::ReadInput(const Stretch& from) {
  if (races_) races_->AwaitSharedFlags();
  Read(from);
  if (values_ && values_->of_results == Origin::kDefined)
    values_->of_results = values_->search.memory.OriginOfWhole(from.bytes);
}

void CheckedWork::WriteResult(const Stretch& to) {
  if (races_) {
    races_->AwaitSharedFlags();
    races_->Check(to, kPlainly, true);
  }
  if (values_ && !to.is_seen_by_host) values_->results.push_back(to.bytes);
}

void CheckedWork::Signal(const Stretch& word) {
  if (races_) races_->Check(word, kSignalling, true);
  if (values_) values_->search.memory.Set(word.bytes, Origin::kDefined);
}

void CheckedWork::Await(const Stretch& word) {
  if (races_) races_->Check(word, kAwaiting, false);
  if (values_) values_->ReportIfUndefined("branch", word);
}

void CheckedWork::ShareFlag(const Stretch& word) {
  if (races_) {
    races_->shared_flags.try_emplace(word.bytes.data(), word);
    races_->Check(word, kSharing, true);
  }
  if (values_) values_->search.memory.Set(word.bytes, Origin::kDefined);
}

void CheckedWork::Meet(std::uint64_t key) {
  if (races_) races_->finder.Meet(key);
}

Clock CheckedWork::End() {
  if (values_) {
    for (const Bytes result : values_->results)
      values_->search.memory.Set(result, values_->of_results);
  }
  if (!races_) return {};
  races_->AwaitSharedFlags();
  return races_->finder.End();
}

}  // namespace cuseam::checks
