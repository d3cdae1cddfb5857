// A real server on loopback, in the test's own process.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "server/server.h"

namespace orrery {

inline const std::shared_ptr<const Universe>& usual_universe() {
  static const std::shared_ptr<const Universe> kUniverse = *Universe::create({});
  return kUniverse;
}

inline std::shared_ptr<const Universe> universe_of_seed(const std::string& seed) {
  UniverseInputs inputs;
  inputs.seed = seed;
  return *Universe::create(inputs);
}

inline std::unique_ptr<server::Server> start_local_server(server::ServerOptions options = {}, int port = 0,
                                                          std::shared_ptr<const Universe> universe = usual_universe()) {
  options.listen = "127.0.0.1:" + std::to_string(port);
  Result<std::unique_ptr<server::Server>> server = server::Server::start(std::move(universe), std::move(options));
  if (!server) throw std::runtime_error(server.error().message);
  return *std::move(server);
}

inline Result<server::Grant> admit_only_sesame(std::string_view token, std::int64_t now_unix_ms) {
  if (token != "sesame") return Error{ErrorCode::unauthorized, "the token is wrong"};
  return server::Grant{"tester", now_unix_ms + 3'600'000};
}

// A file that is removed with this object.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes = "") {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  ~ScratchFile() { std::remove(path_.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  const std::string& path() const { return path_; }
  std::string text() const { return (std::ostringstream() << std::ifstream(path_).rdbuf()).str(); }

 private:
  std::string path_ = testing::TempDir() + "orrery-XXXXXX";
};

// A self-signed certificate for one name, such as "IP:127.0.0.1".
struct SelfSigned {
  explicit SelfSigned(const std::string& name) {
    const std::string command =
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test" +
        (" -addext subjectAltName=" + name) + " -keyout " + key.path() + " -out " + certificate.path() + " 2>/dev/null";
    EXPECT_EQ(std::system(command.c_str()), 0);
  }
  server::TlsIdentity identity() const { return {certificate.text(), key.text()}; }

  ScratchFile certificate;
  ScratchFile key;
};

}  // namespace orrery
