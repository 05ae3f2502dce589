#include "cuseam/driver/trace_file.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <utility>

#include "cuseam/driver/callees.h"
#include "cuseam/driver/json_string.h"
#include "cuseam/driver/text.h"

namespace cuseam::internal {
namespace {

// Opened each time, because programs close descriptors that they do not know.
bool Append(const std::string& path, std::string_view text, int flags = 0) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666);
  if (file < 0) return false;
  const bool written = std::cmp_equal(write(file, text.data(), text.size()), text.size());
  close(file);
  return written;
}

std::string Microseconds(TraceWriter::Clock::duration time) {
  const auto nanoseconds = std::chrono::nanoseconds(time).count();
  return std::to_string(nanoseconds / 1000) + "." +
         std::to_string(1000 + nanoseconds % 1000).substr(1);
}

std::string Place(std::uint64_t track) {
  return R"("pid":)" + std::to_string(getpid()) + R"(,"tid":)" + std::to_string(track);
}

}  // namespace

Result<std::string> StartTrace(const std::string& path) {
  if (!Append(path, kTraceOpening, O_CREAT | O_TRUNC)) {
    return BadArgument("cannot write '" + path + "': " + std::strerror(errno));
  }
  return std::filesystem::absolute(path);
}

void FinishTrace(const std::string& path) { Append(path, TraceClosing()); }

// The last event is there for the comma before it.
std::string TraceClosing() {
  return R"({"ph":"M","name":"process_sort_index",)" + Place(0) +
         R"(,"args":{"sort_index":0}}])"
         "\n";
}

std::string OutcomeAsJson(const std::string& result, std::string_view reason) {
  return R"("result":)" + JsonString(result) +
         (reason.empty() ? "" : R"(,"reason":)" + JsonString(reason));
}

std::string NameOfStream(CUstream stream) {
  if (stream == CU_STREAM_PER_THREAD) return "a per-thread stream";
  if (stream == CU_STREAM_LEGACY) return "the legacy stream";
  return stream == nullptr ? "the null stream"
                           : "stream " + Hex(reinterpret_cast<std::uintptr_t>(stream));
}

TraceWriter::TraceWriter(const std::string& path)
    : sink_([path](std::string_view text) { return Append(path, text); }) {}

void TraceWriter::NameProcess(std::optional<int> rank) {
  WriteName("process_name", 0,
            program_invocation_short_name + (rank ? " rank " + std::to_string(*rank) : ""));
}

void TraceWriter::OnThread(const AnyCall& call, CUresult result, Clock::time_point start,
                           bool injected, std::string_view reason) {
  const CalleeFacts& facts = FactsOf(call.callee());
  OnThread(facts.name,
           call.ArgumentsAsJson(result == CUDA_SUCCESS) + (injected ? R"("injected":true,)" : "") +
               R"("revision":")" + call.symbol() + R"(",)" +
               OutcomeAsJson(NameOfError(facts.library, result), reason),
           start);
}

void TraceWriter::OnThread(std::string_view name, const std::string& arguments,
                           Clock::time_point start) {
  WriteSlice(syscall(SYS_gettid), name, arguments, start);
}

void TraceWriter::OnStream(std::uint64_t id, CUstream stream, std::string_view name,
                           Clock::time_point start) {
  constexpr std::uint64_t kAboveEveryThread = 1 << 30;
  constexpr std::uint64_t kPrimeNumberOfTracks = 1'000'000'007;
  constexpr std::size_t kMostRemembered = 4096;
  const std::uint64_t track = kAboveEveryThread + id % kPrimeNumberOfTracks;
  {
    const std::lock_guard lock(mutex_);
    if (named_streams_.size() == kMostRemembered) named_streams_.clear();
    if (named_streams_.insert(id).second) WriteName("thread_name", track, NameOfStream(stream));
  }
  WriteSlice(track, name, "", start);
}

void TraceWriter::WriteSlice(std::uint64_t track, std::string_view name,
                             const std::string& arguments, Clock::time_point start) {
  const Clock::duration duration = Clock::now() - start;
  Write(R"({"ph":"X","name":)" + JsonString(name) + "," + Place(track) + R"(,"ts":)" +
        Microseconds(start.time_since_epoch()) + R"(,"dur":)" + Microseconds(duration) +
        R"(,"args":{)" + arguments + "}},\n");
}

void TraceWriter::WriteName(const char* kind, std::uint64_t track, const std::string& name) {
  Write(R"({"ph":"M","name":)" + JsonString(kind) + "," + Place(track) + R"(,"args":{"name":)" +
        JsonString(name) + "}},\n");
}

void TraceWriter::Write(const std::string& event) {
  const int hosts_error = errno;
  if (!sink_(event) && !has_warned_.exchange(true)) {
    std::fprintf(stderr, "cuseam: the trace is incomplete: %s\n", std::strerror(errno));
  }
  errno = hosts_error;
}

}  // namespace cuseam::internal
