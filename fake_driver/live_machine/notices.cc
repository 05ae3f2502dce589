#include "cuseam/fake_driver/live_machine/notices.h"

#include "cuseam/driver/result_codes.h"
#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/base/standard_error.h"

namespace cuseam::model {

void Notices::Tell(NoteKind kind, const std::string& subject, const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!told_.emplace(kind, subject).second) return;
  journal_.Append(kind, subject);
  Say(internal::Demangle(subject) + (text.empty() ? "" : " ") + text);
}

void Notices::NotModelled(const std::string& subject) {
  Tell(NoteKind::kNotModelled, subject, "is not modelled, and returns \"not supported\"");
}

void Notices::Refused(const char* symbol, const Failure& failure) {
  Refused(symbol, ResultName(failure.code), failure.reason);
}

void Notices::Refused(const char* symbol, const std::string& error, const std::string& reason) {
  if (explains_) Tell(NoteKind::kRefused, symbol + (" gave " + error) + ": " + reason, "");
}

}  // namespace cuseam::model
