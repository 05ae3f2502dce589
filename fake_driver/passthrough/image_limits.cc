#include "cuseam/fake_driver/passthrough/image_limits.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "cuseam/fake_driver/images/image.h"
#include "cuseam/fake_driver/profiles/behaviours.h"
#include "cuseam/fake_driver/profiles/releases.h"

namespace cuseam::passthrough {
namespace {

using model::Failure;

// Empty if it cannot be read.
std::string BytesAt(const void* image) {
  std::string bytes;
  if (image != nullptr) model::Attempt([&] { bytes = images::CopyImage(image, true); });
  return bytes;
}

std::string BytesOfFile(const char* path) {
  std::error_code ignored;
  std::ostringstream bytes;
  if (path != nullptr && std::filesystem::is_regular_file(path, ignored))
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

int LastOfMajor(int release) {
  int last = release;
  for (const Release& other : Releases()) {
    if (other.version / 1000 == release / 1000) last = std::max(last, other.version);
  }
  return last;
}

void WriteErrorLog(const AnyCall& call, const std::string& text) {
  const auto* options = ValueOf<const CUjit_option*>(call, "options");
  auto* values = ValueOf<void**>(call, "values");
  if (options == nullptr || values == nullptr) return;
  const CUjit_option* end = options + ValueOf<unsigned>(call, "count");
  const CUjit_option* log = std::find(options, end, CU_JIT_ERROR_LOG_BUFFER);
  const CUjit_option* size = std::find(options, end, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  if (log == end || size == end) return;
  auto* buffer = static_cast<char*>(values[log - options]);
  const auto room = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(values[size - options]));
  if (buffer == nullptr || room == 0) return;
  const std::size_t length = text.copy(buffer, room - 1);
  buffer[length] = '\0';
  values[size - options] = reinterpret_cast<void*>(length);
}

}  // namespace

std::optional<Failure> ImageLimits::WhyRefused(const void* image) {
  return WhyRefusedBytes(BytesAt(image));
}

// The fake's reader does not know every image, so only a difference between releases counts.
std::optional<Failure> ImageLimits::WhyRefusedBytes(const std::string& bytes) {
  const std::optional<int> capability = ComputeCapability();
  if (bytes.empty() || !capability) return std::nullopt;
  if (const std::lock_guard lock(mutex_); linked_.contains(std::hash<std::string>()(bytes)))
    return std::nullopt;
  const auto refusal_by = [&](int release) {
    return model::Attempt([&] {
      const images::Image image = images::ParseImage(bytes, {*capability, release});
      for (const images::Kernel& it : image.kernels) {
        if (it.ParameterBytes() > images::kSmallParameterSpace &&
            !behaviour::kLargeKernelParameters.IsIn(release_)) {
          large_kernels_.Add(it.name);
        }
      }
    });
  };
  std::optional<Failure> refusal = refusal_by(release_);
  if (!refusal) return std::nullopt;
  const std::optional<Failure> anyway = refusal_by(real_.Version());
  const auto is_for_its_age = [&](const std::optional<Failure>& it) {
    return it && (!anyway || anyway->reason != it->reason);
  };
  if (!is_for_its_age(refusal)) return std::nullopt;
  if (lifts_major_ && release_ / 1000 < real_.Version() / 1000 &&
      is_for_its_age(refusal_by(LastOfMajor(release_)))) {
    return std::nullopt;
  }
  return refusal;
}

std::optional<Failure> ImageLimits::WhyRefusedInput(const AnyCall& call) {
  if (call.callee() == Callee::k_cuLinkAddData) {
    const auto* data = ValueOf<const char*>(call, "data");
    if (data == nullptr) return std::nullopt;
    return WhyRefusedBytes({data, ValueOf<std::size_t>(call, "size")});
  }
  const auto* path = ValueOf<const char*>(call, "path");
  return WhyRefusedBytes(path != nullptr ? BytesOfFile(path)
                                         : BytesAt(ValueOf<const void*>(call, "image")));
}

// With no context, the first device stands for all.
std::optional<int> ImageLimits::ComputeCapability() const {
  CUdevice device = 0;
  if (real_.CtxGetDevice(&device) != CUDA_SUCCESS) device = 0;
  int major = 0;
  int minor = 0;
  if (real_.DeviceComputeCapability(&major, &minor, device) != CUDA_SUCCESS) return std::nullopt;
  return major * 10 + minor;
}

void ImageLimits::Admit(const AnyCall& call) {
  large_kernels_.Admit(call);
  switch (call.callee()) {
    case Callee::k_cuModuleLoad:
    case Callee::k_cuModuleLoadData:
    case Callee::k_cuModuleLoadDataEx:
    case Callee::k_cuModuleLoadFatBinary:
    case Callee::k_cuLinkAddData:
    case Callee::k_cuLinkAddFile:
      if (const auto refusal = are_tighter() ? WhyRefusedInput(call) : std::nullopt) {
        WriteErrorLog(call, refusal->reason);
        model::Fail(refusal->code, refusal->reason);
      }
      return;
    default:
      break;
  }
  if (!has_refused_library_.load(std::memory_order_relaxed)) return;
  const CUlibrary* library = call.Find<CUlibrary>("CUlibrary library");
  if (library == nullptr) return;
  const std::lock_guard lock(mutex_);
  const auto refused = refused_libraries_.find(*library);
  if (refused == refused_libraries_.end()) return;
  if (call.callee() != Callee::k_cuLibraryUnload)
    model::Fail(refused->second.code, refused->second.reason);
  refused_libraries_.erase(refused);
}

void ImageLimits::NoteSuccess(const AnyCall& call) {
  large_kernels_.NoteSuccess(call);
  const Callee callee = call.callee();
  if (callee == Callee::k_cuLinkComplete && are_tighter()) {
    const auto* image = ValueOf<void**>(call, "image");
    const std::size_t hash = std::hash<std::string>()(BytesAt(image != nullptr ? *image : nullptr));
    const std::lock_guard lock(mutex_);
    linked_.insert(hash);
  }
  if (callee != Callee::k_cuLibraryLoadData && callee != Callee::k_cuLibraryLoadFromFile) return;
  if (std::optional<Failure> refusal = are_tighter() ? WhyRefusedInput(call) : std::nullopt) {
    const std::lock_guard lock(mutex_);
    refused_libraries_[*ValueOf<CUlibrary*>(call, "library")] = *std::move(refusal);
    has_refused_library_ = true;
  }
}

}  // namespace cuseam::passthrough
