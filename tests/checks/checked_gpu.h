// A FakeDriver with checks on, and the kernels with planted faults.
#ifndef CUSEAM_TESTS_CHECKS_CHECKED_GPU_H_
#define CUSEAM_TESTS_CHECKS_CHECKED_GPU_H_

#include <functional>
#include <string>

#include "cuseam/driver/check.h"
#include "cuseam/tests/ptx/one_kernel.h"

namespace cuseam::test {

inline constexpr const char* kSchedules[] = {"eager", "lazy", "random:1", "random:2", "random:3"};

class CheckedGpu : public OneKernel {
 public:
  using Settings = std::vector<std::pair<const char*, const char*>>;

  static constexpr std::size_t kSize = 4 * 4096;
  static constexpr std::size_t kData = 4 * 1024;  // Where the kernels have those in their memory.
  static constexpr std::size_t kFlag = 4 * 2048;

  explicit CheckedGpu(const Settings& settings) : OneKernel(MachineWith(settings)) {}

  // `file` is the name of a .cu of this folder, without that ending.
  CUfunction Find(const std::string& file, const char* kernel) {
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    Must(cu.ModuleLoadData(&module, ReadFile("tests/checks/" + file + ".fatbin").data()));
    Must(cu.ModuleGetFunction(&function, module, kernel));
    return function;
  }

  void Queue(CUfunction kernel, CUdeviceptr memory, int fixed, CUstream stream = nullptr,
             unsigned blocks = 1) {
    void* arguments[] = {&memory, &fixed};
    Must(cu.LaunchKernel(kernel, blocks, 1, 1, 64, 1, 1, 0, stream, arguments, nullptr));
  }

  // Waits for the work, which must not fault.
  Report Findings() {
    Must(cu.CtxSynchronize());
    Report report = Inspect();
    report.leaks.clear();
    return report;
  }

 private:
  static FakeMachine MachineWith(const Settings& settings) {
    MachineDescription machine;
    for (const auto& [key, value] : settings) ValueOrThrow(machine.Set(key, value));
    return FakeMachine(machine);
  }
};

// Runs a scenario on each schedule. Unless it is fixed, all that it leaves are findings that say
// so.
inline void ExpectOnlyUnlessFixed(const std::string& says, CheckedGpu::Settings settings,
                                  const std::function<void(CheckedGpu&, bool fixed)>& scenario) {
  settings.emplace_back();
  for (const char* schedule : kSchedules) {
    settings.back() = {"schedule", schedule};
    for (const bool fixed : {false, true}) {
      SCOPED_TRACE(schedule + std::string(fixed ? ", fixed" : ""));
      CheckedGpu gpu(settings);
      scenario(gpu, fixed);
      const std::vector<std::string> lines = gpu.Findings().Summary();
      EXPECT_EQ(lines.empty(), fixed || says.empty()) << testing::PrintToString(lines);
      EXPECT_THAT(lines, testing::Each(testing::ContainsRegex(says)));
    }
  }
}

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_CHECKS_CHECKED_GPU_H_
