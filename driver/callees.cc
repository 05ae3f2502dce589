#include "cuseam/driver/callees.h"

#include <utility>

namespace cuseam::internal {
namespace {

using enum ApiLibrary;
using enum HandleKind;

// Spelled out, so that the driver's library builds without nvml.h and nccl.h.
enum {
#define CUSEAM_NCCL_ERROR(code, name, description) name = code,
#include "cuseam/driver/nccl_errors.inc"
#define CUSEAM_NVML_ERROR(code, name, description) name = code,
#include "cuseam/driver/nvml_errors.inc"
};

constexpr CalleeFacts kFacts[] = {
#define CUSEAM_CALLEE(in, function, ...) {.library = in, .name = #function, __VA_ARGS__},
#define CUSEAM_OTHER_NAME(revision, name)
#include "cuseam/driver/callees.inc"
};

constexpr std::pair<const char*, Callee> kOtherNames[] = {
#define CUSEAM_CALLEE(...)
#define CUSEAM_OTHER_NAME(revision, name) {#revision, Callee::k_##name},
#include "cuseam/driver/callees.inc"
};

// In the order of EntryPoint.
constexpr Callee kCalleesOfIDriver[] = {
#define CUSEAM_ROW(method, name, ...) Callee::k_##name,
#define CUSEAM_STREAM_ROW(method, name, ...) Callee::k_##name,
#include "cuseam/driver/entry_points.inc"
};

}  // namespace

const CalleeFacts& FactsOf(Callee callee) { return kFacts[static_cast<std::size_t>(callee)]; }

std::optional<Callee> FindCallee(std::string_view name) {
  for (const CalleeFacts& facts : kFacts) {
    if (facts.name == name) return static_cast<Callee>(&facts - kFacts);
  }
  for (const auto& [revision, callee] : kOtherNames) {
    if (revision == name) return callee;
  }
  return std::nullopt;
}

Callee CalleeOf(EntryPoint entry) { return kCalleesOfIDriver[static_cast<std::size_t>(entry)]; }

std::optional<Callee> CalleeOf(const FaultRule& rule) {
  return rule.function.empty() ? CalleeOf(rule.entry) : FindCallee(rule.function);
}

void SetCallee(FaultRule& rule, Callee callee) {
  for (const Callee& row : kCalleesOfIDriver) {
    if (row != callee) continue;
    rule.entry = static_cast<EntryPoint>(&row - kCalleesOfIDriver);
    rule.function = {};
    return;
  }
  rule.function = FactsOf(callee).name;
}

}  // namespace cuseam::internal
