// Ranks on whichever driver the process finds: a GPU's, or a fake.

#ifndef CUSEAM_SYMM_MEM_TESTS_WORLD_H_
#define CUSEAM_SYMM_MEM_TESTS_WORLD_H_

#include <functional>
#include <vector>

#include "cuseam/driver/check.h"
#include "cuseam/driver/owners.h"
#include "cuseam/fake_driver/testing/ranks.h"
#include "cuseam/symm_mem/collectives.h"
#include "cuseam/symm_mem/group.h"

namespace cuseam::test {

// Its context is current.
struct Rank {
  Rank(IDriver& its_driver, std::unique_ptr<IBootstrap> bootstrap,
       const GroupOptions& options = {});

  SymmetricMemory Share(std::size_t bytes) const {
    return ValueOrThrow(group.Rendezvous(ValueOrThrow(group.Allocate(bytes))));
  }
  void Finish() const { ValueOrThrow(group.Synchronize(stream)); }

  template <class T>
  void Write(CUdeviceptr to, const std::vector<T>& values) const {
    CUSEAM_CALL_OR_THROW(driver, MemcpyHtoDAsync, to, values.data(), values.size() * sizeof(T),
                         stream);
    Finish();
  }

  template <class T>
  std::vector<T> Read(CUdeviceptr from, std::size_t count) const {
    std::vector<T> values(count);
    Finish();  // A copy to pageable memory can hold up other threads for as long as it waits.
    CUSEAM_CALL_OR_THROW(driver, MemcpyDtoHAsync, values.data(), from, count * sizeof(T), stream);
    Finish();
    return values;
  }

  IDriver& driver;
  OwnedStream owned_stream;
  CUstream stream;
  SymmetricGroup group;
  int rank;
  int size;
};

struct World {
  int ranks;
  RanksAs as;
};

// A job's name. It is random, because sandboxes share sockets and repeat process ids.
std::string UniqueName();

// Rank r gets GPU r modulo the GPU count. Threads that have too few GPUs each get a green context.
// It all happens in other processes, so this one never initialises the driver.
void RunWorld(World world, const std::function<void(Rank&)>& body,
              const GroupOptions& options = {});

}  // namespace cuseam::test

#endif  // CUSEAM_SYMM_MEM_TESTS_WORLD_H_
