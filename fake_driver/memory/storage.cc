#include "cuseam/fake_driver/memory/storage.h"

#include <sys/mman.h>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {

std::byte* ReserveHostRange(std::size_t size) {
  void* mapped = mmap(nullptr, size + kDevicePage, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const CUdeviceptr start = RoundUp(AddressOf(mapped), kDevicePage);
  const std::size_t padding = start - AddressOf(mapped);
  if (padding > 0) munmap(mapped, padding);
  munmap(PointerTo(start + size), kDevicePage - padding);
  return PointerTo(start);
}

HostStorage::HostStorage(std::size_t size)
    : Storage(size), data_(ReserveHostRange(size)), owned_(true) {
  if (data_ == nullptr) FailToMap();
  if (mprotect(data_, size, PROT_READ | PROT_WRITE) != 0) {
    munmap(data_, size);
    Fail(CUDA_ERROR_OUT_OF_MEMORY, "the host refused the memory");
  }
  madvise(data_, size, MADV_NOHUGEPAGE);  // Or touching one byte would cost 2 MiB.
}

HostStorage::~HostStorage() {
  if (owned_) munmap(data_, size());
}

void HostStorage::AppendTo(View& view, std::size_t offset, std::size_t size) const {
  view.Append({data_ + offset, size}, 0);
  view.KeepAlive(shared_from_this());
}

SharedStorage::SharedStorage(std::shared_ptr<Arena> arena, std::size_t size, int gpu,
                             std::uint64_t capacity, Contents contents)
    : Storage(size), arena_(std::move(arena)), object_{.gpu = gpu, .size = size} {
  if (gpu != kOnHost) arena_->accounts().Charge(gpu, size, capacity);
  try {
    object_.offset = arena_->Allocate(size, contents);
  } catch (...) {
    if (gpu != kOnHost) arena_->accounts().Refund(gpu, size);
    throw;
  }
}

SharedStorage::SharedStorage(std::shared_ptr<Arena> arena, SharedId id, const SharedObject& object)
    : Storage(object.size), arena_(std::move(arena)), object_(object), id_(id) {}

std::shared_ptr<SharedStorage> SharedStorage::Import(const std::shared_ptr<Arena>& arena,
                                                     SharedId id) {
  const std::optional<SharedObject> object = arena->accounts().Hold(id);
  return object ? std::shared_ptr<SharedStorage>(new SharedStorage(arena, id, *object)) : nullptr;
}

SharedStorage::~SharedStorage() {
  if (id_ != 0) {
    arena_->accounts().Drop(id_);
    return;
  }
  arena_->Free(object_.offset, size());
  if (gpu() != kOnHost) arena_->accounts().Refund(gpu(), size());
}

SharedId SharedStorage::Share(SharedObject::Kind kind) {
  if (id_ == 0) {
    object_.kind = kind;
    id_ = arena_->accounts().Share(object_);
    arena_->Lend(id_, object_.offset, size());
  }
  return id_;
}

void SharedStorage::AppendTo(View& view, std::size_t offset, std::size_t size) const {
  for (std::size_t done = 0; done < size;) {
    const std::uint64_t position = object_.offset + offset + done;
    const std::span<std::byte> bytes = arena_->Bytes(position, size - done);
    view.Append(bytes, position);
    done += bytes.size();
  }
  view.KeepAlive(shared_from_this());
}

}  // namespace cuseam::model
