// Checking NVML's arguments, and writing its results.
#ifndef CUSEAM_FAKE_DRIVER_NVML_ARGUMENTS_H_
#define CUSEAM_FAKE_DRIVER_NVML_ARGUMENTS_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "cuseam/driver/nvml_compat.h"

namespace cuseam::nvml {

struct Failure {
  nvmlReturn_t code;
  const char* reason;  // Null for an answer that is no refusal.
};

inline void Require(bool holds, nvmlReturn_t otherwise, const char* reason) {
  if (!holds) throw Failure{otherwise, reason};
}

inline void Require(bool holds, const char* reason) {
  Require(holds, NVML_ERROR_INVALID_ARGUMENT, reason);
}

inline void RequireBelow(unsigned value, unsigned limit, const char* reason) {
  Require(value < limit, reason);
}

template <class... T>
void RequireOutput(T*... outputs) {
  Require(((outputs != nullptr) && ...), "the pointer for a result is null");
}

template <class T, class Value>
void Write(T* output, const Value& value) {
  RequireOutput(output);
  *output = static_cast<T>(value);
}

// For a structure of layouts.h.
template <class Layout>
void WriteAs(void* output, const Layout& value) {
  Write(static_cast<Layout*>(output), value);
}

inline void WriteText(char* output, unsigned room, std::string_view text) {
  RequireOutput(output);
  Require(text.size() < room, NVML_ERROR_INSUFFICIENT_SIZE, "the buffer is too short for the text");
  *std::ranges::copy(text, output).out = '\0';
}

// `count` gives the room in `output`, and receives the number of values even if they do not fit.
template <class T>
void WriteList(unsigned* count, T* output, const std::vector<T>& values) {
  Require(count != nullptr, "the pointer to the count is null");
  const unsigned room = std::exchange(*count, values.size());
  // With no room at all, the caller is asking how many there are.
  Require(room >= values.size(), NVML_ERROR_INSUFFICIENT_SIZE,
          room > 0 ? "the array is too short" : nullptr);
  for (const T& value : values) Write(output++, value);
}

// A versioned structure begins with its size and revision, and both must match.
constexpr unsigned VersionOf(std::size_t size, unsigned revision) {
  return static_cast<unsigned>(size) | revision << 24;
}

inline unsigned VersionIn(const void* versioned) {
  Require(versioned != nullptr, "the pointer to the structure is null");
  return *static_cast<const unsigned*>(versioned);
}

inline void RequireVersion(const void* versioned, unsigned version) {
  Require(VersionIn(versioned) == version, NVML_ERROR_ARGUMENT_VERSION_MISMATCH,
          "this release does not take the structure's version");
}

// The caller's structure, which must be the first revision of `Layout`.
template <class Layout, class T>
auto& Versioned(T* versioned) {
  RequireVersion(versioned, VersionOf(sizeof(Layout), 1));
  return *reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Layout, Layout>*>(
      versioned);
}

// Writes all but the version.
template <class Layout>
void WriteVersioned(void* versioned, Layout value) {
  value.version = Versioned<Layout>(versioned).version;
  WriteAs(versioned, value);
}

}  // namespace cuseam::nvml

#endif  // CUSEAM_FAKE_DRIVER_NVML_ARGUMENTS_H_
