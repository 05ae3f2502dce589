#include "cuseam/tests/conformance/scenes/stage.h"

#include <numeric>

namespace cuseam::test {
namespace {

CUcontext EnterPrimaryContext() {
  CUcontext primary = nullptr;
  Must(cuInit(0));
  Must(cuDevicePrimaryCtxRetain(&primary, 0));
  Must(cuCtxSetCurrent(primary));
  return primary;
}

}  // namespace

const char kStageKernels[] = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .entry add(.param .u64 word, .param .u32 amount) {
  .reg .u64 %address;
  .reg .u32 %value;
  ld.param.u64 %address, [word];
  ld.param.u32 %value, [amount];
  red.add.u32 [%address], %value;
  ret;
}
.visible .entry add_twice(.param .u64 word, .param .u32 amount) {
  .reg .u64 %address;
  .reg .u32 %value;
  ld.param.u64 %address, [word];
  ld.param.u32 %value, [amount];
  add.u32 %value, %value, %value;
  red.add.u32 [%address], %value;
  ret;
}
.visible .entry idle() { ret; }
)";

std::vector<int> UpTo(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Stage::Stage() : Stage(EnterPrimaryContext()) {}

Stage::Stage(CUcontext current) : context(current), stream(NewStream()) {
  for (CUevent& event : events) Must(cuEventCreate(&event, 0));
  Must(cuMemAlloc(&words, kWordCount * sizeof(unsigned)));
  Must(cuMemAllocHost(reinterpret_cast<void**>(&pinned), kWordCount * sizeof(unsigned)));
  std::iota(pinned, pinned + kWordCount, 100);
  Must(cuModuleLoadData(&module, kStageKernels));
  Must(cuModuleGetFunction(&add, module, "add"));
  Must(cuModuleGetFunction(&add_twice, module, "add_twice"));
  Must(cuModuleGetFunction(&idle, module, "idle"));
  Clear();
}

unsigned Stage::Read(size_t index) const { return ReadAt(Word(index)); }

unsigned Stage::ReadAt(CUdeviceptr address) const {
  unsigned word = 0;
  Must(cuCtxSynchronize_v2(context));
  Must(cuMemcpy(reinterpret_cast<CUdeviceptr>(&word), address, sizeof word));
  return word;
}

void Stage::Clear() const {
  Must(cuCtxSynchronize_v2(context));
  Must(cuMemsetD32(words, 0, kWordCount));
  Must(cuCtxSynchronize_v2(context));
}

CUcontext NewContext() {
  CUcontext context = nullptr;
  Must(cuCtxCreate(&context, nullptr, 0, 0));
  return context;
}

CUstream NewStream() {
  CUstream stream = nullptr;
  Must(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUmemPoolProps PoolAt(CUmemLocation location, int type, int handle_types) {
  return {.allocType = static_cast<CUmemAllocationType>(type),
          .handleTypes = static_cast<CUmemAllocationHandleType>(handle_types),
          .location = location};
}

}  // namespace cuseam::test

int main(int argc, char** argv) {
  return cuseam::test::PlayScenes(argc, argv, "tests/conformance/recordings/scenes.tsv");
}
