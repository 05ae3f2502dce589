#ifndef CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

// The callbacks that hear of each call that fails. Thread-safe.
class ErrorLog {
 public:
  CUlogsCallbackHandle Register(CUlogsCallback callback, void* data);
  bool Unregister(CUlogsCallbackHandle handle);

  // Call it with no lock held.
  void Report(const char* symbol, CUresult result);

 private:
  std::atomic<bool> ever_used_ = false;
  std::mutex mutex_;
  std::map<CUlogsCallbackHandle, std::pair<CUlogsCallback, void*>> callbacks_;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_
