// One call of any entry point, for code that treats them all alike.

#ifndef CUSEAM_DRIVER_INVOCATION_H_
#define CUSEAM_DRIVER_INVOCATION_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "cuseam/driver/array_view.h"
#include "cuseam/driver/cuda_compat.h"
#include "cuseam/driver/entry_point.h"

namespace cuseam {
namespace internal {

// Each gives a JSON value.
std::string Decode(std::int64_t number);
std::string Decode(std::uint64_t number);
std::string Decode(float number);
std::string Decode(const void* address);
std::string Decode(const char* text);
std::string Decode(const CUmemLocation& location);
std::string Decode(const CUmemAllocationProp& properties);
std::string Decode(const CUmemPoolProps& properties);
std::string Decode(const CUmemAccessDesc& grant);
std::string Decode(const CUmulticastObjectProp& properties);
std::string Decode(const CUDA_MEMCPY2D& copy);
std::string Decode(const CUDA_MEMCPY3D& copy);
std::string Decode(const CUDA_ARRAY3D_DESCRIPTOR& shape);
std::string Decode(const CUlaunchConfig& config);
std::string Decode(const CUdevResource& resource);

template <class T, class... Known>
inline constexpr bool kIsOneOf = (std::is_same_v<std::remove_const_t<T>, Known> || ...);

template <class T>
inline constexpr bool kIsDecodable =
    kIsOneOf<T, CUmemLocation, CUmemAllocationProp, CUmemPoolProps, CUmemAccessDesc,
             CUmulticastObjectProp, CUDA_MEMCPY2D, CUDA_MEMCPY3D, CUDA_ARRAY3D_DESCRIPTOR,
             CUlaunchConfig, CUdevResource>;

// A type of another library is shown if its namespace has a ToJson for it.
template <class T, class = void>
inline constexpr bool kHasToJson = false;
template <class T>
inline constexpr bool kHasToJson<T, std::void_t<decltype(ToJson(std::declval<T>()))>> = true;

template <class T>
std::string DecodeAs(const void* stored) {
  const T& value = *static_cast<const T*>(stored);
  if constexpr (std::is_same_v<T, const char*>) {
    return value != nullptr ? Decode(value) : Decode(static_cast<const void*>(value));
  } else if constexpr (std::is_pointer_v<T> || std::is_same_v<T, CUdeviceptr>) {
    return Decode(reinterpret_cast<const void*>(value));
  } else if constexpr (std::is_unsigned_v<T>) {
    return Decode(std::uint64_t{value});
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return Decode(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<T, float> || kIsDecodable<T>) {
    return Decode(value);
  } else if constexpr (kHasToJson<T>) {
    return ToJson(value);
  } else {
    return "\"opaque\"";
  }
}

// What can be done with an argument without knowing its type.
struct ArgumentType {
  enum Form : std::uint8_t { kOther, kInt, kUnsigned, kSize, kLocation, kAllocation, kPool };

  std::string (*decode)(const void* value);
  Form form;
  std::size_t size;
  const ArgumentType* target;  // Of a pointer to something that can be shown.
};

template <class T>
inline constexpr ArgumentType::Form kFormOf =
    std::is_same_v<T, int>                   ? ArgumentType::kInt
    : std::is_same_v<T, unsigned>            ? ArgumentType::kUnsigned
    : std::is_same_v<T, std::size_t>         ? ArgumentType::kSize
    : std::is_same_v<T, CUmemLocation>       ? ArgumentType::kLocation
    : std::is_same_v<T, CUmemAllocationProp> ? ArgumentType::kAllocation
    : std::is_same_v<T, CUmemPoolProps>      ? ArgumentType::kPool
                                             : ArgumentType::kOther;

template <class T>
inline constexpr ArgumentType kTargetType = {DecodeAs<T>, kFormOf<T>, sizeof(T), nullptr};

template <class T, class Target = std::remove_const_t<std::remove_pointer_t<T>>>
constexpr const ArgumentType* TargetOf() {
  if constexpr (std::is_pointer_v<T> && !std::is_same_v<Target, char> &&
                (std::is_scalar_v<Target> || kIsDecodable<Target>)) {
    return &kTargetType<Target>;
  } else {
    return nullptr;
  }
}

template <class T>
inline constexpr ArgumentType kArgumentType = {DecodeAs<T>, kFormOf<T>, sizeof(T), TargetOf<T>()};

struct Argument {
  const void* value;
  const ArgumentType* type;
};

template <class... T>
std::array<Argument, sizeof...(T)> PackArguments(const T&... values) {
  return {Argument{&values, &kArgumentType<T>}...};
}

enum class Callee : std::uint16_t;
Callee CalleeOf(EntryPoint entry);

// A call into any of the libraries. It refers to the caller's arguments, so it lasts only as long
// as the call.
class AnyCall {
 public:
  AnyCall(Callee callee, const char* symbol, const char* parameters, ArrayView<Argument> arguments)
      : callee_(callee), symbol_(symbol), parameters_(parameters), arguments_(arguments) {}

  Callee callee() const { return callee_; }

  // The export, which names the ABI revision: "cuMemAlloc_v2".
  const char* symbol() const { return symbol_; }

  // The argument that entry_points.inc declares so, or null: Find<CUstream>("CUstream stream").
  template <class T>
  const T* Find(std::string_view declaration) const {
    return static_cast<const T*>(FindValue(declaration));
  }

  // The members of a JSON object, each with a comma after it. After a success, a pointer shows
  // what it points to, and an array its first elements.
  std::string ArgumentsAsJson(bool succeeded) const;

  // Each is null if this revision has none.
  const Argument* ArgumentNamed(std::string_view name) const;
  const Argument* DeviceArgument() const;

  // The ordinal that DeviceArgument holds, if it holds one.
  std::optional<CUdevice> NamedDevice() const;

 private:
  const void* FindValue(std::string_view declaration) const;
  std::string DecodeAfterSuccess(std::string_view name, const Argument& argument) const;

  Callee callee_;
  const char* symbol_;
  const char* parameters_;  // "(CUdeviceptr* address, size_t size)"
  ArrayView<Argument> arguments_;
};

}  // namespace internal

// A call of IDriver. It has symbol(), Find() and ArgumentsAsJson() from its base.
class Invocation : public internal::AnyCall {
 public:
  Invocation(EntryPoint entry, const char* symbol, const char* parameters,
             internal::ArrayView<internal::Argument> arguments)
      : AnyCall(internal::CalleeOf(entry), symbol, parameters, arguments), entry_(entry) {}

  EntryPoint entry() const { return entry_; }

 private:
  EntryPoint entry_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_INVOCATION_H_
