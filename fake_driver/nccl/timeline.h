// The order of a communicator's kernels, across the streams and graphs that they are given to.
#ifndef CUSEAM_FAKE_DRIVER_NCCL_TIMELINE_H_
#define CUSEAM_FAKE_DRIVER_NCCL_TIMELINE_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "cuseam/driver/cuda_compat.h"
#include "cuseam/fake_driver/stand_in.h"

namespace cuseam::nccl {

// Makes a context current until the end of the scope. Another thread's capture forbids nothing
// in it.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

struct Capture {
  cuuint64_t id = 0;  // 0 if the stream is not capturing.
  CUgraph graph = nullptr;
};

// It needs the stream's context to be current.
Capture CaptureOf(CUstream stream);

// Thread-safe. It fails with the driver's errors.
class Timeline {
 public:
  using Kernel = std::function<void(const KernelLaunch&)>;

  explicit Timeline(CUcontext context);

  // The kernel follows the earlier ones and the work of all the streams, which then all wait for
  // it.
  void Launch(const char* name, std::span<const CUstream> streams, Kernel kernel);

  // Waits for the kernels so far. As in NCCL, what the driver says to that is not an error.
  void Drain();

  // Whether a graph, or an executable made of one, can still run a kernel.
  bool IsInGraphs() const { return captured_kernels_.use_count() > 1; }

  // Releases its events. Nothing can be launched afterwards.
  void Close();

 private:
  void Queue(const char* name, CUstream stream, const Capture& capture, Kernel kernel);
  void MarkEnd(std::span<const CUstream> streams, const Capture& capture);
  void DestroyEvents();

  CUcontext context_;
  const std::shared_ptr<const void> captured_kernels_ = std::make_shared<char>();  // Each holds it.

  std::mutex mutex_;        // Guards the rest.
  CUevent last_ = nullptr;  // The latest kernel to be launched, by itself or in a graph.
  CUevent last_captured_ = nullptr;
  cuuint64_t last_capture_ = 0;
  CUevent link_ = nullptr;  // Between the streams of one launch.
};

}  // namespace cuseam::nccl

#endif  // CUSEAM_FAKE_DRIVER_NCCL_TIMELINE_H_
