// Physical memory, apart from any address that it is mapped at.
#ifndef CUSEAM_FAKE_DRIVER_MEMORY_STORAGE_H_
#define CUSEAM_FAKE_DRIVER_MEMORY_STORAGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cuseam/fake_driver/memory/arena.h"
#include "cuseam/fake_driver/memory/view.h"

namespace cuseam::model {

class Storage : public std::enable_shared_from_this<Storage> {
 public:
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  std::size_t size() const { return size_; }

  virtual void AppendTo(View& view, std::size_t offset, std::size_t size) const = 0;

 protected:
  explicit Storage(std::size_t size) : size_(size) {}

 private:
  std::size_t size_;
};

// Memory that the host and the device see at the same address.
class HostStorage : public Storage {
 public:
  // Fresh memory, aligned to a device page.
  explicit HostStorage(std::size_t size);

  // The caller's memory.
  HostStorage(std::byte* data, std::size_t size) : Storage(size), data_(data) {}

  ~HostStorage() override;

  std::byte* data() const { return data_; }
  void AppendTo(View& view, std::size_t offset, std::size_t size) const override;

 private:
  std::byte* data_;
  bool owned_ = false;
};

// Memory in the shared file, which other processes can be given.
class SharedStorage : public Storage {
 public:
  // Fresh memory, charged to a GPU that has `capacity` bytes in all, or to none for kOnHost.
  SharedStorage(std::shared_ptr<Arena> arena, std::size_t size, int gpu, std::uint64_t capacity = 0,
                Contents contents = Contents::kZeros);

  // Null if the object is gone.
  static std::shared_ptr<SharedStorage> Import(const std::shared_ptr<Arena>& arena, SharedId id);

  ~SharedStorage() override;

  int gpu() const { return object_.gpu; }
  SharedObject::Kind kind() const { return object_.kind; }
  std::uint64_t file_offset() const { return object_.offset; }

  // Gives the same id every time.
  SharedId Share(SharedObject::Kind kind = SharedObject::Kind::kMemory);

  // For storage that holds one small structure, all zeros at first.
  template <class T>
  T& As() const {
    return *reinterpret_cast<T*>(arena_->Bytes(object_.offset, sizeof(T)).data());
  }

  void AppendTo(View& view, std::size_t offset, std::size_t size) const override;

 private:
  SharedStorage(std::shared_ptr<Arena> arena, SharedId id, const SharedObject& object);

  std::shared_ptr<Arena> arena_;
  SharedObject object_;
  SharedId id_ = 0;
};

// Inaccessible address space of the host, aligned to a device page. Null if there is none left.
std::byte* ReserveHostRange(std::size_t size);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MEMORY_STORAGE_H_
