// Writes the parts of the fake libraries that follow from the table of exports.
//
//   generate_shell functions        C: the exports that have no row, and every export's address
//   generate_shell script VERSION   the version script of one release
//   generate_shell stub             C: the toolkit's link stub
//
// nvml-functions and nvml-script do the same for libnvidia-ml, and runtime-functions and
// runtime-script for libcudart.

#include <iostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cuseam/fake_driver/profiles/exports.h"

namespace {

using cuseam::internal::Export;
using cuseam::internal::Exports;

template <class Exports>
void WriteDefinitions(const Exports& exports, const std::set<std::string_view>& defined_by_shell) {
  std::cout << "int CuseamCallUnlisted(const char*);\n";
  for (const auto& function : exports) {
    std::cout << "int " << function.symbol << "(void)";
    if (defined_by_shell.contains(function.symbol)) {
      std::cout << ";\n";
    } else {
      std::cout << " { return CuseamCallUnlisted(\"" << function.symbol << "\"); }\n";
    }
  }
}

void WriteNvmlFunctions() {
  const std::set<std::string_view> defined_by_shell = {
      "nvmlErrorString",
#define CUSEAM_NVML_ROW(method, symbol, ...) #symbol,
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
  };
  WriteDefinitions(cuseam::internal::NvmlExports(), defined_by_shell);
}

// Weak, so that whatever the shell of a major version defines comes first.
void WriteRuntimeFunctions() {
  for (const auto& function : cuseam::internal::RuntimeExports()) {
    std::cout << "__attribute__((weak)) int " << function.symbol << "(void);\n";
  }
  WriteDefinitions(cuseam::internal::RuntimeExports(), {});
}

void WriteFunctions() {
  const std::set<std::string_view> defined_by_shell = {
      "cuGetExportTable",
      "cuGetProcAddress",
      "cuGetProcAddress_v2",
#define CUSEAM_ROW(method, name, version, symbol, ...) #symbol,
#define CUSEAM_STREAM_ROW(method, name, version, symbol, thread_version, suffix, ...) \
  #symbol, (#symbol "_" #suffix),
#include "cuseam/fake_driver/model/all_entry_points.inc"
  };
  WriteDefinitions(Exports(), defined_by_shell);
  std::cout << "void* const kCuseamAddresses[] = {\n";
  for (const Export& function : Exports()) std::cout << "  (void*)" << function.symbol << ",\n";
  std::cout << "};\n";
}

template <class Exports>
void WriteScript(const Exports& exports, int version, const std::string& symbol_version = "") {
  std::cout << symbol_version << "{\nglobal:\n";
  for (const auto& function : exports) {
    if (function.IsIn(version)) std::cout << "  " << function.symbol << ";\n";
  }
  std::cout << "local: *;\n};\n";
}

void WriteStub() {
  for (const Export& function : Exports()) {
    std::cout << "int " << function.symbol << "(void) { return " << CUDA_ERROR_STUB_LIBRARY
              << "; }\n";
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 && arguments[0] == "functions") {
    WriteFunctions();
  } else if (arguments.size() == 2 && arguments[0] == "script") {
    WriteScript(Exports(), std::stoi(arguments[1]));
  } else if (arguments.size() == 1 && arguments[0] == "nvml-functions") {
    WriteNvmlFunctions();
  } else if (arguments.size() == 2 && arguments[0] == "nvml-script") {
    WriteScript(cuseam::internal::NvmlExports(), std::stoi(arguments[1]));
  } else if (arguments.size() == 1 && arguments[0] == "runtime-functions") {
    WriteRuntimeFunctions();
  } else if (arguments.size() == 2 && arguments[0] == "runtime-script") {
    const int version = std::stoi(arguments[1]);
    WriteScript(cuseam::internal::RuntimeExports(), version,
                "libcudart.so." + std::to_string(version / 1000));
  } else if (arguments.size() == 1 && arguments[0] == "stub") {
    WriteStub();
  } else {
    std::cerr << "usage: generate_shell functions | script VERSION | stub\n";
    return 2;
  }
  return std::cout.flush() ? 0 : 1;
}
