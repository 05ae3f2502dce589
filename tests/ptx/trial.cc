#include "cuseam/tests/ptx/trial.h"

#include <stdexcept>

namespace cuseam::test {

std::string Trial::Text() const {
  return ".version 8.7\n.target sm_90a\n.address_size 64\n" + declarations +
         ".visible .entry trial(.param .u64 input, .param .u64 output)\n.reqntid " +
         std::to_string(threads) + "\n" +
         (cluster > 1 ? ".reqnctapercluster " + std::to_string(cluster) : "") + R"({
.reg .b64 in, out;
ld.param.u64 in, [input];
ld.param.u64 out, [output];
)" + body +
         "ret;\n}\n";
}

std::vector<std::vector<std::byte>> RunTrial(Session& gpu, const Trial& trial) {
  IDriver& cu = gpu.cu;
  char log[4096] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  if (cu.ModuleLoadDataEx(&module, trial.Text().c_str(), 2, options, values) != CUDA_SUCCESS)
    throw std::runtime_error(trial.parts[0].name + " does not load: " + log);
  Must(cu.ModuleGetFunction(&kernel, module, "trial"));

  std::size_t size = 0;
  for (const Trial::Part& part : trial.parts) size += part.size;
  CUdeviceptr in = 0;
  CUdeviceptr out = 0;
  Must(cu.MemAlloc(&in, trial.input.size() + 1));
  Must(cu.MemAlloc(&out, size));
  Must(cu.MemcpyHtoD(in, trial.input.data(), trial.input.size()));
  Must(cu.MemsetD8(out, 0, size));
  if (trial.prepare) trial.prepare(gpu, in, out);
  void* arguments[] = {&in, &out};
  Must(cu.LaunchKernel(kernel, trial.blocks, 1, 1, trial.threads, 1, 1, trial.dynamic_shared,
                       nullptr, arguments, nullptr));
  if (const CUresult result = cu.CtxSynchronize(); result != CUDA_SUCCESS)
    throw std::runtime_error(trial.parts[0].name + " gave error " + std::to_string(result));

  std::vector<std::vector<std::byte>> results;
  CUdeviceptr next = out;
  for (const Trial::Part& part : trial.parts) {
    std::vector<std::byte>& bytes = results.emplace_back(part.size);
    Must(cu.MemcpyDtoH(bytes.data(), std::exchange(next, next + part.size), part.size));
    if (part.blur) part.blur(bytes);
  }
  Must(cu.MemFree(in));
  Must(cu.MemFree(out));
  Must(cu.ModuleUnload(module));
  return results;
}

}  // namespace cuseam::test
