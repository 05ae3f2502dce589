// Event sets. The only event that ever happens is the Xid of a GPU that a fault rule loses.

#include <algorithm>
#include <chrono>
#include <limits>

#include "cuseam/fake_driver/nvml/dates.h"
#include "cuseam/fake_driver/nvml/layouts.h"
#include "cuseam/fake_driver/nvml/session.h"

namespace cuseam::nvml {
namespace {

constexpr std::uintptr_t kFirstEventSet = 0x5ea2'0000'0000;
constexpr std::uint64_t kXidFellOffTheBus = 79;
constexpr std::uint64_t kBindAndUnbind = 0b11;

std::uint64_t EventTypesOf(const Session& session) {
  std::uint64_t known = date::kOriginalEventTypes;
  for (const declared::Declaration& type : date::kLaterEventTypes) {
    if (type.IsIn(session.release().version)) known |= type.value;
  }
  return known;
}

void* NewEventSet(Session& session, bool is_of_system) {
  const std::uintptr_t handle = kFirstEventSet + session.event_sets_made++ * sizeof(void*);
  session.event_sets[handle] = {.is_of_system = is_of_system};
  return reinterpret_cast<void*>(handle);
}

EventSet& FindEventSet(Session& session, const void* handle, bool is_of_system) {
  session.RequireInitialized();
  const auto found = session.event_sets.find(reinterpret_cast<std::uintptr_t>(handle));
  Require(found != session.event_sets.end() && found->second.is_of_system == is_of_system,
          "the handle is not that of an event set");
  return found->second;
}

void FreeEventSet(Session& session, const void* handle, bool is_of_system) {
  FindEventSet(session, handle, is_of_system);
  session.event_sets.erase(reinterpret_cast<std::uintptr_t>(handle));
}

// Gives a GPU that is lost, once. It polls, because any process of the machine can lose one.
int AwaitLoss(Session& session, const void* handle, bool is_of_system, unsigned milliseconds) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kInterval = std::chrono::milliseconds(10);
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(milliseconds);
  while (true) {
    std::set<int>& gpus = FindEventSet(session, handle, is_of_system).awaiting_xid;
    const auto lost =
        std::ranges::find_if(gpus, [&](int gpu) { return session.live_machine->HasLost(gpu); });
    if (lost != gpus.end()) return gpus.extract(lost).value();
    const Clock::duration left = deadline - Clock::now();
    Require(left > Clock::duration::zero(), NVML_ERROR_TIMEOUT, nullptr);
    session.SleepUnlocked(std::min(left, kInterval));
  }
}

}  // namespace

void DeviceGetSupportedEventTypes(Session& session, nvmlDevice_t device, std::uint64_t* types) {
  session.IndexOf(device);
  Write(types, EventTypesOf(session));
}

void EventSetCreate(Session& session, nvmlEventSet_t* set) {
  session.RequireInitialized();
  RequireOutput(set);
  Write(set, NewEventSet(session, false));
}

void EventSetFree(Session& session, nvmlEventSet_t set) { FreeEventSet(session, set, false); }

void DeviceRegisterEvents(Session& session, nvmlDevice_t device, std::uint64_t types,
                          nvmlEventSet_t set) {
  const int gpu = session.IndexOf(device);
  EventSet& events = FindEventSet(session, set, false);
  Require((types & ~EventTypesOf(session)) == 0, "a type of event is unknown");
  if ((types & nvmlEventTypeXidCriticalError) != 0) events.awaiting_xid.insert(gpu);
}

void EventSetWaitV2(Session& session, nvmlEventSet_t set, nvmlEventData_t* event,
                    unsigned milliseconds) {
  constexpr unsigned kNone = std::numeric_limits<unsigned>::max();
  session.RequireInitialized();
  RequireOutput(event);
  const int gpu = AwaitLoss(session, set, false, milliseconds);
  *event = {Session::HandleAt(gpu), nvmlEventTypeXidCriticalError, kXidFellOffTheBus, kNone, kNone};
}

// The first revision's event ends before the ids of the instances.
void EventSetWait(Session& session, nvmlEventSet_t set, nvmlEventData_t* event,
                  unsigned milliseconds) {
  nvmlEventData_t whole{};
  EventSetWaitV2(session, set, event != nullptr ? &whole : nullptr, milliseconds);
  std::memcpy(event, &whole, offsetof(nvmlEventData_t, gpuInstanceId));
}

void SystemEventSetCreate(Session& session, void* request) {
  session.RequireInitialized();
  auto& creation = Versioned<layout::SystemEventSet>(request);
  creation.set = NewEventSet(session, true);
}

void SystemEventSetFree(Session& session, void* request) {
  session.RequireInitialized();
  const void* const set = Versioned<layout::SystemEventSet>(request).set;
  if (set != nullptr) FreeEventSet(session, set, true);
}

void SystemRegisterEvents(Session& session, void* request) {
  session.RequireInitialized();
  const auto& registration = Versioned<layout::SystemEventRegistration>(request);
  FindEventSet(session, registration.set, true);
  Require((registration.types & ~kBindAndUnbind) == 0, "a type of event is unknown");
}

// No GPU is ever bound to the driver or unbound, so this times out.
void SystemEventSetWait(Session& session, void* request) {
  session.RequireInitialized();
  const auto& wait = Versioned<layout::SystemEventWait>(request);
  Require(wait.events != nullptr && wait.room > 0, "the array is null or empty");
  AwaitLoss(session, wait.set, true, wait.milliseconds);
}

}  // namespace cuseam::nvml
