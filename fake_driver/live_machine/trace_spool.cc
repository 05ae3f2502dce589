#include "cuseam/fake_driver/live_machine/trace_spool.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "cuseam/fake_driver/base/arithmetic.h"

namespace cuseam::model {
namespace {

constexpr std::uint64_t kTextStart = kTraceStart + kMiB;  // The counter comes first.
constexpr std::uint64_t kLargestRead = 16 * kMiB;

}  // namespace

TraceSpool::TraceSpool(SharedFile file)
    : file_(std::move(file)),
      reserved_(reinterpret_cast<decltype(reserved_)>(file_.Map(kTraceStart, sizeof *reserved_))) {}

TraceSpool::~TraceSpool() { munmap(reserved_, sizeof *reserved_); }

bool TraceSpool::Append(std::string_view text) const {
  const std::uint64_t start = kTextStart + reserved_->fetch_add(text.size());
  return start + text.size() <= kLedgersStart &&
         std::cmp_equal(
             pwrite(file_.descriptor(), text.data(), text.size(), static_cast<off_t>(start)),
             text.size());
}

void TraceSpool::Drain(bool run_is_over, const std::function<void(std::string_view)>& take) {
  for (const std::uint64_t end = *reserved_; drained_ < end;) {
    std::string text(std::min(end - drained_, kLargestRead), '\0');
    if (!file_.Read(kTextStart + drained_, text.data(), text.size())) return;
    const std::size_t gap = std::min(text.find('\0'), text.size());
    const std::string_view written = std::string_view(text).substr(0, gap);
    const std::string_view lines = written.substr(0, written.rfind('\n') + 1);
    if (!lines.empty()) {
      take(lines);
      drained_ += lines.size();
    } else if (run_is_over) {
      drained_ += std::min(text.find_first_not_of('\0', gap), text.size());
    } else {
      return;
    }
    file_.Discard(kTextStart, drained_);
  }
}

}  // namespace cuseam::model
