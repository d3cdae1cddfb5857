// The flags that say how tokens are signed, which `serve` and `token` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "server/access/tokens.h"

namespace orrery::cli {

class TokenFlags {
 public:
  void declare(Command& command);

  // Reads the keys, again at each call. The rules have none where tokens are not in use.
  Result<server::TokenRules> read(server::KeyUse use) const;

 private:
  std::optional<std::string> algorithm_;
  std::vector<std::string> keys_;
  std::optional<std::string> audience_;
  std::optional<std::string> issuer_;
};

}  // namespace orrery::cli
