#ifndef CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_
#define CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "cuseam/driver/cuda_compat.h"

namespace cuseam::model {

// A message for each call that fails: the latest few, and the callbacks that hear of them.
// Thread-safe.
class ErrorLog {
 public:
  // What there is from one message on.
  struct Excerpt {
    std::vector<std::string> lines;
    bool has_gap;   // Whether earlier ones that were asked for are gone.
    unsigned next;  // The number of the next message.
  };

  CUlogsCallbackHandle Register(CUlogsCallback callback, void* data);
  bool Unregister(CUlogsCallbackHandle handle);

  // Call it with no lock held. `symbol` must live for good.
  void Report(const char* symbol, CUresult result);

  Excerpt Since(unsigned first);

 private:
  struct Entry {
    std::chrono::system_clock::time_point time;
    unsigned long thread;
    const char* symbol;
    CUresult result;

    std::string Message() const;
  };

  std::mutex mutex_;
  std::map<CUlogsCallbackHandle, std::pair<CUlogsCallback, void*>> callbacks_;
  std::deque<Entry> entries_;
  unsigned reported_ = 0;
};

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_MODEL_ERROR_LOG_H_
