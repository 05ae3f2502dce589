// Batches of copies, in the revisions of 13.0 and of 12.8.

#include "cuseam/tests/arrays/places.h"

namespace cuseam::test {
namespace {

struct Batch {
  CUdeviceptr to[3], from[3];
  size_t sizes[3] = {16, 32, 48};
  size_t count = 3;
  CUmemcpyAttributes attributes[3] = {};
  size_t firsts[3] = {0, 2, 2};
  size_t attribute_count = 2;
  CUstream stream;
};

// The revisions of 12.8, which say which copy failed.
template <class... Arguments>
CUresult Of128(const char* name, Arguments... arguments) {
  void* function = nullptr;
  Must(cuGetProcAddress(name, &function, 12080, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr));
  return reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
}

SCENE(Batches) {
  Places at;
  Batch base{.to = {at.other, at.other + 64, at.other + 128},
             .from = {at.device, at.device + 100, at.device + 200},
             .stream = at.stream};
  for (CUmemcpyAttributes& it : base.attributes)
    it.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  const auto attempt = [&](Batch& it) {
    std::string results =
        at.After(cuMemcpyBatchAsync(it.to, it.from, it.sizes, it.count, it.attributes, it.firsts,
                                    it.attribute_count, it.stream));
    results += at.After(CUDA_SUCCESS);
    size_t failed = 77;
    const CUresult result = Of128("cuMemcpyBatchAsync", it.to, it.from, it.sizes, it.count,
                                  it.attributes, it.firsts, it.attribute_count, &failed, it.stream);
    return results + List(result, static_cast<std::ptrdiff_t>(failed)) + at.After(CUDA_SUCCESS);
  };
  WITH(it.count);
  WITH(it.count = 0);
  WITH(it.count = 0, it.attribute_count = 0);
  WITH(it.count = 1);
  WITH(it.count = 2);
  WITH(it.attribute_count = 0);
  WITH(it.attribute_count = 3);
  WITH(it.firsts[0] = 1);
  WITH(it.firsts[1] = 0);
  WITH(it.firsts[1] = 3);
  WITH(it.firsts[2] = 1, it.attribute_count = 3);
  WITH(it.sizes[1] = 0);
  WITH(it.sizes[1] = 0, it.to[1] = 0);
  WITH(it.sizes[1] = kSize);
  WITH(it.to[1] = 0);
  WITH(it.from[2] = 0);
  WITH(it.from[1] = at.pageable());
  WITH(it.to[1] = at.pageable());
  WITH(it.to[1] = at.pageable(), it.from[1] = at.pageable() + 64);
  for (const int order : {0, 2, 3, 4}) {
    WITH(Force(it.attributes[1].srcAccessOrder, order));
    WITH(Force(it.attributes[1].srcAccessOrder, order), it.from[2] = at.pageable());
  }
  WITH(it.attributes[1].flags = 1);
  WITH(it.attributes[1].flags = 2);
  for (const int type : {1, 2, 3, 4, 5}) {
    WITH(Force(it.attributes[1].srcLocHint.type, type));
    WITH(Force(it.attributes[1].dstLocHint.type, type), it.attributes[1].dstLocHint.id = 99);
    WITH(Force(it.attributes[1].srcLocHint.type, type), it.attributes[1].srcLocHint.id = 99,
         it.from[2] = at.pageable());
  }
  WITH(it.stream = nullptr);
  WITH(it.stream = CU_STREAM_LEGACY);
  WITH(it.stream = CU_STREAM_PER_THREAD);
  SEE(cuMemcpyBatchAsync(nullptr, base.from, base.sizes, 3, base.attributes, base.firsts, 1,
                         at.stream));
  SEE(cuMemcpyBatchAsync(base.to, nullptr, base.sizes, 3, base.attributes, base.firsts, 1,
                         at.stream));
  SEE(cuMemcpyBatchAsync(base.to, base.from, nullptr, 3, base.attributes, base.firsts, 1,
                         at.stream));
  SEE(cuMemcpyBatchAsync(base.to, base.from, base.sizes, 3, nullptr, base.firsts, 1, at.stream));
  Must(cuStreamBeginCapture(at.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SEE(cuMemcpyBatchAsync(base.to, base.from, base.sizes, 3, base.attributes, base.firsts, 1,
                         at.stream));
  CUgraph graph = nullptr;
  SEE(cuStreamEndCapture(at.stream, &graph));
  SEE(cuMemcpyBatchAsync(base.to, base.from, base.sizes, 3, base.attributes, nullptr, 1,
                         at.stream));
}

SCENE(Batches3D) {
  Places at;
  CUDA_MEMCPY3D_BATCH_OP base{};
  base.src.type = base.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  base.src.op.ptr.ptr = at.device;
  base.dst.op.ptr.ptr = at.other;
  base.extent = {8, 4, 2};
  base.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  const auto attempt = [&](const CUDA_MEMCPY3D_BATCH_OP& it) {
    CUDA_MEMCPY3D_BATCH_OP both[] = {base, it};
    both[0].dst.op.ptr.ptr += 3000;
    std::string results = at.After(cuMemcpy3DBatchAsync(2, both, 0, at.stream));
    results += at.After(CUDA_SUCCESS);
    size_t failed = 77;
    const CUresult result =
        Of128<size_t, CUDA_MEMCPY3D_BATCH_OP*, size_t*, unsigned long long, CUstream>(
            "cuMemcpy3DBatchAsync", 2, both, &failed, 0, at.stream);
    return results + List(result, static_cast<std::ptrdiff_t>(failed)) + at.After(CUDA_SUCCESS);
  };
  const auto in = [](CUarray array, size_t x = 0, size_t y = 0, size_t z = 0) {
    CUmemcpy3DOperand operand{};
    operand.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
    operand.op.array = {array, {x, y, z}};
    return operand;
  };
  WITH(it.flags);
  WITH(it.src.op.ptr.rowLength = 10, it.dst.op.ptr.layerHeight = 6);
  WITH(it.src.op.ptr.rowLength = 7);
  WITH(it.src.op.ptr.layerHeight = 3);
  WITH(it.src.op.ptr.layerHeight = 3, it.extent.depth = 1);
  WITH(it.src.op.ptr.rowLength = 7, it.extent = {8, 1, 1});
  WITH(it.src.op.ptr.rowLength = 1000);
  WITH(it.extent.width = 0);
  WITH(it.extent.height = 0);
  WITH(it.extent.depth = 0);
  WITH(it.src.op.ptr.ptr = 0);
  WITH(it.src.op.ptr.ptr = at.pageable());
  WITH(it.dst.op.ptr.ptr = at.pageable());
  WITH(it.flags = 1);
  WITH(it.flags = 2);
  for (const int order : {0, 2, 3, 4}) WITH(Force(it.srcAccessOrder, order));
  WITH(Force(it.src.type, 0));
  WITH(Force(it.src.op.ptr.locHint.type, 5));
  WITH(it.dst = in(at.volume, 1, 2, 1));
  WITH(it.dst = in(at.volume), it.src.op.ptr.rowLength = 10);
  WITH(it.dst = in(at.volume, 9));
  WITH(it.src = in(at.volume, 8, 4, 2));
  WITH(it.src = in(at.volume, 0, 0, 3));
  WITH(it.src = in(at.volume), it.dst = in(at.twin, 1));
  WITH(it.src = in(at.narrow), it.dst = in(at.flat), it.extent.depth = 1);
  SEE(cuMemcpy3DBatchAsync(0, &base, 0, at.stream));
  SEE(cuMemcpy3DBatchAsync(1, &base, 1, at.stream));
  SEE(cuMemcpy3DBatchAsync(1, &base, 0, nullptr));
  SEE(cuMemcpy3DBatchAsync(1, nullptr, 0, at.stream));
  Must(cuStreamBeginCapture(at.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SEE(cuMemcpy3DBatchAsync(1, &base, 0, at.stream));
  CUgraph graph = nullptr;
  SEE(cuStreamEndCapture(at.stream, &graph));
}

}  // namespace
}  // namespace cuseam::test
