#include "cuseam/fake_driver/ptx/execution/grid.h"

#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <cstring>

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/ptx/execution/banks.h"
#include "cuseam/fake_driver/ptx/execution/specials.h"
#include "cuseam/fake_driver/ptx/execution/windows.h"
#include "cuseam/fake_driver/ptx/execution/worker.h"

namespace cuseam::ptx {
namespace {

// A thread inherits its rounding and its flushing to zero from the program.
class StandardArithmetic {
 public:
  StandardArithmetic() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;
  ~StandardArithmetic() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

unsigned UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : std::thread::hardware_concurrency();
}

Bits ValueOfLaunchInput(const Input& input, const Place& place) {
  if (input.source == Input::Source::kGlobal)
    return place.launch.globals[input.index] + input.addend;
  if (input.source == Input::Source::kSpecial)
    return SpecialAt(input.index).value(place, SpecialAt(input.index).axis);
  Bits value = 0;
  std::memcpy(&value, place.launch.arguments.data() + input.index, SizeOf(input.type));
  return Extend(value, input.type);
}

}  // namespace

Grid::Grid(const Program& program, const Launch& launch, Machine& machine)
    : program_(program),
      launch_(launch),
      machine_(machine),
      cluster_count_(VolumeOf(launch.grid) / VolumeOf(ClusterOf(launch))),
      bank_(NewBank(program.bank_bytes[static_cast<int>(Bank::kLaunch)])),
      free_seats_(static_cast<std::int64_t>(
          std::max<std::uint64_t>(launch.most_resident_blocks / VolumeOf(ClusterOf(launch)), 1))) {
  for (const Input& input : program.inputs[static_cast<int>(Bank::kLaunch)])
    Broadcast(bank(), input.operand, ValueOfLaunchInput(input, {launch, program}));
}

std::byte* Grid::bank() { return BytesOf(bank_); }

Region Grid::workspace() {
  return {kGridWorkspace, launch_.is_cooperative ? sizeof workspace_ : 0,
          reinterpret_cast<std::byte*>(workspace_)};
}

void Grid::Run() {
  Work(true);
  for (std::thread& helper : helpers_) helper.join();
  if (failure_) model::Fail(failure_->code, failure_->reason);
}

void Grid::Work(bool is_first) {
  const StandardArithmetic arithmetic;
  std::optional<model::Failure> failure = model::Attempt([&] { Worker(*this, is_first).Run(); });
  if (!failure) return;
  Stop();
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
}

bool Grid::TakeSeat() {
  std::int64_t free = free_seats_.load();
  while (free > 0 && !free_seats_.compare_exchange_weak(free, free - 1)) continue;
  return free > 0;
}

Grid::Batch Grid::TakeClusters(std::uint64_t most) {
  const std::uint64_t first =
      std::min(next_cluster_.fetch_add(most, std::memory_order_relaxed), cluster_count_);
  return {first, std::min(first + most, cluster_count_)};
}

std::uint64_t Grid::clusters_left() const {
  return cluster_count_ - std::min(next_cluster_.load(std::memory_order_relaxed), cluster_count_);
}

// The launch goes on with fewer if the host refuses a thread.
void Grid::RecruitHelpers() {
  const unsigned cores = UsableCores();
  model::Attempt([&] {
    while (helpers_.size() + 1 < cores && clusters_left() > 0)
      helpers_.emplace_back([this] { CUSEAM_UNINSTRUMENTED(Work(false)); });
  });
}

void Run(const Program& program, const Launch& launch, Machine& machine) {
  if (std::ranges::equal(launch.parameters, program.parameters))
    return Grid(program, launch, machine).Run();

  // A cubin aligns its parameters within a bank that does not start with them.
  model::Require(std::ranges::equal(launch.parameters, program.parameters, {}, &Parameter::size,
                                    &Parameter::size),
                 CUDA_ERROR_INVALID_IMAGE, "its PTX has other parameters than its cubin");
  std::vector<std::byte> arguments(program.parameters.back().offset +
                                   program.parameters.back().size);
  for (std::size_t i = 0; i < program.parameters.size(); ++i) {
    std::ranges::copy(
        launch.arguments.subspan(launch.parameters[i].offset, launch.parameters[i].size),
        arguments.data() + program.parameters[i].offset);
  }
  Launch repacked = launch;
  repacked.arguments = arguments;
  repacked.parameters = program.parameters;
  Grid(program, repacked, machine).Run();
}

bool IsBrief(const Program& program, const Extent& grid, const Extent& block) {
  constexpr double kMostSteps = 10000;
  const std::uint64_t warps = (VolumeOf(block) + kLanes - 1) / kLanes;
  return program.is_straight &&
         static_cast<double>(VolumeOf(grid)) *
                 static_cast<double>(warps * program.routines[0].instructions.size()) <=
             kMostSteps;
}

}  // namespace cuseam::ptx
