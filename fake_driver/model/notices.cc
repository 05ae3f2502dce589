#include "cuseam/fake_driver/model/notices.h"

#include <cstdio>

namespace cuseam::model {

void Notices::Tell(EventKind kind, const std::string& subject, const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!told_.emplace(kind, subject).second) return;
  std::fprintf(stderr, "cuseam: %s %s\n", subject.c_str(), text.c_str());
  journal_.Append(kind, subject);
}

void Notices::NotModelled(const std::string& subject) {
  Tell(EventKind::kNotModelled, subject, "is not modelled, and returns \"not supported\"");
}

}  // namespace cuseam::model
