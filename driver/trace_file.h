// Internal: writes Chrome's trace format, as an array of events.
//
// Each event is appended with one write and nothing is buffered. So any number of processes can
// share a file, and a crash loses nothing: viewers do not need the array to be closed.

#ifndef CUSEAM_DRIVER_TRACE_FILE_H_
#define CUSEAM_DRIVER_TRACE_FILE_H_

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "cuseam/driver/invocation.h"
#include "cuseam/driver/result.h"

namespace cuseam::internal {

// Empties the file, and gives its absolute path.
Result<std::string> StartTrace(const std::string& path);
void FinishTrace(const std::string& path);

// What those two write.
inline constexpr char kTraceOpening[] = "[\n";
std::string TraceClosing();

// One process's events. Thread-safe.
class TraceWriter {
 public:
  using Clock = std::chrono::steady_clock;

  // Appends a line in one piece. Sets errno if it fails.
  using Sink = std::function<bool(std::string_view)>;

  explicit TraceWriter(Sink sink) : sink_(std::move(sink)) {}
  explicit TraceWriter(const std::string& path);

  void NameProcess(std::optional<int> rank);

  // These last from `start` until now. `arguments` are members of a JSON object.
  void OnThread(const AnyCall& call, CUresult result, Clock::time_point start, bool injected,
                std::string_view reason = "");
  void OnThread(std::string_view name, const std::string& arguments, Clock::time_point start);
  void OnStream(std::uint64_t id, CUstream stream, std::string_view name, Clock::time_point start);

 private:
  void WriteSlice(std::uint64_t track, std::string_view name, const std::string& arguments,
                  Clock::time_point start);
  void WriteName(const char* kind, std::uint64_t track, const std::string& name);
  void Write(const std::string& event);

  const Sink sink_;
  std::atomic<bool> has_warned_ = false;
  std::mutex mutex_;
  std::set<std::uint64_t> named_streams_;
};

// The members "result" and, unless it is empty, "reason".
std::string OutcomeAsJson(const std::string& result, std::string_view reason);

// "stream 0x5ea000000040", "the legacy stream" or "a per-thread stream".
std::string NameOfStream(CUstream stream);

}  // namespace cuseam::internal

#endif  // CUSEAM_DRIVER_TRACE_FILE_H_
