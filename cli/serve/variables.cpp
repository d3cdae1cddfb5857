#include "cli/serve/variables.h"

#include <unistd.h>

#include <cstring>

#include "cli/token_flags.h"
#include "procedural/base/text.h"

namespace orrery::cli {
namespace {

constexpr std::string_view kVariablePrefix = "ORRERY_";

// Kubernetes gives a pod such variables for each service, and one may well be called orrery.
bool is_service_link(std::string_view name) {
  return name.ends_with("_SERVICE_HOST") || name.find("_PORT") != std::string_view::npos;
}

}  // namespace

std::vector<std::string> misspelt_variables(const Command& command) {
  std::vector<std::string> own = {kSecretVariable};
  for (const std::string& name : command.long_names()) own.push_back(variable_for(name));
  std::vector<std::string_view> candidates;
  for (const std::string_view name : own) candidates.push_back(name.substr(kVariablePrefix.size()));

  std::vector<std::string> warnings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!name.starts_with(kVariablePrefix) || name == kSecretVariable) continue;
    if (is_service_link(name) || command.program_reads(name)) continue;
    if (const auto nearest = nearest_word(name.substr(kVariablePrefix.size()), candidates)) {
      warnings.push_back("the variable " + in_quotes(name) + " is no setting; did you mean " +
                         in_quotes(std::string(kVariablePrefix).append(*nearest)) + "?");
    }
  }
  return warnings;
}

}  // namespace orrery::cli
