#include "cuseam/driver/library_errors.h"

#include <climits>
#include <vector>

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/text.h"

namespace cuseam::internal {
namespace {

constexpr ErrorText kRuntimeErrors[] = {
#include "cuseam/driver/runtime_errors.inc"
};

constexpr ErrorText kNvmlErrors[] = {
#define CUSEAM_NVML_ERROR(code, name, description) {code, 0, #name, description},
#include "cuseam/driver/nvml_errors.inc"
};

constexpr ErrorText kNcclErrors[] = {
#define CUSEAM_NCCL_ERROR(code, name, description) {code, 0, #name, description},
#include "cuseam/driver/nccl_errors.inc"
};

struct Spelling {
  std::string_view prefix;  // Folded.
  const char* example;
};

// In the order of ApiLibrary.
constexpr Spelling kSpellings[] = {
    {"cuda_error_", "a CUresult, such as 2 or OUT_OF_MEMORY"},
    {"nvml_error_", "an nvmlReturn_t, such as 15 or GPU_IS_LOST"},
    {"cudaerror", "a cudaError_t, such as 2 or cudaErrorMemoryAllocation"},
    {"nccl", "an ncclResult_t, such as 2 or ncclSystemError"},
};

std::string_view WithoutPrefix(ApiLibrary library, std::string_view name) {
  const std::string_view prefix = kSpellings[static_cast<int>(library)].prefix;
  return Fold(name).starts_with(prefix) ? name.substr(prefix.size()) : name;
}

std::vector<ErrorText> ErrorsOf(ApiLibrary library) {
  if (library == ApiLibrary::kNvml) return {std::begin(kNvmlErrors), std::end(kNvmlErrors)};
  if (library == ApiLibrary::kNccl) return {std::begin(kNcclErrors), std::end(kNcclErrors)};
  if (library == ApiLibrary::kRuntime)
    return {std::begin(kRuntimeErrors), std::end(kRuntimeErrors)};
  std::vector<ErrorText> errors;
  for (const ResultCode& known : ResultCodes())
    errors.push_back({known.code, known.first_driver, known.name, known.description});
  return errors;
}

}  // namespace

// A later row for the same code replaces an earlier one.
const ErrorText* FindRuntimeError(int code, int release) {
  const ErrorText* found = nullptr;
  for (const ErrorText& text : kRuntimeErrors) {
    if (text.code == code && text.first_release <= release) found = &text;
  }
  return found;
}

const ErrorText* FindNvmlError(int code) {
  for (const ErrorText& text : kNvmlErrors) {
    if (text.code == code) return &text;
  }
  return nullptr;
}

const ErrorText* FindNcclError(int code) {
  for (const ErrorText& text : kNcclErrors) {
    if (text.code == code) return &text;
  }
  return nullptr;
}

std::string NameOfError(ApiLibrary library, CUresult code) {
  if (library == ApiLibrary::kCuda) return ResultName(code);
  const ErrorText* known = library == ApiLibrary::kNvml   ? FindNvmlError(code)
                           : library == ApiLibrary::kNccl ? FindNcclError(code)
                                                          : FindRuntimeError(code, INT_MAX);
  return known != nullptr ? known->name : std::to_string(code);
}

std::string ShortNameOfError(ApiLibrary library, CUresult code) {
  const std::string name = NameOfError(library, code);
  const bool is_one_word = library == ApiLibrary::kRuntime || library == ApiLibrary::kNccl;
  return std::string(is_one_word ? name : WithoutPrefix(library, name));
}

Result<CUresult> ParseError(ApiLibrary library, std::string_view text) {
  const std::string folded(WithoutPrefix(library, Fold(text)));
  std::vector<std::string_view> names;
  for (const ErrorText& known : ErrorsOf(library)) {
    names.push_back(WithoutPrefix(library, known.name));
    if (folded == Fold(names.back()) || folded == std::to_string(known.code))
      return static_cast<CUresult>(known.code);
  }
  if (library == ApiLibrary::kRuntime) {
    Result<CUresult> shared = ParseError(ApiLibrary::kCuda, text);
    if (shared && FindRuntimeError(*shared, INT_MAX) != nullptr) return shared;
  }
  std::string hint = SuggestNearest(folded, names);
  if (hint.empty()) hint = std::string(". Give ") + kSpellings[static_cast<int>(library)].example;
  return BadArgument("unknown error " + Quote(text) + hint);
}

}  // namespace cuseam::internal
