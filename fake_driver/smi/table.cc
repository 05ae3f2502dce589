// The default table, as each branch lays it out.

#include <algorithm>

#include "cuseam/fake_driver/smi/dates.h"
#include "cuseam/fake_driver/smi/fields.h"
#include "cuseam/fake_driver/smi/outputs.h"

namespace cuseam::smi {
namespace {

// `text` at the right of `width` characters, or at their left.
std::string Right(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

std::string Left(const std::string& text, std::size_t width) {
  return text + std::string(width - std::min(width, text.size()), ' ');
}

std::string Spread(const std::string& left, const std::string& right, std::size_t width) {
  return left + Right(right, width - std::min(width, left.size()));
}

template <class Read>
std::string Shown(Read read) {
  try {
    return read();
  } catch (const NvmlError& error) {
    return error.code == NVML_ERROR_NOT_SUPPORTED ? "N/A" : "ERR!";
  }
}

class Table {
 public:
  std::string Format(const Gpus& gpus) {
    text_ = Now("%a %b %e %H:%M:%S %Y") + "       \n";
    AddHeading();
    for (nvmlDevice_t gpu : gpus) AddGpu(gpu);
    text_ += branch_ >= branch::kCornersUnderBanner ? "\n" : std::string(width_ + 2, ' ') + "\n";
    AddProcesses(ProcessesOn(gpus));
    return text_;
  }

 private:
  static constexpr std::size_t kLastColumn = 22;

  void AddLine(const std::string& content) { text_ += "|" + Left(content, width_) + "|\n"; }
  void AddRule(char end, char fill) { text_ += end + std::string(width_, fill) + end + "\n"; }

  void AddColumnRule(char start, char fill) {
    text_ += start + std::string(first_column_, fill) + '+' + std::string(middle_column_, fill) +
             '+' + std::string(kLastColumn, fill) + (fill == '-' ? '+' : '|') + "\n";
  }

  // The first column has a part at each of its ends, and so may the second.
  void AddRow(const std::string& start, const std::string& end, const std::string& middle,
              const std::string& last) {
    AddLine(Spread(" " + start, end + (is_wide_ ? " " : ""), first_column_) + "|" +
            Right(middle + " ", middle_column_) + "|" + Right(last + " ", kLastColumn));
  }

  void AddHeading() {
    const bool is_renamed = branch_ >= branch::kKmdAndUmd;
    const std::string driver = (is_renamed ? "KMD Version: " : "Driver Version: ") +
                               AskForText(CUSEAM_NVML(nvmlSystemGetDriverVersion));
    const std::string cuda =
        (is_renamed ? "CUDA UMD Version: " : "CUDA Version: ") + Left(CudaVersion(), 9);
    AddRule('+', '-');
    AddLine(Spread(Left(" NVIDIA-SMI " + OwnVersion(), first_column_ - 6) + driver, cuda, width_));
    AddColumnRule(branch_ >= branch::kCornersUnderBanner ? '+' : '|', '-');
    AddRow("GPU  Name", "Persistence-M", Spread("Bus-Id", "Disp.A", middle_column_ - 2),
           "Volatile Uncorr. ECC");
    AddRow(is_wide_ ? "Fan  Temp   Perf" : "Fan  Temp  Perf", "Pwr:Usage/Cap", "Memory-Usage",
           "GPU-Util  Compute M.");
    AddRow("", "", "", "MIG M.");
    AddColumnRule('|', '=');
  }

  void AddGpu(nvmlDevice_t gpu) {
    const auto show = [&](const char* field, const char* unit = "") {
      return Shown([&] { return ReadField(gpu, field) + unit; });
    };
    const auto on_or_off = [&](const char* field) {
      return Shown([&] { return ReadField(gpu, field) == "Enabled" ? "On" : "Off"; });
    };
    const auto watts = [&](const char* field) {
      return Shown([&] { return std::to_string(std::stoi(ReadField(gpu, field))) + "W"; });
    };
    const std::string errors = Shown([&] {
      return ReadField(gpu, "ecc.mode.current") == "Enabled"
                 ? ReadField(gpu, "ecc.errors.uncorrected.volatile.total")
                 : "Off";
    });
    std::string name = show("name");
    if (const std::size_t room = is_wide_ ? 27 : 18; name.size() > room)
      name = name.substr(0, room - 3) + "...";
    const std::string mode = show("compute_mode");
    const std::size_t memory_width = middle_column_ / 2 - 3;
    const std::string margin = is_wide_ ? "" : " ";

    AddRow(Right(show("index"), 3) + "  " + name,
           Left(on_or_off("persistence_mode"), is_wide_ ? 3 : 5),
           show("pci.bus_id") + Right(on_or_off("display_active"), 4), errors);
    AddRow(Right(show("fan.speed", "%"), 3) + Right(show("temperature.gpu", "C"), 6) +
               Right(show("pstate"), 6),
           watts("power.draw") + " / " +
               Right(watts("enforced.power.limit"), middle_column_ > kLastColumn ? 5 : 4) + margin,
           show("memory.used", "MiB") + " / " + Right(show("memory.total", "MiB"), memory_width),
           show("utilization.gpu", "%") +
               Right(mode == "Exclusive_Process" ? "E. Process" : mode, 13));
    AddRow("", "", "", show("mig.mode.current"));
    AddColumnRule('+', '-');
  }

  void AddProcesses(const std::vector<GpuProcess>& processes) {
    const std::size_t pid_width = branch_ >= branch::kWidePidColumn ? 16 : 10;
    AddRule('+', '-');
    AddLine(" Processes:");
    AddLine(Spread("  GPU   GI   CI " + Right("PID", pid_width) + "   Type   Process name",
                   "GPU Memory ", width_));
    AddLine(Spread("        ID   ID", "Usage      ", width_));
    AddRule('|', '=');
    if (processes.empty()) AddLine("  No running processes found");
    for (const GpuProcess& process : processes) {
      const std::string start = Right(ReadField(process.gpu, "index"), 5) + "   N/A  N/A" +
                                Right(std::to_string(process.id), pid_width) + "      C   ";
      std::string name =
          Shown([&] { return AskForText(CUSEAM_NVML(nvmlSystemGetProcessName), process.id); });
      const std::size_t room = width_ - start.size() - 13;
      if (name.size() > room) name = "..." + name.substr(name.size() - room + 3);
      AddLine(Spread(start + name, Mebibytes(process.used_memory) + "MiB ", width_));
    }
    AddRule('+', '-');
  }

  const int branch_ = OwnBranch();
  const bool is_wide_ = branch_ >= branch::kWideTable;
  const std::size_t first_column_ = is_wide_ ? 41 : 31;
  const std::size_t middle_column_ = branch_ >= branch::kWideMemoryColumn ? 24 : 22;
  const std::size_t width_ = first_column_ + middle_column_ + kLastColumn + 2;  // Inside the frame.
  std::string text_;
};

}  // namespace

std::string FormatTable(const Gpus& gpus) { return Table().Format(gpus); }

std::string CudaVersion() {
  const int version = Ask<int>(CUSEAM_NVML(nvmlSystemGetCudaDriverVersion_v2));
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace cuseam::smi
