#include "cuseam/fake_driver/live_machine/ledger.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "cuseam/fake_driver/base/arithmetic.h"
#include "cuseam/fake_driver/live_machine/call_stacks.h"

namespace cuseam::model {
namespace {

// The machine's counters come first, and then the records.
constexpr std::uint64_t kCountersStart = kLedgersStart;
constexpr std::uint64_t kRecordSpan = 128 * kMiB;
constexpr std::uint64_t kMostRecords = (kZoneSize - kLedgersStart) / kRecordSpan - 1;
constexpr std::uint64_t kMostHandles = (kRecordSpan - sizeof(ProcessRecord)) / sizeof(LiveHandle);

// There is a counter for each GPU, and then this one.
constexpr std::size_t kRecordCounter = kMaxGpus;

std::uint64_t StartOfRecord(std::uint64_t index) {
  return kCountersStart + (index + 1) * kRecordSpan;
}

std::optional<std::uint64_t> ReadCounter(const SharedFile& file, std::size_t index) {
  std::uint64_t value = 0;
  if (!file.Read(kCountersStart + index * sizeof value, &value, sizeof value)) return std::nullopt;
  return value;
}

bool ReadLedger(const SharedFile& file, std::uint64_t index, ProcessLedger& ledger) {
  auto& [record, handles] = ledger;
  if (!file.Read(StartOfRecord(index), &record, sizeof record)) return false;
  handles.resize(std::min(record.handle_count, kMostHandles));
  const bool read = file.Read(StartOfRecord(index) + sizeof record, handles.data(),
                              handles.size() * sizeof(LiveHandle));
  std::erase_if(handles, [](const LiveHandle& live) { return live.kind == HandleKind::kNone; });
  return read;
}

}  // namespace

const char* NameOfKind(HandleKind kind) {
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
                                    "linker",
                                    "array",
                                    "mipmapped array",
                                    "texture object",
                                    "surface object",
                                    "communicator"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::vector<ProcessLedger> ReadLedgers(const SharedFile& file, std::vector<std::string>& gaps) {
  const std::optional<std::uint64_t> count = ReadCounter(file, kRecordCounter);
  std::vector<ProcessLedger> ledgers(std::min(count.value_or(0), kMostRecords));
  bool read = count.has_value();
  for (std::size_t i = 0; i < ledgers.size(); ++i) {
    read &= ReadLedger(file, i, ledgers[i]);
    if (ledgers[i].record.unlisted == 0) continue;
    gaps.push_back("a process had more than " + std::to_string(kMostHandles) + " live handles");
  }
  if (!read) gaps.emplace_back("the ledgers could not be read");
  if (count > kMostRecords) {
    gaps.push_back("more than " + std::to_string(kMostRecords) + " processes called the driver");
  }
  return ledgers;
}

std::uint64_t ReadCallsOnGpu(const SharedFile& file, int gpu) {
  return ReadCounter(file, gpu).value_or(0);
}

void Ledger::Open(const SharedFile& file) {
  Close();
  machine_counters_ = reinterpret_cast<std::uint64_t*>(file.Map(kCountersStart, kRecordSize));
  index_ = Increment(machine_counters_[kRecordCounter]) - 1;
  if (index_ >= kMostRecords) return;
  record_ = reinterpret_cast<ProcessRecord*>(file.Map(StartOfRecord(index_), kRecordSpan));
  record_->process = getpid();
}

void Ledger::KeepStacks(CallStacks& stacks, std::size_t depth) {
  stacks_ = &stacks;
  stack_depth_ = depth;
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

void Ledger::CountFiring(std::size_t rule) {
  if (record_ != nullptr && rule < kMaxFaultRules) Increment(record_->firings[rule]);
}

std::uint64_t Ledger::CountCallOnGpu(int gpu) {
  return machine_counters_ != nullptr ? Increment(machine_counters_[gpu]) : 0;
}

void Ledger::Add(const LiveHandle& live) {
  if (record_ == nullptr) return;
  if (gaps_.empty()) {
    if (record_->handle_count == kMostHandles) {
      ++record_->unlisted;
      return;
    }
    gaps_.push_back(reinterpret_cast<LiveHandle*>(record_ + 1) + record_->handle_count++);
  }
  live_.emplace(KeyOf(live.kind, live.handle), gaps_.back());
  *gaps_.back() = live;
  if (stack_depth_ > 0) gaps_.back()->stack = stacks_->Capture(stack_depth_);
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
