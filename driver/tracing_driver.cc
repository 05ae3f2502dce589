#include "cuseam/driver/tracing_driver.h"

#include <unistd.h>

#include "cuseam/driver/rank.h"

namespace cuseam {

Result<std::unique_ptr<TracingDriver>> TracingDriver::Create(IDriver& target,
                                                             const std::string& path) {
  CUSEAM_ASSIGN_OR_RETURN(const std::string absolute, internal::StartTrace(path));
  return std::unique_ptr<TracingDriver>(new TracingDriver(target, absolute));
}

TracingDriver::TracingDriver(IDriver& target, const std::string& path)
    : InterceptingDriver(target), path_(path), creator_(getpid()), writer_(path) {
  writer_.NameProcess(RankFromEnvironment());
}

TracingDriver::~TracingDriver() {
  if (getpid() == creator_) internal::FinishTrace(path_);
}

CUresult TracingDriver::Intercept(const Invocation& call, const Proceed& proceed) {
  const auto start = internal::TraceWriter::Clock::now();
  const CUresult result = proceed();
  writer_.OnThread(call, result, start, false,
                   result != CUDA_SUCCESS ? target().WhyRefused(call.entry(), result) : "");
  if (const auto* stream = call.Find<CUstream>("CUstream stream");
      stream != nullptr && result == CUDA_SUCCESS) {
    writer_.OnStream(reinterpret_cast<std::uintptr_t>(*stream), *stream, InfoOf(call.entry()).name,
                     start);
  }
  return result;
}

}  // namespace cuseam
