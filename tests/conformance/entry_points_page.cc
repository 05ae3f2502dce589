// Prints docs/entry-points.md. With --check, fails unless that file is up to date.

#include <iostream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <string>

#include "cuseam/driver/text.h"
#include "cuseam/driver/version.h"
#include "cuseam/fake_driver/model/dispatcher.h"
#include "cuseam/fake_driver/nvml/dispatcher.h"
#include "cuseam/fake_driver/profiles/exports.h"
#include "cuseam/tests/support/processes.h"

namespace cuseam {
namespace {

constexpr char kCommand[] =
    "tools/bazel run //tests/conformance:entry_points_page >docs/entry-points.md";

constexpr char kIntroduction[] = R"(
| Mark | Meaning |
|---|---|
| checked on hardware | A call of it succeeded on a GPU, in a test that the fake also passes |
| modelled | No recording names a call of it that succeeded, although a scene may make one through a helper |
| not modelled | It is exported, returns "not supported" and names itself on standard error. The reason is [below](#left-out), or [with NVML](nvml.md) |

A libcuda name stands for all of its revisions, and the mark is that of the one in `IDriver`, if any is.
[Fidelity](fidelity.md) lists the known differences.

| Library | Functions | Checked on hardware | Otherwise modelled | Not modelled |
|---|---|---|---|---|
)";

// Functions of the runtime whose result does not say whether they succeeded.
constexpr const char* kWithoutAStatus[] = {"cudaCreateChannelDesc", "cudaGetErrorName",
                                           "cudaGetErrorString", "cudaGetLastError",
                                           "cudaPeekAtLastError"};

struct Exclusion {
  const char* subject;
  const char* names;  // A regular expression, for part of a name.
  const char* reason;
};

// Any other function of libcuda or libcudart that is not modelled fails the page.
constexpr Exclusion kExclusions[] = {
    {"Graphics and video", "GL|Graphics|VDPAU|Cig$",
     "They share objects with OpenGL, EGL, VDPAU or another graphics driver"},
    {"External memory and semaphores", "External|NvSciSync",
     "Their handles come from Vulkan, Direct3D or NvSci"},
    {"Checkpoints", "Checkpoint", "They save and restore the real driver's state"},
    {"Core dumps", "Coredump",
     "A dump holds a real GPU's machine code and registers. The fake [reports a "
     "fault](kernels.md#faults) itself"},
    {"Deprecated launches",
     "^cuLaunch(Grid|GridAsync)?$|^cuParamSet|^cuFuncSet(BlockShape|SharedSize)$|MultiDevice$",
     "`cuLaunchKernel` and `cuLaunchCooperativeKernel` replaced them"},
    {"Texture and surface references", "TexRef|SurfRef",
     "CUDA 12 removed them from the language, in favour of [objects](textures.md)"},
    {"Private tables", "ExportTable|GpuCodeIsaVersion", "NVIDIA does not document them"},
    {"Profiler set-up", "ProfilerInitialize",
     "It is deprecated, and configured a profiler that CUDA no longer has"},
    {"New since 13.2",
     "LogicalEndpoint|Clique|FabricCluster|FabricCpy|Recapture|LocationInfo|AllocationClass|"
     "Subgrid",
     "No driver that has them was at hand, and a guess could give a false pass"},
};

using FirstDrivers = std::map<std::string_view, int>;

using Names = std::set<std::string, std::less<>>;

// Scenes that a GPU played. A line has the scene, an expression and its outcome.
constexpr const char* kRecordings[] = {
    "tests/arrays/recordings/driver.tsv",     "tests/arrays/recordings/runtime-12.tsv",
    "tests/arrays/recordings/runtime-13.tsv", "tests/conformance/recordings/scenes.tsv",
    "tests/nvml/recordings/nvml.tsv",         "tests/runtime/recordings/runtime-12.tsv",
    "tests/runtime/recordings/runtime-13.tsv"};

constexpr const char* kArgumentTrials[] = {
    "tests/conformance/recordings/arguments-driver-on-13.2.tsv",
    "tests/conformance/recordings/arguments-runtime-12-on-13.2.tsv",
    "tests/conformance/recordings/arguments-runtime-13-on-13.2.tsv"};

Names CheckedOnHardware() {
  Names checked = {"cuGetProcAddress"};  // Every other call of the suite goes through it.
  std::istringstream calls(test::ReadFile("tests/conformance/recordings/checked-on-hardware.txt"));
  for (std::string name; calls >> name;) checked.insert(name);

  for (const char* path : kArgumentTrials) {
    for (const std::string& line : internal::Split(test::ReadFile(path), '\n')) {
      if (line.find("\tvalid: 0") == std::string::npos) continue;
      // A libcuda name stands for its revisions.
      checked.insert(line.substr(0, line.find_first_of(line.starts_with("cuda") ? "\t" : "_\t")));
    }
  }
  for (const char* path : kRecordings) {
    for (const std::string& line : internal::Split(test::ReadFile(path), '\n')) {
      const std::vector<std::string> columns = internal::Split(line, '\t');
      if (columns.size() != 3) continue;
      const std::string& outcome = columns[2];
      if (outcome == "0" || outcome.starts_with("0 "))
        checked.insert(columns[1].substr(0, columns[1].find_first_of("( ")));
      for (const std::string name : kWithoutAStatus) {
        if (columns[1].find(name + "(") != std::string::npos) checked.insert(name);
      }
    }
  }
  return checked;
}

void WriteTable(std::ostream& totals, std::ostream& page, const char* library,
                const FirstDrivers& exports, const std::set<std::string_view>& modelled) {
  constexpr const char* kMarks[] = {"checked on hardware", "modelled", "not modelled"};
  const Names checked = CheckedOnHardware();
  int counts[std::size(kMarks)] = {};
  page << "\n## " << library << "\n\n| Entry point | From | Mark |\n|---|---|---|\n";
  for (const auto& [name, first_driver] : exports) {
    const int mark = !modelled.contains(name) ? 2 : checked.contains(name) ? 0 : 1;
    ++counts[mark];
    page << "| `" << name << "` | " << FormatVersion(first_driver) << " | " << kMarks[mark]
         << " |\n";
  }
  totals << "| " << library << " | " << exports.size() << " |";
  for (const int count : counts) totals << " " << count << " |";
  totals << "\n";
}

// Throws if a function is neither modelled nor excluded.
void WriteExclusions(std::ostream& page, const std::vector<FirstDrivers>& libraries,
                     const std::set<std::string_view>& modelled) {
  std::set<std::string> left;
  for (const FirstDrivers& exports : libraries) {
    for (const auto& [name, first_driver] : exports) {
      if (!modelled.contains(name)) left.emplace(name);
    }
  }
  page << "\n## Left out\n\n| Of libcuda and libcudart | Functions | Reason |\n|---|---|---|\n";
  for (const Exclusion& exclusion : kExclusions) {
    const std::regex names(exclusion.names);
    const std::size_t count = std::erase_if(
        left, [&](const std::string& name) { return std::regex_search(name, names); });
    page << "| " << exclusion.subject << " | " << count << " | " << exclusion.reason << " |\n";
  }
  if (!left.empty())
    throw std::runtime_error("neither modelled nor left out for a reason: " +
                             internal::Join(std::vector(left.begin(), left.end()), ", "));
}

std::string Page() {
  FirstDrivers libcuda;
  FirstDrivers nvml;
  for (const internal::Export& function : internal::Exports()) {
    int& first = libcuda.emplace(function.name, function.first_driver).first->second;
    first = std::min(first, function.first_driver);
  }
  for (const internal::PlainExport& function : internal::NvmlExports()) {
    nvml.emplace(function.symbol, function.first_release);
  }
  FirstDrivers runtime;
  for (const internal::PlainExport& function : internal::RuntimeExports()) {
    if (function.symbol.starts_with("cuda") && function.symbol.find("_pt") == std::string::npos) {
      runtime.emplace(function.symbol, function.first_release);
    }
  }

  std::set<std::string_view> modelled = {
      "cuGetProcAddress",
      "nvmlErrorString",
#define CUSEAM_NVML_ROW(method, symbol, ...) #symbol,
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
#define CUSEAM_RUNTIME_ROW(symbol, ...) #symbol,
#include "cuseam/fake_driver/runtime/entry_points.inc"
#define CUSEAM_ROW(method, name, ...) #name,
#define CUSEAM_STREAM_ROW(method, name, ...) #name,
#include "cuseam/fake_driver/model/all_entry_points.inc"
  };
  modelled.insert(std::begin(kWithoutAStatus), std::end(kWithoutAStatus));

  std::ostringstream page;
  std::ostringstream tables;
  page << "# Entry points\n\n<!-- " << kCommand << " -->\n" << kIntroduction;
  WriteTable(page, tables, "libcuda", libcuda, modelled);
  WriteTable(page, tables, "NVML", nvml, modelled);
  WriteTable(page, tables, "libcudart", runtime, modelled);
  WriteExclusions(page, {libcuda, runtime}, modelled);
  return page.str() + tables.str();
}

}  // namespace
}  // namespace cuseam

int main(int argc, char** /*argv*/) try {
  if (argc == 1) return std::cout << cuseam::Page() << std::flush ? 0 : 1;
  if (cuseam::test::ReadFile("docs/entry-points.md") == cuseam::Page()) return 0;
  std::cerr << "The page is out of date. Run: " << cuseam::kCommand << "\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
