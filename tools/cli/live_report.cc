#include "cuseam/tools/cli/live_report.h"

#include <cstdlib>
#include <optional>

#include "cuseam/fake_driver/abi/environment.h"
#include "cuseam/fake_driver/abi/run_finder.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/harness/run_record.h"
#include "cuseam/fake_driver/profiles/machine_file.h"
#include "cuseam/tools/cli/reports.h"

namespace cuseam::cli {
namespace {

std::string ValueOf(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

// A run on the fake clears the mask's variable, so a mask is always the inner run.
bool IsUnderMask() { return !ValueOf(abi::kMaskVariable).empty(); }

std::string OfInnermostRun(const std::string& variable) {
  return ValueOf(IsUnderMask() ? variable + abi::kOfMask : variable);
}

internal::Descriptor FindFileOfRun() {
  const auto run = abi::RunAddress::Parse(OfInnermostRun(abi::kRunVariable));
  return run ? abi::FindSharedFile(*run, OfInnermostRun(abi::kCore.variable))
             : internal::Descriptor();
}

}  // namespace

Result<std::string> LiveReport() {
  if (OfInnermostRun(abi::kRunVariable).empty())
    return BadArgument("this process is not under 'cuseam run', so there is no machine");
  CUSEAM_ASSIGN_OR_RETURN(
      const MachineDescription machine,
      ParseMachineFile(OfInnermostRun(abi::kMachineVariable), abi::kMachineVariable));
  CUSEAM_ASSIGN_OR_RETURN(const model::SharedFile file, model::SharedFile::Find(FindFileOfRun));
  std::optional<OnGpu> on_gpu;
  if (IsUnderMask()) on_gpu = OnGpu::Parse(ValueOf(kOnGpuVariable));
  try {
    return FormatJson(machine, on_gpu, model::ReadRun(machine, file, model::Journal(file)).report);
  } catch (const model::Failure& failure) {
    return BadArgument(failure.reason);
  }
}

}  // namespace cuseam::cli
