#ifndef CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_
#define CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_

#include <cstdint>
#include <map>
#include <vector>

#include "cuseam/fake_driver/model/stream.h"

namespace cuseam::model {

// What one driver knows of one thread.
struct ThreadState {
  std::uint64_t id = 0;
  std::vector<ContextPtr> context_stack;
  std::map<unsigned long long, StreamPtr> default_streams;  // By context id.
  CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  bool in_host_function = false;
};

ThreadState& ThisThread(Process& process);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_THREAD_STATE_H_
