#include "cuseam/fake_driver/model/ledger.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "cuseam/fake_driver/model/arithmetic.h"

namespace cuseam::model {
namespace {

// The second half of the first zone has the machine's counters, and then the records.
constexpr std::uint64_t kCountersStart = kZoneSize / 2;
constexpr std::uint64_t kRecordSpan = 128 * kMiB;
constexpr std::uint64_t kMostRecords = kZoneSize / 2 / kRecordSpan - 1;
constexpr std::uint64_t kMostHandles = (kRecordSpan - sizeof(ProcessRecord)) / sizeof(LiveHandle);

// There is a counter for each GPU, and then this one.
constexpr std::size_t kRecordCounter = kMaxGpus;

std::uint64_t StartOfRecord(std::uint64_t index) {
  return kCountersStart + (index + 1) * kRecordSpan;
}

std::uint64_t Increment(std::uint64_t& counter) {
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed) + 1;
}

template <class T>
void Read(const NodeFile& file, std::uint64_t offset, T* values, std::size_t count = 1) {
  [[maybe_unused]] const ssize_t size =
      pread(file.descriptor(), values, count * sizeof(T), static_cast<off_t>(offset));
}

std::uint64_t ReadCounter(const NodeFile& file, std::size_t index) {
  std::uint64_t value = 0;
  Read(file, kCountersStart + index * sizeof value, &value);
  return value;
}

}  // namespace

const char* NameOf(HandleKind kind) {
  constexpr const char* kNames[] = {"",
                                    "primary context",
                                    "context",
                                    "green context",
                                    "device memory",
                                    "pinned memory",
                                    "registered memory",
                                    "imported memory",
                                    "memory pool",
                                    "memory handle",
                                    "address reservation",
                                    "mapping",
                                    "stream",
                                    "event",
                                    "graph",
                                    "graph executable",
                                    "module",
                                    "library",
                                    "linker"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<HandleKind> KindsReleasedBy(EntryPoint entry) {
  using enum HandleKind;
  switch (entry) {
    case EntryPoint::kDevicePrimaryCtxRelease:
    case EntryPoint::kDevicePrimaryCtxReset:
      return {kPrimaryContext};
    case EntryPoint::kCtxDestroy:
      return {kContext};
    case EntryPoint::kGreenCtxDestroy:
      return {kGreenContext};
    case EntryPoint::kMemFree:
    case EntryPoint::kMemFreeAsync:
      return {kDeviceMemory};
    case EntryPoint::kMemFreeHost:
      return {kPinnedMemory};
    case EntryPoint::kMemHostUnregister:
      return {kRegisteredMemory};
    case EntryPoint::kIpcCloseMemHandle:
      return {kImportedMemory};
    case EntryPoint::kMemPoolDestroy:
      return {kPool};
    case EntryPoint::kMemRelease:
      return {kMemoryHandle};
    case EntryPoint::kMemAddressFree:
      return {kReservation};
    case EntryPoint::kMemUnmap:
      return {kMapping, kReservation};
    case EntryPoint::kStreamDestroy:
      return {kStream};
    case EntryPoint::kEventDestroy:
      return {kEvent};
    case EntryPoint::kGraphDestroy:
      return {kGraph};
    case EntryPoint::kGraphExecDestroy:
      return {kGraphExecutable};
    case EntryPoint::kModuleUnload:
      return {kModule};
    case EntryPoint::kLibraryUnload:
      return {kLibrary};
    case EntryPoint::kLinkDestroy:
      return {kLinker};
    default:
      return {};
  }
}

std::vector<ProcessLedger> ReadLedgers(const NodeFile& file) {
  std::vector<ProcessLedger> ledgers(std::min(ReadCounter(file, kRecordCounter), kMostRecords));
  for (std::size_t i = 0; i < ledgers.size(); ++i) {
    auto& [record, handles] = ledgers[i];
    Read(file, StartOfRecord(i), &record);
    handles.resize(std::min(record.handle_count, kMostHandles));
    Read(file, StartOfRecord(i) + sizeof record, handles.data(), handles.size());
    std::erase_if(handles, [](const LiveHandle& live) { return live.kind == HandleKind::kNone; });
  }
  return ledgers;
}

std::uint64_t ReadCallsOnGpu(const NodeFile& file, int gpu) { return ReadCounter(file, gpu); }

void Ledger::Open(const NodeFile& file) {
  Close();
  machine_counters_ = reinterpret_cast<std::uint64_t*>(file.Map(kCountersStart, kRecordSize));
  const std::uint64_t index = Increment(machine_counters_[kRecordCounter]) - 1;
  if (index >= kMostRecords) return;
  record_ = reinterpret_cast<ProcessRecord*>(file.Map(StartOfRecord(index), kRecordSpan));
  record_->process = getpid();
}

void Ledger::Close() {
  if (machine_counters_ != nullptr) munmap(std::exchange(machine_counters_, nullptr), kRecordSize);
  if (record_ != nullptr) munmap(std::exchange(record_, nullptr), kRecordSpan);
  live_.clear();
  gaps_.clear();
}

void Ledger::SetRank(std::optional<int> rank) {
  if (record_ != nullptr) std::atomic_ref(record_->rank) = rank.value_or(ProcessRecord::kNoRank);
}

Origin Ledger::CountCall(EntryPoint entry) {
  return {entry,
          record_ != nullptr ? Increment(record_->calls[static_cast<std::size_t>(entry)]) : 0};
}

void Ledger::CountFiring(std::size_t rule) {
  if (record_ != nullptr && rule < kMaxFaultRules) Increment(record_->firings[rule]);
}

std::uint64_t Ledger::CountCallOnGpu(int gpu) {
  return machine_counters_ != nullptr ? Increment(machine_counters_[gpu]) : 0;
}

void Ledger::Add(const LiveHandle& live) {
  if (record_ == nullptr) return;
  if (gaps_.empty()) {
    if (record_->handle_count == kMostHandles) return;
    gaps_.push_back(reinterpret_cast<LiveHandle*>(record_ + 1) + record_->handle_count++);
  }
  live_.emplace(KeyOf(live.kind, live.handle), gaps_.back());
  *gaps_.back() = live;
  gaps_.pop_back();
}

void Ledger::RemoveOne(std::uint64_t handle) {
  const auto entry = live_.find(handle);
  if (entry == live_.end()) return;
  gaps_.push_back(entry->second);
  entry->second->kind = HandleKind::kNone;
  live_.erase(entry);
}

void Ledger::RemoveAll(std::uint64_t handle) {
  for (std::size_t left = live_.count(handle); left > 0; --left) RemoveOne(handle);
}

}  // namespace cuseam::model
