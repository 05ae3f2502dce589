// The state of NVML in one process, and the model's function for each entry point.
#ifndef CUSEAM_FAKE_DRIVER_NVML_SESSION_H_
#define CUSEAM_FAKE_DRIVER_NVML_SESSION_H_

#include <sys/types.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <string>

#include "cuseam/driver/nvml_interface.h"
#include "cuseam/fake_driver/live_machine/accounts.h"
#include "cuseam/fake_driver/live_machine/live_machine.h"

namespace cuseam::nvml {

struct Failure {
  nvmlReturn_t code;
  const char* reason;  // Null for an answer that is no refusal.
};

inline void Require(bool holds, nvmlReturn_t otherwise, const char* reason) {
  if (!holds) throw Failure{otherwise, reason};
}

inline void Require(bool holds, const char* reason) {
  Require(holds, NVML_ERROR_INVALID_ARGUMENT, reason);
}

inline void RequireOutput(const void* output) {
  Require(output != nullptr, "the pointer for a result is null");
}

template <class T, class Value>
void Write(T* output, const Value& value) {
  RequireOutput(output);
  *output = static_cast<T>(value);
}

void WriteText(char* output, unsigned room, const std::string& text);

// For a structure whose first field holds its size and revision.
unsigned RevisionOf(const void* versioned, unsigned first, unsigned last);

// Fills in all that follows that field. The fake has its own layouts, because toolkits differ in
// which of NVML's structures they have, and in which revision a name stands for.
template <class Layout>
void WriteAfterVersion(void* versioned, const Layout& value, std::size_t size = sizeof(Layout)) {
  std::memcpy(static_cast<std::byte*>(versioned) + sizeof(unsigned), &value, size);
}

// It sees every GPU of the machine, whatever CUDA_VISIBLE_DEVICES says.
struct Session {
  std::shared_ptr<const model::LiveMachine> live_machine;
  std::optional<model::Accounts> accounts;
  int init_count = 0;
  pid_t initialized_by = 0;  // A forked child starts again.

  const MachineDescription& machine() const { return live_machine->description; }
  Release release() const { return machine().nvml.value_or(machine().release); }

  void RequireInitialized() const;
  nvmlDevice_t HandleOf(int gpu) const;
  std::optional<int> FindGpu(nvmlDevice_t device) const;
  int IndexOf(nvmlDevice_t device) const;
  const GpuModel& ModelOf(nvmlDevice_t device) const { return machine().gpus[IndexOf(device)]; }
};

#define CUSEAM_PREPEND_SESSION(...) (Session & session __VA_OPT__(, ) __VA_ARGS__)
#define CUSEAM_NVML_ROW(method, symbol, first_driver, parameters, arguments) \
  void method CUSEAM_PREPEND_SESSION parameters;
#include "cuseam/fake_driver/nvml/all_entry_points.inc"
#undef CUSEAM_PREPEND_SESSION

}  // namespace cuseam::nvml

#endif  // CUSEAM_FAKE_DRIVER_NVML_SESSION_H_
