#ifndef CUSEAM_TOOLS_INSPECT_DOCTOR_H_
#define CUSEAM_TOOLS_INSPECT_DOCTOR_H_

#include <ostream>

namespace cuseam::inspect {

// `cuseam doctor`, for whichever driver this process finds. Gives whether that can be used at all.
bool Doctor(std::ostream& out);

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_DOCTOR_H_
