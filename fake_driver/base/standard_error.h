#ifndef CUSEAM_FAKE_DRIVER_BASE_STANDARD_ERROR_H_
#define CUSEAM_FAKE_DRIVER_BASE_STANDARD_ERROR_H_

#include <string>

namespace cuseam::model {

// Prints "cuseam: <message>" from inside a program, and cannot be what ends it. fprintf could: it
// takes 8 KiB of stack, and raises SIGPIPE if the reader has gone.
void Say(const std::string& message);

}  // namespace cuseam::model

#endif  // CUSEAM_FAKE_DRIVER_BASE_STANDARD_ERROR_H_
