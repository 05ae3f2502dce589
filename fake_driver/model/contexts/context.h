// Devices and their contexts.
#ifndef CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_H_
#define CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cuseam/fake_driver/base/range_allocator.h"
#include "cuseam/fake_driver/hardware/resource.h"
#include "cuseam/fake_driver/model/contexts/peer_link.h"
#include "cuseam/fake_driver/profiles/gpus.h"
#include "cuseam/fake_driver/scheduling/scheduler.h"

namespace cuseam::model {

class Call;
struct Context;
struct Pool;
struct Process;
struct Stream;
using ContextPtr = std::shared_ptr<Context>;

// A GPU as this process sees it.
struct Device {
  CUdevice ordinal;
  int gpu;  // Its index in the machine.
  const GpuModel* model;

  ContextPtr primary;  // Keeps its handle across resets.
  int primary_references = 0;
  unsigned primary_flags = 0;

  std::map<CUmemAllocationType, std::shared_ptr<Pool>> graph_pools;  // For allocation nodes.
  std::uint64_t graph_bytes = 0;           // The physical memory that they count as holding.
  std::uint64_t graph_bytes_high[2] = {};  // The most that was used, and that was reserved.
  std::set<CUasyncCallbackHandle> listeners;
};

inline CUmemLocation LocationOf(const Device& device) {
  return {CU_MEM_LOCATION_TYPE_DEVICE, device.ordinal};
}

struct Context {
  static constexpr unsigned kCurrentApi = 3020;
  static constexpr unsigned kNarrowApi = 3010;  // With 32-bit device addresses.

  CUcontext handle = nullptr;
  Device* device = nullptr;
  unsigned long long id = 0;
  bool alive = false;
  unsigned api_version = kCurrentApi;
  std::shared_ptr<Stream> default_stream;
  TaskPtr gate;  // All new work waits for this.

  // A green context has streams of its own. All else belongs to the primary context, its parent.
  ContextPtr parent;
  Resources resources;
  bool converted = false;  // Whether cuCtxFromGreenCtx has made it usable as a CUcontext.

  // The rest is used only in an owner.
  unsigned flags = 0;
  int attachments = 0;  // By cuCtxAttach.
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;
  std::map<int, std::size_t> changed_limits;
  std::set<unsigned long long> peers;  // The ids of contexts whose memory this one can reach.
  std::map<unsigned long long, PeerLink> peer_links;  // For each of those.
  CUresult sticky_error = CUDA_SUCCESS;
  std::string sticky_reason;
  std::vector<std::shared_ptr<Stream>> busy_streams;     // Every one that may have work left.
  std::map<std::pair<int, bool>, RangeAllocator> heaps;  // By kind, and whether write-combined.
  std::map<std::pair<std::uint64_t, std::uint64_t>, CUdeviceptr>
      opened_ipc;  // By object and offset.
  Lane host_functions{1};

  bool is_green() const { return parent != nullptr; }
  bool is_primary() const { return device->primary.get() == this; }
  void Fault(CUresult error, std::string reason) {
    sticky_error = error;
    sticky_reason = std::move(reason);
  }
  Context& owner() { return is_green() ? *parent : *this; }
};

inline ContextPtr OwnerOf(const ContextPtr& context) {
  return context->is_green() ? context->parent : context;
}

void RequireOrdinal(const Process& process, CUdevice ordinal, CUresult otherwise);
Device& FindDevice(Call& call, CUdevice ordinal, CUresult otherwise = CUDA_ERROR_INVALID_DEVICE);

// A null handle means the current context. The result may have been destroyed.
ContextPtr FindContext(Call& call, CUcontext handle);

// Fails with the sticky error of a context that is not green, if it has one.
void RequireNoFault(const Context& owner);

// Fails unless the context is alive and has not faulted.
void RequireUsable(Context& context);

// The usable context that is current on this thread.
ContextPtr CurrentContext(Call& call);

// The same, for a call that takes 64-bit device addresses.
ContextPtr CurrentWideContext(Call& call);

std::size_t MallocHeapSize(const Context& owner);

void RequireValidContextFlags(unsigned flags);

// Banks have been four bytes wide on every GPU since Maxwell, whatever is asked for.
void RequireKnownBankSize(CUsharedconfig config);

// Gives a context its id and default stream, and charges the device for it.
void ActivateContext(Process& process, const ContextPtr& context);

// Waits until none of the context's streams has work left.
void WaitUntilIdle(Call& call, const ContextPtr& context);

// Frees all that the context owns, which must have no work running.
void DeactivateContext(Process& process, Context& context);

ContextPtr RetainPrimary(Call& call, Device& device);
void ReleasePrimary(Call& call, Device& device);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_CONTEXTS_CONTEXT_H_
