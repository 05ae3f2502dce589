// A program as it would ship: it uses whichever driver the machine has.

#include <iostream>

#include "cuseam/docs/examples/caching_allocator/caching_allocator.h"
#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"

namespace {

cuseam::Result<> Run() {
  CUSEAM_ASSIGN_OR_RETURN(const auto driver, cuseam::RealDriver::Open());
  CUSEAM_RETURN_IF_ERROR(cuseam::Initialize(*driver));
  CUSEAM_ASSIGN_OR_RETURN(const auto primary, cuseam::PrimaryContext::Retain(*driver, 0));
  CUSEAM_ASSIGN_OR_RETURN(const auto scope, cuseam::ScopedContext::Enter(*driver, primary.get()));

  CachingAllocator allocator(*driver);
  CUSEAM_ASSIGN_OR_RETURN(const CUdeviceptr block, allocator.Allocate(256));
  return CUSEAM_CALL(*driver, MemsetD8, block, 0, 256);
}

}  // namespace

int main() try { cuseam::ValueOrThrow(Run()); } catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
