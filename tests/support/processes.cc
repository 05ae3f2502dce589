#include "cuseam/tests/support/processes.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace cuseam::test {
namespace {

// GoogleTest prints nothing in a child.
int RunAndReport(const std::function<void()>& body) {
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  const int earlier = result.total_part_count();
  bool failed = false;
  try {
    body();
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  for (int i = earlier; i < result.total_part_count(); ++i) {
    std::cerr << result.GetTestPartResult(i);
    failed |= result.GetTestPartResult(i).failed();
  }
  return failed ? 1 : 0;
}

int WaitFor(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

struct Message {
  Message(void* data, std::size_t size) : bytes{data, size} {}

  iovec bytes;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr header{nullptr, 0, &bytes, 1, control, sizeof control, 0};
};

}  // namespace

void RunAndExit(const std::function<void()>& body) { std::exit(RunAndReport(body)); }

void Channel::SendBytes(const void* data, std::size_t size, int descriptor) const {
  Message message(const_cast<void*>(data), size);
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  *rights = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (descriptor < 0) message.header.msg_controllen = 0;
  if (sendmsg(socket_, &message.header, MSG_NOSIGNAL) < 0)
    throw std::runtime_error("the peer is gone");
}

int Channel::ReceiveBytes(void* data, std::size_t size) const {
  Message message(data, size);
  if (recvmsg(socket_, &message.header, 0) <= 0) throw std::runtime_error("the peer is gone");
  int descriptor = -1;
  if (cmsghdr* rights = CMSG_FIRSTHDR(&message.header)) {
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  }
  return descriptor;
}

void Channel::SendDescriptor(int descriptor) const { SendBytes("", 1, descriptor); }

int Channel::ReceiveDescriptor() const {
  char ignored = 0;
  return ReceiveBytes(&ignored, 1);
}

void Channel::Meet() const {
  Send('!');
  Receive<char>();
}

Child::Child(const std::function<void(const Channel&)>& body) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) throw std::runtime_error("socketpair");
  process_ = fork();
  if (process_ < 0) throw std::runtime_error("fork");
  socket_ = ends[process_ == 0 ? 1 : 0];
  close(ends[process_ == 0 ? 0 : 1]);
  if (process_ == 0) _exit(RunAndReport([&] { body(channel()); }));
}

int Child::Wait() {
  close(socket_);
  return WaitFor(std::exchange(process_, 0));
}

void Child::Join() {
  if (process_ == 0) return;
  EXPECT_EQ(Wait(), 0) << "the child failed";
}

void Child::Kill() {
  kill(process_, SIGKILL);
  EXPECT_EQ(WaitFor(std::exchange(process_, 0)), -SIGKILL);
  close(socket_);
}

Finished Execute(const std::vector<std::string>& command, const std::string& input) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  int streams[3];
  for (int& stream : streams) stream = memfd_create("stream", MFD_CLOEXEC);
  if (pwrite(streams[0], input.data(), input.size(), 0) < 0) throw std::runtime_error("pwrite");

  const pid_t process = fork();
  if (process == 0) {
    for (int i = 0; i < 3; ++i) dup2(streams[i], i);
    execvp(arguments[0], arguments.data());
    _exit(126);
  }
  const auto content = [&](int i) {
    return ReadFile("/proc/self/fd/" + std::to_string(streams[i]));
  };
  Finished finished{WaitFor(process), content(1), content(2)};
  for (const int stream : streams) close(stream);
  return finished;
}

std::string ReadFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::string WriteTemporary(const std::string& name, const std::string& content) {
  std::string path = testing::TempDir() + name;
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

}  // namespace cuseam::test
