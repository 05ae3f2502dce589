// Prints docs/entry-points.md. With --check, fails unless that file is up to date.

#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>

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
| checked on hardware | A test of the conformance suite calls it successfully and passes on a GPU, or a recorded scene of the runtime names it |
| modelled from documentation | It follows NVIDIA's headers, and no such test has run |
| not modelled | It is exported, returns "not supported" and names itself on standard error |

A libcuda name stands for all of its revisions, and the mark is that of the one in `IDriver`.
[Fidelity](fidelity.md) lists the known differences.
)";

using FirstDrivers = std::map<std::string_view, int>;

void WriteTable(std::ostream& page, const char* library, const FirstDrivers& exports,
                const std::set<std::string_view>& modelled) {
  // Every other call of the suite goes through the lookup.
  const std::string checked =
      "\ncuGetProcAddress\n" +
      test::ReadFile("tests/conformance/recordings/checked-on-hardware.txt");
  const std::string scenes = test::ReadFile("tests/runtime/recordings/runtime-12.tsv");
  page << "\n## " << library << "\n\n| Entry point | From | Mark |\n|---|---|---|\n";
  for (const auto& [name, first_driver] : exports) {
    const bool is_checked = checked.find("\n" + std::string(name) + "\n") != std::string::npos ||
                            scenes.find(std::string(name) + "(") != std::string::npos;
    page << "| `" << name << "` | " << FormatVersion(first_driver) << " | "
         << (!modelled.contains(name) ? "not modelled"
             : is_checked             ? "checked on hardware"
                                      : "modelled from documentation")
         << " |\n";
  }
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
      "cuGetProcAddress",      "nvmlErrorString",
#define CUSEAM_NVML_ROW(method, symbol, ...) #symbol,
#include "cuseam/fake_driver/nvml/all_revisions.inc"
      "cudaCreateChannelDesc", "cudaGetErrorName",    "cudaGetErrorString",
      "cudaGetLastError",      "cudaPeekAtLastError",
#define CUSEAM_RUNTIME_ROW(symbol, ...) #symbol,
#include "cuseam/fake_driver/runtime/entry_points.inc"
  };
  for (const EntryPointInfo& row : kEntryPoints) modelled.insert(row.name);

  std::ostringstream page;
  page << "# Entry points\n\n<!-- " << kCommand << " -->\n" << kIntroduction;
  WriteTable(page, "libcuda", libcuda, modelled);
  WriteTable(page, "NVML", nvml, modelled);
  WriteTable(page, "libcudart", runtime, modelled);
  return page.str();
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
