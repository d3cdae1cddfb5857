// The built program serving on loopback, for a test that kills it.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace orrery {

class ServerProcess {
 public:
  explicit ServerProcess(int port = 0) {
    // The shell prints its id, which the server takes over.
    const std::string command =
        "echo $$; exec '" ORRERY_PROGRAM "' serve --log-level error --listen 127.0.0.1:" + std::to_string(port);
    output_ = popen(command.c_str(), "r");
    id_ = std::stoi(read_line());
    const std::string ready = read_line();
    port_ = std::stoi(ready.substr(ready.rfind(':') + 1));
  }
  ~ServerProcess() {
    kill(id_, SIGKILL);
    pclose(output_);
  }
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  int port() const { return port_; }
  std::string url() const { return "ws://127.0.0.1:" + std::to_string(port_) + "/v1/stream"; }

 private:
  std::string read_line() {
    std::array<char, 256> line{};
    if (std::fgets(line.data(), line.size(), output_) == nullptr) throw std::runtime_error("the server did not start");
    return line.data();
  }

  std::FILE* output_;
  pid_t id_;
  int port_;
};

}  // namespace orrery
