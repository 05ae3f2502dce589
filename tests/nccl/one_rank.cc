// Prints the outcomes of one rank's calls, valid and invalid. one_rank.tsv is what NCCL 2.28 gave
// on an H100, where the last two scenes hang until their alarms. To record it again:
//
//   nvcc -std=c++17 -cudart shared -o one_rank one_rank.cc -lnccl && ./one_rank >one_rank.tsv

#include <nccl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <cuda_runtime.h>

#define SEE(...) printf("%s\t%d\n", #__VA_ARGS__, (int)(__VA_ARGS__))

static ncclComm_t comm, other;
static ncclUniqueId id;
static ncclResult_t state;
static cudaStream_t s, t;
static char *a, *b;
static int n;

static void Start() {
  cudaSetDevice(0);
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  ncclGetUniqueId(&id);
}

static void Init() {
  Start();
  SEE(ncclCommInitRank(&comm, 1, id, 0));
}

static int Settle(ncclComm_t c) {
  do ncclCommGetAsyncError(c, &state);
  while (state == ncclInProgress);
  return state;
}

template <class F>
static void Scene(const char* name, int seconds, F body) {
  printf("== %s\n", name);
  if (fork() == 0) {
    alarm(seconds);
    body();
    _exit(0);
  }
  int status;
  wait(&status);
  if (status != 0) printf("ended with signal %d\n", WTERMSIG(status));
}

static int WithConfig(void (*change)(ncclConfig_t&)) {
  ncclConfig_t c = NCCL_CONFIG_INITIALIZER;
  change(c);
  ncclGetUniqueId(&id);
  other = nullptr;
  int r = ncclCommInitRankConfig(&other, 1, id, 0, &c);
  if (r == 0) ncclCommDestroy(other);
  return r;
}

static void Scaled(ncclDataType_t type, int size, unsigned long long value, unsigned long long by) {
  ncclRedOp_t op;
  unsigned long long got = 0;
  cudaMemcpy(a, &value, size, cudaMemcpyDefault);
  ncclRedOpCreatePreMulSum(&op, &by, type, ncclScalarHostImmediate, comm);
  int r = ncclAllReduce(a, b, 1, type, op, comm, s);
  cudaStreamSynchronize(s);
  cudaMemcpy(&got, b, size, cudaMemcpyDefault);
  printf("type %d: %llx * %llx\t%d %llx\n", type, value, by, r, got);
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  setenv("NCCL_SOCKET_RETRY_CNT", "1", 1);
  Scene("no communicator", 20, [] {
    ncclRedOp_t op;
    void* p;
    SEE(ncclGetVersion(nullptr));
    SEE(ncclGetUniqueId(nullptr));
    SEE(ncclGroupEnd());
    SEE(ncclGroupStart());
    SEE(ncclGroupEnd());
    SEE(ncclCommDestroy(nullptr));
    SEE(ncclCommAbort(nullptr));
    SEE(ncclCommFinalize(nullptr));
    SEE(ncclCommRevoke(nullptr, 0));
    SEE(ncclCommRevoke(nullptr, 1));
    SEE(ncclCommCount(nullptr, &n));
    SEE(ncclCommUserRank(nullptr, &n));
    SEE(ncclCommCuDevice(nullptr, &n));
    SEE(ncclCommGetAsyncError(nullptr, &state));
    SEE(ncclCommRegister(nullptr, &n, 4, &p));
    SEE(ncclCommDeregister(nullptr, nullptr));
    SEE(ncclRedOpCreatePreMulSum(&op, &n, ncclInt, ncclScalarHostImmediate, nullptr));
    SEE(ncclRedOpDestroy(ncclSum, nullptr));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, ncclSum, nullptr, 0));
    SEE(ncclGroupStart());
    SEE(ncclSend(a, 1, ncclFloat, 0, nullptr, 0));
    SEE(ncclGroupEnd());
  });
  Scene("creation", 40, [] {
    Start();
    ncclComm_t two[2];
    int twice[2] = {0, 0}, absent = 99;
    SEE(ncclCommInitRank(nullptr, 1, id, 0));
    SEE(ncclCommInitRank(&comm, 0, id, 0));
    SEE(ncclCommInitRank(&comm, 1, id, 1));
    SEE(ncclCommInitRank(&comm, 1, id, -1));
    SEE(ncclCommInitRankScalable(&comm, 1, 0, 2, &id, nullptr));
    SEE(ncclCommInitAll(nullptr, 1, nullptr));
    SEE(ncclCommInitAll(two, -1, nullptr));
    SEE(ncclCommInitAll(two, 2, twice));
    SEE(ncclCommInitAll(two, 1, &absent));
    SEE(WithConfig([](ncclConfig_t& c) { c.magic = 0; }));
    SEE(WithConfig([](ncclConfig_t& c) { c.blocking = 2; }));
    SEE(WithConfig([](ncclConfig_t& c) { c.minCTAs = 4; }));
    SEE(WithConfig([](ncclConfig_t& c) { c.minCTAs = 4, c.maxCTAs = 2; }));
    SEE(WithConfig([](ncclConfig_t& c) { c.CTAPolicy = 4; }));
    SEE(ncclGetUniqueId(&id));
    SEE(ncclCommInitRank(&comm, 1, id, 0));
    SEE(ncclCommInitRank(&other, 1, id, 0));
    SEE(other == nullptr);
    SEE(ncclCommInitRank(&other, 1, ncclUniqueId{}, 0));
    SEE(ncclGetUniqueId(&id));
    SEE(ncclGroupStart());
    SEE(ncclCommInitRank(&two[0], 2, id, 0));
    SEE(ncclCommInitRank(&two[1], 2, id, 1));
    SEE(ncclGroupEnd());
    SEE(ncclCommInitAll(two, 2, nullptr));
  });
  Scene("operations", 30, [] {
    Init();
    ncclRedOp_t op;
    float half = 0.5f;
    SEE(ncclAllReduce(a, b, 1, (ncclDataType_t)12, ncclSum, comm, s));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, (ncclRedOp_t)5, comm, s));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, (ncclRedOp_t)-1, comm, s));
    SEE(ncclReduce(a, b, 1, ncclFloat, ncclSum, 1, comm, s));
    SEE(ncclBroadcast(a, b, 0, ncclFloat, -1, comm, s));
    SEE(ncclAllReduce(nullptr, nullptr, 0, ncclFloat, ncclSum, comm, s));
    SEE(ncclAlltoAll(a, b, 1, ncclFloat, comm, s));
    SEE(ncclGather(a, b, 1, ncclFloat, 0, comm, s));
    SEE(ncclSend(a, 1, ncclFloat, 1, comm, s));
    SEE(Settle(comm));
    SEE(ncclRedOpCreatePreMulSum(&op, &half, ncclFloat, ncclScalarHostImmediate, comm));
    SEE(ncclAllReduce(a, b, 1, ncclInt, op, comm, s));
    SEE(ncclRedOpDestroy(ncclSum, comm));
    SEE(ncclRedOpDestroy(op, comm));
    SEE(ncclRedOpDestroy(op, comm));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, op, comm, s));
    Scaled(ncclInt8, 1, 0x7f, 3);
    Scaled(ncclFloat16, 2, 0x7bff, 0x4000);
    Scaled(ncclFloat16, 2, 1, 0x3e00);
    Scaled(ncclBfloat16, 2, 0x3f81, 0x3fc0);
    Scaled(ncclFloat8e4m3, 1, 0x7e, 0x40);
    Scaled(ncclFloat8e5m2, 1, 0x7b, 0x40);
    Scaled(ncclFloat8e5m2, 1, 0x7c, 0x3c);
    Scaled(ncclFloat32, 4, 2, 0x3f000000);
    SEE(ncclGroupStart());
    SEE(ncclBcast(a, 1, ncclFloat, 1, comm, s));
    SEE(ncclBcast(a, 1, ncclFloat, 0, comm, s));
    SEE(ncclGroupEnd());
    SEE(ncclGroupStart());
    SEE(ncclSend(a, 4, ncclFloat, 0, comm, s));
    SEE(ncclRecv(b, 4, ncclFloat, 0, comm, t));
    SEE(ncclGroupEnd());
    SEE(cudaDeviceSynchronize());
    SEE(ncclSend(a, 1, ncclFloat, 0, comm, s));
    SEE(ncclRecv(a, 1, ncclFloat, 0, comm, s));
    SEE(Settle(comm));
  });
  Scene("memory, splits and endings", 40, [] {
    Init();
    void *p, *h;
    ncclWindow_t w;
    int rank = 0;
    SEE(ncclMemAlloc(&p, 0));
    SEE(p == nullptr);
    SEE(ncclMemAlloc(nullptr, 1));
    SEE(ncclMemFree(nullptr));
    SEE(ncclMemAlloc(&p, 1ull << 45));
    SEE(ncclMemAlloc(&p, 8192));
    SEE(ncclMemFree(a));
    SEE(ncclCommRegister(comm, p, 8192, &h));
    SEE(ncclCommDeregister(comm, h));
    SEE(ncclCommDeregister(comm, h));
    SEE(ncclCommDeregister(comm, nullptr));
    SEE(ncclCommWindowRegister(comm, p, 8192, &w, 1));
    SEE(w != nullptr);
    SEE(ncclCommWindowDeregister(comm, w));
    SEE(ncclCommWindowRegister(comm, a, 4096, &w, 1));
    SEE(ncclCommWindowRegister(comm, (char*)p + 16, 4096, &w, 1));
    SEE(ncclCommWindowRegister(comm, nullptr, 4096, &w, 1));
    SEE(ncclCommSplit(comm, 0, 0, nullptr, nullptr));
    SEE(ncclCommSplit(comm, -1, 0, &other, nullptr));
    SEE(other == nullptr);
    SEE(ncclCommShrink(comm, &rank, 1, &other, nullptr, 0));
    SEE(ncclCommShrink(comm, &rank, 0, &other, nullptr, 0));
    SEE(ncclCommSplit(comm, -2, 0, &other, nullptr));
    SEE(other == nullptr);
    SEE(ncclCommRevoke(other, 1));
    SEE(ncclCommRevoke(other, 0));
    SEE(ncclCommRevoke(other, 0));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, ncclSum, other, s));
    SEE(ncclCommFinalize(other));
    SEE(ncclCommDestroy(other));
    SEE(ncclCommFinalize(comm));
    SEE(ncclCommFinalize(comm));
    SEE(ncclCommCount(comm, &n));
    SEE(ncclCommDestroy(comm));
  });
  Scene("not blocking", 30, [] {
    Start();
    ncclConfig_t c = NCCL_CONFIG_INITIALIZER;
    c.blocking = 0;
    SEE(ncclCommInitRankConfig(&comm, 1, id, 0, &c));
    SEE(Settle(comm));
    SEE(ncclAllReduce(a, b, 1, ncclFloat, ncclSum, comm, s));
    SEE(ncclGroupStart());
    SEE(ncclSend(a, 4, ncclFloat, 0, comm, s));
    SEE(ncclRecv(b, 4, ncclFloat, 0, comm, s));
    int ended = ncclGroupEnd(), counted = ncclCommCount(comm, &n);
    SEE(ended);
    SEE(counted);
    SEE(Settle(comm));
    SEE(ncclCommSplit(comm, 0, 0, &other, nullptr));
    SEE(Settle(comm));
    sleep(2);
    SEE(ncclCommFinalize(other));
    SEE(Settle(other));
    SEE(ncclCommDestroy(other));
    SEE(ncclBcast(a, 1, ncclFloat, 1, comm, s));
    SEE(Settle(comm));
    SEE(ncclCommDestroy(comm));
    SEE(ncclCommAbort(comm));
  });
  for (int aborts = 0; aborts < 2; ++aborts)
    Scene(aborts ? "abort with a graph" : "destroy with a graph", 8, [=] {
      Init();
      cudaGraph_t graph;
      size_t nodes = 0;
      SEE(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
      SEE(ncclGroupStart());
      SEE(ncclSend(a, 4, ncclFloat, 0, comm, s));
      SEE(ncclRecv(b, 4, ncclFloat, 0, comm, s));
      SEE(ncclGroupEnd());
      SEE(cudaStreamEndCapture(s, &graph));
      SEE((cudaGraphGetNodes(graph, nullptr, &nodes), nodes));
      SEE(aborts ? ncclCommAbort(comm) : ncclCommDestroy(comm));
    });
}
