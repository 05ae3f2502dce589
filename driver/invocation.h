// One call of any entry point, for code that treats them all alike.

#ifndef CUSEAM_DRIVER_INVOCATION_H_
#define CUSEAM_DRIVER_INVOCATION_H_

#include <array>
#include <cstdint>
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
std::string Decode(const CUmemAccessDesc& grant);
std::string Decode(const CUmulticastObjectProp& properties);
std::string Decode(const CUDA_MEMCPY2D& copy);
std::string Decode(const CUlaunchConfig& config);
std::string Decode(const CUdevResource& resource);

template <class T, class... Known>
inline constexpr bool kIsOneOf = (std::is_same_v<std::remove_const_t<T>, Known> || ...);

template <class T>
inline constexpr bool kIsDecodable =
    kIsOneOf<T, CUmemLocation, CUmemAllocationProp, CUmemAccessDesc, CUmulticastObjectProp,
             CUDA_MEMCPY2D, CUlaunchConfig, CUdevResource>;

// Only a call that succeeded has shown that its pointers can be followed.
template <class T>
std::string DecodeAs(const void* stored, bool follow) {
  const T& value = *static_cast<const T*>(stored);
  if constexpr (std::is_pointer_v<T>) {
    using Target = std::remove_const_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_same_v<T, const char*>) {
      if (value != nullptr) return Decode(value);
    } else if constexpr ((std::is_scalar_v<Target> && !std::is_same_v<Target, char>) ||
                         kIsDecodable<Target>) {
      if (follow && value != nullptr) return DecodeAs<Target>(value, false);
    }
    return Decode(reinterpret_cast<const void*>(value));
  } else if constexpr (std::is_same_v<T, CUdeviceptr>) {
    return Decode(reinterpret_cast<const void*>(value));
  } else if constexpr (std::is_unsigned_v<T>) {
    return Decode(std::uint64_t{value});
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return Decode(static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<T, float> || kIsDecodable<T>) {
    return Decode(value);
  } else {
    return "\"opaque\"";
  }
}

struct Argument {
  const void* value;
  std::string (*decode)(const void* value, bool follow);
};

template <class... T>
std::array<Argument, sizeof...(T)> PackArguments(const T&... values) {
  return {Argument{&values, DecodeAs<T>}...};
}

}  // namespace internal

// It refers to the caller's arguments, so it lasts only as long as the call.
class Invocation {
 public:
  Invocation(EntryPoint entry, const char* symbol, const char* parameters,
             internal::ArrayView<internal::Argument> arguments)
      : entry_(entry), symbol_(symbol), parameters_(parameters), arguments_(arguments) {}

  EntryPoint entry() const { return entry_; }

  // The export, which names the ABI revision: "cuMemAlloc_v2".
  const char* symbol() const { return symbol_; }

  // The argument that entry_points.inc declares so, or null: Find<CUstream>("CUstream stream").
  template <class T>
  const T* Find(std::string_view declaration) const {
    return static_cast<const T*>(FindValue(declaration));
  }

  // The members of a JSON object, each with a comma after it. After a success, a pointer shows
  // what it points to.
  std::string ArgumentsAsJson(bool succeeded) const;

 private:
  const void* FindValue(std::string_view declaration) const;

  EntryPoint entry_;
  const char* symbol_;
  const char* parameters_;  // "(CUdeviceptr* address, size_t size)"
  internal::ArrayView<internal::Argument> arguments_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_INVOCATION_H_
