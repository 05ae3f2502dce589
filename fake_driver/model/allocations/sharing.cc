// Giving memory and events to other processes: descriptors, fabric handles and IPC handles.

#include <unistd.h>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/allocations/multicast.h"
#include "cuseam/fake_driver/model/allocations/tickets.h"
#include "cuseam/fake_driver/model/allocations/virtual_memory.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

using Kind = Allocation::Kind;

std::shared_ptr<SharedStorage> OpenIpc(Process& process, const Ticket& ticket,
                                       SharedObject::Kind kind) {
  Require(ticket.maker != process.memory.arena->zone(), CUDA_ERROR_INVALID_CONTEXT,
          "a process cannot open its own IPC handle");
  std::shared_ptr<SharedStorage> storage =
      SharedStorage::Import(process.memory.arena, ticket.object);
  Require(storage != nullptr, "what the handle stood for has been released");
  Require(storage->kind() == kind, "the handle stands for another kind of object");
  return storage;
}

// NVIDIA's manual has the attribute of events stand for memory too.
void RequireIpc(const Device& device) {
  RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING);
  RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED);
}

// Imported memory cannot be exported again.
CUmemAllocationProp PropertiesOfImported(const Process& process, const SharedStorage& storage) {
  const Device* device = DeviceOfGpu(process, storage.gpu());
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = storage.gpu() == kOnHost
                                 ? static_cast<CUmemLocationType>(kLocationHostNuma)
                                 : CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device != nullptr ? device->ordinal : 0;
  return properties;
}

}  // namespace

void MemExportToShareableHandle(Call& call, void* exported, CUmemGenericAllocationHandle handle,
                                CUmemAllocationHandleType type, unsigned long long flags) {
  Process& process = call.process();
  const std::shared_ptr<MemoryHandle> memory = FindMemoryHandle(call, handle);
  RequireOutput(exported);
  RequireNoFlags(flags);
  RequireShareableType(type);
  Require((memory->properties.requestedHandleTypes & type) != 0,
          "the memory was imported, or was not created with that handle type");
  const auto* multicast = dynamic_cast<const Multicast*>(memory->storage.get());
  const SharedId id = multicast != nullptr ? multicast->id()
                                           : static_cast<SharedStorage&>(*memory->storage).Share();
  ExportObject(process, exported, id, type);
  if (process.checker != nullptr && multicast == nullptr)
    NoteWritten(process, ViewOfAll(*memory->storage));
}

void MemImportFromShareableHandle(Call& call, CUmemGenericAllocationHandle* handle, void* exported,
                                  CUmemAllocationHandleType type) {
  Process& process = call.process();
  RequireOutput(handle);
  const std::shared_ptr<SharedStorage> storage = ImportObject(call, exported, type);
  if (storage->kind() == SharedObject::Kind::kMulticast) {
    *handle = AddMulticastHandle(process,
                                 std::make_shared<Multicast>(process.memory.arena, storage), type);
    call.Hand(*handle);
    return;
  }
  Require(storage->kind() != SharedObject::Kind::kPool, CUDA_ERROR_NOT_SUPPORTED,
          "the handle stands for a pool");
  Require(storage->kind() == SharedObject::Kind::kMemory, "the handle does not stand for memory");
  *handle = process.memory.handles.Add(std::make_shared<MemoryHandle>(
      MemoryHandle{.storage = storage, .properties = PropertiesOfImported(process, *storage)}));
  call.Hand(*handle, storage->size());
}

// The descriptor holds the memory, as a dma-buf does, but no network card can import it.
void MemGetHandleForAddressRange(Call& call, void* exported, CUdeviceptr address, size_t size,
                                 CUmemRangeHandleType type, unsigned long long flags) {
  Process& process = call.process();
  const Device& device = *CurrentContext(call)->device;
  RequireOutput(exported);
  Require(type == CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, "the handle type is not a dma-buf");
  RequireFeature(*device.model, CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED);
  Require(size > 0, "the size is 0");
  Require((address | size) % getpagesize() == 0,
          "the address or the size is not a multiple of the host's page");
  if (flags != 0) call.NotModelled("flags");
  RequireRange(process, address, size, false);
  auto* storage =
      dynamic_cast<SharedStorage*>(process.memory.addresses.FindMapping(address)->storage.get());
  Require(storage != nullptr, "the memory is not device memory");
  *static_cast<int*>(exported) = process.memory.arena->accounts().Export(storage->Share());
}

void IpcGetMemHandle(Call& call, CUipcMemHandle* handle, CUdeviceptr address) {
  Process& process = call.process();
  CurrentContext(call);
  const Allocation* allocation = process.memory.allocations.Find(address);
  RequireOutput(handle);
  Require(allocation != nullptr, "the address is not in any allocation");
  Require(allocation->kind == Kind::kDevice, "only memory from cuMemAlloc has an IPC handle");
  RequireIpc(FindDevice(call, allocation->device));
  const Mapping& block = *process.memory.addresses.FindMapping(address);
  WriteTicket(handle, process, Ticket::Kind::kIpcMemory,
              static_cast<SharedStorage&>(*block.storage).Share(), allocation->base - block.base,
              allocation->size);
  NoteWritten(process, *allocation);
}

// Opening a handle again gives the same address, and needs another close.
void IpcOpenMemHandle(Call& call, CUdeviceptr* address, CUipcMemHandle handle, unsigned flags) {
  Process& process = call.process();
  const ContextPtr context = OwnerOf(CurrentContext(call));
  RequireOutput(address);
  Require(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS,
          "the flags must be CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS");
  RequireIpc(*context->device);
  const Ticket ticket = ReadTicket(&handle, process, Ticket::Kind::kIpcMemory);
  const auto storage = OpenIpc(process, ticket, SharedObject::Kind::kMemory);
  Require(storage->gpu() != kOnHost && ticket.size > 0 &&
              Fits(ticket.offset, ticket.size, storage->size()),
          "the handle is corrupt");
  const int gpu = context->device->gpu;
  Require(gpu == storage->gpu() || ArePeers(call.machine(), gpu, storage->gpu()),
          CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
          "the memory is on a GPU that is not a peer of this context's");
  NoteImported(process, *storage);
  PeerLinks links;
  links.Set(process, gpu, storage->gpu(), CU_MEM_ACCESS_FLAGS_PROT_READWRITE);

  CUdeviceptr& base = context->opened_ipc[{ticket.object, ticket.offset}];
  if (base == 0) {
    const Device* owner = DeviceOfGpu(process, storage->gpu());
    base = process.memory.addresses.MapAnywhere(storage) + ticket.offset;
    AddAllocation(process, {.base = base,
                            .size = ticket.size,
                            .kind = Kind::kImported,
                            .device = (owner != nullptr ? owner : context->device)->ordinal,
                            .context = context,
                            .peer_links = std::move(links)});
  }
  ++process.memory.allocations.FindBase(base)->times_opened;
  *address = call.Hand(base, ticket.size);
}

void IpcOpenMemHandleV1(Call& call, CUdeviceptr* address, CUipcMemHandle handle, unsigned flags) {
  IpcOpenMemHandle(call, address, handle, flags);
}

void IpcCloseMemHandle(Call& call, CUdeviceptr address) {
  Allocation* allocation = call.process().memory.allocations.FindBase(address);
  Require(allocation != nullptr && allocation->kind == Kind::kImported,
          "no memory opened by cuIpcOpenMemHandle starts at the address");
  call.process().ledger.RemoveOne(address);
  if (--allocation->times_opened > 0) return;
  std::erase_if(allocation->context->opened_ipc,
                [&](const auto& entry) { return entry.second == address; });
  SynchronizeAndFree(call, address);
}

void IpcGetEventHandle(Call& call, CUipcEventHandle* handle, CUevent event) {
  CurrentContext(call);
  Require(event != nullptr, "the event is null");
  const EventPtr found = FindEvent(call, event);
  RequireOutput(handle);
  Require(found->shared != nullptr, CUDA_ERROR_INVALID_HANDLE,
          "the event was not created with CU_EVENT_INTERPROCESS");
  Require(!found->imported, CUDA_ERROR_INVALID_HANDLE,
          "an imported event cannot be exported again");
  RequireIpc(*found->context->device);
  WriteTicket(handle, call.process(), Ticket::Kind::kIpcEvent,
              found->shared->Share(SharedObject::Kind::kEvent));
}

void IpcOpenEventHandle(Call& call, CUevent* event, CUipcEventHandle handle) {
  Process& process = call.process();
  const ContextPtr context = OwnerOf(CurrentContext(call));
  RequireOutput(event);
  RequireIpc(*context->device);
  Ticket ticket{};
  if (const auto unread =
          Attempt([&] { ticket = ReadTicket(&handle, process, Ticket::Kind::kIpcEvent); }))
    Fail(CUDA_ERROR_MAP_FAILED, unread->reason);
  *event = process.streams.events.Add(
      std::make_shared<Event>(Event{.context = context,
                                    .flags = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING,
                                    .shared = OpenIpc(process, ticket, SharedObject::Kind::kEvent),
                                    .imported = true}));
  call.Hand(*event);
}

}  // namespace cuseam::model
