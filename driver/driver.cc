#include "cuseam/driver/driver.h"

namespace cuseam {

IDriver::~IDriver() = default;

std::string IDriver::WhyRefused(EntryPoint /*entry*/, CUresult /*code*/) const { return ""; }

}  // namespace cuseam
