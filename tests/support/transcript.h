// A scene calls a library in a process of its own, and notes what it sees. The notes are compared
// with those that NVIDIA's library gave on a GPU.

#ifndef CUSEAM_TESTS_SUPPORT_TRANSCRIPT_H_
#define CUSEAM_TESTS_SUPPORT_TRANSCRIPT_H_

#include <functional>
#include <string>

namespace cuseam::test {

bool AddScene(const std::string& name, std::function<void()> body);

#define SCENE(name)                                 \
  void name();                                      \
  const bool kHas##name = AddScene(#name, &(name)); \
  void name()

// Notes what `observe` gives.
void Observe(const char* what, const std::function<std::string()>& observe);
void Note(const char* what, const std::string& outcome);

// For a number, or a call's result.
#define SEE(...) Observe(#__VA_ARGS__, [&] { return std::to_string(__VA_ARGS__); })

// For the set-up of a scene, which ends unless the result is 0.
void Must(int result);

// A program's main. With no argument, it plays every scene and prints where the notes differ from
// the file `recording`. `--list` names the scenes, and `--record [SCENE...]` prints their notes.
int PlayScenes(int argc, char** argv, const std::string& recording);

}  // namespace cuseam::test

#endif  // CUSEAM_TESTS_SUPPORT_TRANSCRIPT_H_
