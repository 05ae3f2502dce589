// Memory and events that two processes share.

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuseam/tests/runtime/transcript.h"

namespace cuseam::test {
namespace {

struct Handles {
  cudaIpcMemHandle_t memory;
  cudaIpcEventHandle_t event;
};

// It lives until the other end of the socket is closed.
[[noreturn]] void Export(int socket) {
  Handles handles{};
  unsigned* words = DeviceWords(1);
  cudaEvent_t filled = NewEvent(cudaEventInterprocess | cudaEventDisableTiming);
  Must(cudaMemsetAsync(words, 1, sizeof *words));
  Must(cudaEventRecord(filled));
  Must(cudaIpcGetMemHandle(&handles.memory, words));
  Must(cudaIpcGetEventHandle(&handles.event, filled));
  send(socket, &handles, sizeof handles, 0);
  recv(socket, &handles, sizeof handles, 0);
  _exit(0);
}

SCENE(MemoryOfAnotherProcess) {
  int ends[2];
  Must(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
  const pid_t exporter = fork();
  close(ends[exporter == 0 ? 0 : 1]);
  if (exporter == 0) Export(ends[1]);

  Handles handles{};
  recv(ends[0], &handles, sizeof handles, 0);
  void* words = nullptr;
  cudaEvent_t filled = nullptr;
  CALL(cudaIpcOpenMemHandle(&words, handles.memory, 2));
  CALL(cudaIpcOpenMemHandle(&words, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  CALL(cudaIpcOpenEventHandle(&filled, handles.event));
  CALL(cudaEventSynchronize(filled));
  SEE(ReadWord(words));
  CALL(cudaIpcCloseMemHandle(words));
  CALL(cudaIpcCloseMemHandle(words));
  CALL(cudaEventDestroy(filled));
  close(ends[0]);
  waitpid(exporter, nullptr, 0);
}

}  // namespace
}  // namespace cuseam::test
