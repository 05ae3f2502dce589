#include "cuseam/fake_driver/harness/lookup.h"

#include <exception>

#include "cuseam/driver/json_string.h"
#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/trace_file.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/base/lifetime.h"
#include "cuseam/fake_driver/base/standard_error.h"
#include "cuseam/fake_driver/harness/gate.h"
#include "cuseam/fake_driver/profiles/behaviours.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {
namespace {

void RecordLookup(const LiveMachine& live_machine, const LookupRequest& request,
                  const internal::Export* found, CUresult result) noexcept {
  using internal::JsonString;
  try {
    if (found != nullptr) live_machine.lookups->Found(found->symbol);
    if (found == nullptr) live_machine.lookups->Missed(NoteKind::kLookupFailed, request.name);
    if (live_machine.trace == nullptr) return;
    internal::TraceWriter(live_machine.trace)
        .OnThread("cuGetProcAddress",
                  R"("name":)" + JsonString(request.name) + R"(,"version":)" +
                      std::to_string(request.version) + R"(,"flags":)" +
                      std::to_string(request.flags) + R"(,"revision":)" +
                      (found != nullptr ? JsonString(found->symbol) : "null") + R"(,"result":)" +
                      JsonString(ResultName(result)),
                  internal::TraceWriter::Clock::now());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the note is only a hint.
  }
}

}  // namespace

CUresult LookUp(const LiveMachine& live_machine, void* const* addresses,
                const LookupRequest& request) {
  void* function = nullptr;
  LookupRequest own = request;
  if (own.function != nullptr) own.function = &function;
  const CUresult result = LookUpWithStatus(live_machine, addresses, own, nullptr);
  if (result != CUDA_SUCCESS) return result;
  if (function == nullptr) return CUDA_ERROR_NOT_FOUND;
  *request.function = function;
  return CUDA_SUCCESS;
}

CUresult LookUpWithStatus(const LiveMachine& live_machine, void* const* addresses,
                          const LookupRequest& request, CUdriverProcAddressQueryResult* status) {
  constexpr cuuint64_t kPerThread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  const int driver = live_machine.description.release.version;
  if (HasShutDown()) return CUDA_ERROR_DEINITIALIZED;
  if (request.name == nullptr || request.function == nullptr) {
    Attempt([&] {
      const std::string misuse = "cuGetProcAddress was given a null pointer";
      live_machine.journal.Append(NoteKind::kMisuse, misuse);
      Say(misuse + " (a real driver crashes)");
    });
    return CUDA_ERROR_INVALID_VALUE;
  }
  if (request.flags > (CU_GET_PROC_ADDRESS_LEGACY_STREAM | kPerThread) ||
      (behaviour::kLookupRefusesANewerVersion.IsIn(driver) && request.version > driver)) {
    RecordLookup(live_machine, request, nullptr, CUDA_ERROR_INVALID_VALUE);
    return CUDA_ERROR_INVALID_VALUE;
  }

  const StreamMode mode =
      (request.flags & kPerThread) != 0 ? StreamMode::kPerThread : StreamMode::kLegacy;
  internal::Selection selection =
      internal::SelectExport(driver, request.name, request.version, mode);
  if (IsHidden(live_machine.description, request.name)) {
    selection = {nullptr, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND};
  }
  RecordLookup(live_machine, request, selection.selected, CUDA_SUCCESS);
  *request.function = selection.selected != nullptr
                          ? addresses[selection.selected - internal::Exports().data()]
                          : nullptr;
  SetIfWanted(status, selection.status);
  return CUDA_SUCCESS;
}

}  // namespace cuseam::model
