#include "cuseam/fake_driver/passthrough/handles.h"

#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/harness/runtime_twins.h"

namespace cuseam::passthrough {
namespace {

using internal::HandleKind;

bool DiesWithItsContext(Callee callee, HandleKind kind) {
  using enum HandleKind;
  switch (kind) {
    case kDeviceMemory:  // That of a pool does not.
      return callee == Callee::k_cuMemAlloc || callee == Callee::k_cuMemAllocPitch ||
             callee == Callee::k_cuMemAllocManaged;
    case kPinnedMemory:
    case kRegisteredMemory:
    case kImportedMemory:
    case kStream:
    case kEvent:
    case kModule:
    case kLinker:
    case kArray:
    case kMipmappedArray:
    case kTexture:
    case kSurface:
      return true;
    default:
      return false;
  }
}

// Nearly every function gives its handle through its first argument. 0 is none.
std::uint64_t HandleMadeBy(const AnyCall& call, Callee callee, const internal::Argument* first) {
  if (callee == Callee::k_cuMemMap || callee == Callee::k_cuMemHostRegister)
    return ValueOf<std::uint64_t>(first);
  if (callee == Callee::k_cuLinkCreate) first = call.ArgumentNamed("state");
  if (callee == Callee::k_cuStreamEndCapture) first = call.ArgumentNamed("graph");
  std::uint64_t handle = 0;
  if (const auto* output = ValueOf<const void*>(first)) std::memcpy(&handle, output, sizeof handle);
  return handle;
}

}  // namespace

// What a graph allocates as it runs has no handle among the arguments.
bool Handles::Concerns(Callee callee) {
  callee = model::TwinOf(callee);
  const internal::CalleeFacts& facts = FactsOf(callee);
  return (facts.creates != Kind::kNone && callee != Callee::k_cuGraphLaunch) ||
         facts.releases != Kind::kNone || callee == Callee::k_cuStreamBeginCaptureToGraph;
}

Handles::Before Handles::Prepare(const AnyCall& call) {
  Before before;
  const internal::CalleeFacts& facts = FactsOf(model::TwinOf(call.callee()));
  if (facts.creates == Kind::kPrimaryContext || facts.releases == Kind::kPrimaryContext) {
    const std::optional<CUdevice> named = call.NamedDevice();
    before.device = named.value_or(0);
    if (!named) real_.CtxGetDevice(&before.device);
  }
  // In a forked child, a thread that no longer exists may hold the lock.
  if (facts.releases == Kind::kNone || made_in_ != model::ForkGeneration()) return before;
  const std::lock_guard lock(mutex_);
  before.serial = serial_;
  return before;
}

void Handles::Note(const AnyCall& call, const internal::Argument* first, model::Origin origin,
                   const Before& before) noexcept {
  // With no memory for the note, the call has still succeeded.
  model::Attempt([&] {
    const Callee callee = model::TwinOf(call.callee());
    const internal::CalleeFacts& facts = FactsOf(callee);
    if (facts.creates != Kind::kNone) return NoteMade(call, first, origin, before.device);
    if (facts.releases == Kind::kPrimaryContext)
      return NotePrimaryReleased(callee == Callee::k_cuDevicePrimaryCtxReset, before);
    if (facts.releases != Kind::kNone)
      return NoteReleased(call, ValueOf<std::uint64_t>(first), before);
    const std::lock_guard lock(mutex_);
    lent_graphs_.insert(ValueOf<std::uint64_t>(call, "graph"));
  });
}

void Handles::NoteMade(const AnyCall& call, const internal::Argument* first, model::Origin origin,
                       CUdevice device) {
  const Callee callee = model::TwinOf(call.callee());
  Held held{FactsOf(callee).creates, device};
  const std::uint64_t handle = HandleMadeBy(call, callee, first);
  if (handle == 0) return;
  if (DiesWithItsContext(callee, held.kind)) {
    real_.CtxGetCurrent(&held.context);
    real_.CtxGetDevice(&held.device);
  }
  const std::lock_guard lock(mutex_);
  if (callee == Callee::k_cuStreamEndCapture && lent_graphs_.erase(handle) > 0) return;
  made_in_ = model::ForkGeneration();
  held.serial = ++serial_;
  held_.emplace(held.kind == Kind::kReservation ? ~handle : handle, held);
  ledger_.Add({held.kind, origin, handle, ValueOf<std::size_t>(call, "size")});
}

void Handles::NoteReleased(const AnyCall& call, std::uint64_t handle, const Before& before) {
  const Kind kind = FactsOf(model::TwinOf(call.callee())).releases;
  const std::uint64_t key = kind == Kind::kReservation ? ~handle : handle;
  const std::lock_guard lock(mutex_);
  if (kind == Kind::kMapping) {
    const std::uint64_t end = key + ValueOf<std::size_t>(call, "size");
    for (auto it = held_.lower_bound(key); it != held_.end() && it->first < end;) {
      const bool was_there = it->second.kind == kind && it->second.serial <= before.serial;
      it = was_there ? Remove(it) : std::next(it);
    }
    return;
  }
  // The oldest, if it has several references. One function may free several kinds of memory.
  auto [chosen, end] = held_.equal_range(key);
  if (chosen == end) return;
  for (auto it = std::next(chosen); it != end && chosen->second.kind != kind; ++it) {
    if (it->second.kind == kind) chosen = it;
  }
  Remove(chosen);
  if (kind != Kind::kContext) return;
  RemoveIf(before,
           [&](const Held& it) { return reinterpret_cast<std::uint64_t>(it.context) == handle; });
}

// A context that the program did not make is the primary one, or a green context on that.
void Handles::NotePrimaryReleased(bool is_reset, const Before& before) {
  unsigned flags = 0;
  int is_active = 0;
  if (!is_reset) real_.DevicePrimaryCtxGetState(before.device, &flags, &is_active);
  const std::lock_guard lock(mutex_);
  bool has_reference_to_drop = true;
  RemoveIf(before, [&](const Held& it) {
    if (it.device != before.device) return false;
    if (it.kind == Kind::kPrimaryContext)
      return is_active == 0 || std::exchange(has_reference_to_drop, false);
    if (is_active != 0 || it.context == nullptr) return false;
    const auto made = held_.find(reinterpret_cast<std::uint64_t>(it.context));
    return made == held_.end() || made->second.kind != Kind::kContext;
  });
}

Handles::Table::iterator Handles::Remove(Table::iterator entry) {
  ledger_.RemoveOne(entry->first);
  return held_.erase(entry);
}

template <class Condition>
void Handles::RemoveIf(const Before& before, Condition holds) {
  for (auto it = held_.begin(); it != held_.end();)
    it = it->second.serial <= before.serial && holds(it->second) ? Remove(it) : std::next(it);
}

}  // namespace cuseam::passthrough
