#include "cuseam/driver/invocation.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cuseam/driver/json_string.h"
#include "cuseam/driver/text.h"

namespace cuseam {
namespace {

// Takes the first off a list such as "(int* count, CUdevice device)".
std::string_view TakeDeclaration(std::string_view& parameters) {
  parameters.remove_prefix(parameters.find_first_not_of("(, "));
  const std::string_view declaration = parameters.substr(0, parameters.find_first_of(",)"));
  parameters.remove_prefix(declaration.size());
  return declaration;
}

template <class T>
std::string Member(const char* name, const T& value) {
  return "\"" + std::string(name) + "\":" + internal::DecodeAs<T>(&value, false);
}

std::string Object(const std::vector<std::string>& members) {
  return "{" + internal::Join(members, ",") + "}";
}

}  // namespace

namespace internal {

std::string Decode(std::int64_t number) { return std::to_string(number); }
std::string Decode(std::uint64_t number) { return std::to_string(number); }
std::string Decode(const char* text) { return JsonString(text); }

std::string Decode(float number) {
  char digits[32];
  if (!std::isfinite(number)) return "null";
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string Decode(const void* address) {
  return '"' + Hex(reinterpret_cast<std::uintptr_t>(address)) + '"';
}

std::string Decode(const CUmemLocation& location) {
  return Object({Member("type", location.type), Member("id", location.id)});
}

std::string Decode(const CUmemAllocationProp& properties) {
  return Object({Member("location", properties.location),
                 Member("requestedHandleTypes", properties.requestedHandleTypes)});
}

std::string Decode(const CUmemAccessDesc& grant) {
  return Object({Member("location", grant.location), Member("flags", grant.flags)});
}

std::string Decode(const CUmulticastObjectProp& properties) {
  return Object({Member("numDevices", properties.numDevices), Member("size", properties.size),
                 Member("handleTypes", properties.handleTypes)});
}

std::string Decode(const CUDA_MEMCPY2D& copy) {
  return Object({Member("srcMemoryType", copy.srcMemoryType), Member("srcPitch", copy.srcPitch),
                 Member("dstMemoryType", copy.dstMemoryType), Member("dstPitch", copy.dstPitch),
                 Member("WidthInBytes", copy.WidthInBytes), Member("Height", copy.Height)});
}

std::string Decode(const CUlaunchConfig& config) {
  return Object({Member("gridDimX", config.gridDimX), Member("gridDimY", config.gridDimY),
                 Member("gridDimZ", config.gridDimZ), Member("blockDimX", config.blockDimX),
                 Member("blockDimY", config.blockDimY), Member("blockDimZ", config.blockDimZ),
                 Member("sharedMemBytes", config.sharedMemBytes),
                 Member("hStream", config.hStream)});
}

std::string Decode(const CUdevResource& resource) {
  if (resource.type != CU_DEV_RESOURCE_TYPE_SM) return Object({Member("type", resource.type)});
  return Object({Member("type", resource.type), Member("smCount", resource.sm.smCount)});
}

}  // namespace internal

const void* Invocation::FindValue(std::string_view declaration) const {
  std::string_view rest = parameters_;
  for (const internal::Argument& argument : arguments_) {
    if (TakeDeclaration(rest) == declaration) return argument.value;
  }
  return nullptr;
}

std::string Invocation::ArgumentsAsJson(bool succeeded) const {
  // Beside a count, a pointer may be to an empty array.
  const auto* narrow = Find<unsigned>("unsigned count");
  const auto* wide = Find<std::size_t>("size_t count");
  const bool none = (narrow != nullptr && *narrow == 0) || (wide != nullptr && *wide == 0);

  std::string json;
  std::string_view rest = parameters_;
  for (const internal::Argument& argument : arguments_) {
    const std::string_view declaration = TakeDeclaration(rest);
    const bool is_list =
        declaration.starts_with("void**") || declaration.starts_with("CUjit_option*");
    const bool follow = succeeded && (&argument == arguments_.data() || !(is_list || none));
    json.append("\"").append(declaration.substr(declaration.find_last_of(" *") + 1)).append("\":");
    json.append(argument.decode(argument.value, follow)).append(",");
  }
  return json;
}

}  // namespace cuseam
