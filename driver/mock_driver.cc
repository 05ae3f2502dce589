#include "cuseam/driver/mock_driver.h"

#include <algorithm>
#include <stdexcept>

#include "cuseam/driver/version.h"

namespace cuseam {
namespace {

constexpr int NewestVersionInTable() {
  int newest = 0;
  for (const EntryPointInfo& info : kEntryPoints) newest = std::max(newest, info.version);
  return newest;
}

// The table starts at 11.3, and the future's releases are not in it.
bool CouldBeARelease(int version) {
  const bool is_well_formed =
      version >= 1000 && version < 100'000 && version % 10 == 0 && version % 1000 < 100;
  return is_well_formed && (version < 11030 || version >= 13000 || DriverBranch(version));
}

}  // namespace

namespace internal {

template <class Interface>
MockedDriverMethods<Interface>::MockedDriverMethods() = default;

template <class Interface>
MockedDriverMethods<Interface>::~MockedDriverMethods() = default;

template class MockedDriverMethods<IDriver>;

}  // namespace internal

MockDriver::MockDriver() {
#define CUSEAM_METHOD(method, parameters, arguments)                       \
  ON_CALL(*this, method).WillByDefault([this] parameters {                 \
    if (!Supports(EntryPoint::k##method)) return CUDA_ERROR_NOT_SUPPORTED; \
    return target_ != nullptr ? target_->method arguments : CUDA_SUCCESS;  \
  });
#include "cuseam/driver/entry_points.inc"

  ON_CALL(*this, DriverGetVersion).WillByDefault([this](int* version) {
    if (!Supports(EntryPoint::kDriverGetVersion)) return CUDA_ERROR_NOT_SUPPORTED;
    if (!version_) return target_ != nullptr ? target_->DriverGetVersion(version) : CUDA_SUCCESS;
    if (version == nullptr) return CUDA_ERROR_INVALID_VALUE;
    *version = *version_;
    return CUDA_SUCCESS;
  });
}

MockDriver::~MockDriver() = default;

void MockDriver::DelegateTo(IDriver& target) { target_ = &target; }
void MockDriver::Hide(EntryPoint entry) { hidden_.set(static_cast<std::size_t>(entry)); }

void MockDriver::SetVersion(int version) {
  if (!CouldBeARelease(version))
    throw std::invalid_argument("MockDriver::SetVersion was given " + std::to_string(version) +
                                ", which is no release; 12.4 is 12040");
  version_ = version;
}

void MockDriver::AddRevision(const std::string& name, int version, FoundFunction function) {
  revisions_.push_back({name, version, std::move(function)});
}

FoundFunction MockDriver::FindFunction(const std::string& name, int version) const {
  const Revision* chosen = nullptr;
  bool is_provided = false;
  for (const Revision& revision : revisions_) {
    if (revision.name != name) continue;
    is_provided = true;
    if (revision.version <= version && (chosen == nullptr || revision.version >= chosen->version))
      chosen = &revision;
  }
  if (chosen != nullptr) return chosen->function;
  return target_ != nullptr && !is_provided ? target_->FindFunction(name, version)
                                            : FoundFunction();
}

int MockDriver::Version() const {
  return version_.value_or(target_ != nullptr ? target_->Version() : NewestVersionInTable());
}

Result<> MockDriver::Supports(EntryPoint entry) const {
  if (hidden_[static_cast<std::size_t>(entry)] || Version() < FirstDriverWith(entry)) {
    return tl::unexpected(UnavailableError(entry, Version()));
  }
  return target_ != nullptr ? target_->Supports(entry) : Result<>();
}

std::string MockDriver::Origin() const {
  return target_ != nullptr ? target_->Origin() : "MockDriver";
}

bool MockDriver::InheritedByFork() const {
  return target_ != nullptr && target_->InheritedByFork();
}

std::string MockDriver::WhyRefused(EntryPoint entry, CUresult code) const {
  return target_ != nullptr ? target_->WhyRefused(entry, code) : "";
}

}  // namespace cuseam
