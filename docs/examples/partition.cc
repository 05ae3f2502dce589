// Divides GPU 0 into parts of at least the sizes given, and uses a stream of each:
//
//   partition 10 17

#include "cuseam/green_context/partition.h"

#include <charconv>
#include <cstring>
#include <iostream>

#include "cuseam/driver/check.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/green_context/scope.h"

namespace {

using cuseam::Result;

Result<> Use(cuseam::IDriver& driver, const cuseam::GreenContext& part) {
  CUSEAM_ASSIGN_OR_RETURN(const auto scope, cuseam::GreenScope::Enter(part));
  CUSEAM_ASSIGN_OR_RETURN(const auto memory, cuseam::AllocateDeviceMemory(driver, 1024));
  CUSEAM_CALL_OR_RETURN(driver, MemsetD8Async, memory.get(), 0, 1024, scope.stream());
  return part.Synchronize();
}

Result<> Run(const std::vector<unsigned>& sizes) {
  CUSEAM_ASSIGN_OR_RETURN(const auto driver, cuseam::RealDriver::Open());
  CUSEAM_ASSIGN_OR_RETURN(const cuseam::Partition partition,
                          cuseam::PartitionBySizes({*driver, 0}, sizes));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    CUSEAM_RETURN_IF_ERROR(Use(*driver, partition.parts[i]));
    std::cout << "granted " << partition.parts[i].sm_count() << " SMs\n";
  }
  if (partition.remainder) CUSEAM_RETURN_IF_ERROR(Use(*driver, partition.remainder));
  std::cout << "remainder " << partition.remainder.sm_count() << " SMs\n";
  return {};
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<unsigned> sizes;
  for (int i = 1; i < argc; ++i) {
    const char* last = argv[i] + std::strlen(argv[i]);
    const auto [end, error] = std::from_chars(argv[i], last, sizes.emplace_back());
    if (error != std::errc() || end != last) sizes.pop_back();
  }
  if (sizes.empty() || std::cmp_not_equal(sizes.size(), argc - 1)) {
    std::cerr << "usage: partition SMS...   with whole numbers, as in: partition 10 17\n";
    return 2;
  }
  cuseam::ValueOrThrow(Run(sizes));
} catch (const cuseam::DriverException& failure) {
  std::cerr << failure.what() << "\n";
  if (cuseam::IsUnavailable(failure.error())) return 77;
  return failure.error().kind == cuseam::ErrorKind::kBadArgument ? 2 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
