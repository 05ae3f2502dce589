#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json NullIfEmpty(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json ToJson(const std::optional<OnGpu>& on_gpu) {
  if (!on_gpu) return nullptr;
  return {{"driver", FormatVersion(on_gpu->driver)}, {"any_runtime", on_gpu->any_runtime}};
}

Json ToJson(const MemoryAccess& access) {
  return {{"kind", access.kind},     {"by", access.by},   {"thread", NullIfEmpty(access.thread)},
          {"stream", access.stream}, {"gpu", access.gpu}, {"line", NullIfEmpty(access.line)}};
}

Json RacesOf(const Report& report) {
  Json races = Json::array();
  for (const Race& race : report.races) {
    races.push_back({{"first", ToJson(race.first)},
                     {"second", ToJson(race.second)},
                     {"memory", race.memory},
                     {"missing", race.missing},
                     {"count", race.count}});
  }
  return races;
}

Json UninitializedUsesOf(const Report& report) {
  Json uses = Json::array();
  for (const UninitializedUse& it : report.uninitialized) {
    uses.push_back({{"use", ToJson(it.use)},
                    {"memory", it.memory},
                    {"origin", it.origin},
                    {"count", it.count}});
  }
  return uses;
}

Json ToJson(const Outcome& outcome) {
  Json tests = Json::array();
  for (const TestResult& test : outcome.tests) {
    tests.push_back({{"name", test.name},
                     {"result", NameOf(test.verdict)},
                     {"seconds", test.seconds},
                     {"message", test.message},
                     {"failure", test.failure}});
  }
  const int status = outcome.wait_status;
  const bool has_exited = outcome.was_run && WIFEXITED(status);
  return {{"driver", outcome.driver},
          {"result", NameOf(outcome.verdict)},
          {"too_old", outcome.is_too_old},
          {"cause", outcome.cause()},
          {"exit_code", has_exited ? Json(WEXITSTATUS(status)) : Json()},
          {"signal", WIFSIGNALED(status) ? Json(SignalName(WTERMSIG(status))) : Json()},
          {"timed_out", outcome.timed_out_after.has_value()},
          {"seconds", outcome.seconds},
          {"skipped_kernels", outcome.run.report.skipped_kernels},
          {"host_operators", outcome.run.report.host_operators},
          {"unmodelled", outcome.run.report.unmodelled},
          {"incomplete", outcome.run.report.incomplete},
          {"races", RacesOf(outcome.run.report)},
          {"uninitialized", UninitializedUsesOf(outcome.run.report)},
          {"tests", tests},
          {"stdout", outcome.output},
          {"stderr", outcome.errors}};
}

}  // namespace

std::string FormatJson(const MatrixResult& result) {
  Json runs = Json::array();
  for (const Outcome& outcome : result.outcomes) runs.push_back(ToJson(outcome));
  return Dump({{"format", kMatrixReportFormat},
               {"command", result.command},
               {"gpus", result.gpus},
               {"on_gpu", ToJson(result.on_gpu)},
               {"min_driver", NullIfEmpty(result.min_driver.value_or(""))},
               {"passed", result.Count(Verdict::kPassed)},
               {"failed", result.Count(Verdict::kFailed)},
               {"skipped", result.Count(Verdict::kSkipped)},
               {"too_old", result.CountTooOld()},
               {"runs", runs}});
}

std::string FormatJson(const MachineDescription& machine, const std::optional<OnGpu>& on_gpu,
                       const Report& report) {
  Json leaks = Json::array();
  for (const Leak& leak : report.leaks) {
    leaks.push_back({{"kind", leak.kind},
                     {"handle", internal::Hex(leak.handle)},
                     {"size", leak.size},
                     {"call", leak.call},
                     {"occurrence", leak.occurrence},
                     {"pid", leak.process},
                     {"rank", leak.rank ? Json(*leak.rank) : Json()},
                     {"caller", NullIfEmpty(leak.caller)},
                     {"caller_line", NullIfEmpty(leak.caller_line)}});
  }
  return Dump({{"format", kRunReportFormat},
               {"driver", FormatDriver(machine)},
               {"gpus", on_gpu ? on_gpu->gpus : FormatGpus(machine)},
               {"on_gpu", ToJson(on_gpu)},
               {"schedule", FormatSchedule(machine)},
               {"clean", report.clean()},
               {"leaks", leaks},
               {"misuse", report.misuse},
               {"hangs", report.hangs},
               {"races", RacesOf(report)},
               {"uninitialized", UninitializedUsesOf(report)},
               {"unmodelled", report.unmodelled},
               {"skipped_kernels", report.skipped_kernels},
               {"host_operators", report.host_operators},
               {"incomplete", report.incomplete},
               {"unfired_rules", report.unfired_rules}});
}

}  // namespace cuseam::cli
