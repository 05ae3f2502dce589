// No option library reads these as the real one does: "-lms" is one option, and "-i=0" has a value.

#include "cuseam/fake_driver/smi/request.h"

#include <algorithm>
#include <string_view>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/smi/dates.h"
#include "cuseam/fake_driver/smi/ending.h"
#include "cuseam/fake_driver/smi/nvml.h"

namespace cuseam::smi {
namespace {

using Kind = Request::Kind;

// The real one's other commands and options.
constexpr std::string_view kUnmodelledOptions =
    " -q --query -x --xml-format -d --display -a -u --unit -f --filename --dtd --debug -B"
    " --list-excluded-gpus --query-supported-clocks --query-accounted-apps --query-retired-pages"
    " --query-remapped-rows --help-query-gpu --help-query-compute-apps -pm --persistence-mode -e"
    " --ecc-config -p --reset-ecc-errors -c --compute-mode --gom -r --gpu-reset -vm --virt-mode "
    "-lgc"
    " --lock-gpu-clocks -rgc --reset-gpu-clocks -lmc --lock-memory-clocks -rmc"
    " --reset-memory-clocks -ac --applications-clocks -rac --reset-applications-clocks -pl"
    " --power-limit -cc --cuda-clocks -am --accounting-mode -caa --clear-accounted-apps"
    " --auto-boost-default --auto-boost-permission -mig --multi-instance-gpu -gtt --gpu-target-temp"
    " dmon daemon replay pmon nvlink c2c drain clocks vgpu mig compute-policy boost-slider"
    " power-hint conf-compute gpm pci power-smoothing power-profiles encodersessions fbcsessions"
    " stats prm base-clocks ccu -lmcd -rmcd -t -eow ";

[[noreturn]] void RefuseCombination() {
  throw Ending{Status::kBadArgument,
               "Invalid combination of input arguments. Please run 'nvidia-smi -h' for help.\n\n"};
}

[[noreturn]] void RefuseOption(const std::string& word, const std::string& name) {
  if (kUnmodelledOptions.find(" " + name + " ") != std::string_view::npos) throw NotModelled{name};
  throw Ending{Status::kBadArgument,
               "ERROR: Option " + word + " is not recognized. Please run 'nvidia-smi -h'.\n\n"};
}

CsvFormat ParseFormat(const std::string& text) {
  const std::vector<std::string> parts = internal::Split(internal::Fold(text), ',');
  const auto has = [&](const char* part) { return std::ranges::count(parts, part); };
  if (has("csv") == 0 || has("csv") + has("noheader") + has("nounits") != std::ssize(parts)) {
    throw Ending{Status::kBadArgument, "Format modifier is not recognized.\n\n"};
  }
  return {has("noheader") == 0, has("nounits") == 0};
}

std::chrono::milliseconds ParsePeriod(const std::string& text, int unit) {
  constexpr std::uint64_t kLongest = 1'000'000'000;
  const std::uint64_t count = internal::ParseCount(text).value_or(0);
  if (count == 0 || count > kLongest) RefuseCombination();
  return std::chrono::milliseconds(count * unit);
}

Request ParseTopology(std::span<const std::string> words) {
  if (words.size() == 2 && (words[1] == "-m" || words[1] == "--matrix")) return {Kind::kTopology};
  throw NotModelled{internal::Join({words.begin(), words.end()}, " ")};
}

}  // namespace

Request ParseRequest(std::span<const std::string> words) {
  if (!words.empty() && words.front() == "topo") return ParseTopology(words);
  Request request;
  bool has_format = false;
  const auto choose = [&](Kind kind) {
    if (request.kind != Kind::kTable) RefuseCombination();
    request.kind = kind;
  };
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    const bool has_value =
        equals != std::string::npos || (word + 1 != words.end() && !word[1].starts_with('-'));
    const auto value = [&] {
      if (!has_value) {
        throw Ending{Status::kBadArgument, "Missing value for " + name +
                                               " argument. Please run 'nvidia-smi -h' for help.\n"};
      }
      return equals != std::string::npos ? word->substr(equals + 1) : *++word;
    };
    if (name == "-L" || name == "--list-gpus") {
      choose(Kind::kList);
    } else if (name == "--query-gpu" || name == "--query-compute-apps") {
      choose(name == "--query-gpu" ? Kind::kQueryGpus : Kind::kQueryProcesses);
      request.fields = value();
    } else if (name == "--format") {
      request.format = ParseFormat(value());
      has_format = true;
    } else if (name == "-i" || name == "--id") {
      request.ids = value();
    } else if (name == "-l" || name == "--loop") {
      request.period = ParsePeriod(has_value ? value() : "5", 1000);
    } else if (name == "-lms" || name == "--loop-ms") {
      request.period = ParsePeriod(value(), 1);
    } else if (name == "--version") {
      if (OwnBranch() < branch::kVersionOption) RefuseCombination();
      choose(Kind::kVersion);
    } else if (name == "-h" || name == "--help") {
      return {Kind::kHelp};
    } else {
      RefuseOption(*word, name);
    }
  }
  const bool is_query = request.kind == Kind::kQueryGpus || request.kind == Kind::kQueryProcesses;
  if (has_format && !is_query) RefuseCombination();
  if (is_query && !has_format && OwnBranch() < branch::kCsvByDefault) {
    throw Ending{Status::kBadArgument,
                 "\"--format=\" switch is missing. Please run 'nvidia-smi -h' for help.\n"};
  }
  return request;
}

}  // namespace cuseam::smi
