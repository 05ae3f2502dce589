// The machine's NVML, which is all that nvidia-smi knows of the machine.
#ifndef CUSEAM_FAKE_DRIVER_SMI_NVML_H_
#define CUSEAM_FAKE_DRIVER_SMI_NVML_H_

#include <string>
#include <vector>

#include "cuseam/driver/nvml_compat.h"

// Some of what every release has is deprecated in the newest.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// The library's function of that name. Calling it throws an NvmlError if it fails.
#define CUSEAM_NVML(function) (::cuseam::smi::Function<decltype(function)>{#function})

namespace cuseam::smi {

struct NvmlError {
  nvmlReturn_t code;
};

// Throws an Ending if there is no library, and an NvmlError if it lacks the symbol.
void* FindInNvml(const char* symbol);

template <class Signature>
struct Function;

template <class... Parameters>
struct Function<nvmlReturn_t(Parameters...)> {
  const char* symbol;

  nvmlReturn_t Try(Parameters... arguments) const {
    return reinterpret_cast<nvmlReturn_t (*)(Parameters...)>(FindInNvml(symbol))(arguments...);
  }

  void operator()(Parameters... arguments) const {
    if (const nvmlReturn_t code = Try(arguments...); code != NVML_SUCCESS) throw NvmlError{code};
  }
};

// What a function writes through its last parameter.
template <class T, class Query, class... Arguments>
T Ask(Query query, Arguments... arguments) {
  T answer{};
  query(arguments..., &answer);
  return answer;
}

template <class Query, class... Arguments>
std::string AskForText(Query query, Arguments... arguments) {
  char text[4096] = "";
  query(arguments..., text, sizeof text);
  return text;
}

std::string Describe(NvmlError error);

// nvidia-smi comes with NVML, and so has its version: "580.178.04", of branch 580.
const std::string& OwnVersion();
int OwnBranch();

// Initialises NVML for as long as it lives, or throws an Ending.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

 private:
  nvmlReturn_t (*shut_down_)();
};

using Gpus = std::vector<nvmlDevice_t>;

struct GpuProcess {
  nvmlDevice_t gpu;
  unsigned id;
  unsigned long long used_memory;
};

std::vector<GpuProcess> ProcessesOn(const Gpus& gpus);

}  // namespace cuseam::smi

#endif  // CUSEAM_FAKE_DRIVER_SMI_NVML_H_
