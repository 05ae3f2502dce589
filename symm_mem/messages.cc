#include "cuseam/symm_mem/messages.h"

#include "cuseam/symm_mem/kernels/parameters.h"

namespace cuseam::symm {
namespace {

struct ErrorHeader {
  ErrorKind kind;
  int code;
  int needed_version;
  int actual_version;
};

}  // namespace

std::string EncodeError(const Error& error) {
  constexpr std::size_t kLongestText = 2000;
  return Encode(ErrorHeader{error.kind, error.code, error.needed_version, error.actual_version}) +
         error.message.substr(0, kLongestText);
}

std::optional<Error> DecodeError(std::string_view bytes) {
  const auto header = Decode<ErrorHeader>(bytes.substr(0, sizeof(ErrorHeader)));
  if (!header || header->kind < ErrorKind() || header->kind > ErrorKind::kPeerFailed ||
      header->code <= 0 || header->code > CUDA_ERROR_UNKNOWN) {
    return std::nullopt;
  }
  return Error{.kind = header->kind,
               .code = static_cast<CUresult>(header->code),
               .message = std::string(bytes.substr(sizeof(ErrorHeader))),
               .needed_version = header->needed_version,
               .actual_version = header->actual_version};
}

Error BlameRank(int rank, Error error) {
  error.message = "rank " + std::to_string(rank) + ": " + error.message;
  return error;
}

Result<> CheckRankAndSize(int rank, int size) {
  if (size < 1 || size > kMostRanks) {
    return BadArgument("asked for " + std::to_string(size) + " ranks; a group has 1 to " +
                       std::to_string(kMostRanks));
  }
  if (rank >= 0 && rank < size) return {};
  return BadArgument("asked for rank " + std::to_string(rank) + "; the ranks are 0 to " +
                     std::to_string(size - 1));
}

}  // namespace cuseam::symm
