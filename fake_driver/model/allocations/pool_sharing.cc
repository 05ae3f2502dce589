// Giving pools, and allocations from them, to other processes.

#include <span>
#include <vector>

#include "cuseam/fake_driver/model/allocations/tickets.h"
#include "cuseam/fake_driver/model/allocations/virtual_memory.h"
#include "cuseam/fake_driver/model/work/checking.h"

namespace cuseam::model {
namespace {

// The contents of an exported pool's shared object.
struct PoolRecord {
  int gpu;
};

// A manifest is the id of an allocation's pool, and then those of the chunks that it touches.
std::shared_ptr<SharedStorage> WriteManifest(Process& process, const Allocation& allocation) {
  std::vector<SharedId> ids = {allocation.pool->shared->Share()};
  for (CUdeviceptr at = allocation.base; at < allocation.base + allocation.size;) {
    const Mapping& chunk = *process.memory.addresses.FindMapping(at);
    ids.push_back(static_cast<SharedStorage&>(*chunk.storage).Share());
    at = chunk.base + chunk.size;
  }
  const std::span bytes = std::as_writable_bytes(std::span(ids));
  auto manifest = std::make_shared<SharedStorage>(process.memory.arena,
                                                  RoundUp(bytes.size(), kRecordSize), kOnHost);
  View view;
  manifest->AppendTo(view, 0, bytes.size());
  view.CopyFrom(0, View(bytes), 0, bytes.size());
  return manifest;
}

std::vector<std::shared_ptr<SharedStorage>> OpenChunks(Process& process, const Pool& pool,
                                                       const SharedStorage& manifest,
                                                       const Ticket& ticket) {
  Require(
      manifest.kind() == SharedObject::Kind::kPoolAllocation && ticket.offset < Pool::kChunk &&
          ticket.size > 0 &&
          ticket.size <= (manifest.size() / sizeof(SharedId) - 1) * Pool::kChunk - ticket.offset,
      "the data is corrupt");
  std::vector<SharedId> ids(1 + RoundUp(ticket.offset + ticket.size, Pool::kChunk) / Pool::kChunk);
  const std::span bytes = std::as_writable_bytes(std::span(ids));
  View view;
  manifest.AppendTo(view, 0, bytes.size());
  View(bytes).CopyFrom(0, view, 0, bytes.size());
  Require(ids.front() == pool.shared->Share(), "the allocation is of another pool");
  std::vector<std::shared_ptr<SharedStorage>> chunks;
  for (const SharedId id : std::span(ids).subspan(1)) {
    chunks.push_back(SharedStorage::Import(process.memory.arena, id));
    Require(chunks.back() != nullptr, "the allocation has been freed");
  }
  return chunks;
}

std::shared_ptr<Pool> FindImportOf(Process& process, SharedId id) {
  for (const auto& [handle, pool] : process.memory.pools.all()) {
    if (pool->is_imported && pool->shared->Share() == id) return pool;
  }
  return nullptr;
}

}  // namespace

void MemPoolExportToShareableHandle(Call& call, void* exported, CUmemoryPool pool,
                                    CUmemAllocationHandleType type, unsigned long long flags) {
  Process& process = call.process();
  Pool& found = *FindOwnPool(call, pool);
  RequireOutput(exported);
  RequireNoFlags(flags);
  RequireShareableType(type);
  Require((found.properties.handleTypes & type) != 0,
          "the pool was not created with that handle type");
  const int gpu = found.is_on_host() ? kOnHost : found.device->gpu;
  RequireHandleTypes(call, gpu, type);
  if (found.shared == nullptr) {
    found.shared = std::make_shared<SharedStorage>(process.memory.arena, kRecordSize, kOnHost);
    found.shared->As<PoolRecord>() = {gpu};
  }
  ExportObject(process, exported, found.shared->Share(SharedObject::Kind::kPool), type);
}

// Importing a pool again gives the same handle.
void MemPoolImportFromShareableHandle(Call& call, CUmemoryPool* pool, void* exported,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
  Process& process = call.process();
  RequireOutput(pool);
  RequireNoFlags(flags);
  const std::shared_ptr<SharedStorage> shared = ImportObject(call, exported, type);
  Require(shared->kind() == SharedObject::Kind::kPool, "the handle does not stand for a pool");
  if (const std::shared_ptr<Pool> known = FindImportOf(process, shared->Share())) {
    *pool = known->handle;
    return;
  }
  const int gpu = shared->As<PoolRecord>().gpu;
  const Device* owner = DeviceOfGpu(process, gpu);
  Require(gpu == kOnHost || owner != nullptr, CUDA_ERROR_INVALID_DEVICE,
          "this process does not see the pool's GPU");
  const CUmemLocation location =
      owner != nullptr ? LocationOf(*owner)
                       : CUmemLocation{static_cast<CUmemLocationType>(kLocationHostNuma), 0};
  const std::shared_ptr<Pool> made =
      NewPool(process, FindDevice(call, location.id),
              {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location}, 0);
  made->shared = shared;
  made->is_imported = true;
  *pool = call.Hand(made->handle);
}

void MemPoolExportPointer(Call& call, CUmemPoolPtrExportData* data, CUdeviceptr address) {
  Process& process = call.process();
  RequireOutput(data);
  Allocation* allocation = process.memory.allocations.FindBase(address);
  Require(allocation != nullptr && allocation->kind == Allocation::Kind::kPooled,
          "no allocation from a pool starts at the address");
  Require(allocation->pool->shared != nullptr && !allocation->pool->is_imported,
          "this process has not exported the allocation's pool");
  NoteWritten(process, *allocation);
  if (allocation->manifest == nullptr) allocation->manifest = WriteManifest(process, *allocation);
  WriteTicket(data, process, Ticket::Kind::kPoolMemory,
              allocation->manifest->Share(SharedObject::Kind::kPoolAllocation),
              address - process.memory.addresses.FindMapping(address)->base, allocation->size);
}

// Importing a device's allocation again gives the same address, which one free releases.
void MemPoolImportPointer(Call& call, CUdeviceptr* address, CUmemoryPool pool,
                          CUmemPoolPtrExportData* data) {
  Process& process = call.process();
  const std::shared_ptr<Pool> found = FindPool(call, pool);
  RequireOutput(address);
  Require(data != nullptr, "the data is null");
  Require(found->is_imported, "the pool was not imported");
  const Ticket ticket = ReadTicket(data, process, Ticket::Kind::kPoolMemory);
  if (const auto known = found->imports.find(ticket.object); known != found->imports.end()) {
    Require(!found->is_on_host(), CUDA_ERROR_ALREADY_MAPPED,
            "the host memory has been imported already");
    *address = known->second;
    return;
  }
  const std::shared_ptr<SharedStorage> manifest =
      SharedStorage::Import(process.memory.arena, ticket.object);
  Require(manifest != nullptr, "the allocation has been freed");
  NoteImported(process, *manifest);
  const auto chunks = OpenChunks(process, *found, *manifest, ticket);
  const CUdeviceptr first = process.memory.addresses.Reserve(chunks.size() * Pool::kChunk);
  for (std::size_t i = 0; i < chunks.size(); ++i)
    MapChunk(process, first + i * Pool::kChunk, chunks[i]);
  AddAllocation(process, {.base = first + ticket.offset,
                          .size = ticket.size,
                          .kind = Allocation::Kind::kPooled,
                          .device = found->device->ordinal,
                          .pool = found,
                          .manifest = manifest});
  *address = found->imports[ticket.object] = call.Hand(first + ticket.offset, ticket.size);
}

}  // namespace cuseam::model
