#include "cuseam/fake_driver/runtime/registry.h"

#include "cuseam/fake_driver/runtime/call.h"

namespace cuseam::runtime {
namespace {

CUlibrary LibraryOf(model::IAllEntryPoints& driver, Binary& binary) {
  if (binary.library != nullptr) return binary.library;
  Check(driver.LibraryLoadData(&binary.library, binary.fatbin, nullptr, nullptr, 0, nullptr,
                               nullptr, 0));
  driver.Disown(binary.library);
  return binary.library;
}

}  // namespace

Binary* Registry::Add(const void* fatbin) {
  const std::lock_guard lock(mutex_);
  const auto place = binaries_.insert(binaries_.end(), {fatbin});
  place->place = place;
  return &*place;
}

void Registry::Add(Binary& binary, Kind kind, const void* host, const char* name) {
  const std::lock_guard lock(mutex_);
  // The linker gives every instance of a template kernel the same address. The first one counts.
  if (entries_.try_emplace(host, Entry{&binary, name, kind}).second) binary.hosts.push_back(host);
}

void Registry::Alias(const void* host, const void* alias) {
  const std::lock_guard lock(mutex_);
  const Entry entry = entries_.at(host);
  if (entries_.try_emplace(alias, entry).second) entry.binary->hosts.push_back(alias);
}

CUlibrary Registry::Remove(Binary& binary) {
  const std::lock_guard lock(mutex_);
  for (const void* host : binary.hosts) hosts_.erase(entries_.extract(host).mapped().kernel);
  CUlibrary library = binary.library;
  binaries_.erase(binary.place);
  return library;
}

CUkernel Registry::FindKernel(model::IAllEntryPoints& driver, const void* host) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(host);
  if (found == entries_.end() || found->second.kind != Kind::kKernel) return nullptr;
  Entry& entry = found->second;
  if (entry.kernel == nullptr) {
    Check(driver.LibraryGetKernel(&entry.kernel, LibraryOf(driver, *entry.binary), entry.name));
    hosts_.emplace(entry.kernel, host);
  }
  return entry.kernel;
}

const void* Registry::HostOf(CUkernel kernel) {
  const std::lock_guard lock(mutex_);
  const auto found = hosts_.find(kernel);
  return found != hosts_.end() ? found->second : nullptr;
}

Variable Registry::FindVariable(model::IAllEntryPoints& driver, const void* host) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(host);
  Require(found != entries_.end() && found->second.kind != Kind::kKernel, kInvalidSymbol,
          "the address is not that of a registered device variable");
  const Entry& entry = found->second;
  Variable variable;
  Check(driver.LibraryGetGlobal(&variable.address, &variable.size, LibraryOf(driver, *entry.binary),
                                entry.name));
  return variable;
}

}  // namespace cuseam::runtime
