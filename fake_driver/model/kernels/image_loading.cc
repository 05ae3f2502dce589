// From a caller's pointer or file to a checked image, and the JIT linker.

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "cuseam/fake_driver/model/call.h"

namespace cuseam::model {
namespace {

constexpr unsigned kJitOptionCount = 36;

std::shared_ptr<Linker> FindLinker(Call& call, CUlinkState handle) {
  return call.Find(call.process().kernels.linkers, handle, CUDA_ERROR_INVALID_HANDLE);
}

void RequireUnspoiled(const Linker& linker) {
  if (linker.failure)
    Fail(linker.failure->code, "an earlier input spoiled the link: " + linker.failure->reason);
}

[[noreturn]] void FailAndLog(const JitLogs* logs, const Failure& failure) {
  if (logs != nullptr) logs->WriteError(failure.reason);
  Fail(failure.code, failure.reason);
}

// It may use what only another part defines.
images::Image ParsePart(Call& call, const std::string& bytes, const Device& device,
                        const JitLogs* logs) {
  try {
    const std::size_t shared_memory =
        device.model->Attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    return images::ParseImage(bytes,
                              {device.model->compute_capability(), call.version(), shared_memory});
  } catch (const Failure& failure) {
    FailAndLog(logs, failure);
  }
}

std::string DescribeUnresolved(const images::Image& image) {
  return "Undefined reference to " + internal::Quote(image.imports[0]);
}

// A malformed input is merely refused. One that cannot be linked spoils the whole link.
void AddInput(Call& call, CUlinkState state, CUjitInputType type, std::string bytes) {
  const std::shared_ptr<Linker> linker = FindLinker(call, state);
  const Device& device = *linker->context->device;
  Require(static_cast<unsigned>(type) < CU_JIT_NUM_INPUT_TYPES, "the type of input is unknown");
  if (type > CU_JIT_INPUT_FATBINARY) call.NotModelled("objects, archives or NVVM");
  RequireUnspoiled(*linker);
  Require(type != CU_JIT_INPUT_CUBIN || bytes.starts_with('\177'), CUDA_ERROR_INVALID_IMAGE,
          "the input is said to be a cubin, and is not one");
  const bool linkable = ParsePart(call, bytes, device, &linker->logs).linkable;
  linker->inputs.push_back(std::move(bytes));
  try {
    Require(linkable, CUDA_ERROR_NO_BINARY_FOR_GPU,
            "the input is neither PTX nor relocatable code for this GPU");
    const images::Image linked =
        ParsePart(call, images::LinkImages(linker->inputs), device, &linker->logs);
    linker->unresolved = linked.imports.empty() ? "" : DescribeUnresolved(linked);
  } catch (const Failure& failure) {
    linker->failure = failure;
    throw;
  }
}

}  // namespace

JitLogs::JitLogs(unsigned count, const CUjit_option* options, void** values) {
  Require(count == 0 || (options != nullptr && values != nullptr),
          "the array of JIT options, or of their values, is null");
  for (unsigned i = 0; i < count; ++i)
    Require(static_cast<unsigned>(options[i]) < kJitOptionCount, "a JIT option is unknown");
  const auto slot_of = [&](CUjit_option wanted) -> void** {
    const CUjit_option* option = std::find(options, options + count, wanted);
    return option != options + count ? &values[option - options] : nullptr;
  };
  if (void** slot = slot_of(CU_JIT_WALL_TIME)) {
    const float milliseconds = 0;  // Nothing is compiled.
    std::memcpy(static_cast<void*>(slot), &milliseconds, sizeof milliseconds);
  }
  // A size goes in as the room in its buffer, and comes out as the length of the log.
  for (const auto& [buffer_option, size_option] :
       {std::pair(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES),
        std::pair(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)}) {
    void** buffer = slot_of(buffer_option);
    length_ = slot_of(size_option);
    errors_ = buffer != nullptr ? static_cast<char*>(*buffer) : nullptr;
    room_ = length_ != nullptr ? static_cast<unsigned>(AddressOf(*length_)) : 0;
    WriteError("");
  }
}

void JitLogs::WriteError(const std::string& text) const {
  if (errors_ == nullptr || room_ == 0) return;
  const std::size_t length = text.copy(errors_, room_ - 1);
  errors_[length] = '\0';
  *length_ = PointerTo(length);
}

std::string CopyImage(const void* image, bool may_be_wrapper) {
  Require(image != nullptr, "the image is null");
  return images::CopyImage(image, may_be_wrapper);
}

std::string ReadImageFile(const char* path) {
  Require(path != nullptr, "the path is null");
  std::error_code ignored;
  const std::ifstream file(path, std::ios::binary);
  if (!file || !std::filesystem::is_regular_file(path, ignored))
    Fail(CUDA_ERROR_FILE_NOT_FOUND, "there is no readable file at '" + std::string(path) + "'");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::shared_ptr<const images::Image> ParseImage(Call& call, const std::string& bytes,
                                                const Device& device, const JitLogs* logs) {
  auto image = std::make_shared<const images::Image>(ParsePart(call, bytes, device, logs));
  if (!image->imports.empty())
    FailAndLog(logs, {CUDA_ERROR_INVALID_PTX, DescribeUnresolved(*image)});
  if (std::cmp_greater(image->ConstantBytes(),
                       device.model->Attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)))
    FailAndLog(logs, {CUDA_ERROR_INVALID_PTX, "the image has more constants than the GPU holds"});
  return image;
}

void LinkCreate(Call& call, unsigned count, CUjit_option* options, void** values,
                CUlinkState* state) {
  const Context& context = CurrentContext(call)->owner();
  RequireOutput(state);
  const auto linker = std::make_shared<Linker>(Linker{nullptr, &context, {count, options, values}});
  *state = call.Hand(call.process().kernels.linkers.Add(linker));
}

void LinkAddData(Call& call, CUlinkState state, CUjitInputType type, void* data, size_t size,
                 const char* /*name*/, unsigned count, CUjit_option* options, void** values) {
  const JitLogs logs(count, options, values);
  Require(data != nullptr, "the input is null");
  Require(size > 0, "the size is 0");
  AddInput(call, state, type, std::string(static_cast<const char*>(data), size));
}

void LinkAddFile(Call& call, CUlinkState state, CUjitInputType type, const char* path,
                 unsigned count, CUjit_option* options, void** values) {
  const JitLogs logs(count, options, values);
  AddInput(call, state, type, ReadImageFile(path));
}

// What comes out is no cubin, but the fake loads it as one.
void LinkComplete(Call& call, CUlinkState state, void** image, size_t* size) {
  const std::shared_ptr<Linker> linker = FindLinker(call, state);
  RequireOutput(image);
  RequireUnspoiled(*linker);
  if (!linker->unresolved.empty())
    FailAndLog(&linker->logs, {CUDA_ERROR_UNKNOWN, linker->unresolved});
  linker->output = images::LinkImages(linker->inputs);
  *image = linker->output.data();
  SetIfWanted(size, linker->output.size());
}

void LinkDestroy(Call& call, CUlinkState state) {
  call.process().kernels.linkers.Remove(FindLinker(call, state)->handle);
}

}  // namespace cuseam::model
