#ifndef CUSEAM_DRIVER_TRACING_DRIVER_H_
#define CUSEAM_DRIVER_TRACING_DRIVER_H_

#include <sys/types.h>

#include <memory>
#include <string>

#include "cuseam/driver/intercepting_driver.h"
#include "cuseam/driver/trace_file.h"

namespace cuseam {

// Writes each call of any driver to a trace that Perfetto opens, even after a crash. A call that
// names a stream also shows on that stream's track, at the time of the call.
class TracingDriver : public InterceptingDriver {
 public:
  // Replaces the file. Children that are forked later add to it.
  static Result<std::unique_ptr<TracingDriver>> Create(IDriver& target, const std::string& path);

  // Closes the JSON array.
  ~TracingDriver() override;

 protected:
  CUresult Intercept(const Invocation& call, const Proceed& proceed) override;

 private:
  TracingDriver(IDriver& target, const std::string& path);

  std::string path_;
  pid_t creator_;
  internal::TraceWriter writer_;
};

}  // namespace cuseam

#endif  // CUSEAM_DRIVER_TRACING_DRIVER_H_
