#include "cuseam/driver/driver.h"

namespace cuseam {

IDriver::~IDriver() = default;

}  // namespace cuseam
