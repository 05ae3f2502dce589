// Under mpirun: all-reduces over MpiBootstrap, and over the sockets that Open MPI's variables name.

#include <iostream>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/driver/real_driver.h"
#include "cuseam/symm_mem/collectives.h"
#include "cuseam/symm_mem/group.h"
#include "cuseam/symm_mem/mpi_bootstrap.h"

namespace {

using cuseam::ValueOrThrow;

void ExpectSum(std::unique_ptr<cuseam::IBootstrap> bootstrap) {
  const auto driver = ValueOrThrow(cuseam::RealDriver::Open());
  ValueOrThrow(cuseam::Initialize(*driver));
  const auto primary = ValueOrThrow(cuseam::PrimaryContext::Retain(*driver, bootstrap->rank()));
  const auto scope = ValueOrThrow(cuseam::ScopedContext::Enter(*driver, primary.get()));
  const auto group = ValueOrThrow(cuseam::SymmetricGroup::Create(*driver, std::move(bootstrap)));
  const auto buffer = ValueOrThrow(group.Allocate(4));
  const auto memory = ValueOrThrow(group.Rendezvous(buffer));

  auto value = static_cast<float>(1 << group.rank());
  CUSEAM_CALL_OR_THROW(*driver, MemcpyHtoD, buffer.address(), &value, 4);
  ValueOrThrow(cuseam::AllReduce(memory, memory, 1, cuseam::DataType::kFloat32, nullptr));
  CUSEAM_CALL_OR_THROW(*driver, MemcpyDtoH, &value, buffer.address(), 4);
  if (value != static_cast<float>((1 << group.size()) - 1))
    throw std::runtime_error("the sum is wrong");
}

void ExpectTimeout() {
  cuseam::MpiBootstrap alone(MPI_COMM_WORLD);
  if (alone.rank() != 0) return;
  const auto gathered =
      alone.AllGather("", cuseam::Deadline::clock::now() + std::chrono::milliseconds(200));
  if (gathered || gathered.error().message != "rank 1 did not answer in time")
    throw std::runtime_error("no timeout");
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  ExpectSum(std::make_unique<cuseam::MpiBootstrap>(MPI_COMM_WORLD));
  ExpectSum(ValueOrThrow(cuseam::ConnectSocketBootstrap()));
  ExpectTimeout();
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
