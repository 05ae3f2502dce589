// The driver releases that the fake can be.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_RELEASES_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_RELEASES_H_

#include <span>
#include <string>
#include <string_view>

#include "cuseam/driver/result.h"

namespace cuseam {

// How much of a release was read from NVIDIA's own files.
enum class Evidence {
  kLookups,   // Its exports, and its answer to every lookup.
  kExports,   // Its exports. Lookups follow from those of other releases.
  kInferred,  // Nothing: it follows from its neighbours and from the headers.
};

struct Release {
  int version;         // 12020
  const char* driver;  // "535.104.05", one of the branch's drivers.
  Evidence evidence;

  std::string name() const;  // "12.2"
  int branch() const;        // 535

  bool operator==(const Release& other) const { return version == other.version; }
};

// Oldest first.
std::span<const Release> Releases();

// Takes "12.2", "12020", "r535", "535" or "535.104.05".
Result<Release> ParseRelease(std::string_view text);

}  // namespace cuseam

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_RELEASES_H_
