// Runs the built program as a user would, through a shell.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace orrery {

struct ProgramRun {
  int status = -1;
  std::string out;
  std::string err;
};

// `arguments` and `environment` (such as "ORRERY_SEED=x") are shell text.
inline ProgramRun run_orrery(const std::string& arguments, const std::string& environment = "") {
  const auto read_all = [](std::FILE* file) {
    std::string text;
    for (int c = std::fgetc(file); c != EOF; c = std::fgetc(file)) text += static_cast<char>(c);
    return text;
  };
  std::FILE* errors = std::tmpfile();
  const std::string command =
      environment + " '" ORRERY_PROGRAM "' " + arguments + " 2>/dev/fd/" + std::to_string(fileno(errors));
  std::FILE* output = popen(command.c_str(), "r");
  ProgramRun run;
  run.out = read_all(output);
  const int status = pclose(output);
  if (WIFEXITED(status)) run.status = WEXITSTATUS(status);
  std::rewind(errors);
  run.err = read_all(errors);
  std::fclose(errors);
  return run;
}

}  // namespace orrery
