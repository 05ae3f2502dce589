#include "cuseam/tests/conformance/argument_trials/trials.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <thread>

#include "cuseam/driver/text.h"
#include "cuseam/tests/conformance/argument_trials/props.h"

namespace cuseam::test {
namespace {

constexpr char kCrash[] = "crash";
constexpr char kValid[] = "valid";
constexpr unsigned kPatienceInSeconds = 30;

struct Trial {
  enum class Twist { kNone, kNoContext, kZero, kOutOfRange };

  const Function* function;
  std::string name;  // "valid", "no context", "stream=0", "flags=?"
  Twist twist;
  std::size_t argument = 0;

  std::string key() const { return function->symbol + ("\t" + name); }
};

using Outcomes = std::map<std::string, std::string>;  // By a trial's key.

std::vector<Parameter> ParametersOf(const Function& function) {
  const std::string list = function.parameters;
  std::vector<Parameter> parameters;
  if (list == "()") return parameters;
  for (const std::string& text : internal::Split(list.substr(1, list.size() - 2), ',')) {
    const std::size_t start = text.find_first_not_of(' ');
    const std::size_t end = text.rfind(' ');
    parameters.push_back({text.substr(start, end - start), text.substr(end + 1)});
  }
  return parameters;
}

std::vector<Trial> Plan(const Library& library) {
  using enum Trial::Twist;
  std::vector<Trial> trials;
  for (const Function& function : library.functions) {
    if (dlsym(RTLD_DEFAULT, function.symbol) == nullptr) continue;
    trials.push_back({&function, kValid, kNone});
    trials.push_back({&function, "no context", kNoContext});
    const std::vector<Parameter> parameters = ParametersOf(function);
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      const Parameter& it = parameters[at];
      trials.push_back({&function, it.name + "=0", kZero, at});
      if (function.are_enumerations[at] || it.is_device() || it.is_flags())
        trials.push_back({&function, it.name + "=?", kOutOfRange, at});
    }
  }
  return trials;
}

// Nothing, if the twist would leave the arguments as they are.
std::optional<int> Try(const Library& library, const Trial& trial) {
  Props props(library, trial.function->symbol);
  std::vector<Argument> arguments;
  for (const Parameter& it : ParametersOf(*trial.function)) arguments.push_back(props.Valid(it));
  if (trial.twist == Trial::Twist::kZero) {
    if (arguments[trial.argument] == Argument(0)) return std::nullopt;
    arguments[trial.argument] = 0;
  }
  if (trial.twist == Trial::Twist::kOutOfRange) arguments[trial.argument] = 0x2000'0000;
  if (trial.twist == Trial::Twist::kNoContext) Props::LeaveContext();
  return trial.function->call(dlsym(RTLD_DEFAULT, trial.function->symbol), arguments.data());
}

// Writes a line for each trial from `first` on, until one of them spoils the process.
[[noreturn]] void Work(const Library& library, std::span<const Trial> trials, std::size_t first,
                       Outcomes known, const std::set<std::string>& skipped, int pipe) {
  for (const Trial& trial : trials.subspan(first)) {
    // With two things wrong, a result would tell only the order of the checks.
    const bool is_worth_trying =
        trial.name == kValid || known[Trial{trial.function, kValid, {}}.key()] == "0";
    std::optional<int> result;
    if (is_worth_trying && !skipped.contains(trial.key())) {
      alarm(kPatienceInSeconds);
      std::thread([&] { result = Try(library, trial); }).join();
    }
    const std::string& outcome = known[trial.key()] = result ? std::to_string(*result) : "";
    dprintf(pipe, "%s\n", outcome.c_str());
    if (result == 0 && Props::Spoils(trial.function->symbol)) break;
  }
  _exit(0);
}

// The library never starts in this process, so that each worker has a fresh one.
Outcomes TryAll(const Library& library, std::span<const Trial> trials,
                const std::set<std::string>& skipped) {
  Outcomes outcomes;
  for (std::size_t next = 0; next < trials.size();) {
    int ends[2];
    Must(pipe(ends));
    const pid_t worker = fork();
    if (worker == 0) Work(library, trials, next, outcomes, skipped, ends[1]);
    close(ends[1]);
    std::ifstream lines("/proc/self/fd/" + std::to_string(ends[0]));
    for (std::string line; std::getline(lines, line);) outcomes[trials[next++].key()] = line;
    close(ends[0]);
    int status = 0;
    waitpid(worker, &status, 0);
    if (status != 0) outcomes[trials[next++].key()] = WIFSIGNALED(status) ? kCrash : "no set-up";
  }
  std::erase_if(outcomes, [](const auto& entry) { return entry.second.empty(); });
  return outcomes;
}

// A line has a symbol, and then each trial with its outcome, as in "stream=0: 400".
void Print(std::span<const Trial> trials, const Outcomes& outcomes) {
  for (const Trial& trial : trials) {
    if (trial.name == kValid)
      std::cout << (&trial == trials.data() ? "" : "\n") << trial.function->symbol;
    if (const auto outcome = outcomes.find(trial.key()); outcome != outcomes.end())
      std::cout << '\t' << trial.name << ": " << outcome->second;
  }
  std::cout << '\n';
}

Outcomes ReadRecording(std::istream& file) {
  Outcomes recorded;
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> columns = internal::Split(line, '\t');
    for (const std::string& column : std::span(columns).subspan(1)) {
      const std::size_t colon = column.find(':');
      recorded[columns[0] + '\t' + column.substr(0, colon)] = column.substr(colon + 2);
    }
  }
  return recorded;
}

// The function is newer than the recording, or NVIDIA's library failed the valid call for a reason
// that lay outside it: see docs/fidelity.md.
bool IsBeyondComparing(const Trial& trial, Outcomes& recorded) {
  const std::string& valid = recorded[Trial{trial.function, kValid, {}}.key()];
  return valid.empty() || valid == kCrash || valid == std::to_string(CUDA_ERROR_OUT_OF_MEMORY);
}

int Compare(std::span<const Trial> trials, Outcomes recorded, Outcomes seen,
            const std::set<std::string>& skipped) {
  int agreed = 0;
  int differed = 0;
  for (const Trial& trial : trials) {
    const std::string& expected = recorded[trial.key()];
    const std::string& outcome = seen[trial.key()];
    if (skipped.contains(trial.key()) || (expected.empty() && outcome.empty())) continue;
    if (IsBeyondComparing(trial, recorded)) {
      if (trial.name == kValid)
        std::cout << "skipped: " << trial.function->symbol << " has no usable recording\n";
      continue;
    }
    const bool agrees =
        expected == kCrash ? std::strtol(outcome.c_str(), nullptr, 10) != 0 : outcome == expected;
    ++(agrees ? agreed : differed);
    if (!agrees)
      std::cout << trial.key() << "\trecorded: " << expected << "\tseen: " << outcome << '\n';
  }
  std::cout << agreed << " calls agree with the recording, and " << differed << " differ\n";
  return differed == 0 ? 0 : 1;
}

// Whatever a GPU would do, the fake never crashes or hangs.
int RequireAnswers(const Outcomes& seen) {
  int unanswered = 0;
  for (const auto& [key, outcome] : seen) {
    if (internal::ParseCount(outcome)) continue;
    std::cout << key << '\t' << outcome << '\n';
    ++unanswered;
  }
  std::cout << seen.size() << " calls were made, and " << unanswered << " gave no result\n";
  return unanswered == 0 && !seen.empty() ? 0 : 1;
}

}  // namespace

int RunTrials(int argc, char** argv, const Library& library) {
  const std::vector<Trial> trials = Plan(library);
  if (argc == 2 && argv[1] == std::string("--record")) {
    Print(trials, TryAll(library, trials, {}));
    return 0;
  }
  if (argc != 1) return 2;

  const std::string path = "tests/conformance/recordings/arguments-" + library.name + "-on-" +
                           Props::DriverRelease() + ".tsv";
  const bool is_fake = std::getenv("CUSEAM_MACHINE") != nullptr;
  std::ifstream file(path);
  if (!file) {
    std::cout << "skipped: the comparison, since there is no recording " << path << '\n';
    return is_fake ? RequireAnswers(TryAll(library, trials, {})) : 0;
  }
  const Outcomes recorded = ReadRecording(file);
  std::set<std::string> skipped;  // NVIDIA's library would only crash again.
  for (const auto& [key, outcome] : recorded) {
    if (outcome == kCrash && !is_fake) skipped.insert(key);
  }
  return Compare(trials, recorded, TryAll(library, trials, skipped), skipped);
}

}  // namespace cuseam::test
