// Each way in which the releases differ that no name in a header stands for, and how we know its
// date. The names are in declarations.h, and the exports in exports.h.
#ifndef CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_
#define CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_

namespace cuseam::behaviour {

enum class Basis {
  kDriver,    // Seen on the first release's driver, and not on the one before.
  kHeader,    // In the first release's header, and not in the one before.
  kInferred,  // One of those two was not at hand.
};

struct Date {
  int first_release;
  Basis basis;

  constexpr bool IsIn(int release) const { return first_release <= release; }
};

struct Behaviour : Date {
  const char* summary;   // It reads well before "needs driver 12.5".
  const char* evidence;  // A conformance test, a recording, or a place in NVIDIA's headers.
};

using enum Basis;

#define CUSEAM_BEHAVIOUR(name, release, basis, summary, evidence) \
  inline constexpr Behaviour name{{release, basis}, summary, evidence};
#include "cuseam/fake_driver/profiles/behaviours.inc"

}  // namespace cuseam::behaviour

#endif  // CUSEAM_FAKE_DRIVER_PROFILES_BEHAVIOURS_H_
