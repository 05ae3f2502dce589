#include "cuseam/tests/support/transcript.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

namespace cuseam::test {
namespace {

using Lines = std::vector<std::string>;

int notes = -1;  // A pipe, so that a crash loses none.

std::map<std::string, std::function<void()>>& Scenes() {
  static std::map<std::string, std::function<void()>> scenes;
  return scenes;
}

Lines Play(const std::function<void()>& scene) {
  int ends[2];
  Must(pipe(ends));
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    notes = ends[1];
    scene();
    std::exit(0);
  }
  close(ends[1]);
  std::stringstream text;
  char byte = 0;
  while (read(ends[0], &byte, 1) == 1) text << byte;
  close(ends[0]);
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) text << "wait status\t" << status << '\n';
  Lines lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::map<std::string, Lines> ReadRecording(const std::string& path) {
  std::ifstream file(path);
  std::map<std::string, Lines> recorded;
  for (std::string scene, line; std::getline(file, scene, '\t') && std::getline(file, line);) {
    recorded[scene].push_back(line);
  }
  return recorded;
}

int Compare(const std::string& recording) {
  std::map<std::string, Lines> recorded = ReadRecording(recording);
  int agreed = 0;
  int differed = 0;
  for (const auto& [name, scene] : Scenes()) {
    Lines seen = Play(scene);
    Lines& expected = recorded[name];
    const std::size_t count = std::max(seen.size(), expected.size());
    seen.resize(count, "(nothing)");
    expected.resize(count, "(nothing)");
    for (std::size_t i = 0; i < count; ++i) {
      ++(seen[i] == expected[i] ? agreed : differed);
      if (seen[i] == expected[i]) continue;
      std::cout << name << "\n  recorded: " << expected[i] << "\n  seen:     " << seen[i] << '\n';
    }
  }
  std::cout << agreed << " notes agree with the recording, and " << differed << " differ\n";
  return differed == 0 && recorded.size() == Scenes().size() ? 0 : 1;
}

}  // namespace

bool AddScene(const std::string& name, std::function<void()> body) {
  return Scenes().emplace(name, std::move(body)).second;
}

void Note(const char* what, const std::string& outcome) {
  dprintf(notes, "%s\t%s\n", what, outcome.c_str());
}

void Observe(const char* what, const std::function<std::string()>& observe) {
  Note(what, observe());
}

void Must(int result) {
  if (result == 0) return;
  Note("set-up", std::to_string(result));
  std::exit(1);
}

int PlayScenes(int argc, char** argv, const std::string& recording) {
  if (argc == 1) return Compare(recording);
  const std::string mode = argv[1];
  Lines names(argv + 2, argv + argc);
  if (names.empty()) {
    for (const auto& [name, scene] : Scenes()) names.push_back(name);
  }
  for (const std::string& name : names) {
    if (mode == "--list") std::cout << name << '\n';
    if (mode != "--record") continue;
    for (const std::string& line : Play(Scenes().at(name)))
      std::cout << name << '\t' << line << '\n';
  }
  return mode == "--list" || mode == "--record" ? 0 : 2;
}

}  // namespace cuseam::test
