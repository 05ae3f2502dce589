// The device code that nvcc's host code has registered, by the host addresses that stand for it.

#ifndef CUSEAM_FAKE_DRIVER_RUNTIME_REGISTRY_H_
#define CUSEAM_FAKE_DRIVER_RUNTIME_REGISTRY_H_

#include <list>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cuseam/fake_driver/model/dispatcher.h"

namespace cuseam::runtime {

// One translation unit's.
struct Binary {
  const void* fatbin = nullptr;
  CUlibrary library = nullptr;  // Loaded at its first use.
  std::vector<const void*> hosts;
  std::vector<CUdeviceptr*> managed_pointers;  // Through which host code reaches __managed__ data.
  std::list<Binary>::iterator place;
};

struct Variable {
  CUdeviceptr address = 0;
  std::size_t size = 0;
};

// Thread-safe. Names are not copied: they live as long as the code that registered them.
class Registry {
 public:
  enum class Kind { kKernel, kVariable };

  Binary* Add(const void* fatbin);
  void Add(Binary& binary, Kind kind, const void* host, const char* name);

  // Makes a second address stand for what `host` does.
  void Alias(const void* host, const void* alias);

  // Gives the library to unload, if any.
  CUlibrary Remove(Binary& binary);

  // Null if none is registered there.
  CUkernel FindKernel(model::IAllEntryPoints& driver, const void* host);

  // The address that a kernel which FindKernel gave was registered at, or null.
  const void* HostOf(CUkernel kernel);

  // In the current context.
  Variable FindVariable(model::IAllEntryPoints& driver, const void* host);

 private:
  struct Entry {
    Binary* binary;
    const char* name;
    Kind kind;
    CUkernel kernel = nullptr;
  };

  std::mutex mutex_;
  std::list<Binary> binaries_;
  std::unordered_map<const void*, Entry> entries_;
  std::unordered_map<CUkernel, const void*> hosts_;
};

}  // namespace cuseam::runtime

#endif  // CUSEAM_FAKE_DRIVER_RUNTIME_REGISTRY_H_
