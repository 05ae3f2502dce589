#ifndef CUSEAM_FAKE_DRIVER_MODEL_HANDLE_TABLE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_HANDLE_TABLE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <unordered_map>

#include "cuseam/fake_driver/live_machine/ledger.h"

namespace cuseam::model {

inline constexpr std::uintptr_t kHandleStep = 0x40;

// Looks like a pointer, and is never given twice, not even for another kind or by another driver.
// So a stale, foreign or wrong-kind handle is always recognised.
inline std::uintptr_t NewHandle() {
  static std::atomic<std::uintptr_t> next = 0x5ea0'0000'0000;
  return next += kHandleStep;
}

inline std::uint64_t NumberOf(std::uint64_t handle) { return handle; }
inline std::uint64_t NumberOf(const void* handle) {
  return reinterpret_cast<std::uintptr_t>(handle);
}

// The live objects of one kind, by the handle that callers know them by.
template <class Handle, class T>
class HandleTable {
  // Handles that were given together are used together, so they get neighbouring buckets.
  struct Hash {
    std::size_t operator()(Handle handle) const noexcept { return NumberOf(handle) / kHandleStep; }
  };
  using Objects = std::unordered_map<Handle, std::shared_ptr<T>, Hash>;

 public:
  // What leaves the table leaves the ledger. Only what a caller has to release is ever in that.
  HandleTable(Ledger& ledger, const char* noun) : ledger_(ledger), noun_(noun) {}

  // What messages call one.
  const char* noun() const { return noun_; }

  // Also sets the object's `handle`.
  Handle Add(std::shared_ptr<T> object) {
    // NOLINTNEXTLINE(google-readability-casting): some handles are pointers, and some integers.
    const Handle handle = object->handle = (Handle)NewHandle();
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  // Null if there is none.
  std::shared_ptr<T> Find(Handle handle) const {
    const auto object = objects_.find(handle);
    return object != objects_.end() ? object->second : nullptr;
  }

  void Remove(Handle handle) {
    ledger_.RemoveAll(NumberOf(handle));
    objects_.erase(handle);
  }

  template <class Predicate>
  void RemoveIf(Predicate predicate) {
    std::erase_if(objects_, [&](const auto& entry) {
      const bool goes = predicate(*entry.second);
      if (goes) ledger_.RemoveAll(NumberOf(entry.first));
      return goes;
    });
  }

  const Objects& all() const { return objects_; }

 private:
  Ledger& ledger_;
  const char* noun_;
  Objects objects_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_HANDLE_TABLE_H_
