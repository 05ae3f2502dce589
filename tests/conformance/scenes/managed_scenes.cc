// What advice and prefetches leave on managed memory.

#include "cuseam/tests/conformance/scenes/stage.h"

namespace cuseam::test {
namespace {

constexpr size_t kPage = 4096;

CUdeviceptr NewManaged(size_t size) {
  CUdeviceptr address = 0;
  Must(cuMemAllocManaged(&address, size, CU_MEM_ATTACH_GLOBAL));
  return address;
}

// Each attribute's result and value.
std::string Advice(CUdeviceptr address, size_t size) {
  std::string advice;
  for (int attribute = 1; attribute <= 8; ++attribute) {
    int value = 77;
    const CUresult result = cuMemRangeGetAttribute(
        &value, sizeof value, static_cast<CUmem_range_attribute>(attribute), address, size);
    advice += " " + (result == CUDA_SUCCESS ? Words(value) : "error" + Words(result));
  }
  return advice;
}

SCENE(RangeAttributes) {
  const Stage on;
  const CUdeviceptr base = NewManaged(8 * kPage);
  Note("at first", Advice(base, 8 * kPage));
  for (int advice = 1; advice <= 6; ++advice) {
    for (const CUmemLocation location : {kGpu, kHost, kNumaNode})
      ASK(cuMemAdvise(base, 8 * kPage, static_cast<CUmem_advise>(advice), location), advice,
          Advice(base, 8 * kPage));
  }
  for (const CUmemLocation location : {kGpu, kHost, kNumaNode})
    ASK(cuMemPrefetchAsync(base, 8 * kPage, location, 0, on.stream), cuStreamSynchronize(on.stream),
        Advice(base, 8 * kPage));
  Must(cuMemAdvise(base + kPage + 5, kPage, CU_MEM_ADVISE_SET_READ_MOSTLY, kGpu));
  Must(cuMemAdvise(base + 2 * kPage, 2 * kPage, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, kGpu));
  Must(cuMemAdvise(base + 2 * kPage, 1, CU_MEM_ADVISE_SET_ACCESSED_BY, kGpu));
  Must(cuMemPrefetchAsync(base + 3 * kPage, kPage, kGpu, 0, on.stream));
  Must(cuStreamSynchronize(on.stream));
  NoteRow("each page", UpTo(5), [&](int page) { return Advice(base + page * kPage, 1); });
  NoteRow("each two pages", UpTo(5),
          [&](int page) { return Advice(base + page * kPage, 2 * kPage); });
  Must(cuMemAdvise(base, 8 * kPage, CU_MEM_ADVISE_SET_ACCESSED_BY, kGpu));
  Must(cuMemAdvise(base, 8 * kPage, CU_MEM_ADVISE_SET_ACCESSED_BY, kHost));
  int values[3] = {};
  ASK(cuMemRangeGetAttribute(values, 12, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, base, kPage),
      values[0], values[1], values[2]);
  for (const size_t size : {0, 2, 6, 8}) {
    NoteRow(Words("with room for", size), UpTo(10), [&](int attribute) {
      return cuMemRangeGetAttribute(values, size, static_cast<CUmem_range_attribute>(attribute),
                                    base, kPage);
    });
  }
  Note("nothing", Advice(base, 0));
  Note("past the end", Advice(base, 9 * kPage));
  Note("device memory", Advice(on.words, 4));
  Note("pinned memory", Advice(reinterpret_cast<CUdeviceptr>(on.pinned), 4));
  Note("null", Advice(0, 4));
  void* outputs[] = {values, values + 1};
  size_t sizes[] = {4, 8};
  CUmem_range_attribute attributes[] = {CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY,
                                        CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY};
  ASK(cuMemRangeGetAttributes(outputs, sizes, attributes, 2, base + kPage, 4), values[0], values[1],
      values[2]);
  SEE(cuMemRangeGetAttributes(outputs, sizes, attributes, 0, base, 4));
  SEE(cuMemRangeGetAttributes(outputs, sizes + 1, attributes, 1, base, 4));
  SEE(cuMemRangeGetAttributes(nullptr, sizes, attributes, 2, base, 4));
  SEE(cuMemRangeGetAttribute(nullptr, 4, attributes[0], base, 4));
}

SCENE(BatchesOfPrefetches) {
  const Stage on;
  CUdeviceptr addresses[] = {NewManaged(kPage), NewManaged(kPage), NewManaged(kPage)};
  size_t sizes[] = {kPage, kPage, kPage};
  CUmemLocation places[] = {kGpu, kHost};
  size_t starts[] = {0, 2};
  size_t repeated[] = {0, 0};
  size_t none = 0;
  CUmemLocation nowhere = kNowhere;
  CUdeviceptr device = on.words;
  for (const auto prefetch : {cuMemPrefetchBatchAsync, cuMemDiscardAndPrefetchBatchAsync}) {
    ASK(prefetch(addresses, sizes, 3, places, starts, 2, 0, on.stream),
        cuStreamSynchronize(on.stream), Advice(addresses[1], 1), Advice(addresses[2], 1));
    SEE(prefetch(addresses, sizes, 3, places, starts, 2, 0, nullptr));
    SEE(prefetch(addresses, sizes, 3, places, starts, 2, 1, on.stream));
    SEE(prefetch(addresses, sizes, 2, places, starts, 2, 0, on.stream));
    SEE(prefetch(addresses, sizes, 0, places, starts, 0, 0, on.stream));
    SEE(prefetch(addresses, sizes, 3, places, starts, 0, 0, on.stream));
    SEE(prefetch(addresses, sizes, 3, places, starts + 1, 1, 0, on.stream));
    SEE(prefetch(addresses, sizes, 3, places, repeated, 2, 0, on.stream));
    SEE(prefetch(addresses, &none, 1, places, starts, 1, 0, on.stream));
    SEE(prefetch(addresses, sizes, 1, &nowhere, starts, 1, 0, on.stream));
    SEE(prefetch(&device, sizes, 1, places, starts, 1, 0, on.stream));
    SEE(prefetch(nullptr, sizes, 1, places, starts, 1, 0, on.stream));
  }
  SEE(cuMemDiscardBatchAsync(addresses, sizes, 3, 0, on.stream));
  SEE(cuMemDiscardBatchAsync(addresses, sizes, 3, 0, nullptr));
  SEE(cuMemDiscardBatchAsync(addresses, sizes, 3, 1, on.stream));
  SEE(cuMemDiscardBatchAsync(addresses, sizes, 0, 0, on.stream));
  SEE(cuMemDiscardBatchAsync(addresses, &none, 1, 0, on.stream));
  SEE(cuMemDiscardBatchAsync(&device, sizes, 1, 0, on.stream));
  CUgraph graph = nullptr;
  Must(cuStreamBeginCapture(on.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
  SEE(cuMemPrefetchBatchAsync(addresses, sizes, 3, places, starts, 2, 0, on.stream));
  SEE(cuStreamEndCapture(on.stream, &graph));
}

}  // namespace
}  // namespace cuseam::test
