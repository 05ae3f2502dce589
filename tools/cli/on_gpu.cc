#include "cuseam/tools/cli/on_gpu.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <ranges>
#include <sstream>

#include "cuseam/driver/check.h"
#include "cuseam/driver/descriptor.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/profiles/machine_file.h"

namespace cuseam::cli {
namespace {

constexpr char kNeedsTheModel[] = " needs the fake's model, and so does not go with --on-gpu";

// What the child tells its parent.
struct Sighting {
  int driver = 0;  // 0 if the text is an error, and not the GPUs.
  char text[2048] = "the driver crashed as it started";
};

Result<OnGpu> AskDriver() {
  CUSEAM_ASSIGN_OR_RETURN(const std::unique_ptr<IDriver> driver, RealDriver::Open());
  CUSEAM_RETURN_IF_ERROR(CheckDevice(*driver, 0));
  int count = 0;
  CUSEAM_RETURN_IF_ERROR(CUSEAM_CALL(*driver, DeviceGetCount, &count));
  std::map<std::string, int> kinds;
  for (int device = 0; device < count; ++device) {
    char name[256] = {};
    CUSEAM_RETURN_IF_ERROR(CUSEAM_CALL(*driver, DeviceGetName, name, sizeof name, device));
    ++kinds[name];
  }
  std::vector<std::string> gpus;
  gpus.reserve(kinds.size());
  for (const auto& [name, number] : kinds) gpus.push_back(std::to_string(number) + "x" + name);
  return OnGpu{driver->Version(), internal::Join(gpus, ",")};
}

[[noreturn]] void ReportDriver(int to_parent) {
  const Result<OnGpu> found = AskDriver();
  Sighting sighting{found ? found->driver : 0, ""};
  (found ? found->gpus : found.error().message).copy(sighting.text, sizeof sighting.text - 1);
  _exit(write(to_parent, &sighting, sizeof sighting) > 0 ? 0 : 1);
}

tl::unexpected<Error> NoGpu(const std::string& reason) {
  return BadArgument("--on-gpu found no GPU to use: " + reason);
}

}  // namespace

Result<> OnGpu::CheckCanBe(const Release& release) const {
  if (release.version <= driver) return {};
  return BadArgument(release.name() + " is newer than this machine's driver, " +
                     FormatVersion(driver));
}

Result<Release> OnGpu::Newest() const {
  for (const Release& release : std::views::reverse(Releases())) {
    if (release.version <= driver) return release;
  }
  return tl::unexpected(CheckCanBe(Releases().front()).error());
}

std::string OnGpu::ToString() const {
  return std::to_string(driver) + (any_runtime ? " 1 " : " 0 ") + gpus;
}

OnGpu OnGpu::Parse(const std::string& text) {
  OnGpu on_gpu;
  std::istringstream words(text);
  std::getline(words >> on_gpu.driver >> on_gpu.any_runtime >> std::ws, on_gpu.gpus);
  return on_gpu;
}

Result<OnGpu> FindGpu(bool any_runtime) {
#ifndef __x86_64__
  return BadArgument("--on-gpu works only on x86-64");
#endif
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return NoGpu(std::strerror(errno));
  const internal::Descriptor from_child(ends[0]);
  internal::Descriptor to_parent(ends[1]);
  const pid_t child = fork();
  if (child < 0) return NoGpu(std::strerror(errno));
  if (child == 0) ReportDriver(to_parent.get());
  to_parent = internal::Descriptor();
  Sighting sighting;
  while (read(from_child.get(), &sighting, sizeof sighting) < 0 && errno == EINTR) continue;
  waitpid(child, nullptr, 0);
  if (sighting.driver == 0) return NoGpu(sighting.text);
  return OnGpu{sighting.driver, sighting.text, any_runtime};
}

Result<> CheckOptionOnGpu(std::string_view key) {
  constexpr std::string_view kTaken[] = {"driver", "nvml", "hide", "fail", "timeout"};
  if (std::ranges::count(kTaken, key) > 0) return {};
  return BadArgument("--" + std::string(key) + kNeedsTheModel);
}

// By what it keeps, so that a setting which is added later is refused until it is named here.
Result<> CheckMachineOnGpu(const MachineDescription& machine) {
  if (!machine.lost_gpus.empty())
    return BadArgument("the fault " + machine.lost_gpus.front().ToString() + kNeedsTheModel);
  MachineDescription kept;
  kept.release = machine.release;
  kept.nvml = machine.nvml;
  kept.hidden = machine.hidden;
  kept.faults = machine.faults;
  kept.timeout_seconds = machine.timeout_seconds;
  const std::vector<std::string> allowed = internal::Split(FormatMachineFile(kept), '\n');
  for (const std::string& line : internal::Split(FormatMachineFile(machine), '\n')) {
    if (std::ranges::count(allowed, line) == 0)
      return BadArgument("'" + line + "'" + kNeedsTheModel);
  }
  return {};
}

}  // namespace cuseam::cli
