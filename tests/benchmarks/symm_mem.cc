#include <map>
#include <sstream>

#include "cuseam/tests/benchmarks/benchmarks.h"
#include "cuseam/tests/benchmarks/set_up.h"

namespace cuseam {
namespace {

using benchmark::State;

constexpr std::size_t kLargest = 64 << 20;
constexpr std::pair<const char*, std::size_t> kSizes[] = {
    {"2KiB", 2 << 10}, {"16KiB", 16 << 10}, {"128KiB", 128 << 10},
    {"2MiB", 2 << 20}, {"16MiB", 16 << 20}, {"64MiB", kLargest}};

// One of the figures that a command prints. Each command runs once.
double FigureNamed(std::vector<std::string> command, const std::string& name) {
  static std::map<std::vector<std::string>, std::string> outputs;
  for (const auto& [label, size] : kSizes) command.push_back(std::to_string(size));
  if (!outputs.contains(command)) outputs[command] = Output(command);
  std::istringstream lines(outputs[command]);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name + " ")) return std::stod(line.substr(name.size()));
  }
  throw std::runtime_error("no figure: " + outputs[command].substr(0, 500));
}

void AddFigure(const std::string& label, const std::vector<std::string>& command,
               const std::string& name) {
  Add(label.c_str(),
      [=](State& state) {
        while (state.KeepRunning()) state.counters["figure"] = FigureNamed(command, name);
      })
      ->Iterations(1)
      ->Repetitions(1);
}

// Four ranks read and write 64 MiB each, and so does this.
void CopyAsMuch(State& state) {
  constexpr int kRepeats = 20;
  const Ready ready = Real();
  IDriver& driver = *ready.driver;
  const OwnedDeviceMemory from = ValueOrThrow(AllocateDeviceMemory(driver, 4 * kLargest));
  const OwnedDeviceMemory to = ValueOrThrow(AllocateDeviceMemory(driver, 4 * kLargest));
  while (state.KeepRunning()) {
    state.counters["figure"] =
        Percentile(0.5, 9,
                   [&] {
                     for (int i = 0; i < kRepeats; ++i)
                       CUSEAM_CALL_OR_THROW(driver, MemcpyDtoDAsync, to.get(), from.get(),
                                            4 * kLargest, nullptr);
                     CUSEAM_CALL_OR_THROW(driver, CtxSynchronize);
                   }) /
        kRepeats;
  }
}

}  // namespace

void AddSymmMemBenchmarks() {
  const std::vector<std::string> pytorch = {"python3", "tests/benchmarks/pytorch_symm.py"};
  const std::vector<std::string> processes = {"tests/benchmarks/time_symm_mem", "processes"};
  const std::vector<std::string> partitions = {"tests/benchmarks/time_symm_mem", "partitions"};
  for (const auto& [side, command] :
       {std::pair("pytorch", pytorch), std::pair("processes", processes),
        std::pair("partitions", partitions)}) {
    const std::string prefix = std::string("symm_us/") + side + "/";
    for (const auto& [label, size] : kSizes)
      AddFigure(prefix + label, command, std::to_string(size));
    const char* other = command == partitions ? "empty" : "rendezvous";
    AddFigure(prefix + other, command, other);
  }
  for (const char* name :
       {"all_to_all", "all_to_all_varying", "all_to_all_into_ordinary", "put_with_signal", "max",
        "min", "average", "bfloat16", "int32", "int64", "all_reduce_of_ordinary"})
    AddFigure(std::string("symm_us/partitions/") + name, partitions, name);
  Add("symm_us/copy", CopyAsMuch)->Iterations(1)->Repetitions(1);
}

}  // namespace cuseam
