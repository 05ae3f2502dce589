#include "cuseam/fake_driver/model/notices.h"

#include <cstdio>

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/text.h"

namespace cuseam::model {

void Notices::Tell(EventKind kind, const std::string& subject, const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!told_.emplace(kind, subject).second) return;
  std::fprintf(stderr, "cuseam: %s%s%s\n", internal::Demangle(subject).c_str(),
               text.empty() ? "" : " ", text.c_str());
  journal_.Append(kind, subject);
}

void Notices::NotModelled(const std::string& subject) {
  Tell(EventKind::kNotModelled, subject, "is not modelled, and returns \"not supported\"");
}

void Notices::Refused(const char* symbol, const Failure& failure) {
  Refused(symbol, ResultName(failure.code), failure.reason);
}

void Notices::Refused(const char* symbol, const std::string& error, const std::string& reason) {
  if (explains_) Tell(EventKind::kRefused, symbol + (" gave " + error) + ": " + reason, "");
}

}  // namespace cuseam::model
