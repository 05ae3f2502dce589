#include "cuseam/fake_driver/model/error_log.h"

#include <string>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {

CUlogsCallbackHandle ErrorLog::Register(CUlogsCallback callback, void* data) {
  const auto handle = reinterpret_cast<CUlogsCallbackHandle>(NewHandle());
  const std::lock_guard lock(mutex_);
  callbacks_[handle] = {callback, data};
  ever_used_ = true;
  return handle;
}

bool ErrorLog::Unregister(CUlogsCallbackHandle handle) {
  const std::lock_guard lock(mutex_);
  return callbacks_.erase(handle) > 0;
}

// The driver often logs a line of detail before this one. The fake does not.
void ErrorLog::Report(const char* symbol, CUresult result) {
  if (!ever_used_) return;
  std::unique_lock lock(mutex_);
  const auto listeners = callbacks_;
  lock.unlock();
  std::string line =
      "Returning " + std::to_string(result) + " (" + ResultName(result) + ") from " + symbol;
  for (const auto& [handle, listener] : listeners) {
    listener.first(listener.second, CU_LOG_LEVEL_ERROR, line.data(), line.size());
  }
}

void LogsRegisterCallback(Call& call, CUlogsCallback callback, void* data,
                          CUlogsCallbackHandle* handle) {
  Require(callback != nullptr, "the callback is null");
  SetIfWanted(handle, call.UninitializedProcess().instance.error_log.Register(callback, data));
}

void LogsUnregisterCallback(Call& call, CUlogsCallbackHandle handle) {
  Require(call.UninitializedProcess().instance.error_log.Unregister(handle),
          "the callback is not registered");
}

}  // namespace cuseam::model
