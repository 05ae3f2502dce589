// Ranks of NCCL in a test, which loads the library by name as any program does.
#ifndef CUSEAM_TESTS_NCCL_SUPPORT_H_
#define CUSEAM_TESTS_NCCL_SUPPORT_H_

#include <dlfcn.h>

#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "cuseam/driver/driver.h"
#include "cuseam/fake_driver/nccl/types.h"
#include "cuseam/tests/support/processes.h"

#define EXPECT_OK(...) EXPECT_EQ(static_cast<int>(__VA_ARGS__), 0)

namespace cuseam::nccl {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Ints = std::vector<int>;

void* FindInNccl(const char* symbol);

#define CUSEAM_NCCL_ROW(symbol, function, parameters, arguments)                     \
  inline ncclResult_t symbol parameters {                                            \
    return reinterpret_cast<decltype(&nccl::symbol)>(FindInNccl(#symbol)) arguments; \
  }
#include "cuseam/fake_driver/nccl/entry_points.inc"

std::string LastError();

IDriver& Cuda();

// Runs the test again under `cuseam run`, on four H100s unless the options say otherwise, and there
// runs `body` alone. Unless the test is `expecting_findings`, the report must be clean.
struct Outcome {
  std::string errors;
  std::string report;
};
Outcome OnMachine(const std::vector<std::string>& options, const std::function<void()>& body,
                  bool expecting_findings = false);

inline Outcome WithFindings(const std::vector<std::string>& options,
                            const std::function<void()>& body) {
  return OnMachine(options, body, true);
}

ncclUniqueId NewId();

// Polls until the state is not `from`.
ncclResult_t AwaitChange(ncclComm_t comm, ncclResult_t from);

// A GPU's primary context, current on this thread, with a stream and whatever is put on it.
class Gpu {
 public:
  explicit Gpu(CUdevice device);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  template <class T>
  T* Put(const std::vector<T>& values) {
    return static_cast<T*>(PutBytes(values.data(), values.size() * sizeof(T)));
  }
  int* Put(const Ints& values) { return Put<int>(values); }

  // Waits for the stream first.
  template <class T>
  std::vector<T> Get(const T* elements, std::size_t count) const {
    std::vector<T> values(count);
    GetBytes(values.data(), elements, count * sizeof(T));
    return values;
  }

  CUstream NewStream() const;

  CUcontext context = nullptr;
  CUstream stream = nullptr;

 private:
  void* PutBytes(const void* bytes, std::size_t size);
  void GetBytes(void* to, const void* from, std::size_t size) const;

  CUdevice device_;
};

// Rank N is on GPU N. It aborts a communicator that has failed, and destroys any other.
struct Rank : Gpu {
  Rank(int number, int of, const ncclUniqueId& id, ncclConfig_t* config = nullptr);
  ~Rank();

  void Abort();

  int rank;
  int size;
  ncclComm_t comm = nullptr;
};

void InThreads(int count, const std::function<void(int)>& body);

void OnThreads(int size, const std::function<void(Rank&)>& body);
void OnProcesses(int size, const std::function<void(Rank&)>& body);

}  // namespace cuseam::nccl

#endif  // CUSEAM_TESTS_NCCL_SUPPORT_H_
