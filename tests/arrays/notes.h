// Seeded data, and ways to put many outcomes in one note.

#ifndef CUSEAM_TESTS_ARRAYS_NOTES_H_
#define CUSEAM_TESTS_ARRAYS_NOTES_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "cuseam/tests/support/transcript.h"

namespace cuseam::test {

using Bytes = std::vector<unsigned char>;

inline Bytes Noise(std::size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  return bytes;
}

// FNV-1a
template <class T>
std::string Digest(const std::vector<T>& values) {
  std::uint32_t hash = 2166136261;
  const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
  for (std::size_t i = 0; i < values.size() * sizeof(T); ++i) hash = (hash ^ bytes[i]) * 16777619;
  return "#" + std::to_string(hash);
}

template <class... Numbers>
std::string List(Numbers... numbers) {
  return ((" " + std::to_string(numbers)) + ...);
}

template <class... Texts>
std::string Joined(const Texts&... texts) {
  return (std::string() + ... + texts);
}

// Whether a getter gave back every byte of a structure, the reserved ones too.
template <class T>
bool SameBytes(const T& first, const T& second, std::size_t size = sizeof(T)) {
  return std::memcmp(reinterpret_cast<const char*>(&first), reinterpret_cast<const char*>(&second),
                     size) == 0;
}

inline void Note(const std::string& what, const std::string& outcome) {
  Note(what.c_str(), outcome);
}

// Gives an enumeration a value that it may not have.
template <class Enum>
void Force(Enum& field, int value) {
  std::memcpy(&field, &value, sizeof field);
}

// An output that shows which of its fields a call has written.
template <class T>
T Unwritten() {
  T value;
  std::memset(&value, 0x01, sizeof value);
  return value;
}

// Notes what `attempt` gives for `it`, which is a copy of `base` with the changes made.
#define WITH(...)                   \
  Observe(#__VA_ARGS__, [&] {       \
    auto it = base;                 \
    static_cast<void>(__VA_ARGS__); \
    return attempt(it);             \
  })

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_ARRAYS_NOTES_H_
