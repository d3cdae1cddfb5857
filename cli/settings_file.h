// The small files that set a command up: its configuration, its keys and its secrets.
#pragma once

#include <string>

#include "cli/command.h"
#include "procedural/base/result.h"

namespace orrery::cli {

// The file's text, without the spaces and line ends around it. An error names the file and nothing in it.
Result<std::string> read_secret_file(const std::string& path);

// Reads a TOML file whose keys are the command's long options, and gives each its value unless the command line or the
// environment already has.
Failure apply_config_file(Command& command, const std::string& path);

}  // namespace orrery::cli
