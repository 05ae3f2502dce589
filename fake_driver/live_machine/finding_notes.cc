#include "cuseam/fake_driver/live_machine/finding_notes.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace cuseam::model {
namespace {

std::ostream& operator<<(std::ostream& out, const NotedAccess& noted) {
  const MemoryAccess& it = noted.access;
  for (const std::string* text : {&it.kind, &it.by, &it.thread, &it.stream, &it.line})
    out << std::quoted(*text);
  return out << std::to_string(it.gpu) << ' ' << std::to_string(noted.stack);
}

std::istream& operator>>(std::istream& in, NotedAccess& noted) {
  MemoryAccess& it = noted.access;
  for (std::string* text : {&it.kind, &it.by, &it.thread, &it.stream, &it.line})
    in >> std::quoted(*text);
  return in >> it.gpu >> noted.stack;
}

std::string IdentityOf(const NotedAccess& it) {
  return it.access.kind + '\0' + it.access.by + '\0' + it.access.line + '\0' +
         std::to_string(it.stack) + '\0';
}

}  // namespace

NotedRace NotedRace::FromSubject(const std::string& subject) {
  NotedRace race;
  std::istringstream in(subject);
  in >> std::quoted(race.memory) >> std::quoted(race.missing) >> race.first >> race.second;
  return race;
}

std::string NotedRace::ToSubject() const {
  std::ostringstream out;
  out << std::quoted(memory) << std::quoted(missing) << first << second;
  return out.str();
}

std::string NotedRace::Identity() const {
  const std::string one = IdentityOf(first);
  const std::string other = IdentityOf(second);
  return std::min(one, other) + std::max(one, other);
}

NotedUse NotedUse::FromSubject(const std::string& subject) {
  NotedUse noted;
  std::istringstream in(subject);
  in >> std::quoted(noted.memory) >> std::quoted(noted.origin) >> noted.use;
  return noted;
}

std::string NotedUse::ToSubject() const {
  std::ostringstream out;
  out << std::quoted(memory) << std::quoted(origin) << use;
  return out.str();
}

std::string NotedUse::Identity() const { return IdentityOf(use) + origin; }

}  // namespace cuseam::model
