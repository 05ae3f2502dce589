// Host functions that stand in for kernels. This header needs no library, so plug-ins can use it.
#ifndef CUSEAM_FAKE_DRIVER_STAND_IN_H_
#define CUSEAM_FAKE_DRIVER_STAND_IN_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <span>
#include <type_traits>

#include "cuseam/fake_driver/stand_in_abi.h"

namespace cuseam {

template <class T>
class DeviceView;

// What a stand-in is given. A fault ends the stand-in by an exception, which it must let pass.
class KernelLaunch {
 public:
  // The CUresults of faults.
  static constexpr int kIllegalAddress = 700;
  static constexpr int kMisalignedAddress = 716;
  static constexpr int kLaunchFailed = 719;

  // Calls `body` with a KernelLaunch. Any other exception from it fails the launch.
  template <class Body>
  static void Run(const CuseamLaunch& launch, const Body& body) noexcept {
    try {
      body(KernelLaunch(launch));
    } catch (const Stop&) {  // NOLINT(bugprone-empty-catch): the fake knows already.
    } catch (const std::exception& error) {
      launch.fault(&launch, kLaunchFailed, error.what());
    } catch (...) {
      launch.fault(&launch, kLaunchFailed, "threw an exception");
    }
  }

  int device() const { return launch_.device; }
  std::array<unsigned, 3> grid() const { return std::to_array(launch_.grid); }
  std::array<unsigned, 3> block() const { return std::to_array(launch_.block); }
  unsigned dynamic_shared_bytes() const { return launch_.dynamic_shared_bytes; }
  std::span<const unsigned> sms() const { return {launch_.sms, launch_.sm_count}; }

  // Take a pointer as std::uint64_t. T must have the size that the kernel declares.
  template <class T>
  T Argument(std::size_t index) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (index >= launch_.argument_count || launch_.argument_sizes[index] != sizeof(T)) {
      Fault(kLaunchFailed, "has no argument of that index and size");
    }
    T value;
    std::memcpy(&value, launch_.arguments[index], sizeof value);
    return value;
  }

  // For memory that is only read, make T const.
  template <class T>
  DeviceView<T> View(std::uint64_t address, std::size_t count) const {
    if (count == 0) return {*this, {}};
    RequireAligned<T>(address);
    if (count > SIZE_MAX / sizeof(T)) Fault(kIllegalAddress, "asked for an impossible view");
    void* data = launch_.view(&launch_, address, count * sizeof(T), !std::is_const_v<T>);
    StopUnless(data != nullptr);
    return {*this, {static_cast<T*>(data), count}};
  }

  template <class T>
  std::atomic_ref<T> Atomic(std::uint64_t address) const {
    if (!knows_checks()) return std::atomic_ref<T>(View<T>(address, 1)[0]);
    RequireAligned<T>(address);
    void* data = launch_.view_flag(&launch_, address, sizeof(T));
    StopUnless(data != nullptr);
    return std::atomic_ref<T>(*static_cast<T*>(data));
  }

  // The first of `rows` runs of `width` bytes, `pitch` apart. --check leaves what is between alone.
  template <class Byte>
  Byte* ViewRows(std::uint64_t address, std::size_t width, std::size_t pitch,
                 std::size_t rows) const {
    static_assert(sizeof(Byte) == 1);
    if (!knows_checks()) return &View<Byte>(address, (rows - 1) * pitch + width)[0];
    void* data = launch_.view_rows(&launch_, address, width, pitch, rows, !std::is_const_v<Byte>);
    StopUnless(data != nullptr);
    return static_cast<Byte*>(data);
  }

  // Tells --check races that it does not end until the others that give this key have started.
  void Meet(std::uint64_t key) const {
    if (knows_checks()) launch_.meet(&launch_, key);
  }

  // multimem.st
  template <class T>
  void MulticastStore(std::uint64_t address, const T& value) const {
    RequireAligned<T>(address);
    StopUnless(launch_.multicast_store(&launch_, address, &value, sizeof value) != 0);
  }

  // multimem.ld_reduce: folds the members' values into `total`, in the order of their GPUs.
  template <class T, class Total = T, class Combine = std::plus<>>
  Total MulticastReduce(std::uint64_t address, Total total = {}, Combine combine = {}) const {
    RequireAligned<T>(address);
    std::array<T, kMostMembers> values;
    const std::size_t members =
        launch_.multicast_load(&launch_, address, sizeof(T), values.data(), values.size());
    StopUnless(members != 0);
    for (std::size_t i = 0; i < members; ++i) total = combine(total, values[i]);
    return total;
  }

  // Waits, while other streams run, until `is_met` holds for a flag. False if time ran out.
  template <class T, class Predicate>
  [[nodiscard]] bool WaitUntil(std::uint64_t address, Predicate is_met,
                               std::chrono::nanoseconds timeout) const {
    const std::atomic_ref<T> flag = Atomic<T>(address);
    const auto start = std::chrono::steady_clock::now();
    while (!is_met(flag.load())) {
      if (std::chrono::steady_clock::now() - start >= timeout) return false;
      Pause();
    }
    return true;
  }

  // Lets other streams run for a moment. Call it in each turn of a loop that waits.
  void Pause() const { StopUnless(launch_.pause(&launch_) != 0); }

  [[noreturn]] void Fault(int error, const char* reason) const {
    launch_.fault(&launch_, error, reason);
    throw Stop();
  }

 private:
  static constexpr std::size_t kMostMembers = 72;

  struct Stop {};

  explicit KernelLaunch(const CuseamLaunch& launch) : launch_(launch) {}

  bool knows_checks() const { return launch_.struct_size > offsetof(CuseamLaunch, meet); }

  static void StopUnless(bool may_go_on) {
    if (!may_go_on) throw Stop();
  }

  template <class T>
  void RequireAligned(std::uint64_t address) const {
    if (address % alignof(T) != 0) Fault(kMisalignedAddress, "used a misaligned address");
  }

  const CuseamLaunch& launch_;
};

// Elements of device memory. An index out of bounds faults the launch.
template <class T>
class DeviceView {
 public:
  DeviceView(const KernelLaunch& launch, std::span<T> elements)
      : launch_(launch), elements_(elements) {}

  std::size_t size() const { return elements_.size(); }
  auto begin() const { return elements_.begin(); }
  auto end() const { return elements_.end(); }

  T& operator[](std::size_t index) const {
    if (index >= size())
      launch_.Fault(KernelLaunch::kIllegalAddress, "went past the end of a view");
    return elements_[index];
  }

 private:
  KernelLaunch launch_;
  std::span<T> elements_;
};

// For a plug-in's CuseamRegisterStandIns: AddStandIn<Saxpy>(registry, "saxpy").
template <void (*kBody)(const KernelLaunch&)>
void AddStandIn(const CuseamRegistry* registry, const char* kernel) {
  registry->add(
      registry, kernel,
      [](const CuseamLaunch* launch, void* /*data*/) { KernelLaunch::Run(*launch, kBody); },
      nullptr);
}

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_STAND_IN_H_
