// What the ranks of a communicator share: who has come and gone, and the pipes between them.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_CLIQUE_H_
#define CUSEAM_FAKE_DRIVER_NCCL_CLIQUE_H_

#include <bitset>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cuseam/fake_driver/memory/storage.h"
#include "cuseam/fake_driver/nccl/pipe.h"
#include "cuseam/fake_driver/nccl/presence.h"
#include "cuseam/fake_driver/nccl/refusal.h"

namespace cuseam::nccl {

using RankSet = std::bitset<kMaxGpus>;

// Traffic in one channel is never taken for another's. Only the host uses the last.
enum class Channel { kCollectives, kPeerToPeer, kManagement, kCount };

struct Wait {
  std::string what;               // The call that waits, for messages.
  std::function<void()> on_idle;  // Throws to end the wait.
};

// One rank's hold on a shared object of the machine, which goes when its last holder does.
// Thread-safe once Join has returned, with one thread in each channel.
class Clique {
 public:
  struct Step {
    bool has_advanced = false;
    RankSet awaited;
  };

  // One that no rank has joined.
  explicit Clique(const Presence& presence);

  // Fails if nobody holds it any more.
  Clique(const Presence& presence, model::SharedId id);

  Clique(const Clique&) = delete;
  Clique& operator=(const Clique&) = delete;
  ~Clique();

  model::SharedId id() const { return storage_->Share(); }
  int rank() const { return rank_; }
  int size() const { return size_; }

  // Waits for the other ranks. `gpu` is a PCI bus id. What fails one rank here fails them all.
  void Join(int rank, int size, const std::string& gpu, const Wait& wait);
  bool TakesRanks() const;

  Pipe& PipeTo(Channel channel, int peer) const { return PipeOf(channel, rank_, peer); }
  Pipe& PipeFrom(Channel channel, int peer) const { return PipeOf(channel, peer, rank_); }

  // Makes a rank that waits look again.
  void Wake(int rank) const;

  // Repeats `step` until it awaits nobody. Fails with ncclRemoteError, and says why on standard
  // error, if one that it awaits has gone or nothing advances for too long.
  void Await(Channel channel, const Wait& wait, const std::function<Step()>& step) const;

  // Each tells those who wait for this rank not to. The reason follows "rank 3, which ".
  void StopWorking(const std::string& reason) const;
  void Leave(const std::string& reason) const;

  // Waits until every rank has left or died. `only_if_last` leaves that to another rank of this
  // process, if one is still there.
  void AwaitDepartures(const Wait& wait, bool only_if_last) const;

 private:
  struct Member;
  struct Roll;

  void Map();
  Pipe& PipeOf(Channel channel, int from, int to) const;
  void Enrol(const std::string& gpu);
  Step CallRoll(const Wait& wait) const;
  void Withdraw(bool has_left, const std::string& reason) const;
  void WakeAll() const;
  std::optional<std::string> FindAbsent(Channel channel, const RankSet& ranks) const;

  const Presence& presence_;
  std::shared_ptr<model::SharedStorage> storage_;
  Roll* roll_ = nullptr;  // The pipes follow it.
  int rank_ = 0;
  int size_ = 0;
};

// How long a rank waits for others. It is less than the machine's hang_after, so that the rank is
// named before a call that waits for its stream gives up.
std::chrono::duration<double> PatienceOf(const MachineDescription& machine);

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_CLIQUE_H_
