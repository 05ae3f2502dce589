#include "cuseam/driver/invocation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/json_string.h"
#include "cuseam/driver/text.h"

namespace cuseam::internal {
namespace {

// Takes the first off a list such as "(int* count, CUdevice device)".
std::string_view TakeDeclaration(std::string_view& parameters) {
  parameters.remove_prefix(parameters.starts_with(", ") ? 2 : 1);
  const std::string_view declaration =
      parameters.substr(0, std::min(parameters.find(','), parameters.size() - 1));
  parameters.remove_prefix(declaration.size());
  return declaration;
}

std::string_view NameIn(std::string_view declaration) {
  return declaration.substr(declaration.find_last_of(" *") + 1);
}

template <class T>
const T& As(const Argument& argument) {
  return *static_cast<const T*>(argument.value);
}

// What a pointer points to. The value is null for a null pointer, and for any other argument.
Argument Follow(const Argument& pointer) {
  Argument target{nullptr, pointer.type->target};
  if (target.type != nullptr)
    std::memcpy(static_cast<void*>(&target.value), pointer.value, sizeof target.value);
  return target;
}

// A count may be passed by pointer, so as to come back as the number of elements written.
std::size_t CountIn(const Argument& count) {
  if (const Argument target = Follow(count); target.value != nullptr) return CountIn(target);
  if (count.type->form == ArgumentType::kInt) return std::max(As<int>(count), 0);
  if (count.type->form == ArgumentType::kUnsigned) return As<unsigned>(count);
  return count.type->form == ArgumentType::kSize ? As<std::size_t>(count) : 0;
}

std::optional<CUdevice> DeviceAt(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? std::optional(location.id) : std::nullopt;
}

std::optional<CUdevice> DeviceIn(const Argument& argument) {
  if (const Argument target = Follow(argument); target.value != nullptr) return DeviceIn(target);
  switch (argument.type->form) {
    case ArgumentType::kInt:
    case ArgumentType::kUnsigned:
      return As<int>(argument);
    case ArgumentType::kLocation:
      return DeviceAt(As<CUmemLocation>(argument));
    case ArgumentType::kAllocation:
      return DeviceAt(As<CUmemAllocationProp>(argument).location);
    case ArgumentType::kPool:
      return DeviceAt(As<CUmemPoolProps>(argument).location);
    default:
      return std::nullopt;
  }
}

template <class T>
std::string Member(const char* name, const T& value) {
  return "\"" + std::string(name) + "\":" + DecodeAs<T>(&value);
}

std::string Object(const std::vector<std::string>& members) {
  return "{" + Join(members, ",") + "}";
}

}  // namespace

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

std::string Decode(const CUmemPoolProps& properties) {
  return Object(
      {Member("location", properties.location), Member("handleTypes", properties.handleTypes)});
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

std::string Decode(const CUDA_MEMCPY3D& copy) {
  return Object({Member("srcMemoryType", copy.srcMemoryType), Member("srcPitch", copy.srcPitch),
                 Member("dstMemoryType", copy.dstMemoryType), Member("dstPitch", copy.dstPitch),
                 Member("WidthInBytes", copy.WidthInBytes), Member("Height", copy.Height),
                 Member("Depth", copy.Depth)});
}

std::string Decode(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  return Object({Member("Width", shape.Width), Member("Height", shape.Height),
                 Member("Depth", shape.Depth), Member("Format", shape.Format),
                 Member("NumChannels", shape.NumChannels), Member("Flags", shape.Flags)});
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

const void* AnyCall::FindValue(std::string_view declaration) const {
  std::string_view rest = parameters_;
  for (const Argument& argument : arguments_) {
    if (TakeDeclaration(rest) == declaration) return argument.value;
  }
  return nullptr;
}

const Argument* AnyCall::ArgumentNamed(std::string_view name) const {
  std::string_view rest = parameters_;
  for (const Argument& argument : arguments_) {
    if (NameIn(TakeDeclaration(rest)) == name) return &argument;
  }
  return nullptr;
}

const Argument* AnyCall::DeviceArgument() const {
  for (const std::string_view name : FactsOf(callee_).device) {
    if (const Argument* argument = ArgumentNamed(name)) return argument;
  }
  return nullptr;
}

std::optional<CUdevice> AnyCall::NamedDevice() const {
  const Argument* argument = DeviceArgument();
  return argument != nullptr ? DeviceIn(*argument) : std::nullopt;
}

std::string AnyCall::DecodeAfterSuccess(std::string_view name, const Argument& argument) const {
  constexpr std::size_t kMostElements = 16;
  const Argument target = Follow(argument);
  if (target.value == nullptr) return argument.type->decode(argument.value);
  const auto& arrays = FactsOf(callee_).arrays;
  const auto* array = std::ranges::find(arrays, name, &CalleeFacts::Array::argument);
  if (array == arrays.end()) return target.type->decode(target.value);

  const Argument* count = ArgumentNamed(array->count);
  if (count == nullptr) return argument.type->decode(argument.value);
  std::vector<std::string> elements(std::min(CountIn(*count), kMostElements));
  for (std::size_t i = 0; i < elements.size(); ++i)
    elements[i] =
        target.type->decode(static_cast<const char*>(target.value) + i * target.type->size);
  return "[" + Join(elements, ",") + "]";
}

// Only a call that succeeded has shown that its pointers can be followed.
std::string AnyCall::ArgumentsAsJson(bool succeeded) const {
  std::string json;
  std::string_view rest = parameters_;
  for (const Argument& argument : arguments_) {
    const std::string_view name = NameIn(TakeDeclaration(rest));
    json.append("\"").append(name).append("\":");
    json += succeeded ? DecodeAfterSuccess(name, argument) : argument.type->decode(argument.value);
    json += ',';
  }
  return json;
}

}  // namespace cuseam::internal
