// The executor, against plain loops and against Oclgrind. Times are of the CPU, over all threads.

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <thread>

#include "cuseam/fake_driver/fake_driver.h"
#include "cuseam/tests/benchmarks/benchmarks.h"
#include "cuseam/tests/benchmarks/set_up.h"

namespace cuseam {
namespace {

constexpr int kElements = 1 << 20;
constexpr int kSide = 256;

void Check(CUresult result) {
  if (result != CUDA_SUCCESS) throw std::runtime_error("error " + std::to_string(result));
}

double Milliseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

// Of the median run, after one that warms up.
template <class Body>
double MedianMilliseconds(int runs, const Body& body, clockid_t clock = CLOCK_PROCESS_CPUTIME_ID) {
  body();
  std::vector<double> times(runs);
  for (double& time : times) {
    const double start = Milliseconds(clock);
    body();
    time = Milliseconds(clock) - start;
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

// Like the kernels, these know their sizes only as they run.
[[gnu::noinline]] void PlainSaxpy(int count, float a, const float* x, float* y) {
  for (int i = 0; i < count; ++i) y[i] = a * x[i] + y[i];
}

// In the order that suits a cache.
[[gnu::noinline]] void PlainProduct(int n, const float* a, const float* b, float* c) {
  std::fill_n(c, n * n, 0);
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < n; ++k) {
      const float factor = a[row * n + k];
      for (int column = 0; column < n; ++column) c[row * n + column] += factor * b[k * n + column];
    }
  }
}

std::unique_ptr<FakeDriver> DriverThatChecks(const std::string& checks) {
  MachineDescription machine;
  if (!checks.empty()) ValueOrThrow(machine.Set("check", checks));
  return std::make_unique<FakeDriver>(FakeMachine(machine));
}

class Kernels {
 public:
  // `checks` is a value for --check, or empty.
  explicit Kernels(const std::string& checks = "") : ready_(DriverThatChecks(checks)) {
    Check(cu_.ModuleLoad(&module_, "tests/benchmarks/kernels.fatbin"));
    for (CUdeviceptr& array : arrays_) {
      Check(cu_.MemAlloc(&array, kElements * sizeof(float)));
      Check(cu_.MemsetD32(array, 0x3c003c00, kElements));  // Ordinary as halves and as floats.
    }
  }

  void Saxpy(int count = kElements, unsigned blocks = kElements / 256) {
    float a = 2;
    Run("saxpy", blocks, 1, 256, 1, {&count, &a, &arrays_[0], &arrays_[1]});
  }

  void Tiled(int n = kSide) {
    Run("tiled", n / 16, n / 16, 16, 16, {&n, &arrays_[0], &arrays_[1], &arrays_[2]});
  }
  void WithMma(int n = kSide) {
    Run("with_mma", n / 32, n / 16, 32, 4, {&n, &arrays_[0], &arrays_[1], &arrays_[2]});
  }
  void Transpose(int n = 1024) {
    Run("transpose", n / 32, n / 8, 32, 8, {&n, &arrays_[0], &arrays_[1]});
  }
  void Nothing(int launches) { Run("nothing", 1, 1, 1, 1, {}, launches); }

 private:
  void Run(const char* name, unsigned across, unsigned down, unsigned width, unsigned height,
           std::vector<void*> arguments, int launches = 1) {
    CUfunction kernel = nullptr;
    Check(cu_.ModuleGetFunction(&kernel, module_, name));
    for (int i = 0; i < launches; ++i)
      Check(cu_.LaunchKernel(kernel, across, down, 1, width, height, 1, 0, nullptr,
                             arguments.data(), nullptr));
    Check(cu_.CtxSynchronize());
  }

  Ready ready_;
  IDriver& cu_ = *ready_.driver;
  CUmodule module_ = nullptr;
  CUdeviceptr arrays_[3] = {};
};

// Oclgrind's compiling is taken off, as the time of a launch of one group.
double OclgrindMilliseconds(const std::string& kernel, const std::string& size,
                            const std::string& group, const std::string& arguments) {
  const auto children = [] {
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    return 1e3 * static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-3 * static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
  };
  const auto run = [&](const std::string& all) {
    const std::string launch = "tests/benchmarks/kernels.cl\n" + kernel + "\n" + all + "\n" +
                               group + "\n" + arguments + "\n";
    const double start = children();
    Output({"/bin/sh", "-c", "printf %s \"$0\" | oclgrind-kernel /dev/stdin", launch});
    return children() - start;
  };
  return run(size) - run(group);
}

// Threads keep the cores of the one that starts them.
double WallMillisecondsOnCores(int count) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  if (CPU_COUNT(&cores) < count)
    throw std::runtime_error("the machine has " + std::to_string(CPU_COUNT(&cores)) + " cores");
  for (int core = 0; CPU_COUNT(&cores) > count; ++core) CPU_CLR(core, &cores);
  double time = 0;
  std::thread([&] {
    sched_setaffinity(0, sizeof cores, &cores);
    Kernels kernels;
    time = MedianMilliseconds(1, [&] { kernels.Tiled(768); }, CLOCK_MONOTONIC);
  }).join();
  return time;
}

// The instructions of a kernel that does what a compiled one does, and ends at once.
constexpr int kStanzas = 10000;
constexpr int kInstructions = 10 * kStanzas;

std::string LongKernel(const std::string& name) {
  std::string text = ".entry " + name +
                     "(.param .u64 p) {\n.reg .pred %p<10001>; .reg .b32 %r<100002>; .reg .f32 "
                     "%f<100002>; .reg .b64 %rd<100002>;\n"
                     "ld.param.u64 %rd0, [p];\nsetp.eq.u64 %p0, %rd0, 0;\n@%p0 ret;\n";
  for (int i = 1; i <= kStanzas; ++i) {
    char stanza[512];
    std::snprintf(stanza, sizeof stanza, R"(
      mov.u32 %%r%1$d0, %%tid.x;
      add.s32 %%r%1$d1, %%r%1$d0, %2$d;
      setp.lt.s32 %%p%1$d, %%r%1$d1, 99;
      @%%p%1$d bra $L__BB0_%1$d;
      mul.wide.s32 %%rd%1$d0, %%r%1$d1, 4;
      add.s64 %%rd%1$d1, %%rd0, %%rd%1$d0;
      ld.global.f32 %%f%1$d0, [%%rd%1$d1+16];
      fma.rn.f32 %%f%1$d1, %%f%1$d0, %%f%1$d0, 0f3F800000;
      st.global.f32 [%%rd%1$d1], %%f%1$d1;
    $L__BB0_%1$d:
      bar.sync 0;)",
                  i, i % 512);
    text += stanza;
  }
  return text + "ret;\n}\n";
}

// Milliseconds to load a module of so many long kernels, and then to launch one.
std::pair<double, double> LoadAndLaunch(int kernels) {
  std::string text = ".version 7.0\n.target sm_80\n.address_size 64\n";
  for (int i = 0; i < kernels; ++i) text += LongKernel("k" + std::to_string(i));
  const Ready ready(std::make_unique<FakeDriver>());
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr null = 0;
  void* arguments[] = {&null};
  const double start = Milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  Check(ready.driver->ModuleLoadData(&module, text.c_str()));
  const double loaded = Milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  Check(ready.driver->ModuleGetFunction(&kernel, module, "k0"));
  Check(ready.driver->LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  Check(ready.driver->CtxSynchronize());
  return {loaded - start, Milliseconds(CLOCK_PROCESS_CPUTIME_ID) - loaded};
}

double MibOf(const std::string& field) {
  const std::string status = test::ReadFile("/proc/self/status");
  return std::stod(status.substr(status.find(field) + field.size())) / 1024;
}

// The peak, which is first set back to what is resident now.
double PeakMibWithBlocks(unsigned blocks) {
  Kernels kernels;
  std::ofstream("/proc/self/clear_refs") << 5;
  kernels.Saxpy(0, blocks);
  return MibOf("VmHWM:");
}

// The two take turns, so that a busy machine slows both alike.
template <class Body>
double CheckedOverUnchecked(const std::string& checks, Body body) {
  Kernels unchecked;
  Kernels checked(checks);
  const double before = MedianMilliseconds(3, [&] { body(unchecked); });
  const double with_checks = MedianMilliseconds(3, [&] { body(checked); });
  return 2 * with_checks / (before + MedianMilliseconds(3, [&] { body(unchecked); }));
}

// What the checks add to the process's own memory, over the bytes that the kernel touches.
double CheckedMemoryOverTouched(bool scatters) {
  malloc_trim(0);
  const double before = MibOf("RssAnon:");
  Kernels kernels("races,uninitialized");
  scatters ? kernels.Transpose() : kernels.Saxpy();
  return (MibOf("RssAnon:") - before) / (2.0 * kElements * sizeof(float) / (1 << 20));
}

template <class Figure>
auto* AddFigure(const char* name, Figure figure) {
  return Add(name,
             [figure](benchmark::State& state) {
               while (state.KeepRunning()) state.counters["figure"] = figure();
             })
      ->Iterations(1);
}

template <class Body>
void AddKernel(const char* name, int runs, Body body) {
  AddFigure(name, [=] {
    Kernels kernels;
    return MedianMilliseconds(runs, [&] { body(kernels); });
  });
}

}  // namespace

void AddKernelBenchmarks() {
  AddFigure("saxpy_ms/plain", [] {
    std::vector<float> x(kElements, 1), y(kElements, 1);
    int count = kElements;
    benchmark::DoNotOptimize(count);
    return MedianMilliseconds(
        21, [&] { PlainSaxpy(count, 2, x.data(), y.data()), benchmark::DoNotOptimize(y); });
  });
  AddKernel("saxpy_ms/fake", 21, [](Kernels& kernels) { kernels.Saxpy(); });
  AddFigure("product_ms/plain", [] {
    std::vector<float> a(kSide * kSide, 1), b = a, c = a;
    int side = kSide;
    benchmark::DoNotOptimize(side);
    return MedianMilliseconds(
        5, [&] { PlainProduct(side, a.data(), b.data(), c.data()), benchmark::DoNotOptimize(c); });
  });
  AddKernel("product_ms/tiled", 5, [](Kernels& kernels) { kernels.Tiled(); });
  AddKernel("product_ms/mma", 5, [](Kernels& kernels) { kernels.WithMma(); });
  AddKernel("empty_launch_us/queued", 9, [](Kernels& kernels) { kernels.Nothing(1000); });
  AddKernel("empty_launch_us/awaited", 9, [](Kernels& kernels) {
    for (int i = 0; i < 1000; ++i) kernels.Nothing(1);
  });

  AddFigure("saxpy_ms/oclgrind", [] {
    return OclgrindMilliseconds("saxpy", "1048576 1 1", "256 1 1",
                                "<size=4 int fill=1048576>\n<size=4 float fill=2>\n"
                                "<size=4194304 fill=1>\n<size=4194304 fill=1>");
  })->Repetitions(1);
  AddFigure("product_ms/oclgrind", [] {
    return OclgrindMilliseconds("tiled", "256 256 1", "16 16 1",
                                "<size=4 int fill=256>\n<size=262144 fill=1>\n"
                                "<size=262144 fill=1>\n<size=262144 fill=0>");
  })->Repetitions(1);
  AddFigure("cores_wall_ms/1", [] { return WallMillisecondsOnCores(1); })->Repetitions(3);
  AddFigure("cores_wall_ms/16", [] { return WallMillisecondsOnCores(16); });

  for (const char* checks : {"races", "uninitialized", "races,uninitialized"}) {
    const auto add = [checks](const std::string& name, auto body) {
      AddFigure(("check_time/" + name + "/" + checks).c_str(),
                [=] { return CheckedOverUnchecked(checks, body); });
    };
    add("saxpy", [](Kernels& kernels) { kernels.Saxpy(); });
    add("tiled", [](Kernels& kernels) { kernels.Tiled(); });
    add("mma", [](Kernels& kernels) { kernels.WithMma(); });
    add("transpose", [](Kernels& kernels) { kernels.Transpose(); });
  }
  AddFigure("check_memory/saxpy", [] { return CheckedMemoryOverTouched(false); })->Repetitions(1);
  AddFigure("check_memory/transpose", [] {
    return CheckedMemoryOverTouched(true);
  })->Repetitions(1);

  AddFigure("checked_per_us", [] { return 1e-3 * kInstructions / LoadAndLaunch(1).first; });
  AddFigure("decoded_per_us", [] { return 1e-3 * kInstructions / LoadAndLaunch(1).second; });
  AddFigure("first_launch_ms/of_1", [] { return LoadAndLaunch(1).second; });
  AddFigure("first_launch_ms/of_8", [] { return LoadAndLaunch(8).second; })->Repetitions(3);
  AddFigure("grid_peak_mib/1000", [] { return PeakMibWithBlocks(1000); })->Repetitions(3);
  AddFigure("grid_peak_mib/1000000", [] { return PeakMibWithBlocks(1000000); })->Repetitions(3);
}

}  // namespace cuseam
