#include "cuseam/fake_driver/nccl/group.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include "cuseam/fake_driver/base/uninstrumented.h"
#include "cuseam/fake_driver/nccl/connection.h"
#include "cuseam/fake_driver/nccl/kernel.h"

namespace cuseam::nccl {
namespace {

// The operations of one communicator, which are one kernel.
struct Batch {
  std::shared_ptr<Communicator> communicator;
  std::vector<Operation> operations;
  std::vector<CUstream> streams;
  cuuint64_t capture = 0;
};

struct Group {
  int depth = 0;
  std::optional<Refusal> error;
  std::vector<Batch> batches;
  std::vector<Job> jobs;
};

// A plain pointer, so that nothing is destroyed when a thread ends.
thread_local Group* open_group = nullptr;

bool Blocks(const Job& job) { return job.ends_communicator || job.communicator->is_blocking; }

// NCCL pairs these on the host.
void RequireMatchedWithItself(const Batch& batch) {
  const int rank = batch.communicator->clique()->rank();
  const auto count = [&](Kind kind) {
    return std::ranges::count_if(batch.operations, [&](const Operation& it) {
      return it.signature.kind == kind && it.signature.root == rank;
    });
  };
  if (count(Kind::kSend) == count(Kind::kRecv)) return;
  Refuse(ncclInvalidUsage,
         NameOfRank(rank) + " has a send to itself, or a receive, with no match in its group");
}

void OfferBatch(const Batch& batch) {
  OfferConnections(*batch.communicator->clique(), batch.operations);
}

// For a communicator that does not block, the kernel does the waiting.
void ConnectBatch(const Batch& batch) {
  const Communicator& communicator = *batch.communicator;
  if (!communicator.is_blocking) return;
  AwaitConnections(*communicator.clique(), batch.operations, [&] {
    Require(!communicator.has_stopped, ncclInternalError, "the communicator was stopped meanwhile");
  });
}

void LaunchBatch(Batch& batch) {
  Communicator& communicator = *batch.communicator;
  const char* name = FactsOf(batch.operations.front().signature.kind).name;
  communicator.timeline.Launch(
      name, batch.streams,
      [owner = batch.communicator, clique = communicator.clique(),
       operations = std::move(batch.operations)](const KernelLaunch& launch) {
        RunOperations(launch, *owner, *clique, operations);
      });
}

void FailJob(const Job& job, const Refusal& error) {
  if (job.created != nullptr) {
    job.created->SetError(error);
    job.created->Close("failed to set up its communicator");
  }
  if (!Blocks(job)) job.communicator->SetError(error);
}

std::optional<Refusal> RunJob(const Job& job) {
  const model::Uninstrumented in_the_fake;
  std::optional<Refusal> error = Attempt([&] { job.body(); });
  if (error) FailJob(job, *error);
  if (!job.ends_communicator) job.communicator->EndJob();
  return error;
}

// Gives the first error of those that block.
std::optional<Refusal> RunJobs(const std::vector<Job>& jobs) {
  for (const Job& job : jobs) {
    if (!job.ends_communicator) job.communicator->BeginJob();
  }
  if (jobs.size() == 1 && Blocks(jobs[0])) return RunJob(jobs[0]);
  std::vector<std::future<std::optional<Refusal>>> blocking;
  for (const Job& job : jobs) {
    if (Blocks(job)) {
      blocking.push_back(std::async(std::launch::async, RunJob, job));
    } else {
      std::thread(RunJob, job).detach();
    }
  }
  std::optional<Refusal> first;
  for (auto& outcome : blocking) {
    std::optional<Refusal> error = outcome.get();
    if (!first) first = std::move(error);
  }
  return first;
}

void StartGroup() {
  if (open_group == nullptr) open_group = new Group;
  ++open_group->depth;
}

void FailGroup(const Refusal& error) {
  if (!open_group->error) open_group->error = error;
}

void EndGroup(Call& call) {
  if (--open_group->depth > 0) return;
  const std::unique_ptr<Group> group(std::exchange(open_group, nullptr));
  std::optional<Refusal>& error = group->error;
  if (!error) {
    error = Attempt([&] {
      std::ranges::for_each(group->batches, RequireMatchedWithItself);
      std::ranges::for_each(group->batches, OfferBatch);
      std::ranges::for_each(group->batches, ConnectBatch);
      std::ranges::for_each(group->batches, LaunchBatch);
    });
  }
  for (const Batch& batch : group->batches) {
    if (batch.communicator->is_blocking) continue;
    if (error) batch.communicator->SetError(*error);
    batch.communicator->ExpectPoll();
    call.answer = ncclInProgress;
  }
  if (error) {
    for (const Job& job : group->jobs) FailJob(job, *error);
  } else {
    error = RunJobs(group->jobs);
  }
  if (error) Refuse(error->code, error->reason);
  if (!std::ranges::all_of(group->jobs, Blocks)) call.answer = ncclInProgress;
}

}  // namespace

void InGroup(Call& call, model::FunctionRef<void()> body) {
  StartGroup();
  const std::optional<Refusal> error = nccl::Attempt(body);
  if (error) FailGroup(*error);
  EndGroup(call);
  if (error) Refuse(error->code, error->reason);
}

void Defer(Job job) {
  std::vector<Job>& jobs = open_group->jobs;
  const bool blocks = Blocks(jobs.emplace_back(std::move(job)));
  Require(blocks == Blocks(jobs.front()),
          "a group cannot have both communicators that block and ones that do not");
}

void Defer(const std::shared_ptr<Communicator>& communicator, const Operation& operation,
           CUstream stream) {
  std::vector<Batch>& batches = open_group->batches;
  auto batch = std::ranges::find(batches, communicator, &Batch::communicator);
  if (batch == batches.end()) batch = batches.insert(batch, {communicator});
  batch->operations.push_back(operation);
  if (std::ranges::count(batch->streams, stream) > 0) return;
  const ContextScope scope(communicator->context);
  const cuuint64_t capture = CaptureOf(stream).id;
  Require(batch->streams.empty() || capture == batch->capture, ncclInvalidUsage,
          "a communicator's streams in one group must all be in one capture, or in none");
  batch->capture = capture;
  batch->streams.push_back(stream);
}

void GroupStart(Call& /*call*/) { StartGroup(); }

// One that a rule fails still ends its group, as any that fails does.
void GroupEnd(Call& call) {
  Require(open_group != nullptr, ncclInvalidUsage, "the thread is not in a group");
  if (call.injected) FailGroup(*call.injected);
  EndGroup(call);
  if (call.injected) Refuse(call.injected->code, call.injected->reason);
}

// The fake has no model of time.
void GroupSimulateEnd(Call& call, ncclSimInfo_t* /*estimate*/) {
  call.injected = Attempt([&] { call.NotModelled(); });
  GroupEnd(call);
}

}  // namespace cuseam::nccl
