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
    " stats prm base-clocks ccu -lmcd -rmcd -t -eow -col --columns -sc -den --set-hostname "
    "--get-hostname ";

[[noreturn]] void RefuseCombination() {
  throw Ending{Status::kOtherError,
               "Invalid combination of input arguments. Please run 'nvidia-smi -h' for help.\n\n"};
}

// Older branches do not say which word is wrong.
[[noreturn]] void RefuseWord(Status status, const std::string& word, const std::string& complaint) {
  if (OwnBranch() < branch::kNamesBadOptions) RefuseCombination();
  throw Ending{status, "ERROR: Option " + word + " " + complaint + "\n\n"};
}

[[noreturn]] void RefuseUnknown(const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  if (kUnmodelledOptions.find(" " + name + " ") != std::string_view::npos) throw NotModelled{name};
  RefuseWord(Status::kOtherError, word, "is not recognized. Please run 'nvidia-smi -h'.");
}

CsvFormat ParseFormat(const std::string& text) {
  const std::vector<std::string> parts = internal::Split(text, ',');
  const auto has = [&](const char* part) { return std::ranges::count(parts, part); };
  return {.has_header = has("noheader") == 0,
          .has_units = has("nounits") == 0,
          .is_valid = has("csv") + has("noheader") + has("nounits") == std::ssize(parts) &&
                      (has("csv") > 0 || OwnBranch() >= branch::kCsvByDefault)};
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

bool AsksForList(const std::string& word) { return word == "-L" || word == "--list-gpus"; }

Request ParseList(std::span<const std::string> words) {
  const auto other = std::ranges::find_if_not(words, AsksForList);
  if (other == words.end()) return {Kind::kList};
  RefuseWord(Status::kBadArgument, *other,
             "is not valid for this command. Please run 'nvidia-smi -h' for help.");
}

void ChooseQuery(Request& request, Kind kind, const std::string& fields) {
  if (request.kind != Kind::kTable && request.kind != kind)
    throw Ending{Status::kBadArgument, "Only one --query-* switch can be used at a time.\n"};
  request.kind = kind;
  request.fields = fields;
}

}  // namespace

Request ParseRequest(std::span<const std::string> words) {
  if (!words.empty() && words.front() == "topo") return ParseTopology(words);
  if (std::ranges::any_of(words, AsksForList)) return ParseList(words);
  Request request;
  const std::string* format = nullptr;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    const bool has_value =
        equals != std::string::npos || (word + 1 != words.end() && !word[1].starts_with('-'));
    const auto value = [&] {
      if (!has_value)
        RefuseWord(Status::kOtherError, name,
                   "is missing its value. Please run 'nvidia-smi -h' for help.");
      return equals != std::string::npos ? word->substr(equals + 1) : *++word;
    };
    if (name == "--query-gpu" || name == "--query-compute-apps") {
      ChooseQuery(request, name == "--query-gpu" ? Kind::kQueryGpus : Kind::kQueryProcesses,
                  value());
    } else if (name == "--format") {
      format = &*word;
      request.format = ParseFormat(value());
    } else if (name == "-i" || name == "--id") {
      request.ids = value();
    } else if (name == "-l" || name == "--loop") {
      request.period = ParsePeriod(has_value ? value() : "5", 1000);
    } else if (name == "-lms" || name == "--loop-ms") {
      request.period = ParsePeriod(value(), 1);
    } else if (name == "--version" && OwnBranch() >= branch::kVersionOption) {
      return {Kind::kVersion};
    } else if (name == "-h" || name == "--help") {
      return {Kind::kHelp};
    } else {
      RefuseUnknown(*word);
    }
  }
  if (request.kind == Kind::kTable && format != nullptr) RefuseUnknown(*format);
  if (request.kind != Kind::kTable && format == nullptr && OwnBranch() < branch::kCsvByDefault) {
    throw Ending{Status::kBadArgument,
                 "\"--format=\" switch is missing. Please run 'nvidia-smi -h' for help.\n"};
  }
  return request;
}

}  // namespace cuseam::smi
