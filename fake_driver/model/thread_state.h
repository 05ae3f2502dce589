#ifndef CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "cuseam/driver/callees.h"
#include "cuseam/fake_driver/base/failure.h"
#include "cuseam/fake_driver/model/streams/stream.h"
#include "cuseam/fake_driver/profiles/exports.h"

namespace cuseam::model {

class DriverInstance;

// What one driver knows of one thread.
struct ThreadState {
  // Null with no context.
  const Device* CurrentDevice() const {
    return context_stack.empty() ? nullptr : context_stack.back()->device;
  }

  std::uint64_t id = 0;
  std::vector<ContextPtr> context_stack;
  std::map<unsigned long long, StreamPtr> default_streams;  // By context id.
  CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  bool in_host_function = false;

  // The latest refusal, until a call of the same function is not refused.
  std::optional<Failure> refusal;
  const internal::Export* lacked = nullptr;  // If the refusal was of a call that the driver lacks.
  std::optional<internal::Callee> refused_callee;
};

ThreadState& ThisThread(DriverInstance& instance);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_
