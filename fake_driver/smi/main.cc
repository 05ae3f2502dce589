#include <algorithm>
#include <iostream>
#include <thread>

#include "cuseam/driver/text.h"
#include "cuseam/fake_driver/smi/dates.h"
#include "cuseam/fake_driver/smi/ending.h"
#include "cuseam/fake_driver/smi/outputs.h"

namespace cuseam::smi {
namespace {

constexpr char kHelp[] = R"(This is cuseam's nvidia-smi. It has only these forms:

  nvidia-smi [-i IDS] [-l SECONDS | -lms MILLISECONDS]
  nvidia-smi --query-gpu=FIELDS --format=csv[,noheader][,nounits] [-i IDS] [-l SECONDS]
  nvidia-smi --query-compute-apps=FIELDS --format=csv[,noheader][,nounits] [-i IDS] [-l SECONDS]
  nvidia-smi -L
  nvidia-smi topo -m
  nvidia-smi --version
)";

// An id is an index, a UUID, a bus id or a serial number.
nvmlReturn_t FindGpu(const std::string& id, nvmlDevice_t* gpu) {
  constexpr std::uint64_t kMostIndex = 9999;
  if (const auto index = internal::ParseCount(id)) {
    return *index <= kMostIndex ? CUSEAM_NVML(nvmlDeviceGetHandleByIndex_v2).Try(*index, gpu)
                                : CUSEAM_NVML(nvmlDeviceGetHandleBySerial).Try(id.c_str(), gpu);
  }
  return id.find(':') != std::string::npos
             ? CUSEAM_NVML(nvmlDeviceGetHandleByPciBusId_v2).Try(id.c_str(), gpu)
             : CUSEAM_NVML(nvmlDeviceGetHandleByUUID).Try(id.c_str(), gpu);
}

// One that does not answer is named, and left out.
Gpus ChooseGpus(const Request& request, Status& status) {
  std::vector<std::string> ids;
  if (request.ids) {
    ids = internal::Split(*request.ids, ',');
  } else {
    const auto count = Ask<unsigned>(CUSEAM_NVML(nvmlDeviceGetCount_v2));
    while (ids.size() < count) ids.push_back(std::to_string(ids.size()));
  }
  Gpus gpus;
  for (const std::string& id : ids) {
    nvmlDevice_t gpu = nullptr;
    const nvmlReturn_t code = FindGpu(id, &gpu);
    if (code == NVML_SUCCESS) {
      if (std::ranges::count(gpus, gpu) == 0) gpus.push_back(gpu);
    } else if (code != NVML_ERROR_INVALID_ARGUMENT && code != NVML_ERROR_NOT_FOUND) {
      std::cout << "Unable to determine the device handle for GPU" << id << ": " << Describe({code})
                << "\n";
      status = code == NVML_ERROR_GPU_IS_LOST ? Status::kGpuIsLost : Status::kOtherError;
    }
  }
  if (gpus.empty()) throw Ending{Status::kNotFound, "No devices were found\n"};
  return gpus;
}

std::string FormatList(const Gpus& gpus) {
  std::string text;
  for (nvmlDevice_t gpu : gpus) {
    text += "GPU " + ReadField(gpu, "index") + ": " + ReadField(gpu, "name") +
            " (UUID: " + ReadField(gpu, "uuid") + ")\n";
  }
  return text;
}

std::string FormatVersions() {
  const std::string driver = AskForText(CUSEAM_NVML(nvmlSystemGetDriverVersion));
  const std::string own = "NVIDIA-SMI version  : " + OwnVersion() + "\nNVML version        : " +
                          OwnVersion().substr(0, OwnVersion().rfind('.')) + "\n";
  if (OwnBranch() < branch::kKmdAndUmd) {
    return own + "DRIVER version      : " + driver + "\nCUDA Version        : " + CudaVersion() +
           "\n";
  }
  return own + "DRIVER version      : Deprecated, see \"KMD version\" instead\n" +
         "CUDA version        : Deprecated, see \"CUDA UMD version\" instead\n" +
         "KMD version         : " + driver + "\nCUDA UMD version    : " + CudaVersion() + "\n";
}

std::string Answer(const Request& request, Status& status) {
  using enum Request::Kind;
  if (request.kind == kVersion) return FormatVersions();
  const Gpus gpus = ChooseGpus(request, status);
  if (request.kind == kTable) return FormatTable(gpus);
  if (request.kind == kList) return FormatList(gpus);
  return request.kind == kTopology ? FormatTopology(gpus) : FormatQuery(request, gpus);
}

Status Serve(const std::vector<std::string>& words) {
  Request request = ParseRequest(words);
  Status status = Status::kSuccess;
  if (request.kind == Request::Kind::kHelp) {
    std::cout << kHelp;
    return status;
  }
  const Session session;
  while (std::cout << Answer(request, status) << std::flush && request.period) {
    request.format.has_header = false;
    std::this_thread::sleep_for(*request.period);
  }
  return status;
}

Status Main(const std::vector<std::string>& words) {
  try {
    return Serve(words);
  } catch (const Ending& ending) {
    std::cout << ending.message;
    return ending.status;
  } catch (const NotModelled& refusal) {
    std::cerr << "cuseam: nvidia-smi " << refusal.subject << " is not modelled\n";
    return Status::kNotAvailable;
  } catch (const NvmlError& error) {
    std::cout << "Unable to query the GPUs: " << Describe(error) << "\n";
    return error.code == NVML_ERROR_GPU_IS_LOST ? Status::kGpuIsLost : Status::kOtherError;
  }
}

}  // namespace
}  // namespace cuseam::smi

int main(int argc, char** argv) {
  return static_cast<int>(cuseam::smi::Main({argv + 1, argv + argc}));
}
