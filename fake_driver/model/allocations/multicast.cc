#include "cuseam/fake_driver/model/allocations/multicast.h"

#include <algorithm>
#include <bitset>
#include <chrono>
#include <mutex>
#include <span>
#include <thread>

#include "cuseam/fake_driver/model/streams/waiting.h"

namespace cuseam::model {

struct Multicast::Binding {
  int gpu;
  std::uint64_t offset;
  std::uint64_t size;
  SharedId memory;
  std::uint64_t memory_offset;

  bool Overlaps(std::uint64_t start, std::uint64_t length) const {
    return start < offset + size && offset < start + length;
  }
};

// Guarded by the accounts' lock.
struct Multicast::State {
  static constexpr std::size_t kMostBindings = 32768;

  std::uint64_t size;
  unsigned expected_members;
  std::bitset<kMaxGpus> members;
  SharedId slot;
  std::size_t binding_count;
  Binding all_bindings[kMostBindings];

  std::span<Binding> bindings() { return {all_bindings, binding_count}; }

  template <class Predicate>
  bool RemoveBindings(Predicate predicate) {
    const std::size_t removed = std::ranges::remove_if(bindings(), predicate).size();
    binding_count -= removed;
    return removed > 0;
  }
};

std::shared_ptr<Multicast> Multicast::Create(const std::shared_ptr<Arena>& arena, unsigned members,
                                             std::size_t size) {
  static_assert(sizeof(State) <= kDevicePage);
  auto record = std::make_shared<SharedStorage>(arena, kDevicePage, kOnHost);
  record->As<State>().size = size;
  record->As<State>().expected_members = members;
  record->Share(SharedObject::Kind::kMulticast);
  return std::make_shared<Multicast>(arena, std::move(record));
}

Multicast::Multicast(std::shared_ptr<Arena> arena, std::shared_ptr<SharedStorage> record)
    : Storage(record->As<State>().size), arena_(std::move(arena)), record_(std::move(record)) {}

Multicast::State& Multicast::state() const { return record_->As<State>(); }

SharedId Multicast::id() const { return record_->Share(); }

bool Multicast::HasMember(int gpu) const {
  const State& shared = state();
  const std::lock_guard guard(arena_->accounts());
  return shared.members[gpu];
}

void Multicast::AddMember(int gpu) {
  State& shared = state();
  const std::lock_guard guard(arena_->accounts());
  Require(!shared.members[gpu], "the device has already joined the multicast object");
  Require(shared.members.count() < shared.expected_members,
          "the multicast object already has all of its devices");
  shared.members.set(gpu);
}

void Multicast::WaitForAllMembers(Call& call) const {
  const State& shared = state();
  const auto missing = [&] {
    const std::lock_guard guard(arena_->accounts());
    return shared.expected_members - shared.members.count();
  };
  const auto deadline = Task::Clock::now() + Seconds(call.machine().hang_after_seconds);
  while (missing() > 0) {
    if (Task::Clock::now() >= deadline) {
      ReportHang(call, std::to_string(missing()) + " of " +
                           std::to_string(shared.expected_members) +
                           " devices have not joined the multicast object");
      Fail(CUDA_ERROR_TIMEOUT, "not all devices have joined the multicast object");
    }
    const Unlocked unlocked(call.lock());
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void Multicast::Bind(std::size_t offset, SharedStorage& memory, std::size_t memory_offset,
                     std::size_t size, std::size_t slots) {
  State& shared = state();
  const SharedId memory_id = memory.Share();
  const std::lock_guard guard(arena_->accounts());
  ForgetDeadBindings();
  Require(std::ranges::none_of(shared.bindings(),
                               [&](const Binding& other) {
                                 return other.gpu == memory.gpu() && other.Overlaps(offset, size);
                               }),
          "the device already has memory bound in that range");
  Require(shared.binding_count < State::kMostBindings, CUDA_ERROR_OUT_OF_MEMORY,
          "the fake has no room for another binding in the multicast object");

  if (slot_ == nullptr) slot_ = SharedStorage::Import(arena_, shared.slot);
  if (slot_ == nullptr) {
    Require(arena_->accounts().CountOf(SharedObject::Kind::kMulticastSlot) < slots,
            CUDA_ERROR_OUT_OF_MEMORY, "the machine's multicast slots are used up");
    slot_ = std::make_shared<SharedStorage>(arena_, kRecordSize, kOnHost);
    shared.slot = slot_->Share(SharedObject::Kind::kMulticastSlot);
  }
  shared.all_bindings[shared.binding_count++] = {memory.gpu(), offset, size, memory_id,
                                                 memory_offset};
}

void Multicast::Unbind(int gpu, std::size_t offset, std::size_t size) {
  State& shared = state();
  const std::lock_guard guard(arena_->accounts());
  ForgetDeadBindings();
  Require(shared.RemoveBindings([&](const Binding& binding) {
    return binding.gpu == gpu && binding.offset >= offset &&
           Fits(binding.offset - offset, binding.size, size);
  }),
          "the device has no binding within the range");
}

void Multicast::ForgetDeadBindings() {
  state().RemoveBindings(
      [&](const Binding& binding) { return !arena_->accounts().Exists(binding.memory); });
}

// A member with nothing bound at an offset is left out. With no member at all, the access faults.
void Multicast::AppendTo(View& view, std::size_t offset, std::size_t size) const {
  State& shared = state();
  const std::lock_guard guard(arena_->accounts());
  for (const std::size_t end = offset + size; offset < end;) {
    std::size_t length = end - offset;
    std::map<int, std::pair<std::shared_ptr<SharedStorage>, std::size_t>> bound;  // By GPU.
    for (const Binding& binding : shared.bindings()) {
      if (binding.offset > offset) length = std::min(length, binding.offset - offset);
      if (!binding.Overlaps(offset, 1)) continue;
      length = std::min(length, binding.offset + binding.size - offset);
      if (auto memory = SharedStorage::Import(arena_, binding.memory)) {
        bound[binding.gpu] = {std::move(memory), binding.memory_offset + offset - binding.offset};
      }
    }
    Require(!bound.empty(), CUDA_ERROR_ILLEGAL_ADDRESS,
            "no device has memory bound at that offset of the multicast object");
    std::vector<View> members;
    for (const auto& [gpu, place] : bound) {
      place.first->AppendTo(members.emplace_back(), place.second, length);
    }
    view.AppendReplicas(std::move(members));
    offset += length;
  }
}

CUmemGenericAllocationHandle AddMulticastHandle(Process& process,
                                                std::shared_ptr<Multicast> multicast,
                                                unsigned long long handle_types) {
  const auto handle = std::make_shared<MemoryHandle>();
  handle->storage = std::move(multicast);
  handle->properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  handle->properties.requestedHandleTypes = static_cast<CUmemAllocationHandleType>(handle_types);
  handle->properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return process.memory.handles.Add(handle);
}

}  // namespace cuseam::model
