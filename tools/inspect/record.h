#ifndef CUSEAM_TOOLS_INSPECT_RECORD_H_
#define CUSEAM_TOOLS_INSPECT_RECORD_H_

#include <string>

#include "cuseam/driver/result.h"

namespace cuseam::inspect {

// `cuseam record`: the machine that this process sees, broken or not, as a machine file.
Result<std::string> Record();

}  // namespace cuseam::inspect

#endif  // CUSEAM_TOOLS_INSPECT_RECORD_H_
