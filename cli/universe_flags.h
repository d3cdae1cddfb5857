// The flags that choose the universe, which every command takes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/command.h"
#include "procedural/universe.h"

namespace orrery::cli {

class UniverseFlags {
 public:
  void declare(Command& command);

  // Null after the cause has been printed; `status` is then the one to exit with.
  struct Opened {
    std::shared_ptr<const Universe> universe;
    Exit status = Exit::done;
  };
  Opened open(UniverseOptions options = {}) const;
  bool forces_simd() const { return simd_ != "auto"; }

 private:
  std::optional<std::string> seed_;
  std::optional<std::string> catalog_;
  std::optional<std::string> document_;
  std::optional<std::string> server_;
  std::optional<std::string> server_token_;
  std::optional<std::string> server_ca_file_;
  std::string simd_ = "auto";
};

}  // namespace orrery::cli
