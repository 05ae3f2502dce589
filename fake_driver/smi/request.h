// The command line of nvidia-smi.
#ifndef CUSEAM_FAKE_DRIVER_SMI_REQUEST_H_
#define CUSEAM_FAKE_DRIVER_SMI_REQUEST_H_

#include <chrono>
#include <optional>
#include <span>
#include <string>

namespace cuseam::smi {

struct CsvFormat {
  bool has_header = true;
  bool has_units = true;
  bool is_valid = true;  // A bad field is reported first.
};

struct Request {
  enum class Kind { kTable, kList, kQueryGpus, kQueryProcesses, kTopology, kVersion, kHelp };

  Kind kind = Kind::kTable;
  std::string fields;              // Of a query, with commas between them.
  std::optional<std::string> ids;  // Of the GPUs to show, likewise.
  CsvFormat format;
  std::optional<std::chrono::milliseconds> period;  // If it is to repeat.
};

// Throws an Ending or a NotModelled.
Request ParseRequest(std::span<const std::string> words);

}  // namespace cuseam::smi

#endif  // CUSEAM_FAKE_DRIVER_SMI_REQUEST_H_
