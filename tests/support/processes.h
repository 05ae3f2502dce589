// Running parts of a test, and whole programs, in other processes.
#ifndef CUSEAM_TESTS_SUPPORT_PROCESSES_H_
#define CUSEAM_TESTS_SUPPORT_PROCESSES_H_

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "cuseam/fake_driver/profiles/releases.h"

namespace cuseam::test {

// What a machine has by default.
inline const Release& NewestRelease() { return Releases().back(); }

// Runs `body`, prints the expectations that it failed, and exits with 1 if there were any.
[[noreturn]] void RunAndExit(const std::function<void()>& body);

// Runs the rest of a test in a new process, in which no driver has been loaded. The second argument
// matches its standard error.
#define IN_FRESH_PROCESS(errors, ...)             \
  GTEST_FLAG_SET(death_test_style, "threadsafe"); \
  EXPECT_EXIT(::cuseam::test::RunAndExit(__VA_ARGS__), ::testing::ExitedWithCode(0), errors)

// A fresh process also runs the lines of its test that come before IN_FRESH_PROCESS.
inline bool IsFreshProcess() {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  return testing::internal::InDeathTestChild();
}

// One end of a connection between two processes. A failure throws.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  template <class T>
  void Send(const T& value) const {
    SendBytes(&value, sizeof value, -1);
  }

  template <class T>
  T Receive() const {
    T value{};
    ReceiveBytes(&value, sizeof value);
    return value;
  }

  void SendDescriptor(int descriptor) const;
  int ReceiveDescriptor() const;

  // Returns once the other end has called it too.
  void Meet() const;

 private:
  void SendBytes(const void* data, std::size_t size, int descriptor) const;
  int ReceiveBytes(void* data, std::size_t size) const;

  int socket_;
};

// A forked child. Its failed expectations fail the test, unless it is killed.
class Child {
 public:
  explicit Child(const std::function<void(const Channel&)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { Join(); }

  pid_t id() const { return process_; }
  Channel channel() const { return Channel(socket_); }
  void Join();
  void Kill();

  // As Join, but it expects nothing. Gives the exit code, or minus the signal.
  int Wait();

 private:
  pid_t process_;
  int socket_;
};

struct Finished {
  int exit_code;  // Minus the signal, if one ended it.
  std::string output;
  std::string errors;
};

// Runs a program to its end.
Finished Execute(const std::vector<std::string>& command, const std::string& input = "");

std::string ReadFile(const std::string& path);

// A file in the test's own folder. Gives its path.
std::string WriteTemporary(const std::string& name, const std::string& content);

// A release's fake library, from the root of the runfiles or of the GPU bundle.
inline std::string FakeLibcuda(const std::string& release) {
  return "fake_driver/abi/" + release + "/libcuda.so.1";
}

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_SUPPORT_PROCESSES_H_
