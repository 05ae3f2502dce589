#include "cuseam/fake_driver/live_machine/accounts.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <map>
#include <mutex>
#include <span>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/profiles/machine.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kMostAccounts = 4096;
constexpr std::size_t kMostObjects = 1 << 18;

// Tokens below kMostAccounts stand for accounts.
std::uint64_t TokenOf(SharedId id) { return kMostAccounts + id % kMostObjects; }

}  // namespace

struct Accounts::Account {
  pid_t process;  // 0 when the account is free.
  std::uint64_t zone;
  std::uint64_t used[kMaxGpus];
  std::uint32_t contexts[kMaxGpus];
  std::bitset<kMaxGpus> peers[kMaxGpus];
};

struct Accounts::Entry {
  SharedId id;  // 0 when the entry is free.
  pid_t maker;
  SharedObject object;
};

// Only the first `*_count` rows have ever been used, so the rest cost no memory.
struct Accounts::Tables {
  pthread_mutex_t mutex;
  std::uint64_t zones_given;
  std::uint64_t objects_shared;
  std::uint64_t shared_used[kMaxGpus];
  std::size_t account_count;
  std::size_t entry_count;
  std::size_t first_free_entry;  // None before it is free.
  Account all_accounts[kMostAccounts];
  Entry all_entries[kMostObjects];

  std::span<Account> accounts() { return {all_accounts, account_count}; }
  std::span<Entry> entries() { return {all_entries, entry_count}; }
};

void Accounts::Format(const SharedFile& file) {
  auto* mutex = reinterpret_cast<pthread_mutex_t*>(file.Map(0, sizeof(pthread_mutex_t)));
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
  munmap(mutex, sizeof(pthread_mutex_t));
}

Accounts::Accounts(SharedFile file)
    : file_(std::move(file)), tables_(reinterpret_cast<Tables*>(file_.Map(0, sizeof(Tables)))) {}

Accounts::~Accounts() {
  if (account_ != nullptr) {
    const std::lock_guard guard(*this);
    file_.DropToken(account_ - tables_->all_accounts);
    Close(*account_);
  }
  munmap(tables_, sizeof(Tables));
}

// The shared mutex is not the recursive one: it knows its owner by a thread id, and threads in
// different PID namespaces have the same.
void Accounts::lock() {
  own_threads_.lock();
  if (depth_++ > 0) return;
  // A process that died in mid-update can at worst have left one figure stale.
  if (pthread_mutex_lock(&tables_->mutex) == EOWNERDEAD) pthread_mutex_consistent(&tables_->mutex);
}

void Accounts::unlock() {
  if (--depth_ == 0) pthread_mutex_unlock(&tables_->mutex);
  own_threads_.unlock();
}

std::uint64_t Accounts::Join() {
  const std::lock_guard guard(*this);
  Reclaim();
  const std::span<Account> accounts = tables_->accounts();
  const std::size_t index = std::ranges::find(accounts, 0, &Account::process) - accounts.begin();
  Require(index < kMostAccounts, CUDA_ERROR_OUT_OF_MEMORY,
          "the fake machine has no room for another process");
  Require(file_.HoldToken(index), CUDA_ERROR_OPERATING_SYSTEM,
          "the host refused a lock on the fake machine's shared file");

  const auto is_taken = [&](std::uint64_t zone) {
    return std::ranges::find(accounts, zone, &Account::zone) != accounts.end() ||
           std::ranges::any_of(tables_->entries(), [&](const Entry& entry) {
             return entry.id != 0 && entry.object.offset - zone < kZoneSize;
           });
  };
  std::uint64_t zone = 0;
  while (zone == 0 || is_taken(zone)) zone = ++tables_->zones_given % kZoneCount * kZoneSize;

  tables_->account_count = std::max(tables_->account_count, index + 1);
  account_ = &tables_->all_accounts[index];
  *account_ = {.process = getpid(), .zone = zone};
  return zone;
}

void Accounts::Charge(int gpu, std::uint64_t size, std::uint64_t capacity) {
  const std::lock_guard guard(*this);
  if (!Fits(SumUsed(gpu), size, capacity)) Reclaim();
  if (const std::uint64_t used = SumUsed(gpu); !Fits(used, size, capacity)) {
    Fail(CUDA_ERROR_OUT_OF_MEMORY, "it needs " + std::to_string(size) + " bytes of the GPU, and " +
                                       std::to_string(capacity - std::min(used, capacity)) +
                                       " are free");
  }
  account_->used[gpu] += size;
}

void Accounts::Refund(int gpu, std::uint64_t size) {
  const std::lock_guard guard(*this);
  account_->used[gpu] -= size;
}

std::uint64_t Accounts::Used(int gpu) {
  const std::lock_guard guard(*this);
  Reclaim();
  return SumUsed(gpu);
}

std::vector<Accounts::ProcessUse> Accounts::ProcessesOn(int gpu) {
  const std::lock_guard guard(*this);
  Reclaim();
  std::map<pid_t, std::uint64_t> used;
  for (const Account& account : tables_->accounts()) {
    if (account.used[gpu] > 0) used[account.process] += account.used[gpu];
  }
  for (const Entry& entry : tables_->entries()) {
    if (entry.id != 0 && entry.object.gpu == gpu && used.contains(entry.maker)) {
      used[entry.maker] += entry.object.size;
    }
  }
  std::vector<ProcessUse> processes;
  processes.reserve(used.size());
  for (const auto& [process, size] : used) processes.push_back({process, size});
  return processes;
}

bool Accounts::AddContext(int gpu, bool must_be_alone) {
  const std::lock_guard guard(*this);
  if (must_be_alone) {
    Reclaim();
    const auto has_one = [&](const Account& account) { return account.contexts[gpu] > 0; };
    if (std::ranges::any_of(tables_->accounts(), has_one)) return false;
  }
  ++account_->contexts[gpu];
  return true;
}

void Accounts::RemoveContext(int gpu) {
  const std::lock_guard guard(*this);
  --account_->contexts[gpu];
}

bool Accounts::Connect(int gpu, int peer, std::size_t most) {
  const std::lock_guard guard(*this);
  const auto has_room = [&](int own, int other) {
    std::bitset<kMaxGpus> peers;
    for (const Account& account : tables_->accounts()) peers |= account.peers[own];
    return peers.set(other).count() <= most;
  };
  const auto fits = [&] { return has_room(gpu, peer) && has_room(peer, gpu); };
  if (!fits()) Reclaim();
  if (!fits()) return false;
  ++connection_uses_[std::minmax(gpu, peer)];
  account_->peers[gpu][peer] = account_->peers[peer][gpu] = true;
  return true;
}

void Accounts::Disconnect(int gpu, int peer) {
  const std::lock_guard guard(*this);
  if (--connection_uses_[std::minmax(gpu, peer)] > 0) return;
  account_->peers[gpu][peer] = account_->peers[peer][gpu] = false;
}

SharedId Accounts::Share(const SharedObject& object) {
  const std::lock_guard guard(*this);
  std::size_t& index = tables_->first_free_entry;
  // Objects whose last holder was a descriptor go unnoticed until someone looks.
  if (index > 0 && index % 1024 == 0) Reclaim();
  while (index < tables_->entry_count && tables_->all_entries[index].id != 0) ++index;
  Require(index < kMostObjects, CUDA_ERROR_OUT_OF_MEMORY,
          "the fake machine has no room for another shared object");

  const SharedId id = ++tables_->objects_shared * kMostObjects + index;
  Require(file_.HoldToken(TokenOf(id)), CUDA_ERROR_OPERATING_SYSTEM,
          "the host refused a lock on the fake machine's shared file");
  tables_->entry_count = std::max(tables_->entry_count, index + 1);
  tables_->all_entries[index] = {id, getpid(), object};
  if (object.gpu != kOnHost) {
    account_->used[object.gpu] -= object.size;
    tables_->shared_used[object.gpu] += object.size;
  }
  holds_[id] = 1;
  return id;
}

std::optional<SharedObject> Accounts::Hold(SharedId id) {
  const std::lock_guard guard(*this);
  if (!Exists(id)) return std::nullopt;
  Require(holds_.contains(id) || file_.HoldToken(TokenOf(id)), CUDA_ERROR_OPERATING_SYSTEM,
          "the host refused a lock on the fake machine's shared file");
  ++holds_[id];
  return Find(id)->object;
}

void Accounts::Drop(SharedId id) {
  const std::lock_guard guard(*this);
  if (--holds_[id] > 0) return;
  holds_.erase(id);
  file_.DropToken(TokenOf(id));
  if (Entry* entry = Find(id)) RemoveIfUnheld(*entry);
}

bool Accounts::Exists(SharedId id) {
  const std::lock_guard guard(*this);
  if (Entry* entry = Find(id)) RemoveIfUnheld(*entry);
  return Find(id) != nullptr;
}

std::size_t Accounts::CountOf(SharedObject::Kind kind) {
  const std::lock_guard guard(*this);
  Reclaim();
  return std::ranges::count_if(tables_->entries(), [&](const Entry& entry) {
    return entry.id != 0 && entry.object.kind == kind;
  });
}

int Accounts::Export(SharedId id) {
  internal::Descriptor exported = file_.Export(TokenOf(id), id);
  if (!exported) Fail(CUDA_ERROR_OPERATING_SYSTEM, "the host gave no descriptor");
  return exported.Detach();
}

std::optional<SharedId> Accounts::IdOfExported(int descriptor) const {
  return file_.LabelOfExported(descriptor);
}

Accounts::Entry* Accounts::Find(SharedId id) {
  const std::size_t index = id % kMostObjects;
  const bool found =
      id != 0 && index < tables_->entry_count && tables_->all_entries[index].id == id;
  return found ? &tables_->all_entries[index] : nullptr;
}

std::uint64_t Accounts::SumUsed(int gpu) const {
  std::uint64_t used = tables_->shared_used[gpu];
  for (const Account& account : tables_->accounts()) used += account.used[gpu];
  return used;
}

void Accounts::Reclaim() {
  for (Entry& entry : tables_->entries()) {
    if (entry.id != 0) RemoveIfUnheld(entry);
  }
  for (Account& account : tables_->accounts()) {
    if (account.process != 0 && &account != account_ &&
        !file_.IsTokenHeldElsewhere(&account - tables_->all_accounts)) {
      Close(account);
    }
  }
}

// Discards the account's zone, but for the objects in it that others still hold.
void Accounts::Close(Account& account) {
  std::map<std::uint64_t, std::uint64_t> kept = {{account.zone + kZoneSize, 0}};
  for (const Entry& entry : tables_->entries()) {
    if (entry.id != 0 && entry.object.offset - account.zone < kZoneSize) {
      kept[entry.object.offset] = entry.object.size;
    }
  }
  std::uint64_t position = account.zone;
  for (const auto& [offset, size] : kept) {
    file_.Discard(position, offset - position);
    position = offset + size;
  }
  account = {};
}

void Accounts::RemoveIfUnheld(Entry& entry) {
  if (holds_.contains(entry.id) || file_.IsTokenHeldElsewhere(TokenOf(entry.id))) return;
  const SharedObject& object = entry.object;
  file_.Discard(object.offset, object.size);
  if (object.gpu != kOnHost) tables_->shared_used[object.gpu] -= object.size;
  tables_->first_free_entry = std::min(tables_->first_free_entry, entry.id % kMostObjects);
  entry.id = 0;
}

}  // namespace cuseam::model
