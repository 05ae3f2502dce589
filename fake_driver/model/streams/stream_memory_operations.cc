// Writing a value from a stream, and making a stream wait for one.

#include <atomic>
#include <cstring>
#include <span>
#include <type_traits>

#include "cuseam/fake_driver/hardware/hardware.h"
#include "cuseam/fake_driver/model/call.h"
#include "cuseam/fake_driver/model/work/checking.h"
#include "cuseam/fake_driver/model/work/claim.h"

namespace cuseam::model {
namespace {

using WordOperation = op::WordBatch::Word;

template <class Word>
bool IsMet(Word actual, Word wanted, unsigned condition) {
  switch (condition) {
    case CU_STREAM_WAIT_VALUE_GEQ:  // Cyclic, so that counters may wrap.
      return static_cast<std::make_signed_t<Word>>(actual - wanted) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ:
      return actual == wanted;
    case CU_STREAM_WAIT_VALUE_AND:
      return (actual & wanted) != 0;
    default:
      return static_cast<Word>(~(actual | wanted)) != 0;
  }
}

template <class Word>
bool Perform(const WordOperation& operation, const View& view, Activity& activity) {
  constexpr const char* kConditions[] = {"at least", "equal to", "nonzero under the mask",
                                         "not all ones with"};
  const auto value = static_cast<Word>(operation.value);
  for (std::byte* address : view.WordsAt(0)) {
    const std::atomic_ref word(*reinterpret_cast<Word*>(address));
    if (operation.waits) {
      const Word actual = word.load();
      activity.flag = {operation.address, kConditions[operation.flags], value, actual,
                       sizeof actual};
      return IsMet(actual, value, operation.flags);
    }
    word.store(value);
  }
  return true;
}

[[noreturn]] void RefuseFlush(Call& call, const GpuModel& gpu) {
  RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES);
  call.NotModelled("a flush of remote writes");
}

Claim Validate(Call& call, Context& context, const WordOperation& operation, Unmapped unmapped) {
  Process& process = call.process();
  const GpuModel& gpu = *context.device->model;
  if (operation.width == 8) RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS);
  if (operation.waits) {
    Require((operation.flags & ~CU_STREAM_WAIT_VALUE_FLUSH) <= CU_STREAM_WAIT_VALUE_NOR,
            "the condition of the wait is unknown");
    if ((operation.flags & CU_STREAM_WAIT_VALUE_FLUSH) != 0) RefuseFlush(call, gpu);
    if (operation.flags == CU_STREAM_WAIT_VALUE_NOR)
      RequireFeature(gpu, CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR);
  } else {
    Require(operation.flags == 0, "the flags of a write must be 0");
  }
  Require(operation.address % operation.width == 0,
          "the address is not a multiple of the value's size");
  if (unmapped == Unmapped::kFaults &&
      FindUsable(process, operation.address, operation.width) == nullptr)
    return {operation.address, operation.width, !operation.waits};
  const Allocation& allocation =
      RequireRange(process, operation.address, operation.width, !operation.waits);
  Require(allocation.kind != Allocation::Kind::kManaged,
          "stream operations cannot use managed memory");
  Require(allocation.kind != Allocation::Kind::kPooled,
          "stream operations cannot use memory from a pool");
  // Unlike a copy, it cannot be routed through another GPU.
  Require(Allows(AccessOf(allocation, context.device->ordinal, context.owner().peers),
                 !operation.waits),
          "the stream's device does not have that access to the memory");
  return ClaimOf(allocation, operation.address, operation.width, !operation.waits);
}

void SubmitWord(Call& call, CUstream handle, WordOperation word) {
  const StreamPtr stream = FindStream(call, handle);
  word.claim = Validate(call, *stream->context, word, Unmapped::kIsRefused);
  Submit(call, stream, op::WordBatch{{word}});
}

WordOperation Translate(Call& call, const GpuModel& gpu, const CUstreamBatchMemOpParams& entry) {
  constexpr int kAtomicReduction = 8;
  const auto& wait = entry.waitValue;
  const auto& write = entry.writeValue;
  switch (static_cast<int>(entry.operation)) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32:
      return WordOperation{true, 4, wait.address, wait.value, wait.flags};
    case CU_STREAM_MEM_OP_WAIT_VALUE_64:
      return WordOperation{true, 8, wait.address, wait.value64, wait.flags};
    case CU_STREAM_MEM_OP_WRITE_VALUE_32:
      return WordOperation{false, 4, write.address, write.value, write.flags};
    case CU_STREAM_MEM_OP_WRITE_VALUE_64:
      return WordOperation{false, 8, write.address, write.value64, write.flags};
    case CU_STREAM_MEM_OP_BARRIER:
      return {.flags = entry.memoryBarrier.flags};
    case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
      RefuseFlush(call, gpu);
    case kAtomicReduction:
      RequireFeature(gpu, internal::kAttributeAtomicReduction);
      call.NotModelled("atomic reductions");
    default:
      Fail(CUDA_ERROR_INVALID_VALUE, "this driver does not know an operation of the batch");
  }
}

// The first revisions need a kernel-module option that is off by default.
void RefuseFirstRevision(Call& call, CUstream stream) {
  const GpuModel& gpu = *FindStream(call, stream)->context->device->model;
  if (gpu.Attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1) != 0)
    call.NotModelled("the kernel-module option on");
  Fail(CUDA_ERROR_NOT_SUPPORTED,
       "the first revision needs a kernel-module option that is off; use the _v2 call");
}

}  // namespace

op::WordBatch CheckWordBatch(Call& call, Context& context, unsigned count,
                             const CUstreamBatchMemOpParams* entries, unsigned flags,
                             Unmapped unmapped) {
  Require(count < 256, "a batch has at most 255 operations");
  RequireNoFlags(flags);
  Require(count == 0 || entries != nullptr, "the array of operations is null");
  op::WordBatch batch;
  for (const CUstreamBatchMemOpParams& entry : std::span(entries, count))
    batch.words.push_back(Translate(call, *context.device->model, entry));
  for (WordOperation& word : batch.words) {
    if (word.width > 0) word.claim = Validate(call, context, word, unmapped);
  }
  return batch;
}

CUstreamBatchMemOpParams EntryOf(const WordOperation& word) {
  CUstreamBatchMemOpParams entry;
  std::memset(&entry, 0, sizeof entry);
  if (word.width == 0) {
    entry.memoryBarrier = {CU_STREAM_MEM_OP_BARRIER, word.flags};
    return entry;
  }
  // A write is laid out as a wait is.
  const bool is_wide = word.width == 8;
  entry.waitValue.operation =
      word.waits ? (is_wide ? CU_STREAM_MEM_OP_WAIT_VALUE_64 : CU_STREAM_MEM_OP_WAIT_VALUE_32)
                 : (is_wide ? CU_STREAM_MEM_OP_WRITE_VALUE_64 : CU_STREAM_MEM_OP_WRITE_VALUE_32);
  entry.waitValue.address = word.address;
  entry.waitValue.value64 = word.value;
  entry.waitValue.flags = word.flags;
  return entry;
}

bool Advance(const op::WordBatch& batch, Execution& execution) {
  for (std::size_t& next = execution.progress; next < batch.words.size(); ++next) {
    const WordOperation& operation = batch.words[next];
    if (operation.width == 0) continue;  // Every operation is sequentially consistent already.
    const View view = Redeem(operation.claim, execution);
    if (checks::CheckedWork* checked = execution.checked; checked != nullptr && !operation.waits) {
      ViewedAt(execution.process, view, operation.address)
          .ForEachStretch(true, [&](const checks::Stretch& word) { checked->Signal(word); });
    }
    const bool done = operation.width == 4
                          ? Perform<std::uint32_t>(operation, view, execution.activity)
                          : Perform<std::uint64_t>(operation, view, execution.activity);
    if (!done) return false;
    if (checks::CheckedWork* checked = execution.checked; checked != nullptr && operation.waits) {
      ViewedAt(execution.process, view, operation.address)
          .ForEachStretch(false, [&](const checks::Stretch& word) { checked->Await(word); });
    }
  }
  return true;
}

void StreamWriteValue32(Call& call, CUstream stream, CUdeviceptr address, cuuint32_t value,
                        unsigned flags) {
  SubmitWord(call, stream, {false, sizeof value, address, value, flags});
}

void StreamWriteValue64(Call& call, CUstream stream, CUdeviceptr address, cuuint64_t value,
                        unsigned flags) {
  SubmitWord(call, stream, {false, sizeof value, address, value, flags});
}

void StreamWaitValue32(Call& call, CUstream stream, CUdeviceptr address, cuuint32_t value,
                       unsigned flags) {
  SubmitWord(call, stream, {true, sizeof value, address, value, flags});
}

void StreamWaitValue64(Call& call, CUstream stream, CUdeviceptr address, cuuint64_t value,
                       unsigned flags) {
  SubmitWord(call, stream, {true, sizeof value, address, value, flags});
}

void StreamBatchMemOp(Call& call, CUstream stream, unsigned count,
                      CUstreamBatchMemOpParams* operations, unsigned flags) {
  const StreamPtr on = FindStream(call, stream);
  op::WordBatch batch =
      CheckWordBatch(call, *on->context, count, operations, flags, Unmapped::kIsRefused);
  if (count > 0) Submit(call, on, std::move(batch));
}

void StreamWriteValue32V1(Call& call, CUstream stream, CUdeviceptr, cuuint32_t, unsigned) {
  RefuseFirstRevision(call, stream);
}

void StreamWriteValue64V1(Call& call, CUstream stream, CUdeviceptr, cuuint64_t, unsigned) {
  RefuseFirstRevision(call, stream);
}

void StreamWaitValue32V1(Call& call, CUstream stream, CUdeviceptr, cuuint32_t, unsigned) {
  RefuseFirstRevision(call, stream);
}

void StreamWaitValue64V1(Call& call, CUstream stream, CUdeviceptr, cuuint64_t, unsigned) {
  RefuseFirstRevision(call, stream);
}

void StreamBatchMemOpV1(Call& call, CUstream stream, unsigned, CUstreamBatchMemOpParams*,
                        unsigned) {
  RefuseFirstRevision(call, stream);
}

}  // namespace cuseam::model
