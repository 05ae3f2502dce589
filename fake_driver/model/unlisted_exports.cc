#include <algorithm>

#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {
namespace {

// CUDA 3.2 widened device addresses, and gave every function that takes one a second revision.
bool TakesNarrowAddresses(const internal::Export& function) {
  const auto is_the_wide_revision = [](const internal::Export& revision) {
    return revision.version == Context::kCurrentApi;
  };
  return function.version < static_cast<int>(Context::kCurrentApi) &&
         std::ranges::any_of(internal::RevisionsOf(function.name), is_the_wide_revision);
}

}  // namespace

void UnlistedExport(Call& call) {
  const internal::Export* function = internal::FindExport(call.name());
  if (function != nullptr && TakesNarrowAddresses(*function)) {
    Require(CurrentContext(call)->api_version == Context::kNarrowApi, CUDA_ERROR_INVALID_CONTEXT,
            "this first revision takes 32-bit addresses, and the context has 64-bit ones; use the "
            "_v2 call");
  }
  call.NotModelled("");
}

}  // namespace cuseam::model
