// Prints docs/entry-points.md. With --check, fails unless that file is up to date.

#include <iostream>
#include <map>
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
| modelled from documentation | It follows NVIDIA's headers, and no such test has run |
| not modelled | It is exported, returns "not supported" and names itself on standard error |

A libcuda name stands for all of its revisions, and the mark is that of the one in `IDriver`, if any is.
[Fidelity](fidelity.md) lists the known differences.

| Library | Functions | Checked on hardware | Modelled from documentation | Not modelled |
|---|---|---|---|---|
)";

// Functions of the runtime whose result does not say whether they succeeded.
constexpr const char* kWithoutAStatus[] = {"cudaCreateChannelDesc", "cudaGetErrorName",
                                           "cudaGetErrorString", "cudaGetLastError",
                                           "cudaPeekAtLastError"};

using FirstDrivers = std::map<std::string_view, int>;

using Names = std::set<std::string, std::less<>>;

Names CheckedOnHardware() {
  Names checked = {"cuGetProcAddress"};  // Every other call of the suite goes through it.
  std::istringstream calls(test::ReadFile("tests/conformance/recordings/checked-on-hardware.txt"));
  for (std::string name; calls >> name;) checked.insert(name);

  const std::string scenes = test::ReadFile("tests/runtime/recordings/runtime-12.tsv");
  for (const std::string& line : internal::Split(scenes, '\n')) {
    const std::vector<std::string> columns = internal::Split(line, '\t');
    if (columns.size() == 3 && columns[2] == "0")
      checked.insert(columns[1].substr(0, columns[1].find('(')));
  }
  for (const std::string name : kWithoutAStatus) {
    if (scenes.find(name + "(") != std::string::npos) checked.insert(name);
  }
  return checked;
}

void WriteTable(std::ostream& totals, std::ostream& page, const char* library,
                const FirstDrivers& exports, const std::set<std::string_view>& modelled) {
  constexpr const char* kMarks[] = {"checked on hardware", "modelled from documentation",
                                    "not modelled"};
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
