// The small files that set a command up: its configuration, its keys and its secrets.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "procedural/base/result.h"

namespace orrery::cli {

// The file's text, without the spaces and line ends around it. An error quotes nothing in the file, and
// quotes `path` only if there is such a file, since it may be the secret itself, given by mistake.
Result<std::string> read_secret_file(const std::string& path);

// The items between commas, without the spaces around them. Empty ones are kept.
std::vector<std::string> comma_separated(std::string_view list);

// Reads a TOML file whose keys are the command's long options, and gives each its value unless the command line or the
// environment already has.
Failure apply_config_file(Command& command, const std::string& path);

}  // namespace orrery::cli
