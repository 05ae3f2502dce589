// The command line of cuseam.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>

#include <CLI/CLI.hpp>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/profiles/machine_file.h"
#include "cuseam/tools/cli/exit_status.h"
#include "cuseam/tools/cli/list.h"
#include "cuseam/tools/cli/live_report.h"
#include "cuseam/tools/cli/matrix.h"
#include "cuseam/tools/cli/run.h"
#include "cuseam/tools/cli/sweep.h"
#include "cuseam/tools/inspect/audit.h"
#include "cuseam/tools/inspect/doctor.h"
#include "cuseam/tools/inspect/record.h"

namespace cuseam::cli {
namespace {

struct MachineOption {
  const char* key;  // The option without its dashes, which is also the key in a machine file.
  const char* value;
  const char* help;
};

constexpr MachineOption kMachineOptions[] = {
    {"driver", "RELEASE", "12.2, 12020, r535, 535.104.05, stub or absent [newest]"},
    {"gpus", "LIST", "8xH100, 2xA100,1xL4 or 0; at most 72 [1xH100]"},
    {"topology", "KIND", "pcie, nvswitch or fabric [auto]"},
    {"peer-access", "BOOL", "Whether GPUs reach each other's memory [true, but not on GeForce]"},
    {"nvml", "RELEASE", "A release, or absent [the driver's]"},
    {"nvml-init-error", "ERROR", "Make nvmlInit fail, as with 18"},
    {"nvidia-smi", "BOOL", "Whether nvidia-smi is on the PATH [true, if there is NVML]"},
    {"unversioned-libraries", "BOOL",
     "false: libcuda.so.1 and no libcuda.so, as in a container [true]"},
    {"runtime", "RELEASE", "The release of libcudart [that of the one the program would load]"},
    {"hide", "NAME", "Take an entry point out of the driver; repeatable"},
    {"init-error", "ERROR", "Make cuInit fail, as with 802, 803 or 804"},
    {"kernels", "POLICY",
     "What a kernel with no stand-in does: run, run-or-skip, skip or fail [run]"},
    {"stand-ins", "LIBRARY", "A plug-in with stand-ins for kernels; repeatable"},
    {"fail", "RULE", "cuMemCreate=OUT_OF_MEMORY@3,device=1, or a named fault; repeatable"},
    {"schedule", "ORDER", "When queued work runs: eager, lazy, random or random:SEED [eager]"},
    {"check", "LIST", "Also look for races, uninitialized, or both: races,uninitialized"},
    {"suppress", "RULE",
     "Drop a check's findings in a kernel or at a line: races:MyKernel; repeatable"},
    {"flush-after", "SECONDS", "The idle period after which held work runs [0.1]"},
    {"hang-after", "SECONDS", "When a blocked wait counts as a hang [120]"},
    {"timeout", "SECONDS", "Kill the command after this long [none; 600 in a matrix]"},
};

struct Arguments {
  std::optional<std::string> machine_file;
  std::map<std::string, std::vector<std::string>> settings;
  std::vector<std::string> suppression_files;
  std::vector<std::string> ignored;
  Checks checks;
  bool explains = false;
  bool torch_on_host = false;
  bool on_gpu = false;
  bool any_runtime = false;
  bool skips_newer = false;
  RunOptions run;
  MatrixOptions matrix;
  SweepOptions sweep;
  inspect::AuditOptions audit;
  std::string topic;
  std::vector<std::string> releases;
  Command command;
};

CLI::Option* AddRepeatable(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                           const char* value, const char* help) {
  return app.add_option(name, values, help)->allow_extra_args(false)->option_text(value);
}

CLI::App* AddCommand(CLI::App& parent, const char* name, const char* help, Arguments& arguments) {
  CLI::App* app = parent.add_subcommand(name, help);
  app->usage(std::string("cuseam ") + name + " [OPTIONS] -- COMMAND...");
  app->add_option("--machine", arguments.machine_file,
                  "A TOML machine file, which options override")
      ->option_text("FILE")
      ->group("MACHINE");
  for (const auto& [key, value, about] : kMachineOptions) {
    AddRepeatable(*app, std::string("--") + key, arguments.settings[key], value, about)
        ->group("MACHINE");
  }
  AddRepeatable(*app, "--suppressions", arguments.suppression_files, "FILE",
                "A file with a rule for --suppress on each line; repeatable")
      ->group("MACHINE");
  AddRepeatable(*app, "--ignore", arguments.ignored, "leaks", "Do not count leaks as findings");
  app->add_flag("--explain", arguments.explains, "Say why the fake refuses each call that it does");
  app->add_flag("--on-gpu", arguments.on_gpu,
                "Make this machine's own driver look like the release, in place of the fake");
  app->add_flag("--any-runtime", arguments.any_runtime,
                "With --on-gpu, let a runtime of a newer major version run")
      ->needs("--on-gpu");
  app->add_flag("--torch-on-host", arguments.torch_on_host,
                "Compute PyTorch's operators with its CPU code, in place of its kernels")
      ->excludes("--on-gpu");
  return app;
}

void AddOutput(CLI::App& app, OutputOption& option, const char* help) {
  app.add_option(option.name, option.path, help)->option_text("FILE");
}

// An option whose value was left out would take the next option for it, which would then be lost.
void RefuseOptionsAsValues(CLI::App& app) {
  const auto check = [](const std::string& value) -> std::string {
    if (value.empty()) return "needs a value, and was given an empty one";
    const bool is_number = value.find_first_of("0123456789.") == 1;
    if (!value.starts_with('-') || is_number) return "";
    return "needs a value, and " + internal::Quote(value) + " looks like an option";
  };
  for (CLI::App* subcommand : app.get_subcommands({})) {
    for (CLI::Option* option : subcommand->get_options()) {
      if (option->nonpositional() && option->get_items_expected_min() > 0) option->check(check);
    }
  }
}

Result<MachineDescription> BuildMachine(const Arguments& arguments) {
  MachineDescription machine;
  if (arguments.machine_file) {
    CUSEAM_ASSIGN_OR_RETURN(machine, LoadMachineFile(*arguments.machine_file));
  }
  for (const auto& [key, values] : arguments.settings) {
    for (const std::string& value : values) {
      if (const Result<> set = machine.Set(key, value); !set) {
        return BadArgument("--" + key + ": " + set.error().message);
      }
    }
  }
  for (const std::string& path : arguments.suppression_files)
    CUSEAM_RETURN_IF_ERROR(LoadSuppressions(machine, path));
  // The command may change its directory before it loads them.
  for (std::string& library : machine.stand_ins) {
    std::error_code error;
    const std::string absolute = std::filesystem::canonical(library, error);
    if (error) return BadArgument("stand-ins: '" + library + "': " + error.message());
    library = absolute;
  }
  return machine;
}

// With a seed in place of plain "random", which the sweep adds.
std::vector<std::string> WordsOfRun(const Arguments& arguments) {
  std::vector<std::string> words = {program_invocation_name, "run"};
  if (arguments.machine_file) words.insert(words.end(), {"--machine", *arguments.machine_file});
  for (const auto& [key, values] : arguments.settings) {
    for (const std::string& value : values) {
      if (key == "schedule" && internal::Fold(value).starts_with("random")) continue;
      words.insert(words.end(), {"--" + key, value});
    }
  }
  for (const std::string& path : arguments.suppression_files)
    words.insert(words.end(), {"--suppressions", path});
  if (arguments.checks.ignores_leaks) words.insert(words.end(), {"--ignore", "leaks"});
  if (arguments.explains) words.emplace_back("--explain");
  if (arguments.torch_on_host) words.emplace_back("--torch-on-host");
  if (arguments.on_gpu) words.emplace_back("--on-gpu");
  if (arguments.any_runtime) words.emplace_back("--any-runtime");
  return words;
}

// With nothing to say which release, it becomes the driver's own.
Result<OnGpu> FitToGpu(MachineDescription& machine, Arguments& arguments) {
  for (const auto& [key, values] : arguments.settings) {
    if (!values.empty()) CUSEAM_RETURN_IF_ERROR(CheckOptionOnGpu(key));
  }
  CUSEAM_RETURN_IF_ERROR(CheckMachineOnGpu(machine));
  CUSEAM_ASSIGN_OR_RETURN(OnGpu on_gpu, FindGpu(arguments.any_runtime));
  if (machine.nvml) {
    if (const Result<> fits = on_gpu.CheckCanBe(*machine.nvml); !fits)
      return BadArgument("--nvml: " + fits.error().message);
  }
  if (arguments.settings["driver"].empty() && !arguments.machine_file) {
    CUSEAM_ASSIGN_OR_RETURN(machine.release, on_gpu.Newest());
  }
  return on_gpu;
}

Result<int> Print(const std::string& text) {
  if (!(std::cout << text << std::flush)) return BadArgument("cannot write to standard output");
  return 0;
}

Result<int> Execute(const std::string& subcommand, Arguments& arguments) {
  if (subcommand == "list") return List(arguments.topic, arguments.releases).and_then(Print);
  if (subcommand == "record") return inspect::Record().and_then(Print);
  if (subcommand == "report") return LiveReport().and_then(Print);
  if (subcommand == "doctor") return inspect::Doctor(std::cout) ? 0 : kExitFinding;
  if (subcommand == "audit") {
    std::ranges::copy(arguments.command, std::back_inserter(arguments.audit.paths));
    return inspect::Audit(arguments.audit).map([](bool passed) {
      return passed ? 0 : kExitFinding;
    });
  }
  CUSEAM_ASSIGN_OR_RETURN(MachineDescription machine, BuildMachine(arguments));
  if (arguments.command.empty()) {
    return BadArgument("no command. Give it after --, as in: cuseam " + subcommand +
                       " -- ./my_test");
  }
  CUSEAM_RETURN_IF_ERROR(arguments.checks.Ignore(arguments.ignored));
  arguments.run.checks = arguments.matrix.checks = arguments.sweep.checks = arguments.checks;
  arguments.run.explains = arguments.matrix.explains = arguments.sweep.explains =
      arguments.explains;
  arguments.run.torch_on_host = arguments.matrix.torch_on_host = arguments.sweep.torch_on_host =
      arguments.torch_on_host;
  GuardStandardStreams();
  if (arguments.on_gpu) {
    CUSEAM_ASSIGN_OR_RETURN(const OnGpu on_gpu, FitToGpu(machine, arguments));
    arguments.run.on_gpu = arguments.matrix.on_gpu = arguments.sweep.on_gpu = on_gpu;
    if (const Result<> fits = on_gpu.CheckCanBe(machine.release); !fits && subcommand != "matrix") {
      if (!arguments.skips_newer) return BadArgument("--driver: " + fits.error().message);
      Say("skipped: " + fits.error().message);
      return kExitSkipped;
    }
  }
  if (machine.schedule == ScheduleKind::kRandom) Say("the schedule is " + FormatSchedule(machine));
  if (const std::string why = machine.WhyGpusAreIgnored(); !why.empty() && subcommand != "matrix")
    Say(why + ", so driver " + machine.release.name() + " ignores it");
  if (subcommand == "run") return Run(machine, arguments.run, arguments.command);
  if (subcommand == "sweep") {
    arguments.sweep.run_words = WordsOfRun(arguments);
    return Sweep(machine, arguments.sweep, arguments.command);
  }
  std::ranges::copy(arguments.settings["driver"], std::back_inserter(arguments.matrix.drivers));
  return Matrix(machine, arguments.matrix, arguments.command);
}

// `bazel run` starts us in the runfiles, and the user's paths are relative to where they typed.
void ReturnToUsersDirectory() {
  constexpr char kVariable[] = "BUILD_WORKING_DIRECTORY";
  const char* directory = std::getenv(kVariable);
  std::error_code ignored;
  const bool in_runfiles =
      std::filesystem::current_path(ignored).parent_path().filename() == "cuseam.runfiles";
  if (directory != nullptr && in_runfiles && chdir(directory) == 0) setenv("PWD", directory, 1);
}

Result<int> Main(std::vector<std::string> words) {
  Arguments arguments;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.command.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }

  CLI::App app("Test CUDA code against every driver release, on any machine, with no GPU.",
               "cuseam");
  app.set_version_flag("--version", "cuseam " CUSEAM_VERSION);
  app.require_subcommand(0, 1)->allow_extras();
  constexpr char kStrictHelp[] =
      "Fail on a leak, misuse, a hang, an unmodelled call or a skipped kernel";
  constexpr char kJobsHelp[] = "Runs at a time [one for each core; 1 with --on-gpu]";
  CLI::App& run = *AddCommand(app, "run", "Run a command on a fake machine", arguments);
  AddOutput(run, arguments.run.trace, "Write a trace for Perfetto");
  AddOutput(run, arguments.run.report, "Write what --strict checks, as JSON");
  run.add_flag("--strict", arguments.checks.strict, kStrictHelp);
  run.add_flag("--require-kernels", arguments.run.requires_kernels,
               "Fail if a kernel was refused, as a matrix does");
  run.add_flag("--skip-newer", arguments.skips_newer,
               "With --on-gpu, exit 77 if the release is newer than the driver, and not 2")
      ->needs("--on-gpu");
  CLI::App& matrix = *AddCommand(app, "matrix", "Run a command on every driver release", arguments);
  MatrixOptions& options = arguments.matrix;
  AddRepeatable(matrix, "--drivers", options.drivers, "LIST", "Only these: 12.0-12.4,12.8,stub");
  matrix.add_option("--min-driver", options.min_driver, "A failure on an older one is no finding")
      ->option_text("RELEASE");
  matrix.add_option("--jobs", options.jobs, kJobsHelp)->option_text("N");
  AddOutput(matrix, options.junit, "Also write JUnit XML");
  AddOutput(matrix, options.html, "Also write a page of tests by releases");
  AddOutput(matrix, options.markdown, "Also write a summary for CI");
  matrix.add_flag("--json", options.json, "Print JSON in place of the table");
  matrix.add_flag("--strict", arguments.checks.strict, kStrictHelp);
  CLI::App& sweep =
      *AddCommand(app, "sweep", "Fail each driver call of a command in turn", arguments);
  sweep.add_option("--jobs", arguments.sweep.jobs, kJobsHelp)->option_text("N");
  sweep
      .add_option("--limit", arguments.sweep.limit,
                  "Fail only the first N calls of each entry point")
      ->option_text("N");
  sweep.add_flag("--by-site", arguments.sweep.by_site,
                 "Fail only the first two and the last call from each call site");
  CLI::App& audit =
      *app.add_subcommand("audit", "Find the oldest driver that can load each binary");
  audit.add_option("binaries", arguments.audit.paths, "ELF files, wheels, or folders of them");
  audit.add_option("--min-driver", arguments.audit.min_driver, "Fail if one needs a newer driver")
      ->option_text("RELEASE");
  audit.add_flag("--json", arguments.audit.json, "Print JSON");
  app.add_subcommand("doctor", "Say which features work on this machine, and why not");
  app.add_subcommand("record", "Print this machine as a machine file");
  app.add_subcommand("report", "Inside a run, print what it has found so far, as JSON");
  CLI::App& list =
      *app.add_subcommand("list", "List releases, gpus, entry-points or changes between releases");
  list.add_option("topic", arguments.topic, "releases, gpus, entry-points or changes");
  list.add_option("releases", arguments.releases, "For changes, two of them: 12.4 12.8");
  RefuseOptionsAsValues(app);

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return BadArgument(error.what() + std::string(". See 'cuseam --help'"));
  }
  const std::vector<std::string> extras = app.remaining(true);
  if (app.get_subcommands().empty()) {
    return BadArgument(
        (extras.empty() ? "no subcommand" : "unknown subcommand " + internal::Quote(extras[0])) +
        ". The subcommands are run, matrix, sweep, audit, doctor, record, report and list");
  }
  const std::string subcommand = app.get_subcommands().front()->get_name();
  if (!extras.empty()) {
    return BadArgument("unexpected " + internal::Quote(extras[0]) +
                       ". A command goes after --, and 'cuseam " + subcommand +
                       " --help' lists the options");
  }
  ReturnToUsersDirectory();
  return Execute(subcommand, arguments);
}

}  // namespace
}  // namespace cuseam::cli

int main(int argc, char** argv) {
  try {
    return cuseam::ValueOrThrow(cuseam::cli::Main({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    cuseam::cli::Say(error.what());
    return cuseam::cli::kExitUsage;
  }
}
