#include "cuseam/fake_driver/nccl/clique.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <mutex>
#include <utility>
#include <vector>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/base/standard_error.h"

namespace cuseam::nccl {
namespace {

constexpr std::chrono::microseconds kShortestDoze{250};
constexpr std::chrono::microseconds kLongestDoze{16'000};

// Counts the times that a rank has been woken.
using Bell = std::atomic<std::uint32_t>;

void Doze(Bell& bell, std::uint32_t seen, std::chrono::nanoseconds most) {
  const timespec timeout{.tv_sec = 0, .tv_nsec = most.count()};
  syscall(SYS_futex, &bell, FUTEX_WAIT, seen, &timeout);
}

std::string NameOfRanks(const RankSet& ranks) {
  std::vector<std::string> numbers;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    if (ranks[rank]) numbers.push_back(std::to_string(rank));
  }
  return (numbers.size() == 1 ? "rank " : "ranks ") + internal::Join(numbers);
}

// Each rank has a GPU of its own. Only the pages that are used take memory.
std::size_t SizeOfClique(const Presence& presence) {
  const std::size_t gpus = presence.machine().description.gpus.size();
  const std::size_t pipes = static_cast<std::size_t>(Channel::kCount) * gpus * gpus;
  return model::RoundUp(model::kRecordSize + pipes * sizeof(Pipe), model::kDevicePage);
}

}  // namespace

// Text in shared memory. What does not fit is cut off.
template <std::size_t kSize>
class SharedText {
 public:
  void Set(const std::string& text) { text_[text.copy(text_, kSize - 1)] = '\0'; }
  std::string Get() const { return text_; }

 private:
  char text_[kSize];
};

// The machine's lock guards all of these two but the bells.
struct Clique::Member {
  enum class State { kAwaited, kWorking, kStopped, kGone };

  alignas(64) Bell bell;
  State state;
  ProcessMark process;
  SharedText<32> gpu;
  SharedText<512> reason;
};

struct Clique::Roll {
  ProcessMark maker;
  int size;
  int first_rank;
  int arrivals;
  bool is_complete;
  ncclResult_t error;
  SharedText<512> reason;
  Member members[kMaxGpus];
};

Clique::Clique(const Presence& presence)
    : presence_(presence),
      storage_(std::make_shared<model::SharedStorage>(presence.arena(), SizeOfClique(presence),
                                                      model::kOnHost)) {
  storage_->Share();
  Map();
  roll_->maker = presence.mark();
}

Clique::Clique(const Presence& presence, model::SharedId id)
    : presence_(presence), storage_(model::SharedStorage::Import(presence.arena(), id)) {
  Require(storage_ != nullptr, ncclRemoteError,
          "the unique id has been used, or the process that made it has ended");
  Map();
}

Clique::~Clique() { munmap(roll_, storage_->size()); }

void Clique::Map() {
  static_assert(sizeof(Roll) <= model::kRecordSize);
  roll_ = reinterpret_cast<Roll*>(
      presence_.arena()->file().Map(storage_->file_offset(), storage_->size()));
}

Pipe& Clique::PipeOf(Channel channel, int from, int to) const {
  auto* pipes = reinterpret_cast<Pipe*>(reinterpret_cast<std::byte*>(roll_) + model::kRecordSize);
  return pipes[(static_cast<int>(channel) * size_ + from) * size_ + to];
}

bool Clique::TakesRanks() const {
  const std::lock_guard lock(presence_.arena()->accounts());
  return !roll_->is_complete;
}

void Clique::Join(int rank, int size, const std::string& gpu, const Wait& wait) {
  Require(TakesRanks(), ncclRemoteError, "the unique id has been used");
  rank_ = rank;
  size_ = size;
  const std::optional<Refusal> refusal = Attempt([&] {
    Enrol(gpu);
    WakeAll();
    Await(Channel::kManagement, wait, [&] { return CallRoll(wait); });
  });
  if (!refusal) return;
  if (const std::lock_guard lock(presence_.arena()->accounts()); roll_->error == ncclSuccess) {
    roll_->error = refusal->code == ncclInvalidUsage ? ncclInvalidUsage : ncclRemoteError;
    roll_->reason.Set(refusal->reason);
  }
  WakeAll();
  Refuse(refusal->code, refusal->reason);
}

void Clique::Enrol(const std::string& gpu) {
  const std::lock_guard lock(presence_.arena()->accounts());
  if (roll_->arrivals == 0) {
    roll_->size = size_;
    roll_->first_rank = rank_;
  }
  const auto disagree = [&](const std::string& reason) {
    model::Say("NCCL: " + reason);
    Refuse(ncclInvalidUsage, reason);
  };
  if (size_ != roll_->size) {
    disagree(NameOfRank(rank_) + " says that there are " + std::to_string(size_) + " ranks, and " +
             NameOfRank(roll_->first_rank) + " that there are " + std::to_string(roll_->size));
  }
  Member& own = roll_->members[rank_];
  if (own.state != Member::State::kAwaited)
    disagree("two callers say they are " + NameOfRank(rank_));
  for (int other = 0; other < size_; ++other) {
    if (roll_->members[other].gpu.Get() != gpu) continue;
    disagree("Duplicate GPU detected: " + NameOfRank(std::min(rank_, other)) + " and " +
             NameOfRank(std::max(rank_, other)) + " are both on " + gpu);
  }
  own.state = Member::State::kWorking;
  own.process = presence_.mark();
  own.gpu.Set(gpu);
  ++roll_->arrivals;
}

Clique::Step Clique::CallRoll(const Wait& wait) const {
  const std::lock_guard lock(presence_.arena()->accounts());
  if (roll_->is_complete) return {};
  if (roll_->error != ncclSuccess) Refuse(roll_->error, roll_->reason.Get());
  RankSet awaited;
  RankSet arrived;
  for (int rank = 0; rank < size_; ++rank)
    (roll_->members[rank].state == Member::State::kAwaited ? awaited : arrived).set(rank);
  std::optional<std::string> absent = FindAbsent(Channel::kManagement, arrived);
  if (!absent && !presence_.IsAlive(roll_->maker))
    absent = "the unique id's process " + std::to_string(roll_->maker.pid) + ", which has ended";
  if (absent) {
    const std::string reason = NameOfRank(rank_) + " waits in " + wait.what + " for " + *absent;
    model::Say("NCCL: " + reason);
    Refuse(ncclRemoteError, reason);
  }
  roll_->is_complete = awaited.none();
  return {.awaited = awaited};
}

void Clique::Wake(int rank) const {
  Bell& bell = roll_->members[rank].bell;
  ++bell;
  syscall(SYS_futex, &bell, FUTEX_WAKE, INT_MAX);
}

void Clique::WakeAll() const {
  for (int rank = 0; rank < size_; ++rank) Wake(rank);
}

void Clique::Await(Channel channel, const Wait& wait, const std::function<Step()>& step) const {
  using Clock = std::chrono::steady_clock;
  Bell& bell = roll_->members[rank_].bell;
  Clock::time_point since = Clock::now();
  std::chrono::microseconds doze = kShortestDoze;
  for (std::optional<std::string> absent;;) {
    const std::uint32_t seen = bell;
    const auto [has_advanced, awaited] = step();
    if (awaited.none()) return;
    if (has_advanced) {
      since = Clock::now();
      doze = kShortestDoze;
      absent.reset();
      continue;
    }
    if (doze > kShortestDoze) {
      wait.on_idle();
      const std::string waiter = NameOfRank(rank_) + " waits in " + wait.what + " for ";
      if (absent) {
        model::Say("NCCL: " + waiter + *absent);
        Refuse(ncclRemoteError, waiter + *absent);
      }
      // A rank may have done its part just before it went, so there is one more step.
      absent = FindAbsent(channel, awaited);
      if (absent) continue;
      if (Clock::now() - since > PatienceOf(presence_.machine().description)) {
        const std::string reason = waiter + NameOfRanks(awaited) + ", which never arrived";
        presence_.notices().Tell(model::NoteKind::kHang, "NCCL: " + reason,
                                 "(it gave up after --hang-after)");
        Refuse(ncclRemoteError, reason);
      }
    }
    Doze(bell, seen, doze);
    doze = std::min(2 * doze, kLongestDoze);
  }
}

// "rank 3, which ...", for the first that can no longer use the channel. A death comes first,
// since it is likely to be the cause of the rest.
std::optional<std::string> Clique::FindAbsent(Channel channel, const RankSet& ranks) const {
  const std::lock_guard lock(presence_.arena()->accounts());
  std::optional<std::string> found;
  for (int rank = 0; rank < size_; ++rank) {
    const Member& member = roll_->members[rank];
    if (!ranks[rank] || member.state == Member::State::kAwaited) continue;
    const bool has_reason = member.state != Member::State::kWorking;
    const bool is_dead = !presence_.IsAlive(member.process);
    if (is_dead && !has_reason)
      return NameOfRank(rank) + ", whose process " + std::to_string(member.process.pid) +
             " has ended";
    const bool can_manage = member.state == Member::State::kStopped && !is_dead;
    if (!found && has_reason && !(channel == Channel::kManagement && can_manage))
      found = NameOfRank(rank) + ", which " + member.reason.Get();
  }
  return found;
}

void Clique::StopWorking(const std::string& reason) const { Withdraw(false, reason); }
void Clique::Leave(const std::string& reason) const { Withdraw(true, reason); }

// The first reason stands.
void Clique::Withdraw(bool has_left, const std::string& reason) const {
  {
    const std::lock_guard lock(presence_.arena()->accounts());
    Member& own = roll_->members[rank_];
    if (own.state == Member::State::kWorking) own.reason.Set(reason);
    own.state = std::max(own.state, has_left ? Member::State::kGone : Member::State::kStopped);
  }
  WakeAll();
}

void Clique::AwaitDepartures(const Wait& wait, bool only_if_last) const {
  RankSet staying;
  Await(Channel::kManagement, wait, [&] {
    const std::lock_guard lock(presence_.arena()->accounts());
    const RankSet before = std::exchange(staying, {});
    for (int rank = 0; rank < size_; ++rank) {
      const Member& member = roll_->members[rank];
      if (member.state == Member::State::kGone || !presence_.IsAlive(member.process)) continue;
      if (only_if_last && member.process.token == presence_.mark().token) return Step();
      staying.set(rank);
    }
    return Step{staying != before, staying};
  });
}

std::chrono::duration<double> PatienceOf(const MachineDescription& machine) {
  return std::chrono::duration<double>(0.9 * machine.hang_after_seconds);
}

}  // namespace cuseam::nccl
