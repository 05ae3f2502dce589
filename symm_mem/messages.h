// Internal: what ranks send each other. They share one build of this library.

#ifndef CUSEAM_SYMM_MEM_MESSAGES_H_
#define CUSEAM_SYMM_MEM_MESSAGES_H_

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "cuseam/driver/result.h"

namespace cuseam::symm {

template <class T>
std::string Encode(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would be sent");
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
std::optional<T> Decode(std::string_view bytes) {
  if (bytes.size() != sizeof(T)) return std::nullopt;
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::string EncodeError(const Error& error);
std::optional<Error> DecodeError(std::string_view bytes);

// As its peers are to hear of it.
Error BlameRank(int rank, Error error);

Result<> CheckRankAndSize(int rank, int size);

}  // namespace cuseam::symm

#endif  // CUSEAM_SYMM_MEM_MESSAGES_H_
