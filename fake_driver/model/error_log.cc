#include "cuseam/fake_driver/model/error_log.h"

#include <pthread.h>

#include <climits>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

#include "cuseam/driver/result_codes.h"
#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr std::size_t kMessagesKept = 100;
constexpr char kMessagesAreMissing[] = "Older messages are missing\n";

std::string TimeOfDay(std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  const auto milliseconds =
      std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
  std::tm local{};
  localtime_r(&seconds, &local);
  char text[64];
  std::snprintf(text, sizeof text, "%02d:%02d:%02d.%03d", local.tm_hour, local.tm_min, local.tm_sec,
                static_cast<int>(milliseconds % 1000));
  return text;
}

ErrorLog::Excerpt ReadLog(Call& call, const CUlogIterator* position) {
  return call.UninitializedProcess().instance.error_log.Since(position != nullptr ? *position : 0);
}

}  // namespace

CUlogsCallbackHandle ErrorLog::Register(CUlogsCallback callback, void* data) {
  const auto handle = reinterpret_cast<CUlogsCallbackHandle>(NewHandle());
  const std::lock_guard lock(mutex_);
  callbacks_[handle] = {callback, data};
  return handle;
}

bool ErrorLog::Unregister(CUlogsCallbackHandle handle) {
  const std::lock_guard lock(mutex_);
  return callbacks_.erase(handle) > 0;
}

std::string ErrorLog::Entry::Message() const {
  return "Returning " + std::to_string(result) + " (" + ResultName(result) + ") from " + symbol;
}

// The driver often logs a line of detail before this one. The fake does not.
void ErrorLog::Report(const char* symbol, CUresult result) {
  const Entry entry = {std::chrono::system_clock::now(), pthread_self(), symbol, result};
  std::unique_lock lock(mutex_);
  if (entries_.size() == kMessagesKept) entries_.pop_front();
  entries_.push_back(entry);
  ++reported_;
  const auto listeners = callbacks_;
  lock.unlock();
  for (const auto& [handle, listener] : listeners) {
    std::string message = entry.Message();
    listener.first(listener.second, CU_LOG_LEVEL_ERROR, message.data(), message.size());
  }
}

ErrorLog::Excerpt ErrorLog::Since(unsigned first) {
  const std::lock_guard lock(mutex_);
  const std::size_t wanted = reported_ - std::min(first, reported_);
  Excerpt excerpt = {{}, wanted > entries_.size(), reported_};
  for (std::size_t i = entries_.size() - std::min(wanted, entries_.size()); i < entries_.size();
       ++i) {
    const Entry& entry = entries_[i];
    excerpt.lines.push_back("[" + TimeOfDay(entry.time) + "][" + std::to_string(entry.thread) +
                            "][CUDA][E] " + entry.Message() + "\n");
  }
  return excerpt;
}

// The driver ignores the flags of these three.
void LogsCurrent(Call& call, CUlogIterator* position, unsigned /*flags*/) {
  RequireOutput(position);
  *position = call.UninitializedProcess().instance.error_log.Since(UINT_MAX).next;
}

void LogsDumpToFile(Call& call, CUlogIterator* position, const char* path, unsigned /*flags*/) {
  Require(path != nullptr, "the path is null");
  const ErrorLog::Excerpt excerpt = ReadLog(call, position);
  std::ofstream file(path);
  if (excerpt.has_gap) file << kMessagesAreMissing;
  for (const std::string& line : excerpt.lines) file << line;
  Require(!file.flush().fail(), "the file cannot be written");
  SetIfWanted(position, excerpt.next);
}

// The latest messages are the ones that it keeps.
void LogsDumpToMemory(Call& call, CUlogIterator* position, char* buffer, size_t* size,
                      unsigned /*flags*/) {
  Require(buffer != nullptr && size != nullptr, "the buffer, or the pointer to its size, is null");
  const std::size_t room = std::exchange(*size, 0);
  Require(room > 0, "the size of the buffer is 0");
  ErrorLog::Excerpt excerpt = ReadLog(call, position);
  std::string text;
  for (const std::string& line : excerpt.lines) text += line;
  for (auto line = excerpt.lines.begin();
       text.size() + (excerpt.has_gap ? sizeof kMessagesAreMissing : 1) > room; ++line) {
    Require(text.size() > line->size(), "the buffer cannot hold one message");
    text.erase(0, line->size());
    excerpt.has_gap = true;
  }
  if (excerpt.has_gap) text.insert(0, kMessagesAreMissing);
  *size = text.copy(buffer, room);
  buffer[*size] = '\0';
  SetIfWanted(position, excerpt.next);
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
